#include "viz/program/scene.h"

#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "viz/draw/text.h"
#include "viz/draw/ticks.h"
#include "viz/program/bands.h"

#include <math.h>
#include <stdio.h>

static const ts_font plain = {.size = 12, .colour = TS_INK};
static const ts_font muted = {.size = 11, .colour = TS_MUTED};

static ts_font aligned(ts_font font, ts_align align) {
    font.align = align;
    return font;
}

static void draw_heading(cairo_t *cr, const ts_program_view *view) {
    const ts_program *program = view->program;
    ts_rect box = view->heading;
    ts_draw_text(cr, (ts_font){.size = 16, .colour = TS_INK, .bold = true, .max_width = box.width},
                 box.x, box.y + 12, view->title);
    ts_draw_textf(cr, (ts_font){.size = 12, .colour = TS_MUTED, .max_width = box.width}, box.x,
                  box.y + 34, "%u phase%s on %s tile%s  ·  %s cycles, %.3f µs  ·  %s",
                  program->phase_count, ts_plural(program->phase_count),
                  TS_THOUSANDS(program->tile_count), ts_plural(program->tile_count),
                  TS_THOUSANDS(program->time.total),
                  ts_microseconds(program->machine, program->time.total), view->note);
}

// The longest of the labels that fits.
static void label_phase(cairo_t *cr, ts_rect box, const ts_program_phase *phase) {
    char runs[40] = "";
    char labels[4][160];
    if (phase->runs > 1) {
        snprintf(runs, sizeof runs, " ×%s", TS_THOUSANDS(phase->runs));
    }
    snprintf(labels[0], sizeof *labels, "phase %u%s, %s", phase->number, runs, phase->schedule);
    snprintf(labels[1], sizeof *labels, "phase %u%s", phase->number, runs);
    snprintf(labels[2], sizeof *labels, "%u%s", phase->number, runs);
    snprintf(labels[3], sizeof *labels, "%u", phase->number);
    ts_font font = {.size = 11, .colour = TS_INK, .align = TS_ALIGN_CENTRE};
    for (size_t i = 0; i < TS_COUNT(labels) && box.width > font.size; i++) {
        if (ts_text_width(cr, font, labels[i]) + 4 <= box.width) {
            ts_draw_text(cr, font, box.x + box.width / 2, box.y + box.height / 2, labels[i]);
            return;
        }
    }
}

static void draw_straggler_mark(cairo_t *cr, double x, double y) {
    cairo_new_path(cr);
    cairo_arc(cr, x, y, 3.5, 0, 2 * M_PI);
    ts_use_colour(cr, TS_INK);
    cairo_fill_preserve(cr);
    ts_use_colour(cr, TS_PAPER);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

// In every run that is in view if there is room, and otherwise in the first.
static void mark_straggler(cairo_t *cr, const ts_program_view *view,
                           const ts_program_phase *phase) {
    double run = (double)phase->run_cycles;
    double arrival = (double)(phase->start + phase->last_arrival);
    double first = fmax(ceil((view->cycles.start - arrival) / run), 0);
    bool roomy = run * ts_axis_size(&view->cycles) >= 24;
    for (uint64_t i = (uint64_t)first; i < phase->runs; i++) {
        ts_point at = {ts_axis_position(&view->cycles, arrival + (double)i * run),
                       ts_axis_position(&view->tiles, phase->straggler + 0.5)};
        if (!ts_rect_contains(view->plot, at)) {
            return;
        }
        draw_straggler_mark(cr, at.x, at.y);
        if (!roomy) {
            return;
        }
    }
}

static void draw_phases(cairo_t *cr, const ts_program_view *view) {
    const ts_program *program = view->program;
    double size = ts_axis_size(&view->cycles);
    ts_fill_rect(cr, view->phases, TS_PANEL);
    for (uint32_t p = 0; p < program->phase_count; p++) {
        const ts_program_phase *phase = &program->phases[p];
        ts_rect whole = {ts_axis_position(&view->cycles, (double)phase->start), view->phases.y,
                         (double)phase->time.total * size, view->phases.height};
        ts_rect box = ts_rect_overlap(whole, view->phases);
        if (box.width <= 0) {
            continue;
        }
        if (whole.x >= box.x && whole.width >= 3) {
            ts_draw_down(cr, box.x, box.y, view->plot.y, TS_MUTED);
        }
        label_phase(cr, box, phase);
        if (phase->straggler != TS_NONE) {
            mark_straggler(cr, view, phase);
        }
    }
}

static void draw_rulers(cairo_t *cr, const ts_program_view *view) {
    ts_rect plot = view->plot;
    double end = ts_axis_end(&view->cycles);
    double spacing = ts_text_width(cr, muted, TS_THOUSANDS((uint64_t)end)) + 40;
    ts_ticks ticks = ts_ticks_between(view->cycles.start, end, plot.width, spacing);
    double y = view->ruler.y + 14;
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint64_t cycle = (uint64_t)(ticks.first + i * ticks.step);
        double x = ts_axis_position(&view->cycles, (double)cycle);
        double half = ts_text_width(cr, muted, TS_THOUSANDS(cycle)) / 2;
        ts_draw_down(cr, x, view->ruler.y, view->ruler.y + 5, TS_MUTED);
        if (x + half < view->whole.width && x - half > plot.x - 12) {
            ts_draw_text(cr, muted, x - half, y, TS_THOUSANDS(cycle));
        }
    }
    ts_font right = aligned(muted, TS_ALIGN_RIGHT);
    ts_draw_text(cr, right, plot.x - 16, y, "cycle");
    ts_draw_text(cr, right, plot.x - 6, view->phases.y + 8, "tile");
    ticks = ts_ticks_between(view->tiles.start, ts_axis_end(&view->tiles) - 1, plot.height, 32);
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint64_t tile = (uint64_t)(ticks.first + i * ticks.step);
        ts_draw_text(cr, right, plot.x - 6, ts_axis_position(&view->tiles, (double)tile + 0.5),
                     TS_THOUSANDS(tile));
    }
}

