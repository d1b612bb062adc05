// What each link and port of a TDM machine carried, for the viewer.
#include "sim/base/sort.h"
#include "sim/fabric/network_trace.h"
#include "sim/fabric/tdm/table.h"

typedef struct {
    const ts_tdm_table *table;
    ts_arena *arena, *scratch;
    uint32_t *index_of; // by the network's carrier: the trace's
    ts_carrier *carriers;
    TS_VECTOR(ts_hop) hops;
    ts_trace_packet *packets; // one for each burst
    // When the bursts carry words, as uses of their injection ports.
    TS_VECTOR(ts_carrier_use) injections;
} tracer;

static uint32_t add_carriers(tracer *self) {
    const ts_tdm_network *network = &self->table->network;
    const ts_grid *grid = &network->machine->grid;
    uint32_t count = 0;
    for (uint32_t c = 0; c < network->carrier_count; c++) {
        uint32_t tile = c / TS_TDM_PORTS;
        uint32_t port = c % TS_TDM_PORTS;
        ts_carrier carrier = {.kind = TS_CARRIER_LINK, .from = tile, .to = network->next[c]};
        if (port >= TS_TDM_DIRECTIONS) {
            bool ejects = port == TS_TDM_EJECTION;
            carrier.kind = ejects ? TS_CARRIER_EJECTION : TS_CARRIER_INJECTION;
            carrier.to = tile;
            carrier.name = ts_format(self->arena, "%s %s", TS_TDM_NODE(grid, tile),
                                     ejects ? "eject" : "inject");
        } else if (carrier.to != TS_NONE) {
            carrier.name = ts_format(self->arena, "%s to %s", TS_TDM_NODE(grid, tile),
                                     TS_TDM_NODE(grid, carrier.to));
        } else {
            continue;
        }
        self->index_of[c] = count;
        self->carriers[count++] = carrier;
    }
    return count;
}

static void add_packet(tracer *self, uint32_t index) {
    const ts_tdm_burst *burst = &self->table->bursts.items[index];
    const ts_tdm_channel *channel = &self->table->channels.items[burst->channel];
    uint32_t length = TS_MIN(burst->count * channel->phits, self->table->period);
    ts_trace_packet *packet = &self->packets[index];
    *packet = (ts_trace_packet){
        .source = channel->source,
        .tile = channel->tile,
        .send = TS_NONE,
        .length = length,
        .created = burst->slot,
        .sent = burst->slot,
        .arrived = burst->slot + burst->latency + length - 1,
        .unloaded = burst->latency + length - 1,
        .first_hop = self->hops.count,
    };
    for (ts_tdm_walk at = ts_tdm_walk_from(channel->source, burst->route); at.carrier != TS_NONE;
         ts_tdm_walk_on(&self->table->network, &at)) {
        *TS_PUSH(self->arena, &self->hops) =
            (ts_hop){self->index_of[at.carrier], burst->slot + at.delay};
        packet->hop_count++;
    }
}

// The channel's packets from `first` to `end` - 1 carry words in some periods, and this adds the
// burst's share of them. `periods` has the first of those periods and their number.
static void add_injection(tracer *self, uint32_t index, uint32_t first, uint32_t end,
                          const uint32_t periods[2], uint32_t send) {
    const ts_tdm_burst *burst = &self->table->bursts.items[index];
    uint32_t phits = self->table->channels.items[burst->channel].phits;
    first = TS_MAX(first, burst->first_packet);
    end = TS_MIN(end, burst->first_packet + burst->count);
    if (first >= end) {
        return;
    }
    uint32_t cycle =
        periods[0] * self->table->period + burst->slot + (first - burst->first_packet) * phits;
    uint32_t busy = (end - first) * phits;
    *TS_PUSH(self->scratch, &self->injections) =
        (ts_carrier_use){cycle, cycle + busy, busy, 0, index, periods[1]};
    self->packets[index].send = TS_MIN(self->packets[index].send, send);
}

// Takes packets that are counted through all periods, as at most three stretches of periods.
static void add_stretch(tracer *self, const ts_tdm_channel *channel, uint32_t first, uint32_t end,
                        uint32_t send) {
    while (first < end) {
        uint32_t from = first % channel->packets;
        uint32_t to = TS_MIN(channel->packets, from + (end - first));
        uint32_t periods[2] = {first / channel->packets, to - from == channel->packets
                                                             ? (end - first) / channel->packets
                                                             : 1};
        for (uint32_t i = 0; i < channel->burst_count; i++) {
            if (self->table->bursts.items[channel->first_burst + i].first_packet != TS_NONE) {
                add_injection(self, channel->first_burst + i, from, to, periods, send);
            }
        }
        first += periods[1] * (to - from);
    }
}

