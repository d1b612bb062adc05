#include "tests/io/helpers.h"

#include "sched/schedule.h"
#include "sim/capture/builder.h"
#include "sim/fabric/ipu21/relocate.h"
#include "sim/fabric/replay.h"

// Rows for iteration 0 alone, as a compiler that knows nothing of Repeat would write them.
static ts_rows plain_rows(const ts_phase *phase, ts_widths widths) {
    ts_transfer *transfers =
        TS_COPY(test_arena(), ts_transfer, phase->transfers, phase->transfer_count);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        transfers[i].address_count = 1;
    }
    ts_phase first = *phase;
    first.iterations = 1;
    first.transfers = transfers;
    ts_policy policy;
    ts_schedule schedule;
    ts_error error;
    ASSERT_OK(ts_policy_find(test_arena(), "automatic", &policy, &error), error);
    policy.widths = widths;
    ASSERT_OK(ts_schedule_policy(test_arena(), test_machine(), &first, &policy, &schedule, &error),
              error);
    return schedule.rows;
}

static ts_status status_of(const ts_phase *phase, const ts_rows *rows) {
    ts_verdict verdict;
    ts_error error;
    ASSERT_OK(ts_replay(test_arena(), test_machine(), phase, rows, NULL, &verdict, &error), error);
    return verdict.status;
}

static void assert_relocation_mends(const ts_phase *phase, ts_widths widths) {
    ts_rows rows = plain_rows(phase, widths);
    cr_assert_eq(status_of(phase, &rows), TS_FAILED);
    ts_error error;
    ASSERT_OK(ts_rows_relocate(test_arena(), test_machine(), phase, &rows, &error), error);
    cr_assert_eq(status_of(phase, &rows), TS_PASS);
}

static void add_moving(ts_phase_builder *builder, uint32_t first, uint32_t second, uint32_t words,
                       uint32_t pair, uint32_t address) {
    ts_phase_add_unicast(builder, 0, first, words, 2 * pair, address);
    ts_phase_add_source_address(builder, second);
    ts_phase_add_destination(builder, 2 * pair + 1, address);
}

Test(relocate, sends_follow_their_transfers, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 64);
    add_moving(&builder, 0x60000, 0x68000, 5000, 1, 0x80000);
    add_moving(&builder, 0x70000, 0x6f000, 20, 20, 0x90000);
    ts_phase_add_unicast(&builder, 0, 0x74000, 20, 9, 0x80000);
    ts_phase phase = ts_phase_end(&builder);
    assert_relocation_mends(&phase, TS_WIDTHS_ORDINARY);
    assert_relocation_mends(&phase, TS_WIDTHS_PAIRED);
}

Test(relocate, sources_that_coincide_at_first_are_told_apart_by_their_receivers, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 64);
    add_moving(&builder, 0x60000, 0x60000, 20, 1, 0x80000);
    add_moving(&builder, 0x60000, 0x61000, 20, 1, 0x80050); // the pointer carries over
    add_moving(&builder, 0x60000, 0x62000, 20, 1, 0x80200);
    add_moving(&builder, 0x60008, 0x63000, 10, 25, 0x80000);
    ts_phase phase = ts_phase_end(&builder);
    assert_relocation_mends(&phase, TS_WIDTHS_ORDINARY);
    assert_relocation_mends(&phase, TS_WIDTHS_PAIRED);
}

Test(relocate, an_address_that_cannot_be_encoded_is_an_error, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 3, 4);
    add_moving(&builder, 0x60000, 0x61004, 20, 1, 0x80000);
    ts_phase phase = ts_phase_end(&builder);
    ts_rows rows = plain_rows(&phase, TS_WIDTHS_PAIRED);
    ts_error error;
    cr_assert_not(ts_rows_relocate(test_arena(), test_machine(), &phase, &rows, &error));
    ASSERT_CONTAINS(error.message, "phase 3, tile 0: cannot relocate word");
    ASSERT_CONTAINS(error.message, "0x61004 in iteration 1, which is not aligned");
}
