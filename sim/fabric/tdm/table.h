// The rows of a TDM machine, decoded: the slot table of all tiles, and each channel's queue.
#ifndef TS_SIM_FABRIC_TDM_TABLE_H
#define TS_SIM_FABRIC_TDM_TABLE_H

#include "sim/fabric/fabric.h"
#include "sim/rows/tdm/writer.h"

// Packets of a channel that follow each other on one route. In all three structs, `word` is the
// instruction's index in its row.
typedef struct {
    uint32_t channel, word;
    uint32_t slot, count;
    uint32_t latency; // from a phit's injection to its ejection
    // Among the channel's packets in a period. TS_NONE for a burst that carries nothing, because it
    // runs into another of its own channel.
    uint32_t first_packet;
    const char *route;
} ts_tdm_burst;

typedef struct {
    uint32_t word, words, earliest_period;
    uint32_t source_address, address;
    const uint32_t *patched; // the source address by iteration, or NULL
    // Running the queue sets these. Packets are counted through all periods.
    uint32_t first_packet, packets, send;
} ts_tdm_piece;

typedef struct {
    uint32_t source, tile, phits, word;
    uint32_t packets; // in a period
    uint32_t first_burst, burst_count;
    uint32_t first_piece, piece_count;
} ts_tdm_channel;

typedef struct {
    ts_tdm_network network;
    uint32_t period;                    // 0 if no tile has a row
    TS_VECTOR(ts_tdm_channel) channels; // tile after tile
    TS_VECTOR(ts_tdm_burst) bursts;
    TS_VECTOR(ts_tdm_piece) pieces;
} ts_tdm_table;

// Takes any rows whose patches lie within them. A row counts up to its first bad instruction, which
// is reported to the log.
ts_tdm_table ts_tdm_table_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                             const ts_rows *rows, ts_fault_log *log);

// The same outside a replay, where a bad instruction is an error.
bool ts_tdm_table_read(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_rows *rows, ts_tdm_table *table, ts_error *error);

// "link (1,2) to (2,2)" or "the injection port of (1,2)".
const char *ts_tdm_carrier_text(ts_arena *arena, const ts_tdm_network *network, uint32_t carrier);

// What a channel can count on in every period.
typedef struct {
    uint32_t words;         // in a period
    uint32_t slot_wait;     // the most slots from the start of one packet to that of the next
    uint32_t latency;       // of its slowest route
    uint32_t worst_latency; // from just missing a slot until a whole packet has arrived
} ts_tdm_guarantee;

// The channel must have packets (channels.c).
ts_tdm_guarantee ts_tdm_guarantee_of(const ts_tdm_table *table, const ts_tdm_channel *channel);
const char *ts_tdm_channel_summary(ts_arena *arena, const ts_tdm_table *table);

// checks.c
void ts_tdm_check_table(ts_judge *judge, const ts_tdm_table *table);
void ts_tdm_check_forwarding(const ts_simulation *simulation);

// Gives the judge the reads and writes (queues.c).
bool ts_tdm_run_queues(ts_simulation *simulation, ts_tdm_table *table, ts_error *error);

// trace.c
void ts_tdm_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                  ts_trace_send *sends);

// Poseidon's schedules (poseidon_read.c, poseidon_write.c).
bool ts_poseidon_read_schedule(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               ts_input *input, ts_rows *rows, ts_error *error);
bool ts_poseidon_write_schedule(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                const ts_rows *rows, ts_output *output, ts_error *error);

#endif
