#include "sched/fabric/chips/steps.h"

#include "sched/dependencies.h"
#include "sim/base/sort.h"
#include "sim/capture/builder.h"

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    ts_phase_builder parts;
    TS_VECTOR(uint8_t) kinds; // by part
} splitter;

// Where a transfer's destinations lie, seen from the chip that has its words first.
typedef struct {
    uint32_t first_tile, tile_count; // of that chip
    uint32_t real_tiles;
    ts_step_kind near; // the kind of step that serves that chip
} viewpoint;

static inline ts_step_kind kind_for(viewpoint from, uint32_t tile) {
    if (tile >= from.real_tiles) {
        return TS_STEP_HOST;
    }
    return tile - from.first_tile < from.tile_count ? from.near : TS_STEP_LINK;
}

// Gives the part that was begun last those destinations of the transfer that are of its kind.
static void end_part(splitter *split, const ts_transfer *transfer, viewpoint from,
                     ts_step_kind kind) {
    const ts_destination *to = ts_destinations(split->phase, transfer);
    ts_phase_builder *parts = &split->parts;
    ts_transfer *part = &parts->transfers.items[parts->transfers.count - 1];
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (kind_for(from, to[i].tile) == kind) {
            parts->destinations.items[parts->destinations.count++] = to[i];
            part->destination_count++;
        }
    }
    *TS_PUSH(parts->arena, &split->kinds) = (uint8_t)kind;
}

static void add_part(splitter *split, const ts_transfer *transfer, viewpoint from,
                     ts_step_kind kind) {
    ts_phase_add_transfer(&split->parts, transfer->source, transfer->words, transfer->width);
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        ts_phase_add_source_address(&split->parts, ts_source_address(split->phase, transfer, i));
    }
    end_part(split, transfer, from, kind);
}

// The input is read once, so it goes to the chip of its first destination, which passes it on. A
// tile that is alone on its chip in wanting its own words cannot have them from the exchange (that
// would be a lone loopback), so it takes them from its own message.
static void split_transfer(splitter *split, const ts_transfer *transfer) {
    const ts_destination *to = ts_destinations(split->phase, transfer);
    uint32_t real_tiles = ts_real_tile_count(split->phase);
    uint32_t each = split->machine->chips.tiles;
    bool loads = transfer->source >= real_tiles;
    viewpoint from = {(loads ? to->tile : transfer->source) / each * each, each, real_tiles,
                      loads ? TS_STEP_HOST : TS_STEP_EXCHANGE};
    uint32_t counts[TS_STEP_KIND_COUNT] = {0};
    bool loops = false;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        counts[kind_for(from, to[i].tile)]++;
        loops |= to[i].tile == transfer->source;
    }
    if (loops && counts[TS_STEP_EXCHANGE] == 1) {
        from.near = TS_STEP_LINK;
        counts[TS_STEP_LINK] += counts[TS_STEP_EXCHANGE]--;
    }
    if (counts[TS_STEP_HOST]) {
        add_part(split, transfer, from, TS_STEP_HOST);
    }
    if (counts[TS_STEP_LINK] && loads) {
        ts_phase_add_transfer(&split->parts, to->tile, transfer->words, TS_ORDINARY);
        ts_phase_add_source_address(&split->parts, to->address);
        end_part(split, transfer, from, TS_STEP_LINK);
    } else if (counts[TS_STEP_LINK]) {
        add_part(split, transfer, from, TS_STEP_LINK);
    }
    if (counts[TS_STEP_EXCHANGE]) {
        add_part(split, transfer, from, TS_STEP_EXCHANGE);
    }
}

// Steps are first numbered as *slots*, through which the kinds go round in a fixed order. The slots
// that stay empty are dropped afterwards.
typedef struct {
    const ts_phase *parts;
    const uint8_t *kinds;
    ts_dependencies graph;
} slot_finder;

// The latest slot of all that a node waits for. Slots start at 1, so that is 0 if there is nothing.
static uint32_t latest_before(const ts_dependencies *graph, const uint32_t *slots, uint32_t node) {
    uint32_t latest = 0;
    for (uint32_t i = graph->first_before[node]; i < graph->first_before[node + 1]; i++) {
        latest = TS_MAX(latest, slots[graph->before[i]]);
    }
    return latest;
}

