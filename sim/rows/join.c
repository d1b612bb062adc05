#include "sim/rows/join.h"

#include "sim/base/path.h"

typedef struct {
    ts_rows rows;
    const char *file;
} found_phase;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_read_options *options;
    TS_VECTOR(found_phase) selected;
    TS_VECTOR(ts_keyed) numbers; // of all phases, selected or not
} joiner;

// A file need not have any of the selected phases, so it is read with no selection.
static bool read_file(joiner *join, const char *path, ts_error *error) {
    ts_arena *scratch = ts_arena_child(join->arena);
    ts_read_options all = {.tile_count = join->options->tile_count};
    ts_rows_reader *reader = NULL;
    ts_next next = ts_rows_open(scratch, join->machine, path, &all, &reader, error) ? TS_NEXT_ITEM
                                                                                    : TS_NEXT_ERROR;
    while (next == TS_NEXT_ITEM) {
        ts_arena *own = ts_arena_child(join->arena);
        ts_rows rows;
        next = ts_rows_next(reader, own, &rows, error);
        if (next == TS_NEXT_ITEM) {
            *TS_PUSH(join->arena, &join->numbers) = (ts_keyed){.key = rows.phase};
        }
        if (next == TS_NEXT_ITEM && ts_selection_has(&join->options->phases, rows.phase)) {
            *TS_PUSH(join->arena, &join->selected) =
                (found_phase){rows, path[0] == '-' && !path[1] ? ts_short_name(path) : path};
        } else {
            ts_arena_free(own);
        }
    }
    ts_arena_free(scratch);
    return next == TS_NEXT_END;
}

static uint32_t tiles_in_use(const ts_rows *rows) {
    uint32_t end = rows->tile_count;
    while (end && !rows->tiles[end - 1].listed) {
        end--;
    }
    return end;
}

// The phase whose tile count all get: one that states it, or else that with the highest.
static const found_phase *deciding_phase(const joiner *join) {
    const found_phase *deciding = join->selected.items;
    for (uint32_t i = 0; i < join->selected.count && deciding->rows.tile_count_inferred; i++) {
        const found_phase *other = &join->selected.items[i];
        if (!other->rows.tile_count_inferred ||
            other->rows.tile_count > deciding->rows.tile_count) {
            deciding = other;
        }
    }
    return deciding;
}

static bool take_phase(ts_arena *arena, const found_phase *found, const found_phase *deciding,
                       ts_rows *rows, ts_error *error) {
    *rows = found->rows;
    uint32_t count = deciding->rows.tile_count;
    if (rows->tile_count_inferred ? tiles_in_use(rows) > count : rows->tile_count != count) {
        return TS_FAIL(error, "%s is for %u tiles, but %s for %u", found->file, rows->tile_count,
                       deciding->file, count);
    }
    if (rows->tile_count != count) {
        *rows = ts_rows_copy(arena, &found->rows, count);
    }
    rows->tile_count_inferred = deciding->rows.tile_count_inferred;
    return true;
}

bool ts_rows_join(ts_arena *arena, const ts_machine *machine, const char *const *paths,
                  uint32_t path_count, const ts_read_options *options, ts_joined_rows *joined,
                  ts_error *error) {
    joiner join = {.arena = arena, .machine = machine, .options = options};
    for (uint32_t i = 0; i < path_count; i++) {
        if (!read_file(&join, paths[i], error)) {
            return false;
        }
    }
    ts_selection present = ts_selection_of(arena, join.numbers.items, join.numbers.count);
    if (!ts_selection_check_phases(arena, &options->phases, &present, error)) {
        return TS_FAIL_AT(error, "the joined rows");
    }
    uint32_t count = join.selected.count;
    const found_phase *found = join.selected.items;
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){found[i].rows.phase, i};
    }
    ts_sort_keyed(arena, order, count);
    *joined = (ts_joined_rows){count, TS_NEW(arena, ts_rows, count)};
    const found_phase *deciding = deciding_phase(&join);
    for (uint32_t i = 0; i < count; i++) {
        const found_phase *next = &found[order[i].index];
        if (i && order[i].key == order[i - 1].key) {
            return TS_FAIL(error,
                           "phase %u is in both %s and %s; first cut each file down to the phases "
                           "that you want of it, with convert --phase",
                           next->rows.phase, found[order[i - 1].index].file, next->file);
        }
        if (!take_phase(arena, next, deciding, &joined->phases[i], error)) {
            return false;
        }
    }
    return true;
}
