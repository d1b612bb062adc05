#include "tests/support/command.h"

#include "sim/io/json.h"

#include <stdlib.h>

static const char *text_of(uint64_t number) {
    return ts_format(test_arena(), "%llu", (unsigned long long)number);
}

static const ts_json *load_json(const char *name) {
    const ts_json *root = NULL;
    ts_error error;
    cr_assert(ts_json_load(test_arena(), test_scratch(name), &root, &error), "%s", error.message);
    return root;
}

static uint64_t json_number(const ts_json *object, const char *key) {
    uint64_t number = 0;
    ts_error error;
    cr_assert(ts_json_get_whole(object, key, UINT64_MAX, &number, &error), "%s", error.message);
    return number;
}

static uint64_t weighted_cycles(const char *csv, const char *weight) {
    uint64_t sum = 0;
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        cr_assert_str_eq(test_csv_field(csv, line, "status"), "pass");
        sum += test_csv_number(csv, line, "cycles") * test_csv_number(csv, line, weight);
    }
    return sum;
}

// The searches of `best` are kept short here. They only add candidates.
#define PLAN(...) TILESIM("plan", "--effort", "2", __VA_ARGS__)

// Plans, checks the written files, and gives the cycles that a replay of the rows finds.
static uint64_t replayed_cycles(const char *capture, uint64_t budget) {
    test_run run =
        ASSERT_EXIT(0, PLAN(capture, "--budget", text_of(budget), "-o", "rows.json", "--csv"));
    test_run replay =
        ASSERT_EXIT(0, TILESIM("replay", capture, "--rows", "rows.json", "--strict", "--csv"));
    cr_assert_eq(weighted_cycles(run.out, "runs"), weighted_cycles(replay.out, "iterations"));
    const ts_json *tiles = ts_json_find(load_json("rows.layout.json"), "tiles");
    for (uint32_t tile = 0; tile < tiles->count; tile++) {
        cr_assert_leq(json_number(&tiles->items[tile], "bytes"), budget);
    }
    return weighted_cycles(replay.out, "iterations");
}

static uint64_t smallest_budget(test_run refused) {
    ASSERT_CONTAINS(ASSERT_EXIT(1, refused).err, ": tile ");
    const char *named = strstr(refused.err, "--budget ");
    cr_assert_not_null(named);
    return strtoull(named + strlen("--budget "), NULL, 10);
}

// Gives how much the loosest budget saves over the tightest.
static uint64_t check_budgets(const char *capture) {
    uint64_t smallest = smallest_budget(PLAN(capture, "--budget", "1", "-o", "none.json"));
    cr_assert(!test_exists("none.json") && !test_exists("none.layout.json"));
    cr_assert_eq(smallest_budget(PLAN(capture, "--budget", text_of(smallest - 1))), smallest);
    uint64_t tight = replayed_cycles(capture, smallest);
    uint64_t between = replayed_cycles(capture, smallest + smallest / 8);
    uint64_t loose = replayed_cycles(capture, 81920);
    cr_assert(tight >= between && between >= loose);
    const char *automatic = ASSERT_EXIT(0, TILESIM("replay", capture, "--csv")).out;
    cr_assert_leq(loose, weighted_cycles(automatic, "iterations"));
    return tight - loose;
}

Test(plan_command, plans_replay_and_more_budget_is_never_slower, .timeout = 240) {
    cr_assert_gt(check_budgets(test_fixture("transformer-16.json")), 0);
    check_budgets(test_fixture("relay-16.json"));
}

Test(plan_command, small_reference_captures_plan_at_tight_and_loose_budgets, .timeout = 240) {
    check_budgets(test_shared("captures/mlp-64.json.zst"));
    cr_assert_gt(check_budgets(test_shared("captures/mlp-repeat27-64.json.zst")), 0);
}

Test(plan_command, threads_change_nothing, .timeout = 240) {
    const char *capture = test_fixture("transformer-16.json");
    test_run one = ASSERT_EXIT(0, PLAN(capture, "-o", "1.json", "--threads", "1"));
    test_run three = ASSERT_EXIT(0, PLAN(capture, "-o", "3.json", "--threads", "3"));
    cr_assert_str_eq(one.out, three.out);
    cr_assert_str_eq(test_read("1.json"), test_read("3.json"));
    cr_assert_str_eq(test_read("1.layout.json"), test_read("3.layout.json"));
    ASSERT_CONTAINS(one.out, "The smallest-rows plan takes");
}

// Phases 4 and 9 are alike but for a source address. Tile 1 is idle.
static const char *twins(void) {
    return test_write("twins.csv", "phase,source,source_address,words,tile,address\n"
                                   "4,0,0x60000,101,2,0x70000\n"
                                   "4,0,0x61000,101,3,0x70000\n"
                                   "9,0,0x62000,101,2,0x70000\n"
                                   "9,0,0x61000,101,3,0x70000\n");
}

