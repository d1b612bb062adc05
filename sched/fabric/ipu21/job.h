// The placer's side of the plugin interface.
#ifndef TS_SCHED_FABRIC_IPU21_JOB_H
#define TS_SCHED_FABRIC_IPU21_JOB_H

#include "sched/fabric/ipu21/place/placer.h"
#include "sched/schedule.h"

// Completes the placer's job for a policy. With `checked`, every piece is checked before it is
// believed, and what it points to is copied.
ts_job *ts_job_open(ts_placer *placer, const ts_policy *policy, bool checked);

// Gives the job's failure. With `checked`, words that were left out or placed twice are one too.
bool ts_job_conclude(ts_placer *placer, bool checked, ts_error *error);

// Encodes what is placed, and copies it out of the placer's memory. The pieces are the form's.
void ts_job_take(ts_arena *arena, ts_placer *placer, ts_schedule *schedule);

#endif
