#include "sim/base/path.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/cli/source.h"
#include "tools/inspect/inspection.h"
#include "tools/plan/cost_options.h"
#include "viz/traffic/picture.h"

typedef struct {
    const char *output, *sites;
    uint32_t explain;
    bool no_rows;
    ts_cost_weights weights;
} settings;

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "draw the traffic matrix and the load on the die, summed over the phases, as .png, "
             ".svg or .pdf"},
    {"explain", 0, "SITE", CLI_U32(settings, explain, 0, TS_NONE - 1),
     .help = "say why a site has its class, instead of the report; site N is the source of "
             "transfer N, and the instructions' sites follow the sources"},
    {"sites", 0, "FILE", CLI_TEXT(settings, sites), .help = "list every site in a CSV file"},
    {"no-rows", 0, NULL, CLI_FLAG(settings, no_rows),
     .help = "schedule nothing, and class no instructions"},
    {0},
};

typedef struct {
    cli_context *cli;
    const settings *settings;
    ts_source source;
    ts_output *out;
    ts_csv_writer table, sites;
    ts_canvas *canvas;
    ts_traffic_picture picture;

    // Over the phases so far.
    uint32_t phases, most_sites;
    uint32_t last_phase;
    const char *last_label;
    uint64_t transfers, words;
    ts_site_counts sources;
    double cost;
} inspector;

static void add_to_picture(inspector *in, const inspection *found) {
    ts_traffic_picture *picture = &in->picture;
    uint32_t tiles = found->phase->tile_count;
    if (!picture->matrix) {
        picture->tile_count = tiles;
        picture->matrix = TS_NEW(in->cli->arena, uint64_t, (size_t)tiles * tiles);
        picture->sent = TS_NEW(in->cli->arena, uint64_t, tiles);
        picture->received = TS_NEW(in->cli->arena, uint64_t, tiles);
    }
    ts_traffic_add_matrix(found->phase, picture->matrix);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        picture->sent[tile] += found->traffic.tiles[tile].sent;
        picture->received[tile] += found->traffic.tiles[tile].received;
    }
}

static void add_to_totals(inspector *in, const inspection *found) {
    in->phases++;
    in->most_sites = TS_MAX(in->most_sites, found->sites.count);
    in->last_phase = found->phase->number;
    in->last_label = found->traffic.label;
    in->transfers += found->traffic.transfers;
    in->words += found->traffic.words_delivered;
    in->cost += ts_movement_cost(found->movement, found->host, found->weights);
    in->sources.total += found->sites.sources.total;
    for (uint32_t i = 0; i < TS_ADDRESS_CLASSES; i++) {
        in->sources.by_class[i] += found->sites.sources.by_class[i];
    }
}

static bool report_phase(void *context, ts_arena *arena, const ts_phase *phase,
                         const ts_result *results, ts_error *error) {
    inspector *in = context;
    const settings *s = in->settings;
    const ts_machine *machine = &in->cli->machine;
    const ts_result *result = s->no_rows ? NULL : results;
    inspection found = inspection_of(arena, machine, phase, in->source.name, result, s->weights);
    cli_progress_clear();
    if (result && !ts_status_passes(result->verdict.status, false)) {
        cli_note("phase %u: the rows of %s fail, so their figures say little; `replay` shows why",
                 phase->number, in->source.name);
        in->cli->failed = true;
    }
    if (s->explain != TS_NONE) {
        if (s->explain < found.sites.count) {
            inspection_explain(in->out, &found, s->explain);
        }
    } else if (in->cli->csv) {
        if (in->phases == 0) {
            inspection_write_header(&in->table);
        }
        inspection_write_line(&in->table, &found);
    } else {
        ts_output_text(in->out, in->phases ? "\n" : "");
        inspection_write_text(in->out, &found);
    }
    if (s->sites) {
        inspection_write_sites(&in->sites, &found);
    }
    if (s->output) {
        add_to_picture(in, &found);
    }
    add_to_totals(in, &found);
    return ts_output_check(in->out, error);
}

static bool draw_picture(inspector *in, ts_error *error) {
    ts_arena *arena = in->cli->arena;
    const char *phases = in->phases == 1
                             ? ts_format(arena, "Phase %u: %s", in->last_phase, in->last_label)
                             : ts_format(arena, "%u phases together", in->phases);
    in->picture.machine = &in->cli->machine;
    in->picture.title = ts_short_name(in->cli->operands.items[0]);
    in->picture.note =
        ts_format(arena, "%s  ·  %s transfer%s deliver %s words in one iteration", phases,
                  TS_THOUSANDS(in->transfers), ts_plural(in->transfers), TS_THOUSANDS(in->words));
    ts_draw_traffic(arena, ts_canvas_context(in->canvas), &in->picture);
    return ts_canvas_commit(in->canvas, error);
}

static bool open_outputs(inspector *in, ts_error *error) {
    const cli_context *cli = in->cli;
    const settings *s = in->settings;
    if (s->explain != TS_NONE && cli->csv) {
        return TS_FAIL(error, "--explain has no CSV form; --sites FILE.csv gives the reasons");
    }
    if (s->sites && ts_path_is_stdout(s->sites)) {
        return TS_FAIL(error, "--sites needs a file, since the report takes standard output");
    }
    if (s->sites) {
        if (!cli_check_output(cli, s->sites, error) ||
            !ts_output_open(cli->arena, s->sites, &in->sites.output, error)) {
            return false;
        }
        inspection_write_sites_header(&in->sites);
    }
    return (!s->output ||
            ts_canvas_open(cli->arena, s->output, TS_TRAFFIC_PICTURE_SIZE, &in->canvas, error)) &&
           ts_output_open(cli->arena, "-", &in->out, error);
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const settings *s = given;
    inspector in = {.cli = cli, .settings = s};
    if (!cli_source(cli, &in.source, error) || !open_outputs(&in, error)) {
        return false;
    }
    in.table.output = in.out;
    ts_batch batch = cli_batch(cli, &in.source, s->no_rows ? 0 : 1);
    batch.run.skip_bound = true;
    batch.report = report_phase;
    batch.context = &in;
    if (!ts_batch_run(cli->arena, &batch, error)) {
        return false;
    }
    if (s->explain != TS_NONE && s->explain >= in.most_sites) {
        return TS_FAIL(error, "--explain: there is no site %u; no phase has more than %u",
                       s->explain, in.most_sites);
    }
    if (s->explain == TS_NONE && !cli->csv && in.phases > 1) {
        ts_output_printf(in.out, "\n%u phases: %s transfers, ", in.phases,
                         TS_THOUSANDS(in.transfers));
        inspection_write_fraction(in.out, &in.sources);
        ts_output_printf(in.out, " of the sources static, %s cost units\n",
                         cost_text(in.cost).text);
    }
    return ts_output_commit(in.out, error) &&
           (!s->sites || ts_output_commit(in.sites.output, error)) &&
           (!s->output || draw_picture(&in, error));
}

const cli_command cli_inspect = {
    .name = "inspect",
    .usage = "CAPTURE",
    .summary = "describe the traffic",
    .description =
        "Describes each phase: sizes, fan-out, the busiest tiles, element conflicts, what can be "
        "paired, dependency depth and lower bounds.\n\n"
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
