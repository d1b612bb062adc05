// Several chips, as a user meets them.
#include "tests/chips/support.h"

static const char small[] = "ipu21,chips=3,tiles_per_chip=8";

static uint64_t column_sum(const char *csv, const char *column) {
    uint64_t sum = 0;
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        sum += test_csv_number(csv, line, column);
    }
    return sum;
}

static uint64_t halo_link_words(const char *machine, uint32_t side, const char *ownership) {
    test_run run = test_shell("tilesim gen halo --machine %s --side %u --features 3 --ownership %s "
                              "-o - | tilesim replay - --machine %s --policy stream-64 --csv",
                              machine, side, ownership, machine);
    return column_sum(ASSERT_EXIT(0, run).out, "link_words");
}

Test(halo, slabs_cross_the_area_of_their_cuts_and_other_owners_far_more, .timeout = 300) {
    for (uint32_t side = 32; side <= 96; side += 32) {
        uint64_t cut = 2ULL * side * side * 3;
        cr_assert_eq(halo_link_words("ipu21,chips=2", side, "slab"), cut);
        cr_assert_eq(halo_link_words("ipu21,chips=5,tiles_per_chip=60", side, "slab"), 4 * cut);
        const char *machine = "ipu21,chips=2,tiles_per_chip=128";
        cr_assert_geq(halo_link_words(machine, side, "ring"), 5 * cut);
        cr_assert_geq(halo_link_words(machine, side, "interleaved"), 5 * cut);
        cr_assert_geq(halo_link_words(machine, side, "shuffled"), 5 * cut);
    }
}

Test(chips, every_pattern_fills_the_machine_and_passes, .timeout = 300) {
    static const char *const machines[] = {small, "tdm-mesh:3x5", "packet-torus:4x2"};
    static const uint32_t tiles[] = {24, 15, 8};
    for (size_t i = 0; i < TS_COUNT(machines); i++) {
        ASSERT_EXIT(0,
                    test_shell("m=%s; for p in all-to-all broadcast gather ring transpose relay "
                               "scatter gemm transformer halo {knn,radius}' --points 100' "
                               "{all-gather,reduce-scatter,all-reduce}' --algorithm '{ring,direct}"
                               "; do tilesim gen $p --machine $m -o p.json && "
                               "grep -q '\"tile_count\":%u,' p.json && "
                               "tilesim replay p.json --machine $m --strict || exit 1; done",
                               machines[i], tiles[i]));
    }
}

Test(chips, rows_are_the_same_on_any_threads_and_come_back_from_files, .timeout = 300) {
    ASSERT_EXIT(0, TILESIM("gen", "transformer", "--machine", small, "-o", "t.json"));
    const char *made = ASSERT_EXIT(0, TILESIM("schedule", "t.json", "--machine", small, "-o",
                                              "1.json", "--threads", "1", "--csv"))
                           .out;
    ASSERT_EXIT(
        0, TILESIM("schedule", "t.json", "--machine", small, "-o", "3.json", "--threads", "3"));
    cr_assert_str_eq(test_read("1.json"), test_read("3.json"));
    const char *read = ASSERT_EXIT(0, TILESIM("replay", "t.json", "--machine", small, "--rows",
                                              "1.json", "--strict", "--csv"))
                           .out;
    cr_assert_eq(column_sum(read, "total_cycles"), column_sum(made, "total_cycles"));
    cr_assert_eq(column_sum(read, "link_words"), column_sum(made, "link_words"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("replay", "t.json", "--machine", small)).out,
                    "modelled");
    ASSERT_REFUSED(TILESIM("schedule", "t.json", "--machine", small, "-o", "timing.csv"),
                   "one chip");
}

Test(chips, a_capture_within_one_chip_gets_the_rows_of_one_chip, .timeout = 120) {
    const char *capture = test_fixture("transformer-16.json");
    ASSERT_EXIT(0, TILESIM("schedule", capture, "-o", "one.json"));
    ASSERT_EXIT(0, TILESIM("schedule", capture, "--machine", "ipu21,chips=2", "-o", "two.json"));
    cr_assert_str_eq(test_read("one.json"), test_read("two.json"));
}

Test(chips, a_tile_beyond_the_machine_is_told_of_chips, .timeout = 120) {
    const char *csv = write_capture("far.csv", "0,0,0x60000,8,3000,0x70000\n");
    ASSERT_REFUSED(TILESIM("replay", csv), "chips=3");
    ASSERT_REFUSED(TILESIM("gen", "ring", "--tiles", "1473", "-o", "ring.json"), "chips=2");
    ASSERT_EXIT(0, TILESIM("convert", csv, "--machine", "ipu21,chips=3", "-o", "far.json"));
    ASSERT_REFUSED(TILESIM("replay", "far.json"), "chips");
}

Test(plan, the_parts_of_the_time_sum_to_the_total, .timeout = 300) {
    ASSERT_EXIT(0, TILESIM("gen", "transformer", "--machine", small, "-o", "t.json"));
    test_write("compute.csv", "phase,tile,cycles\n8,17,800\n8,0,100\n");
    const char *csv =
        ASSERT_EXIT(0, TILESIM("plan", "t.json", "--machine", small, "--effort", "1", "--arrivals",
                               "compute.csv", "-o", "rows.json", "--csv"))
            .out;
    static const char *const parts[] = {"compute",  "patching", "waiting", "sync",
                                        "exchange", "link",     "host"};
    uint64_t sum = 0;
    for (size_t i = 0; i < TS_COUNT(parts); i++) {
        sum += column_sum(csv, ts_format(test_arena(), "%s_cycles", parts[i]));
    }
    cr_assert_eq(sum, column_sum(csv, "total_cycles"));
    cr_assert_gt(column_sum(csv, "link_cycles"), 0);
    // Tile 17 is one of the 8 on the slowest chip, and tile 0 is not among them.
    cr_assert_eq(test_csv_number(csv, 8, "compute_cycles"), 27 * 800 / 8);
    ASSERT_EXIT(0,
                TILESIM("replay", "t.json", "--machine", small, "--rows", "rows.json", "--strict"));
    const char *text =
        ASSERT_EXIT(0, TILESIM("plan", "t.json", "--machine", small, "--rows", "rows.json")).out;
    ASSERT_CONTAINS(text, "modelled");
    ASSERT_CONTAINS(text, "chip 2 to 0");
    ASSERT_REFUSED(TILESIM("plan", "t.json", "--machine", "tdm-mesh:5x5"), "it needs ipu21");
}

Test(chips, a_lists_start_is_kept_within_chips_and_refused_across_them, .timeout = 120) {
    test_write("within.csv", "source,destination,words,start\n0,5,100,20\n9,12,100,5000\n");
    const char *csv =
        ASSERT_EXIT(0, TILESIM("replay", "within.csv", "--machine", small, "--csv")).out;
    cr_assert_gt(test_csv_number(csv, 0, "cycles"), 5100);
    test_write("across.csv", "source,destination,words,start\n0,5,100,0\n1,12,100,500\n");
    static const char *const commands[] = {"replay", "render -o a.png", "plan",
                                           "plan --policy automatic"};
    for (size_t i = 0; i < TS_COUNT(commands); i++) {
        ASSERT_REFUSED(test_shell("tilesim %s across.csv --machine %s", commands[i], small),
                       "across.csv: phase 0: transfer 1 has a start of 500");
    }
}
