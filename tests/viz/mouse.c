// All that the mouse alone can do: the toolbar, its menus and its keypad, the lists, and measuring.
#include "sim/fabric/diagnosis.h"
#include "tests/viz/stage.h"
#include "viz/timeline/scroll.h"

static stage *open_broken(uint32_t *tile) {
    *tile = stage_write_rows();
    return stage_open(
        (stage_files){test_fixture("transformer-16.json"), .rows = test_scratch("broken.json")});
}

static void press_all(stage *s, const char *const *labels) {
    for (; *labels; labels++) {
        stage_press(s, *labels);
    }
}

#define PRESS(s, ...) press_all(s, (const char *[]){__VA_ARGS__, NULL})

Test(mouse, chooses_the_phase_the_iteration_and_the_policy, .timeout = 120) {
    stage *s = stage_small_started();
    PRESS(s, "Iteration", "1", "own", "stream-64");
    cr_assert_eq(s->view->panes[0]->trace->iteration, 1);
    cr_assert_str_eq(s->view->panes[0]->schedule.name, "stream-64");
    PRESS(s, "stream-64", "own", "Phase", "7");
    ASSERT_CONTAINS(stage_title(s), "phase 7, own");
    stage_click(s, stage_line(s, TS_LIST_PHASES, 0));
    ASSERT_CONTAINS(stage_title(s), "phase 3, own");
}

Test(mouse, zooms_arranges_and_plays, .timeout = 120) {
    stage *s = stage_small_started();
    PRESS(s, "+", "+", "View", "finish", "View", "receives", "Chain", "Play");
    cr_assert_lt(s->view->cycles.span, s->view->cycles.extent / 2);
    cr_assert(s->view->order == TS_BY_FINISH && s->view->filter == TS_SHOW_RECEIVES);
    cr_assert(s->view->chain && s->view->playing);
    PRESS(s, "Fit", "Clear", "View", "load", "Zoom");
    cr_assert(s->view->cycles.span == s->view->cycles.extent && s->view->order == TS_BY_LOAD);
    cr_assert(!s->view->chain && !s->view->playing);
    ts_point corner = stage_point(s, 0, s->view->tile_at[0], TS_TRACK_WRITES, 100);
    stage_drag(s, corner, stage_point(s, 0, s->view->tile_at[5], TS_TRACK_WRITES, 300));
    cr_assert_float_eq(s->view->cycles.span, 200, 0.01);
    PRESS(s, "Quit");
    cr_assert(s->shell.quit);
}

Test(mouse, finds_an_address_with_the_keypad, .timeout = 120) {
    stage *s = stage_small_started();
    PRESS(s, "Find", "Address", "0", "x", "9", "0", "0", "2", "9", "Delete", "8", "Go");
    ASSERT_CONTAINS(s->view->status, "Access 1 of 2: tile 2 writes 0x90028");
    cr_assert(s->view->selection.transfer == 0 && s->view->cursor == stage_arrival(0, 2, 110));
    PRESS(s, "Find", "Its next");
    cr_assert(s->view->selection.transfer == 1 && s->view->selection.tile == 4);
    stage_type(s, "a6:0x60010\n");
    cr_assert(s->view->selection.transfer == 2 && s->view->cursor == 502, "two words a cycle");
    stage_type(s, "a0x70000\n");
    ASSERT_CONTAINS(s->view->status, "nothing reads or writes 0x70000");
}

static void drop_the_first_row(ts_arena *arena, ts_rows *rows) {
    (void)arena;
    rows->tiles[0] = rows->tiles[2] = (ts_row){0};
}

Test(mouse, an_address_that_the_rows_miss_leads_to_its_transfer, .timeout = 120) {
    stage *s = stage_small();
    s->tamper = drop_the_first_row;
    stage_start(s);
    stage_type(s, "a2:0x90028\n");
    ASSERT_CONTAINS(s->view->status, "The rows never touch 0x90028, though transfer 0 does");
    cr_assert_eq(s->view->selection.transfer, 0);
}

