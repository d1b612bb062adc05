// Regression suites: a CSV file of cases, each a capture with a schedule and what it must reach.
#ifndef TS_SCHED_RUN_SUITE_SUITE_H
#define TS_SCHED_RUN_SUITE_SUITE_H

#include "sched/run/source.h"

typedef enum {
    TS_CEILING_CYCLES,       // of one iteration of each of a case's phases, summed
    TS_CEILING_ROW_BYTES,    // of its largest row
    TS_CEILING_TOTAL_CYCLES, // program cycles: each phase's cycles times its iterations, summed
} ts_ceiling;

enum {
    TS_CEILINGS = TS_CEILING_TOTAL_CYCLES + 1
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
    const char *const *cells;       // the whole line
    const ts_machine *machine;      // NULL for the suite's default
    const char *machine_file;       // that it was read from, or NULL
} ts_case;

typedef struct {
    const char *path;
    uint32_t case_count; // at least 1
    const ts_case *cases;

    const char *title; // the lines above the header
    uint32_t column_count;
    const char *const *headings;
    uint32_t ceiling_columns[TS_CEILINGS]; // or TS_NONE

    // The file as it was read, for changing single cells.
    ts_bytes text;
    uint64_t header_line;
    char separator;

    // For the caller to set: the default machine also holds for inputs that describe their own.
    bool force_machine;
} ts_suite;

TS_API bool ts_suite_read(ts_arena *arena, const char *path, ts_suite *suite, ts_error *error);

enum {
    TS_CASE_INPUTS = 5
};

// The files that a case reads, apart from its samples. Those that it lacks are NULL.
void ts_case_inputs(const ts_case *entry, const char *paths[TS_CASE_INPUTS]);

typedef enum {
    TS_CASE_PASSED,
    TS_CASE_FAILED,
    TS_CASE_ERROR, // its input is bad
} ts_outcome;

TS_API const char *ts_outcome_name(ts_outcome outcome); // "pass", "fail" or "error"

// What a case makes of one of its phases.
typedef struct {
    uint32_t number;
    ts_status status;
    uint32_t cycles; // of one iteration; they mean nothing if the phase failed
    uint32_t iterations;
    ts_row_sizes sizes;
} ts_case_phase;

static inline uint64_t ts_case_phase_total(const ts_case_phase *phase) {
    return (uint64_t)phase->cycles * phase->iterations;
}

typedef struct {
    ts_outcome outcome;
    const char *reason;    // one line; empty for a pass
    const char *diagnosis; // of the first phase that does not pass, or empty
    ts_rule_set rules;
    uint32_t phases;
    uint64_t figures[TS_CEILINGS];
    uint64_t total_row_bytes, words_checked, samples_checked;
    double ms;
    const ts_case_phase *by_phase; // `phases` of them, in the capture's order
    bool has_cycles;               // false after an error or a failed phase: the sums are partial
    bool modelled;                 // the cycles rest on settings, not on exact rules
    const char *machine;           // the spec of the one that it ran on; empty after an error
    const char *note;              // on a ceiling that guards less than it seems to, or empty
} ts_case_result;

static inline bool ts_case_has_figure(const ts_case_result *result, ts_ceiling which) {
    return result->has_cycles || which == TS_CEILING_ROW_BYTES;
}

typedef struct {
    uint32_t threads; // 0 for all cores
    bool strict, ignore_ceilings;
    // Optional: called for each case in order, on the calling thread.
    void (*report)(void *context, const ts_case *entry, const ts_case_result *result);
    void *context;
} ts_suite_options;

// Fills in a result for each case. A case with bad input does not stop the others. `machine` is for
// the cases that name none.
TS_API bool ts_suite_run(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                         const ts_suite_options *options, ts_case_result *results, ts_error *error);

TS_API uint32_t ts_suite_count(const ts_suite *suite, const ts_case_result *results,
                               ts_outcome outcome);

// Rewrites every samples file from what its capture means: all of them, or none.
TS_API bool ts_suite_update_samples(ts_arena *arena, const ts_machine *machine,
                                    const ts_suite *suite, uint32_t *files_written,
                                    ts_error *error);

// Sets the ceilings of the passing cases to their figures, and adds the column max_total_cycles if
// the file lacks it. All other text stays as it is.
TS_API bool ts_suite_update_ceilings(ts_arena *arena, const ts_suite *suite,
                                     const ts_case_result *results, uint32_t *changed,
                                     ts_error *error);

#define TS_SUITE_RESULTS_FORMAT "tilesim-suite-results"

TS_API void ts_suite_write_json(ts_arena *arena, ts_output *output, const ts_suite *suite,
                                const ts_case_result *results);
TS_API void ts_suite_write_junit(ts_arena *arena, ts_output *output, const ts_suite *suite,
                                 const ts_case_result *results);

#endif
