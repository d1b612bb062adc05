#include "sched/run/plan/menu.h"

#include "sched/run/plan/storage.h"
#include "sched/run/sweep/configurations.h"
#include "sim/base/pipeline.h"
#include "sim/base/sort.h"

#include <string.h>

// A candidate has an arena of its own, so that one which is dropped gives its memory back.
typedef struct {
    ts_candidate candidate;
    ts_arena *arena;
} entry;

typedef TS_VECTOR(entry) entries;

typedef struct {
    uint32_t phase; // index
    bool trades;
    ts_policy policy;
    ts_recipe recipe;
    uint32_t result_count;
    ts_result *results;
} job;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_capture *capture;
    const ts_menu_options *options;
    const ts_source *source; // if set, it has the one schedule of each phase
    ts_source_reader *reader;
    TS_VECTOR(job) jobs;
    uint32_t produced, consumed;
    entries *kept; // by phase
    ts_menu *menus;
} maker;

static void add_standard_jobs(maker *m, uint32_t phase) {
    ts_policies policies = ts_standard_configurations(m->arena, &m->capture->phases[phase]);
    for (uint32_t i = 0; i < (m->options->fixed_widths ? TS_STANDARD_POLICIES : policies.count);
         i++) {
        ts_policy policy = policies.items[i];
        if (m->options->fixed_widths) {
            policy.widths = m->options->widths;
        }
        *TS_PUSH(m->arena, &m->jobs) = (job){.phase = phase, .policy = policy};
    }
}

// The searches come last, so that a standard policy keeps its name where they only equal it, and
// largest first, so that the threads end together.
static bool add_search_jobs(maker *m, ts_error *error) {
    ts_policy best;
    if (!ts_policy_find(m->arena, "best", &best, error)) {
        return false;
    }
    best.widths = m->options->fixed_widths ? m->options->widths : best.widths;
    best.effort = m->options->fixed_effort ? m->options->effort : best.effort;
    ts_keyed *order = TS_NEW(m->arena, ts_keyed, m->capture->phase_count);
    for (uint32_t p = 0; p < m->capture->phase_count; p++) {
        order[p] = (ts_keyed){~m->capture->phases[p].destination_count, p};
    }
    ts_sort_keyed(m->arena, order, m->capture->phase_count);
    for (uint32_t p = 0; p < m->capture->phase_count; p++) {
        *TS_PUSH(m->arena, &m->jobs) =
            (job){.phase = order[p].index, .trades = true, .policy = best};
    }
    return true;
}

static ts_next produce(void *context, ts_arena *job_arena, void **next, ts_error *error) {
    maker *m = context;
    if (m->produced == m->jobs.count) {
        return TS_NEXT_END;
    }
    job *j = *next = &m->jobs.items[m->produced++];
    if (!m->source) {
        j->recipe = (ts_recipe){.policy = &j->policy};
    } else if (!ts_source_recipe(m->reader, job_arena, &m->capture->phases[j->phase], &j->recipe,
                                 error)) {
        return TS_NEXT_ERROR;
    }
    return TS_NEXT_ITEM;
}

