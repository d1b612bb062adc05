// What a replay finds.
#ifndef TS_SIM_JUDGE_VERDICT_H
#define TS_SIM_JUDGE_VERDICT_H

#include "sim/base/arena.h"
#include "sim/base/random.h"
#include "sim/judge/rules.h"

typedef struct ts_trace ts_trace; // sim/fabric/trace.h

// Where a word lay before the phase. The tile is TS_NONE if that is unknown or does not apply.
typedef struct {
    uint32_t tile, address;
} ts_origin;

static inline bool ts_same_origin(ts_origin a, ts_origin b) {
    return a.tile == b.tile && a.address == b.address;
}

// One breach of a rule, by a run of words or cycles. What does not apply is TS_NONE: start from
// ts_fault_of.
typedef struct {
    ts_rule rule;
    const char *cause;  // "the row ends with the format on"; it lives as long as the verdict
    uint32_t iteration; // TS_NONE if every iteration has it
    uint32_t tile, cycle;
    uint32_t word;                    // the instruction at fault, as an index into the tile's row
    uint32_t address, words;          // the memory concerned, on `tile`
    uint32_t transfer;                // index in the phase
    uint32_t other_tile, other_cycle; // the other end: the sender, or the partner
    ts_origin expected, actual;       // of the first word
    const char *relation; // of `actual` to `expected`: "one word late". NULL if there is none.
} ts_fault;

typedef struct {
    ts_status status;
    ts_rule_set rules;
    uint32_t cycles; // of the longest row
    uint32_t iterations;
    uint64_t words_checked;
    // How far apart the tiles begin: a tile begins when it first sends, lends its lane or writes.
    uint32_t first_activity_span;
    const uint32_t *row_cycles; // for each tile of the capture; NULL if there were no rows

    // Failures come before untested patterns, and among each the earliest cause comes first.
    uint32_t fault_count; // those kept
    ts_fault *faults;
    uint64_t total_faults; // kept or not
    uint64_t rule_faults[TS_RULE_COUNT];

    const ts_trace *trace; // NULL unless it was asked for

    // What only some fabrics have. Like the cycles, these cover one iteration.
    uint32_t period;                 // of the slot table, or 0
    bool has_links;                  // whether the next two apply
    uint64_t link_words, host_words; // that cross between chips, and to or from the host
    bool paired;                     // some items are wider than a word
    uint64_t paired_words; // the sum of ts_words_fingerprint over the writes of such items
    bool modelled;         // the cycles rest on settings, not on exact rules
    const char *remarks;   // lines that say where the time went, or NULL
    const struct ts_chips_usage *usage; // of the links and the host, or NULL
} ts_verdict;

// What the phase takes of a program: its cycles times its iterations.
static inline uint64_t ts_program_cycles(const ts_verdict *verdict) {
    return (uint64_t)verdict->cycles * verdict->iterations;
}

static inline uint64_t ts_place_hash(uint32_t tile, uint32_t address) {
    ts_random mixer = {(uint64_t)tile << 32 | address};
    return ts_random_next(&mixer);
}

// A hash of some words of a tile. Added up over spans, it does not depend on how they are cut.
static inline uint64_t ts_words_fingerprint(uint32_t tile, uint32_t address, uint32_t words) {
    return ts_place_hash(tile, address + 4 * words) - ts_place_hash(tile, address);
}

// A mistake that explains some faults. What does not apply is TS_NONE.
typedef struct {
    const char *kind;   // a short name that scripts can match: "wrong-pointer"
    uint32_t tile;      // whose row must change
    uint32_t word;      // in that row
    uint64_t faults;    // how many it explains
    bool confirmed;     // mending it made those faults go away
    const char *text;   // completes "the faults trace to ...": "tile 12's missing row"
    uint32_t iteration; // one in which the word shows the mistake
} ts_cause;

// The first iteration that has the fault. Its addresses are those of this iteration.
static inline uint32_t ts_fault_iteration(const ts_fault *fault) {
    return fault->iteration == TS_NONE ? 0 : fault->iteration;
}

// A fault with nothing else known yet.
TS_API ts_fault ts_fault_of(ts_rule rule, const char *cause);

// Adds faults that another layer has found, after the other faults of their status. A zeroed
// verdict is a pass, so this also makes the verdict on a schedule that has no rows.
TS_API void ts_verdict_add(ts_arena *arena, ts_verdict *verdict, const ts_fault *faults,
                           uint32_t count);

#endif
