// Selecting, going to things, and moving the cursor. The view must have a trace.
#ifndef TS_VIZ_TIMELINE_NAVIGATE_H
#define TS_VIZ_TIMELINE_NAVIGATE_H

#include "viz/timeline/view.h"

// Selects what was hit, or nothing, and puts the cursor on it.
void ts_view_select(ts_view *view, const ts_hit *hit);

// Carries a selection over to new traces of the same phase.
void ts_view_reselect(ts_view *view, const ts_hit *old, bool same_rows);

// No selection, cursor, chain or measured range.
void ts_view_clear(ts_view *view);

// Zooms out to everything.
void ts_view_fit(ts_view *view);

// Marks a range of cycles, and counts the traffic in it. An empty one marks nothing.
void ts_view_measure(ts_view *view, ts_interval cycles);

// Each selects its target and brings it into view, or fails and changes nothing.
bool ts_view_go_to_tile(ts_view *view, uint32_t tile, ts_error *error);
bool ts_view_go_to_transfer(ts_view *view, uint32_t transfer, ts_error *error);
bool ts_view_go_to_cycle(ts_view *view, uint32_t cycle, ts_error *error);

// TS_NONE stands for the slowest packet.
bool ts_view_go_to_packet(ts_view *view, uint32_t packet, ts_error *error);

// Faults and causes are numbered as in their lists. All the tiles that a fault names come into
// view, next to each other if they lie far apart.
bool ts_view_go_to_fault(ts_view *view, uint32_t number, ts_error *error);
bool ts_view_go_to_cause(ts_view *view, uint32_t number, ts_error *error);

// Selects what was hit, and brings it into view.
void ts_view_go_to_hit(ts_view *view, const ts_hit *hit);

// The line after the chosen one (1) or before it (-1), going round at the ends.
uint32_t ts_view_next_line(const ts_view *view, ts_list_kind list, int step);

// Shows the chain of waits, or says why there is none.
bool ts_view_show_chain(ts_view *view, ts_error *error);

// These fail with a message that says what there is.
bool ts_view_has_iteration(const ts_view *view, uint32_t iteration, ts_error *error);
bool ts_view_has_cycle(const ts_view *view, uint32_t cycle, ts_error *error);

// Moves the cursor, within the phase, and pans if it has left the view.
void ts_view_set_cursor(ts_view *view, double cycle);

void ts_view_toggle_play(ts_view *view);

// Moves a playing cursor on. It stops at the end.
void ts_view_advance(ts_view *view, double seconds);

#endif
