// The plot as pixels. Each bar adds the share of each pixel that it covers, at its two edges only,
// so a frame costs a few additions for each bar in view, and no bar is ever skipped.
#include "viz/timeline/frame.h"

#include <math.h>
#include <string.h>

// Blue, green, red and cover, as in cairo's pixels. The sums are whole numbers below 2^24, so
// floats hold them exactly, and what a bar adds at its start cancels at its end.
typedef float ink __attribute__((vector_size(16), aligned(4)));
typedef int32_t whole_ink __attribute__((vector_size(16)));

enum {
    STEPS = TS_SOLID, // across a pixel
    WIDE_BAR = 5,     // pixels from which a bar gets sharp edges and a gap after it, or a seam
    SPILL = 8,        // pixels past the right edge that a line may touch
};

// However little of a pixel is covered, it shows at least this strongly.
static const float faintest = 0.3F;

// How much paler a pixel is if a new bar starts there on all its tracks. Thin tiles get such seams
// in place of gaps, which would look like idle time.
static const float seam_strength = 0.4F;

// What changes from the pixel on the left to this one.
typedef struct {
    ink inks[2]; // sending, and receiving
    ink both;    // of the two together, in their colours for both at once
} change;

typedef struct {
    ts_arena *arena;
    const ts_view *view;
    const ts_indexed_trace *indexed;
    ts_bands bands;
    uint32_t *image;
    uint32_t width, height;
    uint32_t wide; // WIDE_BAR in cycles
    double across; // steps to a cycle
    double down;   // pixels to a unit
    bool apart;    // each band has lines of its own
    bool overlaps; // runs share a port, and their densities add up
    ink inks[TS_BAR_KIND_COUNT], both_inks[TS_BAR_KIND_COUNT];

    // One line of pixels.
    change *changes;
    uint32_t *endings; // how many rows end in each pixel
    ts_indices seams;  // the pixel of each wide bar that follows straight on another
    uint64_t *changed; // a bit for each pixel
    uint32_t *line;
} raster;

static ink ink_of(ts_colour colour) {
    return (ink){(float)(colour & 0xff), (float)(colour >> 8 & 0xff), (float)(colour >> 16), 1};
}

static int32_t step_of(const raster *r, uint32_t cycle) {
    double step = (cycle - r->view->cycles.start) * r->across;
    double last = (double)(r->width + 1) * STEPS;
    return (int32_t)(step < 0 ? 0 : step > last ? last : step);
}

static void mark_changed(raster *r, uint32_t x) {
    r->changed[x / 64] |= UINT64_C(1) << x % 64;
}

// The sign is 1 where a bar starts, and -1 where it ends.
static inline void add_edge(raster *r, ts_track track, const ts_bar *bar, int32_t step,
                            float sign) {
    ts_bar_kind kind = bar->kind;
    uint32_t x = (uint32_t)step / STEPS;
    uint32_t after = (uint32_t)step % STEPS * bar->density / TS_SOLID;
    const float shares[2] = {sign * (float)(bar->density - after), sign * (float)after};
    for (uint32_t i = 0; i < 2; i++) {
        r->changes[x + i].inks[track == TS_TRACK_WRITES] += r->inks[kind] * shares[i];
        r->changes[x + i].both += r->both_inks[kind] * shares[i];
        mark_changed(r, x + i);
    }
}

static int32_t nearest_pixel(int32_t step) {
    return (step + STEPS / 2) / STEPS * STEPS;
}

// The last of the bars from `first` on that look like one: alike, touching, and too thin for gaps.
static uint32_t last_of_block(const raster *r, const ts_bar *bars, uint32_t first, uint32_t end) {
    uint32_t last = first;
    while (last + 1 < end && bars[last + 1].start == bars[last].end &&
           bars[last + 1].kind == bars[first].kind &&
           bars[last + 1].density == bars[first].density &&
           (!r->apart || bars[last + 1].end - bars[last].start < r->wide)) {
        last++;
    }
    return last;
}

static void add_seams(raster *r, const ts_bar *bars, uint32_t count) {
    for (const ts_bar *bar = bars; bar < bars + count; bar++) {
        if (bar->end - bar->start >= r->wide) {
            *TS_PUSH(r->arena, &r->seams) = (uint32_t)step_of(r, bar->start) / STEPS;
        }
    }
}

