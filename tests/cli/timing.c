#include "tests/cli/cases.h"

#include "sim/base/vector.h"

TestSuite(timing, .timeout = 60, .init = write_small_capture);

static test_run replay_timing(const char *text) {
    test_write("timing.csv", text);
    return TILESIM("replay", "small.csv", "--phase", "2", "--schedule", "timing.csv", "--csv");
}

Test(timing, a_round_trip_keeps_the_cycles_and_the_file) {
    static const char *const options[] = {
        "--policy automatic", "--policy stream-64 --widths paired",
        "--policy balanced-256 --widths ordinary", "--policy best"};
    for (size_t i = 0; i < TS_COUNT(options); i++) {
        test_run made =
            test_shell("tilesim schedule '%s' %s -o first.csv --csv", rich_capture(), options[i]);
        test_run again = TILESIM("schedule", rich_capture(), "--schedule", "first.csv", "--strict",
                                 "-o", "second.csv", "--csv");
        cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, made).out),
                     test_csv_lines(ASSERT_EXIT(0, again).out));
        for (uint32_t line = 0; line < test_csv_lines(made.out); line++) {
            cr_assert_eq(test_csv_number(made.out, line, "cycles"),
                         test_csv_number(again.out, line, "cycles"), "%s, line %u", options[i],
                         line);
        }
        ASSERT_EXIT(0, test_shell("diff <(sort first.csv) <(sort second.csv)"));
    }
}

Test(timing, lines_without_starts_give_an_order) {
    test_write("order.csv", "phase,transfer\n2,1\n7,0\n2,0\n");
    ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "--schedule", "order.csv", "-o", "timed.csv"));
    const char *timed = test_read("timed.csv");
    cr_assert_eq(test_csv_number(timed, 0, "transfer"), 1);
    cr_assert_geq(test_csv_number(timed, 1, "start"), test_csv_number(timed, 0, "start") + 10);
    ASSERT_REFUSED(replay_timing("phase,transfer\n2,1\n"), "transfer 0");
}

Test(timing, pieces_split_words_and_receivers) {
    test_run run = replay_timing("phase,transfer,start,offset,words,width,tiles\n"
                                 "2,0,100,0,16,Paired64,\n"
                                 "2,0,300,16,,,3\n"
                                 "2,0,400,16,24,Word32,2\n"
                                 "2,1,500,,,,\n");
    cr_assert_str_eq(test_csv_field(ASSERT_EXIT(0, run).out, 0, "status"), "pass");
}

Test(timing, given_times_are_never_repaired) {
    test_run run = ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,0,100\n2,1,139\n"));
    cr_assert_str_eq(test_csv_field(run.out, 0, "rules"), "unencodable");
    ASSERT_CONTAINS(run.err, "phase 2, iteration 0, tile 0, cycle 139: transfers 0 and 1: ");
    run = ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,1,100\n2,1,105\n"));
    ASSERT_CONTAINS(run.err, ": transfer 1: ");
    ASSERT_EXIT(0, replay_timing("phase,transfer,start\n2,0,100\n2,1,140\n"));

    run = ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,0,0\n2,1,140\n"));
    cr_assert_str_eq(test_csv_field(run.out, 0, "rules"), "unencodable");
    run = ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,0,100\n"));
    cr_assert_str_eq(test_csv_field(run.out, 0, "rules"), "wrong-payload");
}

Test(timing, bad_lines_are_named) {
    static const char *const cases[][2] = {
        {"2,2,100,,,,", "line 3: phase 2 has no transfer 2"},
        {"2,1,100,10,,,", "line 3: offset 10 is past"},
        {"2,1,100,5,6,,", "line 3: "},
        {"2,1,100,1,4294967295,,", "line 3: "},
        {"2,1,100,,,Paired64,", "line 3: "},
        {"2,1,100,,,,3", "line 3: tile 3 is no receiver of transfer 1"},
        {"2,0,100,,,,3 3", "line 3: "},
        {"2,1,,,,,", "line 3: only some lines"},
        {",1,100,,,,", "line 3, column \"phase\""},
        {"2,1,-5,,,,", "line 3, column \"start\""},
        {"2,1,100,,0,,", "line 3, column \"words\""},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        test_run run = replay_timing(ts_format(
            test_arena(), "phase,transfer,start,offset,words,width,tiles\n2,0,300,,,,\n%s\n",
            cases[i][0]));
        ASSERT_REFUSED(run, ts_format(test_arena(), "timing.csv: %s", cases[i][1]));
    }
    ASSERT_REFUSED(replay_timing("phase,transfer,start\n7,0,100\n"), "no lines for phase 2");
    ASSERT_REFUSED(replay_timing("{\"phases\": []}"), "--rows");
}
