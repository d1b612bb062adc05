// Makes the rows of a TDM machine, channel after channel.
#ifndef TS_SIM_ROWS_TDM_WRITER_H
#define TS_SIM_ROWS_TDM_WRITER_H

#include "isa/tdm/instruction.h"
#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/rows/rows.h"

typedef struct ts_tdm_writer ts_tdm_writer;

// Some words of a transfer on their way to one of its receivers.
typedef struct {
    uint32_t transfer, receiver; // an index among the transfer's destinations
    uint32_t offset, words;
} ts_tdm_leg;

static inline ts_destination ts_tdm_leg_end(const ts_phase *phase, ts_tdm_leg leg) {
    ts_destination to = ts_destinations(phase, &phase->transfers[leg.transfer])[leg.receiver];
    return (ts_destination){to.tile, to.address + leg.offset * TS_WORD_BYTES};
}

// A sort key for a pair of tiles.
static inline uint32_t ts_tdm_pair(uint32_t source, uint32_t tile) {
    return source << 16 | tile;
}

static inline ts_tdm_network ts_tdm_network_new(ts_arena *arena, const ts_machine *machine) {
    return ts_tdm_network_of(machine, TS_NEW_RAW(arena, uint32_t, ts_tdm_network_words(machine)));
}

// The rows will live in `arena`.
ts_tdm_writer *ts_tdm_writer_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                 uint32_t period);

// Starts a channel. Its packets follow, by rising slot, and then its queue.
void ts_tdm_write_channel(ts_tdm_writer *writer, uint32_t source, uint32_t tile, uint32_t phits);

// The route's text must last until the next call.
void ts_tdm_write_packets(ts_tdm_writer *writer, uint32_t slot, uint32_t count, const char *route);

// A source that moves between iterations is patched.
void ts_tdm_write_piece(ts_tdm_writer *writer, ts_tdm_leg leg, uint32_t earliest_period);

// Frees the writer.
ts_rows ts_tdm_writer_end(ts_tdm_writer *writer);

#endif
