#include "viz/scene/toolbar.h"

#include "viz/draw/text.h"

#include <math.h>
#include <string.h>

// In units.
enum {
    LINE = 30,
    BUTTON_HEIGHT = 24,
    MARGIN = 8,
    GROUP_GAP = 10,
    ARROW_WIDTH = 10,
    MENU_LINE = 22,
    LONGEST_LABEL = 28, // characters
    ONE_LINE_WIDTH = 1060,
};

enum {
    SAVE_MENU = 1000 // past any scene's
};

typedef struct {
    ts_tool tool;
    ts_rect rect;
    bool in_menu;
} button;

typedef struct {
    TS_VECTOR(button) buttons; // the toolbar's, and then the lines of the open menu
    ts_rect menu;
} arrangement;

double ts_toolbar_height(double window_width) {
    return 6 + LINE * fmin(ceil(ONE_LINE_WIDTH / fmax(window_width, 1)), 4);
}

// A guess from the characters, so that a click needs no font.
static double label_width(const char *label) {
    uint32_t characters = 0;
    for (; *label; label++) {
        characters += ((unsigned char)*label & 0xc0) != 0x80;
    }
    return ceil(6.5 * TS_MIN(characters, LONGEST_LABEL)) + 16;
}

static ts_tools tools_of(const ts_toolbar *toolbar, ts_arena *arena, uint32_t menu) {
    ts_tools tools = {0};
    if (menu == SAVE_MENU) {
        *TS_PUSH(arena, &tools) = (ts_tool){.label = "as PNG", .keys = "s"};
        *TS_PUSH(arena, &tools) = (ts_tool){.label = "as SVG", .keys = "S"};
    } else if (toolbar->scene.type->tools) {
        toolbar->scene.type->tools(toolbar->scene.state, arena, menu, &tools);
    }
    if (menu == 0) {
        *TS_PUSH(arena, &tools) = (ts_tool){"Save", NULL, "Save the view in the working folder",
                                            SAVE_MENU, .apart = true};
        *TS_PUSH(arena, &tools) = (ts_tool){"?", "?", .hint = "List the keys"};
        *TS_PUSH(arena, &tools) = (ts_tool){.label = "Quit", .keys = "q"};
    }
    return tools;
}

// In as many columns as the window's height asks for.
static void place_menu(const ts_toolbar *toolbar, ts_arena *arena, ts_rect opener,
                       arrangement *all) {
    ts_tools lines = tools_of(toolbar, arena, toolbar->menu);
    double top = ts_rect_bottom(opener) + 2;
    double width = opener.width;
    for (uint32_t i = 0; i < lines.count; i++) {
        width = fmax(width, label_width(lines.items[i].label) + 36);
    }
    uint32_t most = (uint32_t)fmax((toolbar->height - top - MARGIN) / MENU_LINE, 1);
    uint32_t columns = TS_MAX((lines.count + most - 1) / most, 1);
    uint32_t each = TS_MAX((lines.count + columns - 1) / columns, 1);
    all->menu = (ts_rect){fmax(fmin(opener.x, toolbar->width - columns * width - MARGIN), 0), top,
                          columns * width + MARGIN, each * MENU_LINE + MARGIN};
    for (uint32_t i = 0; i < lines.count; i++) {
        uint32_t column = i / each;
        ts_rect rect = {all->menu.x + MARGIN / 2.0 + column * width,
                        top + MARGIN / 2.0 + i % each * MENU_LINE, width, MENU_LINE};
        *TS_PUSH(arena, &all->buttons) = (button){lines.items[i], rect, true};
    }
}

static double button_width(const ts_tool *tool) {
    return fmax(label_width(tool->label), BUTTON_HEIGHT) + (tool->menu ? ARROW_WIDTH : 0);
}

// Buttons flow like text, and shrink together if the lines cannot hold them.
static arrangement arrange(const ts_toolbar *toolbar, ts_arena *arena) {
    ts_tools tools = tools_of(toolbar, arena, 0);
    double lines = floor(ts_toolbar_height(toolbar->width) / LINE);
    double needed = 0;
    for (uint32_t i = 0; i < tools.count; i++) {
        needed += button_width(&tools.items[i]) + (tools.items[i].apart ? GROUP_GAP : 0) + 2;
    }
    double room = lines * (toolbar->width - 2 * MARGIN) - (lines - 1) * 60;
    double shrink = fmax(fmin(room / needed, 1), 0.4);
    arrangement all = {0};
    ts_point at = {MARGIN, 6};
    ts_rect opener = {0};
    for (uint32_t i = 0; i < tools.count; i++) {
        const ts_tool *tool = &tools.items[i];
        double width = floor(button_width(tool) * shrink);
        at.x += tool->apart && i > 0 ? floor(GROUP_GAP * shrink) : 0;
        if (at.x + width > toolbar->width && at.y + LINE < lines * LINE) {
            at = (ts_point){MARGIN, at.y + LINE};
        }
        ts_rect rect = {at.x, at.y, width, BUTTON_HEIGHT};
        *TS_PUSH(arena, &all.buttons) = (button){*tool, rect, false};
        opener = tool->menu != 0 && tool->menu == toolbar->menu ? rect : opener;
        at.x += width + floor(2 * shrink);
    }
    if (opener.width > 0) {
        place_menu(toolbar, arena, opener, &all);
    }
    return all;
}

