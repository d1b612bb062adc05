// The bandwidth and the worst-case latency that a slot table guarantees to each channel, as CSV.
#ifndef TS_SIM_FABRIC_TDM_CHANNELS_H
#define TS_SIM_FABRIC_TDM_CHANNELS_H

#include "sim/capture/phase.h"
#include "sim/io/csv.h"
#include "sim/rows/rows.h"

#define TS_TDM_CHANNEL_COLUMNS                                                               \
    "phase,source,tile,period,packets,packet_phits,words_per_cycle,slot_wait,route_latency," \
    "worst_latency"

// Writes a line for each channel that has a packet, of rows that were replayed. It fails on another
// kind of machine, and on rows with a bad instruction. The arena is used only during the call.
bool ts_tdm_write_channels(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_rows *rows, ts_csv_writer *csv, ts_error *error);

#endif
