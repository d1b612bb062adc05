// Colours. The hues are Okabe and Ito's, which stay apart under the common forms of colour
// blindness.
#ifndef TS_VIZ_DRAW_PALETTE_H
#define TS_VIZ_DRAW_PALETTE_H

#include "isa/api.h"

#include <cairo.h>

typedef uint32_t ts_colour; // 0xRRGGBB

enum {
    TS_PAPER = 0xffffff,
    TS_PANEL = 0xf6f7f9,   // behind bars and side panels
    TS_POINTED = 0xe2eef7, // behind a button or a line under the pointer
    TS_GRID = 0xe3e6ea,
    TS_BORDER = 0xb9bfc7,
    TS_MUTED = 0x5c6570, // text of second rank
    TS_INK = 0x1b1f24,

    TS_BLUE = 0x0072b2,
    TS_ORANGE = 0xe69f00,
    TS_GREEN = 0x009e73,
    TS_PURPLE = 0xcc79a7,
    TS_SKY = 0x56b4e9,
    TS_VERMILLION = 0xd55e00,
    TS_YELLOW = 0xf0e442,
    TS_PLUM = 0x481f52, // not of their set, but darker than all of it
};

// A scale for amounts from 0 to 1, from light to dark.
ts_colour ts_heat_colour(double amount);

// `from` at 0, `to` at 1.
ts_colour ts_mix_colours(ts_colour from, ts_colour to, double amount);

// TS_INK or TS_PAPER, whichever reads better on the background.
ts_colour ts_ink_on(ts_colour background);

void ts_use_colour(cairo_t *cr, ts_colour colour);
void ts_use_tint(cairo_t *cr, ts_colour colour, double opacity);

#endif
