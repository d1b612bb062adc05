#include "tests/viz/stage.h"
#include "viz/timeline/picture.h"

#include <math.h>

static ts_colour colour_at(const stage *s, cairo_surface_t *image, uint32_t tile, ts_track track,
                           uint32_t cycle) {
    ts_point at = stage_point(s, 0, tile, track, cycle);
    return pixel_at(image, at.x * s->shell.size.scale, at.y * s->shell.size.scale);
}

static void check_kinds(double scale) {
    stage *s = stage_small();
    s->size = (ts_picture_size){1400, 900, scale};
    stage_start(s);
    cairo_surface_t *image = stage_draw(s);
    const struct {
        uint32_t tile;
        ts_track track;
        uint32_t cycle;
        ts_colour colour;
    } probes[] = {
        {0, TS_TRACK_SENDS, 195, ts_bar_styles[TS_BAR_SEND].colour},
        {1, TS_TRACK_SENDS, 347, ts_bar_styles[TS_BAR_MULTICAST_SEND].colour},
        {6, TS_TRACK_SENDS, 595, ts_bar_styles[TS_BAR_PAIRED_SEND].colour},
        {7, TS_TRACK_LENDS, 595, ts_bar_styles[TS_BAR_LEND].colour},
        {2, TS_TRACK_WRITES, stage_arrival(0, 2, 195), ts_bar_styles[TS_BAR_RECEIVE].colour},
        {4, TS_TRACK_WRITES, stage_arrival(1, 4, 347),
         ts_bar_styles[TS_BAR_MULTICAST_RECEIVE].colour},
        {3, TS_TRACK_WRITES, stage_arrival(6, 3, 595), ts_bar_styles[TS_BAR_PAIRED_RECEIVE].colour},
        {1, TS_TRACK_SENDS, 270, TS_PAPER},
        {1, TS_TRACK_SENDS, 470, TS_ENDED_COLOUR},
    };
    for (size_t i = 0; i < TS_COUNT(probes); i++) {
        cr_expect_eq(colour_at(s, image, probes[i].tile, probes[i].track, probes[i].cycle),
                     probes[i].colour, "probe %zu at scale %g", i, scale);
    }
}

Test(pixels, each_kind_of_traffic_has_its_colour_at_any_scale, .timeout = 120) {
    check_kinds(1);
    check_kinds(1.5);
    check_kinds(2);
}

// How much bluer than red the bluest pixel next to a point is. The ground is all but grey.
static int blueness_near(cairo_surface_t *image, ts_point at) {
    int most = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            ts_colour colour = pixel_at(image, at.x + dx, at.y + dy);
            most = TS_MAX(most, (int)(colour & 0xff) - (int)(colour >> 16));
        }
    }
    return most;
}

// Each is a ten-thousandth of a pixel wide and less than half a pixel tall.
Test(pixels, no_single_word_aliases_away, .timeout = 120) {
    enum {
        WORDS = 150
    };
    stage *s = stage_new();
    uint32_t *starts = TS_NEW(test_arena(), uint32_t, WORDS);
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t i = 0; i < WORDS; i++) {
        ts_phase_add_unicast(&builder, i * (TS_MAX_TILES - 1) / (WORDS - 1), SOURCE, 1, 705,
                             DESTINATION + 4 * i);
        starts[i] = 100000 + i * 60013;
    }
    s->phases[0] = ts_phase_end(&builder);
    s->starts = starts;
    stage_start(s);
    stage_type(s, "t1\n0v"); // going to an idle tile shows them all
    stage_key(s, TS_KEY_ESCAPE);
    cr_assert_eq(s->view->place_count, TS_MAX_TILES);
    cairo_surface_t *image = stage_draw(s);
    for (uint32_t i = 0; i < WORDS; i++) {
        ts_point at =
            stage_point(s, 0, s->phases[0].transfers[i].source, TS_TRACK_SENDS, starts[i]);
        cr_assert_gt(blueness_near(image, at), 30, "word %u", i);
        cr_assert_lt(blueness_near(image, (ts_point){at.x + 5, at.y}), 15, "beside word %u", i);
    }
}

Test(pixels, denser_traffic_is_darker, .timeout = 120) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t tile = 0; tile < 400; tile += tile < 200 ? 1 : 2) {
        ts_phase_add_unicast(&builder, tile, SOURCE, 4000, 1000 + tile, DESTINATION);
    }
    s->phases[0] = ts_phase_end(&builder);
    stage_start(s);
    cairo_surface_t *image = stage_draw(s);
    ts_colour half = colour_at(s, image, 300, TS_TRACK_SENDS, 2222);
    cr_assert_eq(colour_at(s, image, 100, TS_TRACK_SENDS, 2222), ts_bar_styles[TS_BAR_SEND].colour);
    cr_assert(half >> 16 > ts_bar_styles[TS_BAR_SEND].colour >> 16 && half >> 16 < 0xe0, "%06x",
              half);
}

// Tiles 0-399 send unicasts round a ring, and tiles 400-799 multicasts, each two in a row.
static stage *stage_rings(void) {
    stage *s = stage_new();
    uint32_t *starts = TS_NEW(test_arena(), uint32_t, 1600);
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t i = 0; i < 1600; i++) {
        uint32_t tile = i / 2;
        uint32_t offset = i % 2 * 0x4000;
        uint32_t next = tile / 400 * 400 + (tile + 2) % 400;
        ts_phase_add_unicast(&builder, tile, SOURCE + offset, 2000, next, DESTINATION + offset);
        if (tile >= 400) {
            ts_phase_add_destination(&builder, tile + 400, DESTINATION + offset);
        }
        starts[i] = 100 + i % 2 * 2000;
    }
    s->phases[0] = ts_phase_end(&builder);
    s->starts = starts;
    return s;
}

