#include "sched/run/sweep/store.h"

#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/heaviest.h"
#include "sched/run/sweep/results.h"

#include <stdio.h>

static bool record_timelines(ts_arena *arena, const char *folder, const ts_sweep_points *points,
                             ts_manifest *manifest, ts_error *error) {
    ts_selection heaviest = ts_heaviest_phases(arena, points);
    for (uint32_t first = 0; first < points->count; first += ts_results_phase_size(points, first)) {
        uint32_t phase = (uint32_t)points->items[first].phase;
        const char *name = ts_timeline_name(arena, phase);
        if (!ts_selection_has(&heaviest, phase)) {
            (void)remove(ts_path_in(arena, folder, name)); // if it stays, it is listed
        }
        if (ts_path_exists(ts_path_in(arena, folder, name)) &&
            !ts_manifest_record(arena, manifest, folder, name, error)) {
            return false;
        }
    }
    return true;
}

bool ts_sweep_store(ts_arena *arena, const char *folder, ts_sweep_points *points,
                    const ts_traffic_list *traffic, ts_manifest *manifest, ts_error *error) {
    ts_results_complete(arena, points, traffic);
    ts_sweep_points frontier = ts_results_on_frontier(arena, points);
    const struct {
        const char *name;
        ts_point_table table;
        const ts_sweep_points *points;
    } tables[] = {
        {TS_RESULTS_FILE, TS_TABLE_RESULTS, points},
        {TS_FRONTIER_FILE, TS_TABLE_RESULTS, &frontier},
        {TS_TIMINGS_FILE, TS_TABLE_TIMINGS, points},
    };
    for (size_t i = 0; i < TS_COUNT(tables); i++) {
        if (!ts_results_write(arena, ts_path_in(arena, folder, tables[i].name), tables[i].table,
                              tables[i].points, error) ||
            !ts_manifest_record(arena, manifest, folder, tables[i].name, error)) {
            return false;
        }
    }
    manifest->complete = true;
    return ts_phase_types_write(arena, ts_path_in(arena, folder, TS_PHASE_TYPES_FILE), traffic,
                                error) &&
           ts_manifest_record(arena, manifest, folder, TS_PHASE_TYPES_FILE, error) &&
           record_timelines(arena, folder, points, manifest, error) &&
           ts_manifest_write(arena, folder, manifest, error);
}
