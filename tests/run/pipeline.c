#include "sim/base/pipeline.h"

#include "sim/base/vector.h"
#include "tests/support/files.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

TestSuite(pipeline, .timeout = 20);

enum {
    JOBS = 200
};

typedef enum {
    NOWHERE,
    IN_PRODUCE,
    IN_WORK,
    IN_CONSUME,
} step;

// Squares the numbers from 0, with trouble for every number from `first_bad` on.
typedef struct {
    step trouble;
    uint32_t first_bad;
    bool exhaust;          // the trouble is a lack of memory
    bool exhaust_caller;   // in the caller's arena
    uint32_t first_awaits; // job 0 lasts until this many others are done
    size_t job_bytes;
    uint32_t jobs; // 0 for JOBS

    pthread_t caller;
    ts_arena *arena;
    uint32_t produced, consumed, most_in_flight;
    atomic_uint worked, worked_elsewhere;
    const uint32_t *results[JOBS];
    uint32_t order[JOBS];
} squares;

static bool goes_well(const squares *state, step where, uint32_t number, ts_arena *arena,
                      ts_error *error) {
    if (state->trouble != where || number < state->first_bad) {
        return true;
    }
    if (state->exhaust) {
        ts_arena_exhausted(state->exhaust_caller ? state->arena : arena);
    }
    return TS_FAIL(error, "job %u", number);
}

static ts_next produce(void *context, ts_arena *arena, void **job, ts_error *error) {
    squares *state = context;
    if (state->produced == (state->jobs ? state->jobs : JOBS)) {
        return TS_NEXT_END;
    }
    uint32_t *pair = *job = TS_NEW(arena, uint32_t, 2);
    pair[0] = state->produced++;
    state->most_in_flight = TS_MAX(state->most_in_flight, state->produced - state->consumed);
    return goes_well(state, IN_PRODUCE, pair[0], arena, error) ? TS_NEXT_ITEM : TS_NEXT_ERROR;
}

static bool work(void *context, ts_arena *arena, void *job, ts_error *error) {
    squares *state = context;
    uint32_t *pair = job;
    while (pair[0] == 0 && state->worked < state->first_awaits) {
        usleep(100);
    }
    if (pair[0] == 0 && state->job_bytes) {
        usleep(50000); // time for the others to run as far ahead as they may
    }
    memset(ts_alloc_raw(arena, state->job_bytes + 1, 1), 0, 1);
    pair[1] = pair[0] * pair[0];
    state->worked++;
    state->worked_elsewhere += !pthread_equal(pthread_self(), state->caller);
    return goes_well(state, IN_WORK, pair[0], arena, error);
}

static bool consume(void *context, ts_arena *arena, void *job, ts_error *error) {
    squares *state = context;
    const uint32_t *pair = job;
    cr_assert(pthread_equal(pthread_self(), state->caller));
    cr_assert_eq(pair[1], pair[0] * pair[0]);
    if (!goes_well(state, IN_CONSUME, pair[0], arena, error)) {
        return false;
    }
    state->results[state->consumed] = pair;
    state->order[state->consumed++] = pair[0];
    return true;
}

static bool run(squares *state, ts_pipeline pipeline, ts_error *error) {
    state->caller = pthread_self();
    state->arena = test_arena();
    pipeline.context = state;
    pipeline.produce = produce;
    pipeline.work = work;
    pipeline.consume = consume;
    return ts_pipeline_run(state->arena, &pipeline, error);
}

Test(pipeline, one_thread_works_alone_on_one_job_at_a_time) {
    squares state = {0};
    ts_error error;
    cr_assert(run(&state, (ts_pipeline){.threads = 1}, &error));
    cr_assert_eq(state.consumed, JOBS);
    cr_assert_eq(state.worked_elsewhere, 0);
    cr_assert_eq(state.most_in_flight, 1);
}

