// tilesim diff, on captures, rows and suite results.
#include "tests/support/command.h"

#define HEADER "phase,source,source_address,words,tile,address\n"
#define SMALL ",0,0x60000,64,3,0x80000\n"
#define OTHER ",1,0x60000,10,2,0x80000\n"
#define REPEAT(words) ",2,0x60000 0x61000 0x62000," words ",3,0x80000\n"

static void write_captures(void) {
    test_write("a.csv", HEADER "0" SMALL "1" REPEAT("500"));
    test_write("b.csv", HEADER "0" SMALL "1" REPEAT("600"));
}

TestSuite(diff, .timeout = 60, .init = write_captures);

static const char *changes(const char *arguments) {
    return ASSERT_EXIT(
               0, test_shell("tilesim diff %s --csv | tail -n +2 | cut -d, -f1-4 | uniq | xargs",
                             arguments))
        .out;
}

static uint64_t replayed(const char *capture, uint32_t line) {
    return test_csv_number(TILESIM("replay", capture, "--csv").out, line, "total_cycles");
}

Test(diff, one_capture_in_two_formats_is_no_difference) {
    ASSERT_EXIT(0, TILESIM("convert", "a.csv", "-o", "a.json.gz"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, test_shell("tilesim diff - a.json.gz <a.csv")).out,
                    "No difference in 2 phases");
    cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, TILESIM("diff", "a.csv", "a.csv", "--csv")).out), 0);
    cr_assert_eq(
        test_csv_lines(ASSERT_EXIT(0, TILESIM("diff", "a.csv", "a.csv", "--csv", "--all")).out), 2);
    ASSERT_EXIT(0, TILESIM("diff", "a.csv", "b.csv", "--phase", "0"));
}

Test(diff, captures_give_program_cycles_and_the_first_transfer) {
    const char *csv = ASSERT_EXIT(1, TILESIM("diff", "a.csv", "b.csv", "--csv")).out;
    cr_assert_eq(test_csv_number(csv, 0, "total_cycles_a"), replayed("a.csv", 1));
    cr_assert_eq(test_csv_number(csv, 0, "total_cycles_b"), replayed("b.csv", 1));
    cr_assert_eq(test_csv_number(csv, 0, "payload_bytes_b"), 3UL * 600 * 4);
    cr_assert_str_eq(test_csv_field(csv, 1, "text_b"),
                     "600 words from tile 2 at 0x60000 to tile 3 at 0x80000");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("diff", "a.csv", "b.csv")).out, "+300 (+");

    test_write("c.csv", HEADER "0" SMALL "1,2,0x60000 0x61000 0x63000,500,3,0x80000\n");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("diff", "a.csv", "c.csv")).out,
                    "transfer 0, iteration 2\n    < 500 words from tile 2 at 0x62000");
}

Test(diff, phases_come_go_and_move) {
    test_write("c.csv", HEADER "0" SMALL "2" OTHER);
    cr_assert_str_eq(changes("a.csv c.csv"), ",2,,came ,1,1,went\n");
    test_write("c.csv", HEADER "0" OTHER "1" SMALL "2" REPEAT("600"));
    cr_assert_str_eq(changes("a.csv c.csv"), ",0,,came ,1,0,renumbered ,2,1,changed\n");
    cr_assert_str_eq(changes("c.csv a.csv"), ",0,0,went ,0,1,renumbered ,1,2,changed\n");
}

#define ROWS(sender, rest)                                                           \
    "tile,words,outgoing_base\n0," sender "\n2,64000000 64008640 6191d000 40a00007 " \
    "43a00000,\n" rest

Test(diff, rows_give_the_first_instruction_on_each_tile) {
    test_write("a.rows", ROWS("40a0001e 784c8001 43a00000,", ""));
    test_write("b.rows", ROWS("40a0001e 786c8001 43a00000,", "3,40a00001 43a00000,\n"));
    const char *csv = ASSERT_EXIT(1, TILESIM("diff", "a.rows", "b.rows", "--csv")).out;
    cr_assert_eq(test_csv_lines(csv), 3);
    cr_assert_str_eq(test_csv_field(csv, 1, "tile"), "0");
    cr_assert_eq(test_csv_number(csv, 1, "word_a"), 1);
    ASSERT_CONTAINS(test_csv_field(csv, 1, "text_b"), "786c8001 send");
    cr_assert_str_eq(test_csv_field(csv, 2, "text_a"), "no row");

    test_write("b.rows", ROWS("40a0001e 784c8001 43a00000,0", "1,43a00000,\n"));
    ASSERT_EXIT(0, TILESIM("diff", "a.rows", "b.rows"));
    test_write("b.rows", ROWS("40a0001e 784c8001 43a00000,0 0 8", ""));
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("diff", "a.rows", "b.rows")).out,
                    "tile 0, word 1, iteration 2");
}

