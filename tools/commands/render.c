#include "sim/base/text.h"
#include "tools/cli/paths.h"
#include "tools/view/catalogue.h"
#include "tools/view/command.h"
#include "viz/timeline/perfetto.h"

#include <string.h>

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
    uint32_t drawn, skipped, first_phase;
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

static bool add_phase(cli_context *cli, ts_arena *arena, const ts_provider *provider,
                      const ts_timeline_options *start, target *out, ts_error *error) {
    if (out->one_page && out->drawn > 0) {
        out->skipped++;
        return true;
    }
    ts_timeline *timeline = ts_timeline_new(arena, provider, start);
    ts_scene scene = ts_timeline_scene(timeline);
    scene.type->resize(scene.state, out->size.width, out->size.height);
    if (!ts_scene_check(scene, true, error)) {
        return false;
    }
    if (out->trace) {
        ts_perfetto_add(out->trace, ts_timeline_view(timeline), start->top, start->cycles);
    } else {
        draw_page(out, scene);
    }
    out->first_phase = provider->phase_numbers[0];
    view_judge(cli, ts_timeline_view(timeline));
    return true;
}

// Only one phase is in memory at a time.
static bool add_phases(cli_context *cli, const view_options *view, target *out, ts_error *error) {
    view_catalogue *catalogue;
    ts_provider provider = {.phase_count = 1};
    bool good = view_catalogue_open(cli, view, &catalogue, error);
    while (good && provider.phase_count > 0) {
        ts_arena *arena = ts_arena_child(cli->arena);
        good = view_catalogue_read(catalogue, arena, 1, &provider, error) &&
               (provider.phase_count == 0 ||
                add_phase(cli, arena, &provider, &view->timeline, out, error));
        ts_arena_free(arena);
    }
    return good;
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
    if (!cli_check_output(cli, s->output, error) || !open_target(cli, s, &out, error)) {
        return false;
    }
    if (program_timeline_wanted(cli)) {
        return draw_program(cli, s, &out, error);
    }
    if (!add_phases(cli, &s->view, &out, error)) {
        return false;
    }
    if (out.skipped > 0) {
        cli_note("drew phase %u, and not the %u other%s: choose with --phase, or get them all in "
                 "a .pdf",
                 out.first_phase, out.skipped, ts_plural(out.skipped));
    }
    return out.trace ? ts_perfetto_commit(out.trace, error) : ts_canvas_commit(out.canvas, error);
}

const cli_command cli_render = {
    .name = "render",
    .usage = "CAPTURE -o FILE",
    .summary = "draw the timeline in a file, or write a trace",
    .description =
        "Draws what `tilesim view` shows, at 1600x1000 unless --size says otherwise. A .png or an "
        ".svg has the first of the selected phases, and a .pdf has a page for each.\n\n"
        "A .json file is a Chrome trace of the selected phases for Perfetto, with flows from "
        "senders to receivers. One microsecond in it stands for one cycle.\n\n"
        "A schedule that fails is drawn all the same, and the exit status is 1.",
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
