// The viewer on slot tables, packet networks and several chips.
#include "sim/base/random.h"
#include "tests/support/command.h"
#include "tests/viz/stage.h"
#include "viz/network/packets.h"
#include "viz/network/tracks.h"
#include "viz/program/bands.h"
#include "viz/program/scene.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/map.h"

enum {
    USES = 6,
    CYCLES = 400,
};

// One carrier whose uses never overlap. With a period, each has slots of its own, and its first
// period and its repeats are random. `busy` gets the cycles.
static ts_network_trace *random_network(ts_random *random, uint32_t period, bool busy[CYCLES]) {
    static const uint32_t first_use[] = {0, USES};
    ts_carrier *carrier = TS_NEW(test_arena(), ts_carrier, 1);
    ts_carrier_use *uses = TS_NEW(test_arena(), ts_carrier_use, USES);
    for (uint32_t i = 0; i < USES; i++) {
        uint32_t slot = i * 5 + 3; // the last one runs over the period's end
        uint32_t cycle = slot + period * ts_random_below(random, 4);
        uint32_t length = 1 + ts_random_below(random, 4);
        uses[i] = (ts_carrier_use){
            cycle, cycle + length, length, 0, TS_NONE, period ? 1 + ts_random_below(random, 8) : 1};
        for (uint32_t k = 0; k < uses[i].repeats * length; k++, carrier->busy++) {
            busy[cycle + k / length * period + k % length] = true;
        }
    }
    ts_network_trace trace = {.period = period,
                              .carrier_count = 1,
                              .carriers = carrier,
                              .uses = uses,
                              .first_use = first_use};
    return TS_COPY(test_arena(), ts_network_trace, &trace, 1);
}

Test(loads, agree_with_plain_counting, .timeout = 120) {
    ts_random random = {7};
    for (uint32_t round = 0; round < 40; round++) {
        bool busy[CYCLES] = {false};
        ts_loads loads =
            ts_loads_build(test_arena(), random_network(&random, round % 2 * 30, busy));
        for (uint32_t from = 0; from < CYCLES; from++) {
            uint32_t to = TS_MIN(from + 1 + from % 70, CYCLES);
            float count = 0;
            for (uint32_t cycle = from; cycle < to; cycle++) {
                count += (float)busy[cycle];
            }
            ts_use_walk walk = ts_uses_between(&loads, 0, from, from + 1);
            float load = ts_load_between(&loads, 0, from, to).busy * (float)(to - from);
            if (ts_next_use(&walk) != busy[from] || load < count - 0.01F || load > count + 0.01F) {
                cr_assert_fail("round %u, cycles %u to %u: %g, not %g", round, from, to, load,
                               count);
            }
        }
    }
}

// Tiles 0 and 1 both send to tile 3, along the top of a grid that is four wide.
static stage *open_on(const char *machine) {
    test_write("list.csv", "source,destination,words\n0,3,160\n1,3,160\n");
    return stage_open((stage_files){test_scratch("list.csv"), .machine = machine});
}

static uint32_t find_carrier(const stage *s, ts_carrier_kind kind, uint32_t from, uint32_t to) {
    const ts_network_trace *network = s->view->panes[0]->trace->network;
    uint32_t i = 0;
    while (network->carriers[i].kind != kind || network->carriers[i].from != from ||
           network->carriers[i].to != to) {
        cr_assert_lt(++i, network->carrier_count);
    }
    return i;
}

static ts_point on_track(const stage *s, uint32_t carrier, uint32_t cycle) {
    uint32_t track = s->view->panes[0]->loads.track_of[carrier];
    return (ts_point){ts_axis_position(&s->view->cycles, cycle + 0.5),
                      s->view->layout.panes[0].links.y +
                          ts_axis_position(&s->view->links[0], track + 0.3)};
}

// On the arrow that leads to the right from a tile, past where a phit is drawn.
static ts_point on_arrow(const stage *s, uint32_t tile) {
    ts_map map = ts_map_of(s->view);
    ts_point centre = ts_map_centre(&map, tile);
    return (ts_point){centre.x + map.pitch.x * 0.6, centre.y + 5};
}

static ts_colour colour_at(stage *s, ts_point at) {
    return pixel_at(stage_draw(s), at.x, at.y);
}

