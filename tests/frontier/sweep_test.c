// tilesim frontier: what it measures and writes.
#include "sim/io/json.h"
#include "tests/frontier/support.h"

static const char contract[] =
    "phase,configuration,family,cycles,maximum_row_bytes,total_row_bytes,"
    "first_activity_span_cycles,endpoint_lower_bound_cycles,schedule_ms,transfers,destinations,"
    "row_fingerprint,maximum_row_frontier,total_row_frontier,widths,status,";

Test(sweep, runs_the_standard_configurations_and_pairs_where_it_can, .timeout = 120) {
    write_capture("c.csv", 2);
    test_run run = ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "new/out", "--csv"));
    const char *results = test_read("new/out/results.csv");
    cr_assert_str_eq(run.out, results);
    ASSERT_CONTAINS(run.err, "phase 1: 38 measurements done");
    cr_assert_eq(strncmp(results, contract, strlen(contract)), 0);
    cr_assert_eq(count_lines(results, "phase", "0"), 19);
    cr_assert_eq(count_lines(results, "phase", "1"), 38);
    cr_assert_eq(count_lines(results, "widths", "paired"), 19);
    cr_assert_eq(count_lines(results, "family", "priority"), 15);
    cr_assert_eq(count_lines(results, "status", "pass"), 57);
    cr_assert_gt(test_csv_number(results, 0, "movement_cost"), 0);
    cr_assert_lt(test_csv_number(results, 0, "first_activity_span_cycles"),
                 test_csv_number(results, 0, "cycles"));

    const char *frontier = test_read("new/out/frontier.csv");
    cr_assert_str_eq(frontier, test_shell("grep -v False,False new/out/results.csv").out);
    assert_commands_reproduce(frontier);
    cr_assert_not(test_exists("new/out/journal.csv"));
}

Test(sweep, writes_every_plot_that_the_page_needs, .timeout = 120) {
    write_capture("c.csv", 2);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out", FEW));
    static const char *const kinds[][2] = {{"svg", "<?xml"}, {"pdf", "%PDF"}, {"png", "\x89PNG"}};
    for (size_t i = 0; i < 6; i++) {
        const char *file = test_read(ts_format(test_arena(), "out/%s_row_bytes.%s",
                                               i % 2 ? "total" : "maximum", kinds[i / 2][0]));
        cr_assert_eq(strncmp(file, kinds[i / 2][1], strlen(kinds[i / 2][1])), 0);
    }
    const char *page = test_read("out/index.html");
    ASSERT_CONTAINS(page, "timelines/phase-1.png");
    ASSERT_CONTAINS(page, "The quickest to compute is");
    ASSERT_CONTAINS(page, "tilesim replay c.csv --phase 1 --policy balanced-64 --widths paired");
    ASSERT_LACKS(page, "://");
    ASSERT_EXIT(0, test_shell("cd out; grep -oE '(src|href)=\"[^#\"]+' index.html | "
                              "cut -d'\"' -f2 | xargs ls"));
}

Test(sweep, describes_the_phases_and_hashes_every_file, .timeout = 120) {
    write_capture("c.csv", 2);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out", FEW, "--seed", "7"));
    const ts_json *root;
    ts_error error;
    cr_assert(ts_json_load(test_arena(), test_scratch("out/phase-types.json"), &root, &error));
    const ts_json *phases = ts_json_find(root, "phases");
    cr_assert_eq(phases->count, 2);
    cr_assert_str_eq(ts_json_find(&phases->items[0], "transfers")->text, "120");
    cr_assert_str_eq(ts_json_find(&phases->items[0], "pairable_transfers")->text, "0");
    cr_assert_str_eq(ts_json_find(ts_json_find(&phases->items[1], "fan_out"), "max")->text, "2");
    ASSERT_CONTAINS(ts_json_find(&phases->items[0], "label")->text, "unicast");

    const char *manifest = test_read("out/manifest.json");
    ASSERT_CONTAINS(manifest, "tilesim frontier c.csv -o out --policy");
    ASSERT_CONTAINS(manifest, "\"seed\": 7");
    ASSERT_CONTAINS(manifest, "\"version\": \"" TS_VERSION);
    ASSERT_EXIT(0,
                test_shell("for file in c.csv $(find out -type f ! -name manifest.json); do "
                           "grep -q $(sha256sum <$file | cut -c1-64) out/manifest.json || exit 1;"
                           "done"));
}