// Fills `slots` for every node, and returns the last. Parts that depend on each other can share an
// exchange, whose scheduler orders them, but no other step.
static uint32_t assign_slots(const slot_finder *finder, const uint8_t *turn_of_kind,
                             uint32_t *slots) {
    const ts_dependencies *graph = &finder->graph;
    uint32_t next_join = finder->parts->transfer_count;
    uint32_t stream_slots[2] = {0};
    uint32_t last = 0;
    for (uint32_t part = 0; part < finder->parts->transfer_count; part++) {
        // Joins are numbered in the order in which parts first wait for them.
        for (uint32_t i = graph->first_before[part]; i < graph->first_before[part + 1]; i++) {
            for (; next_join <= graph->before[i]; next_join++) {
                slots[next_join] = latest_before(graph, slots, next_join);
            }
        }
        ts_step_kind kind = finder->kinds[part];
        uint32_t slot = latest_before(graph, slots, part);
        slot += kind != TS_STEP_EXCHANGE || slot == 0;
        slot += (turn_of_kind[kind] + TS_STEP_KIND_COUNT - (slot - 1) % TS_STEP_KIND_COUNT) %
                TS_STEP_KIND_COUNT;
        if (kind == TS_STEP_HOST) {
            bool loads = ts_stream_tile_at(finder->parts, finder->parts->transfers[part].source);
            slot = stream_slots[loads] = TS_MAX(slot, stream_slots[loads]);
        }
        slots[part] = slot;
        last = TS_MAX(last, slot);
    }
    return last;
}

static uint32_t count_used(ts_arena *arena, const uint32_t *slots, uint32_t count, uint32_t last) {
    bool *used = TS_NEW(arena, bool, (size_t)last + 1);
    uint32_t steps = 0;
    for (uint32_t i = 0; i < count; i++) {
        steps += !used[slots[i]];
        used[slots[i]] = true;
    }
    return steps;
}

// Tries each order of the kinds, and keeps the one with the fewest steps.
static const uint32_t *fewest_slots(ts_arena *arena, const slot_finder *finder) {
    // The turns of the exchange, the links and the host.
    static const uint8_t orders[][TS_STEP_KIND_COUNT] = {{2, 1, 0}, {1, 2, 0}, {1, 0, 2},
                                                         {0, 1, 2}, {2, 0, 1}, {0, 2, 1}};
    uint32_t *best = TS_NEW(arena, uint32_t, finder->graph.node_count);
    uint32_t *tried = TS_NEW(arena, uint32_t, finder->graph.node_count);
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < (finder->graph.longest_chain > 1 ? TS_COUNT(orders) : 1); i++) {
        uint32_t last = assign_slots(finder, orders[i], tried);
        uint32_t steps = count_used(arena, tried, finder->parts->transfer_count, last);
        if (steps < fewest) {
            uint32_t *spare = best;
            best = tried;
            tried = spare;
            fewest = steps;
        }
    }
    return best;
}

ts_chip_set ts_receiving_chips(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer) {
    const ts_destination *to = ts_destinations(phase, transfer);
    ts_chip_set chips = 0;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        chips |= to[i].tile < ts_real_tile_count(phase) ? 1U << ts_chip_of(machine, to[i].tile) : 0;
    }
    return chips;
}

// Lower numbers come first within a step.
static uint32_t rank_in_step(const ts_step_plan *plan, const ts_transfer *part, ts_step_kind kind) {
    const ts_machine *machine = plan->machine;
    uint32_t source = ts_chip_of(machine, part->source);
    if (kind != TS_STEP_LINK) {
        return kind == TS_STEP_EXCHANGE ? source : 0;
    }
    return TS_MAX_CHIPS / 2 -
           ts_farthest_hops(machine, source, ts_receiving_chips(machine, &plan->parts, part));
}

