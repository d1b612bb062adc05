#include "tests/viz/stage.h"
#include "viz/draw/text.h"
#include "viz/draw/ticks.h"

static cairo_t *open_canvas(const char *name, ts_canvas **canvas) {
    ts_error error;
    cr_assert(ts_canvas_open(test_arena(), test_scratch(name), (ts_picture_size){200, 100, 1},
                             canvas, &error),
              "%s", error.message);
    return ts_canvas_context(*canvas);
}

static void draw_name(const char *file, const char *text) {
    ts_canvas *canvas;
    ts_error error;
    cairo_t *cr = open_canvas(file, &canvas);
    ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_INK, .max_width = 90}, 0, 10, text);
    ts_draw_paragraph(cr, (ts_font){.size = 12, .colour = TS_INK}, (ts_rect){0, 20, 90, 80}, text);
    ts_fill_rect(cr, (ts_rect){150, 50, 10, 10}, TS_BLUE);
    cr_assert(ts_canvas_commit(canvas, &error), "%s", error.message);
}

Test(draw, any_bytes_are_text_and_stay_in_their_width, .timeout = 120) {
    char long_name[5000] = {0};
    memset(long_name, 0xe9, sizeof long_name - 1);
    const char *names[] = {"caf\xe9.json", "\xef\xbf\xbe", "\xed\xa0\x80",
                           "a\tb\x1b[0m",  "\xf0\x9f",     "<b>&amp; and several words more</b>",
                           long_name};
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        draw_name("name.png", names[i]);
        cairo_surface_t *image = load_png("name.png");
        cr_assert_eq(pixel_at(image, 155, 55), TS_BLUE, "name %zu stopped the drawing", i);
        for (int y = 0; y < 100; y++) {
            for (int x = 93; x < 150; x++) {
                cr_assert_eq(pixel_at(image, x, y), TS_PAPER, "name %zu runs over", i);
            }
        }
    }
}

Test(draw, equal_pictures_are_equal_files, .timeout = 120) {
    const char *pairs[][2] = {{"a.svg", "b.svg"}, {"a.pdf", "b.pdf"}, {"a.png", "b.PNG"}};
    for (size_t i = 0; i < TS_COUNT(pairs); i++) {
        size_t sizes[2];
        draw_name(pairs[i][0], "tile");
        draw_name(pairs[i][1], "tile");
        const char *first = test_read_bytes(pairs[i][0], &sizes[0]);
        const char *second = test_read_bytes(pairs[i][1], &sizes[1]);
        cr_assert(sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0, "%s", pairs[i][0]);
    }
}

Test(draw, a_picture_that_fails_leaves_the_old_file, .timeout = 120) {
    ts_canvas *canvas;
    ts_error error;
    test_write("old.svg", "before");
    cairo_restore(open_canvas("old.svg", &canvas)); // with nothing saved, this is an error to cairo
    cr_assert_not(ts_canvas_commit(canvas, &error));
    ASSERT_CONTAINS(error.message, "old.svg: cannot draw");
    cr_assert_str_eq(test_read("old.svg"), "before");
}

Test(draw, a_line_from_far_outside_still_shows, .timeout = 120) {
    ts_canvas *canvas;
    ts_error error;
    cairo_t *cr = open_canvas("line.png", &canvas);
    ts_use_colour(cr, TS_BLUE);
    cairo_set_line_width(cr, 4);
    ts_draw_line_within(cr, (ts_rect){0, 0, 200, 100}, (ts_point){-1e11, 50}, (ts_point){1e11, 50});
    cr_assert(ts_canvas_commit(canvas, &error));
    cr_assert_eq(pixel_at(load_png("line.png"), 100, 50), TS_BLUE);
}

Test(draw, ticks_are_round_whole_and_apart, .timeout = 120) {
    ts_ticks ticks = ts_ticks_between(130, 17400, 1000, 80);
    cr_assert(ticks.first == 2000 && ticks.step == 2000 && ticks.count == 8);
    ticks = ts_ticks_between(9.5, 12.5, 1000, 80);
    cr_assert(ticks.first == 10 && ticks.step == 1 && ticks.count == 3);
    cr_assert_eq(ts_ticks_between(0.2, 0.7, 1000, 80).count, 0);
}

Test(axis, stays_within_its_range_and_its_closest_zoom, .timeout = 120) {
    ts_axis axis = {.max_size = 50};
    ts_axis_reshape(&axis, 1000, 20, 500);
    cr_assert(axis.start == 0 && axis.span == 1000);
    ts_axis_zoom(&axis, 1e9, 270);
    cr_assert(axis.span == 10 && axis.start == 495);
    ts_axis_pan(&axis, 1e9);
    cr_assert_eq(ts_axis_end(&axis), 1000);
    ts_axis_reshape(&axis, 2000, 20, 500);
    cr_assert_eq(axis.start, 990, "a part stays in view when the range grows");
    ts_axis_zoom(&axis, 1e-9, 20);
    ts_axis_reshape(&axis, 4000, 20, 500);
    cr_assert_eq(axis.span, 4000, "the whole stays the whole");
}
