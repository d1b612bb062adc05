// The Wormhole's parts, on made-up traces.
#include "isa/packet/wormhole.h"
#include "sim/base/random.h"
#include "sim/base/string_builder.h"
#include "sim/capture/reader.h"
#include "sim/fabric/network_trace.h"
#include "tests/packet/support.h"

#include <math.h>

static void add_event(ts_string_builder *trace, const char *type, uint32_t noc, uint32_t core,
                      uint32_t other, uint32_t corner, uint32_t bytes, uint32_t time) {
    ts_append(trace,
              "%c{\"proc\":\"P\",\"type\":\"%s\",\"noc\":\"NOC_%u\",\"sx\":%u,\"sy\":%u,\"dx\":%u,"
              "\"dy\":%u,"
              "\"mcast_start_x\":%u,\"mcast_start_y\":%u,\"mcast_end_x\":%u,\"mcast_end_y\":%u,"
              "\"num_bytes\":%u,\"timestamp\":%u}",
              trace->characters.count ? ',' : '[', type, noc, core % 10, core / 10, other % 10,
              other / 10, other % 10, other / 10, corner % 10, corner / 10, bytes, time);
}

static ts_result run_trace(ts_string_builder *trace, const char *settings, const char *policy) {
    const ts_machine *machine = machine_of("wormhole%s", settings);
    const char *path = test_write("trace.json", ts_format(trace->arena, "%s]", ts_built(trace)));
    ts_capture capture;
    ts_error error;
    cr_assert(ts_capture_load(trace->arena, machine, path, NULL, &capture, &error), "%s",
              error.message);
    ts_result result = run_policy(trace->arena, machine, capture.phases, policy);
    cr_assert(result.verdict.status == TS_PASS, "%s",
              ts_result_diagnosis(trace->arena, machine, capture.phases, &result));
    cr_assert(result.verdict.cycles >= result.bound.cycles);
    check_network_trace(result.verdict.trace);
    return result;
}

static ts_result run_same(const char *type, uint32_t other, uint32_t bytes, uint32_t count,
                          const char *settings) {
    ts_string_builder trace = {.arena = test_arena()};
    for (uint32_t i = 0; i < count; i++) {
        add_event(&trace, type, 0, 11, other, other, bytes, 0);
    }
    return run_trace(&trace, settings, "automatic");
}

Test(chip, a_round_trip_goes_round_each_ring_that_it_uses, .timeout = 20) {
    uint32_t own = run_same("READ", 11, 32, 1, "").verdict.cycles;
    cr_assert_eq(run_same("READ", 12, 32, 1, "").verdict.cycles, own + 9 * 10);
    cr_assert_eq(run_same("READ", 71, 32, 1, "").verdict.cycles, own + 9 * 12);
    cr_assert_eq(run_same("READ", 88, 32, 1, "").verdict.cycles, own + 9 * 22);
    cr_assert_eq(run_same("READ", 50, 32, 1, "").verdict.cycles, own + 9 * 22 + 100);
}

Test(chip, the_other_noc_goes_the_other_way, .timeout = 20) {
    const ts_network_trace *ahead = run_same("WRITE", 22, 32, 1, "").verdict.trace->network;
    const ts_network_trace *back =
        run_same("WRITE", 22, 32, 1, ",noc=other").verdict.trace->network;
    cr_assert_eq(ahead->packets[0].hop_count, 2 + 1 + 1);
    cr_assert_eq(back->packets[0].hop_count, 2 + 11 + 9);
    cr_assert_str_eq(ahead->carriers[ahead->hops[1].carrier].name, "NoC 0 (1,1) to (2,1)");
    cr_assert_str_eq(back->carriers[back->hops[1].carrier].name, "NoC 1 (1,1) to (1,0)");
    cr_assert_eq(ahead->packet_count, 2); // with the acknowledgement
}

