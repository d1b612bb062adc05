#include "sched/run/driver.h"

#include "sim/base/clock.h"
#include "sim/base/text.h"
#include "sim/fabric/diagnosis.h"
#include "sim/fabric/ipu21/relocate.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_recipe *recipe;
    const ts_run_options *options;
    ts_result *result;
} run;

static bool fail_in_phase(const run *state, ts_error *error) {
    return TS_FAIL_AT(error, "phase %u", state->phase->number);
}

static bool is_proven(const run *state) {
    const ts_recipe *recipe = state->recipe;
    return state->options->replay.proven || recipe->proven ||
           (recipe->policy && recipe->policy->proven);
}

static bool take_rows(const run *state, ts_rows *rows, ts_error *error) {
    *rows = *state->recipe->rows;
    if (!state->recipe->relocate) {
        return true;
    }
    if (ts_phase_fabric(state->machine, state->phase) != TS_FABRIC_IPU21) {
        return TS_FAIL(error, "--relocate works on the rows of one IPU21 only");
    }
    rows->tiles = TS_COPY(state->arena, ts_row, rows->tiles, rows->tile_count);
    return ts_rows_relocate(state->arena, state->machine, state->phase, rows, error);
}

static bool make_schedule(const run *state, ts_schedule *schedule, ts_error *error) {
    const ts_recipe *recipe = state->recipe;
    const ts_timing *timing = recipe->timing;
    assert(!!recipe->policy + !!timing + !!recipe->rows + !!recipe->schedule == 1);
    if (recipe->rows) {
        return take_rows(state, &schedule->rows, error);
    }
    if (recipe->schedule) {
        *schedule = *recipe->schedule;
        return true;
    }
    bool made = timing ? ts_schedule_pieces(state->arena, state->machine, state->phase,
                                            &(ts_given_pieces){timing->pieces, timing->piece_count,
                                                               timing->timed, is_proven(state)},
                                            schedule, error)
                       : ts_schedule_policy(state->arena, state->machine, state->phase,
                                            recipe->policy, schedule, error);
    return made || fail_in_phase(state, error);
}

// Adds faults that hold in every iteration, which is worth saying only under Repeat.
static void add_faults(const run *state, ts_fault *faults, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        faults[i].iteration = state->phase->iterations > 1 ? TS_NONE : 0;
    }
    ts_verdict_add(state->arena, &state->result->verdict, faults, count);
}

// The fault's own fields hold one transfer and no cycle before 0, so the cause says the rest.
static ts_fault clash_fault(ts_arena *arena, const ts_clash *clash) {
    const char *who =
        clash->transfers[1] == TS_NONE || clash->transfers[1] == clash->transfers[0]
            ? ts_format(arena, "transfer %u", clash->transfers[0])
            : ts_format(arena, "transfers %u and %u", clash->transfers[0], clash->transfers[1]);
    const char *when = clash->cycle < 0 ? ts_format(arena, " in cycle %" PRId64, clash->cycle) : "";
    ts_fault fault =
        ts_fault_of(TS_RULE_UNENCODABLE, ts_format(arena, "%s%s: %s", who, when, clash->cause));
    fault.transfer = clash->transfers[0];
    fault.tile = clash->tile;
    fault.cycle = clash->cycle < 0 ? TS_NONE : (uint32_t)clash->cycle;
    return fault;
}

static void report_clash(const run *state) {
    const ts_phase *phase = state->phase;
    ts_result *result = state->result;
    ts_schedule *schedule = &result->schedule;
    if (!schedule->rows.tiles) {
        schedule->rows = (ts_rows){
            .phase = phase->number,
            .tile_count = ts_real_tile_count(phase),
            .tiles = TS_NEW(state->arena, ts_row, phase->tile_count),
        };
    }
    result->verdict.iterations = phase->iterations;
    uint32_t count = 1 + schedule->further_clashes;
    ts_fault *faults = TS_NEW_RAW(state->arena, ts_fault, count);
    for (uint32_t i = 0; i < count; i++) {
        faults[i] = clash_fault(state->arena, &schedule->clash[i]);
    }
    add_faults(state, faults, count);
}

static void check_row_budget(const run *state) {
    const ts_policy *policy = state->recipe->policy;
    ts_result *result = state->result;
    uint32_t limit = state->recipe->max_row_bytes;
    if (limit == 0 && policy) {
        limit = policy->max_row_bytes;
    }
    uint32_t largest = result->sizes.max_row_bytes;
    if (limit == 0 || largest <= limit) {
        return;
    }
    bool searched = policy && strcmp(policy->family, "best") == 0;
    ts_fault fault = ts_fault_of(
        TS_RULE_ROW_BUDGET,
        ts_format(state->arena, "the largest row has %s bytes%s, and the limit is %s",
                  TS_THOUSANDS(largest), searched ? ", the fewest that the search reached" : "",
                  TS_THOUSANDS(limit)));
    fault.tile = 0;
    while (ts_row_bytes(&result->schedule.rows.tiles[fault.tile]) != largest) {
        fault.tile++;
    }
    add_faults(state, &fault, 1);
}

