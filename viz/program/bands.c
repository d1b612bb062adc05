#include "viz/program/bands.h"

#include "sim/base/vector.h"
#include "viz/draw/canvas.h"
#include "viz/draw/pixels.h"

#include <math.h>
#include <string.h>

enum {
    CHANNELS = 3,
};

ts_colour ts_activity_colour(ts_activity activity) {
    // In the order of TS_ACTIVITIES.
    static const ts_colour colours[] = {TS_GREEN, TS_ORANGE,     TS_GRID, TS_PURPLE,
                                        TS_BLUE,  TS_VERMILLION, TS_PLUM};
    _Static_assert(TS_COUNT(colours) >= TS_ACTIVITY_COUNT, "each activity needs a colour");
    return colours[activity];
}

// What a column of pixels has of one phase: from cycle `from` of a run to cycle `to` of the one
// that is `runs` later.
typedef struct {
    uint32_t column, phase;
    double runs, from, to;
} slice;

// A stretch of a run in one colour. It begins where the one before it ends.
typedef struct {
    double end;
    double ink[CHANNELS]; // what it takes from white
} band;

typedef struct {
    ts_arena *arena;
    const ts_program_view *view;
    bool links; // the tracks are those of the carriers, and not of the tiles
    uint32_t width;
    double column_cycles;
    TS_VECTOR(slice) slices;
    TS_VECTOR(band) bands; // of one track in one phase
    double *sums;          // by column and channel
} painter;

static void cut_slices(ts_arena *arena, painter *p) {
    const ts_program *program = p->view->program;
    for (uint32_t column = 0; column < p->width; column++) {
        double left = p->view->cycles.start + column * p->column_cycles;
        double right = left + p->column_cycles;
        for (uint32_t i = ts_program_phase_at(program, left);
             i < program->phase_count && (double)program->phases[i].start < right; i++) {
            const ts_program_phase *phase = &program->phases[i];
            double run = (double)phase->run_cycles;
            double from = fmax(left - (double)phase->start, 0);
            double to = fmin(right - (double)phase->start, (double)phase->time.total);
            if (to > from) {
                double first = floor(from / run);
                double last = floor(to / run);
                *TS_PUSH(arena, &p->slices) =
                    (slice){column, i, last - first, from - first * run, to - last * run};
            }
        }
    }
}

static void add_band(painter *p, uint64_t end, ts_colour colour) {
    band *added = TS_PUSH(p->arena, &p->bands);
    added->end = (double)end;
    for (uint32_t c = 0; c < CHANNELS; c++) {
        added->ink[c] = 255 - (colour >> 8 * c & 255);
    }
}

// The cycle of a run in which the first barrier lets the tiles go.
static uint64_t release_of(const ts_program_phase *phase) {
    uint64_t cycles = phase->usage ? phase->usage->sync_cycles : phase->exchange_cycles;
    for (uint32_t kind = 0; phase->usage && kind < TS_STEP_KIND_COUNT; kind++) {
        cycles += phase->usage->cycles[kind];
    }
    return phase->run_cycles - TS_MIN(cycles, phase->run_cycles);
}

static ts_activity activity_of(const ts_chips_step *step) {
    return step->kind == TS_STEP_EXCHANGE ? TS_ACTIVITY_EXCHANGE
           : step->kind == TS_STEP_LINK   ? TS_ACTIVITY_LINK
                                          : TS_ACTIVITY_HOST;
}

static void find_tile_bands(painter *p, const ts_program_phase *phase, uint32_t tile) {
    ts_time_split time = ts_program_tile_time(p->view->program, phase, tile);
    uint64_t release = release_of(phase);
    uint64_t end = 0;
    for (ts_activity activity = TS_ACTIVITY_COMPUTE; activity < TS_ACTIVITY_SYNC; activity++) {
        end += time.cycles[activity];
        add_band(p, end, ts_activity_colour(activity));
    }
    if (!phase->usage) {
        add_band(p, release, ts_activity_colour(TS_ACTIVITY_SYNC));
        add_band(p, release + phase->row_cycles[tile], ts_activity_colour(TS_ACTIVITY_EXCHANGE));
        add_band(p, phase->run_cycles, TS_ROW_ENDED_COLOUR);
        return;
    }
    for (uint32_t i = 0; i < phase->usage->step_count; i++) {
        const ts_chips_step *step = &phase->usage->steps[i];
        add_band(p, release + step->cycle, ts_activity_colour(TS_ACTIVITY_SYNC));
        add_band(p, release + step->end, ts_activity_colour(activity_of(step)));
    }
    add_band(p, phase->run_cycles, ts_activity_colour(TS_ACTIVITY_SYNC));
}

