#include "sim/io/csv_header.h"

#include "sim/io/unpack.h"

#include <ctype.h>

enum {
    HEADER_LINES = 100, // that are not blank
};

static const char *skip_punctuation(const char *text) {
    while (*text && (unsigned char)*text < 0x80 && !isalnum((unsigned char)*text)) {
        text++;
    }
    return text;
}

bool ts_csv_names_match(const char *heading, const char *name) {
    for (;; heading++, name++) {
        heading = skip_punctuation(heading);
        name = skip_punctuation(name);
        if (!*name || tolower((unsigned char)*heading) != tolower((unsigned char)*name)) {
            return !*name && !*heading;
        }
    }
}

uint32_t ts_csv_find_heading(const ts_csv_record *record, const char *name, uint32_t from) {
    for (uint32_t position = from; position < record->cells.count; position++) {
        if (ts_csv_names_match(ts_csv_record_cell(record, position).bytes, name)) {
            return position;
        }
    }
    return TS_NONE;
}

static bool split(ts_csv_record *record, ts_bytes text, char separator) {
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

static void match_columns(const ts_csv_record *record, const ts_csv_column *columns,
                          uint32_t column_count, ts_csv_header *header) {
    for (uint32_t column = 0; column < column_count; column++) {
        if (ts_csv_find_heading(record, columns[column].name, 0) != TS_NONE) {
            header->matches++;
        } else if (columns[column].required && header->missing == TS_NONE) {
            header->missing = column;
        }
    }
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static size_t skip_while(ts_bytes text, size_t offset, bool line_ends) {
    while (offset < text.size && is_line_end(text.bytes[offset]) == line_ends) {
        offset++;
    }
    return offset;
}

static bool is_better(ts_csv_header header, ts_csv_header best) {
    bool whole = header.missing == TS_NONE;
    if (header.matches && best.matches && whole != (best.missing == TS_NONE)) {
        return whole;
    }
    return header.matches > best.matches;
}

ts_csv_header ts_csv_find_header(ts_csv_record *record, ts_bytes text, const ts_csv_column *columns,
                                 uint32_t column_count) {
    ts_csv_header best = {.missing = TS_NONE};
    size_t offset = skip_while(text, 0, true);
    for (int line = 0; line < HEADER_LINES && offset < text.size; line++) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            ts_csv_header header = {offset, *separator, 0, TS_NONE};
            if (split(record, ts_bytes_after(text, offset), *separator)) {
                match_columns(record, columns, column_count, &header);
            }
            best = is_better(header, best) ? header : best;
        }
        // More than one name, with all that are needed, is no title.
        if (best.matches > 1 && best.missing == TS_NONE) {
            break;
        }
        offset = skip_while(text, skip_while(text, offset, false), true);
    }
    return best;
}
