#include "sim/base/path.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/cli/source.h"
#include "tools/inspect/totals.h"
#include "tools/plan/cost_options.h"

#include <string.h>

// The CSV files. Those before MATRIX get lines for each phase, and the rest hold totals.
enum {
    SITES,
    UNPAIRED,
    CONFLICTS,
    MATRIX,
    LOADS,
    LISTS,
};

static const struct {
    void (*write_header)(ts_csv_writer *csv);
    void (*write_phase)(ts_csv_writer *csv, const inspection *found);
} phase_lists[MATRIX] = {
    [SITES] = {inspection_write_sites_header, inspection_write_sites},
    [UNPAIRED] = {inspection_write_unpaired_header, inspection_write_unpaired},
    [CONFLICTS] = {inspection_write_shared_header, inspection_write_shared},
};

typedef struct {
    const char *output;
    const char *lists[LISTS];
    uint32_t explain;
    bool no_rows;
    ts_cost_weights weights;
} settings;

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "draw the traffic matrix and each tile's load, summed over all runs of the phases, as "
             ".png, .svg or .pdf; a name that ends in .csv stands for --matrix"},
    {"matrix", 0, "FILE", CLI_TEXT(settings, lists[MATRIX]),
     .help = "write that matrix as CSV, in bytes, with a line for each sender"},
    {"loads", 0, "FILE", CLI_TEXT(settings, lists[LOADS]),
     .help = "write the words that each tile sends and receives as CSV"},
    {"unpaired", 0, "FILE", CLI_TEXT(settings, lists[UNPAIRED]),
     .help = "list each transfer that cannot be paired, with the reasons, as CSV"},
    {"conflicts", 0, "FILE", CLI_TEXT(settings, lists[CONFLICTS]),
     .help = "list the buffers in elements that their tile both reads and writes, as CSV"},
    {"explain", 0, "SITE", CLI_U32(settings, explain, 0, TS_NONE - 1),
     .help = "say why an address has its class, instead of the report; site N is the source of "
             "transfer N, and the addresses in the rows follow"},
    {"sites", 0, "FILE", CLI_TEXT(settings, lists[SITES]), .help = "list every site in a CSV file"},
    {"no-rows", 0, NULL, CLI_FLAG(settings, no_rows),
     .help = "schedule nothing, and class no instructions"},
    {0},
};

typedef struct {
    cli_context *cli;
    const settings *settings;
    ts_source source;
    bool schedules;
    ts_csv_writer table, lists[LISTS];
    ts_canvas *canvas;
    inspection_totals totals;
} inspector;

static bool report_phase(void *context, ts_arena *arena, const ts_phase *phase,
                         const ts_result *results, ts_error *error) {
    inspector *in = context;
    const settings *s = in->settings;
    const ts_result *result = in->schedules ? results : NULL;
    inspection found =
        inspection_of(arena, &in->cli->machine, phase, in->source.name, result, s->weights);
    if (!inspection_totals_add(&in->totals, &found, error)) {
        return false;
    }
    cli_progress_clear();
    if (result && !ts_status_passes(result->verdict.status, false)) {
        cli_note("phase %u: the rows of %s fail, so their figures say little; `replay` shows why",
                 phase->number, in->source.name);
        in->cli->failed = true;
    }
    for (int i = 0; i < MATRIX; i++) {
        if (in->lists[i].output) {
            phase_lists[i].write_phase(&in->lists[i], &found);
        }
    }
    if (in->cli->csv) {
        if (in->totals.phases == 1) {
            inspection_write_header(&in->table);
        }
        inspection_write_line(&in->table, &found);
        return ts_output_check(in->table.output, error);
    }
    if (s->explain == TS_NONE) {
        fputs(in->totals.phases > 1 ? "\n" : "", stdout);
        inspection_print(stdout, &found);
    } else if (s->explain < found.sites.count) {
        inspection_explain(stdout, &found, s->explain);
    }
    fflush(stdout);
    return true;
}

