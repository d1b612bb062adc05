// From the inputs as they were read to a schedule that can be shown.
#include "isa/presets.h"
#include "sim/base/path.h"
#include "tools/view/reading.h"

static const char *on_machine(const view_reading *reading, ts_arena *arena, const char *name,
                              uint32_t pane) {
    const ts_machine *machine = view_machine(reading, pane);
    bool plain = !reading->options->against_machine && !reading->cli.machine_spec &&
                 machine->fabric == TS_FABRIC_IPU21;
    const char *spec = pane > 0 && reading->options->against_machine
                           ? reading->options->against_machine
                           : reading->cli.machine_spec;
    return plain ? ts_format(arena, "%s", name)
                 : ts_format(arena, "%s on %s", name,
                             spec ? ts_short_name(spec) : machine->preset->name);
}

// A policy that was chosen in the window takes the command line's --widths and --effort.
static bool choose_policy(const view_reading *reading, ts_arena *arena, const char *name,
                          ts_recipe *recipe, ts_error *error) {
    cli_context *own = TS_COPY(arena, cli_context, &reading->cli, 1);
    ts_source *source = TS_NEW(arena, ts_source, 1);
    own->arena = arena;
    *recipe = (ts_recipe){.policy = &source->policy, .proven = own->source.proven};
    if (!ts_policy_find(arena, name, &source->policy, error) ||
        !cli_source_named(own, source->policy.name, source, error)) {
        return false;
    }
    ts_source_set_max_row_bytes(source, own->source.max_row_bytes);
    return true;
}

typedef struct {
    ts_arena *arena;
    const ts_result *result;
    view_kept_rows *kept;
} keeping;

static bool copy_rows(void *context, ts_error *error) {
    (void)error;
    const keeping *job = context;
    const ts_rows *rows = &job->result->schedule.rows;
    ts_schedule *schedule = TS_NEW(job->arena, ts_schedule, 1);
    schedule->rows = ts_rows_copy(job->arena, rows, rows->tile_count);
    *job->kept = (view_kept_rows){schedule, job->result->bound.cycles};
    return true;
}

// With a result, it keeps that one's rows if there is memory for them. Returns what is kept.
static view_kept_rows keep_rows(view_reading *reading, view_kept_rows *kept,
                                const ts_result *result) {
    ts_error ignored;
    pthread_mutex_lock(&reading->lock);
    if (result && !kept->schedule) {
        ts_arena_guard(reading->kept_arena, copy_rows,
                       &(keeping){reading->kept_arena, result, kept}, &ignored);
    }
    view_kept_rows copy = *kept;
    pthread_mutex_unlock(&reading->lock);
    return copy;
}

bool view_load_schedule(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                        ts_shown_schedule *schedule, ts_error *error) {
    view_reading *reading = context;
    view_entry *chosen = &reading->entries.items[request->phase_index];
    bool own = pane > 0 || request->policy[0] == '\0';
    ts_recipe recipe = chosen->recipes[pane];
    view_kept_rows kept = own ? keep_rows(reading, &chosen->kept[pane], NULL) : (view_kept_rows){0};
    if (kept.schedule) {
        recipe = (ts_recipe){.schedule = kept.schedule};
    } else if (!own && !choose_policy(reading, arena, request->policy, &recipe, error)) {
        return false;
    }
    bool drawn = !request->verdict_only;
    ts_run_options options = {
        .replay = {.all_faults = drawn,
                   .trace = drawn,
                   .trace_iteration = request->iteration != TS_NONE ? request->iteration : 0,
                   .remarks = drawn},
        .payload = reading->payload,
        .skip_bound = kept.schedule || (!drawn && !recipe.policy),
        .causes = drawn,
    };
    ts_result *result = TS_NEW(arena, ts_result, 1);
    if (!ts_run_phase(arena, view_machine(reading, pane), &chosen->phase, &recipe, &options, result,
                      error)) {
        return recipe.file ? false : TS_FAIL_AT(error, "%s", reading->files.capture);
    }
    if (own && !drawn && recipe.policy && result->verdict.status == TS_PASS) {
        keep_rows(reading, &chosen->kept[pane], result);
    }
    *schedule = (ts_shown_schedule){
        .name = on_machine(reading, arena, own ? reading->names[pane] : request->policy, pane),
        .machine = view_machine(reading, pane),
        .phase = &chosen->phase,
        .rows = &result->schedule.rows,
        .verdict = result->verdict,
        .lower_bound = kept.schedule ? kept.lower_bound : result->bound.cycles,
        .causes = result->causes,
        .payload = result->payload,
    };
    return true;
}
