// Reading and writing Poseidon's problems and schedules.
#include "sim/base/random.h"
#include "sim/capture/reader.h"
#include "sim/fabric/fabric.h"
#include "tests/tdm/support.h"

#define MESH "type=\"mesh\""
#define CUSTOM(channels) "<communication type=\"custom\">\n" channels "\n</communication>"

static test_run replay_schedule(const char *problem, uint32_t length, const char *timeslots) {
    const char *text = ts_format(
        test_arena(), "<schedule length=\"%u\">\n<tile id=\"(0,0)\">\n%s</tile></schedule>", length,
        timeslots);
    return TILESIM("replay", problem, "--rows", test_write("schedule.xml", text));
}

#define SLOT(value, to, route) \
    "<timeslot value=\"" #value "\"><na tx=\"" to "\" route=\"" route "\"/></timeslot>\n"

Test(tdm_poseidon, a_schedule_is_written_in_full_and_read_back, .timeout = 30) {
    const char *problem = tdm_problem(3, 1, MESH " routerDepth=\"2\" linkDepth=\"1\"",
                                      CUSTOM("<channel from=\"(0,0)\" to=\"(2,0)\"/>"));
    test_write("times.csv", "transfer,start,period\n0,1,7\n");
    ASSERT_EXIT(0, TILESIM("schedule", problem, "--schedule", "times.csv", "-o", "out.xml"));
    const char *text =
        test_shell("tr -d '\\t\\n' < out.xml | sed 's/<output id=\".\" input=\"D\" .>//g'").out;
    ASSERT_CONTAINS(text, "<schedule length=\"7\" width=\"3\" height=\"1\">");
    ASSERT_CONTAINS(text,
                    "value=\"1\"><na rx=\"(0,0)\" tx=\"(2,0)\" route=\"EEL\" chan-id=\"0\" "
                    "config-ch=\"false\" pkt-id=\"0\" /><router><output id=\"E\" input=\"L\" />");
    ASSERT_CONTAINS(
        text,
        "value=\"4\"><na rx=\"(1,0)\" tx=\"(1,0)\" /><router><output id=\"E\" input=\"W\" />");
    ASSERT_CONTAINS(
        text,
        "value=\"0\"><na rx=\"(2,0)\" tx=\"(2,0)\" /><router><output id=\"L\" input=\"W\" />");
    ASSERT_CONTAINS(text, "value=\"2\"><na rx=\"(0,0)\" tx=\"(2,0)\" /><router></router>");
    ASSERT_CONTAINS(text, "slotwaittime=\"7\" channellatency=\"8\" chan-id=\"0\" chan-bw=\"1\" "
                          "config-ch=\"false\" pkt-len=\"1\" rate=\"0.142857");
    const char *csv = ASSERT_EXIT(0, TILESIM("replay", problem, "--rows", "out.xml", "--csv")).out;
    cr_assert(test_csv_number(csv, 0, "period") == 7 && test_csv_number(csv, 0, "cycles") == 10);
}

Test(tdm_poseidon, channels_of_several_lengths_between_two_nodes_are_told_apart, .timeout = 30) {
    const char *problem = tdm_problem(
        3, 3, "topoType=\"bitorus\"",
        "<communication comType=\"all2all\" phits=\"3\" bandwidth=\"2\" reconfig=\"(1,1)\"/>");
    ASSERT_EXIT(0, TILESIM("schedule", problem, "-o", "out.xml"));
    ASSERT_EXIT(0, TILESIM("replay", problem, "--rows", "out.xml"));
    cr_assert(strcmp(test_shell("grep -c 'config-ch=\"true\" pkt-len=\"2\"' out.xml").out, "8\n") ==
              0);
    problem = tdm_problem(2, 1, MESH,
                          CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\" phits=\"2\"/><channel "
                                 "from=\"(0,0)\" to=\"(1,0)\" phits=\"3\"/>"));
    ASSERT_EXIT(0,
                replay_schedule(problem, 7,
                                SLOT(0, "(1,0)", "EL") SLOT(1, "(1,0)", "EL") SLOT(2, "(1,0)", "EL")
                                    SLOT(4, "(1,0)", "EL") SLOT(5, "(1,0)", "EL")));
}

Test(tdm_poseidon, each_packet_must_be_there_once_and_whole, .timeout = 30) {
    const char *problem =
        tdm_problem(2, 1, MESH, CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\" phits=\"2\"/>"));
    ASSERT_EXIT(0, replay_schedule(problem, 5, SLOT(4, "(1,0)", "EL") SLOT(0, "(1,0)", "EL")));
    test_run split =
        ASSERT_EXIT(1, replay_schedule(problem, 5, SLOT(0, "(1,0)", "EL") SLOT(2, "(1,0)", "EL")));
    ASSERT_CONTAINS(ts_format(test_arena(), "%s%s", split.out, split.err), "missing-packet");
    test_run twice =
        ASSERT_EXIT(1, replay_schedule(problem, 4,
                                       SLOT(0, "(1,0)", "EL") SLOT(1, "(1,0)", "EL")
                                           SLOT(2, "(1,0)", "EL") SLOT(3, "(1,0)", "EL")));
    ASSERT_CONTAINS(ts_format(test_arena(), "%s%s", twice.out, twice.err),
                    "has 2 packets of 2 phits from (0,0) to (1,0), and the problem has 1");
    ASSERT_EXIT(1, replay_schedule(problem, 5, ""));
}

