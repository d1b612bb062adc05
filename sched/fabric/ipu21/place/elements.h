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

// Takes the part that lies in one element off the front of a pass.
static inline ts_use ts_element_pass_next(const ts_machine *machine, ts_element_pass *rest) {
    ts_use use = {.start = rest->start, .elements = rest->held};
    uint32_t items = rest->items;
    if (!use.elements) {
        uint32_t element = ts_element(machine, rest->address);
        uint32_t bytes = ts_element_start(machine, element + 1) - rest->address;
        if (bytes < items * rest->item_bytes) {
            items = bytes / rest->item_bytes;
        }
        use.elements = (ts_elements)1 << element;
    }
    rest->start += (int32_t)items;
    rest->items -= items;
    rest->address += items * rest->item_bytes;
    use.end = rest->start + rest->guard;
    return use;
}

// By how many cycles the pass must at least be put off to keep clear of `others`. With
// `after_all`, it may not go before or between their uses of its elements either. That is what
// keeps a transfer behind those that it depends on.
int32_t ts_element_pass_delay(const ts_machine *machine, ts_elements shared, const ts_uses *others,
                              const ts_element_pass *pass, bool after_all);

void ts_element_pass_record(ts_arena *arena, const ts_machine *machine, ts_elements shared,
                            ts_uses *own, const ts_element_pass *pass);

#endif
