#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>
#include <string.h>

const ts_key_help ts_timeline_keys[] = {
    {NULL, "Zoom and pan"},
    {"wheel  +  -", "zoom about the pointer"},
    {"Shift+wheel  x  X", "zoom the cycles"},
    {"Ctrl+wheel  y  Y", "zoom the tiles"},
    {"right drag", "zoom to a box"},
    {"drag  arrows", "pan; with Shift, by a page"},
    {"0  Home", "show everything"},
    {NULL, "Select"},
    {"click", "select a transfer or a tile"},
    {"t  g  j", "go to a tile, transfer or cycle"},
    {"f  F", "next and previous fault"},
    {"c", "the chain of waits"},
    {"Esc", "select nothing"},
    {NULL, "Cursor"},
    {"space", "play or pause"},
    {",  .", "step one cycle"},
    {"<  >", "step ten cycles"},
    {"[  ]", "play slower or faster"},
    {"drag the ruler", "move the cursor"},
    {"End", "go to the last cycle"},
    {NULL, "Schedule"},
    {"n  N  PgDn  PgUp", "next and previous phase"},
    {"i  I", "next and previous iteration"},
    {"p  P", "next and previous policy"},
    {"#  @  e", "type a phase, iteration or policy"},
    {NULL, "Show"},
    {"o", "sort by number, load or finish"},
    {"v", "all traffic, sends or receives"},
    {"d", "the die and the notes"},
};

const uint32_t ts_timeline_key_count = TS_COUNT(ts_timeline_keys);

static const double zoom_step = 1.6;

// Steps through 0 to count - 1, and round again.
static uint32_t step_round(uint32_t index, int step, uint32_t count) {
    return (index + (step > 0 ? 1 : count - 1)) % count;
}

// Keys zoom about the pointer if it is on a plot, else about the cursor or the selected tile if
// that is in view, else about the middle.
static double zoom_centre(const ts_axis *axis, bool pointed, double pointer, double marked) {
    bool in_view = marked >= axis->start && marked <= ts_axis_end(axis);
    return pointed   ? pointer
           : in_view ? ts_axis_position(axis, marked)
                     : axis->origin + axis->length / 2;
}

static uint32_t pointed_pane(const ts_view *view) {
    for (uint32_t pane = 0; pane < view->pane_count && view->has_pointer; pane++) {
        if (ts_rect_contains(view->layout.panes[pane].plot, view->pointer)) {
            return pane;
        }
    }
    return TS_NONE;
}

static void zoom_cycles(ts_timeline *timeline, int step) {
    ts_view *view = &timeline->view;
    ts_axis_zoom(&view->cycles, pow(zoom_step, step),
                 zoom_centre(&view->cycles, pointed_pane(view) != TS_NONE, view->pointer.x,
                             view->has_cursor ? floor(view->cursor) + 0.5 : -1));
}

static void zoom_tiles(ts_timeline *timeline, int step) {
    ts_view *view = &timeline->view;
    uint32_t pane = pointed_pane(view);
    uint32_t tile = view->selection.tile;
    double depth = pane != TS_NONE ? view->pointer.y - view->layout.panes[pane].plot.y : 0;
    ts_axis_zoom(&view->places, pow(zoom_step, step),
                 zoom_centre(&view->places, pane != TS_NONE, depth,
                             tile != TS_NONE ? view->place_of[tile] + 0.5 : -1));
}

static void zoom_both(ts_timeline *timeline, int step) {
    zoom_cycles(timeline, step);
    zoom_tiles(timeline, step);
}

// A step is an eighth of the view.
static void pan_cycles(ts_timeline *timeline, int step) {
    ts_axis_pan(&timeline->view.cycles, timeline->view.cycles.length * step / 8);
}

static void pan_tiles(ts_timeline *timeline, int step) {
    ts_axis_pan(&timeline->view.places, timeline->view.places.length * step / 8);
}

static void step_cursor(ts_timeline *timeline, int step) {
    ts_view *view = &timeline->view;
    view->playing = false;
    ts_view_set_cursor(view,
                       view->has_cursor ? floor(view->cursor) + step : ceil(view->cycles.start));
}

static void change_speed(ts_timeline *timeline, int step) {
    ts_view *view = &timeline->view;
    view->speed = fmin(fmax(view->speed * pow(2, step), 0.1 / 64), 0.1 * 16);
    ts_timeline_say(timeline, "The cursor crosses the view in %.3g seconds", 1 / view->speed);
}

