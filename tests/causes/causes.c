// Mistakes that compilers make, put into right rows. The cause must name the tile and the kind.
#include "sim/fabric/causes.h"
#include "sched/schedule.h"
#include "sim/capture/reader.h"
#include "sim/payload/image.h"
#include "sim/rows/walk.h"
#include "tests/support/command.h"
#include "tools/bench/mistakes.h"

TestSuite(causes, .timeout = 120);

enum {
    TILES = 64,
    SPOILT = 9,
};

static ts_phase phase;
static ts_rows rows;

// Every tile sends three buffers to three others. With Repeat, the first two move together, and so
// ride on the outgoing base, and the third needs a patch.
static void schedule_phase(bool repeats) {
    const char *text = "transfer,source,source_address,words,tile,address\n";
    for (uint32_t t = 0; t < 3 * TILES; t++) {
        uint32_t k = t / TILES;
        uint32_t from = 0x60000 + 0x400 * k;
        uint32_t step = k < 2 ? 0x1000 : 0x1800;
        const char *later =
            repeats ? ts_format(test_arena(), " %u %u", from + step, from + 2 * step) : "";
        text = ts_format(test_arena(), "%s%u,%u,%u%s,%u,%u,%u\n", text, t, t % TILES, from, later,
                         40 + 7 * k + t % 5, (t + 3 + 11 * k) % TILES, 0x90000 + 0x400 * k);
    }
    ts_capture capture;
    ts_policy policy;
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_capture_load(test_arena(), test_machine(), test_write("capture.csv", text), NULL,
                              &capture, &error) &&
                  ts_policy_find(test_arena(), "combined", &policy, &error) &&
                  ts_schedule_policy(test_arena(), test_machine(), capture.phases, &policy,
                                     &schedule, &error),
              "%s", error.message);
    phase = capture.phases[0];
    rows = ts_rows_copy(test_arena(), &schedule.rows, TILES);
}

typedef bool instruction_test(const ts_instruction *instruction);

static bool is_send(const ts_instruction *instruction) {
    return instruction->op == TS_OP_SEND;
}

static bool is_any(const ts_instruction *instruction) {
    return instruction->cycles > 0;
}

static bool selects(const ts_instruction *instruction) {
    return instruction->control_count == 1 && instruction->controls[0].kind == TS_CONTROL_MUX &&
           instruction->controls[0].value != TS_NO_SOURCE;
}

static bool points(const ts_instruction *instruction) {
    return instruction->control_count == 1 && instruction->controls[0].kind == TS_CONTROL_POINTER;
}

static ts_walk find(uint32_t tile, instruction_test *wanted) {
    ts_walk walk = {.row = &rows.tiles[tile]};
    while (ts_walk_next(&walk)) {
        if (wanted(&walk.instruction)) {
            return walk;
        }
    }
    cr_assert_fail("tile %u has no such instruction", tile);
    return walk;
}

static void put(uint32_t tile, const ts_walk *walk) {
    ts_row *row = &rows.tiles[tile];
    uint32_t *words = TS_COPY(test_arena(), uint32_t, row->words, row->word_count);
    ts_encode(&walk->instruction, &words[walk->word]);
    row->words = words;
}

static ts_causes causes(void) {
    return ts_find_causes(test_arena(), test_machine(), &phase, &rows);
}

static void expect_one(const char *kind, uint32_t tile, const char *text) {
    ts_causes found = causes();
    const char *all = ts_causes_text(test_arena(), test_machine(), &phase, &rows, &found);
    cr_assert_eq(found.count, 1, "%s", all);
    cr_assert_str_eq(found.items->kind, kind, "%s", all);
    cr_assert_eq(found.items->tile, tile, "%s", all);
    cr_assert_eq(found.items->faults, found.total_faults);
    ASSERT_CONTAINS(all, text);
    ASSERT_CONTAINS(all, "With that mended, the phase passes.");
}

Test(causes, right_rows_have_none) {
    schedule_phase(true);
    cr_assert_eq(causes().count, 0);
}

Test(causes, a_late_row) {
    schedule_phase(false);
    ts_walk walk = find(SPOILT, is_any);
    walk.instruction.cycles += 3;
    put(SPOILT, &walk);
    expect_one("late-row", SPOILT, "tile 9's row, which is 3 cycles late from word 0 on");
}

Test(causes, a_short_send) {
    schedule_phase(false);
    uint32_t tile = 0;
    while (find(tile, is_send).instruction.cycles < 3) {
        tile++;
    }
    ts_walk walk = find(tile, is_send);
    walk.instruction.cycles -= 2;
    put(tile, &walk);
    expect_one("short-send", tile, "which is 2 cycles too short");
}

Test(causes, a_send_at_the_wrong_address_gets_a_listing) {
    schedule_phase(false);
    ts_walk walk = find(SPOILT, is_send);
    walk.instruction.address += 0x800;
    put(SPOILT, &walk);
    expect_one("wrong-send-address", SPOILT, ts_format(test_arena(), "    >%5u ", walk.word));
}

Test(causes, a_wrong_pointer) {
    schedule_phase(false);
    ts_walk walk = find(SPOILT, points);
    walk.instruction.controls[0].value++;
    put(SPOILT, &walk);
    expect_one("wrong-pointer", SPOILT, ts_format(test_arena(), "pointer in word %u", walk.word));
}

Test(causes, a_wrong_incoming_base) {
    schedule_phase(false);
    rows.tiles[SPOILT].incoming_base += 64;
    expect_one("wrong-incoming-base", SPOILT, "64 bytes too high");
}

