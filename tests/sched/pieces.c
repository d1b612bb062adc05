// Pieces from outside: with their times, or in an order.
#include "tests/sched/support.h"
#include "tests/twin/twin.h"

// 0: tile 0 to 2, 1: tile 4 to 2, 2: tile 2 forwards the first to 0, 3: tile 0 to itself and 1.
static ts_phase four_transfers(void) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 0, HERE, 10, 2, THERE);
    ts_phase_add_unicast(&builder, 4, HERE, 10, 2, ELSEWHERE);
    ts_phase_add_unicast(&builder, 2, THERE, 10, 0, ELSEWHERE);
    ts_phase_add_unicast(&builder, 0, HERE, 10, 0, FAR_AWAY);
    ts_phase_add_destination(&builder, 1, FAR_AWAY);
    return valid_phase(&builder);
}

static ts_schedule at_times(const ts_phase *phase, const uint32_t starts[4]) {
    ts_piece *pieces = TS_NEW(test_arena(), ts_piece, 4);
    for (uint32_t t = 0; t < 4; t++) {
        pieces[t] = (ts_piece){.transfer = t, .words = 10, .start = starts[t]};
    }
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_schedule_timed(test_arena(), test_machine(), phase, pieces, 4, &schedule, &error));
    return schedule;
}

Test(pieces, given_times_are_kept_right_or_wrong, .timeout = 30) {
    ts_phase phase = four_transfers();
    ts_schedule right = at_times(&phase, (uint32_t[]){100, 200, 300, 400});
    assert_passes(test_arena(), &phase, &right, "far apart");
    ts_schedule early = at_times(&phase, (uint32_t[]){300, 200, 100, 400});
    cr_assert_eq(twin_replay(test_arena(), test_machine(), &phase, &early.rows).rules,
                 ts_rule_bit(TS_RULE_WRONG_PAYLOAD));
}

Test(pieces, those_that_differ_only_in_receivers_are_one_multicast, .timeout = 30) {
    ts_phase phase = four_transfers();
    const ts_piece pieces[] = {
        {.transfer = 0, .words = 10, .start = 100},
        {.transfer = 1, .words = 10, .start = 200},
        {.transfer = 2, .words = 10, .start = 300},
        {.transfer = 3,
         .words = 10,
         .start = 400,
         .receiver_count = 1,
         .receivers = (uint32_t[]){0}},
        {.transfer = 3,
         .words = 10,
         .start = 400,
         .receiver_count = 1,
         .receivers = (uint32_t[]){1}},
    };
    ts_schedule apart;
    ts_error error;
    cr_assert(ts_schedule_timed(test_arena(), test_machine(), &phase, pieces, 5, &apart, &error));
    ts_schedule whole = at_times(&phase, (uint32_t[]){100, 200, 300, 400});
    cr_assert(!apart.clash && same_rows(&apart.rows, &whole.rows));
}

Test(pieces, a_clash_names_its_transfers_tile_and_cycle, .timeout = 30) {
    static const struct {
        uint32_t starts[4];
        ts_clash clash;
    } cases[] = {
        {{100, 200, 300, 109}, {{0, 3}, 0, 109, "send both"}},
        {{100, 105, 300, 400}, {{0, 1}, 2, 79, "receive both"}},
        {{30, 200, 300, 400}, {{0, TS_NONE}, 2, 0, "before cycle 1"}},
        {{100, 200, 173, 400}, {{1, 2}, 2, 174, "after a send starts"}},
    };
    ts_phase phase = four_transfers();
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        const ts_clash *wanted = &cases[i].clash;
        const ts_clash *clash = at_times(&phase, cases[i].starts).clash;
        cr_assert_not_null(clash, "case %zu", i);
        ASSERT_CONTAINS(clash->cause, wanted->cause);
        cr_assert(clash->transfers[0] == wanted->transfers[0] &&
                  clash->transfers[1] == wanted->transfers[1]);
        cr_assert(clash->tile == wanted->tile && clash->cycle == wanted->cycle, "case %zu", i);
    }
}

Test(pieces, a_bad_order_is_refused, .timeout = 30) {
    static const uint32_t first_receiver[] = {0};
    static const uint32_t one_twice[] = {1, 1};
    static const struct {
        uint32_t count;
        ts_piece pieces[5];
        const char *message;
    } cases[] = {
        {1, {{.transfer = 2, .words = 10}}, "transfer 2 comes before transfer 0"},
        {1, {{.transfer = 0, .words = 10}}, "3 of the 4 transfers, the first being transfer 1"},
        {2, {{.words = 10}, {.words = 1}}, "transfer 0 is sent twice"},
        {5,
         {{.words = 5},
          {.offset = 4, .words = 5},
          {.transfer = 1, .words = 10},
          {.transfer = 2, .words = 10},
          {.transfer = 3, .words = 10}},
         "word 4 of transfer 0 is sent twice to tile 2"},
        {1, {{.transfer = 4, .words = 10}}, "no transfer 4"},
        {1, {{.words = 0}}, "at least one word"},
        {1, {{.offset = UINT32_MAX, .words = 2}}, "pass its end"},
        {1, {{.words = 10, .width = TS_PAIRED}}, "without its partner"},
        {1, {{.transfer = 3, .offset = 1, .words = 2, .width = TS_PAIRED}}, "multiple of 8"},
        {1, {{.words = 10, .start = UINT32_MAX}}, "limit"},
        {1,
         {{.transfer = 3, .words = 10, .receiver_count = 1, .receivers = first_receiver}},
         "its own words"},
        {1,
         {{.transfer = 3, .words = 10, .receiver_count = 2, .receivers = one_twice}},
         "named twice"},
    };
    ts_phase phase = four_transfers();
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ts_schedule schedule;
        ts_error error;
        cr_assert_not(ts_schedule_ordered(test_arena(), test_machine(), &phase, cases[i].pieces,
                                          cases[i].count, &schedule, &error));
        ASSERT_CONTAINS(error.message, cases[i].message);
    }
}
