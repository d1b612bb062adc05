#include "sched/fabric/chips/exchanges.h"

#include "isa/chips/machine.h"
#include "sim/base/pipeline.h"
#include "sim/base/search.h"
#include "sim/base/vector.h"

typedef struct {
    const ts_step_plan *plan;
    const ts_machine *chip;
    const ts_policy *policy;
    bool trades;
    TS_VECTOR(ts_chip_exchange) exchanges;
    uint32_t produced;
} chip_jobs;

static uint32_t chip_at(const ts_step_plan *plan, uint32_t place) {
    return ts_chip_of(plan->machine, plan->parts.transfers[plan->order[place]].source);
}

static ts_next produce(void *context, ts_arena *job_arena, void **job, ts_error *error) {
    (void)job_arena, (void)error;
    chip_jobs *jobs = context;
    if (jobs->produced == jobs->exchanges.count) {
        return TS_NEXT_END;
    }
    *job = &jobs->exchanges.items[jobs->produced++];
    return TS_NEXT_ITEM;
}

// A long chain of steps has few busy tiles in each, so only their rows are kept.
static ts_chip_schedule keep(ts_arena *arena, ts_arena *scratch, const ts_schedule *schedule,
                             uint32_t first_tile) {
    ts_rows busy = {.tiles = TS_NEW_RAW(scratch, ts_row, schedule->rows.tile_count)};
    uint32_t *tiles = TS_NEW_RAW(scratch, uint32_t, schedule->rows.tile_count);
    for (uint32_t tile = 0; tile < schedule->rows.tile_count; tile++) {
        if (schedule->rows.tiles[tile].listed) {
            tiles[busy.tile_count] = first_tile + tile;
            busy.tiles[busy.tile_count++] = schedule->rows.tiles[tile];
        }
    }
    return (ts_chip_schedule){
        .cycles = schedule->cycles,
        .max_row_bytes = ts_rows_measure(&busy).max_row_bytes,
        .stopped_at_bound = schedule->stopped_at_bound,
        .rows = ts_rows_copy(arena, &busy, busy.tile_count),
        .tiles = TS_COPY(arena, uint32_t, tiles, busy.tile_count),
    };
}

static bool schedule_chip(void *context, ts_arena *arena, void *job, ts_error *error) {
    const chip_jobs *jobs = context;
    const ts_step_plan *plan = jobs->plan;
    ts_chip_exchange *exchange = job;
    uint32_t chip = chip_at(plan, exchange->first);
    ts_arena *scratch = ts_arena_child(arena);
    ts_phase phase = ts_chip_phase(scratch, plan->machine, &plan->parts,
                                   &plan->order[exchange->first], exchange->end - exchange->first);
    const ts_scheduler *ipu21 = &ts_scheduler_ipu21;
    ts_schedule only = {0};
    ts_schedules made = {1, &only};
    if (!(jobs->trades
              ? ipu21->trades(scratch, jobs->chip, &phase, jobs->policy, &made, error)
              : ipu21->by_policy(scratch, jobs->chip, &phase, jobs->policy, &only, error))) {
        return TS_FAIL_AT(error, "step %u, chip %u", exchange->step, chip);
    }
    ts_chip_schedule *kept = TS_NEW(arena, ts_chip_schedule, made.count);
    for (uint32_t i = 0; i < made.count; i++) {
        kept[i] = keep(arena, scratch, &made.items[i], chip * plan->machine->chips.tiles);
    }
    exchange->schedule_count = made.count;
    exchange->schedules = kept;
    ts_arena_free(scratch);
    return true;
}

bool ts_schedule_exchanges(ts_arena *arena, const ts_step_plan *plan, const ts_policy *policy,
                           bool trades, ts_chip_exchanges *exchanges, ts_error *error) {
    ts_machine *chip = TS_NEW_RAW(arena, ts_machine, 1);
    ts_one_chip(plan->machine, chip);
    chip_jobs jobs = {.plan = plan, .chip = chip, .policy = policy, .trades = trades};
    for (uint32_t number = 0; number < plan->step_count; number++) {
        const ts_planned_step *step = &plan->steps[number];
        for (uint32_t first = step->first, end = 0;
             step->kind == TS_STEP_EXCHANGE && first < step->end; first = end) {
            TS_FIRST_WHERE(end, first, step->end, chip_at(plan, end) > chip_at(plan, first));
            *TS_PUSH(arena, &jobs.exchanges) =
                (ts_chip_exchange){.step = number, .first = first, .end = end};
        }
    }
    *exchanges = (ts_chip_exchanges){jobs.exchanges.count, jobs.exchanges.items};
    uint32_t threads = TS_MIN(policy->threads, jobs.exchanges.count);
    ts_pipeline pipeline = {.threads = TS_MAX(threads, 1),
                            .keep_arenas = true,
                            .context = &jobs,
                            .produce = produce,
                            .work = schedule_chip};
    return ts_pipeline_run(arena, &pipeline, error);
}
