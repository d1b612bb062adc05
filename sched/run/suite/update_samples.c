// Writes a suite's golden samples from what its captures mean.
#include "sched/run/suite/suite.h"

#include "sched/run/suite/group.h"
#include "sim/base/listener.h"
#include "sim/base/path.h"
#include "sim/payload/samples.h"

#include <inttypes.h>
#include <string.h>

// A samples file, which several cases may share.
typedef struct {
    const ts_case *first;
    ts_selection phases; // of them all
    ts_sample_options options;
    ts_output *output;
    bool has_phases;
} golden;

typedef TS_VECTOR(golden) goldens;

static bool same_path(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// A phase means the same on every machine, so cases on several may share their samples.
static bool can_share(const ts_case *a, const ts_case *b) {
    return same_path(a->capture, b->capture) && same_path(a->image, b->image) &&
           a->sample_count == b->sample_count && a->read.scale_bytes == b->read.scale_bytes;
}

static golden *golden_for(ts_arena *arena, goldens *files, const ts_case *entry) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (same_path(files->items[i].first->samples, entry->samples)) {
            return &files->items[i];
        }
    }
    golden *file = TS_PUSH(arena, files);
    *file = (golden){.first = entry, .options.count = entry->sample_count};
    return file;
}

static bool find_goldens(ts_arena *arena, const ts_suite *suite, goldens *files, ts_error *error) {
    for (const ts_case *entry = suite->cases; entry < suite->cases + suite->case_count; entry++) {
        if (!entry->samples) {
            continue;
        }
        golden *file = golden_for(arena, files, entry);
        if (!can_share(file->first, entry)) {
            return TS_FAIL(error,
                           "%s: lines %" PRIu64 " and %" PRIu64 " share %s, but differ in capture, "
                           "image, sample_count or scale_bytes; give each its own samples",
                           suite->path, file->first->line, entry->line, entry->samples);
        }
        ts_select_case_phases(arena, &file->phases, entry, entry == file->first);
    }
    return true;
}

// A slip in the samples column must not cost the user a capture or a schedule.
static bool check_is_no_input(const ts_suite *suite, const char *path, ts_error *error) {
    bool is_input = ts_same_file(path, suite->path);
    for (const ts_case *entry = suite->cases; entry < suite->cases + suite->case_count; entry++) {
        const char *inputs[TS_CASE_INPUTS];
        ts_case_inputs(entry, inputs);
        for (uint32_t i = 0; i < TS_CASE_INPUTS; i++) {
            is_input = is_input || (inputs[i] && ts_same_file(path, inputs[i]));
        }
    }
    return !is_input || TS_FAIL(error, "%s is also an input, so it cannot hold samples", path);
}

static bool fail_at(const ts_suite *suite, const golden *file, ts_error *error) {
    return TS_FAIL_AT(error, "%s: line %" PRIu64, suite->path, file->first->line);
}

static bool read_image(ts_arena *arena, const ts_machine *machine, golden *file, ts_error *error) {
    if (!file->first->image) {
        return true;
    }
    ts_image *image = TS_NEW(arena, ts_image, 1);
    file->options.image = image;
    return ts_image_read(arena, machine, file->first->image, image, error);
}

static bool sample_phases(ts_arena *arena, ts_group_capture *capture, golden *files,
                          const ts_case_group *group, ts_error *error) {
    ts_next next = TS_NEXT_ITEM;
    while (next == TS_NEXT_ITEM) {
        ts_arena *phase_arena = ts_arena_child(arena);
        ts_phase phase;
        next = ts_capture_next(capture->reader, phase_arena, &phase, error);
        for (uint32_t i = 0; next == TS_NEXT_ITEM && i < group->count; i++) {
            golden *file = &files[group->cases[i]];
            if (ts_selection_has(&file->phases, phase.number)) {
                ts_samples samples =
                    ts_samples_make(phase_arena, &capture->machine, &phase, &file->options);
                ts_samples_write(file->output, &samples);
                file->has_phases = true;
            }
        }
        ts_arena_free(phase_arena);
        ts_report_progress(arena, "writing samples", ts_capture_fraction(capture->reader));
    }
    return next == TS_NEXT_END;
}

// The group's indices are those of `files`.
static bool write_group(ts_arena *arena, const ts_case_group *group, golden *files,
                        ts_error *error) {
    ts_group_capture *capture = TS_NEW(arena, ts_group_capture, 1);
    if (!ts_group_open(arena, group, capture, error)) {
        return fail_at(group->suite, &files[group->cases[0]], error);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        golden *file = &files[group->cases[i]];
        ts_samples_write_header(file->output);
        if (!read_image(arena, &capture->machine, file, error)) {
            return fail_at(group->suite, file, error);
        }
    }
    if (!sample_phases(arena, capture, files, group, error)) {
        return fail_at(group->suite, &files[group->cases[0]], error);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        const golden *file = &files[group->cases[i]];
        if (!(file->has_phases ? ts_output_finish(file->output, error)
                               : TS_FAIL(error, "%s has none of its phases", capture->name))) {
            return fail_at(group->suite, file, error);
        }
    }
    return true;
}

// Groups the files as cases are grouped, by way of a suite that has a case for each.
static ts_case_groups group_goldens(ts_arena *arena, const ts_machine *machine,
                                    const ts_suite *suite, const goldens *files) {
    ts_case *cases = TS_NEW(arena, ts_case, files->count);
    for (uint32_t i = 0; i < files->count; i++) {
        cases[i] = *files->items[i].first;
        cases[i].read.phases = files->items[i].phases;
    }
    ts_suite *by_file = TS_COPY(arena, ts_suite, suite, 1);
    by_file->cases = cases;
    by_file->case_count = files->count;
    return ts_suite_groups(arena, machine, by_file);
}

bool ts_suite_update_samples(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                             uint32_t *files_written, ts_error *error) {
    ts_arena *outputs = ts_arena_child(arena);
    goldens files = {0};
    bool written = find_goldens(outputs, suite, &files, error);
    for (uint32_t i = 0; written && i < files.count; i++) {
        golden *file = &files.items[i];
        written = (check_is_no_input(suite, file->first->samples, error) &&
                   ts_output_open(outputs, file->first->samples, &file->output, error)) ||
                  fail_at(suite, file, error);
    }
    ts_case_groups groups = group_goldens(outputs, machine, suite, &files);
    for (uint32_t i = 0; written && files.items && i < groups.count; i++) {
        ts_arena *inputs = ts_arena_child(outputs);
        written = write_group(inputs, &groups.items[i], files.items, error);
        ts_arena_free(inputs);
    }
    for (uint32_t i = 0; written && i < files.count; i++) {
        written = ts_output_commit(files.items[i].output, error);
    }
    *files_written = files.count;
    ts_arena_free(outputs);
    return written;
}
