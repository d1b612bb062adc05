// Input past these limits is refused. They lie far above real use, and keep indices and cycles
// within 32 bits.
#ifndef TS_SIM_BASE_LIMITS_H
#define TS_SIM_BASE_LIMITS_H

enum {
    TS_MAX_NESTING = 64,             // of JSON
    TS_MAX_TRANSFERS = 50000000,     // in a phase
    TS_MAX_DESTINATIONS = 200000000, // in a phase
    TS_MAX_ITERATIONS = 65536,
    TS_MAX_CYCLES = 2000000000, // of a row
    TS_MAX_PHASES = 10000000,   // in a file
    TS_MAX_ROW_WORDS = 1 << 24, // far more than fit in a tile
    TS_MAX_PATCHES = 1 << 19,   // of a row: one for each word of the largest tile
    TS_MAX_JSON_TOKEN_BYTES = 8 << 20,
    TS_MAX_CSV_ROW_BYTES = 64 << 20,
};

#endif