// A carrier's busy cycles are spread evenly over the steps of its kind.
static void find_link_bands(painter *p, const ts_program_phase *phase, uint32_t track) {
    const ts_link_use *use = ts_program_link_use(phase, &p->view->carriers.items[track]);
    if (!use) {
        return;
    }
    ts_activity own = use->kind == TS_CARRIER_HOST ? TS_ACTIVITY_HOST : TS_ACTIVITY_LINK;
    const ts_chips_usage *usage = phase->usage;
    uint64_t cycles = 0;
    for (uint32_t i = 0; i < usage->step_count; i++) {
        cycles +=
            activity_of(&usage->steps[i]) == own ? usage->steps[i].end - usage->steps[i].cycle : 0;
    }
    double share = fmin((double)use->busy / (double)TS_MAX(cycles, 1), 1);
    ts_colour colour =
        ts_mix_colours(TS_PAPER, ts_activity_colour(own), share > 0 ? 0.15 + 0.85 * share : 0);
    for (uint32_t i = 0; i < usage->step_count; i++) {
        if (activity_of(&usage->steps[i]) == own) {
            add_band(p, release_of(phase) + usage->steps[i].cycle, TS_PAPER);
            add_band(p, release_of(phase) + usage->steps[i].end, colour);
        }
    }
}

static void add_track(painter *p, uint32_t track) {
    uint32_t phase = TS_NONE;
    for (const slice *s = p->slices.items; s < p->slices.items + p->slices.count; s++) {
        if (s->phase != phase) {
            phase = s->phase;
            p->bands.count = 0;
            (p->links ? find_link_bands : find_tile_bands)(p, &p->view->program->phases[phase],
                                                           track);
        }
        double *sum = &p->sums[s->column * CHANNELS];
        double before = 0;
        for (uint32_t i = 0; i < p->bands.count; i++) {
            const band *b = &p->bands.items[i];
            double until = s->runs * b->end + TS_MIN(s->to, b->end) - TS_MIN(s->from, b->end);
            for (uint32_t c = 0; until > before && c < CHANNELS; c++) {
                sum[c] += (until - before) * b->ink[c];
            }
            before = until;
        }
    }
}

static void paint_line(painter *p, uint32_t first_tile, uint32_t end_tile, uint32_t *pixels) {
    memset(p->sums, 0, (size_t)p->width * CHANNELS * sizeof *p->sums);
    for (uint32_t tile = first_tile; tile < end_tile; tile++) {
        add_track(p, tile);
    }
    double share = 1 / (p->column_cycles * TS_MAX(end_tile - first_tile, 1));
    for (uint32_t column = 0; column < p->width; column++) {
        pixels[column] = TS_PAPER;
        for (uint32_t c = 0; c < CHANNELS; c++) {
            double ink = p->sums[column * CHANNELS + c] * share + 0.5;
            pixels[column] -= (uint32_t)TS_MIN(ink, 255) << 8 * c;
        }
    }
}

static void paint(const ts_program_view *view, const ts_axis *down, ts_colour *pixels,
                  uint32_t width, uint32_t height) {
    ts_arena *scratch = ts_arena_child(view->arena);
    painter p = {.arena = scratch,
                 .view = view,
                 .links = down == &view->links,
                 .width = width,
                 .column_cycles = view->cycles.span / width,
                 .sums = TS_NEW(scratch, double, (size_t)width *CHANNELS)};
    cut_slices(scratch, &p);
    uint32_t previous = TS_NONE;
    for (uint32_t y = 0; y < height; y++) {
        uint32_t *line = &pixels[(size_t)y * width];
        uint32_t first = (uint32_t)(down->start + down->span * y / height);
        uint32_t end = (uint32_t)(down->start + down->span * (y + 1) / height + 1e-9);
        end = TS_MIN(TS_MAX(end, first + 1), (uint32_t)down->extent);
        if (first == previous && end == first + 1) {
            memcpy(line, line - width, width * sizeof *line);
        } else {
            paint_line(&p, TS_MIN(first, end), end, line);
        }
        previous = first;
    }
    ts_arena_free(scratch);
}

static bool shows_the_same(const ts_axis *a, const ts_axis *b) {
    return a->start == b->start && a->span == b->span;
}

static void draw_plot(cairo_t *cr, const ts_program_view *view, ts_rect plot, const ts_axis *down,
                      ts_program_pixels *pixels) {
    // An SVG or a PDF gets finer pixels, but no more than keep the file small.
    double scale = ts_is_vector(cr) ? 2 : ts_pixel_scale(cr);
    double most = ts_is_vector(cr) ? 4096 : TS_MAX_PICTURE_SIDE;
    uint32_t width = (uint32_t)fmin(plot.width * scale, most);
    uint32_t height = (uint32_t)fmin(plot.height * scale, most);
    if (width == 0 || height == 0) {
        return;
    }
    if (pixels->width != width || pixels->height != height ||
        !shows_the_same(&pixels->cycles, &view->cycles) || !shows_the_same(&pixels->down, down)) {
        TS_RESERVE(view->arena, &pixels->colours, (size_t)width * height);
        paint(view, down, pixels->colours.items, width, height);
        pixels->width = width;
        pixels->height = height;
        pixels->cycles = view->cycles;
        pixels->down = *down;
    }
    ts_draw_pixels(cr, plot, pixels->colours.items, width, height);
}

void ts_draw_program_bands(cairo_t *cr, ts_program_view *view) {
    draw_plot(cr, view, view->plot, &view->tiles, &view->pixels);
    draw_plot(cr, view, view->link_plot, &view->links, &view->link_pixels);
}
