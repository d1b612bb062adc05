// tt-npe's files, as a user gives them.
#include "tests/support/command.h"

#include <math.h>

#define CORE "\"proc\":\"NCRISC\",\"sx\":1,\"sy\":1,"
#define READ_AT(time)                                                                            \
    "{" CORE "\"type\":\"READ\",\"noc\":\"NOC_0\",\"vc\":-1,\"dx\":2,\"dy\":3,\"num_bytes\":62," \
    "\"timestamp\":" time "}"
#define EVENT(type, rest) "{" CORE "\"type\":\"" type "\"," rest "}"

static test_run replay(const char *text) {
    return TILESIM("replay", test_write("input.json", text), "--csv", "--events", "events.csv");
}

Test(formats, the_measured_end_is_reported_and_never_simulated, .timeout = 20) {
    static const char start[] =
        "[{" CORE "\"zone\":\"K\",\"timestamp\":5000000000000}," READ_AT("5000000000100") ",";
    const char *soon =
        ASSERT_EXIT(
            0, replay(ts_format(test_arena(),
                                "%s" EVENT("READ_BARRIER_END", "\"timestamp\":5000000000420") "]",
                                start)))
            .out;
    const char *late =
        ASSERT_EXIT(
            0, replay(ts_format(test_arena(),
                                "%s" EVENT("READ_BARRIER_END", "\"timestamp\":5000000009020") "]",
                                start)))
            .out;
    cr_assert_eq(test_csv_number(soon, 0, "measured_cycles"), 400);
    cr_assert_eq(test_csv_number(late, 0, "measured_cycles"), 9000);
    cr_assert_eq(test_csv_number(soon, 0, "cycles"), test_csv_number(late, 0, "cycles"));
    ASSERT_CONTAINS(test_read("events.csv"), "\n0,0,32,11,16,"); // from (2,3) to the core
}

Test(formats, an_event_takes_what_it_lacks_from_the_state, .timeout = 20) {
    ASSERT_EXIT(
        0, replay("[" EVENT(
               "WRITE_SET_STATE",
               "\"noc\":\"NOC_1\",\"dx\":4,\"dy\":5,\"num_"
               "bytes\":40,\"timestamp\":0") "," EVENT("WRITE_WITH_STATE",
                                                       "\"dx\":-1,\"dy\":-1.0,\"num_bytes\":0,"
                                                       "\"timestamp\":1") "," EVENT("WRITE_WITH_"
                                                                                    "STATE",
                                                                                    "\"num_"
                                                                                    "bytes\":8,"
                                                                                    "\"timestamp\""
                                                                                    ":2") "]"));
    ASSERT_CONTAINS(test_read("events.csv"), "\n0,0,11,54,10,");
    ASSERT_CONTAINS(test_read("events.csv"), "\n0,1,11,54,2,");
}

Test(formats, what_is_not_modelled_is_counted, .timeout = 20) {
    test_run run = ASSERT_EXIT(
        0, replay("[" READ_AT("0") "," EVENT("SEMAPHORE_INC", "\"timestamp\":1") "," EVENT(
               "SEMAPHORE_INC",
               "\"timestamp\":2") "," EVENT("WRITE_",
                                            "\"src_device_id\":0,\"dst_device_id\":1,\"timestamp\":"
                                            "3") "," EVENT("WRITE_FLUSH", "\"timestamp\":4") "]"));
    ASSERT_CONTAINS(
        run.err,
        "left out 3 events that tilesim does not model: 2 SEMAPHORE_INC, 1 to other chips");
}

Test(formats, errors_name_the_place_and_the_cause, .timeout = 20) {
    ASSERT_REFUSED(
        replay("[" READ_AT("0") "," EVENT(
            "READ", "\"noc\":\"NOC_0\",\"dx\":10,\"dy\":1,\"num_bytes\":4,\"timestamp\":0") "]"),
        "input.json: event 1: dx is 10, but on a Wormhole it is 0 to 9");
    ASSERT_REFUSED(
        replay("[" EVENT("READ", "\"noc\":\"NOC_2\",\"num_bytes\":4,\"timestamp\":0") "]"),
        "NOC_0 or NOC_1");
    ASSERT_REFUSED(replay("[" EVENT("READ", "\"num_bytes\":4") "]"), "no \"timestamp\"");
    ASSERT_REFUSED(replay("[" READ_AT("0") "," READ_AT("3000000000") "]"), "past the limit");
    ASSERT_REFUSED(replay("[" READ_AT("0") ","), "input.json");
    ASSERT_REFUSED(replay("{\"phases\":[{\"transfers\":[{\"src_x\":1,\"src_y\":1}]}]}"), "dst_x");
}

// A packet of 400 bytes at 2 bytes a cycle leaves every 200 cycles.
Test(formats, a_workload_spaces_its_packets_by_their_rate, .timeout = 20) {
    test_run run = ASSERT_EXIT(0, replay("{\"phases\":[{\"transfers\":[{\"packet_size\":400,\"num_"
                                         "packets\":2,\"src_x\":1,\"src_y\":1,"
                                         "\"dst_x\":2,\"dst_y\":1,\"injection_rate\":2,\"phase_"
                                         "cycle_offset\":26,\"noc_type\":\"NOC_0\"}]}]}"));
    const char *events = test_read("events.csv");
    cr_assert_eq(test_csv_number(events, 0, "sent"), 100);
    cr_assert_eq(test_csv_number(events, 1, "sent"), 300);
    cr_assert_str_eq(test_csv_field(run.out, 0, "measured_cycles"), "");
}

Test(measured, the_traces_are_predicted_within_their_targets, .timeout = 240) {
    const char *traces = test_read(test_shared("noc/wormhole/measured.csv"));
    double sum = 0;
    for (uint32_t i = 0; i < test_csv_lines(traces); i++) {
        const char *name = ts_format(test_arena(), "noc/wormhole/traces/%s.json.gz",
                                     test_csv_field(traces, i, "trace"));
        const char *csv = ASSERT_EXIT(0, TILESIM("replay", test_shared(name), "--csv")).out;
        uint64_t measured = test_csv_number(traces, i, "measured_cycles");
        double error = fabs((double)test_csv_number(csv, 0, "cycles") / (double)measured - 1);
        cr_assert(test_csv_number(csv, 0, "measured_cycles") == measured && error <= 0.1, "%s",
                  name);
        sum += error;
    }
    cr_assert(sum / test_csv_lines(traces) <= 0.027);
}
