// Rows whose fate on a real IPU21 is known, and the compiler's rows as proven ones.
#include "tests/support/command.h"

Test(shared, rows_whose_fate_on_a_chip_is_known, .timeout = 120) {
    const char *expected = test_read(test_shared("chip/expected.csv"));
    cr_assert_geq(test_csv_lines(expected), 10);
    for (uint32_t line = 0; line < test_csv_lines(expected); line++) {
        const char *stem =
            test_shared(ts_format(test_arena(), "chip/%s", test_csv_field(expected, line, "case")));
        test_run run =
            test_shell("tilesim replay '%s.json' --rows '%s.rows.csv' --csv", stem, stem);
        cr_expect_str_eq(test_csv_field(run.out, 0, "status"),
                         test_csv_field(expected, line, "status"), "%s:\n%s", stem, run.err);
    }
}

Test(shared, the_reference_rows_are_proven, .timeout = 240) {
    test_run run = test_shell(
        "for rows in '%s'/*.rows.json.zst; do "
        "tilesim replay \"${rows/.rows./.}\" --rows \"$rows\" --proven --strict || exit; done",
        test_shared("captures"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "346,354 program cycles");
}
