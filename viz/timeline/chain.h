// The chain of waits that sets a phase's length, read from the trace alone. From the last thing to
// end, it steps back each time to whatever left that send the least room to start earlier.
#ifndef TS_VIZ_TIMELINE_CHAIN_H
#define TS_VIZ_TIMELINE_CHAIN_H

#include "sim/capture/phase.h"
#include "viz/timeline/bars.h"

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

    // Where the phase's cycles went, along the chain. These sum to its length.
    uint32_t waited[TS_WAIT_COUNT]; // for the send before, by the kind of wait
    uint32_t gaps;                  // in which the next send was free to start, and did not
    uint32_t last_send;             // from the start of the last send to the end
    uint32_t waits[TS_WAIT_COUNT];  // how many links wait in each way
    uint32_t busiest_tile, busiest_waits;
} ts_chain;

// Only one IPU21 has a chain. Elsewhere a tile's runs overlap, and wait in the network.
extern const char ts_no_chain_text[];

static inline bool ts_has_chain(const ts_machine *machine, const ts_phase *phase) {
    return ts_phase_fabric(machine, phase) == TS_FABRIC_IPU21;
}

ts_chain ts_chain_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_bars *bars);

// The chain of a trace as lines that each end in a newline: the cycles lost to each kind of wait,
// and the sends that lose the most. On a fabric that has no chain, one line says so.
const char *ts_chain_text(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const ts_trace *trace);

const char *ts_wait_text(ts_wait wait);

#endif
