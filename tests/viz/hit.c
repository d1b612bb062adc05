#include "tests/viz/stage.h"

static ts_hit hit_at(const stage *s, uint32_t tile, ts_track track, uint32_t cycle) {
    return ts_view_hit(s->view, stage_point(s, 0, tile, track, cycle));
}

Test(hit, finds_each_end_of_a_transfer, .timeout = 120) {
    stage *s = stage_small_started();
    ts_hit sent = hit_at(s, 0, TS_TRACK_SENDS, 150);
    cr_assert(sent.transfer == 0 && sent.tile == 0 && sent.cycle == 150);
    ts_hit written = hit_at(s, 5, TS_TRACK_WRITES, stage_arrival(1, 5, 320));
    cr_assert(written.transfer == 1 && written.bar.track == TS_TRACK_WRITES);
    ts_hit lent = hit_at(s, 7, TS_TRACK_LENDS, 550);
    cr_assert(lent.transfer == 2 && lent.tile == 7 && lent.bar.track == TS_TRACK_LENDS);
}

Test(hit, idle_time_is_only_a_tile, .timeout = 120) {
    stage *s = stage_small_started();
    ts_hit below = hit_at(s, 0, TS_TRACK_WRITES, 150);
    cr_assert(below.tile == 0 && below.bar.index == TS_NONE);
    cr_assert_eq(hit_at(s, 0, TS_TRACK_SENDS, 210).transfer, TS_NONE);
    cr_assert_eq(ts_view_hit(s->view, (ts_point){5, 5}).pane, TS_NONE);
    cr_assert_eq(ts_view_hit(s->view, (ts_point){-50, 1e9}).pane, TS_NONE);
}

Test(hit, is_exact_to_the_cycle_when_zoomed_in, .timeout = 120) {
    stage *s = stage_small_started();
    stage_type(s, "j199\nxxxxxxxxxxxx");
    cr_assert_eq(hit_at(s, 0, TS_TRACK_SENDS, 199).transfer, 0);
    cr_assert_eq(hit_at(s, 0, TS_TRACK_SENDS, 200).transfer, TS_NONE);
    ASSERT_CONTAINS(stage_tooltip(s, stage_point(s, 0, 0, TS_TRACK_SENDS, 199)), "reads 0x6018c");
}

Test(hit, finds_a_word_that_is_far_smaller_than_a_pixel, .timeout = 120) {
    static const uint32_t starts[] = {400000, 900000};
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    ts_phase_add_unicast(&builder, 701, SOURCE, 1, 3, DESTINATION);
    ts_phase_add_unicast(&builder, 0, SOURCE, 1, 2, DESTINATION);
    s->phases[0] = ts_phase_end(&builder);
    s->starts = starts;
    stage_start(s);
    ts_point exact = stage_point(s, 0, 701, TS_TRACK_SENDS, 400000);
    ts_hit hit = ts_view_hit(s->view, (ts_point){(int)exact.x + 1.5, (int)exact.y + 0.5});
    cr_assert(hit.transfer == 0 && hit.tile == 701 && hit.cycle == 400000);
}

Test(hit, follows_the_order_of_the_tiles, .timeout = 120) {
    stage *s = stage_small_started();
    stage_type(s, "o");
    ts_rect gutter = s->view->layout.panes[0].gutter;
    cr_assert_eq(ts_view_hit(s->view, (ts_point){gutter.x + 5, gutter.y + 5}).tile, 2);
    cr_assert_eq(hit_at(s, 0, TS_TRACK_SENDS, 150).transfer, 0);
}

Test(hit, finds_controls, .timeout = 120) {
    stage *s = stage_small_started();
    uint32_t cycle = stage_arrival(0, 2, 100);
    ts_bands bands = ts_view_bands(s->view);
    ts_rect mark = ts_view_band_rect(s->view, 0, 2, ts_control_band(&bands, TS_CONTROL_POINTER),
                                     cycle, cycle + 1);
    ts_point at = {mark.x + 2, mark.y + mark.height / 2};
    ASSERT_CONTAINS(stage_tooltip(s, at), "pointer 0x90000");
    stage_click(s, at);
    cr_assert_eq(s->view->cursor, cycle);
    ASSERT_CONTAINS(stage_panel(s), "> delaypic");
}

Test(hit, hover_describes_a_transfer_and_the_strip, .timeout = 120) {
    stage *s = stage_small_started();
    const char *text = stage_tooltip(s, stage_point(s, 0, 1, TS_TRACK_SENDS, 320));
    ASSERT_CONTAINS(text, "Transfer 1: 50 words\nfrom tile 1 at 0x60000\nto tile 4 at 0x90000\n");
    ASSERT_CONTAINS(text, "multicast send in cycles 300 to 349");
    ts_point strip = {stage_point(s, 0, 0, TS_TRACK_SENDS, 510).x,
                      s->view->layout.panes[0].strip.y + 2};
    ASSERT_CONTAINS(stage_tooltip(s, strip), "2 tiles sending (25%)");
}

Test(hit, a_click_shows_the_iterations_addresses_and_the_row, .timeout = 120) {
    stage *s = stage_small_started();
    stage_click(s, stage_point(s, 0, 0, TS_TRACK_SENDS, 110));
    ASSERT_CONTAINS(stage_panel(s), "from tile 0 at 0x60000 in iteration 0");
    ASSERT_CONTAINS(stage_panel(s), "Tile 0's row in cycle 110");
    ASSERT_CONTAINS(strstr(stage_panel(s), "> send"), "0x60000");
    stage_type(s, "i");
    ASSERT_CONTAINS(stage_panel(s), "from tile 0 at 0x61000 in iteration 1");
    ASSERT_CONTAINS(strstr(stage_panel(s), "> send"), "0x61000");
    cr_assert_eq(s->view->cursor, 110);
}

Test(hit, each_pane_has_its_own_schedule, .timeout = 120) {
    stage *s = stage_small();
    s->against = "combined";
    stage_start(s);
    cr_assert_eq(ts_view_hit(s->view, stage_point(s, 0, 1, TS_TRACK_SENDS, 320)).transfer, 1);
    ts_hit other = ts_view_hit(s->view, stage_point(s, 1, 1, TS_TRACK_SENDS, 320));
    cr_assert(other.pane == 1 && other.tile == 1 && other.transfer == TS_NONE);
}
