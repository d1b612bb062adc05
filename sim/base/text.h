// Numbers and names, for people to read.
#ifndef TS_SIM_BASE_TEXT_H
#define TS_SIM_BASE_TEXT_H

#include "sim/base/arena.h"

typedef struct {
    char text[32];
} ts_digits;

TS_API ts_digits ts_thousands(uint64_t number);

// "1,234,567", for use as an argument: the text lasts until the end of the full expression.
#define TS_THOUSANDS(number) (ts_thousands(number).text)

// The ending of a regular noun: printf("%u phase%s", count, ts_plural(count)).
static inline const char *ts_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

// The size of the UTF-8 character at the start of the text, or 0 if there is none.
TS_API size_t ts_utf8_size(const char *text);

// Any bytes as XML or HTML text, also fit for a quoted attribute. What is not UTF-8, and control
// characters other than tab and newline, become U+FFFD.
TS_API const char *ts_markup(ts_arena *arena, const char *text);

// Finds the name that a mistyped one was meant to be. Start with {.typed = ...}, offer every
// candidate, and read `best`. It stays NULL if none is close.
typedef struct {
    const char *typed;
    const char *best;
    uint32_t distance;
} ts_nearest;

TS_API void ts_nearest_offer(ts_nearest *nearest, const char *candidate);

#endif
