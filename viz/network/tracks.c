#include "viz/network/tracks.h"

#include "sim/base/vector.h"

#include <math.h>
#include <string.h>

enum {
    SHADES = 24,           // of busy, and of stalled
    MOST_USES = 60000,     // in a frame; beyond that, the buckets stand for them
    NARROW_PERIOD = 24,    // units
    WIDE_USE = 5,          // pixels from which a use has a gap after it
    STALL_BAND_HEIGHT = 9, // pixels from which a track shows its stalls in a band of their own
};

// The buckets under a pixel. One that is narrower than a bucket takes that bucket's mean.
typedef struct {
    uint32_t first, end;
    float per_cycle;
} column;

typedef struct {
    const ts_loads *loads;
    const ts_axis *cycles;
    uint32_t width;
    bool exact;
    ts_load *line;                                // by pixel
    column *columns;                              // by pixel
    ts_load *buckets;                             // the sums of the tracks that share a line
    ts_colour colours[2][SHADES + 1][SHADES + 1]; // by plane, busy and stalled
} raster;

ts_colour ts_load_colour(ts_load load, uint32_t plane) {
    ts_colour colour = TS_PAPER;
    if (load.stalled > load.busy / 2) {
        colour = ts_mix_colours(TS_PAPER, TS_STALL_COLOUR, 0.25 + 0.75 * fminf(load.stalled, 1));
    } else if (load.busy > 0 && plane % 2 == 0) {
        colour = ts_heat_colour(0.08 + 0.8 * load.busy);
    } else if (load.busy > 0) {
        colour = load.busy < 0.5F ? ts_mix_colours(0xcdeee0, 0x2fb48a, 2 * load.busy)
                                  : ts_mix_colours(0x2fb48a, 0x064d38, 2 * load.busy - 1);
    }
    return colour;
}

static void add_uses(raster *r, uint32_t track) {
    double across = r->width / r->cycles->span;
    ts_use_walk walk = ts_uses_between(r->loads, r->loads->tracks[track], r->cycles->start,
                                       ts_axis_end(r->cycles));
    while (ts_next_use(&walk)) {
        double left = (walk.cycle - r->cycles->start) * across;
        double right = (walk.end - r->cycles->start) * across;
        if (right - left >= WIDE_USE) {
            left = round(left);
            right = round(right) - (walk.use->packet != TS_NONE);
        }
        ts_spread_load(r->line, fmin(fmax(left, 0), r->width), fmin(fmax(right, 0), r->width),
                       ts_use_load(walk.use));
    }
}

static void sum_uses(raster *r, uint32_t first, uint32_t end) {
    memset(r->line, 0, (r->width + 2) * sizeof *r->line);
    for (uint32_t track = first; track < end; track++) {
        add_uses(r, track);
    }
    for (uint32_t x = 1; x < r->width; x++) {
        r->line[x].busy += r->line[x - 1].busy;
        r->line[x].stalled += r->line[x - 1].stalled;
    }
}

static column *find_columns(ts_arena *arena, const raster *r) {
    const ts_loads *loads = r->loads;
    column *columns = TS_NEW_RAW(arena, column, r->width);
    double step = r->cycles->span / r->width / loads->bucket_cycles;
    double start = r->cycles->start / loads->bucket_cycles;
    for (uint32_t x = 0; x < r->width; x++) {
        uint32_t left = (uint32_t)(start + x * step);
        uint32_t right = TS_MAX((uint32_t)(start + (x + 1) * step), left + 1);
        columns[x] = (column){TS_MIN(left, loads->bucket_count), TS_MIN(right, loads->bucket_count),
                              1.0F / (float)((uint64_t)(right - left) * loads->bucket_cycles)};
    }
    return columns;
}

static void sum_buckets(raster *r, uint32_t first, uint32_t end) {
    uint32_t from = r->columns[0].first;
    uint32_t to = r->columns[r->width - 1].end + 1;
    ts_load *buckets = r->buckets;
    memcpy(buckets + from, ts_track_sums(r->loads, first) + from, (to - from) * sizeof *buckets);
    for (uint32_t track = first + 1; track < end; track++) {
        const ts_load *sums = ts_track_sums(r->loads, track);
        for (uint32_t i = from; i < to; i++) {
            buckets[i] =
                (ts_load){buckets[i].busy + sums[i].busy, buckets[i].stalled + sums[i].stalled};
        }
    }
    for (uint32_t x = 0; x < r->width; x++) {
        column c = r->columns[x];
        r->line[x] = (ts_load){(buckets[c.end].busy - buckets[c.first].busy) * c.per_cycle,
                               (buckets[c.end].stalled - buckets[c.first].stalled) * c.per_cycle};
    }
}

