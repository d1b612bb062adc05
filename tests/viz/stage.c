#include "tests/viz/stage.h"

#include "sched/bound.h"
#include "sim/fabric/replay.h"
#include "tests/support/command.h"
#include "tools/view/catalogue.h"
#include "viz/timeline/notes.h"
#include "viz/timeline/scroll.h"

#include <unistd.h>

static bool schedule_timed(const stage *s, ts_arena *arena, ts_schedule *schedule,
                           ts_error *error) {
    const ts_phase *phase = &s->phases[0];
    ts_piece *pieces = TS_NEW(arena, ts_piece, phase->transfer_count);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        pieces[i] = (ts_piece){.transfer = i,
                               .words = phase->transfers[i].words,
                               .width = phase->transfers[i].width,
                               .start = s->starts[i]};
    }
    return ts_schedule_timed(arena, test_machine(), phase, pieces, phase->transfer_count, schedule,
                             error);
}

static bool load(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                 ts_shown_schedule *shown, ts_error *error) {
    stage *s = context;
    const ts_phase *phase = &s->phases[request->phase_index];
    const char *name = pane > 0 ? s->against : request->policy;
    bool own = name[0] == '\0';
    ts_schedule *schedule = TS_NEW(arena, ts_schedule, 1);
    ts_policy policy;
    s->loads += !request->verdict_only;
    while (s->hold && strcmp(name, "stream-64") == 0) {
        usleep(1000);
    }
    if (own && s->starts && request->phase_index == 0
            ? !schedule_timed(s, arena, schedule, error)
            : !ts_policy_find(arena, own ? "automatic" : name, &policy, error) ||
                  !ts_schedule_policy(arena, test_machine(), phase, &policy, schedule, error)) {
        return false;
    }
    if (own && s->tamper) {
        s->tamper(arena, &schedule->rows);
    }
    *shown = (ts_shown_schedule){
        .name = ts_format(arena, "%s", own ? "own" : name),
        .machine = test_machine(),
        .phase = phase,
        .rows = &schedule->rows,
        .lower_bound = ts_lower_bound(arena, test_machine(), phase, TS_WIDTHS_CAPTURED).cycles,
    };
    return ts_replay(arena, test_machine(), phase, shown->rows, NULL, &shown->verdict, error);
}

static void settle(stage *s) {
    ts_error error;
    cr_assert(ts_scene_check(s->shell.scene, true, &error), "%s", error.message);
}

static void show(stage *s) {
    ts_timeline_options options = TS_TIMELINE_DEFAULTS;
    options.interactive = true;
    s->timeline = ts_timeline_new(ts_arena_child(test_arena()), &s->provider, &options);
    s->view = ts_timeline_view(s->timeline);
    s->shell = (ts_shell){.arena = test_arena(), .scene = ts_timeline_scene(s->timeline)};
    ts_shell_resize(&s->shell, s->size.width > 0 ? s->size : (ts_picture_size){1400, 900, 1});
    settle(s);
}

stage *stage_open(stage_files files) {
    stage *s = stage_new();
    cli_context *cli = TS_NEW(test_arena(), cli_context, 1);
    view_options *options = TS_NEW(test_arena(), view_options, 1);
    ts_error error;
    cli->arena = test_arena();
    cli->machine = *test_machine();
    cli->machine_spec = files.machine;
    cli->source.rows = files.rows;
    cli->threads = 2;
    options->samples = files.samples;
    *TS_PUSH(cli->arena, &cli->operands) = files.capture;
    cr_assert(view_catalogue_read(cli, options, test_arena(), &s->provider, &error), "%s",
              error.message);
    show(s);
    return s;
}

uint32_t stage_write_rows(void) {
    ASSERT_EXIT(0, TILESIM("schedule", test_fixture("transformer-16.json"), "-o", "rows.json"));
    const char *rows = test_read("rows.json");
    const char *row = strstr(strstr(rows, "\"phase\":2,"), "\"tile\":13,");
    test_write("broken.json",
               ts_format(test_arena(), "%.*s\"incoming_base\":8,%s", (int)(row - rows), rows, row));
    return 13;
}

stage *stage_new(void) {
    return TS_NEW(test_arena(), stage, 1);
}

void stage_start(stage *s) {
    static const char *const policies[] = {"combined", "stream-64"};
    for (uint32_t i = 0; i < STAGE_PHASES; i++) {
        s->numbers[i] = s->phases[i].number;
    }
    s->provider = (ts_provider){
        .title = "stage",
        .names = {"own", s->against},
        .threads = 1,
        .pane_count = s->against ? 2 : 1,
        .phase_count = s->phases[1].tile_count > 0 ? 2 : 1,
        .phase_numbers = s->numbers,
        .policy_count = TS_COUNT(policies),
        .policies = policies,
        .load = load,
        .context = s,
    };
    (void)test_machine(); // before another thread asks for it
    show(s);
}

