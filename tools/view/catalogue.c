#include "tools/view/catalogue.h"

#include "isa/presets.h"
#include "sched/fabric/scheduler.h"
#include "sim/base/path.h"
#include "sim/capture/builder.h"
#include "sim/machine/spec.h"
#include "tools/cli/machine.h"
#include "tools/cli/source.h"
#include "tools/payload/options.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

// What a file that was dropped on the window may replace.
typedef struct {
    const char *capture;
    const char *schedule; // rows or timing, in place of the command line's source; or NULL
    const char *samples;
    bool other_capture; // the options that are about the command line's no longer hold
} file_choice;

// Rows that passed when all phases were judged, so that drawing them takes no second search.
typedef struct {
    const ts_schedule *schedule;
    uint32_t lower_bound;
} kept_rows;

typedef struct {
    ts_phase phase;
    ts_recipe recipes[TS_MAX_PANES];
    kept_rows kept[TS_MAX_PANES];
} entry;

typedef struct {
    const cli_context *command;
    const view_options *options;
    file_choice files;
    cli_context cli; // a copy, with this reading's arena and machine
    uint32_t source_count;
    ts_source sources[TS_MAX_PANES];
    const char *names[TS_MAX_PANES];
    const ts_payload *payload;
    TS_VECTOR(entry) entries;
    const char *unrepeatable; // an input that cannot be read again, or NULL

    pthread_mutex_t lock; // over the kept rows and their arena
    ts_arena *kept_arena;
} catalogue;

static const ts_machine *machine_of(const catalogue *c, uint32_t pane) {
    return c->sources[pane].machine ? c->sources[pane].machine : &c->cli.machine;
}

static const char *on_machine(const catalogue *c, ts_arena *arena, const char *name,
                              uint32_t pane) {
    const ts_machine *machine = machine_of(c, pane);
    bool plain =
        !c->options->against_machine && !c->cli.machine_spec && machine->fabric == TS_FABRIC_IPU21;
    const char *spec =
        pane > 0 && c->options->against_machine ? c->options->against_machine : c->cli.machine_spec;
    return plain ? ts_format(arena, "%s", name)
                 : ts_format(arena, "%s on %s", name,
                             spec ? ts_short_name(spec) : machine->preset->name);
}

// Files keep their folders only where that is all that tells them apart.
static void name_sources(catalogue *c) {
    const ts_source *sources = c->sources;
    bool alike = c->source_count > 1 && strcmp(sources[0].name, sources[1].name) != 0 &&
                 strcmp(ts_short_name(sources[0].name), ts_short_name(sources[1].name)) == 0;
    for (uint32_t pane = 0; pane < c->source_count; pane++) {
        c->names[pane] = alike ? sources[pane].name : ts_short_name(sources[pane].name);
    }
}

// A policy that was chosen in the window takes the command line's --widths and --effort.
static bool choose_policy(const catalogue *c, ts_arena *arena, const char *name, ts_recipe *recipe,
                          ts_error *error) {
    cli_context *own = TS_COPY(arena, cli_context, &c->cli, 1);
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
    kept_rows *kept;
} keeping;

static bool copy_rows(void *context, ts_error *error) {
    (void)error;
    const keeping *job = context;
    const ts_rows *rows = &job->result->schedule.rows;
    ts_schedule *schedule = TS_NEW(job->arena, ts_schedule, 1);
    schedule->rows = ts_rows_copy(job->arena, rows, rows->tile_count);
    *job->kept = (kept_rows){schedule, job->result->bound.cycles};
    return true;
}

// With a result, it keeps that one's rows if there is memory for them. Returns what is kept.
static kept_rows keep_rows(catalogue *c, kept_rows *kept, const ts_result *result) {
    ts_error ignored;
    pthread_mutex_lock(&c->lock);
    if (result && !kept->schedule) {
        ts_arena_guard(c->kept_arena, copy_rows, &(keeping){c->kept_arena, result, kept}, &ignored);
    }
    kept_rows copy = *kept;
    pthread_mutex_unlock(&c->lock);
    return copy;
}

static bool load_schedule(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                          ts_shown_schedule *schedule, ts_error *error) {
    catalogue *c = context;
    entry *chosen = &c->entries.items[request->phase_index];
    bool own = pane > 0 || request->policy[0] == '\0';
    ts_recipe recipe = chosen->recipes[pane];
    kept_rows kept = own ? keep_rows(c, &chosen->kept[pane], NULL) : (kept_rows){0};
    if (kept.schedule) {
        recipe = (ts_recipe){.schedule = kept.schedule};
    } else if (!own && !choose_policy(c, arena, request->policy, &recipe, error)) {
        return false;
    }
    bool drawn = !request->verdict_only;
    ts_run_options options = {
        .replay = {.all_faults = drawn,
                   .trace = drawn,
                   .trace_iteration = request->iteration != TS_NONE ? request->iteration : 0,
                   .remarks = drawn},
        .payload = c->payload,
        .skip_bound = kept.schedule || (!drawn && !recipe.policy),
        .causes = drawn,
    };
    ts_result *result = TS_NEW(arena, ts_result, 1);
    if (!ts_run_phase(arena, machine_of(c, pane), &chosen->phase, &recipe, &options, result,
                      error)) {
        return false;
    }
    if (own && !drawn && recipe.policy && result->verdict.status == TS_PASS) {
        keep_rows(c, &chosen->kept[pane], result);
    }
    *schedule = (ts_shown_schedule){
        .name = on_machine(c, arena, own ? c->names[pane] : request->policy, pane),
        .machine = machine_of(c, pane),
        .phase = &chosen->phase,
        .rows = &result->schedule.rows,
        .verdict = result->verdict,
        .lower_bound = kept.schedule ? kept.lower_bound : result->bound.cycles,
        .causes = result->causes,
        .payload = result->payload,
    };
    return true;
}

