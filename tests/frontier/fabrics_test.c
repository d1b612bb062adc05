// Sweeps, suites and diffs take their policies and figures from the machine's fabric.
#include "tests/frontier/support.h"

static void write_inputs(void) {
    test_write("c.csv", "source,source_address,words,tile,address\n0,0x60000 0x61000,40,7,0x80000\n"
                        "1,0x60000,24,7,0x81000\n6,0x60000,9,2,0x80000\n");
}

TestSuite(fabrics, .timeout = 120, .init = write_inputs);

static const char *sweep_on(const char *machine, const char *options) {
    ASSERT_EXIT(0, test_shell("tilesim schedule c.csv --machine %s -o rows.json && "
                              "tilesim frontier c.csv --machine %s --rows rows.json -o out %s",
                              machine, machine, options));
    const char *results = test_read("out/results.csv");
    assert_commands_reproduce(results);
    cr_assert(test_exists("out/timelines/phase-0.png"));
    ASSERT_EXIT(0, TILESIM("report", "out", "--check"));

    test_write("cases.csv", "capture,rows,samples\nc.csv,rows.json,golden.csv\n");
    const char *suite = ASSERT_EXIT(0, TILESIM("replay", "--suite", "cases.csv", "--machine",
                                               machine, "--update", "--csv"))
                            .out;
    const char *diff = ASSERT_EXIT(0, TILESIM("diff", "rows.json", "rows.json", "--machine",
                                              machine, "--capture", "c.csv", "--all", "--csv"))
                           .out;
    uint64_t total = test_csv_number(results, find_line(results, "family", "file"), "total_cycles");
    cr_assert_eq(test_csv_number(suite, 0, "total_cycles"), total);
    cr_assert_eq(test_csv_number(suite, 0, "samples_checked"), 73);
    cr_assert_eq(test_csv_number(diff, 0, "total_cycles_b"), total);
    return results;
}

Test(fabrics, tdm) {
    const char *results = sweep_on("tdm-torus:3x3", "--best --effort 2");
    cr_assert_eq(count_lines(results, "configuration", "automatic"), 1);
    cr_assert_gt(count_lines(results, "family", "best"), 0);
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "--machine", "tdm-torus:3x3", "--policy",
                           "stream-64", "-o", "other"),
                   "has no policy 'stream-64'");
}

Test(fabrics, packet) {
    const char *results = sweep_on("packet-mesh:3x3", "");
    cr_assert_eq(count_lines(results, "configuration", "rotated"), 1);
    cr_assert_eq(count_lines(results, "family", "balanced"), 7);
    cr_assert_eq(count_lines(results, "family", "stream"), 0);
}

Test(fabrics, chips) {
    const char *results =
        sweep_on("ipu21,chips=2,tiles_per_chip=4", "--policy automatic --best --effort 2");
    cr_assert_eq(count_lines(results, "modelled", "False"), 0);
    ASSERT_CONTAINS(test_read("out/report.html"), "modelled, not exact");
}
