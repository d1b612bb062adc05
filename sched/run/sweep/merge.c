#include "sched/run/sweep/merge.h"

#include "sched/run/sweep/check.h"
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/results.h"
#include "sched/run/sweep/store.h"
#include "sim/base/listener.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const shared_settings[] = {TS_SETTING_TILES, TS_SETTING_STRICT,
                                              TS_SETTING_WEIGHTS, TS_SETTING_SCALE};

typedef struct {
    const char *folder;
    ts_manifest manifest;
    ts_sweep_points points;
} sweep_part;

static bool load_part(ts_arena *arena, sweep_part *part, ts_traffic_list *traffic,
                      ts_error *error) {
    const char *folder = part->folder;
    return ts_folder_open_finished(arena, folder, &part->manifest, error) &&
           ts_sweep_is_intact(arena, folder, &part->manifest, error) &&
           ts_results_load(arena, ts_path_in(arena, folder, TS_RESULTS_FILE), &part->points,
                           error) &&
           ts_results_load_timings(arena, ts_path_in(arena, folder, TS_TIMINGS_FILE), &part->points,
                                   error) &&
           ts_phase_types_load(arena, ts_path_in(arena, folder, TS_PHASE_TYPES_FILE), traffic,
                               error);
}

// A merge has the version that merged it, and its parts that which measured.
static const ts_sweep_run *measuring_run(const sweep_part *part) {
    return part->manifest.merged.count > 0 ? &part->manifest.merged.items[0] : &part->manifest.run;
}

static bool check_alike(ts_arena *arena, const sweep_part *first, const sweep_part *other,
                        ts_error *error) {
    const ts_hashed_file *a = &first->manifest.inputs.items[0];
    const ts_hashed_file *b = &other->manifest.inputs.items[0];
    if (strcmp(a->sha256, b->sha256) != 0) {
        return TS_FAIL(error, "%s and %s are sweeps of different captures: %s (%.8s) and %s (%.8s)",
                       first->folder, other->folder, a->path, a->sha256, b->path, b->sha256);
    }
    const ts_sweep_run *runs[] = {measuring_run(first), measuring_run(other)};
    const char *programs[] = {ts_sweep_program(arena, runs[0]), ts_sweep_program(arena, runs[1])};
    if (strcmp(programs[0], programs[1]) != 0) {
        return TS_FAIL(error,
                       "%s and %s were measured by different builds (%s, and %s), so the points of "
                       "one may be stale; sweep it again",
                       first->folder, other->folder, programs[0], programs[1]);
    }
    if (!ts_machines_alike(arena, runs[0]->machine, runs[1]->machine)) {
        return TS_FAIL(error, "%s and %s are sweeps on different machines: %s, and %s",
                       first->folder, other->folder, ts_sweep_machine_spec(arena, runs[0]),
                       ts_sweep_machine_spec(arena, runs[1]));
    }
    for (size_t i = 0; i < TS_COUNT(shared_settings); i++) {
        const char *one = ts_manifest_setting(&first->manifest, shared_settings[i]);
        const char *another = ts_manifest_setting(&other->manifest, shared_settings[i]);
        if (strcmp(one, another) != 0) {
            return TS_FAIL(error, "%s and %s differ in their %s: %s, and %s", first->folder,
                           other->folder, shared_settings[i], one, another);
        }
    }
    return true;
}

static bool has_run(const ts_manifest *manifest, const ts_sweep_run *run) {
    for (uint32_t i = 0; i < manifest->merged.count; i++) {
        if (strcmp(manifest->merged.items[i].timings_sha256, run->timings_sha256) == 0) {
            return true;
        }
    }
    return false;
}

static void add_run(ts_arena *arena, ts_manifest *merged, ts_sweep_run run) {
    if (!has_run(merged, &run)) {
        *TS_PUSH(arena, &merged->merged) = run;
    }
}

static void add_input(ts_arena *arena, ts_manifest *merged, const ts_hashed_file *input) {
    for (uint32_t i = 0; i < merged->inputs.count; i++) {
        if (strcmp(merged->inputs.items[i].sha256, input->sha256) == 0) {
            return;
        }
    }
    *TS_PUSH(arena, &merged->inputs) = *input;
}

static ts_manifest merged_manifest(ts_arena *arena, const sweep_part *parts, uint32_t count,
                                   const char *command) {
    const ts_manifest *first = &parts[0].manifest;
    ts_manifest merged = {.run = ts_sweep_run_here(arena)};
    merged.run.command = command;
    merged.run.model = first->run.model;
    merged.run.machine = first->run.machine;
    merged.run.clock_mhz = first->run.clock_mhz;
    merged.run.seed = first->run.seed;
    merged.run.repeats = first->run.repeats;
    for (size_t i = 0; i < TS_COUNT(shared_settings); i++) {
        *TS_PUSH(arena, &merged.settings) =
            (ts_sweep_setting){shared_settings[i], ts_manifest_setting(first, shared_settings[i])};
    }
    for (const sweep_part *part = parts; part < parts + count; part++) {
        const ts_manifest *manifest = &part->manifest;
        for (uint32_t i = 0; i < manifest->merged.count; i++) {
            add_run(arena, &merged, manifest->merged.items[i]);
        }
        if (manifest->merged.count == 0) {
            ts_sweep_run run = manifest->run;
            run.timings_sha256 = ts_hashed_find(&manifest->results, TS_TIMINGS_FILE)->sha256;
            add_run(arena, &merged, run);
        }
        for (uint32_t i = 0; i < manifest->inputs.count; i++) {
            add_input(arena, &merged, &manifest->inputs.items[i]);
        }
    }
    return merged;
}

