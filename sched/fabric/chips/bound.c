// The greatest of several bounds, each from what the phase means: the busiest cut, the farthest
// chip, the host's batches, and the busiest tile.
#include "sched/fabric/chips/bound.h"

#include "isa/chips/machine.h"
#include "sched/fabric/chips/steps.h"
#include "sched/fabric/scheduler.h"
#include "sched/meaning/needs.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    uint32_t real_tiles;
    ts_ring_traffic *traffic;
    uint64_t *sent, *received; // distinct words, by tile
    TS_VECTOR(ts_keyed) edges;
    ts_bound bound;
} finder;

// The bundle's needs cover different words, so each word gets the chips of those that cover it.
static void add_uneven_bundle(finder *f, const ts_bundle *bundle, uint32_t source) {
    f->edges.count = 0;
    for (const ts_need *need = bundle->needs; need < bundle->needs + bundle->need_count; need++) {
        if (need->tile < f->real_tiles) {
            uint32_t chip = ts_chip_of(f->machine, need->tile);
            uint32_t first = need->origin_address / TS_WORD_BYTES;
            *TS_PUSH(f->arena, &f->edges) = (ts_keyed){first, 2 * chip};
            *TS_PUSH(f->arena, &f->edges) = (ts_keyed){first + need->words, 2 * chip + 1};
        }
    }
    ts_keyed *edges = f->edges.items;
    ts_sort_keyed(f->arena, edges, f->edges.count);
    int32_t open[TS_MAX_CHIPS] = {0};
    ts_chip_set chips = 0;
    for (uint32_t i = 0; i + 1 < f->edges.count; i++) {
        uint32_t chip = edges[i].index / 2;
        open[chip] += edges[i].index % 2 ? -1 : 1;
        chips = open[chip] ? chips | 1U << chip : chips & ~(1U << chip);
        if (edges[i + 1].key > edges[i].key) {
            ts_ring_traffic_add(f->machine, f->traffic, source, chips,
                                edges[i + 1].key - edges[i].key);
        }
    }
}

static void bound_by_distance(finder *f, uint32_t tile, ts_chip_set chips) {
    uint64_t hops = ts_farthest_hops(f->machine, ts_chip_of(f->machine, tile), chips);
    ts_raise_bound(&f->bound, hops * f->machine->chips.link_latency, tile,
                   "sends the most hops round the ring");
}

static void add_bundle(finder *f, const ts_bundle *bundle) {
    ts_chip_set chips = 0;
    bool even = true;
    for (const ts_need *need = bundle->needs; need < bundle->needs + bundle->need_count; need++) {
        f->received[need->tile] += need->words;
        chips |= need->tile < f->real_tiles ? 1U << ts_chip_of(f->machine, need->tile) : 0;
        even &= need->words == bundle->distinct_words;
    }
    f->sent[bundle->origin_tile] += bundle->distinct_words;
    uint32_t source = ts_chip_of(f->machine, bundle->origin_tile);
    if (bundle->origin_tile >= f->real_tiles || !(chips & ~(1U << source))) {
        return;
    }
    bound_by_distance(f, bundle->origin_tile, chips);
    if (even) {
        ts_ring_traffic_add(f->machine, f->traffic, source, chips, bundle->distinct_words);
    } else {
        add_uneven_bundle(f, bundle, source);
    }
}

static void bound_by_tiles(finder *f, ts_widths widths) {
    const ts_phase *phase = f->phase;
    bool pairs = widths == TS_WIDTHS_AUTO && !phase->unpairable;
    for (uint32_t t = 0; t < phase->transfer_count && !pairs; t++) {
        // A transfer's part on its own chip may pair though the whole does not.
        pairs = !phase->unpairable && widths != TS_WIDTHS_ORDINARY &&
                (widths == TS_WIDTHS_PAIRED || phase->transfers[t].width == TS_PAIRED) &&
                phase->transfers[t].destination_count > 1;
    }
    for (uint32_t tile = 0; tile < f->real_tiles; tile++) {
        uint64_t words = TS_MAX(f->received[tile], f->sent[tile]);
        uint64_t items = pairs ? (words + 1) / 2 : words;
        f->bound.endpoint_items = (uint32_t)TS_MAX(f->bound.endpoint_items, items);
        ts_raise_bound(&f->bound, items, tile,
                       words == f->sent[tile] ? "sends the most" : "receives the most");
    }
}

