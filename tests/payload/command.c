// `tilesim sample`, and the payload options of `tilesim replay`.
#include "tests/support/command.h"

// Phase 0 reads the aperture in the second of its iterations.
static const char *capture(void) {
    return test_write("capture.csv", "phase,source,source_address,words,tile,address\n"
                                     "0,0,0x60000 0x50000,2,2,0x70000\n"
                                     "5,1,0x60000,3,3,0x70000\n");
}

static test_run with_samples(const char *lines) {
    test_write("samples.csv",
               ts_format(test_arena(), "phase,iteration,tile,address,value\n%s", lines));
    return TILESIM("replay", capture(), "--samples", "samples.csv");
}

static test_run with_image(const char *lines) {
    test_write("image.csv", ts_format(test_arena(), "tile,address,bytes\n%s", lines));
    return TILESIM("replay", capture(), "--phase", "5", "--image", "image.csv", "--dump", "-");
}

Test(payload_command, golden_samples_pass_under_any_policy, .timeout = 240) {
    const char *fixture = test_fixture("transformer-16.json");
    ASSERT_EXIT(0, TILESIM("sample", fixture, "-o", "golden.csv.zst"));
    const char *policies[] = {"automatic", "stream-64", "balanced-1024"};
    for (int i = 0; i < 3; i++) {
        ASSERT_EXIT(0, TILESIM("replay", fixture, "--policy", policies[i], "--samples",
                               "golden.csv.zst", "--strict"));
    }
}

Test(payload_command, sample_writes_the_documented_file, .timeout = 240) {
    test_run run = ASSERT_EXIT(0, TILESIM("sample", capture(), "--count", "2", "-o", "-"));
    cr_expect_str_eq(run.out, "phase,iteration,tile,address,value\n"
                              "0,0,2,458752,914980864\n"
                              "0,1,2,458756,4132747697\n"
                              "5,0,3,458752,491618304\n"
                              "5,0,3,458760,1505522530\n");
    run = ASSERT_EXIT(0, TILESIM("sample", capture(), "--iteration", "1", "-o", "-"));
    cr_expect(test_csv_number(run.out, 0, "iteration") == 1 &&
              test_csv_number(run.out, 2, "iteration") == 0);
    ASSERT_REFUSED(TILESIM("sample", capture(), "--iteration", "2", "-o", "out.csv"),
                   "no selected phase goes past iteration 1");
    ASSERT_REFUSED(TILESIM("sample", capture(), "--count", "0", "-o", "out.csv"), "--count");
    cr_expect(!test_exists("out.csv"));
}

Test(payload_command, a_differing_sample_fails_its_phase_alone, .timeout = 240) {
    ASSERT_CONTAINS(ASSERT_EXIT(1, with_samples("5,0,3,0x70004,7\n")).err, "such as phase 0");
    test_run run =
        ASSERT_EXIT(1, TILESIM("replay", capture(), "--samples", "samples.csv", "--csv"));
    cr_expect_str_eq(test_csv_field(run.out, 0, "status"), "pass");
    cr_expect_str_eq(test_csv_field(run.out, 1, "rules"), "sample-mismatch");
}

Test(payload_command, samples_that_check_nothing_are_bad_input, .timeout = 240) {
    ASSERT_REFUSED(with_samples(""), "samples.csv: there are no samples");
    ASSERT_REFUSED(with_samples("9,0,3,0x70000,1\n"), "no samples for the selected phases");
    ASSERT_REFUSED(with_samples("5,1,3,0x70000,1\n"), "line 2: there is no iteration 1");
    ASSERT_REFUSED(with_samples("5,0,4,0x70000,1\n"), "line 2: there is no tile 4");
    ASSERT_REFUSED(with_samples("5,0,3,0x70002,1\n"), "not a multiple of 4");
    ASSERT_REFUSED(with_samples("5,0,3,0xe8000,1\n"), "not within memory");
    ASSERT_REFUSED(with_samples("5,0,3,0x70000,0x100000000\n"), "line 2");
}

Test(payload_command, a_dump_has_the_image_and_the_writes_and_is_an_image_itself, .timeout = 240) {
    test_run run = ASSERT_EXIT(0, with_image("1,0x60004,0x04 05 06 07 08090A0B\n"
                                             "1,0x60000,0001020304\n3,0x6ffff,eeee\n"));
    const char *expected = "tile,address,bytes\n1,393216,000102030405060708090a0b\n"
                           "3,458751,ee000102030405060708090a0b\n";
    cr_expect_str_eq(run.out, expected);
    cr_expect_str_eq(ASSERT_EXIT(0, with_image(strchr(expected, '\n'))).out, expected);
}

