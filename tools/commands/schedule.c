#include "sim/fabric/fabric.h"
#include "sim/rows/writer.h"
#include "tools/cli/paths.h"
#include "tools/replay/listings.h"
#include "tools/replay/table.h"

typedef struct {
    const char *output;
    bool timing;
    listing_settings listings;
} settings;

typedef struct {
    replay_table table;
    replay_listings listings;
    const char *path;
    // One of these is open.
    ts_rows_writer *rows;
    ts_csv_writer timing;
    ts_output *foreign; // in another tool's format
} run_state;

// The format of another tool that a path asks for, and the fabric that it belongs to.
static const ts_rows_format *foreign_format(const char *path, ts_fabric_kind *fabric) {
    static const ts_fabric_kind kinds[] = {
#define X(upper, lower) TS_FABRIC_##upper,
        TS_FABRICS(X)
#undef X
    };
    for (size_t i = 0; i < TS_COUNT(kinds); i++) {
        const ts_rows_format *format = ts_fabric_of(kinds[i])->rows_format;
        if (format && ts_path_has_extension(path, format->extension)) {
            *fabric = kinds[i];
            return format;
        }
    }
    return NULL;
}

static bool write_foreign(const run_state *state, ts_arena *arena, const ts_phase *phase,
                          const ts_rows *rows, ts_error *error) {
    const ts_machine *machine = &state->table.cli->machine;
    ts_fabric_kind fabric = machine->fabric;
    const ts_rows_format *format = foreign_format(state->path, &fabric);
    if (fabric != machine->fabric) {
        return TS_FAIL(
            error, "%s: a schedule for %s cannot be written as %s; name the output .json or .csv",
            state->path, machine->name, format->extension);
    }
    if (state->table.lines[0].count > 1) {
        return TS_FAIL(error, "%s: this format holds one phase, so choose one with --phase",
                       state->path);
    }
    return format->write(arena, machine, phase, rows, state->foreign, error) ||
           TS_FAIL_AT(error, "%s", state->path);
}

static bool report(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *result,
                   ts_error *error) {
    run_state *state = context;
    replay_table_add(&state->table, arena, phase, result);
    if (!replay_listings_add(&state->listings, arena, phase, result, error)) {
        return false;
    }
    if (state->table.cli->failed) {
        return true;
    }
    if (state->foreign) {
        return write_foreign(state, arena, phase, &result->schedule.rows, error);
    }
    if (state->rows) {
        return ts_rows_write(state->rows, &result->schedule.rows, error);
    }
    if (ts_phase_fabric(&state->table.cli->machine, phase) == TS_FABRIC_CHIPS) {
        return TS_FAIL(error,
                       "%s: a timing file describes one chip's exchange, with no links or host; "
                       "write rows (.json)",
                       state->path);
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
    ts_fabric_kind fabric = cli->machine.fabric;
    if (!options->timing && foreign_format(path, &fabric)) {
        return ts_output_open(cli->arena, path, &state->foreign, error);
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
                                 .source_count = 1},
                       .path = options->output};
    ts_batch batch = cli_batch(cli, &source, 1);
    batch.report = report;
    batch.progress = progress;
    batch.context = &state;
    if (!cli_source(cli, &source, error) || !open_output(cli, options, &state, error) ||
        !replay_listings_open(cli, &options->listings, &state.listings, &batch.run, error)) {
        return false;
    }
    if (state.listings.uses_stdout && to_stdout) {
        return TS_FAIL(error, "only one file can go to standard output");
    }
    state.table.file = state.listings.uses_stdout ? stderr : state.table.file;
    if (!replay_table_run(&state.table, &batch, error) ||
        !replay_listings_commit(&state.listings, error)) {
        return false;
    }
    replay_table_finish(&state.table);
    if (cli->failed) {
        cli_note("%s %s, since a phase did not pass", to_stdout ? "the output" : options->output,
                 to_stdout ? "is incomplete" : "was not written");
        return true;
    }
    if (!(state.rows
              ? ts_rows_commit(state.rows, error)
              : ts_output_commit(state.foreign ? state.foreign : state.timing.output, error))) {
        return false;
    }
    if (!cli->csv && !to_stdout) {
        fprintf(state.table.file, "Wrote the %s to %s.\n", state.timing.output ? "timing" : "rows",
                options->output);
    }
    return true;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output), .required = true,
     .help = "rows (.json), timing (.csv) or a Poseidon schedule (.xml); - is standard output"},
    {"timing", 0, NULL, CLI_FLAG(settings, timing),
     .help = "write timing whatever the output is named"},
    {0},
};

static const cli_group groups[] = {
    {"Lists, as CSV", listing_options, offsetof(settings, listings)},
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
    .groups = groups,
    .settings_size = sizeof(settings),
    .run = run,
};
