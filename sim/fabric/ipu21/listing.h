// The IPU21's rows as text. These are members of its ts_fabric.
#ifndef TS_SIM_FABRIC_IPU21_LISTING_H
#define TS_SIM_FABRIC_IPU21_LISTING_H

#include "sim/fabric/listing.h"

void ts_ipu21_list(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                   uint32_t iteration, ts_row_listing *listing);
void ts_ipu21_show_fault(ts_string_builder *text, const ts_machine *machine, const ts_rows *rows,
                         const ts_fault *fault);

#endif
