// What the tests of sweeps share.
#ifndef TESTS_FRONTIER_SUPPORT_H
#define TESTS_FRONTIER_SUPPORT_H

#include "tests/support/command.h"

// Writes a capture of 8 tiles with phases from 0. Only the odd ones have anything to pair.
void write_capture(const char *name, uint32_t phases);

// Puts the probe plugin in the scratch folder.
void copy_probe(const char *name);

// A folder's results.csv or frontier.csv, without its column of times.
const char *untimed(const char *path);

// How many lines have this text in this column.
uint32_t count_lines(const char *csv, const char *column, const char *text);

// The first of them. Fails the test if there is none.
uint32_t find_line(const char *csv, const char *column, const char *text);

// Runs each line's command, and fails the test unless it gives the line's figures.
void assert_commands_reproduce(const char *csv);

// Keeps tests quick, but still gives a frontier with several points.
#define FEW "--policy", "automatic,stream-4096,balanced-64"

#endif
