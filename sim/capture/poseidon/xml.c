#include "sim/capture/poseidon/xml.h"

#include "sim/base/limits.h"
#include "sim/base/vector.h"
#include "sim/io/number.h"

#include <expat.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

typedef struct {
    XML_Parser parser;
    ts_xml_visitor *visit;
    void *context;
    ts_error *error;
    bool failed;
    uint64_t skipped_lines, line; // of the latest element
    uint32_t depth;               // with the element that is put around the file
    char open[TS_MAX_NESTING + 2][32];
} walker;

static size_t leading_spaces(ts_bytes text) {
    size_t count = 0;
    while (count < text.size && text.bytes[count] && strchr(SPACES, text.bytes[count])) {
        count++;
    }
    return count;
}

// The bytes up to the end of the declaration, or 0 if there is none.
static size_t declaration_size(ts_bytes text) {
    size_t at = leading_spaces(text);
    if (text.size - at < 5 || memcmp(text.bytes + at, "<?xml", 5) != 0) {
        return 0;
    }
    const char *end = memchr(text.bytes + at, '>', text.size - at);
    return end && end[-1] == '?' ? (size_t)(end + 1 - text.bytes) : 0;
}

static uint64_t present_line(const walker *self) {
    return self->skipped_lines + XML_GetCurrentLineNumber(self->parser);
}

static void start_element(void *context, const char *name, const char **attributes) {
    walker *self = context;
    if (self->failed || self->depth++ == 0) {
        return;
    }
    self->line = present_line(self);
    if (self->depth > TS_MAX_NESTING) {
        self->failed = !TS_FAIL(self->error, "elements nest more than %d deep", TS_MAX_NESTING);
    } else {
        size_t length = strnlen(name, sizeof *self->open - 1);
        memcpy(self->open[self->depth], name, length);
        self->open[self->depth][length] = '\0';
        ts_xml_element element = {name, self->open[self->depth - 1], self->depth - 2, self->line,
                                  attributes};
        self->failed = !self->visit(self->context, &element, self->error);
    }
    if (self->failed) {
        XML_StopParser(self->parser, XML_FALSE);
    }
}

static void end_element(void *context, const char *name) {
    (void)name;
    ((walker *)context)->depth--;
}

static void free_parser(void *parser) {
    XML_ParserFree(parser);
}

static bool parse(ts_arena *arena, walker *self, ts_bytes text, bool last) {
    for (size_t done = 0, size = 0; done < text.size; done += size) {
        size = TS_MIN(text.size - done, 1 << 20);
        if (XML_Parse(self->parser, text.bytes + done, (int)size, last) == XML_STATUS_OK) {
            continue;
        }
        enum XML_Error code = XML_GetErrorCode(self->parser);
        if (code == XML_ERROR_NO_MEMORY) {
            ts_arena_exhausted(arena);
        }
        if (self->failed) {
            return false;
        }
        self->line = present_line(self);
        ts_excerpt open = ts_excerpt_of(ts_bytes_of(self->open[self->depth]));
        if (last && self->depth > 1) {
            return TS_FAIL(self->error, "malformed XML: the file ends inside <%s>", open.text);
        }
        if (code == XML_ERROR_TAG_MISMATCH && self->depth > 1) {
            return TS_FAIL(self->error, "malformed XML: this end tag does not close <%s>",
                           open.text);
        }
        return TS_FAIL(self->error, "malformed XML: %s",
                       last ? "the file ends within a tag or a comment" : XML_ErrorString(code));
    }
    return true;
}

