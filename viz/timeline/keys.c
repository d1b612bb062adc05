#include "viz/scene/steering.h"
#include "viz/timeline/address.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>
#include <string.h>

const ts_key_help ts_timeline_keys[] = {
    TS_STEERING_KEYS,
    {"right drag", "zoom to a box"},
    {"Shift+drag", "measure a range of cycles"},
    {"h  z  m", "let a drag pan, zoom or measure"},
    {NULL, "Select"},
    {"click", "select a transfer, tile or packet"},
    {"t  g  j  k", "go to a tile, transfer, cycle, packet"},
    {"K", "the slowest packet"},
    {"a  A", "find an address; its next access"},
    {"f  F", "next and previous fault"},
    {"u  U", "next and previous cause"},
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
    {"F5  r", "read the files again"},
    {NULL, "Show"},
    {"o", "sort by number, load or finish"},
    {"v", "all traffic, sends or receives"},
    {"w", "a network's tiles, links or both"},
    {"d  l", "the map and the notes; the lists"},
};

const uint32_t ts_timeline_key_count = TS_COUNT(ts_timeline_keys);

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

// The keys act on the links if the pointer is on them, or if there is no plot of tiles.
static bool steer(ts_view *view, const ts_event *event) {
    ts_plot_place pointed =
        ts_plot_at(view, view->has_pointer ? view->pointer : (ts_point){-1, -1});
    bool on_plot = pointed.down && view->pointer.x >= view->cycles.origin;
    uint32_t place = ts_view_place(view, view->selection.tile);
    ts_steering plot = {&view->cycles,
                        view->layout.panes[0].plot.height > 0 ? &view->places : &view->links[0],
                        {0, 0}};
    plot.down = on_plot ? pointed.down : plot.down;
    plot.about.x = zoom_centre(plot.across, on_plot, view->pointer.x,
                               view->has_cursor ? floor(view->cursor) + 0.5 : -1);
    plot.about.y = zoom_centre(plot.down, on_plot, view->pointer.y - pointed.rect.y,
                               place != TS_NONE && plot.down == &view->places ? place + 0.5 : -1);
    return ts_steer_key(plot, event);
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
    uint32_t count = timeline->view.phase_count;
    bool same_list = timeline->wanted_inputs == timeline->inputs;
    if (count == 1) {
        ts_timeline_say(timeline, "There is no other phase");
        return;
    }
    uint32_t from = same_list ? timeline->wanted.phase_index : timeline->shown.phase_index;
    ts_timeline_want_phase(timeline, step_round(from, step, count));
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
    const ts_provider *provider = &timeline->inputs->provider;
    uint32_t current = 0;
    for (uint32_t i = 0; i < provider->policy_count; i++) {
        current = strcmp(provider->policies[i], timeline->wanted.policy) == 0 ? i + 1 : current;
    }
    uint32_t next = step_round(current, step, provider->policy_count + 1);
    ts_timeline_want_policy(timeline, next > 0 ? provider->policies[next - 1] : "");
}

static void step_line(ts_timeline *timeline, ts_list_kind list, int step) {
    ts_error error;
    if (!ts_timeline_choose(timeline, list, ts_view_next_line(&timeline->view, list, step),
                            &error)) {
        ts_timeline_complain(timeline, &error);
    }
}

static void step_fault(ts_timeline *timeline, int step) {
    step_line(timeline, TS_LIST_FAULTS, step);
}

static void step_cause(ts_timeline *timeline, int step) {
    step_line(timeline, TS_LIST_CAUSES, step);
}

// Pairs of keys that go back and forth.
static const struct {
    int back, forth;
    void (*act)(ts_timeline *timeline, int step);
    int size;
} steppers[] = {
    {',', '.', step_cursor, 1},
    {'<', '>', step_cursor, 10},
    {'[', ']', change_speed, 1},
    {'N', 'n', step_phase, 1},
    {TS_KEY_PAGE_UP, TS_KEY_PAGE_DOWN, step_phase, 1},
    {'I', 'i', step_iteration, 1},
    {'P', 'p', step_policy, 1},
    {'F', 'f', step_fault, 1},
    {'U', 'u', step_cause, 1},
};

static uint32_t next_word(const char *const *words, uint32_t index) {
    return words[index + 1] ? index + 1 : 0;
}

// Those that change what is shown, and how.
static bool arranging_key(ts_view *view, int key) {
    switch (key) {
    case 'o':
        view->order = next_word(ts_tile_order_words, view->order);
        view->end_count = 0;
        break;
    case 'v':
        view->filter = next_word(ts_traffic_filter_words, view->filter);
        break;
    case 'w':
        view->plots = next_word(ts_plots_words, view->plots);
        break;
    case 'd':
        view->panel = !view->panel;
        break;
    case 'l':
        view->sidebar = !view->sidebar;
        break;
    default:
        return false;
    }
    ts_view_arrange(view);
    return true;
}

static bool find_next_access(ts_timeline *timeline, ts_error *error) {
    return timeline->has_sought
               ? ts_view_go_to_address(&timeline->view, timeline->sought, true, error)
               : TS_FAIL(error, "no address has been searched for yet");
}

static bool single_key(ts_timeline *timeline, int key) {
    ts_view *view = &timeline->view;
    ts_error error;
    bool done = true;
    switch (key) {
    case '0':
    case TS_KEY_HOME:
        ts_view_fit(view);
        break;
    case TS_KEY_END:
        ts_view_set_cursor(view, ts_view_end(view));
        break;
    case ' ':
        ts_view_toggle_play(view);
        break;
    case 'c':
        if (view->chain) {
            view->chain = false;
        } else {
            done = ts_view_show_chain(view, &error);
        }
        break;
    case 'A':
        done = find_next_access(timeline, &error);
        break;
    case 'K':
        done = ts_view_go_to_packet(view, TS_NONE, &error);
        break;
    case 'h':
    case 'z':
    case 'm':
        timeline->tool = key == 'h' ? TS_DRAG_PAN : key == 'z' ? TS_DRAG_BOX : TS_DRAG_MEASURE;
        break;
    case 'r':
    case TS_KEY_F5:
        ts_timeline_reload(timeline, NULL);
        break;
    case TS_KEY_ESCAPE:
        view->chain = false;
        ts_view_clear(view);
        break;
    default:
        return arranging_key(view, key);
    }
    if (!done) {
        ts_timeline_complain(timeline, &error);
    }
    return true;
}

bool ts_timeline_key(ts_timeline *timeline, const ts_event *event) {
    if (!ts_loader_waiting(timeline->loader)) {
        ts_timeline_say(timeline, "%s", "");
    }
    for (size_t i = 0; i < TS_COUNT(steppers); i++) {
        if (event->key == steppers[i].back || event->key == steppers[i].forth) {
            int size = steppers[i].size;
            steppers[i].act(timeline, event->key == steppers[i].forth ? size : -size);
            return true;
        }
    }
    return single_key(timeline, event->key) || steer(&timeline->view, event);
}
