// The fuzz targets. libFuzzer drives them through main.c, and the tests run them on the corpus.
// Bad input may fail in any orderly way; a crash, a leak or a broken promise is a find.
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "sim/capture/reader.h"

typedef struct {
    ts_arena *arena; // freed after each input
    const ts_machine *machine;
    const char *folder; // scratch
    ts_bytes data;
    ts_error *error;
} fuzz_case;

// Each has a folder of that name in the corpus.
#define FUZZ_TARGETS(X) \
    X(capture)          \
    X(described)        \
    X(machine)          \
    X(slot_table)       \
    X(rows)             \
    X(timing)           \
    X(samples)          \
    X(image)            \
    X(suite)            \
    X(runs)             \
    X(arrivals)         \
    X(results)          \
    X(journal)          \
    X(manifest)         \
    X(phase_types)      \
    X(engine)           \
    X(fabrics)          \
    X(twin)

// Each returns whether the input was accepted.
#define X(name) bool fuzz_##name(const fuzz_case *fuzz);
FUZZ_TARGETS(X)
#undef X

typedef struct {
    const char *name;
    bool (*run)(const fuzz_case *fuzz);
} fuzz_target;

// NULL after the last.
const fuzz_target *fuzz_target_at(uint32_t index);
bool fuzz_run(const fuzz_target *target, const ts_machine *machine, const char *folder,
              ts_bytes data);

// Aborts with the error's message unless the promise is kept.
void fuzz_require(const fuzz_case *fuzz, bool kept, const char *promise);

bool fuzz_open(const fuzz_case *fuzz, ts_input **input);

// Puts the data in a file of the scratch folder, for a reader that takes a path.
const char *fuzz_save(const fuzz_case *fuzz, const char *name);

// Phase 0 on 8 tiles, with a multicast that can be paired, forwarding, and two iterations.
ts_phase fuzz_phase(ts_arena *arena);

#endif
