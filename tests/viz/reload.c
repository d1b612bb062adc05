// Files that change, and files that are dropped on the window.
#include "tests/support/command.h"
#include "tests/viz/stage.h"

#include <unistd.h>

static stage *open_rows(const char *name) {
    stage_write_rows();
    test_write("mine.json", test_read(name));
    return stage_open(
        (stage_files){test_fixture("transformer-16.json"), .rows = test_scratch("mine.json")});
}

// Lets time pass, as a window does, until the title has this in it.
static void await(stage *s, const char *part) {
    for (int i = 0; i < 10000 && !strstr(stage_title(s), part); i++) {
        ts_shell_handle(&s->shell, &(ts_event){.kind = TS_EVENT_TICK});
        usleep(5000);
    }
    ASSERT_CONTAINS(stage_title(s), part);
}

static void drop(stage *s, const char *path) {
    stage_send(s, (ts_event){.kind = TS_EVENT_DROP, .path = path});
}

Test(reload, follows_a_file_and_keeps_the_view, .timeout = 120) {
    stage *s = open_rows("broken.json");
    stage_type(s, "g3\nx");
    ts_view before = *s->view;
    test_write("mine.json", test_read("rows.json"));
    await(s, "[pass] transformer-16.json: phase 2, mine.json, transfer 3");
    cr_assert(s->view->cycles.start == before.cycles.start &&
              s->view->cycles.span == before.cycles.span);
    cr_assert_eq(s->view->places.start, before.places.start);
    test_write("mine.json", test_read("broken.json"));
    await(s, "[fail]");
}

Test(reload, a_half_written_file_leaves_the_old_picture, .timeout = 120) {
    stage *s = open_rows("broken.json");
    const ts_indexed_trace *before = s->view->panes[0];
    test_write("mine.json", ts_format(test_arena(), "%.900s", test_read("rows.json")));
    await(s, "[not reloaded]");
    ASSERT_CONTAINS(s->view->stale, "mine.json");
    cr_assert(s->view->panes[0] == before && s->view->selection.fault == 0);
    stage_draw(s);
    test_write("mine.json", test_read("rows.json"));
    stage_key(s, TS_KEY_F5);
    ASSERT_CONTAINS(stage_title(s), "[pass]");
}

Test(reload, the_files_are_judged_even_while_another_policy_is_shown, .timeout = 120) {
    test_write("capture.csv", "source,source_address,words,tile,address\n0,0x60000,8,2,0x90000\n");
    ASSERT_EXIT(0, TILESIM("schedule", "capture.csv", "-o", "mine.json"));
    stage *s =
        stage_open((stage_files){test_scratch("capture.csv"), .rows = test_scratch("mine.json")});
    stage_type(s, "p");
    test_write("mine.json", "tile,words\n0,43a00000\n");
    stage_key(s, TS_KEY_F5);
    const ts_phase_summary *phases;
    ts_error error;
    ASSERT_CONTAINS(stage_title(s), "[pass] capture.csv: phase 0, automatic");
    cr_assert(ts_timeline_verdicts(s->timeline, &phases, &error));
    cr_assert(phases[0].judged && ts_summary_status(&phases[0]) == TS_FAILED);
}

Test(reload, survives_a_capture_that_shrinks, .timeout = 120) {
    test_write("list.csv",
               "phase,source,destination,words\n0,0,1,9\n4,0,9,40\n4,1,2,90\n4,5,6,30\n");
    stage *s = stage_open((stage_files){.capture = test_scratch("list.csv")});
    stage_type(s, "ng2\n");
    test_write("list.csv", "phase,source,destination,words\n4,0,1,8\n");
    stage_key(s, TS_KEY_F5);
    ASSERT_CONTAINS(stage_title(s), "phase 4");
    cr_assert(s->view->phase_count == 1 && s->view->selection.pane == TS_NONE);
    stage_draw(s);
}

Test(reload, a_dropped_file_takes_the_place_of_its_kind, .timeout = 120) {
    stage *s = open_rows("rows.json");
    drop(s, test_scratch("broken.json"));
    ASSERT_CONTAINS(stage_title(s), "[fail] transformer-16.json: phase 2, broken.json, fault 1");
    test_write("notes.txt", "Remember the milk\n");
    drop(s, test_scratch("notes.txt"));
    cr_assert(s->view->status_is_error);
    ASSERT_CONTAINS(s->view->status, "no capture");
    ASSERT_CONTAINS(stage_title(s), "broken.json");
    drop(s, test_fixture("ring-8.csv"));
    ASSERT_CONTAINS(stage_title(s), "[pass] ring-8.csv: phase 0, automatic");
    drop(s, test_fixture("suite/ring-8.timing.csv"));
    ASSERT_CONTAINS(stage_title(s), "ring-8.csv: phase 0, ring-8.timing.csv");
}

Test(reload, samples_are_checked_and_grouped, .timeout = 120) {
    test_write("capture.csv", "source,source_address,words,tile,address\n0,0x60000,8,2,0x90000\n");
    test_write(
        "samples.csv",
        "phase,iteration,tile,address,value\n0,0,2,0x90004,0x12345\n0,0,2,0x90008,0x12346\n");
    stage *s = stage_open(
        (stage_files){test_scratch("capture.csv"), .samples = test_scratch("samples.csv")});
    ASSERT_CONTAINS(stage_diagnosis(s), "sample-mismatch");
    stage_click(s, stage_line(s, TS_LIST_CAUSES, 0));
    ASSERT_CONTAINS(stage_title(s), "cause 1 on tile 2");
    stage_draw(s);

    s = stage_open((stage_files){.capture = test_scratch("capture.csv")});
    drop(s, test_scratch("samples.csv"));
    ASSERT_CONTAINS(stage_title(s), "[fail]");
}
