#include "sched/fabric/ipu21/place/elements.h"

int32_t ts_element_pass_delay(const ts_machine *machine, ts_elements shared, const ts_uses *others,
                              const ts_element_pass *pass, bool after_all) {
    int32_t delay = 0;
    for (ts_element_pass rest = *pass; rest.items > 0;) {
        ts_use use = ts_element_pass_next(machine, &rest);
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
        ts_use use = ts_element_pass_next(machine, &rest);
        if (use.elements & shared) {
            *TS_PUSH(arena, own) = use;
        }
    }
}
