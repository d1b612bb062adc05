// What the tests of chips and the host share.
#ifndef TESTS_CHIPS_SUPPORT_H
#define TESTS_CHIPS_SUPPORT_H

#include "sched/run/driver.h"
#include "sim/capture/builder.h"
#include "tests/support/command.h"

const ts_machine *machine_named(const char *spec);

// The phase of a CSV capture, given without its header:
// transfer,source,source_address,words,tile,address
const char *write_capture(const char *name, const char *lines);
ts_phase phase_of(const ts_machine *machine, const char *lines);

// These fail the test on an error, but not on a verdict.
ts_result scheduled(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const char *policy);
ts_verdict replayed(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows);

// The words of a row in a copy that ts_rows_copy has made, for spoiling them.
static inline uint32_t *words_to_spoil(ts_arena *arena, ts_rows *rows, uint32_t tile) {
    ts_row *row = &rows->tiles[tile];
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    row->words = words;
    return words;
}

#endif
