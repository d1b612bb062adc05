#include "viz/window/window.h"

#include "sim/base/clock.h"
#include "sim/base/vector.h"
#include "viz/draw/text.h"
#include "viz/scene/shell.h"
#include "viz/window/density.h"
#include "viz/window/events.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In units.
enum {
    USUAL_WIDTH = 1600,
    USUAL_HEIGHT = 960,
    LEAST_WIDTH = 320,
    LEAST_HEIGHT = 240,
};

typedef struct {
    ts_shell shell;
    ts_translator translator;
    double screen_scale;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    cairo_surface_t *surface;
    bool resized, stale;
    double ticked_ms;
    char title[256];
} window;

static bool sdl_failure(const char *what, ts_error *error) {
    return TS_FAIL(error, "cannot %s: %s", what, SDL_GetError());
}

static void release_window(void *resource) {
    window *w = resource;
    cairo_surface_destroy(w->surface);
    if (w->renderer) {
        SDL_DestroyRenderer(w->renderer);
    }
    if (w->window) {
        SDL_DestroyWindow(w->window);
    }
    SDL_Quit();
}

// With no display, SDL may fall back on a driver that shows nothing.
static bool start_display(void) {
    // Left to itself, SDL tries Wayland even where there is none, and Wayland prints a complaint.
    if (!getenv("WAYLAND_DISPLAY") && !getenv("XDG_RUNTIME_DIR")) {
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,cocoa");
    }
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    return driver && strcmp(driver, "dummy") != 0 && strcmp(driver, "offscreen") != 0;
}

static bool start_video(bool must_show, ts_error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (start_display()) {
        return true;
    }
    if (must_show) {
        return TS_FAIL(error, "there is no display to open a window on. `tilesim render CAPTURE "
                              "-o FILE.png` draws the same picture in a file");
    }
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return SDL_Init(SDL_INIT_VIDEO) == 0 || sdl_failure("start SDL", error);
}

static ts_point first_size(const window *w, const ts_window_options *options) {
    ts_point size = {options->size.width, options->size.height};
    SDL_Rect screen;
    if (size.x == 0) {
        size = (ts_point){USUAL_WIDTH, USUAL_HEIGHT};
        if (!options->screenshot && SDL_GetDisplayUsableBounds(0, &screen) == 0) {
            size.x = fmin(size.x, screen.w * 0.95 / w->screen_scale);
            size.y = fmin(size.y, screen.h * 0.9 / w->screen_scale);
        }
    }
    return (ts_point){ceil(size.x * w->screen_scale), ceil(size.y * w->screen_scale)};
}

static bool open_window(window *w, const ts_window_options *options, ts_error *error) {
    w->screen_scale = options->size.scale > 0 ? options->size.scale : ts_screen_scale();
    ts_point size = first_size(w, options);
    w->window =
        SDL_CreateWindow("tilesim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)size.x,
                         (int)size.y, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!w->window) {
        return sdl_failure("open a window", error);
    }
    SDL_SetWindowMinimumSize(w->window, (int)fmin(size.x, LEAST_WIDTH * w->screen_scale),
                             (int)fmin(size.y, LEAST_HEIGHT * w->screen_scale));
    w->renderer = SDL_CreateRenderer(w->window, -1, 0);
    return w->renderer || sdl_failure("draw in the window", error);
}

// Makes the surface and the texture as large as the window is in pixels.
static bool fit_window(window *w, ts_error *error) {
    int width;
    int height;
    int steps;
    SDL_GetWindowSize(w->window, &steps, NULL);
    if (SDL_GetRendererOutputSize(w->renderer, &width, &height) != 0) {
        return sdl_failure("measure the window", error);
    }
    double scale = w->screen_scale * width / steps;
    if (w->texture) {
        SDL_DestroyTexture(w->texture);
    }
    w->texture = SDL_CreateTexture(w->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                   width, height);
    if (!w->texture) {
        return sdl_failure("draw in the window", error);
    }
    cairo_surface_destroy(w->surface);
    w->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (cairo_surface_status(w->surface) != CAIRO_STATUS_SUCCESS) {
        return TS_FAIL(error, "cannot draw %dx%d pixels: %s", width, height,
                       cairo_status_to_string(cairo_surface_status(w->surface)));
    }
    cairo_surface_set_device_scale(w->surface, scale, scale);
    w->translator.units = 1 / w->screen_scale;
    ts_shell_resize(&w->shell, (ts_picture_size){width / scale, height / scale, scale});
    w->resized = false;
    w->stale = true;
    return true;
}

