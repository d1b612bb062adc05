#include "viz/scene/shell.h"

#include "sim/base/vector.h"
#include "viz/draw/text.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    KEYS_WIDTH = 150,
    COLUMN_WIDTH = 380,
    LINE_HEIGHT = 21,
    PADDING = 20,
    ONE_COLUMN = 16, // lines
};

static const ts_key_help own_keys[] = {
    {NULL, "Window"},
    {"s  S", "save the view as PNG or SVG"},
    {"?", "this list"},
    {"q", "quit"},
};

static ts_picture_size scene_size(const ts_shell *shell) {
    ts_picture_size size = shell->size;
    size.height = fmax(size.height - ts_toolbar_height(size.width), 1);
    return size;
}

void ts_shell_resize(ts_shell *shell, ts_picture_size size) {
    shell->size = size;
    shell->toolbar = (ts_toolbar){shell->scene, size.width, size.height, .menu = 0};
    shell->scene.type->resize(shell->scene.state, size.width, scene_size(shell).height);
}

static const ts_key_help *help_line(const ts_scene_type *type, uint32_t index) {
    return index < type->key_count ? &type->keys[index] : &own_keys[index - type->key_count];
}

// Where the second column starts: at the heading nearest the middle, or at `count` if there is
// none.
static uint32_t help_break(const ts_scene_type *type, uint32_t count) {
    uint32_t best = count;
    for (uint32_t i = 1; i < count && count > ONE_COLUMN; i++) {
        if (!help_line(type, i)->keys && TS_MAX(i, count - i) < TS_MAX(best, count - best)) {
            best = i;
        }
    }
    return best;
}

static void draw_help(const ts_shell *shell, cairo_t *cr) {
    const ts_scene_type *type = shell->scene.type;
    uint32_t count = type->key_count + TS_COUNT(own_keys);
    uint32_t second = help_break(type, count);
    ts_rect card = {0, 0, (second < count ? 2 : 1) * COLUMN_WIDTH + 2 * PADDING,
                    TS_MAX(second, count - second) * LINE_HEIGHT + 2 * PADDING};
    double shrink = fmin(fmin(shell->size.width / card.width, shell->size.height / card.height), 1);
    ts_tint_rect(cr, (ts_rect){0, 0, shell->size.width, shell->size.height}, TS_INK, 0.35);
    cairo_save(cr);
    cairo_translate(cr, floor((shell->size.width - card.width * shrink) / 2),
                    floor((shell->size.height - card.height * shrink) / 2));
    cairo_scale(cr, shrink, shrink);
    ts_draw_card(cr, card, TS_PAPER, TS_MUTED);
    for (uint32_t i = 0; i < count; i++) {
        const ts_key_help *line = help_line(type, i);
        double x = PADDING + (i < second ? 0 : COLUMN_WIDTH);
        double y = PADDING + ((i < second ? i : i - second) + 0.5) * LINE_HEIGHT;
        if (line->keys) {
            ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_BLUE, .mono = true}, x + 8, y,
                         line->keys);
            ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_INK}, x + KEYS_WIDTH, y,
                         line->action);
        } else {
            ts_draw_text(cr, (ts_font){.size = 13, .colour = TS_INK, .bold = true}, x, y + 2,
                         line->action);
        }
    }
    cairo_restore(cr);
}

static void draw_notice(const ts_shell *shell, cairo_t *cr) {
    ts_font font = {.size = 13,
                    .colour = TS_PAPER,
                    .align = TS_ALIGN_CENTRE,
                    .max_width = shell->size.width - 2 * PADDING};
    double width = round(ts_text_width(cr, font, shell->notice.message)) + 2 * PADDING;
    ts_rect card = {round((shell->size.width - width) / 2),
                    ts_toolbar_height(shell->size.width) + 12, width, 32};
    ts_draw_card(cr, card, TS_INK, TS_INK);
    ts_draw_text(cr, font, shell->size.width / 2, card.y + card.height / 2, shell->notice.message);
}

void ts_shell_draw(const ts_shell *shell, cairo_t *cr) {
    cairo_save(cr);
    cairo_translate(cr, 0, ts_toolbar_height(shell->size.width));
    shell->scene.type->draw(shell->scene.state, cr);
    cairo_restore(cr);
    ts_arena *scratch = ts_arena_child(shell->arena);
    ts_toolbar_draw(&shell->toolbar, scratch, cr);
    ts_arena_free(scratch);
    if (shell->help) {
        draw_help(shell, cr);
    }
    if (shell->notice.message[0] != '\0') {
        draw_notice(shell, cr);
    }
}

