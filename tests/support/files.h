// Memory and files for a test. Criterion gives each test a process, and these end with it.
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "isa/machine.h"
#include "sim/base/arena.h"

#include <criterion/criterion.h>
#include <string.h>

// Sanitizers reserve terabytes of address space, so a test that limits it cannot run under them.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TEST_SANITIZED
#endif

ts_arena *test_arena(void);
const ts_machine *test_machine(void);

// How many seeds a property test runs: the usual number, times TILESIM_SEEDS if that is set.
uint32_t test_seeds(uint32_t usual);

// Absolute paths.
const char *test_source(const char *name);  // in the source tree
const char *test_fixture(const char *name); // in fixtures/
const char *
test_shared(const char *name); // in ../shared; skips the test if there is no such folder
const char *test_scratch(const char *name); // in an empty folder of the test's own

// A relative name is in the scratch folder. The writers return the absolute path.
const char *test_write(const char *name, const char *text);
const char *test_write_bytes(const char *name, const void *bytes, size_t size);
const char *test_read(const char *name);
const char *test_read_bytes(const char *name, size_t *size);
bool test_exists(const char *name);

// These fail the test, and show what they were given.
void test_check_text(const char *text, const char *part, bool wanted, const char *file, int line);
#define ASSERT_CONTAINS(text, part) test_check_text(text, part, true, __FILE__, __LINE__)
#define ASSERT_LACKS(text, part) test_check_text(text, part, false, __FILE__, __LINE__)

#endif
