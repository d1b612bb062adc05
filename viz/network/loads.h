// How busy the links and ports of a network are over time, indexed so that a frame stays quick
// however long the phase is. It never changes.
#ifndef TS_VIZ_NETWORK_LOADS_H
#define TS_VIZ_NETWORK_LOADS_H

#include "sim/base/arena.h"
#include "sim/fabric/network_trace.h"

// Cycles, or shares of a stretch of cycles.
typedef struct {
    float busy, stalled;
} ts_load;

typedef struct {
    const ts_network_trace *trace; // NULL if the fabric has no network
    uint32_t cycles;               // no carrier is in use from this one on
    uint32_t track_count;
    const uint32_t *tracks;   // the carriers that were ever used; if they are many, busiest first
    const uint32_t *track_of; // by carrier; TS_NONE for one that was never used
    uint32_t plane_count;
    bool has_stalls, busiest_first;

    // For each track, bucket_count + 1 running sums, at every `bucket_cycles` cycles.
    uint32_t bucket_count, bucket_cycles;
    const ts_load *sums;

    const uint32_t *by_slot; // each carrier's uses, by their first cycle within the period
    // For each track, bucket_count + 1 places in by_slot: those of every `bucket_slots`th slot.
    const uint32_t *slot_marks;
    uint32_t bucket_slots;
    const uint32_t *longest; // by carrier: the cycles of its longest use
} ts_loads;

// `trace` may be NULL.
ts_loads ts_loads_build(ts_arena *arena, const ts_network_trace *trace);

// Goes through the times that a carrier is in use in a stretch of cycles, in every period.
typedef struct {
    const ts_carrier_use *use;
    uint32_t cycle, end; // of this repeat of it

    const ts_loads *loads;
    uint32_t carrier, next;
    int64_t period_start, from, to;
} ts_use_walk;

ts_use_walk ts_uses_between(const ts_loads *loads, uint32_t carrier, double from, double to);
bool ts_next_use(ts_use_walk *walk);

// About how many steps that walk takes. The carrier has a track.
double ts_count_uses(const ts_loads *loads, uint32_t carrier, double from, double to);

// A track's running sums.
static inline const ts_load *ts_track_sums(const ts_loads *loads, uint32_t track) {
    return loads->sums + (size_t)track * (loads->bucket_count + 1);
}

// The shares of the cycles from `from` up to `to`, which is later. Where that would take many
// steps, the buckets at its two ends count in proportion.
ts_load ts_load_between(const ts_loads *loads, uint32_t carrier, double from, double to);

// Adds a load to the cells from `left` up to `right`, which may have fractions. `changes` holds
// each cell's difference from the one before, and has two entries past the last.
static inline void ts_spread_load(ts_load *changes, double left, double right, ts_load load) {
    const double edges[2] = {left, right};
    for (int i = 0; i < 2; i++) {
        uint32_t cell = (uint32_t)edges[i];
        float after = (float)(edges[i] - cell);
        changes[cell].busy += load.busy * (1 - after);
        changes[cell].stalled += load.stalled * (1 - after);
        changes[cell + 1].busy += load.busy * after;
        changes[cell + 1].stalled += load.stalled * after;
        load = (ts_load){-load.busy, -load.stalled};
    }
}

// The shares of its cycles in which a use is busy and stalled.
static inline ts_load ts_use_load(const ts_carrier_use *use) {
    float cycles = use->end > use->cycle ? (float)(use->end - use->cycle) : 1;
    return (ts_load){(float)use->busy / cycles, (float)use->stalled / cycles};
}

#endif
