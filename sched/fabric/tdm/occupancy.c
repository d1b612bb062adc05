#include "sched/fabric/tdm/occupancy.h"

#include <string.h>

ts_tdm_occupancy ts_tdm_occupancy_new(ts_arena *arena, const ts_tdm_network *network, bool shared) {
    uint32_t count = shared ? TS_TDM_PORTS : network->carrier_count;
    return (ts_tdm_occupancy){.arena = arena,
                              .network = network,
                              .shared = shared,
                              .carrier_count = count,
                              .load = TS_NEW(arena, uint32_t, count)};
}

// Makes room to read a window from any slot up to `end`.
static void reserve(ts_tdm_occupancy *self, uint32_t end) {
    uint32_t needed = end / 64 + 2;
    if (needed <= self->stride) {
        return;
    }
    uint32_t stride = needed + needed / 2;
    ts_arena *arena = ts_arena_child(self->arena);
    uint64_t *bits = TS_NEW(arena, uint64_t, (size_t)self->carrier_count * stride);
    for (size_t carrier = 0; self->bits && carrier < self->carrier_count; carrier++) {
        memcpy(&bits[carrier * stride], &self->bits[carrier * self->stride],
               self->stride * sizeof *bits);
    }
    ts_arena_free(self->bits_arena);
    self->bits_arena = arena;
    self->bits = bits;
    self->stride = stride;
}

static inline uint64_t *bits_of(const ts_tdm_occupancy *self, uint32_t carrier) {
    return &self->bits[(size_t)ts_tdm_shared_carrier(self->shared, carrier) * self->stride];
}

// The 64 bits from a slot on.
static inline uint64_t window(const uint64_t *bits, uint32_t slot) {
    return bits[slot / 64] >> slot % 64 | bits[slot / 64 + 1] << 1 << (63 - slot % 64);
}

// Of the 64 slots from this one on, those in which a packet cannot start on the carrier.
static inline uint64_t blocked(const uint64_t *bits, uint32_t slot, uint32_t phits) {
    uint64_t taken = window(bits, slot);
    for (uint32_t phit = 1; phit < phits && ~taken; phit++) {
        taken |= window(bits, slot + phit);
    }
    return taken;
}

void ts_tdm_hold(ts_tdm_occupancy *occupancy, uint32_t source, const char *route, uint32_t slot,
                 uint32_t slots, bool held) {
    occupancy->injection_end = TS_MAX(occupancy->injection_end, slot + slots);
    for (ts_tdm_walk at = ts_tdm_walk_from(source, route); at.carrier != TS_NONE;
         ts_tdm_walk_on(occupancy->network, &at)) {
        uint32_t end = slot + at.delay + slots;
        if (end > occupancy->end) {
            occupancy->end = end;
            reserve(occupancy, end);
        }
        uint64_t *bits = bits_of(occupancy, at.carrier);
        for (uint32_t first = slot + at.delay, count = 0; first < end; first += count) {
            count = TS_MIN(end - first, 64 - first % 64);
            uint64_t mask = ~UINT64_C(0) >> (64 - count) << first % 64;
            bits[first / 64] = held ? bits[first / 64] | mask : bits[first / 64] & ~mask;
        }
        occupancy->load[ts_tdm_shared_carrier(occupancy->shared, at.carrier)] +=
            held ? slots : -slots;
    }
}

// Finds which of 64 starts get to each node and over each edge, and returns those that arrive.
static uint64_t spread(ts_tdm_occupancy *self, const ts_tdm_graph *graph, uint32_t phits,
                       uint32_t base, uint64_t starts) {
    uint64_t *reach = self->reach.items;
    uint64_t *passes = reach + graph->nodes.count;
    const ts_tdm_edge *edges = graph->edges.items;
    memset(reach, 0, graph->nodes.count * sizeof *reach);
    reach[0] = starts;
    uint32_t i = 0;
    for (uint32_t last_reached = 0; i < graph->edges.count && edges[i].from <= last_reached; i++) {
        uint64_t open = reach[edges[i].from];
        open &= ~blocked(bits_of(self, edges[i].carrier), base + edges[i].delay, phits);
        passes[i] = open;
        reach[edges[i].to] |= open;
        last_reached = open && edges[i].to > last_reached ? edges[i].to : last_reached;
    }
    memset(&passes[i], 0,
           (reach[graph->nodes.count - 1] ? graph->edges.count - i : 0) * sizeof *passes);
    self->work += i;
    return reach[graph->nodes.count - 1];
}

