#include "tools/curve/load.h"

#include "sim/base/limits.h"
#include "sim/fabric/packet/network/network.h"

#include <math.h>

enum {
    STEP = 16,           // cycles between looks at whether all has arrived
    LONG_STEP = 256,     // and at whether to give up
    LEAST_WINDOW = 3000, // cycles for which even an overloaded network is measured
    HOPELESS = 10,       // times the empty latency
    LONGEST_DRAIN = 100, // likewise
    EXACT_BITS = 12,     // of a latency in the histogram
    BUCKETS = (34 - EXACT_BITS) << (EXACT_BITS - 1),
};

const uint32_t curve_percentiles[CURVE_PERCENTILES] = {50, 90, 99};

// A tile makes its next packet only when the last has left, so its queue takes no memory.
typedef struct {
    ts_random random;
    double chance;    // of a packet in a cycle
    double gap_scale; // turns the log of a random fraction into a number of cycles
    uint32_t next;    // the first cycle for which it has not yet drawn
} source;

typedef struct {
    const curve_load *load;
    ts_network *network;
    uint32_t end; // of the window
    source *sources;
    uint32_t measuring; // sources that have not yet drawn for all of the window
    // Of the packets that were created in the window.
    uint64_t made, arrived;
    uint64_t unloaded;          // the sum over those made
    uint64_t created;           // the sum over those under way
    uint64_t latency, queueing; // the sums over those that have arrived
    uint32_t slowest;
    uint64_t *histogram;
} run;

// The histogram keeps a latency's leading bits.
static uint32_t bucket_of(uint32_t latency) {
    uint32_t dropped =
        latency >> EXACT_BITS ? 32 - EXACT_BITS - (uint32_t)__builtin_clz(latency) : 0;
    return (dropped << (EXACT_BITS - 1)) + (latency >> dropped);
}

static uint32_t least_in_bucket(uint32_t bucket) {
    uint32_t dropped = bucket >> EXACT_BITS ? (bucket >> (EXACT_BITS - 1)) - 1 : 0;
    return (bucket - (dropped << (EXACT_BITS - 1))) << dropped;
}

static bool is_measured(const run *self, const ts_packet *packet) {
    return packet->created >= self->load->warmup && packet->created < self->end;
}

// The gap to the next packet is geometric, which is the same as a toss in each cycle.
static bool next_packet(void *context, uint32_t tile, ts_packet *packet) {
    run *self = context;
    const curve_load *load = self->load;
    source *from = &self->sources[tile % load->machine->tile_count];
    double gap = from->gap_scale * log(1 - curve_fraction(&from->random));
    bool was_measuring = from->next < self->end;
    packet->created = gap < TS_MAX_CYCLES - from->next ? from->next + (uint32_t)gap : TS_MAX_CYCLES;
    from->next = TS_MIN(packet->created + 1, TS_MAX_CYCLES);
    self->measuring -= was_measuring && from->next >= self->end;
    if (packet->created == TS_MAX_CYCLES) {
        return false;
    }
    uint64_t coins = ts_random_next(&from->random);
    ts_journey journey = {.source = (uint32_t)(from - self->sources),
                          .positive = {coins & 1, coins >> 1 & 1},
                          .plane = tile >= load->machine->tile_count,
                          .packet_class = TS_CLASS_RESPONSE};
    journey.destination = curve_destination(&load->pattern, journey.source, &from->random);
    ts_route_packet(load->machine, &journey, &packet->route);
    packet->flits = load->flits;
    if (is_measured(self, packet)) {
        self->made++;
        self->created += packet->created;
        self->unloaded +=
            ts_unloaded_latency(&load->machine->packet, packet->route.links, load->flits);
    }
    return true;
}

static void packet_arrived(void *context, uint32_t router, const ts_packet *packet) {
    (void)router;
    run *self = context;
    if (is_measured(self, packet)) {
        uint32_t latency = ts_network_now(self->network) - packet->created;
        self->arrived++;
        self->created -= packet->created;
        self->latency += latency;
        self->queueing += packet->sent - packet->created;
        self->slowest = TS_MAX(self->slowest, latency);
        self->histogram[bucket_of(latency)]++;
    }
}

static void start_sources(ts_arena *arena, run *self, double rate) {
    const curve_load *load = self->load;
    const ts_machine *machine = load->machine;
    bool on_plane_1 = machine->packet.noc == TS_NOC_1 || machine->packet.noc == TS_NOC_OTHER;
    ts_random seeds = {load->seed};
    self->sources = TS_NEW(arena, source, machine->tile_count);
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        double weight = load->pattern.weights ? load->pattern.weights[tile] : 1;
        double chance = fmin(rate * weight / load->flits, 1);
        self->sources[tile] = (source){.random = {ts_random_next(&seeds)}, .chance = chance};
        if (chance > 0) {
            self->sources[tile].gap_scale = chance < 1 ? 1 / log1p(-chance) : 0;
            self->measuring++;
            ts_network_wake(self->network, on_plane_1 * machine->tile_count + tile);
        }
    }
}

