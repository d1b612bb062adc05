#ifndef TESTS_IO_HELPERS_H
#define TESTS_IO_HELPERS_H

#include "sim/capture/reader.h"
#include "sim/rows/rows.h"
#include "tests/support/files.h"

#define ASSERT_OK(call, error) cr_assert(call, "%s", (error).message)

// The input is called "text".
ts_input *input_of(const char *text);

// JSON is easier to write in C with ' for ".
const char *requoted(const char *text);

// A copy of the text in which the first `old`, which must be there, is replaced.
const char *replaced(const char *text, const char *old, const char *replacement);

ts_capture load_capture(const char *path, const ts_read_options *options);
void assert_same_phase(const ts_phase *one, const ts_phase *other);
void assert_same_capture(ts_capture one, ts_capture other);
void assert_same_rows(const ts_rows *one, const ts_rows *other);

#endif
