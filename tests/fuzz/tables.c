// Readers of suites, of a program's workload, and of a saved sweep.
#include "tests/fuzz/targets.h"

#include "sched/run/suite/suite.h"
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/journal.h"
#include "sched/run/sweep/phase_types.h"
#include "sched/run/sweep/results.h"
#include "sim/program/workload.h"

#include <ctype.h>

static bool may_name_plugin(ts_bytes text) {
    const char *rest = "plugin";
    for (size_t i = 0; *rest && i < text.size; i++) {
        rest += tolower((unsigned char)text.bytes[i]) == *rest;
    }
    return !*rest;
}

// Reading a suite loads its plugins, so a heading that could be "plugin" is kept out.
bool fuzz_suite(const fuzz_case *fuzz) {
    ts_input *input = NULL;
    if (!fuzz_open(fuzz, &input)) {
        return false;
    }
    fuzz_case plain = *fuzz;
    plain.data = ts_input_start(input);
    if (may_name_plugin(plain.data)) {
        return TS_FAIL(fuzz->error, "it may name a plugin");
    }
    ts_suite suite;
    return ts_suite_read(fuzz->arena, fuzz_save(&plain, "cases.csv"), &suite, fuzz->error);
}

static ts_workload workload_of(const fuzz_case *fuzz) {
    ts_phase *phase = TS_NEW(fuzz->arena, ts_phase, 1);
    *phase = fuzz_phase(fuzz->arena);
    return ts_workload_of(fuzz->arena, (ts_capture){phase->tile_count, 1, phase});
}

bool fuzz_runs(const fuzz_case *fuzz) {
    ts_workload workload = workload_of(fuzz);
    return ts_workload_read_runs(fuzz->arena, &workload, fuzz_save(fuzz, "runs.csv"),
                                 &(ts_selection){0}, fuzz->error);
}

bool fuzz_arrivals(const fuzz_case *fuzz) {
    ts_workload workload = workload_of(fuzz);
    return ts_workload_read_arrivals(fuzz->arena, &workload, fuzz_save(fuzz, "arrivals.csv"),
                                     &(ts_selection){0}, fuzz->error);
}

bool fuzz_results(const fuzz_case *fuzz) {
    ts_sweep_points points = {0};
    if (!ts_results_load(fuzz->arena, fuzz_save(fuzz, TS_RESULTS_FILE), &points, fuzz->error)) {
        return false;
    }
    ts_results_mark_frontiers(fuzz->arena, &points);
    return true;
}

bool fuzz_journal(const fuzz_case *fuzz) {
    ts_sweep_points points = {0};
    ts_journal *journal = NULL;
    return ts_journal_open(fuzz->arena, fuzz_save(fuzz, TS_JOURNAL_FILE), &journal, &points,
                           fuzz->error) &&
           ts_results_gather(fuzz->arena, &points, fuzz->error);
}

bool fuzz_manifest(const fuzz_case *fuzz) {
    fuzz_save(fuzz, TS_MANIFEST_FILE);
    ts_manifest manifest;
    return ts_manifest_load(fuzz->arena, fuzz->folder, &manifest, fuzz->error);
}

bool fuzz_phase_types(const fuzz_case *fuzz) {
    ts_traffic_list phases = {0};
    return ts_phase_types_load(fuzz->arena, fuzz_save(fuzz, TS_PHASE_TYPES_FILE), &phases,
                               fuzz->error);
}
