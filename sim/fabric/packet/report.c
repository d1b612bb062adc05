// Where a phase's time went: as remarks, and as a trace.
#include "sim/base/text.h"
#include "sim/capture/wormhole/recording.h"
#include "sim/fabric/packet/exchange.h"

#include <stdlib.h>

enum {
    MOST_LISTED_HOPS = 1 << 20, // roughly
    HOTTEST = 3,
};

// A large phase lists an even sample of its packets, and each that is the slowest so far.
static bool is_listed(const ts_exchange *exchange, uint32_t latency) {
    const ts_grid *grid = &exchange->machine->grid;
    uint64_t hops = exchange->time_count / 2 * ((grid->width + grid->height) / 3 + 2);
    ts_random random = {exchange->latency.packets};
    return exchange->simulation->options->trace &&
           (latency > exchange->latency.slowest ||
            ts_random_next(&random) % (hops + 1) <= MOST_LISTED_HOPS);
}

void ts_note_arrival(ts_exchange *exchange, const ts_packet *packet, ts_trace_packet about) {
    ts_latency_sums *sums = &exchange->latency;
    uint32_t latency = about.arrived - packet->sent;
    uint32_t unloaded =
        ts_unloaded_latency(&exchange->machine->packet, packet->route.links, packet->flits);
    if (packet->flit_ticks > TS_TICKS) { // its memory is slower than the links
        uint32_t paced = ts_unloaded_latency(&exchange->machine->packet, packet->route.links, 1) +
                         (uint32_t)((uint64_t)(packet->flits - 1) * packet->flit_ticks / TS_TICKS);
        unloaded = TS_MAX(unloaded, paced);
    }
    unloaded = TS_MIN(unloaded, latency);
    if (is_listed(exchange, latency)) {
        const ts_hop *hops = ts_monitor_hops(exchange->monitor, packet, &about.hop_count);
        about.length = packet->flits;
        about.created = packet->created;
        about.sent = packet->sent;
        about.unloaded = unloaded;
        about.first_hop = exchange->hops.count;
        *TS_PUSH(exchange->arena, &exchange->listed) = about;
        for (uint32_t i = 0; i < about.hop_count; i++) {
            *TS_PUSH(exchange->arena, &exchange->hops) = hops[i];
        }
    }
    sums->packets++;
    sums->queueing += packet->sent - packet->created;
    sums->unloaded += unloaded;
    sums->contention += latency - unloaded;
    sums->slowest = TS_MAX(sums->slowest, latency);
}

const ts_network_trace *ts_exchange_trace(const ts_exchange *exchange, ts_arena *arena,
                                          uint32_t cycles) {
    ts_network_trace *trace = TS_NEW(arena, ts_network_trace, 1);
    trace->carriers = ts_monitor_carriers(exchange->monitor, arena, &trace->carrier_count);
    ts_monitor_uses(exchange->monitor, arena, cycles, trace);
    trace->hops = TS_COPY(arena, ts_hop, exchange->hops.items, exchange->hops.count);
    trace->packet_count = exchange->listed.count;
    ts_trace_packet *packets =
        TS_COPY(arena, ts_trace_packet, exchange->listed.items, trace->packet_count);
    for (ts_trace_packet *packet = packets; packet < packets + trace->packet_count; packet++) {
        packet->source = trace->carriers[trace->hops[packet->first_hop].carrier].from;
        if (packet->send != TS_NONE) {
            packet->send = exchange->commands.items[packet->send].read;
        }
    }
    trace->packets = packets;
    if (exchange->machine->packet.is_wormhole) {
        const char **roles = TS_NEW(arena, const char *, TS_WORMHOLE_TILES);
        for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
            roles[tile] = ts_wormhole_role(tile);
        }
        trace->tile_roles = roles;
    }
    return trace;
}

// Rounded, and with no floating point, whose text follows the locale.
static uint64_t rounded(uint64_t sum, uint64_t count) {
    return (sum + count / 2) / TS_MAX(count, 1);
}

#define PERCENT(part, whole) ((unsigned)rounded(100 * (uint64_t)(part), whole))

static const char *kind_of(const ts_carrier *carrier) {
    return carrier->kind == TS_CARRIER_LINK     ? "the link"
           : carrier->kind == TS_CARRIER_MEMORY ? "the channel of"
                                                : "the port";
}

// On the Wormhole a tile's memory is slower than its port, so the port is tied up for longer than
// it moves flits.
static uint64_t occupied(const ts_exchange *exchange, const ts_carrier *carrier) {
    if (!exchange->machine->packet.is_wormhole || carrier->kind != TS_CARRIER_INJECTION) {
        return carrier->busy;
    }
    uint32_t memory = TS_FIRST_MEMORY_PORT + carrier->plane * TS_WORMHOLE_TILES + carrier->from;
    uint64_t supplying = ts_monitor_memory_cycles(exchange->monitor, memory);
    return TS_MAX(carrier->busy, supplying);
}

