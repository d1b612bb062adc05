// Which tiles a view shows, and in what order.
#ifndef TS_VIZ_TIMELINE_ORDER_H
#define TS_VIZ_TIMELINE_ORDER_H

#include "viz/timeline/view.h"

// Sets the view's place_count, tile_at and place_of.
void ts_order_tiles(ts_view *view);

#endif
