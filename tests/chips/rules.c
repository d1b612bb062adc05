// The model's times, worked out by hand, and each way in which a list can be wrong.
#include "isa/chips/row.h"
#include "sim/fabric/chips/usage.h"
#include "sim/fabric/diagnosis.h"
#include "tests/chips/support.h"

static const char four_chips[] = "ipu21,chips=4,tiles_per_chip=4";

static ts_result run(const char *spec, const char *lines) {
    const ts_machine *machine = machine_named(spec);
    ts_phase phase = phase_of(machine, lines);
    ts_result result = scheduled(test_arena(), machine, &phase, "automatic");
    cr_assert_eq(result.verdict.status, TS_PASS);
    return result;
}

Test(links, a_packet_leaves_its_tile_crosses_each_link_and_is_written, .timeout = 60) {
    // 180 words are 720 bytes, which take 40 cycles on a link.
    ts_verdict near = run(four_chips, "0,0,0x60000,180,4,0x70000\n").verdict;
    cr_assert_eq(near.cycles, 180 + 40 + 790 + 180);
    cr_assert(near.modelled && near.link_words == 180 && near.host_words == 0);
    ts_verdict far = run(four_chips, "0,0,0x60000,180,8,0x70000\n").verdict;
    cr_assert_eq(far.cycles, 180 + 2 * (40 + 790) + 180);
    cr_assert_eq(far.link_words, 360);
    cr_assert_eq(run(four_chips, "0,0,0x60000,180,12,0x70000\n").verdict.cycles, near.cycles);
}

Test(links, a_multicast_crosses_each_link_once, .timeout = 60) {
    ts_verdict verdict = run(four_chips, "0,0,0x60000,100,4,0x70000\n0,0,0x60000,100,5,0x70000\n"
                                         "0,0,0x60000,100,9,0x70000\n0,0,0x60000,100,10,0x70000\n")
                             .verdict;
    cr_assert_eq(verdict.link_words, 200);
    cr_assert_eq(verdict.usage->step_count, 1);
}

Test(links, the_bound_counts_words_that_several_transfers_share_once, .timeout = 60) {
    const char *slow = "ipu21,chips=2,tiles_per_chip=4,link_bytes=1";
    ts_result result = run(slow, "0,0,0x60000,1000,4,0x70000\n1,0,0x60190,1000,5,0x70000\n");
    cr_assert_eq(result.bound.cycles, 4 * 1100 + 790);
    cr_assert_eq(result.verdict.usage->cut.cycles, 4 * 2000 + 790);
}

Test(links, forwarding_takes_a_step_for_each_crossing, .timeout = 60) {
    ts_verdict verdict = run(four_chips, "0,0,0x60000,8,4,0x70000\n1,4,0x70000,8,5,0x80000\n"
                                         "2,5,0x80000,8,8,0x70000\n")
                             .verdict;
    const ts_chips_usage *usage = verdict.usage;
    cr_assert(usage->step_count == 3 && usage->steps[1].kind == TS_STEP_EXCHANGE);
    cr_assert_eq(usage->steps[1].slowest_chip, 1);
    cr_assert_eq(usage->sync_cycles, 2 * 270);
}

Test(host, batches_have_4_kib_for_each_tile_and_two_handshakes, .timeout = 60) {
    const char *two_tiles = "0,host,0,1024,0,0x60000\n1,host,4096,1024,1,0x60000\n";
    cr_assert_eq(run("ipu21", two_tiles).verdict.cycles, 2048 + 2 * 1500);
    cr_assert_eq(run("ipu21", "0,host,0,1025,0,0x60000\n").verdict.cycles, 1025 + 4 * 1500);
    cr_assert_eq(run("ipu21,chips=2,tiles_per_chip=1", two_tiles).verdict.cycles, 1024 + 2 * 1500);
    // The link needs 64 cycles for each, but a tile still takes one word a cycle.
    cr_assert_eq(run("ipu21,host_bytes=64,host_latency=0", two_tiles).verdict.cycles, 64 + 1024);
}

Test(host, the_input_is_read_once_for_all_chips, .timeout = 60) {
    ts_verdict verdict = run(four_chips, "0,host,0,50,0,0x60000\n0,host,0,50,1,0x60000\n"
                                         "0,host,0,50,4,0x60000\n")
                             .verdict;
    cr_assert(verdict.host_words == 50 && verdict.link_words == 50);
}

Test(host, streams_may_be_longer_than_a_tiles_memory, .timeout = 60) {
    ts_verdict verdict = run("ipu21", "0,host,0,159744,0,0x4c000\n1,host,638976,100000,1,0x60000\n"
                                      "2,host,1038976,100000,2,0x60000\n3,0,0x4c000,159744,host,0\n"
                                      "4,2,0x60000,100000,host,638976\n")
                             .verdict;
    cr_assert_eq(verdict.host_words, 2 * 159744 + 3 * 100000);
}

// Tile 0 sends to tile 4, and then tiles 1 and 2 load. Each row is a header and one entry.
static const char spoilt_phase[] = "0,0,0x60000,8,4,0x70000\n1,host,0,8,1,0x60000\n"
                                   "2,host,32,8,2,0x60000\n";

