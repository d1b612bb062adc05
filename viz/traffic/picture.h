// Who sends to whom, and where on the machine the load lies.
#ifndef TS_VIZ_TRAFFIC_PICTURE_H
#define TS_VIZ_TRAFFIC_PICTURE_H

#include "isa/machine.h"
#include "viz/draw/canvas.h"

// All amounts are words.
typedef struct {
    const ts_machine *machine;
    const char *title, *note;
    uint32_t tile_count;
    // A cell of the matrix sums the words between two blocks of so many tiles.
    uint32_t block, side;
    uint64_t *cells;           // by the sender's block * side + the receiver's
    uint64_t *sent, *received; // by tile
} ts_traffic_picture;

#define TS_TRAFFIC_PICTURE_SIZE ((ts_picture_size){.width = 1500, .height = 900})

// It has no words yet, no title and no note.
ts_traffic_picture ts_traffic_picture_new(ts_arena *arena, const ts_machine *machine,
                                          uint32_t tile_count);

// The arena is used only for the time of the call.
void ts_draw_traffic(ts_arena *arena, cairo_t *cr, const ts_traffic_picture *traffic);

#endif
