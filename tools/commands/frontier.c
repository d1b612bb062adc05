// tilesim frontier: sweep configurations over every phase, and write the report.
#include "sched/run/sweep/merge.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "tools/cli/progress.h"
#include "tools/frontier/choices.h"
#include "tools/frontier/inputs.h"
#include "tools/frontier/memory.h"
#include "tools/frontier/publish.h"
#include "tools/frontier/words.h"
#include "tools/plan/cost_options.h"
#include "viz/draw/text.h"
#include "viz/timeline/picture.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_REPEATS = 1000
};

typedef struct {
    const char *output;
    uint32_t repeats;
    uint64_t seed;
    frontier_choices choices;
    ts_cost_weights weights;
} frontier_settings;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_sweep_timeline *timeline;
} drawing;

static bool draw_guarded(void *context, ts_error *error) {
    const drawing *job = context;
    const ts_sweep_timeline *timeline = job->timeline;
    ts_arena *arena = job->arena;
    const ts_picture_size size = {.width = 1100, .height = 440};
    ts_shown_schedule shown = {
        .name = ts_format(arena, "%s (%s)", timeline->name, timeline->widths),
        .machine = job->machine,
        .phase = timeline->phase,
        .rows = &timeline->result->schedule.rows,
        .verdict = timeline->result->verdict,
        .lower_bound = timeline->lower_bound,
    };
    return ts_timeline_picture(arena, &shown, "", timeline->path, size, error);
}

static bool draw_timeline(ts_arena *arena, const ts_machine *machine,
                          const ts_sweep_timeline *timeline, ts_error *error) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    bool singly = frontier_draws_singly();
    ts_arena *scratch = ts_arena_child(arena);
    if (singly) {
        pthread_mutex_lock(&turn);
    }
    bool drawn =
        ts_arena_guard(scratch, draw_guarded, &(drawing){scratch, machine, timeline}, error);
    ts_arena_free(scratch);
    if (singly) {
        pthread_mutex_unlock(&turn);
    }
    return drawn;
}

// A terminal gets a bar. A log, as of a batch job, gets a line for each phase.
static void show_progress(void *context, const ts_sweep_progress *progress) {
    ts_sweep_progress *latest = context;
    if (progress->resumed > 0 && latest->made == 0) {
        cli_note("resuming, with the measurements that were already made");
    }
    *latest = *progress;
    uint64_t all = progress->made + progress->resumed;
    cli_progress(progress->fraction, "phase %u: %u of %u; %s in all", progress->phase,
                 progress->done, progress->total, TS_THOUSANDS(all));
    if (progress->done == progress->total && !isatty(STDERR_FILENO)) {
        cli_note("phase %u: %u measurement%s done", progress->phase, progress->total,
                 ts_plural(progress->total));
    }
}

static const char *replay_command(const cli_context *cli) {
    const char *capture = cli->operands.items[0];
    bool like_an_option = capture[0] == '-' && capture[1] != '\0';
    ts_string_builder command = {.arena = cli->arena};
    ts_append(&command, "tilesim replay %s%s", like_an_option ? "./" : "",
              frontier_quote(cli->arena, capture));
    if (cli->machine_spec != NULL) {
        ts_append(&command, " --machine %s", frontier_quote(cli->arena, cli->machine_spec));
    }
    if (cli->read.tile_count > 0) {
        ts_append(&command, " --tiles %u", cli->read.tile_count);
    }
    if (cli->read.scale_bytes > 0) {
        ts_append(&command, " --scale-bytes %.15g", cli->read.scale_bytes);
    }
    ts_append(&command, "%s", cli->strict ? " --strict" : "");
    return ts_built(&command);
}

static const char *configurations_text(ts_arena *arena, const ts_sweep *sweep) {
    const char *text = "";
    for (uint32_t i = 0; i < sweep->configuration_count; i++) {
        const ts_sweep_configuration *configuration = &sweep->configurations[i];
        text = frontier_join(arena, text, "; ", configuration->options);
        text = frontier_join(arena, text, " ", configuration->trades ? "at each budget" : "");
        text = frontier_join(arena, text, " ", configuration->needs_pairable ? "if pairable" : "");
    }
    return text;
}

