#include "tools/cli/paths.h"
#include "tools/cli/run.h"
#include "tools/view/catalogue.h"
#include "tools/view/command.h"
#include "viz/window/window.h"

#include <unistd.h>

static const cli_option options[] = {
    {"screenshot", 0, "FILE", CLI_TEXT(view_settings, output),
     .help = "draw one frame, save it as .png, .svg or .pdf, and exit; it needs no display"},
    {0},
};

static bool show_timeline(cli_context *cli, const view_options *view,
                          const ts_window_options *window, ts_error *error) {
    view_catalogue *catalogue;
    ts_provider *provider = TS_NEW(cli->arena, ts_provider, 1);
    if (!view_catalogue_open(cli, view, &catalogue, error) ||
        !view_catalogue_read(catalogue, cli->arena, UINT32_MAX, provider, error)) {
        return false;
    }
    ts_timeline_options start = view->timeline;
    start.interactive = true;
    ts_arena *arena = ts_arena_child(cli->arena);
    ts_timeline *timeline = ts_timeline_new(arena, provider, &start);
    bool shown = ts_window_show(arena, ts_timeline_scene(timeline), window, error);
    if (shown) {
        view_judge(cli, ts_timeline_view(timeline));
    }
    if (shown && ts_timeline_busy(timeline)) {
        // A scheduler cannot be interrupted, and nobody wants its answer now.
        _exit(cli_finish(cli->failed ? CLI_EXIT_FAILED : CLI_EXIT_PASSED));
    }
    ts_arena_free(arena);
    return shown;
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const view_settings *s = given;
    ts_window_options window = {.size = s->view.size, .screenshot = s->output};
    ts_picture_format format;
    if (s->output && (!ts_picture_format_of(s->output, &format, error) ||
                      !cli_check_output(cli, s->output, error))) {
        return false;
    }
    if (program_timeline_wanted(cli)) {
        ts_scene scene;
        return program_timeline_open(cli, &s->planning, &s->view, &scene, error) &&
               (!scene.type || ts_window_show(cli->arena, scene, &window, error));
    }
    return show_timeline(cli, &s->view, &window, error);
}

const cli_command cli_view = {
    .name = "view",
    .usage = "CAPTURE",
    .summary = "watch an exchange in a window",
    .description =
        "Opens a timeline of a schedule, with tiles down and cycles across. Scroll to zoom, drag "
        "to pan, and click to select a transfer. The key ? lists the other keys, which switch "
        "phase, iteration and policy, play the exchange on a map of the die, and go to faults.\n\n"
        "The exit status is 1 if a schedule that is shown when the window closes has failed.",
    .examples = "tilesim view capture.json\n"
                "# Where do my compiler's rows go wrong?\n"
                "tilesim view capture.json --phase 3 --rows rows.json --fault 1\n"
                "# Two policies on one time axis\n"
                "tilesim view capture.json --policy best --against stream-1024\n"
                "# The whole program, with its barriers\n"
                "tilesim view capture.json --program --arrivals arrivals.csv",
    VIEW_COMMAND_FIELDS,
    .options = options,
    .run = run,
};
