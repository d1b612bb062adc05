// Candidates are found in two rounds of jobs. The first schedules, and keeps what no other schedule
// covers. The second replays those few, and keeps what passes, with the cycles that the replay
// found.
#include "sched/run/plan/candidates.h"

#include "sched/run/plan/storage.h"
#include "sched/run/sweep/configurations.h"
#include "sim/base/path.h"
#include "sim/base/pipeline.h"
#include "sim/base/sort.h"

#include <string.h>

// A candidate has an arena of its own, so that one which is dropped gives its memory back.
typedef struct {
    ts_candidate candidate;
    ts_arena *arena;
} entry;

typedef TS_VECTOR(entry) entries;

typedef enum {
    SCHEDULE,
    SEARCH,
    REPLAY,
} job_kind;

typedef struct {
    job_kind kind;
    uint32_t phase;   // index
    ts_policy policy; // to schedule or search with
    entry entry;      // the name of what comes out, and the rows to replay unless a source has them
    ts_recipe recipe;

    ts_schedules made;
    const char *failure;
} job;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_capture *capture;
    const ts_menu_options *options;
    ts_source_reader *reader; // if set, it has the one schedule of each phase
    TS_VECTOR(job) jobs;
    uint32_t produced, consumed;
    entries *kept; // by phase
    ts_menu *menus;
} maker;

static void add_job(maker *m, job_kind kind, uint32_t phase, ts_policy policy) {
    policy.widths = m->options->fixed_widths ? m->options->widths : policy.widths;
    *TS_PUSH(m->arena, &m->jobs) = (job){
        .kind = kind,
        .phase = phase,
        .policy = policy,
        .entry.candidate = {.name = policy.name, .widths = ts_widths_name(policy.widths)},
    };
}

static void add_standard_jobs(maker *m, uint32_t phase) {
    ts_policies policies = ts_standard_configurations(m->arena, &m->capture->phases[phase]);
    uint32_t count = m->options->fixed_widths ? TS_STANDARD_POLICIES : policies.count;
    for (uint32_t i = 0; i < count; i++) {
        add_job(m, SCHEDULE, phase, policies.items[i]);
    }
}

// The searches come last, so that a standard policy keeps its name where they only equal it, and
// largest first, so that the threads end together.
static bool add_search_jobs(maker *m, ts_error *error) {
    ts_policy best;
    if (!ts_policy_find(m->arena, "best", &best, error)) {
        return false;
    }
    best.effort = m->options->fixed_effort ? m->options->effort : best.effort;
    ts_keyed *order = TS_NEW(m->arena, ts_keyed, m->capture->phase_count);
    for (uint32_t p = 0; p < m->capture->phase_count; p++) {
        order[p] = (ts_keyed){~m->capture->phases[p].destination_count, p};
    }
    ts_sort_keyed(m->arena, order, m->capture->phase_count);
    for (uint32_t p = 0; p < m->capture->phase_count; p++) {
        add_job(m, SEARCH, order[p].index, best);
    }
    return true;
}

static ts_next produce(void *context, ts_arena *job_arena, void **next, ts_error *error) {
    maker *m = context;
    if (m->produced == m->jobs.count) {
        return TS_NEXT_END;
    }
    job *j = *next = &m->jobs.items[m->produced++];
    if (!m->reader) {
        j->recipe = (ts_recipe){.rows = &j->entry.candidate.rows};
    } else if (!ts_source_recipe(m->reader, job_arena, &m->capture->phases[j->phase], &j->recipe,
                                 error)) {
        return TS_NEXT_ERROR;
    }
    return TS_NEXT_ITEM;
}

static bool replay(const maker *m, ts_arena *arena, job *j, ts_error *error) {
    const ts_phase *phase = &m->capture->phases[j->phase];
    ts_result *result = TS_NEW(arena, ts_result, 1);
    if (!ts_run_phase(arena, m->machine, phase, &j->recipe, &(ts_run_options){.skip_bound = true},
                      result, error)) {
        return false;
    }
    if (ts_status_passes(result->verdict.status, !m->reader)) {
        j->made = (ts_schedules){1, &result->schedule};
    } else {
        j->failure = ts_result_diagnosis(arena, m->machine, phase, result);
    }
    return true;
}

static bool work(void *context, ts_arena *arena, void *item, ts_error *error) {
    const maker *m = context;
    job *j = item;
    const ts_phase *phase = &m->capture->phases[j->phase];
    ts_schedule *schedule = TS_NEW(arena, ts_schedule, 1);
    bool done = false;
    switch (j->kind) {
    case SCHEDULE:
        j->made = (ts_schedules){1, schedule};
        done = ts_schedule_policy(arena, m->machine, phase, &j->policy, schedule, error);
        break;
    case SEARCH:
        done = ts_schedule_trades(arena, m->machine, phase, &j->policy, &j->made, error);
        break;
    case REPLAY:
        return replay(m, arena, j, error);
    }
    return done || TS_FAIL_AT(error, "phase %u", phase->number);
}

