#include "sim/base/vector.h"
#include "tests/twin/state.h"

enum {
    SETTLING_CYCLES = 400, // longer than any route with no extra latency
    PAGE_WORDS = 256,
    PAGES = (1 << 18) / PAGE_WORDS,
};

static const uint32_t garbage = UINT32_MAX;

// Each word holds its origin, or 0 if it was never written.
typedef struct {
    uint32_t **pages[TS_MAX_TILES];
} memory;

typedef struct {
    bool has_pointer;
    uint64_t pointer;
    uint32_t readable_from[TS_MAX_ELEMENTS];
} port;

typedef struct {
    twin_state twin;
    const twin_observer *observer;
    memory actual, meant;
    port ports[TS_MAX_TILES];
    ts_indices awake; // tiles with cycles
} simulation;

// An item on its way from a mux to memory.
typedef struct {
    const twin_cycle *sent; // NULL for none
    uint32_t sender, left;
} delivery;

static uint32_t written(const memory *from, uint32_t tile, uint32_t address) {
    const uint32_t *page = from->pages[tile] ? from->pages[tile][address / 4 / PAGE_WORDS] : NULL;
    return page ? page[address / 4 % PAGE_WORDS] : 0;
}

static uint32_t load(const memory *from, uint32_t tile, uint32_t address) {
    uint32_t origin = written(from, tile, address);
    return origin ? origin : tile << 18 | address / 4;
}

static void store(ts_arena *arena, memory *to, uint32_t tile, uint32_t address, uint32_t origin) {
    if (!to->pages[tile]) {
        to->pages[tile] = TS_NEW(arena, uint32_t *, PAGES);
    }
    uint32_t **page = &to->pages[tile][address / 4 / PAGE_WORDS];
    if (!*page) {
        *page = TS_NEW(arena, uint32_t, PAGE_WORDS);
    }
    (*page)[address / 4 % PAGE_WORDS] = origin;
}

static twin_cycle *cycle_of(const twin_state *twin, uint32_t tile, int64_t cycle) {
    bool exists = twin->tiles[tile].cycles && cycle >= 0 && cycle < twin->horizon;
    return exists ? &twin->tiles[tile].cycles[cycle] : NULL;
}

static twin_cycle settings(const twin_state *twin, uint32_t tile, int64_t cycle) {
    const twin_cycle *found = cycle_of(twin, tile, cycle);
    return found ? *found : (twin_cycle){0};
}

// What passes a tile's mux, or its pair mux, in a cycle.
static delivery pass_mux(twin_state *twin, uint32_t tile, int64_t cycle, bool paired,
                         uint32_t receiver) {
    const twin_cycle *then = cycle_of(twin, tile, cycle);
    uint32_t selected = !then ? 0 : paired ? then->pair_mux : then->mux;
    if (!selected) {
        return (delivery){0};
    }
    uint32_t sender = selected - 1;
    ts_route route = ts_route_between(twin->machine, sender, tile);
    twin_cycle *sent = cycle_of(twin, sender, cycle - route.mux_delay);
    if (!sent || !(sent->directions & route.direction)) {
        twin_check(twin, TS_RULE_IDLE_SELECT, true);
        return (delivery){0};
    }
    sent->taken_by_self |= receiver == sender;
    sent->taken_by_other |= receiver != sender;
    bool fits = sent->item_words == (paired ? 2 : 1);
    twin_check(twin, TS_RULE_FORMAT_MISMATCH, !fits);
    return (delivery){fits ? sent : NULL, sender, (uint32_t)(cycle - route.mux_delay)};
}

static bool accessible(const ts_machine *machine, uint64_t address, uint32_t item_words) {
    return address % (4 * item_words) == 0 && ts_in_memory(machine, address, 4 * item_words);
}

static void read_item(simulation *sim, uint32_t tile, uint32_t cycle) {
    twin_state *twin = &sim->twin;
    twin_cycle *now = &twin->tiles[tile].cycles[cycle];
    if (!now->directions) {
        return;
    }
    if (now->item_words == 2) {
        twin_check(twin, TS_RULE_BAD_INSTRUCTION, !twin->machine->ipu21.pairing);
        twin_check(twin, TS_RULE_LANE_CONFLICT, settings(twin, tile ^ 1, cycle).directions);
        twin_check(twin, TS_RULE_EARLY_RETURN, twin->tiles[tile ^ 1].length < cycle + 1);
    }
    now->item[0] = now->item[1] = garbage;
    if (!accessible(twin->machine, now->address, now->item_words)) {
        twin_check(twin, TS_RULE_ADDRESS_RANGE, true);
        return;
    }
    for (uint32_t i = 0; i < now->item_words; i++) {
        uint32_t address = (uint32_t)now->address + 4 * i;
        now->item[i] = load(&sim->actual, tile, address);
        twin_word word = {twin->iteration, tile, cycle, address, tile, cycle, now->item[i]};
        if (sim->observer->read) {
            sim->observer->read(sim->observer->context, word);
        }
    }
}

