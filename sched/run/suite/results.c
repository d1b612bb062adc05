// A suite's results for other programs: JSON, and JUnit XML for CI servers.
#include "sched/run/suite/suite.h"

#include "sim/base/text.h"
#include "sim/io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *figure, *ceiling;
} keys[TS_CEILINGS] = {
    [TS_CEILING_CYCLES] = {"cycles", "cycles_ceiling"},
    [TS_CEILING_ROW_BYTES] = {"max_row_bytes", "max_row_bytes_ceiling"},
    [TS_CEILING_TOTAL_CYCLES] = {"total_cycles", "total_cycles_ceiling"},
};

const char *ts_outcome_name(ts_outcome outcome) {
    switch (outcome) {
    case TS_CASE_PASSED:
        return "pass";
    case TS_CASE_FAILED:
        return "fail";
    case TS_CASE_ERROR:
        return "error";
    }
    return "";
}

uint32_t ts_suite_count(const ts_suite *suite, const ts_case_result *results, ts_outcome outcome) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        count += results[i].outcome == outcome;
    }
    return count;
}

static void put_if_known(ts_json_writer *json, const char *key, bool known, uint64_t number) {
    if (known) {
        ts_json_put_number(json, key, number);
    } else {
        ts_json_put_null(json, key);
    }
}

static void write_json_phase(ts_json_writer *json, const ts_case_result *result,
                             const ts_case_phase *phase) {
    uint64_t total = result->has_cycles ? result->figures[TS_CEILING_TOTAL_CYCLES] : 0;
    ts_json_begin_object(json, NULL);
    ts_json_put_number(json, "phase", phase->number);
    ts_json_put_string(json, "status", ts_status_name(phase->status));
    put_if_known(json, "total_cycles", phase->status != TS_FAILED, ts_case_phase_total(phase));
    ts_json_put_real(json, "share",
                     total ? (double)ts_case_phase_total(phase) / (double)total : NAN, 4);
    put_if_known(json, "cycles", phase->status != TS_FAILED, phase->cycles);
    ts_json_put_number(json, "iterations", phase->iterations);
    ts_json_put_number(json, "max_row_bytes", phase->sizes.max_row_bytes);
    ts_json_put_number(json, "total_row_bytes", phase->sizes.total_row_bytes);
    ts_json_end_object(json);
}

static void write_json_case(ts_json_writer *json, const ts_case *entry,
                            const ts_case_result *result) {
    char rules[TS_RULE_SET_TEXT];
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "name", entry->name);
    ts_json_put_number(json, "line", entry->line);
    ts_json_put_string(json, "capture", entry->capture);
    ts_json_put_string(json, "schedule", entry->source.name);
    ts_json_put_string(json, "status", ts_outcome_name(result->outcome));
    ts_json_put_string(json, "reason", result->reason);
    ts_json_put_string(json, "rules", ts_rule_set_text(result->rules, rules));
    ts_json_put_number(json, "phases", result->phases);
    for (uint32_t i = 0; i < TS_CEILINGS; i++) {
        put_if_known(json, keys[i].figure, ts_case_has_figure(result, i), result->figures[i]);
        put_if_known(json, keys[i].ceiling, entry->ceilings[i] != UINT64_MAX, entry->ceilings[i]);
    }
    ts_json_put_number(json, "total_row_bytes", result->total_row_bytes);
    ts_json_put_number(json, "words_checked", result->words_checked);
    ts_json_put_number(json, "samples_checked", result->samples_checked);
    ts_json_put_real(json, "ms", result->ms, 3);
    ts_json_put_string(json, "diagnosis", result->diagnosis);
    ts_json_put_string(json, "note", result->note);
    ts_json_put_string(json, "machine", result->machine);
    ts_json_put_bool(json, "modelled", result->modelled);
    ts_json_begin_array(json, "by_phase");
    for (uint32_t i = 0; i < result->phases; i++) {
        write_json_phase(json, result, &result->by_phase[i]);
    }
    ts_json_end_array(json);
    ts_json_end_object(json);
}

