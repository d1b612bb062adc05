#include "viz/network/loads.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

#include <math.h>
#include <string.h>

enum {
    ALL_BUCKETS = 1 << 20, // of all tracks, which a frame may have to add up
    MOST_BUCKETS = 2048,   // of one track
    LEAST_BUCKETS = 4,
    FEW_TRACKS = 40,          // these keep the fabric's order
    FEW_REPEATS = 8,          // more are spread evenly over their periods
    MOST_WALKED_USES = 30000, // for the loads of all tracks
};

// Differences that should cancel leave less than this share behind.
static const float rounding = 2e-5F;

// With no slot table, the whole phase is one period.
static int64_t period_of(const ts_loads *loads) {
    return loads->trace->period > 0 ? loads->trace->period : (int64_t)1 << 32;
}

static uint32_t slot_of(const ts_loads *loads, const ts_carrier_use *use) {
    return loads->trace->period > 0 ? use->cycle % loads->trace->period : use->cycle;
}

static void index_uses(ts_arena *arena, ts_loads *loads) {
    const ts_network_trace *trace = loads->trace;
    uint32_t *by_slot = TS_NEW_RAW(arena, uint32_t, trace->first_use[trace->carrier_count]);
    uint32_t *longest = TS_NEW(arena, uint32_t, trace->carrier_count);
    ts_arena *scratch = ts_arena_child(arena);
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t carrier = 0; carrier < trace->carrier_count; carrier++) {
        uint32_t first = trace->first_use[carrier];
        bool sorted = true;
        order.count = 0;
        for (uint32_t i = first; i < trace->first_use[carrier + 1]; i++) {
            const ts_carrier_use *use = &trace->uses[i];
            uint64_t end = use->end + (uint64_t)trace->period * (TS_MAX(use->repeats, 1) - 1);
            loads->cycles = (uint32_t)TS_MIN(TS_MAX(loads->cycles, end), UINT32_MAX / 2);
            loads->has_stalls |= use->stalled > 0;
            longest[carrier] = TS_MAX(longest[carrier], use->end - use->cycle);
            sorted &= i == first || slot_of(loads, use - 1) <= slot_of(loads, use);
            *TS_PUSH(scratch, &order) = (ts_keyed){slot_of(loads, use), i};
        }
        if (!sorted) {
            ts_sort_keyed(scratch, order.items, order.count);
        }
        for (uint32_t i = 0; i < order.count; i++) {
            by_slot[first + i] = order.items[i].index;
        }
    }
    ts_arena_free(scratch);
    loads->by_slot = by_slot;
    loads->longest = longest;
}

static void choose_tracks(ts_arena *arena, ts_loads *loads) {
    const ts_network_trace *trace = loads->trace;
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, trace->carrier_count);
    for (uint32_t i = 0; i < trace->carrier_count; i++) {
        const ts_carrier *carrier = &trace->carriers[i];
        loads->plane_count = TS_MAX(loads->plane_count, carrier->plane + 1);
        if (trace->first_use[i] < trace->first_use[i + 1]) {
            order[loads->track_count++] = (ts_keyed){UINT64_MAX - carrier->busy, i};
        }
    }
    loads->busiest_first = loads->track_count > FEW_TRACKS;
    if (loads->busiest_first) {
        ts_sort_keyed(arena, order, loads->track_count);
    }
    uint32_t *tracks = TS_NEW_RAW(arena, uint32_t, loads->track_count);
    uint32_t *track_of = TS_NEW_RAW(arena, uint32_t, trace->carrier_count + 1);
    memset(track_of, 0xff, trace->carrier_count * sizeof *track_of);
    for (uint32_t track = 0; track < loads->track_count; track++) {
        tracks[track] = order[track].index;
        track_of[tracks[track]] = track;
    }
    loads->tracks = tracks;
    loads->track_of = track_of;
}

