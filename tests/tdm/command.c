// TDM machines as a user meets them.
#include "tests/tdm/support.h"

static uint64_t figure(test_run run, const char *column) {
    return test_csv_number(ASSERT_EXIT(0, run).out, 0, column);
}

Test(tdm_command, best_meets_the_bound_and_repeats, .timeout = 120) {
    const char *problem = tdm_problem(3, 3, "type=\"mesh\"", "");
    test_run run = TILESIM("replay", problem, "--policy", "best", "--csv");
    cr_assert(figure(run, "period") == 8 && figure(run, "lower_bound") == 8);
    problem = tdm_problem(5, 4, "type=\"bitorus\"", "");
    ASSERT_EXIT(0,
                TILESIM("schedule", problem, "--policy", "best", "--effort", "2", "-o", "a.xml"));
    ASSERT_EXIT(0, TILESIM("schedule", problem, "--policy", "best", "--effort", "2", "--threads",
                           "1", "-o", "b.xml"));
    cr_assert(strcmp(test_read("a.xml"), test_read("b.xml")) == 0);
}

Test(tdm_command, the_bound_covers_ports_cuts_and_hops, .timeout = 60) {
    cr_assert(figure(TILESIM("replay", tdm_problem(4, 4, "type=\"bitorus\"", ""), "--csv"),
                     "lower_bound") == 15);
    cr_assert(figure(TILESIM("replay", tdm_problem(6, 2, "type=\"mesh\"", ""), "--csv"),
                     "lower_bound") == 6 * 6 / 2);
    // Each of 13 nodes sends over 2 * (1 + ... + 6) links, and there are 26.
    cr_assert(figure(TILESIM("replay", tdm_problem(13, 1, "type=\"bitorus\"", ""), "--csv"),
                     "lower_bound") == 21);
}

Test(tdm_command, timing_files_keep_slots_and_routes, .timeout = 60) {
    const char *problem = test_fixture("tdm/pipeline.xml");
    ASSERT_EXIT(0, TILESIM("schedule", problem, "-o", "a.xml"));
    ASSERT_EXIT(0, TILESIM("schedule", problem, "-o", "times.csv"));
    ASSERT_EXIT(0, TILESIM("schedule", problem, "--schedule", "times.csv", "-o", "b.xml"));
    cr_assert(strcmp(test_read("a.xml"), test_read("b.xml")) == 0);
    const char *capture = test_write(
        "capture.csv",
        "source,source_address,words,tile,address\n0,0x60000,4,3,0x70000\n1,0x60000,4,3,0x80000\n");
    test_write("times.csv", "transfer,start,route\n0,0,SEL\n1,5,SL\n");
    cr_assert(figure(TILESIM("replay", capture, "--machine", "tdm-mesh:2x2", "--schedule",
                             "times.csv", "--csv"),
                     "cycles") == 11);
    test_write("times.csv", "transfer,start,route\n0,0,SEL\n1,4,SL\n");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("replay", capture, "--machine", "tdm-mesh:2x2",
                                           "--schedule", "times.csv", "--csv"))
                        .out,
                    "slot-collision");
    test_write("times.csv", "transfer,route\n1,\n0,SEL\n");
    cr_assert(figure(TILESIM("replay", capture, "--machine", "tdm-mesh:2x2", "--schedule",
                             "times.csv", "--csv"),
                     "cycles") == 10);
}

Test(tdm_command, a_plugin_chooses_routes_and_slots, .timeout = 60) {
    const char *problem = tdm_problem(2, 2, "type=\"mesh\"",
                                      "<communication type=\"custom\"><channel from=\"(0,0)\" "
                                      "to=\"(1,1)\" bandwidth=\"2\" phits=\"2\"/></communication>");
    ASSERT_EXIT(
        0, TILESIM("schedule", problem, "--plugin", ROUTER_PLUGIN, "from=3", "-o", "times.csv"));
    ASSERT_EXIT(0, TILESIM("schedule", problem, "--schedule", "times.csv", "-o", "out.xml"));
    const char *times = test_read("times.csv");
    cr_assert(test_csv_lines(times) == 2 && test_csv_number(times, 0, "start") == 3 &&
              test_csv_number(times, 1, "start") == 5);
    cr_assert(strcmp(test_csv_field(times, 1, "route"), "SEL") == 0);
    ASSERT_CONTAINS(test_read("out.xml"), "length=\"7\"");
    ASSERT_REFUSED(TILESIM("replay", problem, "--plugin", ROUTER_PLUGIN, "route=EL"),
                   "'EL' is not a shortest route from (0,0) to (1,1), such as ESL");
    ASSERT_EXIT(
        0, TILESIM("replay", tdm_problem(4, 3, "type=\"mesh\"", ""), "--plugin", ROUTER_PLUGIN));
}

