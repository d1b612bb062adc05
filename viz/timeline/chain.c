#include "viz/timeline/chain.h"

#include "sim/base/vector.h"

// An access that lies further back than this many bars leaves more slack than the bars between.
enum {
    LOOK_BACK = 8
};

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_bars *bars;
    const ts_trace *trace;
    bool *on_chain;             // by send
    ts_elements *read_elements; // by send, or 0 until it is needed

    ts_link link; // with the tightest wait so far
    ts_bar_id blocker;
} search;

typedef struct {
    uint32_t address, bytes;
} access;

const char ts_no_chain_text[] = "the chain of waits is for one IPU21: on this machine, the load on "
                                "the links shows where the time goes";

const char *ts_wait_text(ts_wait wait) {
    static const char *const texts[] = {
#define X(name, text) text,
        TS_WAITS(X)
#undef X
    };
    return texts[wait];
}

static access access_of(const ts_trace *trace, ts_bar_id id) {
    if (id.track == TS_TRACK_WRITES) {
        const ts_trace_write *write = &trace->writes[id.index];
        return (access){write->address, write->items * ts_item_bytes(write->width)};
    }
    const ts_trace_send *send = &trace->sends[id.index];
    return (access){send->address, send->items * ts_item_bytes(send->width)};
}

static ts_elements elements_under(const ts_machine *machine, access span) {
    bool valid = span.bytes > 0 && ts_in_memory(machine, span.address, span.bytes);
    return valid ? ts_element_set(machine, span.address, span.bytes) : 0;
}

// All iterations share one timing, so a send keeps clear of every element that its source visits.
static ts_elements elements_of(search *s, ts_bar_id id) {
    access span = access_of(s->trace, id);
    if (id.track == TS_TRACK_WRITES || s->trace->sends[id.index].transfer == TS_NONE) {
        return elements_under(s->machine, span);
    }
    ts_elements *elements = &s->read_elements[id.index];
    if (*elements == 0) {
        const ts_transfer *transfer = &s->phase->transfers[s->trace->sends[id.index].transfer];
        uint32_t offset = span.address - ts_source_address(s->phase, transfer, s->trace->iteration);
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            span.address = ts_source_address(s->phase, transfer, i) + offset;
            *elements |= elements_under(s->machine, span);
        }
    }
    return *elements;
}

// Takes a wait if it is the tightest so far. Ties go to the one that stays on the same bar, which
// keeps the chain on the busy tile.
static void offer(search *s, ts_bar_id held, ts_bar_id blocker, ts_wait wait, uint32_t guard) {
    if (s->on_chain[ts_bar_send(s->bars, blocker)]) {
        return;
    }
    uint32_t start = ts_bar_of(s->bars, held)->start;
    uint32_t free = ts_bar_of(s->bars, blocker)->end + guard;
    uint32_t slack = start > free ? start - free : 0;
    bool stays = held.track == s->link.holding.track && held.index == s->link.holding.index;
    if (slack < s->link.slack || (slack == s->link.slack && stays)) {
        s->link = (ts_link){held, s->link.holding, wait, slack};
        s->blocker = blocker;
    }
}

// The bars of a tile that start before `held` does.
static ts_interval bars_before(const search *s, ts_track track, uint32_t tile, ts_bar_id held) {
    return ts_bars_between(s->bars, track, tile, 0, ts_bar_of(s->bars, held)->start);
}

static void offer_previous(search *s, ts_bar_id held, ts_track track, uint32_t tile, ts_wait wait) {
    ts_interval before = bars_before(s, track, tile, held);
    if (before.first < before.end) {
        offer(s, held, (ts_bar_id){track, before.end - 1}, wait, 0);
    }
}

// A read waits for a write to its element, and a write for a read.
static void offer_memory(search *s, ts_bar_id held, uint32_t tile) {
    bool reading = held.track == TS_TRACK_SENDS;
    ts_track track = reading ? TS_TRACK_WRITES : TS_TRACK_SENDS;
    access own = access_of(s->trace, held);
    ts_interval before = bars_before(s, track, tile, held);
    for (uint32_t back = 1; back <= LOOK_BACK && back <= before.end - before.first; back++) {
        ts_bar_id blocker = {track, before.end - back};
        access other = access_of(s->trace, blocker);
        if (elements_of(s, held) & elements_of(s, blocker)) {
            bool forwards = reading && own.address < other.address + other.bytes &&
                            other.address < own.address + own.bytes;
            offer(s, held, blocker, forwards ? TS_WAIT_DATA : TS_WAIT_ELEMENT,
                  reading ? s->machine->ipu21.write_guard : 0);
        }
    }
}

