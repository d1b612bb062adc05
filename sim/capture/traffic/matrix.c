// A traffic matrix: a line for each sender, and in it a byte count for each receiver. Labels may
// stand above the columns and before the lines. They may be numbers, so that only the shape of the
// whole shows what they are, and the first line and column are judged last.
#include "sim/base/limits.h"
#include "sim/base/listener.h"
#include "sim/capture/traffic/traffic.h"
#include "sim/io/csv_header.h"
#include "sim/io/csv_lines.h"
#include "sim/io/number.h"
#include "sim/io/unpack.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static bool is_number(ts_bytes cell) {
    double value = 0;
    ts_error ignored;
    return ts_parse_real(cell, false, &value, &ignored);
}

// Whether there are numbers after the first cell, and nothing else.
static bool holds_counts(const ts_csv_record *record) {
    for (uint32_t i = 1; i < record->cells.count; i++) {
        ts_bytes cell = ts_csv_record_cell(record, i);
        if (cell.size && !is_number(cell)) {
            return false;
        }
    }
    return !ts_csv_holds_nothing(record) &&
           record->filled > (ts_csv_record_cell(record, 0).size > 0);
}

typedef struct {
    size_t offset;
    char separator; // 0 if there is no matrix
} matrix_start;

static bool is_count_line(ts_csv_record *record, ts_bytes text, size_t offset, char separator) {
    return ts_csv_record_split(record, ts_bytes_after(text, offset), separator) &&
           holds_counts(record);
}

// The first line of counts that another follows, or the line before it if that is as wide. A comma
// may be decimal and a space may pad, so the other separators are tried first.
static matrix_start find_start(ts_csv_record *record, ts_bytes text) {
    size_t before = SIZE_MAX;
    size_t offset = ts_csv_first_line(text);
    for (int line = 0; line < TS_CSV_TITLE_LINES && offset < text.size; line++) {
        size_t after = ts_csv_next_line(text, offset);
        for (const char *separator = ";\t|, "; *separator; separator++) {
            if (!is_count_line(record, text, offset, *separator)) {
                continue;
            }
            uint32_t cells = record->cells.count;
            // A title such as "Run 7" has a number too.
            if (*separator == ' ' && after < text.size &&
                !(is_count_line(record, text, after, ' ') && record->cells.count - cells <= 1)) {
                continue;
            }
            bool labelled = before != SIZE_MAX &&
                            ts_csv_record_split(record, ts_bytes_after(text, before), *separator) &&
                            !record->has_hash && record->filled > 1 &&
                            record->cells.count + 1 >= cells && record->filled <= cells;
            return (matrix_start){labelled ? before : offset, *separator};
        }
        before = offset;
        offset = after;
    }
    return (matrix_start){0};
}

// A table of numbers under the headings of another of our files is that file, with a mistake.
bool ts_traffic_is_matrix(ts_arena *scratch, const ts_input *input) {
    static const ts_csv_column others[] = {
        {"words", false},    {"address", false}, {"source_address", false},
        {"transfer", false}, {"phase", false},
    };
    ts_csv_table table = {.columns = others, .column_count = TS_COUNT(others)};
    ts_csv_record *record = ts_csv_record_new(scratch);
    ts_bytes text = ts_input_start(input);
    return !ts_csv_find_header(record, text, &table).matches && find_start(record, text).separator;
}

typedef struct {
    const char *first; // cell
    uint64_t line;
    uint32_t cells, first_flow;
} matrix_line;

typedef struct {
    ts_arena *arena;
    ts_csv_lines input;
    ts_csv_record *top, *record; // the first line, and each later one
    TS_VECTOR(matrix_line) lines;
    uint32_t width; // up to the last filled cell of any line
    double scale;
    ts_flows counts; // of later lines, past their first cells. A destination is a cell's position.
    bool has_top_labels, has_side_labels;
} matrix_reader;

static bool add_count(const matrix_reader *matrix, ts_flows *traffic, ts_bytes cell, ts_flow flow,
                      uint64_t line, uint32_t position, ts_error *error) {
    double bytes = 0;
    if (cell.size && !ts_traffic_parse_size(cell, matrix->input.separator == ';', &bytes, error)) {
        return TS_FAIL_AT(error, "line %" PRIu64 ", column %u of the matrix", line, position + 1);
    }
    if (traffic->flows.count == TS_MAX_TRANSFERS) {
        return TS_FAIL(error, "the matrix has more transfers than the limit of %d",
                       TS_MAX_TRANSFERS);
    }
    flow.words = ts_traffic_round_up(bytes * matrix->scale / TS_WORD_BYTES);
    flow.packet = (ts_packet_hint){0, {-1, -1}};
    if (flow.words) {
        *TS_PUSH(matrix->arena, &traffic->flows) = flow;
    }
    return true;
}

