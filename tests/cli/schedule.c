#include "tests/cli/cases.h"

TestSuite(schedule, .timeout = 60, .init = write_small_capture);

Test(schedule, written_rows_replay_to_the_same_result) {
    test_run made = TILESIM("schedule", rich_capture(), "-o", "rows.json.zst", "--csv");
    test_run again = TILESIM("replay", rich_capture(), "--rows", "rows.json.zst", "--csv");
    cr_assert_str_eq(without_times(ASSERT_EXIT(0, made).out),
                     without_times(ASSERT_EXIT(0, again).out));
}

Test(schedule, standard_output_carries_only_the_schedule) {
    test_run run = test_shell("set -o pipefail; tilesim schedule small.csv -o - | "
                              "tilesim replay small.csv --rows - --csv");
    cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, run).out), 2);
    ASSERT_CONTAINS(run.err, "2 of 2 phases pass");
    run = ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "-o", "-", "--timing"));
    cr_assert_eq(test_csv_lines(run.out), 3);
    cr_assert_eq(test_csv_number(run.out, 2, "words"), 8);
    ASSERT_REFUSED(TILESIM("schedule", "small.csv", "-o", "-", "--csv"), "--csv");
}

Test(schedule, a_missed_row_limit_fails_and_writes_nothing) {
    test_write("rows.json", "old");
    test_run run = TILESIM("schedule", "small.csv", "--policy", "best", "--phase", "2",
                           "--max-row-bytes", "8", "-o", "rows.json", "--csv");
    cr_assert_str_eq(test_csv_field(ASSERT_EXIT(1, run).out, 0, "rules"), "row-budget");
    const char *reached = test_csv_field(run.out, 0, "max_row_bytes");
    ASSERT_CONTAINS(run.err, ts_format(test_arena(), "has %s bytes, the fewest", reached));
    ASSERT_CONTAINS(run.err, "rows.json was not written");
    cr_assert_str_eq(test_read("rows.json"), "old");
    ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "--policy", "best", "--phase", "2",
                           "--max-row-bytes", reached, "-o", "rows.json"));
}

Test(schedule, bad_outputs_lose_nothing) {
    const char *capture = test_read("small.csv");
    ASSERT_REFUSED(TILESIM("schedule", "small.csv", "-o", "./small.csv"), "also an input");
    cr_assert_str_eq(test_read("small.csv"), capture);
    ASSERT_REFUSED(TILESIM("schedule", "small.csv", "-o", "absent/rows.json"), "absent/rows.json");
    ASSERT_REFUSED(TILESIM("schedule", "small.csv", "--rows", "x.json", "-o", "x.csv"), "convert");

    test_write("rows.json", "old");
    ASSERT_REFUSED(
        test_shell("ulimit -f 2; tilesim schedule '%s' -o rows.json >/dev/null", rich_capture()),
        "rows.json: ");
    cr_assert_str_eq(test_read("rows.json"), "old");
}
