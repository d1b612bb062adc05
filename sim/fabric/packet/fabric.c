// The packet fabric's table, and what it tells the judge.
//
// An interface reads a packet's words in the cycle in which the head leaves. It writes them in the
// cycle in which the tail has come, and those of all earlier packets of the same message.
#include "sim/fabric/packet/exchange.h"

// Gives the rhythm of a message whose packets moved at these times, and puts the times in order.
static uint32_t rhythm_of(const ts_exchange *exchange, const ts_command *command, uint32_t *times,
                          uint32_t at_once) {
    if (command->packets == 1) {
        return at_once;
    }
    for (uint32_t i = 1; i < command->packets; i++) {
        times[i] = TS_MAX(times[i], times[i - 1]);
    }
    ts_rhythm rhythm = {
        .beat_words = ts_packet_words(&exchange->machine->packet, &command->instruction),
        .beat_count = command->packets,
        .offsets = times,
    };
    return ts_copies_add_rhythm(exchange->arena, &exchange->simulation->judge->sent, rhythm);
}

static ts_motion source_motion(const ts_exchange *exchange, const ts_command *command) {
    const ts_row *row = ts_row_at(exchange->simulation->rows, ts_command_source(command));
    bool bases_move = row->outgoing_base_count > 1;
    return (ts_motion){
        .offset = (uint64_t)(command->patch ? 0 : command->instruction.source_address) +
                  (bases_move ? 0 : ts_outgoing_base(row, 0)),
        .bases = bases_move ? row->outgoing_bases : NULL,
        .patched = command->patch,
        .field_mask = UINT32_MAX,
        .field_bytes = 1,
    };
}

// A message that a deadlock has cut short counts as not sent.
static void add_reads(ts_exchange *exchange, uint32_t at_once) {
    ts_keyed *order = TS_NEW_RAW(exchange->arena, ts_keyed, exchange->commands.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < exchange->commands.count; i++) {
        const ts_command *command = &exchange->commands.items[i];
        if (command->end) {
            order[count++] = (ts_keyed){(uint64_t)ts_command_source(command) << 32 |
                                            exchange->times[command->first_time],
                                        i};
        }
    }
    ts_sort_keyed(exchange->arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        ts_command *command = &exchange->commands.items[order[i].index];
        uint32_t *times = &exchange->times[command->first_time];
        ts_read read = {.cycle = times[0],
                        .words = command->instruction.count,
                        .rhythm = rhythm_of(exchange, command, times, at_once),
                        .tile = (uint16_t)ts_command_source(command)};
        command->read =
            ts_judge_add_read(exchange->simulation->judge, read, source_motion(exchange, command));
    }
}

static void add_writes(ts_exchange *exchange, uint32_t at_once) {
    ts_write *writes = TS_NEW_RAW(exchange->arena, ts_write, exchange->receipts.count);
    uint32_t *tiles = TS_NEW_RAW(exchange->arena, uint32_t, exchange->receipts.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < exchange->receipts.count; i++) {
        const ts_receipt *receipt = &exchange->receipts.items[i];
        const ts_command *command = &exchange->commands.items[receipt->command];
        if (receipt->missing || command->read == TS_NONE) {
            continue;
        }
        uint32_t *times = &exchange->times[receipt->first_time];
        uint32_t base = ts_row_at(exchange->simulation->rows, receipt->tile)->incoming_base;
        tiles[count] = receipt->tile;
        writes[count++] =
            (ts_write){.cycle = times[0],
                       .words = command->instruction.count,
                       .address = ts_saturate((uint64_t)base + command->instruction.address),
                       .read = command->read,
                       .rhythm = rhythm_of(exchange, command, times, at_once)};
    }
    ts_judge_take_writes(exchange->simulation->judge, writes, tiles, count);
}

static bool run(ts_simulation *simulation, ts_error *error) {
    ts_judge *judge = simulation->judge;
    ts_exchange *exchange = simulation->state = TS_NEW(judge->arena, ts_exchange, 1);
    *exchange =
        (ts_exchange){.simulation = simulation, .arena = judge->arena, .machine = judge->machine};
    if (!ts_exchange_decode(exchange, error) || !ts_exchange_run(exchange, error)) {
        return false;
    }
    ts_report_deadlock(exchange);
    uint32_t at_once = ts_copies_add_rhythm(judge->arena, &judge->sent,
                                            (ts_rhythm){.beat_words = 1, .beat_count = 1});
    add_reads(exchange, at_once);
    add_writes(exchange, at_once);
    return true;
}

static void measure(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict) {
    const ts_exchange *exchange = simulation->state;
    verdict->modelled = exchange->machine->packet.is_wormhole;
    if (simulation->options->remarks) {
        verdict->remarks = ts_exchange_remarks(exchange, arena, verdict->cycles);
    }
}

static void add_to_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                         ts_trace_send *sends) {
    const ts_exchange *exchange = simulation->state;
    for (uint32_t i = 0; i < exchange->commands.count; i++) {
        const ts_command *command = &exchange->commands.items[i];
        if (command->read != TS_NONE) {
            sends[command->read].end = command->end;
            // A read's instruction is in another row than that of the tile that sends.
            sends[command->read].word =
                command->tile == ts_command_source(command) ? command->word : TS_NONE;
        }
    }
    trace->network = ts_exchange_trace(exchange, arena, trace->cycles);
}

const ts_fabric ts_fabric_packet = {
    .run = run,
    .measure = measure,
    .trace = add_to_trace,
    .list = ts_list_packet_row,
};
