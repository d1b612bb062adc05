// Runs a suite's groups side by side, and holds each case to its ceilings.
#include "sched/run/suite/suite.h"

#include "sched/run/suite/group.h"
#include "sim/base/pipeline.h"
#include "sim/base/text.h"

typedef struct {
    ts_arena *arena;
    const ts_suite *suite;
    const ts_suite_options *options;
    uint32_t threads;
    ts_case_groups groups;
    uint32_t started;  // groups
    uint32_t reported; // cases
    ts_case_result *results;
    bool *finished; // by case
} suite_state;

typedef struct {
    const ts_case_group *group;
    ts_case_result *results; // in the group's order
} group_job;

static ts_case_result copy_result(ts_arena *arena, ts_case_result result) {
    const char **texts[] = {&result.reason, &result.diagnosis, &result.machine, &result.note};
    for (size_t i = 0; i < TS_COUNT(texts); i++) {
        *texts[i] = ts_format(arena, "%s", *texts[i]);
    }
    result.by_phase = TS_COPY(arena, ts_case_phase, result.by_phase, result.phases);
    return result;
}

static void check_ceilings(ts_arena *arena, const ts_case *entry, ts_case_result *result) {
    static const struct {
        ts_ceiling ceiling;
        const char *unit;
    } checks[TS_CEILINGS] = {{TS_CEILING_TOTAL_CYCLES, "program cycles"},
                             {TS_CEILING_CYCLES, "cycles"},
                             {TS_CEILING_ROW_BYTES, "bytes in the largest row"}};
    for (uint32_t i = 0; i < TS_CEILINGS; i++) {
        ts_ceiling which = checks[i].ceiling;
        if (ts_case_has_figure(result, which) && result->figures[which] > entry->ceilings[which]) {
            result->outcome = TS_CASE_FAILED;
            result->reason =
                ts_format(arena, "%s%s%s %s, over the ceiling of %s", result->reason,
                          *result->reason ? "; " : "", TS_THOUSANDS(result->figures[which]),
                          checks[i].unit, TS_THOUSANDS(entry->ceilings[which]));
        }
    }
    const uint64_t *figures = result->figures;
    if (result->has_cycles && entry->ceilings[TS_CEILING_CYCLES] != UINT64_MAX &&
        entry->ceilings[TS_CEILING_TOTAL_CYCLES] == UINT64_MAX &&
        figures[TS_CEILING_TOTAL_CYCLES] != figures[TS_CEILING_CYCLES]) {
        result->note = ts_format(arena,
                                 "max_cycles counts each Repeat once: %s of %s program cycles. "
                                 "max_total_cycles guards them all, and --update adds it",
                                 TS_THOUSANDS(figures[TS_CEILING_CYCLES]),
                                 TS_THOUSANDS(figures[TS_CEILING_TOTAL_CYCLES]));
    }
}

// Bad input stops all the cases that run with it. They are then run in halves, until it has stopped
// only its own.
static void run_together(const suite_state *state, ts_arena *arena, ts_case_group group,
                         uint32_t threads, ts_case_result *results) {
    for (uint32_t done = 0, size = group.count; done < group.count;) {
        ts_case_group part = group;
        part.cases += done;
        part.count = TS_MIN(size, group.count - done);
        ts_arena *files = ts_arena_child(arena);
        ts_error error;
        if (ts_group_replay(files, &part, threads, state->options->strict, &results[done],
                            &error)) {
            for (uint32_t end = done + part.count; done < end; done++) {
                results[done] = copy_result(arena, results[done]);
            }
            size = 2 * part.count;
        } else if (part.count > 1) {
            size = part.count / 2;
        } else {
            results[done++] = (ts_case_result){.outcome = TS_CASE_ERROR,
                                               .reason = ts_format(arena, "%s", error.message),
                                               .diagnosis = "",
                                               .machine = "",
                                               .note = ""};
        }
        ts_arena_free(files);
    }
}

static ts_next start_group(void *context, ts_arena *arena, void **item, ts_error *error) {
    (void)error;
    suite_state *state = context;
    if (state->started == state->groups.count) {
        return TS_NEXT_END;
    }
    group_job *job = *item = TS_NEW(arena, group_job, 1);
    job->group = &state->groups.items[state->started++];
    job->results = TS_NEW(arena, ts_case_result, job->group->count);
    return TS_NEXT_ITEM;
}

static bool run_group(void *context, ts_arena *arena, void *item, ts_error *error) {
    (void)error;
    const suite_state *state = context;
    const group_job *job = item;
    // A group gets the share of the threads that it has of the cases.
    uint64_t threads = (uint64_t)state->threads * job->group->count / state->suite->case_count;
    run_together(state, arena, *job->group, TS_MAX((uint32_t)threads, 1), job->results);
    for (uint32_t i = 0; i < job->group->count && !state->options->ignore_ceilings; i++) {
        check_ceilings(arena, ts_group_case(job->group, i), &job->results[i]);
    }
    return true;
}

static bool keep_results(void *context, ts_arena *arena, void *item, ts_error *error) {
    (void)arena, (void)error;
    suite_state *state = context;
    const group_job *job = item;
    for (uint32_t i = 0; i < job->group->count; i++) {
        state->results[job->group->cases[i]] = copy_result(state->arena, job->results[i]);
        state->finished[job->group->cases[i]] = true;
    }
    while (state->reported < state->suite->case_count && state->finished[state->reported]) {
        uint32_t index = state->reported++;
        if (state->options->report) {
            state->options->report(state->options->context, &state->suite->cases[index],
                                   &state->results[index]);
        }
    }
    return true;
}

bool ts_suite_run(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                  const ts_suite_options *options, ts_case_result *results, ts_error *error) {
    suite_state state = {
        .arena = arena,
        .suite = suite,
        .options = options,
        .threads = options->threads ? options->threads : ts_core_count(),
        .groups = ts_suite_groups(arena, machine, suite),
        .results = results,
        .finished = TS_NEW(arena, bool, suite->case_count),
    };
    ts_pipeline pipeline = {
        .threads = TS_MIN(state.threads, state.groups.count),
        .context = &state,
        .produce = start_group,
        .work = run_group,
        .consume = keep_results,
    };
    return ts_pipeline_run(arena, &pipeline, error);
}
