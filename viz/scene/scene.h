// A scene is what a window shows and `render` draws. It knows nothing of SDL: input comes as plain
// structs, in the units that it draws in.
#ifndef TS_VIZ_SCENE_SCENE_H
#define TS_VIZ_SCENE_SCENE_H

#include "sim/base/vector.h"
#include "viz/draw/shapes.h"

typedef enum {
    TS_EVENT_MOVE,
    TS_EVENT_LEAVE, // the pointer has left the window
    TS_EVENT_PRESS,
    TS_EVENT_RELEASE,
    TS_EVENT_WHEEL,
    TS_EVENT_KEY,
    TS_EVENT_TICK, // time has passed; see ts_scene_type.tick_ms
    TS_EVENT_DROP, // a file was dropped on the window
} ts_event_kind;

// A key is the ASCII character that it types, or one of these.
enum {
    TS_KEY_LEFT = 256,
    TS_KEY_RIGHT,
    TS_KEY_UP,
    TS_KEY_DOWN,
    TS_KEY_PAGE_UP,
    TS_KEY_PAGE_DOWN,
    TS_KEY_HOME,
    TS_KEY_END,
    TS_KEY_F5,
    TS_KEY_ENTER = '\n',
    TS_KEY_BACKSPACE = '\b',
    TS_KEY_ESCAPE = '\033',
};

typedef struct {
    ts_event_kind kind;
    ts_point at;    // the pointer, for all but keys and ticks
    bool secondary; // a press or release of the right button
    ts_point wheel; // notches to the right, and away from the user
    int key;
    bool shift, control;
    double seconds;   // since the last tick
    const char *path; // of a dropped file; it lasts for the call
} ts_event;

// A line of the list that `?` shows. One with no keys is a heading.
typedef struct {
    const char *keys, *action;
} ts_key_help;

// A button of the toolbar, or a line of its menu. A click types its keys, so that the mouse and the
// keyboard can do the same things.
typedef struct {
    const char *label;
    const char *keys; // NULL for a button that opens a menu, or a heading in one
    const char *hint; // shown under the pointer; may be NULL
    uint32_t menu;    // which one it opens, from 1
    bool on, disabled;
    bool apart; // it starts a group
} ts_tool;

typedef TS_VECTOR(ts_tool) ts_tools;

// All but `resize` and `draw` may be NULL.
typedef struct {
    // Comes before the first of the other calls.
    void (*resize)(void *state, double width, double height);
    // Paints the whole area. It is also called to save a picture, on any kind of surface.
    void (*draw)(void *state, cairo_t *cr);
    // Returns whether it used the input; the scene is then drawn again. The window acts on ?, s
    // and q if the scene does not.
    bool (*handle)(void *state, const ts_event *event);
    // How soon the scene wants a tick, or 0 if it is at rest.
    uint32_t (*tick_ms)(const void *state);
    // Fails if the scene has turned out to have nothing to show. With `wait`, it first finishes
    // what it is loading, as a picture needs.
    bool (*check)(void *state, bool wait, ts_error *error);
    // For the window's title bar.
    void (*title)(const void *state, char *text, size_t size);
    // Adds the toolbar's buttons for a `menu` of 0, and otherwise the lines of that menu.
    void (*tools)(const void *state, ts_arena *arena, uint32_t menu, ts_tools *tools);
    const ts_key_help *keys;
    uint32_t key_count;
} ts_scene_type;

typedef struct {
    const ts_scene_type *type;
    void *state;
} ts_scene;

static inline bool ts_scene_check(ts_scene scene, bool wait, ts_error *error) {
    return !scene.type->check || scene.type->check(scene.state, wait, error);
}

#endif
