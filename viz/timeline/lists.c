// The lists of phases, causes and faults, and the diagnosis of the one that is selected.
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/frame.h"
#include "viz/timeline/scroll.h"

#include <math.h>

enum {
    PADDING = 12,
    CHOSEN_COLOUR = 0xd3e6f5,
    DIAGNOSIS_COLOUR = 0xfffafa,
};

static const ts_font main_font = {.size = 12, .colour = TS_INK};
static const ts_font small_font = {.size = 10, .colour = TS_MUTED};

static void paint_scrollbar(cairo_t *cr, ts_rect box, double content, double scrolled) {
    ts_rect handle = ts_scroll_handle(box, content, scrolled);
    if (handle.height > 0) {
        ts_fill_rect(cr, handle, TS_BORDER);
    }
}

// One text at the left of a line, and one at its right.
static void write_both(cairo_t *cr, ts_rect box, double y, ts_font font, const char *left,
                       const char *right) {
    ts_font aside = small_font;
    aside.align = TS_ALIGN_RIGHT;
    double used = ts_draw_text(cr, aside, ts_rect_right(box), y, right);
    font.max_width = fmax(box.width - used - 6, 1);
    ts_draw_text(cr, font, box.x, y, left);
}

// Under its name, a bar shows a phase's share of the program.
static void paint_phase(const ts_frame *frame, ts_rect box, const ts_phase_summary *phase,
                        const ts_totals *totals) {
    cairo_t *cr = frame->cr;
    ts_status status = ts_summary_status(phase);
    ts_rect mark = ts_cut_left(&box, 18);
    double y = box.y + 12;
    if (phase->judged && status != TS_PASS) {
        ts_paint_fault_mark(cr, (ts_point){mark.x + 5, y}, status == TS_FAILED ? 7 : 5, status);
    } else {
        ts_font font = {.size = 12, .colour = phase->judged ? ts_status_colour(status) : TS_BORDER};
        ts_draw_text(cr, font, mark.x, y, phase->judged ? "✓" : "…");
    }
    const char *name = phase->iterations > 1 ? ts_format(frame->arena, "%u  ×%s", phase->number,
                                                         TS_THOUSANDS(phase->iterations))
                                             : ts_format(frame->arena, "%u", phase->number);
    uint64_t cycles = phase->panes[0].program_cycles;
    double share = (double)cycles / (double)TS_MAX(totals->cycles, 1);
    const char *figure = "";
    if (phase->judged && status == TS_FAILED) {
        figure = "fails";
    } else if (totals->judged == frame->view->phase_count) {
        figure = ts_format(frame->arena, "%s   %.1f%%", TS_THOUSANDS(cycles), 100 * share);
        ts_fill_rect(cr, (ts_rect){box.x, box.y + 21, box.width, 3}, TS_GRID);
        ts_fill_rect(cr, (ts_rect){box.x, box.y + 21, ceil(box.width * share), 3}, TS_BLUE);
    } else if (phase->judged) {
        figure = ts_format(frame->arena, "%s", TS_THOUSANDS(cycles));
    }
    write_both(cr, box, y, main_font, name, figure);
}

static const char *pane_word(const ts_view *view, uint32_t pane) {
    return view->pane_count == 1 ? "" : pane == 0 ? "upper, " : "lower, ";
}

static void paint_cause(const ts_frame *frame, ts_rect box, uint32_t number) {
    uint32_t pane = ts_view_list_pane(frame->view, TS_LIST_CAUSES, &number);
    const ts_cause *cause = ts_cause_at(&frame->view->panes[pane]->schedule, number);
    write_both(frame->cr, box, box.y + 11,
               (ts_font){.size = 11, .colour = TS_FAULT_COLOUR, .bold = true}, cause->kind,
               ts_format(frame->arena, "%s%s", pane_word(frame->view, pane),
                         ts_counted(frame->arena, cause->faults, "fault")));
    ts_cut_top(&box, 18);
    ts_draw_paragraph(frame->cr, (ts_font){.size = 10, .colour = TS_INK}, box, cause->text);
}

static void paint_fault(const ts_frame *frame, ts_rect box, uint32_t number) {
    const char *ordinal = ts_format(frame->arena, "%s", TS_THOUSANDS(number + 1));
    uint32_t pane = ts_view_list_pane(frame->view, TS_LIST_FAULTS, &number);
    const ts_indexed_trace *indexed = frame->view->panes[pane];
    const ts_fault *fault = &indexed->schedule.verdict.faults[number];
    ts_font font = {.size = 11, .colour = ts_status_colour(ts_rule_status(fault->rule))};
    write_both(frame->cr, box, box.y + 11, font, ts_rule_name(fault->rule), ordinal);
    ts_string_builder place = {.arena = frame->arena};
    ts_append(&place, "%s%s", pane_word(frame->view, pane),
              fault->tile != TS_NONE ? ts_tile_label(frame->arena, indexed, fault->tile)
                                     : "no one tile");
    if (fault->cycle != TS_NONE) {
        ts_append(&place, ", cycle %s", TS_THOUSANDS(fault->cycle));
    }
    if (fault->iteration != TS_NONE && indexed->schedule.phase->iterations > 1) {
        ts_append(&place, ", iteration %u", fault->iteration);
    }
    write_both(frame->cr, box, box.y + 25, small_font, ts_built(&place), "");
}

