// The part of a ts_job that is the same on every fabric: options, memory and failing.
#ifndef TS_SCHED_PLUGIN_JOB_H
#define TS_SCHED_PLUGIN_JOB_H

#include "sched/plugin/plugin.h"

// The first member of whatever answers a job's calls.
typedef struct {
    ts_job job;
    ts_arena *policy_arena; // behind job->allocate
    bool failed;
    ts_error error; // the first failure
} ts_job_base;

// Takes a base that has its phase and its arena. Sets the job's policy, widths, option, allocate
// and fail, and its earliest and place, which both call place_by.
void ts_job_base_open(ts_job_base *base, const ts_policy *policy);

// Calls the job's policy, and gives its first failure.
bool ts_job_run(ts_job_base *base, ts_error *error);

#endif
