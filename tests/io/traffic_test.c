#include "sim/capture/builder.h"
#include "sim/machine/spec.h"
#include "tests/io/helpers.h"
#include "tests/support/command.h"

TestSuite(traffic, .timeout = 20);

static ts_capture load_on(const char *spec, const char *text, double scale) {
    ts_machine *machine = TS_NEW(test_arena(), ts_machine, 1);
    ts_capture capture;
    ts_error error;
    ASSERT_OK(ts_machine_parse(test_arena(), spec, machine, &error), error);
    ASSERT_OK(ts_capture_load(test_arena(), machine, test_write("traffic.csv", text),
                              &(ts_read_options){.scale_bytes = scale}, &capture, &error),
              error);
    for (uint32_t i = 0; i < capture.phase_count; i++) {
        ASSERT_OK(ts_phase_validate(machine, &capture.phases[i], &error), error);
    }
    return capture;
}

static ts_capture load(const char *text) {
    return load_on("ipu21", text, 0);
}

// "0>1:4 2>3:8", with a bar between phases.
static const char *flows_of(ts_capture capture) {
    const char *text = "";
    for (const ts_phase *phase = capture.phases; phase < capture.phases + capture.phase_count;
         phase++) {
        for (uint32_t i = 0; i < phase->transfer_count; i++) {
            const char *gap = i ? " " : "|";
            text = ts_format(test_arena(), "%s%s%u>%u:%u", text, *text ? gap : "",
                             phase->transfers[i].source, phase->destinations[i].tile,
                             phase->transfers[i].words);
        }
    }
    return text;
}

static test_run convert(const char *text) {
    return TILESIM("convert", test_write("traffic.csv", text), "-o", "out.csv");
}

Test(traffic, a_list_keeps_its_order_under_any_of_its_names) {
    const char *const lists[] = {
        "source,destination,words\n5,1,2\n0,3,1\n5,1,3\n",
        "src;dst;bytes\n5;1;5\n0;3;0,5\n5;1;12\n",
        "Size,To,From,colour\n8,1,5,red\n4,3,0,\n9,1,5,blue\n",
        "# source destination flits\n5 1 2\n  0\t3   1\n2 2 7\n4 1 0\n5 1 3",
    };
    for (size_t i = 0; i < TS_COUNT(lists); i++) {
        cr_expect_str_eq(flows_of(load(lists[i])), "5>1:2 0>3:1 5>1:3", "%s", lists[i]);
    }
}

Test(traffic, phases_starts_and_scale) {
    const char *list = "phase,source,destination,words,start\n7,0,1,40,9\n2,1,0,1,\n7,2,1,41,3\n";
    ts_capture capture = load_on("ipu21", list, 0.1);
    cr_assert_str_eq(flows_of(capture), "1>0:1|0>1:4 2>1:5");
    cr_expect(capture.phases[0].number == 2 && capture.phases[1].number == 7);
    cr_expect(capture.phases[1].earliest[0] == 9 && capture.phases[1].earliest[1] == 3);
    ASSERT_CONTAINS(ASSERT_EXIT(0, convert(list)).err, "a capture holds no start cycles");
    ASSERT_REFUSED(TILESIM("convert", "traffic.csv", "-o", "out.csv", "--strict"),
                   "no start cycles");
}

Test(traffic, a_packet_network_keeps_packets_and_traffic_to_itself) {
    ts_capture capture = load_on("packet-torus:4x4,flit_bytes=8",
                                 "source,destination,flits,x_positive\n3,3,5,1\n0,2,1,\n", 0);
    cr_assert_str_eq(flows_of(capture), "3>3:10 0>2:2");
    const ts_packet_hint *packets = capture.phases[0].packets;
    cr_expect(packets[0].flits == 5 && packets[0].positive[0] == 1 && packets[1].positive[0] == -1);
}

Test(traffic, a_matrix_may_have_labels_of_any_kind) {
    const char *const matrices[] = {
        "0,8,0\n4,0,12\n1,0,0\n",
        ",8,\n4,,12\n1,,\n",
        "0,8,0,\n4,0,12,\n1,0,0,\n",
        "Run 7\n\n0 8.0e+00 0\n4  0 12\n0.5 0 0\n",
        ",0,1,2\n0,0,8,0\n1,4,0,12\n2,1,0,0\n",
        "src;1;2;3\n1;0;8;0\n2;4;0;12\n3;1;0;0\n",
        "0,1,2\n0,8,0\n4,0,12\n1,0,0\n",
        "0,0,8,0\n1,4,0,12\n2,1,0,0\n",
        "   0 1 2\n0  0 8 0\n1  4 0 12\n2  1 0 0\n",
        "# bytes, by rank\nfrom/to,a,b,c\na,0,8,0\nb,4,0,12\nc,1,0,0\n",
        "a\tb\tc\n0\t8\t0\n4\t0\t12\n1\t0\t0\n",
        "a,0,8,0\nb,4,0,12\nc,1,0,0\n",
    };
    for (size_t i = 0; i < TS_COUNT(matrices); i++) {
        ts_capture capture = load(matrices[i]);
        cr_expect_str_eq(flows_of(capture), "0>1:2 1>0:1 1>2:3 2>0:1", "%s", matrices[i]);
        cr_expect_eq(capture.tile_count, 3);
    }
}

