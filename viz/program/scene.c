#include "viz/program/scene.h"

#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "viz/program/bands.h"
#include "viz/scene/rulers.h"
#include "viz/scene/steering.h"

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
                  box.y + 34, "%u phase%s on %s tile%s  ·  %s %scycles, %.3f µs  ·  %s",
                  program->phase_count, ts_plural(program->phase_count),
                  TS_THOUSANDS(program->tile_count), ts_plural(program->tile_count),
                  TS_THOUSANDS(program->time.total),
                  ts_program_is_modelled(program) ? "modelled " : "",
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

static const char *carrier_name(const void *context, uint32_t track) {
    return ((const ts_program_view *)context)->carriers.items[track].name;
}

// A line parts each chip's tiles from the next one's.
static void draw_chips(cairo_t *cr, const ts_program_view *view) {
    const ts_chips_settings *chips = &view->program->machine->chips;
    ts_rect plot = view->plot;
    for (uint32_t chip = 0; chips->count > 1 && chip * chips->tiles < view->program->tile_count;
         chip++) {
        double top = fmax(ts_axis_position(&view->tiles, chip * chips->tiles), plot.y);
        double bottom =
            fmin(ts_axis_position(&view->tiles, (chip + 1) * chips->tiles), ts_rect_bottom(plot));
        if (top > plot.y && top < ts_rect_bottom(plot)) {
            ts_draw_across(cr, plot.x, ts_rect_right(plot), top, TS_INK);
        }
        if (bottom - top >= 12 && view->gutter.width > TS_PROGRAM_GUTTER) {
            ts_draw_textf(cr, (ts_font){.size = 11, .colour = TS_INK, .bold = true}, view->gutter.x,
                          top + 8, "chip %u", chip);
        }
    }
}

static void draw_rulers(cairo_t *cr, const ts_program_view *view) {
    ts_rect gutter = view->gutter;
    ts_track_names tiles = {.axis = &view->tiles,
                            .count = view->program->tile_count,
                            .kept_clear = INFINITY,
                            .noun = "tile"};
    ts_track_names links = {.axis = &view->links,
                            .count = view->carriers.count,
                            .kept_clear = INFINITY,
                            .name = carrier_name,
                            .context = view};
    ts_draw_cycle_ruler(cr, &view->cycles, view->ruler, INFINITY);
    ts_draw_track_names(cr, &tiles,
                        (ts_rect){gutter.x, view->plot.y, gutter.width, view->plot.height});
    draw_chips(cr, view);
    if (view->link_plot.height > 0) {
        ts_outline_rect(cr, view->link_plot, TS_BORDER, 1);
        ts_draw_track_names(
            cr, &links,
            (ts_rect){gutter.x, view->link_plot.y, gutter.width, view->link_plot.height});
    }
}

// Those of links and the host are left out of a program that has none.
static uint32_t activity_count(const ts_program *program) {
    return ts_program_is_modelled(program) ? TS_ACTIVITY_COUNT : TS_ON_CHIP_ACTIVITIES;
}

static void draw_swatch(cairo_t *cr, double x, double y, ts_colour colour) {
    ts_fill_rect(cr, (ts_rect){x, y - 6, 12, 12}, colour);
    ts_outline_rect(cr, (ts_rect){x, y - 6, 12, 12}, TS_BORDER, 1);
}

// The legend, which also says where the mean tile's time goes.
static void draw_totals(cairo_t *cr, const ts_program_view *view) {
    const ts_program *program = view->program;
    uint32_t activities = activity_count(program);
    ts_rect rest = view->totals;
    ts_cut_top(&rest, 8);
    ts_rect bar = ts_cut_top(&rest, 12);
    ts_draw_text(cr, aligned(muted, TS_ALIGN_RIGHT), bar.x - 6, bar.y + 6, "mean");
    double column = floor(rest.width / (activities + 1));
    ts_font name = plain;
    ts_font figure = muted;
    name.max_width = figure.max_width = fmax(column - 22, 1);
    bool roomy = column >= 150;
    double filled = bar.x;
    for (uint32_t i = 0; i < activities; i++) {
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
    double x = rest.x + activities * column;
    draw_swatch(cr, x, rest.y + 20, TS_ROW_ENDED_COLOUR);
    ts_draw_text(cr, name, x + 18, rest.y + 20, roomy ? "exchange, row ended" : "row ended");
    draw_straggler_mark(cr, x + 6, rest.y + 40);
    ts_draw_text(cr, name, x + 18, rest.y + 40, "straggler");
}

static void draw_hover(cairo_t *cr, const ts_program_view *view, const ts_program_hit *hit) {
    const ts_program_phase *phase = hit->phase;
    uint32_t activities = activity_count(view->program);
    ts_rect card = {view->pointer.x + 14, view->pointer.y + 14, 270, 54 + 18 * activities + 22};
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
    for (uint32_t i = 0; i < activities; i++) {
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

static void draw_link_hover(cairo_t *cr, const ts_program_view *view) {
    const ts_program *program = view->program;
    const ts_program_phase *phase =
        &program
             ->phases[ts_program_phase_at(program, ts_axis_value(&view->cycles, view->pointer.x))];
    uint32_t track =
        TS_MIN((uint32_t)ts_axis_value(&view->links, view->pointer.y), view->carriers.count - 1);
    const ts_link_use *use = ts_program_link_use(phase, &view->carriers.items[track]);
    ts_rect card = {fmax(fmin(view->pointer.x + 14, view->whole.width - 304), 0),
                    view->pointer.y - 56, 300, 46};
    ts_draw_card(cr, card, TS_PAPER, TS_BORDER);
    ts_draw_textf(cr, (ts_font){.size = 12, .colour = TS_INK, .bold = true}, card.x + 10,
                  card.y + 14, "%s, in a run of phase %u", carrier_name(view, track),
                  phase->number);
    ts_draw_textf(cr, muted, card.x + 10, card.y + 32, "%s words, busy in %s of %s cycles",
                  TS_THOUSANDS(use ? use->words : 0), TS_THOUSANDS(use ? use->busy : 0),
                  TS_THOUSANDS(phase->run_cycles));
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
    } else if (view->pointing && !view->dragging &&
               ts_rect_contains(view->link_plot, view->pointer)) {
        draw_link_hover(cr, view);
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

static void add_tools(const void *state, ts_arena *arena, uint32_t menu, ts_tools *tools) {
    (void)state;
    (void)menu;
    *TS_PUSH(arena, tools) = (ts_tool){"Previous phase", "N", .hint = "Zoom to one run of it (N)"};
    *TS_PUSH(arena, tools) = (ts_tool){"Next phase", "n", .hint = "Zoom to one run of it (n)"};
    ts_add_zoom_tools(arena, tools);
}

static const ts_key_help keys[] = {
    TS_STEERING_KEYS,
    {"n  N  PgDn  PgUp", "one run of the next or last phase"},
};

ts_scene ts_program_scene(ts_arena *arena, const ts_program *program, const char *title,
                          const char *note) {
    static const ts_scene_type type = {.resize = resize,
                                       .draw = draw,
                                       .handle = handle,
                                       .title = window_title,
                                       .tools = add_tools,
                                       .keys = keys,
                                       .key_count = TS_COUNT(keys)};
    ts_program_view *view = TS_NEW(arena, ts_program_view, 1);
    *view = (ts_program_view){.arena = arena, .program = program, .title = title, .note = note};
    ts_program_find_carriers(view);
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
