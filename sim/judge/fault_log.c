#include "sim/judge/fault_log.h"

#include "sim/base/sort.h"

#include <string.h>

// A row that cannot be loaded or read comes before anything that happens, and so does a deadlock,
// which explains all that never happens. Samples come after.
static uint64_t stage_of(ts_rule rule) {
    if (rule == TS_RULE_BAD_INSTRUCTION || rule == TS_RULE_BAD_PATCH ||
        rule == TS_RULE_ROW_STORAGE || rule == TS_RULE_DEADLOCK) {
        return 0;
    }
    if (ts_rule_status(rule) == TS_UNTESTED) {
        return 3;
    }
    return rule == TS_RULE_SAMPLE_MISMATCH ? 2 : 1;
}

// Causes come before their effects. Within a cycle a wrong word is last: other faults explain it.
static ts_fault_rank rank_of(ts_rule rule, ts_place place) {
    uint64_t time = stage_of(rule);
    time = time << 17 | (place.iteration == TS_NONE ? 0 : place.iteration);
    time = time << 32 | (place.cycle == TS_NONE ? 0 : place.cycle);
    return (ts_fault_rank){time << 1 | (rule == TS_RULE_WRONG_PAYLOAD), place.tile};
}

static bool ranks_before(ts_fault_rank a, ts_fault_rank b) {
    return a.time != b.time ? a.time < b.time : a.tile < b.tile;
}

static ts_fault_rank rank_of_fault(const ts_fault *fault) {
    return rank_of(fault->rule, (ts_place){fault->iteration, fault->tile, fault->cycle});
}

// The sort is stable, so sorting by tile and then by time orders by both.
static const ts_keyed *sort_by_rank(ts_arena *arena, const ts_fault *faults, uint32_t count) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){faults[i].tile, i};
    }
    ts_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i].key = rank_of_fault(&faults[order[i].index]).time;
    }
    ts_sort_keyed(arena, order, count);
    return order;
}

static void keep_first(ts_fault_log *log) {
    ts_arena *scratch = ts_arena_child(log->arena);
    uint32_t count = log->faults.count;
    const ts_fault *faults = TS_COPY(scratch, ts_fault, log->faults.items, count);
    const ts_keyed *order = sort_by_rank(scratch, faults, count);
    log->full = count >= log->limit;
    log->faults.count = 0;
    memset(log->first_ranks, 0xff, sizeof log->first_ranks);
    for (uint32_t i = 0; i < count; i++) {
        const ts_fault *fault = &faults[order[i].index];
        bool first_of_rule = log->first_ranks[fault->rule].time == UINT64_MAX;
        if (i < log->limit || first_of_rule) {
            log->faults.items[log->faults.count++] = *fault;
        }
        if (first_of_rule) {
            log->first_ranks[fault->rule] = rank_of_fault(fault);
        }
        if (i < log->limit) {
            log->last_rank = rank_of_fault(fault);
        }
    }
    ts_arena_free(scratch);
}

ts_fault *ts_report(ts_fault_log *log, ts_rule rule, ts_place place, const char *format, ...) {
    log->counts[rule]++;
    if (log->faults.count / 2 >= (uint64_t)log->limit + TS_RULE_COUNT) {
        keep_first(log);
    }
    if (log->full && !ranks_before(rank_of(rule, place), log->last_rank) &&
        !ranks_before(rank_of(rule, place), log->first_ranks[rule])) {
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