static void trace_back(const ts_tdm_occupancy *self, const ts_tdm_graph *graph, uint64_t start,
                       char *route, uint32_t hops) {
    const uint64_t *passes = self->reach.items + graph->nodes.count;
    const ts_tdm_edge *edges = graph->edges.items;
    uint32_t node = graph->nodes.count - 1;
    uint32_t end = graph->edges.count;
    route[hops + 1] = '\0';
    for (uint32_t letter = hops + 1; letter-- > 0;) {
        uint32_t best = 0;
        uint32_t least = UINT32_MAX;
        // The edges into a node lie close together, so the search ends soon after the first.
        for (uint32_t i = end; i-- > 0 && (least == UINT32_MAX || i + TS_TDM_DIRECTIONS >= best);) {
            if (edges[i].to == node && passes[i] & start) {
                uint32_t load = self->load[ts_tdm_shared_carrier(self->shared, edges[i].carrier)];
                best = load < least ? i : best;
                least = TS_MIN(least, load);
            }
        }
        route[letter] = ts_tdm_edge_letter(&edges[best]);
        node = edges[best].from;
        end = best;
    }
}

uint32_t ts_tdm_find_slot(ts_tdm_occupancy *occupancy, const ts_tdm_graph *graph, uint32_t phits,
                          uint32_t from, char *route, uint32_t hops) {
    const ts_tdm_edge *last = &graph->edges.items[graph->edges.count - 1];
    bool one_delay = last->from == 0 || last[-1].to != last->to;
    uint32_t injection = ts_tdm_carrier(graph->nodes.items[0].tile, TS_TDM_INJECTION);
    uint32_t reach = phits + last->delay + (graph->network->hops ? hops * TS_TDM_MAX_DEPTH : 0);
    TS_RESERVE(occupancy->arena, &occupancy->reach,
               (size_t)graph->nodes.count + graph->edges.count);
    for (uint32_t base = from; base < TS_TDM_MAX_PERIOD; base += 64) {
        reserve(occupancy, base + reach);
        uint64_t starts = ~blocked(bits_of(occupancy, injection), base, phits);
        if (starts && one_delay) {
            starts &= ~blocked(bits_of(occupancy, last->carrier), base + last->delay, phits);
        }
        occupancy->work++;
        starts = starts ? spread(occupancy, graph, phits, base, starts) : 0;
        if (starts) {
            trace_back(occupancy, graph, starts & -starts, route, hops);
            uint32_t slot = base + (uint32_t)__builtin_ctzll(starts);
            return slot + reach <= TS_TDM_MAX_PERIOD ? slot : TS_NONE;
        }
    }
    return TS_NONE;
}

// The first slot from `from` on, and before `end`, in which the carrier is held, or is free.
static uint32_t next_slot(const ts_tdm_occupancy *self, uint32_t carrier, uint32_t from,
                          uint32_t end, bool held) {
    for (; from < TS_MIN(end, self->end); from += 64) {
        uint64_t found = window(bits_of(self, carrier), from) ^ (held ? 0 : ~UINT64_C(0));
        if (found) {
            return TS_MIN(from + (uint32_t)__builtin_ctzll(found), end);
        }
    }
    return held ? end : from;
}

uint32_t ts_tdm_free_run(ts_tdm_occupancy *occupancy, uint32_t source, const char *route,
                         uint32_t slot, uint32_t most) {
    for (ts_tdm_walk at = ts_tdm_walk_from(source, route); at.carrier != TS_NONE;
         ts_tdm_walk_on(occupancy->network, &at)) {
        uint32_t first = slot + at.delay;
        most = next_slot(occupancy, at.carrier, first, first + most, true) - first;
    }
    return most;
}

uint32_t ts_tdm_next_free(const ts_tdm_occupancy *occupancy, uint32_t carrier, uint32_t from) {
    return next_slot(occupancy, carrier, from, UINT32_MAX, false);
}

static bool collides_with_itself(const ts_tdm_occupancy *self, uint32_t shift) {
    for (uint32_t carrier = 0; carrier < self->carrier_count; carrier++) {
        const uint64_t *bits = bits_of(self, carrier);
        for (uint32_t slot = 0; slot + shift < self->end; slot += 64) {
            if (window(bits, slot) & window(bits, slot + shift)) {
                return true;
            }
        }
    }
    return false;
}

uint32_t ts_tdm_fold(const ts_tdm_occupancy *occupancy) {
    uint32_t period = TS_MAX(occupancy->injection_end, 1);
    for (uint32_t shift = period; shift < occupancy->end;) {
        shift = collides_with_itself(occupancy, shift) ? ++period : shift + period;
    }
    return period;
}
