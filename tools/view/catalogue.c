#include "tools/view/catalogue.h"

#include "sched/fabric/scheduler.h"
#include "sim/base/path.h"
#include "sim/capture/builder.h"
#include "sim/machine/spec.h"
#include "tools/cli/machine.h"
#include "tools/payload/options.h"
#include "tools/view/reading.h"

#include <string.h>
#include <sys/stat.h>

// Files keep their folders only where that is all that tells them apart.
static void name_sources(view_reading *reading) {
    const ts_source *sources = reading->sources;
    bool alike = reading->source_count > 1 && strcmp(sources[0].name, sources[1].name) != 0 &&
                 strcmp(ts_short_name(sources[0].name), ts_short_name(sources[1].name)) == 0;
    for (uint32_t pane = 0; pane < reading->source_count; pane++) {
        reading->names[pane] = alike ? sources[pane].name : ts_short_name(sources[pane].name);
    }
}

static bool choose_sources(view_reading *reading, ts_error *error) {
    const view_options *options = reading->options;
    const char *against = reading->files.other_capture ? NULL : options->against;
    const char *replacement = reading->files.schedule ? reading->files.schedule : "automatic";
    if (!cli_source(&reading->cli, &reading->sources[0], error)) {
        return false;
    }
    if (reading->files.schedule ||
        (reading->files.other_capture && reading->sources[0].kind != TS_SOURCE_POLICY)) {
        if (!cli_source_named(&reading->cli, replacement, &reading->sources[0], error)) {
            return false;
        }
        ts_source_set_max_row_bytes(&reading->sources[0], reading->cli.source.max_row_bytes);
    }
    reading->source_count = against || options->against_machine ? 2 : 1;
    if (reading->source_count > 1 &&
        !cli_source_against(&reading->cli, against, options->against_machine, &reading->sources[0],
                            &reading->sources[1], error)) {
        return against ? TS_FAIL_AT(error, "--against") : false;
    }
    name_sources(reading);
    return true;
}

static bool read_phases(view_reading *reading, payload_run *payload, ts_error *error) {
    ts_arena *arena = reading->cli.arena;
    ts_capture_reader *capture;
    ts_source_reader *readers[TS_MAX_PANES] = {NULL};
    bool good = ts_capture_open(arena, &reading->cli.machine, reading->files.capture,
                                &reading->cli.read, &capture, error);
    for (uint32_t i = 0; good && i < reading->source_count; i++) {
        good = ts_source_open(arena, view_machine(reading, i), &reading->sources[i],
                              &reading->cli.read, &readers[i], error);
    }
    while (good) {
        view_entry next = {0};
        ts_next found = ts_capture_next(capture, arena, &next.phase, error);
        good = found != TS_NEXT_ERROR;
        for (uint32_t i = 0; good && i < reading->source_count; i++) {
            good = found == TS_NEXT_END
                       ? ts_source_finish(readers[i], error)
                       : ts_source_recipe(readers[i], arena, &next.phase, &next.recipes[i], error);
        }
        if (!good || found == TS_NEXT_END) {
            break;
        }
        if (reading->sources[1].machine &&
            !ts_phase_validate(reading->sources[1].machine, &next.phase, error)) {
            return TS_FAIL_AT(error, "--against-machine: phase %u", next.phase.number);
        }
        good = payload_add(payload, &next.phase, &(ts_payload_result){0}, error);
        *TS_PUSH(arena, &reading->entries) = next;
        ts_report_progress(arena, "reading the capture", ts_capture_fraction(capture));
    }
    return good && payload_close(payload, error);
}

// A pipe gives its bytes only once, and then nothing is watched.
static bool list_files(view_reading *reading, ts_provider *provider, ts_error *error) {
    ts_arena *arena = reading->cli.arena;
    uint32_t piped = 0;
    const char *specs[] = {reading->cli.machine_spec, reading->options->against_machine};
    const char *all[] = {
        reading->files.capture,
        reading->sources[0].kind != TS_SOURCE_POLICY ? reading->sources[0].name : NULL,
        reading->source_count > 1 && reading->sources[1].kind != TS_SOURCE_POLICY
            ? reading->sources[1].name
            : NULL,
        reading->files.samples,
        reading->files.other_capture ? NULL : reading->options->image,
        specs[0] ? ts_machine_spec_file(arena, specs[0]) : NULL,
        specs[1] ? ts_machine_spec_file(arena, specs[1]) : NULL,
    };
    cli_texts files = {0};
    for (size_t i = 0; i < TS_COUNT(all); i++) {
        struct stat status;
        if (all[i]) {
            *TS_PUSH(arena, &files) = all[i];
            piped += strcmp(all[i], "-") == 0;
            if (strcmp(all[i], "-") == 0 ||
                (stat(all[i], &status) == 0 && !S_ISREG(status.st_mode))) {
                reading->unrepeatable = all[i];
            }
        }
    }
    provider->files = files.items;
    provider->file_count = reading->unrepeatable ? 0 : files.count;
    provider->stamp = ts_files_stamp(provider->files, provider->file_count);
    return piped <= 1 || TS_FAIL(error, "only one file can come from standard input");
}

