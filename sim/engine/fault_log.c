#include "sim/engine/fault_log.h"

#include "sim/base/sort.h"

#include <string.h>

// A row that cannot be loaded or read comes before anything that happens, and samples after.
static uint64_t stage_of(ts_rule rule) {
    if (rule == TS_RULE_BAD_INSTRUCTION || rule == TS_RULE_BAD_PATCH ||
        rule == TS_RULE_ROW_STORAGE) {
        return 0;
    }
    if (ts_rule_status(rule) == TS_UNTESTED) {
        return 3;
    }
    return rule == TS_RULE_SAMPLE_MISMATCH ? 2 : 1;
}

// Causes come before their effects. Within a cycle a wrong word is last: other faults explain it.
static uint64_t rank_of(ts_rule rule, ts_place place) {
    uint64_t rank = stage_of(rule);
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
    log->faults.count = 0;
    memset(log->first_ranks, 0xff, sizeof log->first_ranks);
    for (uint32_t i = 0; i < count; i++) {
        const ts_fault *fault = &faults[order[i].index];
        uint64_t *first_rank = &log->first_ranks[fault->rule];
        if (i < log->limit || *first_rank == UINT64_MAX) {
            log->faults.items[log->faults.count++] = *fault;
        }
        *first_rank = TS_MIN(*first_rank, order[i].key);
        log->last_rank = i < log->limit ? order[i].key : log->last_rank;
    }
    ts_arena_free(scratch);
}

ts_fault *ts_report(ts_fault_log *log, ts_rule rule, ts_place place, const char *format, ...) {
    log->counts[rule]++;
    if (log->faults.count / 2 >= (uint64_t)log->limit + TS_RULE_COUNT) {
        keep_first(log);
    }
    if (log->full && rank_of(rule, place) >= TS_MAX(log->last_rank, log->first_ranks[rule])) {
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

static const char *copy_text(ts_arena *arena, const char *text) {
    return text ? TS_COPY(arena, char, text, strlen(text) + 1) : NULL;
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
        verdict->faults[i].cause = copy_text(arena, verdict->faults[i].cause);
        verdict->faults[i].relation = copy_text(arena, verdict->faults[i].relation);
    }
}