// Any load at all gets the first shade.
static uint32_t shade_of(float share) {
    int32_t shade = (int32_t)(share * SHADES + 0.999F);
    return (uint32_t)TS_MIN(TS_MAX(shade, 0), SHADES);
}

// `weight` turns the line's sums into the shares to show.
static void fill_lines(const raster *r, uint32_t plane, ts_load weight, uint32_t *pixels,
                       long count) {
    const ts_load *line = r->line;
    uint32_t width = count > 0 ? r->width : 0;
    ts_colour colour = TS_PAPER;
    for (uint32_t x = 0; x < width; x++) {
        if (x == 0 || line[x].busy != line[x - 1].busy || line[x].stalled != line[x - 1].stalled) {
            colour = r->colours[plane % 2][shade_of(line[x].busy * weight.busy)]
                               [shade_of(line[x].stalled * weight.stalled)];
        }
        pixels[x] = colour;
    }
    for (long y = 1; y < count; y++) {
        memcpy(pixels + y * r->width, pixels, r->width * sizeof *pixels);
    }
}

static void fill_tracks(raster *r, uint32_t first, uint32_t end, uint32_t *pixels, long lines) {
    const ts_loads *loads = r->loads;
    float share = 1.0F / (float)(end - first);
    uint32_t plane = end - first == 1 ? loads->trace->carriers[loads->tracks[first]].plane : 0;
    long gap = lines >= 5;
    long band = loads->has_stalls && lines >= STALL_BAND_HEIGHT ? lines / 3 : 0;
    long body = lines - gap - band;
    (r->exact ? sum_uses : sum_buckets)(r, first, end);
    fill_lines(r, plane, (ts_load){share, band > 0 ? 0 : share}, pixels, body);
    fill_lines(r, plane, (ts_load){0, share}, pixels + body * r->width, band);
}

void ts_raster_tracks(ts_arena *arena, const ts_loads *loads, const ts_axis *cycles,
                      const ts_axis *tracks, cairo_surface_t *image) {
    cairo_surface_flush(image);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    long height = cairo_image_surface_get_height(image);
    raster *r = TS_NEW(arena, raster, 1);
    r->loads = loads;
    r->cycles = cycles;
    r->width = (uint32_t)cairo_image_surface_get_width(image);
    r->line = TS_NEW(arena, ts_load, r->width + 2);
    r->columns = find_columns(arena, r);
    r->buckets = TS_NEW(arena, ts_load, loads->bucket_count + 1);
    for (uint32_t plane = 0; plane < TS_MIN(loads->plane_count, 2); plane++) {
        for (uint32_t busy = 0; busy <= SHADES; busy++) {
            for (uint32_t stalled = 0; stalled <= (loads->has_stalls ? SHADES : 0); stalled++) {
                r->colours[plane][busy][stalled] =
                    ts_load_colour((ts_load){(float)busy / SHADES, (float)stalled / SHADES}, plane);
            }
        }
    }
    uint32_t first = (uint32_t)tracks->start;
    uint32_t end = (uint32_t)fmin(ceil(ts_axis_end(tracks)), loads->track_count);
    double uses = 0;
    for (uint32_t track = first; track < end && uses <= MOST_USES; track++) {
        uses += 6 + ts_count_uses(loads, loads->tracks[track], cycles->start, ts_axis_end(cycles));
    }
    // A period of few pixels would beat against them, so its mean is shown.
    uint32_t period = loads->trace->period;
    r->exact = uses <= MOST_USES && (period == 0 || period * ts_axis_size(cycles) >= NARROW_PERIOD);

    // Tracks that are thinner than a pixel share a line, which shows their mean.
    memset(pixels, 0xff, (size_t)height * r->width * sizeof *pixels);
    long top = 0;
    for (uint32_t track = first; track < end; track++) {
        long bottom =
            TS_MIN(lround((track + 1 - tracks->start) / tracks->span * (double)height), height);
        if (bottom > top) {
            fill_tracks(r, first, track + 1, pixels + top * r->width, bottom - top);
            first = track + 1;
            top = bottom;
        }
    }
    cairo_surface_mark_dirty(image);
}
