// Numbers and names, for people to read.
#ifndef TS_SIM_BASE_TEXT_H
#define TS_SIM_BASE_TEXT_H

#include "isa/api.h"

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

// Finds the name that a mistyped one was meant to be. Start with {.typed = ...}, offer every
// candidate, and read `best`. It stays NULL if none is close.
typedef struct {
    const char *typed;
    const char *best;
    uint32_t distance;
} ts_nearest;

TS_API void ts_nearest_offer(ts_nearest *nearest, const char *candidate);

#endif
