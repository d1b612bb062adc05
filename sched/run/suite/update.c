#include "sched/run/suite/suite.h"

#include "sim/base/path.h"
#include "sim/payload/samples.h"

#include <inttypes.h>
#include <string.h>

// A samples file, which several cases may share.
typedef struct {
    const ts_case *first;
    ts_read_options read; // with the phases of them all
    ts_output *output;
} golden;

typedef TS_VECTOR(golden) goldens;

static bool same_path(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool can_share(const ts_case *a, const ts_case *b) {
    return same_path(a->capture, b->capture) && same_path(a->image, b->image) &&
           a->sample_count == b->sample_count;
}

static golden *golden_for(ts_arena *arena, goldens *files, const ts_case *entry) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (same_path(files->items[i].first->samples, entry->samples)) {
            return &files->items[i];
        }
    }
    golden *file = TS_PUSH(arena, files);
    *file = (golden){.first = entry, .read.tile_count = entry->read.tile_count};
    return file;
}

static void add_phases(ts_arena *arena, golden *file, const ts_case *entry) {
    ts_selection *phases = &file->read.phases;
    const ts_selection *more = &entry->read.phases;
    if (ts_selection_is_all(more) || (entry != file->first && ts_selection_is_all(phases))) {
        *phases = (ts_selection){0};
        return;
    }
    for (uint32_t i = 0; i < more->ranges.count; i++) {
        ts_selection_add(arena, phases, more->ranges.items[i].first, more->ranges.items[i].last);
    }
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
                           "image or sample_count; give each its own samples",
                           suite->path, file->first->line, entry->line, entry->samples);
        }
        add_phases(arena, file, entry);
    }
    return true;
}

// A slip in the samples column must not cost the user a capture or a schedule.
static bool check_is_no_input(const ts_suite *suite, const char *path, ts_error *error) {
    bool is_input = ts_same_file(path, suite->path);
    for (const ts_case *entry = suite->cases; entry < suite->cases + suite->case_count; entry++) {
        is_input =
            is_input || ts_same_file(path, entry->capture) || ts_same_file(path, entry->image) ||
            (entry->source.kind != TS_SOURCE_POLICY && ts_same_file(path, entry->source.name));
    }
    return !is_input || TS_FAIL(error, "%s is also an input, so it cannot hold samples", path);
}

static bool write_golden(ts_arena *arena, const ts_machine *machine, const golden *file,
                         ts_error *error) {
    const ts_case *entry = file->first;
    ts_image image;
    ts_sample_options options = {.count = entry->sample_count,
                                 .image = entry->image ? &image : NULL};
    ts_capture_reader *reader = NULL;
    if ((entry->image && !ts_image_read(arena, machine, entry->image, &image, error)) ||
        !ts_capture_open(arena, machine, entry->capture, &file->read, &reader, error)) {
        return false;
    }
    ts_samples_write_header(file->output);
    ts_next next = TS_NEXT_ITEM;
    while (next == TS_NEXT_ITEM) {
        ts_arena *phase_arena = ts_arena_child(arena);
        ts_phase phase;
        next = ts_capture_next(reader, phase_arena, &phase, error);
        if (next == TS_NEXT_ITEM) {
            ts_samples samples = ts_samples_make(phase_arena, machine, &phase, &options);
            ts_samples_write(file->output, &samples);
        }
        ts_arena_free(phase_arena);
    }
    return next == TS_NEXT_END && ts_output_finish(file->output, error);
}

bool ts_suite_update_samples(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                             uint32_t *files_written, ts_error *error) {
    ts_arena *outputs = ts_arena_child(arena);
    goldens files = {0};
    bool written = find_goldens(outputs, suite, &files, error);
    for (uint32_t i = 0; written && i < files.count; i++) {
        golden *file = &files.items[i];
        ts_arena *inputs = ts_arena_child(outputs);
        written = (check_is_no_input(suite, file->first->samples, error) &&
                   ts_output_open(outputs, file->first->samples, &file->output, error) &&
                   write_golden(inputs, machine, file, error)) ||
                  TS_FAIL_AT(error, "%s: line %" PRIu64, suite->path, file->first->line);
        ts_arena_free(inputs);
    }
    for (uint32_t i = 0; written && i < files.count; i++) {
        written = ts_output_commit(files.items[i].output, error);
    }
    *files_written = files.count;
    ts_arena_free(outputs);
    return written;
}

// Returns how many ceilings it changed.
static uint32_t write_case(ts_csv_writer *csv, const ts_suite *suite, const ts_case *entry,
                           const ts_case_result *result) {
    uint32_t changed = 0;
    for (uint32_t column = 0; column < suite->column_count; column++) {
        uint32_t ceiling = 0;
        while (ceiling < TS_CEILINGS && suite->ceiling_columns[ceiling] != column) {
            ceiling++;
        }
        if (ceiling == TS_CEILINGS || result->outcome != TS_CASE_PASSED) {
            ts_csv_put_text(csv, entry->cells[column]);
            continue;
        }
        ts_csv_put_number(csv, result->figures[ceiling]);
        changed += result->figures[ceiling] != entry->ceilings[ceiling];
    }
    ts_csv_end_row(csv);
    return changed;
}

bool ts_suite_update_ceilings(ts_arena *arena, const ts_suite *suite, const ts_case_result *results,
                              uint32_t *changed, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_csv_writer csv = {0};
    *changed = 0;
    bool written = ts_output_open(scratch, suite->path, &csv.output, error);
    if (written) {
        ts_output_text(csv.output, suite->title);
        for (uint32_t column = 0; column < suite->column_count; column++) {
            ts_csv_put_text(&csv, suite->headings[column]);
        }
        ts_csv_end_row(&csv);
        for (uint32_t i = 0; i < suite->case_count; i++) {
            *changed += write_case(&csv, suite, &suite->cases[i], &results[i]);
        }
        written = *changed == 0 || ts_output_commit(csv.output, error);
    }
    ts_arena_free(scratch);
    return written;
}
