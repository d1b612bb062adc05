#include "tests/support/command.h"

#include <stdlib.h>

// Transfer 0 is fixed, 1 strided, and 2 breaks its stride in the last iteration.
static const char *three_sources(void) {
    return test_write("three.csv", "source,source_address,words,tile,address\n"
                                   "0,0x60000,4,2,0x70000\n"
                                   "1,0x60000 0x60100 0x60200,8,2,0x70100\n"
                                   "3,0x60000 0x60100 0x60400,6,2,0x70200\n");
}

Test(inspect, describes_a_phase_as_text_and_as_csv, .timeout = 240) {
    test_run run = ASSERT_EXIT(0, TILESIM("inspect", three_sources()));
    ASSERT_CONTAINS(run.out, "phase 0: fine-grained unicast, 3 iterations");
    ASSERT_CONTAINS(run.out, "busiest: tile 1 (8), 3 (6), 0 (4)");
    ASSERT_CONTAINS(run.out, "66.6% static: 1 constant, 1 strided, 1 table");
    ASSERT_CONTAINS(run.out, "need a table  sites 2, ");

    const char *csv = ASSERT_EXIT(0, TILESIM("inspect", three_sources(), "--csv")).out;
    cr_assert_eq(test_csv_lines(csv), 1);
    cr_assert_eq(test_csv_number(csv, 0, "max_words_received"), 18);
    cr_assert_eq(test_csv_number(csv, 0, "endpoint_bound"), 18);
    cr_assert_eq(test_csv_number(csv, 0, "host_words_in"), 54);
    cr_assert_eq(test_csv_number(csv, 0, "table_sites"), 1);
    const char *replayed = ASSERT_EXIT(0, TILESIM("replay", three_sources(), "--csv")).out;
    cr_assert_eq(test_csv_number(csv, 0, "lower_bound"),
                 test_csv_number(replayed, 0, "lower_bound"));
}

static double real_field(const char *csv, uint32_t line, const char *column) {
    return strtod(test_csv_field(csv, line, column), NULL);
}

Test(inspect, the_weights_scale_their_own_terms, .timeout = 240) {
    const char *csv = ASSERT_EXIT(0, TILESIM("inspect", three_sources(), "--csv", "--no-rows",
                                             "--e-in", "100", "--e-out", "2.5", "--e-route", "0"))
                          .out;
    cr_assert_eq(real_field(csv, 0, "movement_cost"), real_field(csv, 0, "read_cost") +
                                                          real_field(csv, 0, "host_read_cost") +
                                                          54 * 102.5);
    cr_assert_str_eq(test_csv_field(csv, 0, "static_site_fraction"), "");
    ASSERT_REFUSED(TILESIM("inspect", three_sources(), "--e-in", "-1"), "--e-in");
}

Test(inspect, explains_a_site_and_lists_them_all, .timeout = 240) {
    test_run run =
        ASSERT_EXIT(0, TILESIM("inspect", three_sources(), "--explain", "2", "--sites", "s.csv"));
    ASSERT_CONTAINS(run.out, "the source of transfer 2, on tile 3");
    ASSERT_CONTAINS(run.out, "+256 bytes up to iteration 1, but by +768 to iteration 2");
    const char *sites = test_read("s.csv");
    cr_assert_str_eq(test_csv_field(sites, 1, "class"), "strided");
    cr_assert_eq(test_csv_number(sites, 1, "stride"), 256);
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("inspect", three_sources(), "--explain", "3")).out,
                    "send 4, 0x60000");
    ASSERT_REFUSED(TILESIM("inspect", three_sources(), "--explain", "99"), "no site 99");
}

Test(inspect, draws_each_format_and_refuses_others, .timeout = 240) {
    const char *const formats[][2] = {{"t.png", "PNG"}, {"t.svg", "<svg"}, {"t.pdf", "%PDF"}};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_EXIT(0, TILESIM("inspect", test_fixture("gemm-16.json"), "-o", formats[i][0]));
        ASSERT_CONTAINS(test_read(formats[i][0]), formats[i][1]);
    }
    ASSERT_REFUSED(TILESIM("inspect", test_fixture("gemm-16.json"), "-o", "t.gif"), ".png");
}

Test(inspect, takes_an_empty_phase, .timeout = 240) {
    const char *capture = test_write(
        "empty.json",
        "{\"schema_version\":4,\"tile_count\":1,\"phases\":[{\"phase\":3,\"transfers\":[]}]}");
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("inspect", capture, "-o", "t.png")).out,
                    "phase 3: empty");
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("inspect", capture, "--csv")).out, "\n3,empty,1,0,");
}

