#include "tests/support/command.h"

#include <stdlib.h>

#define COLUMNS "phase,transfer,source,source_address,words,tile,address\n"

// Each multicast goes to three tiles, none of which are partners, and the senders are partners.
static const char *interleaved(void) {
    return test_write("interleaved.csv", COLUMNS "0,0,0,0x60000,2000,2,0x70000\n"
                                                 "0,0,0,0x60000,2000,4,0x70000\n"
                                                 "0,0,0,0x60000,2000,6,0x70000\n"
                                                 "0,1,1,0x60000,2000,3,0x70000\n"
                                                 "0,1,1,0x60000,2000,5,0x70000\n"
                                                 "0,1,1,0x60000,2000,7,0x70000\n");
}

static uint64_t replayed(const char *capture, const char *options) {
    const char *csv =
        ASSERT_EXIT(0, test_shell("tilesim replay %s %s --csv", capture, options)).out;
    uint64_t cycles = 0;
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        cycles += test_csv_number(csv, line, "total_cycles");
    }
    return cycles;
}

static uint32_t line_of(const char *csv, const char *change) {
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        if (strcmp(test_csv_field(csv, line, "change"), change) == 0) {
            return line;
        }
    }
    cr_assert_fail("there is no %s in:\n%s", change, csv);
    return 0;
}

static int64_t saving(const char *csv, const char *change) {
    return strtoll(test_csv_field(csv, line_of(csv, change), "saved_cycles"), NULL, 10);
}

Test(advise, partners_and_spares_halve_a_phase_and_replay_agrees, .timeout = 240) {
    const char *csv = ASSERT_EXIT(0, TILESIM("advise", interleaved(), "-o", "better.json", "--map",
                                             "map.csv", "--spare-buffers", "spares.csv", "--csv"))
                          .out;
    uint64_t before = replayed(interleaved(), "--policy best");
    uint64_t after = replayed("better.json", "--policy best");
    cr_assert(before > 2000 && after < 1200);
    cr_assert_eq(test_csv_number(csv, 0, "captured_cycles"), before);
    cr_assert_eq(test_csv_number(csv, 0, "advised_cycles"), after);
    cr_assert_eq(saving(csv, "renumber") + saving(csv, "spare-receivers"),
                 (int64_t)(before - after));
    cr_assert_eq(line_of(csv, "spare-receivers"), 0);
    ASSERT_CONTAINS(csv, "tiles that receive the same multicasts become partners");
    ASSERT_CONTAINS(csv, "heavy senders no longer share a pair of lanes");
    ASSERT_CONTAINS(csv, "8,000 bytes on each of 2 tiles (0-1)");
    ASSERT_CONTAINS(csv, "cannot show the compiler's other data");
    const char *map = test_read("map.csv");
    ASSERT_CONTAINS(map, "tile,new_tile\n0,");
    cr_assert_eq(test_csv_lines(map), 8);
    cr_assert_neq(test_csv_number(map, 0, "new_tile") / 2, test_csv_number(map, 1, "new_tile") / 2);
    cr_assert_eq(test_csv_number(test_read("spares.csv"), 1, "bytes"), 8000);
}

Test(advise, replay_points_to_it_only_where_it_helps, .timeout = 240) {
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("replay", interleaved())).out, "advise");
    ASSERT_EXIT(0, TILESIM("advise", interleaved(), "-o", "better.json"));
    ASSERT_LACKS(ASSERT_EXIT(0, TILESIM("replay", "better.json")).out, "advise");
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("advise", "better.json")).out, "No change was found");
}

