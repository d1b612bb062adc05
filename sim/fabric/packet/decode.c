// From rows to commands, and to text.
#include "sim/base/search.h"
#include "sim/base/text.h"
#include "sim/fabric/packet/exchange.h"

static void report_at(ts_exchange *exchange, ts_rule rule, uint32_t tile, uint32_t word,
                      const char *cause) {
    ts_fault *fault =
        ts_report(&exchange->simulation->judge->log, rule, ts_always(tile, TS_NONE), "%s", cause);
    if (fault) {
        fault->word = word;
    }
}

static uint32_t take_times(ts_exchange *exchange, uint32_t count) {
    exchange->time_count += count;
    return (uint32_t)(exchange->time_count - count);
}

static void add_receipt(ts_exchange *exchange, ts_command *command, uint32_t tile) {
    command->receipt_count++;
    *TS_PUSH(exchange->arena, &exchange->receipts) = (ts_receipt){
        .command = exchange->commands.count,
        .tile = tile,
        .missing = command->packets,
        .first_time = take_times(exchange, command->packets),
    };
}

// The highest tile that an instruction concerns.
static uint32_t last_tile(const ts_packet_instruction *instruction, uint32_t own) {
    if (instruction->op != TS_PACKET_MULTICAST) {
        return instruction->tile;
    }
    uint32_t tile = TS_WORMHOLE_TILES - 1;
    while (tile > 0 && !ts_multicast_reaches(&instruction->area, own, tile)) {
        tile--;
    }
    return tile;
}

static void add_command(ts_exchange *exchange, ts_command command) {
    const ts_packet_instruction *instruction = &command.instruction;
    command.read = TS_NONE;
    command.first_receipt = exchange->receipts.count;
    command.packets = instruction->op == TS_PACKET_SIGNAL;
    if (ts_moves_words(instruction->op)) {
        uint32_t words = ts_packet_words(&exchange->machine->packet, instruction);
        command.packets = (instruction->count + words - 1) / words;
    }
    command.first_time = take_times(exchange, command.packets);
    if (instruction->op == TS_PACKET_MULTICAST) {
        for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
            if (ts_multicast_reaches(&instruction->area, command.tile, tile)) {
                add_receipt(exchange, &command, tile);
            }
        }
    } else if (command.packets) {
        add_receipt(exchange, &command,
                    instruction->op == TS_PACKET_READ ? command.tile : instruction->tile);
    }
    *TS_PUSH(exchange->arena, &exchange->commands) = command;
}

// The network is simulated once for all iterations, so nothing but a source address may change.
static void take_patch(ts_exchange *exchange, uint32_t tile, const ts_patch *patch) {
    const ts_row_state *row = &exchange->rows[tile];
    ts_command *commands = exchange->commands.items;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, row->next, row->end,
                   commands[at].word + TS_SOURCE_ADDRESS_WORD >= patch->word);
    if (at < row->end && commands[at].word + TS_SOURCE_ADDRESS_WORD == patch->word &&
        ts_moves_words(commands[at].instruction.op)) {
        commands[at].patch = patch->value_count > 1 ? patch->values : NULL;
        return;
    }
    for (uint32_t i = 1; i < patch->value_count; i++) {
        if (patch->values[i] != patch->values[0]) {
            report_at(exchange, TS_RULE_BAD_PATCH, tile, patch->word,
                      "a patch changes a word that is no source address");
            return;
        }
    }
}

// A row stops at its first bad instruction.
static void decode_row(ts_exchange *exchange, uint32_t tile, const ts_row *row) {
    const uint32_t *words = row->patch_count ? ts_row_patched(exchange->arena, row, 0) : row->words;
    exchange->rows[tile].next = exchange->commands.count;
    for (uint32_t word = 0; word < row->word_count;) {
        ts_command command = {.tile = tile, .word = word};
        const char *wrong = ts_packet_decode(exchange->machine, &words[word],
                                             row->word_count - word, &command.instruction);
        if (!wrong &&
            last_tile(&command.instruction, tile) >= exchange->simulation->judge->tile_count) {
            wrong = "the capture has no such tile";
        }
        if (wrong) {
            report_at(exchange, TS_RULE_BAD_INSTRUCTION, tile, word, wrong);
            break;
        }
        add_command(exchange, command);
        word += ts_packet_op_words(command.instruction.op);
    }
    exchange->rows[tile].end = exchange->commands.count;
    for (uint32_t i = 0; i < row->patch_count; i++) {
        take_patch(exchange, tile, &row->patches[i]);
    }
}

