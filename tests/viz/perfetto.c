// Holds traces to what Perfetto's importer needs.
#include "viz/timeline/perfetto.h"
#include "sim/io/json.h"
#include "tests/support/command.h"
#include "tests/viz/stage.h"

#include <stdlib.h>

typedef struct {
    char type;
    const char *name, *category, *binding;
    double pid, tid, id, time, duration;
} event;

typedef TS_VECTOR(event) events;

static const char *text_of(const ts_json *object, const char *key) {
    const ts_json *member = ts_json_find(object, key);
    return member ? member->text : "";
}

static double number_of(const ts_json *object, const char *key) {
    return strtod(text_of(object, key), NULL);
}

static events read_events(const char *name) {
    const ts_json *root;
    const ts_json *list;
    ts_error error;
    cr_assert(ts_json_load(test_arena(), test_scratch(name), &root, &error) &&
                  ts_json_get(root, "traceEvents", TS_JSON_ARRAY, &list, &error),
              "%s", error.message);
    events all = {0};
    for (const ts_json *item = list->items; item < list->items + list->count; item++) {
        *TS_PUSH(test_arena(), &all) = (event){
            text_of(item, "ph")[0], text_of(item, "name"),  text_of(item, "cat"),
            text_of(item, "bp"),    number_of(item, "pid"), number_of(item, "tid"),
            number_of(item, "id"),  number_of(item, "ts"),  number_of(item, "dur"),
        };
    }
    return all;
}

// The one slice that a moment of a thread lies in.
static const event *slice_at(const events *all, const event *moment, double time) {
    const event *found = NULL;
    for (const event *e = all->items; e < all->items + all->count; e++) {
        if (e->type == 'X' && e->tid == moment->tid && e->time <= time &&
            time <= e->time + e->duration) {
            cr_assert(!found && e->pid == moment->pid, "slices overlap at %g", time);
            found = e;
        }
    }
    cr_assert_not_null(found, "no slice at %g", time);
    return found;
}

static void check_flow(const events *all, const event *start) {
    const event *end = NULL;
    for (const event *e = all->items; e < all->items + all->count; e++) {
        if ((e->type == 's' || e->type == 'f') && e->id == start->id && e != start) {
            cr_assert(!end && e->type == 'f', "flow %g has more than two ends", e->id);
            end = e;
        }
    }
    cr_assert(end && end->time > start->time && strcmp(end->binding, "e") == 0);
    cr_assert(strcmp(end->name, start->name) == 0 && strcmp(end->category, start->category) == 0);
    ASSERT_CONTAINS(slice_at(all, start, start->time)->category, "send");
    ASSERT_CONTAINS(slice_at(all, end, end->time)->category, "receive");
}

// Returns the number of flows.
static uint32_t check_trace(const char *name) {
    events all = read_events(name);
    uint32_t flows = 0;
    for (const event *e = all.items; e < all.items + all.count; e++) {
        if (e->type == 'X') {
            slice_at(&all, e, e->time + 0.5);
        } else if (e->type == 's') {
            check_flow(&all, e);
            flows++;
        }
    }
    return flows;
}

static void write_multicast(void) {
    test_write("capture.csv", "transfer,source,source_address,words,tile,address\n"
                              "0,0,0x60000,50,2,0x90000\n0,0,0x60000,50,3,0x90000\n"
                              "1,2,0x60000,70,0,0x90000\n");
    test_write("timing.csv", "phase,transfer,start\n0,0,100\n0,1,130\n");
}

Test(perfetto, has_a_flow_for_each_receiver_and_a_microsecond_for_each_cycle, .timeout = 120) {
    write_multicast();
    ASSERT_EXIT(0, TILESIM("render", "capture.csv", "--schedule", "timing.csv", "-o", "t.json"));
    cr_assert_eq(check_trace("t.json"), 3);
    ASSERT_CONTAINS(test_read("t.json"), "\"cat\":\"multicast send\",\"ts\":100,\"dur\":50");
    ASSERT_CONTAINS(test_read("t.json"), "1 µs = 1 cycle");
}

