// Two spans overlap if one holds the other's first cell. So each tile has a segment tree over its
// cells, in which an access is filed twice: under the few nodes that make up its span, and under
// those above its first cell. A later access finds it from the other side.
#include "sched/dependencies.h"

#include "sched/overlaps.h"

typedef struct {
    uint32_t before, after;
} edge;

typedef struct {
    uint32_t node; // of the dependency graph
    uint32_t next; // 0 ends a list
} entry;

// Lists of the accesses so far, each pair by whether they write.
typedef struct {
    uint32_t covering[2], starting[2];
} tree_node;

typedef struct {
    ts_arena *arena;
    uint32_t node_count;
    TS_VECTOR(edge) edges;
    TS_VECTOR(entry) entries;
} builder;

static void file_under(builder *b, uint32_t *list, uint32_t transfer) {
    if (!*list || b->entries.items[*list].node != transfer) {
        *TS_PUSH(b->arena, &b->entries) = (entry){transfer, *list};
        *list = b->entries.count - 1;
    }
}

// A list of several becomes one join, which all later waiters share.
static void wait_for(builder *b, uint32_t list, uint32_t transfer) {
    if (!list) {
        return;
    }
    entry *head = &b->entries.items[list];
    if (head->next) {
        uint32_t join = b->node_count++;
        for (uint32_t at = list; at; at = b->entries.items[at].next) {
            *TS_PUSH(b->arena, &b->edges) = (edge){b->entries.items[at].node, join};
        }
        *head = (entry){join, 0};
    }
    const edge *last = b->edges.count ? &b->edges.items[b->edges.count - 1] : NULL;
    if (!last || last->before != head->node || last->after != transfer) {
        *TS_PUSH(b->arena, &b->edges) = (edge){head->node, transfer};
    }
}

static void wait_for_conflicts(builder *b, const uint32_t lists[2], const ts_access *access) {
    wait_for(b, lists[true], access->transfer);
    if (access->writes) {
        wait_for(b, lists[false], access->transfer);
    }
}

// Makes the access's transfer wait for those that it conflicts with, or files it for later ones.
static void visit(builder *b, const ts_overlaps *overlaps, tree_node *trees,
                  const ts_access *access, bool files) {
    uint32_t first = overlaps->first_cell[access->tile];
    uint32_t leaves = overlaps->first_cell[access->tile + 1] - first;
    tree_node *tree = &trees[2 * (size_t)first];
    uint32_t first_leaf = leaves + access->first_cell - first;
    uint32_t end_leaf = leaves + access->end_cell - first;
    uint32_t whole[64];
    uint32_t whole_count = 0;
    for (uint32_t left = first_leaf, right = end_leaf; left < right; left /= 2, right /= 2) {
        if (left % 2) {
            whole[whole_count++] = left++;
        }
        if (right % 2) {
            whole[whole_count++] = --right;
        }
    }
    for (uint32_t i = 0; i < whole_count; i++) {
        if (files) {
            file_under(b, &tree[whole[i]].covering[access->writes], access->transfer);
        } else {
            wait_for_conflicts(b, tree[whole[i]].starting, access);
        }
    }
    for (uint32_t above = first_leaf; above; above /= 2) {
        if (files) {
            file_under(b, &tree[above].starting[access->writes], access->transfer);
        } else {
            wait_for_conflicts(b, tree[above].covering, access);
        }
    }
}

// On a routed machine a transfer may overwrite its own source. All its accesses wait before any is
// filed, so that it does not wait for itself.
static void find_edges(builder *b, const ts_overlaps *overlaps, uint32_t tile_count) {
    tree_node *trees = TS_NEW(b->arena, tree_node, 2 * (size_t)overlaps->first_cell[tile_count]);
    const ts_access *accesses = overlaps->accesses.items;
    *TS_PUSH(b->arena, &b->entries) = (entry){0};
    for (uint32_t first = 0, end = 0; first < overlaps->accesses.count; first = end) {
        for (; end < overlaps->accesses.count && accesses[end].transfer == accesses[first].transfer;
             end++) {
            visit(b, overlaps, trees, &accesses[end], false);
        }
        for (uint32_t i = first; i < end; i++) {
            visit(b, overlaps, trees, &accesses[i], true);
        }
    }
}

// Lists each node's neighbours: those after it, or those before it.
static void index_edges(ts_arena *arena, const builder *b, bool forwards, const uint32_t **starts,
                        const uint32_t **neighbours) {
    uint32_t *first = TS_NEW(arena, uint32_t, (size_t)b->node_count + 2);
    uint32_t *others = TS_NEW_RAW(arena, uint32_t, b->edges.count);
    const edge *edges = b->edges.items;
    for (uint32_t i = 0; i < b->edges.count; i++) {
        first[(forwards ? edges[i].before : edges[i].after) + 2]++;
    }
    for (uint32_t node = 0; node < b->node_count; node++) {
        first[node + 2] += first[node + 1];
    }
    for (uint32_t i = 0; i < b->edges.count; i++) {
        uint32_t node = forwards ? edges[i].before : edges[i].after;
        others[first[node + 1]++] = forwards ? edges[i].after : edges[i].before;
    }
    *starts = first;
    *neighbours = others;
}

ts_dependencies ts_dependencies_find(ts_arena *arena, const ts_machine *machine,
                                     const ts_phase *phase) {
    builder b = {.arena = ts_arena_child(arena), .node_count = phase->transfer_count};
    ts_overlaps overlaps = ts_overlaps_find(b.arena, machine, phase);
    if (overlaps.accesses.count) {
        find_edges(&b, &overlaps, phase->tile_count);
    }
    ts_dependencies found = {.node_count = b.node_count,
                             .longest_chain = phase->transfer_count > 0};
    // A node gets all its edges before anything waits for it, so one pass finds the depths.
    uint32_t *depth = TS_NEW(arena, uint32_t, (size_t)b.node_count + 1);
    for (uint32_t i = 0; i < b.edges.count; i++) {
        edge e = b.edges.items[i];
        uint32_t through = depth[e.before] + (e.before < phase->transfer_count);
        depth[e.after] = TS_MAX(depth[e.after], through);
        found.longest_chain = TS_MAX(found.longest_chain, through + 1);
    }
    found.depth = depth;
    if (b.edges.count) {
        index_edges(arena, &b, false, &found.first_before, &found.before);
        index_edges(arena, &b, true, &found.first_after, &found.after);
    } else { // all four are zeros
        found.first_before = found.before = found.first_after = found.after = depth;
    }
    ts_arena_free(b.arena);
    return found;
}

const uint32_t *ts_dependencies_order(ts_arena *arena, const ts_dependencies *graph) {
    uint32_t *order = TS_NEW_RAW(arena, uint32_t, graph->node_count);
    uint32_t *waiting = TS_NEW_RAW(arena, uint32_t, graph->node_count);
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        waiting[node] = graph->first_before[node + 1] - graph->first_before[node];
        if (waiting[node] == 0) {
            order[count++] = node;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t e = graph->first_after[order[i]]; e < graph->first_after[order[i] + 1]; e++) {
            if (--waiting[graph->after[e]] == 0) {
                order[count++] = graph->after[e];
            }
        }
    }
    return order;
}