static bool covers(const ts_candidate *a, const ts_candidate *b) {
    if (a->cycles > b->cycles) {
        return false;
    }
    for (uint32_t tile = 0; tile < a->rows.tile_count; tile++) {
        if (ts_row_storage(&a->rows.tiles[tile]) > ts_row_storage(&b->rows.tiles[tile])) {
            return false;
        }
    }
    return true;
}

// Keeps the entries in order of their cycles.
static void offer(maker *m, entries *kept, ts_candidate candidate) {
    for (uint32_t i = 0; i < kept->count; i++) {
        if (covers(&kept->items[i].candidate, &candidate)) {
            return;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < kept->count; i++) {
        if (covers(&candidate, &kept->items[i].candidate)) {
            ts_arena_free(kept->items[i].arena);
        } else {
            kept->items[count++] = kept->items[i];
        }
    }
    TS_RESERVE(m->arena, kept, count + 1);
    kept->count = count + 1;
    for (; count > 0 && kept->items[count - 1].candidate.cycles > candidate.cycles; count--) {
        kept->items[count] = kept->items[count - 1];
    }
    ts_arena *own = ts_arena_child(m->arena);
    // A rows file may have another tile count than its capture. Rows that pass are idle beyond it.
    candidate.rows = ts_rows_copy(own, &candidate.rows, m->capture->tile_count);
    kept->items[count] = (entry){candidate, own};
}

static bool consume(void *context, ts_arena *job_arena, void *item, ts_error *error) {
    (void)job_arena;
    (void)error;
    maker *m = context;
    const job *j = item;
    ts_menu *menu = &m->menus[j->phase];
    for (uint32_t i = 0; i < j->made.count; i++) {
        ts_candidate candidate = j->entry.candidate;
        candidate.rows = j->made.items[i].rows;
        candidate.cycles = j->made.items[i].cycles;
        offer(m, &m->kept[j->phase], candidate);
    }
    menu->tried += j->kind == REPLAY ? 0 : j->made.count;
    if (j->failure && menu->failed++ == 0) {
        menu->failure = ts_format(m->arena, "%s", j->failure);
    }
    if (j->entry.arena) {
        ts_arena_free(j->entry.arena);
    }
    m->consumed++;
    if (m->options->progress) {
        m->options->progress(m->options->context, j->kind == REPLAY ? "replaying" : "scheduling",
                             m->consumed, m->jobs.count);
    }
    return true;
}

static bool run_jobs(maker *m, ts_error *error) {
    m->kept = TS_NEW(m->arena, entries, m->capture->phase_count);
    m->produced = m->consumed = 0;
    ts_pipeline pipeline = {.threads = m->options->threads,
                            .context = m,
                            .produce = produce,
                            .work = work,
                            .consume = consume};
    bool done = ts_pipeline_run(m->arena, &pipeline, error);
    m->jobs.count = 0;
    return done;
}

static bool collect_candidates(maker *m, ts_error *error) {
    if (!run_jobs(m, error)) {
        return false;
    }
    for (uint32_t p = 0; p < m->capture->phase_count; p++) {
        ts_candidate *items = TS_NEW(m->arena, ts_candidate, m->kept[p].count);
        for (uint32_t i = 0; i < m->kept[p].count; i++) {
            items[i] = m->kept[p].items[i].candidate;
        }
        m->menus[p].count = m->kept[p].count;
        m->menus[p].items = items;
    }
    return true;
}

bool ts_menus_make(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
                   const ts_menu_options *options, const ts_menu **menus, ts_error *error) {
    maker m = {.arena = arena, .machine = machine, .capture = capture, .options = options};
    *menus = m.menus = TS_NEW(arena, ts_menu, capture->phase_count);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        add_standard_jobs(&m, p);
    }
    if ((!options->skip_best && !add_search_jobs(&m, error)) || !run_jobs(&m, error)) {
        return false;
    }
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        for (uint32_t i = 0; i < m.kept[p].count; i++) {
            *TS_PUSH(arena, &m.jobs) =
                (job){.kind = REPLAY, .phase = p, .entry = m.kept[p].items[i]};
        }
    }
    return collect_candidates(&m, error);
}

bool ts_menus_of_source(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
                        const ts_read_options *read, const ts_source *source, uint32_t threads,
                        const ts_menu **menus, ts_error *error) {
    maker m = {.arena = arena,
               .machine = machine,
               .capture = capture,
               .options = &(ts_menu_options){.threads = threads}};
    *menus = m.menus = TS_NEW(arena, ts_menu, capture->phase_count);
    ts_candidate named = {
        .name = ts_short_name(source->name),
        .widths = source->kind == TS_SOURCE_POLICY ? ts_widths_name(source->policy.widths) : "",
    };
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        *TS_PUSH(arena, &m.jobs) = (job){.kind = REPLAY, .phase = p, .entry.candidate = named};
    }
    return ts_source_open(arena, machine, source, read, &m.reader, error) &&
           collect_candidates(&m, error) && ts_source_finish(m.reader, error);
}

uint32_t ts_menu_smallest(const ts_menu *menu) {
    uint32_t smallest = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < menu->count; i++) {
        uint32_t bytes = ts_rows_measure(&menu->items[i].rows).max_row_bytes;
        if (bytes < least) {
            least = bytes;
            smallest = i;
        }
    }
    return smallest;
}
