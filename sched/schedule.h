// From a phase to encoded rows: by a policy, from an order, or from given times.
#ifndef TS_SCHED_SCHEDULE_H
#define TS_SCHED_SCHEDULE_H

#include "sched/policy.h"
#include "sim/capture/phase.h"
#include "sim/rows/rows.h"

// Why given times have no encoding.
typedef struct {
    uint32_t transfers[2]; // the second is TS_NONE if one transfer is enough
    uint32_t tile;
    int64_t cycle;
    const char *cause; // "both send at once"
} ts_clash;

// Only a replay of the rows says whether a schedule is right.
typedef struct {
    // If set, the times have no encoding. `rows` is then empty, or leaves out pieces that clash.
    const ts_clash *clash;
    ts_rows rows;
    uint32_t piece_count;
    const ts_piece *pieces; // ts_schedule_timed makes rows of the same length from them
    uint32_t cycles;
    bool stopped_at_bound;    // a search has met the lower bound, so no rows are shorter
    uint32_t further_clashes; // how many more follow the first in `clash`
} ts_schedule;

typedef struct {
    uint32_t count;
    const ts_schedule *items;
} ts_schedules;

// Fails if a plugin does, or if the phase would outlast TS_MAX_CYCLES. A search that cannot keep
// within max_row_bytes gives the schedule with the smallest rows that it reached.
TS_API bool ts_schedule_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               const ts_policy *policy, ts_schedule *schedule, ts_error *error);

// The trades that `best` finds between cycles and the largest row, fastest first. `policy` is
// `best`, and gives the widths and the effort.
TS_API bool ts_schedule_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               const ts_policy *policy, ts_schedules *trades, ts_error *error);

// Whether a piece lies within its transfer, names its receivers once, and can have its width.
TS_API bool ts_piece_check(const ts_phase *phase, const ts_piece *piece, ts_error *error);

// Places the pieces in the given order, each as early as it can go from its `start` on. Fails if
// the pieces do not cover every transfer exactly once, or if one precedes a transfer that it
// depends on. With a rewritten piece among them, they mean what they do in that order, and only a
// replay says whether that is what the phase means.
TS_API bool ts_schedule_ordered(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                                ts_error *error);

// Encodes the pieces at exactly their times, or gives a clash. Whatever can be encoded is, right or
// wrong, and left to the simulator to judge. Fails only on a piece that ts_piece_check refuses.
TS_API bool ts_schedule_timed(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                              const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                              ts_error *error);

typedef struct {
    const ts_piece *pieces;
    uint32_t count;
    bool timed;
    bool proven; // as in ts_policy; given times may still bring about an unproven pattern
} ts_given_pieces;

// Either of the two functions above.
TS_API bool ts_schedule_pieces(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               const ts_given_pieces *given, ts_schedule *schedule,
                               ts_error *error);

#endif
