#include "tests/io/helpers.h"

#include "sim/io/readahead.h"

#include <stdlib.h>

enum {
    PHASES = 100,
    RUN_WORDS = 1000,
    RUNS = 50, // of each phase, which together outgrow the ahead's memory
};

// Word i of a phase holds the phase's number plus i.
static bool fill(ts_readahead *ahead, ts_error *error) {
    uint32_t words[RUN_WORDS];
    for (uint32_t i = 0; i < PHASES * RUNS; i++) {
        uint32_t number = i % PHASES * 1024;
        ts_readahead_entry *entry =
            i < PHASES ? ts_readahead_add(ahead, number) : ts_readahead_find(ahead, number);
        for (uint32_t word = 0; word < RUN_WORDS; word++) {
            words[word] = number + entry->word_count + word;
        }
        if (!ts_readahead_put(ahead, entry, &(ts_indices){words, RUN_WORDS, RUN_WORDS}, error)) {
            return false;
        }
    }
    return true;
}

Test(ahead, interleaved_phases_come_back_from_memory_and_disk, .timeout = 60) {
    ts_readahead *ahead = ts_readahead_new(test_arena());
    ts_error error;
    ASSERT_OK(fill(ahead, &error), error);
    cr_assert(ahead->spilled > 0 && ahead->recent.count > 0);
    cr_assert_null(ts_readahead_find(ahead, 1));
    for (uint32_t phase = PHASES; phase-- > 0;) {
        ts_indices words;
        ASSERT_OK(ts_readahead_take(ahead, ts_readahead_find(ahead, phase * 1024), test_arena(),
                                    &words, &error),
                  error);
        uint32_t right = 0;
        for (uint32_t i = 0; i < words.count; i++) {
            right += words.items[i] == phase * 1024 + i;
        }
        cr_assert_eq(right, RUNS * RUN_WORDS);
    }
}

Test(ahead, a_folder_that_cannot_be_used_is_named, .timeout = 60) {
    cr_assert_eq(setenv("TMPDIR", test_scratch("absent"), 1), 0);
    ts_error error;
    cr_assert_not(fill(ts_readahead_new(test_arena()), &error));
    ASSERT_CONTAINS(error.message, "absent: No such file or directory; set TMPDIR");
}
