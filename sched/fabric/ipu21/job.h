// The placer's side of the plugin interface.
#ifndef TS_SCHED_FABRIC_IPU21_JOB_H
#define TS_SCHED_FABRIC_IPU21_JOB_H

#include "sched/fabric/ipu21/place/placer.h"

// Completes the placer's job for a policy. With `checked`, every piece is checked before it is
// believed, and what it points to is copied.
ts_job *ts_job_open(ts_placer *placer, const ts_policy *policy, bool checked);

#endif
