#include "tests/viz/stage.h"

#include <unistd.h>

static void press(stage *s, int key) {
    ts_shell_handle(&s->shell, &(ts_event){.kind = TS_EVENT_KEY, .key = key});
}

static void tick(stage *s) {
    ts_shell_handle(&s->shell, &(ts_event){.kind = TS_EVENT_TICK});
    usleep(1000);
}

static const char *shown(const stage *s) {
    return s->view->panes[0]->schedule.name;
}

Test(loader, the_view_works_while_a_scheduler_runs, .timeout = 120) {
    stage *s = stage_small_started();
    s->hold = true;
    press(s, 'P');
    while (s->loads < 2) {
        tick(s);
    }
    ASSERT_CONTAINS(s->view->status, "phase 3 with stream-64");
    stage_click(s, stage_point(s, 0, 0, TS_TRACK_SENDS, 150));
    stage_draw(s);
    cr_assert_eq(s->view->selection.transfer, 0);
    cr_assert_str_eq(shown(s), "own");
    s->hold = false;
    while (ts_timeline_busy(s->timeline)) {
        tick(s);
    }
    cr_assert_str_eq(shown(s), "stream-64");
    cr_assert_str_eq(s->view->status, "");
}

Test(loader, a_later_request_overtakes_a_slow_one, .timeout = 120) {
    stage *s = stage_small_started();
    s->hold = true;
    press(s, 'P');
    tick(s);
    press(s, 'P');
    while (strcmp(shown(s), "combined") != 0) {
        tick(s);
    }
    cr_assert(ts_timeline_busy(s->timeline));
    s->hold = false;
    while (ts_timeline_busy(s->timeline)) {
        tick(s);
    }
    cr_assert_str_eq(shown(s), "combined", "the late answer is dropped");
}

Test(loader, schedules_only_what_changes, .timeout = 120) {
    stage *s = stage_small();
    s->against = "combined";
    stage_start(s);
    cr_assert_eq(s->loads, 2);
    stage_type(s, "iii");
    cr_assert(s->loads == 2 && s->view->panes[1]->trace->iteration == 1);
    stage_type(s, "P");
    cr_assert_eq(s->loads, 3);
    stage_type(s, "n");
    cr_assert_eq(s->loads, 5);
}
