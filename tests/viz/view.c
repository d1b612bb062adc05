#include "sim/base/random.h"
#include "sim/base/text.h"
#include "tests/viz/stage.h"
#include "viz/timeline/describe.h"

#include <math.h>
#include <unistd.h>

static stage *stage_wide(void) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    for (uint32_t tile = 0; tile < TS_MAX_TILES; tile++) {
        ts_phase_add_unicast(&builder, tile, SOURCE, 1000 + tile, (tile + 2) % TS_MAX_TILES,
                             DESTINATION);
    }
    s->phases[0] = ts_phase_end(&builder);
    stage_start(s);
    return s;
}

static void turn(stage *s, ts_event event, double notches) {
    event.kind = TS_EVENT_WHEEL;
    event.wheel.y = notches;
    stage_send(s, event);
}

static void tick(stage *s, double seconds) {
    ts_shell_handle(&s->shell, &(ts_event){.kind = TS_EVENT_TICK, .seconds = seconds});
}

static uint32_t tick_ms(const stage *s) {
    return s->shell.scene.type->tick_ms(s->shell.scene.state);
}

Test(view, the_wheel_zooms_about_the_pointer_down_to_single_cycles, .timeout = 120) {
    stage *s = stage_wide();
    ts_point at = stage_point(s, 0, 900, TS_TRACK_SENDS, 700);
    for (int i = 0; i < 40; i++) {
        turn(s, (ts_event){.at = at}, 1);
        ts_hit hit = ts_view_hit(s->view, at);
        cr_assert(hit.tile == 900 && hit.cycle == 700, "notch %d", i);
    }
    cr_assert(s->view->cycles.span < 12 && ts_view_bands(s->view).controls.height > 0);
    turn(s, (ts_event){.at = at}, -60);
    cr_assert(s->view->places.span == TS_MAX_TILES && s->view->cycles.start == 0);
}

Test(view, each_axis_zooms_alone, .timeout = 120) {
    stage *s = stage_wide();
    ts_point at = {500, 400};
    double whole = s->view->cycles.span;
    turn(s, (ts_event){.at = at, .shift = true}, 2);
    cr_assert(s->view->cycles.span < whole && s->view->places.span == TS_MAX_TILES);
    stage_type(s, "0");
    turn(s, (ts_event){.at = at, .control = true}, 2);
    cr_assert(s->view->cycles.span == whole && s->view->places.span < TS_MAX_TILES);
    stage_type(s, "0x");
    cr_assert(s->view->cycles.span < whole && s->view->places.span == TS_MAX_TILES);
    stage_type(s, "Xy");
    cr_assert(fabs(s->view->cycles.span - whole) < 1e-6 && s->view->places.span < TS_MAX_TILES);
}

Test(view, a_drag_pans_and_selects_nothing, .timeout = 120) {
    stage *s = stage_wide();
    stage_type(s, "++++");
    ts_hit held = ts_view_hit(s->view, (ts_point){500, 400});
    stage_mouse(s, TS_EVENT_PRESS, (ts_point){500, 400});
    stage_mouse(s, TS_EVENT_MOVE, (ts_point){350, 420});
    stage_mouse(s, TS_EVENT_RELEASE, (ts_point){400, 500});
    ts_hit moved = ts_view_hit(s->view, (ts_point){400, 500});
    cr_assert(moved.tile == held.tile && moved.cycle == held.cycle);
    cr_assert_eq(s->view->selection.pane, TS_NONE);

    ts_view before = *s->view;
    stage_key(s, TS_KEY_RIGHT);
    stage_key(s, TS_KEY_UP);
    cr_assert(s->view->cycles.start > before.cycles.start &&
              s->view->places.start < before.places.start);
}

Test(view, a_right_drag_zooms_to_its_box, .timeout = 120) {
    stage *s = stage_wide();
    ts_event press = {TS_EVENT_PRESS, stage_point(s, 0, 100, TS_TRACK_SENDS, 200),
                      .secondary = true};
    stage_send(s, press);
    stage_mouse(s, TS_EVENT_RELEASE, stage_point(s, 0, 300, TS_TRACK_SENDS, 700));
    cr_assert(fabs(s->view->cycles.start - 200.5) < 0.01 &&
              fabs(s->view->cycles.span - 500) < 0.01);
    cr_assert(fabs(s->view->places.start - 100.5) < 0.01 &&
              fabs(s->view->places.span - 200) < 0.01);
}