static bool work(void *context, ts_arena *arena, void *item, ts_error *error) {
    const maker *m = context;
    job *j = item;
    const ts_phase *phase = &m->capture->phases[j->phase];
    ts_schedules trades = {.count = 1};
    if (j->trades && !ts_schedule_trades(arena, m->machine, phase, &j->policy, &trades, error)) {
        return TS_FAIL_AT(error, "phase %u", phase->number);
    }
    j->result_count = trades.count;
    j->results = TS_NEW(arena, ts_result, trades.count);
    for (uint32_t i = 0; i < trades.count; i++) {
        ts_recipe recipe =
            j->trades ? (ts_recipe){.schedule = &trades.items[i], .widths = j->policy.widths}
                      : j->recipe;
        if (!ts_run_phase(arena, m->machine, phase, &recipe, &(ts_run_options){.skip_bound = true},
                          &j->results[i], error)) {
            return false;
        }
    }
    return true;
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

// A rows file may have another tile count than its capture. Rows that pass are idle beyond it.
static ts_rows copy_rows(ts_arena *arena, const ts_rows *given, uint32_t tile_count) {
    ts_rows rows = {.phase = given->phase,
                    .tile_count = tile_count,
                    .tiles = TS_NEW(arena, ts_row, tile_count)};
    memcpy(rows.tiles, given->tiles, TS_MIN(tile_count, given->tile_count) * sizeof *rows.tiles);
    for (uint32_t tile = 0; tile < rows.tile_count; tile++) {
        ts_row *row = &rows.tiles[tile];
        row->words = TS_COPY(arena, uint32_t, row->words, row->word_count);
        row->outgoing_bases =
            TS_COPY(arena, uint32_t, row->outgoing_bases, row->outgoing_base_count);
        ts_patch *patches = TS_COPY(arena, ts_patch, row->patches, row->patch_count);
        for (uint32_t i = 0; i < row->patch_count; i++) {
            patches[i].values = TS_COPY(arena, uint32_t, patches[i].values, patches[i].value_count);
        }
        row->patches = patches;
    }
    return rows;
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
    candidate.rows = copy_rows(own, &candidate.rows, m->capture->tile_count);
    kept->items[count] = (entry){candidate, own};
}

static ts_candidate candidate_of(const job *j, const ts_result *result) {
    return (ts_candidate){
        .name = j->policy.name,
        .widths = j->recipe.policy ? ts_widths_name(result->widths) : "",
        .rows = result->schedule.rows,
        .cycles = result->verdict.cycles,
    };
}

static bool consume(void *context, ts_arena *job_arena, void *item, ts_error *error) {
    (void)error;
    maker *m = context;
    const job *j = item;
    ts_menu *menu = &m->menus[j->phase];
    for (uint32_t i = 0; i < j->result_count; i++) {
        const ts_result *result = &j->results[i];
        menu->tried++;
        if (ts_status_passes(result->verdict.status, !m->source)) {
            offer(m, &m->kept[j->phase], candidate_of(j, result));
        } else if (!menu->failure) {
            menu->failure = ts_format(
                m->arena, "%s",
                ts_result_diagnosis(job_arena, m->machine, &m->capture->phases[j->phase], result));
        }
    }
    m->consumed++;
    if (m->options->progress) {
        m->options->progress(m->options->context, m->consumed, m->jobs.count);
    }
    return true;
}

static bool run_jobs(maker *m, const ts_menu **menus, ts_error *error) {
    uint32_t phase_count = m->capture->phase_count;
    m->kept = TS_NEW(m->arena, entries, phase_count);
    m->menus = TS_NEW(m->arena, ts_menu, phase_count);
    ts_pipeline pipeline = {.threads = m->options->threads,
                            .context = m,
                            .produce = produce,
                            .work = work,
                            .consume = consume};
    if (!ts_pipeline_run(m->arena, &pipeline, error)) {
        return false;
    }
    for (uint32_t p = 0; p < phase_count; p++) {
        ts_candidate *items = TS_NEW(m->arena, ts_candidate, m->kept[p].count);
        for (uint32_t i = 0; i < m->kept[p].count; i++) {
            items[i] = m->kept[p].items[i].candidate;
        }
        m->menus[p].count = m->kept[p].count;
        m->menus[p].items = items;
    }
    *menus = m->menus;
    return true;
}

bool ts_menus_make(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
                   const ts_menu_options *options, const ts_menu **menus, ts_error *error) {
    maker m = {.arena = arena, .machine = machine, .capture = capture, .options = options};
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        add_standard_jobs(&m, p);
    }
    return (options->skip_best || add_search_jobs(&m, error)) && run_jobs(&m, menus, error);
}

bool ts_menus_of_source(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
                        const ts_read_options *read, const ts_source *source, uint32_t threads,
                        const ts_menu **menus, ts_error *error) {
    maker m = {.arena = arena,
               .machine = machine,
               .capture = capture,
               .options = &(ts_menu_options){.threads = threads},
               .source = source};
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        *TS_PUSH(arena, &m.jobs) = (job){.phase = p, .policy = {.name = source->name}};
    }
    return ts_source_open(arena, machine, source, read, &m.reader, error) &&
           run_jobs(&m, menus, error) && ts_source_finish(m.reader, error);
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
