// Shapes of traffic on which the plain order is far too slow, each held close to its bound.
#include "sched/bound.h"
#include "sim/base/random.h"
#include "tests/sched/support.h"

// `automatic` passes, within so many hundredths of the bound.
static ts_schedule assert_near_bound(const ts_phase_builder *builder, uint32_t percent) {
    ts_phase phase = valid_phase(builder);
    uint32_t bound =
        ts_lower_bound(test_arena(), test_machine(), &phase, TS_WIDTHS_CAPTURED).cycles;
    ts_schedule schedule = passing(&phase, "automatic", TS_WIDTHS_CAPTURED);
    cr_assert_leq(100 * schedule.cycles, percent * bound, "%u cycles against a bound of %u",
                  schedule.cycles, bound);
    return schedule;
}

Test(shapes, a_chain_becomes_one_multicast, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 10);
    for (uint32_t tile = 0; tile < 9; tile++) {
        ts_phase_add_unicast(&builder, tile, HERE, 700, tile + 1, HERE);
    }
    cr_assert_eq(assert_near_bound(&builder, 101).piece_count, 1);
}

Test(shapes, overwritten_words_are_dropped, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, HERE, 900, 2, THERE);
    ts_phase_add_unicast(&builder, 1, HERE, 700, 2, THERE + 400);
    assert_near_bound(&builder, 101);
}

Test(shapes, a_shift_in_place_pipelines, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 24);
    for (uint32_t tile = 23; tile > 0; tile--) {
        ts_phase_add_unicast(&builder, tile - 1, HERE, 600, tile, HERE);
    }
    assert_near_bound(&builder, 160);
}

// The origin cannot write into the element that it reads, so another receiver passes the words on.
Test(shapes, a_second_copy_on_the_origin_is_relayed, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    for (uint32_t tile = 0; tile < 8; tile++) {
        ts_phase_add_unicast(&builder, tile, HERE, 500, (tile + 1) % 8,
                             tile < 7 ? HERE : HERE + 2000);
    }
    assert_near_bound(&builder, 112);
}

Test(shapes, single_words_gather_in_the_order_of_their_addresses, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 300);
    for (uint32_t i = 0; i < 299; i++) {
        uint32_t tile = 1 + i * 7 % 299;
        ts_phase_add_unicast(&builder, tile, HERE, 1, 0, THERE + 4 * tile);
    }
    assert_near_bound(&builder, 105);
}

Test(shapes, small_transfers_fill_gaps, .timeout = 120) {
    const uint32_t tiles = 40;
    ts_random random = {1};
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, tiles);
    for (uint32_t i = 0; i < 70 * tiles; i++) {
        uint32_t slot = i / tiles;
        ts_phase_add_unicast(&builder, i % tiles, HERE + 40 * slot, 1 + ts_random_below(&random, 8),
                             (i + 1 + slot * 17 % (tiles - 1)) % tiles, ELSEWHERE + 40 * slot);
    }
    uint32_t filled = assert_near_bound(&builder, 140).cycles;
    ts_phase phase = valid_phase(&builder);
    ts_policy best = policy_named("best", TS_WIDTHS_CAPTURED);
    best.effort = 20;
    ts_schedule tightened = scheduled(test_arena(), &phase, &best);
    assert_passes(test_arena(), &phase, &tightened, "best");
    cr_assert_lt(tightened.cycles, filled - filled / 20);
}

// Sent once, each multicast would leave its sender's own pair idle.
Test(shapes, a_multicast_is_repeated_to_keep_muxes_busy, .timeout = 120) {
    const uint32_t tiles = 8;
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, tiles);
    for (uint32_t source = 0; source < tiles; source++) {
        ts_phase_add_transfer(&builder, source, 1000, TS_ORDINARY);
        ts_phase_add_source_address(&builder, HERE);
        for (uint32_t other = 1; other < tiles; other++) {
            ts_phase_add_destination(&builder, (source + other) % tiles, ELSEWHERE + 4000 * source);
        }
    }
    ts_phase phase = valid_phase(&builder);
    cr_assert_lt(passing(&phase, "best", TS_WIDTHS_AUTO).cycles, 4800);
}

Test(shapes, start_times_are_kept, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 0, HERE, 100, 5, THERE);
    ts_phase_add_unicast(&builder, 1, HERE, 100, 5, THERE + 400);
    ts_phase phase = valid_phase(&builder);
    phase.earliest = (const uint32_t[]){500, 40};
    uint32_t bound = ts_lower_bound(test_arena(), test_machine(), &phase, TS_WIDTHS_AUTO).cycles;
    static const char *const names[] = {"automatic", "combined", "stream-64", "balanced-64",
                                        "best"};
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        ts_schedule schedule = passing(&phase, names[i], TS_WIDTHS_CAPTURED);
        for (uint32_t p = 0; p < schedule.piece_count; p++) {
            cr_assert_geq(schedule.pieces[p].start, phase.earliest[schedule.pieces[p].transfer]);
        }
        cr_assert(i > 0 || schedule.cycles == bound);
    }
}
