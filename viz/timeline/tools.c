// The timeline's toolbar and menus. Each button types keys that keys.c and prompt.c take.
#include "viz/scene/steering.h"
#include "viz/timeline/session.h"

#include <string.h>

enum {
    PHASE_MENU = 1,
    ITERATION_MENU,
    POLICY_MENU,
    FIND_MENU,
    VIEW_MENU,
};

enum {
    MOST_CHOICES = 60 // in a menu of phases or iterations; the others are typed
};

typedef struct {
    const ts_timeline *timeline;
    const ts_view *view;
    ts_arena *arena;
    ts_tools *tools;
} maker;

static void add(const maker *m, ts_tool tool) {
    *TS_PUSH(m->arena, m->tools) = tool;
}

// The choices around the current one.
static ts_interval choices_near(uint32_t current, uint32_t count) {
    uint32_t end = TS_MIN(TS_MAX(current + MOST_CHOICES / 2, MOST_CHOICES), count);
    return (ts_interval){end - TS_MIN(end, MOST_CHOICES), end};
}

static void add_phases(const maker *m) {
    const ts_view *view = m->view;
    ts_interval near = choices_near(view->phase_index, view->phase_count);
    for (uint32_t i = near.first; i < near.end; i++) {
        const ts_phase_summary *phase = &view->phases[i];
        add(m,
            (ts_tool){ts_format(m->arena, "%u   %s", phase->number,
                                phase->judged ? ts_status_name(ts_summary_status(phase)) : ""),
                      ts_format(m->arena, "#%u\n", phase->number), .on = i == view->phase_index});
    }
    if (view->phase_count > MOST_CHOICES) {
        add(m, (ts_tool){"Another…", "#", .apart = true});
    }
}

static void add_iterations(const maker *m) {
    uint32_t count = m->view->panes[0]->schedule.phase->iterations;
    uint32_t current = m->view->panes[0]->trace->iteration;
    ts_interval near = choices_near(current, count);
    for (uint32_t i = near.first; i < near.end; i++) {
        add(m, (ts_tool){ts_format(m->arena, "%u", i), ts_format(m->arena, "@%u\n", i),
                         .on = i == current});
    }
    if (count > MOST_CHOICES) {
        add(m, (ts_tool){"Another…", "@", .apart = true});
    }
}

static void add_policies(const maker *m) {
    const ts_provider *provider = &m->timeline->inputs->provider;
    const char *current = m->timeline->shown.policy;
    add(m, (ts_tool){provider->names[0], "e\n", .on = current[0] == '\0'});
    for (uint32_t i = 0; i < provider->policy_count; i++) {
        const char *name = provider->policies[i];
        add(m, (ts_tool){name, ts_format(m->arena, "e%s\n", name), .on = strcmp(name, current) == 0,
                         .apart = i == 0});
    }
}

static void add_searches(const maker *m) {
    bool packets = false;
    for (uint32_t pane = 0; pane < m->view->pane_count; pane++) {
        const ts_network_trace *network = m->view->panes[pane]->trace->network;
        packets |= network && network->packet_count > 0;
    }
    bool faultless = ts_view_list_length(m->view, TS_LIST_FAULTS) == 0;
    add(m, (ts_tool){.label = "Tile…", .keys = "t"});
    add(m, (ts_tool){.label = "Transfer…", .keys = "g"});
    add(m, (ts_tool){.label = "Cycle…", .keys = "j"});
    add(m, (ts_tool){"Address…", "a", .apart = true});
    add(m, (ts_tool){"Its next access", "A", .disabled = !m->timeline->has_sought});
    add(m, (ts_tool){"Packet…", "k", .disabled = !packets, .apart = true});
    add(m, (ts_tool){"The slowest packet", "K", .disabled = !packets});
    add(m, (ts_tool){"Next fault", "f", .disabled = faultless, .apart = true});
    add(m, (ts_tool){"Previous fault", "F", .disabled = faultless});
}

