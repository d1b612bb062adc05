#include "viz/timeline/navigate.h"

#include "viz/network/packets.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/scroll.h"

#include <math.h>

// On a network, a click on a run or on a link also picks the packet that is there.
static void pick_packet(const ts_view *view, ts_hit *hit) {
    const ts_indexed_trace *indexed = view->panes[hit->pane];
    const ts_trace *trace = indexed->trace;
    if (!trace->network) {
        return;
    }
    if (hit->packet == TS_NONE && hit->carrier != TS_NONE && hit->cycle != TS_NONE) {
        hit->packet = ts_packet_on_carrier(trace->network, hit->carrier, hit->cycle);
    } else if (hit->packet == TS_NONE && hit->bar.index != TS_NONE) {
        uint32_t send = ts_bar_send(&indexed->bars, hit->bar);
        const ts_trace_write *write = hit->write != TS_NONE ? &trace->writes[hit->write] : NULL;
        uint32_t flight = write && hit->bar.track == TS_TRACK_WRITES
                              ? ts_bar_of(&indexed->bars, hit->bar)->start - write->send_cycle
                              : 0;
        hit->packet = ts_packet_of_send(trace->network, send, trace->sends[send].tile,
                                        write ? write->tile : TS_NONE, hit->cycle - flight);
    }
    uint32_t send = hit->packet != TS_NONE ? trace->network->packets[hit->packet].send : TS_NONE;
    if (hit->transfer == TS_NONE && send != TS_NONE && trace->network->period == 0) {
        hit->transfer = trace->sends[send].transfer;
    }
}

static void set_selection(ts_view *view, const ts_hit *hit) {
    bool had_diagnosis = view->diagnosis.rows > 0;
    bool something = hit->tile != TS_NONE || hit->fault != TS_NONE || hit->cause != TS_NONE ||
                     hit->carrier != TS_NONE || hit->packet != TS_NONE;
    view->selection = something ? *hit : ts_no_hit;
    view->diagnosis_scroll = 0;
    view->notes_scroll = 0;
    if (something) {
        pick_packet(view, &view->selection);
    }
    if (had_diagnosis || hit->fault != TS_NONE || hit->cause != TS_NONE) {
        ts_view_resize(view, view->width, view->height);
    }
}

void ts_view_clear(ts_view *view) {
    view->selection = ts_no_hit;
    view->has_cursor = view->playing = false;
    view->cursor = 0;
    view->measured = (ts_interval){0};
    view->end_count = view->notes_scroll = 0;
    ts_view_arrange(view);
}

void ts_view_fit(ts_view *view) {
    ts_axis_fit(&view->cycles);
    ts_axis_fit(&view->places);
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        ts_axis_fit(&view->links[pane]);
    }
}

void ts_view_measure(ts_view *view, ts_interval cycles) {
    cycles.end = TS_MIN(cycles.end, ts_view_end(view));
    view->measured = cycles.first < cycles.end ? cycles : (ts_interval){0};
    for (uint32_t pane = 0; pane < view->pane_count && cycles.first < cycles.end; pane++) {
        view->traffic[pane] = ts_measure_traffic(view->panes[pane], cycles);
    }
}

bool ts_view_show_chain(ts_view *view, ts_error *error) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_shown_schedule *schedule = &view->panes[pane]->schedule;
        view->chain |= ts_has_chain(schedule->machine, schedule->phase);
    }
    return view->chain || TS_FAIL(error, "%s", ts_no_chain_text);
}

void ts_view_select(ts_view *view, const ts_hit *hit) {
    set_selection(view, hit);
    if (hit->cycle != TS_NONE) {
        view->playing = false;
        view->has_cursor = true;
        view->cursor = TS_MIN(hit->cycle, ts_view_end(view));
    }
}

void ts_view_reselect(ts_view *view, const ts_hit *old, bool same_rows) {
    if (old->pane == TS_NONE) {
        return;
    }
    ts_hit hit = ts_no_hit;
    hit.pane = old->pane;
    hit.tile = old->tile < ts_view_tile_count(view) ? old->tile : TS_NONE;
    if (same_rows && old->bar.index == TS_NONE && old->control == TS_NONE) {
        hit = *old;
    } else if (same_rows && old->bar.index != TS_NONE) {
        // Runs may be cut differently in another iteration, so indices do not carry over.
        const ts_bars *bars = &view->panes[old->pane]->bars;
        ts_bar_id bar = {old->bar.track,
                         ts_bar_near(bars, old->bar.track, old->tile, old->cycle, 0)};
        hit = bar.index != TS_NONE ? ts_hit_on_bar(view, old->pane, bar, old->cycle) : hit;
    } else if (old->fault == TS_NONE &&
               old->transfer < view->panes[old->pane]->schedule.phase->transfer_count) {
        hit = ts_hit_on_transfer(view, old->pane, old->transfer);
    }
    if (same_rows) {
        set_selection(view, &hit);
    } else {
        ts_view_select(view, &hit);
    }
}

bool ts_view_has_iteration(const ts_view *view, uint32_t iteration, ts_error *error) {
    const ts_phase *phase = view->panes[0]->schedule.phase;
    return iteration < phase->iterations ||
           TS_FAIL(error, "there is no iteration %u: phase %u has %u, counted from 0", iteration,
                   phase->number, phase->iterations);
}

bool ts_view_has_cycle(const ts_view *view, uint32_t cycle, ts_error *error) {
    return cycle <= ts_view_end(view) ||
           TS_FAIL(error, "there is no cycle %u: phase %u ends in cycle %u", cycle,
                   view->panes[0]->schedule.phase->number, ts_view_end(view));
}

bool ts_view_go_to_cycle(ts_view *view, uint32_t cycle, ts_error *error) {
    if (!ts_view_has_cycle(view, cycle, error)) {
        return false;
    }
    view->playing = false;
    ts_view_set_cursor(view, cycle);
    return true;
}

uint32_t ts_view_next_line(const ts_view *view, ts_list_kind list, int step) {
    uint32_t total = TS_MAX(ts_view_list_length(view, list), 1);
    uint32_t current = ts_view_list_choice(view, list);
    if (current == TS_NONE) {
        return step > 0 ? 0 : total - 1;
    }
    return (current + (step > 0 ? 1 : total - 1)) % total;
}

void ts_view_set_cursor(ts_view *view, double cycle) {
    ts_axis *axis = &view->cycles;
    view->has_cursor = true;
    view->cursor = fmin(fmax(cycle, 0), ts_view_end(view));
    if (floor(view->cursor) + 1 <= axis->start || floor(view->cursor) >= ts_axis_end(axis)) {
        // A playing cursor turns the page; otherwise what lies either side of it matters.
        ts_axis_show(axis, view->cursor - axis->span * (view->playing ? 0.05 : 0.5), axis->span);
    }
}

void ts_view_toggle_play(ts_view *view) {
    view->playing = !view->playing;
    if (view->playing) {
        double from = view->has_cursor ? view->cursor : view->cycles.start;
        ts_view_set_cursor(view, from < ts_view_end(view) ? from : 0);
    }
}

void ts_view_advance(ts_view *view, double seconds) {
    if (view->playing) {
        ts_view_set_cursor(view, view->cursor + seconds * view->speed * view->cycles.span);
        view->playing = view->cursor < ts_view_end(view);
    }
}
