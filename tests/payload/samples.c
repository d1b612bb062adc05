#include "sim/payload/samples.h"
#include "sched/schedule.h"
#include "sim/payload/payload.h"
#include "tests/engine/scene.h"
#include "tests/twin/random_phase.h"
#include "tests/twin/twin.h"

static uint32_t pattern(uint32_t tile, uint32_t address) {
    return (uint32_t)(((uint64_t)tile * 262144 + address / 4) * 0x9E3779B1U);
}

static ts_samples golden(scene *made, ts_sample_options options) {
    scene_assemble(made);
    return ts_samples_make(test_arena(), test_machine(), &made->phase, &options);
}

static const char *diagnosis_with(scene *made, ts_samples samples) {
    ts_verdict verdict;
    ts_payload_result result;
    ts_error error;
    cr_assert(ts_payload_replay(test_arena(), test_machine(), &made->phase, &made->rows, NULL,
                                &(ts_payload){.samples = &samples}, &verdict, &result, &error),
              "%s", error.message);
    cr_expect_eq(result.samples_checked, samples.count);
    const char *text =
        ts_verdict_diagnosis(test_arena(), test_machine(), &made->phase, &made->rows, &verdict);
    const char *mismatch = strstr(text, "sample-mismatch: ");
    return mismatch ? mismatch : text;
}

// Three iterations of ten words from tile 0, and ten fixed words from tile 4, all to tile 2.
static scene *repeat(void) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){0, 2, 100, 10, SOURCE, TARGET});
    ts_phase_add_source_address(&made->builder, SOURCE + 0x100);
    ts_phase_add_source_address(&made->builder, SOURCE + 0x200);
    scene_ordinary(made, (scene_copy){4, 2, 300, 10, SOURCE, THIRD});
    return made;
}

static scene *patched(scene *made, uint32_t last) {
    scene_patch(made, 0, (uint32_t[]){SOURCE, SOURCE + 0x100, last}, 3);
    return made;
}

Test(samples, a_pattern_names_its_word, .timeout = 240) {
    ts_origin origin = ts_pattern_origin(test_machine(), 1472, pattern(1471, 0xe7ffc));
    cr_expect(origin.tile == 1471 && origin.address == 0xe7ffc);
    cr_expect_eq(ts_pattern_origin(test_machine(), 1471, pattern(1471, 0xe7ffc)).tile, TS_NONE);
    cr_expect_eq(ts_pattern_origin(test_machine(), 1472, pattern(3, 0xe8000)).tile, TS_NONE);
}

Test(samples, are_spread_evenly_and_take_iterations_in_turn, .timeout = 240) {
    ts_samples samples = golden(repeat(), (ts_sample_options){.count = 4});
    const ts_sample expected[] = {
        {0, 0, 2, TARGET + 8, pattern(0, SOURCE + 8), 0},
        {0, 1, 2, TARGET + 28, pattern(0, SOURCE + 0x100 + 28), 0},
        {0, 2, 2, THIRD + 8, pattern(4, SOURCE + 8), 0},
        {0, 0, 2, THIRD + 28, pattern(4, SOURCE + 28), 0},
    };
    cr_assert_eq(samples.count, 4);
    cr_expect_arr_eq(samples.items, expected, sizeof expected);

    samples = golden(repeat(), (ts_sample_options){.fix_iteration = true, .iteration = 2});
    cr_assert_eq(samples.count, 20);
    cr_expect(samples.items[0].iteration == 2 &&
              samples.items[0].value == pattern(0, SOURCE + 0x200));
}

Test(samples, a_late_selection_is_explained, .timeout = 240) {
    scene *made = repeat();
    scene_find(made, 2, TS_CONTROL_MUX, 0)->cycle++;
    const char *text =
        diagnosis_with(made, golden(patched(made, SOURCE + 0x200), (ts_sample_options){0}));
    ASSERT_CONTAINS(text, ts_format(test_arena(),
                                    "iteration 0, tile 2: at 0x70000 the sample has 0x%08x and the "
                                    "replay 0x%08x; by the capture, the replay is wrong",
                                    pattern(0, SOURCE), pattern(0, SOURCE + 4)));
    ASSERT_CONTAINS(text, "transfer 0:");
    ASSERT_CONTAINS(text, "tile 0, 0x60004: one word late");
}

Test(samples, a_wrong_patch_is_explained, .timeout = 240) {
    scene *made = patched(repeat(), SOURCE);
    const char *text = diagnosis_with(made, golden(made, (ts_sample_options){0}));
    ASSERT_CONTAINS(text, "sample-mismatch: phase 0, iteration 2, tile 2: at 0x70008");
    ASSERT_CONTAINS(text, "tile 0, 0x60008: iteration 0's source");
}

Test(samples, a_swapped_destination_is_explained, .timeout = 240) {
    scene *made = repeat();
    scene_find(made, 2, TS_CONTROL_POINTER, 0)->control.value = THIRD / 4;
    scene_find(made, 2, TS_CONTROL_POINTER, 1)->control.value = TARGET / 4;
    const char *text =
        diagnosis_with(made, golden(patched(made, SOURCE + 0x200), (ts_sample_options){0}));
    ASSERT_CONTAINS(text, "tile 4, 0x60000: transfer 1's word, meant for tile 2, 0x78000");
}