Test(pixels, thin_tiles_that_send_and_receive_show_their_traffic, .timeout = 120) {
    stage *s = stage_rings();
    stage_start(s);
    cairo_surface_t *image = stage_draw(s);
    cr_expect_eq(colour_at(s, image, 200, TS_TRACK_SENDS, 1111), TS_BOTH_UNICAST);
    cr_expect_eq(colour_at(s, image, 600, TS_TRACK_SENDS, 1111), TS_BOTH_MULTICAST);
}

Test(pixels, a_seam_parts_the_bars_of_thin_tiles, .timeout = 120) {
    stage *s = stage_rings();
    stage_start(s);
    cairo_surface_t *image = stage_draw(s);
    ts_point at = stage_point(s, 0, 1000, TS_TRACK_WRITES, stage_arrival(600, 1000, 2100));
    ts_colour plain = ts_bar_styles[TS_BAR_MULTICAST_RECEIVE].colour;
    cr_expect_eq(pixel_at(image, at.x - 8, at.y), plain);
    uint32_t bluest = 0;
    for (int dx = -1; dx <= 1; dx++) {
        bluest = TS_MAX(bluest, pixel_at(image, at.x + dx, at.y) & 0xff);
    }
    cr_expect_gt(bluest, (plain & 0xff) + 10);
}

// At some heights, a tile's bottom and the next one's top round to different lines.
Test(pixels, every_line_of_a_plot_is_painted, .timeout = 120) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 20);
    ts_phase_add_unicast(&builder, 0, SOURCE, 100, 2, DESTINATION);
    s->phases[0] = ts_phase_end(&builder);
    stage_start(s);
    for (int height = 400; height < 480; height++) {
        ts_shell_resize(&s->shell, (ts_picture_size){300, height, 1});
        cairo_surface_t *image = stage_draw(s);
        ts_rect plot = s->view->layout.panes[0].plot;
        for (int y = 0; y < (int)plot.height; y++) {
            cr_assert_neq(pixel_at(image, plot.x + 2, plot.y + y), 0, "line %d of %d", y, height);
        }
    }
}

Test(pixels, a_selection_links_the_sender_to_each_receiver, .timeout = 120) {
    stage *s = stage_small_started();
    stage_click(s, stage_point(s, 0, 1, TS_TRACK_SENDS, 347));
    cairo_surface_t *image = stage_draw(s);
    for (uint32_t tile = 4; tile <= 6; tile++) {
        ts_point before = stage_point(s, 0, tile, TS_TRACK_WRITES, 305);
        cr_assert(pixel_at(image, before.x, round(before.y - 0.5)) == TS_INK, "tile %u", tile);
    }
    cr_assert_neq(colour_at(s, image, 0, TS_TRACK_SENDS, 195), ts_bar_styles[TS_BAR_SEND].colour,
                  "the rest is faded");
}

Test(pixels, a_kept_image_is_dropped_when_the_view_changes, .timeout = 120) {
    stage *s = stage_small_started();
    const char *changes[] = {"o", "v", "x", "d"};
    for (size_t i = 0; i < TS_COUNT(changes); i++) {
        stage_type(s, "0");
        stage_draw(s);
        stage_type(s, changes[i]);
        cr_assert_eq(colour_at(s, stage_draw(s), 1, TS_TRACK_SENDS, 348),
                     ts_bar_styles[TS_BAR_MULTICAST_SEND].colour, "after %s", changes[i]);
    }
}

Test(pixels, a_still_picture_needs_only_a_schedule, .timeout = 120) {
    ts_shown_schedule schedule = stage_small_started()->view->panes[0]->schedule;
    ts_error error;
    for (int i = 0; i < 2; i++) {
        cr_assert(ts_timeline_picture(test_arena(), &schedule, "", test_scratch("still.png"),
                                      (ts_picture_size){700, 300, 2}, &error),
                  "%s", error.message);
        cr_assert_eq(cairo_image_surface_get_height(load_png("still.png")), 600);
        schedule.rows = NULL;
    }
}

Test(pixels, under_the_chain_busy_tiles_keep_a_colour, .timeout = 120) {
    stage *s = stage_rings();
    stage_start(s);
    stage_type(s, "c");
    ts_point at = stage_point(s, 0, 200, TS_TRACK_SENDS, 1111);
    cr_assert_gt(blueness_near(stage_draw(s), at), 40,
                 "a tile that sends and receives is not grey");
    cr_assert_neq(pixel_at(stage_draw(s), at.x, at.y), TS_BOTH_UNICAST, "but it is faded");
}

Test(pixels, a_tooltip_never_covers_the_panel, .timeout = 120) {
    stage *s = stage_small_started();
    stage_type(s, "j300\n");
    cairo_surface_t *before = stage_draw(s);
    ts_point at = {ts_rect_right(s->view->layout.panes[0].plot) - 20, 300};
    stage_mouse(s, TS_EVENT_MOVE, at);
    cairo_surface_t *after = stage_draw(s);
    uint32_t changed[2] = {0};
    for (int y = 0; y < 800; y++) {
        for (int x = 0; x < 1400; x++) {
            changed[x >= s->view->layout.panel.x] +=
                pixel_at(before, x, y) != pixel_at(after, x, y);
        }
    }
    cr_assert(changed[0] > 1000 && changed[1] == 0, "%u and %u pixels", changed[0], changed[1]);
}