static void paint_heading(const ts_frame *frame, ts_list_kind list, const ts_totals *totals) {
    static const char *const names[TS_LISTS] = {"Phases", "Causes", "Faults"};
    const ts_view *view = frame->view;
    ts_rect box = ts_rect_inset(view->layout.lists[list], PADDING, 0);
    uint64_t count = list == TS_LIST_FAULTS ? 0 : ts_view_list_length(view, list);
    for (uint32_t pane = 0; list == TS_LIST_FAULTS && pane < view->pane_count; pane++) {
        count += view->panes[pane]->schedule.verdict.total_faults;
    }
    const char *aside = list != TS_LIST_PHASES ? ts_format(frame->arena, "%s", TS_THOUSANDS(count))
                        : totals->failed > 0   ? "shares of those that pass"
                                               : "program cycles";
    write_both(frame->cr, box, box.y - TS_LIST_HEADING / 2.0 + 1,
               (ts_font){.size = 12, .colour = TS_INK, .bold = true}, names[list], aside);
    ts_draw_across(frame->cr, box.x, ts_rect_right(box), box.y - 2, TS_GRID);
}

static void paint_list(const ts_frame *frame, ts_list_kind list, const ts_totals *totals) {
    const ts_view *view = frame->view;
    ts_rect box = view->layout.lists[list];
    ts_list_kind pointed_list = list;
    uint32_t pointed = TS_NONE;
    if (view->has_pointer) {
        ts_list_at(view, view->pointer, &pointed_list, &pointed);
    }
    paint_heading(frame, list, totals);
    ts_begin_clip(frame->cr, box);
    for (uint32_t line = (uint32_t)(view->list_scroll[list] / ts_list_line_heights[list]);
         line < ts_view_list_length(view, list); line++) {
        ts_rect rect = ts_list_line_rect(view, list, line);
        if (rect.y >= ts_rect_bottom(box)) {
            break;
        }
        if (line == ts_view_list_choice(view, list)) {
            ts_fill_rect(frame->cr, rect, CHOSEN_COLOUR);
            ts_fill_rect(frame->cr, (ts_rect){rect.x, rect.y, 3, rect.height}, TS_BLUE);
        } else if (line == pointed && list == pointed_list) {
            ts_fill_rect(frame->cr, rect, TS_POINTED);
        }
        rect = ts_rect_inset(rect, PADDING, 0);
        if (list == TS_LIST_PHASES) {
            paint_phase(frame, rect, &view->phases[line], totals);
        } else {
            (list == TS_LIST_CAUSES ? paint_cause : paint_fault)(frame, rect, line);
        }
    }
    cairo_restore(frame->cr);
    paint_scrollbar(frame->cr, box, ts_list_height(view, list), view->list_scroll[list]);
}

void ts_paint_lists(const ts_frame *frame) {
    const ts_layout *layout = &frame->view->layout;
    if (layout->sidebar.width == 0) {
        return;
    }
    ts_fill_rect(frame->cr, layout->sidebar, TS_PANEL);
    ts_totals totals = ts_view_totals(frame->view, 0);
    for (ts_list_kind list = TS_LIST_PHASES; list <= TS_LIST_FAULTS; list++) {
        if (layout->lists[list].height > 0) {
            paint_list(frame, list, &totals);
        }
    }
    ts_draw_down(frame->cr, ts_rect_right(layout->sidebar) - 1, layout->sidebar.y,
                 ts_rect_bottom(layout->sidebar), TS_GRID);
}

void ts_paint_diagnosis(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect box = view->layout.report;
    if (box.height == 0) {
        return;
    }
    ts_begin_clip(frame->cr, box);
    ts_fill_rect(frame->cr, box, DIAGNOSIS_COLOUR);
    for (uint32_t i = 0; i < view->diagnosis.lines.count; i++) {
        const ts_diagnosis_line *line = &view->diagnosis.lines.items[i];
        ts_rect rect = {box.x + TS_DIAGNOSIS_MARGIN + line->column * TS_DIAGNOSIS_CHARACTER,
                        box.y + TS_DIAGNOSIS_MARGIN + line->row * TS_DIAGNOSIS_LINE -
                            view->diagnosis_scroll,
                        line->width * TS_DIAGNOSIS_CHARACTER, TS_DIAGNOSIS_LINE};
        if (ts_rect_overlap(rect, box).height == 0) {
            continue;
        }
        if (line->marked) {
            ts_tint_rect(frame->cr, rect, TS_YELLOW, 0.55);
        }
        bool first = line->heading && i == line->row;
        ts_font font = {.size = 10,
                        .colour = first ? TS_FAULT_COLOUR : TS_INK,
                        .mono = true,
                        .bold = line->heading};
        ts_draw_text(frame->cr, font, rect.x, rect.y + rect.height / 2, line->text);
    }
    ts_fill_rect(frame->cr, (ts_rect){box.x, box.y, box.width, 2}, TS_FAULT_COLOUR);
    cairo_restore(frame->cr);
    paint_scrollbar(frame->cr, box, ts_diagnosis_height(view), view->diagnosis_scroll);
}
