// A suite's results for other programs: JSON, and JUnit XML for CI servers.
#include "sched/run/suite/suite.h"

#include "sim/base/text.h"
#include "sim/io/json.h"

static const struct {
    const char *figure, *ceiling;
} keys[TS_CEILINGS] = {
    [TS_CEILING_CYCLES] = {"cycles", "cycles_ceiling"},
    [TS_CEILING_ROW_BYTES] = {"max_row_bytes", "max_row_bytes_ceiling"},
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
        ts_json_put_number(json, keys[i].figure, result->figures[i]);
        if (entry->ceilings[i] == UINT64_MAX) {
            ts_json_put_null(json, keys[i].ceiling);
        } else {
            ts_json_put_number(json, keys[i].ceiling, entry->ceilings[i]);
        }
    }
    ts_json_put_number(json, "total_row_bytes", result->total_row_bytes);
    ts_json_put_number(json, "words_checked", result->words_checked);
    ts_json_put_number(json, "samples_checked", result->samples_checked);
    ts_json_put_real(json, "ms", result->ms, 3);
    ts_json_put_string(json, "diagnosis", result->diagnosis);
    ts_json_end_object(json);
}

void ts_suite_write_json(ts_arena *arena, ts_output *output, const ts_suite *suite,
                         const ts_case_result *results) {
    ts_json_writer *json = ts_json_writer_new(arena, output, true);
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "format", "tilesim-suite-results");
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

static void write_junit_case(ts_arena *arena, ts_output *output, const char *class_name,
                             const ts_case *entry, const ts_case_result *result) {
    ts_output_printf(output, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"", class_name,
                     ts_markup(arena, entry->name), result->ms / 1000);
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
    for (uint32_t i = 0; i < suite->case_count; i++) {
        write_junit_case(arena, output, name, &suite->cases[i], &results[i]);
    }
    ts_output_text(output, "  </testsuite>\n</testsuites>\n");
}
