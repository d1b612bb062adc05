#include "tests/support/command.h"
#include "tests/viz/stage.h"

static uint32_t count_pixels(cairo_surface_t *image, ts_colour colour) {
    uint32_t count = 0;
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        for (int x = 0; x < cairo_image_surface_get_width(image); x++) {
            count += pixel_at(image, x, y) == colour;
        }
    }
    return count;
}

static uint32_t count_kind(const char *name, ts_bar_kind kind) {
    return count_pixels(load_png(name), ts_bar_styles[kind].colour);
}

enum {
    SWATCH = 12 * 12 // the legend has one of each colour
};

static void write_two_transfers(void) {
    test_write("capture.csv", "source,source_address,words,tile,address\n"
                              "0,0x60000,100,2,0x90000\n1,0x60000,100,2,0x91000\n");
}

Test(render, draws_each_format_at_the_size_asked_for, .timeout = 120) {
    const char *capture = test_fixture("gemm-16.json");
    test_run run = ASSERT_EXIT(
        0, TILESIM("render", capture, "--size", "640x400", "--scale", "2", "-o", "x.png"));
    ASSERT_CONTAINS(run.err, "drew phase 0, and not the 2 others");
    cr_assert_eq(cairo_image_surface_get_width(load_png("x.png")), 1280);
    cr_assert_gt(count_kind("x.png", TS_BAR_PAIRED_RECEIVE), 50 * SWATCH);

    ASSERT_EXIT(0, TILESIM("render", capture, "--phase", "1", "--size", "640x400", "-o", "x.svg"));
    ASSERT_CONTAINS(test_read("x.svg"), "width=\"640px\" height=\"400px\"");
    ASSERT_LACKS(test_read("x.svg"), "<image");
    ASSERT_EXIT(0, TILESIM("render", capture, "-o", "x.pdf"));
    ASSERT_EXIT(0, test_shell("grep -aq '/Count 3' x.pdf"));
}

Test(render, keeps_to_the_ranges_of_tiles_and_cycles, .timeout = 120) {
    write_two_transfers();
    test_write("timing.csv", "phase,transfer,start\n0,0,100\n0,1,900\n");
    ASSERT_EXIT(
        0, test_shell(
               "r() { tilesim render capture.csv --schedule timing.csv --size 1200x500 \"$@\"; }\n"
               "r --tile 0-1 -o senders.png && r --cycles 400-700 -o gap.png"));
    cr_assert_gt(count_kind("senders.png", TS_BAR_SEND), 20 * SWATCH);
    cr_assert_eq(count_kind("senders.png", TS_BAR_RECEIVE), SWATCH);
    cr_assert_eq(count_kind("gap.png", TS_BAR_SEND), SWATCH);
}

Test(render, a_full_chip_svg_stays_under_5_mb, .timeout = 120) {
    ASSERT_EXIT(
        0, TILESIM("gen", "scatter", "--tiles", "1472", "--transfers", "60000", "-o", "chip.json"));
    const char *sizes[] = {"1920x1080", "4000x12000"};
    for (size_t i = 0; i < TS_COUNT(sizes); i++) {
        size_t bytes;
        ASSERT_EXIT(0, TILESIM("render", "chip.json", "--size", sizes[i], "--chain", "--cursor",
                               "200", "-o", "chip.svg"));
        ASSERT_CONTAINS(test_read_bytes("chip.svg", &bytes), "<image");
        cr_assert_lt(bytes, 5000000, "%s takes %zu bytes", sizes[i], bytes);
    }
}

Test(render, draws_a_failing_schedule_and_exits_1, .timeout = 120) {
    write_two_transfers();
    test_write("idle.csv", "tile,words\n0,43a00000\n");
    test_write("clash.csv", "phase,transfer,start\n0,0,100\n0,1,110\n");
    ASSERT_CONTAINS(ASSERT_EXIT(1, TILESIM("render", "capture.csv", "--rows", "idle.csv", "--fault",
                                           "2", "-o", "a.png"))
                        .err,
                    "wrong-payload");
    ASSERT_CONTAINS(
        ASSERT_EXIT(1, TILESIM("render", "capture.csv", "--against", "clash.csv", "-o", "b.png"))
            .err,
        "clash.csv: fail");
    cr_assert_gt(count_pixels(load_png("a.png"), TS_FAULT_COLOUR), SWATCH);
    cr_assert_gt(count_pixels(load_png("b.png"), TS_FAULT_COLOUR), SWATCH);
}