Test(plan_command, sharing_saves_bytes_and_costs_patching, .timeout = 240) {
    test_run shared = ASSERT_EXIT(0, PLAN(twins(), "--layout", "shared.json", "--csv"));
    test_run apart =
        ASSERT_EXIT(0, PLAN(twins(), "--layout", "apart.json", "--csv", "--no-sharing"));
    const ts_json *layout = load_json("shared.json");
    cr_assert_eq(json_number(layout, "shapes"), 4);
    cr_assert_gt(json_number(layout, "saved_bytes"), 0);
    cr_assert_eq(json_number(load_json("apart.json"), "saved_bytes"), 0);
    cr_assert_eq(test_csv_number(shared.out, 1, "total_cycles"),
                 test_csv_number(apart.out, 1, "total_cycles") + 54);
    cr_assert_str_eq(test_csv_field(shared.out, 1, "straggler"), "0");
    cr_assert_str_eq(test_csv_field(apart.out, 1, "straggler"), "");

    test_run text = ASSERT_EXIT(0, PLAN(twins()));
    ASSERT_CONTAINS(text.out, "A separate copy is cheaper beyond");
    ASSERT_CONTAINS(text.out, "--copies to save 108 cycles");
    cr_assert_str_eq(ASSERT_EXIT(0, PLAN(twins(), "--copies", "--csv")).out, apart.out);
}

Test(plan_command, runs_and_arrivals_set_the_barrier, .timeout = 240) {
    test_write("runs.csv", "phase,runs\n9,3\n");
    test_write("arrivals.csv", "phase,tile,cycles\n9,0,1000\n9,3,1005\n4,2,40\n");
    const char *csv = ASSERT_EXIT(0, PLAN(twins(), "--runs", "runs.csv", "--arrivals",
                                          "arrivals.csv", "--patch-cycles", "10", "--sync-cycles",
                                          "100", "--clock-mhz", "1000", "--csv"))
                          .out;
    cr_assert(test_csv_number(csv, 0, "straggler") == 2 && test_csv_number(csv, 0, "runs") == 1);
    cr_assert_eq(test_csv_number(csv, 1, "straggler"), 0); // by its patching
    uint64_t total = 3 * (1010 + 100 + test_csv_number(csv, 1, "cycles"));
    cr_assert_eq(test_csv_number(csv, 1, "total_cycles"), total);
    cr_assert_float_eq(strtod(test_csv_field(csv, 1, "total_us"), NULL), (double)total / 1000,
                       1e-6);
    const char *const parts[] = {"compute_cycles", "patching_cycles", "waiting_cycles",
                                 "sync_cycles", "exchange_cycles"};
    for (size_t i = 0; i < 5; i++) {
        total -= test_csv_number(csv, 1, parts[i]);
    }
    cr_assert_eq(total, 0);

    const char *inspected = ASSERT_EXIT(0, TILESIM("inspect", twins(), "--csv")).out;
    cr_assert_eq(strtod(test_csv_field(csv, 1, "movement_cost"), NULL),
                 3 * strtod(test_csv_field(inspected, 1, "movement_cost"), NULL));
}

Test(plan_command, bad_runs_and_arrivals_are_refused_with_their_place, .timeout = 240) {
    test_write("unknown.csv", "phase,runs\n4,1\n5,2\n");
    ASSERT_REFUSED(PLAN(twins(), "--runs", "unknown.csv"), "unknown.csv: line 3");
    ASSERT_EXIT(0, PLAN(twins(), "--runs", "unknown.csv", "--phase", "4"));
    test_write("twice.csv", "phase,tile,cycles\n4,1,5\n4,1,6\n");
    ASSERT_REFUSED(PLAN(twins(), "--arrivals", "twice.csv"),
                   "line 2 already gives phase 4, tile 1");
    test_write("tile.csv", "phase,tile,cycles\n4,4,5\n");
    ASSERT_REFUSED(PLAN(twins(), "--arrivals", "tile.csv"), "column \"tile\"");
    test_write("negative.csv", "phase,runs\n4,-1\n");
    ASSERT_REFUSED(PLAN(twins(), "--runs", "negative.csv"), "negative");
}

Test(plan_command, outputs_do_not_replace_inputs_or_each_other, .timeout = 240) {
    test_write("runs.csv", "phase,runs\n4,1\n");
    ASSERT_REFUSED(PLAN(twins(), "--runs", "runs.csv", "--curve", "runs.csv"), "also an input");
    ASSERT_REFUSED(PLAN(twins(), "-o", "a.json", "--layout", "a.json"), "two outputs");
    ASSERT_REFUSED(PLAN(twins(), "-o", "a.json", "--layout", "./a.json"), "two outputs");
    ASSERT_REFUSED(PLAN(twins(), "-o", "-", "--csv"), "standard output");
}

