#include "viz/program/bands.h"

#include "sim/base/vector.h"
#include "viz/draw/canvas.h"
#include "viz/draw/pixels.h"

#include <math.h>
#include <string.h>

enum {
    BANDS = TS_ACTIVITY_COUNT + 1, // the last is the exchange after the tile's row
    CHANNELS = 3,
};

ts_colour ts_activity_colour(ts_activity activity) {
    // In the order of TS_ACTIVITIES.
    static const ts_colour colours[] = {TS_GREEN, TS_ORANGE,     TS_GRID, TS_PURPLE,
                                        TS_BLUE,  TS_VERMILLION, 0x481f52};
    _Static_assert(TS_COUNT(colours) >= TS_ACTIVITY_COUNT, "each activity needs a colour");
    return colours[activity];
}

// What a column of pixels has of one phase: from cycle `from` of a run to cycle `to` of the one
// that is `runs` later.
typedef struct {
    uint32_t column, phase;
    double runs, from, to;
} slice;

typedef struct {
    const ts_program_view *view;
    uint32_t width;
    double column_cycles;
    TS_VECTOR(slice) slices;
    double ink[BANDS][CHANNELS]; // what each band takes from white
    double *sums;                // by column and channel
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

// The cycles of a run in which each band ends.
static void find_ends(const ts_program *program, uint32_t phase, uint32_t tile, double *ends) {
    ts_time_split time = ts_program_tile_time(program, &program->phases[phase], tile);
    time.cycles[TS_ACTIVITY_EXCHANGE] = program->phases[phase].row_cycles[tile];
    uint64_t end = 0;
    for (uint32_t band = 0; band < TS_ACTIVITY_COUNT; band++) {
        end += time.cycles[band];
        ends[band] = (double)end;
    }
    ends[BANDS - 1] = (double)time.total;
}

static void add_tile(painter *p, uint32_t tile) {
    double ends[BANDS] = {0};
    uint32_t phase = TS_NONE;
    for (const slice *s = p->slices.items; s < p->slices.items + p->slices.count; s++) {
        if (s->phase != phase) {
            phase = s->phase;
            find_ends(p->view->program, phase, tile, ends);
        }
        double *sum = &p->sums[s->column * CHANNELS];
        double before = 0;
        for (uint32_t band = 0; band < BANDS; band++) {
            double until =
                s->runs * ends[band] + TS_MIN(s->to, ends[band]) - TS_MIN(s->from, ends[band]);
            for (uint32_t c = 0; until > before && c < CHANNELS; c++) {
                sum[c] += (until - before) * p->ink[band][c];
            }
            before = until;
        }
    }
}

static void paint_line(painter *p, uint32_t first_tile, uint32_t end_tile, uint32_t *pixels) {
    memset(p->sums, 0, (size_t)p->width * CHANNELS * sizeof *p->sums);
    for (uint32_t tile = first_tile; tile < end_tile; tile++) {
        add_tile(p, tile);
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

static void paint(const ts_program_view *view, ts_colour *pixels, uint32_t width, uint32_t height) {
    ts_arena *scratch = ts_arena_child(view->arena);
    painter p = {.view = view,
                 .width = width,
                 .column_cycles = view->cycles.span / width,
                 .sums = TS_NEW(scratch, double, (size_t)width *CHANNELS)};
    for (uint32_t band = 0; band < BANDS; band++) {
        ts_colour colour =
            band < TS_ACTIVITY_COUNT ? ts_activity_colour((ts_activity)band) : TS_ROW_ENDED_COLOUR;
        for (uint32_t c = 0; c < CHANNELS; c++) {
            p.ink[band][c] = 255 - (colour >> 8 * c & 255);
        }
    }
    cut_slices(scratch, &p);
    uint32_t previous = TS_NONE;
    for (uint32_t y = 0; y < height; y++) {
        uint32_t *line = &pixels[(size_t)y * width];
        uint32_t first = (uint32_t)(view->tiles.start + view->tiles.span * y / height);
        uint32_t end = (uint32_t)(view->tiles.start + view->tiles.span * (y + 1) / height + 1e-9);
        end = TS_MIN(TS_MAX(end, first + 1), view->program->tile_count);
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

void ts_draw_program_bands(cairo_t *cr, ts_program_view *view) {
    // An SVG or a PDF gets finer pixels, but no more than keep the file small.
    double scale = ts_is_vector(cr) ? 2 : ts_pixel_scale(cr);
    double most = ts_is_vector(cr) ? 4096 : TS_MAX_PICTURE_SIDE;
    uint32_t width = (uint32_t)fmin(view->plot.width * scale, most);
    uint32_t height = (uint32_t)fmin(view->plot.height * scale, most);
    if (width == 0 || height == 0) {
        return;
    }
    ts_program_pixels *pixels = &view->pixels;
    if (pixels->width != width || pixels->height != height ||
        !shows_the_same(&pixels->cycles, &view->cycles) ||
        !shows_the_same(&pixels->tiles, &view->tiles)) {
        TS_RESERVE(view->arena, &pixels->colours, (size_t)width * height);
        paint(view, pixels->colours.items, width, height);
        pixels->width = width;
        pixels->height = height;
        pixels->cycles = view->cycles;
        pixels->tiles = view->tiles;
    }
    ts_draw_pixels(cr, view->plot, pixels->colours.items, width, height);
}
