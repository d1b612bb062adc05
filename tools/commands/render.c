#include "sim/base/text.h"
#include "tools/cli/machine.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/view/catalogue.h"
#include "tools/view/command.h"
#include "tools/view/verdicts.h"
#include "viz/draw/text.h"
#include "viz/timeline/perfetto.h"

#include <string.h>

enum {
    LARGE_TRACE_BYTES = 100000000
};

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(view_settings, output), .required = true,
     .help = "a .png, .svg or .pdf picture, or a .json trace for Perfetto"},
    {0},
};

// Exactly one of the canvas and the trace is set.
typedef struct {
    ts_canvas *canvas;
    ts_perfetto *trace;
    ts_picture_size size;
    bool one_page;
    uint32_t drawn;
} target;

static bool open_target(cli_context *cli, const view_settings *s, target *out, ts_error *error) {
    *out = (target){.size = s->view.size};
    if (out->size.width == 0) {
        out->size.width = 1600;
        out->size.height = 1000;
    }
    if (ts_path_has_extension(s->output, ".json") || strcmp(s->output, "-") == 0) {
        return ts_perfetto_open(cli->arena, s->output, &out->trace, error);
    }
    ts_picture_format format;
    if (!ts_picture_format_of(s->output, &format, error)) {
        return TS_FAIL(error, "%s: the name must end in .png, .svg, .pdf or .json", s->output);
    }
    out->one_page = format != TS_PICTURE_PDF;
    return ts_canvas_open(cli->arena, s->output, out->size, &out->canvas, error);
}

static void draw_page(target *out, ts_scene scene) {
    cairo_t *cr = ts_canvas_context(out->canvas);
    if (out->drawn++ > 0) {
        cairo_show_page(cr);
    }
    scene.type->draw(scene.state, cr);
}

static void add_view(target *out, ts_timeline *timeline, const ts_timeline_options *start) {
    if (out->trace) {
        ts_perfetto_add(out->trace, ts_timeline_view(timeline), start->top, start->cycles);
    } else {
        draw_page(out, ts_timeline_scene(timeline));
    }
}

// A single picture is of the phase that the timeline opens on.
static bool add_phases(cli_context *cli, const view_options *view, target *out, ts_error *error) {
    ts_provider provider;
    if (!view_catalogue_read(cli, view, cli->arena, &provider, error)) {
        return false;
    }
    ts_timeline *timeline = ts_timeline_new(ts_arena_child(cli->arena), &provider, &view->timeline);
    const ts_view *shown = ts_timeline_view(timeline);
    ts_scene scene = ts_timeline_scene(timeline);
    scene.type->resize(scene.state, out->size.width, out->size.height);
    if (!ts_scene_check(scene, true, error)) {
        return false;
    }
    for (uint32_t i = 0; i < provider.phase_count && !out->one_page; i++) {
        if (i != shown->phase_index && !ts_timeline_show_phase(timeline, i, error)) {
            return false;
        }
        add_view(out, timeline, &view->timeline);
        cli_progress((i + 1.0) / provider.phase_count, "drawing the phases");
    }
    if (out->one_page) {
        add_view(out, timeline, &view->timeline);
    }
    if (out->one_page && provider.phase_count > 1) {
        cli_note("drew phase %u, and not the %u other%s: choose with --phase, or get them all in "
                 "a .pdf",
                 provider.phase_numbers[shown->phase_index], provider.phase_count - 1,
                 ts_plural(provider.phase_count - 1));
    }
    return view_judge(cli, timeline, error);
}

static bool draw_program(cli_context *cli, const view_settings *s, target *out, ts_error *error) {
    if (out->trace) {
        return TS_FAIL(error, "%s: the program timeline is a .png, .svg or .pdf", s->output);
    }
    ts_scene scene;
    if (!program_timeline_open(cli, &s->planning, &s->view, &scene, error)) {
        return false;
    }
    if (!scene.type) {
        return true;
    }
    scene.type->resize(scene.state, out->size.width, out->size.height);
    draw_page(out, scene);
    return ts_canvas_commit(out->canvas, error);
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const view_settings *s = given;
    target out;
    ts_load_fonts();
    cli_guard_machine_file(cli, s->view.against_machine);
    if (!cli_check_output(cli, s->output, error) || !open_target(cli, s, &out, error)) {
        return false;
    }
    if (program_timeline_wanted(cli)) {
        return draw_program(cli, s, &out, error);
    }
    if (!add_phases(cli, &s->view, &out, error)) {
        return false;
    }
    if (out.trace && ts_perfetto_size(out.trace) > LARGE_TRACE_BYTES) {
        cli_note("the trace has %s MB, which Perfetto may be slow to open: narrow it with --phase, "
                 "--cycles, --tile, or --sort load --top N",
                 TS_THOUSANDS(ts_perfetto_size(out.trace) / 1000000));
    }
    return out.trace ? ts_perfetto_commit(out.trace, error) : ts_canvas_commit(out.canvas, error);
}

const cli_command cli_render = {
    .name = "render",
    .usage = "CAPTURE -o FILE",
    .summary = "draw the timeline in a file, or write a trace",
    .description =
        "Draws what `tilesim view` shows, at 1600x1000 unless --size says otherwise. A .png or an "
        ".svg has the first of the selected phases, or with --fault the first that fails, and a "
        ".pdf has a page for each.\n\n"
        "A .json file is a Chrome trace of the selected phases for Perfetto, with flows from "
        "senders to receivers. One microsecond in it stands for one cycle.\n\n"
        "All selected phases are judged. One that fails is drawn all the same, and the exit status "
        "is 1.",
    .examples = "tilesim render capture.json --phase 3 -o phase3.png\n"
                "# The 40 busiest tiles, and what sets the length\n"
                "tilesim render capture.json --sort load --top 40 --chain -o busiest.svg\n"
                "# A part of the phase, for Perfetto\n"
                "tilesim render capture.json --phase 3 --tile 0-63 --cycles 0-5000 -o trace.json\n"
                "# The whole program, as it was planned\n"
                "tilesim render capture.json --program --rows rows.json -o program.png",
    VIEW_COMMAND_FIELDS,
    .options = options,
    .run = run,
};
