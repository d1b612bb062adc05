#include "viz/draw/palette.h"

#include "sim/base/vector.h"

#include <math.h>

static double channel(ts_colour colour, int shift) {
    return (colour >> shift & 0xff) / 255.0;
}

ts_colour ts_heat_colour(double amount) {
    // Lightness falls all the way, so the scale reads in grey too.
    static const ts_colour stops[] = {0xe4f1fa, TS_SKY, TS_BLUE, 0x082a4d};
    const uint32_t last = TS_COUNT(stops) - 1;
    double place = fmin(fmax(amount, 0), 1) * last;
    uint32_t below = TS_MIN((uint32_t)place, last - 1);
    return ts_mix_colours(stops[below], stops[below + 1], place - below);
}

ts_colour ts_mix_colours(ts_colour from, ts_colour to, double amount) {
    ts_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double value = channel(from, shift) * (1 - amount) + channel(to, shift) * amount;
        mixed |= (ts_colour)lround(value * 255) << shift;
    }
    return mixed;
}

ts_colour ts_ink_on(ts_colour background) {
    double luma = 0.299 * channel(background, 16) + 0.587 * channel(background, 8) +
                  0.114 * channel(background, 0);
    return luma > 0.45 ? TS_INK : TS_PAPER;
}

void ts_use_colour(cairo_t *cr, ts_colour colour) {
    ts_use_tint(cr, colour, 1);
}

void ts_use_tint(cairo_t *cr, ts_colour colour, double opacity) {
    cairo_set_source_rgba(cr, channel(colour, 16), channel(colour, 8), channel(colour, 0), opacity);
}