static void describe_sweep(const cli_context *cli, const frontier_settings *settings,
                           ts_sweep *sweep) {
    ts_arena *arena = cli->arena;
    ts_sweep_run *run = &sweep->manifest.run;
    *run = ts_sweep_run_here(arena);
    run->command = frontier_command_line(cli);
    run->model = cli->machine.name;
    run->clock_mhz = cli->machine.clock_mhz;
    run->seed = settings->seed;
    run->repeats = settings->repeats;

    const ts_selection *phases = &cli->read.phases;
    const ts_sweep_setting all[] = {
        {"phases", ts_selection_is_all(phases) ? "all" : ts_selection_text(arena, phases)},
        {TS_SETTING_TILES,
         cli->read.tile_count ? ts_format(arena, "%u", cli->read.tile_count) : "as captured"},
        {TS_SETTING_STRICT, cli->strict ? "untested fails" : "untested passes"},
        {TS_SETTING_WEIGHTS,
         ts_format(arena, "route %.15g, in %.15g, out %.15g", settings->weights.route,
                   settings->weights.in, settings->weights.out)},
        {TS_SETTING_SCALE,
         cli->read.scale_bytes > 0 ? ts_format(arena, "%.15g", cli->read.scale_bytes) : ""},
        {"configurations", configurations_text(arena, sweep)},
    };
    for (size_t i = 0; i < TS_COUNT(all); i++) {
        *TS_PUSH(arena, &sweep->manifest.settings) = all[i];
    }
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const frontier_settings *settings = given;
    if (!*settings->output || strcmp(settings->output, "-") == 0) {
        return TS_FAIL(error, "-o must name a folder; --csv prints the results");
    }
    ts_load_fonts();
    ts_sweep_progress latest = {0};
    ts_sweep sweep = {
        .machine = &cli->machine,
        .folder = settings->output,
        .read = cli->read,
        .replay_command = replay_command(cli),
        .strict = cli->strict,
        .weights = settings->weights,
        .threads = frontier_affordable_threads(cli->threads),
        .draw = draw_timeline,
        .progress = show_progress,
        .context = &latest,
    };
    // The capture may describe the machine, on which the choice of policies depends.
    if (!frontier_add_input(cli->arena, &sweep.manifest, cli->operands.items[0], &sweep.capture,
                            error) ||
        !ts_capture_open(cli->arena, &cli->machine, sweep.capture, &sweep.read, &sweep.reader,
                         error) ||
        !frontier_choose(cli, &settings->choices, &sweep, error)) {
        return false;
    }
    describe_sweep(cli, settings, &sweep);
    ts_manifest manifest;
    if (!ts_sweep_measure(cli->arena, &sweep, &manifest, error)) {
        return false;
    }
    if (latest.made == 0) {
        cli_note("%s already has every point, so nothing was measured", sweep.folder);
    }
    // The clock changes no measurement, only the paybacks.
    manifest.run.clock_mhz = cli->machine.clock_mhz;
    uint32_t failed = 0;
    bool published = frontier_publish(cli, sweep.folder, &manifest, &failed, error);
    cli->failed = failed > 0;
    return published;
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT(frontier_settings, output), .required = true,
     .help = "the folder for the report: a new one, or this same sweep's to resume it"},
    {"repeats", 0, "N", CLI_U32(frontier_settings, repeats, 1, MOST_REPEATS),
     .help = "measure each point N times, and report the median time (default 1)"},
    {"seed", 0, "N", CLI_U64(frontier_settings, seed, 0, UINT32_MAX),
     .help = "for the random order of the measurements (default 1)"},
    {0},
};

static const cli_group groups[] = {
    {"What to try", frontier_choice_options, offsetof(frontier_settings, choices)},
    COST_GROUP(frontier_settings, weights),
    {0},
};

const cli_command cli_frontier = {
    .name = "frontier",
    .usage = "CAPTURE -o DIR",
    .summary = "sweep policies, and report cycles against row storage",
    .description =
        "Schedules and replays every phase under the machine's standard policies (19 on the "
        "IPU21), at ordinary widths and, where anything can be paired, at paired widths. DIR gets "
        "index.html, plots, results.csv, frontier.csv and a manifest of hashes. Its report.html "
        "is the page as one file, for sending.\n\n"
        "A sweep that is stopped loses no finished point: run the same command again. The exit "
        "status is 1 if any point failed.",
    .examples = "tilesim frontier model.json -o sweep\n"
                "# Place your own rows and the search among the standard points:\n"
                "tilesim frontier model.json --phase 3 --rows mine.json --best -o sweep-3",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_EFFORT | CLI_THREADS | CLI_CSV | CLI_STRICT | CLI_CLOCK,
    .options = options,
    .groups = groups,
    .settings_size = sizeof(frontier_settings),
    .defaults =
        &(const frontier_settings){.repeats = 1, .seed = 1, .weights = {TS_DEFAULT_COST_WEIGHTS}},
    .run = run,
};
