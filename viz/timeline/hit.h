// What lies under the pointer.
#ifndef TS_VIZ_TIMELINE_HIT_H
#define TS_VIZ_TIMELINE_HIT_H

#include "viz/timeline/view.h"

// A plot gives a tile and a cycle, and what happens there; a gutter and the map give a tile or a
// link; a strip and the ruler give a cycle. Thin bars and marks are hit from a few units away.
ts_hit ts_view_hit(const ts_view *view, ts_point point);

// The hit on a bar, in the cycle of it that is nearest to `cycle`.
ts_hit ts_hit_on_bar(const ts_view *view, uint32_t pane, ts_bar_id bar, double cycle);

ts_hit ts_hit_on_fault(const ts_view *view, uint32_t pane, uint32_t index);

// The hit on the first item that a transfer sends, or on its source tile if none arrives.
ts_hit ts_hit_on_transfer(const ts_view *view, uint32_t pane, uint32_t transfer);

// The pane that the map and the notes describe: the selection's, or else the first.
static inline uint32_t ts_view_active_pane(const ts_view *view) {
    return view->selection.pane != TS_NONE ? view->selection.pane : 0;
}

// The middle of a fault's mark. Its tile must be shown.
ts_point ts_fault_point(const ts_view *view, uint32_t pane, const ts_fault *fault);

// Whether a fault has a mark: it is of this iteration, and on a tile that is shown.
bool ts_fault_is_marked(const ts_view *view, uint32_t pane, const ts_fault *fault);

// The part of the controls' band that a control is drawn in.
ts_band ts_control_band(const ts_bands *bands, ts_control_kind kind);

#endif
