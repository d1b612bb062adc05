#include "sched/dependencies.h"

#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

static bool overlap(uint32_t a, uint32_t a_words, uint32_t b, uint32_t b_words) {
    return a < b + 4 * b_words && b < a + 4 * a_words;
}

static bool writes_what_it_touches(const ts_phase *phase, const ts_transfer *writer,
                                   const ts_transfer *other) {
    bool found = false;
    for (uint32_t w = 0; w < writer->destination_count; w++) {
        ts_destination to = ts_destinations(phase, writer)[w];
        for (uint32_t i = 0; i < phase->iterations; i++) {
            found |= to.tile == other->source &&
                     overlap(to.address, writer->words, ts_source_address(phase, other, i),
                             other->words);
        }
        for (uint32_t d = 0; d < other->destination_count; d++) {
            ts_destination also = ts_destinations(phase, other)[d];
            found |= to.tile == also.tile &&
                     overlap(to.address, writer->words, also.address, other->words);
        }
    }
    return found;
}

static bool conflict(const ts_phase *phase, uint32_t a, uint32_t b) {
    return writes_what_it_touches(phase, &phase->transfers[a], &phase->transfers[b]) ||
           writes_what_it_touches(phase, &phase->transfers[b], &phase->transfers[a]);
}

// The transfers that one waits for directly or through joins alone.
static bool *awaited(ts_arena *arena, const ts_phase *phase, const ts_dependencies *graph,
                     uint32_t t) {
    bool *reached = TS_NEW(arena, bool, graph->node_count);
    ts_indices pending = {0};
    *TS_PUSH(arena, &pending) = t;
    while (pending.count) {
        uint32_t node = pending.items[--pending.count];
        for (uint32_t i = graph->first_before[node]; i < graph->first_before[node + 1]; i++) {
            uint32_t before = graph->before[i];
            if (!reached[before] && before >= phase->transfer_count) {
                *TS_PUSH(arena, &pending) = before;
            }
            reached[before] = true;
        }
    }
    return reached;
}

Test(dependencies, are_those_that_comparing_every_two_transfers_finds, .timeout = 120) {
    uint32_t deepest = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, test_machine(), seed);
        ts_dependencies graph = ts_dependencies_find(arena, test_machine(), &phase);
        uint32_t longest = 0;
        for (uint32_t t = 0; t < phase.transfer_count; t++) {
            const bool *waits = awaited(arena, &phase, &graph, t);
            uint32_t depth = 0;
            bool agrees = true;
            for (uint32_t other = 0; other < phase.transfer_count; other++) {
                agrees &= waits[other] == (other < t && conflict(&phase, other, t));
                depth = waits[other] ? TS_MAX(depth, graph.depth[other] + 1) : depth;
            }
            cr_assert(agrees && graph.depth[t] == depth, "seed %u, transfer %u", seed, t);
            longest = TS_MAX(longest, depth + 1);
        }
        cr_assert_eq(graph.longest_chain, longest);
        deepest = TS_MAX(deepest, longest);
        ts_arena_free(arena);
    }
    cr_assert_gt(deepest, 3);
}

Test(dependencies, many_readers_of_many_writes_share_joins, .timeout = 60) {
    const uint32_t count = 4000;
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    for (uint32_t i = 0; i < count; i++) {
        ts_phase_add_unicast(&builder, 0, HERE, 1, 1, ELSEWHERE + 4 * i);
    }
    for (uint32_t i = 0; i < count; i++) {
        ts_phase_add_unicast(&builder, 1, ELSEWHERE + 4 * i, count, 2, HERE);
    }
    ts_phase phase = valid_phase(&builder);
    ts_dependencies graph = ts_dependencies_find(test_arena(), test_machine(), &phase);
    cr_assert_eq(graph.longest_chain, count + 1);
    cr_assert_lt(graph.first_before[graph.node_count], 100 * count);
}

// Only routed machines allow such a transfer.
Test(dependencies, a_transfer_that_overwrites_its_source_does_not_wait_for_itself, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 2);
    ts_phase_add_unicast(&builder, 0, HERE, 8, 0, HERE + 4);
    ts_phase phase = ts_phase_end(&builder);
    ts_dependencies graph = ts_dependencies_find(test_arena(), test_machine(), &phase);
    cr_assert(graph.longest_chain == 1 && ts_stands_alone(&graph, 0));
}