Test(advise, fixed_tiles_stay_and_spare_buffers_keep_to_their_range, .timeout = 240) {
    ASSERT_EXIT(0,
                TILESIM("advise", interleaved(), "--fixed", "1,2,7", "--spare", "0x90004:9000",
                        "--map", "map.csv", "--spare-buffers", "spares.csv", "-o", "better.json"));
    const char *map = test_read("map.csv");
    cr_assert_eq(test_csv_number(map, 1, "new_tile"), 1);
    cr_assert_eq(test_csv_number(map, 2, "new_tile"), 2);
    cr_assert_eq(test_csv_number(map, 7, "new_tile"), 7);
    cr_assert_str_eq(test_csv_field(test_read("spares.csv"), 0, "address"), "0x90008");
    cr_assert_lt(replayed("better.json", "--policy best"), 1200);

    ASSERT_LACKS(ASSERT_EXIT(0, TILESIM("advise", interleaved(), "--fixed", "0-7")).out,
                 "Renumber");
    ASSERT_LACKS(ASSERT_EXIT(0, TILESIM("advise", interleaved(), "--spare", "0x90000:64")).out,
                 "spare receivers");
    ASSERT_CONTAINS(
        ASSERT_EXIT(0, TILESIM("advise", interleaved(), "--spare", "0x70000:40000")).err,
        "first at 0x70000 on tile 2");
}

#define SCRIPT "tilesim advise '%s' --effort 2 --threads %d --move-buffers -o b.json && cat b.*"

Test(advise, the_result_does_not_depend_on_the_threads, .timeout = 240) {
    const char *capture = test_fixture("transformer-16.json");
    const char *one = ASSERT_EXIT(0, test_shell(SCRIPT, capture, 1)).out;
    ASSERT_CONTAINS(one, "as advised");
    cr_assert_str_eq(ASSERT_EXIT(0, test_shell(SCRIPT, capture, 3)).out, one);
}

// The second phase overlaps both buffers, so only a border between two elements can part them.
Test(advise, a_buffer_leaves_a_shared_element_in_every_phase, .timeout = 240) {
    const char *capture = test_write("shared.csv", COLUMNS "0,0,0,0x60000,1001,1,0x60fa8\n"
                                                           "0,1,1,0x60000,1001,0,0x60fa8\n"
                                                           "1,0,0,0x60f00,101,1,0x80000\n");
    const char *csv = ASSERT_EXIT(0, TILESIM("advise", capture, "-o", "same.json", "--csv")).out;
    cr_assert_gt(saving(csv, "move-out-of-element"), 800);
    cr_assert_eq(test_csv_number(csv, line_of(csv, "move-out-of-element"), "applied"), 0);
    cr_assert_eq(replayed("same.json", "--policy best"), replayed(capture, "--policy best"));
    ASSERT_EXIT(0, TILESIM("advise", capture, "-o", "moved.json", "--move-buffers"));
    cr_assert_eq(replayed("moved.json", "--policy best"),
                 replayed(capture, "--policy best") - saving(csv, "move-out-of-element"));
    ASSERT_CONTAINS(test_read("moved.moves.csv"), "\n0,0,0x60000,8012,");
}

Test(advise, a_buffer_moves_to_where_it_can_be_paired, .timeout = 240) {
    const char *capture = test_write("odd.csv", COLUMNS "0,0,0,0x60004,2000,2,0x70000\n"
                                                        "0,0,0,0x60004,2000,3,0x70000\n");
    const char *csv = ASSERT_EXIT(0, TILESIM("advise", capture, "--moves", "m.csv", "--csv")).out;
    cr_assert_gt(saving(csv, "move-to-align"), 900);
    cr_assert_str_eq(
        test_read("m.csv"),
        "tile,new_tile,address,bytes,new_address,change\n0,0,0x60004,8000,0x60008,move-to-align\n");
}

Test(advise, a_repeat_source_moves_to_where_it_needs_no_patch, .timeout = 240) {
    const char *capture =
        test_write("patched.csv", COLUMNS "0,0,0,0x60000 0x60400 0x60800,21,1,0x70000\n"
                                          "0,1,0,0x80000 0x80100 0x80200,21,1,0x70100\n");
    const char *csv =
        ASSERT_EXIT(0, TILESIM("advise", capture, "--move-buffers", "-o", "b.csv", "--csv")).out;
    cr_assert_eq(test_csv_number(csv, line_of(csv, "move-onto-base"), "saved_patch_cycles"),
                 3 * 54);
    const char *replay = ASSERT_EXIT(0, TILESIM("replay", "b.csv", "--csv")).out;
    cr_assert_eq(test_csv_number(replay, 0, "max_patch_words"), 0);
}