static bool has_row_faults(const ts_verdict *verdict) {
    return verdict->rules &
           ~(ts_rule_bit(TS_RULE_SAMPLE_MISMATCH) | ts_rule_bit(TS_RULE_UNPROVEN_PATTERN));
}

static bool judge_rows(const run *state, ts_error *error) {
    ts_result *result = state->result;
    ts_replay_options options = state->options->replay;
    options.proven = is_proven(state);
    double start = ts_clock_ms();
    if (!ts_payload_replay(state->arena, state->machine, state->phase, &result->schedule.rows,
                           &options, state->options->payload, &result->verdict, &result->payload,
                           error)) {
        return fail_in_phase(state, error);
    }
    result->replay_ms = ts_clock_ms() - start;
    result->schedule.cycles = result->verdict.cycles;
    result->sizes = ts_rows_measure(&result->schedule.rows);
    if (state->options->causes && has_row_faults(&result->verdict)) {
        result->causes =
            ts_find_causes(state->arena, state->machine, state->phase, &result->schedule.rows);
    }
    check_row_budget(state);
    return true;
}

// Whether the rows pair just the words that the widths would.
static bool keeps_to(const run *state, ts_widths widths) {
    ts_phase phase = *state->phase;
    phase.unpairable = !state->machine->ipu21.pairing;
    uint64_t paired = 0;
    for (const ts_transfer *transfer = phase.transfers;
         transfer < phase.transfers + phase.transfer_count; transfer++) {
        uint32_t count =
            ts_width_under(&phase, transfer, widths) == TS_PAIRED ? transfer->destination_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            ts_destination to = ts_destinations(&phase, transfer)[i];
            paired += ts_words_fingerprint(to.tile, to.address, transfer->words);
        }
    }
    return paired == state->result->verdict.paired_words;
}

// A policy keeps to its widths. Given rows and times need not, so their bound must allow for the
// widths that they turn out to use.
static ts_widths widths_for_bound(const run *state) {
    const ts_recipe *recipe = state->recipe;
    if (recipe->policy) {
        return recipe->policy->widths;
    }
    if (recipe->widths == TS_WIDTHS_AUTO ||
        ts_phase_fabric(state->machine, state->phase) != TS_FABRIC_IPU21) {
        return TS_WIDTHS_AUTO;
    }
    if (state->options->skip_bound || keeps_to(state, recipe->widths)) {
        return recipe->widths;
    }
    return state->result->verdict.paired ? TS_WIDTHS_AUTO : TS_WIDTHS_ORDINARY;
}

static bool run_guarded(void *context, ts_error *error) {
    const run *state = context;
    ts_result *result = state->result;
    double start = ts_clock_ms();
    if (!make_schedule(state, &result->schedule, error)) {
        return false;
    }
    result->schedule_ms = ts_clock_ms() - start;
    if (result->schedule.clash) {
        report_clash(state);
    } else if (!judge_rows(state, error)) {
        return false;
    }
    result->widths = widths_for_bound(state);
    if (!state->options->skip_bound) {
        result->bound = ts_lower_bound(state->arena, state->machine, state->phase, result->widths);
        // On a routed fabric, timing can no more rewrite a phase than a policy does.
        bool as_written =
            state->recipe->policy || (state->recipe->timing && state->machine->grid.width);
        result->bound = as_written ? ts_bound_for_policies(result->bound) : result->bound;
    }
    return true;
}

bool ts_run_phase(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                  const ts_recipe *recipe, const ts_run_options *options, ts_result *result,
                  ts_error *error) {
    static const ts_run_options defaults = {0};
    *result = (ts_result){.bound.tile = TS_NONE};
    run state = {arena, machine, phase, recipe, options ? options : &defaults, result};
    if (ts_arena_guard(arena, run_guarded, &state, error)) {
        return true;
    }
    return recipe->file ? TS_FAIL_AT(error, "%s", recipe->file) : false;
}

const char *ts_result_diagnosis(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                const ts_result *result) {
    const ts_rows *rows = result->schedule.clash ? NULL : &result->schedule.rows;
    const char *diagnosis = ts_verdict_diagnosis(arena, machine, phase, rows, &result->verdict);
    const char *causes = ts_causes_text(arena, machine, phase, rows, &result->causes);
    const char *samples = ts_mismatch_groups_text(arena, &result->payload);
    return ts_format(arena, "%s%s%s%s", causes, samples, *causes || *samples ? "\n" : "",
                     diagnosis);
}
