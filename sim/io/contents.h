// Telling captures from rows by what they hold, whatever they are called.
#ifndef TS_SIM_IO_CONTENTS_H
#define TS_SIM_IO_CONTENTS_H

#include "sim/io/input.h"

#define TS_ROWS_FORMAT "tilesim-rows"

typedef enum {
    TS_HOLDS_OTHER,
    TS_HOLDS_CAPTURE,
    TS_HOLDS_ROWS,
} ts_contents;

// Judges by the input's start, so use it before any read. The arena is used only for the call.
TS_API ts_contents ts_input_contents(ts_arena *arena, const ts_input *input);

#endif