static bool add_line(matrix_reader *matrix, const ts_csv_record *record, ts_error *error) {
    if (matrix->lines.count > TS_TILE_LIMIT) {
        return TS_FAIL(error,
                       "a matrix has at most %d lines; a list needs a header, such as "
                       "source,destination,bytes",
                       TS_TILE_LIMIT);
    }
    const char *first = ts_format(matrix->arena, "%s", ts_csv_record_cell(record, 0).bytes);
    *TS_PUSH(matrix->arena, &matrix->lines) =
        (matrix_line){first, matrix->input.line, record->cells.count, matrix->counts.flows.count};
    for (uint32_t i = 1; i < record->cells.count; i++) {
        ts_bytes cell = ts_csv_record_cell(record, i);
        matrix->width = TS_MAX(matrix->width, cell.size ? i + 1 : 1);
        if (record != matrix->top &&
            !add_count(matrix, &matrix->counts, cell, (ts_flow){.destination = i},
                       matrix->input.line, i, error)) {
            return false;
        }
    }
    return true;
}

// The first line's cells from `from` to its last filled one, if they count up from 0 or 1.
static uint32_t counting_labels(const ts_csv_record *top, uint32_t from) {
    uint32_t count = top->filled - (from && ts_csv_record_cell(top, 0).size);
    uint64_t first = ts_csv_record_cell(top, from).bytes[0] == '1';
    for (uint32_t i = 0; i < count; i++) {
        uint64_t value = 0;
        ts_error ignored;
        if (!ts_parse_whole(ts_csv_record_cell(top, from + i), false, first + i, first + i, &value,
                            &ignored)) {
            return 0;
        }
    }
    return count;
}

static bool is_text(const char *cell) {
    return *cell && !is_number(ts_bytes_of(cell));
}

static bool top_is_labels(const matrix_reader *matrix) {
    uint32_t below = matrix->lines.count - 1;
    const char *corner = matrix->lines.items[0].first;
    if (!holds_counts(matrix->top)) {
        // Text among numbers is a bad count, and must get its error.
        for (uint32_t i = 1; i < matrix->top->cells.count; i++) {
            if (is_number(ts_csv_record_cell(matrix->top, i))) {
                return false;
            }
        }
        return true;
    }
    if (*corner && !is_text(corner)) {
        return counting_labels(matrix->top, 0) == below && below > 1;
    }
    return below && (counting_labels(matrix->top, 1) == below ||
                     (*corner && !is_text(matrix->lines.items[1].first)));
}

static bool side_is_labels(const matrix_reader *matrix, uint32_t size) {
    const matrix_line *lines = matrix->lines.items + matrix->has_top_labels;
    if (is_text(lines[0].first) && is_text(lines[size - 1].first)) {
        return true;
    }
    if (matrix->width != size + 1) {
        return false;
    }
    // A matrix that has lost its last line has this shape too.
    for (uint32_t i = 0; i < size; i++) {
        uint64_t label = i + (lines[0].first[0] == '1');
        ts_error ignored;
        if (!ts_parse_whole(ts_bytes_of(lines[i].first), false, label, label, &label, &ignored)) {
            return false;
        }
    }
    return size > 1 || matrix->has_top_labels;
}

// Tiles go by position, so the labels must not say otherwise.
static bool check_labels(const matrix_reader *matrix, uint32_t size, ts_error *error) {
    if (!matrix->has_top_labels || !matrix->has_side_labels) {
        return true;
    }
    const matrix_line *lines = matrix->lines.items + 1;
    uint32_t corner = ts_csv_record_cell(matrix->top, size).size > 0;
    for (uint32_t i = 0; i < size; i++) {
        ts_bytes label = ts_bytes_of(lines[i].first);
        if (strcasecmp(label.bytes, "total") == 0 || strcasecmp(label.bytes, "all") == 0) {
            return TS_FAIL(
                error, "line %" PRIu64 ": \"%s\" is no tile; remove the line and column of sums",
                lines[i].line, label.bytes);
        }
        if (strcasecmp(ts_csv_record_cell(matrix->top, corner + i).bytes, label.bytes) != 0 &&
            ts_csv_find_heading(matrix->top, label, corner) - corner != i &&
            ts_csv_find_heading(matrix->top, label, corner) != TS_NONE) {
            return TS_FAIL(error,
                           "line %" PRIu64 ": \"%s\" has another place among the lines than "
                           "among the columns; put both in one order",
                           lines[i].line, ts_excerpt_of(label).text);
        }
    }
    return true;
}

