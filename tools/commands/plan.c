#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/io/number.h"
#include "sim/rows/writer.h"
#include "tools/cli/paths.h"
#include "tools/plan/cost_options.h"
#include "tools/plan/plan_report.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *output, *layout, *curve;
    ts_indices budgets;
    uint32_t stream_memory;
    planning_settings planning;
    ts_cost_weights weights;
} settings;

static bool parse_budgets(ts_arena *arena, const cli_option *option, const char *text, void *field,
                          ts_error *error) {
    (void)option;
    ts_indices *budgets = field;
    for (const char *rest = text;; rest++) {
        ts_bytes part = {rest, strcspn(rest, ",")};
        uint64_t bytes = 0;
        if (!ts_parse_whole(part, false, 0, UINT32_MAX, &bytes, error)) {
            return false;
        }
        *TS_PUSH(arena, budgets) = (uint32_t)bytes;
        rest += part.size;
        if (!*rest) {
            return true;
        }
    }
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "write every phase's rows, whole and with their addresses, as JSON"},
    {"layout", 0, "FILE", CLI_TEXT(settings, layout),
     .help = "write each tile's slots and tables as JSON (default NAME.layout.json beside the "
             "output)"},
    {"curve", 0, "FILE", CLI_TEXT(settings, curve),
     .help = "write a CSV of the cycles that every budget would give"},
    {"budgets", 0, "N,N,...", CLI_FIELD(settings, budgets, parse_budgets),
     .help = "say what each of these budgets gives, from one search, in place of one plan"},
    {"stream-memory", 0, "BYTES", CLI_U32(settings, stream_memory, 0, TS_MAX_MEMORY_BYTES),
     .help = "each tile has this much for the sources that move under Repeat: say which to keep "
             "and which to stream from the host"},
    {0},
};

// All are opened before the work, so that a bad path is found at once.
typedef struct {
    ts_rows_writer *rows;
    ts_output *layout, *curve, *csv;
    bool reports; // standard output is free for the report
} outputs;

// Rows that go to a stream or a device have no place beside them.
static const char *layout_path(ts_arena *arena, const settings *s) {
    struct stat status;
    if (s->layout || !s->output || ts_path_is_stdout(s->output) ||
        (stat(s->output, &status) == 0 && !S_ISREG(status.st_mode))) {
        return s->layout;
    }
    const char *name = s->output + ts_folder_length(s->output);
    size_t stem = strlen(s->output);
    for (const char *at = strstr(name, ".json"); at; at = strstr(at + 1, ".json")) {
        stem = ts_path_has_extension(name, ".json") ? (size_t)(at - s->output) : stem;
    }
    return ts_format(arena, "%.*s.layout.json", (int)stem, s->output);
}

static bool open_outputs(const cli_context *cli, const settings *s, outputs *out, ts_error *error) {
    const char *layout = layout_path(cli->arena, s);
    const char *paths[] = {s->output, layout, s->curve};
    uint32_t on_stdout = 0;
    for (size_t i = 0; i < TS_COUNT(paths); i++) {
        on_stdout += paths[i] && ts_path_is_stdout(paths[i]);
        if (paths[i] && !cli_check_output(cli, paths[i], error)) {
            return false;
        }
    }
    if (on_stdout > 1) {
        return TS_FAIL(error, "only one output can go to standard output");
    }
    out->reports = !on_stdout;
    if (s->output && ts_path_has_extension(s->output, ".csv")) {
        return TS_FAIL(error, "%s: rows in CSV have no addresses or Repeat data; write .json",
                       s->output);
    }
    return (!s->output || ts_rows_create(cli->arena, s->output, TS_FILE_JSON, &out->rows, error)) &&
           (!layout || ts_output_open(cli->arena, layout, &out->layout, error)) &&
           (!s->curve || ts_output_open(cli->arena, s->curve, &out->curve, error)) &&
           (on_stdout || !cli->csv || ts_output_open(cli->arena, "-", &out->csv, error));
}

// The rows and their layout belong together, so neither replaces a file before both are written.
static bool write_plan(const outputs *out, const plan_report *report, ts_error *error) {
    const ts_plan *plan = &report->planned->plan;
    for (uint32_t p = 0; out->rows && p < plan->program.phase_count; p++) {
        if (!ts_rows_write(out->rows, &plan->phases[p].result.schedule.rows, error)) {
            return false;
        }
    }
    if (out->layout) {
        plan_write_layout(out->layout, report);
    }
    return (!out->layout || ts_output_finish(out->layout, error)) &&
           (!out->rows || ts_rows_commit(out->rows, error)) &&
           (!out->layout || ts_output_commit(out->layout, error));
}

