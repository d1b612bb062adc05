// Gets the cycles and bytes of each side's phases from replays.
#include "tools/diff/diff.h"

#include "sim/base/listener.h"
#include "sim/base/pipeline.h"

typedef struct {
    const diff_side *side;
    diff_item *item;
    diff_item *twin; // the same phase on the other side, which gets the same figures; or NULL
    ts_result result;
} replay_job;

typedef struct {
    const cli_context *cli;
    const ts_policy *policy;
    diff_comparison *comparison;
    TS_VECTOR(replay_job) jobs;
    uint32_t started, finished;
} replay_queue;

static ts_next start_replay(void *context, ts_arena *arena, void **job, ts_error *error) {
    (void)arena, (void)error;
    replay_queue *queue = context;
    if (queue->started == queue->jobs.count) {
        return TS_NEXT_END;
    }
    *job = &queue->jobs.items[queue->started++];
    return TS_NEXT_ITEM;
}

static bool replay(void *context, ts_arena *arena, void *started, ts_error *error) {
    const replay_queue *queue = context;
    replay_job *job = started;
    ts_recipe recipe = {.rows = job->item->rows, .policy = job->item->rows ? NULL : queue->policy};
    return ts_run_phase(arena, &job->side->machine, job->item->phase, &recipe,
                        &(ts_run_options){.skip_bound = true}, &job->result, error) ||
           TS_FAIL_AT(error, "%s", job->side->name);
}

static void record(ts_arena *arena, const ts_result *result, diff_item *item) {
    const ts_verdict *verdict = &result->verdict;
    char rules[TS_RULE_SET_TEXT];
    item->status = ts_status_name(verdict->status);
    item->rules = ts_format(arena, "%s", ts_rule_set_text(verdict->rules, rules));
    // Wrong rows may be short only because they leave work undone.
    bool failed = verdict->status == TS_FAILED;
    uint64_t iterations = item->phase->iterations;
    item->figures[DIFF_TOTAL_CYCLES] = failed ? DIFF_UNKNOWN : verdict->cycles * iterations;
    item->figures[DIFF_CYCLES] = failed ? DIFF_UNKNOWN : verdict->cycles;
    item->figures[DIFF_ITERATIONS] = iterations;
    if (result->schedule.clash == NULL) {
        item->figures[DIFF_MAX_ROW_BYTES] = result->sizes.max_row_bytes;
        item->figures[DIFF_TOTAL_ROW_BYTES] = result->sizes.total_row_bytes;
    }
}

static bool end_replay(void *context, ts_arena *arena, void *started, ts_error *error) {
    (void)error;
    replay_queue *queue = context;
    const replay_job *job = started;
    record(queue->cli->arena, &job->result, job->item);
    if (job->twin != NULL) {
        record(queue->cli->arena, &job->result, job->twin);
    }
    queue->comparison->modelled |= job->result.verdict.modelled;
    ts_report_progress(arena, "replaying", (double)++queue->finished / queue->jobs.count);
    return true;
}

bool diff_measure(const cli_context *cli, const ts_policy *policy, diff_comparison *comparison,
                  ts_error *error) {
    replay_queue queue = {cli, policy, .comparison = comparison};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const diff_pair *pair = &comparison->pairs.items[i];
        diff_item *const *items = pair->items;
        bool twins = items[0] && items[1] && !items[0]->rows && !*pair->summary;
        for (uint32_t side = 0; side < (twins ? 1 : 2); side++) {
            if (items[side] != NULL && items[side]->phase != NULL) {
                *TS_PUSH(cli->arena, &queue.jobs) = (replay_job){
                    &comparison->sides[side], items[side], .twin = twins ? items[1] : NULL};
            }
        }
    }
    ts_pipeline pipeline = {.threads = cli->threads,
                            .context = &queue,
                            .produce = start_replay,
                            .work = replay,
                            .consume = end_replay};
    return ts_pipeline_run(cli->arena, &pipeline, error);
}
