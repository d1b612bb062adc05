// The code behind a policy.
#ifndef TS_SCHED_PLUGIN_LOADER_H
#define TS_SCHED_PLUGIN_LOADER_H

#include "sched/plugin/plugin.h"

struct ts_plugin {
    bool (*schedule)(ts_job *job); // NULL for `best`, which is a search over many jobs
    const char *path;              // NULL for a built-in policy, whose pieces need no checking
};

#endif