Test(diff, rows_have_the_cycles_of_a_replay_and_none_if_they_fail) {
    ASSERT_EXIT(0,
                test_shell("tilesim schedule a.csv -o a.json && tilesim schedule b.csv -o b.json"));
    static const char *const options[] = {"", "--capture a.csv --capture b.csv"};
    for (size_t i = 0; i < 2; i++) {
        const char *csv =
            ASSERT_EXIT(1, test_shell("tilesim diff a.json b.json --csv %s", options[i])).out;
        cr_assert_eq(test_csv_number(csv, 0, "total_cycles_a"), replayed("a.csv", 1));
        cr_assert_eq(test_csv_number(csv, 0, "total_cycles_b"), replayed("b.csv", 1));
    }
    // The shorter rows leave words unsent.
    const char *text =
        ASSERT_EXIT(1, TILESIM("diff", "b.json", "a.json", "--capture", "b.csv")).out;
    ASSERT_CONTAINS(text, "pass -> fail");
    ASSERT_LACKS(text, "-300");
}

Test(diff, suite_results_are_matched_by_name_and_ignore_times) {
    test_write("old.csv", "name,capture\nmodel,a.csv\nsteady,a.csv\ngone,a.csv\n");
    test_write("new.csv", "name,capture\nsteady,a.csv\nmodel,b.csv\nadded,a.csv\n");
    ASSERT_EXIT(
        0, test_shell("tilesim replay --suite old.csv --results again.json && for s in old new; do "
                      "tilesim replay --suite $s.csv --results $s.json --csv >$s.out; done"));
    ASSERT_EXIT(0, TILESIM("diff", "old.json", "again.json"));
    ASSERT_EXIT(0, TILESIM("diff", "old.json", "old.out"));
    cr_assert_str_eq(changes("old.json new.json"),
                     "model,,,changed model,1,1,changed added,,,came gone,,,went\n");
    const char *text = ASSERT_EXIT(1, TILESIM("diff", "old.out", "new.out")).out;
    ASSERT_CONTAINS(text, "program cycles, over 2 cases");
    ASSERT_CONTAINS(text, "+300 (+");
}

// Version 0.1.0 wrote this file for a.csv. The second case failed in phase 1, and summed the rest.
Test(diff, reads_the_results_of_the_first_release) {
    const char *old = test_source("tests/diff/results-0.1.0.json");
    ASSERT_EXIT(0, TILESIM("diff", old, old));
    test_write("cases.csv", "name,capture\nmodel,b.csv\nearly,a.csv\n");
    ASSERT_EXIT(0, TILESIM("replay", "--suite", "cases.csv", "--results", "new.json"));
    const char *text = ASSERT_EXIT(1, TILESIM("diff", old, "new.json")).out;
    ASSERT_CONTAINS(text, "cycles of each phase once, over 1 case");
    ASSERT_CONTAINS(text, "fail -> pass");
}

Test(diff, trouble_exits_2) {
    ASSERT_EXIT(0, TILESIM("schedule", "a.csv", "-o", "rows.json"));
    ASSERT_REFUSED(TILESIM("diff", "a.csv", "rows.json"),
                   "a.csv holds a capture and rows.json holds rows");
    ASSERT_REFUSED(TILESIM("diff", "a.csv", "absent.csv"), "absent.csv");
    ASSERT_REFUSED(TILESIM("diff", "a.csv", "b.csv", "--capture", "a.csv"),
                   "--capture does not go");
    ASSERT_REFUSED(TILESIM("diff", "a.csv", "b.csv", "--phase", "7"), "selected phases");
    ASSERT_REFUSED(test_shell("head -c 200 rows.json | tilesim diff rows.json -"),
                   "standard input");
}
