#include "tools/cli/machine.h"
#include "tools/payload/options.h"
#include "tools/replay/listings.h"
#include "tools/replay/suite.h"
#include "tools/replay/table.h"

typedef struct {
    const char *against, *against_machine;
    bool chain;
    listing_settings listings;
    payload_settings payload;
    suite_settings suite;
} settings;

typedef struct {
    replay_table table;
    replay_listings listings;
    payload_run payload;
} run_state;

static bool report(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *results,
                   ts_error *error) {
    run_state *state = context;
    if (!payload_add(&state->payload, phase, &results->payload, error)) {
        return false;
    }
    replay_table_add(&state->table, arena, phase, results);
    return replay_listings_add(&state->listings, arena, phase, results, error);
}

static void progress(void *context, double fraction) {
    replay_table_progress(&((run_state *)context)->table, fraction);
}

static bool replay_capture(cli_context *cli, const settings *options, ts_error *error) {
    ts_source sources[2] = {0};
    bool compares = options->against || options->against_machine;
    run_state state = {.table = {.cli = cli,
                                 .file = stdout,
                                 .sources = sources,
                                 .source_count = 1 + compares,
                                 .shows_chain = options->chain}};
    ts_batch batch = cli_batch(cli, sources, 1 + compares);
    batch.run.replay.trace = (compares || options->chain) && !cli->csv;
    cli_guard_machine_file(cli, options->against_machine);
    if (!cli_source(cli, &sources[0], error) ||
        (compares && !cli_source_against(cli, options->against, options->against_machine,
                                         &sources[0], &sources[1], error)) ||
        !replay_listings_open(cli, &options->listings, &state.listings, &batch.run, error) ||
        !payload_open(cli, &options->payload, &state.payload, error)) {
        return false;
    }
    if (state.payload.uses_stdout || state.listings.uses_stdout) {
        state.table.file = stderr;
    }
    batch.read = cli->read;
    batch.run.payload = state.payload.payload;
    batch.report = report;
    batch.progress = progress;
    batch.context = &state;
    if (!replay_table_run(&state.table, &batch, error) || !payload_close(&state.payload, error) ||
        !replay_listings_commit(&state.listings, error)) {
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
    {"against", 0, "SOURCE", CLI_TEXT(settings, against), .names = cli_policy_names,
     .help = "compare with a second policy, plugin, rows file or timing file"},
    {"chain", 0, NULL, CLI_FLAG(settings, chain),
     .help = "follow the chain of waits that sets each phase's length, and count the cycles lost "
             "to each kind"},
    {"against-machine", 0, "SPEC", CLI_TEXT(settings, against_machine),
     .help = "compare with the same capture on a second machine"},
    {0},
};

static const cli_group groups[] = {
    {"Lists, as CSV", listing_options, offsetof(settings, listings)},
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
        "timing file or a rows file. It prints the program's cycles, and for each phase its share, "
        "its "
        "gap to the lower bound and its row bytes. A phase that does not pass gets its root causes "
        "and a diagnosis of its earliest fault.",
    .examples = "tilesim replay capture.json --rows rows.json\n"
                "tilesim replay capture.json --policy balanced-1024 --against automatic\n"
                "tilesim replay capture.json --schedule timing.csv --faults faults.csv\n"
                "tilesim replay capture.json --machine tdm-torus:8x8 --against-machine ipu21\n"
                "tilesim replay --suite cases.csv --junit junit.xml",
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_SOURCE | CLI_CLOCK | CLI_THREADS | CLI_CSV | CLI_STRICT,
    .options = options,
    .groups = groups,
    .settings_size = sizeof(settings),
    .run = run,
};