// Every word of the streams must cross, but any chip and any tile may take it.
static void bound_by_host(finder *f) {
    const ts_chips_settings *chips = &f->machine->chips;
    uint64_t chips_in_use = (f->real_tiles - 1) / chips->tiles + 1;
    uint64_t words =
        ((uint64_t)ts_stream_bytes(f->phase, false) + ts_stream_bytes(f->phase, true)) /
        TS_WORD_BYTES;
    uint64_t batches = (words - 1) / ((uint64_t)f->real_tiles * TS_HOST_BATCH_WORDS) + 1;
    uint64_t moving = ts_cycles_to_move(words, chips_in_use * chips->host_bytes);
    ts_raise_bound(&f->bound,
                   TS_MAX(moving + 2ULL * chips->host_latency, 2 * batches * chips->host_latency),
                   f->real_tiles, "must move all words of its streams");
}

// Where no word leaves its chip, the phase is one exchange, and the IPU21's own bound holds.
static void bound_by_chips(finder *f, ts_widths widths) {
    ts_machine *one = TS_NEW_RAW(f->arena, ts_machine, 1);
    ts_one_chip(f->machine, one);
    ts_indices transfers[TS_MAX_CHIPS] = {0};
    for (uint32_t t = 0; t < f->phase->transfer_count; t++) {
        ts_indices *own = &transfers[ts_chip_of(f->machine, f->phase->transfers[t].source)];
        *TS_PUSH(f->arena, own) = t;
    }
    for (uint32_t chip = 0; chip < TS_MAX_CHIPS; chip++) {
        if (!transfers[chip].count) {
            continue;
        }
        ts_arena *scratch = ts_arena_child(f->arena);
        ts_phase phase = ts_chip_phase(scratch, f->machine, f->phase, transfers[chip].items,
                                       transfers[chip].count);
        ts_bound own = ts_scheduler_ipu21.bound(scratch, one, &phase, widths);
        uint32_t first_tile = chip * f->machine->chips.tiles;
        ts_raise_bound(&f->bound, own.cycles, first_tile + own.tile, own.reason);
        f->bound.endpoint_items = TS_MAX(f->bound.endpoint_items, own.endpoint_items);
        if (own.without_waste.cycles > f->bound.without_waste.cycles) {
            f->bound.without_waste = own.without_waste;
            f->bound.without_waste.tile += first_tile;
        }
        ts_arena_free(scratch);
    }
}

static void bound_across_chips(finder *f, ts_widths widths) {
    f->traffic = TS_NEW(f->arena, ts_ring_traffic, 1);
    f->sent = TS_NEW(f->arena, uint64_t, f->phase->tile_count);
    f->received = TS_NEW(f->arena, uint64_t, f->phase->tile_count);
    ts_meaning meaning = ts_meaning_find(f->arena, f->machine, f->phase);
    ts_bundles *bundles = ts_bundles_open(f->arena, &meaning);
    for (ts_bundle bundle; ts_bundles_next(bundles, &bundle);) {
        add_bundle(f, &bundle);
    }
    ts_ring_cut cut = ts_busiest_cut(f->machine, f->traffic);
    ts_raise_bound(&f->bound, cut.cycles, cut.first_chip * f->machine->chips.tiles,
                   "is on a chip behind the busiest cut");
    bound_by_tiles(f, widths);
    if (f->phase->uses_host) {
        bound_by_host(f);
    }
}

ts_bound ts_chips_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths) {
    finder f = {.arena = ts_arena_child(arena),
                .machine = machine,
                .phase = phase,
                .real_tiles = ts_real_tile_count(phase),
                .bound = {.tile = TS_NONE, .reason = "has nothing to do"}};
    (ts_stays_on_chips(machine, phase) ? bound_by_chips : bound_across_chips)(&f, widths);
    ts_arena_free(f.arena);
    return f.bound;
}
