// Sets a suite's ceilings by editing its text, so that comments, separators, quotes and line ends
// stay as their author wrote them.
#include "sched/run/suite/suite.h"

#include "sched/run/suite/text.h"

#include <iconv.h>
#include <inttypes.h>
#include <string.h>

// Copies the suite's text from `at` on, with changes.
typedef struct {
    ts_arena *arena;
    const ts_suite *suite;
    const char *at; // the text has a zero after it, and none in it
    uint64_t line;
    ts_output *output;
    uint32_t columns[TS_CEILINGS]; // as in the suite, with the one that is added
    uint32_t changed;
} editor;

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

static void move_to(editor *edit, const char *end, bool copy) {
    ts_output_write(edit->output, edit->at, copy ? (size_t)(end - edit->at) : 0);
    for (; edit->at < end; edit->at++) {
        edit->line += *edit->at == '\n' || (*edit->at == '\r' && edit->at[1] != '\n');
    }
}

static const char *after_padding(const editor *edit, const char *at) {
    return at + strspn(at, edit->suite->separator == '\t' ? " " : " \t");
}

static bool ends_cell(const editor *edit, char byte) {
    char separator = edit->suite->separator;
    return is_line_end(byte) || byte == separator || (separator == ' ' && byte == '\t');
}

// Where the cell that starts at `start` ends, before any padding. As in the reader, a quote closes
// a cell only if the cell's end follows it.
static const char *cell_end(const editor *edit, const char *start) {
    const char *at = start;
    if (*at == '"') {
        for (at++; *at; at++) {
            if (*at == '"' && at[1] == '"') {
                at++;
            } else if (*at == '"' &&
                       (ends_cell(edit, at[1]) || ends_cell(edit, *after_padding(edit, at + 1)))) {
                return at + 1;
            }
        }
        return at;
    }
    while (!ends_cell(edit, *at)) {
        at++;
    }
    while (at > start && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at;
}

// Goes on from the end of a cell to the start of the next. If the row has no more, it adds one.
static void enter_next_cell(editor *edit, bool *added) {
    char separator = edit->suite->separator;
    const char *next = after_padding(edit, edit->at);
    *added = is_line_end(*next);
    if (*added) {
        ts_output_write(edit->output, &separator, 1);
    } else {
        move_to(edit, separator == ' ' ? next : after_padding(edit, next + 1), true);
    }
}

// `values` has the new text for each ceiling's cell, or NULL. The row gets at least `least` cells.
static void edit_row(editor *edit, const char *const *values, uint32_t least) {
    move_to(edit, after_padding(edit, edit->at), true);
    bool added = false;
    for (uint32_t column = 0;; column++) {
        const char *value = NULL;
        for (uint32_t i = 0; i < TS_CEILINGS; i++) {
            value = edit->columns[i] == column ? values[i] : value;
        }
        if (value) {
            const char *quote = *edit->at == '"' ? "\"" : "";
            ts_output_printf(edit->output, "%s%s%s", quote, value, quote);
        } else if (added && edit->suite->separator == ' ') {
            ts_output_text(edit->output, "\"\"");
        }
        if (!added) {
            move_to(edit, cell_end(edit, edit->at), value == NULL);
        }
        if (column + 1 >= least && is_line_end(*after_padding(edit, edit->at))) {
            return;
        }
        enter_next_cell(edit, &added);
    }
}

static void copy_line(editor *edit) {
    const char *end = edit->at + strcspn(edit->at, "\r\n");
    move_to(edit, end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0'), true);
}

// With a new column, every row is filled up to it: a short last row would seem to be cut off.
static void edit_case(editor *edit, const ts_case *entry, const ts_case_result *result,
                      uint32_t least) {
    const char *values[TS_CEILINGS] = {0};
    for (uint32_t i = 0; i < TS_CEILINGS && result->outcome == TS_CASE_PASSED; i++) {
        if (edit->columns[i] != TS_NONE && result->figures[i] != entry->ceilings[i]) {
            values[i] = ts_format(edit->arena, "%" PRIu64, result->figures[i]);
            least = TS_MAX(least, edit->columns[i] + 1);
            edit->changed++;
        }
    }
    edit_row(edit, values, least);
}

static void edit_suite(editor *edit, const ts_case_result *results) {
    const ts_suite *suite = edit->suite;
    const char *headings[TS_CEILINGS] = {0};
    uint32_t least = 0;
    memcpy(edit->columns, suite->ceiling_columns, sizeof edit->columns);
    if (edit->columns[TS_CEILING_TOTAL_CYCLES] == TS_NONE) {
        edit->columns[TS_CEILING_TOTAL_CYCLES] = suite->column_count;
        headings[TS_CEILING_TOTAL_CYCLES] = TS_TOTAL_CEILING_COLUMN;
        least = suite->column_count + 1;
    }
    ts_bytes header = {"", 0}; // where files were joined, it comes again
    for (uint32_t next = 0; *edit->at; copy_line(edit)) {
        size_t length = strcspn(edit->at, "\r\n");
        if (edit->line == suite->header_line) {
            header = (ts_bytes){edit->at, length};
        }
        if (next < suite->case_count && edit->line == suite->cases[next].line) {
            edit_case(edit, &suite->cases[next], &results[next], least);
            next++;
        } else if (length > 0 && length == header.size &&
                   memcmp(edit->at, header.bytes, length) == 0) {
            edit_row(edit, headings, least);
        }
    }
}

// Writes UTF-8 text in an encoding, after its byte-order mark.
static bool write_encoded(ts_arena *arena, ts_output *output, const char *text,
                          const char *encoding) {
    char *from = ts_format(arena, "\xef\xbb\xbf%s", text);
    size_t left = strlen(from);
    size_t room = 4 * left;
    char *encoded = TS_NEW_RAW(arena, char, room);
    char *to = encoded;
    if (strcmp(encoding, "UTF-8") == 0) {
        ts_output_text(output, from);
        return true;
    }
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)converter == -1) {
        return false;
    }
    bool converted = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    ts_output_write(output, encoded, (size_t)(to - encoded));
    return converted;
}

static bool replace_file(ts_arena *arena, const ts_suite *suite, const char *edited,
                         ts_error *error) {
    ts_input *input = NULL;
    ts_bytes now;
    ts_output *output = NULL;
    if (!ts_input_open(arena, suite->path, &input, error) ||
        !ts_suite_read_text(arena, input, &now, error) ||
        !ts_output_open(arena, suite->path, &output, error)) {
        return false;
    }
    if (now.size != suite->text.size || memcmp(now.bytes, suite->text.bytes, now.size) != 0) {
        return TS_FAIL(error, "%s: it was changed while its cases ran; update it again",
                       suite->path);
    }
    const char *encoding = ts_input_encoding(input);
    if (!encoding) {
        ts_output_text(output, edited);
    } else if (!write_encoded(arena, output, edited, encoding)) {
        return TS_FAIL(error, "%s: cannot write %s; save it as UTF-8", suite->path, encoding);
    }
    return ts_output_commit(output, error);
}

bool ts_suite_update_ceilings(ts_arena *arena, const ts_suite *suite, const ts_case_result *results,
                              uint32_t *changed, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    editor edit = {scratch, suite, suite->text.bytes, .line = 1,
                   .output = ts_output_memory(scratch)};
    edit_suite(&edit, results);
    *changed = edit.changed;
    bool written = edit.changed == 0 ||
                   replace_file(scratch, suite, ts_output_bytes(edit.output, NULL), error);
    ts_arena_free(scratch);
    return written;
}
