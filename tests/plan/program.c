#include "sim/program/program.h"
#include "tests/support/files.h"

static ts_program program_of(ts_program_phase *phases, uint32_t count) {
    return (ts_program){
        .machine = test_machine(), .tile_count = 3, .phase_count = count, .phases = phases};
}

Test(program, all_are_released_after_the_last_has_computed_and_patched, .timeout = 240) {
    const uint32_t none[3] = {0};
    ts_program_phase phases[] = {
        {.runs = 2,
         .compute_cycles = (uint32_t[]){1000, 950, 0},
         .patch_words = (uint32_t[]){0, 2, 1},
         .row_cycles = (uint32_t[]){10, 500, 0}},
        {.runs = 1,
         .compute_cycles = none,
         .patch_words = none,
         .row_cycles = (uint32_t[]){7, 0, 0}},
    };
    ts_program program = program_of(phases, 2);
    ts_error error;
    cr_assert(ts_program_time(&program, &error));
    cr_assert(phases[0].straggler == 1 && phases[0].last_arrival == 950 + 108);
    cr_assert(phases[0].run_cycles == 1058 + 270 + 500 && phases[1].start == 2 * 1828);
    cr_assert_eq(phases[1].straggler, TS_NONE);

    const uint64_t expected[] = {2 * 1950 / 3, 2 * 162 / 3, 2 * (58 + 1004) / 3, 3 * 270, 1007};
    cr_assert_arr_eq(program.time.cycles, expected, sizeof expected);
    cr_assert_eq(program.time.total, 2 * 1828 + 277);
    cr_assert_eq(ts_program_tile_time(&program, &phases[0], 2).cycles[TS_ACTIVITY_WAITING], 1004);
    cr_assert_float_eq(ts_microseconds(test_machine(), 3000), 2, 1e-12);
}

Test(program, the_parts_sum_to_the_total_when_means_are_fractions, .timeout = 240) {
    const uint32_t some[] = {1, 0, 1};
    ts_program_phase phase = {
        .runs = 5, .compute_cycles = some, .patch_words = some, .row_cycles = some};
    ts_program program = program_of(&phase, 1);
    ts_error error;
    cr_assert(ts_program_time(&program, &error));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
        sum += program.time.cycles[i];
    }
    cr_assert(sum == program.time.total && sum == 5 * (55 + 270 + 1));
}

Test(program, a_total_that_would_wrap_is_an_error, .timeout = 240) {
    const uint32_t most[] = {UINT32_MAX, 0, 0};
    ts_program_phase phase = {
        .runs = 1000000000, .compute_cycles = most, .patch_words = most, .row_cycles = most};
    ts_program program = program_of(&phase, 1);
    ts_error error;
    cr_assert_not(ts_program_time(&program, &error));
    ASSERT_CONTAINS(error.message, "2^64");
}
