// The plot as pixels. Each bar adds the exact share of each pixel that it covers, so a frame costs
// a few additions for each bar in view and one pass over the pixels, and no bar is ever skipped.
#include "viz/timeline/frame.h"

#include <math.h>
#include <string.h>

// Blue, green, red and cover, as in cairo's pixels. The sums are whole numbers below 2^24, so
// floats hold them exactly, and what a bar adds at its start cancels at its end.
typedef float ink __attribute__((vector_size(16), aligned(4)));
typedef int32_t whole_ink __attribute__((vector_size(16)));

enum {
    STEPS_ACROSS = 256, // in a pixel
    STEPS_DOWN = 64,
    FULL_COVER = STEPS_ACROSS * STEPS_DOWN,
    WIDE_BAR = 4 * STEPS_ACROSS, // from this width on, a bar gets sharp edges and a gap after it
};

// However little of a pixel is covered, it shows at least this strongly.
static const float faintest = 0.3F;

// What changes from the pixel on the left to this one.
typedef struct {
    ink sending, receiving;
} change;

typedef struct {
    const ts_view *view;
    const ts_sheet *sheet;
    ts_bands bands;
    uint32_t width, height;
    double across; // steps to a cycle
    double down;   // pixels to a unit
    ink inks[TS_BAR_KIND_COUNT];

    // One line of pixels.
    change *changes;
    uint32_t *endings; // the weight of the tiles whose rows end in each pixel
    bool *changed;
} raster;

static ink ink_of(ts_colour colour) {
    return (ink){(float)(colour & 0xff), (float)(colour >> 8 & 0xff), (float)(colour >> 16), 1};
}

static int32_t step_of(const raster *r, uint32_t cycle) {
    double step = (cycle - r->view->cycles.start) * r->across;
    double last = (double)(r->width + 1) * STEPS_ACROSS;
    return (int32_t)(step < 0 ? 0 : step > last ? last : step);
}

static void add_edge(raster *r, bool receiving, int32_t step, ink amount) {
    uint32_t x = (uint32_t)step / STEPS_ACROSS;
    float part = (float)((uint32_t)step % STEPS_ACROSS);
    change *at = &r->changes[x];
    *(receiving ? &at[0].receiving : &at[0].sending) += amount * (STEPS_ACROSS - part);
    *(receiving ? &at[1].receiving : &at[1].sending) += amount * part;
    r->changed[x] = r->changed[x + 1] = true;
}

static int32_t nearest_pixel(int32_t step) {
    return (step + STEPS_ACROSS / 2) / STEPS_ACROSS * STEPS_ACROSS;
}

static void add_track(raster *r, ts_track track, uint32_t tile, float weight) {
    const ts_axis *cycles = &r->view->cycles;
    const ts_bar *bars = r->sheet->bars.items[track];
    ts_stretch seen =
        ts_bars_between(&r->sheet->bars, track, tile, cycles->start, ts_axis_end(cycles));
    int32_t covered = 0;
    for (uint32_t i = seen.first; i < seen.end; i++) {
        if (bars[i].end <= cycles->start) {
            continue;
        }
        int32_t left = step_of(r, bars[i].start);
        int32_t right = TS_MAX(step_of(r, bars[i].end), left + 1);
        if (r->bands.apart && right - left >= WIDE_BAR) {
            left = nearest_pixel(left);
            right = nearest_pixel(right) - STEPS_ACROSS;
        }
        left = TS_MAX(left, covered);
        if (left < right) {
            ink amount = r->inks[bars[i].kind] * weight;
            add_edge(r, track == TS_TRACK_WRITES, left, amount);
            add_edge(r, track == TS_TRACK_WRITES, right, -amount);
            covered = right;
        }
    }
}

static void add_ending(raster *r, uint32_t tile, uint32_t weight) {
    int32_t x = nearest_pixel(step_of(r, ts_sheet_row_cycles(r->sheet, tile))) / STEPS_ACROSS;
    r->endings[x] += weight;
    r->changed[x] = true;
}

static float strength_of(float cover) {
    float share = cover < FULL_COVER ? cover / FULL_COVER : 1;
    return cover > 0 ? faintest + (1 - faintest) * share : 0;
}

// Sends and receives are two screens over the ground, with a colour of its own where they meet.
static uint32_t pixel_of(ink sending, ink receiving, ink ground) {
    float s = strength_of(sending[3]);
    float r = strength_of(receiving[3]);
    ink mixed = ground * ((1 - s) * (1 - r)) + ink_of(TS_BOTH_COLOUR) * (s * r) +
                sending * (s * (1 - r) / TS_MAX(sending[3], 1)) +
                receiving * (r * (1 - s) / TS_MAX(receiving[3], 1));
    whole_ink rounded = __builtin_convertvector(mixed + 0.5F, whole_ink);
    return (uint32_t)(rounded[0] | rounded[1] << 8 | rounded[2] << 16);
}

