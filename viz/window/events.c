#include "viz/window/events.h"

#include "sim/base/vector.h"

// Keys that type something come as text instead, which is right on any keyboard layout.
static int named_key(SDL_Keycode code) {
    static const struct {
        SDL_Keycode code;
        int key;
    } keys[] = {
        {SDLK_LEFT, TS_KEY_LEFT},      {SDLK_RIGHT, TS_KEY_RIGHT},
        {SDLK_UP, TS_KEY_UP},          {SDLK_DOWN, TS_KEY_DOWN},
        {SDLK_PAGEUP, TS_KEY_PAGE_UP}, {SDLK_PAGEDOWN, TS_KEY_PAGE_DOWN},
        {SDLK_HOME, TS_KEY_HOME},      {SDLK_END, TS_KEY_END},
        {SDLK_F5, TS_KEY_F5},          {SDLK_RETURN, TS_KEY_ENTER},
        {SDLK_KP_ENTER, TS_KEY_ENTER}, {SDLK_BACKSPACE, TS_KEY_BACKSPACE},
        {SDLK_ESCAPE, TS_KEY_ESCAPE},
    };
    for (size_t i = 0; i < TS_COUNT(keys); i++) {
        if (keys[i].code == code) {
            return keys[i].key;
        }
    }
    return 0;
}

static void point_at(ts_translator *translator, int x, int y) {
    translator->pointer = (ts_point){(x + 0.5) * translator->units, (y + 0.5) * translator->units};
}

static bool translate_kind(ts_translator *translator, const SDL_Event *event, ts_event *input) {
    switch (event->type) {
    case SDL_MOUSEMOTION:
        input->kind = TS_EVENT_MOVE;
        point_at(translator, event->motion.x, event->motion.y);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        input->kind = event->type == SDL_MOUSEBUTTONDOWN ? TS_EVENT_PRESS : TS_EVENT_RELEASE;
        input->secondary = event->button.button == SDL_BUTTON_RIGHT;
        point_at(translator, event->button.x, event->button.y);
        return true;
    case SDL_MOUSEWHEEL:
        input->kind = TS_EVENT_WHEEL;
        input->wheel = (ts_point){event->wheel.preciseX, event->wheel.preciseY};
        return true;
    case SDL_WINDOWEVENT:
        input->kind = TS_EVENT_LEAVE;
        return event->window.event == SDL_WINDOWEVENT_LEAVE;
    case SDL_DROPFILE:
        input->kind = TS_EVENT_DROP;
        input->path = event->drop.file;
        return true;
    case SDL_TEXTINPUT:
        input->kind = TS_EVENT_KEY;
        input->key = (unsigned char)event->text.text[0];
        return input->key < 0x80;
    case SDL_KEYDOWN:
        input->kind = TS_EVENT_KEY;
        input->key = named_key(event->key.keysym.sym);
        return input->key != 0;
    default:
        return false;
    }
}

bool ts_translate_event(ts_translator *translator, const SDL_Event *event, ts_event *input) {
    // SDL_GetModState runs ahead of the queue, so the modifiers are taken from the events.
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        translator->modifiers = event->key.keysym.mod;
    }
    *input = (ts_event){
        .shift = (translator->modifiers & KMOD_SHIFT) != 0,
        .control = (translator->modifiers & KMOD_CTRL) != 0,
    };
    bool is_input = translate_kind(translator, event, input);
    input->at = translator->pointer;
    return is_input;
}