bool ts_xml_read(ts_arena *arena, ts_input *input, ts_xml_visitor *visit, void *context,
                 ts_error *error) {
    walker *self = TS_NEW(arena, walker, 1);
    *self = (walker){.visit = visit, .context = context, .error = error};
    ts_bytes start = ts_input_start(input);
    size_t skip = declaration_size(start);
    for (size_t i = 0; i < skip; i++) {
        self->skipped_lines += start.bytes[i] == '\n';
    }
    bool latin = strstr(ts_format(arena, "%.*s", (int)skip, start.bytes), "8859") != NULL;
    self->parser = XML_ParserCreate(latin ? "ISO-8859-1" : "UTF-8");
    if (!self->parser) {
        ts_arena_exhausted(arena);
    }
    ts_arena_defer(arena, free_parser, self->parser);
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, start_element, end_element);
    bool parsed = parse(arena, self, ts_bytes_of("<whole-file>"), false);
    for (ts_bytes chunk = {.size = 1}; parsed && chunk.size > 0;) {
        if (!ts_input_read(input, &chunk, error)) {
            return false;
        }
        size_t skipped = TS_MIN(skip, chunk.size);
        skip -= skipped;
        parsed = skipped == chunk.size ||
                 parse(arena, self, (ts_bytes){chunk.bytes + skipped, chunk.size - skipped}, false);
    }
    return (parsed && parse(arena, self, ts_bytes_of("</whole-file>"), true)) ||
           TS_FAIL_AT(error, "%s: line %" PRIu64, ts_input_name(input), self->line);
}

bool ts_xml_is(const ts_xml_element *element, const char *parent, const char *name) {
    return strcmp(element->name, name) == 0 && strcmp(element->parent, parent) == 0;
}

const char *ts_xml_attribute(const ts_xml_element *element, const char *name) {
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(*attribute, name) == 0) {
            return attribute[1];
        }
    }
    return NULL;
}

bool ts_xml_require(const ts_xml_element *element, const char *name, ts_error *error) {
    return ts_xml_attribute(element, name) ||
           TS_FAIL(error, "<%s> has no attribute %s", element->name, name);
}

bool ts_xml_number(const ts_xml_element *element, const char *name, uint32_t least, uint32_t most,
                   uint32_t *value, ts_error *error) {
    const char *text = ts_xml_attribute(element, name);
    uint64_t number = *value;
    if (text && !ts_parse_whole(ts_bytes_of(text + strspn(text, SPACES)), false, least, most,
                                &number, error)) {
        return TS_FAIL_AT(error, "%s of <%s>", name, element->name);
    }
    *value = (uint32_t)number;
    return true;
}

// Takes a sign of punctuation, and then a number if one is asked for.
static bool take(const char **text, char sign, int32_t *number) {
    *text += strspn(*text, SPACES);
    if (**text != sign) {
        return false;
    }
    const char *start = ++*text;
    if (number) {
        char *end = NULL;
        long value = strtol(start, &end, 10);
        *number = (int32_t)TS_MAX(TS_MIN(value, INT32_MAX), INT32_MIN);
        *text = end;
    }
    return !number || *text > start;
}

bool ts_xml_node_of(const ts_xml_element *element, const char *name, ts_xml_node *node,
                    ts_error *error) {
    const char *text = ts_xml_attribute(element, name);
    if (!text) {
        return ts_xml_require(element, name, error);
    }
    const char *rest = text;
    return (take(&rest, '(', &node->x) && take(&rest, ',', &node->y) && take(&rest, ')', NULL) &&
            take(&rest, '\0', NULL)) ||
           TS_FAIL(error, "%s of <%s>: '%s' is not a node such as (1,2)", name, element->name,
                   ts_excerpt_of(ts_bytes_of(text)).text);
}

bool ts_xml_place(ts_xml_node node, const ts_grid *grid, uint32_t *tile, ts_error *error) {
    if ((uint32_t)node.x >= grid->width || (uint32_t)node.y >= grid->height) {
        return TS_FAIL(error, "node (%d,%d) is off the grid, which runs from (0,0) to (%u,%u)",
                       node.x, node.y, grid->width - 1, grid->height - 1);
    }
    *tile = ts_grid_tile(grid, (uint32_t)node.x, (uint32_t)node.y);
    return true;
}

bool ts_xml_tile(const ts_xml_element *element, const char *name, const ts_grid *grid,
                 uint32_t *tile, ts_error *error) {
    ts_xml_node node = {0};
    return ts_xml_node_of(element, name, &node, error) && ts_xml_place(node, grid, tile, error);
}
