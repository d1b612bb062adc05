#include "sim/io/csv_record.h"

#include "sim/base/limits.h"
#include "sim/io/unpack.h"

#include <string.h>

enum {
    OPTIONS = CSV_REPALL_NL | CSV_EMPTY_IS_NULL,
    STRICT_OPTIONS = OPTIONS | CSV_STRICT | CSV_STRICT_FINI,
    GROWTH_BYTES = 1 << 16,
};

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

// Also of no-break spaces, and of the byte-order mark of a file that was appended.
static ts_bytes trim(ts_bytes text) {
    for (size_t before = SIZE_MAX; text.size && text.size < before;) {
        before = text.size;
        if (is_blank(text.bytes[0])) {
            text = ts_bytes_after(text, 1);
        } else if (is_blank(text.bytes[text.size - 1])) {
            text.size--;
        } else if (ts_starts_with(text, "\xc2\xa0", 2)) {
            text = ts_bytes_after(text, 2);
        } else if (ts_starts_with(text, "\xef\xbb\xbf", 3)) {
            text = ts_bytes_after(text, 3);
        } else if (text.size >= 2 && memcmp(text.bytes + text.size - 2, "\xc2\xa0", 2) == 0) {
            text.size -= 2;
        }
    }
    return text;
}

bool ts_csv_is_formula(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

static void on_cell(void *bytes, size_t size, void *context) {
    ts_csv_record *record = context;
    if (!bytes && record->separator == ' ') {
        return; // between two spaces of a run
    }
    ts_bytes cell = trim(bytes ? (ts_bytes){bytes, size} : (ts_bytes){"", 0});
    uint32_t start = record->text.count;
    TS_RESERVE(record->arena, &record->text, start + cell.size + 1);
    char *copy = memcpy(record->text.items + start, cell.bytes, cell.size);
    copy[cell.size] = '\0';
    record->text.count += (uint32_t)cell.size + 1;
    uint32_t guard = copy[0] == '\'' && ts_csv_is_formula(copy);
    *TS_PUSH(record->arena, &record->cells) = (ts_cell){start + guard, (uint32_t)cell.size - guard};
    record->filled += cell.size > 0;
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ts_csv_record *record = context;
    record->complete = true;
}

static void release(void *parser) {
    csv_free(parser);
}

ts_csv_record *ts_csv_record_new(ts_arena *arena) {
    ts_csv_record *record = TS_NEW(arena, ts_csv_record, 1);
    record->arena = arena;
    csv_init(&record->parser, OPTIONS);
    csv_set_blk_size(&record->parser, GROWTH_BYTES);
    ts_arena_defer(arena, release, &record->parser);
    return record;
}

void ts_csv_record_start(ts_csv_record *record, char separator) {
    csv_set_opts(&record->parser, OPTIONS);
    if (!record->complete) {
        csv_fini(&record->parser, NULL, NULL, NULL);
    }
    csv_set_delim(&record->parser, (unsigned char)separator);
    record->text.count = record->cells.count = record->filled = 0;
    csv_set_quote(&record->parser, CSV_QUOTE);
    record->separator = separator;
    record->indenting = true;
    record->has_hash = false;
    record->fed = 0;
    record->complete = false;
}

static void look_for_hash(ts_csv_record *record, ts_bytes line) {
    for (size_t i = 0; i < line.size && record->indenting; i++) {
        char byte = line.bytes[i];
        record->indenting = byte == ' ' || (byte == '\t' && record->separator != '\t');
        record->has_hash = byte == '#';
        if (record->has_hash) {
            csv_set_quote(&record->parser, 0);
        }
    }
}

static bool parse(ts_csv_record *record, const char *bytes, size_t size) {
    return csv_parse(&record->parser, bytes, size, on_cell, on_record, record) == size;
}

// libcsv has one separator, so where spaces separate, it is given a space for each tab.
static bool parse_line(ts_csv_record *record, ts_bytes line) {
    for (const char *tab;
         record->separator == ' ' && (tab = memchr(line.bytes, '\t', line.size));) {
        size_t before = (size_t)(tab - line.bytes);
        if (!parse(record, line.bytes, before) || !parse(record, " ", 1)) {
            return false;
        }
        line = ts_bytes_after(line, before + 1);
    }
    return parse(record, line.bytes, line.size);
}

bool ts_csv_record_feed(ts_csv_record *record, ts_bytes *text, ts_error *error) {
    size_t size = 0;
    bool line_end = false;
    while (size < text->size && !line_end) {
        char byte = text->bytes[size++];
        if (!byte) {
            return TS_FAIL(error, "a zero byte, which no text has");
        }
        line_end = byte == '\n' || byte == '\r';
    }
    record->fed += size;
    if (record->fed > TS_MAX_CSV_ROW_BYTES) {
        return TS_FAIL(error, "the row is longer than %d MiB; is a quote left open?",
                       TS_MAX_CSV_ROW_BYTES >> 20);
    }
    ts_bytes line = {text->bytes, size};
    look_for_hash(record, line);
    if (!parse_line(record, line)) {
        return csv_error(&record->parser) == CSV_EPARSE
                   ? TS_FAIL(error, "a quote is opened here and not closed")
                   : TS_FAIL(error, "out of memory");
    }
    *text = ts_bytes_after(*text, size);
    // A stray quote within a line is harmless, but one that runs on would swallow rows.
    if (line_end && !record->complete) {
        csv_set_opts(&record->parser, STRICT_OPTIONS);
    }
    return true;
}

bool ts_csv_record_end(ts_csv_record *record, ts_error *error) {
    csv_set_opts(&record->parser, STRICT_OPTIONS);
    if (csv_fini(&record->parser, on_cell, on_record, record) != 0) {
        return TS_FAIL(error, "a quote is opened here and not closed");
    }
    record->complete = true;
    return true;
}

bool ts_csv_record_split(ts_csv_record *record, ts_bytes text, char separator) {
    ts_error ignored;
    ts_csv_record_start(record, separator);
    while (!record->complete) {
        if (!(text.size ? ts_csv_record_feed(record, &text, &ignored)
                        : ts_csv_record_end(record, &ignored))) {
            return false;
        }
    }
    return true;
}

// A number that is too wide for its column is shown as ####.
static bool is_spreadsheet_error(const ts_csv_record *record) {
    static const char *const errors[] = {"#N/A",   "#REF!", "#VALUE!", "#DIV/0!",
                                         "#NAME?", "#NUM!", "#NULL!",  "#SPILL!"};
    ts_bytes first = ts_csv_record_cell(record, 0);
    for (size_t i = 0; i < TS_COUNT(errors); i++) {
        if (strcmp(first.bytes, errors[i]) == 0) {
            return true;
        }
    }
    return record->separator != ' ' && first.size > 2 && strspn(first.bytes, "#") == first.size;
}

bool ts_csv_record_is_comment(const ts_csv_record *record) {
    if (record->filled == 1) {
        return ts_csv_record_cell(record, 0).bytes[0] == '#'; // a spreadsheet may have quoted it
    }
    return record->has_hash && !is_spreadsheet_error(record);
}
