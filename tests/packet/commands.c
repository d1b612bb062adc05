// Packet networks as a user meets them.
#include "tests/support/command.h"

#include <math.h>
#include <stdlib.h>

#define CURVE(machine, ...) TILESIM("curve", "--machine", machine, __VA_ARGS__)

static double real(const char *csv, uint32_t line, const char *column) {
    return strtod(test_csv_field(csv, line, column), NULL);
}

Test(commands, a_list_keeps_its_order_and_its_starts, .timeout = 20) {
    test_write("list.csv", "source,destination,flits,start\n0,3,20,50\n0,0,1,0\n5,6,2,7\n");
    ASSERT_EXIT(0,
                TILESIM("replay", "list.csv", "--machine", "packet-mesh:4x4", "--events", "e.csv"));
    const char *events = test_read("e.csv");
    ASSERT_CONTAINS(events, "0,0,0,3,20,50,91\n");
    ASSERT_CONTAINS(events, "0,1,0,0,1,70,77\n");
    ASSERT_CONTAINS(events, "0,2,5,6,2,7,20\n");
}

Test(commands, impossible_settings_are_refused, .timeout = 20) {
    ASSERT_REFUSED(CURVE("packet-torus:4x4,vcs=1", "--csv"), "at least 2 VCs");
    ASSERT_REFUSED(CURVE("packet-mesh:4x4,buffer_flits=0", "--csv"), "buffer_flits cannot be '0'");
    ASSERT_REFUSED(CURVE("packet-mesh:4x4,flit_bytes=6", "--csv"), "multiple of 4");
    ASSERT_REFUSED(CURVE("packet-mesh:4x4,header_flits=16", "--csv"), "room for data");
    ASSERT_REFUSED(CURVE("ipu21", "--csv"), "needs a packet network");
    ASSERT_REFUSED(CURVE("packet-mesh:4x2", "--pattern", "transpose"), "square");
    ASSERT_REFUSED(CURVE("packet-mesh:4x4", "--pattern", "unifrom"), "uniform");
    ASSERT_REFUSED(CURVE("packet-mesh:4x4", "--rates", "0.1,2"), "'2' is no rate");
}

Test(commands, rows_and_samples_go_through_files, .timeout = 60) {
    const char *capture = test_fixture("relay-16.json");
    ASSERT_EXIT(0, TILESIM("sample", capture, "-o", "golden.csv"));
    ASSERT_EXIT(0,
                TILESIM("schedule", capture, "--machine", "packet-torus:4x4", "-o", "rows.json"));
    test_run run = ASSERT_EXIT(0, TILESIM("replay", capture, "--machine", "packet-torus:4x4",
                                          "--rows", "rows.json", "--samples", "golden.csv"));
    ASSERT_CONTAINS(run.out, "contention");
}

// With three VCs the two classes share one, so a ring can close.
Test(commands, a_deadlock_names_its_circle, .timeout = 60) {
    static const char machine[] = "packet-torus:8x1,vcs=3";
    test_run run = ASSERT_EXIT(1, CURVE(machine, "--pattern", "tornado", "--rates", "1"));
    ASSERT_CONTAINS(run.err, "in a circle: VC");
    ASSERT_EXIT(0, test_shell("echo source,destination,flits > list.csv; for i in {0..12799}; do "
                              "echo $((i %% 8)),$(((i + 3) %% 8)),1; done >> list.csv"));
    run = ASSERT_EXIT(1, TILESIM("replay", "list.csv", "--machine", machine, "--events", "e.csv"));
    ASSERT_CONTAINS(ts_format(test_arena(), "%s%s", run.out, run.err), "in a circle: VC");
}

