// Single lines of a timeline's text. Each lives in the arena.
#ifndef TS_VIZ_TIMELINE_DESCRIBE_H
#define TS_VIZ_TIMELINE_DESCRIBE_H

#include "viz/timeline/view.h"

const char *ts_phase_label(ts_arena *arena, const ts_view *view); // "phase 3, iteration 2"
const char *ts_phase_facts(ts_arena *arena, const ts_view *view); // "64 tiles · 812 transfers"

// The cycles of all the view's phases and this one's share of them, or how many fail.
const char *ts_program_figures(ts_arena *arena, const ts_view *view, uint32_t pane);

// The cycles and bytes of one iteration. In both of these, the second pane gives its differences
// from the first, unless one of the two has failed.
const char *ts_phase_figures(ts_arena *arena, const ts_view *view, uint32_t pane);

// Those of all the view's phases, or of the one that is shown if it knows no others.
ts_totals ts_view_totals(const ts_view *view, uint32_t pane);

// The likeliest cause, or else the first fault. The trace has one.
const char *ts_indexed_trace_alert(ts_arena *arena, const ts_indexed_trace *indexed);

const char *ts_peer_label(ts_arena *arena, const ts_indexed_trace *indexed,
                          ts_bar_id bar);                                       // "to 12"
const char *ts_control_label(ts_arena *arena, const ts_trace_control *control); // "mux 12"

// The address that a bar reads or writes in one of its cycles, or TS_NONE. Where a run pauses,
// that is exact only in its first cycle.
uint32_t ts_item_address(const ts_indexed_trace *indexed, ts_bar_id bar, uint32_t cycle);

// "tile 12", "tile 12 (4,1)" on a grid, or "host input".
const char *ts_tile_label(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t tile);

// "cycles 10 to 19"
const char *ts_cycles_text(ts_arena *arena, ts_interval cycles);

// The step that a phase is in, or NULL.
const ts_trace_step *ts_step_at(const ts_indexed_trace *indexed, uint32_t cycle);

// "1,472 tiles"
const char *ts_counted(ts_arena *arena, uint64_t count, const char *noun);

#endif
