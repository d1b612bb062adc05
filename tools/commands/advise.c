#include "sched/fabric/scheduler.h"
#include "sim/base/path.h"
#include "sim/capture/writer.h"
#include "sim/io/number.h"
#include "tools/advise/report.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/cli/source.h"

#include <string.h>

// The CSV files, in the order of their options.
enum {
    MAP,
    SPARES,
    MOVES,
    LISTS,
};

typedef struct {
    const char *output, *policy;
    const char *lists[LISTS];
    ts_selection fixed;
    ts_byte_range spare;
    bool move_buffers;
} settings;

static bool parse_stretch(ts_arena *arena, const cli_option *option, const char *text, void *field,
                          ts_error *error) {
    (void)option;
    const char *colon = strchr(text, ':');
    uint64_t address = 0;
    uint64_t bytes = 0;
    if (!colon) {
        return TS_FAIL(error, "give ADDRESS:BYTES, as in 0xd8000:32768");
    }
    const char *first = ts_format(arena, "%.*s", (int)(colon - text), text);
    if (!ts_parse_whole(ts_bytes_of(first), true, 0, INT32_MAX, &address, error) ||
        !ts_parse_whole(ts_bytes_of(colon + 1), true, 0, INT32_MAX, &bytes, error)) {
        return false;
    }
    *(ts_byte_range *)field = (ts_byte_range){(uint32_t)address, (uint32_t)(address + bytes)};
    return true;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "write the capture with its tiles renumbered and spare receivers added"},
    {"map", 0, "FILE", CLI_TEXT(settings, lists[MAP]),
     .help = "write each tile's new number as CSV"},
    {"spare-buffers", 0, "FILE", CLI_TEXT(settings, lists[SPARES]),
     .help = "list the spare buffers as CSV"},
    {"moves", 0, "FILE", CLI_TEXT(settings, lists[MOVES]),
     .help = "list the buffers to move as CSV; with --move-buffers and -o NAME.json, the default "
             "is NAME.moves.csv"},
    {"move-buffers", 0, NULL, CLI_FLAG(settings, move_buffers),
     .help = "move the buffers too, in the capture that is written"},
    {"fixed", 0, "LIST", CLI_SELECTION(settings, fixed),
     .help = "tiles that must keep their numbers, as in 0,4-7"},
    {"spare", 0, "ADDRESS:BYTES", CLI_FIELD(settings, spare, parse_stretch),
     .help = "memory that is free on every tile, for the spare buffers"},
    {"policy", 0, "NAME", CLI_TEXT(settings, policy), .names = cli_policy_names,
     .help = "the policy that measures each change, free to choose its widths; by default best, or "
             "automatic on a machine that has no best"},
    {0},
};

typedef struct {
    const char *list_paths[LISTS];
    ts_csv_writer lists[LISTS];
    ts_capture_writer *capture;
    bool take_stdout;
} outputs;

// Moves that are applied must be told, or the written capture could not be traced to the original.
static const char *moves_path(cli_context *cli, const settings *s) {
    if (s->lists[MOVES] || !s->move_buffers || !s->output) {
        return s->lists[MOVES];
    }
    const char *name = ts_short_name(s->output);
    const char *ending = strstr(name, ".json") ? strstr(name, ".json") : strstr(name, ".csv");
    return ending ? ts_format(cli->arena, "%.*s.moves.csv", (int)(ending - s->output), s->output)
                  : NULL;
}

static bool open_outputs(cli_context *cli, const settings *s, outputs *out, ts_error *error) {
    *out = (outputs){.list_paths = {s->lists[MAP], s->lists[SPARES], moves_path(cli, s)}};
    if (s->move_buffers && s->output && !out->list_paths[MOVES]) {
        return TS_FAIL(error, "--move-buffers must write its moves somewhere: give --moves FILE");
    }
    uint32_t on_stdout = s->output && ts_path_is_stdout(s->output);
    for (int i = 0; i < LISTS; i++) {
        const char *path = out->list_paths[i];
        on_stdout += path && ts_path_is_stdout(path);
        if (path && (!cli_check_output(cli, path, error) ||
                     !ts_output_open(cli->arena, path, &out->lists[i].output, error))) {
            return false;
        }
    }
    out->take_stdout = on_stdout > 0;
    if (on_stdout > 1) {
        return TS_FAIL(error, "only one output can go to standard output");
    }
    return !s->output ||
           (cli_check_output(cli, s->output, error) &&
            ts_capture_create(cli->arena, s->output, TS_FILE_BY_NAME, &out->capture, error));
}

