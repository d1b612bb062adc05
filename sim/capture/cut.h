// Cutting a phase down to the traffic of some tiles.
#ifndef TS_SIM_CAPTURE_CUT_H
#define TS_SIM_CAPTURE_CUT_H

#include "sim/capture/phase.h"
#include "sim/io/selection.h"

// Keeps what the tiles send and what they receive, or with `within` only what they send to each
// other. Tile numbers, addresses, order and iterations stay, and the result is valid. The phase
// must not use the host, whose streams can have no gaps. A list's starts and packets are not kept.
TS_API ts_phase ts_phase_cut(ts_arena *arena, const ts_phase *phase, const ts_selection *tiles,
                             bool within);

#endif
