#include "sim/io/input.h"

#include "sim/base/listener.h"
#include "sim/base/path.h"
#include "sim/base/vector.h"
#include "sim/io/unpack.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 17,
    TEXT_BYTES = 2 * CHUNK_BYTES, // UTF-8 takes at most 3 bytes where UTF-16 takes 2
    LONG_GAP_BYTES = 4096,
    QUIET_CHUNKS = 32, // a small file reports no progress
};

struct ts_input {
    const ts_arena *arena;
    const char *name, *work; // the second is what progress is reported as
    int owned_descriptor;
    ts_unpacker *unpacker;
    char *buffer;
    ts_bytes start;
    bool started, had_mark;
    uint64_t skipped_lines, chunks;

    const char *encoding; // NULL for UTF-8
    iconv_t converter;
    char *text;
    size_t carried; // bytes at the buffer's start: a character that the last chunk split
};

static void release(void *resource) {
    ts_input *input = resource;
    if (input->owned_descriptor >= 0) {
        close(input->owned_descriptor);
    }
    if (input->encoding) {
        iconv_close(input->converter);
    }
}

// Without a byte-order mark, wide text still shows by the zero bytes of its first characters.
static const char *wide_encoding(ts_bytes start) {
    if (ts_starts_with(start, "\xff\xfe\0\0", 4)) {
        return "UTF-32LE";
    }
    if (ts_starts_with(start, "\0\0\xfe\xff", 4)) {
        return "UTF-32BE";
    }
    const char *at = start.bytes;
    if (ts_starts_with(start, "\xff\xfe", 2) ||
        (start.size >= 4 && at[0] && !at[1] && at[2] && !at[3])) {
        return "UTF-16LE";
    }
    if (ts_starts_with(start, "\xfe\xff", 2) ||
        (start.size >= 4 && !at[0] && at[1] && !at[2] && at[3])) {
        return "UTF-16BE";
    }
    return NULL;
}

static bool convert(ts_input *input, size_t size, ts_bytes *chunk, ts_error *error) {
    char *from = input->buffer;
    char *to = input->text;
    size_t left = size;
    size_t room = TEXT_BYTES;
    if (iconv(input->converter, &from, &left, &to, &room) == (size_t)-1 &&
        (errno != EINVAL || size < CHUNK_BYTES)) {
        return TS_FAIL(error, "the %s text is damaged or cut short", input->encoding);
    }
    memmove(input->buffer, from, left);
    input->carried = left;
    *chunk = (ts_bytes){input->text, TEXT_BYTES - room};
    return true;
}

static bool read_chunk(ts_input *input, ts_bytes *chunk, ts_error *error) {
    size_t size = 0;
    if (!ts_unpack(input->unpacker, input->buffer + input->carried, CHUNK_BYTES - input->carried,
                   &size, error)) {
        return false;
    }
    *chunk = (ts_bytes){input->buffer, size};
    return !input->encoding || convert(input, input->carried + size, chunk, error);
}

static bool start_converting(ts_arena *arena, ts_input *input, const char *encoding,
                             ts_error *error) {
    input->text = TS_NEW_RAW(arena, char, TEXT_BYTES);
    input->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)input->converter == -1) {
        return TS_FAIL(error, "this system cannot convert %s; save the file as UTF-8", encoding);
    }
    input->encoding = encoding;
    return convert(input, input->start.size, &input->start, error);
}

static bool check_is_text(ts_bytes start, ts_error *error) {
    static const struct {
        const char *magic, *advice;
    } foreign[] = {
        {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "a workbook; save the sheet as CSV"},
        {"\xfd\x37zXZ", "compressed with xz; unpack it, or use gzip or zstd"},
        {"BZh91AY", "compressed with bzip2; unpack it, or use gzip or zstd"},
    };
    for (size_t i = 0; i < TS_COUNT(foreign); i++) {
        if (ts_starts_with(start, foreign[i].magic, strlen(foreign[i].magic))) {
            return TS_FAIL(error, "this file is %s", foreign[i].advice);
        }
    }
    const char *zero = memchr(start.bytes, 0, start.size);
    return !zero || TS_FAIL(error, "this is not a text file: byte %td is zero", zero - start.bytes);
}

static ts_bytes skip_spaces(ts_bytes text) {
    while (text.size && text.bytes[0] && strchr(" \t\r\n\v\f", text.bytes[0])) {
        text = ts_bytes_after(text, 1);
    }
    return text;
}

// Formats are told by the start, so a long run of white space must make way for the text behind it.
static bool drop_long_gap(ts_arena *arena, ts_input *input, ts_error *error) {
    char *joined = NULL;
    char previous = 0;
    for (;;) {
        ts_bytes rest = skip_spaces(input->start);
        if (input->start.size - rest.size < LONG_GAP_BYTES) {
            return true;
        }
        for (const char *at = input->start.bytes; at < rest.bytes; previous = *at++) {
            input->skipped_lines += *at == '\r' || (*at == '\n' && previous != '\r');
        }
        joined = joined ? joined : TS_NEW_RAW(arena, char, (size_t)2 * TEXT_BYTES);
        memmove(joined, rest.bytes, rest.size);
        ts_bytes next;
        if (!read_chunk(input, &next, error)) {
            return false;
        }
        memcpy(joined + rest.size, next.bytes, next.size);
        input->start = (ts_bytes){joined, rest.size + next.size};
    }
}

