#include "sched/fabric/ipu21/job.h"
#include "sim/base/random.h"
#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

static bool load(const char *name, const char *option, ts_policy *policy, ts_error *error) {
    const char *path = ts_format(test_arena(), "%s/%s.so", PLUGIN_FOLDER, name);
    return ts_policy_load(test_arena(), path, TS_COPY(test_arena(), const char *, &option, 1),
                          option != NULL, policy, error);
}

Test(plugins, the_example_schedules_random_phases, .timeout = 120) {
    ts_policy policy;
    ts_error error;
    cr_assert(load("example", "window=4", &policy, &error), "%s", error.message);
    cr_assert_str_eq(policy.name, "example");
    for (uint32_t seed = 0; seed < 20; seed++) {
        ts_phase phase = random_phase(test_arena(), test_machine(), seed);
        ts_schedule schedule = scheduled(test_arena(), &phase, &policy);
        assert_passes(test_arena(), &phase, &schedule, "example");
    }
}

Test(plugins, a_wrong_one_gets_a_clear_error, .timeout = 30) {
    static const char *const cases[][3] = {
        {"absent", NULL, "absent.so"},
        {"newer", NULL,
         "newer.so: it is built for plugin version 2, and this tilesim takes version 1"},
        {"versionless", NULL, "no symbol ts_plugin_version"},
        {"entryless", NULL, "no symbol ts_plugin_schedule"},
        {"example", "window", "not of the form key=value"},
        {"example", "window=x", "example.so: window=x is not a number"},
        {"wrong", NULL, "wrong.so: the schedule is incomplete"},
        {"wrong", "do=fail", "did not say why"},
        {"wrong", "do=rollback", "not a mark"},
        {"wrong", "do=pair", "cannot go paired under --widths captured"},
    };
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, HERE, 8, 2, THERE);
    ts_phase_add_destination(&builder, 3, THERE);
    ts_phase phase = valid_phase(&builder);
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ts_policy policy;
        ts_schedule schedule;
        ts_error error;
        cr_assert_not(
            load(cases[i][0], cases[i][1], &policy, &error) &&
            ts_schedule_policy(test_arena(), test_machine(), &phase, &policy, &schedule, &error));
        ASSERT_CONTAINS(error.message, cases[i][2]);
    }
}

// Places the ready transfers in turn. With `detours`, it first tries others and takes them back.
static const ts_placer *place_in_turn(ts_arena *arena, const ts_phase *phase, bool detours) {
    static const ts_policy policy = {.widths = TS_WIDTHS_PAIRED};
    ts_form form = ts_form_as_given(phase);
    ts_placer *placer = ts_placer_new(arena, test_machine(), &form, false);
    ts_job *job = ts_job_open(placer, &policy, true);
    ts_random random = {1};
    for (uint32_t next = 0; next < job->ready_count; next++) {
        if (detours) {
            uint32_t mark = job->mark(job);
            for (uint32_t i = next; i < job->ready_count; i += 1 + ts_random_below(&random, 3)) {
                ts_piece other = ts_whole_transfer(job, job->ready[i]);
                job->place(job, &other);
            }
            job->rollback(job, mark);
        }
        ts_piece piece = ts_whole_transfer(job, job->ready[next]);
        int32_t earliest = job->earliest(job, &piece);
        cr_assert(earliest >= 0 && job->place_by(job, &piece, earliest - 1) == earliest);
        cr_assert_eq(job->place(job, &piece), earliest);
    }
    cr_assert_eq(job->ready_count, phase->transfer_count);
    return placer;
}

Test(plugins, rolling_back_leaves_no_trace, .timeout = 120) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase =
            seed % 2 ? crowded_phase(arena, seed) : random_phase(arena, test_machine(), seed);
        const ts_placer *direct = place_in_turn(arena, &phase, false);
        const ts_placer *roundabout = place_in_turn(arena, &phase, true);
        bool same = direct->pieces.count == roundabout->pieces.count;
        for (uint32_t p = 0; same && p < direct->pieces.count; p++) {
            same = direct->pieces.items[p].start == roundabout->pieces.items[p].start;
        }
        for (uint32_t tile = 0; tile < phase.tile_count; tile++) {
            const ts_agenda *a = &direct->agendas[tile];
            const ts_agenda *b = &roundabout->agendas[tile];
            same &= a->cues.count == b->cues.count && a->sends.count == b->sends.count &&
                    ts_agenda_cycles(a) == ts_agenda_cycles(b);
        }
        cr_assert(same, "seed %u", seed);
        ts_arena_free(arena);
    }
}