static double bytes_a_cycle(const char *type, uint32_t other) {
    return 30.0 * 8192 /
           (run_same(type, other, 8192, 40, "").verdict.cycles -
            run_same(type, other, 8192, 10, "").verdict.cycles);
}

Test(chip, streams_run_at_their_memories_rates, .timeout = 60) {
    cr_assert(fabs(bytes_a_cycle("READ", 22) - 28.7) < 0.2);
    cr_assert(fabs(bytes_a_cycle("WRITE", 22) - 31.1) < 0.2);
    cr_assert(fabs(bytes_a_cycle("READ", 50) - 22.2) < 0.2);
    cr_assert(fabs(bytes_a_cycle("WRITE", 50) - 21.9) < 0.2);
    ASSERT_CONTAINS(run_same("READ", 50, 8192, 10, "").verdict.remarks,
                    "DRAM (0,5) is the busiest");
}

Test(chip, a_small_pool_slows_a_stream, .timeout = 20) {
    cr_assert(run_same("READ", 22, 8192, 4, ",pool_flits=3").verdict.cycles >
              2 * run_same("READ", 22, 8192, 4, "").verdict.cycles);
}

Test(chip, a_multicast_crosses_each_link_once, .timeout = 20) {
    for (uint32_t noc = 0; noc < 2; noc++) {
        ts_string_builder trace = {.arena = test_arena()};
        add_event(&trace, "WRITE_MULTICAST", noc, 33, noc ? 77 : 22, noc ? 22 : 77, 3200, 0);
        const ts_trace *result = run_trace(&trace, "", "automatic").verdict.trace;
        cr_assert_eq(result->write_count, 5 * 5 - 1); // less DRAM, Ethernet and the sender
        for (uint32_t i = 0; i < result->network->carrier_count; i++) {
            cr_assert(result->network->carriers[i].busy <= 101 + 24); // and the acknowledgements
        }
    }
}

Test(chip, buffers_are_used_again_when_memory_is_full, .timeout = 60) {
    cr_assert(run_same("READ", 12, 100000, 5, ",memory_bytes=262144").verdict.cycles > 500000 / 29);
    cr_assert(run_same("WRITE", 12, 100000, 5, ",memory_bytes=262144").verdict.cycles >
              500000 / 32);
}

Test(chip, another_order_keeps_the_times_of_issue, .timeout = 20) {
    ts_string_builder trace = {.arena = test_arena()};
    add_event(&trace, "READ", 0, 11, 88, 0, 32, 0);
    add_event(&trace, "READ", 0, 11, 12, 0, 32, 1000);
    cr_assert_eq(run_trace(&trace, "", "rotated").verdict.cycles,
                 run_trace(&trace, "", "automatic").verdict.cycles + 9 * 12);
}

Test(chip, heavy_traffic_of_every_kind_never_deadlocks, .timeout = 240) {
    static const char *const types[] = {"READ",  "READ",  "READ",
                                        "WRITE", "WRITE", "WRITE_MULTICAST"};
    static const char *const settings[] = {"", ",target_queue=1,pool_flits=2",
                                           ",dateline_x=9,dateline_y=4,buffer_flits=2"};
    for (uint32_t seed = 0; seed < test_seeds(9); seed++) {
        ts_random random = {seed};
        ts_string_builder trace = {.arena = ts_arena_child(test_arena())};
        for (uint32_t i = 0; i < 500; i++) {
            uint32_t tiles[3];
            for (uint32_t k = 0; k < 3; k++) {
                tiles[k] = ts_random_below(&random, TS_WORMHOLE_TILES);
            }
            uint32_t bytes = 1 + ts_random_below(&random, 1500);
            add_event(&trace, types[i % TS_COUNT(types)], seed % 2, tiles[0], tiles[1], tiles[2],
                      bytes, i);
        }
        run_trace(&trace, settings[seed % TS_COUNT(settings)], "automatic");
        ts_arena_free(trace.arena);
    }
}
