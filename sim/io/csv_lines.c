#include "sim/io/csv_lines.h"

#include "sim/io/unpack.h"

#include <inttypes.h>

static void count_line_end(ts_csv_lines *lines, char byte) {
    lines->lines_read += byte == '\r' || (byte == '\n' && lines->last_byte != '\r');
    lines->last_byte = byte;
}

bool ts_csv_lines_open(ts_input *input, size_t offset, char separator, ts_csv_lines *lines,
                       ts_error *error) {
    *lines = (ts_csv_lines){
        .input = input, .separator = separator, .lines_read = ts_input_skipped_lines(input)};
    if (!ts_input_read(input, &lines->unread, error)) {
        return false;
    }
    for (size_t i = 0; i < offset; i++) {
        count_line_end(lines, lines->unread.bytes[i]);
    }
    lines->unread = ts_bytes_after(lines->unread, offset);
    return true;
}

static bool fail_at_line(const ts_csv_lines *lines, ts_error *error) {
    return TS_FAIL_AT(error, "%s: line %" PRIu64, ts_input_name(lines->input), lines->line);
}

bool ts_csv_lines_read(ts_csv_lines *lines, ts_csv_record *record, ts_error *error) {
    ts_csv_record_start(record, lines->separator);
    lines->line = lines->lines_read + 1;
    while (!record->complete) {
        if (!lines->unread.size && !ts_input_read(lines->input, &lines->unread, error)) {
            return false;
        }
        lines->ended = lines->unread.size == 0;
        if (lines->ended) {
            return ts_csv_record_end(record, error) || fail_at_line(lines, error);
        }
        const char *start = lines->unread.bytes;
        if (!ts_csv_record_feed(record, &lines->unread, error)) {
            return fail_at_line(lines, error);
        }
        if (lines->unread.bytes - start > 1) {
            lines->last_byte = lines->unread.bytes[-2];
        }
        count_line_end(lines, lines->unread.bytes[-1]);
    }
    return true;
}

bool ts_csv_holds_nothing(const ts_csv_record *record) {
    return !record->filled || ts_csv_record_is_comment(record) ||
           (record->filled == 1 && ts_csv_record_cell(record, 0).bytes[0] == '\x1a');
}

static size_t skip_while(ts_bytes text, size_t offset, bool line_ends) {
    while (offset < text.size &&
           (text.bytes[offset] == '\n' || text.bytes[offset] == '\r') == line_ends) {
        offset++;
    }
    return offset;
}

size_t ts_csv_first_line(ts_bytes text) {
    return skip_while(text, 0, true);
}

size_t ts_csv_next_line(ts_bytes text, size_t offset) {
    return skip_while(text, skip_while(text, offset, false), true);
}