// No send starts before cycle 0, and no selection acts before cycle 1.
static uint32_t slack_from_barrier(const search *s, const ts_trace_send *send) {
    uint32_t slack = send->cycle;
    for (uint32_t i = 0; i < send->link_count; i++) {
        const ts_trace_write *write = &s->trace->writes[s->trace->links[send->first_link + i]];
        uint32_t earliest = (uint32_t)s->machine->tiles[write->tile].write_delay + 1;
        slack = TS_MIN(slack, write->cycle > earliest ? write->cycle - earliest : 0);
    }
    return slack;
}

static void find_wait(search *s, ts_bar_id holding) {
    ts_bar_id sent = {TS_TRACK_SENDS, ts_bar_send(s->bars, holding)};
    const ts_trace_send *send = &s->trace->sends[sent.index];
    s->on_chain[sent.index] = true;
    s->link = (ts_link){sent, holding, TS_WAIT_START, slack_from_barrier(s, send)};
    s->blocker.index = TS_NONE;

    offer_memory(s, sent, send->tile);
    offer_previous(s, sent, TS_TRACK_SENDS, send->tile, TS_WAIT_SENDER);
    offer_previous(s, sent, TS_TRACK_LENDS, send->tile, TS_WAIT_LANE);
    if (send->width == TS_PAIRED) {
        offer_previous(s, sent, TS_TRACK_SENDS, ts_partner(send->tile), TS_WAIT_LANE);
    }
    for (uint32_t i = 0; i < send->link_count; i++) {
        ts_bar_id written = {TS_TRACK_WRITES, s->trace->links[send->first_link + i]};
        uint32_t tile = s->trace->writes[written.index].tile;
        offer_memory(s, written, tile);
        offer_previous(s, written, TS_TRACK_WRITES, tile, TS_WAIT_RECEIVER);
    }
}

static ts_bar_id last_to_end(const ts_bars *bars) {
    ts_bar_id last = {.index = TS_NONE};
    uint32_t end = 0;
    for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
        for (uint32_t i = 0; i < bars->first[track][bars->trace->tile_count]; i++) {
            if (bars->items[track][i].end > end) {
                end = bars->items[track][i].end;
                last = (ts_bar_id){track, i};
            }
        }
    }
    return last;
}

// Goes back from the end. The cycles between the starts of two sends go to the later one's wait.
static void count_cycles(ts_chain *chain, const ts_bars *bars) {
    uint32_t later = bars->trace->cycles;
    for (uint32_t i = 0; i <= chain->count; i++) {
        uint32_t start = i < chain->count
                             ? bars->trace->sends[ts_bar_send(bars, chain->links[i].held)].cycle
                             : 0;
        uint32_t cycles = later - TS_MIN(start, later);
        later -= cycles;
        if (i == 0) {
            chain->last_send = cycles;
            continue;
        }
        const ts_link *waiting = &chain->links[i - 1];
        uint32_t gap = TS_MIN(waiting->slack, cycles);
        chain->gaps += gap;
        chain->waited[waiting->wait] += cycles - gap;
        chain->waits[waiting->wait]++;
    }
}

static void find_busiest_tile(ts_arena *arena, ts_chain *chain, const ts_bars *bars) {
    uint32_t *waits_on = TS_NEW(arena, uint32_t, bars->trace->tile_count);
    for (uint32_t i = 0; i < chain->count; i++) {
        uint32_t tile = ts_bar_tile(bars, chain->links[i].held);
        if (++waits_on[tile] > chain->busiest_waits) {
            chain->busiest_tile = tile;
            chain->busiest_waits = waits_on[tile];
        }
    }
}

ts_chain ts_chain_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_bars *bars) {
    if (!ts_has_chain(machine, phase)) {
        return (ts_chain){0};
    }
    ts_arena *scratch = ts_arena_child(arena);
    search s = {
        .machine = machine,
        .phase = phase,
        .read_elements = TS_NEW(scratch, ts_elements, bars->trace->send_count),
        .bars = bars,
        .trace = bars->trace,
        .on_chain = TS_NEW(scratch, bool, bars->trace->send_count),
        .blocker = last_to_end(bars),
    };
    TS_VECTOR(ts_link) links = {0};
    while (s.blocker.index != TS_NONE) {
        find_wait(&s, s.blocker);
        *TS_PUSH(arena, &links) = s.link;
    }
    ts_chain chain = {.count = links.count, .links = links.items};
    count_cycles(&chain, bars);
    find_busiest_tile(scratch, &chain, bars);
    ts_arena_free(scratch);
    return chain;
}