stage *stage_small(void) {
    static const uint32_t starts[] = {100, 300, 500};
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 3, 8);
    ts_phase_add_unicast(&builder, 0, SOURCE, 100, 2, DESTINATION);
    ts_phase_add_source_address(&builder, SOURCE + 0x1000);
    ts_phase_add_unicast(&builder, 1, SOURCE, 50, 4, DESTINATION);
    ts_phase_add_destination(&builder, 5, DESTINATION + 0x100);
    ts_phase_add_destination(&builder, 6, DESTINATION + 0x200);
    ts_phase_add_transfer(&builder, 6, 200, TS_PAIRED);
    ts_phase_add_source_address(&builder, SOURCE);
    ts_phase_add_destination(&builder, 2, DESTINATION + 0x1000);
    ts_phase_add_destination(&builder, 3, DESTINATION + 0x1000);
    s->phases[0] = ts_phase_end(&builder);
    s->starts = starts;

    builder = ts_phase_begin(test_arena(), 7, 8);
    ts_phase_add_unicast(&builder, 3, SOURCE, 10, 0, DESTINATION);
    s->phases[1] = ts_phase_end(&builder);
    return s;
}

stage *stage_small_started(void) {
    stage *s = stage_small();
    stage_start(s);
    cr_assert_eq(s->view->panes[0]->schedule.verdict.status, TS_PASS);
    return s;
}

void stage_key(stage *s, int key) {
    ts_shell_handle(&s->shell, &(ts_event){.kind = TS_EVENT_KEY, .key = key});
    settle(s);
}

void stage_type(stage *s, const char *keys) {
    for (; *keys; keys++) {
        stage_key(s, *keys == '\n' ? TS_KEY_ENTER : *keys);
    }
}

void stage_mouse(stage *s, ts_event_kind kind, ts_point at) {
    stage_send(s, (ts_event){.kind = kind, .at = at});
}

void stage_click(stage *s, ts_point at) {
    stage_mouse(s, TS_EVENT_PRESS, at);
    stage_mouse(s, TS_EVENT_RELEASE, at);
}

void stage_drag(stage *s, ts_point from, ts_point to) {
    stage_mouse(s, TS_EVENT_PRESS, from);
    stage_mouse(s, TS_EVENT_MOVE, to);
    stage_mouse(s, TS_EVENT_RELEASE, to);
}

void stage_send(stage *s, ts_event event) {
    event.at.y += ts_toolbar_height(s->shell.size.width);
    ts_shell_handle(&s->shell, &event);
    if (!s->hold) {
        settle(s);
    }
}

void stage_press(stage *s, const char *label) {
    ts_point at;
    cr_assert(ts_toolbar_find(&s->shell.toolbar, test_arena(), label, &at), "no button %s", label);
    stage_click(s, (ts_point){at.x, at.y - ts_toolbar_height(s->shell.size.width)});
}

ts_point stage_line(const stage *s, ts_list_kind list, uint32_t line) {
    ts_rect rect = ts_list_line_rect(s->view, list, line);
    return (ts_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

const char *stage_diagnosis(const stage *s) {
    const char *text = "";
    for (uint32_t i = 0; i < s->view->diagnosis.lines.count; i++) {
        text = ts_format(test_arena(), "%s%s\n", text, s->view->diagnosis.lines.items[i].text);
    }
    return text;
}

const char *stage_title(const stage *s) {
    char title[256];
    s->shell.scene.type->title(s->shell.scene.state, title, sizeof title);
    return ts_format(test_arena(), "%s", title);
}

ts_point stage_point(const stage *s, uint32_t pane, uint32_t tile, ts_track track, uint32_t cycle) {
    ts_rect rect = ts_view_band_rect(s->view, pane, tile, ts_view_bands(s->view).tracks[track],
                                     cycle, cycle + 1);
    return (ts_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

uint32_t stage_arrival(uint32_t sender, uint32_t receiver, uint32_t cycle) {
    ts_route route = ts_route_between(test_machine(), sender, receiver);
    return cycle + (uint32_t)(route.mux_delay + route.write_delay);
}

static const char *join_notes(ts_notes notes) {
    const char *text = "";
    for (uint32_t i = 0; i < notes.count; i++) {
        text = ts_format(test_arena(), "%s%s%s\n", text,
                         notes.items[i].style == TS_NOTE_CURRENT_CODE ? "> " : "",
                         notes.items[i].text);
    }
    return text;
}

const char *stage_panel(const stage *s) {
    return join_notes(ts_panel_notes(test_arena(), s->view));
}

const char *stage_tooltip(const stage *s, ts_point at) {
    ts_hit hit = ts_view_hit(s->view, at);
    return join_notes(ts_hover_notes(test_arena(), s->view, &hit));
}

static void release_surface(void *surface) {
    cairo_surface_destroy(surface);
}

cairo_surface_t *stage_draw(const stage *s) {
    ts_picture_size size = s->shell.size;
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(size.width * size.scale), (int)(size.height * size.scale));
    ts_arena_defer(test_arena(), release_surface, image);
    cairo_surface_set_device_scale(image, size.scale, size.scale);
    cairo_t *cr = ts_context_create(image);
    cairo_translate(cr, 0, -ts_toolbar_height(size.width));
    ts_shell_draw(&s->shell, cr);
    cr_assert_eq(cairo_status(cr), CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return image;
}

ts_colour pixel_at(cairo_surface_t *image, double x, double y) {
    const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
    return pixels[(size_t)y * cairo_image_surface_get_width(image) + (size_t)x] & 0xffffff;
}

cairo_surface_t *load_png(const char *name) {
    cairo_surface_t *image = cairo_image_surface_create_from_png(test_scratch(name));
    ts_arena_defer(test_arena(), release_surface, image);
    cr_assert_eq(cairo_surface_status(image), CAIRO_STATUS_SUCCESS, "%s is no PNG", name);
    return image;
}
