#include "tests/twin/random_phase.h"

#include "isa/presets.h"
#include "sim/base/random.h"
#include "sim/base/vector.h"

enum {
    MOST_PAIRS = 6,
    MOST_ITERATIONS = 4,
    MOST_TRANSFERS = 40,
    MOST_WORDS = 300,
    WINDOWS = 4,
    WINDOW_WORDS = 512,
    MOST_STRIDE = 0x2000,
};

// The chances are in percent, and differ from seed to seed so that each feature also occurs alone.
typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    ts_random random;
    ts_phase phase;
    uint32_t pairing, multicast, loopback, forwarding, moving, wandering;
    uint32_t longest;
    uint32_t tile_count;
    uint32_t tiles[2 * MOST_PAIRS];   // those that take part
    uint32_t strides[2 * MOST_PAIRS]; // by which each one's sources move together
    uint32_t windows[WINDOWS];        // data crowds into these, so that it collides
    TS_VECTOR(ts_transfer) transfers;
    TS_VECTOR(ts_destination) destinations;
    ts_indices addresses;
} maker;

static uint32_t below(maker *make, uint32_t limit) {
    return ts_random_below(&make->random, limit);
}

static bool chance(maker *make, uint32_t percent) {
    return below(make, 100) < percent;
}

static uint32_t some_chance(maker *make) {
    static const uint32_t percents[] = {0, 15, 40, 90};
    return percents[below(make, TS_COUNT(percents))];
}

static void choose_tiles(maker *make) {
    uint32_t count = 2 + below(make, chance(make, 50) ? 12 : make->machine->tile_count - 1);
    uint32_t pairs = (count + 1) / 2;
    uint32_t wanted = 2 + below(make, MOST_PAIRS - 1);
    make->phase.tile_count = count;
    // Each pair is as likely as any, except that the last is favoured: it may lack a tile.
    for (uint32_t left = pairs; left > 0 && wanted > 0; left--) {
        if (below(make, left) >= wanted && !(left == pairs && chance(make, 30))) {
            continue;
        }
        wanted--;
        for (uint32_t tile = 2 * left - 2; tile < TS_MIN(2 * left, count); tile++) {
            make->strides[make->tile_count] = 8 * (1 + below(make, MOST_STRIDE / 8));
            make->tiles[make->tile_count++] = tile;
        }
    }
}

// Half of the windows straddle the start of an element.
static void choose_windows(maker *make) {
    for (uint32_t i = 0; i < WINDOWS; i++) {
        uint32_t element = 1 + below(make, make->machine->element_count - 3);
        make->windows[i] =
            ts_element_start(make->machine, element) - (chance(make, 50) ? 2 * WINDOW_WORDS : 0);
    }
}

static uint32_t some_address(maker *make, uint32_t alignment) {
    uint32_t window = make->windows[below(make, WINDOWS)];
    return (window + 4 * below(make, WINDOW_WORDS)) / alignment * alignment;
}

// Forwards what an earlier transfer brought to the tile, if there is any.
static uint32_t some_source(maker *make, uint32_t tile, uint32_t alignment) {
    uint32_t address = some_address(make, alignment);
    bool forwards = chance(make, make->forwarding);
    for (uint32_t i = 0, seen = 0; forwards && i < make->destinations.count; i++) {
        if (make->destinations.items[i].tile == tile && below(make, ++seen) == 0) {
            address = make->destinations.items[i].address / alignment * alignment;
        }
    }
    return address;
}

// Returns the elements that the transfer reads.
static ts_elements add_sources(maker *make, ts_transfer *transfer, uint32_t stride,
                               uint32_t alignment) {
    bool moves = make->transfers.count == 0 || chance(make, make->moving);
    bool wanders = chance(make, make->wandering);
    uint32_t first = some_source(make, transfer->source, alignment);
    ts_elements elements = 0;
    transfer->first_address = make->addresses.count;
    transfer->address_count = moves ? make->phase.iterations : 1;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        uint32_t address =
            wanders ? some_source(make, transfer->source, alignment) : first + i * stride;
        *TS_PUSH(make->arena, &make->addresses) = address;
        elements |= ts_element_set(make->machine, address, 4 * transfer->words);
    }
    return elements;
}