Test(sweep, all_but_the_timings_is_the_same_on_any_threads, .timeout = 120) {
    write_capture("c.csv", 3);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "a", "--threads", "1"));
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "b", "--threads", "5"));
    cr_assert_str_eq(untimed("a/results.csv"), untimed("b/results.csv"));
    cr_assert_str_eq(untimed("a/frontier.csv"), untimed("b/frontier.csv"));
    ASSERT_EXIT(0,
                test_shell("diff -r -x '*.csv' -x manifest.json -x index.html a b && "
                           "diff <(cut -d, -f1-6 a/timings.csv) <(cut -d, -f1-6 b/timings.csv)"));
}

Test(sweep, repeats_keep_every_timing_in_a_seeded_order, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "a", FEW, "--repeats", "5"));
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "b", FEW, "--repeats", "5", "--seed", "2"));
    const char *results = test_read("a/results.csv");
    cr_assert_eq(test_csv_lines(results), 3);
    cr_assert_eq(test_csv_lines(test_read("a/timings.csv")), 15);
    const char *median =
        test_shell("grep automatic a/timings.csv | cut -d, -f7 | sort -n | sed -n 3p | tr -d '\\n'")
            .out;
    cr_assert_str_eq(test_csv_field(results, 0, "schedule_ms"), median);
    cr_assert_str_neq(test_shell("cut -d, -f6 a/timings.csv").out,
                      test_shell("cut -d, -f6 b/timings.csv").out);
    cr_assert_str_eq(untimed("a/results.csv"), untimed("b/results.csv"));
}

static const char *configurations(const char *options) {
    return ASSERT_EXIT(0,
                       test_shell("set -o pipefail; rm -rf out; tilesim frontier c.csv --phase 1 "
                                  "-o out --csv %s | tail -n +2 | cut -d, -f2,15 | xargs",
                                  options))
        .out;
}

Test(sweep, options_change_the_set, .timeout = 120) {
    write_capture("c.csv", 2);
    cr_assert_str_eq(configurations("--policy combined --policy combined"),
                     "combined,ordinary combined,paired\n");
    cr_assert_str_eq(configurations("--policy combined --words 100,7 --widths captured"),
                     "combined,captured stream-7,captured stream-100,captured balanced-7,captured "
                     "balanced-100,captured\n");
    const char *names = configurations("--words 48");
    ASSERT_CONTAINS(names, "remaining-directional,paired stream-48,paired balanced-48,paired");
    ASSERT_LACKS(names, "stream-64");
}

Test(sweep, own_schedules_join_the_rest_and_wrong_ones_fail, .timeout = 120) {
    write_capture("c.csv", 2);
    copy_probe("probe.so");
    ASSERT_EXIT(0, TILESIM("schedule", "c.csv", "-o", "good.json"));
    ASSERT_EXIT(0, TILESIM("schedule", "c.csv", "-o", "timing.csv"));
    // Rows that do nothing are the fastest and the smallest of all.
    test_write("idle.csv", "phase,tile,words\n0,0,43a00000\n1,0,43a00000\n");
    test_run run = ASSERT_EXIT(1, TILESIM("frontier", "c.csv", "-o", "out", "--policy", "stream-64",
                                          "--rows", "good.json", "--rows", "idle.csv", "--schedule",
                                          "timing.csv", "--plugin", "probe.so"));
    ASSERT_CONTAINS(run.err, "idle.csv at auto widths failed: wrong-payload");
    const char *results = test_read("out/results.csv");
    cr_assert_eq(count_lines(results, "family", "file"), 6);
    cr_assert_eq(count_lines(results, "family", "plugin"), 3);
    cr_assert_eq(count_lines(results, "status", "fail"), 2);
    cr_assert_eq(count_lines(test_read("out/frontier.csv"), "configuration", "idle.csv"), 0);
    ASSERT_CONTAINS(test_read("out/index.html"), "failed</span> <span class=name>idle.csv");
    assert_commands_reproduce(results);
    ASSERT_EXIT(0, TILESIM("report", "out", "--check"));
}