Test(rules, each_mistake_in_a_list_is_named, .timeout = 60) {
    static const struct {
        uint32_t tile, word, change; // by exclusive or
        ts_rule rule;
        const char *text;
    } cases[] = {
        {0, 2, 1 << 24, TS_RULE_BAD_LINK_LIST, "its way from tile 0 does not lead here"},
        {0, 2, 3 << 20, TS_RULE_BAD_LINK_LIST, "goes 4 hops, but the ring has only 4 chips"},
        {0, 4, 5, TS_RULE_BAD_LINK_LIST, "message 5 is sent, but no tile takes it"},
        {4, 2, 5, TS_RULE_BAD_LINK_LIST, "message 5 is taken, but no tile sends it"},
        {4, 0, 2, TS_RULE_BAD_LINK_LIST, "no tile takes it"},
        {4, 0, 1, TS_RULE_BAD_LINK_LIST, "step 0 is of the kind link here, but host on tile 1"},
        {4, 1, 64, TS_RULE_BAD_LINK_LIST, "starts no section that fits"},
        {4, 2, 1U << 31, TS_RULE_BAD_LINK_LIST, "is no entry of a link list"},
        {0, 3, 4, TS_RULE_WRONG_PAYLOAD, "the wrong data"},
        {4, 3, 64, TS_RULE_STRAY_WRITE, "where no transfer writes"},
        {4, 3, 1 << 24, TS_RULE_ADDRESS_RANGE, "outside memory"},
        {2, 4, 32, TS_RULE_STREAM_ORDER, "the rows stop at offset 32 of the input"},
        {2, 4, 64, TS_RULE_STREAM_ORDER, "does not have 8 words at offset 96"},
        {1, 0, 2, TS_RULE_STREAM_ORDER, "offset 32 of the input is used early"},
    };
    ts_arena *arena = test_arena();
    const ts_machine *machine = machine_named(four_chips);
    ts_phase phase = phase_of(machine, spoilt_phase);
    ts_rows right = scheduled(arena, machine, &phase, "automatic").schedule.rows;
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ts_rows rows = ts_rows_copy(arena, &right, right.tile_count);
        words_to_spoil(arena, &rows, cases[i].tile)[cases[i].word] ^= cases[i].change;
        ts_verdict verdict = replayed(arena, machine, &phase, &rows);
        cr_assert(verdict.rules & ts_rule_bit(cases[i].rule), "case %zu", i);
        const char *text = "";
        for (uint32_t k = 0; k < verdict.fault_count; k++) {
            text = ts_format(arena, "%s%s", text,
                             ts_fault_diagnosis(arena, machine, &phase, &rows, &verdict.faults[k]));
        }
        ASSERT_CONTAINS(text, cases[i].text);
    }
}

Test(rules, only_an_address_that_is_read_may_be_patched, .timeout = 60) {
    const ts_machine *machine = machine_named(four_chips);
    ts_phase phase = phase_of(machine, spoilt_phase);
    ts_rows rows = scheduled(test_arena(), machine, &phase, "automatic").schedule.rows;
    for (uint32_t word = 0; word < 5; word++) {
        rows.tiles[0].patch_count = 1;
        rows.tiles[0].patches = &(ts_patch){word, 1, &rows.tiles[0].words[word]};
        cr_assert_eq(replayed(test_arena(), machine, &phase, &rows).rules,
                     word == 3 ? 0 : ts_rule_bit(TS_RULE_BAD_PATCH));
    }
}

Test(rules, a_fault_in_an_exchange_names_the_machines_tile_and_the_phases_cycle, .timeout = 60) {
    const ts_machine *machine = machine_named(four_chips);
    ts_phase phase = phase_of(machine, "0,0,0x60000,8,8,0x70000\n1,8,0x70000,8,10,0x80000\n");
    ts_result result = scheduled(test_arena(), machine, &phase, "stream-64");
    ts_rows *rows = &result.schedule.rows;
    uint32_t last = rows->tiles[10].word_count - 1;
    words_to_spoil(test_arena(), rows, 10)[last] = 0;
    ts_verdict verdict = replayed(test_arena(), machine, &phase, rows);
    const ts_fault *fault = verdict.faults;
    cr_assert(fault->rule == TS_RULE_BAD_INSTRUCTION && fault->tile == 10 && fault->word == last);
    cr_assert_eq(fault->cycle, result.verdict.cycles);
}

Test(trace, it_has_the_steps_the_links_and_every_exchanges_controls, .timeout = 60) {
    const ts_machine *machine = machine_named(four_chips);
    ts_phase phase = phase_of(machine, "0,0,0x60000,180,8,0x70000\n1,8,0x70000,8,10,0x80000\n");
    ts_rows rows = scheduled(test_arena(), machine, &phase, "stream-64").schedule.rows;
    const ts_trace *trace = replayed(test_arena(), machine, &phase, &rows).trace;
    const ts_network_trace *network = trace->network;
    cr_assert(network->step_count == 3 && network->carrier_count == 8);
    cr_assert_str_eq(network->steps[1].name, "sync");
    cr_assert_eq(network->steps[2].end, trace->cycles);
    cr_assert_eq(network->first_use[network->carrier_count], 2);
    cr_assert(network->uses[0].busy == 40 && network->uses[1].busy == 40);
    const ts_trace_control *first = &trace->controls[trace->first_control[10]];
    cr_assert(first->kind == TS_CONTROL_MUX && first->value == 8);
    cr_assert_gt(first->cycle, network->steps[2].cycle);
}
