// What the tests of suites share.
#ifndef TESTS_SUITE_SUPPORT_H
#define TESTS_SUITE_SUPPORT_H

#include "sim/io/json.h"
#include "tests/support/command.h"

// Writes two.csv, a capture of two phases. Phase 0 runs once, and phase 1 three times.
void write_two_phases(void);

// Writes cases.csv, and runs it.
test_run run_cases(const char *text, const char *options);

// A column of `tilesim replay two.csv --csv`.
unsigned replayed(uint32_t phase, const char *column);

// One of the cases in results.json.
const ts_json *result_of(uint32_t index);

#endif
