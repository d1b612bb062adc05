// A plugin that goes wrong in a way that its build or its option `do` chooses.
#include "sched/plugin/plugin.h"

#include <string.h>

#if defined(NEWER)
const uint32_t ts_plugin_version = TS_PLUGIN_VERSION + 1;
#elif !defined(VERSIONLESS)
const uint32_t ts_plugin_version = TS_PLUGIN_VERSION;
#endif

#ifndef ENTRYLESS
bool ts_plugin_schedule(ts_job *job) {
    const char *deed = job->option(job, "do");
    if (!deed) {
        return true;
    }
    if (strcmp(deed, "rollback") == 0) {
        job->rollback(job, 7);
    } else if (strcmp(deed, "pair") == 0) {
        ts_piece piece = ts_whole_transfer(job, 0);
        piece.width = TS_PAIRED;
        job->place(job, &piece);
    }
    return strcmp(deed, "fail") != 0;
}
#endif
