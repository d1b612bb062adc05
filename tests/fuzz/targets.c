#include "tests/fuzz/targets.h"

#include "sim/capture/builder.h"

#include <stdio.h>
#include <stdlib.h>

const fuzz_target *fuzz_target_at(uint32_t index) {
#define X(name) {#name, fuzz_##name},
    static const fuzz_target targets[] = {FUZZ_TARGETS(X)};
#undef X
    return index < TS_COUNT(targets) ? &targets[index] : NULL;
}

bool fuzz_run(const fuzz_target *target, const ts_machine *machine, const char *folder,
              ts_bytes data) {
    ts_error error = {""};
    fuzz_case fuzz = {ts_arena_new(), machine, folder, data, &error};
    bool accepted = target->run(&fuzz);
    fuzz_require(&fuzz, accepted || error.message[0], "a refusal has a message");
    ts_arena_free(fuzz.arena);
    return accepted;
}

void fuzz_require(const fuzz_case *fuzz, bool kept, const char *promise) {
    if (!kept) {
        fprintf(stderr, "broken: %s. %s\n", promise, fuzz->error->message);
        abort();
    }
}

bool fuzz_open(const fuzz_case *fuzz, ts_input **input) {
    return ts_input_open_memory(fuzz->arena, "input", fuzz->data, input, fuzz->error);
}

const char *fuzz_save(const fuzz_case *fuzz, const char *name) {
    const char *path = ts_format(fuzz->arena, "%s/%s", fuzz->folder, name);
    remove(path); // some file systems flush a file that is overwritten
    FILE *file = fopen(path, "wb");
    bool saved = file && fwrite(fuzz->data.bytes, 1, fuzz->data.size, file) == fuzz->data.size;
    fuzz_require(fuzz, file && fclose(file) == 0 && saved, "the scratch folder can be written");
    return path;
}

ts_phase fuzz_phase(ts_arena *arena) {
    ts_phase_builder builder = ts_phase_begin(arena, 0, 8);
    ts_phase_add_unicast(&builder, 0, 0x57ff0, 80, 2, 0x80000);
    ts_phase_add_source_address(&builder, 0x61000);
    ts_phase_add_destination(&builder, 3, 0x80000);
    ts_phase_add_unicast(&builder, 2, 0x80010, 7, 5, 0x70000);
    ts_phase_add_unicast(&builder, 4, 0x60000, 1, 5, 0x70004);
    return ts_phase_end(&builder);
}
