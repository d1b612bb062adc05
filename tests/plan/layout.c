#include "sched/run/plan/layout.h"
#include "sim/capture/builder.h"
#include "tests/plan/made_up.h"
#include "tests/support/files.h"

static const ts_layout_options sharing = {.sharing = true};

// Tile 0's layout, where it has one of these rows in each phase.
static const ts_tile_layout *lay_out(const ts_workload *workload, const ts_row *given,
                                     ts_layout_options options) {
    ts_rows *rows = TS_NEW(test_arena(), ts_rows, workload->capture.phase_count);
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        rows[p].tile_count = workload->capture.tile_count;
        rows[p].tiles = TS_NEW(test_arena(), ts_row, rows[p].tile_count);
        rows[p].tiles[0] = given[p];
    }
    return ts_layout_make(test_arena(), test_machine(), workload, rows, options);
}

static const ts_tile_layout *lay_out_rows(const ts_row *rows, uint32_t count,
                                          ts_layout_options options) {
    ts_workload workload = made_up_workload(test_arena(), count, 1);
    return lay_out(&workload, rows, options);
}

static ts_row row_of(uint32_t words, uint32_t moved, uint32_t shift) {
    return made_up_row(test_arena(), 0, words, moved, shift);
}

Test(layout, rows_of_one_shape_share_a_patched_slot, .timeout = 240) {
    ts_row *rows = TS_NEW(test_arena(), ts_row, 7); // the last two are idle
    rows[0] = row_of(21, 0, 0);
    rows[1] = rows[3] = row_of(21, 1, 8);
    rows[2] = row_of(21, 4, 8);
    rows[4] = made_up_row(test_arena(), 5, 21, 0, 0);
    const ts_tile_layout *tile = lay_out_rows(rows, 7, sharing);
    cr_assert(tile->shapes == 3 && tile->slots.count == 3);
    const ts_slot *slot = &tile->slots.items[tile->slot_of[3]];
    cr_assert(slot->phases.count == 4 && slot->variants == 3 && slot->patched_words.count == 2);
    cr_assert(slot->patched_words.items[0] == 0 && slot->patched_words.items[1] == 2);
    cr_assert_eq(ts_slot_break_even(slot), 10); // 11 runs patch 22 words, and a copy has 21
    cr_assert(tile->storage.rows == 84 + 84 + 4 && tile->storage.padding == 12);
    cr_assert_eq(tile->storage.sharing_tables, 2 * 4 + 3 * 2 * 4);
    cr_assert(tile->storage.total == 216 && tile->unshared_bytes == 5 * 88 + 2 * 8);

    tile = lay_out_rows(rows, 7, (ts_layout_options){.sharing = false});
    cr_assert(tile->slots.count == 7 && tile->storage.total == tile->unshared_bytes);
}

Test(layout, a_slot_is_shared_only_if_that_is_smaller, .timeout = 240) {
    // The slot has 48 bytes, and the table 12 for each differing word.
    const ts_row three[] = {row_of(12, 0, 0), row_of(12, 7, 8)};
    cr_assert_eq(lay_out_rows(three, 2, sharing)->storage.total, 48 + 36);
    const ts_row four[] = {row_of(12, 0, 0), row_of(12, 15, 8)};
    cr_assert_eq(lay_out_rows(four, 2, sharing)->slots.count, 2);
}

Test(layout, copies_take_only_what_the_budget_leaves, .timeout = 240) {
    const ts_row rows[] = {row_of(20, 0, 0), row_of(20, 1, 8)};
    ts_layout_options options = {.sharing = true, .copies_within = 159};
    cr_assert_eq(lay_out_rows(rows, 2, options)->storage.total, 80 + 12);
    options.copies_within = 160;
    cr_assert_eq(lay_out_rows(rows, 2, options)->slots.count, 2);
}

Test(layout, repeat_tables_are_counted_and_their_words_not_patched_twice, .timeout = 240) {
    ts_row rows[] = {row_of(10, 0, 0), row_of(10, 2, 8), row_of(10, 0, 0)};
    const uint32_t values[3] = {0};
    const ts_patch patch = {1, 3, values};
    for (uint32_t p = 0; p < 2; p++) {
        rows[p].patch_count = 1;
        rows[p].patches = &patch;
    }
    rows[0].outgoing_base_count = 3;
    rows[0].outgoing_bases = values;
    const ts_tile_layout *tile = lay_out_rows(rows, 3, sharing);
    cr_assert(tile->slot_of[0] == tile->slot_of[1] && tile->slot_of[2] != tile->slot_of[0]);
    cr_assert(tile->storage.sharing_tables == 0 && tile->storage.repeat_tables == 2 * 16 + 12);
}

Test(layout, patching_a_slot_gives_each_phase_its_row, .timeout = 240) {
    made_up_program program = make_up_program(test_arena(), (made_up_size){12, 20, 1, 3}, 4);
    ts_rows rows[12];
    for (uint32_t p = 0; p < 12; p++) {
        rows[p] = program.menus[p].items[0].rows;
    }
    const ts_tile_layout *tiles =
        ts_layout_make(test_arena(), test_machine(), &program.workload, rows, sharing);
    uint32_t patched = 0;
    for (uint32_t tile = 0; tile < 20; tile++) {
        // The tile's memory: all slots are loaded, and then the phases run in turn.
        uint32_t *memory = TS_NEW(test_arena(), uint32_t, 0x80000 / 4);
        for (uint32_t turn = 0; turn < 24; turn++) {
            const ts_row *row = &rows[turn % 12].tiles[tile];
            const ts_slot *slot = &tiles[tile].slots.items[tiles[tile].slot_of[turn % 12]];
            uint32_t *stored = &memory[slot->address / 4];
            for (uint32_t w = 0; turn < 12 && w < row->word_count; w++) {
                stored[w] = row->words[w];
            }
            for (uint32_t i = 0; i < slot->patched_words.count; i++, patched++) {
                stored[slot->patched_words.items[i]] = row->words[slot->patched_words.items[i]];
            }
            cr_assert(slot->address % 8 == 0 &&
                      (!row->listed || !memcmp(stored, row->words, ts_row_bytes(row))));
        }
    }
    cr_assert_gt(patched, 100);
}

// Tile 0 is written from 0x58000 up to `end` in the second phase only.
static const ts_tile_layout *beside_data(uint32_t end, uint32_t first_words,
                                         uint32_t second_words) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 1, 2);
    ts_phase_add_unicast(&builder, 1, 0x80000, (end - 0x58000) / 4, 0, 0x58000);
    const ts_phase phases[] = {{.tile_count = 2, .iterations = 1}, ts_phase_end(&builder)};
    ts_workload workload = ts_workload_of(
        test_arena(), (ts_capture){.tile_count = 2, .phase_count = 2, .phases = phases});
    return lay_out(&workload, (ts_row[]){row_of(first_words, 0, 0), row_of(second_words, 0, 0)},
                   sharing);
}

Test(layout, addresses_avoid_the_aperture_and_every_phases_data, .timeout = 240) {
    // Only the element below the aperture is free: 4,096 words, less 16 of look-ahead.
    const ts_tile_layout *tile = beside_data(0x7c004, 4000, 80);
    cr_assert(tile->placed && tile->slots.items[0].address == 0x4c000);
    cr_assert_eq(tile->slots.items[1].address, 0x4c000 + 16000);

    tile = beside_data(0x7c004, 4000, 81);
    cr_assert(!tile->placed && tile->slots.items[0].address == TS_NONE);

    tile = beside_data(0x7c000, 4000, 81);
    cr_assert(tile->placed && tile->slots.items[1].address == 0x7c000);
}
