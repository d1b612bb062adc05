// Sweeps that are stopped, and folders that hold something already.
#include "tests/frontier/support.h"

#include <signal.h>

#define DYING(folder, threads)                                                                    \
    TILESIM("frontier", "c.csv", "-o", folder, FEW, "--widths", "ordinary", "--threads", threads, \
            "--plugin", "probe.so", "die=2")

static void kill_in_phase_2(const char *threads) {
    write_capture("c.csv", 4);
    copy_probe("probe.so");
    ASSERT_EXIT(0, DYING("whole", threads));
    test_write("armed", "");
    ASSERT_EXIT(128 + SIGKILL, DYING("out", threads));
    ASSERT_EXIT(0, test_shell("rm armed probe.log"));
}

static void assert_resumed(const char *threads) {
    // The times show that these points were not measured again.
    const char *saved = test_shell("grep ^[0-9] out/journal.csv | rev | cut -d, -f1-3 | rev").out;
    test_write("saved", saved);
    cr_assert_gt(strlen(saved), 0);
    ASSERT_CONTAINS(ASSERT_EXIT(0, DYING("out", threads)).err, "resuming");
    cr_assert_str_eq(test_shell("cut -d, -f6- out/timings.csv | grep -vxFf - saved").out, "");
    cr_assert_str_eq(untimed("out/results.csv"), untimed("whole/results.csv"));
    cr_assert_eq(test_csv_lines(test_read("out/timings.csv")), 16);
    ASSERT_EXIT(0, test_shell("diff -r -x '*.csv' -x manifest.json -x index.html out whole"));
    ASSERT_EXIT(0, TILESIM("report", "out", "--check"));
}

Test(resume, a_killed_sweep_loses_no_point, .timeout = 120) {
    kill_in_phase_2("1");
    ASSERT_REFUSED(TILESIM("report", "out"), "unfinished; resume it with: tilesim frontier c.csv");
    assert_resumed("1");
    cr_assert_str_eq(test_read("probe.log"), "2\n3\n");
}

Test(resume, it_may_go_on_with_other_threads_and_draws_what_is_missing, .timeout = 120) {
    kill_in_phase_2("3");
    ASSERT_EXIT(0, test_shell("rm -f out/timelines/*"));
    assert_resumed("2");
}

Test(resume, a_measurement_that_was_cut_short_is_made_again, .timeout = 120) {
    kill_in_phase_2("1");
    ASSERT_EXIT(0, test_shell("truncate -s -4 out/journal.csv"));
    ASSERT_EXIT(0, DYING("out", "1"));
    cr_assert_str_eq(untimed("out/results.csv"), untimed("whole/results.csv"));
    cr_assert_eq(test_csv_lines(test_read("out/timings.csv")), 16);
}

Test(resume, a_finished_sweep_is_not_measured_again, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_EXIT(0, test_shell("tilesim frontier c.csv -o out && cp -r out copy"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out")).err,
                    "nothing was measured");
    ASSERT_EXIT(0, test_shell("diff -r out copy"));
}

Test(resume, refuses_a_folder_of_other_things, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_EXIT(0, test_shell("mkdir notes app; echo mine >notes/results.csv;"
                              "echo '{\"name\": \"app\"}' >app/manifest.json"));
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "notes"), "something other than a sweep");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "app"), "something other than a sweep");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "c.csv"), "c.csv: cannot open the folder");
    cr_assert_str_eq(test_shell("cat notes/* app/*").out, "mine\n{\"name\": \"app\"}\n");
}

Test(resume, refuses_another_sweep, .timeout = 120) {
    write_capture("c.csv", 2);
    write_capture("other.csv", 1);
    ASSERT_EXIT(0, TILESIM("schedule", "c.csv", "-o", "rows.json"));
#define SWEEP "-o", "out", FEW, "--rows", "rows.json"
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", SWEEP));
    ASSERT_EXIT(0, test_shell("cp -r out copy"));
    ASSERT_REFUSED(TILESIM("frontier", "other.csv", SWEEP), "another capture");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", SWEEP, "--phase", "1"), "in its phases");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", SWEEP, "--words", "9"), "in its configurations");
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", SWEEP, "--repeats", "2"), "--repeats");
    ASSERT_EXIT(0, TILESIM("schedule", "c.csv", "-o", "rows.json", "--policy", "stream-1"));
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", SWEEP), "another version of rows.json");
    ASSERT_EXIT(0, test_shell("diff -r out copy"));
}

Test(resume, a_false_start_does_not_block_the_folder, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_REFUSED(TILESIM("frontier", "c.csv", "-o", "out", "--phase", "9"), "9");
    cr_assert_not(test_exists("out"));
    ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "-o", "out", FEW));
}

Test(resume, two_sweeps_cannot_share_a_folder, .timeout = 120) {
    write_capture("c.csv", 1);
    ASSERT_REFUSED(test_shell("mkdir out; flock out tilesim frontier c.csv -o out"),
                   "another tilesim is writing there");
}
