// A timeline's insides, shared by the files that handle its input.
#ifndef TS_VIZ_TIMELINE_SESSION_H
#define TS_VIZ_TIMELINE_SESSION_H

#include "viz/timeline/painter.h"
#include "viz/timeline/timeline.h"

typedef enum {
    TS_DRAG_NONE,
    TS_DRAG_CLICK, // pressed, and not yet moved far
    TS_DRAG_PAN,
    TS_DRAG_CURSOR,
    TS_DRAG_BOX,
} ts_drag;

typedef struct ts_question ts_question;

struct ts_timeline {
    ts_arena *arena;
    ts_scene_type type;
    const ts_provider *provider;
    ts_timeline_options options;
    ts_view view;
    ts_painter *painter;
    ts_loader *loader;
    ts_request wanted, shown;
    bool failed; // to show anything at all
    ts_error failure;

    ts_drag drag;
    uint32_t drag_pane; // TS_NONE outside the plots
    ts_point drag_start;

    const ts_question *question; // while the user types an answer
    char answer[TS_POLICY_NAME_BYTES];
};

// Puts a message in the status line.
void ts_timeline_say(ts_timeline *timeline, const char *format, ...) TS_PRINTF(2, 3);
void ts_timeline_complain(ts_timeline *timeline, const ts_error *error);

// These ask for another schedule. The view changes when it comes.
void ts_timeline_want_phase(ts_timeline *timeline, uint32_t index);
void ts_timeline_want_iteration(ts_timeline *timeline, uint32_t iteration);
void ts_timeline_want_policy(ts_timeline *timeline, const char *policy);

// As ts_view_go_to_fault, and asks for the fault's iteration.
bool ts_timeline_go_to_fault(ts_timeline *timeline, uint32_t number, ts_error *error);

// mouse.c, keys.c and prompt.c. The view has a trace.
bool ts_timeline_mouse(ts_timeline *timeline, const ts_event *event);
bool ts_timeline_key(ts_timeline *timeline, const ts_event *event);
bool ts_timeline_prompt_key(ts_timeline *timeline, int key);

extern const ts_key_help ts_timeline_keys[];
extern const uint32_t ts_timeline_key_count;

#endif
