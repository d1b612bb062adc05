#include "sim/io/csv_header.h"

#include "sim/io/csv_lines.h"
#include "sim/io/number.h"
#include "sim/io/unpack.h"

#include <ctype.h>

// The next letter or digit in lower case, or 0 at the end. No locale has a say in it.
static int take_letter(ts_bytes *text) {
    while (text->size) {
        int byte = (unsigned char)text->bytes[0];
        *text = ts_bytes_after(*text, 1);
        if (byte >= 0x80 || isalnum(byte)) {
            return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
        }
    }
    return 0;
}

static bool names_match(ts_bytes heading, ts_bytes name) {
    for (;;) {
        int letter = take_letter(&name);
        if (take_letter(&heading) != letter) {
            return false;
        }
        if (!letter) {
            return true;
        }
    }
}

uint32_t ts_csv_find_heading(const ts_csv_record *record, ts_bytes name, uint32_t from) {
    for (uint32_t position = from; position < record->cells.count; position++) {
        if (names_match(ts_csv_record_cell(record, position), name)) {
            return position;
        }
    }
    return TS_NONE;
}

uint32_t ts_csv_find_column(const ts_csv_record *record, const ts_csv_table *table,
                            uint32_t column) {
    uint32_t position = ts_csv_find_heading(record, ts_bytes_of(table->columns[column].name), 0);
    const char *others = table->other_names ? table->other_names[column] : NULL;
    ts_bytes list = ts_bytes_of(others ? others : "");
    for (ts_bytes name; position == TS_NONE && ts_next_word(&list, &name);) {
        position = ts_csv_find_heading(record, name, 0);
    }
    return position;
}

static void match_columns(const ts_csv_record *record, const ts_csv_table *table,
                          ts_csv_header *header) {
    header->commented = record->has_hash;
    for (uint32_t column = 0; column < table->column_count; column++) {
        if (ts_csv_find_column(record, table, column) != TS_NONE) {
            header->matches++;
        } else if (table->columns[column].required && header->missing == TS_NONE) {
            header->missing = column;
        }
    }
}

static bool is_whole(ts_csv_header header) {
    return header.matches && header.missing == TS_NONE;
}

// A header may stand behind a #, as NumPy writes it, but a comment may also speak of columns.
static bool is_better(ts_csv_header header, ts_csv_header best) {
    if (is_whole(header) != is_whole(best)) {
        return is_whole(header);
    }
    if (header.commented != best.commented && header.matches > 1 && best.matches > 1) {
        return best.commented;
    }
    return header.matches > best.matches;
}

static ts_csv_header search(ts_csv_record *record, ts_bytes text, const ts_csv_table *table,
                            const char *separators) {
    ts_csv_header best = {.separator = separators[0], .missing = TS_NONE};
    size_t offset = ts_csv_first_line(text);
    for (int line = 0; line < TS_CSV_TITLE_LINES && offset < text.size; line++) {
        for (const char *separator = separators; *separator; separator++) {
            ts_csv_header header = {offset, *separator, 0, TS_NONE, false};
            if (ts_csv_record_split(record, ts_bytes_after(text, offset), *separator)) {
                match_columns(record, table, &header);
            }
            best = is_better(header, best) ? header : best;
        }
        // More than one name, with all that are needed, is no title.
        if (best.matches > 1 && is_whole(best) && !best.commented) {
            break;
        }
        offset = ts_csv_next_line(text, offset);
    }
    return best;
}

// Any title has spaces, so they count as the separator only if no other gives a header.
ts_csv_header ts_csv_find_header(ts_csv_record *record, ts_bytes text, const ts_csv_table *table) {
    ts_csv_header best = search(record, text, table, ",;\t|");
    if (is_whole(best)) {
        return best;
    }
    ts_csv_header spaced = search(record, text, table, " ");
    bool convincing = is_whole(spaced) ? spaced.matches >= best.matches
                                       : spaced.matches > TS_MAX(best.matches, 1);
    return convincing ? spaced : best;
}
