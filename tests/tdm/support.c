#include "tests/tdm/support.h"

#include "sim/machine/spec.h"

const ts_machine *tdm_machine(const char *spec) {
    ts_machine *machine = TS_NEW(test_arena(), ts_machine, 1);
    ts_error error;
    cr_assert(ts_machine_parse(test_arena(), spec, machine, &error), "%s", error.message);
    return machine;
}

ts_result tdm_run(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                  ts_recipe recipe) {
    ts_result result;
    ts_error error;
    ts_run_options options = {.replay.trace = true};
    cr_assert(ts_run_phase(arena, machine, phase, &recipe, &options, &result, &error), "%s",
              error.message);
    return result;
}

ts_result tdm_run_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *name) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_find(arena, name, &policy, &error), "%s", error.message);
    policy.effort = TS_MIN(policy.effort, 1);
    return tdm_run(arena, machine, phase, (ts_recipe){.policy = &policy});
}

const char *tdm_problem(uint32_t width, uint32_t height, const char *topology,
                        const char *communication) {
    return test_write("problem.xml",
                      ts_format(test_arena(),
                                "<?xmlversion=\"1.0\"?>\n<platform width=\"%u\" height=\"%u\">\n"
                                "<topology %s/>\n</platform>\n%s\n",
                                width, height, topology, communication));
}
