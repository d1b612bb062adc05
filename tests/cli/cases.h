// Inputs and helpers that the command's tests share.
#ifndef TESTS_CLI_CASES_H
#define TESTS_CLI_CASES_H

#include "tests/support/command.h"

// Writes small.csv, a capture of six tiles. In phase 2, tile 0 sends transfer 0 (40 words) to tiles
// 2 and 3, and transfer 1 (10 words) to tile 4. In phase 7, tile 1 sends 8 words to tile 5, from
// three Repeat addresses.
void write_small_capture(void);

// A fixture with pairing, Repeat, loopback and forwarding.
const char *rich_capture(void);

// The output of --csv without the columns that hold times.
const char *without_times(const char *csv);

#endif
