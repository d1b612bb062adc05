#include "tests/gen/support.h"

typedef TS_VECTOR(ts_phase) phase_list;

static bool keep(void *context, const ts_phase *phase, ts_error *error) {
    (void)error;
    ts_arena *arena = test_arena();
    ts_phase *copy = TS_PUSH(arena, (phase_list *)context);
    *copy = *phase;
    copy->transfers = TS_COPY(arena, ts_transfer, phase->transfers, phase->transfer_count);
    copy->destinations =
        TS_COPY(arena, ts_destination, phase->destinations, phase->destination_count);
    copy->source_addresses =
        TS_COPY(arena, uint32_t, phase->source_addresses, phase->address_count);
    return true;
}

ts_capture generate(const char *pattern, gen_settings settings) {
    uint32_t index = 0;
    while (strcmp(gen_pattern_at(index)->name, pattern) != 0) {
        index++;
    }
    phase_list phases = {0};
    ts_error error;
    bool made = gen_run(test_arena(), test_machine(), gen_pattern_at(index), &settings, keep,
                        &phases, &error);
    cr_assert(made, "%s on %u tiles: %s", pattern, settings.tiles, error.message);
    return (ts_capture){phases.items[0].tile_count, phases.count, phases.items};
}

uint64_t delivered_words(ts_capture capture) {
    uint64_t words = 0;
    for (uint32_t i = 0; i < capture.phase_count; i++) {
        words += ts_phase_words(&capture.phases[i]) / capture.phases[i].iterations;
    }
    return words;
}
