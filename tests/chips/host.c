// The host in captures, in samples and in plans, as a user meets it.
#include "tests/chips/support.h"

#include <stdlib.h>

static const char through_a_tile[] = "0,host,0 128,16,0,0x60000\n1,HOST,64 192,16,3,0x60000\n"
                                     "2,3,0x60000,16,host,1024\n2,3,0x60000,16,1,0x70000\n";

Test(capture, the_host_goes_through_every_format, .timeout = 120) {
    write_capture("a.csv", through_a_tile);
    ASSERT_EXIT(0,
                test_shell("tilesim convert a.csv -o b.json && tilesim convert b.json -o c.csv &&"
                           "tilesim convert c.csv -o d.json && cmp b.json d.json"));
    ASSERT_CONTAINS(test_read("b.json"), "\"tile_count\":4,");
    ASSERT_CONTAINS(test_read("b.json"), "{\"source\":\"host\",\"source_addresses\":[64,192],");
    ASSERT_CONTAINS(test_read("b.json"), "[[\"host\",1024],[1,458752]]");
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", "b.json", "--csv")).out;
    cr_assert_eq(test_csv_number(csv, 0, "host_words"), 48);
    cr_assert_eq(test_csv_number(csv, 0, "iterations"), 2);
}

Test(capture, a_stream_out_of_order_is_refused_with_the_transfer_and_the_offset, .timeout = 120) {
    static const char *const cases[][2] = {
        {"0,host,0,8,0,0x60000\n1,host,0,8,1,0x60000\n",
         "line 3: phase 0, transfer 1: it reads the host's input at offset 0 (0x0), but the stream "
         "is at offset 32"},
        {"0,host,0,8,0,0x60000\n1,host,64,8,1,0x60000\n",
         "transfer 1: it reads the host's input at offset 64"},
        {"0,0,0x60000,8,host,32\n1,1,0x60000,8,host,0\n",
         "transfer 1: it writes the host's output at offset 0"},
        {"0,host,16,8,0,0x60000\n1,0,0x70000 0x71000,8,1,0x60000\n",
         "transfer 0: iteration 1: it reads the host's input at offset 16"},
        {"0,host,2,8,0,0x60000\n", "offset 2 (0x2), which is not a multiple of 4"},
        {"0,host,0xfffffff0,8,0,0x60000\n", "a stream ends before 4 GiB"},
        {"0,host,0,8,host,0\n", "the host sends to itself"},
        {"0,0,0x60000,8,host,0\n0,0,0x60000,8,host,32\n", "the host is named twice"},
        {"0,host,0,8,0,0x10\n", "destination 0x10 with 8 words does not lie in memory"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_REFUSED(TILESIM("replay", write_capture("bad.csv", cases[i][0])), cases[i][1]);
    }
    test_write("bad.json",
               "{\"schema_version\":4,\"tile_count\":2,\"phases\":[{\"phase\":7,"
               "\"transfers\":[{\"source\":\"host\",\"source_addresses\":[0],\"words\":4,"
               "\"destinations\":[{\"tile\":2,\"address\":393216}]}]}]}");
    ASSERT_REFUSED(TILESIM("replay", "bad.json"),
                   "phase 7, transfer 0: destination tile 2 is not in");
    ASSERT_REFUSED(
        TILESIM("replay", write_capture("a.csv", through_a_tile), "--machine", "tdm-mesh:2x2"),
        "has no host");
}

Test(samples, they_check_the_output_stream, .timeout = 120) {
    write_capture("a.csv", through_a_tile);
    ASSERT_EXIT(0, TILESIM("sample", "a.csv", "-o", "samples.csv"));
    ASSERT_CONTAINS(test_read("samples.csv"), ",host,");
    ASSERT_EXIT(0, TILESIM("replay", "a.csv", "--samples", "samples.csv"));
    test_write("wrong.csv", "phase,iteration,tile,address,value\n0,1,host,1028,5\n");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("replay", "a.csv", "--samples", "wrong.csv")).out,
                    "sample-mismatch");
}

