#include "viz/timeline/hit.h"

#include "viz/timeline/map.h"

#include <math.h>

// In units.
enum {
    BAR_REACH = 3,
    MARK_REACH = 7,
    THIN_TILE = 24,
};

// A write that takes the item which a send sends in a cycle.
static uint32_t write_of_item(const ts_trace *trace, const ts_trace_send *send, uint32_t cycle) {
    for (uint32_t i = 0; i < send->link_count; i++) {
        uint32_t index = trace->links[send->first_link + i];
        ts_interval left = ts_write_departure(trace, &trace->writes[index]);
        if (cycle >= left.first && cycle < left.end) {
            return index;
        }
    }
    return TS_NONE;
}

ts_hit ts_hit_on_bar(const ts_view *view, uint32_t pane, ts_bar_id bar, double cycle) {
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_trace_send *send = &indexed->trace->sends[ts_bar_send(&indexed->bars, bar)];
    const ts_bar *run = ts_bar_of(&indexed->bars, bar);
    ts_hit hit = ts_no_hit;
    hit.pane = pane;
    hit.bar = bar;
    hit.tile = ts_bar_tile(&indexed->bars, bar);
    hit.cycle = (uint32_t)fmin(fmax(cycle, run->start), run->end - 1);
    hit.write =
        bar.track == TS_TRACK_WRITES ? bar.index : write_of_item(indexed->trace, send, hit.cycle);
    if (hit.write != TS_NONE) {
        hit.transfer = indexed->trace->writes[hit.write].transfer;
    }
    return hit;
}

bool ts_fault_is_marked(const ts_view *view, uint32_t pane, const ts_fault *fault) {
    return ts_view_place(view, fault->tile) != TS_NONE &&
           ts_fault_applies(view->panes[pane], fault);
}

ts_point ts_fault_point(const ts_view *view, uint32_t pane, const ts_fault *fault) {
    ts_bands bands = ts_view_bands(view);
    double cycle = ts_fault_cycle(view->panes[pane], fault) + 0.5;
    double top = ts_view_tile_rect(view, pane, fault->tile).y;
    return (ts_point){ts_axis_position(&view->cycles, cycle), top + bands.controls.top / 2};
}

ts_band ts_control_band(const ts_bands *bands, ts_control_kind kind) {
    ts_band band = bands->controls;
    if (band.height >= 28) {
        band.height /= 2;
        band.top += ts_is_xpic(kind) ? 0 : band.height;
    }
    return band;
}

static bool band_holds(ts_band band, double depth) {
    return depth >= band.top && depth < band.top + band.height;
}

static uint32_t fault_near(const ts_view *view, uint32_t pane, ts_point point) {
    const ts_indexed_trace *indexed = view->panes[pane];
    uint32_t nearest = TS_NONE;
    double reach = MARK_REACH;
    for (uint32_t i = 0; i < indexed->fault_count; i++) {
        const ts_fault *fault = &indexed->schedule.verdict.faults[i];
        if (ts_fault_is_marked(view, pane, fault)) {
            ts_point mark = ts_fault_point(view, pane, fault);
            double distance = fmax(fabs(mark.x - point.x), fabs(mark.y - point.y));
            nearest = distance < reach ? i : nearest;
            reach = fmin(reach, distance);
        }
    }
    return nearest;
}