Test(tdm_command, each_channel_has_its_bandwidth_and_worst_latency, .timeout = 60) {
    const char *problem = tdm_problem(3, 1, "type=\"mesh\"",
                                      "<communication><channel from=\"(0,0)\" to=\"(2,0)\" "
                                      "bandwidth=\"2\" phits=\"2\"/></communication>");
    test_write("times.csv", "transfer,start,offset,words,period\n0,1,0,2,10\n0,4,2,2,10\n");
    test_run run = ASSERT_EXIT(
        0, TILESIM("replay", problem, "--schedule", "times.csv", "--channels", "channels.csv"));
    // From slot 5 the next packet starts in slot 11, and its second phit is ejected in cycle 15.
    ASSERT_CONTAINS(test_read("channels.csv"), "\n0,0,2,10,2,2,0.40000000,7,3,11");
    ASSERT_CONTAINS(run.out, "at most 11 cycles");
}

Test(tdm_command, a_longer_period_buys_cycles_with_row_bytes, .timeout = 60) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 16);
    for (uint32_t tile = 1; tile < 16; tile++) {
        ts_phase_add_unicast(&builder, 0, 0x50000 + 0x2000 * tile, 13 * tile * tile % 1000 + 1,
                             tile, 0x70000);
    }
    ts_phase phase = ts_phase_end(&builder);
    const ts_machine *machine = tdm_machine("tdm-torus:4x4");
    ts_policy best;
    ts_schedules trades;
    ts_error error;
    cr_assert(ts_policy_find(test_arena(), "best", &best, &error));
    best.effort = 2;
    cr_assert(ts_schedule_trades(test_arena(), machine, &phase, &best, &trades, &error) &&
              trades.count > 1);
    ts_result before = {0};
    for (uint32_t i = 0; i < trades.count; i++) {
        ts_result result =
            tdm_run(test_arena(), machine, &phase, (ts_recipe){.schedule = &trades.items[i]});
        cr_assert(result.verdict.status == TS_PASS &&
                  result.verdict.cycles == trades.items[i].cycles);
        cr_assert(i == 0 || (result.verdict.cycles > before.verdict.cycles &&
                             result.sizes.max_row_bytes < before.sizes.max_row_bytes));
        before = result;
    }
    best.max_row_bytes = before.sizes.max_row_bytes;
    cr_assert(tdm_run(test_arena(), machine, &phase, (ts_recipe){.policy = &best}).verdict.status ==
              TS_PASS);
}

Test(tdm_command, a_transfer_waits_for_its_start_and_so_does_the_bound, .timeout = 60) {
    test_write("list.csv", "source,destination,words,start\n0,1,10,0\n2,3,10,5000\n");
    test_run run = TILESIM("replay", "list.csv", "--machine", "tdm-mesh:2x2", "--csv");
    cr_assert(figure(run, "cycles") == 5012 && figure(run, "lower_bound") == 5011);
}

Test(tdm_command, what_makes_no_sense_here_says_so, .timeout = 60) {
    const char *problem = tdm_problem(2, 2, "type=\"mesh\"", "");
    ASSERT_REFUSED(TILESIM("replay", problem, "--policy", "stream-64"), "it has automatic, best");
    ASSERT_REFUSED(TILESIM("replay", problem, "--widths", "paired"), "paired");
    ASSERT_REFUSED(TILESIM("replay", problem, "--machine", "tdm-mesh:2x2,header_phits=1"),
                   "packet_phits must be greater");
    ASSERT_REFUSED(TILESIM("replay", problem, "--machine", "tdm-mesh:4x1"),
                   "node (0,1) is off the grid");
}
