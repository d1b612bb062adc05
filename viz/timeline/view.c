#include "viz/timeline/view.h"

#include "viz/timeline/navigate.h"
#include "viz/timeline/order.h"
#include "viz/timeline/scroll.h"

#include <math.h>

// In units.
enum {
    WIDEST_CYCLE = 96,
    TALLEST_TILE = 96,
    TALLEST_LINK = 36,
    LEAST_FOR_TWO_BANDS = 4,
    LEAST_FOR_CONTROLS = 44,
};

#define X(name, word) word,
const char *const ts_tile_order_words[] = {TS_TILE_ORDERS(X) NULL};
const char *const ts_traffic_filter_words[] = {TS_TRAFFIC_FILTERS(X) NULL};
const char *const ts_plots_words[] = {TS_PLOTS(X) NULL};
#undef X

const ts_hit ts_no_hit = {
    .pane = TS_NONE,
    .tile = TS_NONE,
    .cycle = TS_NONE,
    .bar.index = TS_NONE,
    .write = TS_NONE,
    .transfer = TS_NONE,
    .control = TS_NONE,
    .fault = TS_NONE,
    .cause = TS_NONE,
    .carrier = TS_NONE,
    .packet = TS_NONE,
};

void ts_view_init(ts_view *view, ts_arena *arena, const char *title, bool interactive) {
    *view = (ts_view){
        .arena = arena,
        .title = title,
        .interactive = interactive,
        .phase_count = 1,
        .panel = interactive,
        .sidebar = interactive,
        .cycles.max_size = WIDEST_CYCLE,
        .places.max_size = TALLEST_TILE,
        .links = {{.max_size = TALLEST_LINK}, {.max_size = TALLEST_LINK}},
        .selection = ts_no_hit,
        .speed = 0.1,
    };
    ts_view_resize(view, 1, 1);
}

uint32_t ts_view_end(const ts_view *view) {
    uint32_t end = 0;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        end = TS_MAX(end, view->panes[pane]->end);
    }
    return end;
}

uint32_t ts_view_tile_count(const ts_view *view) {
    uint32_t count = 0;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        count = TS_MAX(count, view->panes[pane]->trace->tile_count);
    }
    return count;
}

uint32_t ts_view_bound(const ts_view *view, uint32_t pane) {
    const ts_shown_schedule *own = &view->panes[pane]->schedule;
    const ts_shown_schedule *other = &view->panes[view->pane_count - 1 - pane]->schedule;
    return own->machine == other->machine ? TS_MIN(own->lower_bound, other->lower_bound)
                                          : own->lower_bound;
}

// Around a fault, the neighbours are the evidence, so they stay as they are.
bool ts_view_is_faded(const ts_view *view) {
    const ts_hit *selection = &view->selection;
    return view->chain || (selection->fault == TS_NONE &&
                           (selection->transfer != TS_NONE || selection->bar.index != TS_NONE));
}

bool ts_view_has_links(const ts_view *view) {
    bool found = false;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        found |= view->panes[pane]->loads.track_count > 0;
    }
    return found;
}

static uint32_t pane_lines(const ts_view *view, ts_list_kind list, uint32_t pane) {
    if (pane >= view->pane_count) {
        return 0;
    }
    return list == TS_LIST_CAUSES ? ts_cause_count(&view->panes[pane]->schedule)
                                  : view->panes[pane]->fault_count;
}

uint32_t ts_view_list_length(const ts_view *view, ts_list_kind list) {
    if (list == TS_LIST_PHASES) {
        return view->phases ? view->phase_count : 0;
    }
    return pane_lines(view, list, 0) + pane_lines(view, list, 1);
}

uint32_t ts_view_list_pane(const ts_view *view, ts_list_kind list, uint32_t *number) {
    uint32_t pane = *number >= pane_lines(view, list, 0);
    *number -= pane * pane_lines(view, list, 0);
    return pane;
}

uint32_t ts_view_list_choice(const ts_view *view, ts_list_kind list) {
    const ts_hit *selection = &view->selection;
    uint32_t index = list == TS_LIST_CAUSES ? selection->cause : selection->fault;
    if (list == TS_LIST_PHASES) {
        return view->phase_index;
    }
    return index == TS_NONE ? TS_NONE : index + selection->pane * pane_lines(view, list, 0);
}

// The diagnosis is set for the width that it gets, and then says how much height it needs.
static ts_layout lay_out(ts_view *view) {
    ts_layout_needs needs = {
        .whole = {0, 0, view->width, view->height},
        .panes = view->panes,
        .pane_count = view->pane_count,
        .panel = view->panel,
        .status = view->interactive,
        .sidebar = view->sidebar,
        .plots = view->plots,
    };
    for (ts_list_kind list = TS_LIST_PHASES; list <= TS_LIST_FAULTS; list++) {
        needs.list_lines[list] = ts_view_list_length(view, list);
    }
    ts_arena_free(view->diagnosis_arena);
    view->diagnosis_arena = NULL;
    view->diagnosis = (ts_diagnosis){0};
    const ts_hit *selection = &view->selection;
    if (selection->fault != TS_NONE || selection->cause != TS_NONE) {
        ts_arena *arena = view->diagnosis_arena = ts_arena_child(view->arena);
        const ts_indexed_trace *indexed = view->panes[selection->pane];
        const char *text = selection->fault != TS_NONE
                               ? ts_fault_text(arena, indexed, selection->fault)
                               : ts_cause_text(arena, indexed, selection->cause);
        double width = fmax(ts_layout_of(&needs).report.width - 2 * TS_DIAGNOSIS_MARGIN, 0);
        view->diagnosis = ts_set_diagnosis(arena, text, (uint32_t)width / TS_DIAGNOSIS_CHARACTER);
        needs.report_height = view->diagnosis.rows * TS_DIAGNOSIS_LINE + 2 * TS_DIAGNOSIS_MARGIN;
    }
    return ts_layout_of(&needs);
}

