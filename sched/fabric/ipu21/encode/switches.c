// A base switch may go into any idle stretch between two sends. Where it goes decides whether it
// replaces a delay, and the parity of the sendpicps after it. So this walks the anchors, keeping
// the fewest words for each state that matters to what follows.
#include "sched/fabric/ipu21/encode/anchors.h"

enum {
    ODD = 1,       // the words so far
    CAN_SPLIT = 2, // an instruction since the last sendpicp
    SWITCHED = 4,  // since the last send
    STATES = 8,
};

static const uint32_t unreached = UINT32_MAX;

typedef struct {
    uint32_t words;
    uint8_t before; // the state that it came from
    bool switches;
} path;

static uint32_t state_after(uint32_t state, ts_cost cost) {
    return (state ^ (cost.words % 2 ? ODD : 0)) | (cost.can_split ? CAN_SPLIT : 0);
}

static void extend(const ts_anchor *anchors, uint32_t at, path step, path *paths) {
    const ts_anchor *anchor = &anchors[at];
    ts_cost idle = ts_idle_cost(anchors, at, step.switches);
    ts_cost own = ts_anchor_cost(anchor);
    uint32_t state = state_after(step.before, idle) | (step.switches ? SWITCHED : 0);
    step.words += idle.words + own.words;
    if (anchor->op == TS_OP_SENDPICP) {
        if (state & ODD && !(state & CAN_SPLIT)) {
            return;
        }
        step.words += state & ODD;
        state &= SWITCHED;
    }
    if (anchor->sending || anchor->op == TS_OP_RETURN) {
        if (anchor->needs_switch != ((state & SWITCHED) != 0)) {
            return;
        }
        state &= ~(uint32_t)SWITCHED;
    }
    state = state_after(state, own);
    if (step.words < paths[state].words) {
        paths[state] = step;
    }
}

// Returns the best state, which may be unreached.
static uint32_t cross_anchor(const ts_anchor *anchors, uint32_t at, const path *from, path *to) {
    for (uint32_t state = 0; state < STATES; state++) {
        to[state].words = unreached;
    }
    for (uint32_t state = 0; state < STATES; state++) {
        if (from[state].words == unreached) {
            continue;
        }
        extend(anchors, at, (path){from[state].words, (uint8_t)state, false}, to);
        if (!(state & SWITCHED) && anchors[at].idle >= TS_CYCLES_BASE_ZERO) {
            extend(anchors, at, (path){from[state].words, (uint8_t)state, true}, to);
        }
    }
    uint32_t best = 0;
    for (uint32_t state = 1; state < STATES; state++) {
        best = to[state].words < to[best].words ? state : best;
    }
    return best;
}

bool ts_anchors_switch(ts_arena *arena, ts_anchors *anchors, ts_snag *snag) {
    ts_arena *scratch = ts_arena_child(arena);
    path *paths = TS_NEW(scratch, path, ((size_t)anchors->count + 1) * STATES);
    for (uint32_t state = 1; state < STATES; state++) {
        paths[state].words = unreached;
    }
    uint32_t state = 0;
    for (uint32_t at = 0; at < anchors->count; at++) {
        path *to = &paths[((size_t)at + 1) * STATES];
        state = cross_anchor(anchors->items, at, to - STATES, to);
        if (to[state].words == unreached) {
            const ts_anchor *anchor = &anchors->items[at];
            *snag = anchor->needs_switch
                        ? (ts_snag){anchor->cycle, "there are no 13 cycles without a send or a "
                                                   "control in which to switch the outgoing base"}
                        : (ts_snag){anchor->cycle + 1, TS_ODD_SENDPICP};
            ts_arena_free(scratch);
            return false;
        }
    }
    for (uint32_t at = anchors->count; at > 0; at--) {
        path step = paths[(size_t)at * STATES + state];
        anchors->items[at - 1].switches = step.switches;
        state = step.before;
    }
    ts_arena_free(scratch);
    return true;
}
