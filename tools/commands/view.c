#include "tools/cli/machine.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/cli/run.h"
#include "tools/view/catalogue.h"
#include "tools/view/command.h"
#include "tools/view/verdicts.h"
#include "viz/draw/text.h"
#include "viz/window/window.h"

#include <unistd.h>

static const cli_option options[] = {
    {"screenshot", 0, "FILE", CLI_TEXT(view_settings, output),
     .help = "draw one frame, save it as .png, .svg or .pdf, and exit; it needs no display"},
    {0},
};

static bool show_timeline(cli_context *cli, const view_options *view,
                          const ts_window_options *window, ts_error *error) {
    view_options *start = TS_COPY(cli->arena, view_options, view, 1);
    start->timeline.interactive = true;
    ts_provider provider;
    if (!view_catalogue_read(cli, start, cli->arena, &provider, error)) {
        return false;
    }
    cli_progress_clear();
    ts_arena *arena = ts_arena_child(cli->arena);
    ts_timeline *timeline = ts_timeline_new(arena, &provider, &start->timeline);
    bool shown = ts_window_show(arena, ts_timeline_scene(timeline), window, error) &&
                 view_judge(cli, timeline, error);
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
    ts_load_fonts();
    cli_guard_machine_file(cli, s->view.against_machine);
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
        "Opens a timeline of a schedule, with tiles down and cycles across, beside lists of the "
        "phases, causes and faults. Scroll to zoom, drag to pan, and click to select. The toolbar "
        "does the rest, and ? lists the keys. The window reloads when an input changes, and opens "
        "a file that is dropped on it.\n\n"
        "All selected phases are judged, and the window opens on the first fault. The exit status "
        "is 1 if any of them fails, as the files last were.",
    .examples = "tilesim view capture.json\n"
                "# Where do my compiler's rows go wrong?\n"
                "tilesim view capture.json --rows rows.json\n"
                "# One capture on two machines\n"
                "tilesim view capture.json --machine tdm-torus:8x8 --against-machine ipu21\n"
                "# Two policies on one time axis\n"
                "tilesim view capture.json --policy best --against stream-1024\n"
                "# The whole program, with its barriers\n"
                "tilesim view capture.json --program --arrivals arrivals.csv",
    VIEW_COMMAND_FIELDS,
    .options = options,
    .run = run,
};