// These may rise. One that falls means that less is proven, or that rows need more tables.
Test(inspect, the_fixtures_stay_as_static_as_they_are, .timeout = 240) {
    static const struct {
        const char *name;
        double sources, instructions; // of its least static phase
    } floors[] = {
        {"broadcast-16.json", 1, 1}, {"gemm-16.json", 1, 1},        {"relay-16.json", 1, 1},
        {"ring-8.csv", 1, 1},        {"transformer-16.json", 1, 1},
    };
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++) {
        const char *csv =
            ASSERT_EXIT(0, TILESIM("inspect", test_fixture(floors[i].name), "--csv")).out;
        cr_assert_gt(test_csv_lines(csv), 0);
        for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
            cr_assert_geq(real_field(csv, line, "static_fraction"), floors[i].sources);
            cr_assert_geq(real_field(csv, line, "static_site_fraction"), floors[i].instructions);
        }
    }
}

// Weights this large run out of copies and start again, which no stride describes. The fraction is
// held from both sides: too high would be a claim that is not proven.
Test(inspect, weights_that_wrap_need_tables_and_nothing_else_does, .timeout = 240) {
    ASSERT_EXIT(0, TILESIM("gen", "transformer", "--tiles", "8", "--words", "2048", "--repeat",
                           "100", "-o", "wrapped.json"));
    static const struct {
        uint32_t phase;
        double sources, least_instructions;
    } floors[] = {{2, 0.5, 0.65}, {3, 1, 1}, {6, 0, 0.35}, {8, 0, 0.75}};
    const char *csv = ASSERT_EXIT(0, TILESIM("inspect", "wrapped.json", "--csv")).out;
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++) {
        uint32_t line = floors[i].phase;
        cr_assert_eq(real_field(csv, line, "static_fraction"), floors[i].sources);
        cr_assert_geq(real_field(csv, line, "static_site_fraction"), floors[i].least_instructions);
        cr_assert_geq(test_csv_number(csv, line, "table_sites"),
                      test_csv_number(csv, line, "table_sources"));
    }
}

static const char *held_back(void) {
    return test_write("held.csv", "phase,transfer,source,source_address,words,tile,address\n"
                                  "0,0,0,0x60000 0x60100 0x60200,10,2,0x70004\n"
                                  "0,1,2,0x70100,7,0,0x80000\n"
                                  "0,1,2,0x70100,7,1,0x80000\n"
                                  "1,0,0,0x60004,100,1,0x70000\n"
                                  "1,0,0,0x60004,100,3,0x70000\n");
}

Test(inspect, says_what_stops_pairing_and_names_shared_buffers, .timeout = 240) {
    const char *text =
        ASSERT_EXIT(0,
                    test_shell("tilesim inspect %s --unpaired u.csv --conflicts c.csv | tr -s ' '",
                               held_back()))
            .out;
    ASSERT_CONTAINS(text, "an odd number of words 1 42 58.3%");
    ASSERT_CONTAINS(text, "tile 2 reads 0x70100-0x7011c and writes 0x70004-0x7002c");
    cr_assert_str_eq(strchr(test_read("u.csv"), '\n'),
                     "\n0,0,0,10,1,30,one_receiver destination_address\n"
                     "0,1,2,7,2,42,odd_length\n"
                     "1,0,0,100,2,200,lone_receiver source_address\n");
    cr_assert_str_eq(strchr(test_read("c.csv"), '\n'),
                     "\n0,2,9,read,0x70100,28,1\n0,2,9,write,0x70004,40,0\n");
    const char *csv = ASSERT_EXIT(0, TILESIM("inspect", held_back(), "--csv")).out;
    cr_assert_eq(test_csv_number(csv, 0, "unpaired_odd_length"), 42);
    cr_assert_eq(test_csv_number(csv, 0, "total_words_delivered"), 72);
}

Test(inspect, totals_count_every_run_and_the_matrix_reads_back, .timeout = 240) {
    test_run run = TILESIM("inspect", held_back(), "--matrix", "m.csv", "--loads", "l.csv");
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "272 words delivered and");
    ASSERT_CONTAINS(run.out, "counting every Repeat iteration");
    cr_assert_str_eq(test_read("m.csv"), "0,400,120,400\n0,0,0,0\n84,84,0,0\n0,0,0,0\n");
    ASSERT_CONTAINS(test_read("l.csv"), "tile,words_sent,words_received\n0,130,21\n1,0,121\n");
    ASSERT_EXIT(0, TILESIM("inspect", "m.csv", "-o", "again.csv"));
    cr_assert_str_eq(test_read("again.csv"), test_read("m.csv"));
}

Test(inspect, leaves_out_what_a_machine_does_not_have, .timeout = 240) {
    test_run run = TILESIM("inspect", held_back(), "--machine", "packet-mesh:2x2", "-o", "t.png");
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "1.50 hops");
    static const char *const absent[] = {"pairing", "conflicts", "instructions", "cost units"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        ASSERT_LACKS(run.out, absent[i]);
    }
    run = TILESIM("inspect", held_back(), "--machine", "ipu21,chips=2,tiles_per_chip=2", "--csv",
                  "-o", "t.png");
    cr_assert_eq(test_csv_number(ASSERT_EXIT(0, run).out, 1, "words_between_chips"), 100);
    cr_assert_eq(test_csv_number(run.out, 1, "unpaired_off_chip"), 200);
    cr_assert_str_empty(test_csv_field(run.out, 1, "movement_cost"));
}
