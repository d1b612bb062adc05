#include "viz/timeline/layout.h"

#include <math.h>

enum {
    MARGIN = 14,
    GUTTER = 58,
    PANE_GAP = 6,
    // The widths that the text takes on one line.
    LEGEND_WIDTH = 900,
    FAULT_KEYS_WIDTH = 150,
    CAPTION_WIDTH = 760,
    DIFFERENCES_WIDTH = 200,
};

static double alert_height(const ts_indexed_trace *const *panes, uint32_t pane_count,
                           uint32_t pane) {
    return pane < pane_count && panes[pane]->fault_count > 0 ? 20 : 0;
}

static void place_panel(ts_layout *layout, ts_rect *rest) {
    layout->panel = ts_cut_right(
        rest, floor(fmin(fmax(rest->width * 0.26, rest->width >= 1100 ? 356 : 290), 440)));
    layout->notes = ts_rect_inset(layout->panel, MARGIN, 8);
    double die_height = fmin(layout->notes.width + 24, layout->notes.height * 0.42);
    layout->die = ts_cut_top(&layout->notes, die_height >= 150 ? floor(die_height) : 0);
}

static void place_panes(ts_layout *layout, ts_rect rest, const ts_indexed_trace *const *panes,
                        uint32_t pane_count) {
    bool narrow = rest.width < CAPTION_WIDTH + (pane_count > 1 ? DIFFERENCES_WIDTH : 0);
    double figures = narrow && rest.height >= 200.0 * pane_count ? 18 : 0;
    double caption = 28 + figures;
    uint32_t count = pane_count > 0 ? pane_count : 1;
    double each = rest.height - (count - 1) * PANE_GAP;
    for (uint32_t pane = 0; pane < count; pane++) {
        each -= alert_height(panes, pane_count, pane);
    }
    each = floor(each / count);
    double flags = each >= 110 ? 16 : 0;
    double strip = each >= 400 ? 52 : each >= 150 ? 32 : 0;
    for (uint32_t i = 0; i < count; i++) {
        ts_pane_layout *pane = &layout->panes[i];
        ts_cut_top(&rest, i > 0 ? PANE_GAP : 0);
        pane->caption = ts_cut_top(&rest, caption);
        pane->figures = ts_cut_bottom(&pane->caption, figures);
        pane->alert = ts_cut_top(&rest, alert_height(panes, pane_count, i));
        ts_rect graphs = ts_cut_top(&rest, fmax(each - caption, 0));
        ts_rect left = ts_cut_left(&graphs, GUTTER);
        pane->flags = ts_cut_top(&graphs, flags);
        pane->strip = ts_cut_top(&graphs, strip);
        ts_cut_top(&graphs, strip > 0 ? 6 : 0);
        pane->plot = graphs;
        pane->gutter = ts_cut_bottom(&left, graphs.height);
    }
    ts_rect last = layout->panes[count - 1].plot;
    layout->ruler = (ts_rect){last.x, ts_rect_bottom(last), last.width, layout->ruler.height};
}

ts_layout ts_layout_of(ts_rect whole, const ts_indexed_trace *const *panes, uint32_t pane_count,
                       bool panel, bool status) {
    ts_layout layout = {0};
    ts_rect rest = {whole.x, whole.y, floor(whole.width), floor(whole.height)};
    layout.status = ts_cut_bottom(&rest, status ? 26 : 0);
    if (panel && pane_count > 0 && rest.width >= 720) {
        place_panel(&layout, &rest);
    }
    rest = ts_rect_inset(rest, MARGIN, 4);
    layout.header = ts_cut_top(&rest, 30);
    bool faulty = alert_height(panes, pane_count, 0) + alert_height(panes, pane_count, 1) > 0;
    double needed = LEGEND_WIDTH + (faulty ? FAULT_KEYS_WIDTH : 0);
    double legend_lines = rest.width >= needed ? 1 : rest.width >= LEGEND_WIDTH * 0.7 ? 2 : 3;
    layout.legend = ts_cut_bottom(&rest, rest.height >= 220 ? legend_lines * TS_LEGEND_LINE : 0);
    layout.ruler = ts_cut_bottom(&rest, 26);
    place_panes(&layout, rest, panes, pane_count);
    return layout;
}
