// Points as lines of CSV. One list of columns serves writing, reading and comparing.
#include "sched/run/sweep/point.h"

#include "sim/base/limits.h"

#include <math.h>
#include <string.h>

typedef enum {
    TEXT,
    WHOLE,
    TOTAL, // a whole number, which a failed point lacks
    HEX,
    MILLISECONDS, // kept as microseconds
    COST,
    FLAG,
    STATUS,
} column_type;

typedef enum {
    NAME,     // tells points apart
    MEASURED, // the same whenever the point is measured
    DERIVED,  // follows from the timings, the other points or the command line
    TIMING,
    COMPLETED, // set by ts_results_complete, and absent from the tables of version 0.1.0
} column_role;

typedef struct {
    ts_sweep_point point;
    ts_sweep_timing timing;
} table_line;

typedef struct {
    const char *name;
    column_type type;
    column_role role;
    size_t offset; // in a line
    uint64_t most;
    bool may_be_empty;
} column_spec;

#define POINT(field) .offset = offsetof(table_line, point.field)
#define TIME(field) .offset = offsetof(table_line, timing.field)

// Half a year. Times the fastest clock, it still fits in 64 bits.
#define MOST_MILLISECONDS UINT64_C(16000000000)
#define MOST_BYTES (UINT64_C(1) << 48)

// Outside scripts rely on the order of the first sixteen.
static const column_spec columns[] = {
    {"phase", WHOLE, NAME, POINT(phase), .most = UINT32_MAX},
    {"configuration", TEXT, NAME, POINT(configuration)},
    {"family", TEXT, NAME, POINT(family)},
    {"cycles", WHOLE, MEASURED, POINT(cycles), .most = TS_MAX_CYCLES},
    {"maximum_row_bytes", WHOLE, MEASURED, POINT(maximum_row_bytes), .most = MOST_BYTES},
    {"total_row_bytes", WHOLE, MEASURED, POINT(total_row_bytes), .most = MOST_BYTES},
    {"first_activity_span_cycles", WHOLE, MEASURED, POINT(first_activity_span), .most = UINT32_MAX},
    {"endpoint_lower_bound_cycles", WHOLE, MEASURED, POINT(endpoint_bound), .most = UINT32_MAX},
    {"schedule_ms", MILLISECONDS, DERIVED, POINT(schedule_us)},
    {"transfers", WHOLE, MEASURED, POINT(transfers), .most = TS_MAX_TRANSFERS},
    {"destinations", WHOLE, MEASURED, POINT(destinations), .most = TS_MAX_DESTINATIONS},
    {"row_fingerprint", HEX, MEASURED, POINT(fingerprint), .most = UINT64_MAX},
    {"maximum_row_frontier", FLAG, DERIVED, POINT(maximum_row_frontier)},
    {"total_row_frontier", FLAG, DERIVED, POINT(total_row_frontier)},
    {"widths", TEXT, NAME, POINT(widths)},
    {"status", STATUS, MEASURED, POINT(status)},
    {"settings", TEXT, NAME, POINT(settings), .may_be_empty = true},
    {"rules", TEXT, MEASURED, POINT(rules), .may_be_empty = true},
    {"error", TEXT, DERIVED, POINT(error), .may_be_empty = true},
    {"lower_bound", WHOLE, MEASURED, POINT(lower_bound), .most = UINT32_MAX},
    {"max_patch_words", WHOLE, MEASURED, POINT(max_patch_words), .most = UINT32_MAX},
    {"movement_cost", COST, MEASURED, POINT(movement_cost)},
    {"command", TEXT, DERIVED, POINT(command)},
    {"total_cycles", TOTAL, COMPLETED, POINT(total_cycles), .most = INT64_MAX,
     .may_be_empty = true},
    {"iterations", WHOLE, COMPLETED, POINT(iterations), .most = TS_MAX_ITERATIONS,
     .may_be_empty = true},
    {"modelled", FLAG, MEASURED, POINT(modelled), .may_be_empty = true},
    {"schedule_command", TEXT, COMPLETED, POINT(schedule_command), .may_be_empty = true},
    {"position", WHOLE, TIMING, TIME(position), .most = UINT32_MAX},
    {"schedule_ms", MILLISECONDS, TIMING, TIME(schedule_us)},
    {"replay_ms", MILLISECONDS, TIMING, TIME(replay_us)},
};

static bool table_has(ts_point_table table, const column_spec *column) {
    switch (table) {
    case TS_TABLE_RESULTS:
        return column->role != TIMING;
    case TS_TABLE_TIMINGS:
        return column->role == NAME || column->role == TIMING;
    case TS_TABLE_JOURNAL:
        return column->role != COMPLETED && (column->role != DERIVED || column->type == TEXT);
    }
    return false;
}

#define FIELD(type, line, column) (*(type *)((char *)(line) + (column)->offset))

static bool cells_equal(const column_spec *column, const table_line *a, const table_line *b) {
    switch (column->type) {
    case TEXT:
        return strcmp(FIELD(const char *, a, column), FIELD(const char *, b, column)) == 0;
    case WHOLE:
    case TOTAL:
    case HEX:
    case MILLISECONDS:
        return FIELD(uint64_t, a, column) == FIELD(uint64_t, b, column);
    case COST:
        // Files keep three decimals.
        return fabs(FIELD(double, a, column) - FIELD(double, b, column)) < 0.001;
    case FLAG:
        return FIELD(bool, a, column) == FIELD(bool, b, column);
    case STATUS:
        return FIELD(ts_status, a, column) == FIELD(ts_status, b, column);
    }
    return false;
}

