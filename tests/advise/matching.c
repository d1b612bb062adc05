#include "sched/run/advise/matching.h"

#include "sim/base/random.h"
#include "tests/support/files.h"

// By trying every mate for the lowest vertex of every set, from the small sets up.
static bool has_perfect_matching(const ts_bit_graph *graph) {
    uint32_t sets = 1U << graph->vertex_count;
    bool *matches = TS_NEW(test_arena(), bool, sets);
    matches[0] = true;
    for (uint32_t set = 1; set < sets; set++) {
        uint32_t a = (uint32_t)__builtin_ctz(set);
        for (uint32_t b = a + 1; b < graph->vertex_count; b++) {
            matches[set] |=
                (set >> b & 1) && ts_bit_graph_has(graph, a, b) && matches[set ^ 1U << a ^ 1U << b];
        }
    }
    return matches[sets - 1];
}

Test(matching, is_found_exactly_where_there_is_one, .timeout = 240) {
    uint32_t outcomes[2] = {0};
    for (uint32_t seed = 0; seed < test_seeds(2000); seed++) {
        ts_random random = {seed};
        uint32_t count = 2 + 2 * ts_random_below(&random, 6);
        ts_bit_graph graph = ts_bit_graph_new(test_arena(), count);
        uint32_t mates[12];
        for (uint32_t a = 0; a < count; a++) {
            mates[a] = a ^ 1;
            for (uint32_t b = 0; b < a; b++) {
                uint64_t edge = ts_random_below(&random, count) < 3;
                *ts_bit_graph_row(&graph, a) |= edge << b;
                *ts_bit_graph_row(&graph, b) |= edge << a;
            }
        }
        bool found = ts_matching_complete(test_arena(), &graph, mates);
        cr_assert_eq(found, has_perfect_matching(&graph), "seed %u", seed);
        for (uint32_t a = 0; a < count && found; a++) {
            cr_assert(mates[mates[a]] == a && ts_bit_graph_has(&graph, a, mates[a]), "seed %u",
                      seed);
        }
        outcomes[found]++;
    }
    cr_assert(outcomes[false] > 100 && outcomes[true] > 100);
}