// Twelve layers of 256 words on each of 64 tiles, run ten times over.
static const char *plan_streaming(const char *memory, const char *compute, const char *price) {
    ASSERT_EXIT(0, TILESIM("gen", "gemm", "--repeat", "12", "-o", "gemm.json"));
    test_write("runs.csv", "phase,runs\n1,120\n");
    test_write("compute.csv", ts_format(test_arena(), "phase,tile,cycles\n1,0,%s\n", compute));
    return ASSERT_EXIT(0, TILESIM("plan", "gemm.json", "--phase", "1", "--policy", "stream-64",
                                  "--runs", "runs.csv", "--arrivals", "compute.csv",
                                  "--stream-memory", memory, "--e-in", price, "--csv"))
        .out;
}

enum {
    LAYER_WORDS = 64 * 256,
    LOAD = LAYER_WORDS + 2 * 1500 + 270,
    KEEP = 12 * LAYER_WORDS + 3 * 2 * 1500 + 270,
};

Test(streaming, memory_goes_to_buffers_and_to_kept_layers, .timeout = 120) {
    const char *least = plan_streaming("1024", "12000", "1");
    cr_assert_eq(test_csv_number(least, 0, "buffers"), 1);
    cr_assert_eq(test_csv_number(least, 0, "streaming_cycles"), 120ULL * LOAD);
    cr_assert_eq(test_csv_number(least, 0, "break_even_runs"), KEEP / LOAD + 1);
    cr_assert_eq(test_csv_number(least, 0, "floor_words"), (12ULL + 9 * 11) * LAYER_WORDS);

    const char *half = plan_streaming("8192", "12000", "1");
    cr_assert(test_csv_number(half, 0, "kept_iterations") == 6 &&
              test_csv_number(half, 0, "buffers") == 2);
    cr_assert_eq(test_csv_number(half, 0, "hidden_cycles"), 60ULL * 12000);
    cr_assert_eq(test_csv_number(half, 0, "loaded_words"), (6ULL + 60) * LAYER_WORDS);

    const char *all = plan_streaming("12288", "0", "1");
    cr_assert_eq(test_csv_number(all, 0, "streaming_cycles"), KEEP);
    cr_assert_eq(test_csv_number(all, 0, "floor_words"), test_csv_number(all, 0, "loaded_words"));

    // Where computing hides all of a load, only its barrier is left, and keeping does not pay.
    const char *hidden = plan_streaming("12288", "50000", "1");
    cr_assert_eq(test_csv_number(hidden, 0, "streaming_cycles"), 120ULL * 270);

    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("plan", "gemm.json", "--policy", "stream-64",
                                           "--stream-memory", "1000"))
                        .err,
                    "--stream-memory 1024");
}

Test(streaming, a_load_takes_what_the_simulator_gives_it, .timeout = 120) {
    const char *lines = "";
    for (uint32_t tile = 0; tile < 64; tile++) {
        lines = ts_format(test_arena(), "%s%u,host,%u,256,%u,0x60000\n", lines, tile, 1024 * tile,
                          tile);
    }
    const char *replay =
        ASSERT_EXIT(0, TILESIM("replay", write_capture("load.csv", lines), "--csv")).out;
    cr_assert_eq(test_csv_number(plan_streaming("1024", "0", "1"), 0, "load_cycles"),
                 test_csv_number(replay, 0, "cycles") + 270);
}

static double cost_of_streaming_over_keeping(double price) {
    const char *csv = plan_streaming("1024", "0", ts_format(test_arena(), "%f", price));
    return strtod(test_csv_field(csv, 0, "stream_cost"), NULL) -
           strtod(test_csv_field(csv, 0, "keep_cost"), NULL);
}

Test(streaming, the_cheaper_choice_flips_at_the_price_that_is_named, .timeout = 120) {
    double flip = strtod(test_csv_field(plan_streaming("1024", "0", "1"), 0, "flip_e_in"), NULL);
    cr_assert_lt(cost_of_streaming_over_keeping(0.99 * flip), 0);
    cr_assert_gt(cost_of_streaming_over_keeping(1.01 * flip), 0);
}