Test(pipeline, results_keep_their_order_while_others_pass_a_slow_job) {
    squares state = {.first_awaits = 8};
    ts_error error;
    cr_assert(run(&state, (ts_pipeline){.threads = 3}, &error));
    cr_assert_eq(state.consumed, JOBS);
    for (uint32_t i = 0; i < JOBS; i++) {
        cr_assert_eq(state.order[i], i);
    }
    cr_assert_lt(state.most_in_flight, JOBS / 2);
}

Test(pipeline, large_results_do_not_pile_up) {
    squares state = {.job_bytes = 40 << 20, .jobs = 10};
    ts_error error;
    cr_assert(run(&state, (ts_pipeline){.threads = 2}, &error));
    cr_assert_eq(state.consumed, state.jobs);
    cr_assert_leq(state.most_in_flight, 5);
}

Test(pipeline, any_order_holds_nothing_back) {
    squares state = {.first_awaits = JOBS - 1};
    ts_error error;
    cr_assert(run(&state, (ts_pipeline){.threads = 2, .any_order = true}, &error));
    bool seen[JOBS] = {0};
    for (uint32_t i = 0; i < state.consumed; i++) {
        seen[state.order[i]] = true;
    }
    cr_assert_eq(state.consumed, JOBS);
    cr_assert_null(memchr(seen, false, JOBS));
}

Test(pipeline, kept_jobs_outlive_the_run) {
    squares state = {0};
    ts_error error;
    cr_assert(run(&state, (ts_pipeline){.threads = 4, .keep_arenas = true}, &error));
    for (uint32_t i = 0; i < JOBS; i++) {
        cr_assert_eq(state.results[i][1], i * i);
    }
}

Test(pipeline, the_earliest_error_wins_in_every_step) {
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        for (step where = IN_PRODUCE; where <= IN_CONSUME; where++) {
            for (int exhaust = 0; exhaust < 2; exhaust++) {
                squares state = {.trouble = where, .first_bad = 37, .exhaust = exhaust};
                ts_error error;
                cr_assert_not(run(&state, (ts_pipeline){.threads = threads}, &error));
                cr_assert_str_eq(error.message, exhaust ? "out of memory" : "job 37");
                cr_assert_eq(state.consumed, 37);
            }
        }
    }
}

Test(pipeline, the_callers_arena_may_run_out_too) {
    for (step where = IN_PRODUCE; where <= IN_CONSUME; where += 2) {
        squares state = {.trouble = where, .first_bad = 9, .exhaust = true, .exhaust_caller = true};
        ts_error error;
        cr_assert_not(run(&state, (ts_pipeline){.threads = 3}, &error));
        cr_assert_str_eq(error.message, "out of memory");
        cr_assert_eq(state.consumed, 9);
    }
}

typedef struct {
    ts_arena *top;
    uint32_t produced;
    bool returned;
} nested_run;

static ts_next produce_endlessly(void *context, ts_arena *arena, void **job, ts_error *error) {
    (void)arena, (void)error;
    nested_run *state = *job = context;
    if (state->produced++ == JOBS) {
        ts_arena_exhausted(state->top);
    }
    return TS_NEXT_ITEM;
}

static bool do_nothing(void *context, ts_arena *arena, void *job, ts_error *error) {
    (void)context, (void)arena, (void)job, (void)error;
    return true;
}

static bool run_in_child(void *context, ts_error *error) {
    nested_run *state = context;
    ts_pipeline pipeline = {
        .threads = 4, .context = state, .produce = produce_endlessly, .work = do_nothing};
    bool succeeded = ts_pipeline_run(ts_arena_child(state->top), &pipeline, error);
    state->returned = true;
    return succeeded;
}

Test(pipeline, a_lack_of_memory_in_an_ancestor_does_not_jump_past_the_workers) {
    nested_run state = {.top = ts_arena_child(test_arena())};
    ts_error error;
    cr_assert_not(ts_arena_guard(state.top, run_in_child, &state, &error));
    cr_assert_str_eq(error.message, "out of memory");
    cr_assert(state.returned);
}