static void write_item(simulation *sim, uint32_t tile, uint32_t cycle, delivery item) {
    twin_state *twin = &sim->twin;
    port *to = &sim->ports[tile];
    uint32_t words = item.sent->item_words;
    twin_check(twin, TS_RULE_EARLY_RETURN,
               twin->tiles[tile].length < cycle + 1 + twin->machine->ipu21.write_guard);
    if (to->has_pointer && accessible(twin->machine, to->pointer, words)) {
        for (uint32_t i = 0; i < words; i++) {
            twin_word word = {twin->iteration,
                              tile,
                              cycle,
                              (uint32_t)to->pointer + 4 * i,
                              item.sender,
                              item.left,
                              item.sent->item[i]};
            store(twin->arena, &sim->actual, tile, word.address, word.origin);
            if (sim->observer->write) {
                sim->observer->write(sim->observer->context, word);
            }
        }
        to->readable_from[ts_element(twin->machine, (uint32_t)to->pointer)] =
            cycle + 1 + twin->machine->ipu21.write_guard;
    } else {
        twin_check(twin, TS_RULE_ADDRESS_RANGE, true);
    }
    to->pointer += 4 * words;
}

// Where items meet in one cycle, the first of these is written and the others are lost.
static void receive(simulation *sim, uint32_t tile, uint32_t cycle) {
    twin_state *twin = &sim->twin;
    const twin_cycle *now = &twin->tiles[tile].cycles[cycle];
    int64_t passed = (int64_t)cycle - twin->machine->tiles[tile].write_delay;
    delivery items[] = {
        pass_mux(twin, tile & ~1U, passed - 1, true, tile),
        pass_mux(twin, tile | 1U, passed - 1, true, tile),
        pass_mux(twin, tile, passed, false, tile),
    };
    twin_check(twin, TS_RULE_FORMAT_MISMATCH, items[2].sent && now->format);
    if (now->sets_pointer) {
        sim->ports[tile].has_pointer = true;
        sim->ports[tile].pointer = now->pointer;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < TS_COUNT(items); i++) {
        if (items[i].sent && count++ == 0) {
            write_item(sim, tile, cycle, items[i]);
        }
    }
    twin_check(twin, TS_RULE_FORMAT_MISMATCH, count > 1);
    twin_check(twin, TS_RULE_EARLY_POINTER, now->sets_pointer && count == 0);
}

static void check_element(simulation *sim, uint32_t tile, uint32_t cycle) {
    twin_state *twin = &sim->twin;
    const twin_cycle *now = &twin->tiles[tile].cycles[cycle];
    if (now->directions && accessible(twin->machine, now->address, now->item_words)) {
        uint32_t element = ts_element(twin->machine, (uint32_t)now->address);
        twin_check(twin, TS_RULE_ELEMENT_CONFLICT, cycle < sim->ports[tile].readable_from[element]);
    }
}

static void check_pairing(twin_state *twin, uint32_t tile, uint32_t cycle) {
    const twin_cycle *now = &twin->tiles[tile].cycles[cycle];
    const twin_cycle *partner = &twin->tiles[tile ^ 1].cycles[cycle];
    int64_t lag = twin->machine->tiles[tile].write_delay - 1;
    twin_check(twin, TS_RULE_FORMAT_MISMATCH,
               (now->mux != 0) + (now->pair_mux != 0) + (partner->pair_mux != 0) > 1);
    twin_check(twin, TS_RULE_IDLE_SELECT,
               now->format && !settings(twin, tile, cycle - lag).pair_mux &&
                   !settings(twin, tile ^ 1, cycle - lag).pair_mux);
    twin_check(twin, TS_RULE_BAD_INSTRUCTION, now->pair_mux && !twin->machine->ipu21.pairing);
    if (now->pair_mux && cycle + lag < twin->horizon) {
        uint32_t direction = ts_route_between(twin->machine, now->pair_mux - 1U, tile).direction;
        twin_check(twin, TS_RULE_FORMAT_MISMATCH,
                   now[lag].format != direction || partner[lag].format != direction);
        for (int64_t later = 0; later <= lag; later++) {
            twin_check(twin, TS_RULE_PAIR_TURNAROUND, partner[later].has_xpic);
        }
    }
}

