// That no schedule beats the bound is a property test. These show each of its parts at work.
#include "sched/bound.h"

#include "sim/capture/reader.h"
#include "tests/sched/support.h"

static ts_bound bound_of(const ts_phase *phase, ts_widths widths) {
    return ts_lower_bound(test_arena(), test_machine(), phase, widths);
}

Test(bound, a_lone_transfer_takes_its_route_and_guard, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, HERE, 3, 2, THERE);
    ts_phase phase = valid_phase(&builder);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_CAPTURED);
    cr_assert_eq(bound.cycles, 63);
    cr_assert_eq(bound.endpoint_items, 3);
    cr_assert_eq(passing(&phase, "automatic", TS_WIDTHS_CAPTURED).cycles, 63);
}

Test(bound, names_the_busiest_tile, .timeout = 30) {
    ts_phase_builder gather = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_builder scatter = ts_phase_begin(test_arena(), 0, 8);
    for (uint32_t tile = 0; tile < 4; tile++) {
        ts_phase_add_unicast(&gather, tile, HERE, 100, 5, THERE + 400 * tile);
        ts_phase_add_unicast(&scatter, 6, HERE + 400 * tile, 100, tile, THERE);
    }
    ts_phase phase = valid_phase(&gather);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_CAPTURED);
    cr_assert(bound.tile == 5 && bound.endpoint_items == 400);
    ASSERT_CONTAINS(bound.reason, "receive");
    phase = valid_phase(&scatter);
    bound = bound_of(&phase, TS_WIDTHS_CAPTURED);
    cr_assert(bound.tile == 6 && bound.endpoint_items == 400);
    ASSERT_CONTAINS(bound.reason, "send");
}

Test(bound, one_element_serves_one_access_at_a_time, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 0, HERE, 1000, 2, THERE);
    ts_phase_add_unicast(&builder, 4, HERE, 1000, 0, HERE + 4000);
    ts_phase phase = valid_phase(&builder);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_CAPTURED);
    cr_assert(bound.tile == 0 && bound.endpoint_items == 1000 && bound.cycles > 2000);
    ASSERT_CONTAINS(bound.reason, "element");
}

// The bound rests on this. Routes differ only by a constant between rows of the die.
Test(bound, no_relay_is_faster_than_the_direct_route, .timeout = 30) {
    const ts_machine *machine = test_machine();
    int32_t cycles[64][64];
    for (uint32_t i = 0; i < 64 * 64; i++) {
        ts_route route =
            ts_route_between(machine, ts_logical(machine, i / 64), ts_logical(machine, i % 64));
        cycles[i / 64][i % 64] = route.mux_delay + route.write_delay;
    }
    int32_t least_loss = INT32_MAX;
    for (uint32_t from = 0; from < 64; from++) {
        for (uint32_t i = 0; i < 64 * 64; i++) {
            int32_t relayed = cycles[from][i / 64] + 1 + cycles[i / 64][i % 64];
            least_loss = TS_MIN(least_loss, relayed - cycles[from][i % 64]);
        }
    }
    cr_assert_geq(least_loss, 0);
}

Test(bound, counts_only_the_words_that_must_move, .timeout = 30) {
    ts_phase_builder chain = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_builder copies = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_builder overwrites = ts_phase_begin(test_arena(), 0, 8);
    for (uint32_t tile = 0; tile < 7; tile++) {
        ts_phase_add_unicast(&chain, tile, HERE, 500, tile + 1, HERE);
        ts_phase_add_unicast(&copies, 0, HERE, 500, tile + 1, THERE);
        ts_phase_add_unicast(&overwrites, tile, HERE, 500, 7, THERE);
    }
    const ts_phase phases[] = {valid_phase(&chain), valid_phase(&copies), valid_phase(&overwrites)};
    for (size_t i = 0; i < TS_COUNT(phases); i++) {
        ts_bound bound = bound_of(&phases[i], TS_WIDTHS_ORDINARY);
        cr_assert_eq(bound.endpoint_items, 500);
        cr_assert(bound.cycles > 550 && bound.cycles < 570, "%u", bound.cycles);
    }
}

Test(bound, follows_the_widths, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 0, HERE, 1000, 2, THERE);
    ts_phase_add_destination(&builder, 3, THERE);
    ts_phase_add_unicast(&builder, 1, HERE, 200, 4, THERE);
    ts_phase phase = valid_phase(&builder);
    cr_assert_eq(bound_of(&phase, TS_WIDTHS_CAPTURED).endpoint_items, 1000);
    cr_assert_eq(bound_of(&phase, TS_WIDTHS_PAIRED).endpoint_items, 700); // tile 1 lends its lane
    ts_bound free = bound_of(&phase, TS_WIDTHS_AUTO);
    cr_assert(free.cycles > 600 && free.cycles < 700, "%u", free.cycles); // both lanes full
}

Test(bound, an_empty_phase_takes_no_time, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 2);
    ts_phase phase = valid_phase(&builder);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_AUTO);
    cr_assert(bound.cycles == 0 && bound.tile == TS_NONE);
    cr_assert_eq(passing(&phase, "best", TS_WIDTHS_AUTO).cycles, 0);
    cr_assert_eq(passing(&phase, "stream-64", TS_WIDTHS_AUTO).cycles, 0);
}

Test(bound, is_just_below_the_shared_rows_that_beat_the_first_release, .timeout = 30) {
    static const struct {
        const char *name;
        uint32_t cycles;
    } cases[] = {{"cases/bound/merge.csv", 1063},
                 {"cases/bound/chain.json", 4169},
                 {"cases/bound/overwritten.csv", 1069}};
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ts_capture capture;
        ts_error error;
        cr_assert(ts_capture_load(test_arena(), test_machine(), test_shared(cases[i].name), NULL,
                                  &capture, &error),
                  "%s", error.message);
        uint32_t bound = bound_of(capture.phases, TS_WIDTHS_CAPTURED).cycles;
        cr_assert(bound <= cases[i].cycles && bound + 10 > cases[i].cycles, "%u", bound);
        cr_assert_leq(passing(capture.phases, "automatic", TS_WIDTHS_CAPTURED).cycles,
                      cases[i].cycles);
    }
}

// Tile 2 needs 1,000 words and its partner two, which it gets after 500 items that it has no use
// for.
Test(bound, allows_for_paired_items_that_one_tile_overwrites, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 0, HERE, 1000, 2, THERE);
    ts_phase_add_unicast(&builder, 4, HERE, 2, 3, THERE);
    ts_phase phase = valid_phase(&builder);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_AUTO);
    cr_assert(bound.cycles > 500 && bound.cycles < 600, "%u", bound.cycles);
    cr_assert_gt(ts_bound_for_policies(bound).cycles, 1000);
    cr_assert_not(passing(&phase, "best", TS_WIDTHS_AUTO).stopped_at_bound);
}
