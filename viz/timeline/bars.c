#include "viz/timeline/bars.h"

#include "sim/base/search.h"
#include "sim/base/vector.h"

#include <math.h>

const ts_bar_style ts_bar_styles[TS_BAR_KIND_COUNT] = {
#define X(name, ...) [TS_BAR_##name] = {__VA_ARGS__},
    TS_BAR_KINDS(X)
#undef X
};

ts_bar_style ts_bar_style_of(ts_bar_kind kind, bool faded) {
    ts_bar_style style = ts_bar_styles[kind];
    if (faded) {
        style.colour = ts_mix_colours(style.colour, TS_PAPER, 0.55);
        style.both = style.both == TS_BOTH_UNICAST     ? 0xb3b9ee
                     : style.both == TS_BOTH_MULTICAST ? 0xdfb48c
                                                       : 0xcfa3e0;
    }
    return style;
}

// `rate` is the most items that a port moves in a cycle.
static ts_bar bar_of_run(ts_bar_kind kind, ts_interval cycles, uint32_t items, uint32_t rate) {
    uint32_t end = TS_MAX(cycles.end, cycles.first + 1);
    uint64_t room = (uint64_t)(end - cycles.first) * rate;
    uint64_t density = ((uint64_t)items * TS_SOLID + room / 2) / room;
    return (ts_bar){.start = cycles.first,
                    .end = end,
                    .kind = (uint16_t)kind,
                    .density = (uint16_t)TS_MIN(TS_MAX(density, 1), TS_SOLID)};
}

static ts_bar bar_of_send(const ts_trace_send *send, uint32_t rate) {
    ts_bar_kind kind = send->width == TS_PAIRED ? TS_BAR_PAIRED_SEND
                       : send->receivers > 1    ? TS_BAR_MULTICAST_SEND
                                                : TS_BAR_SEND;
    uint32_t end = TS_MAX(send->end, send->cycle + (send->items + rate - 1) / rate);
    return bar_of_run(kind, (ts_interval){send->cycle, end}, send->items, rate);
}

static ts_bar bar_of_lend(const ts_trace_lend *lend) {
    return bar_of_run(TS_BAR_LEND, (ts_interval){lend->cycle, lend->cycle + lend->items},
                      lend->items, 1);
}

// A packet's words are all written when its tail arrives. Its bar reaches back over the cycles that
// its flits took to come in, but not before `earliest`, so that a tile's bars stay in order.
static ts_bar bar_of_write(const ts_trace *trace, const ts_trace_write *write, uint32_t rate,
                           uint32_t earliest) {
    uint32_t flits = TS_MIN((write->items + rate - 1) / rate, write->end);
    uint32_t start = TS_MAX(TS_MIN(write->cycle, write->end - flits), earliest);
    ts_bar_kind kind = write->width == TS_PAIRED                 ? TS_BAR_PAIRED_RECEIVE
                       : trace->sends[write->send].receivers > 1 ? TS_BAR_MULTICAST_RECEIVE
                                                                 : TS_BAR_RECEIVE;
    return bar_of_run(kind, (ts_interval){start, write->end}, write->items, rate);
}

static void set_reaches(ts_bar *bars, const uint32_t *first, uint32_t tile_count) {
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        uint32_t reach = 0;
        for (uint32_t i = first[tile]; i < first[tile + 1]; i++) {
            reach = TS_MAX(reach, bars[i].end);
            bars[i].reach = reach;
        }
    }
}

ts_bars ts_bars_build(ts_arena *arena, const ts_machine *machine, const ts_trace *trace) {
    uint32_t rate = machine->fabric == TS_FABRIC_PACKET ? ts_flit_words(&machine->packet) : 1;
    ts_bar *sends = TS_NEW_RAW(arena, ts_bar, trace->send_count);
    ts_bar *lends = TS_NEW_RAW(arena, ts_bar, trace->lend_count);
    ts_bar *writes = TS_NEW_RAW(arena, ts_bar, trace->write_count);
    for (uint32_t i = 0; i < trace->send_count; i++) {
        sends[i] = bar_of_send(&trace->sends[i], rate);
    }
    for (uint32_t i = 0; i < trace->lend_count; i++) {
        lends[i] = bar_of_lend(&trace->lends[i]);
    }
    for (uint32_t i = 0; i < trace->write_count; i++) {
        bool first = i == 0 || trace->writes[i - 1].tile != trace->writes[i].tile;
        writes[i] = bar_of_write(trace, &trace->writes[i], rate, first ? 0 : writes[i - 1].start);
    }
    set_reaches(sends, trace->first_send, trace->tile_count);
    set_reaches(lends, trace->first_lend, trace->tile_count);
    set_reaches(writes, trace->first_write, trace->tile_count);
    return (ts_bars){
        .trace = trace,
        .items = {sends, lends, writes},
        .first = {trace->first_send, trace->first_lend, trace->first_write},
    };
}

static ts_interval stretch_of(const ts_trace *trace, const uint32_t *first, uint32_t tile) {
    return tile < trace->tile_count ? (ts_interval){first[tile], first[tile + 1]}
                                    : (ts_interval){0};
}

