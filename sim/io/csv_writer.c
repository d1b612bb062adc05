#include "sim/io/csv.h"

#include "sim/io/csv_record.h"

#include <inttypes.h>
#include <string.h>

enum {
    PART_BYTES = 256,
};

void ts_csv_put_empty(ts_csv_writer *csv) {
    if (csv->in_row) {
        ts_output_write(csv->output, ",", 1);
    }
    csv->in_row = true;
}

void ts_csv_end_row(ts_csv_writer *csv) {
    ts_output_write(csv->output, "\n", 1);
    csv->in_row = false;
}

void ts_csv_put_header(ts_csv_writer *csv, const char *names) {
    ts_output_text(csv->output, names);
    ts_csv_end_row(csv);
}

// libcsv escapes into a buffer, so long text goes in parts, without the quotes around each.
static void put_escaped(ts_output *output, const char *text) {
    for (size_t left = strlen(text); left;) {
        char quoted[2 * PART_BYTES + 2];
        size_t part = TS_MIN(left, PART_BYTES);
        ts_output_write(output, quoted + 1, csv_write(quoted, sizeof quoted, text, part) - 2);
        text += part;
        left -= part;
    }
}

void ts_csv_put_text(ts_csv_writer *csv, const char *text) {
    ts_csv_put_empty(csv);
    // A spreadsheet may split at other separators than ours, and a bare # starts a comment.
    const char *quote = text[0] == '#' || strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    ts_output_text(csv->output, quote);
    ts_output_text(csv->output, ts_csv_is_formula(text) ? "'" : "");
    put_escaped(csv->output, text);
    ts_output_text(csv->output, quote);
}

void ts_csv_put_number(ts_csv_writer *csv, uint64_t number) {
    ts_csv_put_empty(csv);
    ts_output_number(csv->output, number);
}

void ts_csv_put_hex(ts_csv_writer *csv, uint64_t number) {
    ts_csv_put_empty(csv);
    ts_output_printf(csv->output, "0x%" PRIx64, number);
}

void ts_csv_put_real(ts_csv_writer *csv, double number, int decimals) {
    ts_csv_put_empty(csv);
    ts_output_printf(csv->output, "%.*f", decimals, number);
}

void ts_csv_put_list(ts_csv_writer *csv, const uint32_t *numbers, size_t count) {
    ts_csv_put_empty(csv);
    for (size_t i = 0; i < count; i++) {
        ts_output_write(csv->output, " ", i > 0);
        ts_output_number(csv->output, numbers[i]);
    }
}
