// A plugin that lets tests watch a sweep and upset it. It places transfers in the capture's order,
// and logs each phase that it is given in probe.log.
//
//     refuse=N   fails phase N
//     die=N      kills the process in phase N, if there is a file named `armed`
//     drift=1    starts later each time
#include "sched/plugin/plugin.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const uint32_t ts_plugin_version = TS_PLUGIN_VERSION;

static bool names_phase(ts_job *job, const char *key) {
    const char *value = job->option(job, key);
    return value != NULL && strtoul(value, NULL, 10) == job->phase->number;
}

bool ts_plugin_schedule(ts_job *job) {
    bool refuse = names_phase(job, "refuse");
    bool drift = job->option(job, "drift") != NULL;
    if (names_phase(job, "die") && access("armed", F_OK) == 0) {
        raise(SIGKILL);
    }
    FILE *log = fopen("probe.log", "a");
    if (log == NULL) {
        return job->fail(job, "cannot log");
    }
    fprintf(log, "%u\n", job->phase->number);
    long logged = ftell(log);
    fclose(log);
    if (refuse) {
        return job->fail(job, "not\nthis <one>");
    }
    for (uint32_t i = 0; i < job->ready_count; i++) {
        ts_piece piece = ts_whole_transfer(job, job->ready[i]);
        piece.start = drift ? 100 * (uint32_t)logged : 0;
        if (job->place(job, &piece) < 0) {
            return false;
        }
    }
    return true;
}