// The mean latency if all that was created in the window so far arrived now. The packets that a
// source has yet to draw count with their expected number.
static double latency_so_far(const run *self) {
    double now = ts_network_now(self->network);
    double count = (double)self->made;
    double sum =
        (double)self->latency + (double)(self->made - self->arrived) * now - (double)self->created;
    for (uint32_t tile = 0; tile < self->load->machine->tile_count; tile++) {
        const source *from = &self->sources[tile];
        double first = TS_MAX(from->next, self->load->warmup);
        double span = fmax(fmin(now, self->end) - first, 0);
        count += from->chance * span;
        sum += from->chance * span * (now - first - span / 2);
    }
    return count > 0 ? sum / count : 0;
}

// Where even the window's first packets are still stuck at their sources, any packet stands in.
static double empty_latency(const run *self) {
    const ts_machine *machine = self->load->machine;
    return self->made
               ? (double)self->unloaded / (double)self->made
               : ts_unloaded_latency(&machine->packet, machine->grid.width + machine->grid.height,
                                     self->load->flits);
}

static bool is_hopeless(const run *self) {
    double empty = empty_latency(self);
    return latency_so_far(self) > HOPELESS * empty ||
           ts_network_now(self->network) >
               self->end + fmax(self->load->cycles, LONGEST_DRAIN * empty);
}

// Runs the window, or enough of it to know that it is hopeless, and gives what was accepted in it.
static double run_window(run *self) {
    const curve_load *load = self->load;
    uint32_t early = load->machine->packet.ejection_delay; // flits are counted as they leave
    uint32_t start = load->warmup - TS_MIN(early, load->warmup);
    ts_network_run(self->network, start);
    uint64_t before = ts_network_ejected(self->network);
    uint32_t length = TS_MIN(load->cycles, LEAST_WINDOW);
    for (;; length = TS_MIN(length + LEAST_WINDOW, load->cycles)) {
        ts_network_run(self->network, TS_MAX(load->warmup + length, early) - early);
        if (length == load->cycles || is_hopeless(self)) {
            break;
        }
    }
    return (double)(ts_network_ejected(self->network) - before) / length /
           load->machine->tile_count;
}

static void drain(run *self) {
    for (uint32_t steps = 0; self->measuring || self->arrived < self->made; steps++) {
        if ((steps % (LONG_STEP / STEP) == 0 && is_hopeless(self)) ||
            !ts_network_run(self->network, ts_network_now(self->network) + STEP)) {
            break;
        }
    }
}

static void find_percentiles(const run *self, curve_point *point) {
    uint64_t below = 0;
    for (uint32_t i = 0, bucket = 0; i < CURVE_PERCENTILES; i++) {
        while ((below + self->histogram[bucket]) * 100 < self->arrived * curve_percentiles[i]) {
            below += self->histogram[bucket++];
        }
        point->percentiles[i] = least_in_bucket(bucket);
    }
    point->slowest = self->slowest;
}

curve_point curve_run(ts_arena *arena, const curve_load *load, double rate) {
    ts_arena *scratch = ts_arena_child(arena);
    run self = {.load = load,
                .end = load->warmup + load->cycles,
                .histogram = TS_NEW(scratch, uint64_t, BUCKETS)};
    self.network = ts_network_new(scratch, load->machine,
                                  (ts_network_client){.context = &self,
                                                      .feeds_per_router = 1,
                                                      .next = next_packet,
                                                      .arrived = packet_arrived});
    start_sources(scratch, &self, rate);
    curve_point point = {.rate = rate, .accepted = run_window(&self)};
    drain(&self);
    point.cut_short = self.measuring > 0 || self.arrived < self.made;
    point.packets = self.arrived;
    point.unloaded = empty_latency(&self);
    point.latency = latency_so_far(&self);
    point.saturated = point.cut_short || point.latency >= CURVE_SATURATION * point.unloaded;
    ts_string_builder circle = {.arena = arena};
    uint32_t tile = 0;
    bool stopped =
        point.cut_short && !ts_network_run(self.network, ts_network_now(self.network) + LONG_STEP);
    if (stopped && ts_network_deadlock(self.network, &circle, &tile)) {
        point.deadlock = ts_built(&circle);
    } else if (!point.cut_short && self.arrived) {
        point.queueing = (double)self.queueing / (double)self.arrived;
        point.contention = fmax(point.latency - point.queueing - point.unloaded, 0);
        find_percentiles(&self, &point);
    }
    ts_arena_free(scratch);
    return point;
}
