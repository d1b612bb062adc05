// The lines of text around the plots.
#include "viz/timeline/describe.h"
#include "viz/timeline/frame.h"

#include <math.h>

enum {
    STALE_COLOUR = 0xffe9b0 // behind the message that the files could not be read again
};

// Writes on from the left of a line, which it shortens.
static void write_on(cairo_t *cr, ts_rect *line, ts_font font, const char *text, double gap) {
    if (line->width >= 16 && text[0] != '\0') {
        font.max_width = font.max_width > 0 ? fmin(font.max_width, line->width) : line->width;
        ts_cut_left(line, ts_draw_text(cr, font, line->x, line->y + line->height / 2, text) + gap);
    }
}

void ts_paint_header(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect line = view->layout.header;
    ts_font font = {.size = 15, .colour = TS_INK, .bold = true, .max_width = line.width * 0.45};
    write_on(frame->cr, &line, font, view->title, 16);
    if (view->pane_count > 0) {
        font.bold = false;
        write_on(frame->cr, &line, font, ts_phase_label(frame->arena, view), 16);
        write_on(frame->cr, &line,
                 (ts_font){.size = 12, .colour = ts_status_colour(TS_UNTESTED), .bold = true},
                 view->stale[0] != '\0' ? "not reloaded" : "", 16);
        write_on(frame->cr, &line, (ts_font){.size = 12, .colour = TS_MUTED},
                 ts_phase_facts(frame->arena, view), 0);
    }
}

ts_colour ts_status_colour(ts_status status) {
    switch (status) {
    case TS_PASS:
        return 0x00785a;
    case TS_UNTESTED:
        return 0x9a6700;
    case TS_FAILED:
        break;
    }
    return TS_FAULT_COLOUR;
}

static void paint_badge(cairo_t *cr, ts_rect *line, ts_status status) {
    ts_font font = {.size = 11, .colour = TS_PAPER, .bold = true, .align = TS_ALIGN_CENTRE};
    double width = fmax(round(ts_text_width(cr, font, ts_status_name(status))) + 16, 48);
    ts_rect badge = ts_rect_inset(ts_cut_left(line, width), 0, 5);
    ts_draw_card(cr, badge, ts_status_colour(status), ts_status_colour(status));
    ts_draw_text(cr, font, badge.x + badge.width / 2, badge.y + badge.height / 2 - 1,
                 ts_status_name(status));
    ts_cut_left(line, 10);
}

void ts_paint_caption(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_indexed_trace *indexed = view->panes[pane];
    ts_rect line = view->layout.panes[pane].caption;
    ts_font name = {.size = 13, .colour = TS_INK, .bold = true, .max_width = line.width * 0.45};
    ts_font font = {.size = 12, .colour = TS_INK};
    paint_badge(frame->cr, &line, indexed->schedule.verdict.status);
    write_on(frame->cr, &line, name, indexed->schedule.name, 14);
    bool failing = ts_view_totals(view, pane).failed > 0;
    write_on(frame->cr, &line,
             (ts_font){.size = 12, .colour = failing ? TS_FAULT_COLOUR : TS_INK, .bold = failing},
             ts_program_figures(frame->arena, view, pane), 14);
    if (view->layout.panes[pane].figures.height > 0) {
        line = view->layout.panes[pane].figures;
        line.y -= 2;
    }
    write_on(frame->cr, &line, font, ts_phase_figures(frame->arena, view, pane), 0);

    ts_rect alert = view->layout.panes[pane].alert;
    if (alert.height > 0) {
        write_on(
            frame->cr, &alert,
            (ts_font){.size = 12, .colour = ts_status_colour(indexed->schedule.verdict.status)},
            ts_indexed_trace_alert(frame->arena, indexed), 0);
    }
}

// The legend flows like text, and breaks only between groups.
typedef struct {
    const char *label;
    ts_colour colour;
    ts_status mark; // TS_PASS for a swatch
    bool heading;
} entry;

typedef struct {
    entry entries[TS_BAR_KIND_COUNT];
    uint32_t count;
} group;

static const ts_font legend_font = {.size = 11, .colour = TS_MUTED};

// Only an IPU21 has paired items, and lanes to borrow.
static bool has_kind(const ts_view *view, ts_bar_kind kind) {
    bool found = kind != TS_BAR_PAIRED_SEND && kind != TS_BAR_LEND && kind != TS_BAR_PAIRED_RECEIVE;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        found |= view->panes[pane]->schedule.machine->grid.width == 0;
    }
    return found;
}

static group kinds_group(const ts_view *view, const char *heading, ts_bar_kind first,
                         ts_bar_kind last) {
    group kinds = {{{.label = heading, .heading = true}}, 1};
    for (ts_bar_kind kind = first; kind <= last; kind++) {
        if (has_kind(view, kind)) {
            kinds.entries[kinds.count++] =
                (entry){.label = ts_bar_styles[kind].word, .colour = ts_bar_styles[kind].colour};
        }
    }
    return kinds;
}

