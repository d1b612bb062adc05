#include "sim/base/sort.h"

#include "sim/base/random.h"
#include "tests/support/files.h"

Test(sort, is_stable_at_every_size_and_spread, .timeout = 30) {
    static const uint64_t masks[] = {0, 0x7, 0xff00000000000180, UINT64_MAX};
    ts_random random = {0};
    for (uint32_t count = 0; count < 5000; count = count * 3 / 2 + 1) {
        for (size_t m = 0; m < sizeof masks / sizeof *masks; m++) {
            ts_keyed *entries = TS_NEW(test_arena(), ts_keyed, count);
            uint64_t *keys = TS_NEW(test_arena(), uint64_t, count);
            for (uint32_t i = 0; i < count; i++) {
                keys[i] = ts_random_next(&random) & masks[m];
                entries[i] = (ts_keyed){keys[i], i};
            }
            ts_sort_keyed(test_arena(), entries, count);
            bool right = true;
            for (uint32_t i = 0; i < count; i++) {
                right &= entries[i].key == keys[entries[i].index];
                right &= i == 0 || entries[i - 1].key < entries[i].key ||
                         (entries[i - 1].key == entries[i].key &&
                          entries[i - 1].index < entries[i].index);
            }
            cr_assert(right, "%u entries, mask %zu", count, m);
        }
    }
}
