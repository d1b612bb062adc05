#include "sched/run/advise/measure.h"

#include "sched/run/driver.h"
#include "sim/base/listener.h"
#include "sim/base/pipeline.h"
#include "sim/base/random.h"

#include <string.h>

enum {
    BUCKETS = 4096,
    LEAST_WORK = 8192, // a search spends about this much on the smallest phase
};

typedef struct {
    const ts_machine *machine;
    ts_phase phase;
    uint32_t trial, entry;
    ts_phase_score result;
} job;

typedef struct {
    ts_measurer *measurer;
    const char *what;
    const ts_phase_trial *trials;
    uint32_t count, next;
    uint32_t *entries; // by trial: where its result is remembered, or TS_NONE if it is skipped
} round_of_trials;

static uint64_t mix(uint64_t hash, uint32_t high, uint32_t low) {
    return ts_random_next(&(ts_random){hash ^ ((uint64_t)high << 32 | low)});
}

// Of all that a schedule depends on.
static uint64_t hash_of(const ts_phase *phase) {
    uint64_t hash = mix(0, phase->tile_count, phase->iterations);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        hash = mix(hash, transfer->source, 2 * transfer->words + transfer->width);
        hash = mix(hash, transfer->address_count, transfer->destination_count);
    }
    for (uint32_t i = 0; i < phase->address_count; i++) {
        hash = mix(hash, 0, phase->source_addresses[i]);
    }
    for (uint32_t d = 0; d < phase->destination_count; d++) {
        hash = mix(hash, phase->destinations[d].tile, phase->destinations[d].address);
    }
    for (uint32_t i = 0; i < phase->stream_tile_count; i++) {
        hash = mix(hash, phase->stream_tiles[i].offset, phase->stream_tiles[i].output);
    }
    return hash;
}

static uint32_t recall(const ts_measurer *m, uint64_t hash) {
    uint32_t entry = m->buckets[hash % BUCKETS];
    while (entry != TS_NONE && m->remembered.items[entry].hash != hash) {
        entry = m->remembered.items[entry].next;
    }
    return entry;
}

static uint32_t remember(ts_measurer *m, uint64_t hash) {
    *TS_PUSH(m->arena, &m->remembered) =
        (ts_remembered_phase){.hash = hash, .next = m->buckets[hash % BUCKETS]};
    return m->buckets[hash % BUCKETS] = m->remembered.count - 1;
}

static ts_next produce(void *context, ts_arena *job_arena, void **made, ts_error *error) {
    (void)error;
    round_of_trials *r = context;
    ts_measurer *m = r->measurer;
    // A scheduler's notes and progress would be about phases that the user has never seen.
    ts_arena_listen(job_arena, NULL);
    while (r->next < r->count) {
        uint32_t index = r->next++;
        const ts_phase_trial *trial = &r->trials[index];
        const ts_machine *machine = trial->placement->map->machine;
        ts_arena *own = ts_arena_child(job_arena);
        ts_phase phase = ts_placement_apply(own, trial->placement, trial->phase, trial->rule);
        uint64_t hash = hash_of(&phase);
        r->entries[index] = recall(m, hash);
        if (r->entries[index] == TS_NONE && (!trial->optional || m->work < m->work_limit)) {
            ts_bound bound =
                ts_bound_for_policies(ts_lower_bound(own, machine, &phase, m->policy->widths));
            uint64_t size = (uint64_t)phase.transfer_count + phase.destination_count;
            double hope = ((double)trial->to_beat - bound.cycles) * phase.iterations;
            if (!trial->optional || hope > m->cycles_per_work * (double)size) {
                m->work += TS_MAX(size, LEAST_WORK);
                r->entries[index] = remember(m, hash);
                job next = {machine,
                            phase,
                            index,
                            r->entries[index],
                            {.endpoint_items = bound.endpoint_items}};
                *made = TS_COPY(job_arena, job, &next, 1);
                return TS_NEXT_ITEM;
            }
        }
        ts_arena_free(own);
    }
    return TS_NEXT_END;
}

static bool work(void *context, ts_arena *job_arena, void *untyped, ts_error *error) {
    const round_of_trials *r = context;
    job *j = untyped;
    ts_result result;
    if (!ts_run_phase(job_arena, j->machine, &j->phase, &(ts_recipe){.policy = r->measurer->policy},
                      &(ts_run_options){.skip_bound = true}, &result, error)) {
        return false;
    }
    j->result.passes = ts_status_passes(result.verdict.status, false);
    j->result.modelled = result.verdict.modelled;
    j->result.cycles = result.verdict.cycles;
    j->result.patch_words = result.sizes.max_patch_words;
    return true;
}

static bool consume(void *context, ts_arena *job_arena, void *untyped, ts_error *error) {
    (void)job_arena;
    (void)error;
    const round_of_trials *r = context;
    const job *j = untyped;
    r->measurer->remembered.items[j->entry].result = j->result;
    ts_report_progress(r->measurer->arena, r->what, (j->trial + 1.0) / r->count);
    return true;
}

bool ts_measure_trials(ts_measurer *measurer, const char *what, ts_phase_trial *trials,
                       uint32_t count, ts_error *error) {
    if (!measurer->buckets) {
        measurer->buckets = TS_NEW_RAW(measurer->arena, uint32_t, BUCKETS);
        memset(measurer->buckets, 0xff, BUCKETS * sizeof *measurer->buckets);
    }
    round_of_trials r = {measurer, what, trials,
                         count,    0,    TS_NEW(measurer->arena, uint32_t, count)};
    ts_report_progress(measurer->arena, what, 0);
    ts_pipeline pipeline = {.threads = TS_MIN(measurer->threads, TS_MAX(count, 1)),
                            .any_order = true,
                            .context = &r,
                            .produce = produce,
                            .work = work,
                            .consume = consume};
    if (!ts_pipeline_run(measurer->arena, &pipeline, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        trials[i].result = r.entries[i] == TS_NONE
                               ? (ts_phase_score){0}
                               : measurer->remembered.items[r.entries[i]].result;
    }
    return true;
}