static bool choose_sources(catalogue *c, ts_error *error) {
    const view_options *options = c->options;
    const char *against = c->files.other_capture ? NULL : options->against;
    const char *replacement = c->files.schedule ? c->files.schedule : "automatic";
    if (!cli_source(&c->cli, &c->sources[0], error)) {
        return false;
    }
    if (c->files.schedule || (c->files.other_capture && c->sources[0].kind != TS_SOURCE_POLICY)) {
        if (!cli_source_named(&c->cli, replacement, &c->sources[0], error)) {
            return false;
        }
        ts_source_set_max_row_bytes(&c->sources[0], c->cli.source.max_row_bytes);
    }
    c->source_count = against || options->against_machine ? 2 : 1;
    if (c->source_count > 1 && !cli_source_against(&c->cli, against, options->against_machine,
                                                   &c->sources[0], &c->sources[1], error)) {
        return against ? TS_FAIL_AT(error, "--against") : false;
    }
    name_sources(c);
    return true;
}

static bool read_phases(catalogue *c, payload_run *payload, ts_error *error) {
    ts_arena *arena = c->cli.arena;
    ts_capture_reader *capture;
    ts_source_reader *readers[TS_MAX_PANES];
    bool good =
        ts_capture_open(arena, &c->cli.machine, c->files.capture, &c->cli.read, &capture, error);
    for (uint32_t i = 0; good && i < c->source_count; i++) {
        good = ts_source_open(arena, machine_of(c, i), &c->sources[i], &c->cli.read, &readers[i],
                              error);
    }
    while (good) {
        entry next = {0};
        ts_next found = ts_capture_next(capture, arena, &next.phase, error);
        good = found != TS_NEXT_ERROR;
        for (uint32_t i = 0; good && i < c->source_count; i++) {
            good = found == TS_NEXT_END
                       ? ts_source_finish(readers[i], error)
                       : ts_source_recipe(readers[i], arena, &next.phase, &next.recipes[i], error);
        }
        if (!good || found == TS_NEXT_END) {
            break;
        }
        if (c->sources[1].machine &&
            !ts_phase_validate(c->sources[1].machine, &next.phase, error)) {
            return TS_FAIL_AT(error, "--against-machine: phase %u", next.phase.number);
        }
        good = payload_add(payload, &next.phase, &(ts_payload_result){0}, error);
        *TS_PUSH(arena, &c->entries) = next;
        ts_report_progress(arena, "reading the capture", ts_capture_fraction(capture));
    }
    return good && payload_close(payload, error);
}

// A pipe gives its bytes only once, and then nothing is watched.
static void list_files(catalogue *c, ts_provider *provider) {
    ts_arena *arena = c->cli.arena;
    const char *specs[] = {c->cli.machine_spec, c->options->against_machine};
    const char *all[] = {
        c->files.capture,
        c->sources[0].kind != TS_SOURCE_POLICY ? c->sources[0].name : NULL,
        c->source_count > 1 && c->sources[1].kind != TS_SOURCE_POLICY ? c->sources[1].name : NULL,
        c->files.samples,
        c->files.other_capture ? NULL : c->options->image,
        specs[0] ? ts_machine_spec_file(arena, specs[0]) : NULL,
        specs[1] ? ts_machine_spec_file(arena, specs[1]) : NULL,
    };
    cli_texts files = {0};
    for (size_t i = 0; i < TS_COUNT(all); i++) {
        struct stat status;
        if (all[i]) {
            *TS_PUSH(arena, &files) = all[i];
            if (strcmp(all[i], "-") == 0 ||
                (stat(all[i], &status) == 0 && !S_ISREG(status.st_mode))) {
                c->unrepeatable = all[i];
            }
        }
    }
    provider->files = files.items;
    provider->file_count = c->unrepeatable ? 0 : files.count;
    provider->stamp = ts_files_stamp(provider->files, provider->file_count);
}

static bool reopen(void *context, ts_arena *arena, const char *dropped, ts_provider *fresh,
                   ts_error *error);

