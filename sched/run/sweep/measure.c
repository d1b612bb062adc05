#include "sched/run/sweep/measure.h"

#include "sched/run/sweep/digest.h"
#include "sched/run/sweep/folder.h"
#include "sim/base/clock.h"

#include <ctype.h>
#include <math.h>

static ts_widths configuration_widths(const ts_sweep_configuration *configuration) {
    const ts_source *source = &configuration->source;
    return source->kind == TS_SOURCE_POLICY ? source->policy.widths : source->widths;
}

static uint64_t microseconds(double ms) {
    return (uint64_t)llround(ms * 1000);
}

static const char *on_one_line(ts_arena *arena, const char *text) {
    char *line = ts_format(arena, "%s", text);
    for (char *at = line; *at; at++) {
        *at = iscntrl((unsigned char)*at) ? (char)' ' : *at;
    }
    return line;
}

// A point that has failed, until a replay says otherwise.
static ts_sweep_point named_point(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial) {
    const ts_sweep_configuration *configuration = trial->configuration;
    return (ts_sweep_point){
        .phase = trial->phase->number,
        .configuration = configuration->name,
        .family = trial->recipe.policy ? trial->recipe.policy->family : TS_FILE_FAMILY,
        .widths = ts_widths_name(configuration_widths(configuration)),
        .settings = configuration->settings,
        .status = TS_FAILED,
        .rules = "",
        .error = "",
        .endpoint_bound = trial->bound.endpoint_items,
        .lower_bound = trial->bound.cycles,
        .transfers = trial->phase->transfer_count,
        .destinations = trial->phase->destination_count,
        .command = ts_format(arena, "%s --phase %u %s", sweep->replay_command, trial->phase->number,
                             configuration->options),
    };
}

// A trade is what `best` gives when it must keep within that trade's largest row.
static void name_trade(ts_arena *arena, ts_sweep_point *point, uint32_t bytes) {
    point->settings = ts_format(arena, "max-row-bytes=%u%s%s", bytes, *point->settings ? " " : "",
                                point->settings);
    point->command = ts_format(arena, "%s --max-row-bytes %u", point->command, bytes);
}

static void record_result(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial,
                          const ts_result *result, ts_sweep_point *point) {
    const ts_verdict *verdict = &result->verdict;
    char rules[TS_RULE_SET_TEXT];
    point->rules = ts_format(arena, "%s", ts_rule_set_text(verdict->rules, rules));
    point->status = ts_status_passes(verdict->status, sweep->strict) ? verdict->status : TS_FAILED;
    if (trial->recipe.policy == NULL) {
        point->lower_bound = result->bound.cycles;
        point->endpoint_bound = result->bound.endpoint_items;
    }
    if (result->schedule.clash != NULL) {
        return;
    }
    point->cycles = verdict->cycles;
    point->modelled = verdict->modelled;
    point->maximum_row_bytes = result->sizes.max_row_bytes;
    point->total_row_bytes = result->sizes.total_row_bytes;
    point->max_patch_words = result->sizes.max_patch_words;
    point->first_activity_span = verdict->first_activity_span;
    point->fingerprint = ts_rows_fingerprint(&result->schedule.rows);
    // The cost is defined by the routes of one IPU21.
    if (verdict->status != TS_FAILED &&
        ts_phase_fabric(sweep->machine, trial->phase) == TS_FABRIC_IPU21) {
        ts_movement movement =
            ts_movement_of_rows(arena, sweep->machine, trial->phase, &result->schedule.rows);
        point->movement_cost = ts_movement_cost(movement, trial->host, sweep->weights);
    }
}

static bool schedule_policy(ts_arena *arena, const ts_machine *machine, const ts_trial *trial,
                            ts_schedules *schedules, ts_error *error) {
    const ts_policy *policy = trial->recipe.policy;
    if (trial->configuration->trades) {
        return ts_schedule_trades(arena, machine, trial->phase, policy, schedules, error);
    }
    ts_schedule *schedule = TS_NEW(arena, ts_schedule, 1);
    *schedules = (ts_schedules){1, schedule};
    return ts_schedule_policy(arena, machine, trial->phase, policy, schedule, error);
}

// `timing` holds the time spent so far. The trades of a search each carry all of its time, since
// none can be had without it.
static bool replay_point(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial,
                         const ts_recipe *recipe, ts_sweep_timing timing,
                         ts_point_figures *measurement, ts_error *error) {
    ts_result *result = TS_NEW(arena, ts_result, 1);
    // The bound for a file depends on the widths that it turns out to use.
    ts_run_options options = {.skip_bound = trial->recipe.policy != NULL};
    if (!ts_run_phase(arena, sweep->machine, trial->phase, recipe, &options, result, error)) {
        return false;
    }
    ts_sweep_point point = named_point(arena, sweep, trial);
    if (trial->configuration->trades) {
        name_trade(arena, &point, result->sizes.max_row_bytes);
    }
    record_result(arena, sweep, trial, result, &point);
    timing.replay_us = microseconds(result->replay_ms);
    *TS_PUSH(arena, &point.timings) = timing;
    measurement->rows[measurement->points.count] = &result->schedule.rows;
    *TS_PUSH(arena, &measurement->points) = point;
    return true;
}

bool ts_measure(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial, uint32_t position,
                ts_point_figures *measurement, ts_error *error) {
    ts_sweep_timing timing = {.position = position};
    *measurement = (ts_point_figures){.rows = TS_NEW(arena, const ts_rows *, 1)};
    if (trial->recipe.policy == NULL) {
        return replay_point(arena, sweep, trial, &trial->recipe, timing, measurement, error);
    }
    ts_schedules schedules;
    ts_error refusal;
    double start = ts_clock_ms();
    bool scheduled = schedule_policy(arena, sweep->machine, trial, &schedules, &refusal);
    timing.schedule_us = microseconds(ts_clock_ms() - start);
    if (!scheduled) {
        // A plugin that cannot do this phase must not cost the other points.
        ts_sweep_point point = named_point(arena, sweep, trial);
        point.error = on_one_line(arena, refusal.message);
        *TS_PUSH(arena, &point.timings) = timing;
        *TS_PUSH(arena, &measurement->points) = point;
        return true;
    }
    measurement->rows = TS_NEW(arena, const ts_rows *, schedules.count);
    for (uint32_t i = 0; i < schedules.count; i++) {
        ts_recipe recipe = {.schedule = &schedules.items[i]};
        if (!replay_point(arena, sweep, trial, &recipe, timing, measurement, error)) {
            return false;
        }
    }
    return true;
}

bool ts_draw_point(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial,
                   const ts_sweep_point *point, const ts_rows *rows, ts_error *error) {
    ts_recipe recipe = rows != NULL ? (ts_recipe){.rows = rows} : trial->recipe;
    ts_policy limited;
    if (recipe.policy != NULL && trial->configuration->trades) {
        limited = *recipe.policy;
        limited.max_row_bytes = (uint32_t)point->maximum_row_bytes;
        recipe.policy = &limited;
    }
    ts_result result;
    ts_sweep_timeline timeline = {
        .phase = trial->phase,
        .name = point->configuration,
        .widths = point->widths,
        .result = &result,
        .lower_bound = (uint32_t)point->lower_bound,
        .path = ts_path_in(arena, sweep->folder, ts_timeline_name(arena, point->phase)),
    };
    ts_run_options options = {.replay.trace = true, .skip_bound = true};
    return ts_run_phase(arena, sweep->machine, trial->phase, &recipe, &options, &result, error) &&
           sweep->draw(arena, sweep->machine, &timeline, error);
}
