#include "sched/run/sweep/sweep.h"

#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/results.h"
#include "sched/run/sweep/runner.h"
#include "sched/run/sweep/store.h"

#include <stdio.h>
#include <string.h>

// Completes "the folder holds ...". NULL if it is the same sweep.
static const char *other_sweep(ts_arena *arena, const ts_manifest *wanted,
                               const ts_manifest *found) {
    if (found->merged.count > 0) {
        return "merged sweeps";
    }
    if (strcmp(found->inputs.items[0].sha256, wanted->inputs.items[0].sha256) != 0) {
        return "a sweep of another capture";
    }
    const char *program = ts_sweep_program(arena, &found->run);
    if (strcmp(program, ts_sweep_program(arena, &wanted->run)) != 0) {
        return ts_format(arena,
                         "a sweep by another build, whose points may be stale (%s; this is %s)",
                         program, ts_sweep_program(arena, &wanted->run));
    }
    if (!ts_machines_alike(arena, found->run.machine, wanted->run.machine)) {
        return ts_format(arena, "a sweep on another machine, %s",
                         ts_sweep_machine_spec(arena, &found->run));
    }
    if (found->run.seed != wanted->run.seed || found->run.repeats != wanted->run.repeats) {
        return "a sweep with another --seed or --repeats";
    }
    for (uint32_t i = 0; i < wanted->settings.count; i++) {
        const ts_sweep_setting *setting = &wanted->settings.items[i];
        if (strcmp(ts_manifest_setting(found, setting->name), setting->value) != 0) {
            return ts_format(arena, "a sweep that differs in its %s", setting->name);
        }
    }
    for (uint32_t i = 1; i < wanted->inputs.count; i++) {
        const ts_hashed_file *input = &wanted->inputs.items[i];
        if (i >= found->inputs.count || strcmp(found->inputs.items[i].sha256, input->sha256) != 0) {
            return ts_format(arena, "a sweep with another version of %s", input->path);
        }
    }
    return NULL;
}

static bool claim(ts_arena *arena, const ts_sweep *sweep, ts_manifest *manifest, ts_error *error) {
    ts_manifest wanted = sweep->manifest;
    wanted.run.machine = sweep->machine;
    bool is_empty;
    if (!ts_folder_claim(arena, sweep->folder, manifest, &is_empty, error)) {
        return false;
    }
    if (is_empty || !ts_folder_has_measurements(arena, sweep->folder, manifest)) {
        // The journal of a false start may have the columns of another version.
        (void)remove(ts_path_in(arena, sweep->folder, TS_JOURNAL_FILE));
        *manifest = wanted;
        return ts_manifest_write(arena, sweep->folder, manifest, error);
    }
    const char *other = other_sweep(arena, &wanted, manifest);
    return other == NULL ||
           TS_FAIL(error, "%s: the folder holds %s; choose another, or remove it. It came from: %s",
                   sweep->folder, other, manifest->run.command);
}

static bool measure_all(ts_arena *arena, const ts_sweep *sweep, ts_runner *runner,
                        ts_manifest *manifest, ts_error *error) {
    ts_sweep_points points;
    ts_traffic_list traffic;
    if (!ts_folder_create(arena, ts_path_in(arena, sweep->folder, TS_TIMELINE_FOLDER), error) ||
        !ts_runner_run(runner, &points, &traffic, error)) {
        return false;
    }
    if (!ts_results_gather(arena, &points, error)) {
        return TS_FAIL_AT(error, "a schedule does not repeat");
    }
    return ts_sweep_store(arena, sweep->folder, &points, &traffic, manifest, error);
}

bool ts_sweep_measure(ts_arena *arena, const ts_sweep *sweep, ts_manifest *manifest,
                      ts_error *error) {
    ts_runner *runner;
    if (!ts_runner_open(arena, sweep, &runner, error) || !claim(arena, sweep, manifest, error) ||
        (!manifest->complete && !measure_all(arena, sweep, runner, manifest, error))) {
        return false;
    }
    // A journal that cannot be removed does no harm beside a complete manifest.
    (void)remove(ts_path_in(arena, sweep->folder, TS_JOURNAL_FILE));
    return true;
}