static void step_phase(ts_timeline *timeline, int step) {
    if (timeline->provider->phase_count == 1) {
        ts_timeline_say(timeline, "There is no other phase");
        return;
    }
    ts_timeline_want_phase(
        timeline, step_round(timeline->wanted.phase_index, step, timeline->provider->phase_count));
}

static void step_iteration(ts_timeline *timeline, int step) {
    uint32_t count = timeline->view.panes[0]->schedule.phase->iterations;
    if (timeline->wanted.phase_index != timeline->shown.phase_index) {
        return; // the phase that is on its way has iterations of its own
    }
    if (count == 1) {
        ts_timeline_say(timeline, "This phase has one iteration");
        return;
    }
    uint32_t from = timeline->wanted.iteration != TS_NONE ? timeline->wanted.iteration
                                                          : timeline->shown.iteration;
    ts_timeline_want_iteration(timeline, step_round(from, step, count));
}

// The provider's own schedule comes before its first policy.
static void step_policy(ts_timeline *timeline, int step) {
    const ts_provider *provider = timeline->provider;
    uint32_t current = 0;
    for (uint32_t i = 0; i < provider->policy_count; i++) {
        current = strcmp(provider->policies[i], timeline->wanted.policy) == 0 ? i + 1 : current;
    }
    uint32_t next = step_round(current, step, provider->policy_count + 1);
    ts_timeline_want_policy(timeline, next > 0 ? provider->policies[next - 1] : "");
}

static void step_fault(ts_timeline *timeline, int step) {
    ts_error error;
    if (!ts_timeline_go_to_fault(timeline, ts_view_next_fault(&timeline->view, step), &error)) {
        ts_timeline_complain(timeline, &error);
    }
}

// Pairs of keys that go back and forth.
static const struct {
    int back, forth;
    void (*act)(ts_timeline *timeline, int step);
    int size, shifted_size;
} steppers[] = {
    {'-', '+', zoom_both, 1, 1},
    {'_', '=', zoom_both, 1, 1},
    {'X', 'x', zoom_cycles, 1, 1},
    {'Y', 'y', zoom_tiles, 1, 1},
    {TS_KEY_LEFT, TS_KEY_RIGHT, pan_cycles, 1, 8},
    {TS_KEY_UP, TS_KEY_DOWN, pan_tiles, 1, 8},
    {',', '.', step_cursor, 1, 1},
    {'<', '>', step_cursor, 10, 10},
    {'[', ']', change_speed, 1, 1},
    {'N', 'n', step_phase, 1, 1},
    {TS_KEY_PAGE_UP, TS_KEY_PAGE_DOWN, step_phase, 1, 1},
    {'I', 'i', step_iteration, 1, 1},
    {'P', 'p', step_policy, 1, 1},
    {'F', 'f', step_fault, 1, 1},
};

static uint32_t next_word(const char *const *words, uint32_t index) {
    return words[index + 1] ? index + 1 : 0;
}

static bool single_key(ts_timeline *timeline, int key) {
    ts_view *view = &timeline->view;
    switch (key) {
    case '0':
    case TS_KEY_HOME:
        ts_axis_fit(&view->cycles);
        ts_axis_fit(&view->places);
        return true;
    case TS_KEY_END:
        ts_view_set_cursor(view, ts_view_end(view));
        return true;
    case ' ':
        ts_view_toggle_play(view);
        return true;
    case 'c':
        view->chain = !view->chain;
        return true;
    case TS_KEY_ESCAPE:
        view->selection = ts_no_hit;
        view->chain = view->has_cursor = view->playing = false;
        view->cursor = 0;
        return true;
    case 'o':
        view->order = next_word(ts_tile_order_words, view->order);
        break;
    case 'v':
        view->filter = next_word(ts_traffic_filter_words, view->filter);
        break;
    case 'd':
        view->panel = !view->panel;
        break;
    default:
        return false;
    }
    ts_view_arrange(view, timeline->arena);
    return true;
}

bool ts_timeline_key(ts_timeline *timeline, const ts_event *event) {
    if (!ts_loader_waiting(timeline->loader)) {
        ts_timeline_say(timeline, "%s", "");
    }
    for (size_t i = 0; i < TS_COUNT(steppers); i++) {
        if (event->key == steppers[i].back || event->key == steppers[i].forth) {
            int size = event->shift ? steppers[i].shifted_size : steppers[i].size;
            steppers[i].act(timeline, event->key == steppers[i].forth ? size : -size);
            return true;
        }
    }
    return single_key(timeline, event->key);
}
