#include "tests/plan/made_up.h"

#include "isa/ipu21/instruction.h"
#include "sim/base/random.h"

ts_row made_up_row(ts_arena *arena, uint32_t shape, uint32_t words, uint32_t moved,
                   uint32_t shift) {
    uint32_t *code = TS_NEW(arena, uint32_t, words);
    for (uint32_t i = 0; i + 1 < words; i++) {
        ts_instruction send = {.op = TS_OP_SEND,
                               .cycles = 1 + (shape >> 6 * (i % 4)) % 64,
                               .address = 0x18000 + i + (moved >> i % 32 & 1) * shift,
                               .sctl = 1};
        ts_encode(&send, &code[i]);
    }
    ts_encode(&(ts_instruction){.op = TS_OP_RETURN}, &code[words - 1]);
    return (ts_row){.listed = true, .word_count = words, .words = code};
}

ts_workload made_up_workload(ts_arena *arena, uint32_t phase_count, uint32_t tile_count) {
    ts_phase *phases = TS_NEW(arena, ts_phase, phase_count);
    for (uint32_t p = 0; p < phase_count; p++) {
        phases[p] = (ts_phase){.number = p, .tile_count = tile_count, .iterations = 1};
    }
    return ts_workload_of(
        arena,
        (ts_capture){.tile_count = tile_count, .phase_count = phase_count, .phases = phases});
}

// `kind` decides the shapes and the cycles, and `own` the addresses. Faster candidates tend to have
// longer rows, but not on every tile.
static ts_menu make_up_menu(ts_arena *arena, made_up_size size, ts_random kind, ts_random *own) {
    static const uint32_t bases[] = {0, 64, 128};
    uint32_t count = 1 + ts_random_below(&kind, size.most_candidates);
    ts_candidate *items = TS_NEW(arena, ts_candidate, count);
    uint32_t cycles = 1000 + ts_random_below(&kind, 1000);
    uint32_t moved = 0x01010101U << ts_random_below(own, 3) | (ts_random_below(own, 6) ? 0 : ~0U);
    uint32_t shift = 64 * ts_random_below(own, 4);
    for (uint32_t i = 0; i < count; i++) {
        ts_row *tiles = TS_NEW(arena, ts_row, size.tiles);
        for (uint32_t tile = 0; tile < size.tiles; tile++) {
            uint32_t words = 2 + 5 * (count - i) + ts_random_below(&kind, 12);
            uint32_t shape = ts_random_below(&kind, 1 << 24);
            if (shape % 16) {
                tiles[tile] = made_up_row(arena, shape, words, moved, shift);
                tiles[tile].outgoing_bases = bases;
                tiles[tile].outgoing_base_count = shape % 5 ? 0 : TS_COUNT(bases);
            }
        }
        items[i] =
            (ts_candidate){.rows = {.tile_count = size.tiles, .tiles = tiles}, .cycles = cycles};
        cycles += ts_random_below(&kind, 200);
    }
    return (ts_menu){.count = count, .items = items};
}

made_up_program make_up_program(ts_arena *arena, made_up_size size, uint64_t seed) {
    ts_random own = {seed};
    uint64_t first_kind = ts_random_next(&own);
    made_up_program program = {made_up_workload(arena, size.phases, size.tiles),
                               TS_NEW(arena, ts_menu, size.phases)};
    for (uint32_t p = 0; p < size.phases; p++) {
        program.menus[p] =
            make_up_menu(arena, size, (ts_random){first_kind + p % size.kinds}, &own);
        program.workload.runs[p] = ts_random_below(&own, 4) ? 1 : ts_random_below(&own, 28);
    }
    return program;
}
