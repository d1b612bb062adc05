#include "tools/replay/suite.h"

#include "sched/run/suite/suite.h"
#include "sim/base/text.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDEST_NAME = 48
};

const cli_option suite_options[] = {
    {"suite", 0, "FILE", CLI_TEXT(suite_settings, path),
     .help = "run the cases of a CSV file instead of one capture"},
    {"update", 0, NULL, CLI_FLAG(suite_settings, update),
     .help = "rewrite the suite's golden samples, and the ceilings of the cases that pass"},
    {"results", 0, "FILE", CLI_TEXT(suite_settings, results),
     .help = "write the suite's results as JSON"},
    {"junit", 0, "FILE", CLI_TEXT(suite_settings, junit),
     .help = "write the suite's results as JUnit XML"},
    {0},
};

typedef struct {
    cli_context *cli;
    const suite_settings *settings;
    ts_suite suite;
    ts_case_result *results;
    ts_output *json, *junit;
    ts_csv_writer csv;
    FILE *file;
    int name_width;
    uint32_t done;
} run_state;

static bool is_suite_option(const char *name) {
    for (const cli_option *option = suite_options; option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool suite_check_usage(const cli_context *cli, const suite_settings *settings, ts_error *error) {
    for (uint32_t i = 0; i < cli->given.count; i++) {
        const char *name = cli->given.items[i];
        bool general =
            strcmp(name, "threads") == 0 || strcmp(name, "csv") == 0 || strcmp(name, "strict") == 0;
        if (!settings->path && is_suite_option(name)) {
            return TS_FAIL(error, "--%s goes with --suite FILE", name);
        }
        if (settings->path && !general && !is_suite_option(name)) {
            return TS_FAIL(error, "--%s does not go with --suite: each case has its own settings",
                           name);
        }
    }
    if (settings->path && cli->operands.count > 0) {
        return TS_FAIL(error, "give a capture or --suite, not both");
    }
    return settings->path || cli->operands.count > 0 ||
           TS_FAIL(error, "CAPTURE is missing; see 'tilesim replay --help'");
}

static void write_csv_line(ts_csv_writer *csv, const ts_case *entry, const ts_case_result *result) {
    char rules[TS_RULE_SET_TEXT];
    ts_csv_put_text(csv, entry->name);
    ts_csv_put_text(csv, ts_outcome_name(result->outcome));
    ts_csv_put_text(csv, ts_rule_set_text(result->rules, rules));
    ts_csv_put_number(csv, result->phases);
    ts_csv_put_number(csv, result->figures[TS_CEILING_CYCLES]);
    ts_csv_put_number(csv, result->figures[TS_CEILING_ROW_BYTES]);
    ts_csv_put_number(csv, result->total_row_bytes);
    ts_csv_put_number(csv, result->words_checked);
    ts_csv_put_number(csv, result->samples_checked);
    ts_csv_put_text(csv, result->reason);
    ts_csv_end_row(csv);
}

static void print_line(const run_state *state, const ts_case *entry, const ts_case_result *result) {
    fprintf(state->file, "%-5s  %-*s", ts_outcome_name(result->outcome), state->name_width,
            entry->name);
    if (result->outcome == TS_CASE_PASSED) {
        char rules[TS_RULE_SET_TEXT];
        fprintf(state->file, " %9s cycles, max row %6s bytes, %6s samples%s%s\n",
                TS_THOUSANDS(result->figures[TS_CEILING_CYCLES]),
                TS_THOUSANDS(result->figures[TS_CEILING_ROW_BYTES]),
                TS_THOUSANDS(result->samples_checked), result->rules ? "; untested: " : "",
                ts_rule_set_text(result->rules, rules));
    } else {
        fprintf(state->file, "  %s\n", result->reason);
    }
    fflush(state->file);
}

static void report(void *context, const ts_case *entry, const ts_case_result *result) {
    run_state *state = context;
    cli_progress_clear();
    if (state->cli->csv) {
        write_csv_line(&state->csv, entry, result);
    } else {
        print_line(state, entry, result);
    }
    state->done++;
    cli_progress((double)state->done / state->suite.case_count, "%u of %u cases", state->done,
                 state->suite.case_count);
}

static bool open_output(run_state *state, const char *path, ts_output **output, ts_error *error) {
    if (!path) {
        return true;
    }
    if (ts_path_is_stdout(path)) {
        state->file = stderr;
    }
    return cli_check_output(state->cli, path, error) &&
           ts_output_open(state->cli->arena, path, output, error);
}

static bool prepare(run_state *state, ts_error *error) {
    const suite_settings *settings = state->settings;
    ts_arena *arena = state->cli->arena;
    if (settings->update && strcmp(settings->path, "-") == 0) {
        return TS_FAIL(error, "--update rewrites the suite, so it must be a file");
    }
    if (!ts_suite_read(arena, settings->path, &state->suite, error) ||
        !open_output(state, settings->results, &state->json, error) ||
        !open_output(state, settings->junit, &state->junit, error) ||
        (state->cli->csv && !ts_output_open(arena, "-", &state->csv.output, error))) {
        return false;
    }
    if (state->cli->csv) {
        state->file = stderr;
        ts_csv_put_header(&state->csv, "name,status,rules,phases,cycles,max_row_bytes,"
                                       "total_row_bytes,words_checked,samples_checked,reason");
    }
    state->results = TS_NEW(arena, ts_case_result, state->suite.case_count);
    for (uint32_t i = 0; i < state->suite.case_count; i++) {
        int width = (int)strnlen(state->suite.cases[i].name, WIDEST_NAME);
        state->name_width = TS_MAX(state->name_width, width);
    }
    return true;
}

static bool run_cases(run_state *state, ts_error *error) {
    cli_context *cli = state->cli;
    bool update = state->settings->update;
    ts_suite_options options = {cli->threads, cli->strict, update, report, state};
    uint32_t files = 0;
    uint32_t ceilings = 0;
    if ((update &&
         !ts_suite_update_samples(cli->arena, &cli->machine, &state->suite, &files, error)) ||
        !ts_suite_run(cli->arena, &cli->machine, &state->suite, &options, state->results, error) ||
        (update &&
         !ts_suite_update_ceilings(cli->arena, &state->suite, state->results, &ceilings, error))) {
        return false;
    }
    if (update) {
        cli_note("wrote %u sample file%s, and changed %u ceiling%s", files, ts_plural(files),
                 ceilings, ts_plural(ceilings));
    }
    return true;
}

static bool write_results(const run_state *state, ts_error *error) {
    if (state->json) {
        ts_suite_write_json(state->cli->arena, state->json, &state->suite, state->results);
    }
    if (state->junit) {
        ts_suite_write_junit(state->cli->arena, state->junit, &state->suite, state->results);
    }
    return (!state->csv.output || ts_output_commit(state->csv.output, error)) &&
           (!state->json || ts_output_commit(state->json, error)) &&
           (!state->junit || ts_output_commit(state->junit, error));
}

// Fails if a case had bad input.
static bool conclude(const run_state *state, ts_error *error) {
    const ts_suite *suite = &state->suite;
    cli_progress_clear();
    for (uint32_t i = 0; i < suite->case_count; i++) {
        if (*state->results[i].diagnosis) {
            fprintf(state->file, "\n%s:\n%s", suite->cases[i].name, state->results[i].diagnosis);
        }
    }
    uint32_t passed = ts_suite_count(suite, state->results, TS_CASE_PASSED);
    fprintf(state->file, "\n%u of %u %s.\n", passed, suite->case_count,
            suite->case_count == 1 ? "case passes" : "cases pass");
    state->cli->failed = passed < suite->case_count;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        if (state->results[i].outcome == TS_CASE_ERROR) {
            return TS_FAIL(error, "%s: line %" PRIu64 ": %s", suite->path, suite->cases[i].line,
                           state->results[i].reason);
        }
    }
    return true;
}

bool suite_run(cli_context *cli, const suite_settings *settings, ts_error *error) {
    run_state state = {.cli = cli, .settings = settings, .file = stdout};
    return prepare(&state, error) && run_cases(&state, error) && write_results(&state, error) &&
           conclude(&state, error);
}