// The lists are put in place last, so that none stands beside a capture that could not be written.
static bool write_outputs(outputs *out, const advise_outcome *outcome, ts_error *error) {
    static void (*const writers[LISTS])(ts_csv_writer *, const advise_outcome *) = {
        [MAP] = advise_write_map, [SPARES] = advise_write_spares, [MOVES] = advise_write_moves};
    bool written = true;
    for (int i = 0; i < LISTS && written; i++) {
        if (out->lists[i].output) {
            writers[i](&out->lists[i], outcome);
            written = ts_output_finish(out->lists[i].output, error);
        }
    }
    for (uint32_t p = 0; p < outcome->advised.phase_count && out->capture && written; p++) {
        written = ts_capture_write(out->capture, &outcome->advised.phases[p], error);
    }
    written = written && (!out->capture || ts_capture_commit(out->capture, error));
    for (int i = 0; i < LISTS && written; i++) {
        written = !out->lists[i].output || ts_output_commit(out->lists[i].output, error);
    }
    return written;
}

// A written capture holds transfers and nothing else, so that is what is measured.
static bool load_transfers(cli_context *cli, ts_capture *capture, ts_error *error) {
    const char *path = cli->operands.items[0];
    if (!ts_capture_load(cli->arena, &cli->machine, path, &cli->read, capture, error)) {
        return false;
    }
    ts_phase *phases = TS_COPY(cli->arena, ts_phase, capture->phases, capture->phase_count);
    bool had_more = false;
    for (ts_phase *phase = phases; phase < phases + capture->phase_count; phase++) {
        if (phase->recording) {
            return TS_FAIL(error,
                           "%s: a hardware trace holds only for the tiles that it was recorded on; "
                           "`convert` it to a capture first",
                           path);
        }
        had_more |= phase->earliest || phase->packets || phase->channels;
        phase->earliest = NULL;
        phase->packets = NULL;
        phase->channels = NULL;
    }
    capture->phases = phases;
    if (had_more) {
        cli_note("%s: only the transfers are advised on, without start times, packets or channels",
                 path);
    }
    if (!ts_selection_is_all(&cli->read.phases)) {
        cli_note("the advice holds for the selected phases only: others may get slower, or use the "
                 "memory that it takes for free");
    }
    return true;
}

static bool check_settings(const cli_context *cli, const settings *s, const ts_capture *capture,
                           ts_error *error) {
    const ts_machine *machine = &cli->machine;
    uint32_t ranges = s->fixed.ranges.count;
    if (ranges && s->fixed.ranges.items[ranges - 1].last >= capture->tile_count) {
        return TS_FAIL(error, "--fixed: tile %u is not in the capture, which has tiles 0 to %u",
                       s->fixed.ranges.items[ranges - 1].last, capture->tile_count - 1);
    }
    if (cli_given(cli, "spare") &&
        !ts_in_memory(machine, s->spare.start, s->spare.end - s->spare.start)) {
        return TS_FAIL(error, "--spare: 0x%x to 0x%x does not lie in memory (0x%x to 0x%x)",
                       s->spare.start, s->spare.end, ts_memory_start(machine),
                       ts_memory_end(machine));
    }
    return true;
}

static void note_used_spare_range(const advise_outcome *outcome, ts_byte_range range) {
    const ts_memory_map *map = outcome->advice.steps->placement.map;
    for (uint32_t tile = 0; tile < outcome->capture->tile_count; tile++) {
        for (uint32_t b = map->first_block[tile]; b < map->first_block[tile + 1]; b++) {
            const ts_block *block = &map->blocks[b];
            if (TS_MAX(block->start, range.start) <
                TS_MIN(block->start + block->bytes, range.end)) {
                cli_note("--spare: the capture itself uses some of that memory, first at 0x%x on "
                         "tile %u; spare buffers keep clear of it",
                         TS_MAX(block->start, range.start), tile);
                return;
            }
        }
    }
}

