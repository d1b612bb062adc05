#include "tools/frontier/model.h"

#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/heaviest.h"
#include "sched/run/sweep/phase_types.h"
#include "sched/run/sweep/results.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "tools/frontier/words.h"
#include "viz/report/totals.h"
#include "viz/report/trades.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_SINGLED_OUT = 12 // phases that are drawn for each reason other than their weight
};

static ts_report_point point_model(ts_arena *arena, const ts_sweep_point *point) {
    bool from_file = strcmp(point->family, TS_FILE_FAMILY) == 0;
    return (ts_report_point){
        .name = point->configuration,
        .family = point->family,
        .widths = point->widths,
        .settings = point->settings,
        .command = point->command,
        .schedule_command = point->schedule_command,
        .trouble = frontier_join(arena, point->rules, "; ", point->error),
        .status = point->status,
        .own = from_file || strcmp(point->family, "plugin") == 0,
        .searched = strcmp(point->family, "best") == 0,
        .timed = !from_file,
        .cycles = (uint32_t)point->cycles,
        .lower_bound = (uint32_t)point->lower_bound,
        .bytes =
            {[TS_LARGEST_ROW] = point->maximum_row_bytes, [TS_ALL_ROWS] = point->total_row_bytes},
        .on_frontier = {[TS_LARGEST_ROW] = point->maximum_row_frontier,
                        [TS_ALL_ROWS] = point->total_row_frontier},
        .schedule_us = point->schedule_us,
        .movement_cost = point->movement_cost,
    };
}

static const char *count_text(ts_arena *arena, uint64_t count) {
    return ts_format(arena, "%s", TS_THOUSANDS(count));
}

static const char *spread_text(ts_arena *arena, ts_spread spread) {
    return spread.min == spread.max
               ? count_text(arena, spread.min)
               : ts_format(arena, "%s to %s, median %s", TS_THOUSANDS(spread.min),
                           TS_THOUSANDS(spread.max), TS_THOUSANDS(spread.median));
}

static void describe_traffic(ts_arena *arena, const ts_traffic *traffic, ts_report_phase *phase) {
    const char *repeat = traffic->iterations > 1 ? ts_format(arena, "%s times, %s moving",
                                                             TS_THOUSANDS(traffic->iterations),
                                                             TS_THOUSANDS(traffic->moving))
                                                 : "none";
    const ts_report_fact facts[] = {
        {"Transfers", count_text(arena, traffic->transfers)},
        {"Receivers of each", spread_text(arena, traffic->fan_out)},
        {"Words in each", spread_text(arena, traffic->words)},
        {"Can be paired", count_text(arena, traffic->pairable)},
        {"Repeat", repeat},
        {"Dependency depth", count_text(arena, traffic->dependency_depth)},
        {"Tiles", count_text(arena, traffic->tile_count)},
    };
    phase->number = traffic->phase;
    phase->label = traffic->label;
    phase->transfers = traffic->transfers;
    phase->iterations = traffic->iterations;
    phase->fact_count = TS_COUNT(facts);
    phase->facts = TS_COPY(arena, ts_report_fact, facts, TS_COUNT(facts));
}

static ts_report_phase phase_model(ts_arena *arena, const char *folder, const ts_traffic *traffic,
                                   const ts_sweep_point *points, uint32_t count) {
    ts_report_point *models = TS_NEW(arena, ts_report_point, count);
    for (uint32_t i = 0; i < count; i++) {
        models[i] = point_model(arena, &points[i]);
    }
    const ts_sweep_point *fastest = ts_results_fastest(points, count);
    const char *timeline = ts_timeline_name(arena, traffic->phase);
    ts_report_phase phase = {
        .point_count = count,
        .points = models,
        .fastest = fastest != NULL ? &models[fastest - points] : NULL,
        .timeline = ts_path_exists(ts_path_in(arena, folder, timeline)) ? timeline : NULL,
    };
    describe_traffic(arena, traffic, &phase);
    return phase;
}

typedef TS_VECTOR(ts_report_fact) fact_list;

static void describe_run(ts_arena *arena, const ts_sweep_run *run, fact_list *facts) {
    const char *times = run->repeats > 1
                            ? ts_format(arena, "medians of %" PRIu64 " timings", run->repeats)
                            : "one timing of each point";
    *TS_PUSH(arena, facts) = (ts_report_fact){"Command", run->command};
    *TS_PUSH(arena, facts) = (ts_report_fact){
        "Timed", ts_format(arena, "%s, with seed %" PRIu64 "; %s, %" PRIu64 " core%s", times,
                           run->seed, run->processor, run->cores, ts_plural(run->cores))};
}

