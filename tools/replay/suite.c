#include "tools/replay/suite.h"

#include "sched/run/suite/suite.h"
#include "sim/base/sort.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/cli/text_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDEST_NAME = 48,
    LISTED_SHARES = 3,
    MOST_NOTES = 5,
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
    cli_table table;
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

static bool holds_for_all_cases(const char *name) {
    static const char *const general[] = {"threads", "csv", "strict", "machine"};
    for (size_t i = 0; i < TS_COUNT(general); i++) {
        if (strcmp(general[i], name) == 0) {
            return true;
        }
    }
    return false;
}

bool suite_check_usage(const cli_context *cli, const suite_settings *settings, ts_error *error) {
    for (uint32_t i = 0; i < cli->given.count; i++) {
        const char *name = cli->given.items[i];
        if (!settings->path && is_suite_option(name)) {
            return TS_FAIL(error, "--%s goes with --suite FILE", name);
        }
        if (settings->path && !holds_for_all_cases(name) && !is_suite_option(name)) {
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

static void put_cycles(ts_csv_writer *csv, const ts_case_result *result, ts_ceiling which) {
    if (result->has_cycles) {
        ts_csv_put_number(csv, result->figures[which]);
    } else {
        ts_csv_put_empty(csv);
    }
}

static void write_csv_line(ts_csv_writer *csv, const ts_case *entry, const ts_case_result *result) {
    char rules[TS_RULE_SET_TEXT];
    ts_csv_put_text(csv, entry->name);
    ts_csv_put_text(csv, ts_outcome_name(result->outcome));
    ts_csv_put_text(csv, ts_rule_set_text(result->rules, rules));
    ts_csv_put_number(csv, result->phases);
    put_cycles(csv, result, TS_CEILING_CYCLES);
    ts_csv_put_number(csv, result->figures[TS_CEILING_ROW_BYTES]);
    ts_csv_put_number(csv, result->total_row_bytes);
    ts_csv_put_number(csv, result->words_checked);
    ts_csv_put_number(csv, result->samples_checked);
    ts_csv_put_text(csv, result->reason);
    put_cycles(csv, result, TS_CEILING_TOTAL_CYCLES);
    ts_csv_put_text(csv, result->machine);
    ts_csv_end_row(csv);
}

// Lines are printed as their cases end, so the columns get their widths beforehand.
static cli_table new_table(ts_arena *arena, const ts_suite *suite) {
    uint32_t name_width = 0;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        name_width = TS_MAX(name_width, (uint32_t)strnlen(suite->cases[i].name, WIDEST_NAME));
    }
    const cli_column columns[] = {
        {"status", .left = true},
        {"case", .left = true, .width = name_width},
        {.heading = "program cycles"},
        {.heading = "each phase once"},
        {.heading = "max row"},
        {"samples", .width = 9},
        {"largest shares, or the reason", .left = true},
    };
    return cli_table_new(arena, "", columns, TS_COUNT(columns));
}

// "phase 2: 94%, phase 0: 3%, phase 1: 2%"
static void append_shares(ts_string_builder *text, const ts_case_result *result) {
    uint64_t total = result->figures[TS_CEILING_TOTAL_CYCLES];
    ts_keyed *order = TS_NEW(text->arena, ts_keyed, result->phases);
    for (uint32_t i = 0; i < result->phases; i++) {
        order[i] = (ts_keyed){total - ts_case_phase_total(&result->by_phase[i]), i};
    }
    ts_sort_keyed(text->arena, order, result->phases);
    for (uint32_t i = 0; total > 0 && i < TS_MIN(result->phases, LISTED_SHARES); i++) {
        const ts_case_phase *phase = &result->by_phase[order[i].index];
        ts_append(text, "%sphase %u: %.0f%%", i > 0 ? ", " : "", phase->number,
                  100 * (double)ts_case_phase_total(phase) / (double)total);
    }
}

static void print_line(run_state *state, const ts_case *entry, const ts_case_result *result) {
    cli_table *table = &state->table;
    const uint64_t figures[] = {result->figures[TS_CEILING_TOTAL_CYCLES],
                                result->figures[TS_CEILING_CYCLES],
                                result->figures[TS_CEILING_ROW_BYTES], result->samples_checked};
    cli_cell(table, "%s", ts_outcome_name(result->outcome));
    cli_cell(table, "%s", entry->name);
    for (size_t i = 0; i < TS_COUNT(figures); i++) {
        cli_cell(table, "%s", result->has_cycles ? TS_THOUSANDS(figures[i]) : "-");
    }
    ts_string_builder remark = {.arena = table->arena};
    ts_append(&remark, "%s", result->reason);
    if (result->outcome == TS_CASE_PASSED) {
        char rules[TS_RULE_SET_TEXT];
        append_shares(&remark, result);
        ts_append(&remark, "%s%s", result->rules ? "; untested: " : "",
                  ts_rule_set_text(result->rules, rules));
    }
    cli_cell(table, "%s%s", ts_built(&remark), result->modelled ? " (modelled)" : "");
    cli_table_print(table, state->file);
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

// An output may no more replace a file that the suite names than one on the command line.
static void protect_named_files(cli_context *cli, const ts_suite *suite) {
    for (const ts_case *entry = suite->cases; entry < suite->cases + suite->case_count; entry++) {
        const char *paths[TS_CASE_INPUTS + 1] = {[TS_CASE_INPUTS] = entry->samples};
        ts_case_inputs(entry, paths);
        for (size_t i = 0; i < TS_COUNT(paths); i++) {
            if (paths[i]) {
                *TS_PUSH(cli->arena, &cli->paths) = paths[i];
            }
        }
    }
}

static bool prepare(run_state *state, ts_error *error) {
    const suite_settings *settings = state->settings;
    ts_arena *arena = state->cli->arena;
    if (settings->update && strcmp(settings->path, "-") == 0) {
        return TS_FAIL(error, "--update rewrites the suite, so it must be a file");
    }
    if (!ts_suite_read(arena, settings->path, &state->suite, error)) {
        return false;
    }
    state->suite.force_machine = cli_given(state->cli, "machine");
    protect_named_files(state->cli, &state->suite);
    if (!open_output(state, settings->results, &state->json, error) ||
        !open_output(state, settings->junit, &state->junit, error) ||
        (state->cli->csv && !ts_output_open(arena, "-", &state->csv.output, error))) {
        return false;
    }
    if (state->cli->csv) {
        state->file = stderr;
        ts_csv_put_header(&state->csv, "name,status,rules,phases,cycles,max_row_bytes,"
                                       "total_row_bytes,words_checked,samples_checked,reason,"
                                       "total_cycles,machine");
    }
    state->results = TS_NEW(arena, ts_case_result, state->suite.case_count);
    state->table = new_table(arena, &state->suite);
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

static void print_notes(const run_state *state) {
    const ts_suite *suite = &state->suite;
    uint32_t count = 0;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        if (*state->results[i].note && count++ < MOST_NOTES) {
            cli_note("%s: line %" PRIu64 ": %s", suite->path, suite->cases[i].line,
                     state->results[i].note);
        }
    }
    if (count > MOST_NOTES) {
        cli_note("%s: and likewise %u more", suite->path, count - MOST_NOTES);
    }
}

// Fails if a case had bad input.
static bool conclude(const run_state *state, ts_error *error) {
    const ts_suite *suite = &state->suite;
    cli_progress_clear();
    print_notes(state);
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
