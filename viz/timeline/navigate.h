// Selecting, going to things, and moving the cursor. The view must have a trace.
#ifndef TS_VIZ_TIMELINE_NAVIGATE_H
#define TS_VIZ_TIMELINE_NAVIGATE_H

#include "viz/timeline/view.h"

// Selects what was hit, or nothing, and puts the cursor on it.
void ts_view_select(ts_view *view, const ts_hit *hit);

// Carries a selection over to new traces of the same phase.
void ts_view_reselect(ts_view *view, const ts_hit *old, bool same_rows);

// Each selects its target and brings it into view, or fails and changes nothing.
bool ts_view_go_to_tile(ts_view *view, ts_arena *arena, uint32_t tile, ts_error *error);
bool ts_view_go_to_transfer(ts_view *view, ts_arena *arena, uint32_t transfer, ts_error *error);
bool ts_view_go_to_cycle(ts_view *view, uint32_t cycle, ts_error *error);

// Faults are numbered from 0, through both panes.
bool ts_view_go_to_fault(ts_view *view, ts_arena *arena, uint32_t number, ts_error *error);

// The number of the fault after the selected one (1) or before it (-1), going round at the ends.
uint32_t ts_view_next_fault(const ts_view *view, int step);

// These fail with a message that says what there is.
bool ts_view_has_iteration(const ts_view *view, uint32_t iteration, ts_error *error);
bool ts_view_has_cycle(const ts_view *view, uint32_t cycle, ts_error *error);

// Moves the cursor, within the phase, and pans if it has left the view.
void ts_view_set_cursor(ts_view *view, double cycle);

void ts_view_toggle_play(ts_view *view);

// Moves a playing cursor on. It stops at the end.
void ts_view_advance(ts_view *view, double seconds);

// Fills the plots with what lies in a box on one of them.
void ts_view_zoom_to(ts_view *view, uint32_t pane, ts_rect box);

#endif
