// Plans for the reference captures at the tightest budget and the default one, and the time that a
// model of 80 phases takes.
#include "sched/run/plan/plan.h"
#include "sched/run/plan/choice.h"
#include "tools/bench/bench.h"

static uint32_t failed_phases(bench_context *bench, ts_arena *arena, const ts_workload *workload,
                              const ts_menu *menus, const ts_step *step) {
    ts_plan plan;
    ts_error error;
    BENCH_TRY(ts_plan_make(arena, bench->machine, workload, menus, step->picks,
                           (ts_layout_options){.sharing = true}, 0, &plan, &error),
              error);
    uint32_t failed = 0;
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        failed += plan.phases[p].result.verdict.status != TS_PASS;
    }
    return failed;
}

static uint32_t plan_capture(bench_context *bench, ts_arena *arena, const char *name) {
    ts_workload workload = ts_workload_of(arena, bench_load(bench, arena, name));
    const ts_menu *menus = NULL;
    ts_staircase staircase;
    ts_error error;
    BENCH_TRY(ts_menus_make(arena, bench->machine, &workload.capture, &(ts_menu_options){0}, &menus,
                            &error),
              error);
    for (uint32_t p = 0; p < workload.capture.phase_count; p++) {
        if (menus[p].count == 0) {
            bench_fail("%s: %s", name, menus[p].failure);
        }
    }
    BENCH_TRY(ts_choose(arena, bench->machine, &workload, menus, true, TS_DEFAULT_CHOICE_LIMITS,
                        &staircase, &error),
              error);
    const ts_step *tight = &staircase.steps.items[0];
    const ts_step *loose = ts_staircase_take(&staircase, bench->machine->row_budget);
    if (!loose) {
        bench_fail("%s does not fit in the default budget", name);
    }
    bench_figure(ts_format(arena, "%s: %llu bytes against %llu save", name,
                           (unsigned long long)loose->bytes, (unsigned long long)tight->bytes),
                 100 - 100 * (double)loose->cycles / (double)tight->cycles, "% of cycles",
                 BENCH_NO_TARGET);
    return failed_phases(bench, arena, &workload, menus, tight) +
           failed_phases(bench, arena, &workload, menus, loose);
}

static void run(bench_context *bench) {
    uint32_t failed = 0;
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        ts_arena *arena = ts_arena_child(bench->arena);
        failed += plan_capture(bench, arena, bench_capture_names[i]);
        ts_arena_free(arena);
    }
    bench_figure("planned phases that do not pass", failed, "phases", BENCH_AT_MOST(0));

    const char *model = bench_scratch(bench, "model.json");
    bench_command(bench, BENCH_TILESIM("gen", "transformer", "--tiles", "1472", "--rounds", "8",
                                       "-o", model));
    bench_usage usage = bench_command(bench, BENCH_TILESIM("plan", model));
    bench_time(bench, "80 phases on 1,472 tiles, all cores", usage.wall_ms, BENCH_NO_TARGET);
    bench_figure("its peak memory", usage.peak_mb, "MB", BENCH_NO_TARGET);
}

const bench_case bench_plan = {"plan", "whole programs at tight and loose budgets", true, run};