// Each packet crosses 2 links: 5 * 2 + 3 + 6 cycles.
Test(curve, a_light_load_has_the_empty_latency, .timeout = 20) {
    const char *csv = ASSERT_EXIT(0, CURVE("packet-mesh:2x2", "--pattern", "bitcomp", "--flits",
                                           "3", "--rates", "0.03", "--cycles", "90000", "--csv"))
                          .out;
    cr_assert(strncmp(csv, "rate,latency,accepted,", strlen("rate,latency,accepted,")) == 0);
    cr_assert_eq(test_csv_number(csv, 0, "p50"), 19);
    cr_assert(real(csv, 0, "hops") == 19 && real(csv, 0, "latency") < 19.2);
    cr_assert(fabs(real(csv, 0, "accepted") - 0.03) < 0.002);
}

Test(curve, results_follow_from_the_seed_alone, .timeout = 120) {
    const char *one = ASSERT_EXIT(0, CURVE("packet-torus:3x3", "--cycles", "500", "--warmup", "200",
                                           "--threads", "1", "--csv"))
                          .out;
    const char *three = ASSERT_EXIT(0, CURVE("packet-torus:3x3", "--cycles", "500", "--warmup",
                                             "200", "--threads", "3", "--csv"))
                            .out;
    const char *other = ASSERT_EXIT(0, CURVE("packet-torus:3x3", "--cycles", "500", "--warmup",
                                             "200", "--seed", "2", "--csv"))
                            .out;
    cr_assert_str_eq(one, three);
    cr_assert(strcmp(one, other) != 0);
}

// One sink takes a flit a cycle from eight tiles, so no rate above 1/8 can last.
Test(curve, finds_the_saturation_of_a_hot_spot, .timeout = 120) {
    test_run run = ASSERT_EXIT(
        0, CURVE("packet-mesh:4x2", "--pattern", "hotspot", "--hot-share", "1", "-o", "curve.svg"));
    ASSERT_CONTAINS(run.out, "Saturation: 0.12");
    ASSERT_CONTAINS(test_read("curve.svg"), "<svg");
}

Test(curve, an_overloaded_run_stops_early, .timeout = 60) {
    const char *csv = ASSERT_EXIT(0, CURVE("packet-mesh:4x2", "--pattern", "hotspot", "--hot-share",
                                           "1", "--rates", "1", "--cycles", "400000000", "--csv"))
                          .out;
    cr_assert(test_csv_number(csv, 0, "saturated") && test_csv_number(csv, 0, "stopped_early"));
    cr_assert(real(csv, 0, "accepted") == 0.125);
    cr_assert_str_eq(test_csv_field(csv, 0, "p99"), "");
}

// Only tile 0 sends: a quarter over 1 link, and the rest over 2.
Test(curve, a_matrix_gives_the_shares, .timeout = 20) {
    test_write("matrix.csv", "0,100,0,300\n0,0,0,0\n0,0,0,0\n0,0,0,0\n");
    const char *csv = ASSERT_EXIT(0, CURVE("packet-mesh:2x2", "--pattern", "matrix.csv", "--rates",
                                           "0.1", "--csv"))
                          .out;
    cr_assert(fabs(real(csv, 0, "hops") - (5 * 1.75 + 7)) < 0.15);
    cr_assert(fabs(real(csv, 0, "accepted") - 0.1) < 0.005);
}

Test(booksim, every_packet_has_its_cycles, .timeout = 240) {
    const char *lists = test_read(test_shared("noc/packet/vectors.csv"));
    cr_assert(test_csv_lines(lists) > 0);
    for (uint32_t i = 0; i < test_csv_lines(lists); i++) {
        const char *list = test_shared(
            ts_format(test_arena(), "noc/packet/vectors/%s", test_csv_field(lists, i, "file")));
        ASSERT_EXIT(0, TILESIM("replay", list, "--machine", test_csv_field(lists, i, "machine"),
                               "--events", "e.csv"));
        ASSERT_EXIT(0, test_shell("cmp <(tail -n +2 e.csv | sort -t, -nk2 | cut -d, -f6,7) "
                                  "<(gzip -dc '%s' | tail -n +2 | tr -d '\\r' | cut -d, -f7,8)",
                                  list));
    }
}