// Writes out the line, whose tiles have the given weight in all, and clears it for the next.
static void resolve_line(raster *r, uint32_t weight, uint32_t *pixels) {
    const ink paper = ink_of(TS_PAPER);
    const ink fade = (ink_of(TS_ENDED_COLOUR) - paper) / (float)TS_MAX(weight, 1);
    change sum = {{0}, {0}};
    uint32_t ended = 0;
    uint32_t pixel = TS_PAPER;
    for (uint32_t x = 0; x < r->width; x++) {
        if (r->changed[x]) {
            sum.sending += r->changes[x].sending;
            sum.receiving += r->changes[x].receiving;
            ended += r->endings[x];
            pixel = pixel_of(sum.sending, sum.receiving, paper + fade * (float)ended);
        }
        pixels[x] = pixel;
    }
    memset(r->changes, 0, (r->width + 3) * sizeof *r->changes);
    memset(r->endings, 0, (r->width + 3) * sizeof *r->endings);
    memset(r->changed, 0, (r->width + 3) * sizeof *r->changed);
}

// Tiles are thinner than a few pixels: a line takes each tile by its share of the line's height.
static void add_shared_line(raster *r, uint32_t y, uint32_t *pixels) {
    const ts_view *view = r->view;
    double top = ts_axis_value(&view->places, y / r->down);
    double bottom = ts_axis_value(&view->places, (y + 1) / r->down);
    uint32_t total = 0;
    for (uint32_t place = (uint32_t)top; place < bottom && place < view->place_count; place++) {
        double share = (fmin(place + 1, bottom) - fmax(place, top)) / (bottom - top);
        uint32_t weight = (uint32_t)lround(share * STEPS_DOWN);
        if (weight == 0 && bottom - top < 2) {
            continue; // a sliver of a tile that another line shows
        }
        weight = TS_MAX(weight, 1);
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            if (r->bands.tracks[track].height > 0) {
                add_track(r, track, view->tile_at[place], (float)weight);
            }
        }
        add_ending(r, view->tile_at[place], weight);
        total += weight;
    }
    resolve_line(r, total, pixels);
}

// Fills the lines of one band of a tile with the tracks from `first` up to `end`.
static void add_band(raster *r, uint32_t place, ts_band band, uint32_t first, uint32_t end,
                     uint32_t *image) {
    double top = ts_axis_position(&r->view->places, place) + band.top;
    long from = TS_MAX(lround(top * r->down), 0);
    long to = TS_MIN(lround((top + band.height) * r->down), (long)r->height);
    if (from >= to) {
        return;
    }
    for (uint32_t track = first; track < end; track++) {
        add_track(r, (ts_track)track, r->view->tile_at[place], STEPS_DOWN);
    }
    add_ending(r, r->view->tile_at[place], 1);
    uint32_t *line = image + from * r->width;
    resolve_line(r, 1, line);
    for (long y = from + 1; y < to; y++) {
        memcpy(image + y * r->width, line, r->width * sizeof *line);
    }
}

static void add_tiles_apart(raster *r, uint32_t *image) {
    const ts_axis *places = &r->view->places;
    ts_stretch seen = ts_view_places(r->view);
    for (uint32_t place = seen.first; place < seen.end; place++) {
        add_band(r, place, (ts_band){0, ts_axis_size(places)}, 0, 0, image);
        add_band(r, place, r->bands.tracks[TS_TRACK_SENDS], TS_TRACK_SENDS, TS_TRACK_WRITES, image);
        add_band(r, place, r->bands.tracks[TS_TRACK_WRITES], TS_TRACK_WRITES, TS_TRACKS, image);
    }
    // What lies below the last tile is white.
    long used = TS_MIN(lround(ts_axis_position(places, seen.end) * r->down), (long)r->height);
    memset(image + used * r->width, 0xff, (r->height - used) * r->width * sizeof *image);
}

void ts_raster_plot(ts_arena *arena, const ts_view *view, uint32_t pane, cairo_surface_t *image) {
    raster r = {
        .view = view,
        .sheet = view->sheets[pane],
        .bands = ts_view_bands(view),
        .width = (uint32_t)cairo_image_surface_get_width(image),
        .height = (uint32_t)cairo_image_surface_get_height(image),
    };
    r.across = r.width / view->cycles.span * STEPS_ACROSS;
    r.down = r.height / view->places.length;
    r.changes = TS_NEW(arena, change, r.width + 3);
    r.endings = TS_NEW(arena, uint32_t, r.width + 3);
    r.changed = TS_NEW(arena, bool, r.width + 3);
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        r.inks[kind] = ink_of(ts_bar_styles[kind].colour);
    }
    // A reduced image for a page may have too few lines to give each band its own.
    r.bands.apart = r.bands.apart && ts_axis_size(&view->places) * r.down >= 4;

    cairo_surface_flush(image);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    if (r.bands.apart) {
        add_tiles_apart(&r, pixels);
    } else {
        for (uint32_t y = 0; y < r.height; y++) {
            add_shared_line(&r, y, pixels + (size_t)y * r.width);
        }
    }
    cairo_surface_mark_dirty(image);
}
