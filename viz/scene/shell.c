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

void ts_shell_resize(ts_shell *shell, ts_picture_size size) {
    shell->size = size;
    shell->scene.type->resize(shell->scene.state, size.width, size.height);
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
    ts_rect card = {round((shell->size.width - width) / 2), 12, width, 32};
    ts_draw_card(cr, card, TS_INK, TS_INK);
    ts_draw_text(cr, font, shell->size.width / 2, card.y + card.height / 2, shell->notice.message);
}

void ts_shell_draw(const ts_shell *shell, cairo_t *cr) {
    shell->scene.type->draw(shell->scene.state, cr);
    if (shell->help) {
        draw_help(shell, cr);
    }
    if (shell->notice.message[0] != '\0') {
        draw_notice(shell, cr);
    }
}

bool ts_scene_save(ts_arena *arena, ts_scene scene, const char *path, ts_picture_size size,
                   ts_error *error) {
    ts_canvas *canvas;
    if (!ts_canvas_open(arena, path, size, &canvas, error)) {
        return false;
    }
    scene.type->draw(scene.state, ts_canvas_context(canvas));
    return ts_canvas_commit(canvas, error);
}

// In the working folder, under the first name that is free.
static void save_view(ts_shell *shell, const char *ending) {
    char path[48];
    struct stat status;
    uint32_t number = 0;
    do {
        snprintf(path, sizeof path, "tilesim-%u.%s", ++number, ending);
    } while (lstat(path, &status) == 0);
    if (ts_scene_save(shell->arena, shell->scene, path, shell->size, &shell->notice)) {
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

bool ts_shell_handle(ts_shell *shell, const ts_event *event) {
    const ts_scene_type *type = shell->scene.type;
    bool deliberate = event->kind == TS_EVENT_KEY || event->kind == TS_EVENT_PRESS;
    if (deliberate) {
        shell->notice.message[0] = '\0';
    }
    if (shell->help && event->kind != TS_EVENT_TICK) {
        // Any key puts the list away, and one that the list names acts as well.
        shell->help = !deliberate;
        if (event->kind != TS_EVENT_KEY || event->key == '?' || event->key == TS_KEY_ESCAPE) {
            return deliberate;
        }
    }
    bool used = type->handle && type->handle(shell->scene.state, event);
    return used || (event->kind == TS_EVENT_KEY && own_key(shell, event->key)) || deliberate;
}