static uint32_t control_near(const ts_view *view, const ts_hit *hit, double cycle, double depth) {
    const ts_trace *trace = view->panes[hit->pane]->trace;
    ts_bands bands = ts_view_bands(view);
    double reach = fmax(MARK_REACH / ts_axis_size(&view->cycles), 0.5);
    ts_interval near = ts_controls_between(trace, hit->tile, cycle - reach - 1, cycle + reach);
    uint32_t nearest = TS_NONE;
    for (uint32_t i = near.first; i < near.end; i++) {
        double distance = fabs(trace->controls[i].cycle + 0.5 - cycle);
        if (distance <= reach &&
            band_holds(ts_control_band(&bands, trace->controls[i].kind), depth)) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

static ts_bar_id bar_near(const ts_view *view, const ts_hit *hit, double cycle, double depth) {
    const ts_bars *bars = &view->panes[hit->pane]->bars;
    ts_bands bands = ts_view_bands(view);
    // A bar under the pointer beats a near one. Where bands are thin, so does one on another band.
    bool thin = ts_axis_size(&view->places) < THIN_TILE;
    const double reaches[] = {0, BAR_REACH / ts_axis_size(&view->cycles)};
    ts_bar_id found = ts_no_hit.bar;
    for (size_t i = 0; i < TS_COUNT(reaches) && found.index == TS_NONE; i++) {
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            ts_bar_id near = {track, ts_bar_near(bars, track, hit->tile, cycle, reaches[i])};
            if (near.index != TS_NONE && band_holds(bands.tracks[track], depth)) {
                return near;
            }
            if (near.index != TS_NONE && thin && bands.tracks[track].height > 0) {
                found = near;
            }
        }
    }
    return found;
}

static uint32_t tile_at_height(const ts_view *view, uint32_t pane, double y) {
    double place = ts_axis_value(&view->places, y - view->layout.panes[pane].plot.y);
    return place < view->place_count ? view->tile_at[(uint32_t)place] : TS_NONE;
}

// Where several tiles share the pointer's pixel, any of them that has a bar there is hit.
static ts_hit hit_in_plot(const ts_view *view, ts_hit hit, ts_point point) {
    double cycle = ts_axis_value(&view->cycles, point.x);
    double step = ts_axis_size(&view->places);
    ts_hit other = hit;
    for (uint32_t i = 0; i == 0 || i * step < 1; i++) {
        double y = point.y + i * step;
        other.tile = tile_at_height(view, hit.pane, y);
        if (other.tile == TS_NONE) {
            break;
        }
        double depth = y - ts_view_tile_rect(view, hit.pane, other.tile).y;
        ts_bar_id bar = bar_near(view, &other, cycle, fmin(fmax(depth, 0), step * 0.999));
        if (bar.index != TS_NONE) {
            return ts_hit_on_bar(view, hit.pane, bar, cycle);
        }
        hit.control = control_near(view, &other, cycle, depth);
    }
    if (hit.control != TS_NONE) {
        hit.cycle = view->panes[hit.pane]->trace->controls[hit.control].cycle;
    }
    return hit;
}

static ts_hit hit_on_links(const ts_view *view, uint32_t pane, ts_point point) {
    const ts_loads *loads = &view->panes[pane]->loads;
    ts_rect links = view->layout.panes[pane].links;
    double track = ts_axis_value(&view->links[pane], point.y - links.y);
    ts_hit hit = ts_no_hit;
    if (track >= loads->track_count) {
        return hit;
    }
    hit.pane = pane;
    hit.carrier = loads->tracks[(uint32_t)track];
    if (point.x >= links.x) {
        hit.cycle = (uint32_t)ts_axis_value(&view->cycles, point.x);
        ts_use_walk walk = ts_uses_between(loads, hit.carrier, hit.cycle, hit.cycle + 1.0);
        hit.packet = ts_next_use(&walk) ? walk.use->packet : TS_NONE;
    }
    return hit;
}

static ts_hit hit_in_pane(const ts_view *view, uint32_t pane, ts_point point) {
    const ts_pane_layout *parts = &view->layout.panes[pane];
    if (ts_rect_contains(parts->links, point) || ts_rect_contains(parts->link_gutter, point)) {
        return hit_on_links(view, pane, point);
    }
    bool in_plot = ts_rect_contains(parts->plot, point);
    ts_hit hit = ts_no_hit;
    if (in_plot || ts_rect_contains(parts->gutter, point)) {
        hit.tile = tile_at_height(view, pane, point.y);
    }
    if ((in_plot && hit.tile != TS_NONE) || ts_rect_contains(parts->strip, point) ||
        ts_rect_contains(parts->steps, point)) {
        hit.cycle = (uint32_t)ts_axis_value(&view->cycles, point.x);
    }
    if (hit.tile == TS_NONE && hit.cycle == TS_NONE) {
        return hit;
    }
    hit.pane = pane;
    if (!in_plot) {
        return hit;
    }
    hit.fault = fault_near(view, pane, point);
    return hit.fault != TS_NONE ? ts_hit_on_fault(view, pane, hit.fault)
                                : hit_in_plot(view, hit, point);
}

ts_hit ts_hit_on_fault(const ts_view *view, uint32_t pane, uint32_t index) {
    const ts_fault *fault = &view->panes[pane]->schedule.verdict.faults[index];
    ts_hit hit = ts_no_hit;
    hit.pane = pane;
    hit.fault = index;
    hit.tile = fault->tile < ts_view_tile_count(view) ? fault->tile : TS_NONE;
    hit.cycle = ts_fault_cycle(view->panes[pane], fault);
    hit.transfer = fault->transfer < view->panes[pane]->schedule.phase->transfer_count
                       ? fault->transfer
                       : TS_NONE;
    return hit;
}

ts_hit ts_view_hit(const ts_view *view, ts_point point) {
    ts_hit hit = ts_no_hit;
    for (uint32_t pane = 0; pane < view->pane_count && hit.pane == TS_NONE; pane++) {
        hit = hit_in_pane(view, pane, point);
    }
    if (view->pane_count > 0 && ts_rect_contains(view->layout.ruler, point)) {
        hit.pane = ts_view_active_pane(view);
        hit.cycle = (uint32_t)ts_axis_value(&view->cycles, point.x);
    }
    return ts_rect_contains(view->layout.map, point) ? ts_map_hit(view, point) : hit;
}

ts_hit ts_hit_on_transfer(const ts_view *view, uint32_t pane, uint32_t transfer) {
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_trace_write *first = NULL;
    for (uint32_t i = ts_first_write(indexed, transfer); i != TS_NONE; i = indexed->next_write[i]) {
        const ts_trace_write *write = &indexed->trace->writes[i];
        first = !first || write->send_cycle < first->send_cycle ? write : first;
    }
    ts_hit hit = ts_no_hit;
    hit.pane = pane;
    hit.tile = indexed->schedule.phase->transfers[transfer].source;
    if (first) {
        hit =
            ts_hit_on_bar(view, pane, (ts_bar_id){TS_TRACK_SENDS, first->send}, first->send_cycle);
        hit.write = (uint32_t)(first - indexed->trace->writes);
    }
    hit.transfer = transfer;
    return hit;
}
