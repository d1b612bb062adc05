// What the tests of packet networks and of the Wormhole share.
#ifndef TESTS_PACKET_SUPPORT_H
#define TESTS_PACKET_SUPPORT_H

#include "sched/run/driver.h"
#include "tests/support/command.h"

const ts_machine *machine_of(const char *format, ...) TS_PRINTF(1, 2);

// With a trace and remarks. It fails the test on an error, but not on a fault.
ts_result run_recipe(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     ts_recipe recipe);
ts_result run_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const char *name);

// Checks that the carriers, their uses and the packets' hops tell one story.
void check_network_trace(const ts_trace *trace);

#endif
