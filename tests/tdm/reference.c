// Against Poseidon's own files, where the folder of reference data is present.
#include "tests/tdm/support.h"

#include <glob.h>

Test(tdm_reference, all_schedules_pass, .timeout = 120) {
    glob_t found;
    cr_assert(glob(test_shared("noc/tdm/schedules/*.xml.gz"), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        const char *problem =
            ts_format(test_arena(), "noc/tdm/problems/%.*s.xml", (int)strcspn(name, "."), name);
        ASSERT_EXIT(0, TILESIM("replay", test_shared(problem), "--rows", found.gl_pathv[i]));
    }
    globfree(&found);
}

Test(tdm_reference, automatic_is_no_longer_than_greedy, .timeout = 240) {
    const char *baseline = test_read(test_shared("noc/tdm/baseline.csv"));
    for (uint32_t i = 0; i < test_csv_lines(baseline); i++) {
        const char *name = test_csv_field(baseline, i, "problem");
        const char *problem = test_shared(ts_format(test_arena(), "noc/tdm/problems/%s.xml", name));
        const char *csv = ASSERT_EXIT(0, TILESIM("replay", problem, "--csv")).out;
        cr_assert(test_csv_number(csv, 0, "period") <= test_csv_number(baseline, i, "greedy"), "%s",
                  name);
        cr_assert(test_csv_number(csv, 0, "period") >= test_csv_number(csv, 0, "lower_bound"), "%s",
                  name);
        if (*test_csv_field(baseline, i, "lower_bound")) {
            cr_assert(test_csv_number(csv, 0, "lower_bound") >=
                          test_csv_number(baseline, i, "lower_bound"),
                      "%s", name);
        }
    }
}

// Poseidon leaves out what wraps past the period, so its entries must be among those written here.
Test(tdm_reference, a_schedule_is_written_with_all_that_poseidon_writes, .timeout = 120) {
    const char *schedule = test_shared("noc/tdm/schedules/argo4_link3.greedy.xml.gz");
    ASSERT_EXIT(0, TILESIM("schedule", test_shared("noc/tdm/problems/argo4_link3.xml"), "--rows",
                           schedule, "-o", "out.xml"));
    test_run missing =
        test_shell("entries() { awk -F'\"' '/<tile/ {t = $2} /<timeslot/ {s = $2} /<output/ && $4 "
                   "!= \"D\" {print t, s, $2, $4} "
                   "/<na/ && $2 != t {print t, s, \"rx\", $2} /route=/ {print t, s, $4, $6} "
                   "/<destination/ {print t, $2, $4, $6, $10, $14}' | sort; }; "
                   "gzip -dc '%s' | entries > theirs; entries < out.xml > ours; test -s theirs && "
                   "comm -23 theirs ours",
                   schedule);
    cr_assert(*ASSERT_EXIT(0, missing).out == '\0', "%s", missing.out);
}
