#include "tools/frontier/publish.h"

#include "sched/run/sweep/check.h"
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/results.h"
#include "sim/base/text.h"
#include "tools/cli/progress.h"
#include "tools/frontier/memory.h"
#include "tools/frontier/model.h"
#include "tools/frontier/summary.h"
#include "tools/frontier/words.h"
#include "viz/report/page.h"
#include "viz/report/plots.h"

static bool write_files(const cli_context *cli, const char *folder, const ts_sweep_points *points,
                        const ts_sweep_report *report, ts_manifest *manifest, ts_error *error) {
    ts_arena *arena = cli->arena;
    ts_sweep_points frontier = ts_results_on_frontier(arena, points);
    bool written =
        ts_results_write(arena, ts_path_in(arena, folder, TS_FRONTIER_FILE), TS_TABLE_RESULTS,
                         &frontier, error) &&
        ts_folder_create(arena, ts_path_in(arena, folder, TS_PHASE_FOLDER), error) &&
        ts_plots_write(arena, report, folder, frontier_draws_singly() ? 1 : cli->threads, error) &&
        ts_pages_write(arena, report, folder, error) &&
        ts_manifest_record(arena, manifest, folder, TS_FRONTIER_FILE, error) &&
        ts_manifest_record(arena, manifest, folder, TS_PAGE_FILE, error) &&
        ts_manifest_record(arena, manifest, folder, TS_SINGLE_PAGE_FILE, error);
    ts_plot_files plots = ts_report_plots(arena, report);
    for (uint32_t i = 0; written && i < plots.count; i++) {
        written = ts_manifest_record(arena, manifest, folder, plots.items[i].name, error);
    }
    return written && ts_manifest_write(arena, folder, manifest, error);
}

static uint32_t note_failures(ts_arena *arena, const ts_sweep_points *points) {
    const uint32_t most_noted = 10;
    uint32_t failed = 0;
    for (const ts_sweep_point *point = points->items; point < points->items + points->count;
         point++) {
        if (point->status == TS_FAILED && failed++ < most_noted) {
            cli_note("%s failed: %s", frontier_name(arena, ts_point_name(arena, point)),
                     frontier_name(arena, frontier_join(arena, point->rules, "; ", point->error)));
        }
    }
    if (failed > most_noted) {
        cli_note("and %s more failed", TS_THOUSANDS(failed - most_noted));
    }
    return failed;
}

bool frontier_publish(const cli_context *cli, const char *folder, ts_manifest *manifest,
                      uint32_t *failed_points, ts_error *error) {
    ts_arena *arena = cli->arena;
    ts_sweep_points points;
    if (!ts_results_load(arena, ts_path_in(arena, folder, TS_RESULTS_FILE), &points, error)) {
        return false;
    }
    ts_results_mark_frontiers(arena, &points);
    ts_sweep_report report;
    if (!frontier_model(arena, folder, manifest, &points, &report, error)) {
        return false;
    }
    ts_error change;
    if (!ts_sweep_is_intact(arena, folder, manifest, &change)) {
        report.warning = "The files behind this page were changed after they were measured.";
        cli_note("warning: %s", change.message);
    }
    if (!write_files(cli, folder, &points, &report, manifest, error)) {
        return false;
    }
    cli_progress_clear();
    *failed_points = note_failures(arena, &points);
    if (cli->csv) {
        return ts_results_write(arena, "-", TS_TABLE_RESULTS, &points, error);
    }
    frontier_print_summary(arena, folder, &report, points.count, *failed_points);
    return true;
}
