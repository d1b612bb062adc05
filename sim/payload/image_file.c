#include "sim/base/listener.h"
#include "sim/base/sort.h"
#include "sim/io/csv.h"
#include "sim/payload/extents.h"
#include "sim/payload/image.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    LINE_BYTES = 4096 // so that a spreadsheet's cell holds them
};

enum {
    TILE,
    ADDRESS,
    BYTES,
    COLUMNS,
};

static const ts_csv_column columns[] = {
    [TILE] = {"tile", true},
    [ADDRESS] = {"address", true},
    [BYTES] = {"bytes", true},
};

static const char *const other_names[COLUMNS] = {[BYTES] = "hex hex_bytes data"};

typedef struct {
    ts_fragment fragment;
    uint64_t line;
} listed_fragment;

typedef TS_VECTOR(listed_fragment) listed_fragments;

static uint8_t digit_value(char digit) {
    return (uint8_t)(isdigit((unsigned char)digit) ? digit - '0'
                                                   : tolower((unsigned char)digit) - 'a' + 10);
}

// Bytes may have spaces between them, and 0x before them.
static bool parse_bytes(ts_arena *arena, const char *text, ts_fragment *fragment, ts_error *error) {
    uint8_t *bytes = TS_NEW_RAW(arena, uint8_t, strlen(text) / 2);
    fragment->bytes = bytes;
    for (const char *next = text; *next; next += strspn(next, " ")) {
        next += next[0] == '0' && tolower((unsigned char)next[1]) == 'x' ? 2 : 0;
        size_t digits = strspn(next, "0123456789abcdefABCDEF");
        if (digits == 0 || (next[digits] && next[digits] != ' ')) {
            return TS_FAIL(error, "character %zu is no hex digit",
                           (size_t)(next - text) + digits + 1);
        }
        if (digits % 2) {
            return TS_FAIL(error, "an odd number of hex digits; each byte needs two, and a "
                                  "spreadsheet drops leading zeros unless the column is text");
        }
        for (; digits; digits -= 2, next += 2) {
            bytes[fragment->size++] = (uint8_t)(digit_value(next[0]) << 4 | digit_value(next[1]));
        }
    }
    return fragment->size || TS_FAIL(error, "there are no bytes");
}

static bool read_fragment(ts_arena *arena, const ts_machine *machine, const ts_csv *csv,
                          ts_fragment *fragment, ts_error *error) {
    if (!ts_csv_identifier(csv, TILE, machine->tile_count - 1, &fragment->tile, error) ||
        !ts_csv_u32(csv, ADDRESS, 0, UINT32_MAX, &fragment->address, error)) {
        return false;
    }
    if (!parse_bytes(arena, ts_csv_text(csv, BYTES), fragment, error)) {
        ts_csv_locate(csv, BYTES, error);
        return false;
    }
    if (!ts_in_memory(machine, fragment->address, fragment->size)) {
        return TS_CSV_FAIL(csv, ADDRESS, error,
                           "0x%x to 0x%" PRIx64 " is not within memory, which is 0x%x to 0x%x",
                           fragment->address, (uint64_t)fragment->address + fragment->size,
                           ts_memory_start(machine), ts_memory_end(machine));
    }
    return true;
}

// Cuts off what the fragments before it already give. `before` is the one that reaches farthest.
static bool trim_overlap(const listed_fragment *before, const listed_fragment *listed,
                         ts_fragment *fragment, ts_error *error) {
    uint32_t end = before->fragment.address + before->fragment.size;
    if (before->fragment.tile != fragment->tile || end <= fragment->address) {
        return true;
    }
    uint32_t shared = TS_MIN(fragment->size, end - fragment->address);
    const uint8_t *given = &before->fragment.bytes[fragment->address - before->fragment.address];
    for (uint32_t i = 0; i < shared; i++) {
        if (given[i] != fragment->bytes[i]) {
            return TS_FAIL(
                error, "lines %" PRIu64 " and %" PRIu64 " give different bytes for tile %u, 0x%x",
                TS_MIN(before->line, listed->line), TS_MAX(before->line, listed->line),
                fragment->tile, fragment->address + i);
        }
    }
    fragment->address += shared;
    fragment->bytes += shared;
    fragment->size -= shared;
    return true;
}

static bool arrange(ts_arena *arena, const listed_fragments *listed, ts_image *image,
                    ts_error *error) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, listed->count);
    for (uint32_t i = 0; i < listed->count; i++) {
        const ts_fragment *fragment = &listed->items[i].fragment;
        order[i] = (ts_keyed){ts_byte_key(fragment->tile, fragment->address), i};
    }
    ts_sort_keyed(arena, order, listed->count);
    ts_fragment *fragments = TS_NEW_RAW(arena, ts_fragment, listed->count);
    const listed_fragment *farthest = NULL;
    for (uint32_t i = 0; i < listed->count; i++) {
        const listed_fragment *next = &listed->items[order[i].index];
        ts_fragment fragment = next->fragment;
        if (farthest && !trim_overlap(farthest, next, &fragment, error)) {
            return TS_FAIL_AT(error, "%s", image->name);
        }
        if (fragment.size) {
            fragments[image->count++] = fragment;
            farthest = next;
        }
    }
    image->fragments = fragments;
    return true;
}

bool ts_image_read_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                         ts_image *image, ts_error *error) {
    ts_csv *csv = NULL;
    ts_csv_table table = {.columns = columns, .column_count = COLUMNS, .other_names = other_names};
    if (!ts_csv_open_table(arena, input, &table, &csv, error)) {
        return false;
    }
    *image = (ts_image){.name = ts_csv_name(csv)};
    listed_fragments listed = {0};
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        listed_fragment entry = {.line = ts_csv_line(csv)};
        if (!read_fragment(arena, machine, csv, &entry.fragment, error)) {
            return false;
        }
        *TS_PUSH(arena, &listed) = entry;
    }
    return next == TS_NEXT_END &&
           (listed.count || ts_note_or_refuse(arena, error, "%s: there is no data under the header",
                                              image->name)) &&
           arrange(arena, &listed, image, error);
}

bool ts_image_read(ts_arena *arena, const ts_machine *machine, const char *path, ts_image *image,
                   ts_error *error) {
    ts_input *input = NULL;
    return ts_input_open(arena, path, &input, error) &&
           ts_image_read_input(arena, machine, input, image, error);
}

static void write_line(ts_csv_writer *csv, const ts_fragment *fragment, uint32_t offset) {
    static const char digits[] = "0123456789abcdef";
    char text[2 * LINE_BYTES];
    size_t size = TS_MIN(fragment->size - offset, LINE_BYTES);
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digits[fragment->bytes[offset + i] >> 4];
        text[2 * i + 1] = digits[fragment->bytes[offset + i] & 15];
    }
    ts_csv_put_number(csv, fragment->tile);
    ts_csv_put_number(csv, fragment->address + offset);
    ts_csv_put_empty(csv);
    ts_output_write(csv->output, text, 2 * size);
    ts_csv_end_row(csv);
}

void ts_image_write(ts_output *output, const ts_image *image) {
    ts_csv_writer csv = {.output = output};
    ts_csv_put_header(&csv, "tile,address,bytes");
    for (uint32_t i = 0; i < image->count; i++) {
        for (uint32_t offset = 0; offset < image->fragments[i].size; offset += LINE_BYTES) {
            write_line(&csv, &image->fragments[i], offset);
        }
    }
}
