// Where a sweep comes from: its build, its machine, and the tasks that made its parts.
#include "tests/frontier/support.h"

static void write_two_phases(void) {
    write_capture("c.csv", 2);
}

TestSuite(origin, .timeout = 120, .init = write_two_phases);

#define SWEEP "tilesim frontier c.csv --policy automatic "

Test(origin, the_build_is_a_digest_of_the_library_sources) {
    const char *script = test_source("sched/run/sweep/source_digest.sh");
    ASSERT_EXIT(0, test_shell("sh '%s' '%s' id.c id.d && " SWEEP "--phase 0 -o out && "
                              "grep \"\\\"build\\\": $(grep -o '\".*\"' id.c)\" out/manifest.json",
                              script, test_source("")));
    ASSERT_EXIT(
        0, test_shell(
               "mkdir -p 'a b'/{isa,sim,sched}; for text in 1 2; do echo $text >'a b/sched/x.h'; "
               "sh '%s' 'a b' $text.c id.d; done; ! cmp 1.c 2.c",
               script));
    cr_assert_str_eq(test_read("id.d"), "2.c: a\\ b/sched/x.h\n");
}

Test(origin, points_of_another_build_are_neither_resumed_nor_merged) {
    ASSERT_EXIT(0, test_shell(SWEEP "--phase 0 -o a && " SWEEP "--phase 1 -o b && "
                                    "sed -i 's/\"build\": \"/&other/' a/manifest.json"));
    ASSERT_REFUSED(test_shell(SWEEP "--phase 0 -o a"), "another build");
    ASSERT_REFUSED(TILESIM("report", "a", "b", "-o", "merged"), "different builds");
    // A copy still knows the build that measured it.
    ASSERT_EXIT(0, TILESIM("report", "a", "-o", "copy"));
    ASSERT_REFUSED(TILESIM("report", "copy", "b", "-o", "merged"), "different builds");
}

Test(origin, the_machine_is_recorded_and_must_agree) {
    ASSERT_EXIT(0, test_shell(SWEEP "--phase 0 -o a --machine ipu21,extra_latency=9 && " SWEEP
                                    "--phase 1 -o b"));
    ASSERT_CONTAINS(test_read("a/manifest.json"), "\"spec\": \"ipu21,extra_latency=9\"");
    assert_commands_reproduce(test_read("a/results.csv"));
    ASSERT_REFUSED(test_shell(SWEEP "--phase 0 -o a"), "another machine, ipu21,extra_latency=9");
    ASSERT_REFUSED(TILESIM("report", "a", "b", "-o", "merged"), "different machines");
    ASSERT_EXIT(0, test_shell(SWEEP "--phase 1 -o b --clock-mhz 1000"));
}

Test(origin, a_task_for_a_phase_that_does_not_exist_blocks_no_merge) {
    test_run run = test_shell("mkdir -p parts/3; for i in 0 1 2 3; do " SWEEP
                              "--phase $i -o parts/$i >&2; done; "
                              "tilesim report parts/* -o whole --csv");
    cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, run).out), 3);
    ASSERT_CONTAINS(run.err, "parts/3: nothing was measured there");
    // One that was stopped before its first point is another matter.
    ASSERT_EXIT(0, test_shell("sed -i '/complete/s/true/false/' parts/1/manifest.json"));
    ASSERT_REFUSED(test_shell("tilesim report parts/* -o again"), "unfinished");
}

// Version 0.1.0 wrote this folder for two phases, of which the second runs three times. Its plots,
// its page and the absolute paths of its inputs are left out.
Test(origin, a_sweep_of_the_first_release_opens_whole) {
    ASSERT_EXIT(0, test_shell("cp -r '%s' old; chmod -R u+w old; cp -r old was; mkdir void; "
                              "sed '/complete/s/true/false/' old/manifest.json >void/manifest.json",
                              test_source("tests/frontier/sweep-0.1.0")));
    const char *csv = ASSERT_EXIT(0, TILESIM("report", "old", "--csv")).out;
    cr_assert_eq(test_csv_lines(csv), test_csv_lines(test_read("was/results.csv")));
    uint32_t line = find_line(csv, "phase", "1");
    cr_assert_eq(test_csv_number(csv, line, "total_cycles"),
                 3 * test_csv_number(csv, line, "cycles"));
    ASSERT_CONTAINS(test_read("old/index.html"), "timelines/phase-1.png");
    ASSERT_CONTAINS(test_read("old/report.html"), "Yours against the best");
    ASSERT_EXIT(0, test_shell("cmp old/results.csv was/results.csv && tilesim report old --check"));
    ASSERT_EXIT(
        0, test_shell("tilesim report old was void -o merged && tilesim report merged --check"));
}

#ifndef TEST_SANITIZED
Test(origin, too_little_memory_is_an_error_and_no_crash) {
    for (unsigned kilobytes = 50000; kilobytes <= 90000; kilobytes += 10000) {
        if (test_shell("ulimit -v %u; tilesim --version", kilobytes).status == 0) {
            test_run run =
                test_shell("ulimit -v %u; " SWEEP "--threads 4 -o %u", kilobytes, kilobytes);
            cr_assert(run.status == 0 || run.status == 2, "%u: %d: %s", kilobytes, run.status,
                      run.err);
        }
    }
}
#endif
