#include "sched/bound.h"
#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

static ts_policy best_with(uint32_t effort, uint32_t max_row_bytes) {
    ts_policy policy = policy_named("best", TS_WIDTHS_AUTO);
    policy.effort = effort;
    policy.max_row_bytes = max_row_bytes;
    return policy;
}

static uint32_t row_bytes(const ts_schedule *schedule) {
    return ts_rows_measure(&schedule->rows).max_row_bytes;
}

Test(best, is_never_worse_than_a_standard_configuration, .timeout = 300) {
    uint32_t better = 0;
    for (uint32_t seed = 0; seed < 14; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase =
            seed % 2 ? crowded_phase(arena, seed) : random_phase(arena, test_machine(), seed);
        ts_policy policy = best_with(seed % 5, 0);
        ts_schedule best = scheduled(arena, &phase, &policy);
        uint32_t fewest = UINT32_MAX;
        for (uint32_t i = 0; i < 3 * TS_STANDARD_POLICIES; i++) {
            policy = policy_named(ts_standard_policy(i / 3), (ts_widths)(i % 3));
            ts_schedule standard = scheduled(arena, &phase, &policy);
            cr_assert(best.cycles < standard.cycles ||
                      (best.cycles == standard.cycles && row_bytes(&best) <= row_bytes(&standard)));
            fewest = TS_MIN(fewest, standard.cycles);
        }
        better += best.cycles < fewest;
        ts_arena_free(arena);
    }
    cr_assert_gt(better, 4);
}

Test(best, a_row_limit_gives_its_trade_or_searches_on, .timeout = 300) {
    uint32_t most = 0;
    uint32_t gains = 0;
    for (uint32_t seed = 0; seed < 5; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = crowded_phase(arena, seed);
        ts_policy policy = best_with(3, 0);
        ts_schedules trades;
        ts_error error;
        cr_assert(ts_schedule_trades(arena, test_machine(), &phase, &policy, &trades, &error));
        for (const ts_schedule *trade = trades.items; trade < trades.items + trades.count;
             trade++) {
            assert_passes(arena, &phase, trade, "a trade");
            cr_assert(trade == trades.items || (trade->cycles > trade[-1].cycles &&
                                                row_bytes(trade) < row_bytes(trade - 1)));
            policy.max_row_bytes = row_bytes(trade);
            ts_schedule limited = scheduled(arena, &phase, &policy);
            cr_assert(same_rows(&limited.rows, &trade->rows), "seed %u", seed);
            policy.max_row_bytes += 2; // no row has such a size
            limited = scheduled(arena, &phase, &policy);
            assert_passes(arena, &phase, &limited, "within a limit");
            cr_assert(limited.cycles <= trade->cycles && row_bytes(&limited) <= row_bytes(trade),
                      "seed %u", seed);
            gains += limited.cycles < trade->cycles;
        }
        policy.max_row_bytes = 4;
        ts_schedule smallest = scheduled(arena, &phase, &policy);
        cr_assert_leq(row_bytes(&smallest), row_bytes(&trades.items[trades.count - 1]));
        most = TS_MAX(most, trades.count);
        ts_arena_free(arena);
    }
    cr_assert_gt(most, 1);
    cr_assert_gt(gains, 0); // the search with the limit in view finds something more
}

// No transfer can be paired whole, since each leaves out its own sender.
Test(best, pairs_the_part_of_a_multicast_that_can_be, .timeout = 120) {
    const uint32_t tiles = 16;
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, tiles);
    for (uint32_t source = 0; source < tiles; source++) {
        ts_phase_add_transfer(&builder, source, 200, TS_ORDINARY);
        ts_phase_add_source_address(&builder, HERE);
        for (uint32_t other = 1; other < tiles; other++) {
            ts_phase_add_destination(&builder, (source + other) % tiles, ELSEWHERE + 800 * source);
        }
    }
    ts_phase phase = valid_phase(&builder);
    cr_assert_gt(passing(&phase, "automatic", TS_WIDTHS_PAIRED).cycles, 3000);
    ts_policy policy = best_with(4, 0);
    ts_schedule best = scheduled(test_arena(), &phase, &policy);
    assert_passes(test_arena(), &phase, &best, "best");
    cr_assert_lt(best.cycles, 2000);
    cr_assert_not(best.stopped_at_bound);
    policy.widths = TS_WIDTHS_ORDINARY;
    cr_assert_gt(scheduled(test_arena(), &phase, &policy).cycles, 3000);
}

// The third source moves apart from the others, and is by far the longest.
Test(best, leaves_patched_sources_whole, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 10);
    for (uint32_t i = 0; i < 3; i++) {
        ts_phase_add_unicast(&builder, 0, HERE, i < 2 ? 2 : 600, 2, ELSEWHERE + 0x1000 * i);
        ts_phase_add_source_address(&builder, HERE + (i < 2 ? 0x100 : 0x800));
        ts_phase_add_destination(&builder, 3, ELSEWHERE + 0x1000 * i);
        ts_phase_add_destination(&builder, 4, ELSEWHERE + 0x1000 * i);
    }
    ts_phase_add_unicast(&builder, 6, HERE, 2000, 2, FAR_AWAY);
    ts_phase_add_destination(&builder, 3, FAR_AWAY);
    ts_phase phase = valid_phase(&builder);
    ts_schedule best = passing(&phase, "best", TS_WIDTHS_AUTO);
    cr_assert_eq(best.rows.tiles[0].patch_count, 1);
}

Test(best, stops_at_the_bound, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, HERE, 3, 2, THERE);
    ts_phase phase = valid_phase(&builder);
    ts_policy policy = best_with(UINT32_MAX, 0);
    ts_schedule best = scheduled(test_arena(), &phase, &policy);
    cr_assert(best.stopped_at_bound && best.cycles == 63);
}
