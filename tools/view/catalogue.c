#include "tools/view/catalogue.h"

#include "sim/base/path.h"
#include "tools/cli/source.h"

#include <string.h>

struct view_catalogue {
    const cli_context *cli;
    uint32_t source_count;
    ts_source sources[TS_MAX_PANES];
    ts_source_reader *readers[TS_MAX_PANES];
    ts_capture_reader *capture;
    bool ended;
    cli_texts policies;
};

typedef struct {
    ts_phase phase;
    ts_recipe recipes[TS_MAX_PANES];
} entry;

typedef struct {
    const view_catalogue *catalogue;
    TS_VECTOR(entry) entries;
} shelf;

// Files keep their folders only where that is all that tells them apart.
static const char *source_name(const view_catalogue *catalogue, uint32_t pane) {
    const ts_source *sources = catalogue->sources;
    bool alike = catalogue->source_count > 1 &&
                 strcmp(ts_short_name(sources[0].name), ts_short_name(sources[1].name)) == 0;
    return alike ? sources[pane].name : ts_short_name(sources[pane].name);
}

// A policy that was chosen in the window takes the command line's --widths and --effort.
static bool choose_policy(const view_catalogue *catalogue, ts_arena *arena, const char *name,
                          ts_recipe *recipe, ts_error *error) {
    cli_context *own = TS_COPY(arena, cli_context, catalogue->cli, 1);
    ts_source *source = TS_NEW(arena, ts_source, 1);
    own->arena = arena;
    *recipe = (ts_recipe){.policy = &source->policy};
    if (!ts_policy_find(arena, name, &source->policy, error) ||
        !cli_source_named(own, source->policy.name, source, error)) {
        return false;
    }
    ts_source_set_max_row_bytes(source, own->source.max_row_bytes);
    return true;
}

static bool load_schedule(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                          ts_shown_schedule *schedule, ts_error *error) {
    const shelf *phases = context;
    const ts_machine *machine = &phases->catalogue->cli->machine;
    const entry *chosen = &phases->entries.items[request->phase_index];
    const char *name = source_name(phases->catalogue, pane);
    ts_recipe recipe = chosen->recipes[pane];
    if (pane == 0 && request->policy[0] != '\0') {
        name = ts_format(arena, "%s", request->policy);
        if (!choose_policy(phases->catalogue, arena, name, &recipe, error)) {
            return false;
        }
    }
    ts_run_options options = {
        .replay = {
            .all_faults = true,
            .trace = true,
            .trace_iteration = request->iteration != TS_NONE ? request->iteration : 0,
        }};
    ts_result *result = TS_NEW(arena, ts_result, 1);
    if (!ts_run_phase(arena, machine, &chosen->phase, &recipe, &options, result, error)) {
        return false;
    }
    *schedule = (ts_shown_schedule){
        .name = name,
        .machine = machine,
        .phase = &chosen->phase,
        .rows = result->schedule.clash ? NULL : &result->schedule.rows,
        .verdict = result->verdict,
        .lower_bound = result->bound.cycles,
    };
    return true;
}

static void list_policies(view_catalogue *catalogue) {
    const ts_source *own = &catalogue->sources[0];
    for (uint32_t i = 0; cli_policy_names(i); i++) {
        if (own->kind != TS_SOURCE_POLICY || strcmp(own->name, cli_policy_names(i)) != 0) {
            *TS_PUSH(catalogue->cli->arena, &catalogue->policies) = cli_policy_names(i);
        }
    }
}

bool view_catalogue_open(const cli_context *cli, const view_options *options,
                         view_catalogue **catalogue, ts_error *error) {
    view_catalogue *opened = TS_NEW(cli->arena, view_catalogue, 1);
    opened->cli = cli;
    opened->source_count = options->against ? 2 : 1;
    if (!cli_source(cli, &opened->sources[0], error)) {
        return false;
    }
    if (options->against && !cli_source_named(cli, options->against, &opened->sources[1], error)) {
        return TS_FAIL_AT(error, "--against");
    }
    if (!ts_capture_open(cli->arena, &cli->machine, cli->operands.items[0], &cli->read,
                         &opened->capture, error)) {
        return false;
    }
    for (uint32_t i = 0; i < opened->source_count; i++) {
        if (!ts_source_open(cli->arena, &cli->machine, &opened->sources[i], &cli->read,
                            &opened->readers[i], error)) {
            return false;
        }
    }
    list_policies(opened);
    *catalogue = opened;
    return true;
}

// Reads a phase and its recipes, or else sees that every file is whole.
static bool read_entry(view_catalogue *catalogue, ts_arena *arena, entry *next, ts_error *error) {
    ts_next found = ts_capture_next(catalogue->capture, arena, &next->phase, error);
    bool good = found != TS_NEXT_ERROR;
    catalogue->ended = found == TS_NEXT_END;
    for (uint32_t i = 0; good && i < catalogue->source_count; i++) {
        good = catalogue->ended ? ts_source_finish(catalogue->readers[i], error)
                                : ts_source_recipe(catalogue->readers[i], arena, &next->phase,
                                                   &next->recipes[i], error);
    }
    return good;
}

bool view_catalogue_read(view_catalogue *catalogue, ts_arena *arena, uint32_t most,
                         ts_provider *provider, ts_error *error) {
    shelf *phases = TS_NEW(arena, shelf, 1);
    ts_indices numbers = {0};
    phases->catalogue = catalogue;
    while (!catalogue->ended && numbers.count < most) {
        entry next = {0};
        if (!read_entry(catalogue, arena, &next, error)) {
            return false;
        }
        if (!catalogue->ended) {
            *TS_PUSH(arena, &phases->entries) = next;
            *TS_PUSH(arena, &numbers) = next.phase.number;
        }
    }
    *provider = (ts_provider){
        .title = ts_short_name(catalogue->cli->operands.items[0]),
        .pane_count = catalogue->source_count,
        .phase_count = numbers.count,
        .phase_numbers = numbers.items,
        .policy_count = catalogue->policies.count,
        .policies = catalogue->policies.items,
        .load = load_schedule,
        .context = phases,
    };
    return true;
}

void view_judge(cli_context *cli, const ts_view *view) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_shown_schedule *schedule = &view->panes[pane]->schedule;
        if (!ts_status_passes(schedule->verdict.status, cli->strict)) {
            char rules[TS_RULE_SET_TEXT];
            cli_note("phase %u, %s: %s (%s)", schedule->phase->number, schedule->name,
                     ts_status_name(schedule->verdict.status),
                     ts_rule_set_text(schedule->verdict.rules, rules));
            cli->failed = true;
        }
    }
}
