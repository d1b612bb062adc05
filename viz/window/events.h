// From SDL's events to a scene's input.
#ifndef TS_VIZ_WINDOW_EVENTS_H
#define TS_VIZ_WINDOW_EVENTS_H

#include "viz/scene/scene.h"

#include <SDL.h>

typedef struct {
    double units; // to one step of the window's coordinates
    ts_point pointer;
    uint16_t modifiers;
} ts_translator;

// False if the event is no input.
bool ts_translate_event(ts_translator *translator, const SDL_Event *event, ts_event *input);

#endif