Test(traffic, mistakes_are_refused_with_their_cause) {
    ASSERT_REFUSED(convert("0,8,0\n4,0,12\n"), "must be square");
    ASSERT_REFUSED(convert("0,8,0\n4,0\n1,0,0\n"), "line 2: a matrix must be square");
    ASSERT_REFUSED(convert("0,8\n-4,0\n"), "line 2, column 1 of the matrix: -4 is negative");
    ASSERT_REFUSED(convert("0,NaN,1\n4,0,1\n1,1,0\n"), "line 1, column 2 of the matrix");
    ASSERT_REFUSED(convert(",a,b\nb,0,8\na,4,0\n"), "put both in one order");
    ASSERT_REFUSED(convert(",a,Total\na,0,8\nTotal,4,0\n"), "is no tile");
    ASSERT_REFUSED(convert("source,dest,bytes\n0,1,4\n"),
                   "no column \"destination\", only \"dest\"");
    ASSERT_REFUSED(convert("source,destination\n0,1\n"), "needs one of the columns");
    ASSERT_REFUSED(convert("src,dst,words,bytes\n0,1,1,4\n"), "needs only one of the columns");
    ASSERT_REFUSED(convert("src,dst,words\n0,1472,1\n"), "column \"dst\": there is no tile 1472");
    ASSERT_REFUSED(convert("src,dst,bytes\n0,1,1.024\n"), "separates thousands");
    ASSERT_REFUSED(convert("src,dst,bytes\n0,1,18000000000000000000\n"), "--scale-bytes");
    ASSERT_REFUSED(TILESIM("replay", "traffic.csv", "--scale-bytes=0"), "more than 0");
    ASSERT_REFUSED(TILESIM("replay", test_fixture("ring-8.csv"), "--scale-bytes=2"),
                   "applies only to");
}

static void assert_no_shared_element(const ts_phase *phase) {
    ts_elements read[8] = {0};
    ts_elements written[8] = {0};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        ts_destination to = phase->destinations[i];
        uint32_t from = ts_source_address(phase, transfer, 0);
        cr_assert_geq(TS_MIN(from, to.address), test_machine()->aperture_end);
        read[transfer->source] |= ts_element_set(test_machine(), from, 4 * transfer->words);
        written[to.tile] |= ts_element_set(test_machine(), to.address, 4 * transfer->words);
    }
    for (size_t tile = 0; tile < TS_COUNT(read); tile++) {
        cr_assert_eq(read[tile] & written[tile], 0);
    }
}

Test(traffic, what_can_fit_stays_one_phase) {
    assert_no_shared_element(
        load("src,dst,words\n0,1,100\n1,0,100\n1,2,70000\n2,1,70000\n").phases);
    // 0x58000 to 0xe7bb0 is 147,180 words.
    cr_expect_eq(load("src,dst,words\n0,1,147000\n1,0,180\n").phase_count, 1);
    cr_expect_eq(load("src,dst,words\n0,1,147000\n1,0,181\n").phase_count, 2);
}

Test(traffic, what_outgrows_memory_is_cut_in_proportion_and_loses_nothing) {
    ts_capture capture = load("src,dst,words\n0,1,1000000\n1,0,300001\n2,3,500000\n4,5,7\n");
    cr_assert_eq(capture.phase_count, 10);
    uint32_t sent[8] = {0};
    for (const ts_phase *phase = capture.phases; phase < capture.phases + 10; phase++) {
        assert_no_shared_element(phase);
        cr_expect_eq(phase->transfers[2].words, 50000);
        for (uint32_t i = 0; i < phase->transfer_count; i++) {
            sent[phase->transfers[i].source] += phase->transfers[i].words;
        }
    }
    cr_expect(sent[0] == 1000000 && sent[1] == 300001 && sent[2] == 500000 && sent[4] == 7);
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("replay", "traffic.csv")).err,
                    "--scale-bytes 0.1 it would fit");
}

Test(traffic, a_timed_list_is_cut_in_order_of_time) {
    ts_capture capture = load("src,dst,words,start\n0,1,90000,500\n0,2,90000,10\n3,2,5,520\n");
    cr_assert_str_eq(flows_of(capture), "0>2:90000|0>1:90000 3>2:5");
    cr_expect(capture.phases[0].earliest[0] == 10 && capture.phases[1].earliest[1] == 20);
}
