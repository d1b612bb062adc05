// Zooming and panning a plot that has cycles across and tiles down. Every scene does it with these,
// so that the same input does the same everywhere.
#ifndef TS_VIZ_SCENE_STEERING_H
#define TS_VIZ_SCENE_STEERING_H

#include "viz/scene/axis.h"
#include "viz/scene/scene.h"

// Either axis may be NULL, and then stays as it is.
typedef struct {
    ts_axis *across, *down;
    ts_point about; // what stays in place under a zoom, in the axes' units
} ts_steering;

// The wheel zooms both axes; with Shift the cycles alone, and with Ctrl the tiles.
void ts_steer_wheel(ts_steering plot, const ts_event *event);

// Returns whether the key is one of TS_STEERING_KEYS.
bool ts_steer_key(ts_steering plot, const ts_event *event);

// Moves the plot along with a pointer that drags it.
void ts_steer_drag(ts_steering plot, ts_point from, ts_point to);

void ts_add_zoom_tools(ts_arena *arena, ts_tools *tools);

// The first lines of a scene's ts_key_help.
// clang-format off
#define TS_STEERING_KEYS                                \
    {NULL, "Zoom and pan"},                             \
    {"wheel  +  -", "zoom about the pointer"},          \
    {"Shift+wheel  x  X", "zoom the cycles"},           \
    {"Ctrl+wheel  y  Y", "zoom the tiles"},             \
    {"drag  arrows", "pan; with Shift, by a page"},     \
    {"0  Home", "show everything"}
// clang-format on

#endif
