#include "viz/timeline/scroll.h"

#include <math.h>

double ts_list_height(const ts_view *view, ts_list_kind list) {
    return ts_view_list_length(view, list) * ts_list_line_heights[list];
}

double ts_diagnosis_height(const ts_view *view) {
    return view->diagnosis.rows * TS_DIAGNOSIS_LINE + 2 * TS_DIAGNOSIS_MARGIN;
}

static void limit(double *scrolled, ts_rect box, double content) {
    *scrolled = round(fmax(fmin(*scrolled, content - box.height), 0));
}

void ts_view_limit_scrolling(ts_view *view) {
    for (ts_list_kind list = TS_LIST_PHASES; list <= TS_LIST_FAULTS; list++) {
        limit(&view->list_scroll[list], view->layout.lists[list], ts_list_height(view, list));
    }
    limit(&view->diagnosis_scroll, view->layout.report, ts_diagnosis_height(view));
}

void ts_view_reveal_choice(ts_view *view, ts_list_kind list) {
    uint32_t line = ts_view_list_choice(view, list);
    if (line != TS_NONE) {
        double height = ts_list_line_heights[list];
        double least = (line + 1) * height - view->layout.lists[list].height;
        view->list_scroll[list] = fmin(fmax(view->list_scroll[list], least), line * height);
        ts_view_limit_scrolling(view);
    }
}

ts_rect ts_list_line_rect(const ts_view *view, ts_list_kind list, uint32_t line) {
    ts_rect box = view->layout.lists[list];
    double height = ts_list_line_heights[list];
    return (ts_rect){box.x, box.y + line * height - view->list_scroll[list], box.width, height};
}

bool ts_list_at(const ts_view *view, ts_point at, ts_list_kind *list, uint32_t *line) {
    for (ts_list_kind each = TS_LIST_PHASES; each <= TS_LIST_FAULTS; each++) {
        ts_rect box = view->layout.lists[each];
        if (ts_rect_contains(box, at)) {
            bool on_scrollbar = ts_list_height(view, each) > box.height &&
                                at.x >= ts_rect_right(box) - TS_SCROLLBAR_WIDTH;
            *list = each;
            *line =
                (uint32_t)((at.y - box.y + view->list_scroll[each]) / ts_list_line_heights[each]);
            *line = on_scrollbar || *line >= ts_view_list_length(view, each) ? TS_NONE : *line;
            return true;
        }
    }
    return false;
}

static double handle_height(ts_rect box, double content) {
    return fmin(fmax(round(box.height * box.height / content), 24), box.height);
}

ts_rect ts_scroll_handle(ts_rect box, double content, double scrolled) {
    if (content <= box.height) {
        return (ts_rect){0};
    }
    double height = handle_height(box, content);
    return (ts_rect){ts_rect_right(box) - TS_SCROLLBAR_WIDTH + 4,
                     box.y + round(scrolled / (content - box.height) * (box.height - height)), 5,
                     height};
}

double ts_scroll_to(ts_rect box, double content, double y) {
    double height = handle_height(box, content);
    return (y - box.y - height / 2) / fmax(box.height - height, 1) * (content - box.height);
}
