#include "sched/fabric/ipu21/place/encodable.h"

static bool two_controls_in(const ts_agenda *agenda, int32_t cycle) {
    uint32_t at = TS_FIRST_FROM(&agenda->cues, cycle);
    return at + 1 < agenda->cues.count && agenda->cues.items[at + 1].cycle == cycle;
}

bool ts_room_to_send(const ts_agenda *agenda, const ts_send *send) {
    uint32_t next = TS_FIRST_FROM(&agenda->cues, send->start);
    if (next == agenda->cues.count) {
        return true;
    }
    int32_t distance = agenda->cues.items[next].cycle - send->start;
    if (distance <= 2 && !ts_send_joins(agenda, send) &&
        (distance < 2 || two_controls_in(agenda, send->start + 2))) {
        return false;
    }
    return !two_controls_in(agenda, ts_send_end(send) + 2);
}

int32_t ts_room_to_switch(const ts_agenda *agenda) {
    uint32_t sends = agenda->sends.count;
    int32_t start = sends ? ts_send_end(&agenda->sends.items[sends - 1]) : 0;
    for (uint32_t at = TS_FIRST_FROM(&agenda->cues, start + 1);
         at < agenda->cues.count && agenda->cues.items[at].cycle <= start + TS_SWITCH_CLEARANCE;
         at++) {
        start = agenda->cues.items[at].cycle;
    }
    return start;
}

static inline bool follows_send_start(const ts_agenda *agenda, int32_t cycle) {
    uint32_t at = TS_FIRST_FROM(&agenda->sends, cycle - 1);
    return at < agenda->sends.count && agenda->sends.items[at].start <= cycle;
}

static inline bool within_switch(const ts_cycles *switches, int32_t cycle) {
    uint32_t at = TS_FIRST_FROM(switches, cycle - TS_SWITCH_CLEARANCE);
    return at < switches->count && switches->items[at] < cycle;
}

static bool send_starts_or_ends_in(const ts_agenda *agenda, int32_t cycle) {
    uint32_t after = TS_FIRST_FROM(&agenda->sends, cycle + 1);
    if (after == 0) {
        return false;
    }
    const ts_send *send = &agenda->sends.items[after - 1];
    return send->start == cycle || ts_send_end(send) == cycle;
}

enum {
    REACH = 2, // how far apart controls matter to each other
    WINDOW = 2 * REACH + 1,
};

// The controls in the cycles from `first` on.
typedef struct {
    int32_t first;
    int controls[WINDOW], paired[WINDOW];
} window;

static void count_cues(window *w, const ts_cue *cues, uint32_t count, int sign) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)(cues[i].cycle - w->first);
        if (at < WINDOW) {
            w->controls[at] += sign;
            w->paired[at] += cues[i].paired ? sign : 0;
        }
    }
}

// Checks each cycle of two controls that a new control in `cycle` makes or comes close before.
static bool shared_cycles_encode(const ts_agenda *agenda, const ts_change *change, int32_t cycle) {
    window w = {.first = cycle - REACH};
    uint32_t first = TS_FIRST_FROM(&agenda->cues, w.first);
    uint32_t near = TS_MIN(agenda->cues.count - first, 2 * WINDOW);
    if (near) {
        count_cues(&w, &agenda->cues.items[first], near, 1);
    }
    count_cues(&w, change->dropped, change->dropped_count, -1);
    count_cues(&w, change->added, change->added_count, 1);
    for (int at = REACH; at < WINDOW; at++) {
        if (w.controls[at] < 2) {
            continue;
        }
        bool aligned_by_last = w.controls[at - 1] == 2;
        bool can_split = w.controls[at - 1] == 0 && w.controls[at - 2] != 1;
        if (w.paired[at] || !(aligned_by_last || can_split) ||
            send_starts_or_ends_in(agenda, w.first + at - 2)) {
            return false;
        }
    }
    return true;
}

// A quick look that saves most controls the full check.
static inline bool stands_apart(const ts_agenda *agenda, const ts_change *change, uint32_t index) {
    int32_t cycle = change->added[index].cycle;
    for (uint32_t other = 0; other < index; other++) {
        if (change->added[other].cycle == cycle) {
            return false;
        }
    }
    uint32_t next = TS_FIRST_FROM(&agenda->cues, cycle);
    return next == agenda->cues.count || agenda->cues.items[next].cycle > cycle + REACH;
}

bool ts_room_to_receive(const ts_agenda *agenda, const ts_cycles *switches,
                        const ts_reception *arrival) {
    ts_change change;
    ts_change_for(&agenda->last, arrival, agenda->proven, &change);
    // A selection that replaces a release takes over its room.
    bool replaces = change.dropped_count && change.dropped[0].cycle == change.added[0].cycle &&
                    change.dropped[0].kind == change.added[0].kind;
    for (uint32_t i = replaces; i < change.added_count; i++) {
        int32_t cycle = change.added[i].cycle;
        if (follows_send_start(agenda, cycle) || within_switch(switches, cycle) ||
            !(stands_apart(agenda, &change, i) || shared_cycles_encode(agenda, &change, cycle))) {
            return false;
        }
    }
    return true;
}
