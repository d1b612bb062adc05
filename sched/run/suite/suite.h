// Regression suites: a CSV file of cases, each a capture with a schedule and what it must reach.
#ifndef TS_SCHED_RUN_SUITE_SUITE_H
#define TS_SCHED_RUN_SUITE_SUITE_H

#include "sched/run/source.h"

typedef enum {
    TS_CEILING_CYCLES,    // summed over a case's phases
    TS_CEILING_ROW_BYTES, // of its largest row
} ts_ceiling;

enum {
    TS_CEILINGS = TS_CEILING_ROW_BYTES + 1
};

typedef struct {
    const char *name;
    uint64_t line;
    // Paths that work from the current folder. The last two may be NULL.
    const char *capture, *samples, *image;
    ts_read_options read;
    ts_source source;
    uint32_t sample_count;          // for new goldens; 0 for the default
    uint64_t ceilings[TS_CEILINGS]; // UINT64_MAX for none
    const char *const *cells;       // the whole line, for rewriting it
} ts_case;

typedef struct {
    const char *path;
    uint32_t case_count; // at least 1
    const ts_case *cases;

    const char *title; // the lines above the header
    uint32_t column_count;
    const char *const *headings;
    uint32_t ceiling_columns[TS_CEILINGS]; // or TS_NONE
} ts_suite;

TS_API bool ts_suite_read(ts_arena *arena, const char *path, ts_suite *suite, ts_error *error);

typedef enum {
    TS_CASE_PASSED,
    TS_CASE_FAILED,
    TS_CASE_ERROR, // its input is bad
} ts_outcome;

TS_API const char *ts_outcome_name(ts_outcome outcome); // "pass", "fail" or "error"

typedef struct {
    ts_outcome outcome;
    const char *reason;    // one line; empty for a pass
    const char *diagnosis; // of the first phase that does not pass, or empty
    ts_rule_set rules;
    uint32_t phases;
    uint64_t figures[TS_CEILINGS];
    uint64_t total_row_bytes, words_checked, samples_checked;
    double ms;
} ts_case_result;

typedef struct {
    uint32_t threads; // 0 for all cores
    bool strict, ignore_ceilings;
    // Optional: called for each case in order, on the calling thread.
    void (*report)(void *context, const ts_case *entry, const ts_case_result *result);
    void *context;
} ts_suite_options;

// Fills in a result for each case. A case with bad input does not stop the others.
TS_API bool ts_suite_run(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                         const ts_suite_options *options, ts_case_result *results, ts_error *error);

TS_API uint32_t ts_suite_count(const ts_suite *suite, const ts_case_result *results,
                               ts_outcome outcome);

// Rewrites every samples file from what its capture means: all of them, or none.
TS_API bool ts_suite_update_samples(ts_arena *arena, const ts_machine *machine,
                                    const ts_suite *suite, uint32_t *files_written,
                                    ts_error *error);

// Rewrites the suite with the figures of its passing cases as their ceilings, if any differs.
TS_API bool ts_suite_update_ceilings(ts_arena *arena, const ts_suite *suite,
                                     const ts_case_result *results, uint32_t *changed,
                                     ts_error *error);

TS_API void ts_suite_write_json(ts_arena *arena, ts_output *output, const ts_suite *suite,
                                const ts_case_result *results);
TS_API void ts_suite_write_junit(ts_arena *arena, ts_output *output, const ts_suite *suite,
                                 const ts_case_result *results);

#endif