static void add_queue(tracer *self, const ts_tdm_channel *channel) {
    const ts_tdm_piece *pieces = self->table->pieces.items;
    uint32_t last = channel->first_piece + (channel->packets ? channel->piece_count : 0);
    for (uint32_t i = channel->first_piece; i < last;) {
        const ts_tdm_piece *first = &pieces[i];
        uint32_t end = first->first_packet;
        for (; i < last && pieces[i].first_packet == end; i++) {
            end += pieces[i].packets;
        }
        add_stretch(self, channel, first->first_packet, end, first->send);
    }
}

// Each injection comes again at each hop of its packet.
static void add_uses(tracer *self, ts_network_trace *network) {
    const ts_carrier_use *injections = self->injections.items;
    uint32_t *first = TS_NEW(self->arena, uint32_t, network->carrier_count + 2);
    for (uint32_t i = 0; i < self->injections.count; i++) {
        const ts_trace_packet *packet = &self->packets[injections[i].packet];
        for (uint32_t hop = 0; hop < packet->hop_count; hop++) {
            first[self->hops.items[packet->first_hop + hop].carrier + 2]++;
        }
    }
    uint32_t most = 0;
    for (uint32_t c = 0; c < network->carrier_count; c++) {
        most = TS_MAX(most, first[c + 2]);
        first[c + 2] += first[c + 1];
    }
    ts_carrier_use *uses =
        TS_NEW_RAW(self->arena, ts_carrier_use, first[network->carrier_count + 1]);
    for (uint32_t i = 0; i < self->injections.count; i++) {
        const ts_trace_packet *packet = &self->packets[injections[i].packet];
        const ts_hop *hops = &self->hops.items[packet->first_hop];
        for (const ts_hop *hop = hops; hop < hops + packet->hop_count; hop++) {
            ts_carrier_use *use = &uses[first[hop->carrier + 1]++];
            *use = injections[i];
            use->cycle += hop->cycle - packet->sent;
            use->end += hop->cycle - packet->sent;
            self->carriers[hop->carrier].busy += (uint64_t)use->busy * use->repeats;
        }
    }
    ts_keyed *order = TS_NEW_RAW(self->scratch, ts_keyed, most);
    ts_carrier_use *unsorted = TS_NEW_RAW(self->scratch, ts_carrier_use, most);
    for (uint32_t c = 0; c < network->carrier_count; c++) {
        uint32_t count = first[c + 1] - first[c];
        for (uint32_t i = 0; i < count; i++) {
            unsorted[i] = uses[first[c] + i];
            order[i] = (ts_keyed){unsorted[i].cycle, i};
        }
        ts_sort_keyed(self->scratch, order, count);
        for (uint32_t i = 0; i < count; i++) {
            uses[first[c] + i] = unsorted[order[i].index];
        }
    }
    network->uses = uses;
    network->first_use = first;
}

void ts_tdm_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                  ts_trace_send *sends) {
    const ts_tdm_table *table = simulation->state;
    ts_arena *scratch = ts_arena_child(simulation->judge->arena);
    tracer self = {
        .table = table,
        .arena = arena,
        .scratch = scratch,
        .index_of = TS_NEW(scratch, uint32_t, table->network.carrier_count),
        .carriers = TS_NEW(arena, ts_carrier, table->network.carrier_count),
        .packets = TS_NEW(arena, ts_trace_packet, table->bursts.count),
    };
    ts_network_trace *network = TS_NEW(arena, ts_network_trace, 1);
    network->carrier_count = add_carriers(&self);
    TS_RESERVE(arena, &self.hops, 1);
    for (uint32_t i = 0; i < table->bursts.count; i++) {
        add_packet(&self, i);
    }
    for (uint32_t i = 0; i < table->channels.count; i++) {
        add_queue(&self, &table->channels.items[i]);
    }
    for (uint32_t i = 0; i < table->pieces.count; i++) {
        const ts_tdm_piece *piece = &table->pieces.items[i];
        if (piece->send != TS_NONE) {
            sends[piece->send].word = piece->word;
        }
    }
    add_uses(&self, network);
    network->period = table->period;
    network->packet_count = table->bursts.count;
    network->carriers = self.carriers;
    network->packets = self.packets;
    network->hops = self.hops.items;
    trace->network = network;
    ts_arena_free(scratch);
}