Test(plan_command, a_tile_without_room_is_a_warning, .timeout = 240) {
    const char *capture = test_write("full.csv", "source,source_address,words,tile,address\n"
                                                 "0,0x80000,53248,2,0x4c000\n");
    test_run run = ASSERT_EXIT(0, PLAN(capture, "-o", "rows.json"));
    ASSERT_CONTAINS(run.err, "1 tile, so they have no address: 2\n");
    const ts_json *phases = ts_json_find(load_json("rows.json"), "phases");
    const ts_json *rows = ts_json_find(&phases->items[0], "rows");
    cr_assert_eq(rows->count, 4);
    for (uint32_t i = 0; i < rows->count; i++) {
        cr_assert_eq(ts_json_find(&rows->items[i], "address") == NULL,
                     json_number(&rows->items[i], "tile") == 2);
    }
}

Test(plan_command, given_rows_are_laid_out_as_they_were_planned, .timeout = 240) {
    const char *capture = test_fixture("transformer-16.json");
    ASSERT_EXIT(0, PLAN(capture, "-o", "first.json", "--curve", "curve.csv"));
    ASSERT_EXIT(0, TILESIM("plan", capture, "--rows", "first.json", "-o", "second.json"));
    cr_assert_str_eq(test_read("first.json"), test_read("second.json"));
    cr_assert_str_eq(test_read("first.layout.json"), test_read("second.layout.json"));
    const char *curve = test_read("curve.csv");
    cr_assert_eq(test_csv_number(curve, test_csv_lines(curve) - 1, "budget"),
                 json_number(load_json("first.layout.json"), "max_bytes"));
}

Test(plan_command, rows_that_fail_make_no_plan, .timeout = 240) {
    test_write("idle.csv", "phase,tile,words\n4,0,43a00000\n9,0,43a00000\n");
    test_run run =
        ASSERT_EXIT(1, TILESIM("plan", twins(), "--rows", "idle.csv", "-o", "rows.json"));
    ASSERT_CONTAINS(run.err, "wrong-payload");
    cr_assert_not(test_exists("rows.json"));
}

Test(plan_command, view_and_render_show_the_program, .timeout = 240) {
    // SDL would call on the desktop's message buses, and leave memory behind.
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setenv("SDL_SHUTDOWN_DBUS_ON_QUIT", "1", 1);
    ASSERT_EXIT(0, PLAN(twins(), "-o", "rows.json"));
    ASSERT_EXIT(0, TILESIM("render", twins(), "--program", "--rows", "rows.json", "-o", "p.svg"));
    ASSERT_CONTAINS(test_read("p.svg"), "<image");
    ASSERT_EXIT(0, TILESIM("view", twins(), "--budget", "4096", "--screenshot", "p.png"));
    ASSERT_CONTAINS(test_read("p.png"), "PNG");

    ASSERT_EXIT(1, TILESIM("render", twins(), "--budget", "8", "-o", "none.png"));
    cr_assert_not(test_exists("none.png"));
    ASSERT_REFUSED(TILESIM("render", twins(), "--program", "--chain", "-o", "p.png"), "--chain");
    ASSERT_REFUSED(TILESIM("render", twins(), "--program", "-o", "p.json"), ".png");
}

Test(plan, several_budgets_get_what_each_would_alone, .timeout = 300) {
    const char *capture = test_fixture("transformer-16.json");
    uint64_t smallest = smallest_budget(PLAN(capture, "--budget", "1"));
    const char *list = ts_format(test_arena(), "1,%s,81920", text_of(smallest));
    const char *csv = ASSERT_EXIT(0, PLAN(capture, "--budgets", list, "--csv")).out;
    cr_assert_str_eq(test_csv_field(csv, 0, "total_cycles"), "");
    for (uint32_t line = 1; line < 3; line++) {
        const char *alone =
            ASSERT_EXIT(0, PLAN(capture, "--budget", test_csv_field(csv, line, "budget"), "--csv"))
                .out;
        uint64_t total = 0;
        for (uint32_t phase = 0; phase < test_csv_lines(alone); phase++) {
            total += test_csv_number(alone, phase, "total_cycles");
        }
        cr_assert_eq(test_csv_number(csv, line, "total_cycles"), total);
    }
    ASSERT_CONTAINS(ASSERT_EXIT(0, PLAN(capture, "--budgets", list)).out, "nothing fits");
    ASSERT_REFUSED(PLAN(capture, "--budgets", list, "-o", "rows.json"), "for one plan");
}
