// The notes on a network's links and packets.
#include "sim/base/text.h"
#include "viz/network/packets.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/notes.h"

#include <string.h>

enum {
    LISTED_HOPS = 24,
    LISTED_CARRIERS = 5,
};

static const char *carrier_noun(ts_carrier_kind kind) {
    switch (kind) {
    case TS_CARRIER_INJECTION:
    case TS_CARRIER_EJECTION:
        return "Port";
    case TS_CARRIER_MEMORY:
        return "Channel";
    case TS_CARRIER_LINK:
    case TS_CARRIER_CHIP_LINK:
    case TS_CARRIER_HOST:
        break;
    }
    return "Link";
}

static double percent_of_phase(const ts_note_writer *w, uint64_t cycles) {
    return 100.0 * (double)cycles /
           TS_MAX(TS_MAX(w->indexed->trace->cycles, w->indexed->loads.cycles), 1);
}

void ts_note_carrier(ts_note_writer *w, const ts_hit *hit) {
    const ts_loads *loads = &w->indexed->loads;
    const ts_carrier *carrier = &loads->trace->carriers[hit->carrier];
    ts_add_note(w, TS_NOTE_HEADING, "%s: %s", carrier_noun(carrier->kind), carrier->name);
    ts_add_note(w, TS_NOTE_TEXT, "busy in %s, %.0f%% of the phase",
                ts_counted(w->arena, carrier->busy, "cycle"), percent_of_phase(w, carrier->busy));
    if (loads->has_stalls) {
        ts_add_note(w, TS_NOTE_TEXT, "stalled in %s, %.0f%%",
                    ts_counted(w->arena, carrier->stalled, "cycle"),
                    percent_of_phase(w, carrier->stalled));
    }
    if (hit->cycle == TS_NONE) {
        return;
    }
    ts_use_walk walk = ts_uses_between(loads, hit->carrier, hit->cycle, hit->cycle + 1.0);
    if (!ts_next_use(&walk)) {
        ts_add_note(w, TS_NOTE_ASIDE, "Idle in cycle %s", TS_THOUSANDS(hit->cycle));
        return;
    }
    const char *cycles = ts_cycles_text(w->arena, (ts_interval){walk.cycle, walk.end});
    if (walk.use->packet == TS_NONE) {
        ts_add_note(w, TS_NOTE_ASIDE, "In %s: %s busy, %s stalled", cycles,
                    TS_THOUSANDS(walk.use->busy), TS_THOUSANDS(walk.use->stalled));
        return;
    }
    const ts_trace_packet *packet = &loads->trace->packets[walk.use->packet];
    ts_add_note(w, TS_NOTE_ASIDE, "In %s: packet %u, from tile %u to %u", cycles, walk.use->packet,
                packet->source, packet->tile);
}

// The hop that the packet's head has reached by the cursor is marked.
static void note_hops(ts_note_writer *w, const ts_trace_packet *packet) {
    const ts_network_trace *network = w->indexed->trace->network;
    const ts_hop *hops = &network->hops[packet->first_hop];
    uint32_t cursor = (uint32_t)w->view->cursor;
    uint32_t shift = ts_packet_shift(network, packet, cursor);
    for (uint32_t i = 0; i < TS_MIN(packet->hop_count, LISTED_HOPS); i++) {
        uint32_t until = i + 1 < packet->hop_count ? hops[i + 1].cycle : packet->arrived + 1;
        bool here = cursor >= hops[i].cycle + shift && cursor - shift < until;
        ts_note_line *line = ts_add_note(w, here ? TS_NOTE_CURRENT_CODE : TS_NOTE_CODE, "%s",
                                         network->carriers[hops[i].carrier].name);
        line->margin = ts_format(w->arena, "%u", hops[i].cycle + shift);
    }
    if (packet->hop_count > LISTED_HOPS) {
        ts_add_note(w, TS_NOTE_ASIDE, "and %u more", packet->hop_count - LISTED_HOPS);
    }
}

void ts_note_packet(ts_note_writer *w, uint32_t index) {
    const ts_network_trace *network = w->indexed->trace->network;
    const ts_trace_packet *packet = &network->packets[index];
    ts_add_note(w, TS_NOTE_HEADING, "Packet %u: %s", index,
                ts_counted(w->arena, packet->length, network->period > 0 ? "phit" : "flit"));
    ts_add_note(w, TS_NOTE_TEXT, "from %s to %s",
                ts_tile_label(w->arena, w->indexed, packet->source),
                ts_tile_label(w->arena, w->indexed, packet->tile));
    ts_latency latency = ts_packet_latency(packet);
    uint32_t whole = latency.queueing + latency.hops + latency.contention;
    if (network->period > 0) {
        ts_add_note(w, TS_NOTE_TEXT, "leaves in slot %u of each period, and takes %s",
                    packet->sent % network->period, ts_counted(w->arena, latency.hops, "cycle"));
    } else if (packet->arrived == TS_NONE) {
        ts_add_note(w, TS_NOTE_TEXT, "It never arrives.");
    } else {
        ts_add_note(w, TS_NOTE_TEXT, "ready in cycle %s, and there %s later",
                    TS_THOUSANDS(packet->created), ts_counted(w->arena, whole, "cycle"));
        ts_add_share(w, latency.queueing, whole, "queueing at its tile");
        ts_add_share(w, latency.hops, whole, "hops, on an empty network");
        ts_add_share(w, latency.contention, whole, "contention");
    }
    note_hops(w, packet);
}

// The busiest carriers, and what the fabric says of the phase.
void ts_note_network(ts_note_writer *w) {
    const ts_loads *loads = &w->indexed->loads;
    const char *remarks = w->indexed->schedule.verdict.remarks;
    if (loads->busiest_first) {
        ts_add_note(w, TS_NOTE_HEADING, "The busiest links and ports, in cycles");
        for (uint32_t track = 0; track < LISTED_CARRIERS; track++) {
            const ts_carrier *carrier = &loads->trace->carriers[loads->tracks[track]];
            ts_add_share(w, (uint32_t)carrier->busy, w->indexed->trace->cycles, carrier->name);
        }
    }
    if (remarks && remarks[0] != '\0') {
        ts_add_note(w, TS_NOTE_HEADING, "Remarks");
    }
    while (remarks && remarks[0] != '\0') {
        remarks += strspn(remarks, " \n");
        size_t length = strcspn(remarks, "\n");
        if (length > 0) {
            ts_add_note(w, TS_NOTE_ASIDE, "• %.*s", (int)length, remarks);
        }
        remarks += length;
    }
}