Test(perfetto, ranges_leave_no_flow_with_one_end, .timeout = 120) {
    write_multicast();
    ASSERT_EXIT(0, TILESIM("render", "capture.csv", "--schedule", "timing.csv", "--tile", "0,3",
                           "-o", "t.json"));
    cr_assert_eq(check_trace("t.json"), 1);
    ASSERT_LACKS(test_read("t.json"), "tile 2 ");
    ASSERT_EXIT(0, TILESIM("render", "capture.csv", "--schedule", "timing.csv", "--cycles",
                           "160-900", "-o", "t.json.gz"));
    cr_assert_eq(check_trace("t.json.gz"), 1);
}

Test(perfetto, keeps_phases_and_schedules_apart, .timeout = 120) {
    ASSERT_EXIT(0, TILESIM("render", test_fixture("transformer-16.json"), "--phase", "1,2",
                           "--against", "stream-64", "-o", "t.json"));
    cr_assert_gt(check_trace("t.json"), 200);
    ASSERT_CONTAINS(test_read("t.json"), "phase 2, iteration 0, stream-64");
    ASSERT_CONTAINS(test_read("t.json"), "borrowed lane");
}

Test(perfetto, a_network_has_counters_and_runs_that_overlap, .timeout = 120) {
    write_multicast();
    ASSERT_EXIT(0, TILESIM("render", "capture.csv", "--machine", "tdm-mesh:2x2", "-o", "t.json"));
    cr_assert_eq(check_trace("t.json"), 3);
    ASSERT_CONTAINS(test_read("t.json"), "tile 0 (0,0) send 2");
    ASSERT_EXIT(0,
                TILESIM("render", "capture.csv", "--machine", "packet-mesh:2x2", "-o", "t.json"));
    cr_assert_eq(check_trace("t.json"), 3);
    ASSERT_CONTAINS(test_read("t.json"), "\"ph\":\"C\",\"name\":\"(0,0) to (1,0)\"");
    ASSERT_CONTAINS(test_read("t.json"), "\"busy %\":100");
}

// Rows that break format-mismatch can write twice in a cycle. Here a trace is bent to do so.
Test(perfetto, overlapping_receives_take_another_thread, .timeout = 120) {
    ts_shown_schedule schedule = stage_small_started()->view->panes[0]->schedule;
    ts_indexed_trace indexed;
    ts_error error;
    cr_assert(ts_indexed_trace_build(test_arena(), &schedule, 0, &indexed, &error));
    ts_trace trace = *indexed.trace;
    ts_trace_write *writes = TS_COPY(test_arena(), ts_trace_write, trace.writes, trace.write_count);
    writes[trace.first_write[2]].items = 1000;
    writes[trace.first_write[2]].end += 900;
    trace.writes = writes;
    schedule.verdict.trace = &trace;
    cr_assert(ts_indexed_trace_build(test_arena(), &schedule, 0, &indexed, &error));
    cr_assert_eq(ts_bar_near(&indexed.bars, TS_TRACK_WRITES, 2, 1000, 0), trace.first_write[2]);

    ts_view *view = TS_NEW(test_arena(), ts_view, 1);
    ts_perfetto *file;
    ts_view_init(view, test_arena(), "", false);
    ts_view_set_panes(view, &(const ts_indexed_trace *){&indexed}, 1, false);
    cr_assert(ts_perfetto_open(test_arena(), test_scratch("t.json"), &file, &error));
    ts_perfetto_add(file, view, 0, (ts_range){0, TS_NONE});
    cr_assert(ts_perfetto_commit(file, &error));
    cr_assert_eq(check_trace("t.json"), trace.write_count);
    ASSERT_CONTAINS(test_read("t.json"), "tile 2 receive 2");
}
