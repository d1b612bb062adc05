#include "sched/fabric/ipu21/place/elements.h"

ts_elements ts_source_elements(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer) {
    ts_elements elements = 0;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        elements |= ts_element_set(machine, ts_source_address(phase, transfer, i),
                                   transfer->words * TS_WORD_BYTES);
    }
    return elements;
}

// Takes the part that lies in one element off the front of a pass.
static inline ts_use next_use(const ts_machine *machine, ts_element_pass *rest) {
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

int32_t ts_element_pass_delay(const ts_machine *machine, ts_elements shared, const ts_uses *others,
                              const ts_element_pass *pass, bool after_all) {
    int32_t delay = 0;
    for (ts_element_pass rest = *pass; rest.items > 0;) {
        ts_use use = next_use(machine, &rest);
        if (!(use.elements & shared)) {
            continue;
        }
        for (uint32_t at = TS_FIRST_FROM(others, use.start + delay + 1); at < others->count; at++) {
            const ts_use *other = &others->items[at];
            if (other->start >= use.end + delay && !after_all) {
                break;
            }
            if (other->elements & use.elements) {
                delay = other->end - use.start;
            }
        }
    }
    return delay;
}

void ts_element_pass_record(ts_arena *arena, const ts_machine *machine, ts_elements shared,
                            ts_uses *own, const ts_element_pass *pass) {
    for (ts_element_pass rest = *pass; rest.items > 0;) {
        ts_use use = next_use(machine, &rest);
        if (use.elements & shared) {
            *TS_PUSH(arena, own) = use;
        }
    }
}
