// Searching a phase for the runs that read or write an address.
#ifndef TS_VIZ_TIMELINE_ADDRESS_H
#define TS_VIZ_TIMELINE_ADDRESS_H

#include "viz/timeline/view.h"

// Reads "0x90000", or "12:0x90000" for one tile. Without a tile, `place->tile` is TS_NONE.
bool ts_parse_place(const char *text, ts_destination *place, ts_error *error);

// Selects the first access in time or, with `onwards`, the one after the selected one, and says so
// in the view's status. If the rows never touch the address, it selects a transfer that should.
bool ts_view_go_to_address(ts_view *view, ts_destination place, bool onwards, ts_error *error);

#endif
