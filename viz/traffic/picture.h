// Who sends to whom, and where on the die the load lies.
#ifndef TS_VIZ_TRAFFIC_PICTURE_H
#define TS_VIZ_TRAFFIC_PICTURE_H

#include "isa/machine.h"
#include "viz/draw/canvas.h"

// All amounts are words.
typedef struct {
    const ts_machine *machine;
    const char *title, *note;
    uint32_t tile_count;
    uint64_t *matrix;          // by sender * tile_count + receiver
    uint64_t *sent, *received; // by tile
} ts_traffic_picture;

#define TS_TRAFFIC_PICTURE_SIZE ((ts_picture_size){.width = 1500, .height = 900})

// The arena is used only for the time of the call.
void ts_draw_traffic(ts_arena *arena, cairo_t *cr, const ts_traffic_picture *traffic);

#endif
