// The scheduler of several chips and the host. A policy applies to each chip's exchanges; the steps
// and the lists are the same under all policies.
#include "sched/fabric/chips/bound.h"
#include "sched/fabric/chips/encoder.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    MOST_TRADES = 8
};

static bool plan_steps(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       ts_step_plan *plan, ts_error *error) {
    uint32_t late = 0;
    while (phase->earliest && late < phase->transfer_count && phase->earliest[late] == 0) {
        late++;
    }
    if (phase->earliest && late < phase->transfer_count && !ts_stays_on_chips(machine, phase)) {
        return TS_FAIL(
            error,
            "transfer %u has a start of %u, but traffic between chips goes in steps, whose "
            "barriers set its times; leave the column out, or use phases",
            late, phase->earliest[late]);
    }
    *plan = ts_plan_steps(arena, machine, phase);
    return plan->step_count <= TS_MAX_STEPS ||
           TS_FAIL(error, "its chain of dependent transfers needs more than %d steps",
                   TS_MAX_STEPS);
}

// Only a replay times the other steps, so `cycles` covers the exchanges alone.
static ts_schedule join(ts_arena *arena, const ts_step_plan *plan, ts_chip_exchanges exchanges) {
    ts_schedule schedule = {.rows = ts_encode_steps(arena, plan, exchanges)};
    for (uint32_t i = 0; i < exchanges.count;) {
        const ts_chip_schedule *slowest = NULL;
        for (uint32_t step = exchanges.items[i].step;
             i < exchanges.count && exchanges.items[i].step == step; i++) {
            const ts_chip_schedule *own = &exchanges.items[i].schedules[exchanges.items[i].chosen];
            slowest = !slowest || own->cycles > slowest->cycles ? own : slowest;
        }
        schedule.cycles += slowest->cycles;
        schedule.stopped_at_bound = plan->step_count == 1 && slowest->stopped_at_bound;
    }
    return schedule;
}

// What a limit on rows leaves for each exchange, if the longest lists come on the same tile.
static uint32_t exchange_limit(ts_arena *arena, const ts_step_plan *plan, uint32_t limit) {
    if (limit == 0 || plan->step_count <= 1) {
        return limit;
    }
    uint32_t exchanges = 0;
    for (uint32_t i = 0; i < plan->step_count; i++) {
        exchanges += plan->steps[i].kind == TS_STEP_EXCHANGE;
    }
    ts_rows lists = ts_encode_steps(arena, plan, (ts_chip_exchanges){0});
    int64_t left = (int64_t)limit - ts_rows_measure(&lists).max_row_bytes;
    // Each has a header, and perhaps a word of padding.
    left = left / TS_MAX(exchanges, 1) - (int64_t)(TS_HEADER_WORDS + 1) * TS_WORD_BYTES;
    return (uint32_t)TS_MAX(left, TS_WORD_BYTES);
}

static bool by_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_step_plan plan;
    ts_chip_exchanges exchanges;
    ts_policy own = *policy;
    bool made = plan_steps(scratch, machine, phase, &plan, error);
    if (made) {
        own.max_row_bytes = exchange_limit(scratch, &plan, policy->max_row_bytes);
        made = ts_schedule_exchanges(scratch, &plan, &own, false, &exchanges, error);
    }
    if (made) {
        *schedule = join(arena, &plan, exchanges);
    }
    ts_arena_free(scratch);
    return made;
}

// Gives each exchange its fastest schedule within the limit, or else its smallest.
static void choose_within(ts_chip_exchanges exchanges, uint64_t limit) {
    for (uint32_t i = 0; i < exchanges.count; i++) {
        ts_chip_exchange *own = &exchanges.items[i];
        while (own->chosen + 1 < own->schedule_count &&
               own->schedules[own->chosen].max_row_bytes > limit) {
            own->chosen++;
        }
    }
}

// Lowers one limit for all exchanges, through some of the sizes that their trades have.
static ts_schedules join_trades(ts_arena *arena, ts_arena *scratch, const ts_step_plan *plan,
                                ts_chip_exchanges exchanges) {
    TS_VECTOR(ts_keyed) sizes = {0};
    *TS_PUSH(scratch, &sizes) = (ts_keyed){0, 0};
    for (uint32_t i = 0; i < exchanges.count; i++) {
        for (uint32_t k = 0; k < exchanges.items[i].schedule_count; k++) {
            *TS_PUSH(scratch, &sizes) =
                (ts_keyed){exchanges.items[i].schedules[k].max_row_bytes, 0};
        }
    }
    ts_sort_keyed(scratch, sizes.items, sizes.count);
    ts_schedule *kept = TS_NEW(arena, ts_schedule, MOST_TRADES);
    uint32_t count = 0;
    uint32_t smallest = UINT32_MAX;
    for (uint64_t i = MOST_TRADES; i-- > 0;) {
        choose_within(exchanges, sizes.items[(sizes.count - 1) * i / (MOST_TRADES - 1)].key);
        ts_arena *own = ts_arena_child(arena);
        ts_schedule schedule = join(own, plan, exchanges);
        uint32_t bytes = ts_rows_measure(&schedule.rows).max_row_bytes;
        if (bytes < smallest) {
            count -= count > 0 && kept[count - 1].cycles == schedule.cycles;
            kept[count++] = schedule;
            smallest = bytes;
        } else {
            ts_arena_free(own);
        }
    }
    return (ts_schedules){count, kept};
}

static bool find_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_step_plan plan;
    ts_chip_exchanges exchanges;
    bool made = plan_steps(scratch, machine, phase, &plan, error) &&
                ts_schedule_exchanges(scratch, &plan, policy, true, &exchanges, error);
    if (made) {
        *trades = join_trades(arena, scratch, &plan, exchanges);
    }
    ts_arena_free(scratch);
    return made;
}

static bool refuse_timing(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                          ts_error *error) {
    (void)arena, (void)machine, (void)phase, (void)pieces, (void)count, (void)schedule;
    return TS_FAIL(error, "a timing file describes the exchange of one chip, with no host; give a "
                          "policy, a plugin or rows");
}

const ts_scheduler ts_scheduler_chips = {
    .by_policy = by_policy,
    .trades = find_trades,
    .ordered = refuse_timing,
    .timed = refuse_timing,
    .bound = ts_chips_bound,
};