Test(view, sorts_by_load_and_by_finish, .timeout = 120) {
    stage *s = stage_wide();
    stage_type(s, "o");
    cr_assert(s->view->tile_at[0] == 1471 && s->view->tile_at[1] == 1,
              "the sender, then its receiver");
    stage_type(s, "o");
    const uint32_t *ends = s->view->panes[0]->trace->row_cycles;
    for (uint32_t place = 1; place < TS_MAX_TILES; place++) {
        cr_assert_geq(ends[s->view->tile_at[place - 1]], ends[s->view->tile_at[place]]);
    }
    stage_type(s, "o");
    cr_assert_eq(s->view->tile_at[5], 5);
}

Test(view, goes_to_tiles_and_transfers, .timeout = 120) {
    stage *s = stage_wide();
    ts_rect plot = s->view->layout.panes[0].plot;
    stage_type(s, "t12345");
    stage_key(s, TS_KEY_BACKSPACE);
    stage_type(s, "\n");
    cr_assert(s->view->selection.tile == 1234 && s->view->places.span < 40);
    cr_assert(ts_rect_contains(plot, stage_point(s, 0, 1234, TS_TRACK_SENDS, 100)));
    stage_type(s, "g0x10\n");
    cr_assert_eq(s->view->selection.transfer, 16);
    cr_assert(ts_rect_contains(plot, stage_point(s, 0, 18, TS_TRACK_WRITES, 500)));
}

