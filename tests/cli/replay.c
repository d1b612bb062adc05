#include "tests/cli/cases.h"

#include "sim/base/vector.h"

TestSuite(replay, .timeout = 60, .init = write_small_capture);

Test(replay, csv_has_the_promised_columns) {
    test_run run = ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--csv"));
    const char *header =
        "phase,status,rules,cycles,lower_bound,max_row_bytes,total_row_bytes,"
        "iterations,words_checked,schedule_ms,replay_ms,max_patch_words,"
        "total_cycles,period,link_words,host_words,measured_cycles,modelled\n2,pass,,";
    cr_assert_eq(strncmp(run.out, header, strlen(header)), 0, "%s", run.out);
    cr_assert_str_empty(run.err);
    cr_assert_eq(test_csv_lines(run.out), 2);
    cr_assert_eq(test_csv_number(run.out, 0, "words_checked"), 2 * 40 + 10);
    cr_assert_eq(test_csv_number(run.out, 1, "iterations"), 3);
    cr_assert_eq(test_csv_number(run.out, 1, "words_checked"), 3 * 8);
    cr_assert_geq(test_csv_number(run.out, 0, "lower_bound"), 50);
    cr_assert_geq(test_csv_number(run.out, 0, "cycles"),
                  test_csv_number(run.out, 0, "lower_bound"));
}

Test(replay, the_table_shows_the_gap_and_the_tile_that_sets_the_bound) {
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--phase", "2", "--csv")).out;
    double cycles = (double)test_csv_number(csv, 0, "cycles");
    double bound = (double)test_csv_number(csv, 0, "lower_bound");
    const char *text =
        ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--phase", "2", "--clock-mhz", "1")).out;
    ASSERT_CONTAINS(text, ts_format(test_arena(), " %.1f%% ", 100 * (cycles - bound) / bound));
    ASSERT_CONTAINS(text, "tile 0, which ");
    ASSERT_CONTAINS(text, ts_format(test_arena(), "(%.2f us", cycles));
    ASSERT_CONTAINS(text, "1 of 1 phase passes");
}

Test(replay, results_do_not_depend_on_threads) {
    const char *results[2];
    const char *rows[2];
    for (int i = 0; i < 2; i++) {
        test_run run = TILESIM("schedule", rich_capture(), "--threads", i ? "5" : "1", "--strict",
                               "--csv", "-o", "rows.json");
        results[i] = without_times(ASSERT_EXIT(0, run).out);
        rows[i] = test_read("rows.json");
    }
    cr_assert_gt(test_csv_lines(results[0]), 3);
    cr_assert_str_eq(results[0], results[1]);
    cr_assert(strcmp(rows[0], rows[1]) == 0);
}

Test(replay, a_failure_is_diagnosed_and_listed) {
    test_write("idle.csv", "phase,tile,words\n2,0,43a00000\n7,0,43a00000\n");
    test_run run = TILESIM("replay", "small.csv", "--rows", "idle.csv", "--faults", "faults.csv");
    ASSERT_CONTAINS(ASSERT_EXIT(1, run).out, "wrong-payload");
    ASSERT_CONTAINS(run.out, "0 of 2 phases pass, 2 failed");
    const char *faults = test_read("faults.csv");
    cr_assert_geq(test_csv_lines(faults), 4);
    cr_assert_str_eq(test_csv_field(faults, 0, "rule"), "wrong-payload");
    cr_assert_eq(test_csv_number(faults, test_csv_lines(faults) - 1, "phase"), 7);

    run = ASSERT_EXIT(1, TILESIM("replay", "small.csv", "--rows", "idle.csv", "--csv"));
    cr_assert_eq(test_csv_lines(run.out), 2);
    cr_assert_str_eq(test_csv_field(run.out, 1, "status"), "fail");
    ASSERT_CONTAINS(run.err, "wrong-payload");
}

Test(replay, strict_fails_what_is_untested) {
    // Tile 3 has no part in phase 7, and sends items that nobody takes.
    ASSERT_EXIT(0, test_shell("tilesim schedule small.csv --phase 7 -o rows.json && "
                              "tilesim convert rows.json -o rows.csv && "
                              "sed -i '/^7,3,/d' rows.csv && "
                              "echo '7,3,78ec0001 43a00000' >>rows.csv"));
    test_run run = TILESIM("replay", "small.csv", "--phase", "7", "--rows", "rows.csv", "--csv");
    cr_assert_str_eq(test_csv_field(ASSERT_EXIT(0, run).out, 0, "status"), "untested");
    cr_assert_str_eq(test_csv_field(run.out, 0, "rules"), "unreceived-item");
    ASSERT_EXIT(1,
                TILESIM("replay", "small.csv", "--phase", "7", "--rows", "rows.csv", "--strict"));
}