bool ts_exchange_decode(ts_exchange *exchange, ts_error *error) {
    const ts_simulation *simulation = exchange->simulation;
    uint32_t tiles = simulation->judge->tile_count;
    if (tiles > exchange->machine->tile_count) {
        return TS_FAIL(error, "there is a row for tile %u, but the machine has %u tiles", tiles - 1,
                       exchange->machine->tile_count);
    }
    exchange->rows = TS_NEW(exchange->arena, ts_row_state, tiles);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        if (ts_row_at(simulation->rows, tile)->listed) {
            decode_row(exchange, tile, ts_row_at(simulation->rows, tile));
        }
    }
    if (exchange->time_count > UINT32_MAX) {
        return TS_FAIL(error, "the rows send more than 2,000 million packets; raise packet_flits");
    }
    exchange->times = TS_NEW(exchange->arena, uint32_t, exchange->time_count);
    return true;
}

static void describe_options(ts_string_builder *text, const ts_machine *machine,
                             const ts_packet_instruction *instruction) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (instruction->ties[axis] != TS_TIE_RANDOM) {
            ts_append(text, ", tie %c%c", "xy"[axis], "-+"[instruction->ties[axis] == TS_TIE_UP]);
        }
    }
    ts_append(text, "%s%s", instruction->whole ? ", as one packet" : "",
              instruction->acknowledged ? ", acknowledged" : "");
    if (machine->packet.is_wormhole) {
        ts_append(text, ", NoC %u, VC %u", instruction->plane, instruction->request_vc);
    }
}

static const char *describe(ts_arena *arena, const ts_machine *machine,
                            const ts_packet_instruction *instruction) {
    ts_string_builder text = {.arena = arena};
    const ts_rectangle *area = &instruction->area;
    uint32_t count = instruction->count;
    ts_append(&text, "%s ", ts_packet_op_name(instruction->op));
    switch (instruction->op) {
    case TS_PACKET_AT:
    case TS_PACKET_WAIT_READS:
        ts_append(&text, "%u", count);
        return ts_built(&text);
    case TS_PACKET_WAIT:
        ts_append(&text, "for %u message%s from tile %u", count, ts_plural(count),
                  instruction->tile);
        return ts_built(&text);
    case TS_PACKET_SIGNAL:
        ts_append(&text, "tile %u", instruction->tile);
        break;
    case TS_PACKET_SEND:
        ts_append(&text, "%u word%s from 0x%x to 0x%x on tile %u", count, ts_plural(count),
                  instruction->source_address, instruction->address, instruction->tile);
        break;
    case TS_PACKET_READ:
        ts_append(&text, "%u word%s from 0x%x on tile %u to 0x%x", count, ts_plural(count),
                  instruction->source_address, instruction->tile, instruction->address);
        break;
    case TS_PACKET_MULTICAST:
        ts_append(&text, "%u word%s from 0x%x to 0x%x on (%u,%u) to (%u,%u)", count,
                  ts_plural(count), instruction->source_address, instruction->address,
                  area->first[0], area->first[1], area->last[0], area->last[1]);
        break;
    }
    describe_options(&text, machine, instruction);
    return ts_built(&text);
}

void ts_list_packet_row(ts_arena *arena, const ts_machine *machine, const ts_row *row,
                        uint32_t tile, uint32_t iteration, ts_row_listing *listing) {
    (void)tile;
    (void)iteration;
    for (uint32_t word = 0; word < row->word_count;) {
        ts_packet_instruction instruction;
        const char *wrong =
            ts_packet_decode(machine, &listing->words[word], row->word_count - word, &instruction);
        ts_row_line line = {
            .word = word,
            .size = wrong ? 1 : ts_packet_op_words(instruction.op),
            .cycle = !wrong && instruction.op == TS_PACKET_AT ? instruction.count : TS_NO_CYCLE,
            .text = wrong ? ts_format(arena, "invalid: %s", wrong)
                          : describe(arena, machine, &instruction),
        };
        *TS_PUSH(arena, &listing->lines) = line;
        word += line.size;
    }
}