static bool report(cli_context *cli, const settings *s, const outputs *out,
                   const advise_outcome *outcome, const char *policy, ts_error *error) {
    if (cli->csv) {
        ts_csv_writer csv = {0};
        if (!ts_output_open(cli->arena, "-", &csv.output, error)) {
            return false;
        }
        advise_write_changes(&csv, outcome);
        return ts_output_commit(csv.output, error);
    }
    FILE *file = out->take_stdout ? stderr : stdout;
    advise_print(file, outcome, policy);
    if (s->output) {
        fprintf(file, "\nWrote %s, checked against the original. Replay it with --policy %s%s.\n",
                s->output, policy,
                strcmp(policy, "best") == 0 || cli->machine.grid.width ? "" : " --widths auto");
    }
    if (out->list_paths[MOVES] && !s->lists[MOVES]) {
        fprintf(file, "The moves are in %s.\n", out->list_paths[MOVES]);
    }
    return true;
}

static const char *default_policy(const ts_machine *machine) {
    const char *const *name = ts_scheduler_of(machine->fabric)->policies;
    while (name && *name && strcmp(*name, "best") != 0) {
        name++;
    }
    return !name || *name ? "best" : "automatic";
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *s = untyped;
    ts_policy policy;
    outputs out;
    ts_capture capture;
    if (!open_outputs(cli, s, &out, error) || !load_transfers(cli, &capture, error) ||
        !ts_policy_find(cli->arena, s->policy ? s->policy : default_policy(&cli->machine), &policy,
                        error) ||
        !check_settings(cli, s, &capture, error)) {
        return false;
    }
    policy.widths = TS_WIDTHS_AUTO;
    policy.effort = cli_given(cli, "effort") ? cli->source.effort : policy.effort;
    ts_advise_options wanted = {&policy, s->fixed, s->spare, cli->threads};
    advise_outcome outcome = {
        .arena = cli->arena,
        .machine = &cli->machine,
        .capture = &capture,
        .last_step = s->move_buffers ? TS_ADVICE_STEPS - 1 : TS_ADVICE_SPARED,
        .spare_range_given = cli_given(cli, "spare"),
    };
    const ts_advice_step *last = &outcome.advice.steps[outcome.last_step];
    cli_progress(-1, "looking for changes");
    if (!ts_advise(cli->arena, &cli->machine, &capture, &wanted, &outcome.advice, error)) {
        return TS_FAIL_AT(error, "%s", cli->operands.items[0]);
    }
    outcome.advised = ts_capture_of_step(cli->arena, last);
    if (!ts_placement_check(cli->arena, &last->placement, &outcome.advised, error)) {
        return TS_FAIL_AT(error,
                          "the advised capture fails its check, which is a fault in tilesim");
    }
    cli_progress_clear();
    note_used_spare_range(&outcome, s->spare);
    return write_outputs(&out, &outcome, error) &&
           report(cli, s, &out, &outcome, policy.name, error);
}

const cli_command cli_advise = {
    .name = "advise",
    .usage = "CAPTURE",
    .summary = "say what to change in the placement",
    .description =
        "Ranks changes to the placement by the program cycles that they save: renumbering the "
        "tiles, adding spare receivers so that transfers can be paired, and moving buffers. Each "
        "saving is measured by scheduling and replaying the changed capture. It also names hot "
        "spots, with a bound on what spreading them would save.\n\n"
        "On a routed machine or several chips, renumbering shortens the routes and relieves the "
        "busiest links. The capture that -o writes is never slower than the original, under the "
        "policy that measured both.",
    .examples = "tilesim advise model.json\n"
                "tilesim advise model.json -o better.json --map map.csv --fixed 0-3\n"
                "tilesim advise halo.json --machine packet-mesh:8x8 --map map.csv",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_EFFORT | CLI_THREADS | CLI_CSV,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
