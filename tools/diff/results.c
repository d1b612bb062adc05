// Reads a suite's results, as --results or --csv wrote them.
#include "tools/diff/diff.h"

#include "sched/run/suite/suite.h"
#include "sim/io/csv_header.h"
#include "sim/io/json.h"

#include <string.h>

enum {
    NAME = DIFF_FIGURES,
    STATUS,
    RULES,
    SAMPLES_CHECKED,
};

static const ts_csv_column columns[] = {
#define X(name, column) [DIFF_##name] = {column, false},
    DIFF_FIGURE_LIST(X)
#undef X
        [NAME] = {"name", true},
    [STATUS] = {"status", true},
    [RULES] = {"rules", false},
    [SAMPLES_CHECKED] = {"samples_checked", true},
};

static const ts_csv_table table = {columns, TS_COUNT(columns), .selective = true};

bool diff_holds_results(ts_arena *arena, const ts_input *input) {
    ts_bytes start = ts_input_start(input);
    if (ts_input_is_json(input)) {
        const char *text = ts_format(arena, "%.*s", (int)start.size, start.bytes);
        return strstr(text, "\"" TS_SUITE_RESULTS_FORMAT "\"") ||
               strstr(text, "\"samples_checked\"");
    }
    ts_csv_header header = ts_csv_find_header(ts_csv_record_new(arena), start, &table);
    return header.matches > 0 && header.missing == TS_NONE;
}

// Version 0.1.0 wrote sums for these too, in which a failed phase counted as no cycles.
static void drop_partial_sums(diff_item *item) {
    bool bad_input = strcmp(item->status, "error") == 0;
    bool broken = strcmp(item->status, "fail") == 0 && *item->rules;
    if (bad_input || (broken && item->figures[DIFF_TOTAL_CYCLES] == DIFF_UNKNOWN)) {
        item->figures[DIFF_CYCLES] = DIFF_UNKNOWN;
        item->figures[DIFF_MAX_ROW_BYTES] = item->figures[DIFF_TOTAL_ROW_BYTES] = DIFF_UNKNOWN;
    }
}

static bool read_figures(const ts_json *object, diff_item *item, ts_error *error) {
    for (uint32_t i = 0; i < DIFF_FIGURES; i++) {
        if (ts_json_has(object, columns[i].name) &&
            !ts_json_get_whole(object, columns[i].name, INT64_MAX, &item->figures[i], error)) {
            return false;
        }
    }
    return ts_json_get_string(object, "status", &item->status, error);
}

static bool read_case(ts_arena *arena, const ts_json *object, diff_item *item, ts_error *error) {
    *item = diff_new_item();
    if (!ts_json_get_string(object, "name", &item->name, error) ||
        !ts_json_get_string(object, "rules", &item->rules, error) ||
        !read_figures(object, item, error)) {
        return false;
    }
    drop_partial_sums(item);
    const ts_json *phases = ts_json_find(object, "by_phase");
    for (uint32_t i = 0; phases != NULL && i < phases->count; i++) {
        diff_item part = diff_new_item();
        uint64_t number = 0;
        if (!ts_json_get_whole(&phases->items[i], "phase", UINT32_MAX, &number, error) ||
            !read_figures(&phases->items[i], &part, error)) {
            return false;
        }
        part.number = (uint32_t)number;
        *TS_PUSH(arena, &item->parts) = part;
    }
    return true;
}

static bool load_json(ts_arena *arena, ts_input *input, diff_items *cases, ts_error *error) {
    const ts_json *root = NULL;
    const ts_json *list = NULL;
    bool loaded = ts_json_load_input(arena, input, &root, error) &&
                  ts_json_get(root, "cases", TS_JSON_ARRAY, &list, error);
    for (uint32_t i = 0; loaded && i < list->count; i++) {
        loaded = read_case(arena, &list->items[i], TS_PUSH(arena, cases), error);
    }
    return loaded;
}

static bool read_line(ts_arena *arena, const ts_csv *csv, diff_item *item, ts_error *error) {
    *item = diff_new_item();
    for (uint32_t i = 0; i < DIFF_FIGURES; i++) {
        if (!ts_csv_u64(csv, i, 0, INT64_MAX, &item->figures[i], error)) {
            return false;
        }
    }
    if (!ts_csv_string(csv, NAME, arena, &item->name, error) ||
        !ts_csv_string(csv, STATUS, arena, &item->status, error) ||
        !ts_csv_string(csv, RULES, arena, &item->rules, error)) {
        return false;
    }
    drop_partial_sums(item);
    return true;
}

bool diff_load_results(ts_arena *arena, ts_input *input, diff_items *cases, ts_error *error) {
    if (ts_input_is_json(input)) {
        return load_json(arena, input, cases, error);
    }
    ts_csv *csv = NULL;
    if (!ts_csv_open_table(arena, input, &table, &csv, error)) {
        return false;
    }
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        if (!read_line(arena, csv, TS_PUSH(arena, cases), error)) {
            return false;
        }
    }
    return next == TS_NEXT_END;
}
