#include "viz/program/view.h"

#include "sim/base/search.h"
#include "viz/scene/steering.h"

#include <math.h>

uint32_t ts_program_phase_at(const ts_program *program, double cycle) {
    uint32_t next = 0;
    TS_FIRST_WHERE(next, 1, program->phase_count, (double)program->phases[next].start > cycle);
    return next - 1;
}

bool ts_program_hit_at(const ts_program_view *view, ts_point at, ts_program_hit *hit) {
    const ts_program *program = view->program;
    double cycle = ts_axis_value(&view->cycles, at.x);
    double tile = ts_axis_value(&view->tiles, at.y);
    if (!ts_rect_contains(view->plot, at) || cycle >= (double)program->time.total ||
        tile >= program->tile_count) {
        return false;
    }
    hit->phase = &program->phases[ts_program_phase_at(program, cycle)];
    hit->run = (uint32_t)((cycle - (double)hit->phase->start) / (double)hit->phase->run_cycles);
    hit->tile = (uint32_t)tile;
    return true;
}

static bool same_carrier(const ts_link_use *a, const ts_link_use *b) {
    return a->kind == b->kind && a->from == b->from && a->to == b->to;
}

const ts_link_use *ts_program_link_use(const ts_program_phase *phase, const ts_link_use *carrier) {
    for (uint32_t i = 0; phase->usage && i < phase->usage->carrier_count; i++) {
        if (same_carrier(&phase->usage->carriers[i], carrier)) {
            return &phase->usage->carriers[i];
        }
    }
    return NULL;
}

void ts_program_find_carriers(ts_program_view *view) {
    for (uint32_t p = 0; p < view->program->phase_count; p++) {
        const ts_chips_usage *usage = view->program->phases[p].usage;
        for (uint32_t i = 0; usage && i < usage->carrier_count; i++) {
            bool wanted = usage->carriers[i].busy > 0;
            for (uint32_t j = 0; j < view->carriers.count; j++) {
                wanted &= !same_carrier(&view->carriers.items[j], &usage->carriers[i]);
            }
            if (wanted) {
                *TS_PUSH(view->arena, &view->carriers) = usage->carriers[i];
            }
        }
    }
}

void ts_program_view_resize(ts_program_view *view, double width, double height) {
    view->whole = (ts_rect){0, 0, width, height};
    ts_rect rest = ts_rect_inset(view->whole, 16, 10);
    view->heading = ts_cut_top(&rest, 50);
    uint32_t links = view->carriers.count;
    view->gutter = ts_cut_left(&rest, links > 0 ? TS_PROGRAM_LINK_GUTTER : TS_PROGRAM_GUTTER);
    view->totals = ts_cut_bottom(&rest, height >= 320 ? 92 : 0);
    view->ruler = ts_cut_bottom(&rest, 28);
    view->phases = ts_cut_top(&rest, 22);
    view->link_plot = ts_cut_bottom(&rest, floor(fmin(14.0 * links, rest.height * 0.45)));
    ts_cut_bottom(&rest, links > 0 ? 8 : 0);
    view->plot = rest;
    view->links.max_size = fmax(view->link_plot.height, 1);
    ts_axis_reshape(&view->links, links, view->link_plot.y, view->link_plot.height);
    view->cycles.max_size = 8;
    view->tiles.max_size = fmax(rest.height, 1);
    ts_axis_reshape(&view->cycles, fmax((double)view->program->time.total, 1), rest.x, rest.width);
    ts_axis_reshape(&view->tiles, view->program->tile_count, rest.y, rest.height);
}

// Shows one run of the next phase, or the previous, that takes any time. From the whole program it
// goes to the first or the last.
static void go_to_phase(ts_program_view *view, int step) {
    const ts_program *program = view->program;
    int64_t count = program->phase_count;
    int64_t at = ts_program_phase_at(program, view->cycles.start + view->cycles.span / 2);
    if (view->cycles.span >= view->cycles.extent) {
        at = step > 0 ? -1 : count;
    }
    for (at += step; at >= 0 && at < count; at += step) {
        const ts_program_phase *phase = &program->phases[at];
        if (phase->time.total) {
            double margin = (double)phase->run_cycles / 20;
            ts_axis_show(&view->cycles, (double)phase->start - margin,
                         (double)phase->run_cycles + 2 * margin);
            return;
        }
    }
}

static bool handle_key(ts_program_view *view, ts_steering plot, ts_event event) {
    int key = event.key;
    if (key == TS_KEY_PAGE_UP || key == 'N' || key == TS_KEY_PAGE_DOWN || key == 'n') {
        go_to_phase(view, key == TS_KEY_PAGE_UP || key == 'N' ? -1 : 1);
        return true;
    }
    event.key = key == ']' ? 'y' : key == '[' ? 'Y' : key;
    bool pointed = view->pointing && ts_rect_contains(view->plot, view->pointer);
    plot.about = pointed ? view->pointer
                         : (ts_point){view->plot.x + view->plot.width / 2,
                                      view->plot.y + view->plot.height / 2};
    return ts_steer_key(plot, &event);
}

bool ts_program_view_handle(ts_program_view *view, const ts_event *event) {
    ts_steering plot = {&view->cycles, &view->tiles, event->at};
    switch (event->kind) {
    case TS_EVENT_MOVE:
        if (view->dragging) {
            ts_steer_drag(plot, view->pointer, event->at);
        }
        break;
    case TS_EVENT_PRESS:
    case TS_EVENT_RELEASE:
        view->dragging = event->kind == TS_EVENT_PRESS;
        break;
    case TS_EVENT_WHEEL:
        plot.across = event->at.x < view->plot.x ? NULL : plot.across;
        plot.down =
            ts_rect_contains((ts_rect){0, view->plot.y, INFINITY, view->plot.height}, event->at)
                ? plot.down
                : NULL;
        ts_steer_wheel(plot, event);
        break;
    case TS_EVENT_LEAVE:
        view->pointing = false;
        return true;
    case TS_EVENT_KEY:
        return handle_key(view, plot, *event);
    case TS_EVENT_TICK:
    case TS_EVENT_DROP:
        return false;
    }
    view->pointing = true;
    view->pointer = event->at;
    return true;
}
