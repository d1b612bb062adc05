// A plain twin of the packet network: the rules of docs/packet.md, followed for every VC of every
// router in every cycle. It shares no code with the engine.
#ifndef TESTS_PACKET_PLAIN_H
#define TESTS_PACKET_PLAIN_H

#include "isa/machine.h"
#include "sim/base/arena.h"

typedef struct {
    uint32_t source, destination, flits, created;
    bool positive[2];
    uint32_t sent, arrived; // TS_NONE if that never happens
} plain_packet;

// Sums over all outputs of all routers.
typedef struct {
    uint64_t busy, stalled;
} plain_totals;

// Each source sends its packets in the list's order. It runs until nothing has moved for a while.
plain_totals plain_run(ts_arena *arena, const ts_machine *machine, plain_packet *packets,
                       uint32_t count);

#endif