static void remark_on_limit(ts_string_builder *text, const ts_exchange *exchange,
                            const ts_carrier *carriers, uint32_t count, uint32_t cycles) {
    const ts_carrier *busiest = carriers;
    for (const ts_carrier *carrier = carriers; carrier < carriers + count; carrier++) {
        busiest = occupied(exchange, carrier) > occupied(exchange, busiest) ? carrier : busiest;
    }
    uint64_t busy = occupied(exchange, busiest);
    const char *name = ts_format(exchange->arena, "%s %s", kind_of(busiest), busiest->name);
    for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES && exchange->machine->packet.is_wormhole;
         tile++) {
        uint64_t own = ts_monitor_memory_cycles(exchange->monitor, TS_FIRST_TILE_MEMORY + tile);
        if (own > busy) {
            busy = own;
            name = ts_format(exchange->arena, "the memory of (%u,%u)", tile % TS_WORMHOLE_WIDTH,
                             tile / TS_WORMHOLE_WIDTH);
        }
    }
    busy = TS_MIN(busy, cycles);
    ts_append(text, "limit: %s is the busiest, for %s of %s cycles (%u%%)\n", name,
              TS_THOUSANDS(busy), TS_THOUSANDS(cycles), PERCENT(busy, cycles));
    uint32_t latest = 0;
    for (uint32_t tile = 0; tile < exchange->simulation->judge->tile_count; tile++) {
        latest = exchange->rows[tile].cycle > exchange->rows[latest].cycle ? tile : latest;
    }
    if (exchange->rows[latest].cycle > busy) {
        ts_append(text,
                  "limit: start times and waits weigh more, as they hold the row of tile %u until "
                  "cycle %s\n",
                  latest, TS_THOUSANDS(exchange->rows[latest].cycle));
    }
}

static void remark_on_links(ts_string_builder *text, ts_arena *scratch, const ts_carrier *carriers,
                            uint32_t count, uint32_t cycles) {
    ts_keyed *links = TS_NEW_RAW(scratch, ts_keyed, count);
    const ts_carrier *most_stalled = carriers;
    uint32_t link_count = 0;
    uint64_t busy = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (carriers[i].kind == TS_CARRIER_LINK) {
            links[link_count++] = (ts_keyed){UINT32_MAX - carriers[i].busy, i};
            busy += carriers[i].busy;
        }
        most_stalled = carriers[i].stalled > most_stalled->stalled ? &carriers[i] : most_stalled;
    }
    ts_sort_keyed(scratch, links, link_count);
    for (uint32_t i = 0; i < TS_MIN(link_count, HOTTEST) && carriers[links[i].index].busy; i++) {
        const ts_carrier *link = &carriers[links[i].index];
        ts_append(text, "hot link: %s is busy in %u%% of the cycles, and stalled in %u%%",
                  link->name, PERCENT(link->busy, cycles), PERCENT(link->stalled, cycles));
        if (i == 0) {
            ts_append(text, "; the mean link is busy in %u%%",
                      PERCENT(busy, (uint64_t)link_count * cycles));
        }
        ts_append(text, "\n");
    }
    if (most_stalled->stalled) {
        ts_append(text, "most stalled: %s %s, for %s cycles in which flits waited and none moved\n",
                  kind_of(most_stalled), most_stalled->name, TS_THOUSANDS(most_stalled->stalled));
    }
}

static void remark_on_latency(ts_string_builder *text, const ts_latency_sums *sums) {
    uint64_t queueing = rounded(sums->queueing, sums->packets);
    uint64_t unloaded = rounded(sums->unloaded, sums->packets);
    uint64_t contention = rounded(sums->contention, sums->packets);
    ts_append(
        text,
        "latency: the mean of %s packet%s is %s cycles: %s queueing at the source, %s hops and "
        "length, %s contention\n",
        TS_THOUSANDS(sums->packets), ts_plural(sums->packets),
        TS_THOUSANDS(queueing + unloaded + contention), TS_THOUSANDS(queueing),
        TS_THOUSANDS(unloaded), TS_THOUSANDS(contention));
}

static void remark_on_cores(ts_string_builder *text, const ts_exchange *exchange,
                            const ts_recording *recording) {
    ts_keyed errors[TS_WORMHOLE_TILES]; // in tenths of a percent
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
        int64_t measured = recording->finishes[tile];
        if (measured && exchange->rows[tile].finish) {
            uint64_t off = (uint64_t)llabs(exchange->rows[tile].finish - measured);
            errors[count++] = (ts_keyed){rounded(1000 * off, (uint64_t)measured), tile};
        }
    }
    if (count == 0) {
        return;
    }
    ts_sort_keyed(exchange->arena, errors, count);
    ts_keyed median = errors[count / 2];
    ts_keyed worst = errors[count - 1];
    ts_append(
        text,
        "cores: the finishing times of %u core%s are %s.%u%% off the measured ones at the median, "
        "and %s.%u%% at worst, on (%u,%u)\n",
        count, ts_plural(count), TS_THOUSANDS(median.key / 10), (unsigned)(median.key % 10),
        TS_THOUSANDS(worst.key / 10), (unsigned)(worst.key % 10), worst.index % TS_WORMHOLE_WIDTH,
        worst.index / TS_WORMHOLE_WIDTH);
}

const char *ts_exchange_remarks(const ts_exchange *exchange, ts_arena *arena, uint32_t cycles) {
    if (exchange->latency.packets == 0) {
        return NULL;
    }
    const ts_recording *recording = exchange->simulation->judge->phase->recording;
    ts_string_builder text = {.arena = arena};
    uint32_t count = 0;
    const ts_carrier *carriers = ts_monitor_carriers(exchange->monitor, exchange->arena, &count);
    remark_on_limit(&text, exchange, carriers, count, cycles);
    remark_on_links(&text, exchange->arena, carriers, count, cycles);
    remark_on_latency(&text, &exchange->latency);
    const ts_packet_settings *settings = &exchange->machine->packet;
    if (recording && settings->is_wormhole && settings->noc == TS_NOC_RECORDED) {
        remark_on_cores(&text, exchange, recording);
    }
    return ts_built(&text);
}
