#include "sim/base/vector.h"
#include "tests/support/files.h"

static void count_release(void *count) {
    ++*(int *)count;
}

typedef struct {
    ts_arena *arena;
    int released;
    size_t count;
} attempt;

static bool allocate_in_child(void *context, ts_error *error) {
    attempt *a = context;
    ts_arena *child = ts_arena_child(a->arena);
    ts_arena_defer(child, count_release, &a->released);
    const uint64_t *zeros = TS_NEW(child, uint64_t, a->count);
    return zeros[a->count - 1] == 0 || TS_FAIL(error, "it is not zeroed");
}

Test(arena, running_out_of_memory_is_an_error_and_leaks_nothing, .timeout = 30) {
    attempt a = {ts_arena_new(), 0, SIZE_MAX / 2};
    ts_error error;
    cr_assert_not(ts_arena_guard(a.arena, allocate_in_child, &a, &error));
    cr_assert_str_eq(error.message, "out of memory");
    a.count = 100000;
    cr_assert(ts_arena_guard(a.arena, allocate_in_child, &a, &error));
    cr_assert_geq(ts_arena_bytes(a.arena), 800000);
    ts_arena_free(a.arena);
    cr_assert_eq(a.released, 2);
}

Test(arena, vectors_that_grow_together_keep_their_items, .timeout = 30) {
    ts_arena *arena = ts_arena_child(test_arena());
    ts_indices up = {0};
    ts_indices down = {0};
    for (uint32_t i = 0; i < 100000; i++) {
        *TS_PUSH(arena, &up) = i;
        *TS_PUSH(arena, &down) = ~i;
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < 100000; i++) {
        wrong += up.items[i] != i || down.items[i] != ~i;
    }
    cr_assert_eq(wrong, 0);
    ts_arena_free(arena);
}

Test(arena, a_long_place_leaves_room_for_the_cause, .timeout = 30) {
    ts_error error;
    ts_error_set(&error, "the cause");
    ts_error_prefix(&error, "%s", ts_format(test_arena(), "%5000d", 1));
    ASSERT_CONTAINS(error.message, ": the cause");
}
