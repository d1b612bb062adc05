// Which cycles are taken on each tile, as bits. Unlike an agenda, a calendar takes pieces in any
// order of time and gives them back, and it tests 64 starts at once. It holds ordinary pieces on
// tiles that never switch their base, and gives every control a cycle of its own.
#ifndef TS_SCHED_FABRIC_IPU21_FILL_CALENDAR_H
#define TS_SCHED_FABRIC_IPU21_FILL_CALENDAR_H

#include "sched/fabric/ipu21/place/elements.h"

typedef enum {
    TS_CALENDAR_LANE,
    TS_CALENDAR_MUX,
    TS_CALENDAR_STARTS,   // of sends
    TS_CALENDAR_CONTROLS, // of every kind
    TS_CALENDAR_POINTERS,
    TS_CALENDAR_READS, // these two for each element that the tile both reads and writes
    TS_CALENDAR_WRITES,
} ts_calendar_track;

// Cycles of one track, counted from a piece's start.
typedef struct {
    uint64_t *bits;
    int32_t offset;
    uint32_t length;
    uint32_t tile;
    ts_calendar_track track;
} ts_track_span;

typedef TS_VECTOR(ts_track_span) ts_track_spans;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    bool proven;
    int32_t horizon; // no row may last longer
    const ts_elements *shared;
    uint64_t **tracks; // by tile
    size_t track_words;

    // The piece in hand.
    ts_track_spans needed_free, taken;
    int32_t first_start; // that lets its receivers select
    int32_t length;      // from its start to the end of its last row
} ts_calendar;

// Gives NULL if it would take too much memory.
ts_calendar *ts_calendar_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                             bool proven, int32_t horizon);

// How many of a piece's first words can go in one send, without two controls in one cycle.
uint32_t ts_calendar_sendable(const ts_calendar *calendar, const ts_piece *piece);

// Takes a piece in hand, for the functions below.
void ts_calendar_hold(ts_calendar *calendar, const ts_piece *piece);

// The first start from `from` to `latest` at which it fits, or -1.
int32_t ts_calendar_find(const ts_calendar *calendar, int32_t from, int32_t latest);

void ts_calendar_enter(ts_calendar *calendar, int32_t start);
void ts_calendar_erase(ts_calendar *calendar, int32_t start);

// Bit i is set if a cycle of the span is taken, for a piece that starts in `start + i`.
uint64_t ts_track_span_blocked(const ts_track_span *span, int32_t start);

// The first cycle from `cycle` on that is taken on the span's track, or `end`.
int32_t ts_track_span_next_taken(const ts_track_span *span, int32_t cycle, int32_t end);

#endif
