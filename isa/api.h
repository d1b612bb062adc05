// What every public header needs. Symbols are hidden unless they are marked TS_API.
#ifndef TS_ISA_API_H
#define TS_ISA_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TS_API __attribute__((visibility("default")))
#define TS_PRINTF(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))

// "No such tile, transfer or entry", wherever a 32-bit index is expected.
#define TS_NONE UINT32_MAX

#endif
