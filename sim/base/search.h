// Binary search over indices.
#ifndef TS_SIM_BASE_SEARCH_H
#define TS_SIM_BASE_SEARCH_H

#include "isa/api.h"

// Sets `index` to the first from `first` on at which `condition` holds, or to `end`. The condition
// is an expression in `index`, and must go on holding after that. The loop is written so that it
// compiles to no branch on the condition, which could not be predicted.
#define TS_FIRST_WHERE(index, first, end, condition)              \
    do {                                                          \
        uint32_t search_low = (first);                            \
        uint32_t search_left = (end)-search_low;                  \
        for (; search_left > 1; search_left -= search_left / 2) { \
            (index) = search_low + search_left / 2 - 1;           \
            search_low = (condition) ? search_low : (index) + 1;  \
        }                                                         \
        (index) = search_low;                                     \
        (index) += search_left && !(condition);                   \
    } while (0)

#endif
