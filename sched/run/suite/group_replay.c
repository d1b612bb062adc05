// Each phase is read once, and makes a job for each case of the group that selects it.
#include "sched/run/suite/group.h"

#include "sim/base/clock.h"
#include "sim/base/listener.h"
#include "sim/base/pipeline.h"
#include "sim/machine/spec.h"
#include "sim/payload/samples.h"

#include <string.h>

enum {
    MOST_OPEN_FILES = 64 // of schedules, samples and images, for one group
};

// A source of schedules. Cases that name the same file share one.
typedef struct {
    ts_read_options read; // with the phases of those cases
    ts_source_reader *reader;
    const ts_recipe *recipe; // for the phase that is being handed out, once a case has asked
} shared_source;

typedef struct {
    const ts_case *entry;
    ts_case_result *result;
    shared_source *source;
    ts_payload payload;
    TS_VECTOR(ts_case_phase) phases;
} member;

typedef struct {
    ts_arena *arena;
    bool strict;
    ts_group_capture capture;
    uint32_t count, open_files;
    member *members;

    // The phase that is being handed out, and the next member that selects it.
    ts_arena *phase_arena;
    ts_phase *phase;
    uint32_t next;
} group_run;

typedef struct {
    member *owner;
    const ts_phase *phase;
    const ts_recipe *recipe;
    ts_arena *phase_arena; // set in a phase's last job, which frees it
    double fraction, ms;
    ts_result result;
} phase_job;

