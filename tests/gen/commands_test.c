// tilesim gen and tilesim convert, as a user runs them.
#include "tests/io/helpers.h"
#include "tests/support/command.h"

Test(gen, the_fixtures_are_what_their_script_writes, .timeout = 120) {
    ASSERT_EXIT(
        0, test_shell("'%s' tilesim . && for made in *-*; do cmp $made '%s'/$made || exit 1; done",
                      test_fixture("make.sh"), test_fixture(".")));
}

Test(gen, a_capture_can_be_piped_into_replay, .timeout = 120) {
    static const char *const formats[] = {"", "--csv"};
    for (size_t i = 0; i < TS_COUNT(formats); i++) {
        test_run run =
            ASSERT_EXIT(0, test_shell("tilesim gen halo --side 32 --grid 4x4x4 --features 16 %s -o "
                                      "- | gzip | tilesim replay - --csv",
                                      formats[i]));
        cr_assert_eq(test_csv_number(run.out, 0, "words_checked"), 294912);
    }
}

Test(gen, mistakes_are_explained_and_write_nothing, .timeout = 120) {
    static const char *const cases[][2] = {
        {"brodcast", "did you mean 'broadcast'"},
        {"ring --side 3", "--side does not apply to the pattern ring"},
        {"ring --tiles 1473", "too large"},
        {"ring --words 100000", "make the pattern smaller"},
        {"scatter --tiles 1", "at least 2 tiles"},
        {"scatter --tiles 2 --transfers 50000000", "make the pattern smaller"},
        {"halo --grid 4x4", "not a grid"},
        {"halo --grid 4x4x4x4", "not a grid"},
        {"halo --grid 4x4x4 --tiles 63", "64 blocks, but there are only 63 tiles"},
        {"halo --grid 4x1x1 --side 3", "cannot be cut into 4 blocks"},
        {"knn --points 131073", "too large"},
        {"radius --points 131072 --radius 1", "more than 1024 neighbours"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_REFUSED(test_shell("tilesim gen %s -o out.json", cases[i][0]), cases[i][1]);
        cr_assert_not(test_exists("out.json"));
    }
}

Test(gen, an_interrupt_or_a_full_disk_leaves_the_previous_file, .timeout = 120) {
    test_write("out.json", "previous");
    const char *endless = "tilesim gen ring --tiles 1472 --rounds 10000000 -o out.json";
    ASSERT_EXIT(124, test_shell("timeout -s INT 0.2 %s", endless));
    ASSERT_REFUSED(test_shell("trap '' XFSZ; ulimit -f 100; %s", endless),
                   "out.json: cannot write");
    cr_assert_str_eq(test_read("out.json"), "previous");
}

static const char *transformer(void) {
    return test_fixture("transformer-16.json");
}

Test(convert, a_capture_and_its_rows_survive_the_round_trip, .timeout = 120) {
    ASSERT_EXIT(
        0, test_shell("set -e; cp '%s' capture.json; tilesim schedule capture.json -o rows.json\n"
                      "for name in capture rows; do\n"
                      "  tilesim convert $name.json -o $name.csv.zst\n"
                      "  tilesim convert - -o - <$name.csv.zst | cmp - $name.json\n"
                      "done\n"
                      "tilesim replay capture.csv.zst --rows rows.csv.zst --strict",
                      transformer()));
}

static bool touches(const ts_phase *phase, const ts_transfer *transfer, uint32_t tile) {
    bool touched = transfer->source == tile;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        touched |= ts_destinations(phase, transfer)[i].tile == tile;
    }
    return touched;
}

Test(convert, a_tile_keeps_what_it_sends_and_receives, .timeout = 120) {
    ASSERT_EXIT(
        0, TILESIM("convert", transformer(), "--phase", "2-3", "--tile", "5", "-o", "cut.json"));
    ts_capture cut = load_capture(test_scratch("cut.json"), NULL);
    cr_assert(cut.phase_count == 2 && cut.tile_count == 16 && cut.phases[0].number == 2);
    cr_assert_eq(cut.phases[1].transfer_count, 2 * 7);
    for (uint32_t i = 0; i < cut.phases[0].transfer_count; i++) {
        const ts_transfer *transfer = &cut.phases[0].transfers[i];
        cr_assert(touches(cut.phases, transfer, 5));
        cr_assert(transfer->width == TS_ORDINARY || ts_transfer_can_pair(cut.phases, transfer));
    }
    ASSERT_EXIT(0, TILESIM("replay", "cut.json"));
}

Test(convert, a_cut_capture_still_fits_its_cut_rows, .timeout = 120) {
    test_write("capture.csv", "source,source_address,words,tile,address\n"
                              "0,0x60000,3,2,0x70000\n4,0x60000 0x61000,3,6,0x70000\n");
    test_run run = ASSERT_EXIT(
        0, test_shell("set -e; tilesim schedule capture.csv -o rows.json >&2\n"
                      "tilesim convert capture.csv --tile 0,2,4 --within -o small.json\n"
                      "tilesim convert rows.json --tile 0,2 -o small.csv\n"
                      "tilesim replay small.json --rows small.csv --csv"));
    cr_assert_eq(test_csv_number(run.out, 0, "words_checked"), 2 * 3);
    cr_assert_eq(test_csv_lines(test_read("small.csv")), 2);
}

Test(convert, bad_input_leaves_the_previous_file, .timeout = 120) {
    test_write("out.csv", "previous");
    ASSERT_REFUSED(TILESIM("convert", transformer(), "--phase", "9,10", "-o", "out.csv"),
                   "there is no phase 10");
    ASSERT_REFUSED(TILESIM("convert", transformer(), "--tile", "16", "-o", "out.csv"),
                   "there is no tile 16");
    ASSERT_REFUSED(TILESIM("convert", transformer(), "--tile", "3", "--within", "-o", "out.csv"),
                   "no transfer is left");
    ASSERT_REFUSED(test_shell("head -c 40000 '%s' | tilesim convert - -o out.csv", transformer()),
                   "standard input: phase 6");
    ASSERT_REFUSED(TILESIM("convert", "out.csv", "-o", "out.csv"), "out.csv");
    cr_assert_str_eq(test_read("out.csv"), "previous");
}

Test(gen, schema_3_has_destinations_as_objects_and_reads_back_the_same, .timeout = 120) {
    ASSERT_EXIT(0, test_shell("tilesim gen gemm --schema 3 -o 3.json && tilesim gen gemm -o 4.json "
                              "&& tilesim convert 3.json -o back.json && cmp 4.json back.json"));
    ASSERT_CONTAINS(test_read("3.json"), "{\"schema_version\":3,");
    ASSERT_CONTAINS(test_read("3.json"), "\"destinations\":[{\"tile\":0,\"address\":");
    ASSERT_REFUSED(TILESIM("gen", "gemm", "--schema", "3", "-o", "3.csv"), "only JSON");
}
