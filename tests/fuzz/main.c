// The entry points of libFuzzer. See run.sh.
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *chosen_target(void) {
    const char *name = getenv("FUZZ_TARGET");
    for (uint32_t i = 0; name && getenv("FUZZ_FOLDER") && fuzz_target_at(i); i++) {
        if (strcmp(fuzz_target_at(i)->name, name) == 0) {
            return fuzz_target_at(i);
        }
    }
    fputs("Set FUZZ_TARGET to a folder's name in tests/fuzz/corpus, and FUZZ_FOLDER to a scratch "
          "folder.\n",
          stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const fuzz_target *target;
    static ts_machine machine;
    if (!target) {
        target = chosen_target();
        ts_machine_ipu21(&machine);
    }
    fuzz_run(target, &machine, getenv("FUZZ_FOLDER"), (ts_bytes){(const char *)data, size});
    return 0;
}
