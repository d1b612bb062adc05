#include "sim/payload/staging.h"
#include "sim/payload/payload.h"
#include "sim/payload/samples.h"
#include "tests/engine/scene.h"

enum {
    APERTURE = 0x50000,
    APERTURE_END = 0x58000,
    REGION = 0x80000,
    REGION_END = 0xe8000,
};

static const ts_image *image_of(const char *lines) {
    ts_image *image = TS_NEW(test_arena(), ts_image, 1);
    ts_error error;
    const char *text = ts_format(test_arena(), "tile,address,bytes\n%s", lines);
    cr_assert(
        ts_image_read(test_arena(), test_machine(), test_write("image.csv", text), image, &error),
        "%s", error.message);
    return image;
}

// Four words from tile 0 to TARGET on tile 2.
static scene *reading(uint32_t source) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){0, 2, 100, 4, source, TARGET});
    return made;
}

typedef struct {
    ts_verdict verdict;
    ts_payload_result result;
} outcome;

static outcome run(scene *made, ts_payload payload) {
    outcome got;
    ts_error error;
    payload.dump = true;
    scene_assemble(made);
    cr_assert(ts_payload_replay(test_arena(), test_machine(), &made->phase, &made->rows, NULL,
                                &payload, &got.verdict, &got.result, &error),
              "%s", error.message);
    return got;
}

static const char *dumped(outcome got, uint32_t tile, uint32_t address, uint32_t size) {
    uint8_t bytes[32];
    const char *text = "";
    ts_image_bytes(got.result.dump, tile, address, size, bytes);
    for (uint32_t i = 0; i < size; i++) {
        text = ts_format(test_arena(), "%s%02x", text, bytes[i]);
    }
    return text;
}

static void expect_plan(const ts_staging *plan, const ts_staged *expected, uint32_t count) {
    cr_assert_eq(plan->count, count);
    cr_expect_arr_eq(plan->copies, expected, count * sizeof *expected);
}

Test(staging, a_fragment_that_crosses_into_the_aperture, .timeout = 240) {
    const ts_image *image = image_of("0,0x4fff8,000102030405060708090a0b0c0d0e0f\n");
    outcome got = run(reading(APERTURE - 8), (ts_payload){.image = image});
    expect_plan(got.result.staging, &(ts_staged){0, APERTURE, 8, REGION}, 1);
    cr_expect_eq(got.verdict.status, TS_PASS);
    cr_expect_str_eq(dumped(got, 2, TARGET, 16), "000102030405060708090a0b0c0d0e0f");

    got = run(reading(APERTURE - 8), (ts_payload){.image = image, .no_staging = true});
    cr_expect_str_eq(dumped(got, 2, TARGET, 16), "0001020304050607a5a5a5a5a5a5a5a5");
    cr_assert_eq(got.verdict.rules, ts_rule_bit(TS_RULE_WRONG_PAYLOAD));
    cr_expect(got.verdict.faults[0].address == TARGET + 8 && got.verdict.faults[0].words == 2);
}

Test(staging, a_fragment_that_crosses_out_of_the_aperture, .timeout = 240) {
    const ts_image *image = image_of("0,0x57ffd,0102030405\n");
    outcome got = run(reading(SOURCE), (ts_payload){.image = image});
    expect_plan(got.result.staging, &(ts_staged){0, APERTURE_END - 3, 3, REGION}, 1);
    cr_expect_str_eq(dumped(got, 0, APERTURE_END - 3, 5), "0102030405");

    got = run(reading(SOURCE), (ts_payload){.image = image, .no_staging = true});
    cr_expect_str_eq(dumped(got, 0, APERTURE_END - 3, 5), "a5a5a50405");
    cr_expect_eq(got.verdict.status, TS_PASS);
}

Test(staging, several_unaligned_fragments_and_the_pattern_under_a_source, .timeout = 240) {
    const ts_image *image = image_of("0,0x54001,aa\n0,0x51003,bbcc\n0,0x5100e,ddeeff\n"
                                     "0,0x80001,11\n5,0x52001,2233\n");
    scene *made = reading(0x51000);
    outcome got = run(made, (ts_payload){.image = image});
    const ts_staged plan[] = {
        {0, 0x51000, 17, REGION + 0x8000},
        {0, 0x54001, 1, REGION + 0x8000 + 17},
        {5, 0x52001, 2, REGION},
    };
    expect_plan(got.result.staging, plan, 3);
    cr_expect_str_eq(dumped(got, 0, 0x54001, 1), "aa");
    cr_expect_str_eq(dumped(got, 0, 0x80001, 1), "11");
    cr_expect_str_eq(dumped(got, 5, 0x52001, 2), "2233");
    cr_expect_eq(ts_image_word(got.result.dump, 2, TARGET),
                 (ts_pattern(0, 0x51000) & 0xffffff) | 0xbb000000);

    ts_samples samples = ts_samples_make(test_arena(), test_machine(), &made->phase,
                                         &(ts_sample_options){.image = image});
    cr_expect_eq(run(made, (ts_payload){.samples = &samples, .image = image}).verdict.status,
                 TS_PASS);
    cr_expect_eq(run(made, (ts_payload){.samples = &samples}).verdict.rules,
                 ts_rule_bit(TS_RULE_SAMPLE_MISMATCH));
    got = run(made, (ts_payload){.samples = &samples, .image = image, .no_staging = true});
    cr_expect_eq(got.verdict.rule_faults[TS_RULE_SAMPLE_MISMATCH], 4);
    ASSERT_CONTAINS(got.verdict.faults[1].relation, "host handshake");
}

Test(staging, covers_the_sources_of_every_iteration, .timeout = 240) {
    scene *made = reading(SOURCE);
    ts_phase_add_source_address(&made->builder, APERTURE);
    scene_patch(made, 0, (uint32_t[]){SOURCE, APERTURE}, 2);
    outcome got = run(made, (ts_payload){.dump_iteration = 1});
    cr_expect_eq(ts_image_word(got.result.dump, 2, TARGET), ts_pattern(0, APERTURE));
    got = run(made, (ts_payload){.no_staging = true});
    cr_expect(got.verdict.fault_count == 1 && got.verdict.faults[0].iteration == 1);
}

// Tile 0 needs 16 bytes. Transfers touch all of its region 1 but 20 bytes at 0x90000.
static bool plan_crowded(const ts_image *image, ts_staging *plan, ts_error *error) {
    ts_phase_builder builder = reading(APERTURE)->builder;
    ts_phase_add_unicast(&builder, 1, REGION, 0x10000 / 4, 0, REGION);
    ts_phase_add_unicast(&builder, 0, 0x90014, (REGION_END - 0x90014) / 4, 1, REGION);
    ts_phase phase = ts_phase_end(&builder);
    return ts_staging_plan(test_arena(), test_machine(), &phase, image, plan, error);
}

Test(staging, takes_the_last_gap_and_then_says_that_there_is_none, .timeout = 240) {
    ts_staging plan;
    ts_error error;
    cr_assert(plan_crowded(image_of("0,0x90003,00\n"), &plan, &error), "%s", error.message);
    expect_plan(&plan, &(ts_staged){0, APERTURE, 16, 0x90004}, 1);
    cr_assert(!plan_crowded(image_of("0,0x90004,00\n"), &plan, &error));
    ASSERT_CONTAINS(error.message, "tile 0 has no hole for staging: 16 bytes");
    ASSERT_CONTAINS(error.message, "has 15;");
}