static bool same_path(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool same_file_source(const ts_source *a, const ts_source *b) {
    return a->kind != TS_SOURCE_POLICY && a->kind == b->kind && a->widths == b->widths &&
           a->relocate == b->relocate && a->policy.proven == b->policy.proven &&
           same_path(a->name, b->name);
}

static bool count_file(group_run *run, ts_error *error) {
    return ++run->open_files <= MOST_OPEN_FILES || TS_FAIL(error, "too many files at once");
}

// Takes over what an earlier member has of the same files.
static void share_files(group_run *run, member *joining) {
    const ts_case *entry = joining->entry;
    for (const member *other = run->members; other < joining; other++) {
        if (same_file_source(&entry->source, &other->entry->source)) {
            joining->source = other->source;
        }
        if (same_path(entry->samples, other->entry->samples)) {
            joining->payload.samples = other->payload.samples;
        }
        if (same_path(entry->image, other->entry->image)) {
            joining->payload.image = other->payload.image;
        }
    }
    bool first = joining->source == NULL;
    if (first) {
        joining->source = TS_NEW(run->arena, shared_source, 1);
        joining->source->read.tile_count = entry->read.tile_count;
    }
    ts_select_case_phases(run->arena, &joining->source->read.phases, entry, first);
}

static bool read_payload(group_run *run, member *joining, ts_error *error) {
    const ts_case *entry = joining->entry;
    const ts_machine *machine = &run->capture.machine;
    if (entry->samples && !joining->payload.samples) {
        ts_samples *samples = TS_NEW(run->arena, ts_samples, 1);
        joining->payload.samples = samples;
        if (!count_file(run, error) ||
            !ts_samples_read(run->arena, machine, entry->samples, samples, error)) {
            return false;
        }
    }
    if (entry->image && !joining->payload.image) {
        ts_image *image = TS_NEW(run->arena, ts_image, 1);
        joining->payload.image = image;
        return count_file(run, error) &&
               ts_image_read(run->arena, machine, entry->image, image, error);
    }
    return true;
}

static bool open_files(group_run *run, ts_error *error) {
    uint32_t count = run->count;
    member *members = run->members;
    for (uint32_t i = 0; i < count; i++) {
        share_files(run, &members[i]);
        if (!read_payload(run, &members[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        member *each = &members[i];
        const ts_source *source = &each->entry->source;
        if (!each->source->reader &&
            !((source->kind == TS_SOURCE_POLICY || count_file(run, error)) &&
              ts_source_open(run->arena, &run->capture.machine, source, &each->source->read,
                             &each->source->reader, error))) {
            return false;
        }
    }
    return true;
}

static uint32_t next_selecting(const group_run *run, uint32_t from) {
    while (from < run->count &&
           !ts_selection_has(&run->members[from].entry->read.phases, run->phase->number)) {
        from++;
    }
    return from;
}

static ts_next read_phase(group_run *run, ts_error *error) {
    run->phase_arena = ts_arena_child(run->arena);
    run->phase = TS_NEW(run->phase_arena, ts_phase, 1);
    for (uint32_t i = 0; i < run->count; i++) {
        run->members[i].source->recipe = NULL;
    }
    ts_next next = ts_capture_next(run->capture.reader, run->phase_arena, run->phase, error);
    run->next = next == TS_NEXT_ITEM ? next_selecting(run, 0) : run->count;
    return next;
}

static ts_next start_job(void *context, ts_arena *arena, void **item, ts_error *error) {
    group_run *run = context;
    while (run->next == run->count) {
        ts_next next = read_phase(run, error);
        if (next != TS_NEXT_ITEM) {
            return next;
        }
    }
    member *owner = &run->members[run->next];
    if (!owner->source->recipe) {
        ts_recipe *recipe = TS_NEW(run->phase_arena, ts_recipe, 1);
        owner->source->recipe = recipe;
        if (!ts_source_recipe(owner->source->reader, run->phase_arena, run->phase, recipe, error)) {
            return TS_NEXT_ERROR;
        }
    }
    run->next = next_selecting(run, run->next + 1);
    phase_job *job = *item = TS_NEW(arena, phase_job, 1);
    *job = (phase_job){owner, run->phase, owner->source->recipe,
                       .phase_arena = run->next == run->count ? run->phase_arena : NULL,
                       .fraction = ts_capture_fraction(run->capture.reader)};
    return TS_NEXT_ITEM;
}

static bool run_job(void *context, ts_arena *arena, void *item, ts_error *error) {
    const group_run *run = context;
    phase_job *job = item;
    const ts_payload *payload = &job->owner->payload;
    ts_run_options options = {.payload = payload->samples || payload->image ? payload : NULL,
                              .skip_bound = true,
                              .causes = true};
    double start = ts_clock_ms();
    bool ran = ts_run_phase(arena, &run->capture.machine, job->phase, job->recipe, &options,
                            &job->result, error);
    job->ms = ts_clock_ms() - start;
    return ran || (!job->recipe->file && TS_FAIL_AT(error, "%s", run->capture.name));
}

static void add_figures(ts_case_result *result, const ts_case_phase *phase, const phase_job *job) {
    const ts_verdict *verdict = &job->result.verdict;
    result->phases++;
    result->rules |= verdict->rules;
    result->has_cycles &= phase->status != TS_FAILED;
    result->modelled |= verdict->modelled;
    result->figures[TS_CEILING_CYCLES] += phase->cycles;
    result->figures[TS_CEILING_TOTAL_CYCLES] += ts_case_phase_total(phase);
    result->figures[TS_CEILING_ROW_BYTES] =
        TS_MAX(result->figures[TS_CEILING_ROW_BYTES], phase->sizes.max_row_bytes);
    result->total_row_bytes += phase->sizes.total_row_bytes;
    result->words_checked += verdict->words_checked;
    result->samples_checked += job->result.payload.samples_checked;
    result->ms += job->ms;
}

// It allocates only in the job's arena and in the pipeline's, whose guards stop the workers.
static bool end_job(void *context, ts_arena *arena, void *item, ts_error *error) {
    (void)error;
    const group_run *run = context;
    const phase_job *job = item;
    const ts_verdict *verdict = &job->result.verdict;
    ts_case_result *result = job->owner->result;
    ts_case_phase phase = {job->phase->number, verdict->status, verdict->cycles,
                           job->phase->iterations, job->result.sizes};
    *TS_PUSH(run->arena, &job->owner->phases) = phase;
    result->by_phase = job->owner->phases.items;
    add_figures(result, &phase, job);
    if (result->outcome == TS_CASE_PASSED && !ts_status_passes(verdict->status, run->strict)) {
        char rules[TS_RULE_SET_TEXT];
        result->outcome = TS_CASE_FAILED;
        result->reason = ts_format(run->arena, "phase %u breaks %s", phase.number,
                                   ts_rule_set_text(verdict->rules, rules));
        result->diagnosis =
            ts_format(run->arena, "%s",
                      ts_result_diagnosis(arena, &run->capture.machine, job->phase, &job->result));
    }
    ts_arena_free(job->phase_arena);
    ts_report_progress(run->arena, "running the suite", job->fraction);
    return true;
}

// The reader has seen only the selections of all cases together, in which a gap may be hidden.
static bool check_has_phases(const member *each, ts_error *error) {
    const ts_selection *selected = &each->entry->read.phases;
    for (uint32_t r = 0; r < selected->ranges.count; r++) {
        ts_range range = selected->ranges.items[r];
        uint32_t i = 0;
        while (i < each->phases.count && (each->phases.items[i].number < range.first ||
                                          each->phases.items[i].number > range.last)) {
            i++;
        }
        if (i == each->phases.count) {
            return TS_FAIL(error, "%s: there is no phase %u", each->entry->capture, range.first);
        }
    }
    return true;
}

static bool finish_member(const member *each, ts_error *error) {
    ts_source_reader *reader = each->source->reader;
    each->source->reader = NULL;
    if ((reader && !ts_source_finish(reader, error)) || !check_has_phases(each, error)) {
        return false;
    }
    const char *samples = each->entry->samples;
    return !samples || each->result->samples_checked > 0 ||
           each->result->outcome != TS_CASE_PASSED ||
           TS_FAIL(error, "%s: there are no samples for the case's phases", samples);
}

bool ts_group_replay(ts_arena *arena, const ts_case_group *group, uint32_t threads, bool strict,
                     ts_case_result *results, ts_error *error) {
    group_run *run = TS_NEW(arena, group_run, 1);
    run->arena = arena;
    run->strict = strict;
    run->count = run->next = group->count;
    run->members = TS_NEW(arena, member, group->count);
    if (!ts_group_open(arena, group, &run->capture, error)) {
        return false;
    }
    const char *machine = ts_machine_spec(arena, &run->capture.machine);
    for (uint32_t i = 0; i < group->count; i++) {
        results[i] = (ts_case_result){
            .reason = "", .diagnosis = "", .has_cycles = true, .machine = machine, .note = ""};
        run->members[i] = (member){.entry = ts_group_case(group, i), .result = &results[i]};
    }
    ts_pipeline pipeline = {.threads = threads,
                            .context = run,
                            .produce = start_job,
                            .work = run_job,
                            .consume = end_job};
    bool replayed = open_files(run, error) && ts_pipeline_run(arena, &pipeline, error);
    for (uint32_t i = 0; replayed && i < group->count; i++) {
        replayed = finish_member(&run->members[i], error);
    }
    return replayed;
}