Test(replay, relocate_gives_rows_their_repeat_data) {
    ASSERT_EXIT(0, test_shell("sed 's/0x60000 [^,]*/0x60000/' small.csv >once.csv && "
                              "tilesim schedule once.csv -o rows.json"));
    ASSERT_EXIT(1, TILESIM("replay", "small.csv", "--rows", "rows.json"));
    test_run run = TILESIM("replay", "small.csv", "--rows", "rows.json", "--relocate", "--csv");
    cr_assert_eq(test_csv_number(ASSERT_EXIT(0, run).out, 1, "max_patch_words"), 1);
}

Test(replay, bad_input_names_the_file_and_keeps_the_last_fault_list) {
    test_write("faults.csv", "old");
    ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "--phase", "2", "-o", "rows.json"));
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--rows", "rows.json", "--faults", "faults.csv"),
                   "rows.json: ");
    cr_assert_str_eq(test_read("faults.csv"), "old");
    ASSERT_REFUSED(TILESIM("replay", "absent.json"), "absent.json: ");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--phase", "3"), "small.csv: ");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--rows", "rows.json", "--faults", "rows.json"),
                   "also an input");
}

Test(replay, no_output_replaces_another_file_of_the_command) {
    ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "-o", "rows.json"));
    ASSERT_EXIT(0, TILESIM("sample", "small.csv", "-o", "golden.csv"));
    static const char *const slips[] = {
        "replay small.csv --samples golden.csv --faults ./golden.csv",
        "replay small.csv --against rows.json --faults rows.json",
        "replay small.csv --against rows.json --staging rows.json",
        "replay small.csv --phase 2 --dump new.csv --faults new.csv",
        "schedule small.csv --phase 2 --rows rows.json -o rows.json",
    };
    for (size_t i = 0; i < TS_COUNT(slips); i++) {
        ASSERT_REFUSED(test_shell("tilesim %s", slips[i]), "choose another");
    }
    ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--rows", "rows.json", "--samples", "golden.csv",
                           "--faults", "/dev/null", "--staging", "/dev/null"));
}

Test(replay, against_names_what_moved) {
    test_write("early.csv", "phase,transfer,start\n2,0,100\n2,1,200\n");
    test_write("late.csv", "phase,transfer,start\n2,0,100\n2,1,1700\n");
    const char *arguments = "small.csv --phase 2 --schedule early.csv --against late.csv";
    const char *text = ASSERT_EXIT(0, test_shell("tilesim replay %s | tr -s ' '", arguments)).out;
    ASSERT_CONTAINS(text, "early.csv late.csv change");
    ASSERT_CONTAINS(text, "row length in cycles: 2 of 6 tiles differ");
    ASSERT_CONTAINS(text, "start cycle: 1 of 2 transfers differ\n"
                          " transfer 1, tile 0 to 4 200 1,700 +1,500\n");
    const char *csv = ASSERT_EXIT(0, test_shell("tilesim replay %s --csv", arguments)).out;
    cr_assert_eq(test_csv_number(csv, 0, "against_cycles"),
                 test_csv_number(csv, 0, "cycles") + 1500);
}

Test(replay, against_takes_policies_and_rows) {
    ASSERT_EXIT(0, TILESIM("schedule", rich_capture(), "--policy", "stream-64", "-o", "rows.json"));
    test_run run =
        TILESIM("replay", rich_capture(), "--policy", "stream-64", "--against", "rows.json");
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "(+0.0%)");
    ASSERT_LACKS(run.out, "    transfer ");
    run = TILESIM("replay", rich_capture(), "--rows", "rows.json", "--against", "automatic");
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "    transfer ");
}

Test(replay, a_plugin_takes_options_after_commas_or_spaces) {
    ASSERT_EXIT(0, TILESIM("replay", "--plugin", TEST_PLUGIN, "window=2", "small.csv", "--strict"));
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--plugin", TEST_PLUGIN, "a=1", "window=0"),
                   "window=0 ");
    const char *joined = TEST_PLUGIN ",window=1,2,a=1";
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--plugin", joined), "window=1,2 ");
    ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--against", TEST_PLUGIN));
}

Test(replay, best_says_when_it_stops_at_the_bound) {
    test_run run =
        ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--phase", "7", "--policy", "best"));
    ASSERT_CONTAINS(run.out, " 0.0% ");
    ASSERT_CONTAINS(run.out, "stopped early at the lower bound");
}

Test(replay, a_terminal_gets_a_progress_bar_that_is_taken_away) {
    test_run run =
        test_shell("TERM=xterm script -qec 'tilesim replay small.csv --csv >result.csv' /dev/null");
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "% 1 phase done");
    cr_assert_str_eq(strrchr(run.out, '\r'), "\r\033[K");
    cr_assert_eq(test_csv_lines(test_read("result.csv")), 2);
}

Test(replay, a_table_of_no_known_kind_is_told_all_three) {
    ASSERT_REFUSED(
        TILESIM("replay", test_write("odd.csv", "name,colour\nsky,blue\n")),
        "is needed, or else a traffic list (source, destination, bytes) or a square matrix");
}

Test(replay, bad_input_leaves_no_csv) {
    test_run run = test_shell("head -c -40 '%s' | tilesim replay - --csv", rich_capture());
    ASSERT_REFUSED(run, "standard input: ");
    cr_assert_str_empty(run.out);
}
