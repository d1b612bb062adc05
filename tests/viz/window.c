#include "tests/support/command.h"
#include "tests/viz/stage.h"
#include "viz/window/events.h"

#include <stdlib.h>

// SDL would call on the desktop's message buses, and leaves memory behind unless told to hang up.
static void leave_the_desktop_alone(void) {
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setenv("SDL_SHUTDOWN_DBUS_ON_QUIT", "1", 1);
}

TestSuite(window, .init = leave_the_desktop_alone);

Test(window, with_no_display_it_points_to_render, .timeout = 120) {
    test_run run =
        test_shell("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR -u SDL_VIDEODRIVER "
                   "tilesim view '%s'",
                   test_fixture("gemm-16.json"));
    ASSERT_REFUSED(run, "no display");
    ASSERT_CONTAINS(run.err, "tilesim render");
}

Test(window, takes_a_screenshot_under_the_dummy_driver, .timeout = 120) {
    ASSERT_EXIT(0, test_shell("SDL_VIDEODRIVER=dummy tilesim view - --size 800x500 --scale 2 "
                              "--screenshot shot.png < '%s'",
                              test_fixture("gemm-16.json")));
    cairo_surface_t *image = load_png("shot.png");
    cr_assert(cairo_image_surface_get_width(image) == 1600 &&
              cairo_image_surface_get_height(image) == 1000);
    cr_assert_eq(pixel_at(image, 4, 996), TS_PANEL, "the status line is there");
}

// The script clicks where a timeline of the same size, with no window, has the middle of a send.
Test(window, follows_real_keys_and_a_real_mouse, .timeout = 120) {
    stage *s = stage_small_started();
    ts_point send = stage_point(s, 0, 1, TS_TRACK_SENDS, 325);
    test_write("capture.csv", "phase,transfer,source,source_address,words,tile,address,width\n"
                              "3,0,0,0x60000 0x61000,100,2,0x90000,Word32\n"
                              "3,1,1,0x60000,50,4,0x90000,Word32\n"
                              "3,2,6,0x60000,200,2,0x91000,Paired64\n"
                              "3,2,6,0x60000,200,3,0x91000,Paired64\n"
                              "7,0,3,0x60000,10,0,0x90000,Word32\n");
    test_write("timing.csv", "phase,transfer,start\n3,0,100\n3,1,300\n3,2,500\n7,0,100\n");
    ASSERT_EXIT(0, test_shell("bash '%s' %.0f %.0f", test_source("tests/viz/drive.sh"), send.x,
                              send.y + ts_toolbar_height(1400)));

    ts_colour colour = ts_bar_styles[TS_BAR_SEND].colour;
    cr_assert_neq(pixel_at(load_png("tilesim-1.png"), send.x + 150, send.y + 8), colour);
    cr_assert_eq(pixel_at(load_png("tilesim-2.png"), send.x + 150, send.y + 8), colour,
                 "zoomed in");
    cr_assert_neq(pixel_at(load_png("tilesim-3.png"), send.x - 150, send.y + 8), colour, "dragged");
    cr_assert_eq(cairo_image_surface_get_width(load_png("tilesim-4.png")), 900, "resized");
    cr_assert_eq(cairo_image_surface_get_width(load_png("dense.png")), 1200, "at 192 dpi");
}

// The script gets its points from a timeline of the same size, with no window.
Test(window, leads_a_mouse_from_broken_rows_to_their_cause_and_sees_them_mended, .timeout = 120) {
    const char *capture = test_fixture("transformer-16.json");
    uint32_t tile = stage_write_rows();
    test_write("mine.json", test_read("broken.json"));
    stage *s = stage_open((stage_files){capture, .rows = test_scratch("mine.json")});
    ts_point points[] = {stage_line(s, TS_LIST_PHASES, 0),
                         stage_line(s, TS_LIST_PHASES, 2),
                         stage_line(s, TS_LIST_CAUSES, 0),
                         {0, 0}};
    const char *arguments = "";
    cr_assert(ts_toolbar_find(&s->shell.toolbar, test_arena(), "Quit", &points[3]));
    for (size_t i = 0; i < TS_COUNT(points); i++) {
        arguments = ts_format(test_arena(), "%s '%.0f %.0f'", arguments, points[i].x,
                              points[i].y + (i < 3 ? ts_toolbar_height(1400) : 0));
    }
    ASSERT_EXIT(0, test_shell("bash '%s' '%s' %u%s", test_source("tests/viz/mend.sh"), capture,
                              tile, arguments));
}

Test(window, passes_on_a_dropped_file_and_f5, .timeout = 120) {
    char path[] = "rows.json";
    ts_translator translator = {.units = 1};
    ts_event input;
    cr_assert(ts_translate_event(
        &translator, &(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = path}}, &input));
    cr_assert(input.kind == TS_EVENT_DROP && input.path == path);
    cr_assert(ts_translate_event(
        &translator, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = SDLK_F5}}, &input));
    cr_assert(input.kind == TS_EVENT_KEY && input.key == TS_KEY_F5);
}

Test(window, a_failure_in_any_phase_is_exit_1, .timeout = 120) {
    stage_write_rows();
    test_run run = TILESIM("view", test_fixture("transformer-16.json"), "--rows", "broken.json",
                           "--transfer", "0", "--screenshot", "x.png");
    ASSERT_CONTAINS(ASSERT_EXIT(1, run).err, "phase 2, broken.json: fail");
}

Test(window, a_screenshot_never_replaces_an_input, .timeout = 120) {
    test_write("capture.png", "source,source_address,words,tile,address\n0,0x60000,8,2,0x90000\n");
    ASSERT_REFUSED(TILESIM("view", "capture.png", "--screenshot", "capture.png"), "also an input");
}