// A key steps through some words. Each line presses it as often as leads to its own.
static void add_words(const maker *m, const char *heading, const char *const *words,
                      uint32_t current, const char *presses) {
    uint32_t count = (uint32_t)strlen(presses);
    add(m, (ts_tool){heading, .apart = m->tools->count > 0});
    for (uint32_t i = 0; i < count; i++) {
        add(m, (ts_tool){words[i], presses + count - (i + count - current) % count,
                         .on = i == current});
    }
}

static void add_arrangements(const maker *m) {
    const ts_view *view = m->view;
    add_words(m, "Sort tiles by", ts_tile_order_words, view->order, "ooo");
    add_words(m, "Traffic", ts_traffic_filter_words, view->filter, "vvv");
    if (ts_view_has_links(view)) {
        add_words(m, "Plots", ts_plots_words, view->plots, "www");
    }
    add(m, (ts_tool){"Lists", "l", .on = view->sidebar, .apart = true});
    add(m, (ts_tool){"Map and notes", "d", .on = view->panel});
    add(m, (ts_tool){"Play faster", "]", .apart = true});
    add(m, (ts_tool){.label = "Play slower", .keys = "["});
}

static void add_buttons(const maker *m) {
    const ts_view *view = m->view;
    const ts_indexed_trace *first = view->panes[0];
    ts_drag tool = m->timeline->tool;
    add(m, (ts_tool){"Reload", "r",
                     .hint = "Read the files again (F5). That also happens when they change."});
    add(m, (ts_tool){ts_format(m->arena, "Phase %u", first->schedule.phase->number),
                     .menu = PHASE_MENU, .disabled = view->phase_count == 1, .apart = true});
    add(m, (ts_tool){ts_format(m->arena, "Iteration %u", first->trace->iteration),
                     .menu = ITERATION_MENU, .disabled = first->schedule.phase->iterations == 1});
    const char *policy = m->timeline->shown.policy;
    add(m, (ts_tool){policy[0] != '\0' ? policy : m->timeline->inputs->provider.names[0],
                     .hint = "Schedule with another policy", .menu = POLICY_MENU});
    ts_add_zoom_tools(m->arena, m->tools);
    add(m, (ts_tool){"Pan", "h", "A drag pans (h)", .on = tool == TS_DRAG_PAN, .apart = true});
    add(m, (ts_tool){"Zoom", "z", "A drag zooms to its box (z), as one with the right button does",
                     .on = tool == TS_DRAG_BOX});
    add(m, (ts_tool){"Measure", "m",
                     "A drag counts the traffic in a range of cycles (m), as one with Shift does",
                     .on = tool == TS_DRAG_MEASURE});
    add(m, (ts_tool){"‹", ",", "One cycle back (,)", .apart = true});
    add(m, (ts_tool){view->playing ? "Stop" : "Play", " ", "Play the phase on the map (space)",
                     .on = view->playing});
    add(m, (ts_tool){"›", ".", .hint = "One cycle on (.)"});
    add(m, (ts_tool){"Find", .menu = FIND_MENU, .apart = true});
    add(m, (ts_tool){"Chain", "c", "The chain of waits that sets the phase's length (c)",
                     .on = view->chain});
    add(m, (ts_tool){"Clear", "\033", .hint = "Select nothing (Esc)"});
    add(m, (ts_tool){"View", .menu = VIEW_MENU});
}

void ts_timeline_tools(const void *state, ts_arena *arena, uint32_t menu, ts_tools *tools) {
    static void (*const makers[])(const maker *) = {
        [0] = add_buttons,
        [PHASE_MENU] = add_phases,
        [ITERATION_MENU] = add_iterations,
        [POLICY_MENU] = add_policies,
        [FIND_MENU] = add_searches,
        [VIEW_MENU] = add_arrangements,
    };
    const ts_timeline *timeline = state;
    if (timeline->view.pane_count > 0 && !ts_timeline_keypad(timeline, arena, tools)) {
        makers[menu](&(maker){timeline, &timeline->view, arena, tools});
    }
}
