#include "tools/plan/timeline.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "viz/program/scene.h"

#include <string.h>

const cli_option program_timeline_options[] = {
    {"program", 0, NULL, CLI_FLAG(planning_settings, timeline),
     .help = "show the whole program with its barriers, as `plan` plans it; the other options of a "
             "plan imply this"},
    {0},
};

bool program_timeline_wanted(const cli_context *cli) {
    for (const cli_option *option = planning_options; option->name; option++) {
        if (cli_given(cli, option->name)) {
            return true;
        }
    }
    return cli_given(cli, "program") || cli_given(cli, "budget") || cli_given(cli, "clock-mhz") ||
           cli_given(cli, "sync-cycles") || cli_given(cli, "patch-cycles");
}

static bool check_view_options(const cli_context *cli, ts_error *error) {
    static const char *const usable[] = {"tile", "cycles", "size", "scale"};
    for (const cli_option *option = view_option_table; option->name; option++) {
        bool refused = cli_given(cli, option->name);
        for (size_t i = 0; i < TS_COUNT(usable); i++) {
            refused &= strcmp(option->name, usable[i]) != 0;
        }
        if (refused) {
            return TS_FAIL(error, "--%s is for the timeline of one phase, not of the program",
                           option->name);
        }
    }
    return true;
}

// The program timeline has no gaps, so a list of tiles shows all from its first to its last.
static bool zoom(const cli_context *cli, const ts_timeline_options *options,
                 const ts_program *program, ts_scene scene, ts_error *error) {
    if (cli_given(cli, "cycles")) {
        if (options->cycles.first >= program->time.total) {
            return TS_FAIL(error, "--cycles: the program lasts only %s",
                           TS_THOUSANDS(program->time.total));
        }
        ts_program_scene_show_cycles(scene, options->cycles.first, options->cycles.last);
    }
    if (!ts_selection_is_all(&options->tiles)) {
        const ts_range *ranges = options->tiles.ranges.items;
        if (ranges[0].first >= program->tile_count) {
            return TS_FAIL(error, "--tile: the capture has only %u tiles", program->tile_count);
        }
        uint32_t last = ranges[options->tiles.ranges.count - 1].last;
        ts_program_scene_show_tiles(scene, ranges[0].first, TS_MIN(last, program->tile_count - 1));
    }
    return true;
}

bool program_timeline_open(cli_context *cli, const planning_settings *settings,
                           const view_options *view, ts_scene *scene, ts_error *error) {
    planning *planned = NULL;
    *scene = (ts_scene){0};
    if (!check_view_options(cli, error) || !planning_run(cli, settings, &planned, error)) {
        return false;
    }
    if (!planned->step) {
        return true;
    }
    const ts_plan *plan = &planned->plan;
    const char *note = ts_format(cli->arena, "%s of %s bytes on the fullest tile",
                                 TS_THOUSANDS(plan->tiles[plan->fullest].storage.total),
                                 TS_THOUSANDS(cli->machine.row_budget));
    *scene =
        ts_program_scene(cli->arena, &plan->program, ts_short_name(cli->operands.items[0]), note);
    return zoom(cli, &view->timeline, &plan->program, *scene, error);
}