// The rows are right, and the chip gives `value` at an address in iteration 1.
static const char *read_back(uint32_t address, uint32_t value) {
    ts_sample sample = {.iteration = 1, .tile = 2, .address = address, .value = value};
    return diagnosis_with(patched(repeat(), SOURCE + 0x200), (ts_samples){"chip", 1, &sample});
}

Test(samples, a_wrong_word_from_a_chip_is_explained_by_its_value, .timeout = 240) {
    cr_expect_str_empty(read_back(TARGET + 8, pattern(0, SOURCE + 0x108)));
    cr_expect_str_empty(read_back(0x90000, pattern(2, 0x90000)));
    ASSERT_CONTAINS(read_back(TARGET + 8, 0), "the sample is wrong");
    ASSERT_LACKS(read_back(TARGET + 8, 0), "came from");
    ASSERT_CONTAINS(read_back(TARGET + 8, pattern(0, SOURCE + 0x10c)), "0x6010c: one word late");
    ASSERT_CONTAINS(read_back(TARGET + 36, pattern(0, SOURCE + 0x128)), "one word late");
    ASSERT_CONTAINS(read_back(TARGET + 8, pattern(0, SOURCE + 0x100)), "2 words early");
    ASSERT_CONTAINS(read_back(TARGET + 8, pattern(0, SOURCE + 8)), "iteration 0's source");
    ASSERT_CONTAINS(read_back(TARGET + 8, pattern(2, TARGET + 8)), "what was there before");
    ASSERT_CONTAINS(read_back(THIRD, pattern(0, SOURCE + 0x100)),
                    "transfer 0's word, meant for tile 2, 0x70000");
}

typedef struct {
    ts_samples samples;
    uint32_t *values;
} twin_samples;

static void note_write(void *context, twin_word word) {
    twin_samples *seen = context;
    for (uint32_t i = 0; i < seen->samples.count; i++) {
        ts_sample sample = seen->samples.items[i];
        if (sample.iteration == word.iteration && sample.tile == word.tile &&
            sample.address == word.address) {
            seen->values[i] = word.origin * 0x9E3779B1U;
        }
    }
}

Test(samples, are_what_the_twin_leaves_in_memory, .timeout = 240) {
    const ts_machine *machine = test_machine();
    for (uint64_t seed = 0; seed < 100; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, machine, seed);
        twin_samples seen = {
            ts_samples_make(arena, machine, &phase, &(ts_sample_options){.count = 50}),
            TS_NEW(arena, uint32_t, 50)};
        ts_policy policy;
        ts_schedule schedule;
        ts_verdict verdict;
        ts_payload_result result;
        ts_error error;
        cr_assert(ts_policy_find(arena, "automatic", &policy, &error) &&
                  ts_schedule_policy(arena, machine, &phase, &policy, &schedule, &error) &&
                  ts_payload_replay(arena, machine, &phase, &schedule.rows, NULL,
                                    &(ts_payload){.samples = &seen.samples}, &verdict, &result,
                                    &error));
        cr_expect(verdict.status == TS_PASS && result.samples_checked > 0);
        twin_observe(arena, machine, &phase, &schedule.rows,
                     &(twin_observer){.write = note_write, .context = &seen});
        for (uint32_t i = 0; i < seen.samples.count; i++) {
            cr_assert_eq(seen.samples.items[i].value, seen.values[i], "seed %u", (unsigned)seed);
        }
        ts_arena_free(arena);
    }
}

Test(samples, every_pattern_names_its_word_on_large_machines, .timeout = 20) {
    ts_machine *machine = TS_COPY(test_arena(), ts_machine, test_machine(), 1);
    machine->regions[1].end = ts_memory_start(machine) + TS_MAX_MEMORY_BYTES;
    const uint32_t addresses[] = {0x4c000,  0xffffc,  0x100000, 0x14bffc,
                                  0x14c000, 0x200000, 0x24bffc};
    for (uint32_t tile = 0; tile < 4096; tile += 273) {
        for (size_t i = 0; i < TS_COUNT(addresses); i++) {
            ts_origin origin = ts_pattern_origin(machine, 8192, ts_pattern(2 * tile, addresses[i]));
            cr_expect(origin.tile == 2 * tile && origin.address == addresses[i]);
        }
    }
    cr_expect_neq(ts_pattern(5, 0x60000), ts_pattern(5 + 16384, 0x60000));
    cr_expect_neq(ts_pattern(5, 0x160000), ts_pattern(6, 0x60000));
    // With 65,536 such tiles, eight words share each value, and none of them is blamed.
    cr_expect_eq(ts_pattern_origin(machine, 65536, ts_pattern(5, 0x60000)).tile, TS_NONE);
}

Test(samples, the_fill_of_ipu_stack_names_its_word, .timeout = 20) {
    ts_image image = {.fill = TS_FILL_IPU_STACK};
    cr_expect_eq(ts_image_word(&image, 1, 0x60000), 0xa5a55a5a ^ 0x9e3779b9 ^ 0x30000000);
    for (uint32_t tile = 0; tile < 1472; tile++) {
        uint32_t address = 0x4c000 + 404 * tile;
        ts_origin origin =
            ts_fill_origin(&image, test_machine(), 1472, ts_image_word(&image, tile, address));
        cr_expect(origin.tile == tile && origin.address == address);
    }
}
