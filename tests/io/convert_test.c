// What `convert` adds to the readers and writers, and what keeps any command from losing a file.
#include "tests/support/command.h"

TestSuite(convert, .timeout = 20);

Test(convert, schema_3_holds_the_same_capture) {
    const char *capture = test_fixture("relay-16.json");
    ASSERT_EXIT(0, TILESIM("convert", capture, "--schema=3", "-o", "old.json"));
    ASSERT_CONTAINS(test_read("old.json"), "\"schema_version\":3");
    cr_expect_str_eq(TILESIM("convert", "old.json", "-o", "-").out,
                     TILESIM("convert", capture, "-o", "-").out);
}

Test(convert, joined_rows_replay_each_phase_as_it_was_scheduled) {
    const char *capture = test_fixture("transformer-16.json");
    ASSERT_EXIT(0, TILESIM("schedule", capture, "--phase=2", "--policy=stream-64", "-o", "a.json"));
    ASSERT_EXIT(0, TILESIM("schedule", capture, "--phase=0,6", "-o", "b.json"));
    ASSERT_EXIT(0, TILESIM("convert", "a.json", "b.json", "--phase=0-2", "-o", "both.json"));
    const char *joined =
        ASSERT_EXIT(0, TILESIM("replay", capture, "--phase=0,2", "--rows=both.json", "--csv")).out;
    const char *alone = TILESIM("replay", capture, "--phase=2", "--rows=a.json", "--csv").out;
    cr_expect_eq(test_csv_number(joined, 1, "cycles"), test_csv_number(alone, 0, "cycles"));
    ASSERT_LACKS(test_read("both.json"), "\"phase\":6");
    ASSERT_REFUSED(TILESIM("convert", "both.json", "a.json", "-o", "c.json"),
                   "phase 2 is in both both.json and a.json");
    ASSERT_REFUSED(TILESIM("convert", "a.json", capture, "-o", "c.json"), "rows are needed");
}

Test(convert, joined_rows_need_one_tile_count) {
    test_write("a.csv", "phase,tile,words\n0,0,43a00000\n");
    test_write("b.csv", "phase,tile,words\n1,7,43a00000\n");
    test_write("c.csv", "phase,tile,words,tile_count\n2,0,43a00000,4\n");
    ASSERT_CONTAINS(TILESIM("convert", "a.csv", "b.csv", "-o", "-").out,
                    "\"tile_count\":8,\"tile_count_inferred\"");
    ASSERT_CONTAINS(TILESIM("convert", "a.csv", "c.csv", "-o", "-").out,
                    "\"tile_count\":4,\"phases\"");
    ASSERT_REFUSED(TILESIM("convert", "b.csv", "c.csv", "-o", "-"),
                   "b.csv is for 8 tiles, but c.csv for 4");
}

Test(convert, standard_streams_cannot_lead_an_output_onto_an_input) {
    const char *capture = test_read(test_fixture("relay-16.json"));
    test_write("m.json", capture);
    ASSERT_REFUSED(test_shell("tilesim schedule - -o m.json <m.json"), "also an input");
    ASSERT_REFUSED(test_shell("tilesim schedule /dev/stdin -o m.json <m.json"), "also an input");
    ASSERT_REFUSED(test_shell("tilesim convert m.json -o - >>m.json"), "also an input");
    cr_expect_str_eq(test_read("m.json"), capture);
    ASSERT_EXIT(0, test_shell("tilesim convert - -o - <m.json >other.json"));
}

Test(convert, messages_for_a_closed_stream_do_not_land_in_a_file) {
    test_write("m.csv", "source,destination,words,colour\n0,1,4,red\n");
    ASSERT_EXIT(0, TILESIM("schedule", "m.csv", "-o", "good.json"));
    ASSERT_REFUSED(test_shell("tilesim schedule m.csv -o a.json >&-"), "standard output");
    ASSERT_EXIT(0, test_shell("tilesim schedule m.csv -o b.json 2>&- <&-"));
    cr_expect_str_eq(test_read("a.json"), test_read("good.json"));
    cr_expect_str_eq(test_read("b.json"), test_read("good.json"));
}

Test(convert, rows_and_samples_reach_the_last_word_of_the_largest_machine) {
    const char *machine = "--machine=packet-mesh:256x256,memory_bytes=2097152";
    test_write("far.csv",
               "source,source_address,words,tile,address\n65534,0x24bff0,4,65535,0x24bff0\n");
    ASSERT_EXIT(0, TILESIM("sample", "far.csv", machine, "-o", "samples.csv"));
    cr_expect_eq(test_csv_number(test_read("samples.csv"), 3, "address"), 0x24bffc);
    ASSERT_EXIT(0, TILESIM("schedule", "far.csv", machine, "-o", "rows.json"));
    ASSERT_EXIT(0, TILESIM("convert", "rows.json", machine, "-o", "rows.csv"));
    ASSERT_EXIT(0,
                TILESIM("replay", "far.csv", machine, "--rows=rows.csv", "--samples=samples.csv"));
}

Test(convert, a_machine_file_is_an_input_too) {
    const char *capture = test_fixture("ring-8.csv");
    ASSERT_EXIT(0, TILESIM("machine", "ipu21", "-o", "chip.json"));
    ASSERT_REFUSED(TILESIM("convert", capture, "--machine=chip.json", "-o", "chip.json"),
                   "also an input");
    ASSERT_REFUSED(TILESIM("schedule", capture, "--machine=chip.json", "-o", "chip.json"),
                   "also an input");
}
