// Tests that the sanitizers must fail. If Criterion passes one, it would pass real faults too.
#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>

TestSuite(canary, .timeout = 30);

Test(canary, leak) {
    static void *volatile block;
    // Many, since a stale copy of the last pointer may be left in a register.
    for (int i = 0; i < 100; i++) {
        block = malloc(64);
    }
    cr_assert_not_null(block);
}

Test(canary, overflow) {
    volatile int largest = INT_MAX;
    volatile int sum = largest + 1;
    cr_assert_neq(sum, 0);
}
