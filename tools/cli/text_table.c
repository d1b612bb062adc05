#include "tools/cli/text_table.h"

#include "sim/base/text.h"

enum {
    COLUMN_GAP = 2
};

cli_table cli_table_new(ts_arena *arena, const char *indent, const cli_column *columns,
                        uint32_t count) {
    return (cli_table){.arena = arena,
                       .indent = indent,
                       .column_count = count,
                       .columns = TS_COPY(arena, cli_column, columns, count)};
}

void cli_cell(cli_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ts_vformat(table->arena, format, arguments);
    va_end(arguments);
    *TS_PUSH(table->arena, &table->cells) = text;
}

void cli_number_cell(cli_table *table, uint64_t number) {
    cli_cell(table, "%s", TS_THOUSANDS(number));
}

void cli_end_row(cli_table *table) {
    while (table->cells.count % table->column_count) {
        *TS_PUSH(table->arena, &table->cells) = "";
    }
}

// In characters of UTF-8.
static uint32_t width_of(const char *text) {
    uint32_t width = 0;
    for (; *text; text++) {
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

static void widen(cli_table *table, const char *const *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        cli_column *column = &table->columns[i % table->column_count];
        column->width = TS_MAX(column->width, width_of(cells[i]));
    }
}

// Spaces are held back until text follows them, so that no line ends with any.
static void print_row(const cli_table *table, const char *const *cells, FILE *file) {
    uint32_t spaces = 0;
    fputs(table->indent, file);
    for (uint32_t i = 0; i < table->column_count; i++) {
        const cli_column *column = &table->columns[i];
        if (!column->heading) {
            continue;
        }
        uint32_t padding = column->width - width_of(cells[i]);
        spaces += column->left ? 0 : padding;
        if (*cells[i]) {
            fprintf(file, "%*s%s", (int)spaces, "", cells[i]);
            spaces = 0;
        }
        spaces += (column->left ? padding : 0) + COLUMN_GAP;
    }
    fputc('\n', file);
}

static void print_headings(cli_table *table, FILE *file) {
    const char **headings = TS_NEW(table->arena, const char *, table->column_count);
    bool any = false;
    for (uint32_t i = 0; i < table->column_count; i++) {
        headings[i] = table->columns[i].heading ? table->columns[i].heading : "";
        any |= *headings[i] != '\0';
    }
    widen(table, headings, table->column_count);
    if (any) {
        print_row(table, headings, file);
    }
}

void cli_table_print(cli_table *table, FILE *file) {
    cli_end_row(table);
    widen(table, table->cells.items, table->cells.count);
    if (!table->started) {
        print_headings(table, file);
        table->started = true;
    }
    for (uint32_t i = 0; i < table->cells.count; i += table->column_count) {
        print_row(table, &table->cells.items[i], file);
    }
    table->cells.count = 0;
}
