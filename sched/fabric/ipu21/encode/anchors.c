#include "sched/fabric/ipu21/encode/anchors.h"

typedef struct {
    const ts_agenda *agenda;
    ts_anchor *next;
    uint32_t cue;  // the first that no anchor carries yet
    int32_t cycle; // the first that no anchor has spent yet
    ts_snag *snag;
} walk;

static bool snagged(walk *w, int32_t cycle, const char *cause) {
    *w->snag = (ts_snag){cycle, cause};
    return false;
}

// A control is issued in the cycle before it acts.
static int32_t next_issue(const walk *w) {
    return w->cue < w->agenda->cues.count ? w->agenda->cues.items[w->cue].cycle - 1 : INT32_MAX;
}

static bool check_shared_cycle(walk *w, const ts_cue *cues, uint32_t count) {
    bool paired = false;
    for (uint32_t i = 0; i < count; i++) {
        paired |= cues[i].paired;
    }
    if (paired) {
        return snagged(w, cues->cycle, "a paired control would share its cycle with another");
    }
    if (count > 2 || ts_is_xpic(cues[0].kind) == ts_is_xpic(cues[1].kind)) {
        return snagged(w, cues->cycle, "no instruction issues these controls together");
    }
    return true;
}

// Makes the anchor carry the controls of the next cycle that has any. `lone` issues just one.
static inline bool carry_controls(walk *w, ts_anchor *anchor, ts_op lone) {
    const ts_cue *cues = &w->agenda->cues.items[w->cue];
    uint32_t count = 1;
    while (w->cue + count < w->agenda->cues.count && cues[count].cycle == cues->cycle) {
        count++;
    }
    anchor->op = count == 1 ? lone : TS_OP_SENDPICP;
    anchor->cue = w->cue;
    w->cue += count;
    return count == 1 || check_shared_cycle(w, cues, count);
}

static inline ts_anchor *add_anchor(walk *w, ts_op op, int32_t cycle) {
    *w->next = (ts_anchor){.op = op, .cycle = cycle, .idle = (uint32_t)(cycle - w->cycle)};
    w->cycle = cycle + 1;
    return w->next++;
}

static bool idle_until(walk *w, int32_t end) {
    while (next_issue(w) < end) {
        if (next_issue(w) < 0) {
            return snagged(w, next_issue(w) + 1, "a control would fall before cycle 1");
        }
        bool xpic = ts_is_xpic(w->agenda->cues.items[w->cue].kind);
        ts_op op = xpic ? TS_OP_DELAYXPIC : TS_OP_DELAYPIC;
        if (!carry_controls(w, add_anchor(w, op, next_issue(w)), op)) {
            return false;
        }
    }
    return true;
}

static bool add_send(walk *w, uint32_t index, bool needs_switch) {
    const ts_send *send = &w->agenda->sends.items[index];
    int32_t end = ts_send_end(send);
    ts_anchor *anchor = add_anchor(w, TS_OP_SEND, send->start);
    anchor->needs_switch = needs_switch;
    if (next_issue(w) == send->start) { // only a sendpicp has both an address and controls
        if (!carry_controls(w, anchor, TS_OP_SENDPIC)) {
            return false;
        }
        if (anchor->op == TS_OP_SENDPIC) {
            return snagged(w, send->start + 1, "a control falls in the cycle after a send starts");
        }
    }
    for (;;) {
        w->cycle = TS_MIN(next_issue(w), end);
        anchor->send = index;
        anchor->sending = (uint32_t)(w->cycle - anchor->cycle);
        if (w->cycle == end) {
            return true;
        }
        anchor = add_anchor(w, TS_OP_SENDPIC, w->cycle);
        if (!carry_controls(w, anchor, TS_OP_SENDPIC)) {
            return false;
        }
    }
}

bool ts_anchors_find(ts_arena *arena, const ts_agenda *agenda, bool has_base, ts_anchors *anchors,
                     ts_snag *snag) {
    TS_RESERVE(arena, anchors, (size_t)agenda->cues.count + agenda->sends.count + 1);
    walk w = {.agenda = agenda, .next = anchors->items, .snag = snag};
    bool riding = has_base;
    for (uint32_t i = 0; i < agenda->sends.count; i++) {
        const ts_send *send = &agenda->sends.items[i];
        bool rides = send->motion == TS_RIDING;
        if (!idle_until(&w, send->start) || !add_send(&w, i, rides != riding)) {
            return false;
        }
        riding = rides;
    }
    if (!idle_until(&w, INT32_MAX)) {
        return false;
    }
    add_anchor(&w, TS_OP_RETURN, ts_agenda_cycles(agenda));
    anchors->count = (uint32_t)(w.next - anchors->items);
    return true;
}
