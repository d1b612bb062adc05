// Totals and comparisons: they cover the program, share one bound, and never count a failure.
#include "tests/support/command.h"

#include "sim/base/text.h"

static void write_files(void) {
    test_write("repeat.csv", "phase,source,source_address,words,tile,address\n"
                             "0,0,0x60000,1000,2,0x80000\n"
                             "1,0,0x60000 0x61000 0x62000 0x63000,500,2,0x80000\n");
    test_write("clash.csv", "phase,transfer,start\n0,0,100\n1,0,0\n");
    test_write("pair.csv", "transfer,source,source_address,words,tile,address\n"
                           "0,0,0x60000,1000,2,0x80000\n0,0,0x60000,1000,3,0x80000\n");
}

TestSuite(totals, .timeout = 60, .init = write_files);

Test(totals, they_count_every_iteration) {
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", "repeat.csv", "--csv")).out;
    uint64_t once = test_csv_number(csv, 0, "cycles");
    uint64_t repeated = 4 * test_csv_number(csv, 1, "cycles");
    cr_assert_eq(test_csv_number(csv, 0, "total_cycles"), once);
    cr_assert_eq(test_csv_number(csv, 1, "total_cycles"), repeated);
    cr_assert_str_empty(test_csv_field(csv, 0, "period"));
    const char *text = ASSERT_EXIT(0, TILESIM("replay", "repeat.csv")).out;
    ASSERT_CONTAINS(text,
                    ts_format(test_arena(), "\n%s program cycles", TS_THOUSANDS(once + repeated)));
    ASSERT_CONTAINS(text, ts_format(test_arena(), " %.1f%%  tile",
                                    100.0 * (double)repeated / (double)(once + repeated)));
}

Test(totals, a_change_that_slows_the_repeat_is_slower) {
    test_write("a.csv", "phase,transfer,start\n0,0,1000\n1,0,100\n");
    test_write("b.csv", "phase,transfer,start\n0,0,100\n1,0,500\n");
    const char *text =
        ASSERT_EXIT(0, TILESIM("replay", "repeat.csv", "--schedule", "a.csv", "--against", "b.csv"))
            .out;
    ASSERT_CONTAINS(strstr(text, "b.csv takes"), "program cycles (+15.");
}

Test(totals, a_failing_schedule_is_never_faster) {
    const char *text =
        ASSERT_EXIT(1, TILESIM("replay", "repeat.csv", "--against", "clash.csv")).out;
    ASSERT_CONTAINS(text, "clash.csv fails in 1 phase, so it has no total to compare.");
    const char *csv =
        ASSERT_EXIT(1, TILESIM("replay", "repeat.csv", "--against", "clash.csv", "--csv")).out;
    cr_assert_str_empty(test_csv_field(csv, 1, "against_total_cycles"));
}

Test(totals, given_rows_never_beat_their_bound) {
    ASSERT_EXIT(0, TILESIM("schedule", "pair.csv", "--widths", "paired", "-o", "rows.json"));
    const char *given =
        ASSERT_EXIT(0, TILESIM("replay", "pair.csv", "--rows", "rows.json", "--csv")).out;
    cr_assert_leq(test_csv_number(given, 0, "lower_bound"), test_csv_number(given, 0, "cycles"));
    const char *compared =
        ASSERT_EXIT(0, TILESIM("replay", "pair.csv", "--against", "rows.json", "--csv")).out;
    cr_assert_eq(test_csv_number(compared, 0, "lower_bound"),
                 test_csv_number(given, 0, "lower_bound"));
}

Test(totals, events_give_the_first_and_the_last_cycle) {
    test_write("timing.csv", "transfer,start\n0,100\n");
    ASSERT_EXIT(
        0, TILESIM("replay", "pair.csv", "--schedule", "timing.csv", "--events", "events.csv"));
    // From tile 0 to tile 2, M is -30 and D is 54.
    ASSERT_CONTAINS(
        test_read("events.csv"),
        "phase,transfer,source,tile,words,sent,arrived\n0,0,0,2,1000,100,1123\n0,0,0,3,");
}

Test(totals, unproven_patterns_are_listed_and_proven_refuses_them) {
    test_write("long.csv", "source,source_address,words,tile,address\n0,0x60000,4149,2,0x80000\n");
    test_write("timing.csv", "transfer,start\n0,100\n");
    const char *text =
        ASSERT_EXIT(0, TILESIM("replay", "long.csv", "--schedule", "timing.csv", "--strict")).out;
    ASSERT_CONTAINS(text, "a stream of more than 4,148 words (1)");
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", "long.csv", "--schedule", "timing.csv",
                                             "--proven", "--csv"))
                          .out;
    ASSERT_CONTAINS(csv, "\n0,untested,unproven-pattern,");
}

Test(totals, a_slot_table_problem_is_measured_by_its_period) {
    const char *problem = test_fixture("tdm/pipeline.xml");
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", problem, "--csv")).out;
    const char *text = ASSERT_EXIT(0, TILESIM("replay", problem, "--against", "best")).out;
    ASSERT_CONTAINS(
        text, ts_format(test_arena(), "A period of %s slots, ", test_csv_field(csv, 0, "period")));
    ASSERT_CONTAINS(text, "lower bound of the period");
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("inspect", problem)).out, "a period of ");
    ASSERT_REFUSED(TILESIM("frontier", problem, "-o", "sweep"), "nothing to trade");
}