const char *ts_point_difference(const ts_sweep_point *a, const ts_sweep_point *b, bool all) {
    table_line lines[] = {{.point = *a}, {.point = *b}};
    for (const column_spec *column = columns; column < columns + TS_COUNT(columns); column++) {
        bool counts = column->role == MEASURED || (all && column->role != TIMING);
        bool absent = column->role == COMPLETED && (a->iterations == 0 || b->iterations == 0);
        if (counts && !absent && !cells_equal(column, &lines[0], &lines[1])) {
            return column->name;
        }
    }
    return NULL;
}

void ts_points_put_header(ts_csv_writer *csv, ts_point_table table) {
    for (const column_spec *column = columns; column < columns + TS_COUNT(columns); column++) {
        if (table_has(table, column)) {
            ts_csv_put_text(csv, column->name);
        }
    }
    ts_csv_end_row(csv);
}

static void put_cell(ts_csv_writer *csv, const column_spec *column, const table_line *line) {
    switch (column->type) {
    case TEXT: {
        const char *text = FIELD(const char *, line, column);
        ts_csv_put_text(csv, text != NULL ? text : "");
        break;
    }
    case TOTAL:
        if (line->point.status == TS_FAILED || line->point.iterations == 0) {
            ts_csv_put_empty(csv);
        } else {
            ts_csv_put_number(csv, FIELD(uint64_t, line, column));
        }
        break;
    case WHOLE:
        ts_csv_put_number(csv, FIELD(uint64_t, line, column));
        break;
    case HEX:
        ts_csv_put_hex(csv, FIELD(uint64_t, line, column));
        break;
    case MILLISECONDS:
        ts_csv_put_real(csv, (double)FIELD(uint64_t, line, column) / 1000, 3);
        break;
    case COST: {
        double cost = FIELD(double, line, column);
        ts_csv_put_real(csv, cost, fabs(cost - round(cost)) < 0.0005 ? 0 : 3);
        break;
    }
    case FLAG:
        ts_csv_put_text(csv, FIELD(bool, line, column) ? "True" : "False");
        break;
    case STATUS:
        ts_csv_put_text(csv, ts_status_name(FIELD(ts_status, line, column)));
        break;
    }
}

static void put_line(ts_csv_writer *csv, ts_point_table table, table_line line) {
    for (const column_spec *column = columns; column < columns + TS_COUNT(columns); column++) {
        if (table_has(table, column)) {
            put_cell(csv, column, &line);
        }
    }
    ts_csv_end_row(csv);
}

void ts_point_put(ts_csv_writer *csv, ts_point_table table, const ts_sweep_point *point) {
    if (table == TS_TABLE_RESULTS) {
        put_line(csv, table, (table_line){.point = *point});
        return;
    }
    for (uint32_t i = 0; i < point->timings.count; i++) {
        put_line(csv, table, (table_line){*point, point->timings.items[i]});
    }
}

static bool read_milliseconds(const ts_csv *csv, uint32_t index, uint64_t *microseconds,
                              ts_error *error) {
    double time = 0;
    if (!ts_csv_real(csv, index, &time, error)) {
        return false;
    }
    if (time < 0 || time > (double)MOST_MILLISECONDS) {
        return TS_CSV_FAIL(csv, index, error, "%s is no time that a measurement takes",
                           ts_csv_text(csv, index));
    }
    *microseconds = (uint64_t)llround(time * 1000);
    return true;
}

static bool read_status(const ts_csv *csv, uint32_t index, ts_status *status, ts_error *error) {
    const char *names[] = {ts_status_name(TS_PASS), ts_status_name(TS_UNTESTED),
                           ts_status_name(TS_FAILED)};
    uint32_t choice = 0;
    bool known = ts_csv_choice(csv, index, names, TS_COUNT(names), &choice, error);
    *status = (ts_status)choice;
    return known;
}

static bool read_cell(ts_arena *arena, const ts_csv *csv, uint32_t index, const column_spec *column,
                      table_line *line, ts_error *error) {
    switch (column->type) {
    case TEXT:
        FIELD(const char *, line, column) = "";
        return ts_csv_string(csv, index, arena, &FIELD(const char *, line, column), error);
    case WHOLE:
    case TOTAL:
    case HEX:
        return ts_csv_u64(csv, index, 0, column->most, &FIELD(uint64_t, line, column), error);
    case MILLISECONDS:
        return read_milliseconds(csv, index, &FIELD(uint64_t, line, column), error);
    case COST:
        return ts_csv_real(csv, index, &FIELD(double, line, column), error);
    case FLAG:
        return ts_csv_bool(csv, index, &FIELD(bool, line, column), error);
    case STATUS:
        return read_status(csv, index, &FIELD(ts_status, line, column), error);
    }
    return false;
}

bool ts_points_read(ts_arena *arena, const char *path, ts_point_table table,
                    ts_sweep_points *points, ts_error *error) {
    const column_spec *used[TS_COUNT(columns)];
    ts_csv_column wanted[TS_COUNT(columns)];
    uint32_t count = 0;
    for (const column_spec *column = columns; column < columns + TS_COUNT(columns); column++) {
        if (table_has(table, column)) {
            used[count] = column;
            wanted[count++] = (ts_csv_column){column->name, !column->may_be_empty};
        }
    }
    ts_arena *reading = ts_arena_child(arena);
    ts_csv *csv;
    ts_next next = TS_NEXT_ERROR;
    bool good = ts_csv_open(reading, path, wanted, count, &csv, error);
    while (good && (next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        table_line line = {0};
        for (uint32_t i = 0; good && i < count; i++) {
            good = read_cell(arena, csv, i, used[i], &line, error);
        }
        if (table != TS_TABLE_RESULTS) {
            *TS_PUSH(arena, &line.point.timings) = line.timing;
        }
        *TS_PUSH(arena, points) = line.point;
    }
    ts_arena_free(reading);
    return good && next == TS_NEXT_END;
}
