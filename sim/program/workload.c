#include "sim/program/workload.h"

#include "sim/base/limits.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/io/csv.h"

enum {
    PHASE,
    VALUE,
    TILE
};

// Both files give a value for a phase, or for a tile of one.
typedef struct {
    const ts_csv_column *columns;
    uint32_t column_count;
    uint32_t most;
    uint32_t per_phase;
    uint32_t *values;
} table;

ts_workload ts_workload_of(ts_arena *arena, ts_capture capture) {
    ts_workload workload = {
        .capture = capture,
        .runs = TS_NEW(arena, uint32_t, capture.phase_count),
        .compute_cycles = TS_NEW(arena, uint32_t, (size_t)capture.phase_count * capture.tile_count),
    };
    for (uint32_t p = 0; p < capture.phase_count; p++) {
        workload.runs[p] = capture.phases[p].iterations;
    }
    return workload;
}

static bool read_lines(ts_arena *arena, const ts_capture *capture, ts_csv *csv, const table *into,
                       const ts_selection *selected, ts_error *error) {
    ts_keyed *numbers = TS_NEW(arena, ts_keyed, capture->phase_count);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        numbers[p] = (ts_keyed){capture->phases[p].number, p};
    }
    ts_sort_keyed(arena, numbers, capture->phase_count);
    uint64_t *lines = TS_NEW(arena, uint64_t, (size_t)capture->phase_count * into->per_phase);
    bool by_tile = into->column_count > TILE;
    ts_next next;
    while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        uint32_t number = 0;
        uint32_t tile = 0;
        uint32_t value = 0;
        if (!ts_csv_identifier(csv, PHASE, UINT32_MAX, &number, error) ||
            (by_tile && !ts_csv_identifier(csv, TILE, capture->tile_count - 1, &tile, error)) ||
            !ts_csv_u32(csv, VALUE, 0, into->most, &value, error)) {
            return false;
        }
        if (selected && !ts_selection_has(selected, number)) {
            continue;
        }
        uint32_t found = 0;
        TS_FIRST_WHERE(found, 0, capture->phase_count, numbers[found].key >= number);
        if (found == capture->phase_count || numbers[found].key != number) {
            return TS_CSV_FAIL(csv, PHASE, error, "the capture has no phase %u", number);
        }
        size_t at = (size_t)numbers[found].index * into->per_phase + tile;
        if (lines[at]) {
            return TS_CSV_FAIL(csv, TS_NONE, error, "line %llu already gives phase %u%s",
                               (unsigned long long)lines[at], number,
                               by_tile ? ts_format(arena, ", tile %u", tile) : "");
        }
        lines[at] = ts_csv_line(csv);
        into->values[at] = value;
    }
    return next == TS_NEXT_END;
}

static bool read_table(ts_arena *arena, const ts_capture *capture, const char *path,
                       const table *into, const ts_selection *selected, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_csv *csv = NULL;
    bool read = ts_csv_open(scratch, path, into->columns, into->column_count, &csv, error) &&
                read_lines(scratch, capture, csv, into, selected, error);
    ts_arena_free(scratch);
    return read;
}

bool ts_workload_read_runs(ts_arena *arena, ts_workload *workload, const char *path,
                           const ts_selection *selected, ts_error *error) {
    static const ts_csv_column columns[] = {[PHASE] = {"phase", true}, [VALUE] = {"runs", true}};
    table into = {columns, TS_COUNT(columns), TS_MAX_RUNS, 1, workload->runs};
    return read_table(arena, &workload->capture, path, &into, selected, error);
}

bool ts_workload_read_arrivals(ts_arena *arena, ts_workload *workload, const char *path,
                               const ts_selection *selected, ts_error *error) {
    static const ts_csv_column columns[] = {
        [PHASE] = {"phase", true}, [VALUE] = {"cycles", true}, [TILE] = {"tile", true}};
    table into = {columns, TS_COUNT(columns), TS_MAX_CYCLES, workload->capture.tile_count,
                  workload->compute_cycles};
    return read_table(arena, &workload->capture, path, &into, selected, error);
}