Test(render, refuses_bad_options_and_keeps_the_old_file, .timeout = 120) {
    const char *cases[][3] = {
        {"--size", "800", "a width and a height"},
        {"--size", "40000x300", "32767"},
        {"--size", "30000x30000", "cannot draw 30000x30000"},
        {"--scale", "0", "0.5 to 8"},
        {"--cycles", "9-3", "ends before it starts"},
        {"--cycles", "5000-6000", "no cycle 5000"},
        {"--tile", "90", "none of the chosen tiles"},
        {"--iteration", "1", "no iteration 1"},
        {"--transfer", "2", "no transfer 2"},
        {"--fault", "1", "no faults"},
        {"--sort", "lod", "load"},
        {"--against", "combind", "combined"},
        {"--phase", "4", "phase 4"},
    };
    write_two_transfers();
    test_write("old.png", "before");
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_REFUSED(TILESIM("render", "capture.csv", cases[i][0], cases[i][1], "-o", "old.png"),
                       cases[i][2]);
    }
    cr_assert_str_eq(test_read("old.png"), "before");
    ASSERT_REFUSED(TILESIM("render", "capture.csv", "-o", "x.jpg"), ".png, .svg, .pdf or .json");
}

Test(render, never_writes_a_trace_over_its_inputs, .timeout = 120) {
    write_two_transfers();
    ASSERT_EXIT(0, TILESIM("schedule", "capture.csv", "-o", "rows.json"));
    ASSERT_REFUSED(TILESIM("render", "capture.csv", "--rows", "rows.json", "-o", "rows.json"),
                   "rows.json");
    ASSERT_CONTAINS(test_read("rows.json"), "tilesim-rows");
}

Test(render, judges_all_phases_and_finds_the_first_fault, .timeout = 120) {
    const char *capture = test_fixture("transformer-16.json");
    stage_write_rows();
    test_run run = ASSERT_EXIT(
        1, TILESIM("render", capture, "--rows", "broken.json", "--fault", "1", "-o", "x.png"));
    ASSERT_CONTAINS(run.err, "drew phase 2,");
    run = ASSERT_EXIT(1, TILESIM("render", capture, "--rows", "broken.json", "-o", "x.png"));
    ASSERT_CONTAINS(run.err, "drew phase 0,");
    ASSERT_CONTAINS(run.err, "phase 2, broken.json: fail");
    ASSERT_EXIT(1,
                TILESIM("render", capture, "--rows", "broken.json", "--fault", "1", "-o", "x.pdf"));
    ASSERT_EXIT(0, test_shell("grep -aq '/Count 10' x.pdf"));
    ASSERT_EXIT(
        0, TILESIM("render", capture, "--rows", "broken.json", "--phase", "0,1", "-o", "x.png"));
}

Test(render, draws_what_can_be_encoded_of_a_timing_file_that_clashes, .timeout = 120) {
    test_write("capture.csv", "source,source_address,words,tile,address\n0,0x60000,100,2,0x90000\n"
                              "1,0x60000,100,2,0x91000\n4,0x60000,100,6,0x90000\n");
    test_write("clash.csv", "phase,transfer,start\n0,0,100\n0,1,110\n0,2,100\n");
    ASSERT_CONTAINS(
        ASSERT_EXIT(1, TILESIM("render", "capture.csv", "--schedule", "clash.csv", "-o", "x.png"))
            .err,
        "unencodable");
    cr_assert_gt(count_kind("x.png", TS_BAR_SEND), 20 * SWATCH);
}

Test(render, says_how_to_narrow_a_trace_over_100_mb, .timeout = 240) {
    ASSERT_EXIT(0, TILESIM("gen", "scatter", "--tiles", "1472", "--transfers", "150000", "-o",
                           "chip.json"));
    ASSERT_CONTAINS(ASSERT_EXIT(0, test_shell("tilesim render chip.json -o - >/dev/null")).err,
                    "narrow it with --phase");
    ASSERT_LACKS(ASSERT_EXIT(0, TILESIM("render", "chip.json", "--top", "9", "-o", "x.json")).err,
                 "narrow");
}