Test(tdm_poseidon, a_bad_problem_is_refused_with_its_line, .timeout = 30) {
    static const char *const cases[][3] = {
        {MESH, CUSTOM("<channel from=\"(0,0)\" to=\"(3,0)\"/>"),
         "line 6: node (3,0) is off the grid"},
        {MESH, CUSTOM("<channel from=\"(0,0)\" to=\"1,0\"/>"),
         "line 6: to of <channel>: '1,0' is not a node"},
        {MESH, CUSTOM("<channel from=\"(0,0)\"/>"), "line 6: <channel> has no attribute to"},
        {MESH, CUSTOM("<channel from=\"(1,1)\" to=\"(1,1)\"/>"),
         "line 6: the channel leads from (1,1) to itself"},
        {MESH, CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\" bandwidth=\"-1\"/>"),
         "line 6: bandwidth of <channel>"},
        {MESH, CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\" bandwidth=\"999999\"/>"),
         "line 6: with the channel"},
        {MESH, CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\">"),
         "line 7: malformed XML: this end tag does not close <channel>"},
        {MESH, "<communication>", "line 6: malformed XML: the file ends inside <communication>"},
        {MESH, "<communication type=all2all/>", "line 5: malformed XML"},
        {"type=\"ring\"", "", "line 3: there is no topology 'ring'"},
        {"type=\"custom\"><link source=\"(0,0)\" sink=\"(1,1)\"/></topology><x", "",
         "line 3: (0,0) to (1,1): a link must join"},
        {"type=\"custom\"", CUSTOM("<channel from=\"(0,0)\" to=\"(1,0)\"/>"),
         "line 6: (1,0) cannot be reached from (0,0)"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_REFUSED(TILESIM("replay", tdm_problem(3, 3, cases[i][0], cases[i][1])),
                       ts_format(test_arena(), "problem.xml: %s", cases[i][2]));
    }
}

Test(tdm_poseidon, a_bad_schedule_is_refused_with_its_line, .timeout = 30) {
    const char *problem = tdm_problem(2, 1, MESH, "");
    ASSERT_REFUSED(replay_schedule(problem, 2, SLOT(2, "(1,0)", "EL")),
                   "schedule.xml: line 3: value of <timeslot>");
    ASSERT_REFUSED(replay_schedule(problem, 2, SLOT(0, "(1,1)", "EL")),
                   "line 3: node (1,1) is off the grid");
    ASSERT_REFUSED(replay_schedule(problem, 2, SLOT(0, "(1,0)", "EX")),
                   "line 3: route 'EX' is not made of");
    ASSERT_REFUSED(replay_schedule(problem, 2, "<timeslot value=\"0\">"), "line 3: malformed XML");
    ASSERT_REFUSED(TILESIM("replay", "schedule.xml"), "this is a schedule, not a problem");
}

// Changes a few bytes, mostly to ones that keep the text XML.
static ts_input *mutated(ts_arena *arena, ts_random *random, const char *text) {
    static const char letters[] = "0123401234NESWL-9(,)<>/\" ";
    size_t size = strlen(text);
    char *bytes = TS_COPY(arena, char, text, size + 1);
    for (uint32_t left = 1 + ts_random_below(random, 3); left > 0; left--) {
        char *at = &bytes[ts_random_below(random, (uint32_t)size)];
        at += ts_random_below(random, 8) ? strcspn(at, "0123456789NESW") : 0;
        *at = letters[ts_random_below(random, sizeof letters - 1)];
        bytes[size] = '\0';
    }
    ts_input *input = NULL;
    ts_error error;
    cr_assert(ts_input_open_memory(arena, "input", (ts_bytes){bytes, size}, &input, &error));
    return input;
}

static bool read_problem(ts_arena *arena, ts_input *input, ts_machine *machine, ts_phase *phase,
                         ts_error *error) {
    ts_capture_reader *reader = NULL;
    ts_machine_ipu21(machine);
    return ts_capture_open_input(arena, machine, input, &(ts_read_options){.described = machine},
                                 &reader, error) &&
           ts_capture_next(reader, arena, phase, error) == TS_NEXT_ITEM;
}

Test(tdm_poseidon, mutated_files_get_an_error_or_a_verdict, .timeout = 240) {
    const char *path = test_fixture("tdm/pipeline.xml");
    ASSERT_EXIT(0, TILESIM("schedule", path, "-o", "out.xml"));
    const char *problem = test_read(path);
    const char *schedule = test_shell("grep -v -e output -e router out.xml").out;
    ts_machine *machines = TS_NEW(test_arena(), ts_machine, 2);
    ts_phase phases[2];
    ts_input *input = NULL;
    ts_error error;
    cr_assert(ts_input_open(test_arena(), path, &input, &error) &&
              read_problem(test_arena(), input, machines, phases, &error));
    uint32_t scheduled = 0;
    uint32_t failed = 0;
    for (uint32_t seed = 0; seed < test_seeds(1000); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        if (read_problem(arena, mutated(arena, &random, problem), &machines[1], &phases[1],
                         &error)) {
            cr_assert(tdm_run_policy(arena, &machines[1], &phases[1], "automatic").verdict.status ==
                          TS_PASS,
                      "seed %u", seed);
            scheduled++;
        }
        ts_rows rows;
        if (ts_fabric_tdm.rows_format->read(arena, machines, phases,
                                            mutated(arena, &random, schedule), &rows, &error)) {
            ts_verdict verdict =
                tdm_run(arena, machines, phases, (ts_recipe){.rows = &rows}).verdict;
            cr_assert(verdict.rule_faults[TS_RULE_BAD_INSTRUCTION] == 0, "seed %u", seed);
            failed += verdict.status == TS_FAILED;
        } else {
            ASSERT_CONTAINS(error.message, "input: ");
        }
        ts_arena_free(arena);
    }
    cr_assert(scheduled > 0 && failed > 0);
}