static void describe_sweep(ts_arena *arena, const ts_manifest *manifest, ts_sweep_report *report) {
    static const char *const files[] = {TS_RESULTS_FILE, TS_FRONTIER_FILE, TS_TIMINGS_FILE,
                                        TS_PHASE_TYPES_FILE, TS_MANIFEST_FILE};
    fact_list facts = {0};
    for (uint32_t i = 0; i < manifest->inputs.count; i++) {
        const ts_hashed_file *input = &manifest->inputs.items[i];
        *TS_PUSH(arena, &facts) =
            (ts_report_fact){i == 0 ? "Capture" : "Input",
                             ts_format(arena, "%s, SHA-256 %s", input->path, input->sha256)};
    }
    const ts_sweep_run *measuring =
        manifest->merged.count > 0 ? manifest->merged.items : &manifest->run;
    report->machine = ts_sweep_machine_spec(arena, measuring);
    *TS_PUSH(arena, &facts) = (ts_report_fact){"Machine", report->machine};
    *TS_PUSH(arena, &facts) = (ts_report_fact){"Measured by", ts_sweep_program(arena, measuring)};
    report->lasting_facts = facts.count;
    for (uint32_t i = 0; i < manifest->merged.count; i++) {
        describe_run(arena, &manifest->merged.items[i], &facts);
    }
    if (manifest->merged.count > 0) {
        *TS_PUSH(arena, &facts) = (ts_report_fact){"Merged by", manifest->run.command};
    } else {
        describe_run(arena, &manifest->run, &facts);
    }
    report->capture = ts_short_name(manifest->inputs.items[0].path);
    report->clock_mhz = (uint32_t)manifest->run.clock_mhz;
    report->file_count = TS_COUNT(files);
    report->files = files;
    report->fact_count = facts.count;
    report->facts = facts.items;
}

// Besides the heaviest phases, those are drawn in which the user's own schedules lose most, the
// first in which points fail, and any that has a timeline.
static void choose_drawn(ts_arena *arena, const ts_sweep_points *points,
                         const ts_sweep_report *report, ts_report_phase *phases) {
    ts_selection heaviest = ts_heaviest_phases(arena, points);
    uint32_t with_failures = 0;
    for (uint32_t i = 0; i < report->phase_count; i++) {
        ts_report_phase *phase = &phases[i];
        bool heavy = phase->fastest != NULL && ts_selection_has(&heaviest, phase->number);
        bool failing = ts_count_failed(phase) > 0 && with_failures++ < MOST_SINGLED_OUT;
        phase->only_listed = report->phase_count > TS_HEAVIEST_PHASES && !heavy && !failing &&
                             phase->timeline == NULL;
    }
    ts_sweep_totals totals = ts_report_totals(arena, report);
    for (uint32_t i = 0; i < totals.own.count; i++) {
        const ts_point_choice *own = &totals.own.items[i];
        const uint32_t *order = ts_phases_by_loss(arena, report, own, &totals.best);
        for (uint32_t k = 0; k < TS_MIN(report->phase_count, MOST_SINGLED_OUT); k++) {
            phases[order[k]].only_listed &=
                ts_cycles_lost(report, own, &totals.best, order[k]) <= 0;
        }
    }
    for (uint32_t i = 0; i < report->phase_count; i++) {
        phases[i].share = ts_program_share(report, &totals.fastest, i);
    }
}

bool frontier_model(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                    ts_sweep_points *points, ts_sweep_report *report, ts_error *error) {
    const char *path = ts_path_in(arena, folder, TS_PHASE_TYPES_FILE);
    ts_traffic_list traffic = {0};
    if (!ts_phase_types_load(arena, path, &traffic, error)) {
        return false;
    }
    ts_results_complete(arena, points, &traffic);
    TS_VECTOR(ts_report_phase) phases = {0};
    for (uint32_t first = 0, size, described = 0; first < points->count; first += size) {
        const ts_sweep_point *point = &points->items[first];
        while (described < traffic.count && traffic.items[described].phase != point->phase) {
            described++;
        }
        if (described == traffic.count) {
            return TS_FAIL(error, "%s: phase %" PRIu64 " is missing or out of order", path,
                           point->phase);
        }
        size = ts_results_phase_size(points, first);
        *TS_PUSH(arena, &phases) =
            phase_model(arena, folder, &traffic.items[described], point, size);
    }
    if (phases.count == 0) {
        return TS_FAIL(error, "%s: there are no points",
                       ts_path_in(arena, folder, TS_RESULTS_FILE));
    }
    *report = (ts_sweep_report){.phase_count = phases.count, .phases = phases.items};
    for (uint32_t i = 0; i < points->count; i++) {
        report->modelled |= points->items[i].modelled;
    }
    describe_sweep(arena, manifest, report);
    choose_drawn(arena, points, report, phases.items);
    return true;
}
