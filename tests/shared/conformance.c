// Verdicts that were reached outside this project. These tests are skipped without ../shared.
#include "sim/fabric/diagnosis.h"
#include "sim/io/csv.h"
#include "sim/rows/reader.h"
#include "tests/support/files.h"
#include "tests/twin/twin.h"

enum {
    CAPTURE,
    PHASE,
    STATUS,
    RULE,
    CYCLES,
    MAX_ROW_BYTES,
    TOTAL_ROW_BYTES,
    ITERATIONS,
    WORDS_CHECKED,
};

static const ts_csv_column columns[] = {
    [CAPTURE] = {"capture", false},
    [PHASE] = {"phase", true},
    [STATUS] = {"status", true},
    [RULE] = {"rule", false},
    [CYCLES] = {"cycles", false},
    [MAX_ROW_BYTES] = {"max_row_bytes", false},
    [TOTAL_ROW_BYTES] = {"total_row_bytes", false},
    [ITERATIONS] = {"iterations", false},
    [WORDS_CHECKED] = {"words_checked", false},
};

// A capture and its rows, read side by side.
typedef struct {
    const char *name;
    ts_capture_reader *capture;
    ts_rows_reader *rows;
} source;

static source open_source(const char *folder, const char *name, const char *extension) {
    ts_arena *arena = test_arena();
    const char *stem = test_shared(ts_format(arena, "%s/%s", folder, name));
    source opened = {.name = ts_format(arena, "%s", name)};
    ts_error error;
    cr_assert(ts_capture_open(arena, test_machine(), ts_format(arena, "%s.%s", stem, extension),
                              NULL, &opened.capture, &error) &&
                  ts_rows_open(arena, test_machine(),
                               ts_format(arena, "%s.rows.%s", stem, extension), NULL, &opened.rows,
                               &error),
              "%s", error.message);
    return opened;
}

static ts_csv *open_expected(const char *name) {
    ts_csv *csv = NULL;
    ts_error error;
    cr_assert(
        ts_csv_open(test_arena(), test_shared(name), columns, TS_COUNT(columns), &csv, &error),
        "%s", error.message);
    return csv;
}

// A number that the file does not give is not checked.
static void check_number(const ts_csv *csv, uint32_t column, uint64_t actual) {
    uint64_t expected = actual;
    ts_error error;
    cr_assert(ts_csv_u64(csv, column, 0, UINT64_MAX, &expected, &error), "%s", error.message);
    cr_expect_eq(actual, expected, "line %llu: %s is %llu", (unsigned long long)ts_csv_line(csv),
                 columns[column].name, (unsigned long long)actual);
}

static void check_next_phase(const source *from, const ts_csv *csv, bool with_twin) {
    ts_arena *arena = ts_arena_child(test_arena());
    const ts_machine *machine = test_machine();
    ts_phase phase;
    ts_rows rows;
    ts_verdict verdict;
    ts_error error;
    cr_assert(ts_capture_next(from->capture, arena, &phase, &error) == TS_NEXT_ITEM &&
                  ts_rows_find(from->rows, &phase, arena, &rows, &error) &&
                  ts_replay(arena, machine, &phase, &rows, NULL, &verdict, &error),
              "%s", error.message);
    char rules[TS_RULE_SET_TEXT];
    ts_rule_set_text(verdict.rules, rules);
    cr_expect(strcmp(ts_status_name(verdict.status), ts_csv_text(csv, STATUS)) == 0 &&
                  strstr(rules, ts_csv_text(csv, RULE)),
              "%s, phase %u should be %s %s:\n%s", from->name, phase.number,
              ts_csv_text(csv, STATUS), ts_csv_text(csv, RULE),
              ts_verdict_diagnosis(arena, machine, &phase, &rows, &verdict));
    check_number(csv, PHASE, phase.number);
    check_number(csv, CYCLES, verdict.cycles);
    check_number(csv, MAX_ROW_BYTES, ts_rows_measure(&rows).max_row_bytes);
    check_number(csv, TOTAL_ROW_BYTES, ts_rows_measure(&rows).total_row_bytes);
    check_number(csv, ITERATIONS, verdict.iterations);
    check_number(csv, WORDS_CHECKED, verdict.words_checked);
    if (with_twin) {
        twin_verdict twin = twin_replay(arena, machine, &phase, &rows);
        char twin_rules[TS_RULE_SET_TEXT];
        cr_expect(twin.rules == verdict.rules && twin.cycles == verdict.cycles,
                  "%s, phase %u: the engine says '%s', the twin '%s'", from->name, phase.number,
                  rules, ts_rule_set_text(twin.rules, twin_rules));
    }
    ts_arena_free(arena);
}

static void check_conformance_set(const char *name, const char *extension, uint32_t phases) {
    source set = open_source("conformance", name, extension);
    ts_csv *csv = open_expected(ts_format(test_arena(), "conformance/%s.expected.csv", name));
    ts_error error;
    uint32_t count = 0;
    for (; ts_csv_next(csv, &error) == TS_NEXT_ITEM; count++) {
        check_next_phase(&set, csv, true);
    }
    cr_assert_geq(count, phases);
}

Test(shared, conformance_rules, .timeout = 240) {
    check_conformance_set("rules", "json", 72);
}

Test(shared, conformance_random, .timeout = 240) {
    check_conformance_set("random", "json.zst", 60);
}

Test(shared, conformance_mutated, .timeout = 240) {
    check_conformance_set("mutated", "json.zst", 200);
}

Test(shared, captures_with_their_reference_rows, .timeout = 240) {
    ts_csv *csv = open_expected("captures/expected.csv");
    source capture = {.name = ""};
    ts_error error;
    uint32_t count = 0;
    for (; ts_csv_next(csv, &error) == TS_NEXT_ITEM; count++) {
        if (strcmp(capture.name, ts_csv_text(csv, CAPTURE)) != 0) {
            capture = open_source("captures", ts_csv_text(csv, CAPTURE), "json.zst");
        }
        check_next_phase(&capture, csv, false);
    }
    cr_assert_geq(count, 49);
}
