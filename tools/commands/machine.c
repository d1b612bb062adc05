#include "sim/base/text.h"
#include "sim/io/csv.h"
#include "sim/machine/file.h"
#include "sim/machine/settings.h"
#include "sim/machine/spec.h"
#include "tools/cli/paths.h"
#include "tools/cli/text_table.h"

typedef struct {
    const char *output;
} settings;

static const char *evidence_name(ts_evidence evidence) {
    switch (evidence) {
    case TS_DOCUMENTED:
        return "documented";
    case TS_RECOVERED:
        return "recovered";
    case TS_MEASURED:
        return "measured";
    case TS_FITTED:
        return "fitted";
    case TS_ASSUMED:
        return "assumed";
    }
    return "";
}

static const char *preset_names(uint32_t index) {
    return ts_preset_at(index) ? ts_preset_at(index)->name : NULL;
}

static void list_presets(const cli_context *cli, ts_csv_writer *csv) {
    static const cli_column columns[] = {{"machine", true, 0}, {"what it is", true, 0}};
    cli_table table = cli_table_new(cli->arena, "", columns, TS_COUNT(columns));
    if (cli->csv) {
        ts_csv_put_header(csv, "machine,summary");
    }
    const ts_preset *preset = NULL;
    for (uint32_t i = 0; (preset = ts_preset_at(i)); i++) {
        const char *name =
            ts_format(cli->arena, "%s%s", preset->name, preset->takes_size ? ":WxH" : "");
        if (cli->csv) {
            ts_csv_put_text(csv, name);
            ts_csv_put_text(csv, preset->summary);
            ts_csv_end_row(csv);
        }
        cli_cell(&table, "%s", name);
        cli_cell(&table, "%s", preset->summary);
    }
    if (!cli->csv) {
        cli_table_print(&table, stdout);
        puts("\n'tilesim machine NAME' lists a machine's settings. Give them after commas, as in\n"
             "--machine ipu21,extra_latency=10,pairing=off.");
    }
}

// A setting as it is shown.
typedef struct {
    const char *key, *value, *standard, *range, *meaning, *evidence, *source;
} figure;

static figure figure_of(ts_arena *arena, const ts_machine *machine, const ts_machine *defaults,
                        const ts_machine_setting *setting) {
    uint32_t value = ts_machine_get(machine, setting);
    uint32_t standard = ts_machine_get(defaults, setting);
    const char *standard_text = ts_setting_value_text(arena, setting, standard);
    const char *evidence = evidence_name(setting->evidence);
    return (figure){
        .key = setting->key,
        .value = ts_setting_value_text(arena, setting, value),
        .standard = standard_text,
        .range = ts_setting_range_text(arena, setting),
        .meaning = setting->meaning,
        .evidence = value == standard ? evidence : "given",
        .source = value == standard ? setting->source
                                    : ts_format(arena, "the default is %s (%s: %s)", standard_text,
                                                evidence, setting->source),
    };
}

static void write_figure(ts_csv_writer *csv, figure shown) {
    const char *const cells[] = {shown.key,     shown.value,    shown.standard, shown.range,
                                 shown.meaning, shown.evidence, shown.source};
    for (size_t i = 0; i < TS_COUNT(cells); i++) {
        ts_csv_put_text(csv, cells[i]);
    }
    ts_csv_end_row(csv);
}

static void add_figure(cli_table *table, figure shown) {
    cli_cell(table, "%s", shown.key);
    cli_cell(table, "%s", shown.value);
    cli_cell(table, "%s (%s)", shown.meaning, shown.range);
    cli_cell(table, "%s", "");
    cli_cell(table, "%s", "");
    cli_cell(table, "  %s: %s", shown.evidence, shown.source);
}

static void describe(const cli_context *cli, const ts_machine *machine, ts_csv_writer *csv) {
    static const cli_column columns[] = {
        {"setting", true, 0}, {"value", false, 0}, {"meaning and source", true, 0}};
    cli_table table = cli_table_new(cli->arena, "", columns, TS_COUNT(columns));
    ts_machine *defaults = TS_NEW(cli->arena, ts_machine, 1);
    ts_machine_start(defaults, machine->preset, machine->grid.width, machine->grid.height);
    if (cli->csv) {
        ts_csv_put_header(csv, "setting,value,default,range,meaning,evidence,source");
    }
    const ts_machine_setting *setting = NULL;
    for (uint32_t i = 0; (setting = ts_preset_setting(machine->preset, i)); i++) {
        figure shown = figure_of(cli->arena, machine, defaults, setting);
        if (cli->csv) {
            write_figure(csv, shown);
        }
        add_figure(&table, shown);
    }
    if (cli->csv) {
        return;
    }
    printf("%s\n%s.\n%s tile%s, each with %s bytes from 0x%x to 0x%x.\n\n",
           ts_machine_spec(cli->arena, machine), machine->preset->summary,
           TS_THOUSANDS(machine->tile_count), ts_plural(machine->tile_count),
           TS_THOUSANDS(machine->memory_bytes), ts_memory_start(machine), ts_memory_end(machine));
    cli_table_print(&table, stdout);
}

static bool write_machine(const cli_context *cli, const ts_machine *machine, const char *path,
                          ts_error *error) {
    ts_output *output = NULL;
    if (!cli_check_output(cli, path, error) || !ts_output_open(cli->arena, path, &output, error)) {
        return false;
    }
    ts_machine_to_json(cli->arena, ts_json_writer_new(cli->arena, output, true), NULL, machine);
    if (!ts_output_commit(output, error)) {
        return false;
    }
    if (!ts_path_is_stdout(path)) {
        printf("Wrote the machine to %s.\n", path);
    }
    return true;
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *options = untyped;
    bool named = cli->operands.count > 0;
    if (named && !ts_machine_parse(cli->arena, cli->operands.items[0], &cli->machine, error)) {
        return false;
    }
    if (options->output) {
        return named
                   ? write_machine(cli, &cli->machine, options->output, error)
                   : TS_FAIL(error,
                             "-o needs a machine to write, as in 'tilesim machine ipu21 -o FILE'");
    }
    ts_csv_writer csv = {0};
    if (cli->csv && !ts_output_open(cli->arena, "-", &csv.output, error)) {
        return false;
    }
    if (named) {
        describe(cli, &cli->machine, &csv);
    } else {
        list_presets(cli, &csv);
    }
    return !cli->csv || ts_output_commit(csv.output, error);
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "write the machine as JSON, to edit and to give to --machine"},
    {0},
};

const cli_command cli_machine = {
    .name = "machine",
    .usage = "[SPEC]",
    .summary = "list the machines, or describe one",
    .description =
        "With no SPEC, lists the presets. Otherwise gives each of the machine's settings with its "
        "range and the source of its figure. A SPEC is a preset with optional settings, or a "
        "machine "
        "file. Every command that reads a capture takes one as --machine.",
    .examples = "tilesim machine\n"
                "tilesim machine ipu21,extra_latency=10\n"
                "tilesim machine tdm-torus:4x4,router_depth=3 -o argo.json",
    .most_operands = 1,
    .operand_names = preset_names,
    .shared = CLI_CSV,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