static bool reopen(void *context, ts_arena *arena, const char *dropped, ts_provider *fresh,
                   ts_error *error);

// Those of the machine's scheduler, other than the command line's own. A name that ends in a dash
// needs a number, and can only be typed.
static cli_texts list_policies(const view_reading *reading) {
    const char *const *names = ts_scheduler_of(reading->cli.machine.fabric)->policies;
    cli_texts policies = {0};
    for (uint32_t i = 0; names ? names[i] : cli_policy_names(i); i++) {
        const char *name = names ? names[i] : cli_policy_names(i);
        bool own = reading->sources[0].kind == TS_SOURCE_POLICY &&
                   strcmp(reading->sources[0].name, name) == 0;
        if (!own && name[strlen(name) - 1] != '-') {
            *TS_PUSH(reading->cli.arena, &policies) = name;
        }
    }
    return policies;
}

static void describe(view_reading *reading, ts_provider *provider) {
    ts_arena *arena = reading->cli.arena;
    uint32_t *numbers = TS_NEW(arena, uint32_t, reading->entries.count);
    for (uint32_t i = 0; i < reading->entries.count; i++) {
        numbers[i] = reading->entries.items[i].phase.number;
    }
    cli_texts policies = list_policies(reading);
    provider->may_fail =
        reading->payload || reading->cli.source.max_row_bytes > 0 || reading->cli.source.proven;
    for (uint32_t pane = 0; pane < reading->source_count; pane++) {
        provider->names[pane] = reading->names[pane];
        provider->may_fail |=
            reading->sources[pane].kind != TS_SOURCE_POLICY || reading->sources[pane].library;
    }
    provider->title = ts_short_name(reading->files.capture);
    provider->pane_count = reading->source_count;
    provider->phase_count = reading->entries.count;
    provider->phase_numbers = numbers;
    provider->some_phases = !ts_selection_is_all(&reading->cli.read.phases);
    provider->policy_count = policies.count;
    provider->policies = policies.items;
    provider->threads = reading->cli.threads;
    const ts_listener *listener = ts_arena_listener(reading->command->arena);
    reading->listener = listener ? *listener : (ts_listener){0};
    if (reading->options->timeline.interactive) {
        reading->listener.progress = NULL; // the window shows it
    }
    provider->listener = &reading->listener;
    provider->load = view_load_schedule;
    provider->reopen = reopen;
    provider->context = reading;
}

static void release_reading(void *resource) {
    view_reading *reading = resource;
    ts_arena_free(reading->kept_arena);
    pthread_mutex_destroy(&reading->lock);
}

static const char *copy_of(ts_arena *arena, const char *text) {
    return text ? ts_format(arena, "%s", text) : NULL;
}

static bool read_files(const cli_context *cli, const view_options *options, view_files files,
                       ts_arena *arena, ts_provider *provider, ts_error *error) {
    view_reading *reading = TS_NEW(arena, view_reading, 1);
    reading->command = cli;
    reading->options = options;
    reading->files = (view_files){copy_of(arena, files.capture), copy_of(arena, files.schedule),
                                  copy_of(arena, files.samples), files.other_capture};
    reading->cli = *cli;
    reading->cli.arena = arena;
    reading->cli.paths = (cli_texts){0};
    reading->cli.read = files.other_capture ? (ts_read_options){0} : cli->read;
    pthread_mutex_init(&reading->lock, NULL);
    ts_arena_defer(arena, release_reading, reading);
    reading->kept_arena = ts_arena_new();
    if (!reading->kept_arena) {
        ts_arena_exhausted(arena);
    }
    *provider = (ts_provider){0};
    payload_settings settings = {.samples = reading->files.samples,
                                 .image = files.other_capture ? NULL : options->image};
    payload_run payload;
    if (!cli_choose_machine(&reading->cli, error) || !choose_sources(reading, error)) {
        return false;
    }
    if (!list_files(reading, provider, error) ||
        !payload_open(&reading->cli, &settings, &payload, error) ||
        !read_phases(reading, &payload, error)) {
        return false;
    }
    reading->payload = payload.payload;
    describe(reading, provider);
    return true;
}

// A dropped file is tried as a capture, as a schedule and as samples, in that order.
static bool reopen(void *context, ts_arena *arena, const char *dropped, ts_provider *fresh,
                   ts_error *error) {
    const view_reading *old = context;
    view_files tries[] = {{.capture = dropped, .other_capture = true}, old->files, old->files};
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
    view_files files = {.capture = cli->operands.items[0], .samples = options->samples};
    return read_files(cli, options, files, arena, provider, error);
}
