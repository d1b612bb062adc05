#include "tests/engine/mutate.h"

#include "isa/ipu21/instruction.h"
#include "sim/base/vector.h"

#include <string.h>

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    ts_random *random;
    ts_row *row;
    uint32_t *words; // the row's, with room for two more
    uint32_t at;     // the start of an instruction
    ts_instruction instruction;
} mutation;

static uint32_t below(const mutation *change, uint32_t limit) {
    return ts_random_below(change->random, limit);
}

static uint32_t nudge(const mutation *change) {
    uint32_t step = 1 + below(change, below(change, 2) ? 2 : 40);
    return below(change, 2) ? step : -step;
}

static uint32_t most_cycles(ts_op op) {
    static const uint32_t cycles[] = {
#define X(name, ...) TS_CYCLES_##name,
        TS_INSTRUCTIONS(X)
#undef X
    };
    return cycles[op];
}

static bool lengthen(mutation *change, uint32_t at, uint32_t cycles) {
    ts_instruction instruction;
    if (!ts_decode(&change->words[at], change->row->word_count - at, &instruction) ||
        instruction.cycles + cycles - 1 >= most_cycles(instruction.op)) {
        return false;
    }
    instruction.cycles += cycles;
    ts_encode(&instruction, &change->words[at]);
    return true;
}

static void shift_the_rest(mutation *change) {
    lengthen(change, change->at, nudge(change));
}

static void move_one_boundary(mutation *change) {
    uint32_t cycles = nudge(change);
    uint32_t next = change->at + (change->instruction.op == TS_OP_SENDPICP ? 2 : 1);
    if (lengthen(change, change->at, cycles) && next < change->row->word_count) {
        lengthen(change, next, -cycles);
    }
}

// A delay's high bits are spared, since the twin steps through every cycle.
static void flip_a_bit(mutation *change) {
    uint32_t *word = &change->words[below(change, change->row->word_count)];
    uint32_t flipped = *word ^ 1U << below(change, 32);
    ts_instruction instruction;
    if (!ts_decode(&flipped, 1, &instruction) || instruction.cycles <= TS_CYCLES_SENDOFF) {
        *word = flipped;
    }
}

static const ts_transfer *some_transfer(const mutation *change) {
    return &change->phase->transfers[below(change, change->phase->transfer_count)];
}

static uint32_t some_address(const mutation *change) {
    const ts_transfer *transfer = some_transfer(change);
    switch (below(change, 8)) {
    case 0:
        return ts_memory_end(change->machine) - 4 * below(change, 16);
    case 1:
        return ts_memory_start(change->machine) - 4 * below(change, 16);
    case 2:
    case 3:
        return ts_source_address(change->phase, transfer, 0);
    default:
        return ts_destinations(change->phase, transfer)->address + 4 * nudge(change);
    }
}

static ts_control some_control(const mutation *change, ts_control_kind kind) {
    if (ts_is_xpic(kind)) {
        uint32_t source = change->machine->tiles[some_transfer(change)->source].physical;
        return (ts_control){kind, below(change, 3) ? source ^ 2 * below(change, 2) : TS_NO_SOURCE};
    }
    return (ts_control){kind,
                        kind == TS_CONTROL_FORMAT ? below(change, 3) : some_address(change) / 4};
}

static void change_operands(mutation *change) {
    ts_instruction *instruction = &change->instruction;
    if (instruction->control_count && below(change, 4)) {
        ts_control *control = &instruction->controls[below(change, instruction->control_count)];
        *control = some_control(change, control->kind ^ (below(change, 4) == 0));
    } else if (below(change, 2)) {
        instruction->address = some_address(change) / (instruction->sctl & TS_SCTL_PAIRED ? 8 : 4);
    } else {
        instruction->sctl = below(change, 8);
    }
    ts_encode(instruction, &change->words[change->at]);
}

// Takes the place of the instruction's first cycle where it can, so that the rest keeps its timing.
static void insert_instruction(mutation *change) {
    ts_instruction added = {.op = below(change, TS_OP_RETURN), .cycles = 1};
    added.sctl = below(change, 8);
    added.address = some_address(change) / (added.sctl & TS_SCTL_PAIRED ? 8 : 4);
    bool pic = added.op == TS_OP_DELAYPIC || (added.op == TS_OP_SENDPIC && below(change, 2));
    added.controls[0] = some_control(change, 2 * pic + below(change, 2));
    added.controls[1] = some_control(change, 2 + below(change, 2));
    uint32_t words[2];
    uint32_t size = ts_encode(&added, words);
    lengthen(change, change->at, -1U);
    uint32_t *place = &change->words[change->at];
    memmove(place + size, place, sizeof *place * (change->row->word_count - change->at));
    memcpy(place, words, sizeof *place * size);
    change->row->word_count += size;
}