Test(causes, an_outgoing_base_that_is_one_iteration_ahead) {
    schedule_phase(true);
    const uint32_t *right = rows.tiles[SPOILT].outgoing_bases;
    const uint32_t ahead[] = {right[1], right[2], right[2] + 0x1000};
    rows.tiles[SPOILT].outgoing_bases = ahead;
    expect_one("wrong-outgoing-base", SPOILT,
               "tile 9's outgoing base, which is one iteration ahead");
}

Test(causes, a_stale_patch_is_marked) {
    schedule_phase(true);
    ts_patch patch = rows.tiles[SPOILT].patches[0];
    const uint32_t stale[] = {patch.values[0], patch.values[0], patch.values[0]};
    patch.values = stale;
    ts_patch *patches =
        TS_COPY(test_arena(), ts_patch, rows.tiles[SPOILT].patches, rows.tiles[SPOILT].patch_count);
    patches[0] = patch;
    rows.tiles[SPOILT].patches = patches;
    expect_one("stale-patch", SPOILT, "stays at iteration 0's address");
    expect_one("stale-patch", SPOILT, " (patched)\n");
}

Test(causes, a_logical_number_in_one_mux) {
    schedule_phase(false);
    ts_walk walk = find(SPOILT, selects);
    walk.instruction.controls[0].value =
        ts_logical(test_machine(), walk.instruction.controls[0].value);
    put(SPOILT, &walk);
    expect_one("mixed-numbering", SPOILT, "where the physical one belongs");
}

Test(causes, rows_that_are_listed_by_physical_number) {
    schedule_phase(false);
    ts_row *listed = TS_NEW(test_arena(), ts_row, TS_MAX_TILES);
    for (uint32_t tile = 0; tile < TILES; tile++) {
        listed[test_machine()->tiles[tile].physical] = rows.tiles[tile];
    }
    rows = (ts_rows){.tile_count = TS_MAX_TILES, .tiles = listed};
    phase.tile_count = TS_MAX_TILES;
    expect_one("mixed-numbering", TS_NONE, "physical where logical ones belong");
}

Test(causes, a_missing_row) {
    schedule_phase(false);
    rows.tiles[SPOILT] = (ts_row){0};
    ts_causes found = causes();
    cr_assert_eq(found.count, 1, "%s",
                 ts_causes_text(test_arena(), test_machine(), &phase, &rows, &found));
    cr_assert_str_eq(found.items->text,
                     "tile 9's row, which is missing though the tile takes part in 6 transfers");
    cr_assert_eq(found.items->faults, found.total_faults);
    cr_assert_not(found.mended_passes);
}

Test(causes, several_mistakes_at_once) {
    schedule_phase(false);
    rows.tiles[40].incoming_base += 8;
    ts_walk walk = find(SPOILT, is_any);
    walk.instruction.cycles++;
    put(SPOILT, &walk);
    walk = find(21, is_send);
    walk.instruction.address++;
    put(21, &walk);
    ts_causes found = causes();
    uint64_t tiles = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        tiles |= 1ULL << found.items[i].tile;
    }
    cr_assert_eq(tiles, 1ULL << SPOILT | 1ULL << 21 | 1ULL << 40);
    cr_assert(found.mended_passes);
}

Test(causes, random_mistakes_are_traced_to_their_tiles) {
    schedule_phase(true);
    const ts_rows right = rows;
    ts_random random = {7};
    uint32_t failing = 0;
    uint32_t named = 0;
    for (uint32_t seed = 0; seed < test_seeds(300); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        rows = right;
        uint32_t tile = bench_spoil_one_field(arena, &rows, &random);
        ts_causes found = ts_find_causes(arena, test_machine(), &phase, &rows);
        failing += found.total_faults > 0;
        named += found.count > 0 && found.items->tile == tile;
        ts_arena_free(arena);
    }
    cr_assert_gt(failing, 200);
    cr_assert_geq(100 * named, 95 * failing, "%u of %u", named, failing);
}

Test(causes, the_command_leads_with_them_and_lists_them) {
    schedule_phase(false);
    ASSERT_EXIT(
        0,
        test_shell(
            "tilesim schedule capture.csv -o rows.json && tilesim convert rows.json -o rows.csv && "
            "sed -i '/^0,9,/d' rows.csv"));
    const char *out = ASSERT_EXIT(1, TILESIM("replay", "capture.csv", "--rows", "rows.csv",
                                             "--causes", "causes.csv"))
                          .out;
    cr_assert_lt(strstr(out, "trace to tile 9's row"), strstr(out, "wrong-payload: phase 0"), "%s",
                 out);
    const char *listed = test_read("causes.csv");
    ASSERT_CONTAINS(listed, "phase,cause,tile,row_word,faults,text");
    ASSERT_CONTAINS(listed, "\n0,missing-row,9,,");
}

Test(causes, sample_mismatches_are_grouped) {
    schedule_phase(false);
    // Tile 3 gets words from tile 0. Two samples have the word after the right one, and one is
    // junk.
    const char *text = ts_format(
        test_arena(),
        "phase,iteration,tile,address,value\n0,0,3,0x90000,%u\n0,0,3,0x90004,%u\n0,0,4,0x90000,1\n",
        ts_image_word(NULL, 0, 0x60004), ts_image_word(NULL, 0, 0x60008));
    test_run run = TILESIM("replay", "capture.csv", "--samples", test_write("samples.csv", text));
    ASSERT_CONTAINS(ASSERT_EXIT(1, run).out,
                    "2 of 3 mismatching samples are on tile 3, all one word late.");
}
