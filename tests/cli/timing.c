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

Test(timing, an_early_start_names_the_earliest_that_works) {
    test_run run = ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,0,5\n2,1,140\n"));
    ASSERT_CONTAINS(run.err, "the earliest start that works on its routes is 31");
    ASSERT_EXIT(1, replay_timing("phase,transfer,start\n2,0,30\n2,1,140\n"));
    ASSERT_EXIT(0, replay_timing("phase,transfer,start\n2,0,31\n2,1,140\n"));
}

Test(timing, all_clashes_are_listed) {
    test_write("four.csv", "source,source_address,words,tile,address\n"
                           "0,0x60000,10,2,0x70000\n0,0x61000,10,3,0x70000\n"
                           "4,0x60000,10,6,0x70000\n5,0x60000,10,6,0x71000\n"
                           "7,0x60000,10,8,0x70000\n9,0x60000,10,7,0x70000\n"
                           "1,0x60000,10,4,0x70000\n");
    test_write("times.csv", "transfer,start\n0,100\n1,105\n2,100\n3,104\n4,200\n5,226\n6,0\n");
    test_run run = ASSERT_EXIT(1, TILESIM("replay", "four.csv", "--schedule", "times.csv"));
    const char *said = ts_format(test_arena(), "%s%s", run.out, run.err);
    ASSERT_CONTAINS(said, "transfers 0 and 1: the tile would send both at once");
    ASSERT_CONTAINS(said, "transfers 2 and 3: the tile would receive both at once");
    ASSERT_CONTAINS(said, "transfers 4 and 5: a control falls in the cycle after a send starts");
    ASSERT_CONTAINS(said, "transfer 6 in cycle -");
}

Test(timing, a_line_may_name_its_own_ends) {
    test_write("chain.csv", "source,source_address,words,tile,address\n"
                            "0,0x60000,100,2,0x70000\n2,0x70000,100,4,0x74000\n");
    static const char *const cases[][2] = {
        {"0,40,,,,\n1,140,,0,0x60000,", NULL},
        {"0,40,,,,\n1,40,,0,0x60000,", NULL},
        {"0,40,2 4,,,0x70000 0x74000", NULL},
        {"0,,,,,\n1,,,0,0x60000,", NULL},
        {"0,40,,0,,", "from_tile needs a from_address"},
        {"0,40,2 4,,,1 2 3", "one address for each or one for all"},
        {"0,40,,0,0x60000 0x60004,", "there are 2 source addresses"},
        {"0,40,,9,0x60000,", "tile 9 is not in the capture"},
        {"0,40,2,,,0x100", "does not lie in memory"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        test_write("times.csv",
                   ts_format(test_arena(),
                             "transfer,start,tiles,from_tile,from_address,to_address\n%s\n",
                             cases[i][0]));
        test_run run = TILESIM("replay", "chain.csv", "--schedule", "times.csv", "--strict");
        if (cases[i][1]) {
            ASSERT_REFUSED(run, cases[i][1]);
        } else {
            ASSERT_EXIT(0, run);
        }
    }
}
