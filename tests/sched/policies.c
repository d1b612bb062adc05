#include "isa/ipu21/instruction.h"
#include "sched/bound.h"
#include "tests/sched/support.h"

static uint32_t count_instructions(const ts_row *row, ts_op op) {
    uint32_t count = 0;
    ts_instruction instruction;
    for (uint32_t at = 0; at < row->word_count;) {
        at += ts_decode(&row->words[at], row->word_count - at, &instruction);
        count += instruction.op == op;
    }
    return count;
}

static uint32_t count_controls(const ts_row *row, ts_control_kind kind) {
    uint32_t count = 0;
    ts_instruction instruction;
    for (uint32_t at = 0; at < row->word_count;) {
        at += ts_decode(&row->words[at], row->word_count - at, &instruction);
        for (uint32_t i = 0; i < instruction.control_count; i++) {
            count += instruction.controls[i].kind == kind;
        }
    }
    return count;
}

static void add_to_pair(ts_phase_builder *builder, uint32_t source, uint32_t words, uint32_t tile,
                        uint32_t address) {
    ts_phase_add_unicast(builder, source, HERE, words, tile, address);
    ts_phase_add_destination(builder, ts_partner(tile), address);
}

static void add_moving(ts_phase_builder *builder, uint32_t address, int32_t stride, uint32_t tile) {
    ts_phase_add_unicast(builder, 0, address, 40, tile, FAR_AWAY);
    ts_phase_add_source_address(builder, address + stride);
    ts_phase_add_source_address(builder, address + 2 * stride);
}

Test(policies, names, .timeout = 30) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_find(test_arena(), "balanced-0x10", &policy, &error));
    cr_assert_str_eq(policy.name, "balanced-16");
    cr_assert_str_eq(policy.family, "balanced");
    static const char *const refused[][2] = {
        {"stream-0", "words in a wave"},
        {"stream-", "words in a wave"},
        {"balnced-256", "'balanced-256'"},
        {"automatic2", "'automatic'"},
        {"stream", "stream-"},
        {"qqqq", "stream-N, balanced-N, best"},
    };
    for (size_t i = 0; i < TS_COUNT(refused); i++) {
        cr_assert_not(ts_policy_find(test_arena(), refused[i][0], &policy, &error));
        ASSERT_CONTAINS(error.message, refused[i][1]);
    }
}

Test(policies, streams_go_in_waves_by_destination_address, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 2, HERE, 100, 0, ELSEWHERE + 400);
    ts_phase_add_unicast(&builder, 2, HERE, 100, 0, ELSEWHERE);
    for (uint32_t i = 0; i < 3; i++) {
        ts_phase_add_unicast(&builder, 4, HERE, 100, 0, THERE + 400 * i);
    }
    ts_phase phase = valid_phase(&builder);
    ts_schedule small = passing(&phase, "stream-100", TS_WIDTHS_CAPTURED);
    ts_schedule large = passing(&phase, "stream-1024", TS_WIDTHS_CAPTURED);
    for (uint32_t i = 0; i < 5; i++) {
        cr_assert_eq(small.pieces[i].transfer, ((uint32_t[]){2, 1, 3, 0, 4})[i]);
        cr_assert_eq(large.pieces[i].transfer, ((uint32_t[]){2, 3, 4, 1, 0})[i]);
    }
    cr_assert_eq(count_controls(&large.rows.tiles[0], TS_CONTROL_POINTER), 2);
    cr_assert_eq(count_controls(&large.rows.tiles[0], TS_CONTROL_MUX), 3);
}

Test(policies, back_to_back_paired_transfers_keep_their_format, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 12);
    for (uint32_t i = 0; i < 4; i++) {
        add_to_pair(&builder, 4 + 2 * i, 352, 2, THERE + 0x800 * i);
    }
    ts_phase phase = valid_phase(&builder);
    ts_schedule paired = passing(&phase, "automatic", TS_WIDTHS_PAIRED);
    cr_assert_eq(count_controls(&paired.rows.tiles[2], TS_CONTROL_FORMAT), 2);
    cr_assert_eq(paired.cycles, 56 + 4 * 176 + 5);
    cr_assert_eq(passing(&phase, "automatic", TS_WIDTHS_AUTO).cycles, paired.cycles);
    cr_assert_eq(passing(&phase, "automatic", TS_WIDTHS_CAPTURED).cycles, 56 + 4 * 352 + 5);
}

// Some lengths have no encoding in one piece.
Test(policies, every_length_schedules, .timeout = 120) {
    uint32_t split = 0;
    for (uint32_t words = 1; words <= 130; words++) {
        for (uint32_t source = 0; source < 4; source++) {
            ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
            add_to_pair(&builder, source, words, 2, THERE);
            ts_phase phase = valid_phase(&builder);
            split += passing(&phase, "automatic", TS_WIDTHS_ORDINARY).piece_count > 1;
            split += passing(&phase, "automatic", TS_WIDTHS_PAIRED).piece_count > 1;
        }
    }
    cr_assert(split >= 4 * 3 && split < 50, "%u", split);
}

Test(policies, only_sources_that_move_apart_are_patched, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    add_moving(&builder, HERE, 0x100, 2);
    ts_phase_add_unicast(&builder, 0, THERE, 40, 3, FAR_AWAY);
    add_moving(&builder, ELSEWHERE, -0x800, 4);
    add_moving(&builder, ELSEWHERE + 0x400, -0x800, 5);
    ts_phase phase = valid_phase(&builder);
    for (uint32_t p = 0; p <= TS_STANDARD_POLICIES; p++) {
        const char *name = p < TS_STANDARD_POLICIES ? ts_standard_policy(p) : "best";
        const ts_row *row = passing(&phase, name, TS_WIDTHS_CAPTURED).rows.tiles;
        cr_assert_eq(row->patch_count, 1, "%s", name);
        cr_assert(row->outgoing_bases[0] == 0x1000 && row->outgoing_bases[2] == 0);
        cr_assert_geq(count_instructions(row, TS_OP_BASE_ZERO), 1);
    }
}

Test(policies, unicasts_of_equal_length_leave_no_tile_waiting, .timeout = 60) {
    const uint32_t tiles = 13;
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, tiles);
    for (uint32_t pair = 0; pair < tiles * tiles; pair++) {
        if (pair / tiles != pair % tiles) {
            ts_phase_add_unicast(&builder, pair / tiles, HERE, 500, pair % tiles,
                                 ELSEWHERE + 2000 * (pair / tiles));
        }
    }
    ts_phase phase = valid_phase(&builder);
    cr_assert_lt(passing(&phase, "automatic", TS_WIDTHS_CAPTURED).cycles, 12 * 500 + 200);
}

Test(policies, the_cycle_limit_is_an_error, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 2);
    for (uint32_t i = 0; i < 14000; i++) {
        ts_phase_add_unicast(&builder, 0, 0x4c000, 150000, 1, 0x4c000);
    }
    ts_phase phase = valid_phase(&builder);
    static const char *const names[] = {"combined", "stream-64", "balanced-64"};
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        ts_policy policy = policy_named(names[i], TS_WIDTHS_CAPTURED);
        ts_schedule schedule;
        ts_error error;
        cr_assert_not(
            ts_schedule_policy(test_arena(), test_machine(), &phase, &policy, &schedule, &error));
        ASSERT_CONTAINS(error.message, "limit of 2000000000 cycles");
    }
    // All but the last transfer are overwritten.
    ts_policy rewriting = policy_named("automatic", TS_WIDTHS_CAPTURED);
    cr_assert_lt(scheduled(test_arena(), &phase, &rewriting).cycles, 150100);
}
