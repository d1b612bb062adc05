#include "sim/io/csv_record.h"

#include "sim/base/limits.h"
#include "sim/io/unpack.h"

#include <string.h>

enum {
    OPTIONS = CSV_REPALL_NL,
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
    ts_bytes cell = trim((ts_bytes){size ? bytes : "", size});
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
    record->fed = 0;
    record->complete = false;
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
    if (csv_parse(&record->parser, text->bytes, size, on_cell, on_record, record) < size) {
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
