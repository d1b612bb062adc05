#include "viz/timeline/layout.h"

#include <math.h>

enum {
    MARGIN = 14,
    GUTTER = 58,
    LINK_GUTTER = 128,
    PANE_GAP = 6,
    CAPTION = 28,
    TEXT_LINE = 18,
    STEPS = 20,
    LINK_TITLE = 22,
    ROOMY_LINK = 18,
    SIDEBAR = 236,
    // The widths that the text takes on one line.
    LEGEND_WIDTH = 900,
    FAULT_KEYS_WIDTH = 150,
};

const double ts_list_line_heights[TS_LISTS] = {28, 64, 36};

double ts_pane_bottom(const ts_pane_layout *pane) {
    return ts_rect_bottom(pane->links.height > 0 ? pane->links : pane->plot);
}

static double alert_height(const ts_layout_needs *needs, uint32_t pane) {
    return pane < needs->pane_count && needs->panes[pane]->fault_count > 0 ? TEXT_LINE : 0;
}

static double steps_height(const ts_layout_needs *needs, uint32_t pane) {
    const ts_network_trace *network =
        pane < needs->pane_count ? needs->panes[pane]->trace->network : NULL;
    return network && network->step_count > 0 ? STEPS : 0;
}

static uint32_t link_count(const ts_layout_needs *needs, uint32_t pane) {
    return pane < needs->pane_count && needs->plots != TS_PLOT_TILES
               ? needs->panes[pane]->loads.track_count
               : 0;
}

// Short lists get what they need, and the others share the rest.
static void place_sidebar(ts_layout *layout, ts_rect *rest, const ts_layout_needs *needs) {
    static const double most_shares[TS_LISTS] = {0.4, 0.45, 1};
    layout->sidebar = ts_cut_left(rest, SIDEBAR);
    ts_rect room = ts_rect_inset(layout->sidebar, 0, 4);
    for (uint32_t list = 0; list < TS_LISTS; list++) {
        bool last = list == TS_LIST_FAULTS || needs->list_lines[TS_LIST_FAULTS] == 0;
        double height = fmin(needs->list_lines[list] * ts_list_line_heights[list],
                             floor(room.height * (last ? 1 : most_shares[list])));
        if (height > 0 && room.height > TS_LIST_HEADING) {
            ts_cut_top(&room, TS_LIST_HEADING);
            layout->lists[list] = ts_cut_top(&room, height);
            ts_cut_top(&room, 6);
        }
    }
}

static void place_panel(ts_layout *layout, ts_rect *rest, bool network) {
    layout->panel = ts_cut_right(
        rest, floor(fmin(fmax(rest->width * 0.28, rest->width >= 1100 ? 356 : 290), 460)));
    layout->notes = ts_rect_inset(layout->panel, MARGIN, 8);
    double height = network ? fmin(layout->notes.width + 96, layout->notes.height * 0.56)
                            : fmin(layout->notes.width + 24, layout->notes.height * 0.42);
    layout->map = ts_cut_top(&layout->notes, height >= 150 ? floor(height) : 0);
}

// Shares the height that is left for plots. Returns that of each plot of tiles.
static double share_plots(const ts_layout_needs *needs, double room, double links[TS_MAX_PANES]) {
    uint32_t count = needs->pane_count > 0 ? needs->pane_count : 1;
    uint32_t linked = 0;
    for (uint32_t pane = 0; pane < count; pane++) {
        linked += link_count(needs, pane) > 0;
    }
    bool tiles = needs->plots != TS_PLOT_LINKS || linked < count;
    double share = floor(room / (linked + (tiles ? count : 0)));
    for (uint32_t pane = 0; pane < count; pane++) {
        double roomy = link_count(needs, pane) * (double)ROOMY_LINK + LINK_TITLE;
        links[pane] = link_count(needs, pane) > 0 && share >= 50 ? fmin(roomy, share) : 0;
        room -= links[pane];
    }
    return tiles ? fmax(floor(room / count), 0) : 0;
}

