#include "sim/engine/fault_log.h"

#include "sim/base/sort.h"

#include <string.h>

// Causes come before their effects: a row that cannot be loaded or read comes before anything that
// happens, and within a cycle a wrong word comes last, since the other faults explain it.
static uint64_t rank_of(ts_rule rule, ts_place place) {
    bool malformed =
        rule == TS_RULE_BAD_INSTRUCTION || rule == TS_RULE_BAD_PATCH || rule == TS_RULE_ROW_STORAGE;
    uint64_t rank = malformed ? 0 : ts_rule_status(rule) == TS_FAILED ? 1 : 2;
    rank = rank << 17 | (place.iteration == TS_NONE ? 0 : place.iteration);
    rank = rank << 32 | (place.cycle == TS_NONE ? 0 : place.cycle);
    rank = rank << 1 | (rule == TS_RULE_WRONG_PAYLOAD);
    return rank << 11 | place.tile;
}

static void keep_first(ts_fault_log *log) {
    ts_arena *scratch = ts_arena_child(log->arena);
    uint32_t count = log->faults.count;
    const ts_fault *faults = TS_COPY(scratch, ts_fault, log->faults.items, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        ts_place place = {faults[i].iteration, faults[i].tile, faults[i].cycle};
        order[i] = (ts_keyed){rank_of(faults[i].rule, place), i};
    }
    ts_sort_keyed(scratch, order, count);
    log->full = count >= log->limit;
    log->faults.count = TS_MIN(count, log->limit);
    for (uint32_t i = 0; i < log->faults.count; i++) {
        log->faults.items[i] = faults[order[i].index];
        log->last_rank = order[i].key;
    }
    ts_arena_free(scratch);
}

ts_fault *ts_report(ts_fault_log *log, ts_rule rule, ts_place place, const char *format, ...) {
    log->counts[rule]++;
    if (log->faults.count / 2 >= log->limit) {
        keep_first(log);
    }
    if (log->full && rank_of(rule, place) >= log->last_rank) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    ts_fault fault = ts_fault_of(rule, ts_vformat(log->arena, format, arguments));
    va_end(arguments);
    fault.iteration = log->iterations == 1 ? 0 : place.iteration;
    fault.tile = place.tile;
    fault.cycle = place.cycle;
    ts_fault *kept = TS_PUSH(log->arena, &log->faults);
    *kept = fault;
    return kept;
}

void ts_fault_log_close(ts_fault_log *log, ts_arena *arena, ts_verdict *verdict) {
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        verdict->rule_faults[rule] = log->counts[rule];
        verdict->total_faults += log->counts[rule];
        verdict->rules |= log->counts[rule] ? ts_rule_bit(rule) : 0;
    }
    verdict->status = ts_rule_set_status(verdict->rules);
    if (verdict->status == TS_PASS) {
        return;
    }
    keep_first(log);
    verdict->fault_count = log->faults.count;
    verdict->faults = TS_COPY(arena, ts_fault, log->faults.items, log->faults.count);
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        const char *cause = verdict->faults[i].cause;
        verdict->faults[i].cause = TS_COPY(arena, char, cause, strlen(cause) + 1);
    }
}
