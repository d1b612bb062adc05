// An example plugin. Of the first few transfers that are ready, it places the one that can start
// first. `window=N` says how many it looks at.
//
//     cc -shared -fPIC $(pkg-config --cflags tilesim) example.c -o example.so
//     tilesim replay capture.json --plugin example.so window=32
#include <sched/plugin/plugin.h>

#include <stdlib.h>

const uint32_t ts_plugin_version = TS_PLUGIN_VERSION;

// The place among the waiting transfers of the one that can start first.
static uint32_t soonest(ts_job *job, const uint32_t *waiting, uint32_t count) {
    uint32_t best = 0;
    int32_t best_start = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        ts_piece piece = ts_whole_transfer(job, waiting[i]);
        int32_t start = job->earliest(job, &piece);
        if (start < best_start) {
            best = i;
            best_start = start;
        }
    }
    return best;
}

bool ts_plugin_schedule(ts_job *job) {
    const char *option = job->option(job, "window");
    char *rest = "";
    long window = option ? strtol(option, &rest, 10) : 16;
    if (*rest || window < 1 || window > 4096) {
        return job->fail(job, "window=%s is not a number from 1 to 4096", option);
    }
    uint32_t *waiting = job->allocate(job, (size_t)window, sizeof *waiting);
    uint32_t count = 0;
    for (uint32_t seen = 0; count > 0 || seen < job->ready_count;) {
        while (count < window && seen < job->ready_count) {
            waiting[count++] = job->ready[seen++];
        }
        uint32_t best = soonest(job, waiting, count);
        ts_piece piece = ts_whole_transfer(job, waiting[best]);
        if (job->place(job, &piece) < 0) { // this may make more transfers ready
            return false;
        }
        waiting[best] = waiting[--count];
    }
    return true;
}
