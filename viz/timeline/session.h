// A timeline's insides, shared by the files that handle its input and its loading.
#ifndef TS_VIZ_TIMELINE_SESSION_H
#define TS_VIZ_TIMELINE_SESSION_H

#include "viz/timeline/painter.h"
#include "viz/timeline/survey.h"
#include "viz/timeline/timeline.h"

typedef enum {
    TS_DRAG_NONE,
    TS_DRAG_CLICK, // pressed, and not yet moved far
    TS_DRAG_PAN,
    TS_DRAG_CURSOR,
    TS_DRAG_BOX,
    TS_DRAG_MEASURE,
    TS_DRAG_SCROLLBAR,
} ts_drag;

typedef struct ts_question ts_question;

// Reads the files again when they change, or when the user asks.
typedef struct {
    ts_task task;
    ts_inputs *from, *fresh; // the task's
    const char *dropped;     // its file, or NULL
    bool again;              // the user asked while it ran
    uint64_t seen, tried;    // stamps of the files: at the last look, and when they were last read
    double looked_ms;
} ts_reloader;

struct ts_timeline {
    ts_arena *arena;
    ts_scene_type type;
    ts_timeline_options options;
    ts_view view;
    ts_painter *painter;
    ts_loader *loader;
    ts_inputs *inputs, *wanted_inputs; // shown, and asked for
    ts_request wanted, shown;
    bool applied; // the options have been
    bool failed;  // to show anything at all
    ts_error failure;

    // Of the provider's own schedules, and of a policy that was chosen, or NULL.
    ts_survey *own_survey, *chosen_survey;
    ts_survey *cancelled; // a list, until their threads end
    bool seeking;         // it goes to the first phase that fails, once that is known
    bool opens_on_fault;  // the next phase to come shows its first fault
    ts_reloader reloader;

    ts_drag tool; // what dragging a plot does: TS_DRAG_PAN, TS_DRAG_BOX or TS_DRAG_MEASURE
    ts_drag drag, pending_drag;
    ts_point drag_origin; // where the button was pressed
    ts_point dragged_to;

    const ts_question *question; // while the user types an answer
    char answer[TS_POLICY_NAME_BYTES];
    ts_destination sought; // the last address that was searched for
    bool has_sought;
};

// Puts a message in the status line.
void ts_timeline_say(ts_timeline *timeline, const char *format, ...) TS_PRINTF(2, 3);
void ts_timeline_complain(ts_timeline *timeline, const ts_error *error);

// loading.c. These ask for another schedule. The view changes when it comes.
void ts_timeline_want_phase(ts_timeline *timeline, uint32_t index);
void ts_timeline_want_iteration(ts_timeline *timeline, uint32_t iteration);
void ts_timeline_want_policy(ts_timeline *timeline, const char *policy);
void ts_timeline_want_inputs(ts_timeline *timeline, ts_inputs *inputs);

void ts_timeline_begin(ts_timeline *timeline);

// Takes what the other threads have finished. Returns whether the view changed.
bool ts_timeline_poll(ts_timeline *timeline, bool wait);

// Whether anything that the user waits for is under way.
bool ts_timeline_is_loading(const ts_timeline *timeline);

// The picture stays, with the reason why the files could not be shown as they are now.
void ts_timeline_mark_stale(ts_timeline *timeline, const ts_error *error);

// reload.c. `dropped` may be NULL.
void ts_timeline_reload(ts_timeline *timeline, const char *dropped);
bool ts_timeline_poll_files(ts_timeline *timeline, bool wait);
void ts_timeline_stop_reloading(ts_timeline *timeline);

// timeline.c
bool ts_timeline_apply_options(ts_timeline *timeline, ts_error *error);

// Goes to a line of a list, and asks for the iteration that a fault or a cause is in.
bool ts_timeline_choose(ts_timeline *timeline, ts_list_kind list, uint32_t line, ts_error *error);

// A plot of tiles or of links. `down` is NULL for none.
typedef struct {
    uint32_t pane;
    ts_rect rect;
    ts_axis *down;
} ts_plot_place;

// mouse.c: the plot that lies at a point, or whose gutter does.
ts_plot_place ts_plot_at(ts_view *view, ts_point at);

// mouse.c, keys.c and prompt.c. The view has a trace.
bool ts_timeline_mouse(ts_timeline *timeline, const ts_event *event);
bool ts_timeline_key(ts_timeline *timeline, const ts_event *event);
bool ts_timeline_prompt_key(ts_timeline *timeline, int key);

// While a number is asked for, the toolbar is a keypad. Returns whether it is.
bool ts_timeline_keypad(const ts_timeline *timeline, ts_arena *arena, ts_tools *tools);

// tools.c
void ts_timeline_tools(const void *state, ts_arena *arena, uint32_t menu, ts_tools *tools);

extern const ts_key_help ts_timeline_keys[];
extern const uint32_t ts_timeline_key_count;

#endif