Test(network, a_slot_table_shows_loads_phits_and_routes, .timeout = 120) {
    stage *s = open_on("tdm-mesh:4x2");
    uint32_t shared = find_carrier(s, TS_CARRIER_LINK, 2, 3);
    cr_assert_eq(ts_view_hit(s->view, on_arrow(s, 2)).carrier, shared);
    ASSERT_CONTAINS(stage_tooltip(s, on_arrow(s, 2)), "busy in 320 cycles");
    cr_assert_lt(colour_at(s, on_arrow(s, 2)) >> 16, colour_at(s, on_arrow(s, 0)) >> 16,
                 "the busier is darker");
    ASSERT_CONTAINS(ts_phase_figures(test_arena(), s->view, 0), "period");

    stage_type(s, "j100\n");
    ts_point phit = on_arrow(s, 2);
    phit.x -= ts_map_of(s->view).pitch.x * 0.17;
    cr_assert_eq(colour_at(s, phit), TS_YELLOW);

    stage_type(s, "xxxxxx");
    stage_click(s, on_track(s, find_carrier(s, TS_CARRIER_LINK, 1, 2), 100));
    uint32_t first = s->view->panes[0]->trace->network->packets[s->view->selection.packet].source;
    ASSERT_CONTAINS(stage_panel(s),
                    ts_format(test_arena(), "from tile %u (%u,0) to tile 3 (3,0)", first, first));
    stage_mouse(s, TS_EVENT_LEAVE, (ts_point){0, 0});
    cr_assert_eq(colour_at(s, on_arrow(s, 2)), TS_INK, "its route is drawn");
    cr_assert_neq(colour_at(s, on_arrow(s, 6)), TS_INK);
}

Test(network, a_collision_shows_the_rows_of_both_packets, .timeout = 120) {
    test_write("rows.xml", "<schedule length=\"4\" width=\"4\" height=\"1\">"
                           "<tile id=\"(0,0)\"><timeslot value=\"0\"><na tx=\"(3,0)\" "
                           "route=\"EEEL\"/></timeslot></tile>"
                           "<tile id=\"(1,0)\"><timeslot value=\"1\"><na tx=\"(3,0)\" "
                           "route=\"EEL\"/></timeslot></tile></schedule>");
    test_write("problem.xml",
               "<?xml version=\"1.0\"?><platform width=\"4\" height=\"1\"><topology "
               "type=\"mesh\"/></platform>"
               "<communication type=\"custom\"><channel from=\"(0,0)\" to=\"(3,0)\"/>"
               "<channel from=\"(1,0)\" to=\"(3,0)\"/></communication>");
    stage *s =
        stage_open((stage_files){test_scratch("problem.xml"), .rows = test_scratch("rows.xml")});
    ASSERT_CONTAINS(stage_diagnosis(s), "slot-collision");
    ASSERT_CONTAINS(stage_diagnosis(s), "\n  tile 0, around");
    ASSERT_CONTAINS(stage_diagnosis(s), "\n  tile 1, around");
}

Test(network, a_packet_is_followed_and_its_latency_split, .timeout = 120) {
    stage *s = open_on("packet-mesh:4x2");
    stage_press(s, "Find");
    stage_press(s, "The slowest");
    const ts_trace_packet *packet =
        &s->view->panes[0]->trace->network->packets[s->view->selection.packet];
    ts_latency latency = ts_packet_latency(packet);
    cr_assert_eq(latency.queueing + latency.hops + latency.contention,
                 packet->arrived - packet->created);
    cr_assert_gt(latency.contention, 0);
    ASSERT_CONTAINS(stage_panel(s),
                    "queueing at its tile\nhops, on an empty network\ncontention\n> out of");
    stage_type(s, ts_format(test_arena(), "j%u\n", packet->arrived));
    ASSERT_CONTAINS(stage_panel(s), "> into (3,0)");

    stage_type(s, "\0330");
    stage_click(s, stage_point(s, 0, 1, TS_TRACK_SENDS, 100));
    cr_assert(s->view->selection.transfer == 1 && s->view->selection.packet != TS_NONE);
    ASSERT_CONTAINS(stage_panel(s), "from tile 1 (1,0) to tile 3");
}

Test(network, stalls_show_on_the_grid_while_they_last, .timeout = 120) {
    stage *s = open_on("packet-mesh:4x2");
    stage_type(s, "j150\n");
    ts_colour stalled = colour_at(s, on_arrow(s, 0));
    cr_assert_gt(stalled >> 16, (stalled & 0xff) + 40, "orange, as it waits for the link after it");
    ts_colour busy = colour_at(s, on_arrow(s, 2));
    cr_assert_gt(busy & 0xff, (busy >> 16) + 40, "blue");
    stage_key(s, TS_KEY_END);
    cr_assert_neq(colour_at(s, on_arrow(s, 0)), stalled);
}

Test(network, what_makes_no_sense_says_so, .timeout = 120) {
    stage *s = open_on("tdm-mesh:4x2");
    stage_press(s, "Chain");
    cr_assert(!s->view->chain && s->view->status_is_error);
    ASSERT_REFUSED(
        TILESIM("render", "list.csv", "--machine", "packet-mesh:4x2", "--chain", "-o", "x.png"),
        "for one IPU21");
    ASSERT_REFUSED(TILESIM("render", "list.csv", "--packet", "0", "-o", "x.png"), "no packets");
    ASSERT_REFUSED(TILESIM("render", "list.csv", "--plots", "links", "-o", "x.png"), "no links");
    ASSERT_REFUSED(
        TILESIM("render", "list.csv", "--against-machine", "tdm-mesh:2x1", "-o", "x.png"),
        "--against-machine");
    ASSERT_EXIT(0, TILESIM("render", "list.csv", "--machine", "tdm-mesh:4x2", "--against-machine",
                           "ipu21", "--chain", "-o", "x.svg"));
}

