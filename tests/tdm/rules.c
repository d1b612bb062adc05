// Each rule of a slot table, and the timing of the model, on tables that are written out here.
#include "tests/tdm/support.h"

typedef struct {
    uint32_t transfer, slot;
    const char *route; // NULL for a channel with no packet
    uint32_t earliest_period;
} entry;

typedef struct {
    ts_verdict verdict;
    const char *text;
} outcome;

// Gives each entry a channel with one packet, and its transfer as the queue.
static outcome replay_table(const char *spec, const ts_phase *phase, uint32_t period,
                            const entry *entries, uint32_t count) {
    const ts_machine *machine = tdm_machine(spec);
    ts_tdm_writer *writer = ts_tdm_writer_new(test_arena(), machine, phase, period);
    for (const entry *own = entries; own < entries + count; own++) {
        const ts_transfer *transfer = &phase->transfers[own->transfer];
        ts_tdm_write_channel(writer, transfer->source, ts_destinations(phase, transfer)->tile,
                             machine->tdm.packet_phits);
        if (own->route) {
            ts_tdm_write_packets(writer, own->slot, 1, own->route);
        }
        ts_tdm_write_piece(writer, (ts_tdm_leg){own->transfer, 0, 0, transfer->words},
                           own->earliest_period);
    }
    ts_rows rows = ts_tdm_writer_end(writer);
    ts_result result = tdm_run(test_arena(), machine, phase, (ts_recipe){.rows = &rows});
    return (outcome){result.verdict, ts_result_diagnosis(test_arena(), machine, phase, &result)};
}

#define REPLAY(spec, phase, period, ...) \
    replay_table(spec, &(phase), period, (entry[]){__VA_ARGS__}, TS_COUNT(((entry[]){__VA_ARGS__})))

// On a grid that is 4 wide: five words from (0,0) to (2,0), and five from another tile to (3,0).
static ts_phase two_transfers(uint32_t second_source, uint32_t second_address) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 0, 0x60000, 5, 2, 0x70000);
    ts_phase_add_unicast(&builder, second_source, second_address, 5, 3, 0x80000);
    return ts_phase_end(&builder);
}

Test(tdm_rules, a_word_arrives_after_its_routers_and_links, .timeout = 20) {
    ts_phase phase = two_transfers(1, 0x60000);
    // The fifth word is the first of the third packet: 2 * 10 + 4 + 1, then 2 * (3 + 2) + 3 on its
    // way.
    outcome run = REPLAY("tdm-mesh:4x2,router_depth=3,link_depth=2,packet_phits=3,header_phits=1",
                         phase, 10, {0, 4, "EEL", 0}, {1, 2, "EEL", 0});
    cr_assert(run.verdict.status == TS_PASS, "%s", run.text);
    cr_assert(run.verdict.cycles == 25 + 13 + 1 && run.verdict.period == 10);
    cr_assert(run.verdict.row_cycles[0] == 26);
}

Test(tdm_rules, a_collision_names_the_link_the_slot_and_both_packets, .timeout = 20) {
    ts_phase phase = two_transfers(1, 0x60000);
    cr_assert(REPLAY("tdm-mesh:4x2", phase, 4, {0, 3, "EEL", 0}, {1, 1, "EEL", 0}).verdict.status ==
              TS_PASS);
    outcome run = REPLAY("tdm-mesh:4x2", phase, 4, {0, 3, "EEL", 0}, {1, 0, "EEL", 0});
    cr_assert(run.verdict.rules == ts_rule_bit(TS_RULE_SLOT_COLLISION));
    ASSERT_CONTAINS(run.text, "link (1,0) to (2,0) is held twice in slot 1 of 4");
    ASSERT_CONTAINS(run.text, "from (0,0) to (2,0) that is injected in slot 3 on route EEL");
    ASSERT_CONTAINS(run.text, "from (1,0) to (3,0) that is injected in slot 0 on route EEL");
}

