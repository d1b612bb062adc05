// Runs the built command as a user would, in the test's scratch folder.
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "tests/support/files.h"

typedef struct {
    int status; // 128 and the number of a signal, if that ended it
    const char *out, *err;
} test_run;

const char *test_command_path(void);

// `arguments` ends with NULL, and starts with a program that is looked for on PATH.
test_run test_spawn(const char *const *arguments);

// TILESIM("replay", test_fixture("ring.json"), "--csv")
#define TILESIM(...) test_spawn((const char *[]){test_command_path(), __VA_ARGS__, NULL})

// A bash script, for pipes, limits and variables. The built `tilesim` is first on its PATH.
test_run test_shell(const char *format, ...) TS_PRINTF(1, 2);

// Fails the test unless the run had that exit status, and gives the run back.
test_run test_check_status(test_run run, int status, const char *file, int line);
#define ASSERT_EXIT(status, run) test_check_status(run, status, __FILE__, __LINE__)

// Exit status 2, with `part` in the message.
#define ASSERT_REFUSED(run, part) ASSERT_CONTAINS(ASSERT_EXIT(2, run).err, part)

// For the CSV that tilesim writes. Lines count from 0, after the header.
uint32_t test_csv_lines(const char *csv);
const char *test_csv_field(const char *csv, uint32_t line, const char *column);
uint64_t test_csv_number(const char *csv, uint32_t line, const char *column);

#endif
