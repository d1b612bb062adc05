// The judge of all fabrics. A fabric runs the rows and says which words were read and written
// when. The judge holds that against what the phase means, word by word and in every iteration.
#ifndef TS_SIM_JUDGE_JUDGE_H
#define TS_SIM_JUDGE_JUDGE_H

#include "sim/base/limits.h"
#include "sim/judge/fault_log.h"
#include "sim/judge/memory.h"

typedef struct ts_judge ts_judge;
typedef struct ts_read_index ts_read_index;

// What a fabric knows of words that were sent, and never written on a tile that should get them.
typedef struct {
    uint32_t delay;  // from their leaving to the cycle in which they would have been written
    const char *how; // completes "3 words are sent ...", or NULL if there is nothing to add
} ts_miss;

struct ts_judge {
    ts_arena *arena; // lasts as long as the replay
    const ts_machine *machine;
    const ts_phase *phase;
    uint32_t tile_count; // at least the phase's
    ts_fault_log log;
    ts_copies transfers; // what the phase means

    // The fabric fills these.
    ts_copies sent;
    const bool *delivered; // optional, by read: whether another tile takes all of it
    ts_miss (*explain_miss)(const ts_judge *judge, const ts_read *send, uint32_t tile); // optional

    ts_memory actual, meant;
    ts_span_map *map;
    ts_read_index *send_index, *transfer_index; // made when a fault first needs them
};

// Works out what the phase means. The log keeps `fault_limit` faults, and the first of each rule.
ts_judge *ts_judge_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       uint32_t tile_count, uint32_t fault_limit);

// Adds a read to `sent`, and gives its index. Its address is the motion's, which may stay.
uint32_t ts_judge_add_read(ts_judge *judge, ts_read read, ts_motion address);

// For a fabric that finds its writes in any order: makes them the writes of `sent`. `tiles` has the
// tile of each. What lies outside memory, in these or in the reads, breaks address-range.
void ts_judge_take_writes(ts_judge *judge, const ts_write *writes, const uint32_t *tiles,
                          uint32_t count);

// Compares memory, once `sent` is whole. If its runs interleave, they may be cut and renumbered.
void ts_judge_payload(ts_judge *judge);

void ts_check_payload(ts_judge *judge); // payload_check.c

#endif
