#include "sim/rows/writer.h"
#include "tools/cli/paths.h"
#include "tools/replay/table.h"

typedef struct {
    const char *output;
    bool timing;
} settings;

typedef struct {
    replay_table table;
    ts_rows_writer *rows; // NULL when timing is written
    ts_csv_writer timing;
} run_state;

static bool report(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *result,
                   ts_error *error) {
    run_state *state = context;
    replay_table_add(&state->table, arena, phase, result);
    if (state->table.cli->failed) {
        return true;
    }
    if (state->rows) {
        return ts_rows_write(state->rows, &result->schedule.rows, error);
    }
    ts_timing_write(&state->timing, phase, result->schedule.pieces, result->schedule.piece_count);
    return ts_output_check(state->timing.output, error);
}

static void progress(void *context, double fraction) {
    replay_table_progress(&((run_state *)context)->table, fraction);
}

static bool open_output(cli_context *cli, const settings *options, run_state *state,
                        ts_error *error) {
    const char *path = options->output;
    if (!cli_check_output(cli, path, error)) {
        return false;
    }
    if (!options->timing && !ts_path_has_extension(path, ".csv")) {
        return ts_rows_create(cli->arena, path, TS_FILE_JSON, &state->rows, error);
    }
    if (cli->source.rows) {
        return TS_FAIL(error,
                       "%s: rows cannot be turned back into timing; 'tilesim convert' writes them "
                       "as CSV",
                       path);
    }
    if (!ts_output_open(cli->arena, path, &state->timing.output, error)) {
        return false;
    }
    ts_timing_write_header(&state->timing);
    return true;
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *options = untyped;
    bool to_stdout = ts_path_is_stdout(options->output);
    ts_source source;
    run_state state = {.table = {.cli = cli,
                                 .file = to_stdout ? stderr : stdout,
                                 .sources = &source,
                                 .source_count = 1}};
    ts_batch batch = cli_batch(cli, &source, 1);
    batch.report = report;
    batch.progress = progress;
    batch.context = &state;
    if (!cli_source(cli, &source, error) || !open_output(cli, options, &state, error) ||
        !ts_batch_run(cli->arena, &batch, error)) {
        return false;
    }
    replay_table_finish(&state.table);
    if (cli->failed) {
        cli_note("%s %s, since a phase did not pass", to_stdout ? "the output" : options->output,
                 to_stdout ? "is incomplete" : "was not written");
        return true;
    }
    if (!(state.rows ? ts_rows_commit(state.rows, error)
                     : ts_output_commit(state.timing.output, error))) {
        return false;
    }
    if (!cli->csv && !to_stdout) {
        printf("Wrote the %s to %s.\n", state.rows ? "rows" : "timing", options->output);
    }
    return true;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output), .required = true,
     .help = "rows (.json) or timing (.csv); - is standard output"},
    {"timing", 0, NULL, CLI_FLAG(settings, timing),
     .help = "write timing whatever the output is named"},
    {0},
};

const cli_command cli_schedule = {
    .name = "schedule",
    .usage = "CAPTURE -o FILE",
    .summary = "write rows or timing, after replaying them",
    .description =
        "Schedules each phase, replays its rows as 'tilesim replay' does, and writes them if all "
        "phases pass. Rows are the words that the tiles run. Timing is the cycle in which each "
        "transfer starts: edit it, and read it back with --schedule.",
    .examples = "tilesim schedule capture.json -o rows.json\n"
                "tilesim schedule capture.json --policy best --max-row-bytes 512 -o timing.csv",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_SOURCE | CLI_CLOCK | CLI_THREADS | CLI_CSV | CLI_STRICT,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