static const button *button_at(const arrangement *all, ts_point at) {
    for (uint32_t i = all->buttons.count; i-- > 0;) {
        if (ts_rect_contains(all->buttons.items[i].rect, at)) {
            return &all->buttons.items[i];
        }
    }
    return NULL;
}

static void draw_button(cairo_t *cr, const button *item, bool pointed, bool open) {
    const ts_tool *tool = &item->tool;
    bool lit = tool->on || open;
    ts_colour ink = tool->disabled ? TS_BORDER : lit ? TS_PAPER : TS_INK;
    ts_rect rect = item->rect;
    ts_draw_card(cr, rect,
                 lit                          ? TS_BLUE
                 : pointed && !tool->disabled ? TS_POINTED
                                              : TS_PAPER,
                 lit              ? TS_BLUE
                 : tool->disabled ? TS_GRID
                                  : TS_BORDER);
    double middle = rect.y + rect.height / 2;
    if (tool->menu) {
        double x = ts_cut_right(&rect, ARROW_WIDTH).x - 3;
        cairo_move_to(cr, x, middle - 2);
        cairo_rel_line_to(cr, 8, 0);
        cairo_rel_line_to(cr, -4, 5);
        ts_use_colour(cr, ink);
        cairo_fill(cr);
    }
    ts_font font = {
        .size = 11, .colour = ink, .align = TS_ALIGN_CENTRE, .max_width = fmax(rect.width - 4, 1)};
    ts_draw_text(cr, font, rect.x + rect.width / 2, middle, tool->label);
}

static void draw_menu_line(cairo_t *cr, const button *item, bool pointed) {
    const ts_tool *tool = &item->tool;
    ts_rect rect = item->rect;
    bool usable = tool->keys && !tool->disabled;
    ts_font font = {.size = 12, .colour = usable ? TS_INK : TS_MUTED, .max_width = rect.width - 26};
    double middle = rect.y + rect.height / 2;
    if (pointed && usable) {
        ts_fill_rect(cr, rect, TS_POINTED);
    }
    if (tool->apart) {
        ts_draw_across(cr, rect.x, ts_rect_right(rect), rect.y, TS_GRID);
    }
    if (tool->on) {
        ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_BLUE}, rect.x + 6, middle, "✓");
    }
    font.size = tool->keys ? 12 : 10;
    ts_draw_text(cr, font, rect.x + (tool->keys ? 22 : 6), middle, tool->label);
}

static void draw_hint(const ts_toolbar *toolbar, cairo_t *cr, const button *item) {
    ts_font font = {.size = 11, .colour = TS_PAPER, .max_width = fmax(toolbar->width - 24, 1)};
    ts_rect card = {0, ts_rect_bottom(item->rect) + 4,
                    ceil(ts_text_width(cr, font, item->tool.hint)) + 16, 22};
    card.x = fmax(fmin(item->rect.x, toolbar->width - card.width - 4), 0);
    ts_draw_card(cr, card, TS_INK, TS_INK);
    ts_draw_text(cr, font, card.x + 8, card.y + card.height / 2, item->tool.hint);
}

void ts_toolbar_draw(const ts_toolbar *toolbar, ts_arena *arena, cairo_t *cr) {
    arrangement all = arrange(toolbar, arena);
    const button *pointed = toolbar->pointing ? button_at(&all, toolbar->pointer) : NULL;
    double height = ts_toolbar_height(toolbar->width);
    ts_fill_rect(cr, (ts_rect){0, 0, ceil(toolbar->width), height}, TS_PANEL);
    ts_draw_across(cr, 0, toolbar->width, height - 1, TS_GRID);
    for (uint32_t i = 0; i < all.buttons.count; i++) {
        const button *item = &all.buttons.items[i];
        if (!item->in_menu) {
            draw_button(cr, item, item == pointed,
                        item->tool.menu != 0 && item->tool.menu == toolbar->menu);
            continue;
        }
        if (!all.buttons.items[i - 1].in_menu) {
            ts_draw_card(cr, all.menu, TS_PAPER, TS_MUTED);
        }
        draw_menu_line(cr, item, item == pointed);
    }
    if (pointed && pointed->tool.hint && toolbar->menu == 0) {
        draw_hint(toolbar, cr, pointed);
    }
}

const char *ts_toolbar_click(ts_toolbar *toolbar, ts_arena *arena, ts_point at) {
    arrangement all = arrange(toolbar, arena);
    const button *item = button_at(&all, at);
    uint32_t was_open = toolbar->menu;
    toolbar->menu = 0;
    if (!item || item->tool.disabled) {
        return "";
    }
    toolbar->menu = item->tool.menu != was_open ? item->tool.menu : 0;
    return item->tool.keys ? item->tool.keys : "";
}

bool ts_toolbar_find(const ts_toolbar *toolbar, ts_arena *arena, const char *label, ts_point *at) {
    arrangement all = arrange(toolbar, arena);
    for (uint32_t i = 0; i < all.buttons.count; i++) {
        const button *item = &all.buttons.items[i];
        if (item->in_menu == (all.menu.width > 0) &&
            strncmp(item->tool.label, label, strlen(label)) == 0) {
            *at = (ts_point){item->rect.x + item->rect.width / 2,
                             item->rect.y + item->rect.height / 2};
            return true;
        }
    }
    return false;
}
