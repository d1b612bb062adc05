// Any line of a table may belong to any phase, so all of it is read before the first is handed on.
#include "sim/io/phase_file.h"

typedef struct {
    ts_phase_file *file;
    ts_csv *csv;
    bool numbered, unnumbered; // whether lines with and without a phase were seen
} table;

static bool read_number(table *read, uint32_t *number, ts_error *error) {
    bool numbered = ts_csv_has(read->csv, TS_COLUMN_PHASE);
    read->numbered |= numbered;
    read->unnumbered |= !numbered;
    if (read->numbered && read->unnumbered) {
        return TS_CSV_FAIL(read->csv, TS_COLUMN_PHASE, error,
                           "some lines have a phase and some have none; fill in all of them");
    }
    return ts_csv_u32(read->csv, TS_COLUMN_PHASE, 0, TS_NONE - 1, number, error);
}

static bool read_tile_count(const table *read, ts_error *error) {
    ts_phase_file *file = read->file;
    uint32_t count = 0;
    if (!ts_csv_u32(read->csv, TS_COLUMN_TILE_COUNT, 1, file->most_tiles, &count, error)) {
        return false;
    }
    if (!count || file->tile_count_given) {
        return true;
    }
    if (file->tile_count && count != file->tile_count) {
        return TS_CSV_FAIL(read->csv, TS_COLUMN_TILE_COUNT, error,
                           "%u differs from the %u of an earlier line", count, file->tile_count);
    }
    file->tile_count = count;
    return true;
}

// A line with nothing but a phase number stands for a phase that is empty.
static bool has_item(const table *read) {
    for (uint32_t i = TS_FIRST_OWN_COLUMN; i < read->file->kind->column_count; i++) {
        if (ts_csv_has(read->csv, i)) {
            return true;
        }
    }
    return !ts_csv_has(read->csv, TS_COLUMN_PHASE);
}

static bool keep_line(ts_phase_file *file, uint32_t number, ts_error *error) {
    if (!ts_readahead_find(file->shelf, number) && !ts_phase_file_add_entry(file, number, error)) {
        return false;
    }
    ts_readahead_entry *entry = ts_readahead_find(file->shelf, number);
    const ts_indices *words = &file->draft.words;
    return !ts_selection_has(&file->selection, number) ||
           (ts_phase_file_check_size((uint64_t)entry->word_count + words->count, error) &&
            ts_readahead_put(file->shelf, entry, words, error));
}

static bool read_line(table *read, ts_error *error) {
    ts_phase_file *file = read->file;
    file->draft.words.count = 0;
    ts_draft_clear_parts(&file->draft);
    uint32_t number = 0;
    if ((has_item(read) && !file->kind->read_line(read->csv, &file->draft, error)) ||
        !read_number(read, &number, error) || !read_tile_count(read, error)) {
        return false;
    }
    file->highest_tile = TS_MAX(file->highest_tile, file->draft.highest_tile);
    if (!keep_line(file, number, error)) {
        ts_csv_locate(read->csv, TS_NONE, error);
        return false;
    }
    return true;
}

bool ts_phase_file_read_csv(ts_phase_file *file, ts_error *error) {
    table read = {.file = file};
    if (!ts_csv_open_input(file->arena, file->input, file->kind->columns, file->kind->column_count,
                           &read.csv, error)) {
        return false;
    }
    ts_next next = TS_NEXT_ERROR;
    while ((next = ts_csv_next(read.csv, error)) == TS_NEXT_ITEM) {
        if (!read_line(&read, error)) {
            return false;
        }
    }
    file->ended = true;
    if (next == TS_NEXT_END && !file->shelf->entries.count) {
        return TS_FAIL(error, "%s: there are no lines below the header", file->name);
    }
    return next == TS_NEXT_END;
}