static void replace_by_delay(mutation *change) {
    uint32_t cycles = TS_MAX(change->instruction.cycles, 1);
    ts_encode(&(ts_instruction){TS_OP_DELAY, .cycles = cycles}, &change->words[change->at]);
}

static void change_bases(mutation *change) {
    ts_row *row = change->row;
    uint32_t iterations = change->phase->iterations;
    uint32_t step = nudge(change) * (1U << 2 * below(change, 6));
    if (below(change, 3) == 0) {
        row->incoming_base += step;
        return;
    }
    uint32_t *bases = TS_NEW(change->arena, uint32_t, iterations);
    for (uint32_t i = 0; i < iterations; i++) {
        bases[i] = ts_outgoing_base(row, i);
    }
    bases[below(change, iterations)] += step;
    row->outgoing_bases = bases;
    row->outgoing_base_count = iterations;
}

static void add_patch(mutation *change) {
    ts_row *row = change->row;
    uint32_t count = below(change, 4) ? change->phase->iterations : 1;
    uint32_t *values = TS_NEW(change->arena, uint32_t, count);
    uint32_t odd_one = below(change, count);
    uint32_t word = change->words[change->at];
    uint32_t field = some_address(change) / (word & TS_SCTL_PAIRED ? 8 : 4) << TS_ADDRESS_SHIFT;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = i == odd_one ? (word & ~TS_ADDRESS_FIELD) | field : word;
    }
    ts_patch *patches = TS_NEW(change->arena, ts_patch, row->patch_count + 1);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        patches[i] = row->patches[i];
    }
    patches[row->patch_count++] = (ts_patch){change->at, count, values};
    row->patches = patches;
}

static void give_address(mutation *change) {
    change->row->has_address = true;
    change->row->address = (some_address(change) - 8 * below(change, 40)) & ~7U;
}

static void choose_instruction(mutation *change) {
    const ts_row *row = change->row;
    ts_instruction instruction;
    change->instruction.op = TS_OP_RETURN;
    for (uint32_t at = 0, size = 1, seen = 0; size && at < row->word_count; at += size) {
        size = ts_decode(&row->words[at], row->word_count - at, &instruction);
        if (size && below(change, ++seen) == 0) {
            change->at = at;
            change->instruction = instruction;
        }
    }
}

ts_rows mutate_rows(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows, ts_random *random) {
    static void (*const ways[])(mutation *) = {
        shift_the_rest,     move_one_boundary, move_one_boundary, flip_a_bit,   change_operands,
        change_operands,    change_operands,   replace_by_delay,  change_bases, insert_instruction,
        insert_instruction, add_patch,         give_address,
    };
    ts_rows copy = *rows;
    copy.tiles = TS_COPY(arena, ts_row, rows->tiles, rows->tile_count);
    mutation change = {.arena = arena, .machine = machine, .phase = phase, .random = random};
    for (uint32_t tile = 0, seen = 0; tile < copy.tile_count; tile++) {
        if (copy.tiles[tile].listed && below(&change, ++seen) == 0) {
            change.row = &copy.tiles[tile];
        }
    }
    if (change.row) {
        change.words = TS_NEW(arena, uint32_t, change.row->word_count + 2);
        memcpy(change.words, change.row->words, sizeof *change.words * change.row->word_count);
        change.row->words = change.words;
        choose_instruction(&change);
        ways[below(&change, TS_COUNT(ways))](&change);
    }
    return copy;
}

bool mutate_timing(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                   const ts_schedule *schedule, ts_random *random, ts_rows *rows) {
    ts_piece *pieces = TS_COPY(arena, ts_piece, schedule->pieces, schedule->piece_count);
    for (uint32_t left = 1 + ts_random_below(random, 2); left > 0; left--) {
        ts_piece *piece = &pieces[ts_random_below(random, schedule->piece_count)];
        uint32_t most = ts_random_below(random, 2) ? 8 : 200;
        piece->start -= ts_random_below(random, TS_MIN(piece->start, most) + 1);
    }
    ts_schedule timed;
    ts_error error;
    bool encoded =
        ts_schedule_timed(arena, machine, phase, pieces, schedule->piece_count, &timed, &error) &&
        !timed.clash;
    *rows = encoded ? timed.rows : *rows;
    return encoded;
}
