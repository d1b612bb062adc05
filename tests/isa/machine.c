#include "tests/support/files.h"

#include <stdlib.h>

Test(machine, every_tile_has_one_physical_number_beside_its_partners, .timeout = 30) {
    const ts_machine *machine = test_machine();
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        uint32_t physical = machine->tiles[tile].physical;
        cr_assert_eq(ts_logical(machine, physical), tile);
        cr_assert_eq(machine->tiles[ts_partner(tile)].physical, physical ^ 2);
    }
    cr_assert_eq(machine->tiles[47].physical, 1411);
    cr_assert_eq(ts_logical(machine, 0x640), TS_NONE);
}

// The formula as the manual gives it, before its terms are sorted by tile.
static ts_route plain_route(const ts_tile *s, const ts_tile *r) {
    int d = 6 * (r->x - s->x - (s->half ^ s->u)) + (r->half == r->u ? 1 + r->v : 5 - r->v);
    int delay = abs(d) + 2 * (s->y - r->y) + (r->half ? 3 : 5) * (s->x - r->x) +
                (s->half && !r->half ? 16 : 0) - 29;
    return (ts_route){delay, 52 + 2 * r->y, d > 0 ? 1 : 2};
}

Test(machine, all_routes_follow_the_formula, .timeout = 60) {
    const ts_machine *machine = test_machine();
    int64_t sum = 0;
    uint32_t wrong = 0;
    for (uint32_t s = 0; s < machine->tile_count; s++) {
        for (uint32_t r = 0; r < machine->tile_count; r++) {
            ts_route route = ts_route_between(machine, s, r);
            ts_route plain = plain_route(&machine->tiles[s], &machine->tiles[r]);
            ts_route early = ts_route_between(machine, s, ts_early_tile(machine, s, r));
            ts_route later = ts_route_between(machine, s, ts_partner(ts_early_tile(machine, s, r)));
            wrong += route.mux_delay != plain.mux_delay || route.write_delay != plain.write_delay ||
                     route.direction != plain.direction;
            wrong += later.mux_delay != early.mux_delay + 1 || later.direction != early.direction;
            sum += route.mux_delay;
        }
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(sum, -19230208);
}

Test(machine, elements_count_from_their_region, .timeout = 30) {
    const ts_machine *machine = test_machine();
    cr_assert_eq(ts_element(machine, 0x4fffc), 0);
    cr_assert_eq(ts_element(machine, 0x50000), 1);
    cr_assert_eq(ts_element(machine, 0x87ffc), 13);
    cr_assert_eq(ts_element_start(machine, machine->element_count), ts_memory_end(machine));
    cr_assert_eq(ts_element_set(machine, 0x7fffc, 8), 3U << 12);
    cr_assert(ts_in_memory(machine, 0xe7ffc, 4));
    cr_assert_not(ts_in_memory(machine, 0xe7ffc, 8) || ts_in_memory(machine, 0x4bffc, 8));
}