static void draw_swatch(cairo_t *cr, double x, double y, ts_colour colour) {
    ts_fill_rect(cr, (ts_rect){x, y - 6, 12, 12}, colour);
    ts_outline_rect(cr, (ts_rect){x, y - 6, 12, 12}, TS_BORDER, 1);
}

// The legend, which also says where the mean tile's time goes.
static void draw_totals(cairo_t *cr, const ts_program_view *view) {
    const ts_program *program = view->program;
    ts_rect rest = view->totals;
    ts_cut_top(&rest, 8);
    ts_rect bar = ts_cut_top(&rest, 12);
    ts_draw_text(cr, aligned(muted, TS_ALIGN_RIGHT), bar.x - 6, bar.y + 6, "mean");
    double column = floor(rest.width / (TS_ACTIVITY_COUNT + 1));
    ts_font name = plain;
    ts_font figure = muted;
    name.max_width = figure.max_width = fmax(column - 22, 1);
    bool roomy = column >= 150;
    double filled = bar.x;
    for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
        uint64_t cycles = program->time.cycles[i];
        double share = cycles ? (double)cycles / (double)program->time.total : 0;
        ts_colour colour = ts_activity_colour((ts_activity)i);
        ts_fill_rect(cr, (ts_rect){filled, bar.y, share * bar.width, bar.height}, colour);
        filled += share * bar.width;
        double x = rest.x + i * column;
        draw_swatch(cr, x, rest.y + 20, colour);
        double width =
            ts_draw_text(cr, name, x + 18, rest.y + 20, ts_activity_name((ts_activity)i));
        if (roomy) {
            ts_draw_textf(cr, plain, x + 22 + width, rest.y + 20, "%.1f%%", 100 * share);
        }
        ts_draw_textf(cr, figure, x + 18, rest.y + 38, "%s cycles", TS_THOUSANDS(cycles));
        ts_draw_textf(cr, figure, x + 18, rest.y + 54, "%.3f µs",
                      ts_microseconds(program->machine, cycles));
    }
    double x = rest.x + TS_ACTIVITY_COUNT * column;
    draw_swatch(cr, x, rest.y + 20, TS_ROW_ENDED_COLOUR);
    ts_draw_text(cr, name, x + 18, rest.y + 20, roomy ? "exchange, row ended" : "row ended");
    draw_straggler_mark(cr, x + 6, rest.y + 40);
    ts_draw_text(cr, name, x + 18, rest.y + 40, "straggler");
}

