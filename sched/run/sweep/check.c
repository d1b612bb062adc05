#include "sched/run/sweep/check.h"

#include "sched/run/sweep/digest.h"
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/results.h"

#include <string.h>

static const char *const measured_files[] = {TS_RESULTS_FILE, TS_TIMINGS_FILE, TS_PHASE_TYPES_FILE};

static bool has_hash(ts_arena *arena, const char *path, const char *expected, ts_error *error) {
    const char *actual;
    return ts_file_sha256(arena, path, &actual, error) &&
           (strcmp(actual, expected) == 0 ||
            TS_FAIL(error,
                    "%s: it has changed: its SHA-256 is %.16s..., and the manifest's %.16s...",
                    path, actual, expected));
}

static bool is_listed(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                      const char *name, ts_error *error) {
    return ts_hashed_find(&manifest->results, name) != NULL ||
           TS_FAIL(error, "%s: the manifest has no hash for it", ts_path_in(arena, folder, name));
}

static bool is_measured(const char *name) {
    for (size_t i = 0; i < TS_COUNT(measured_files); i++) {
        if (strcmp(name, measured_files[i]) == 0) {
            return true;
        }
    }
    return strncmp(name, TS_TIMELINE_FOLDER "/", sizeof TS_TIMELINE_FOLDER) == 0;
}

bool ts_sweep_is_intact(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                        ts_error *error) {
    for (size_t i = 0; i < TS_COUNT(measured_files); i++) {
        if (!is_listed(arena, folder, manifest, measured_files[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < manifest->results.count; i++) {
        const ts_hashed_file *file = &manifest->results.items[i];
        if (is_measured(file->path) &&
            !has_hash(arena, ts_path_in(arena, folder, file->path), file->sha256, error)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    ts_arena *arena;
    const char *folder;
    ts_sweep_check found;
    ts_error error;
} check_state;

// Notes the checker's error unless all is well.
static bool expect(check_state *checker, bool well) {
    if (!well) {
        *TS_PUSH(checker->arena, &checker->found.differences) =
            ts_format(checker->arena, "%s", checker->error.message);
    }
    return well;
}

static void point_differs(check_state *checker, const char *path, const ts_sweep_point *point,
                          const char *how) {
    *TS_PUSH(checker->arena, &checker->found.differences) =
        ts_format(checker->arena, "%s: %s: %s", path, ts_point_name(checker->arena, point), how);
}

static void check_hash(check_state *checker, const char *path, const ts_hashed_file *file) {
    checker->found.files++;
    expect(checker, has_hash(checker->arena, path, file->sha256, &checker->error));
}

static void check_input(check_state *checker, const ts_hashed_file *input) {
    bool was_file = *input->absolute_path != '\0';
    const char *path = ts_path_exists(input->path) ? input->path : input->absolute_path;
    if (was_file && ts_path_exists(path)) {
        check_hash(checker, path, input);
    } else {
        *TS_PUSH(checker->arena, &checker->found.absent_inputs) = input->path;
    }
}

// Both lists are sorted.
static void compare_tables(check_state *checker, const char *path, const ts_sweep_points *saved,
                           const ts_sweep_points *expected) {
    for (uint32_t s = 0, e = 0; s < saved->count || e < expected->count;) {
        int order = s == saved->count      ? 1
                    : e == expected->count ? -1
                                           : ts_point_order(&saved->items[s], &expected->items[e]);
        if (order < 0) {
            point_differs(checker, path, &saved->items[s++], "it is on no frontier");
        } else if (order > 0) {
            point_differs(checker, path, &expected->items[e++], "it is on a frontier, but missing");
        } else {
            const char *column = ts_point_difference(&saved->items[s++], &expected->items[e], true);
            if (column != NULL) {
                point_differs(checker, path, &expected->items[e],
                              ts_format(checker->arena, "%s is not what the results give", column));
            }
            e++;
        }
    }
}

static void check_frontiers(check_state *checker, const char *path, const ts_sweep_points *saved) {
    ts_arena *arena = checker->arena;
    ts_sweep_points expected = *saved;
    expected.items = TS_COPY(arena, ts_sweep_point, saved->items, saved->count);
    ts_results_mark_frontiers(arena, &expected);
    compare_tables(checker, path, saved, &expected);

    ts_sweep_points frontier;
    path = ts_path_in(arena, checker->folder, TS_FRONTIER_FILE);
    if (expect(checker, ts_results_load(arena, path, &frontier, &checker->error))) {
        expected = ts_results_on_frontier(arena, &expected);
        compare_tables(checker, path, &frontier, &expected);
    }
}

static void check_medians(check_state *checker, const char *path, ts_sweep_points *points) {
    const char *timings = ts_path_in(checker->arena, checker->folder, TS_TIMINGS_FILE);
    if (!expect(checker,
                ts_results_load_timings(checker->arena, timings, points, &checker->error))) {
        return;
    }
    for (const ts_sweep_point *point = points->items; point < points->items + points->count;
         point++) {
        if (point->timings.count == 0 ||
            point->schedule_us != ts_median_schedule_us(checker->arena, point)) {
            point_differs(checker, path, point, "schedule_ms is not the median of its timings");
        }
    }
}

ts_sweep_check ts_sweep_recheck(ts_arena *arena, const char *folder, const ts_manifest *manifest) {
    check_state checker = {.arena = arena, .folder = folder};
    for (uint32_t i = 0; i < manifest->inputs.count; i++) {
        check_input(&checker, &manifest->inputs.items[i]);
    }
    for (size_t i = 0; i < TS_COUNT(measured_files); i++) {
        expect(&checker, is_listed(arena, folder, manifest, measured_files[i], &checker.error));
    }
    for (uint32_t i = 0; i < manifest->results.count; i++) {
        const ts_hashed_file *file = &manifest->results.items[i];
        check_hash(&checker, ts_path_in(arena, folder, file->path), file);
    }
    ts_sweep_points points;
    const char *path = ts_path_in(arena, folder, TS_RESULTS_FILE);
    if (expect(&checker, ts_results_load(arena, path, &points, &checker.error))) {
        checker.found.points = points.count;
        check_frontiers(&checker, path, &points);
        check_medians(&checker, path, &points);
    }
    return checker.found;
}
