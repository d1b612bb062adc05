#include "viz/timeline/bars.h"

#include "sim/base/vector.h"

#include <math.h>

const ts_bar_style ts_bar_styles[TS_BAR_KIND_COUNT] = {
#define X(name, ...) [TS_BAR_##name] = {__VA_ARGS__},
    TS_BAR_KINDS(X)
#undef X
};

static ts_bar bar_of_send(const ts_trace_send *send) {
    ts_bar_kind kind = send->width == TS_PAIRED ? TS_BAR_PAIRED_SEND
                       : send->receivers > 1    ? TS_BAR_MULTICAST_SEND
                                                : TS_BAR_SEND;
    return (ts_bar){.start = send->cycle, .end = send->cycle + send->items, .kind = kind};
}

static ts_bar bar_of_lend(const ts_trace_lend *lend) {
    return (ts_bar){.start = lend->cycle, .end = lend->cycle + lend->items, .kind = TS_BAR_LEND};
}

static ts_bar bar_of_write(const ts_trace *trace, const ts_trace_write *write) {
    ts_bar_kind kind = write->width == TS_PAIRED                 ? TS_BAR_PAIRED_RECEIVE
                       : trace->sends[write->send].receivers > 1 ? TS_BAR_MULTICAST_RECEIVE
                                                                 : TS_BAR_RECEIVE;
    return (ts_bar){.start = write->cycle, .end = write->cycle + write->items, .kind = kind};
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

ts_bars ts_bars_build(ts_arena *arena, const ts_trace *trace) {
    ts_bar *sends = TS_NEW_RAW(arena, ts_bar, trace->send_count);
    ts_bar *lends = TS_NEW_RAW(arena, ts_bar, trace->lend_count);
    ts_bar *writes = TS_NEW_RAW(arena, ts_bar, trace->write_count);
    for (uint32_t i = 0; i < trace->send_count; i++) {
        sends[i] = bar_of_send(&trace->sends[i]);
    }
    for (uint32_t i = 0; i < trace->lend_count; i++) {
        lends[i] = bar_of_lend(&trace->lends[i]);
    }
    for (uint32_t i = 0; i < trace->write_count; i++) {
        writes[i] = bar_of_write(trace, &trace->writes[i]);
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

// The first entry in a stretch whose key is at least `cycle`. Keys lie `stride` bytes apart.
static uint32_t first_from(const uint32_t *keys, size_t stride, ts_stretch within, double cycle) {
    while (within.first < within.end) {
        uint32_t middle = within.first + (within.end - within.first) / 2;
        uint32_t key = keys[middle * stride / sizeof *keys];
        if (key < cycle) {
            within.first = middle + 1;
        } else {
            within.end = middle;
        }
    }
    return within.first;
}

static ts_stretch stretch_of(const ts_trace *trace, const uint32_t *first, uint32_t tile) {
    return tile < trace->tile_count ? (ts_stretch){first[tile], first[tile + 1]} : (ts_stretch){0};
}

ts_stretch ts_bars_between(const ts_bars *bars, ts_track track, uint32_t tile, double from,
                           double to) {
    const ts_bar *items = bars->items[track];
    ts_stretch found = stretch_of(bars->trace, bars->first[track], tile);
    if (found.first < found.end && items[found.first].reach <= from) {
        found.first = first_from(&items->reach, sizeof *items, found, floor(from) + 1);
    }
    // Galloping keeps a narrow search within the memory that the first one has just touched.
    ts_stretch last = {found.first, found.first};
    for (uint32_t leap = 1; last.end < found.end && items[last.end].start < to; leap *= 4) {
        last = (ts_stretch){last.end + 1, TS_MIN(last.end + leap, found.end)};
    }
    found.end =
        last.first < last.end ? first_from(&items->start, sizeof *items, last, to) : last.end;
    return found;
}

ts_stretch ts_controls_between(const ts_trace *trace, uint32_t tile, double from, double to) {
    ts_stretch found = stretch_of(trace, trace->first_control, tile);
    if (found.first < found.end) {
        found.first = first_from(&trace->controls->cycle, sizeof *trace->controls, found, from);
        found.end = first_from(&trace->controls->cycle, sizeof *trace->controls, found, to);
    }
    return found;
}

uint32_t ts_bar_near(const ts_bars *bars, ts_track track, uint32_t tile, double cycle,
                     double reach) {
    ts_stretch near = ts_bars_between(bars, track, tile, cycle - reach, floor(cycle + reach) + 1);
    uint32_t nearest = TS_NONE;
    for (uint32_t i = near.first; i < near.end; i++) {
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
