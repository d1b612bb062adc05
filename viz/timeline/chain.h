// The chain of waits that sets a phase's length, read from the trace alone. From the last thing to
// end, it steps back each time to whatever left that send the least room to start earlier.
#ifndef TS_VIZ_TIMELINE_CHAIN_H
#define TS_VIZ_TIMELINE_CHAIN_H

#include "viz/timeline/bars.h"
#include "viz/timeline/shown_schedule.h"

// X(NAME, what completes "waits for ...")
#define TS_WAITS(X)                \
    X(START, "the barrier")        \
    X(SENDER, "a busy sender")     \
    X(LANE, "a borrowed lane")     \
    X(RECEIVER, "a busy receiver") \
    X(DATA, "words to forward")    \
    X(ELEMENT, "a memory element")

typedef enum {
#define X(name, text) TS_WAIT_##name,
    TS_WAITS(X)
#undef X
} ts_wait;

enum {
#define X(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
    TS_WAIT_COUNT = 0 TS_WAITS(X),
#undef X
};

// One send, by two of its bars, which may be the same.
typedef struct {
    ts_bar_id held;    // where it waited
    ts_bar_id holding; // where the next link waited for it
    ts_wait wait;
    uint32_t slack; // cycles that it started later than it had to
} ts_link;

typedef struct {
    uint32_t count;
    const ts_link *links; // the last first
} ts_chain;

ts_chain ts_chain_find(ts_arena *arena, const ts_shown_schedule *subject, const ts_bars *bars);

const char *ts_wait_text(ts_wait wait);

#endif