// Whether a bar has ended by a cycle with all those before it or, for `starts`, has started before
// it.
static bool is_before(const ts_bar *bar, bool starts, double cycle) {
    return starts ? bar->start < cycle : bar->reach <= cycle;
}

// The first bar that is not. Most of a search's time goes in fetching memory, so this one starts
// where the bar would be if they were spread evenly, and widens from there.
static uint32_t first_not_before(const ts_bars *bars, ts_track track, ts_interval all, bool starts,
                                 double cycle) {
    const ts_bar *items = bars->items[track];
    double share = cycle / (bars->trace->cycles + 1.0);
    uint32_t guess = all.first + (uint32_t)((all.end - all.first) * TS_MIN(TS_MAX(share, 0), 1));
    ts_interval near = {guess, guess};
    for (uint32_t leap = 2;
         near.first > all.first && !is_before(&items[near.first - 1], starts, cycle); leap *= 4) {
        near = (ts_interval){near.first - TS_MIN(leap, near.first - all.first), near.first - 1};
    }
    for (uint32_t leap = 2; near.end < all.end && is_before(&items[near.end], starts, cycle);
         leap *= 4) {
        near = (ts_interval){near.end + 1, near.end + TS_MIN(leap, all.end - near.end)};
    }
    uint32_t found = 0;
    TS_FIRST_WHERE(found, near.first, near.end, !is_before(&items[found], starts, cycle));
    return found;
}

ts_interval ts_bars_between(const ts_bars *bars, ts_track track, uint32_t tile, double from,
                            double to) {
    ts_interval all = stretch_of(bars->trace, bars->first[track], tile);
    if (all.first == all.end) {
        return all;
    }
    uint32_t first = first_not_before(bars, track, all, false, from);
    uint32_t end = first_not_before(bars, track, all, true, to);
    return (ts_interval){first, TS_MAX(first, end)};
}

ts_interval ts_controls_between(const ts_trace *trace, uint32_t tile, double from, double to) {
    ts_interval found = stretch_of(trace, trace->first_control, tile);
    const ts_trace_control *controls = trace->controls;
    TS_FIRST_WHERE(found.first, found.first, found.end, controls[found.first].cycle >= from);
    TS_FIRST_WHERE(found.end, found.first, found.end, controls[found.end].cycle >= to);
    return found;
}

uint32_t ts_bar_near(const ts_bars *bars, ts_track track, uint32_t tile, double cycle,
                     double reach) {
    ts_interval near = ts_bars_between(bars, track, tile, cycle - reach, floor(cycle + reach) + 1);
    uint32_t nearest = TS_NONE;
    // Of bars that overlap, the one that starts last lies on top.
    for (uint32_t i = near.end; i-- > near.first;) {
        const ts_bar *bar = &bars->items[track][i];
        if (cycle >= bar->start && cycle < bar->end) {
            return i;
        }
        double distance = fmax(bar->start - cycle, cycle - bar->end);
        if (distance < reach) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

uint32_t ts_bar_tile(const ts_bars *bars, ts_bar_id id) {
    switch (id.track) {
    case TS_TRACK_SENDS:
        return bars->trace->sends[id.index].tile;
    case TS_TRACK_LENDS:
        return bars->trace->lends[id.index].tile;
    case TS_TRACK_WRITES:
        break;
    }
    return bars->trace->writes[id.index].tile;
}

uint32_t ts_bar_send(const ts_bars *bars, ts_bar_id id) {
    switch (id.track) {
    case TS_TRACK_SENDS:
        return id.index;
    case TS_TRACK_LENDS:
        return bars->trace->lends[id.index].send;
    case TS_TRACK_WRITES:
        break;
    }
    return bars->trace->writes[id.index].send;
}

uint32_t ts_bar_items(const ts_bars *bars, ts_bar_id id) {
    switch (id.track) {
    case TS_TRACK_SENDS:
        return bars->trace->sends[id.index].items;
    case TS_TRACK_LENDS:
        return bars->trace->lends[id.index].items;
    case TS_TRACK_WRITES:
        break;
    }
    return bars->trace->writes[id.index].items;
}

uint32_t ts_bar_words(const ts_bars *bars, ts_bar_id id) {
    ts_bar_kind kind = ts_bar_of(bars, id)->kind;
    bool paired = kind == TS_BAR_PAIRED_SEND || kind == TS_BAR_PAIRED_RECEIVE;
    return kind == TS_BAR_LEND ? 0 : ts_bar_items(bars, id) * (paired ? 2 : 1);
}

// On a network the trace has only the first of these cycles, and the write's own length stands in.
ts_interval ts_write_departure(const ts_trace *trace, const ts_trace_write *write) {
    const ts_trace_send *send = &trace->sends[write->send];
    uint32_t end = write->items == send->items
                       ? send->end
                       : TS_MIN(write->send_cycle + (write->end - write->cycle), send->end);
    return (ts_interval){write->send_cycle, TS_MAX(end, write->send_cycle + 1)};
}
