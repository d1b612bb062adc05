// The runs of a trace as bars: compact, classed by colour, and quick to find by cycle.
#ifndef TS_VIZ_TIMELINE_BARS_H
#define TS_VIZ_TIMELINE_BARS_H

#include "sim/base/arena.h"
#include "sim/fabric/trace.h"
#include "viz/draw/palette.h"

// Each stands for one of the trace's lists, and a bar has the index of its run there.
typedef enum {
    TS_TRACK_SENDS,
    TS_TRACK_LENDS,
    TS_TRACK_WRITES,
} ts_track;

enum {
    TS_TRACKS = TS_TRACK_WRITES + 1
};

// Where a tile sends and receives at once, and is too thin to show both.
enum {
    TS_BOTH_UNICAST = 0x56607a,
    TS_BOTH_MULTICAST = 0x7a4218,
    TS_BOTH_PAIRED = TS_PLUM,
};

// X(NAME, what it is, its word in the legend, colour, colour for both at once). Sends are cool and
// receives are warm. Those that are not in the palette were chosen to stay as far apart as it does
// for the colour blind.
#define TS_BAR_KINDS(X)                                                                 \
    X(SEND, "send", "unicast", TS_SKY, TS_BOTH_UNICAST)                                 \
    X(MULTICAST_SEND, "multicast send", "multicast", TS_BLUE, TS_BOTH_MULTICAST)        \
    X(PAIRED_SEND, "paired send", "paired", TS_GREEN, TS_BOTH_PAIRED)                   \
    X(LEND, "borrowed lane", "borrowed lane", 0xb4dcb4, TS_BOTH_PAIRED)                 \
    X(RECEIVE, "receive", "unicast", 0xf7cb5c, TS_BOTH_UNICAST)                         \
    X(MULTICAST_RECEIVE, "multicast receive", "multicast", 0xe07b2e, TS_BOTH_MULTICAST) \
    X(PAIRED_RECEIVE, "paired receive", "paired", TS_PURPLE, TS_BOTH_PAIRED)

typedef enum {
#define X(name, ...) TS_BAR_##name,
    TS_BAR_KINDS(X)
#undef X
} ts_bar_kind;

enum {
#define X(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
    TS_BAR_KIND_COUNT = 0 TS_BAR_KINDS(X),
#undef X
    TS_SOLID = 256,
    TS_ENDED_COLOUR = 0xe4e7eb, // after the row's return
    TS_FAULT_COLOUR = 0xb0002a,
};

typedef struct {
    const char *name, *word;
    ts_colour colour, both;
} ts_bar_style;

extern const ts_bar_style ts_bar_styles[TS_BAR_KIND_COUNT];

typedef struct {
    uint32_t start, end;
    uint32_t reach; // the latest end so far on this tile, since runs can overlap
    uint16_t kind;  // a ts_bar_kind
    // The share of its port's rate that it takes, from 1 to TS_SOLID. On a network, runs pause.
    uint16_t density;
} ts_bar;

typedef struct {
    const ts_trace *trace;
    const ts_bar *items[TS_TRACKS];
    const uint32_t *first[TS_TRACKS]; // by tile
} ts_bars;

typedef struct {
    ts_track track;
    uint32_t index; // TS_NONE for no bar
} ts_bar_id;

// From `first` up to `end`.
typedef struct {
    uint32_t first, end;
} ts_interval;

// What a bar is drawn in. While something is highlighted the rest is faded, to colours that keep
// their hue, since grey means that a row has ended.
ts_bar_style ts_bar_style_of(ts_bar_kind kind, bool faded);

ts_bars ts_bars_build(ts_arena *arena, const ts_machine *machine, const ts_trace *trace);

// A tile's bars that may lie in the cycles from `from` up to `to`. A tile may be past the last.
ts_interval ts_bars_between(const ts_bars *bars, ts_track track, uint32_t tile, double from,
                            double to);

// The same for the trace's controls.
ts_interval ts_controls_between(const ts_trace *trace, uint32_t tile, double from, double to);

// The bar that is nearest to a cycle and at most `reach` cycles from it, or TS_NONE.
uint32_t ts_bar_near(const ts_bars *bars, ts_track track, uint32_t tile, double cycle,
                     double reach);

uint32_t ts_bar_tile(const ts_bars *bars, ts_bar_id id);

// The send that a bar is, lends its lane to, or receives.
uint32_t ts_bar_send(const ts_bars *bars, ts_bar_id id);

// The items of a bar's run, and the words. A lend has no words.
uint32_t ts_bar_items(const ts_bars *bars, ts_bar_id id);
uint32_t ts_bar_words(const ts_bars *bars, ts_bar_id id);

// The cycles in which a write's items left their sender.
ts_interval ts_write_departure(const ts_trace *trace, const ts_trace_write *write);

static inline const ts_bar *ts_bar_of(const ts_bars *bars, ts_bar_id id) {
    return &bars->items[id.track][id.index];
}

#endif
