#include "tests/chips/support.h"

#include "sim/capture/reader.h"
#include "sim/machine/spec.h"

const ts_machine *machine_named(const char *spec) {
    ts_machine *machine = TS_NEW(test_arena(), ts_machine, 1);
    ts_error error;
    cr_assert(ts_machine_parse(test_arena(), spec, machine, &error), "%s", error.message);
    return machine;
}

const char *write_capture(const char *name, const char *lines) {
    return test_write(
        name,
        ts_format(test_arena(), "transfer,source,source_address,words,tile,address\n%s", lines));
}

ts_phase phase_of(const ts_machine *machine, const char *lines) {
    ts_capture capture;
    ts_error error;
    cr_assert(ts_capture_load(test_arena(), machine, write_capture("phase.csv", lines), NULL,
                              &capture, &error),
              "%s", error.message);
    return capture.phases[0];
}

ts_result scheduled(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const char *policy) {
    ts_policy *found = TS_NEW(arena, ts_policy, 1);
    ts_result result;
    ts_error error;
    cr_assert(ts_policy_find(arena, policy, found, &error), "%s", error.message);
    found->effort = 1;
    cr_assert(
        ts_run_phase(arena, machine, phase, &(ts_recipe){.policy = found}, NULL, &result, &error),
        "%s", error.message);
    return result;
}

ts_verdict replayed(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows) {
    ts_verdict verdict;
    ts_error error;
    ts_replay_options options = {.trace = true, .remarks = true};
    cr_assert(ts_replay(arena, machine, phase, rows, &options, &verdict, &error), "%s",
              error.message);
    return verdict;
}
