// Whether an agenda has room for more, such that it still has an encoding and breaks no rule.
//
// A control needs the instruction of the cycle before it, so none can fall in the cycle after a
// send starts, or in a base switch; one in the cycle of the start itself is untested. Two controls
// in one cycle need a sendpicp, at an even word. The encoder mends parity by splitting an earlier
// instruction, so one of two cycles is kept for it: nothing may begin two cycles before the two
// controls, and no lone control may fall there or in the next cycle.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_ENCODABLE_H
#define TS_SCHED_FABRIC_IPU21_PLACE_ENCODABLE_H

#include "sched/fabric/ipu21/place/agenda.h"

enum {
    // No control falls in this many cycles after a base switch starts: its own, and the two above.
    TS_SWITCH_CLEARANCE = TS_CYCLES_BASE_ZERO + 2,
};

typedef TS_VECTOR(int32_t) ts_cycles;

bool ts_room_to_send(const ts_agenda *agenda, const ts_send *send);

// `switches` are the cycles in which the tile's base switches start.
bool ts_room_to_receive(const ts_agenda *agenda, const ts_cycles *switches,
                        const ts_reception *arrival);

// The first cycle after the tile's last send in which a base switch can start.
int32_t ts_room_to_switch(const ts_agenda *agenda);

#endif
