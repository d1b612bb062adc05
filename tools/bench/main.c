// The benchmark's command line.
#include "tools/bench/harness.h"
#include "tools/cli/run.h"

#include <stdio.h>
#include <unistd.h>

#define DECLARE(name) extern const bench_case bench_##name;
BENCH_CASES(DECLARE)

#define ENTRY(name) &bench_##name,
static const bench_case *const cases[] = {BENCH_CASES(ENTRY) NULL};

typedef struct {
    const char *captures;
    uint32_t runs;
    bool list;
} settings;

static const char *case_names(uint32_t index) {
    return cases[index] ? cases[index]->name : NULL;
}

static void run_case(const bench_case *chosen, bench_context bench) {
    printf("\n%s: %s\n", chosen->name, chosen->summary);
    if (chosen->needs_captures && !bench.captures) {
        puts("  skipped: it needs the reference captures");
        return;
    }
    fflush(stdout);
    bench.arena = ts_arena_child(bench.arena);
    chosen->run(&bench);
    bench_clean_up();
    ts_arena_free(bench.arena);
}

static bool choose_cases(const cli_context *cli, bool listing, ts_indices *chosen,
                         ts_error *error) {
    for (uint32_t i = 0; cli->operands.count == 0 && cases[i]; i++) {
        if (listing || cases[i] != &bench_streaming) { // it writes gigabytes, so only on request
            *TS_PUSH(cli->arena, chosen) = i;
        }
    }
    for (uint32_t i = 0; i < cli->operands.count; i++) {
        if (!cli_choose(case_names, cli->operands.items[i], TS_PUSH(cli->arena, chosen), error)) {
            return false;
        }
    }
    return true;
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *options = untyped;
    ts_indices chosen = {0};
    if (!choose_cases(cli, options->list, &chosen, error)) {
        return false;
    }
    if (options->list) {
        for (uint32_t i = 0; i < chosen.count; i++) {
            printf("%-11s %s\n", cases[chosen.items[i]]->name, cases[chosen.items[i]]->summary);
        }
        return true;
    }
    bench_context bench = {cli->arena, &cli->machine, options->runs, options->captures};
    if (cli_given(cli, "captures") || access(options->captures, R_OK) == 0) {
        printf("One yardstick is %.1f ms: gzip -9 of gemm-1472.json.\n",
               bench_yardstick_ms(&bench));
    } else {
        printf("There is no %s, and so no yardstick: times are in milliseconds.\n", bench.captures);
        bench.captures = NULL;
    }
    for (uint32_t i = 0; i < chosen.count; i++) {
        run_case(cases[chosen.items[i]], bench);
    }
    bench_clean_up();
    bench_tally tally = bench_targets();
    printf("\nTargets: %u met, %u missed.\n", tally.met, tally.missed);
    cli->failed = tally.missed > 0;
    return true;
}

static const cli_option options[] = {
    {"captures", 0, "DIR", CLI_TEXT(settings, captures),
     .help = "the folder of reference captures (default ../shared/captures, beside the sources)"},
    {"runs", 0, "N", CLI_U32(settings, runs, 1, 1000),
     .help = "how many times to measure, for a median (default 5)"},
    {"list", 0, NULL, CLI_FLAG(settings, list), .help = "name the cases, and run none"},
    {0},
};

static const cli_command command = {
    .usage = "[CASE...]",
    .description = "Measures tilesim's speed, memory and schedule quality, and prints each figure "
                   "beside its target. Times are in yardsticks, so that machines compare. The exit "
                   "status is 1 if a target is missed.",
    .examples = "tilesim-bench\ntilesim-bench speed quality --runs 3",
    .most_operands = UINT32_MAX,
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.captures = BENCH_REFERENCE, .runs = 5},
    .run = run,
};

int main(int argc, char **argv) {
    return cli_run(&command, "tilesim-bench", argc, argv, 1);
}
