// Any line of a table may belong to any phase, so all of it is read before the first is handed on.
#include "sim/io/phase_file.h"

#include "sim/io/csv_header.h"

enum {
    LINES_BEFORE_COUNTING = 1 << 18,
};

typedef struct {
    ts_phase_file *file;
    ts_csv *csv;
    bool numbered, unnumbered; // whether lines with and without a phase were seen
    bool counted;              // see will_be_too_long
} table;

static bool read_number(table *read, uint32_t *number, ts_error *error) {
    bool numbered = ts_csv_has(read->csv, TS_COLUMN_PHASE);
    read->numbered |= numbered;
    read->unnumbered |= !numbered;
    if (read->numbered && read->unnumbered) {
        return TS_CSV_FAIL(read->csv, TS_COLUMN_PHASE, error,
                           "some lines have a phase and some have none; fill in all of them");
    }
    return ts_csv_identifier(read->csv, TS_COLUMN_PHASE, TS_NONE - 1, number, error);
}

static bool read_tile_count(const table *read, ts_error *error) {
    ts_phase_file *file = read->file;
    uint32_t count = 0;
    if (!ts_csv_u32(read->csv, TS_COLUMN_TILE_COUNT, 1, UINT32_MAX, &count, error)) {
        return false;
    }
    if (count > file->most_tiles) {
        file->refused_tile_count = count;
        return TS_CSV_FAIL(read->csv, TS_COLUMN_TILE_COUNT, error,
                           "%u is too large: the most is %u", count, file->most_tiles);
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
    for (uint32_t i = TS_FIRST_OWN_COLUMN; i < read->file->kind->table.column_count; i++) {
        if (ts_csv_has(read->csv, i)) {
            return true;
        }
    }
    return !ts_csv_has(read->csv, TS_COLUMN_PHASE);
}

// Whether more than `most` lines start with the prefix and then a digit. Finding line ends is ten
// times as fast as parsing. Any quote ends the count, as a quoted cell may hold line ends.
static bool has_more_lines(const ts_phase_file *file, const char *prefix, uint64_t most) {
    ts_arena *scratch = ts_arena_child(file->arena);
    ts_input *input = ts_input_reopen(scratch, file->input);
    size_t length = strlen(prefix);
    uint64_t lines = 0;
    ts_error ignored;
    for (ts_bytes chunk; input && lines <= most && ts_input_read(input, &chunk, &ignored) &&
                         chunk.size > length && !memchr(chunk.bytes, '"', chunk.size);) {
        const char *last = chunk.bytes + chunk.size - length - 1;
        for (const char *at = chunk.bytes; (at = memchr(at, '\n', (size_t)(last - at)));) {
            at++;
            lines += at[length] >= '0' && at[length] <= '9' &&
                     (!length || memcmp(at, prefix, length) == 0);
        }
    }
    ts_arena_free(scratch);
    return lines > most;
}

// Once in a file, a phase that has grown large is counted to its end, so that one which is far too
// large is refused at once. That takes a table with no phase numbers, or with them first.
static bool will_be_too_long(table *read, const ts_readahead_entry *entry, uint32_t most) {
    if (entry->line_count != LINES_BEFORE_COUNTING || read->counted ||
        (read->numbered && ts_csv_position(read->csv, TS_COLUMN_PHASE) != 0)) {
        return false;
    }
    read->counted = true;
    const char *prefix = read->numbered ? ts_format(read->file->arena, "%u%c", entry->number,
                                                    ts_csv_separator(read->csv))
                                        : "";
    // Lines of title may start with digits too.
    return has_more_lines(read->file, prefix, (uint64_t)most + TS_CSV_TITLE_LINES);
}

static bool count_line(table *read, ts_readahead_entry *entry, ts_error *error) {
    const ts_phase_file_kind *kind = read->file->kind;
    bool grouped = kind->group_column && ts_csv_has(read->csv, kind->group_column);
    uint32_t most = grouped ? kind->most_grouped_lines : kind->most_items;
    entry->line_count += read->file->draft.words.count > 0;
    return (entry->line_count <= most && !will_be_too_long(read, entry, most)) ||
           TS_FAIL(error, "phase %u has more %s than the limit of %u", entry->number,
                   grouped ? "lines" : kind->list_key, most);
}

static bool keep_line(table *read, uint32_t number, ts_error *error) {
    ts_phase_file *file = read->file;
    if (!ts_readahead_find(file->ahead, number) && !ts_phase_file_add_entry(file, number, error)) {
        return false;
    }
    ts_readahead_entry *entry = ts_readahead_find(file->ahead, number);
    const ts_indices *words = &file->draft.words;
    return !ts_selection_has(&file->selection, number) ||
           (count_line(read, entry, error) &&
            ts_phase_file_check_size((uint64_t)entry->word_count + words->count, error) &&
            ts_readahead_put(file->ahead, entry, words, error));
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
    if (!keep_line(read, number, error)) {
        ts_csv_locate(read->csv, TS_NONE, error);
        return false;
    }
    return true;
}

bool ts_phase_file_read_csv(ts_phase_file *file, ts_error *error) {
    table read = {.file = file};
    if (!ts_csv_open_table(file->arena, file->input, &file->kind->table, &read.csv, error)) {
        return false;
    }
    ts_next next = TS_NEXT_ERROR;
    while ((next = ts_csv_next(read.csv, error)) == TS_NEXT_ITEM) {
        if (!read_line(&read, error)) {
            return false;
        }
    }
    file->ended = true;
    if (next == TS_NEXT_END && !file->ahead->entries.count) {
        return TS_FAIL(error, "%s: there are no lines below the header", file->name);
    }
    return next == TS_NEXT_END;
}