static bool start_reading(ts_arena *arena, ts_input *input, int descriptor, ts_bytes memory,
                          ts_error *error) {
    input->buffer = TS_NEW_RAW(arena, char, CHUNK_BYTES);
    if (!ts_unpack_open(arena, descriptor, memory, &input->unpacker, error) ||
        !read_chunk(input, &input->start, error)) {
        return false;
    }
    const char *encoding = wide_encoding(input->start);
    if (encoding && !start_converting(arena, input, encoding, error)) {
        return false;
    }
    while (ts_starts_with(input->start, "\xef\xbb\xbf", 3)) {
        input->start = ts_bytes_after(input->start, 3);
        input->had_mark = true;
    }
    return drop_long_gap(arena, input, error) && check_is_text(input->start, error);
}

static ts_input *new_input(ts_arena *arena, const char *name) {
    ts_input *input = TS_NEW(arena, ts_input, 1);
    input->name = ts_format(arena, "%s", name);
    input->arena = arena;
    input->work = ts_format(arena, "reading %s", ts_short_name(name));
    input->owned_descriptor = -1;
    ts_arena_defer(arena, release, input);
    return input;
}

bool ts_input_open(ts_arena *arena, const char *path, ts_input **input, ts_error *error) {
    bool standard = strcmp(path, "-") == 0;
    ts_input *opened = *input = new_input(arena, standard ? "standard input" : path);
    int descriptor = STDIN_FILENO;
    if (!standard) {
        descriptor = opened->owned_descriptor = open(path, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) {
            return TS_FAIL(error, "%s: cannot open: %s", path, strerror(errno));
        }
    }
    return start_reading(arena, opened, descriptor, (ts_bytes){"", 0}, error) ||
           TS_FAIL_AT(error, "%s", opened->name);
}

bool ts_input_open_memory(ts_arena *arena, const char *name, ts_bytes content, ts_input **input,
                          ts_error *error) {
    *input = new_input(arena, name);
    return start_reading(arena, *input, -1, content, error) || TS_FAIL_AT(error, "%s", name);
}

const char *ts_input_name(const ts_input *input) {
    return input->name;
}

ts_bytes ts_input_start(const ts_input *input) {
    return input->start;
}

const char *ts_input_encoding(const ts_input *input) {
    return !input->encoding && input->had_mark ? "UTF-8" : input->encoding;
}

uint64_t ts_input_skipped_lines(const ts_input *input) {
    return input->skipped_lines;
}

ts_input *ts_input_reopen(ts_arena *arena, const ts_input *input) {
    struct stat file;
    // On some systems, opening /dev/fd/N shares that descriptor's position.
    bool regular = input->owned_descriptor >= 0 && stat(input->name, &file) == 0 &&
                   S_ISREG(file.st_mode) &&
                   strncmp(input->name, "/dev/fd/", strlen("/dev/fd/")) != 0;
    ts_input *again = NULL;
    ts_error ignored;
    return regular && ts_input_open(arena, input->name, &again, &ignored) ? again : NULL;
}

static ts_bytes skip_past(ts_bytes text, const char *end) {
    while (text.size && !ts_starts_with(text, end, strlen(end))) {
        text = ts_bytes_after(text, 1);
    }
    return ts_bytes_after(text, TS_MIN(text.size, strlen(end)));
}

static ts_bytes skip_comments(ts_bytes text) {
    text = skip_spaces(text);
    while (ts_starts_with(text, "//", 2) || ts_starts_with(text, "/*", 2)) {
        text = skip_spaces(skip_past(ts_bytes_after(text, 2), text.bytes[1] == '/' ? "\n" : "*/"));
    }
    return text;
}

// The title of a table may start with a bracket too, but a word follows that.
bool ts_input_is_json(const ts_input *input) {
    ts_bytes text = skip_comments(input->start);
    if (ts_starts_with(text, "[", 1)) {
        text = skip_spaces(ts_bytes_after(text, 1));
        return !text.size || !isalpha((unsigned char)text.bytes[0]);
    }
    return ts_starts_with(text, "{", 1);
}

bool ts_input_is_xml(const ts_input *input) {
    ts_bytes text = skip_spaces(input->start);
    return text.size > 2 && text.bytes[0] == '<' && memchr(text.bytes, '>', text.size) &&
           (text.bytes[1] == '?' || text.bytes[1] == '!' || isalpha((unsigned char)text.bytes[1]));
}

bool ts_input_read(ts_input *input, ts_bytes *chunk, ts_error *error) {
    if (!input->started) {
        input->started = true;
        *chunk = input->start;
        if (chunk->size) {
            return true;
        }
    }
    if (++input->chunks > QUIET_CHUNKS) {
        ts_report_progress(input->arena, input->work, ts_input_fraction(input));
    }
    return read_chunk(input, chunk, error) || TS_FAIL_AT(error, "%s", input->name);
}

double ts_input_fraction(const ts_input *input) {
    return ts_unpack_fraction(input->unpacker);
}

static bool drop_suffix(const char *path, size_t *length, const char *suffix) {
    size_t size = strlen(suffix);
    if (*length < size || strncasecmp(path + *length - size, suffix, size) != 0) {
        return false;
    }
    *length -= size;
    return true;
}

bool ts_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    if (!drop_suffix(path, &length, ".gz")) {
        drop_suffix(path, &length, ".zst");
    }
    return drop_suffix(path, &length, extension);
}
