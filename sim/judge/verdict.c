#include "sim/judge/verdict.h"

ts_fault ts_fault_of(ts_rule rule, const char *cause) {
    return (ts_fault){
        .rule = rule,
        .cause = cause,
        .iteration = TS_NONE,
        .tile = TS_NONE,
        .cycle = TS_NONE,
        .word = TS_NONE,
        .address = TS_NONE,
        .words = TS_NONE,
        .transfer = TS_NONE,
        .other_tile = TS_NONE,
        .other_cycle = TS_NONE,
        .expected = {TS_NONE, TS_NONE},
        .actual = {TS_NONE, TS_NONE},
    };
}

static ts_fault *copy_with_status(ts_fault *to, const ts_fault *faults, uint32_t count,
                                  ts_status status) {
    for (uint32_t i = 0; i < count; i++) {
        if (ts_rule_status(faults[i].rule) == status) {
            *to++ = faults[i];
        }
    }
    return to;
}

void ts_verdict_add(ts_arena *arena, ts_verdict *verdict, const ts_fault *faults, uint32_t count) {
    if (count == 0) {
        return;
    }
    ts_fault *joined = TS_NEW_RAW(arena, ts_fault, (size_t)verdict->fault_count + count);
    ts_fault *next = joined;
    for (ts_status status = TS_FAILED; status != TS_PASS; status--) {
        next = copy_with_status(next, verdict->faults, verdict->fault_count, status);
        next = copy_with_status(next, faults, count, status);
    }
    verdict->faults = joined;
    verdict->fault_count += count;
    verdict->total_faults += count;
    for (uint32_t i = 0; i < count; i++) {
        verdict->rules |= ts_rule_bit(faults[i].rule);
        verdict->rule_faults[faults[i].rule]++;
    }
    verdict->status = ts_rule_set_status(verdict->rules);
}