static void add_use(const ts_loads *loads, const ts_carrier_use *use, ts_load *changes) {
    double period = loads->trace->period;
    double bucket = loads->bucket_cycles;
    double last = loads->bucket_count;
    if (use->repeats > FEW_REPEATS && period > 0) {
        double end = use->end + period * (use->repeats - 1);
        float share = (float)(use->repeats / (end - use->cycle));
        ts_spread_load(changes, fmin(use->cycle / bucket, last), fmin(end / bucket, last),
                       (ts_load){(float)use->busy * share, (float)use->stalled * share});
        return;
    }
    for (uint32_t i = 0; i < TS_MAX(use->repeats, 1); i++) {
        ts_spread_load(changes, fmin((use->cycle + i * period) / bucket, last),
                       fmin((use->end + i * period) / bucket, last), ts_use_load(use));
    }
}

static void sum_buckets(ts_arena *arena, ts_loads *loads) {
    const ts_network_trace *trace = loads->trace;
    uint32_t most = TS_MAX(ALL_BUCKETS / TS_MAX(loads->track_count, 1), LEAST_BUCKETS);
    loads->bucket_cycles = loads->cycles / TS_MIN(most, MOST_BUCKETS) + 1;
    loads->bucket_count = loads->cycles / loads->bucket_cycles + 1;
    uint32_t count = loads->bucket_count;
    ts_load *sums = TS_NEW(arena, ts_load, (size_t)loads->track_count * (count + 1));
    ts_load *changes = TS_NEW(arena, ts_load, count + 2);
    loads->sums = sums;
    for (uint32_t track = 0; track < loads->track_count; track++, sums += count + 1) {
        uint32_t carrier = loads->tracks[track];
        memset(changes, 0, (count + 2) * sizeof *changes);
        for (uint32_t i = trace->first_use[carrier]; i < trace->first_use[carrier + 1]; i++) {
            add_use(loads, &trace->uses[i], changes);
        }
        ts_load share = {0};
        float cycles = (float)loads->bucket_cycles;
        for (uint32_t i = 0; i < count; i++) {
            share = (ts_load){share.busy + changes[i].busy, share.stalled + changes[i].stalled};
            sums[i + 1] = (ts_load){
                sums[i].busy + (share.busy > rounding ? share.busy * cycles : 0),
                sums[i].stalled + (share.stalled > rounding ? share.stalled * cycles : 0)};
        }
    }
}

static void mark_slots(ts_arena *arena, ts_loads *loads) {
    const ts_network_trace *trace = loads->trace;
    uint32_t count = loads->bucket_count;
    uint32_t *marks = TS_NEW_RAW(arena, uint32_t, (size_t)loads->track_count * (count + 1));
    loads->slot_marks = marks;
    loads->bucket_slots = (trace->period > 0 ? trace->period : loads->cycles) / count + 1;
    for (uint32_t track = 0; track < loads->track_count; track++) {
        uint32_t at = trace->first_use[loads->tracks[track]];
        uint32_t end = trace->first_use[loads->tracks[track] + 1];
        for (uint64_t bucket = 0; bucket <= count; bucket++) {
            while (at < end && slot_of(loads, &trace->uses[loads->by_slot[at]]) <
                                   bucket * loads->bucket_slots) {
                at++;
            }
            *marks++ = at;
        }
    }
}

ts_loads ts_loads_build(ts_arena *arena, const ts_network_trace *trace) {
    ts_loads loads = {.trace = trace};
    if (trace && trace->carrier_count > 0) {
        index_uses(arena, &loads);
        choose_tracks(arena, &loads);
        sum_buckets(arena, &loads);
        mark_slots(arena, &loads);
    }
    return loads;
}

// The mark at or before a slot. The carrier has a track.
static const uint32_t *mark_of(const ts_loads *loads, uint32_t carrier, int64_t slot) {
    int64_t bucket = TS_MIN(TS_MAX(slot, 0) / loads->bucket_slots, loads->bucket_count - 1);
    return &loads->slot_marks[(size_t)loads->track_of[carrier] * (loads->bucket_count + 1) +
                              (size_t)bucket];
}

// The first of a carrier's uses, in by_slot, that starts in this slot or later.
static uint32_t first_from_slot(const ts_loads *loads, uint32_t carrier, int64_t slot) {
    if (loads->track_of[carrier] == TS_NONE) {
        return loads->trace->first_use[carrier];
    }
    const uint32_t *marks = mark_of(loads, carrier, slot);
    uint32_t at = 0;
    TS_FIRST_WHERE(at, marks[0], marks[1],
                   slot_of(loads, &loads->trace->uses[loads->by_slot[at]]) >= slot);
    return at;
}

