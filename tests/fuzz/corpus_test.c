// Runs each target on its folder of the corpus. Seeds must be accepted, so that fuzzing starts deep
// inside each reader; the other files are finds, which must no longer crash.
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

#include <glob.h>

Test(fuzz, the_corpus_runs_and_its_seeds_are_accepted, .timeout = 120) {
    for (uint32_t i = 0; fuzz_target_at(i); i++) {
        const fuzz_target *target = fuzz_target_at(i);
        glob_t files;
        const char *pattern =
            test_source(ts_format(test_arena(), "tests/fuzz/corpus/%s/*", target->name));
        cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "%s has no corpus", target->name);
        for (size_t file = 0; file < files.gl_pathc; file++) {
            const char *path = files.gl_pathv[file];
            ts_bytes data;
            data.bytes = test_read_bytes(path, &data.size);
            bool accepted = fuzz_run(target, test_machine(), test_scratch("."), data);
            cr_expect(accepted || strncmp(strrchr(path, '/'), "/seed", 5) != 0, "%s is refused",
                      path);
        }
        globfree(&files);
    }
}