static bool check_square(const matrix_reader *matrix, uint32_t size, ts_error *error) {
    uint32_t wanted = size + matrix->has_side_labels;
    for (uint32_t i = matrix->has_top_labels; i < matrix->lines.count; i++) {
        const matrix_line *line = &matrix->lines.items[i];
        if (line->cells < wanted || matrix->width > wanted) {
            uint32_t cells = line->cells < wanted ? line->cells : matrix->width;
            return TS_FAIL(
                error,
                "line %" PRIu64 ": a matrix must be square, but this has %u line%s, and %u "
                "counts in a line; a list needs a header, such as source,destination,bytes",
                line->line, size, size == 1 ? "" : "s", cells - matrix->has_side_labels);
        }
    }
    return check_labels(matrix, size, error);
}

static bool gather_flows(const matrix_reader *matrix, ts_flows *traffic, ts_error *error) {
    uint32_t labels = matrix->has_side_labels;
    for (uint32_t i = matrix->has_top_labels; i < matrix->lines.count; i++) {
        const matrix_line *line = &matrix->lines.items[i];
        uint32_t source = i - matrix->has_top_labels;
        // First the cells that were kept as text, since they might have been labels.
        for (uint32_t at = labels; at < (i ? 1 : matrix->width); at++) {
            ts_bytes cell = at ? ts_csv_record_cell(matrix->top, at) : ts_bytes_of(line->first);
            ts_flow flow = {.source = source, .destination = at - labels};
            if (!add_count(matrix, traffic, cell, flow, line->line, at, error)) {
                return false;
            }
        }
        uint32_t end =
            i + 1 < matrix->lines.count ? line[1].first_flow : matrix->counts.flows.count;
        for (uint32_t at = line->first_flow; at < end; at++) {
            ts_flow flow = matrix->counts.flows.items[at];
            flow.source = source;
            flow.destination -= labels;
            *TS_PUSH(matrix->arena, &traffic->flows) = flow;
        }
    }
    return true;
}

static bool interpret(matrix_reader *matrix, uint32_t most_tiles, ts_flows *traffic,
                      ts_error *error) {
    matrix->has_top_labels = top_is_labels(matrix);
    uint32_t size = traffic->tile_count = matrix->lines.count - matrix->has_top_labels;
    matrix->has_side_labels = size && side_is_labels(matrix, size);
    if (!gather_flows(matrix, traffic, error) || !check_square(matrix, size, error)) {
        return false;
    }
    if (size > most_tiles || !size) {
        return TS_FAIL(error, "the matrix is of %u tiles, but there can be 1 to %u", size,
                       most_tiles);
    }
    if (size == 3 && !matrix->has_side_labels) {
        ts_note(matrix->arena,
                "%s: read as a matrix of 3 tiles; a list needs a header, such as "
                "source,destination,bytes",
                traffic->name);
    }
    return true;
}

bool ts_traffic_read_matrix(ts_arena *arena, ts_input *input, uint32_t most_tiles, double scale,
                            ts_flows *traffic, ts_error *error) {
    *traffic = (ts_flows){.name = ts_input_name(input), .scale = scale};
    matrix_reader matrix = {.arena = arena,
                            .top = ts_csv_record_new(arena),
                            .record = ts_csv_record_new(arena),
                            .scale = scale};
    matrix_start start = find_start(matrix.record, ts_input_start(input));
    if (!start.separator) {
        return TS_FAIL(error, "%s: this is neither a traffic list nor a matrix of byte counts",
                       traffic->name);
    }
    if (!ts_csv_lines_open(input, start.offset, start.separator, &matrix.input, error)) {
        return false;
    }
    for (ts_csv_record *record = matrix.top; !matrix.input.ended; record = matrix.record) {
        if (!ts_csv_lines_read(&matrix.input, record, error)) {
            return false;
        }
        if ((record == matrix.top || !ts_csv_holds_nothing(record)) &&
            !add_line(&matrix, record, error)) {
            return TS_FAIL_AT(error, "%s", traffic->name);
        }
    }
    return interpret(&matrix, most_tiles, traffic, error) || TS_FAIL_AT(error, "%s", traffic->name);
}