Test(network, chips_have_groups_steps_and_tracks_for_links_and_the_host, .timeout = 120) {
    test_write("host.csv", "source,source_address,words,tile,address\nhost,0,400,1,0x90000\n"
                           "1,0x90000,400,6,0x90000\n");
    stage *s = stage_open(
        (stage_files){test_scratch("host.csv"), .machine = "ipu21,chips=2,tiles_per_chip=4"});
    const ts_indexed_trace *indexed = s->view->panes[0];
    ASSERT_CONTAINS(ts_program_figures(test_arena(), s->view, 0), "modelled program cycles");
    ASSERT_CONTAINS(ts_phase_figures(test_arena(), s->view, 0), "modelled cycles");
    cr_assert_eq(indexed->loads.track_count, 2);
    uint32_t host = find_carrier(s, TS_CARRIER_HOST, TS_NONE, 0);
    uint32_t cycle = indexed->loads.trace->uses[indexed->loads.trace->first_use[host]].cycle + 200;
    cr_assert_eq(colour_at(s, on_track(s, host, cycle)), ts_load_colour((ts_load){1, 0}, 0));
    ts_point step = {on_track(s, host, cycle).x, s->view->layout.panes[0].steps.y + 1};
    ASSERT_CONTAINS(stage_tooltip(s, step), "The host step");
    cr_assert_eq(colour_at(s, step), TS_PLUM);
    ts_rect second = ts_view_tile_rect(s->view, 0, 4);
    cr_assert_eq(colour_at(s, (ts_point){s->view->layout.panes[0].gutter.x + 9, second.y}), TS_INK,
                 "a line parts the chips");
    stage_type(s, "g0\n");
    ASSERT_CONTAINS(stage_panel(s), "from the host at offset 0x0");
    ts_map map = ts_map_of(s->view);
    cr_assert_eq(ts_view_hit(s->view, ts_map_centre(&map, 6)).tile, 6);
}

Test(network, the_program_view_has_tracks_for_the_links, .timeout = 120) {
    static const uint32_t none[4] = {0};
    static const uint32_t rows[] = {1000, 1000, 1000, 1000};
    static const ts_chips_step steps[] = {{TS_STEP_LINK, 0, 1000, 0}};
    static const ts_link_use links[] = {{"0 to 1", TS_CARRIER_CHIP_LINK, 0, 1, 4000, 1000},
                                        {"1 to 0", TS_CARRIER_CHIP_LINK, 1, 0, 0, 0}};
    static const ts_chips_usage usage = {1, 2, steps, links, .cycles[TS_STEP_LINK] = 1000};
    ts_program_phase phase = {0, "automatic", 1, none, none, rows, .usage = &usage};
    ts_program program = {test_machine(), 4, 1, .phases = &phase};
    ts_error error;
    cr_assert(ts_program_time(&program, &error));
    stage *s = stage_new();
    s->shell = (ts_shell){.arena = test_arena(),
                          .scene = ts_program_scene(test_arena(), &program, "", "")};
    ts_shell_resize(&s->shell, (ts_picture_size){1200, 600, 1});
    const ts_program_view *view = s->shell.scene.state;
    cr_assert_eq(view->carriers.count, 1, "only the link that is used");
    double x = ts_axis_position(&view->cycles, (double)program.time.total - 500);
    cr_assert_eq(colour_at(s, (ts_point){x, view->link_plot.y + 5}),
                 ts_activity_colour(TS_ACTIVITY_LINK));
    cr_assert_eq(colour_at(s, (ts_point){x, view->plot.y + 5}),
                 ts_activity_colour(TS_ACTIVITY_LINK));
    cr_assert_eq(colour_at(s, (ts_point){view->plot.x + 9, view->link_plot.y + 5}), TS_PAPER,
                 "during the barrier");
    stage_press(s, "+");
    cr_assert_lt(view->cycles.span, view->cycles.extent);
}

Test(network, the_largest_and_odd_grids_are_drawn, .timeout = 120) {
    test_write("far.csv", "source,destination,words\n65535,65000,20\n");
    stage *s = stage_open((stage_files){test_scratch("far.csv"), .machine = "packet-mesh:256x256"});
    cr_assert(s->view->place_count == 2 && s->view->tile_at[1] == 65535);
    stage_type(s, "t40000\nK");
    cr_assert_eq(s->view->place_count, 65536);
    stage_draw(s);
    s = open_on("tdm-torus:5x1");
    ts_map map = ts_map_of(s->view);
    cr_assert_eq(ts_view_hit(s->view, ts_map_centre(&map, 3)).tile, 3);
    stage_draw(s);
}