Test(view, a_bad_answer_says_why_and_changes_nothing, .timeout = 120) {
    stage *s = stage_small_started();
    const char *cases[][2] = {
        {"t8\n", "no tile 8: the last is 7"}, {"g3\n", "no transfer 3"},
        {"j99999\n", "no cycle 99999"},       {"#4\n", "no phase 4"},
        {"@2\n", "no iteration 2"},           {"tq\n", "\"q\""},
        {"ecombind\n", "combined"},           {"f", "no faults"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        stage_type(s, cases[i][0]);
        ASSERT_CONTAINS(s->view->status, cases[i][1]);
        cr_assert(s->view->status_is_error && !s->shell.quit && !s->view->has_cursor);
        cr_assert(s->view->selection.pane == TS_NONE && s->view->phase_index == 0);
        cr_assert_str_eq(s->view->panes[0]->schedule.name, "own");
    }
}

Test(view, plays_pauses_and_steps, .timeout = 120) {
    stage *s = stage_small_started();
    cr_assert_eq(tick_ms(s), 0, "at rest it asks for no ticks");
    stage_type(s, " ");
    cr_assert_gt(tick_ms(s), 0);
    tick(s, 1);
    cr_assert_float_eq(s->view->cursor, s->view->cycles.span / 10, 1e-6);
    stage_type(s, " ");
    double paused = floor(s->view->cursor);
    tick(s, 1);
    stage_type(s, "..,>");
    cr_assert_eq(s->view->cursor, paused + 11);
    stage_type(s, "xxxx ");
    tick(s, 1000);
    cr_assert(s->view->cursor == ts_view_end(s->view) && tick_ms(s) == 0);
    cr_assert_leq(s->view->cursor, ts_axis_end(&s->view->cycles), "the view follows the cursor");
}

Test(view, switches_phase_and_policy, .timeout = 120) {
    stage *s = stage_small_started();
    stage_type(s, "ig1\np");
    cr_assert_str_eq(s->view->panes[0]->schedule.name, "combined");
    cr_assert(s->view->selection.transfer == 1 && s->view->panes[0]->trace->iteration == 1);
    cr_assert_lt(s->view->cursor, 300, "the selection has moved with its transfer");
    stage_type(s, "n");
    cr_assert(s->view->panes[0]->schedule.phase->number == 7 && s->view->selection.pane == TS_NONE);
    cr_assert_str_eq(s->view->panes[0]->schedule.name, "combined");
    stage_type(s, "#3\nP");
    cr_assert_str_eq(ts_phase_label(test_arena(), s->view), "phase 3, iteration 0");
    cr_assert_str_eq(s->view->panes[0]->schedule.name, "own");
}

// Tile 0 reads the first iteration's source in the second too.
static void pin_base(ts_arena *arena, ts_rows *rows) {
    (void)arena;
    rows->tiles[0].outgoing_base_count = TS_MIN(rows->tiles[0].outgoing_base_count, 1);
    rows->tiles[0].patch_count = 0;
}

Test(view, goes_to_a_fault_in_its_iteration, .timeout = 120) {
    stage *s = stage_small();
    s->tamper = pin_base;
    stage_start(s);
    cr_assert_eq(s->view->panes[0]->trace->iteration, 1, "it opens where the first fault is");
    stage_type(s, "if");
    cr_assert_eq(s->view->panes[0]->trace->iteration, 1);
    cr_assert(s->view->selection.tile == 2 && s->view->selection.fault == 0);
    ASSERT_CONTAINS(stage_panel(s), "wrong-payload");
    ASSERT_CONTAINS(stage_panel(s),
                    "should come from tile 0 at 0x61000\nreally comes from tile 0 at 0x60000");
    ts_point mark = ts_fault_point(s->view, 0, s->view->panes[0]->schedule.verdict.faults);
    cr_assert_eq(ts_view_hit(s->view, mark).fault, 0);
    cr_assert_eq(pixel_at(stage_draw(s), mark.x, mark.y), TS_FAULT_COLOUR);
}

Test(view, gives_the_differences_between_two_schedules, .timeout = 120) {
    stage *s = stage_small();
    s->against = "combined";
    stage_start(s);
    const ts_indexed_trace *const *panes = s->view->panes;
    uint32_t saved = panes[0]->trace->cycles - panes[1]->trace->cycles;
    ASSERT_CONTAINS(ts_phase_figures(test_arena(), s->view, 1),
                    ts_format(test_arena(), "cycles (−%u) an iteration", saved));
    ts_totals totals = ts_view_totals(s->view, 1);
    cr_assert_eq(totals.cycles,
                 2 * panes[1]->trace->cycles + s->view->phases[1].panes[1].program_cycles);
    ASSERT_CONTAINS(ts_program_figures(test_arena(), s->view, 1),
                    ts_format(test_arena(),
                              "%s program cycles (−%u) in all 2 phases, %.1f%% of them",
                              TS_THOUSANDS(totals.cycles), 2 * saved,
                              200.0 * panes[1]->trace->cycles / (double)totals.cycles));
}

Test(view, holds_both_schedules_to_the_lower_of_their_bounds, .timeout = 120) {
    ts_indexed_trace first = *stage_small_started()->view->panes[0];
    ts_indexed_trace second = first;
    second.schedule.lower_bound -= 10;
    ts_view view = {.panes = {&first, &second}, .pane_count = 2};
    cr_assert_eq(ts_view_bound(&view, 0), second.schedule.lower_bound);
    cr_assert_eq(ts_view_bound(&view, 1), second.schedule.lower_bound);
    second.schedule.machine = TS_COPY(test_arena(), ts_machine, test_machine(), 1);
    cr_assert_eq(ts_view_bound(&view, 0), first.schedule.lower_bound, "each machine has its own");
}

Test(view, never_compares_with_a_failure, .timeout = 120) {
    stage *s = stage_small();
    s->against = "combined";
    s->tamper = pin_base;
    stage_start(s);
    cr_assert_str_eq(ts_program_figures(test_arena(), s->view, 0), "1 of 2 phases fails");
    ASSERT_LACKS(ts_phase_figures(test_arena(), s->view, 0), "bound");
    ASSERT_LACKS(ts_program_figures(test_arena(), s->view, 1), "(");
    ASSERT_LACKS(ts_phase_figures(test_arena(), s->view, 1), "(");
}

Test(shell, lists_the_keys_saves_and_quits, .timeout = 120) {
    stage *s = stage_small_started();
    ts_colour corner = pixel_at(stage_draw(s), 2, 2);
    stage_type(s, "?");
    cr_assert_neq(pixel_at(stage_draw(s), 2, 2), corner);
    stage_key(s, TS_KEY_ESCAPE);
    cr_assert_eq(pixel_at(stage_draw(s), 2, 2), corner);

    test_write("tilesim-1.png", "mine");
    cr_assert_eq(chdir(test_scratch("")), 0);
    stage_type(s, "s");
    cr_assert_str_eq(test_read("tilesim-1.png"), "mine");
    cr_assert_eq(cairo_image_surface_get_width(load_png("tilesim-2.png")), 1400);
    stage_type(s, "q");
    cr_assert(s->shell.quit);
}

// Sizes down to nothing, and input in any order, must trip no sanitizer and no error in cairo.
static void shake(stage *s, int rounds) {
    static const char keys[] = "+-xXyY0 ,.<>[]nNiIpPfFuUcovwdlhzmKAatgjk#@1278\n\n\033?";
    ts_random random = {1};
    cr_assert_eq(chdir(test_scratch("")), 0); // a click may save a picture
    for (int i = 0; i < rounds; i++) {
        ts_picture_size size = s->shell.size;
        ts_event event = {
            .kind = (ts_event_kind)ts_random_below(&random, TS_EVENT_TICK + 1),
            .at = {ts_random_below(&random, (uint32_t)size.width + 40) - 20.0,
                   ts_random_below(&random, (uint32_t)size.height + 40) - 20.0},
            .secondary = ts_random_below(&random, 3) == 0,
            .wheel = {0, ts_random_below(&random, 13) - 5.0},
            .key = TS_KEY_LEFT + (int)ts_random_below(&random, TS_KEY_F5 + 1 - TS_KEY_LEFT),
            .seconds = 0.3,
        };
        ts_shell_handle(&s->shell, &event);
        if (i % 3 == 0) {
            stage_click(s, event.at);
        }
        stage_type(s, (char[]){keys[ts_random_below(&random, sizeof keys - 1)], '\0'});
        if (i % 20 == 0) {
            size = (ts_picture_size){1 + ts_random_below(&random, 1500),
                                     1 + ts_random_below(&random, 900), 1};
            ts_shell_resize(&s->shell, size);
        }
        if (i % 10 == 9) {
            stage_draw(s);
        }
        cr_assert(s->view->cycles.start >= 0 && s->view->cycles.span > 0 &&
                  s->view->places.span > 0);
    }
}

Test(view, survives_random_input, .timeout = 120) {
    stage *s = stage_small();
    s->against = "combined";
    s->tamper = pin_base;
    stage_start(s);
    shake(s, 900);
}

Test(view, survives_random_input_on_every_fabric, .timeout = 240) {
    const char *machines[] = {"tdm-torus:3x3", "packet-mesh:5x3", "wormhole",
                              "ipu21,chips=3,tiles_per_chip=4"};
    test_write("list.csv", "source,destination,words\n0,7,40\n1,7,90\n7,2,30\n8,0,5\n");
    test_write("host.csv", "source,source_address,words,tile,address\nhost,0,40,5,0x90000\n"
                           "5,0x90000,40,9,0x90000\n9,0x60000,8,host,0\n");
    for (size_t i = 0; i < TS_COUNT(machines); i++) {
        shake(stage_open((stage_files){test_scratch(i < 3 ? "list.csv" : "host.csv"),
                                       .machine = machines[i]}),
              400);
    }
}

Test(view, a_phase_on_a_few_of_many_tiles_shows_only_those, .timeout = 120) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    ts_phase_add_unicast(&builder, 900, SOURCE, 100, 30, DESTINATION);
    s->phases[0] = ts_phase_end(&builder);
    stage_start(s);
    cr_assert_eq(s->view->place_count, 2);
    cr_assert(s->view->tile_at[0] == 30 && s->view->tile_at[1] == 900);
    stage_type(s, "t31\n");
    cr_assert_eq(s->view->place_count, TS_MAX_TILES);
}