static bool claim(ts_arena *arena, const char *folder, const ts_manifest *merged, ts_error *error) {
    ts_manifest found;
    bool is_empty;
    if (!ts_folder_claim(arena, folder, &found, &is_empty, error)) {
        return false;
    }
    if (is_empty) {
        return ts_manifest_write(arena, folder, merged, error);
    }
    bool covered = found.merged.count > 0;
    for (uint32_t i = 0; i < found.merged.count; i++) {
        covered = covered && has_run(merged, &found.merged.items[i]);
    }
    return covered || TS_FAIL(error,
                              "%s: the folder holds another sweep; choose a new one, or remove it. "
                              "It came from: %s",
                              folder, found.run.command);
}

static void close_file(void *file) {
    fclose(file);
}

static bool copy_file(ts_arena *arena, const char *from, const char *to, ts_error *error) {
    FILE *file = fopen(from, "rb");
    if (file == NULL) {
        return TS_FAIL(error, "%s: cannot read: %s", from, strerror(errno));
    }
    ts_arena_defer(arena, close_file, file);
    ts_output *output;
    if (!ts_output_open(arena, to, &output, error)) {
        return false;
    }
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        ts_output_write(output, block, size);
    }
    return ferror(file) ? TS_FAIL(error, "%s: cannot read: %s", from, strerror(errno))
                        : ts_output_commit(output, error);
}

// The fastest point of all is the fastest in the sweep that it came from, so that has its timeline.
static bool copy_timeline(ts_arena *arena, const sweep_part *parts, uint32_t count,
                          const ts_sweep_point *fastest, const char *folder, ts_error *error) {
    const char *name = ts_timeline_name(arena, fastest->phase);
    for (const sweep_part *part = parts; part < parts + count; part++) {
        if (ts_results_find(&part->points, fastest) != NULL &&
            ts_hashed_find(&part->manifest.results, name) != NULL) {
            return copy_file(arena, ts_path_in(arena, part->folder, name),
                             ts_path_in(arena, folder, name), error);
        }
    }
    return true;
}

static bool copy_timelines(ts_arena *arena, const sweep_part *parts, uint32_t count,
                           const ts_sweep_points *points, const char *folder, ts_error *error) {
    bool copied = ts_folder_create(arena, ts_path_in(arena, folder, TS_TIMELINE_FOLDER), error);
    for (uint32_t first = 0, size; copied && first < points->count; first += size) {
        size = ts_results_phase_size(points, first);
        const ts_sweep_point *fastest = ts_results_fastest(&points->items[first], size);
        ts_arena *scratch = ts_arena_child(arena);
        copied = fastest == NULL || copy_timeline(scratch, parts, count, fastest, folder, error);
        ts_arena_free(scratch);
    }
    return copied;
}

bool ts_sweeps_merge(ts_arena *arena, const char *const *sweeps, uint32_t sweep_count,
                     const char *folder, const char *command, ts_manifest *manifest,
                     ts_error *error) {
    sweep_part *parts = TS_NEW(arena, sweep_part, sweep_count);
    ts_sweep_points points = {0};
    ts_traffic_list traffic = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < sweep_count; i++) {
        if (ts_folder_is_void(arena, sweeps[i])) {
            ts_note(arena, "%s: nothing was measured there, so it is left out", sweeps[i]);
        } else {
            parts[count++].folder = sweeps[i];
        }
    }
    if (count == 0) {
        return TS_FAIL(error, "there is no sweep to merge; tilesim frontier makes one");
    }
    for (uint32_t i = 0; i < count; i++) {
        ts_report_progress(arena, "reading the sweeps", (double)i / count);
        if (!load_part(arena, &parts[i], &traffic, error) ||
            !check_alike(arena, &parts[0], &parts[i], error)) {
            return false;
        }
        for (uint32_t point = 0; point < parts[i].points.count; point++) {
            *TS_PUSH(arena, &points) = parts[i].points.items[point];
        }
    }
    if (!ts_results_gather(arena, &points, error)) {
        return TS_FAIL_AT(error, "the sweeps disagree");
    }
    if (count > 1 && !*measuring_run(&parts[0])->build) {
        ts_note(arena, "these sweeps do not say which build measured them, so that is not checked");
    }
    *manifest = merged_manifest(arena, parts, count, command);
    return claim(arena, folder, manifest, error) &&
           copy_timelines(arena, parts, count, &points, folder, error) &&
           ts_sweep_store(arena, folder, &points, &traffic, manifest, error);
}