static void add_track(raster *r, ts_track track, uint32_t tile) {
    const ts_axis *cycles = &r->view->cycles;
    const ts_bar *bars = r->indexed->bars.items[track];
    ts_interval seen =
        ts_bars_between(&r->indexed->bars, track, tile, cycles->start, ts_axis_end(cycles));
    int32_t covered = 0;
    for (uint32_t i = seen.first; i < seen.end; i++) {
        const ts_bar *bar = &bars[i];
        uint32_t first = i;
        i = last_of_block(r, bars, i, seen.end);
        add_seams(r, bar + 1, i - first);
        int32_t left = step_of(r, bar->start);
        int32_t right = TS_MAX(step_of(r, bars[i].end), left + 1);
        if (bar->density < TS_SOLID) {
            right = TS_MAX(right, left + (TS_SOLID + bar->density - 1) / bar->density);
        }
        if (r->apart && bar->end - bar->start >= r->wide) {
            left = nearest_pixel(left);
            right = TS_MAX(nearest_pixel(right) - STEPS, left + STEPS);
        }
        left = TS_MAX(left, covered);
        if (left < right && bars[i].end > cycles->start) {
            add_edge(r, track, bar, left, 1);
            add_edge(r, track, bar, right, -1);
            covered = r->overlaps ? 0 : right;
        }
    }
}

static void add_ending(raster *r, uint32_t tile) {
    uint32_t x =
        (uint32_t)nearest_pixel(step_of(r, ts_indexed_trace_row_cycles(r->indexed, tile))) / STEPS;
    r->endings[x]++;
    mark_changed(r, x);
}

static float strength_of(float share) {
    return share > 0 ? faintest + (1 - faintest) * TS_MIN(share, 1) : 0;
}

// Sends and receives are two screens over the ground, with a darker colour where they meet. Runs
// that pause are taken to meet all they can, since a mix of the two hues would be in no legend.
static uint32_t pixel_of(const change *sum, float per_step, ink ground, bool pauses) {
    ink sending = sum->inks[0];
    ink receiving = sum->inks[1];
    float s = strength_of(sending[3] * per_step);
    float r = strength_of(receiving[3] * per_step);
    float both = pauses ? TS_MIN(s, r) : s * r;
    ink mixed = ground * (1 - s - r + both) + sum->both * (both / TS_MAX(sum->both[3], 1)) +
                sending * ((s - both) / TS_MAX(sending[3], 1)) +
                receiving * ((r - both) / TS_MAX(receiving[3], 1));
    whole_ink rounded = __builtin_convertvector(mixed + 0.5F, whole_ink);
    return (uint32_t)(rounded[0] | rounded[1] << 8 | rounded[2] << 16);
}

// Four at a time. The next stretch overwrites what it spills, and the line has room for the last.
static void fill_pixels(uint32_t *line, uint32_t from, uint32_t to, uint32_t pixel) {
    const uint32_t four[4] = {pixel, pixel, pixel, pixel};
    do {
        memcpy(line + from, four, sizeof four);
        from += 4;
    } while (from < to);
}

// Red and blue are scaled in one product, and green in another.
static void lighten_seams(raster *r, uint32_t tile_count) {
    uint32_t share = (uint32_t)(seam_strength * 256) / (2 * tile_count);
    for (uint32_t i = 0; i < r->seams.count; i++) {
        uint32_t *pixel = &r->line[r->seams.items[i]];
        uint32_t dark = ~*pixel;
        *pixel +=
            ((dark & 0xff00ff) * share >> 8 & 0xff00ff) | ((dark & 0xff00) * share >> 8 & 0xff00);
    }
    r->seams.count = 0;
}

// Turns what `tile_count` tiles have added into pixels, and clears it for the next line.
static void resolve_line(raster *r, uint32_t tile_count) {
    const ink paper = ink_of(TS_PAPER);
    const ink fade = (ink_of(TS_ENDED_COLOUR) - paper) / (float)tile_count;
    const float per_step = 1.0F / (float)(STEPS * tile_count);
    change sum = {0};
    uint32_t ended = 0;
    uint32_t pixel = TS_PAPER;
    uint32_t filled = 0;
    for (uint32_t word = 0; word <= (r->width + SPILL) / 64; word++) {
        for (uint64_t bits = r->changed[word]; bits; bits &= bits - 1) {
            uint32_t x = word * 64 + (uint32_t)__builtin_ctzll(bits);
            fill_pixels(r->line, filled, x, pixel);
            filled = x;
            sum.inks[0] += r->changes[x].inks[0];
            sum.inks[1] += r->changes[x].inks[1];
            sum.both += r->changes[x].both;
            ended += r->endings[x];
            r->changes[x] = (change){0};
            r->endings[x] = 0;
            pixel = pixel_of(&sum, per_step, paper + fade * (float)ended, r->overlaps);
        }
        r->changed[word] = 0;
    }
    fill_pixels(r->line, filled, r->width, pixel);
    lighten_seams(r, tile_count);
}