static void update_title(window *w) {
    const ts_scene *scene = &w->shell.scene;
    char text[sizeof w->title - 16] = "";
    char title[sizeof w->title];
    if (scene->type->title) {
        scene->type->title(scene->state, text, sizeof text);
    }
    for (char *at = text; *at; at += TS_MAX(ts_printable_length(at), 1)) {
        if (ts_printable_length(at) == 0) {
            *at = '?';
        }
    }
    snprintf(title, sizeof title, "%s%stilesim", text, text[0] ? " - " : "");
    if (strcmp(title, w->title) != 0) {
        memcpy(w->title, title, sizeof title);
        SDL_SetWindowTitle(w->window, title);
    }
}

static bool draw_frame(window *w, ts_error *error) {
    cairo_t *cr = ts_context_create(w->surface);
    ts_shell_draw(&w->shell, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (status != CAIRO_STATUS_SUCCESS) {
        return TS_FAIL(error, "cannot draw: %s", cairo_status_to_string(status));
    }
    cairo_surface_flush(w->surface);
    if (SDL_UpdateTexture(w->texture, NULL, cairo_image_surface_get_data(w->surface),
                          cairo_image_surface_get_stride(w->surface)) != 0 ||
        SDL_RenderCopy(w->renderer, w->texture, NULL, NULL) != 0) {
        return sdl_failure("draw in the window", error);
    }
    SDL_RenderPresent(w->renderer);
    update_title(w);
    w->stale = false;
    return true;
}

static void take_event(window *w, const SDL_Event *event) {
    ts_event input;
    if (ts_translate_event(&w->translator, event, &input)) {
        w->stale |= ts_shell_handle(&w->shell, &input);
    } else if (event->type == SDL_WINDOWEVENT) {
        w->resized |= event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
        w->stale |= event->window.event == SDL_WINDOWEVENT_EXPOSED;
    } else if (event->type == SDL_QUIT) {
        w->shell.quit = true;
    }
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
}

static uint32_t tick_ms(const window *w) {
    const ts_scene *scene = &w->shell.scene;
    return scene->type->tick_ms ? scene->type->tick_ms(scene->state) : 0;
}

// Sleeps until there is input or a tick is due. It takes all the input that has gathered, so that
// frames never fall behind the pointer, but stops at a resize, since what follows needs the new
// size.
static void wait_for_input(window *w) {
    uint32_t interval = tick_ms(w);
    int timeout = interval > 0 ? (int)fmax(ceil(w->ticked_ms + interval - ts_clock_ms()), 0) : -1;
    SDL_Event event;
    for (int got = SDL_WaitEventTimeout(&event, timeout); got;
         got = !w->resized && SDL_PollEvent(&event)) {
        take_event(w, &event);
    }
    double now = ts_clock_ms();
    if (interval == 0) {
        w->ticked_ms = now;
    } else if (now >= w->ticked_ms + interval) {
        ts_event tick = {.kind = TS_EVENT_TICK, .seconds = (now - w->ticked_ms) / 1000};
        w->stale |= ts_shell_handle(&w->shell, &tick);
        w->ticked_ms = now;
    }
}

static bool run_window(window *w, ts_error *error) {
    w->ticked_ms = ts_clock_ms();
    while (!w->shell.quit) {
        if ((w->resized && !fit_window(w, error)) ||
            !ts_scene_check(w->shell.scene, false, error) || (w->stale && !draw_frame(w, error))) {
            return false;
        }
        wait_for_input(w);
    }
    return true;
}

static bool show_scene(ts_arena *arena, ts_scene scene, const ts_window_options *options,
                       ts_error *error) {
    window *w = TS_NEW(arena, window, 1);
    w->shell = (ts_shell){.arena = arena, .scene = scene};
    ts_arena_defer(arena, release_window, w);
    if (!start_video(!options->screenshot, error) || !open_window(w, options, error) ||
        !fit_window(w, error)) {
        return false;
    }
    if (options->screenshot) {
        return ts_scene_check(scene, true, error) && draw_frame(w, error) &&
               ts_shell_save(&w->shell, options->screenshot, error);
    }
    return run_window(w, error);
}

bool ts_window_show(ts_arena *arena, ts_scene scene, const ts_window_options *options,
                    ts_error *error) {
    ts_arena *own = ts_arena_child(arena);
    bool shown = show_scene(own, scene, options, error);
    ts_arena_free(own);
    return shown;
}
