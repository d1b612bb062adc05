// Hands each job to the scheduler of the machine's fabric.
#include "sched/fabric/ipu21/scheduler.h"
#include "sched/plugin/loader.h"
#include "sim/base/string_builder.h"

#include <string.h>

const ts_scheduler *ts_scheduler_of(ts_fabric_kind kind) {
    static const ts_scheduler *const schedulers[] = {
#define X(upper, lower) [TS_FABRIC_##upper] = &ts_scheduler_##lower,
        TS_FABRICS(X)
#undef X
    };
    return schedulers[kind];
}

static const ts_scheduler *scheduler_for(const ts_machine *machine, const ts_phase *phase) {
    return ts_scheduler_of(ts_phase_fabric(machine, phase));
}

// A phase may have been read for another machine, or built in memory.
static ts_phase on_machine(const ts_machine *machine, const ts_phase *phase) {
    ts_phase own = *phase;
    own.unpairable = !machine->ipu21.pairing;
    return own;
}

static bool check_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_policy *policy, ts_error *error) {
    const char *const *names = scheduler_for(machine, phase)->policies;
    if (!names || policy->plugin->path) {
        return strcmp(policy->family, "packet") != 0 ||
               TS_FAIL(error, "%s has no policy '%s', which is for packet networks", machine->name,
                       policy->name);
    }
    ts_string_builder known = {.arena = arena};
    for (const char *const *name = names; *name; name++) {
        size_t length = strlen(*name);
        bool numbered = (*name)[length - 1] == '-';
        if (strncmp(*name, policy->name, length + !numbered) == 0) {
            return true;
        }
        ts_append(&known, "%s%s%s", name == names ? "" : ", ", *name, numbered ? "N" : "");
    }
    return TS_FAIL(error, "%s has no policy '%s'; it has %s", machine->name, policy->name,
                   ts_built(&known));
}

bool ts_schedule_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_phase own = on_machine(machine, phase);
    return check_policy(arena, machine, phase, policy, error) &&
           scheduler_for(machine, phase)->by_policy(arena, machine, &own, policy, schedule, error);
}

bool ts_schedule_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    ts_phase own = on_machine(machine, phase);
    return check_policy(arena, machine, phase, policy, error) &&
           scheduler_for(machine, phase)->trades(arena, machine, &own, policy, trades, error);
}

bool ts_schedule_pieces(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_given_pieces *given, ts_schedule *schedule, ts_error *error) {
    ts_phase own = on_machine(machine, phase);
    if (ts_phase_fabric(machine, phase) == TS_FABRIC_IPU21) {
        return ts_ipu21_given(arena, machine, &own, given, schedule, error);
    }
    if (ts_any_rewritten(given->pieces, given->count)) {
        return TS_FAIL(error, "from_tile, from_address and to_address work on one IPU21 only");
    }
    const ts_scheduler *scheduler = scheduler_for(machine, phase);
    return (given->timed ? scheduler->timed : scheduler->ordered)(
        arena, machine, &own, given->pieces, given->count, schedule, error);
}

bool ts_schedule_ordered(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                         ts_error *error) {
    ts_given_pieces given = {.pieces = pieces, .count = count};
    return ts_schedule_pieces(arena, machine, phase, &given, schedule, error);
}

bool ts_schedule_timed(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                       ts_error *error) {
    ts_given_pieces given = {.pieces = pieces, .count = count, .timed = true};
    return ts_schedule_pieces(arena, machine, phase, &given, schedule, error);
}

ts_bound ts_lower_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths) {
    ts_phase own = on_machine(machine, phase);
    return scheduler_for(machine, phase)->bound(arena, machine, &own, widths);
}
