// Patterns that the model allows, but that no chip is known to have run. They break no rule, unless
// the caller asks for proven rows.
#include "sim/base/text.h"
#include "sim/fabric/ipu21/engine.h"

enum {
    LONGEST_PROVEN_STREAM = 4148 // words
};

static const char *const pattern_texts[] = {
#define X(name, text) [TS_PATTERN_##name] = (text),
    TS_UNPROVEN_PATTERNS(X)
#undef X
};

void ts_use_pattern(ts_engine *engine, ts_unproven_pattern pattern, uint32_t tile, uint32_t cycle) {
    engine->patterns[pattern]++;
    if (engine->proven) {
        ts_report(&engine->judge->log, TS_RULE_UNPROVEN_PATTERN, ts_always(tile, cycle), "%s",
                  pattern_texts[pattern]);
    }
}

void ts_check_stream_patterns(ts_engine *engine) {
    for (uint32_t index = 0; index < engine->judge->sent.reads.count; index++) {
        const ts_read *send = ts_send_at(engine, index);
        if (send->words > LONGEST_PROVEN_STREAM) {
            ts_use_pattern(engine, TS_PATTERN_LONG_STREAM, send->tile, send->cycle);
        }
        if (engine->selected[index] > 1 && send->directions != TS_SCTL_DIRECTIONS) {
            ts_use_pattern(engine, TS_PATTERN_ONE_WAY_MULTICAST, send->tile, send->cycle);
        }
    }
}

const char *ts_patterns_text(const ts_engine *engine, ts_arena *arena) {
    ts_string_builder text = {.arena = arena};
    for (uint32_t pattern = 0; pattern < TS_PATTERN_COUNT; pattern++) {
        if (engine->patterns[pattern]) {
            ts_append(&text, "%s%s (%s)",
                      text.characters.count ? "; "
                                            : "Allowed, but not known to have run on a chip: ",
                      pattern_texts[pattern], TS_THOUSANDS(engine->patterns[pattern]));
        }
    }
    return text.characters.count ? ts_format(arena, "%s.\n", ts_built(&text)) : NULL;
}
