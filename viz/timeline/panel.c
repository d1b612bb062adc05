// Notes on the screen: in the side panel, and in the tooltip.
#include "viz/timeline/frame.h"
#include "viz/timeline/notes.h"

#include <math.h>

enum {
    SHARE_LINE = 17,
    SHARE_BAR = 44,
    SHARE_FIGURE = 64,
};

static ts_font font_of(ts_note_style style) {
    switch (style) {
    case TS_NOTE_HEADING:
        return (ts_font){.size = 12, .colour = TS_INK, .bold = true};
    case TS_NOTE_ALERT:
        return (ts_font){.size = 12, .colour = TS_FAULT_COLOUR, .bold = true};
    case TS_NOTE_ASIDE:
        return (ts_font){.size = 11, .colour = TS_MUTED};
    case TS_NOTE_CODE:
    case TS_NOTE_CURRENT_CODE:
        return (ts_font){.size = 10, .colour = TS_INK, .mono = true};
    case TS_NOTE_TEXT:
    case TS_NOTE_SHARE:
        break;
    }
    return (ts_font){.size = 12, .colour = TS_INK};
}

// An instruction's cycle stands in a column of its own, and its text wraps beside it.
static double paint_code(cairo_t *cr, const ts_note_line *note, ts_rect box) {
    ts_font font = font_of(note->style);
    ts_rect text = box;
    ts_rect margin = ts_cut_left(&text, fmax(ts_text_width(cr, font, note->margin), 36) + 10);
    double height = ts_draw_paragraph(cr, font, text, note->text);
    if (height > 0) {
        font.colour = TS_MUTED;
        font.align = TS_ALIGN_RIGHT;
        ts_draw_text(cr, font, ts_rect_right(margin) - 10, box.y + ts_line_height(font) / 2,
                     note->margin);
    }
    if (note->style == TS_NOTE_CURRENT_CODE) {
        cairo_set_operator(cr, CAIRO_OPERATOR_MULTIPLY);
        ts_tint_rect(cr, (ts_rect){box.x - 4, box.y, box.width + 8, height}, TS_YELLOW, 0.55);
        cairo_set_operator(cr, CAIRO_OPERATOR_OVER);
    }
    return height;
}

// A bar, the figure and what it is.
static double paint_share(cairo_t *cr, const ts_note_line *note, ts_rect box) {
    ts_font font = {.size = 11, .colour = TS_INK, .align = TS_ALIGN_RIGHT};
    if (box.height < SHARE_LINE) {
        return 0;
    }
    ts_rect bar = {box.x, box.y + 4, SHARE_BAR, 9};
    ts_fill_rect(cr, bar, TS_GRID);
    bar.width = ceil(bar.width * fmin(note->share, 1));
    ts_fill_rect(cr, bar, TS_BLUE);
    ts_cut_left(&box, SHARE_BAR + SHARE_FIGURE);
    ts_draw_text(cr, font, box.x - 8, box.y + SHARE_LINE / 2.0, note->margin);
    font.align = TS_ALIGN_LEFT;
    font.max_width = fmax(box.width, 1);
    ts_draw_text(cr, font, box.x, box.y + SHARE_LINE / 2.0, note->text);
    return SHARE_LINE;
}

static void paint_notes(cairo_t *cr, const ts_notes *notes, ts_rect box, double heading_gap) {
    for (uint32_t i = 0; i < notes->count; i++) {
        const ts_note_line *note = &notes->items[i];
        if (i > 0 && (note->style == TS_NOTE_HEADING || note->style == TS_NOTE_ALERT)) {
            ts_cut_top(&box, heading_gap);
        }
        double height = note->style == TS_NOTE_SHARE ? paint_share(cr, note, box)
                        : note->margin
                            ? paint_code(cr, note, box)
                            : ts_draw_paragraph(cr, font_of(note->style), box, note->text);
        if (height == 0) {
            return;
        }
        ts_cut_top(&box, height);
    }
}

void ts_paint_panel(const ts_frame *frame) {
    const ts_layout *layout = &frame->view->layout;
    if (layout->panel.width == 0) {
        return;
    }
    ts_fill_rect(frame->cr, layout->panel, TS_PANEL);
    ts_draw_down(frame->cr, layout->panel.x, layout->panel.y, ts_rect_bottom(layout->panel),
                 TS_GRID);
    ts_notes notes = ts_panel_notes(frame->arena, frame->view);
    ts_rect box = layout->notes;
    double top = ts_paint_map(frame) + 8;
    box = (ts_rect){box.x, top, box.width, fmax(ts_rect_bottom(box) - top, 0)};
    uint32_t skipped = TS_MIN(frame->view->notes_scroll, notes.count);
    notes.items = skipped > 0 ? notes.items + skipped : notes.items;
    notes.count -= skipped;
    paint_notes(frame->cr, &notes, box, 10);
}

void ts_paint_tooltip(const ts_frame *frame) {
    const double padding = 8;
    const double widest = 420;
    const ts_view *view = frame->view;
    ts_rect stage = view->layout.stage;
    ts_notes notes = ts_hover_notes(frame->arena, view, &frame->hover);
    if (notes.count == 0) {
        return;
    }
    ts_rect card = {0};
    for (uint32_t i = 0; i < notes.count; i++) {
        card.width = fmax(card.width, ts_text_width(frame->cr, font_of(notes.items[i].style),
                                                    notes.items[i].text));
    }
    card.width = fmin(ceil(card.width) + 1, fmin(widest, fmax(stage.width - 2 * padding, 1)));
    for (uint32_t i = 0; i < notes.count; i++) {
        card.height += ts_paragraph_height(frame->cr, font_of(notes.items[i].style), card.width,
                                           notes.items[i].text);
    }
    card = ts_rect_inset(card, -padding, -padding);
    // Below and right of the pointer, or on whichever side has room, but never over the panel, the
    // lists or the diagnosis.
    ts_point at = {round(fmin(view->pointer.x, ts_rect_right(stage))), round(view->pointer.y)};
    card.x = at.x + 16 + card.width <= ts_rect_right(stage) ? at.x + 16
                                                            : fmax(at.x - 12 - card.width, stage.x);
    card.y = at.y + 18 + card.height <= ts_rect_bottom(stage)
                 ? at.y + 18
                 : fmax(at.y - 12 - card.height, stage.y);
    ts_draw_card(frame->cr, card, TS_PAPER, TS_MUTED);
    paint_notes(frame->cr, &notes, ts_rect_inset(card, padding, padding), 0);
}
