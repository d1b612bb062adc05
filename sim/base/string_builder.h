// A string that grows in an arena. Start with {.arena = ...}.
#ifndef TS_SIM_BASE_STRING_BUILDER_H
#define TS_SIM_BASE_STRING_BUILDER_H

#include "sim/base/vector.h"

typedef struct {
    ts_arena *arena;
    TS_VECTOR(char) characters;
} ts_string_builder;

void ts_append(ts_string_builder *builder, const char *format, ...) TS_PRINTF(2, 3);

// What has been appended so far. The next ts_append may move it.
static inline const char *ts_built(const ts_string_builder *builder) {
    return builder->characters.items ? builder->characters.items : "";
}

#endif