static void check_takers(twin_state *twin, const twin_cycle *sent) {
    twin_check(twin, TS_RULE_UNRECEIVED_ITEM,
               sent->directions && !sent->taken_by_self && !sent->taken_by_other);
    twin_check(twin, TS_RULE_LONE_LOOPBACK,
               sent->taken_by_self && (!sent->taken_by_other || sent->directions != 3));
}

// A read does not see a write of its own cycle.
static void run_cycles(simulation *sim) {
    twin_state *twin = &sim->twin;
    for (uint32_t cycle = 0; cycle < twin->horizon; cycle++) {
        for (uint32_t i = 0; i < sim->awake.count; i++) {
            uint32_t tile = sim->awake.items[i];
            read_item(sim, tile, cycle);
            receive(sim, tile, cycle);
            check_element(sim, tile, cycle);
            check_pairing(twin, tile, cycle);
        }
    }
    for (uint32_t i = 0; i < sim->awake.count; i++) {
        for (uint32_t cycle = 0; cycle < twin->horizon; cycle++) {
            check_takers(twin, &twin->tiles[sim->awake.items[i]].cycles[cycle]);
        }
    }
}

static void run_meaning(simulation *sim) {
    twin_state *twin = &sim->twin;
    const ts_phase *phase = twin->phase;
    ts_indices words = {0};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        uint32_t source = ts_source_address(phase, transfer, twin->iteration);
        words.count = 0;
        for (uint32_t k = 0; k < transfer->words; k++) {
            *TS_PUSH(twin->arena, &words) = load(&sim->meant, transfer->source, source + 4 * k);
        }
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            ts_destination to = ts_destinations(phase, transfer)[d];
            for (uint32_t k = 0; k < words.count; k++) {
                store(twin->arena, &sim->meant, to.tile, to.address + 4 * k, words.items[k]);
            }
        }
    }
}

static void compare_tile(simulation *sim, uint32_t tile) {
    uint32_t *const *actual = sim->actual.pages[tile];
    uint32_t *const *meant = sim->meant.pages[tile];
    for (uint32_t page = 0; (actual || meant) && page < PAGES; page++) {
        bool used = (actual && actual[page]) || (meant && meant[page]);
        for (uint32_t k = 0; used && k < PAGE_WORDS; k++) {
            uint32_t address = 4 * (page * PAGE_WORDS + k);
            if (written(&sim->meant, tile, address)) {
                twin_check(&sim->twin, TS_RULE_WRONG_PAYLOAD,
                           load(&sim->actual, tile, address) != load(&sim->meant, tile, address));
            } else {
                twin_check(&sim->twin, TS_RULE_STRAY_WRITE, written(&sim->actual, tile, address));
            }
        }
    }
}

static bool has_row(const ts_rows *rows, uint32_t tile) {
    return tile < rows->tile_count && rows->tiles[tile].listed;
}

static void run_iteration(simulation *sim, const ts_rows *rows) {
    twin_state *twin = &sim->twin;
    for (uint32_t tile = 0; tile < TS_MAX_TILES; tile++) {
        if (has_row(rows, tile) || has_row(rows, tile ^ 1)) {
            twin->tiles[tile].cycles = TS_NEW(twin->arena, twin_cycle, twin->horizon);
            *TS_PUSH(twin->arena, &sim->awake) = tile;
        }
        if (has_row(rows, tile)) {
            twin_run_row(twin, tile, &rows->tiles[tile]);
        }
    }
    run_cycles(sim);
    run_meaning(sim);
    for (uint32_t tile = 0; tile < TS_MAX_TILES; tile++) {
        compare_tile(sim, tile);
    }
}

twin_verdict twin_observe(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const ts_rows *rows, const twin_observer *observer) {
    twin_verdict verdict = {0};
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        verdict.cycles = TS_MAX(verdict.cycles, twin_row_length(&rows->tiles[tile]));
    }
    for (uint32_t iteration = 0; iteration < phase->iterations; iteration++) {
        ts_arena *scratch = ts_arena_child(arena);
        simulation *sim = TS_NEW(scratch, simulation, 1);
        sim->twin.arena = scratch;
        sim->twin.machine = machine;
        sim->twin.phase = phase;
        sim->twin.iteration = iteration;
        sim->twin.horizon = verdict.cycles + SETTLING_CYCLES + machine->ipu21.extra_latency;
        sim->observer = observer;
        run_iteration(sim, rows);
        verdict.rules |= sim->twin.rules;
        ts_arena_free(scratch);
    }
    verdict.status = ts_rule_set_status(verdict.rules);
    return verdict;
}

twin_verdict twin_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_rows *rows) {
    return twin_observe(arena, machine, phase, rows, &(twin_observer){0});
}
