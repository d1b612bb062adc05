#include "sched/run/plan/plan.h"

#include "isa/ipu21/instruction.h"
#include "sim/base/pipeline.h"

typedef struct {
    const ts_machine *machine;
    ts_plan *plan;
    ts_rows *rows; // by phase
    uint32_t produced;
} replayer;

// An idle tile's `return` is stored like any row, so it is listed where it has an address.
static void give_addresses(ts_arena *arena, const ts_plan *plan, uint32_t phase, ts_rows *rows) {
    uint32_t *idle = TS_NEW(arena, uint32_t, 1);
    ts_encode(&(ts_instruction){.op = TS_OP_RETURN}, idle);
    rows->tiles = TS_COPY(arena, ts_row, rows->tiles, rows->tile_count);
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        const ts_tile_layout *layout = &plan->tiles[tile];
        ts_row *row = &rows->tiles[tile];
        if (layout->placed && !row->listed) {
            *row = (ts_row){.listed = true, .word_count = 1, .words = idle};
        }
        row->has_address = layout->placed;
        row->address = layout->placed ? layout->slots.items[layout->slot_of[phase]].address : 0;
    }
}

static ts_next produce(void *context, ts_arena *job_arena, void **job, ts_error *error) {
    (void)job_arena;
    (void)error;
    replayer *r = context;
    if (r->produced == r->plan->workload->capture.phase_count) {
        return TS_NEXT_END;
    }
    *job = &r->plan->phases[r->produced++];
    return TS_NEXT_ITEM;
}

static bool replay(void *context, ts_arena *job_arena, void *job, ts_error *error) {
    const replayer *r = context;
    ts_planned_phase *planned = job;
    size_t p = (size_t)(planned - r->plan->phases);
    return ts_run_phase(job_arena, r->machine, &r->plan->workload->capture.phases[p],
                        &(ts_recipe){.rows = &r->rows[p]}, &(ts_run_options){.skip_bound = true},
                        &planned->result, error);
}

static bool add_to_program(void *context, ts_arena *job_arena, void *job, ts_error *error) {
    (void)error;
    const replayer *r = context;
    const ts_planned_phase *planned = job;
    const ts_workload *workload = r->plan->workload;
    size_t p = (size_t)(planned - r->plan->phases);
    uint32_t tile_count = workload->capture.tile_count;
    uint32_t *patch_words = TS_NEW(job_arena, uint32_t, tile_count);
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        const ts_tile_layout *layout = &r->plan->tiles[tile];
        patch_words[tile] = r->rows[p].tiles[tile].patch_count +
                            layout->slots.items[layout->slot_of[p]].patched_words.count;
    }
    r->plan->program.phases[p] = (ts_program_phase){
        .number = workload->capture.phases[p].number,
        .schedule = planned->candidate->name,
        .runs = workload->runs[p],
        .compute_cycles = &workload->compute_cycles[p * tile_count],
        .patch_words = patch_words,
        .row_cycles = planned->result.verdict.row_cycles,
        .usage = planned->result.verdict.usage,
    };
    return true;
}

bool ts_plan_make(ts_arena *arena, const ts_machine *machine, const ts_workload *workload,
                  const ts_menu *menus, const uint32_t *picks, ts_layout_options options,
                  uint32_t threads, ts_plan *plan, ts_error *error) {
    const ts_capture *capture = &workload->capture;
    *plan = (ts_plan){
        .workload = workload,
        .phases = TS_NEW(arena, ts_planned_phase, capture->phase_count),
        .program = {.machine = machine,
                    .tile_count = capture->tile_count,
                    .phase_count = capture->phase_count,
                    .phases = TS_NEW(arena, ts_program_phase, capture->phase_count)},
    };
    ts_rows *rows = TS_NEW(arena, ts_rows, capture->phase_count);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        plan->phases[p].candidate = &menus[p].items[picks[p]];
        rows[p] = plan->phases[p].candidate->rows;
    }
    plan->tiles = ts_layout_make(arena, machine, workload, rows, options);
    for (uint32_t tile = 0; tile < capture->tile_count; tile++) {
        if (plan->tiles[tile].storage.total > plan->tiles[plan->fullest].storage.total) {
            plan->fullest = tile;
        }
    }
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        give_addresses(arena, plan, p, &rows[p]);
    }
    replayer r = {.machine = machine, .plan = plan, .rows = rows};
    ts_pipeline pipeline = {.threads = threads,
                            .keep_arenas = true,
                            .context = &r,
                            .produce = produce,
                            .work = replay,
                            .consume = add_to_program};
    return ts_pipeline_run(arena, &pipeline, error) && ts_program_time(&plan->program, error);
}
