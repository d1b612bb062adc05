// When a tile uses the elements that it both reads and writes in a phase.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_ELEMENTS_H
#define TS_SCHED_FABRIC_IPU21_PLACE_ELEMENTS_H

#include "sched/fabric/ipu21/place/agenda.h"

// Cycles in which the other side must keep out of some elements.
typedef struct {
    int32_t end, start;
    ts_elements elements;
} ts_use;

typedef TS_VECTOR(ts_use) ts_uses; // in order of time

// Consecutive items that a tile reads or writes.
typedef struct {
    int32_t start;
    uint32_t items, item_bytes;
    uint32_t address;
    // Elements that it counts as using from its first item to its last; if 0, it goes item by item.
    ts_elements held;
    int32_t guard; // cycles that it keeps an element after its last item
} ts_element_pass;

// The elements that a transfer reads in any iteration.
ts_elements ts_source_elements(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer);

// By how many cycles the pass must at least be put off to keep clear of `others`. With
// `after_all`, it may not go before or between their uses of its elements either. That is what
// keeps a transfer behind those that it depends on.
int32_t ts_element_pass_delay(const ts_machine *machine, ts_elements shared, const ts_uses *others,
                              const ts_element_pass *pass, bool after_all);

void ts_element_pass_record(ts_arena *arena, const ts_machine *machine, ts_elements shared,
                            ts_uses *own, const ts_element_pass *pass);

#endif
