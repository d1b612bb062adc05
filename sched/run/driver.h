// The one way from a schedule of any origin to rows to a verdict, for one phase. See source.h for
// where recipes come from, and batch.h for a whole capture.
#ifndef TS_SCHED_RUN_DRIVER_H
#define TS_SCHED_RUN_DRIVER_H

#include "sched/bound.h"
#include "sched/schedule.h"
#include "sched/timing/timing.h"
#include "sim/fabric/causes.h"
#include "sim/payload/payload.h"

// How to get a phase's rows. Exactly one of the four pointers is set.
typedef struct {
    const ts_policy *policy; // built in, or a plugin
    const ts_timing *timing;
    const ts_rows *rows;
    const ts_schedule *schedule; // one that is already made

    bool relocate;          // derive Repeat patches for `rows`
    ts_widths widths;       // for the lower bound, unless the rows use others; a policy has its own
    uint32_t max_row_bytes; // a larger row breaks row-budget; 0 for no limit, or the policy's own
    const char *file;       // that the rows or the timing came from, for errors; may be NULL
    bool proven;            // as in ts_replay_options
} ts_recipe;

// Zeroed options, or NULL, are the defaults.
typedef struct {
    ts_replay_options replay;
    const ts_payload *payload;
    bool skip_bound; // for a caller that runs a phase many times
    bool causes;     // look for the root causes of rows that do not pass
} ts_run_options;

typedef struct {
    // Given rows have no pieces. After a clash the rule is unencodable, and the rows, which were
    // not judged, leave out at least the pieces that clash.
    ts_schedule schedule;
    ts_verdict verdict;
    ts_row_sizes sizes;
    ts_bound bound;
    ts_widths widths; // at which the bound holds
    ts_payload_result payload;
    double schedule_ms; // from the phase to encoded rows
    double replay_ms;   // from rows to the verdict
    ts_causes causes;   // none unless they were asked for
} ts_result;

// A wrong schedule is no error: it gets a verdict. Errors name the phase. Running out of memory
// is one too. The result lives in `arena`, and may point into the recipe's rows or schedule.
// Nothing that is passed in changes, so threads may share it all but the arena.
TS_API bool ts_run_phase(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_recipe *recipe, const ts_run_options *options, ts_result *result,
                         ts_error *error);

// ts_verdict_diagnosis for a result, after its causes if it has any.
TS_API const char *ts_result_diagnosis(ts_arena *arena, const ts_machine *machine,
                                       const ts_phase *phase, const ts_result *result);

static inline bool ts_status_passes(ts_status status, bool strict) {
    return status == TS_PASS || (status == TS_UNTESTED && !strict);
}

#endif