Test(advise, a_hot_spot_is_named_and_marked_as_a_bound, .timeout = 240) {
    const char *capture = test_write("hot.csv", COLUMNS "4,0,0,0x60000,1001,7,0x70000\n"
                                                        "4,1,1,0x60000,1001,7,0x71000\n"
                                                        "4,2,2,0x60000,1001,7,0x72000\n");
    const char *text =
        ASSERT_EXIT(0, test_shell("tilesim advise %s | tr -s ' \n' ' '", capture)).out;
    ASSERT_CONTAINS(text, "Spread a hot spot: saves at most");
    ASSERT_CONTAINS(text, "In phase 4, tile 7 receives 3,003 words");
    ASSERT_CONTAINS(text, "at least 375 cycles");
    const char *csv = ASSERT_EXIT(0, TILESIM("advise", capture, "--csv")).out;
    cr_assert_str_eq(test_csv_field(csv, line_of(csv, "hot-spot"), "basis"), "bound");
}

Test(advise, a_shuffled_halo_is_put_back_in_order, .timeout = 600) {
    static const char *const machines[] = {"packet-mesh:4x4", "tdm-mesh:4x4",
                                           "ipu21,chips=2,tiles_per_chip=8"};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        const char *options =
            ts_format(test_arena(), "--machine %s --policy automatic", machines[i]);
        ASSERT_EXIT(0, test_shell("tilesim gen halo --ownership shuffled --machine %s -o h.json",
                                  machines[i]));
        const char *csv =
            ASSERT_EXIT(0, test_shell("tilesim advise h.json %s -o b.json --csv", options)).out;
        uint64_t before = replayed("h.json", options);
        cr_assert_eq(replayed("b.json", options), before - saving(csv, "renumber"));
        cr_assert_gt(saving(csv, "renumber"), (int64_t)before / 20, "%s", csv);
    }
}

Test(advise, mistakes_are_refused_and_lose_nothing, .timeout = 240) {
    const char *capture = interleaved();
    const char *text = test_read(capture);
    ASSERT_REFUSED(TILESIM("advise", capture, "-o", capture), "choose another");
    ASSERT_REFUSED(TILESIM("advise", capture, "--map", capture), "choose another");
    ASSERT_REFUSED(
        TILESIM("advise", capture, "-o", "b.json", "--move-buffers", "--map", "b.moves.csv"),
        "choose another");
    ASSERT_REFUSED(TILESIM("advise", capture, "-o", "-", "--map", "-"), "standard output");
    ASSERT_REFUSED(TILESIM("advise", capture, "-o", "-", "--move-buffers"), "--moves FILE");
    ASSERT_REFUSED(TILESIM("advise", capture, "--fixed", "8", "-o", "b.json"), "tiles 0 to 7");
    ASSERT_REFUSED(TILESIM("advise", capture, "--spare", "0x90000"), "ADDRESS:BYTES");
    ASSERT_REFUSED(TILESIM("advise", capture, "--spare", "0xe0000:0x10000"), "does not lie in");
    cr_assert_str_eq(test_read(capture), text);
    cr_assert_not(test_exists("b.json"));
}

Test(advise, a_terminal_sees_its_progress, .timeout = 240) {
    test_run run =
        test_shell("TERM=xterm script -qec 'tilesim advise %s >out.txt' /dev/null", interleaved());
    ASSERT_CONTAINS(ASSERT_EXIT(0, run).out, "looking for changes");
    cr_assert_str_eq(strrchr(run.out, '\r'), "\r\033[K");
}
