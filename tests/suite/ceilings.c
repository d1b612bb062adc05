// A suite's figures, and what guards them.
#include "tests/suite/support.h"

#include <math.h>

TestSuite(ceilings, .timeout = 60, .init = write_two_phases);

static unsigned program_cycles(void) {
    return replayed(0, "cycles") + 3 * replayed(1, "cycles");
}

Test(ceilings, program_cycles_count_every_iteration) {
    unsigned total = program_cycles();
    const char *text = ts_format(test_arena(), "capture,max_total_cycles\ntwo.csv,%u\ntwo.csv,%u\n",
                                 total, total - 1);
    const char *csv = ASSERT_EXIT(1, run_cases(text, "--csv --results results.json")).out;
    cr_assert_eq(test_csv_number(csv, 0, "total_cycles"), total);
    cr_assert_eq(test_csv_number(csv, 0, "cycles"), replayed(0, "cycles") + replayed(1, "cycles"));
    cr_assert_str_eq(test_csv_field(csv, 0, "status"), "pass");
    ASSERT_CONTAINS(test_csv_field(csv, 1, "reason"), "program cycles, over the ceiling");

    double share = 0;
    ts_error error;
    cr_assert(ts_json_get_real(&ts_json_find(result_of(0), "by_phase")->items[1], "share", &share,
                               &error));
    cr_assert_lt(fabs(share - 3.0 * replayed(1, "cycles") / total), 0.0001);
    ASSERT_CONTAINS(run_cases(text, "").out,
                    ts_format(test_arena(), "phase 1: %.0f%%, phase 0", 100 * share));
}

Test(ceilings, max_cycles_alone_gets_a_note_under_repeat) {
    const char *note = "line 2: max_cycles counts each Repeat once";
    ASSERT_CONTAINS(ASSERT_EXIT(0, run_cases("capture,max_cycles\ntwo.csv,1000\n", "")).err, note);
    ASSERT_LACKS(run_cases("capture,phase,max_cycles\ntwo.csv,0,1000\n", "").err, note);
    ASSERT_LACKS(run_cases("capture,max_cycles,max_total_cycles\ntwo.csv,1000,9000\n", "").err,
                 note);
}

Test(ceilings, a_failed_phase_leaves_no_sum_of_cycles) {
    test_write("early.csv", "phase,transfer,start\n0,0,100\n1,0,0\n");
    const char *csv = ASSERT_EXIT(1, run_cases("capture,schedule\ntwo.csv,early.csv\n",
                                               "--csv --results results.json"))
                          .out;
    static const char *const figures[] = {"cycles", "total_cycles"};
    for (size_t i = 0; i < 2; i++) {
        cr_assert_str_eq(test_csv_field(csv, 0, figures[i]), "");
        cr_assert_eq(ts_json_find(result_of(0), figures[i])->type, TS_JSON_NULL);
    }
    const ts_json *phases = ts_json_find(result_of(0), "by_phase");
    cr_assert_eq(ts_json_find(&phases->items[0], "cycles")->type, TS_JSON_NUMBER);
    cr_assert_eq(ts_json_find(&phases->items[0], "share")->type, TS_JSON_NULL);
    cr_assert_eq(ts_json_find(&phases->items[1], "cycles")->type, TS_JSON_NULL);
}

Test(ceilings, a_misnamed_one_is_not_dropped_in_silence) {
    const char *text = "capture,cycles_max\ntwo.csv,10\n";
    const char *said = ASSERT_EXIT(0, run_cases(text, "")).err;
    ASSERT_CONTAINS(said, "cycles_max");
    ASSERT_CONTAINS(said, "max_cycles");
    ASSERT_CONTAINS(said, "no ceiling on cycles is checked");
    ASSERT_REFUSED(run_cases(text, "--strict"), "max_cycles");
}

Test(ceilings, each_case_runs_on_its_machine_or_the_default) {
    ASSERT_EXIT(
        0,
        test_shell("mkdir ci ci/ipu21 && tilesim machine ipu21,extra_latency=30 -o ci/slow.json"));
    test_write("ci/cases.csv", "capture,phase,machine\n../two.csv,0,\n../two.csv,0,ipu21\n"
                               "../two.csv,0,\"ipu21,extra_latency=20\"\n../two.csv,0,slow.json\n");
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", "--suite", "ci/cases.csv", "--csv",
                                             "--machine", "ipu21,extra_latency=10"))
                          .out;
    static const unsigned latencies[] = {10, 0, 20, 30};
    for (uint32_t i = 0; i < 4; i++) {
        cr_assert_eq(test_csv_number(csv, i, "cycles"), replayed(0, "cycles") + latencies[i]);
    }
    cr_assert_str_eq(test_csv_field(csv, 3, "machine"), "ipu21,extra_latency=30");
    ASSERT_REFUSED(run_cases("capture,machine\ntwo.csv,ipu12\n", ""), "line 2, column \"machine\"");
}

Test(ceilings, junit_names_are_unique) {
    ASSERT_EXIT(0, run_cases("name,capture\na,two.csv\na (2),two.csv\na,two.csv\na,two.csv\n",
                             "--junit j.xml"));
    cr_assert_str_eq(test_shell("grep testcase j.xml | cut -d'\"' -f4 | tr '\\n' ,").out,
                     "a,a (2),a (3),a (4),");
}