// Those of the machine's scheduler, other than the command line's own. A name that ends in a dash
// needs a number, and can only be typed.
static cli_texts list_policies(const catalogue *c) {
    const char *const *names = ts_scheduler_of(c->cli.machine.fabric)->policies;
    cli_texts policies = {0};
    for (uint32_t i = 0; names ? names[i] : cli_policy_names(i); i++) {
        const char *name = names ? names[i] : cli_policy_names(i);
        bool own = c->sources[0].kind == TS_SOURCE_POLICY && strcmp(c->sources[0].name, name) == 0;
        if (!own && name[strlen(name) - 1] != '-') {
            *TS_PUSH(c->cli.arena, &policies) = name;
        }
    }
    return policies;
}

static void describe(catalogue *c, ts_provider *provider) {
    ts_arena *arena = c->cli.arena;
    uint32_t *numbers = TS_NEW(arena, uint32_t, c->entries.count);
    for (uint32_t i = 0; i < c->entries.count; i++) {
        numbers[i] = c->entries.items[i].phase.number;
    }
    cli_texts policies = list_policies(c);
    provider->may_fail = c->payload || c->cli.source.max_row_bytes > 0 || c->cli.source.proven;
    for (uint32_t pane = 0; pane < c->source_count; pane++) {
        provider->names[pane] = c->names[pane];
        provider->may_fail |= c->sources[pane].kind != TS_SOURCE_POLICY || c->sources[pane].library;
    }
    provider->title = ts_short_name(c->files.capture);
    provider->pane_count = c->source_count;
    provider->phase_count = c->entries.count;
    provider->phase_numbers = numbers;
    provider->some_phases = !ts_selection_is_all(&c->cli.read.phases);
    provider->policy_count = policies.count;
    provider->policies = policies.items;
    provider->threads = c->cli.threads;
    provider->listener = ts_arena_listener(c->command->arena);
    provider->load = load_schedule;
    provider->reopen = reopen;
    provider->context = c;
}

static void release_catalogue(void *resource) {
    catalogue *c = resource;
    ts_arena_free(c->kept_arena);
    pthread_mutex_destroy(&c->lock);
}

static const char *copy_of(ts_arena *arena, const char *text) {
    return text ? ts_format(arena, "%s", text) : NULL;
}

static bool read_files(const cli_context *cli, const view_options *options, file_choice files,
                       ts_arena *arena, ts_provider *provider, ts_error *error) {
    catalogue *c = TS_NEW(arena, catalogue, 1);
    c->command = cli;
    c->options = options;
    c->files = (file_choice){copy_of(arena, files.capture), copy_of(arena, files.schedule),
                             copy_of(arena, files.samples), files.other_capture};
    c->cli = *cli;
    c->cli.arena = arena;
    c->cli.paths = (cli_texts){0};
    c->cli.read = files.other_capture ? (ts_read_options){0} : cli->read;
    pthread_mutex_init(&c->lock, NULL);
    ts_arena_defer(arena, release_catalogue, c);
    c->kept_arena = ts_arena_new();
    if (!c->kept_arena) {
        ts_arena_exhausted(arena);
    }
    *provider = (ts_provider){0};
    payload_settings settings = {.samples = c->files.samples,
                                 .image = files.other_capture ? NULL : options->image};
    payload_run payload;
    if (!cli_choose_machine(&c->cli, error) || !choose_sources(c, error)) {
        return false;
    }
    list_files(c, provider);
    if (!payload_open(&c->cli, &settings, &payload, error) || !read_phases(c, &payload, error)) {
        return false;
    }
    c->payload = payload.payload;
    describe(c, provider);
    return true;
}

// A dropped file is tried as a capture, as a schedule and as samples, in that order.
static bool reopen(void *context, ts_arena *arena, const char *dropped, ts_provider *fresh,
                   ts_error *error) {
    const catalogue *old = context;
    file_choice tries[] = {{.capture = dropped, .other_capture = true}, old->files, old->files};
    tries[1].schedule = dropped;
    tries[2].samples = dropped;
    ts_error errors[TS_COUNT(tries)];
    for (size_t i = 0; dropped && i < (old->unrepeatable ? 1 : TS_COUNT(tries)); i++) {
        ts_arena *attempt = ts_arena_child(arena);
        if (read_files(old->command, old->options, tries[i], attempt, fresh, &errors[i])) {
            return true;
        }
        ts_arena_free(attempt);
    }
    if (old->unrepeatable) {
        return TS_FAIL(error, "%s cannot be read again", ts_short_name(old->unrepeatable));
    }
    if (dropped) {
        return TS_FAIL(error, "It is no capture (%s), and no schedule for this one (%s)",
                       errors[0].message, errors[1].message);
    }
    return read_files(old->command, old->options, old->files, arena, fresh, error);
}

bool view_catalogue_read(const cli_context *cli, const view_options *options, ts_arena *arena,
                         ts_provider *provider, ts_error *error) {
    file_choice files = {.capture = cli->operands.items[0], .samples = options->samples};
    return read_files(cli, options, files, arena, provider, error);
}
