#include "tools/curve/sweep.h"

#include "sim/base/pipeline.h"
#include "tools/cli/progress.h"

#include <math.h>

enum {
    STEPS = 200, // of CURVE_RATE_STEP in a rate of 1
    PROBES = 2,  // in a round of the search; not the threads, since results must not depend on them
};

typedef struct {
    ts_arena *arena;
    const curve_load *load;
    curve_rates rates;
    uint32_t started, done;
    curve_points *points;
} sweep;

static ts_next start_run(void *context, ts_arena *arena, void **job, ts_error *error) {
    (void)error;
    sweep *self = context;
    if (self->started == self->rates.count) {
        return TS_NEXT_END;
    }
    *job =
        TS_COPY(arena, curve_point, &(curve_point){.rate = self->rates.items[self->started++]}, 1);
    return TS_NEXT_ITEM;
}

static bool do_run(void *context, ts_arena *arena, void *job, ts_error *error) {
    (void)error;
    curve_point *point = job;
    *point = curve_run(arena, ((const sweep *)context)->load, point->rate);
    return true;
}

static bool keep_run(void *context, ts_arena *arena, void *job, ts_error *error) {
    (void)arena;
    (void)error;
    sweep *self = context;
    curve_point *point = job;
    point->deadlock = point->deadlock ? ts_format(self->arena, "%s", point->deadlock) : NULL;
    *TS_PUSH(self->arena, self->points) = *point;
    cli_progress((double)++self->done / self->rates.count, "rate %g", point->rate);
    return true;
}

bool curve_sweep(ts_arena *arena, const curve_load *load, curve_rates rates, uint32_t threads,
                 curve_points *points, ts_error *error) {
    sweep self = {.arena = arena, .load = load, .rates = rates, .points = points};
    ts_pipeline pipeline = {.threads = rates.count > 1 ? threads : 1,
                            .context = &self,
                            .produce = start_run,
                            .work = do_run,
                            .consume = keep_run};
    return ts_pipeline_run(arena, &pipeline, error);
}

typedef struct {
    ts_arena *arena;
    const curve_load *load;
    uint32_t threads;
    curve_point at[STEPS + 1]; // by step; the rate is 0 where there was no run
} search;

static bool run_steps(search *self, const uint32_t *steps, uint32_t count, ts_error *error) {
    curve_rates rates = {0};
    for (uint32_t i = 0; i < count; i++) {
        curve_point *point = &self->at[TS_MIN(TS_MAX(steps[i], 1), STEPS)];
        if (point->rate == 0) {
            point->rate = (double)(point - self->at) / STEPS;
            *TS_PUSH(self->arena, &rates) = point->rate;
        }
    }
    curve_points points = {0};
    bool ran = curve_sweep(self->arena, self->load, rates, self->threads, &points, error);
    for (uint32_t i = 0; i < points.count; i++) {
        self->at[lround(points.items[i].rate * STEPS)] = points.items[i];
    }
    return ran;
}

bool curve_search(ts_arena *arena, const curve_load *load, uint32_t threads, curve_points *points,
                  double *saturation, ts_error *error) {
    search *self = TS_NEW(arena, search, 1);
    self->arena = arena;
    self->load = load;
    self->threads = threads;
    uint32_t good = 0;
    uint32_t bad = STEPS + 1;
    while (bad - good > 1) {
        uint32_t steps[PROBES];
        for (uint32_t i = 0; i < PROBES; i++) {
            steps[i] = good + TS_MAX((bad - good) * (i + 1) / (PROBES + 1), 1);
        }
        if (!run_steps(self, steps, PROBES, error)) {
            return false;
        }
        for (uint32_t i = 0; i < PROBES && steps[i] < bad; i++) {
            *(self->at[steps[i]].saturated ? &bad : &good) = steps[i];
        }
    }
    static const uint32_t percents[] = {0, 20, 40, 60, 70, 80, 90, 95};
    uint32_t steps[TS_COUNT(percents)];
    for (uint32_t i = 0; i < TS_COUNT(percents); i++) {
        steps[i] = good * percents[i] / 100;
    }
    if (!run_steps(self, steps, TS_COUNT(steps), error)) {
        return false;
    }
    for (uint32_t step = 1; step <= STEPS; step++) {
        if (self->at[step].rate > 0) {
            *TS_PUSH(arena, points) = self->at[step];
        }
    }
    *saturation = (double)good / STEPS;
    return true;
}