Test(sweep, a_plugin_that_gives_up_is_a_failed_point, .timeout = 120) {
    write_capture("c.csv", 2);
    copy_probe("probe.so");
    ASSERT_EXIT(1,
                TILESIM("frontier", "c.csv", "-o", "out", FEW, "--plugin", "probe.so", "refuse=0"));
    const char *results = test_read("out/results.csv");
    cr_assert_eq(count_lines(results, "status", "fail"), 1);
    ASSERT_CONTAINS(test_csv_field(results, find_line(results, "status", "fail"), "error"),
                    "not this <one>");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "again", FEW, "--repeats", "2", "--plugin",
                           "probe.so", "drift=1"),
                   "does not repeat");
}

Test(sweep, best_adds_trades_that_their_commands_reproduce, .timeout = 120) {
    write_capture("c.csv", 2);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out", FEW, "--best", "--effort", "3"));
    const char *best = test_shell("grep -E '^phase|^[0-9]+,best,best' out/results.csv").out;
    cr_assert(count_lines(best, "phase", "0") > 0 && count_lines(best, "phase", "1") > 0);
    cr_assert_gt(count_lines(test_read("out/frontier.csv"), "family", "best"), 0);
    ASSERT_CONTAINS(test_csv_field(best, 0, "command"), "--max-row-bytes");
    assert_commands_reproduce(best);
}

Test(sweep, phases_that_are_empty_or_have_no_frontier_are_reported, .timeout = 120) {
    test_write("c.json", "{\"schema_version\": 4, \"tile_count\": 4, \"phases\": ["
                         "{\"phase\": 4000000000, \"transfers\": []}]}");
    ASSERT_EXIT(0, TILESIM("frontier", "c.json", "-o", "empty", FEW, "--best"));
    ASSERT_CONTAINS(test_read("empty/index.html"), "Phase 4000000000");
    ASSERT_EXIT(0, test_shell("sed -i s/,pass,/,fail,/ empty/results.csv"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("report", "empty")).out, "no frontier");
}

Test(sweep, untested_rows_count_unless_it_is_strict, .timeout = 120) {
    // Tile 0 sends a fourth word that no tile receives.
    test_write("c.csv", "source,source_address,words,tile,address\n0,0x64000,3,2,0x74000\n");
    test_write("rows.csv", "tile,words\n0,40a0001e 786c8001 43a00000\n"
                           "2,64000000 64008640 6191d000 40a00007 43a00000\n");
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "a", FEW, "--rows", "rows.csv"));
    cr_assert_eq(count_lines(test_read("a/results.csv"), "status", "untested"), 1);
    ASSERT_EXIT(1, TILESIM("frontier", "c.csv", "-o", "b", FEW, "--rows", "rows.csv", "--strict"));
    cr_assert_eq(count_lines(test_read("b/results.csv"), "status", "fail"), 1);
    cr_assert_eq(count_lines(test_read("b/frontier.csv"), "family", "file"), 0);
}

Test(sweep, inputs_may_come_through_pipes, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_EXIT(0, TILESIM("schedule", "c.csv", "-o", "rows.json"));
    ASSERT_EXIT(0, test_shell("cat c.csv | tilesim frontier - -o out --policy combined "
                              "--rows <(cat rows.json)"));
    cr_assert_eq(count_lines(test_read("out/results.csv"), "status", "pass"), 2);
    ASSERT_CONTAINS(test_read("out/manifest.json"), test_shell("sha256sum c.csv | head -c 64").out);
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("report", "out", "--check")).err, "was not checked");
}

Test(sweep, bad_usage_leaves_no_folder, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_REFUSED(TILESIM("frontier", "none.json", "-o", "out"), "none.json");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "out", "--policy", "combind"), "combined");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "out", "--words", "0"), "--words");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "out", "--rows", "none.json"), "none.json");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "out", "--effort", "3"), "--best");
    cr_assert_not(test_exists("out"));
}