bool ts_shell_save(const ts_shell *shell, const char *path, ts_error *error) {
    ts_canvas *canvas;
    if (!ts_canvas_open(shell->arena, path, shell->size, &canvas, error)) {
        return false;
    }
    ts_shell_draw(shell, ts_canvas_context(canvas));
    return ts_canvas_commit(canvas, error);
}

// The scene alone, in the working folder, under the first name that is free.
static void save_view(ts_shell *shell, const char *ending) {
    char path[48];
    struct stat status;
    uint32_t number = 0;
    do {
        snprintf(path, sizeof path, "tilesim-%u.%s", ++number, ending);
    } while (lstat(path, &status) == 0);
    ts_canvas *canvas;
    if (!ts_canvas_open(shell->arena, path, scene_size(shell), &canvas, &shell->notice)) {
        return;
    }
    shell->scene.type->draw(shell->scene.state, ts_canvas_context(canvas));
    if (ts_canvas_commit(canvas, &shell->notice)) {
        snprintf(shell->notice.message, sizeof shell->notice.message, "Saved %s", path);
    }
}

static bool own_key(ts_shell *shell, int key) {
    switch (key) {
    case '?':
        shell->help = true;
        return true;
    case 's':
    case 'S':
        save_view(shell, key == 's' ? "png" : "svg");
        return true;
    case 'q':
        shell->quit = true;
        return true;
    default:
        return false;
    }
}

static bool pass_to_scene(ts_shell *shell, ts_event event) {
    const ts_scene_type *type = shell->scene.type;
    event.at.y -= ts_toolbar_height(shell->size.width);
    return (type->handle && type->handle(shell->scene.state, &event)) ||
           (event.kind == TS_EVENT_KEY && own_key(shell, event.key));
}

static void click_toolbar(ts_shell *shell, ts_point at) {
    ts_arena *scratch = ts_arena_child(shell->arena);
    for (const char *key = ts_toolbar_click(&shell->toolbar, scratch, at); *key; key++) {
        pass_to_scene(shell, (ts_event){.kind = TS_EVENT_KEY, .key = *key});
    }
    ts_arena_free(scratch);
}

// The toolbar has the pointer while that is over it, and while a menu is open.
static bool take_pointer(ts_shell *shell, const ts_event *event) {
    ts_toolbar *toolbar = &shell->toolbar;
    bool was_pointing = toolbar->pointing;
    toolbar->pointer = event->at;
    toolbar->pointing = event->kind != TS_EVENT_LEAVE && !shell->scene_pressed &&
                        (toolbar->menu != 0 || event->at.y < ts_toolbar_height(shell->size.width));
    if (!toolbar->pointing) {
        shell->scene_pressed = event->kind == TS_EVENT_PRESS ||
                               (shell->scene_pressed && event->kind != TS_EVENT_RELEASE);
        return pass_to_scene(shell, *event) || was_pointing;
    }
    pass_to_scene(shell, (ts_event){.kind = TS_EVENT_LEAVE});
    if (event->kind == TS_EVENT_PRESS) {
        click_toolbar(shell, event->at);
    }
    return true;
}

bool ts_shell_handle(ts_shell *shell, const ts_event *event) {
    if (event->kind == TS_EVENT_TICK || event->kind == TS_EVENT_DROP) {
        return pass_to_scene(shell, *event);
    }
    bool deliberate = event->kind == TS_EVENT_KEY || event->kind == TS_EVENT_PRESS;
    if (deliberate) {
        shell->notice.message[0] = '\0';
    }
    if (shell->help) {
        // Any key puts the list away, and one that the list names acts as well.
        shell->help = !deliberate;
        if (event->kind != TS_EVENT_KEY || event->key == '?' || event->key == TS_KEY_ESCAPE) {
            return deliberate;
        }
    }
    if (event->kind != TS_EVENT_KEY) {
        return take_pointer(shell, event) || deliberate;
    }
    bool closes_menu = shell->toolbar.menu != 0 && event->key == TS_KEY_ESCAPE;
    shell->toolbar.menu = 0;
    if (!closes_menu) {
        pass_to_scene(shell, *event);
    }
    return true;
}
