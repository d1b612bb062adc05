// The built-in policies. Each is what a plugin is: a function that places a job's transfers.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_POLICIES_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_POLICIES_H

#include "sched/plugin/loader.h"

// X(name, family, function). A name that ends in a hyphen takes a number of words after it.
#define TS_POLICIES(X)                                                      \
    X("automatic", "priority", ts_policy_automatic)                         \
    X("combined", "priority", ts_policy_combined)                           \
    X("directional", "priority", ts_policy_directional)                     \
    X("remaining-combined", "priority", ts_policy_remaining_combined)       \
    X("remaining-directional", "priority", ts_policy_remaining_directional) \
    X("stream-", "stream", ts_policy_stream)                                \
    X("balanced-", "balanced", ts_policy_balanced)

#define X(name, family, function) bool function(ts_job *job);
TS_POLICIES(X)
#undef X

// Memory for a built-in policy's state, which lasts as long as the job.
ts_arena *ts_job_arena(ts_job *job);

// Whether each send of the transfer needs a patch.
bool ts_job_patches(const ts_job *job, uint32_t transfer);

// Whether any tile reads an element that it also writes.
bool ts_job_shares_elements(const ts_job *job);

#endif