Test(payload_command, bad_images_are_refused, .timeout = 240) {
    ASSERT_REFUSED(with_image("1,0x60000,123\n"), "line 2, column \"bytes\": an odd number");
    ASSERT_REFUSED(with_image("1,0x60000,12g4\n"), "character 3 is no hex digit");
    ASSERT_REFUSED(with_image("1,0x60000,\n"), "there are no bytes");
    ASSERT_REFUSED(with_image("1,0xe7fff,0000\n"), "not within memory");
    ASSERT_REFUSED(with_image("4,0x60000,00\n"), "image.csv has data for tile 4");
    ASSERT_REFUSED(with_image("1,0x60001,02\n1,0x60000,0001\n"),
                   "lines 2 and 3 give different bytes for tile 1, 0x60001");
}

Test(payload_command, staging_is_planned_or_its_lack_is_shown, .timeout = 240) {
    ASSERT_EXIT(0, TILESIM("replay", capture(), "--staging", "plan.csv"));
    cr_expect_str_eq(test_read("plan.csv"),
                     "phase,tile,address,size,staging_address\n0,0,327680,8,524288\n");
    test_run run = ASSERT_EXIT(1, TILESIM("replay", capture(), "--no-staging"));
    ASSERT_CONTAINS(ts_format(test_arena(), "%s%s", run.out, run.err),
                    "tile 0, 0x50000: overwritten by the host handshake");
}

Test(payload_command, mistaken_options_lose_no_file, .timeout = 240) {
    test_write("keep.csv", "tile,address,bytes\n");
    ASSERT_REFUSED(TILESIM("replay", capture(), "--dump", "keep.csv"), "choose it with --phase");
    ASSERT_REFUSED(
        TILESIM("replay", capture(), "--phase", "0", "--dump", "keep.csv", "--dump-iteration", "2"),
        "the last iteration of phase 0 is 1");
    ASSERT_REFUSED(
        TILESIM("replay", capture(), "--phase", "0", "--image", "keep.csv", "--dump", "keep.csv"),
        "keep.csv");
    ASSERT_REFUSED(TILESIM("replay", capture(), "--staging", "keep.csv", "--no-staging"),
                   "give one");
    ASSERT_REFUSED(TILESIM("replay", capture(), "--dump-iteration", "0"), "needs --dump");
    cr_expect_str_eq(test_read("keep.csv"), "tile,address,bytes\n");
}

Test(payload_command, samples_and_replay_share_the_fill_of_ipu_stack, .timeout = 20) {
    ASSERT_EXIT(0, TILESIM("sample", capture(), "--phase=5", "--pattern=ipu-stack", "-o", "s.csv"));
    cr_expect_eq(test_csv_number(test_read("s.csv"), 0, "value"),
                 0xa5a55a5a ^ 0x9e3779b9 ^ 0x30000000);
    ASSERT_EXIT(
        0, TILESIM("replay", capture(), "--phase=5", "--samples=s.csv", "--pattern=ipu-stack"));
    ASSERT_EXIT(1, TILESIM("replay", capture(), "--phase=5", "--samples=s.csv"));
}

// Tile 0 needs 256 bytes of staging, and receives all of region 1 up to `end`.
static test_run staged_below(uint32_t end) {
    test_write("top.csv", ts_format(test_arena(),
                                    "source,source_address,words,tile,address\n"
                                    "0,0x50000,64,2,0x70000\n4,0x80000,%u,0,0x80000\n",
                                    (end - 0x80000) / 4));
    return TILESIM("replay", "top.csv", "--staging", "staging.csv");
}

Test(payload_command, staging_stays_below_the_end_of_loading, .timeout = 20) {
    ASSERT_EXIT(0, staged_below(0xe7ab0));
    cr_expect_eq(test_csv_number(test_read("staging.csv"), 0, "staging_address"), 0xe7ab0);
    ASSERT_REFUSED(staged_below(0xe7ab4), "below 0xe7bb0");
    ASSERT_REFUSED(staged_below(0xe7c00), "tile 0 has no hole");
}