void ts_suite_write_json(ts_arena *arena, ts_output *output, const ts_suite *suite,
                         const ts_case_result *results) {
    ts_json_writer *json = ts_json_writer_new(arena, output, true);
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "format", TS_SUITE_RESULTS_FORMAT);
    ts_json_put_number(json, "version", 1);
    ts_json_put_string(json, "suite", suite->path);
    ts_json_put_number(json, "passed", ts_suite_count(suite, results, TS_CASE_PASSED));
    ts_json_put_number(json, "failed", ts_suite_count(suite, results, TS_CASE_FAILED));
    ts_json_put_number(json, "errors", ts_suite_count(suite, results, TS_CASE_ERROR));
    ts_json_begin_array(json, "cases");
    for (uint32_t i = 0; i < suite->case_count; i++) {
        write_json_case(json, &suite->cases[i], &results[i]);
    }
    ts_json_end_array(json);
    ts_json_end_object(json);
}

typedef struct {
    const char *text;
    uint32_t index;
} test_name;

static int compare_texts(const void *a, const void *b) {
    return strcmp(((const test_name *)a)->text, ((const test_name *)b)->text);
}

static int compare_names(const void *a, const void *b) {
    uint32_t first = ((const test_name *)a)->index;
    uint32_t second = ((const test_name *)b)->index;
    int order = compare_texts(a, b);
    return order != 0 ? order : (first > second) - (first < second);
}

// As an XML parser reads it from an attribute, where tabs and line ends become spaces.
static const char *attribute(ts_arena *arena, const char *text) {
    char *value = ts_format(arena, "%s", ts_markup(arena, text));
    for (char *at = value; (at = strpbrk(at, "\t\n")) != NULL;) {
        *at = ' ';
    }
    return value;
}

// CI servers keep one test of each name, so a pass could hide a failure. The second case of a name
// gets " (2)", which stays as it is when other lines come and go.
static const char **unique_names(ts_arena *arena, const ts_suite *suite) {
    uint32_t count = suite->case_count;
    test_name *sorted = TS_NEW(arena, test_name, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = (test_name){attribute(arena, suite->cases[i].name), i};
    }
    qsort(sorted, count, sizeof *sorted, compare_names);
    const char **names = TS_NEW(arena, const char *, count);
    for (uint32_t i = 0, number = 1; i < count; i++) {
        test_name name = sorted[i];
        bool taken = i > 0 && compare_texts(&sorted[i - 1], &name) == 0;
        number = taken ? number : 1;
        while (taken) {
            name.text = ts_format(arena, "%s (%u)", sorted[i].text, ++number);
            taken = bsearch(&name, sorted, count, sizeof name, compare_texts) != NULL;
        }
        names[name.index] = name.text;
    }
    return names;
}

static void write_junit_case(ts_arena *arena, ts_output *output, const char *class_name,
                             const char *name, const ts_case_result *result) {
    ts_output_printf(output, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"", class_name,
                     name, result->ms / 1000);
    if (result->outcome == TS_CASE_PASSED) {
        ts_output_text(output, "/>\n");
        return;
    }
    const char *element = result->outcome == TS_CASE_FAILED ? "failure" : "error";
    const char *reason = ts_markup(arena, result->reason);
    ts_output_printf(output, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element,
                     reason, *result->diagnosis ? ts_markup(arena, result->diagnosis) : reason,
                     element);
}

void ts_suite_write_junit(ts_arena *arena, ts_output *output, const ts_suite *suite,
                          const ts_case_result *results) {
    const char *name = ts_markup(arena, suite->path);
    double ms = 0;
    for (uint32_t i = 0; i < suite->case_count; i++) {
        ms += results[i].ms;
    }
    ts_output_text(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    ts_output_printf(
        output,
        "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
        name, suite->case_count, ts_suite_count(suite, results, TS_CASE_FAILED),
        ts_suite_count(suite, results, TS_CASE_ERROR), ms / 1000);
    const char **names = unique_names(arena, suite);
    for (uint32_t i = 0; i < suite->case_count; i++) {
        write_junit_case(arena, output, name, names[i], &results[i]);
    }
    ts_output_text(output, "  </testsuite>\n</testsuites>\n");
}