static long line_at(const raster *r, double units) {
    return TS_MIN(TS_MAX(lround(units * r->down), 0), (long)r->height);
}

static void copy_line(raster *r, long from, long to) {
    for (long y = from; y < to; y++) {
        memcpy(r->image + y * r->width, r->line, r->width * sizeof *r->line);
    }
}

// Tiles are thinner than a few pixels. Each goes whole into the line that it lies in, with
// the others there.
static void add_tiles_together(raster *r, ts_interval seen) {
    const ts_axis *places = &r->view->places;
    long from = 0;
    uint32_t gathered = 0;
    for (uint32_t place = seen.first; place < seen.end; place++) {
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            if (r->bands.tracks[track].height > 0) {
                add_track(r, track, r->view->tile_at[place]);
            }
        }
        add_ending(r, r->view->tile_at[place]);
        gathered++;
        // The last line is kept back for the last tiles.
        bool last = place + 1 == seen.end;
        long to = TS_MIN(line_at(r, ts_axis_position(places, place + 1)), (long)r->height - !last);
        if (to > from || last) {
            resolve_line(r, gathered);
            copy_line(r, from, to);
            from = to;
            gathered = 0;
        }
    }
}

// Fills the lines of one band of a tile with the tracks from `first` up to `end`.
static void add_band(raster *r, uint32_t place, ts_band band, uint32_t first, uint32_t end) {
    double top = ts_axis_position(&r->view->places, place) + band.top;
    long from = line_at(r, top);
    long to = line_at(r, top + band.height);
    if (from < to) {
        for (uint32_t track = first; track < end; track++) {
            add_track(r, (ts_track)track, r->view->tile_at[place]);
        }
        add_ending(r, r->view->tile_at[place]);
        resolve_line(r, 1);
        copy_line(r, from, to);
    }
}

static void add_tiles_apart(raster *r, ts_interval seen) {
    for (uint32_t place = seen.first; place < seen.end; place++) {
        // The ground runs on under the next tile, so that no rounding leaves a line between them.
        add_band(r, place, (ts_band){0, ts_axis_size(&r->view->places) + 1 / r->down}, 0, 0);
        add_band(r, place, r->bands.tracks[TS_TRACK_SENDS], TS_TRACK_SENDS, TS_TRACK_WRITES);
        add_band(r, place, r->bands.tracks[TS_TRACK_WRITES], TS_TRACK_WRITES, TS_TRACKS);
    }
}

void ts_raster_plot(ts_arena *arena, const ts_view *view, uint32_t pane, cairo_surface_t *image) {
    cairo_surface_flush(image);
    raster r = {
        .arena = arena,
        .view = view,
        .indexed = view->panes[pane],
        .bands = ts_view_bands(view),
        .overlaps = view->panes[pane]->trace->network != NULL,
        .image = (uint32_t *)cairo_image_surface_get_data(image),
        .width = (uint32_t)cairo_image_surface_get_width(image),
        .height = (uint32_t)cairo_image_surface_get_height(image),
    };
    r.across = r.width / view->cycles.span * STEPS;
    r.down = r.height / view->places.length;
    r.changes = TS_NEW(arena, change, r.width + SPILL);
    r.endings = TS_NEW(arena, uint32_t, r.width + SPILL);
    r.changed = TS_NEW(arena, uint64_t, (r.width + SPILL) / 64 + 1);
    r.line = TS_NEW(arena, uint32_t, r.width + SPILL);
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        ts_bar_style style = ts_bar_style_of((ts_bar_kind)kind, ts_view_is_faded(view));
        r.inks[kind] = ink_of(style.colour);
        r.both_inks[kind] = ink_of(style.both);
    }

    // A reduced image for a page may have too few lines to give each band its own.
    r.apart = r.bands.apart && ts_axis_size(&view->places) * r.down >= 4;
    r.wide = (uint32_t)ceil(WIDE_BAR * STEPS / r.across);
    ts_interval seen = ts_view_places(view);
    (r.apart ? add_tiles_apart : add_tiles_together)(&r, seen);
    resolve_line(&r, 1); // what lies below the last tile is blank
    copy_line(&r, line_at(&r, ts_axis_position(&view->places, seen.end)), r.height);
    cairo_surface_mark_dirty(image);
}
