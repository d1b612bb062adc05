// The parts of a timeline that scroll: the lists and the diagnosis.
#ifndef TS_VIZ_TIMELINE_SCROLL_H
#define TS_VIZ_TIMELINE_SCROLL_H

#include "viz/timeline/view.h"

enum {
    TS_SCROLLBAR_WIDTH = 12
};

// Keeps each within its content.
void ts_view_limit_scrolling(ts_view *view);

// Scrolls a list as little as shows its chosen line.
void ts_view_reveal_choice(ts_view *view, ts_list_kind list);

ts_rect ts_list_line_rect(const ts_view *view, ts_list_kind list, uint32_t line);

// The list under a point, and its line there or TS_NONE.
bool ts_list_at(const ts_view *view, ts_point at, ts_list_kind *list, uint32_t *line);

// The height of all that there is to scroll through.
double ts_list_height(const ts_view *view, ts_list_kind list);
double ts_diagnosis_height(const ts_view *view);

// The handle of a scrollbar at the right of a box. It has no height if the content fits.
ts_rect ts_scroll_handle(ts_rect box, double content, double scrolled);

// How far to scroll so that the handle lies at a height.
double ts_scroll_to(ts_rect box, double content, double y);

#endif