Test(mouse, measures_the_traffic_in_a_range, .timeout = 120) {
    stage *s = stage_small_started();
    PRESS(s, "Measure");
    stage_drag(s, stage_point(s, 0, 3, TS_TRACK_SENDS, 549),
               stage_point(s, 0, 5, TS_TRACK_SENDS, 150));
    cr_assert(s->view->measured.first == 150 && s->view->measured.end == 550);
    // Half of the first transfer, all of the second and half of the paired one.
    ASSERT_CONTAINS(stage_panel(s),
                    "In cycles 150 to 549\n200 words sent by 3 tiles, 0.50 a cycle");
    cr_assert_eq(s->view->selection.pane, TS_NONE);
}

Test(mouse, opens_on_the_first_fault_and_leads_to_its_cause, .timeout = 120) {
    uint32_t tile;
    stage *s = open_broken(&tile);
    ASSERT_CONTAINS(stage_title(s), "[fail] transformer-16.json: phase 2, broken.json, fault 1");
    for (uint32_t i = 0; i < s->view->phase_count; i++) {
        cr_assert_eq(ts_summary_status(&s->view->phases[i]), i == 2 ? TS_FAILED : TS_PASS);
    }
    stage_click(s, stage_line(s, TS_LIST_CAUSES, 0));
    cr_assert(s->view->selection.cause == 0 && s->view->selection.tile == tile);
    ASSERT_CONTAINS(stage_diagnosis(s), "tile 13's incoming base");
    stage_click(s, stage_line(s, TS_LIST_FAULTS, 1));
    cr_assert(s->view->selection.fault == 1 && s->view->selection.cause == TS_NONE);
}

Test(mouse, scrolls_a_list_by_its_wheel_and_its_bar, .timeout = 120) {
    uint32_t tile;
    stage *s = open_broken(&tile);
    ts_shell_resize(&s->shell, (ts_picture_size){1400, 400, 1});
    ts_rect box = s->view->layout.lists[TS_LIST_PHASES];
    ts_point bar = {ts_rect_right(box) - 4, box.y + 4};
    stage_drag(s, bar, (ts_point){bar.x, 390});
    cr_assert_eq(s->view->list_scroll[TS_LIST_PHASES],
                 ts_list_height(s->view, TS_LIST_PHASES) - box.height);
    stage_click(s, (ts_point){box.x + 30, ts_rect_bottom(box) - 4});
    cr_assert_eq(s->view->phase_index, s->view->phase_count - 1);
    stage_send(s, (ts_event){TS_EVENT_WHEEL, {box.x + 30, box.y + 9}, .wheel.y = 20});
    cr_assert_eq(s->view->list_scroll[TS_LIST_PHASES], 0);
}

static void shift_the_receiver(ts_arena *arena, ts_rows *rows) {
    (void)arena;
    rows->tiles[1400].incoming_base += 4;
}

Test(mouse, a_fault_brings_both_ends_and_all_of_its_text, .timeout = 120) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t tile = 0; tile < 600; tile++) {
        ts_phase_add_unicast(&builder, tile, SOURCE, 64, 1403 - tile, DESTINATION);
    }
    s->phases[0] = ts_phase_end(&builder);
    s->tamper = shift_the_receiver;
    s->size = (ts_picture_size){1900, 1000, 1};
    stage_start(s);
    const ts_shown_schedule *schedule = &s->view->panes[0]->schedule;
    const ts_fault *fault = &schedule->verdict.faults[0];
    cr_assert(s->view->selection.fault == 0 && fault->tile == 1400 && fault->other_tile == 3);
    ts_rect plot = s->view->layout.panes[0].plot;
    cr_assert(ts_rect_contains(plot, stage_point(s, 0, 1400, TS_TRACK_WRITES, fault->cycle)));
    cr_assert(ts_rect_contains(plot, stage_point(s, 0, 3, TS_TRACK_SENDS, fault->other_cycle)));
    cr_assert_gt(ts_view_bands(s->view).controls.height, 0, "close enough for the controls");
    cr_assert_str_eq(stage_diagnosis(s),
                     ts_fault_diagnosis(test_arena(), schedule->machine, schedule->phase,
                                        schedule->rows, fault));
    cr_assert_geq(s->view->layout.report.height, ts_diagnosis_height(s->view));
    PRESS(s, "Clear");
    cr_assert(s->view->tile_at[3] == 3 && s->view->layout.report.height == 0);
}
