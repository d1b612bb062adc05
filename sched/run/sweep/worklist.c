#include "sched/run/sweep/worklist.h"

#include "sched/run/sweep/configurations.h"
#include "sim/base/random.h"
#include "sim/capture/poseidon/problem.h"

// The bound takes time, and depends on the widths alone.
static ts_bound bound_at(const ts_worklist *worklist, const ts_machine *machine, ts_widths widths) {
    for (uint32_t i = 0; i < worklist->trials.count; i++) {
        const ts_trial *trial = &worklist->trials.items[i];
        if (trial->recipe.policy != NULL && trial->recipe.policy->widths == widths) {
            return trial->bound;
        }
    }
    return ts_bound_for_policies(
        ts_lower_bound(worklist->arena, machine, &worklist->phase, widths));
}

// The order depends on the phase's number and not on its place, so --phase leaves it as it is.
static void shuffle(ts_worklist *worklist, const ts_sweep_run *run) {
    worklist->count = worklist->trials.count * (uint32_t)run->repeats;
    worklist->order = TS_NEW(worklist->arena, const ts_trial *, worklist->count);
    worklist->done = TS_NEW(worklist->arena, bool, worklist->count);
    ts_random random = {run->seed};
    random.state = ts_random_next(&random) + worklist->phase.number;
    for (uint32_t i = 0; i < worklist->count; i++) {
        uint32_t place = ts_random_below(&random, i + 1);
        worklist->order[i] = worklist->order[place];
        worklist->order[place] = &worklist->trials.items[i / run->repeats];
    }
}

bool ts_worklist_prepare(ts_worklist *worklist, const ts_sweep *sweep,
                         ts_source_reader *const *readers, ts_error *error) {
    ts_arena *arena = worklist->arena;
    const ts_phase *phase = &worklist->phase;
    ts_fabric_kind fabric = ts_phase_fabric(sweep->machine, phase);
    if (fabric == TS_FABRIC_TDM && ts_is_tdm_problem(phase)) {
        return TS_FAIL(error, "a slot-table problem has one figure, its period, and so nothing to "
                              "trade; use 'tilesim schedule --policy best'");
    }
    bool pairable = ts_anything_pairs(phase);
    ts_host_movement host = ts_host_movement_of(arena, sweep->machine, phase);
    for (uint32_t i = 0; i < sweep->configuration_count; i++) {
        const ts_sweep_configuration *configuration = &sweep->configurations[i];
        if ((configuration->needs_pairable && !pairable) ||
            (configuration->optional && !ts_fabric_offers(fabric, &configuration->source.policy))) {
            continue;
        }
        ts_trial trial = {.configuration = configuration, .phase = phase, .host = host};
        if (!ts_source_recipe(readers[i], arena, phase, &trial.recipe, error)) {
            return false;
        }
        if (trial.recipe.policy != NULL) {
            trial.bound = bound_at(worklist, sweep->machine, trial.recipe.policy->widths);
        }
        *TS_PUSH(arena, &worklist->trials) = trial;
    }
    shuffle(worklist, &sweep->manifest.run);
    return true;
}

bool ts_worklist_resume(ts_worklist *worklist, const ts_sweep_point *points, uint32_t count,
                        ts_error *error) {
    for (const ts_sweep_point *point = points; point < points + count; point++) {
        uint64_t position = point->timings.items[0].position;
        if (position >= worklist->count) {
            return TS_FAIL(error, "%s: this sweep has no such measurement",
                           ts_point_name(worklist->arena, point));
        }
        worklist->resumed += !worklist->done[position];
        worklist->done[position] = true;
        worklist->leader = ts_point_is_faster(point, worklist->leader) ? point : worklist->leader;
    }
    worklist->finished = worklist->resumed;
    return true;
}

uint32_t ts_worklist_start(ts_worklist *worklist) {
    while (worklist->started < worklist->count && worklist->done[worklist->started]) {
        worklist->started++;
    }
    return worklist->started < worklist->count ? worklist->started++ : TS_NONE;
}

ts_sweep_point ts_point_copy(ts_arena *arena, const ts_sweep_point *point) {
    ts_sweep_point copy = *point;
    const char **texts[] = {&copy.settings, &copy.rules, &copy.error, &copy.command};
    for (size_t i = 0; i < TS_COUNT(texts); i++) {
        *texts[i] = ts_format(arena, "%s", *texts[i]);
    }
    copy.timings.items =
        TS_COPY(arena, ts_sweep_timing, point->timings.items, point->timings.count);
    copy.timings.capacity = copy.timings.count;
    return copy;
}

void ts_worklist_finish(ts_worklist *worklist, const ts_point_figures *measurement) {
    worklist->finished++;
    for (uint32_t i = 0; i < measurement->points.count; i++) {
        if (!ts_point_is_faster(&measurement->points.items[i], worklist->leader)) {
            continue;
        }
        ts_arena_free(worklist->leader_arena);
        ts_arena *arena = worklist->leader_arena = ts_arena_child(worklist->arena);
        ts_sweep_point *leader = TS_NEW(arena, ts_sweep_point, 1);
        *leader = ts_point_copy(arena, &measurement->points.items[i]);
        worklist->leader = leader;
        ts_rows rows = ts_rows_copy(arena, measurement->rows[i], measurement->rows[i]->tile_count);
        worklist->leader_rows = TS_COPY(arena, ts_rows, &rows, 1);
    }
}
