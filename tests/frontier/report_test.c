// tilesim report: replotting, checking and merging.
#include "tests/frontier/support.h"

static void sweep_into_out(void) {
    write_capture("c.csv", 2);
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out", FEW));
}

// Runs a script in a fresh copy of `out`, and checks that.
static test_run check_after(const char *script) {
    ASSERT_EXIT(0, test_shell("rm -rf copy; cp -r out copy; cd copy; %s", script));
    return TILESIM("report", "copy", "--check");
}

// As check_after, but the manifest is given the file's new hash.
static const char *check_forged(const char *file, const char *edit) {
    const char *script = ts_format(test_arena(),
                                   "hash() { sha256sum %s | cut -c1-64; }; old=$(hash); "
                                   "sed -Ei '%s' %s; sed -i s/$old/$(hash)/ manifest.json",
                                   file, edit, file);
    const char *said = ASSERT_EXIT(1, check_after(script)).out;
    ASSERT_LACKS(said, "SHA-256");
    return said;
}

Test(report, replots_the_same_files_without_the_capture, .timeout = 120) {
    sweep_into_out();
    ASSERT_EXIT(0, test_shell("cp -r out copy; rm -r c.csv out/*.{svg,pdf,png,html} out/phases "
                              "out/frontier.csv"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("report", "out")).out, "9 points, none failed");
    ASSERT_EXIT(0, test_shell("diff -r out copy"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("report", "out", "--check")).err, "c.csv is not here");
}

Test(report, check_catches_a_change_to_any_file, .timeout = 120) {
    sweep_into_out();
    ASSERT_EXIT(0, check_after("true"));
    static const char *const files[] = {
        "results.csv", "frontier.csv",        "timings.csv",           "phase-types.json",
        "index.html",  "total_row_bytes.pdf", "timelines/phase-1.png",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        test_run changed = check_after(ts_format(test_arena(), "echo >>%s", files[i]));
        ASSERT_CONTAINS(ASSERT_EXIT(1, changed).out, files[i]);
        test_run removed = check_after(ts_format(test_arena(), "rm %s", files[i]));
        ASSERT_CONTAINS(ASSERT_EXIT(1, removed).out, files[i]);
    }
    ASSERT_CONTAINS(ASSERT_EXIT(1, check_after("echo >>../c.csv")).out, "c.csv: it has changed");
}

Test(report, check_works_the_frontier_out_again, .timeout = 120) {
    sweep_into_out();
    ASSERT_CONTAINS(check_forged("frontier.csv", "2d"), "on a frontier, but missing");
    ASSERT_CONTAINS(check_forged("frontier.csv", "2s/,pass,/,untested,/"), "status is not what");
    ASSERT_CONTAINS(check_forged("results.csv", "s/,True,/,False,/"), "_row_frontier is not what");
    ASSERT_CONTAINS(check_forged("results.csv", "s/,pass,/,fail,/"), "it is on no frontier");
    ASSERT_CONTAINS(check_forged("results.csv", "2p"), "listed twice");
    ASSERT_CONTAINS(check_forged("timings.csv", "2s/,([0-9]+\\.)/,9\\1/"), "not the median");
    ASSERT_CONTAINS(ASSERT_EXIT(1, check_after("sed -i s/results.csv/other/ manifest.json")).out,
                    "results.csv: the manifest has no hash");
}

Test(report, replotting_does_not_hide_a_change, .timeout = 120) {
    sweep_into_out();
    ASSERT_EXIT(0, test_shell("sed -i 2d out/results.csv"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("report", "out")).err, "results.csv: it has changed");
    ASSERT_CONTAINS(test_read("out/index.html"), "changed after they were measured");
    ASSERT_EXIT(1, TILESIM("report", "out", "--check"));
    ASSERT_REFUSED(TILESIM("report", "out", "-o", "clean"), "results.csv: it has changed");
}

Test(report, refuses_what_is_no_sweep, .timeout = 120) {
    sweep_into_out();
    ASSERT_REFUSED(TILESIM("report", "nowhere"), "nowhere: cannot open the folder");
    ASSERT_REFUSED(check_after("rm manifest.json"), "this is no sweep");
    ASSERT_REFUSED(check_after("truncate -s 300 manifest.json"), "manifest.json");
    ASSERT_REFUSED(check_after("sed -i s,index.html,../c.csv, manifest.json"),
                   "outside the folder");
    ASSERT_REFUSED(TILESIM("report", "out", "copy"), "give -o");
}

Test(report, merged_parts_equal_the_whole, .timeout = 120) {
    sweep_into_out();
    ASSERT_EXIT(0,
                TILESIM("frontier", "c.csv", "-o", "a", "--phase", "1", "--policy", "automatic"));
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "b", "--phase", "0", FEW));
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "c", "--phase", "1", FEW));
    ASSERT_EXIT(0, TILESIM("report", "a", "b", "-o", "merged"));
    ASSERT_EXIT(0, TILESIM("report", "a", "b", "c", "-o", "merged"));
    cr_assert_str_eq(untimed("merged/results.csv"), untimed("out/results.csv"));
    ASSERT_EXIT(0, test_shell("diff -r -x '*.csv' -x manifest.json -x index.html merged out"));
    ASSERT_EXIT(0, TILESIM("report", "merged", "--check"));
    // The two points that were measured twice have both timings, and a sweep counts only once.
    cr_assert_eq(test_csv_lines(test_read("merged/timings.csv")), 11);
    ASSERT_EXIT(0, TILESIM("report", "merged", "a", "-o", "again"));
    cr_assert_eq(test_csv_lines(test_read("again/timings.csv")), 11);

    ASSERT_REFUSED(TILESIM("report", "a", "b", "-o", "merged"), "holds another sweep");
    ASSERT_REFUSED(TILESIM("report", "a", "b", "-o", "out"), "holds another sweep");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "merged", FEW), "holds merged sweeps");
}

Test(report, merges_only_sweeps_that_agree, .timeout = 120) {
    sweep_into_out();
    write_capture("other.csv", 1);
    ASSERT_EXIT(0, TILESIM("frontier", "other.csv", "-o", "other", FEW));
    ASSERT_REFUSED(TILESIM("report", "out", "other", "-o", "m"), "different captures");
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "dear", FEW, "--e-in", "2.5"));
    ASSERT_REFUSED(TILESIM("report", "out", "dear", "-o", "m"), "cost_weights");
    ASSERT_EXIT(0, test_shell("for p in combined stream-1; do "
                              "tilesim schedule c.csv --policy $p -o rows.json && "
                              "tilesim frontier c.csv --policy $p --rows rows.json -o $p; done"));
    ASSERT_REFUSED(TILESIM("report", "combined", "stream-1", "-o", "m"),
                   "the sweeps disagree: phase 0, rows.json");
    cr_assert_not(test_exists("m"));
}
