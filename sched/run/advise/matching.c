// From each unmatched vertex a tree of alternating paths grows until it meets another. The outer
// vertices are those at an even depth. An edge between two of them closes an odd cycle, a blossom,
// which from then on counts as one outer vertex: its base.
#include "sched/run/advise/matching.h"

#include <string.h>

typedef struct {
    const ts_bit_graph *graph;
    uint32_t *mates;
    uint64_t *unmatched; // a bit for each vertex
    uint32_t *parents, *bases;
    uint32_t *queue, queued; // the outer vertices
    bool *outer, *marked;
} tree;

ts_bit_graph ts_bit_graph_new(ts_arena *arena, uint32_t vertex_count) {
    uint32_t row_words = (vertex_count + 63) / 64;
    return (ts_bit_graph){vertex_count, row_words,
                          TS_NEW(arena, uint64_t, (size_t)vertex_count * row_words)};
}

static void make_outer(tree *t, uint32_t vertex) {
    if (!t->outer[vertex]) {
        t->outer[vertex] = true;
        t->queue[t->queued++] = vertex;
    }
}

static uint32_t common_ancestor(tree *t, uint32_t a, uint32_t b) {
    memset(t->marked, 0, t->graph->vertex_count);
    for (a = t->bases[a]; t->mates[a] != TS_NONE; a = t->bases[t->parents[t->mates[a]]]) {
        t->marked[a] = true;
    }
    t->marked[a] = true;
    for (b = t->bases[b]; !t->marked[b];) {
        b = t->bases[t->parents[t->mates[b]]];
    }
    return b;
}

// Marks one side of a blossom, and lets paths run through it backwards.
static void mark_side(tree *t, uint32_t vertex, uint32_t base, uint32_t across) {
    while (t->bases[vertex] != base) {
        t->marked[t->bases[vertex]] = t->marked[t->bases[t->mates[vertex]]] = true;
        t->parents[vertex] = across;
        across = t->mates[vertex];
        vertex = t->parents[across];
    }
}

static void contract(tree *t, uint32_t a, uint32_t b) {
    uint32_t base = common_ancestor(t, a, b);
    memset(t->marked, 0, t->graph->vertex_count);
    mark_side(t, a, base, b);
    mark_side(t, b, base, a);
    for (uint32_t vertex = 0; vertex < t->graph->vertex_count; vertex++) {
        if (t->marked[t->bases[vertex]]) {
            t->bases[vertex] = base;
            make_outer(t, vertex);
        }
    }
}

// Swaps matched and unmatched edges along the path from an unmatched vertex to the root.
static void flip_path(tree *t, uint32_t end) {
    t->unmatched[end / 64] &= ~(1ULL << end % 64);
    while (end != TS_NONE) {
        uint32_t parent = t->parents[end];
        uint32_t next = t->mates[parent];
        t->mates[end] = parent;
        t->mates[parent] = end;
        end = next;
    }
}

static bool reaches_unmatched(tree *t, uint32_t vertex) {
    const uint64_t *row = ts_bit_graph_row(t->graph, vertex);
    for (uint32_t word = 0; word < t->graph->row_words; word++) {
        if (row[word] & t->unmatched[word]) {
            uint32_t end = 64 * word + (uint32_t)__builtin_ctzll(row[word] & t->unmatched[word]);
            t->parents[end] = vertex;
            flip_path(t, end);
            return true;
        }
    }
    return false;
}

static void grow(tree *t, uint32_t vertex) {
    const uint64_t *row = ts_bit_graph_row(t->graph, vertex);
    for (uint32_t word = 0; word < t->graph->row_words; word++) {
        for (uint64_t bits = row[word]; bits; bits &= bits - 1) {
            uint32_t other = 64 * word + (uint32_t)__builtin_ctzll(bits);
            if (t->bases[other] == t->bases[vertex] || t->mates[vertex] == other) {
                continue;
            }
            if (t->outer[other]) {
                contract(t, vertex, other);
            } else if (t->parents[other] == TS_NONE) {
                t->parents[other] = vertex;
                make_outer(t, t->mates[other]);
            }
        }
    }
}

static bool augment(tree *t, uint32_t root) {
    for (uint32_t vertex = 0; vertex < t->graph->vertex_count; vertex++) {
        t->parents[vertex] = TS_NONE;
        t->bases[vertex] = vertex;
        t->outer[vertex] = false;
    }
    t->unmatched[root / 64] &= ~(1ULL << root % 64);
    t->queued = 0;
    make_outer(t, root);
    // Looking for an end is far cheaper than growing, so it runs ahead.
    for (uint32_t grown = 0, looked = 0; grown < t->queued; grown++) {
        while (looked < t->queued) {
            if (reaches_unmatched(t, t->queue[looked++])) {
                return true;
            }
        }
        grow(t, t->queue[grown]);
    }
    return false;
}

bool ts_matching_complete(ts_arena *arena, const ts_bit_graph *graph, uint32_t *mates) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = graph->vertex_count;
    tree t = {
        .graph = graph,
        .mates = mates,
        .unmatched = TS_NEW(scratch, uint64_t, graph->row_words),
        .parents = TS_NEW_RAW(scratch, uint32_t, count),
        .bases = TS_NEW_RAW(scratch, uint32_t, count),
        .queue = TS_NEW_RAW(scratch, uint32_t, count),
        .outer = TS_NEW_RAW(scratch, bool, count),
        .marked = TS_NEW_RAW(scratch, bool, count),
    };
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (mates[vertex] == TS_NONE || !ts_bit_graph_has(graph, vertex, mates[vertex])) {
            mates[vertex] = TS_NONE;
            t.unmatched[vertex / 64] |= 1ULL << vertex % 64;
        }
    }
    bool complete = true;
    for (uint32_t vertex = 0; vertex < count && complete; vertex++) {
        complete = mates[vertex] != TS_NONE || augment(&t, vertex);
    }
    ts_arena_free(scratch);
    return complete;
}
