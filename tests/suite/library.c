// Suites in a program of someone else's.
#include "tests/suite/support.h"

#include "sched/run/suite/suite.h"

#include <locale.h>
#include <stdlib.h>

TestSuite(library, .timeout = 60, .init = write_two_phases);

static ts_suite run_one_case(ts_case_result *result) {
    ts_suite suite;
    ts_error error;
    cr_assert(ts_suite_read(test_arena(), test_write("cases.csv", "capture\ntwo.csv\n"), &suite,
                            &error) &&
                  ts_suite_run(test_arena(), test_machine(), &suite, &(ts_suite_options){0}, result,
                               &error),
              "%s", error.message);
    return suite;
}

Test(library, results_have_decimal_points_in_any_locale) {
    test_write(
        "comma",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    test_shell("localedef -c -i ./comma ./xx");
    setenv("LOCPATH", test_scratch(""), 1);
    if (setlocale(LC_NUMERIC, "xx") == NULL) {
        cr_skip_test("localedef cannot make a locale here");
    }
    ts_case_result result;
    ts_suite suite = run_one_case(&result);
    result.ms = 1234;
    ts_output *output = ts_output_memory(test_arena());
    ts_suite_write_junit(test_arena(), output, &suite, &result);
    ts_suite_write_json(test_arena(), output, &suite, &result);
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    ASSERT_CONTAINS(ts_output_bytes(output, NULL), "time=\"1.234\"");
    ASSERT_CONTAINS(ts_output_bytes(output, NULL), "\"ms\": 1234.0");
}

Test(library, an_update_does_not_undo_an_edit_that_was_made_meanwhile) {
    ts_case_result result;
    ts_suite suite = run_one_case(&result);
    test_write("cases.csv", "capture\ntwo.csv\nnew.csv\n");
    uint32_t changed = 0;
    ts_error error;
    cr_assert_not(ts_suite_update_ceilings(test_arena(), &suite, &result, &changed, &error));
    ASSERT_CONTAINS(error.message, "changed while its cases ran");
    cr_assert_str_eq(test_read("cases.csv"), "capture\ntwo.csv\nnew.csv\n");
}