static double entry_width(cairo_t *cr, const entry *item) {
    // A swatch with no label shares the next one's.
    double rest = item->heading ? 8 : item->label[0] != '\0' ? 26 : 13;
    return round(ts_text_width(cr, legend_font, item->label)) + rest;
}

static void paint_entry(cairo_t *cr, const entry *item, double x, double y) {
    ts_rect swatch = {x, y - 6, 12, 12};
    ts_font font = legend_font;
    if (item->heading) {
        font.colour = TS_INK;
    } else if (item->mark != TS_PASS) {
        ts_paint_fault_mark(cr, (ts_point){x + 6, y}, item->mark == TS_FAILED ? 7 : 5, item->mark);
    } else {
        ts_fill_rect(cr, swatch, item->colour);
    }
    if (item->colour == TS_PAPER || item->colour == TS_ENDED_COLOUR) {
        ts_outline_rect(cr, swatch, TS_BORDER, 1);
    }
    ts_draw_text(cr, font, x + (item->heading ? 0 : 16), y, item->label);
}

static void paint_group(cairo_t *cr, const group *items, ts_rect box, ts_point *at) {
    double width = 0;
    for (uint32_t i = 0; i < items->count; i++) {
        width += entry_width(cr, &items->entries[i]);
    }
    if (at->x > box.x && at->x + width > ts_rect_right(box) + 10) {
        *at = (ts_point){box.x, at->y + TS_LEGEND_LINE};
    }
    for (uint32_t i = 0; i < items->count && at->y < ts_rect_bottom(box); i++) {
        paint_entry(cr, &items->entries[i], at->x, at->y);
        at->x += entry_width(cr, &items->entries[i]);
    }
    at->x += items->count > 0 ? 12 : 0;
}

// Entries that only some views need.
static group extras_group(const ts_view *view) {
    ts_bands bands = ts_view_bands(view);
    group extras = {0};
    if (!bands.apart && view->filter == TS_SHOW_ALL) {
        for (ts_bar_kind kind = TS_BAR_SEND; kind <= TS_BAR_PAIRED_SEND; kind++) {
            if (has_kind(view, kind)) {
                extras.entries[extras.count++] = (entry){
                    .label = "", .colour = ts_bar_style_of(kind, ts_view_is_faded(view)).both};
            }
        }
        extras.entries[extras.count - 1].label = "both at once";
    }
    extras.entries[extras.count++] = (entry){.label = "idle", .colour = TS_PAPER};
    extras.entries[extras.count++] = (entry){.label = "row ended", .colour = TS_ENDED_COLOUR};
    bool found[TS_FAILED + 1] = {false};
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        for (ts_rule rule = 0; (uint32_t)rule < TS_RULE_COUNT; rule++) {
            found[ts_rule_status(rule)] |=
                (view->panes[pane]->schedule.verdict.rules & ts_rule_bit(rule)) != 0;
        }
    }
    if (found[TS_FAILED]) {
        extras.entries[extras.count++] = (entry){.label = "fault", .mark = TS_FAILED};
    }
    if (found[TS_UNTESTED]) {
        extras.entries[extras.count++] = (entry){.label = "untested", .mark = TS_UNTESTED};
    }
    return extras;
}

void ts_paint_legend(const ts_frame *frame) {
    ts_rect box = frame->view->layout.legend;
    ts_point at = {box.x, box.y + TS_LEGEND_LINE / 2.0};
    const group groups[] = {
        kinds_group(frame->view, "Send", TS_BAR_SEND, TS_BAR_LEND),
        kinds_group(frame->view, "Receive", TS_BAR_RECEIVE, TS_BAR_PAIRED_RECEIVE),
        extras_group(frame->view),
    };
    for (size_t i = 0; i < TS_COUNT(groups); i++) {
        paint_group(frame->cr, &groups[i], box, &at);
    }
}

void ts_paint_status(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect bar = view->layout.status;
    if (bar.height == 0) {
        return;
    }
    bool stale = view->stale[0] != '\0';
    ts_fill_rect(frame->cr, bar, stale ? STALE_COLOUR : TS_PANEL);
    ts_draw_across(frame->cr, bar.x, ts_rect_right(bar), bar.y, TS_GRID);
    ts_rect line = ts_rect_inset(bar, 14, 0);
    ts_rect corner = ts_cut_right(&line, 100);
    ts_font font = {.size = 12, .colour = TS_MUTED, .align = TS_ALIGN_RIGHT};
    ts_draw_text(frame->cr, font, ts_rect_right(corner), corner.y + corner.height / 2,
                 "? lists the keys");
    font.align = TS_ALIGN_LEFT;
    if (view->status[0] == '\0' && stale) {
        font.colour = TS_INK;
        write_on(frame->cr, &line, font, view->stale, 0);
    } else if (view->status[0] == '\0') {
        write_on(frame->cr, &line, font, "Scroll to zoom, drag to pan, click to select", 0);
    } else {
        font.colour = view->status_is_error ? TS_FAULT_COLOUR : TS_INK;
        font.bold = true;
        write_on(frame->cr, &line, font, view->status, 0);
    }
}
