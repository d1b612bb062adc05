// That no schedule beats the bound is a property test. These show each of its parts at work.
#include "sched/bound.h"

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
        ts_phase_add_unicast(&scatter, 6, HERE, 100, tile, THERE);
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

Test(bound, forwarding_adds_up_the_routes, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 22);
    for (uint32_t tile = 0; tile < 20; tile += 2) {
        ts_phase_add_unicast(&builder, tile, HERE, 1, tile + 2, HERE);
    }
    ts_phase phase = valid_phase(&builder);
    ts_bound bound = bound_of(&phase, TS_WIDTHS_CAPTURED);
    ASSERT_CONTAINS(bound.reason, "forwarding");
    cr_assert_eq(bound.cycles, passing(&phase, "automatic", TS_WIDTHS_CAPTURED).cycles);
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
