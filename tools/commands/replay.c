#include "tools/cli/paths.h"
#include "tools/payload/options.h"
#include "tools/replay/faults.h"
#include "tools/replay/suite.h"
#include "tools/replay/table.h"

typedef struct {
    const char *faults, *against;
    payload_settings payload;
    suite_settings suite;
} settings;

typedef struct {
    replay_table table;
    ts_csv_writer faults;
    payload_run payload;
} run_state;

static bool report(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *results,
                   ts_error *error) {
    run_state *state = context;
    if (!payload_add(&state->payload, phase, &results->payload, error)) {
        return false;
    }
    replay_table_add(&state->table, arena, phase, results);
    return !state->faults.output ||
           replay_faults_add(&state->faults, arena, phase->number, &results->verdict, error);
}

static void progress(void *context, double fraction) {
    replay_table_progress(&((run_state *)context)->table, fraction);
}

static bool open_faults(cli_context *cli, const char *path, run_state *state, ts_error *error) {
    if (ts_path_is_stdout(path)) {
        state->table.file = stderr;
    }
    return cli_check_output(cli, path, error) &&
           replay_faults_open(cli->arena, path, &state->faults, error);
}

static bool replay_capture(cli_context *cli, const settings *options, ts_error *error) {
    ts_source sources[2];
    uint32_t source_count = options->against ? 2 : 1;
    run_state state = {
        .table = {.cli = cli, .file = stdout, .sources = sources, .source_count = source_count}};
    if (!cli_source(cli, &sources[0], error) ||
        (options->against && !cli_source_named(cli, options->against, &sources[1], error)) ||
        (options->faults && !open_faults(cli, options->faults, &state, error)) ||
        !payload_open(cli, &options->payload, &state.payload, error)) {
        return false;
    }
    if (state.payload.uses_stdout) {
        state.table.file = stderr;
    }
    ts_batch batch = cli_batch(cli, sources, source_count);
    batch.run.replay.all_faults = options->faults != NULL;
    batch.run.replay.trace = options->against && !cli->csv;
    batch.run.payload = state.payload.payload;
    batch.report = report;
    batch.progress = progress;
    batch.context = &state;
    if (!ts_batch_run(cli->arena, &batch, error) || !payload_close(&state.payload, error) ||
        (options->faults && !ts_output_commit(state.faults.output, error))) {
        return false;
    }
    replay_table_finish(&state.table);
    return true;
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *options = untyped;
    if (!suite_check_usage(cli, &options->suite, error)) {
        return false;
    }
    return options->suite.path ? suite_run(cli, &options->suite, error)
                               : replay_capture(cli, options, error);
}

static const cli_option options[] = {
    {"faults", 0, "FILE", CLI_TEXT(settings, faults), .help = "list every fault as CSV"},
    {"against", 0, "SOURCE", CLI_TEXT(settings, against), .names = cli_policy_names,
     .help = "compare with a second policy, plugin, rows file or timing file"},
    {0},
};

static const cli_group groups[] = {
    {"Payload", payload_options, offsetof(settings, payload)},
    {"Regression suite", suite_options, offsetof(settings, suite)},
    {0},
};

const cli_command cli_replay = {
    .name = "replay",
    .usage = "CAPTURE",
    .summary = "check a schedule, word by word and cycle by cycle",
    .description =
        "Runs each phase's rows on the simulator, and checks that every word of every Repeat "
        "iteration arrives and that no rule is broken. The rows come from a policy, a plugin, a "
        "timing file or a rows file. It prints each phase's cycles, their gap to the lower bound "
        "and the row bytes, and diagnoses the earliest fault of a phase that does not pass.",
    .examples = "tilesim replay capture.json --rows rows.json\n"
                "tilesim replay capture.json --policy balanced-1024 --against automatic\n"
                "tilesim replay capture.json --schedule timing.csv --faults faults.csv\n"
                "tilesim replay --suite cases.csv --junit junit.xml",
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_SOURCE | CLI_CLOCK | CLI_THREADS | CLI_CSV | CLI_STRICT,
    .options = options,
    .groups = groups,
    .settings_size = sizeof(settings),
    .run = run,
};
