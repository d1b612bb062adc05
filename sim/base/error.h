// Errors are sentences for the user: the file, the place and the cause.
#ifndef TS_SIM_BASE_ERROR_H
#define TS_SIM_BASE_ERROR_H

#include "isa/api.h"

typedef struct {
    char message[1024];
} ts_error;

// The answer of anything that is asked for its next item.
typedef enum {
    TS_NEXT_ITEM,
    TS_NEXT_END,
    TS_NEXT_ERROR,
} ts_next;

TS_API void ts_error_set(ts_error *error, const char *format, ...) TS_PRINTF(2, 3);

// Puts "place: " before the message, as the error travels outwards.
TS_API void ts_error_prefix(ts_error *error, const char *format, ...) TS_PRINTF(2, 3);

// Both are false, for `return TS_FAIL(error, "...")`. They are macros so that analysers see that.
#define TS_FAIL(error, ...) (ts_error_set(error, __VA_ARGS__), false)
#define TS_FAIL_AT(error, ...) (ts_error_prefix(error, __VA_ARGS__), false)

#endif
