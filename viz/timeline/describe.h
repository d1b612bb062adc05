// Single lines of a timeline's text. Each lives in the arena.
#ifndef TS_VIZ_TIMELINE_DESCRIBE_H
#define TS_VIZ_TIMELINE_DESCRIBE_H

#include "viz/timeline/view.h"

const char *ts_phase_label(ts_arena *arena, const ts_view *view); // "phase 3, iteration 2"
const char *ts_phase_facts(ts_arena *arena, const ts_view *view); // "64 tiles · 812 transfers"

// Cycles and bytes, each with its difference from `other`'s if that is not NULL.
const char *ts_indexed_trace_figures(ts_arena *arena, const ts_indexed_trace *indexed,
                                     const ts_indexed_trace *other);

// The count of the faults, and the first. The trace has one.
const char *ts_indexed_trace_alert(ts_arena *arena, const ts_indexed_trace *indexed);

const char *ts_peer_label(ts_arena *arena, const ts_indexed_trace *indexed,
                          ts_bar_id bar);                                       // "to 12"
const char *ts_control_label(ts_arena *arena, const ts_trace_control *control); // "mux 12"

// The address that a bar reads or writes in one of its cycles, or TS_NONE.
uint32_t ts_item_address(const ts_indexed_trace *indexed, ts_bar_id bar, uint32_t cycle);

// "1,472 tiles"
const char *ts_counted(ts_arena *arena, uint64_t count, const char *noun);

#endif
