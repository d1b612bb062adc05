// TDM machines against Poseidon's schedules and periods, and the reference captures on tori.
#include "tools/bench/bench.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static const char *reference(bench_context *bench, const char *name) {
    return ts_format(bench->arena, "%s/../noc/tdm/%s", bench->captures, name);
}

static const char *problem_path(bench_context *bench, const char *name) {
    return reference(bench,
                     ts_format(bench->arena, "problems/%.*s.xml", (int)strcspn(name, "."), name));
}

// A command that does not pass ends the case.
static void replay_schedules(bench_context *bench) {
    glob_t found;
    if (glob(reference(bench, "schedules/*.xml.gz"), 0, NULL, &found) != 0) {
        bench_fail("there are no schedules in %s", reference(bench, "schedules"));
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        bench_command(bench, BENCH_TILESIM("replay", problem_path(bench, strrchr(path, '/') + 1),
                                           "--rows", path));
    }
    bench_figure("reference schedules that pass", (double)found.gl_pathc, "", BENCH_AT_LEAST(16));
    globfree(&found);
}

typedef struct {
    double period, bound;
    double scheduling, whole; // in yardsticks
} outcome;

static outcome solve(bench_context *bench, const char *name, const char *policy, bool once) {
    double yardstick = bench_yardstick_ms(bench);
    bench_usage usage = (once ? bench_command : bench_command_median)(
        bench, BENCH_TILESIM("replay", problem_path(bench, name), "--policy", policy, "--threads",
                             "1", "--csv"));
    return (outcome){bench_column_sum(bench, usage.out, "period"),
                     bench_column_sum(bench, usage.out, "lower_bound"),
                     bench_column_sum(bench, usage.out, "schedule_ms") / yardstick,
                     usage.wall_ms / yardstick};
}

static void solve_problems(bench_context *bench) {
    enum {
        PROBLEM,
        GREEDY,
        BEST_KNOWN,
        TRIAL,
        GREEDY_TIME
    };
    static const ts_csv_column columns[] = {{"problem", true},
                                            {"greedy", true},
                                            {"best_known", true},
                                            {"trial", false},
                                            {"greedy_yardsticks", false}};
    double worst[GREEDY_TIME] = {0}; // by column: the highest ratio of our period to it
    double slowest[2] = {0};         // of `best`: below 15x15, and there
    double speed_up[2] = {1e9, 1e9}; // of `automatic`: scheduling, and the whole command
    double gaps = 0;
    uint32_t random_count = 0;
    printf("    %-14s %6s %7s %10s %10s %6s %5s %11s\n", "problem", "bound", "greedy", "automatic",
           "best known", "trial", "best", "yardsticks");
    for (ts_csv *csv =
             bench_table(bench, reference(bench, "baseline.csv"), columns, TS_COUNT(columns));
         bench_next(csv);) {
        const char *name = ts_csv_text(csv, PROBLEM);
        outcome quick = solve(bench, name, "automatic", false);
        outcome best = solve(bench, name, "best", true);
        for (uint32_t column = GREEDY; column <= TRIAL; column++) {
            double period = column == GREEDY ? quick.period : best.period;
            worst[column] = TS_MAX(worst[column],
                                   ts_csv_has(csv, column) ? period / bench_cell(csv, column) : 0);
        }
        bool is_largest = strstr(name, "15") != NULL;
        slowest[is_largest] = TS_MAX(slowest[is_largest], best.whole);
        if (ts_csv_has(csv, GREEDY_TIME)) {
            speed_up[0] = TS_MIN(speed_up[0], bench_cell(csv, GREEDY_TIME) / quick.scheduling);
            speed_up[1] = TS_MIN(speed_up[1], bench_cell(csv, GREEDY_TIME) / quick.whole);
        }
        if (strncmp(name, "random", strlen("random")) == 0) {
            gaps += 100 * (best.period / best.bound - 1);
            random_count++;
        }
        printf("    %-14s %6.0f %7s %10.0f %10s %6s %5.0f %11.1f\n", name, best.bound,
               ts_csv_text(csv, GREEDY), quick.period, ts_csv_text(csv, BEST_KNOWN),
               ts_csv_text(csv, TRIAL), best.period, best.whole);
        fflush(stdout);
    }
    bench_figure("best, worst period", worst[BEST_KNOWN], "of best_known", BENCH_AT_MOST(1));
    bench_figure("best, worst all-to-all period", worst[TRIAL], "of trial", BENCH_AT_MOST(1));
    bench_figure("best, mean gap on random problems", gaps / TS_MAX(random_count, 1), "%",
                 BENCH_AT_MOST(2));
    bench_figure("best, slowest below 15x15", slowest[0], "yardsticks", BENCH_AT_MOST(30));
    bench_figure("best, slowest at 15x15", slowest[1], "yardsticks", BENCH_AT_MOST(150));
    bench_figure("automatic, worst period", worst[GREEDY], "of greedy", BENCH_AT_MOST(1));
    bench_figure("automatic, least speed-up in scheduling", speed_up[0], "times",
                 BENCH_AT_LEAST(10));
    bench_figure("the same with start-up, bound and replay", speed_up[1], "times", BENCH_NO_TARGET);
}

static const char *torus_for(const char *capture) {
    static const char *const sizes[][2] = {{"-64", "tdm-torus:8x8"},
                                           {"-256", "tdm-torus:16x16"},
                                           {"-736", "tdm-torus:32x23"},
                                           {"-1472", "tdm-torus:46x32"}};
    for (size_t i = 0; i < TS_COUNT(sizes); i++) {
        if (strcmp(strrchr(capture, '-'), sizes[i][0]) == 0) {
            return sizes[i][1];
        }
    }
    bench_fail("there is no torus for %s", capture);
}

static void replay_captures(bench_context *bench) {
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *name = bench_capture_names[i];
        bench_usage usage = bench_command(
            bench, BENCH_TILESIM("replay", bench_reference(bench, name, ".json.zst"), "--machine",
                                 torus_for(name), "--threads", "1", "--csv"));
        bench_figure(ts_format(bench->arena, "%s on %s, cycles", name, torus_for(name)),
                     bench_column_sum(bench, usage.out, "cycles") /
                         bench_column_sum(bench, usage.out, "lower_bound"),
                     "of the bound", BENCH_AT_MOST(1.25));
        if (strcmp(name, "gemm-1472") == 0) {
            bench_time(bench, "gemm-1472, one thread", usage.wall_ms, BENCH_AT_MOST(50));
            bench_figure("gemm-1472, memory", usage.peak_mb, "MB", BENCH_AT_MOST(1000));
        }
    }
}

static void run(bench_context *bench) {
    replay_schedules(bench);
    solve_problems(bench);
    replay_captures(bench);
}

const bench_case bench_tdm = {"tdm", "slot tables against Poseidon's, and captures on tori", true,
                              run};