static void order_parts(ts_arena *arena, ts_step_plan *plan, const uint8_t *kinds,
                        bool one_exchange) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = plan->parts.transfer_count;
    const uint32_t *slots = TS_NEW(scratch, uint32_t, count);
    if (!one_exchange) {
        slot_finder finder = {&plan->parts, kinds,
                              ts_dependencies_find(scratch, plan->machine, &plan->parts)};
        slots = fewest_slots(scratch, &finder);
    }
    ts_keyed *keys = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = rank_in_step(plan, &plan->parts.transfers[i], kinds[i]);
        keys[i] = (ts_keyed){(uint64_t)slots[i] * TS_MAX_CHIPS + rank, i};
    }
    ts_sort_keyed(scratch, keys, count);
    uint32_t *order = TS_NEW_RAW(arena, uint32_t, count);
    TS_VECTOR(ts_planned_step) steps = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        for (end = first; end < count && slots[keys[end].index] == slots[keys[first].index];
             end++) {
            order[end] = keys[end].index;
        }
        *TS_PUSH(arena, &steps) = (ts_planned_step){kinds[keys[first].index], first, end};
    }
    plan->order = order;
    plan->steps = steps.items;
    plan->step_count = steps.count;
    ts_arena_free(scratch);
}

bool ts_stays_on_chips(const ts_machine *machine, const ts_phase *phase) {
    uint32_t each = machine->chips.tiles;
    bool stays = !phase->uses_host;
    for (uint32_t t = 0; t < phase->transfer_count && stays; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        const ts_destination *to = ts_destinations(phase, transfer);
        uint32_t first_tile = transfer->source / each * each;
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            stays &= to[i].tile - first_tile < each;
        }
    }
    return stays;
}

ts_step_plan ts_plan_steps(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    if (ts_stays_on_chips(machine, phase)) {
        _Static_assert(TS_STEP_EXCHANGE == 0, "zeroed kinds are exchanges");
        ts_step_plan whole = {.machine = machine, .parts = *phase};
        order_parts(arena, &whole, TS_NEW(arena, uint8_t, phase->transfer_count), true);
        return whole;
    }
    splitter split = {.machine = machine,
                      .phase = phase,
                      .parts = ts_phase_begin(arena, phase->number, phase->tile_count)};
    TS_RESERVE(arena, &split.parts.transfers, phase->transfer_count + 1);
    TS_RESERVE(arena, &split.parts.source_addresses, phase->address_count + 1);
    TS_RESERVE(arena, &split.parts.destinations, phase->destination_count + 1);
    TS_RESERVE(arena, &split.kinds, phase->transfer_count + 1);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        split_transfer(&split, &phase->transfers[t]);
    }
    ts_step_plan plan = {.machine = machine, .parts = ts_phase_end(&split.parts)};
    plan.parts.unpairable = phase->unpairable;
    plan.parts.uses_host = phase->uses_host;
    plan.parts.stream_tile_count = phase->stream_tile_count;
    plan.parts.stream_tiles = phase->stream_tiles;
    order_parts(arena, &plan, split.kinds.items, false);
    return plan;
}

ts_phase ts_chip_phase(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const uint32_t *transfers, uint32_t count) {
    uint32_t each = machine->chips.tiles;
    uint32_t first_tile = phase->transfers[transfers[0]].source / each * each;
    ts_phase_builder builder =
        ts_phase_begin(arena, phase->number, TS_MIN(each, ts_real_tile_count(phase) - first_tile));
    size_t destinations = 0;
    for (uint32_t t = 0; t < count; t++) {
        destinations += phase->transfers[transfers[t]].destination_count;
    }
    TS_RESERVE(arena, &builder.destinations, destinations);
    for (uint32_t t = 0; t < count; t++) {
        const ts_transfer *transfer = &phase->transfers[transfers[t]];
        const ts_destination *to = ts_destinations(phase, transfer);
        ts_phase_add_transfer(&builder, transfer->source - first_tile, transfer->words,
                              transfer->width);
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            ts_phase_add_source_address(&builder, ts_source_address(phase, transfer, i));
        }
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            ts_phase_add_destination(&builder, to[i].tile - first_tile, to[i].address);
        }
    }
    ts_phase own = ts_phase_end(&builder);
    own.unpairable = phase->unpairable;
    if (phase->earliest) {
        uint32_t *earliest = TS_NEW_RAW(arena, uint32_t, count);
        for (uint32_t t = 0; t < count; t++) {
            earliest[t] = phase->earliest[transfers[t]];
        }
        own.earliest = earliest;
    }
    return own;
}