Test(tdm_rules, a_route_must_exist_arrive_and_be_shortest, .timeout = 20) {
    static const char *const cases[][2] = {
        {"EL", "ends at (1,0)"},
        {"WWL", "leaves (0,0) by port W, where there is no link"},
        {"SEENL", "takes 4 links, and a shortest route 2"},
    };
    ts_phase phase = two_transfers(7, 0x60000);
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        outcome run = REPLAY("tdm-mesh:4x2", phase, 4, {0, 0, cases[i][0], 0}, {1, 0, "NL", 0});
        cr_assert(run.verdict.rules == ts_rule_bit(TS_RULE_WRONG_ROUTE));
        ASSERT_CONTAINS(run.text, cases[i][1]);
    }
    cr_assert(REPLAY("tdm-torus:4x2", phase, 4, {0, 0, "WWL", 0}, {1, 0, "SL", 0}).verdict.status ==
              TS_PASS);
}

Test(tdm_rules, a_queue_needs_a_packet, .timeout = 20) {
    ts_phase phase = two_transfers(7, 0x60000);
    outcome run = REPLAY("tdm-mesh:4x2", phase, 4, {0, 0, "EEL", 0}, {1, 0, NULL, 0});
    cr_assert(run.verdict.faults[0].rule == TS_RULE_MISSING_PACKET);
    ASSERT_CONTAINS(run.text, "the channel from (3,1) to (3,0) has a queue, but no packet");
}

Test(tdm_rules, a_word_can_be_forwarded_from_the_cycle_after_it_arrives, .timeout = 20) {
    ts_phase phase = two_transfers(2, 0x70000);
    cr_assert(REPLAY("tdm-mesh:4x2", phase, 2, {0, 0, "EEL", 0}, {1, 0, "EL", 2}).verdict.status ==
              TS_PASS);
    outcome run = REPLAY("tdm-mesh:4x2", phase, 2, {0, 0, "EEL", 0}, {1, 1, "EL", 1});
    cr_assert(run.verdict.faults[0].rule == TS_RULE_EARLY_FORWARD, "%s", run.text);
    ASSERT_CONTAINS(
        run.text,
        "transfer 1 forwards the word at 0x70000, which transfer 0 brings only in cycle 3");
}

Test(tdm_rules, the_strict_bound_allows_a_relay_that_the_policies_bound_does_not, .timeout = 20) {
    const ts_machine *machine = tdm_machine("tdm-mesh:4x1");
    ts_phase_builder multicast = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_builder chain = multicast;
    ts_phase_add_unicast(&multicast, 0, 0x60000, 100, 1, 0x70000);
    ts_phase_add_destination(&multicast, 2, 0x70000);
    ts_phase_add_unicast(&chain, 0, 0x60000, 100, 1, 0x70000);
    ts_phase_add_unicast(&chain, 1, 0x70000, 100, 2, 0x70000);
    ts_phase meant = ts_phase_end(&multicast);
    ts_phase relayed = ts_phase_end(&chain);
    ts_result direct = tdm_run_policy(test_arena(), machine, &meant, "automatic");
    cr_assert(direct.verdict.cycles >= 202 && ts_bound_for_policies(direct.bound).cycles == 202);
    ts_piece pieces[] = {{.words = 100}, {.transfer = 1, .words = 100, .start = 3}};
    ts_rows rows = tdm_run(test_arena(), machine, &relayed,
                           (ts_recipe){.timing = &(ts_timing){true, 2, pieces}})
                       .schedule.rows;
    ts_result relay = tdm_run(test_arena(), machine, &meant, (ts_recipe){.rows = &rows});
    cr_assert(relay.verdict.status == TS_PASS && relay.verdict.cycles == 105 &&
              relay.bound.cycles == 102);
}

Test(tdm_rules, the_bound_sees_links_that_shortest_routes_must_share, .timeout = 20) {
    // All three cross from (2,0) to (3,0), and no straight cut sees it: the other rows are idle.
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 24);
    for (uint32_t i = 0; i < 3; i++) {
        ts_phase_add_unicast(&builder, i, 0x60000, 1000, 3 + i, 0x70000);
    }
    ts_phase phase = ts_phase_end(&builder);
    ts_result result =
        tdm_run_policy(test_arena(), tdm_machine("tdm-mesh:6x4"), &phase, "automatic");
    uint32_t bound = ts_bound_for_policies(result.bound).cycles;
    cr_assert(bound > 2950 && bound <= result.verdict.cycles && result.verdict.cycles < 3100, "%u",
              bound);
}
