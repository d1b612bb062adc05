// A network with slot tables as a fabric.
#include "sim/base/text.h"
#include "sim/fabric/tdm/table.h"

static bool run(ts_simulation *simulation, ts_error *error) {
    ts_judge *judge = simulation->judge;
    ts_tdm_table *table = simulation->state = TS_NEW(judge->arena, ts_tdm_table, 1);
    *table =
        ts_tdm_table_of(judge->arena, judge->machine, judge->phase, simulation->rows, &judge->log);
    ts_tdm_check_table(judge, table);
    return ts_tdm_run_queues(simulation, table, error);
}

static uint32_t first_activity_span(const ts_judge *judge) {
    const ts_copies *sent = &judge->sent;
    uint32_t earliest = TS_NONE;
    uint32_t latest = 0;
    for (uint32_t tile = 0, read = 0; tile < judge->tile_count; tile++) {
        uint32_t first = TS_NONE;
        for (; read < sent->reads.count && sent->reads.items[read].tile == tile; read++) {
            first = TS_MIN(first, sent->reads.items[read].cycle);
        }
        for (uint32_t i = sent->first_write[tile]; i < sent->first_write[tile + 1]; i++) {
            first = TS_MIN(first, sent->writes.items[i].cycle);
        }
        earliest = TS_MIN(earliest, first);
        latest = first == TS_NONE ? latest : TS_MAX(latest, first);
    }
    return earliest == TS_NONE ? 0 : latest - earliest;
}

static void measure(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict) {
    const ts_tdm_table *table = simulation->state;
    verdict->period = table->period;
    verdict->first_activity_span = first_activity_span(simulation->judge);
    if (simulation->options->remarks) {
        verdict->remarks = ts_tdm_channel_summary(arena, table);
    }
}

static const char *instruction_text(ts_arena *arena, const ts_machine *machine,
                                    const ts_tdm_instruction *instruction) {
    uint32_t value = instruction->value;
    switch (instruction->opcode) {
    case TS_TDM_PERIOD:
        return ts_format(arena, "period %u", value);
    case TS_TDM_CHANNEL:
        return ts_format(arena, "channel to tile %u at %s, %u phit%s a packet", instruction->tile,
                         TS_TDM_NODE(&machine->grid, instruction->tile), instruction->phits,
                         ts_plural(instruction->phits));
    case TS_TDM_PACKETS: {
        char *route = TS_NEW_RAW(arena, char, instruction->hops + 2);
        ts_tdm_decode_route(instruction, route);
        return ts_format(arena, "packets %u from slot %u, route %s", instruction->count, value,
                         route);
    }
    case TS_TDM_WAIT:
        return ts_format(arena, "wait for period %u", value);
    case TS_TDM_PIECE:
        return ts_format(arena, "piece of %u word%s from 0x%x to 0x%x", value, ts_plural(value),
                         instruction->words[1], instruction->words[2]);
    }
    return "";
}

static void list(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                 uint32_t iteration, ts_row_listing *listing) {
    (void)tile;
    (void)iteration;
    for (uint32_t word = 0; word < row->word_count;) {
        ts_tdm_instruction next;
        const char *problem = ts_tdm_decode(&listing->words[word], row->word_count - word, &next);
        ts_row_line line = {word, 1, TS_NO_CYCLE, NULL};
        if (problem) {
            line.text = ts_format(arena, "(%s)", problem);
        } else {
            line.size = next.size;
            line.cycle = next.opcode == TS_TDM_PACKETS ? next.value : TS_NO_CYCLE;
            line.text = instruction_text(arena, machine, &next);
        }
        *TS_PUSH(arena, &listing->lines) = line;
        word += line.size;
    }
}

static const ts_rows_format poseidon = {
    .extension = ".xml",
    .detect = ts_input_is_xml,
    .read = ts_poseidon_read_schedule,
    .write = ts_poseidon_write_schedule,
};

const ts_fabric ts_fabric_tdm = {
    .run = run,
    .explain_payload = ts_tdm_check_forwarding,
    .measure = measure,
    .trace = ts_tdm_trace,
    .list = list,
    .rows_format = &poseidon,
};