static void warn_of_room(ts_arena *arena, const layout_summary *layout) {
    enum {
        MOST_RANGES = 8
    };
    if (layout->unplaced_count == 0) {
        return;
    }
    ts_selection shown = layout->unplaced;
    shown.ranges.count = TS_MIN(shown.ranges.count, MOST_RANGES);
    cli_note("warning: the data leaves no room in region 0 for the rows of %s tile%s, so they have "
             "no address: %s%s",
             TS_THOUSANDS(layout->unplaced_count), ts_plural(layout->unplaced_count),
             ts_selection_text(arena, &shown),
             shown.ranges.count < layout->unplaced.ranges.count ? ",... (see the layout)" : "");
}

// The largest budget is planned and replayed in full, and the others are read off its search.
static bool take_budgets(cli_context *cli, const settings *s, ts_error *error) {
    static const char *const others[] = {"budget", "output", "layout", "copies", "stream-memory"};
    for (size_t i = 0; i < TS_COUNT(others) && s->budgets.count; i++) {
        if (cli_given(cli, others[i])) {
            return TS_FAIL(error, "--%s is for one plan, so it does not go with --budgets",
                           others[i]);
        }
    }
    for (uint32_t i = 0; i < s->budgets.count; i++) {
        cli->machine.row_budget = TS_MAX(i ? cli->machine.row_budget : 0, s->budgets.items[i]);
    }
    return true;
}

static const ts_streaming *choose_streaming(cli_context *cli, const settings *s,
                                            const planning *planned) {
    ts_streaming *streaming = TS_NEW(cli->arena, ts_streaming, 1);
    *streaming = ts_streaming_choose(cli->arena, &cli->machine, &planned->workload,
                                     s->stream_memory, s->weights);
    if (streaming->least_bytes <= s->stream_memory) {
        return streaming;
    }
    cli_note("%u bytes do not hold one buffer for each phase that streams. The least that does is "
             "--stream-memory %llu",
             s->stream_memory, (unsigned long long)streaming->least_bytes);
    cli->failed = true;
    return NULL;
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const settings *s = given;
    outputs out = {0};
    planning *planned = NULL;
    if (!take_budgets(cli, s, error) || !open_outputs(cli, s, &out, error) ||
        !planning_run(cli, &s->planning, &planned, error)) {
        return false;
    }
    if (out.curve && planned->staircase.steps.count) {
        plan_write_curve(out.curve, planned);
        if (!ts_output_commit(out.curve, error)) {
            return false;
        }
    }
    if (s->budgets.count && planned->staircase.steps.count && out.reports) {
        plan_write_budgets(stdout, planned, &s->budgets);
    }
    if (!planned->step || s->budgets.count) {
        return true;
    }
    const ts_streaming *streaming =
        cli_given(cli, "stream-memory") ? choose_streaming(cli, s, planned) : NULL;
    plan_report report;
    if (!plan_report_make(planned, s->weights, &report, error) ||
        (!cli->failed && !write_plan(&out, &report, error))) {
        return false;
    }
    report.streaming = streaming;
    if (out.csv) {
        plan_write_csv(out.csv, &report);
        if (!ts_output_commit(out.csv, error)) {
            return false;
        }
    } else if (out.reports) {
        plan_write_text(stdout, &report);
        fflush(stdout);
    }
    warn_of_room(cli->arena, &report.layout);
    return true;
}

const cli_command cli_plan = {
    .name = "plan",
    .usage = "CAPTURE",
    .summary = "choose schedules for a whole program under a storage budget",
    .description =
        "Picks one schedule for each phase, so that the cycles of exchange, weighted by how often "
        "each phase runs, are fewest while every tile's rows and tables fit in the budget. Rows "
        "that differ only in addresses share a slot. The program is then replayed with its "
        "barriers. If nothing fits, the exit status is 1, and the message names the smallest "
        "budget that can be met.\n\n"
        "With --policy, --plugin, --rows or --schedule nothing is chosen, and those schedules are "
        "laid out and timed. `view --program` and `render --program` show the timeline.",
    .examples = "tilesim plan model.json --budget 4096 -o rows.json\n"
                "# With the compiler's run counts and compute times\n"
                "tilesim plan model.json --runs runs.csv --arrivals arrivals.csv\n"
                "# Should the weights be kept or streamed, with 8 KiB for them on each tile?\n"
                "tilesim plan model.json --stream-memory 8192\n"
                "# What do the compiler's own rows take?\n"
                "tilesim plan model.json --rows compiler-rows.json",
    .least_operands = 1,
    .most_operands = 1,
    .shared = PLANNING_SHARED | CLI_CSV | CLI_STRICT,
    .options = options,
    .groups =
        (const cli_group[]){PLANNING_GROUP(settings, planning), COST_GROUP(settings, weights), {0}},
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.weights = {TS_DEFAULT_COST_WEIGHTS}},
    .run = run,
};
