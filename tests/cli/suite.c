#include "tests/cli/cases.h"

#include "sim/io/json.h"

// The suites lie in another folder than the one that the command runs in.
static void write_inputs(void) {
    write_small_capture();
    ASSERT_EXIT(0, test_shell("mkdir ci && mv small.csv ci"));
    test_write("ci/timing.csv", "phase,transfer,start\n2,0,100\n2,1,1000\n");
    test_write("ci/clash.csv", "phase,transfer,start\n2,0,100\n2,1,100\n");
}

TestSuite(suite, .timeout = 60, .init = write_inputs);

static test_run run_suite(const char *text, const char *options) {
    test_write("ci/cases.csv", text);
    return test_shell("tilesim replay --suite ci/cases.csv %s", options);
}

static uint64_t timed_figure(const char *column) {
    test_run run =
        TILESIM("replay", "ci/small.csv", "--phase", "2", "--schedule", "ci/timing.csv", "--csv");
    return test_csv_number(ASSERT_EXIT(0, run).out, 0, column);
}

Test(suite, the_bundled_suite_passes_on_any_number_of_threads) {
    const char *path = test_fixture("suite/cases.csv");
    test_run one = TILESIM("replay", "--suite", path, "--strict", "--csv", "--threads", "1");
    test_run many = TILESIM("replay", "--suite", path, "--strict", "--csv", "--threads", "24");
    cr_assert_str_eq(ASSERT_EXIT(0, one).out, ASSERT_EXIT(0, many).out);
    cr_assert_eq(test_csv_lines(one.out), test_csv_lines(test_read(path)));
    for (uint32_t line = 0; line < test_csv_lines(one.out); line++) {
        cr_assert_gt(test_csv_number(one.out, line, "samples_checked"), 0);
    }
}

Test(suite, ceilings_hold_exactly) {
    unsigned cycles = (unsigned)timed_figure("cycles");
    unsigned bytes = (unsigned)timed_figure("max_row_bytes");
    const char *text = ts_format(test_arena(),
                                 "name,capture,phase,schedule,max_cycles,max_row_bytes\n"
                                 "exact,small.csv,2,timing.csv,%u,%u\n"
                                 "slow,small.csv,2,timing.csv,%u,\n"
                                 "large,small.csv,2,timing.csv,,%u\n",
                                 cycles, bytes, cycles - 1, bytes - 1);
    const char *csv = ASSERT_EXIT(1, run_suite(text, "--csv")).out;
    cr_assert_str_eq(test_csv_field(csv, 0, "status"), "pass");
    ASSERT_CONTAINS(test_csv_field(csv, 1, "reason"), "cycles, over the ceiling");
    ASSERT_CONTAINS(test_csv_field(csv, 2, "reason"), "largest row, over the ceiling");
}

static const char mixed_suite[] = "name,capture,phase,schedule\n"
                                  "good,small.csv,,\n"
                                  "\"<a> & \"\"b\"\"\",small.csv,2,clash.csv\n"
                                  "lost,absent.json,,\n";

Test(suite, a_bad_case_does_not_stop_the_others) {
    test_run run = run_suite(mixed_suite, "--results results.json");
    ASSERT_REFUSED(run, "ci/cases.csv: line 4: ci/absent.json: ");
    ASSERT_CONTAINS(run.out, "phase 2 breaks unencodable");
    ASSERT_CONTAINS(run.out, "transfers 0 and 1");
    ASSERT_CONTAINS(run.out, "1 of 3 cases pass");

    const ts_json *root = NULL;
    ts_error error;
    cr_assert(ts_json_load(test_arena(), test_scratch("results.json"), &root, &error));
    const ts_json *cases = ts_json_find(root, "cases");
    cr_assert_eq(cases->count, 3);
    cr_assert_str_eq(ts_json_find(&cases->items[0], "words_checked")->text, "114");
    cr_assert_str_eq(ts_json_find(&cases->items[1], "name")->text, "<a> & \"b\"");
    cr_assert_str_eq(ts_json_find(&cases->items[1], "status")->text, "fail");
    cr_assert_str_eq(ts_json_find(&cases->items[2], "status")->text, "error");
}

