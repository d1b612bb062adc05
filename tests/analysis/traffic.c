#include "sched/analysis/traffic.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"

static ts_traffic describe(const ts_phase_builder *builder) {
    ts_phase phase = ts_phase_end(builder);
    return ts_traffic_describe(test_arena(), test_machine(), &phase);
}

Test(traffic, counts_a_small_phase, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 7, 8);
    ts_phase_add_unicast(&builder, 0, 0x60000, 100, 2, 0x70000); // to a whole pair
    ts_phase_add_destination(&builder, 3, 0x70000);
    ts_phase_add_unicast(&builder, 2, 0x70000, 7, 4, 0x80000);  // forwards the first
    ts_phase_add_unicast(&builder, 4, 0x80000, 3, 5, 0x80000);  // and the second
    ts_phase_add_unicast(&builder, 6, 0x60000, 50, 3, 0x90000); // moves, and loops back
    ts_phase_add_source_address(&builder, 0x61000);
    ts_phase_add_destination(&builder, 6, 0x90000);
    ts_traffic t = describe(&builder);

    cr_assert(t.phase == 7 && t.iterations == 2 && t.transfers == 4 && t.destinations == 6);
    cr_assert(t.words_sent == 160 && t.words_delivered == 310);
    cr_assert(t.words.min == 3 && t.words.median == 7 && t.words.max == 100 && t.words.mean == 40);
    cr_assert(t.fan_out.min == 1 && t.fan_out.max == 2 && t.fan_out.mean == 1.5);
    cr_assert(t.multicasts == 2 && t.loopbacks == 1 && t.moving == 1);
    cr_assert(t.pairable == 1 && t.pairable_words == 200 && t.paired == 0);
    cr_assert(t.senders == 4 && t.receivers == 5);
    cr_assert(t.busiest_sender == 0 && t.busiest_receiver == 3 && t.tiles[3].received == 150);
    cr_assert(t.conflict_tiles == 2 && t.conflict_elements == 2 && t.conflict_transfers == 3);
    cr_assert_eq(t.dependency_depth, 3);

    uint64_t matrix[64] = {0};
    ts_phase phase = ts_phase_end(&builder);
    ts_traffic_add_matrix(&phase, matrix);
    cr_assert(matrix[0 * 8 + 3] == 100 && matrix[6 * 8 + 3] == 50 && matrix[3 * 8 + 0] == 0);
}

static const char *label_for(uint32_t words, uint32_t fan_out, uint32_t unicast_words) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 64);
    ts_phase_add_unicast(&builder, 0, 0x60000, words, 1, 0x80000);
    for (uint32_t tile = 2; tile <= fan_out; tile++) {
        ts_phase_add_destination(&builder, tile, 0x80000);
    }
    if (unicast_words) {
        ts_phase_add_unicast(&builder, 62, 0x60000, unicast_words, 63, 0x80000);
    }
    return describe(&builder).label;
}

Test(traffic, the_label_follows_the_words, .timeout = 240) {
    cr_assert_str_eq(label_for(63, 1, 0), "fine-grained unicast");
    cr_assert_str_eq(label_for(64, 1, 0), "bulk unicast");
    cr_assert_str_eq(label_for(100, 15, 0), "narrow multicast");
    cr_assert_str_eq(label_for(100, 16, 100), "wide multicast");
    cr_assert_str_eq(label_for(100, 16, 1600), "unicast and multicast");
    cr_assert_str_eq(label_for(100, 2, 1600), "bulk unicast");
}

Test(traffic, an_empty_phase_has_no_busiest_tile, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_traffic t = describe(&builder);
    cr_assert_str_eq(t.label, "empty");
    cr_assert(t.busiest_sender == TS_NONE && t.words.max == 0);
}