static void draw_hover(cairo_t *cr, const ts_program_view *view, const ts_program_hit *hit) {
    const ts_program_phase *phase = hit->phase;
    ts_rect card = {view->pointer.x + 14, view->pointer.y + 14, 270,
                    54 + 18 * TS_ACTIVITY_COUNT + 22};
    card.x -= ts_rect_right(card) > view->whole.width ? card.width + 28 : 0;
    card.y -= ts_rect_bottom(card) > view->whole.height ? card.height + 28 : 0;
    ts_draw_card(cr, card, TS_PAPER, TS_BORDER);
    ts_rect inside = ts_rect_inset(card, 10, 16);
    ts_font font = {.size = 12, .colour = TS_INK, .bold = true, .max_width = inside.width};
    ts_draw_textf(cr, font, inside.x, inside.y, "Tile %u%s", hit->tile,
                  hit->tile == phase->straggler ? ", the straggler" : "");
    font = muted;
    font.max_width = inside.width;
    ts_draw_textf(cr, font, inside.x, inside.y + 18, "phase %u, run %u of %u, %s", phase->number,
                  hit->run + 1, phase->runs, phase->schedule);
    ts_time_split time = ts_program_tile_time(view->program, phase, hit->tile);
    double y = inside.y + 40;
    for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
        draw_swatch(cr, inside.x, y, ts_activity_colour((ts_activity)i));
        ts_draw_text(cr, plain, inside.x + 18, y, ts_activity_name((ts_activity)i));
        ts_draw_textf(cr, aligned(plain, TS_ALIGN_RIGHT), ts_rect_right(inside), y, "%s cycles",
                      TS_THOUSANDS(time.cycles[i]));
        y += 18;
    }
    ts_draw_textf(cr, font, inside.x, y + 2, "its row lasts %s cycles; %u word%s patched",
                  TS_THOUSANDS(phase->row_cycles[hit->tile]), phase->patch_words[hit->tile],
                  ts_plural(phase->patch_words[hit->tile]));
}

static void draw(void *state, cairo_t *cr) {
    ts_program_view *view = state;
    ts_fill_rect(cr, view->whole, TS_PAPER);
    draw_heading(cr, view);
    ts_draw_program_bands(cr, view);
    ts_outline_rect(cr, view->plot, TS_BORDER, 1);
    draw_phases(cr, view);
    draw_rulers(cr, view);
    if (view->totals.height > 0) {
        draw_totals(cr, view);
    }
    ts_program_hit hit;
    if (view->pointing && !view->dragging && ts_program_hit_at(view, view->pointer, &hit)) {
        draw_hover(cr, view, &hit);
    }
}

static void resize(void *state, double width, double height) {
    ts_program_view_resize(state, width, height);
}

static bool handle(void *state, const ts_event *event) {
    return ts_program_view_handle(state, event);
}

static void window_title(const void *state, char *text, size_t size) {
    snprintf(text, size, "%s: program", ((const ts_program_view *)state)->title);
}

static const ts_key_help keys[] = {
    {"wheel, + -", "zoom the cycles"}, {"Shift+wheel, ] [", "zoom the tiles"},
    {"drag, arrows", "pan"},           {"PgDn PgUp", "one run of the next or previous phase"},
    {"0, Home", "the whole program"},
};

ts_scene ts_program_scene(ts_arena *arena, const ts_program *program, const char *title,
                          const char *note) {
    static const ts_scene_type type = {.resize = resize,
                                       .draw = draw,
                                       .handle = handle,
                                       .title = window_title,
                                       .keys = keys,
                                       .key_count = TS_COUNT(keys)};
    ts_program_view *view = TS_NEW(arena, ts_program_view, 1);
    *view = (ts_program_view){.arena = arena, .program = program, .title = title, .note = note};
    ts_program_view_resize(view, 0, 0);
    return (ts_scene){&type, view};
}

void ts_program_scene_show_cycles(ts_scene scene, uint64_t first, uint64_t last) {
    ts_program_view *view = scene.state;
    ts_axis_show(&view->cycles, (double)first, (double)(last - first) + 1);
}

void ts_program_scene_show_tiles(ts_scene scene, uint32_t first, uint32_t last) {
    ts_program_view *view = scene.state;
    ts_axis_show(&view->tiles, first, last - first + 1.0);
}