void ts_view_resize(ts_view *view, double width, double height) {
    view->width = width;
    view->height = height;
    view->layout = lay_out(view);
    ts_rect plot = view->layout.panes[0].plot;
    // A margin after the end keeps the last cycle and the bound's line clear of the edge.
    ts_axis_reshape(&view->cycles, ceil(ts_view_end(view) * 1.01) + 1, plot.x, plot.width);
    ts_axis_reshape(&view->places, view->place_count, 0, plot.height);
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        ts_axis_reshape(&view->links[pane], view->panes[pane]->loads.track_count, 0,
                        view->layout.panes[pane].links.height);
    }
    ts_view_limit_scrolling(view);
    view->revision++;
}

void ts_view_arrange(ts_view *view) {
    ts_order_tiles(view);
    ts_view_resize(view, view->width, view->height);
}

void ts_view_set_panes(ts_view *view, const ts_indexed_trace *const *panes, uint32_t count,
                       bool same_phase) {
    same_phase &= view->pane_count == count;
    ts_hit selected = view->selection;
    // Iterations share their timing and their verdict, so there a selection means what it did.
    bool same_rows =
        same_phase && selected.pane != TS_NONE &&
        view->panes[selected.pane]->schedule.rows == panes[selected.pane]->schedule.rows &&
        panes[selected.pane]->schedule.rows != NULL;
    view->every_tile &= same_phase;
    view->end_count = same_phase ? view->end_count : 0;
    view->pane_count = count;
    for (uint32_t pane = 0; pane < count; pane++) {
        view->panes[pane] = panes[pane];
    }
    view->selection = ts_no_hit;
    if (same_phase) {
        view->cursor = fmin(view->cursor, ts_view_end(view));
        ts_order_tiles(view);
        ts_view_reselect(view, &selected, same_rows);
        ts_view_resize(view, view->width, view->height);
        ts_view_measure(view, view->measured);
        return;
    }
    ts_view_clear(view);
    ts_view_fit(view);
    view->list_scroll[TS_LIST_CAUSES] = view->list_scroll[TS_LIST_FAULTS] = 0;
    ts_view_reveal_choice(view, TS_LIST_PHASES);
}

ts_interval ts_view_places(const ts_view *view) {
    return (ts_interval){(uint32_t)view->places.start,
                         (uint32_t)fmin(ceil(ts_axis_end(&view->places)), view->place_count)};
}

ts_rect ts_view_tile_rect(const ts_view *view, uint32_t pane, uint32_t tile) {
    ts_rect plot = view->layout.panes[pane].plot;
    return (ts_rect){plot.x, plot.y + ts_axis_position(&view->places, ts_view_place(view, tile)),
                     plot.width, ts_axis_size(&view->places)};
}

ts_bands ts_view_bands(const ts_view *view) {
    double height = ts_axis_size(&view->places);
    double gap = height >= 24 ? 4 : height >= 8 ? 1 : 0;
    bool has_controls =
        view->pane_count > 0 && view->panes[0]->trace->control_count +
                                        view->panes[view->pane_count - 1]->trace->control_count >
                                    0;
    double controls = has_controls && height >= LEAST_FOR_CONTROLS ? (height >= 64 ? 28 : 14) : 0;
    ts_band traffic = {floor(gap / 2), height - gap - controls};
    ts_bands bands = {
        .apart = height >= LEAST_FOR_TWO_BANDS,
        .controls = {traffic.top + traffic.height, controls},
    };
    ts_band sends = traffic;
    ts_band receives = traffic;
    if (view->filter == TS_SHOW_SENDS) {
        receives.height = 0;
    } else if (view->filter == TS_SHOW_RECEIVES) {
        sends.height = 0;
    } else if (bands.apart) {
        sends.height = receives.height = traffic.height / 2;
        receives.top += sends.height;
    }
    bands.tracks[TS_TRACK_SENDS] = bands.tracks[TS_TRACK_LENDS] = sends;
    bands.tracks[TS_TRACK_WRITES] = receives;
    return bands;
}

ts_rect ts_view_band_rect(const ts_view *view, uint32_t pane, uint32_t tile, ts_band band,
                          double from, double to) {
    const double margin = 16;
    ts_rect whole = ts_view_tile_rect(view, pane, tile);
    double low = whole.x - margin;
    double high = ts_rect_right(whole) + margin;
    double left = fmin(fmax(ts_axis_position(&view->cycles, from), low), high);
    double right = fmin(fmax(ts_axis_position(&view->cycles, to), low), high);
    return (ts_rect){left, whole.y + band.top, right - left, band.height};
}
