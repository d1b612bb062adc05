#include "sim/base/listener.h"
#include "sim/base/text.h"
#include "sim/capture/cut.h"
#include "sim/capture/writer.h"
#include "sim/io/contents.h"
#include "sim/rows/join.h"
#include "sim/rows/writer.h"
#include "tools/cli/command.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"

typedef struct {
    const char *output;
    bool csv, within;
    uint32_t schema;
    ts_selection tiles;
} settings;

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output), .required = true,
     .help = "the file to write: .json or .csv, perhaps with .gz or .zst, or -"},
    {"csv", 0, NULL, CLI_FLAG(settings, csv), .help = "write CSV, whatever the file's name"},
    {"tile", 0, "LIST", CLI_SELECTION(settings, tiles),
     .help = "keep only what these tiles send or receive, or only their rows"},
    {"within", 0, NULL, CLI_FLAG(settings, within),
     .help = "of a capture, keep only what the tiles of --tile send to each other"},
    {"schema", 0, "N", CLI_U32(settings, schema, 3, 4),
     .help = "the schema_version of a JSON capture: 4 (the default), or 3 for versions of "
             "ipu-stack that read only that"},
    {0},
};

typedef struct {
    cli_context *cli;
    const settings *chosen;
    ts_input *input; // NULL where several are joined
    const char *name;
    ts_file_format format;
    uint64_t phases, items; // written
} conversion;

static bool check_tiles(const conversion *job, uint32_t tile_count, ts_error *error) {
    const ts_selection *tiles = &job->chosen->tiles;
    uint32_t highest = tiles->ranges.count ? tiles->ranges.items[tiles->ranges.count - 1].last : 0;
    return highest < tile_count || TS_FAIL(error, "%s: there is no tile %u; the file has 0 to %u",
                                           job->name, highest, tile_count - 1);
}

static bool check_not_empty(const conversion *job, const char *item, ts_error *error) {
    return job->items || ts_selection_is_all(&job->chosen->tiles) ||
           TS_FAIL(error, "%s: no %s is left for --tile %s", job->name, item,
                   ts_selection_text(job->cli->arena, &job->chosen->tiles));
}

static void count_phase(conversion *job, uint32_t number, uint32_t items) {
    job->phases++;
    job->items += items;
    cli_progress(job->input ? ts_input_fraction(job->input) : -1, "phase %u", number);
}

// A capture says what moves, and nothing of when or how.
static bool report_losses(const conversion *job, const ts_phase *phase, ts_error *error) {
    const struct {
        const void *held;
        const char *what;
    } losses[] = {
        {phase->earliest, "start cycles, so all its transfers may start at once"},
        {phase->packets, "packet lengths or directions, so the machine will choose them"},
        {phase->channels, "channels, so only the words of one period are kept"},
        {phase->recording, "recorded times, so only the words that moved are kept"},
    };
    for (size_t i = 0; i < TS_COUNT(losses); i++) {
        if (losses[i].held &&
            !ts_note_or_refuse(job->cli->arena, error, "%s: a capture holds no %s", job->name,
                               losses[i].what)) {
            return false;
        }
    }
    return true;
}

static ts_next copy_phase(conversion *job, ts_capture_reader *reader, ts_capture_writer *writer,
                          ts_arena *arena, ts_error *error) {
    ts_phase phase;
    ts_next next = ts_capture_next(reader, arena, &phase, error);
    if (next != TS_NEXT_ITEM) {
        return next;
    }
    if (!report_losses(job, &phase, error)) {
        return TS_NEXT_ERROR;
    }
    if (!ts_selection_is_all(&job->chosen->tiles)) {
        if (phase.uses_host) {
            ts_error_set(error,
                         "%s: phase %u uses the host, whose streams --tile cannot cut; leave it "
                         "out with --phase",
                         job->name, phase.number);
            return TS_NEXT_ERROR;
        }
        phase = ts_phase_cut(arena, &phase, &job->chosen->tiles, job->chosen->within);
    }
    count_phase(job, phase.number, phase.transfer_count);
    return ts_capture_write(writer, &phase, error) ? TS_NEXT_ITEM : TS_NEXT_ERROR;
}

static bool convert_capture(conversion *job, ts_error *error) {
    cli_context *cli = job->cli;
    ts_capture_reader *reader = NULL;
    ts_capture_writer *writer = NULL;
    if (!ts_capture_create(cli->arena, job->chosen->output, job->format, &writer, error) ||
        (job->chosen->schema && !ts_capture_set_schema(writer, job->chosen->schema, error)) ||
        !ts_capture_open_input(cli->arena, &cli->machine, job->input, &cli->read, &reader, error) ||
        !check_tiles(job, ts_capture_tile_count(reader), error)) {
        return false;
    }
    ts_next next = TS_NEXT_ITEM;
    while (next == TS_NEXT_ITEM) {
        ts_arena *arena = ts_arena_child(cli->arena);
        next = copy_phase(job, reader, writer, arena, error);
        ts_arena_free(arena);
    }
    return next == TS_NEXT_END && check_not_empty(job, "transfer", error) &&
           ts_capture_commit(writer, error);
}

