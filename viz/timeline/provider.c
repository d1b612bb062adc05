#include "viz/timeline/provider.h"

#include "sim/base/vector.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

uint64_t ts_files_stamp(const char *const *files, uint32_t count) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct stat status;
        if (stat(files[i], &status) != 0) {
            status = (struct stat){0};
        }
        const uint64_t facts[] = {(uint64_t)status.st_ino, (uint64_t)status.st_size,
                                  (uint64_t)status.st_mtim.tv_sec,
                                  (uint64_t)status.st_mtim.tv_nsec};
        for (size_t j = 0; j < TS_COUNT(facts); j++) {
            stamp = (stamp ^ stamp >> 29 ^ facts[j]) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return stamp;
}

ts_inputs *ts_inputs_share(ts_inputs *inputs) {
    if (inputs) {
        inputs->users++;
    }
    return inputs;
}

void ts_inputs_release(ts_inputs *inputs) {
    if (inputs && --inputs->users == 0) {
        ts_arena_free(inputs->arena);
    }
}
