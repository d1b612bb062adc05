#include "viz/program/scene.h"
#include "tests/support/files.h"
#include "viz/program/bands.h"

static const uint32_t none[2] = {0};
static const uint32_t computing[] = {300, 100};
static const uint32_t patching[] = {0, 2};
static const uint32_t rows[] = {430, 200};

// A run of the first phase lasts 1,000 cycles, and one of the last 700. The second never runs.
static ts_scene scene_of(uint32_t first_runs) {
    ts_program_phase *phases = TS_NEW(test_arena(), ts_program_phase, 3);
    for (uint32_t p = 0; p < 3; p++) {
        phases[p] = (ts_program_phase){.number = 10 + p,
                                       .schedule = "automatic",
                                       .runs = p ? p - 1 : first_runs,
                                       .compute_cycles = p ? none : computing,
                                       .patch_words = p ? none : patching,
                                       .row_cycles = rows};
    }
    ts_program *program = TS_NEW(test_arena(), ts_program, 1);
    *program = (ts_program){
        .machine = test_machine(), .tile_count = 2, .phase_count = 3, .phases = phases};
    ts_error error;
    cr_assert(ts_program_time(program, &error));
    ts_scene scene = ts_program_scene(test_arena(), program, "title", "note");
    scene.type->resize(scene.state, 900, 500);
    return scene;
}

static ts_point point_of(ts_scene scene, double cycle, uint32_t tile) {
    const ts_program_view *view = scene.state;
    return (ts_point){ts_axis_position(&view->cycles, cycle),
                      ts_axis_position(&view->tiles, tile + 0.25)};
}

static ts_colour colour_at(ts_scene scene, double cycle, uint32_t tile) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 900, 500);
    cairo_t *cr = cairo_create(image);
    scene.type->draw(scene.state, cr);
    cr_assert_eq(cairo_status(cr), CAIRO_STATUS_SUCCESS);
    ts_point at = point_of(scene, cycle, tile);
    const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
    ts_colour colour = pixels[(int)at.y * 900 + (int)at.x] & 0xffffff;
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return colour;
}

Test(program_scene, each_activity_is_drawn_where_it_happens, .timeout = 240) {
    ts_scene scene = scene_of(2);
    cr_assert_eq(colour_at(scene, 1250, 0), ts_activity_colour(TS_ACTIVITY_COMPUTE));
    cr_assert_eq(colour_at(scene, 1150, 1), ts_activity_colour(TS_ACTIVITY_PATCHING));
    cr_assert_eq(colour_at(scene, 1250, 1), ts_activity_colour(TS_ACTIVITY_WAITING));
    cr_assert_eq(colour_at(scene, 1400, 1), ts_activity_colour(TS_ACTIVITY_SYNC));
    cr_assert_eq(colour_at(scene, 1900, 0), ts_activity_colour(TS_ACTIVITY_EXCHANGE));
    cr_assert_eq(colour_at(scene, 1900, 1), TS_ROW_ENDED_COLOUR);
}

Test(program_scene, many_runs_in_a_pixel_are_mixed, .timeout = 240) {
    // Tile 0 computes for 30% of a run, syncs for 27% and exchanges for 43%.
    double red = 0.30 * (TS_GREEN >> 16) + 0.27 * (TS_PURPLE >> 16) + 0.43 * (TS_BLUE >> 16);
    cr_assert_float_eq(colour_at(scene_of(1000000000), 5e11, 0) >> 16, red, 1);
}

static void press(ts_scene scene, int key) {
    cr_assert(scene.type->handle(scene.state, &(ts_event){.kind = TS_EVENT_KEY, .key = key}));
}

Test(program_scene, zooms_about_the_pointer_and_steps_through_phases, .timeout = 240) {
    ts_scene scene = scene_of(2);
    const ts_program_view *view = scene.state;
    ts_point at = point_of(scene, 1500, 1);
    cr_assert_eq(colour_at(scene, 1700, 1), TS_BLUE);
    scene.type->handle(scene.state, &(ts_event){.kind = TS_EVENT_WHEEL, .at = at, .wheel.y = 4});
    cr_assert_lt(view->cycles.span, 1000);
    cr_assert_float_eq(point_of(scene, 1500, 1).x, at.x, 1e-6);
    cr_assert_eq(colour_at(scene, 1700, 1), TS_BLUE);
    ts_program_hit hit;
    cr_assert(ts_program_hit_at(view, at, &hit));
    cr_assert(hit.phase->number == 10 && hit.run == 1 && hit.tile == 1);
    cr_assert_not(ts_program_hit_at(view, (ts_point){1, 1}, &hit));

    press(scene, TS_KEY_PAGE_DOWN);
    cr_assert(ts_program_hit_at(view, at, &hit) && hit.phase->number == 12);
    press(scene, TS_KEY_HOME);
    cr_assert_eq(view->cycles.span, 2700);
}