// A tile may receive its own transfer only in other elements than it reads.
static void add_destination(maker *make, ts_transfer *transfer, uint32_t tile, ts_elements read,
                            uint32_t alignment) {
    uint32_t address = some_address(make, alignment);
    while (tile == transfer->source &&
           ts_element_set(make->machine, address, 4 * transfer->words) & read) {
        address = ts_element_start(make->machine, below(make, make->machine->element_count - 2));
    }
    *TS_PUSH(make->arena, &make->destinations) = (ts_destination){tile, address};
    transfer->destination_count++;
}

static void add_destinations(maker *make, ts_transfer *transfer, ts_elements read, bool pairs) {
    uint32_t first = transfer->source;
    while (first == transfer->source) {
        first = make->tiles[below(make, make->tile_count)];
    }
    bool multicast = chance(make, make->multicast);
    bool loops = chance(make, make->loopback);
    bool taken = false;
    transfer->first_destination = make->destinations.count;
    for (uint32_t i = 0; i < make->tile_count; i++) {
        uint32_t tile = make->tiles[i];
        uint32_t group = pairs ? 1 : 0; // tiles that differ only in these bits go together
        if ((tile & group) == 0) {
            bool own = (tile | group) == (transfer->source | group);
            taken =
                (tile | group) == (first | group) || (own ? loops : multicast && chance(make, 40));
        }
        if (taken) {
            add_destination(make, transfer, tile, read, pairs ? 8 : 4);
        }
    }
}

static ts_phase finished(const maker *make) {
    ts_phase phase = make->phase;
    phase.transfer_count = make->transfers.count;
    phase.transfers = make->transfers.items;
    phase.destination_count = make->destinations.count;
    phase.destinations = make->destinations.items;
    phase.address_count = make->addresses.count;
    phase.source_addresses = make->addresses.items;
    return phase;
}

static void add_transfer(maker *make) {
    uint32_t sender = below(make, make->tile_count);
    bool pairs = chance(make, make->pairing);
    uint32_t items = chance(make, 25) ? 1 + below(make, 3) : 1 + below(make, make->longest);
    ts_transfer transfer = {.source = make->tiles[sender], .words = pairs ? 2 * items : items};
    ts_elements read = add_sources(make, &transfer, make->strides[sender], pairs ? 8 : 4);
    add_destinations(make, &transfer, read, pairs);
    ts_phase so_far = finished(make);
    if (ts_transfer_can_pair(&so_far, &transfer) && chance(make, 80)) {
        transfer.width = TS_PAIRED;
    }
    *TS_PUSH(make->arena, &make->transfers) = transfer;
}

ts_phase random_phase(ts_arena *arena, const ts_machine *machine, uint64_t seed) {
    maker make = {.arena = arena, .machine = machine, .random = {seed}};
    make.phase.iterations = chance(&make, 60) ? 1 : 2 + below(&make, MOST_ITERATIONS - 1);
    make.pairing = some_chance(&make);
    make.multicast = some_chance(&make);
    make.loopback = some_chance(&make) / 2;
    make.forwarding = some_chance(&make);
    make.moving = some_chance(&make);
    make.wandering = some_chance(&make);
    make.longest = chance(&make, 40) ? 8 : MOST_WORDS / 2;
    choose_tiles(&make);
    choose_windows(&make);
    for (uint32_t left = 1 + below(&make, MOST_TRANSFERS); left > 0; left--) {
        add_transfer(&make);
    }
    return finished(&make);
}

const ts_machine *random_ipu21(ts_arena *arena, uint64_t seed) {
    ts_random random = {seed ^ 0x5eed};
    ts_machine *machine = TS_NEW(arena, ts_machine, 1);
    ts_machine_ipu21(machine);
    ts_ipu21_settings *settings = &machine->ipu21;
    settings->extra_latency =
        ts_random_below(&random, ts_random_below(&random, 4) ? 30 : TS_MAX_EXTRA_LATENCY + 1);
    settings->write_guard =
        ts_random_below(&random, ts_random_below(&random, 4) ? 12 : TS_MAX_WRITE_GUARD + 1);
    settings->pairing = ts_random_below(&random, 5) > 0;
    settings->element_bytes[0] = (8U << 10) << ts_random_below(&random, 3);
    settings->element_bytes[1] = (16U << 10) << ts_random_below(&random, 3);
    machine->preset->derive(machine);
    return machine;
}
