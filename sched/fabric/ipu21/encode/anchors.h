// A row's skeleton. Every send start, every cycle of controls and the return need an instruction
// in one particular cycle: an anchor. All other words fill what the anchors cannot reach.
#ifndef TS_SCHED_FABRIC_IPU21_ENCODE_ANCHORS_H
#define TS_SCHED_FABRIC_IPU21_ENCODE_ANCHORS_H

#include "sched/fabric/ipu21/place/agenda.h"

typedef struct {
    ts_op op;
    int32_t cycle;
    uint32_t idle;      // cycles before it in which nothing is sent and no anchor lies
    uint32_t sending;   // cycles that it sends for, with any sendoffs after it
    uint32_t send, cue; // the first of each that it carries, where it does
    bool needs_switch;  // the base must change between the last send and this one
    bool switches;      // it changes in this anchor's idle cycles
    bool section_odd;   // a sendpicp: the words from it to the next one are an odd number
} ts_anchor;

typedef TS_VECTOR(ts_anchor) ts_anchors;

// Why an agenda has no encoding.
typedef struct {
    int32_t cycle;
    const char *cause;
} ts_snag;

// `has_base` says whether the tile has an outgoing base that moves.
bool ts_anchors_find(ts_arena *arena, const ts_agenda *agenda, bool has_base, ts_anchors *anchors,
                     ts_snag *snag);

// Chooses where the base switches go, for the fewest words.
bool ts_anchors_switch(ts_arena *arena, ts_anchors *anchors, ts_snag *snag);

// How an anchor's idle cycles are spent, apart from a base switch.
typedef struct {
    uint32_t tail; // by lengthening a sendpicp before them
    uint32_t head; // by lengthening the anchor itself
    uint32_t delayed;
} ts_idling;

static inline ts_idling ts_idling_before(const ts_anchor *anchors, uint32_t at, bool switches) {
    const ts_anchor *anchor = &anchors[at];
    uint32_t left = anchor->idle - (switches ? TS_CYCLES_BASE_ZERO : 0);
    uint32_t reach = anchor->op == TS_OP_DELAYXPIC  ? TS_CYCLES_DELAYXPIC - 1
                     : anchor->op == TS_OP_DELAYPIC ? TS_CYCLES_DELAYPIC - 1
                                                    : 0;
    ts_idling idling = {.head = TS_MIN(left, reach)};
    left -= idling.head;
    if (left && at > 0 && anchors[at - 1].op == TS_OP_SENDPICP && !anchors[at - 1].sending) {
        idling.tail = TS_MIN(left, TS_CYCLES_SENDPICP - 1);
    }
    idling.delayed = left - idling.tail;
    return idling;
}

// Some instructions, and whether one of them lasts long enough to be split in two.
typedef struct {
    uint32_t words;
    bool can_split;
} ts_cost;

static inline uint32_t ts_instructions_for(uint32_t cycles, uint32_t most) {
    return (cycles + most - 1) / most;
}

static inline ts_cost ts_idle_cost(const ts_anchor *anchors, uint32_t at, bool switches) {
    ts_idling idling = ts_idling_before(anchors, at, switches);
    return (ts_cost){ts_instructions_for(idling.delayed, TS_CYCLES_DELAY) + switches,
                     idling.head || idling.tail || idling.delayed > 1};
}

static inline ts_cost ts_anchor_cost(const ts_anchor *anchor) {
    uint32_t beyond = anchor->sending - TS_MIN(anchor->sending, TS_CYCLES_SEND);
    return (ts_cost){(anchor->op == TS_OP_SENDPICP ? 2 : 1) +
                         ts_instructions_for(beyond, TS_CYCLES_SENDOFF),
                     anchor->sending > 1};
}

#define TS_ODD_SENDPICP "two controls fall in one cycle, and their sendpicp would be at an odd word"

#endif