static bool open_outputs(inspector *in, ts_error *error) {
    const cli_context *cli = in->cli;
    const settings *s = in->settings;
    if (s->explain != TS_NONE && cli->csv) {
        return TS_FAIL(error, "--explain has no CSV form; --sites FILE.csv gives the reasons");
    }
    for (int i = 0; i < LISTS; i++) {
        const char *path = s->lists[i];
        if (path && ts_path_is_stdout(path)) {
            return TS_FAIL(error, "a list needs a file, since the report takes standard output");
        }
        if (path && (!cli_check_output(cli, path, error) ||
                     !ts_output_open(cli->arena, path, &in->lists[i].output, error))) {
            return false;
        }
        if (path && i < MATRIX) {
            phase_lists[i].write_header(&in->lists[i]);
        }
    }
    return (!s->output ||
            (cli_check_output(cli, s->output, error) &&
             ts_canvas_open(cli->arena, s->output, TS_TRAFFIC_PICTURE_SIZE, &in->canvas, error))) &&
           (!cli->csv || ts_output_open(cli->arena, "-", &in->table.output, error));
}

static bool finish_outputs(inspector *in, ts_error *error) {
    if (in->lists[MATRIX].output) {
        inspection_totals_write_matrix(&in->lists[MATRIX], &in->totals);
    }
    if (in->lists[LOADS].output) {
        inspection_totals_write_loads(&in->lists[LOADS], &in->totals);
    }
    if (in->canvas) {
        inspection_totals_draw(ts_canvas_context(in->canvas), &in->totals,
                               ts_short_name(in->cli->operands.items[0]));
    }
    bool written = !in->table.output || ts_output_commit(in->table.output, error);
    for (int i = 0; i < LISTS && written; i++) {
        written = !in->lists[i].output || ts_output_commit(in->lists[i].output, error);
    }
    return written && (!in->canvas || ts_canvas_commit(in->canvas, error));
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    settings chosen = *(const settings *)given;
    const settings *s = &chosen;
    const char *ending = s->output ? strrchr(s->output, '.') : NULL;
    if (ending && strcmp(ending, ".csv") == 0 && !s->lists[MATRIX]) {
        chosen.lists[MATRIX] = s->output;
        chosen.output = NULL;
    }
    inspector in = {
        .cli = cli,
        .settings = s,
        // Only the rows of one IPU21 have instructions to class.
        .schedules = !s->no_rows && cli->machine.fabric == TS_FABRIC_IPU21,
        .totals = {.arena = cli->arena,
                   .wants_picture = s->output,
                   .wants_matrix = s->lists[MATRIX]},
    };
    if (!cli_source(cli, &in.source, error) || !open_outputs(&in, error)) {
        return false;
    }
    if (!s->no_rows && !in.schedules && in.source.kind != TS_SOURCE_POLICY) {
        cli_note("%s is not read: only the rows of one IPU21 are inspected", in.source.name);
    }
    ts_batch batch = cli_batch(cli, &in.source, in.schedules);
    batch.run.skip_bound = true;
    batch.report = report_phase;
    batch.context = &in;
    if (!ts_batch_run(cli->arena, &batch, error)) {
        return false;
    }
    if (s->explain != TS_NONE && s->explain >= in.totals.most_sites) {
        return TS_FAIL(error, "--explain: there is no site %u; no phase has more than %u",
                       s->explain, in.totals.most_sites);
    }
    if (s->explain == TS_NONE && !cli->csv && in.totals.phases > 1) {
        inspection_totals_print(stdout, &in.totals);
    }
    return finish_outputs(&in, error);
}

const cli_command cli_inspect = {
    .name = "inspect",
    .usage = "CAPTURE",
    .summary = "describe the traffic",
    .description =
        "Describes each phase: sizes, fan-out, the busiest tiles, the buffers that share an "
        "element, why transfers cannot be "
        "paired, dependency depth and lower bounds. What a machine does not have is left out.\n\n"
        "It classes every source, and every instruction of the chosen schedule, as constant, "
        "strided or in need of a table across Repeat iterations. The movement cost is in abstract "
        "units, not joules.",
    .examples = "tilesim inspect model.json\n"
                "tilesim inspect model.json --phase 3 -o traffic.png\n"
                "# Why does the source of transfer 812 need a table?\n"
                "tilesim inspect model.json --phase 3 --explain 812",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_SOURCE | CLI_THREADS | CLI_CSV,
    .options = options,
    .groups = (const cli_group[]){COST_GROUP(settings, weights), {0}},
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.explain = TS_NONE, .weights = {TS_DEFAULT_COST_WEIGHTS}},
    .run = run,
};
