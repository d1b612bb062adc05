#include "viz/program/view.h"

#include <math.h>

uint32_t ts_program_phase_at(const ts_program *program, double cycle) {
    uint32_t low = 0;
    for (uint32_t high = program->phase_count - 1; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if ((double)program->phases[middle].start <= cycle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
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

void ts_program_view_resize(ts_program_view *view, double width, double height) {
    view->whole = (ts_rect){0, 0, width, height};
    ts_rect rest = ts_rect_inset(view->whole, 16, 10);
    view->heading = ts_cut_top(&rest, 50);
    ts_cut_left(&rest, 40);
    view->totals = ts_cut_bottom(&rest, height >= 320 ? 92 : 0);
    view->ruler = ts_cut_bottom(&rest, 28);
    view->phases = ts_cut_top(&rest, 22);
    view->plot = rest;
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

static void zoom_middle(ts_axis *axis, double factor) {
    ts_axis_zoom(axis, factor, axis->origin + axis->length / 2);
}

static bool handle_key(ts_program_view *view, int key) {
    switch (key) {
    case TS_KEY_LEFT:
    case TS_KEY_RIGHT:
        ts_axis_pan(&view->cycles, view->plot.width / (key == TS_KEY_LEFT ? -8 : 8));
        return true;
    case TS_KEY_UP:
    case TS_KEY_DOWN:
        ts_axis_pan(&view->tiles, view->plot.height / (key == TS_KEY_UP ? -8 : 8));
        return true;
    case '+':
    case '=':
    case '-':
        zoom_middle(&view->cycles, key == '-' ? 0.5 : 2);
        return true;
    case '[':
    case ']':
        zoom_middle(&view->tiles, key == '[' ? 0.5 : 2);
        return true;
    case TS_KEY_PAGE_UP:
    case TS_KEY_PAGE_DOWN:
        go_to_phase(view, key == TS_KEY_PAGE_UP ? -1 : 1);
        return true;
    case '0':
    case TS_KEY_HOME:
        ts_axis_fit(&view->cycles);
        ts_axis_fit(&view->tiles);
        return true;
    default:
        return false;
    }
}

bool ts_program_view_handle(ts_program_view *view, const ts_event *event) {
    switch (event->kind) {
    case TS_EVENT_MOVE:
        if (view->dragging) {
            ts_axis_pan(&view->cycles, view->pointer.x - event->at.x);
            ts_axis_pan(&view->tiles, view->pointer.y - event->at.y);
        }
        break;
    case TS_EVENT_PRESS:
    case TS_EVENT_RELEASE:
        view->dragging = event->kind == TS_EVENT_PRESS;
        break;
    case TS_EVENT_WHEEL:
        ts_axis_zoom(event->shift ? &view->tiles : &view->cycles, pow(1.3, event->wheel.y),
                     event->shift ? event->at.y : event->at.x);
        ts_axis_pan(&view->cycles, 40 * event->wheel.x);
        break;
    case TS_EVENT_LEAVE:
        view->pointing = false;
        return true;
    case TS_EVENT_KEY:
        return handle_key(view, event->key);
    case TS_EVENT_TICK:
        return false;
    }
    view->pointing = true;
    view->pointer = event->at;
    return true;
}