Test(suite, junit_keeps_names_as_text) {
    ASSERT_EXIT(2, run_suite(mixed_suite, "--junit junit.xml"));
    const char *xml = test_read("junit.xml");
    ASSERT_CONTAINS(xml, "tests=\"3\" failures=\"1\" errors=\"1\"");
    ASSERT_CONTAINS(xml, "name=\"&lt;a&gt; &amp; &quot;b&quot;\"");
    ASSERT_CONTAINS(xml, "<failure message=\"phase 2 breaks unencodable\">");
    ASSERT_CONTAINS(xml, "<error message=\"ci/absent.json: ");
}

Test(suite, update_rewrites_goldens_and_ceilings_and_keeps_the_rest) {
    const char *text = "Nightly cases\n"
                       "owner,capture,phase,schedule,samples,max_cycles\n"
                       "\"a, b\",small.csv,2,timing.csv,golden.csv,5\n"
                       "c,small.csv,7,,golden.csv,\n"
                       "d,small.csv,2,clash.csv,,5\n";
    ASSERT_EXIT(1, run_suite(text, "--update"));
    const char *updated = test_read("ci/cases.csv");
    ASSERT_CONTAINS(updated,
                    ts_format(test_arena(),
                              "Nightly cases\n"
                              "owner,capture,phase,schedule,samples,max_cycles,max_total_cycles\n"
                              "\"a, b\",small.csv,2,timing.csv,golden.csv,%u,",
                              (unsigned)timed_figure("cycles")));
    ASSERT_LACKS(updated, "golden.csv,,");
    ASSERT_CONTAINS(updated, "d,small.csv,2,clash.csv,,5,\n");
    ASSERT_EXIT(0, test_shell("tilesim sample ci/small.csv -o - | cmp - ci/golden.csv"));
    ASSERT_EXIT(0, test_shell("sed -i /clash/d ci/cases.csv; tilesim replay --suite ci/cases.csv"));
}

Test(suite, an_update_that_cannot_finish_changes_nothing) {
    test_write("ci/golden.csv", "old");
    ASSERT_REFUSED(
        run_suite("capture,samples\nsmall.csv,golden.csv\nabsent.json,other.csv\n", "--update"),
        "line 3: ");
    ASSERT_REFUSED(
        run_suite("capture,samples\nsmall.csv,golden.csv\nother.json,golden.csv\n", "--update"),
        "lines 2 and 3 share");
    cr_assert_str_eq(test_read("ci/golden.csv"), "old");
    const char *capture = test_read("ci/small.csv");
    ASSERT_REFUSED(run_suite("capture,samples\nsmall.csv,./small.csv\n", "--update"), "line 2: ");
    cr_assert_str_eq(test_read("ci/small.csv"), capture);
}

Test(suite, samples_must_match_and_must_cover_the_case) {
    test_write("ci/chip.csv", "phase,iteration,tile,address,value\n2,0,4,0x80000,1\n");
    test_run run = run_suite("capture,phase,samples\nsmall.csv,2,chip.csv\n", "--csv");
    cr_assert_str_eq(test_csv_field(ASSERT_EXIT(1, run).out, 0, "rules"), "sample-mismatch");
    ASSERT_REFUSED(run_suite("capture,phase,samples\nsmall.csv,7,chip.csv\n", ""), "no samples");
}

Test(suite, bad_suites_are_refused) {
    ASSERT_REFUSED(run_suite("capture\n", ""), "no cases");
    ASSERT_REFUSED(run_suite("capture,policy\n,best\n", ""), "line 2, column \"capture\"");
    ASSERT_REFUSED(run_suite("capture,policy\nsmall.csv,bets\n", ""), "line 2, column \"policy\"");
    ASSERT_REFUSED(run_suite("capture,policy,rows\nsmall.csv,best,x\n", ""), "not both");
    ASSERT_REFUSED(run_suite("capture,max_cycle\nsmall.csv,5\n", ""),
                   "did you mean \"max_cycles\"");
    ASSERT_REFUSED(run_suite("capture\nsmall.csv\n", "--policy best"), "--policy does not go");
    ASSERT_REFUSED(run_suite("capture\nsmall.csv\n", "ci/small.csv"), "not both");
    ASSERT_REFUSED(TILESIM("replay", "ci/small.csv", "--update"), "goes with --suite");
}
