// `tilesim machine`, --machine and machine files.
#include "tests/cli/cases.h"

TestSuite(machines, .timeout = 60, .init = write_small_capture);

static uint64_t cycles_on(const char *spec) {
    return test_csv_number(
        ASSERT_EXIT(0, TILESIM("replay", "small.csv", "--machine", spec, "--strict", "--csv")).out,
        1, "cycles");
}

Test(machines, presets_are_listed_and_described) {
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("machine")).out, "tdm-torus:WxH");
    const char *csv = ASSERT_EXIT(0, TILESIM("machine", "ipu21,extra_latency=10", "--csv")).out;
    ASSERT_CONTAINS(csv, "\nextra_latency,10,0,0 to 400,");
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        cr_assert_str_not_empty(test_csv_field(csv, line, "source"));
    }
}

Test(machines, latency_and_the_write_guard_lengthen_a_phase_by_as_much) {
    uint64_t plain = cycles_on("ipu21");
    cr_assert_eq(cycles_on("ipu21,extra_latency=20"), plain + 20);
    cr_assert_eq(cycles_on("ipu21,write_guard=12"), plain + 7);
}

Test(machines, without_pairing_nothing_is_paired) {
    ASSERT_EXIT(0, TILESIM("schedule", "small.csv", "--widths", "paired", "-o", "paired.json"));
    test_run run =
        TILESIM("replay", "small.csv", "--rows", "paired.json", "--machine", "ipu21,pairing=off");
    ASSERT_CONTAINS(ASSERT_EXIT(1, run).out, "this machine has pairing=off");
    ASSERT_EXIT(
        0, TILESIM("replay", "small.csv", "--widths", "paired", "--machine", "ipu21,pairing=off"));
}

Test(machines, a_wrong_key_or_value_gets_the_nearest_key_and_the_range) {
    static const char *const cases[][2] = {
        {"ipu21,extra_latncy=3", "did you mean 'extra_latency' (0 to 400)?"},
        {"ipu21,extra_latency=401", "extra_latency cannot be '401'; it takes 0 to 400"},
        {"ipu21,pairing=maybe", "it takes off or on"},
        {"ipu21,element_bytes_0=20000", "a power of two"},
        {"ipu12", "did you mean 'ipu21'?"},
        {"tdm-mesh", "as in tdm-mesh:8x8"},
        {"tdm-mesh:300x300", "65,536"},
        {"absent.json", "absent.json: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_REFUSED(TILESIM("replay", "small.csv", "--machine", cases[i][0]), cases[i][1]);
    }
}

Test(machines, a_file_gives_the_same_machine_and_takes_more_settings) {
    ASSERT_EXIT(0, TILESIM("machine", "ipu21,extra_latency=20,pairing=off", "-o", "slow.json"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("machine", "slow.json")).out,
                    "ipu21,extra_latency=20,pairing=off\n");
    cr_assert_eq(cycles_on("slow.json,write_guard=6"), cycles_on("ipu21") + 21);
    ASSERT_REFUSED(TILESIM("schedule", "small.csv", "--machine", "slow.json", "-o", "slow.json"),
                   "also an input");
    test_write("bad.json", "{\"preset\": \"ipu21\",\n\"settings\": {\n\"write_gard\": 3}}");
    ASSERT_REFUSED(TILESIM("machine", "bad.json"),
                   "bad.json: line 3: ipu21 has no setting 'write_gard'");
}

Test(machines, a_file_may_have_nulls_but_no_key_twice) {
    test_write("null.json", "{\"preset\": \"ipu21\", \"links\": null, "
                            "\"settings\": {\"write_guard\": null, \"extra_latency\": 20}}");
    cr_assert_eq(cycles_on("null.json"), cycles_on("ipu21") + 20);
    test_write("twice.json",
               "{\"preset\": \"ipu21\", \"settings\": {\"write_guard\": 3,\n\"write_guard\": 4}}");
    ASSERT_REFUSED(TILESIM("machine", "twice.json"),
                   "twice.json: line 2: \"write_guard\" is given twice");
}

Test(machines, custom_links_are_kept_and_checked) {
    static const char format[] = "{\"preset\": \"tdm-mesh:2x1\", \"links\": [\n{\"source\": [0, "
                                 "0], \"sink\": [%u, 0], \"depth\": 2}]}";
    test_write("line.json", ts_format(test_arena(), format, 1));
    ASSERT_EXIT(0, TILESIM("machine", "line.json", "-o", "copy.json"));
    ASSERT_CONTAINS(test_read("copy.json"), "\"depth\": 2");
    test_write("line.json", ts_format(test_arena(), format, 2));
    ASSERT_REFUSED(TILESIM("machine", "line.json"),
                   "line.json: line 2: \"sink\" must be a node of the grid");
}

Test(machines, one_capture_is_compared_on_two) {
    test_run run =
        TILESIM("replay", "small.csv", "--against-machine", "ipu21,extra_latency=20", "--csv");
    cr_assert_eq(test_csv_number(ASSERT_EXIT(0, run).out, 1, "against_cycles"),
                 cycles_on("ipu21") + 20);
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--against-machine", "tdm-mesh:2x2"),
                   "on tdm-mesh:2x2: ");
}

Test(machines, traffic_to_itself_is_dropped_if_either_machine_cannot_carry_it) {
    test_write("list.csv", "source,destination,words\n0,0,5\n0,1,7\n");
    test_run run = TILESIM("replay", "list.csv", "--machine", "packet-mesh:2x2",
                           "--against-machine", "ipu21", "--csv");
    cr_assert_eq(test_csv_number(ASSERT_EXIT(0, run).out, 0, "words_checked"), 7);
    ASSERT_CONTAINS(run.err, "dropped 1 transfer");
}

Test(machines, a_transfer_may_not_leave_before_its_start) {
    test_write("list.csv", "source,destination,words,start\n0,2,5,200\n");
    test_write("early.csv", "transfer,start\n0,200\n");
    ASSERT_EXIT(0, TILESIM("schedule", "list.csv", "--schedule", "early.csv", "-o", "rows.json"));
    test_write("list.csv", "source,destination,words,start\n0,2,5,201\n");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("replay", "list.csv", "--rows", "rows.json")).out,
                    "early-start: phase 0, iteration 0, tile 0, cycle 200");
}

Test(machines, a_deadlock_is_the_cause_of_all_that_never_arrives) {
    test_run run = test_shell("(echo source,destination,flits; for i in {0..12799}; do echo $((i "
                              "%% 8)),$(((i + 3) %% 8)),1; done) | "
                              "tilesim replay - --machine packet-torus:8x1,vcs=3");
    ASSERT_CONTAINS(ASSERT_EXIT(1, run).out, " to a deadlock.\n\ndeadlock: ");
}
