#include "sched/plugin/job.h"

#include "sched/plugin/loader.h"

#include <stdio.h>
#include <string.h>

static TS_PRINTF(2, 3) bool fail(ts_job *job, const char *format, ...) {
    ts_job_base *base = (ts_job_base *)job;
    if (!base->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(base->error.message, sizeof base->error.message, format, arguments);
        va_end(arguments);
        base->failed = true;
    }
    return false;
}

static int32_t earliest(ts_job *job, const ts_piece *piece) {
    return job->place_by(job, piece, -1);
}

static int32_t place(ts_job *job, const ts_piece *piece) {
    return job->place_by(job, piece, INT32_MAX);
}

static const char *option(const ts_job *job, const char *key) {
    size_t length = strlen(key);
    for (uint32_t i = job->policy->option_count; i-- > 0;) {
        const char *text = job->policy->options[i];
        if (strncmp(text, key, length) == 0 && text[length] == '=') {
            return text + length + 1;
        }
    }
    return NULL;
}

static void *allocate(ts_job *job, size_t count, size_t size) {
    return ts_alloc(((ts_job_base *)job)->policy_arena, count, size);
}

void ts_job_base_open(ts_job_base *base, const ts_policy *policy) {
    ts_job *job = &base->job;
    uint8_t *widths = TS_NEW_RAW(base->policy_arena, uint8_t, job->phase->transfer_count);
    for (uint32_t t = 0; t < job->phase->transfer_count; t++) {
        widths[t] = (uint8_t)ts_width_under(job->phase, &job->phase->transfers[t], policy->widths);
    }
    job->policy = policy;
    job->widths = widths;
    job->earliest = earliest;
    job->place = place;
    job->option = option;
    job->allocate = allocate;
    job->fail = fail;
}

bool ts_job_run(ts_job_base *base, ts_error *error) {
    if (!base->job.policy->plugin->schedule(&base->job)) {
        fail(&base->job, "it failed, and did not say why");
    }
    if (base->failed) {
        *error = base->error;
    }
    return !base->failed;
}