static void place_panes(ts_layout *layout, ts_rect rest, const ts_layout_needs *needs) {
    uint32_t count = needs->pane_count > 0 ? needs->pane_count : 1;
    double each = rest.height / count - CAPTION;
    double figures = each >= 90 ? TEXT_LINE : 0;
    double flags = each >= 110 ? 16 : 0;
    double strip = each >= 420 ? 52 : each >= 170 ? 32 : 0;
    double room = rest.height + PANE_GAP;
    double gutter = GUTTER;
    for (uint32_t pane = 0; pane < count; pane++) {
        room -= PANE_GAP + CAPTION + figures + alert_height(needs, pane) + flags + strip +
                (strip > 0 ? 6 : 0) + steps_height(needs, pane);
        gutter = link_count(needs, pane) + steps_height(needs, pane) > 0 ? LINK_GUTTER : gutter;
    }
    double links[TS_MAX_PANES];
    double plot = share_plots(needs, room, links);
    for (uint32_t i = 0; i < count; i++) {
        ts_pane_layout *pane = &layout->panes[i];
        ts_cut_top(&rest, i > 0 ? PANE_GAP : 0);
        pane->caption = ts_cut_top(&rest, CAPTION);
        pane->figures = ts_cut_top(&rest, figures);
        pane->alert = ts_cut_top(&rest, alert_height(needs, i));
        ts_rect graphs = rest;
        ts_rect left = ts_cut_left(&graphs, gutter);
        pane->flags = ts_cut_top(&graphs, flags);
        pane->strip = ts_cut_top(&graphs, strip);
        ts_cut_top(&graphs, strip > 0 ? 6 : 0);
        pane->steps = ts_cut_top(&graphs, steps_height(needs, i));
        pane->plot = ts_cut_top(&graphs, plot);
        pane->link_title = ts_cut_top(&graphs, links[i] > 0 ? LINK_TITLE : 0);
        pane->links = ts_cut_top(&graphs, fmax(links[i] - LINK_TITLE, 0));
        pane->gutter = (ts_rect){left.x, pane->plot.y, left.width, pane->plot.height};
        pane->link_gutter = (ts_rect){left.x, pane->links.y, left.width, pane->links.height};
        ts_cut_top(&rest, graphs.y - rest.y);
    }
    const ts_pane_layout *last = &layout->panes[count - 1];
    layout->ruler =
        (ts_rect){last->plot.x, ts_pane_bottom(last), last->plot.width, layout->ruler.height};
}

ts_layout ts_layout_of(const ts_layout_needs *needs) {
    ts_layout layout = {0};
    ts_rect whole = needs->whole;
    ts_rect rest = {whole.x, whole.y, floor(whole.width), floor(whole.height)};
    bool network = false;
    bool faulty = false;
    for (uint32_t pane = 0; pane < needs->pane_count; pane++) {
        network |= needs->panes[pane]->trace->network != NULL;
        faulty |= alert_height(needs, pane) > 0;
    }
    layout.status = ts_cut_bottom(&rest, needs->status ? 26 : 0);
    if (needs->sidebar && needs->pane_count > 0 && rest.width >= 640) {
        place_sidebar(&layout, &rest, needs);
    }
    layout.report = ts_cut_bottom(
        &rest, floor(fmin(needs->report_height, rest.height * (needs->status ? 0.42 : 0.5))));
    if (needs->panel && needs->pane_count > 0 && rest.width >= 720) {
        place_panel(&layout, &rest, network);
    }
    layout.stage = rest;
    rest = ts_rect_inset(rest, MARGIN, 4);
    layout.header = ts_cut_top(&rest, 30);
    double needed = LEGEND_WIDTH + (faulty ? FAULT_KEYS_WIDTH : 0);
    double legend_lines = rest.width >= needed ? 1 : rest.width >= LEGEND_WIDTH * 0.6 ? 2 : 3;
    layout.legend = ts_cut_bottom(&rest, rest.height >= 220 ? legend_lines * TS_LEGEND_LINE : 0);
    layout.ruler = ts_cut_bottom(&rest, 26);
    place_panes(&layout, rest, needs);
    return layout;
}
