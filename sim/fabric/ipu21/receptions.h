// What a tile's row has it receive, read off the controls alone. Relocation needs this to tell
// apart transfers that read the same words in iteration 0. It takes the rows at their word: the
// engine judges them afterwards.
#ifndef TS_SIM_FABRIC_IPU21_RECEPTIONS_H
#define TS_SIM_FABRIC_IPU21_RECEPTIONS_H

#include "isa/machine.h"
#include "sim/base/arena.h"
#include "sim/rows/rows.h"

typedef struct ts_receptions ts_receptions;

ts_receptions *ts_receptions_new(ts_arena *arena, const ts_machine *machine, const ts_rows *rows);

// Where the receiver writes the item that the sender sends in the cycle, or TS_NONE.
uint32_t ts_received_at(ts_receptions *receptions, uint32_t sender, uint32_t cycle, ts_width width,
                        uint32_t receiver);

#endif
