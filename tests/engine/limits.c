// Rows that are odd or huge. The large cases check verdicts; the benchmark watches their cost.
#include "sim/base/limits.h"
#include "sched/schedule.h"
#include "tests/engine/scene.h"

static scene *one_transfer(void) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){.from = 0, .to = 2, .start = 100, .words = 10});
    return made;
}

static ts_verdict replay(const ts_phase *phase, const ts_rows *rows) {
    ts_verdict verdict;
    ts_error error;
    cr_assert(ts_replay(test_arena(), test_machine(), phase, rows, NULL, &verdict, &error), "%s",
              error.message);
    return verdict;
}

static const char *refusal(scene *made) {
    ts_verdict verdict;
    ts_error *error = TS_NEW(test_arena(), ts_error, 1);
    scene_assemble(made);
    cr_assert(
        !ts_replay(test_arena(), test_machine(), &made->phase, &made->rows, NULL, &verdict, error));
    return error->message;
}

Test(limits, repeat_lists_must_fit_the_phase_and_the_row, .timeout = 240) {
    scene *made = one_transfer();
    scene_patch(made, 0, (uint32_t[]){SOURCE, SOURCE}, 2);
    ASSERT_CONTAINS(refusal(made), "tile 0: the patch of word 1 has 2 values for 1 iterations");
    made->rows.tiles[0].patches = &(ts_patch){3, 1, (uint32_t[]){0}};
    ASSERT_CONTAINS(refusal(made), "tile 0: a patch names word 3, but the row has 3 words");
    made->rows.tiles[0].outgoing_bases = (uint32_t[]){0, 0};
    made->rows.tiles[0].outgoing_base_count = 2;
    ASSERT_CONTAINS(refusal(made), "tile 0: 2 outgoing bases");
}

Test(limits, a_row_may_last_the_most_cycles_and_no_more, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){.from = 0, .to = 2, .start = 1000000000, .words = 10});
    made->tiles[2].length = TS_MAX_CYCLES;
    scene_assemble(made);
    ts_verdict verdict = replay(&made->phase, &made->rows);
    cr_expect(verdict.status == TS_PASS && verdict.cycles == TS_MAX_CYCLES);

    made = one_transfer();
    made->tiles[5].length = TS_MAX_CYCLES + 1;
    ASSERT_CONTAINS(refusal(made), "tile 5, word 3814: the row lasts more than 2000000000 cycles");
}

Test(limits, rows_may_have_fewer_or_more_tiles_than_the_capture, .timeout = 240) {
    scene *made = one_transfer();
    scene_assemble(made);
    made->rows.tile_count = 3;
    cr_expect_eq(scene_replay(made).status, TS_PASS);
    made->rows.tile_count = 2;
    cr_expect(scene_replay(made).rules & ts_rule_bit(TS_RULE_WRONG_PAYLOAD));

    made = one_transfer();
    made->builder.tile_count = 3;
    cr_expect_eq(scene_replay(made).trace->tile_count, 3);

    made = one_transfer();
    made->builder.tile_count = 3;
    made->tiles[0].sends.items[0].sctl = 3;
    scene_receive(made, (scene_copy){.from = 0, .to = 6, .start = 100, .words = 10});
    ts_verdict verdict = scene_replay(made);
    cr_expect(verdict.rules == ts_rule_bit(TS_RULE_STRAY_WRITE) && verdict.trace->tile_count == 7);
}

Test(limits, a_phase_with_nothing_in_it_passes, .timeout = 240) {
    ts_verdict verdict = scene_replay(scene_new());
    cr_expect(verdict.status == TS_PASS && verdict.cycles == 0 && verdict.words_checked == 0);
}

// Each of two tiles overwrites, from the other, the words that it is about to send.
Test(limits, sends_that_feed_each_other_are_followed_word_by_word, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){0, 2, 100, 3000, SOURCE, SOURCE + 4 * 27});
    scene_ordinary(made, (scene_copy){2, 0, 100, 3000, SOURCE, SOURCE + 4 * 70});
    ts_verdict verdict = scene_replay(made);
    cr_expect_eq(verdict.rules,
                 ts_rule_bit(TS_RULE_WRONG_PAYLOAD) | ts_rule_bit(TS_RULE_ELEMENT_CONFLICT));
}

// Right rows must pass, and must fail once one tile's row is taken away.
static void check_scheduled(const ts_phase_builder *builder, uint32_t silenced) {
    ts_phase phase = ts_phase_end(builder);
    ts_policy policy;
    ts_schedule schedule;
    ts_error error;
    cr_assert(
        ts_phase_validate(test_machine(), &phase, &error) &&
            ts_policy_find(test_arena(), "automatic", &policy, &error) &&
            ts_schedule_policy(test_arena(), test_machine(), &phase, &policy, &schedule, &error),
        "%s", error.message);
    ts_verdict verdict = replay(&phase, &schedule.rows);
    cr_expect_eq(
        verdict.status, TS_PASS, "%s",
        ts_verdict_diagnosis(test_arena(), test_machine(), &phase, &schedule.rows, &verdict));
    schedule.rows.tiles[silenced].listed = false;
    cr_expect_eq(replay(&phase, &schedule.rows).status, TS_FAILED);
}

Test(limits, a_gathered_buffer_is_forwarded_thousands_of_times, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 1024);
    for (uint32_t i = 0; i < 2000; i++) {
        ts_phase_add_unicast(&builder, 1 + i % 1023, SOURCE + 4 * i, 1, 0, 0x80000 + 4 * i);
    }
    for (uint32_t i = 0; i < 2000; i++) {
        ts_phase_add_unicast(&builder, 0, 0x80000, 2000, 1 + i % 1023, 0x80000 + 8000 * (i / 1023));
    }
    check_scheduled(&builder, 5);
}

static void add_chain(ts_phase_builder *builder, uint32_t length) {
    for (uint32_t i = 0; i < length; i++) {
        uint32_t tiles = builder->tile_count;
        ts_phase_add_unicast(builder, i % tiles, 0x80000 + 8 * (i / tiles), 2, (i + 1) % tiles,
                             0x80000 + 8 * ((i + 1) / tiles));
    }
}

Test(limits, a_chain_of_100000_forwards_beside_4096_iterations, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 64);
    ts_phase_add_unicast(&builder, 63, SOURCE, 2, 0, 0x80000);
    for (uint32_t i = 1; i < 4096; i++) {
        ts_phase_add_source_address(&builder, SOURCE + 8 * i);
    }
    add_chain(&builder, 100000);
    check_scheduled(&builder, 7);
}

Test(limits, one_tile_receives_from_everyone_in_falling_order, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t i = 0; i < 15000; i++) {
        ts_phase_add_unicast(&builder, 1 + i % (TS_MAX_TILES - 1), SOURCE, 1, 0, 0xe0000 - 8 * i);
    }
    check_scheduled(&builder, 0);
}

Test(limits, thousands_of_reads_overlap_what_was_just_written, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 64);
    ts_phase_add_unicast(&builder, 1, SOURCE, 20000, 0, 0x80000);
    for (uint32_t i = 0; i < 10000; i++) {
        ts_phase_add_unicast(&builder, 0, 0x80000 + 4 * i, 4000, 2 + i % 62,
                             0x80000 + 4 * (i / 62));
    }
    check_scheduled(&builder, 1);
}
