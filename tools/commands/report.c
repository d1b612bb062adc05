// tilesim report: replot, merge or recheck saved sweeps.
#include "sched/run/sweep/check.h"
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/merge.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "tools/frontier/publish.h"
#include "tools/frontier/words.h"
#include "viz/draw/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *output;
    bool check;
} report_settings;

static bool check_folder(cli_context *cli, const char *folder, ts_error *error) {
    ts_arena *arena = cli->arena;
    ts_manifest manifest;
    if (!ts_folder_open_finished(arena, folder, &manifest, error)) {
        return false;
    }
    ts_sweep_check check = ts_sweep_recheck(arena, folder, &manifest);
    for (uint32_t i = 0; i < check.absent_inputs.count; i++) {
        cli_note("%s: the input %s is not here, so its hash was not checked", folder,
                 frontier_name(arena, check.absent_inputs.items[i]));
    }
    uint32_t count = check.differences.count;
    for (uint32_t i = 0; i < count; i++) {
        puts(frontier_name(arena, check.differences.items[i]));
    }
    if (count > 0) {
        printf("%s: %s difference%s\n", folder, TS_THOUSANDS(count), ts_plural(count));
        cli->failed = true;
    } else {
        printf("%s: %s hashes match, and the frontiers and medians of %s point%s are right\n",
               folder, TS_THOUSANDS(check.files), TS_THOUSANDS(check.points),
               ts_plural(check.points));
    }
    return true;
}

static bool check_all(cli_context *cli, const report_settings *settings, ts_error *error) {
    if (settings->output != NULL || cli->csv) {
        return TS_FAIL(error, "--check changes nothing and prints no table: leave out %s",
                       cli->csv ? "--csv" : "-o");
    }
    for (uint32_t i = 0; i < cli->operands.count; i++) {
        if (!check_folder(cli, cli->operands.items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool is_an_operand(const cli_context *cli, const char *folder) {
    for (uint32_t i = 0; i < cli->operands.count; i++) {
        if (ts_same_file(folder, cli->operands.items[i])) {
            return true;
        }
    }
    return false;
}

// Gives the manifest of the folder that is to be plotted, after merging into it if need be.
static bool prepare(const cli_context *cli, const char *folder, ts_manifest *manifest,
                    ts_error *error) {
    if (!*folder || strcmp(folder, "-") == 0) {
        return TS_FAIL(error, "a report is a folder: name one");
    }
    if (is_an_operand(cli, folder)) {
        return cli->operands.count == 1
                   ? ts_folder_lock(cli->arena, folder, error) &&
                         ts_folder_open_finished(cli->arena, folder, manifest, error)
                   : TS_FAIL(error, "a merge needs a folder of its own: give -o with a new one");
    }
    return ts_sweeps_merge(cli->arena, cli->operands.items, cli->operands.count, folder,
                           frontier_command_line(cli), manifest, error);
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const report_settings *settings = given;
    if (settings->check) {
        return check_all(cli, settings, error);
    }
    ts_load_fonts();
    const char *folder = settings->output != NULL ? settings->output : cli->operands.items[0];
    ts_manifest manifest;
    uint32_t failed;
    return prepare(cli, folder, &manifest, error) &&
           frontier_publish(cli, folder, &manifest, &failed, error);
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT(report_settings, output),
     .help = "merge the sweeps into this folder"},
    {"check", 0, NULL, CLI_FLAG(report_settings, check),
     .help = "verify the hashes and work out the frontiers again; exit 1 on a difference"},
    {0},
};

const cli_command cli_report = {
    .name = "report",
    .usage = "DIR...",
    .summary = "merge, replot or check saved sweeps",
    .description =
        "Draws a sweep's plots and pages again from its tables, without the capture and without "
        "measuring. With -o, it first merges sweeps of one capture, such as those of its phases on "
        "several computers.",
    .examples = "tilesim report sweep\n"
                "tilesim report sweep --check\n"
                "tilesim report parts/* -o whole",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .shared = CLI_THREADS | CLI_CSV,
    .options = options,
    .settings_size = sizeof(report_settings),
    .run = run,
};