static bool write_rows(conversion *job, ts_rows_writer *writer, ts_rows *rows, ts_error *error) {
    uint32_t kept = 0;
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (!ts_selection_has(&job->chosen->tiles, tile)) {
            rows->tiles[tile] = (ts_row){0};
        }
        kept += rows->tiles[tile].listed;
    }
    count_phase(job, rows->phase, kept);
    return (rows->tile_count_inferred || check_tiles(job, rows->tile_count, error)) &&
           ts_rows_write(writer, rows, error);
}

static bool copy_rows(conversion *job, ts_rows_writer *writer, ts_error *error) {
    cli_context *cli = job->cli;
    ts_rows_reader *reader = NULL;
    if (!ts_rows_open_input(cli->arena, &cli->machine, job->input, &cli->read, &reader, error)) {
        return false;
    }
    ts_next next = TS_NEXT_ITEM;
    while (next == TS_NEXT_ITEM) {
        ts_arena *arena = ts_arena_child(cli->arena);
        ts_rows rows;
        next = ts_rows_next(reader, arena, &rows, error);
        if (next == TS_NEXT_ITEM && !write_rows(job, writer, &rows, error)) {
            next = TS_NEXT_ERROR;
        }
        ts_arena_free(arena);
    }
    return next == TS_NEXT_END;
}

static bool join_rows(conversion *job, ts_rows_writer *writer, ts_error *error) {
    cli_context *cli = job->cli;
    ts_joined_rows joined;
    bool written = ts_rows_join(cli->arena, &cli->machine, cli->operands.items, cli->operands.count,
                                &cli->read, &joined, error);
    for (uint32_t i = 0; written && i < joined.count; i++) {
        written = write_rows(job, writer, &joined.phases[i], error);
    }
    return written;
}

static bool convert_rows(conversion *job, ts_error *error) {
    if (job->chosen->schema || cli_given(job->cli, "scale-bytes")) {
        return TS_FAIL(error, "%s: --%s does not apply to rows", job->name,
                       job->chosen->schema ? "schema" : "scale-bytes");
    }
    ts_rows_writer *writer = NULL;
    return ts_rows_create(job->cli->arena, job->chosen->output, job->format, &writer, error) &&
           (job->input ? copy_rows : join_rows)(job, writer, error) &&
           check_not_empty(job, "row", error) && ts_rows_commit(writer, error);
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const settings *chosen = given;
    if (chosen->within && ts_selection_is_all(&chosen->tiles)) {
        return TS_FAIL(error, "--within needs --tile");
    }
    conversion job = {cli, chosen, .name = "the joined rows",
                      .format = chosen->csv ? TS_FILE_CSV : TS_FILE_BY_NAME};
    if (!cli_check_output(cli, chosen->output, error)) {
        return false;
    }
    if (cli->operands.count == 1) {
        if (!ts_input_open(cli->arena, cli->operands.items[0], &job.input, error)) {
            return false;
        }
        job.name = ts_input_name(job.input);
    }
    bool rows = !job.input || ts_input_contents(cli->arena, job.input) == TS_HOLDS_ROWS;
    if (!(rows ? convert_rows : convert_capture)(&job, error)) {
        return false;
    }
    cli_note("wrote %s %s%s in %s phase%s", TS_THOUSANDS(job.items), rows ? "row" : "transfer",
             ts_plural(job.items), TS_THOUSANDS(job.phases), ts_plural(job.phases));
    return true;
}

const cli_command cli_convert = {
    .name = "convert",
    .usage = "FILE... -o FILE",
    .summary = "turn JSON into CSV and back, take an excerpt, or join rows",
    .description =
        "Reads a capture or rows, checks them, and writes them as JSON or CSV with nothing "
        "lost. With --phase and --tile it cuts out a small case. Phases and tiles keep "
        "their numbers, so the routes stay the same.\n\n"
        "A traffic list or matrix becomes a capture, with the buffers that tilesim lays out for "
        "it. Several rows files are joined into one, if no phase is in two of them.",
    .examples = "tilesim convert capture.json.zst -o capture.csv\n"
                "# A small case for a bug report\n"
                "tilesim convert capture.json --phase 3 --tile 0,46-47 --within -o small.json\n"
                "tilesim convert rows.json --phase 3 --tile 0,46-47 -o small.rows.json\n"
                "# Another schedule for each phase\n"
                "tilesim convert phase0.rows.json phase1.rows.json -o program.rows.json",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .shared = CLI_CAPTURE,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