ts_use_walk ts_uses_between(const ts_loads *loads, uint32_t carrier, double from, double to) {
    ts_use_walk walk = {.loads = loads,
                        .carrier = carrier,
                        .from = (int64_t)floor(fmax(from, 0)),
                        .to = (int64_t)ceil(fmin(to, loads->cycles))};
    int64_t earliest = TS_MAX(walk.from + 1 - loads->longest[carrier], 0);
    walk.period_start = earliest - earliest % period_of(loads);
    walk.next = first_from_slot(loads, carrier, earliest - walk.period_start);
    return walk;
}

bool ts_next_use(ts_use_walk *walk) {
    const ts_loads *loads = walk->loads;
    const ts_network_trace *trace = loads->trace;
    uint32_t first = trace->first_use[walk->carrier];
    uint32_t end = trace->first_use[walk->carrier + 1];
    while (first < end && walk->period_start < walk->to) {
        if (walk->next == end) {
            walk->period_start += period_of(loads);
            walk->next = first;
            continue;
        }
        const ts_carrier_use *use = &trace->uses[loads->by_slot[walk->next++]];
        int64_t cycle = walk->period_start + slot_of(loads, use);
        int64_t shift = cycle - use->cycle;
        if (cycle >= walk->to) {
            return false;
        }
        if (shift >= 0 && shift <= (int64_t)trace->period * (TS_MAX(use->repeats, 1) - 1) &&
            use->end + shift > walk->from) {
            walk->use = use;
            walk->cycle = (uint32_t)cycle;
            walk->end = (uint32_t)(use->end + shift);
            return true;
        }
    }
    return false;
}

double ts_count_uses(const ts_loads *loads, uint32_t carrier, double from, double to) {
    const ts_network_trace *trace = loads->trace;
    from -= loads->longest[carrier];
    if (trace->period > 0) {
        return (trace->first_use[carrier + 1] - trace->first_use[carrier]) *
               (fmin(to, loads->cycles) - from) / trace->period;
    }
    return mark_of(loads, carrier, (int64_t)to)[1] - mark_of(loads, carrier, (int64_t)from)[0];
}

// The running sums in any cycle, between the buckets' edges too.
static ts_load sum_until(const ts_loads *loads, const ts_load *sums, double cycle) {
    double place = cycle / loads->bucket_cycles;
    if (place >= loads->bucket_count) {
        return sums[loads->bucket_count];
    }
    const ts_load *below = &sums[place > 0 ? (uint32_t)place : 0];
    float part = place > 0 ? (float)(place - (uint32_t)place) : 0;
    return (ts_load){below->busy + (below[1].busy - below->busy) * part,
                     below->stalled + (below[1].stalled - below->stalled) * part};
}

ts_load ts_load_between(const ts_loads *loads, uint32_t carrier, double from, double to) {
    uint32_t track = loads->track_of[carrier];
    float cycles = (float)(to - from);
    ts_load load = {0};
    if (track == TS_NONE) {
        return load;
    }
    if (from <= 0 && to >= loads->cycles) {
        const ts_carrier *whole = &loads->trace->carriers[carrier];
        load = (ts_load){(float)whole->busy, (float)whole->stalled};
    } else if (cycles < 64.0 * loads->bucket_cycles &&
               ts_count_uses(loads, carrier, from, to) * loads->track_count <= MOST_WALKED_USES) {
        for (ts_use_walk walk = ts_uses_between(loads, carrier, from, to); ts_next_use(&walk);) {
            float within = (float)(fmin(walk.end, to) - fmax(walk.cycle, from));
            load.busy += ts_use_load(walk.use).busy * within;
            load.stalled += ts_use_load(walk.use).stalled * within;
        }
    } else {
        ts_load early = sum_until(loads, ts_track_sums(loads, track), from);
        ts_load late = sum_until(loads, ts_track_sums(loads, track), to);
        load = (ts_load){late.busy - early.busy, late.stalled - early.stalled};
    }
    return (ts_load){fminf(load.busy / cycles, 1), fminf(load.stalled / cycles, 1)};
}
