// The state of one replay on several chips, or with the host. The rows are cut into their sections,
// and the steps run one after another. All of them add to one list of reads and one of writes, so
// that the judge follows each word through the whole phase.
#ifndef TS_SIM_FABRIC_CHIPS_ENGINE_H
#define TS_SIM_FABRIC_CHIPS_ENGINE_H

#include "sim/fabric/chips/usage.h"
#include "sim/fabric/fabric.h"

typedef struct {
    ts_section section;
    uint32_t tile;
    uint32_t first_patch, end_patch; // among the engine's, those of its header and its body
} ts_tile_section;

// The sections of one step, by tile.
typedef struct {
    const ts_tile_section *items;
    uint32_t count;
} ts_step_sections;

// How far a stream has been used.
typedef struct {
    uint32_t next, end; // offsets
} ts_stream_position;

typedef struct {
    uint32_t carrier;
    ts_carrier_use use;
} ts_busy_time;

typedef struct {
    ts_arena *arena;
    ts_simulation *simulation;
    ts_judge *judge; // its reads are in the order of the steps until the last has run
    const ts_machine *machine;
    const ts_machine *chip; // any one of them, as a machine
    uint32_t tile_count;    // that can have rows

    TS_VECTOR(ts_tile_section) sections; // by step, then tile
    TS_VECTOR(ts_patch) patches;         // by tile, then word

    uint64_t now;                     // the cycle in which the current step starts
    uint64_t chip_ends[TS_MAX_CHIPS]; // when each chip is done with it
    uint64_t *tile_free;              // by tile: when it can next take or give a word off its chip
    ts_stream_position streams[2];    // the input's and the output's

    ts_indices read_words; // by read: its instruction or entry in the tile's row
    TS_VECTOR(ts_write) writes;
    ts_indices write_tiles;
    uint32_t *last_write; // by tile, of those off its chip: one past its index, or 0

    TS_VECTOR(ts_chips_step) steps;
    // Links by direction (ahead first) and by the chip that they leave, and then the host's.
    uint32_t link_count, carrier_count;
    ts_link_use *carriers;
    ts_ring_traffic *traffic;

    // Only for a trace.
    TS_VECTOR(ts_trace_control) controls;
    TS_VECTOR(ts_trace_lend) lends;
    TS_VECTOR(ts_busy_time) busy_times;
} ts_chips_engine;

// sections.c

// Fills the sections and the patches, and checks the rules on whole rows.
void ts_find_sections(ts_chips_engine *engine);

// The patch that holds for a word of the row, or NULL.
const ts_patch *ts_section_patch(const ts_chips_engine *engine, const ts_tile_section *section,
                                 uint32_t word);

// Stepping through a list: `for (ts_entry_walk walk = {section}; ts_entry_next(engine, &walk);)`.
typedef struct {
    const ts_tile_section *section;
    uint32_t word, size;
    ts_entry entry;
} ts_entry_walk;

// A list stops at a word that is no entry, which is reported.
bool ts_entry_next(ts_chips_engine *engine, ts_entry_walk *walk);

// The address that the entry's tile reads, which a patch may move.
ts_motion ts_entry_source(const ts_chips_engine *engine, const ts_entry_walk *walk);

// The steps. Each starts at `now`, and raises chip_ends.
bool ts_run_exchange_step(ts_chips_engine *engine, ts_step_sections step, ts_error *error);
void ts_run_link_step(ts_chips_engine *engine, ts_step_sections sections);
void ts_run_host_step(ts_chips_engine *engine, ts_step_sections sections);

// After the last step: reports what is left of the streams (host.c).
void ts_check_streams_used(ts_chips_engine *engine);

// fabric.c: what the steps add. Off a chip, a tile reads and writes one word a cycle.

// Returns the read's index. `word` is the place of its entry.
uint32_t ts_chips_read(ts_chips_engine *engine, uint32_t tile, ts_motion address, uint32_t words,
                       uint64_t cycle, uint32_t word);
void ts_chips_write(ts_chips_engine *engine, uint32_t tile, uint32_t address, ts_slice words,
                    uint64_t cycle);

// The tile's part in the step lasts at least until then.
void ts_chips_keep_busy(ts_chips_engine *engine, uint32_t tile, uint64_t end);

// A carrier moves words, from the cycle in which it starts to the one after it ends.
void ts_chips_carry(ts_chips_engine *engine, uint32_t carrier, uint32_t words, uint64_t cycle,
                    uint64_t end);

// A fault of the entry at a word of the tile's row, at the start of the current step.
void ts_chips_report(ts_chips_engine *engine, ts_rule rule, uint32_t tile, uint32_t word,
                     const char *format, ...) TS_PRINTF(5, 6);

// After the last step.
const ts_chips_usage *ts_chips_usage_of(ts_arena *arena, const ts_chips_engine *engine);

// trace.c
void ts_chips_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                    ts_trace_send *sends);

// listing.c
void ts_chips_list(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                   uint32_t iteration, ts_row_listing *listing);

static inline uint32_t ts_host_carrier(const ts_chips_engine *engine, uint32_t chip, bool output) {
    return engine->link_count + 2 * chip + output;
}

#endif
