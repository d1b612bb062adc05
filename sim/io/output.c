#include "sim/io/output.h"

#include "sim/base/format.h"
#include "sim/base/vector.h"
#include "sim/io/replacement.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    BUFFER_BYTES = 1 << 16,
    FIRST_MEMORY_BYTES = 256,
    GZIP_WINDOW = 16 + MAX_WBITS,
    GZIP_MEMORY_LEVEL = 8,
    MOST_DIGITS = 20,
};

struct ts_output {
    const char *name;
    ts_replacement file;
    bool standard, finished;
    int failure; // the first errno
    bool gzipped;
    z_stream gzip;
    ZSTD_CCtx *zstd;
    ts_arena *memory; // where the buffer grows, for an output with no file
    uint64_t flushed;
    size_t used, capacity;
    char *buffer, *packed;
};

bool ts_path_is_stdout(const char *path) {
    return ts_descriptor_of_path(path) == STDOUT_FILENO;
}

static void release(void *resource) {
    ts_output *output = resource;
    if (output->gzipped) {
        deflateEnd(&output->gzip);
    }
    ZSTD_freeCCtx(output->zstd);
}

static int start_compressing(ts_output *output, const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".gz") == 0) {
        output->gzipped = deflateInit2(&output->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                       GZIP_WINDOW, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
        return output->gzipped ? 0 : ENOMEM;
    }
    if (extension && strcasecmp(extension, ".zst") == 0) {
        output->zstd = ZSTD_createCCtx();
        if (!output->zstd) {
            return ENOMEM;
        }
        ZSTD_CCtx_setParameter(output->zstd, ZSTD_c_checksumFlag, 1);
    }
    return 0;
}

bool ts_output_open(ts_arena *arena, const char *path, ts_output **output, ts_error *error) {
    ts_output *opened = *output = TS_NEW(arena, ts_output, 1);
    opened->standard = ts_path_is_stdout(path);
    opened->name = opened->standard ? "standard output" : ts_format(arena, "%s", path);
    opened->capacity = BUFFER_BYTES;
    opened->buffer = TS_NEW_RAW(arena, char, BUFFER_BYTES);
    opened->packed = TS_NEW_RAW(arena, char, BUFFER_BYTES);
    ts_arena_defer(arena, release, opened);
    opened->failure = ts_replacement_open(arena, ts_format(arena, "%s", path), &opened->file);
    if (!opened->failure) {
        opened->failure = start_compressing(opened, path);
    }
    return ts_output_check(opened, error);
}

ts_output *ts_output_memory(ts_arena *arena) {
    ts_output *output = TS_NEW(arena, ts_output, 1);
    *output = (ts_output){.name = "memory", .memory = arena, .capacity = FIRST_MEMORY_BYTES};
    output->buffer = TS_NEW_RAW(arena, char, output->capacity + 1);
    return output;
}

const char *ts_output_bytes(ts_output *output, size_t *size) {
    assert(output->memory);
    if (size) {
        *size = output->used;
    }
    output->buffer[output->used] = '\0';
    return output->buffer;
}

static int flush_gzip(ts_output *output, bool last) {
    z_stream *gzip = &output->gzip;
    gzip->next_in = (const Bytef *)output->buffer;
    gzip->avail_in = (uInt)output->used;
    int failure = 0;
    do {
        gzip->next_out = (Bytef *)output->packed;
        gzip->avail_out = BUFFER_BYTES;
        deflate(gzip, last ? Z_FINISH : Z_NO_FLUSH);
        failure =
            ts_write_fully(output->file.descriptor, output->packed, BUFFER_BYTES - gzip->avail_out);
    } while (!failure && gzip->avail_out == 0);
    return failure;
}

static int flush_zstd(ts_output *output, bool last) {
    ZSTD_inBuffer from = {output->buffer, output->used, 0};
    for (;;) {
        ZSTD_outBuffer to = {output->packed, BUFFER_BYTES, 0};
        size_t left =
            ZSTD_compressStream2(output->zstd, &to, &from, last ? ZSTD_e_end : ZSTD_e_continue);
        int failure = ZSTD_isError(left)
                          ? ENOMEM
                          : ts_write_fully(output->file.descriptor, output->packed, to.pos);
        if (failure || (last ? left == 0 : from.pos == from.size)) {
            return failure;
        }
    }
}

static int flush_buffer(ts_output *output, bool last) {
    if (output->gzipped) {
        return flush_gzip(output, last);
    }
    if (output->zstd) {
        return flush_zstd(output, last);
    }
    if (output->standard) {
        fflush(stdout); // what the caller has printed comes first
    }
    return ts_write_fully(output->file.descriptor, output->buffer, output->used);
}

static void flush(ts_output *output, bool last) {
    if (!output->failure) {
        output->failure = flush_buffer(output, last);
    }
    output->flushed += output->used;
    output->used = 0;
}

static void make_room(ts_output *output) {
    if (!output->memory) {
        flush(output, false);
        return;
    }
    output->buffer =
        ts_grow(output->memory, output->buffer, output->capacity + 1, 2 * output->capacity + 1, 1);
    output->capacity *= 2;
}

void ts_output_write(ts_output *output, const void *bytes, size_t size) {
    assert(!output->finished);
    for (size_t done = 0; done < size;) {
        if (output->used == output->capacity) {
            make_room(output);
        }
        size_t part = TS_MIN(size - done, output->capacity - output->used);
        memcpy(output->buffer + output->used, (const char *)bytes + done, part);
        output->used += part;
        done += part;
    }
}

void ts_output_text(ts_output *output, const char *text) {
    ts_output_write(output, text, strlen(text));
}

void ts_output_number(ts_output *output, uint64_t number) {
    char digits[MOST_DIGITS];
    size_t first = MOST_DIGITS;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    ts_output_write(output, digits + first, MOST_DIGITS - first);
}

void ts_output_printf(ts_output *output, const char *format, ...) {
    char small[512];
    va_list arguments;
    va_start(arguments, format);
    int length = ts_vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof small) {
        ts_output_write(output, small, (size_t)length);
        return;
    }
    char *large = length < 0 ? NULL : malloc((size_t)length + 1);
    if (!large) {
        output->failure = output->failure ? output->failure : ENOMEM;
        return;
    }
    va_start(arguments, format);
    ts_vsnprintf(large, (size_t)length + 1, format, arguments);
    va_end(arguments);
    ts_output_write(output, large, (size_t)length);
    free(large);
}

uint64_t ts_output_size(const ts_output *output) {
    return output->flushed + output->used;
}

bool ts_output_check(const ts_output *output, ts_error *error) {
    return !output->failure ||
           TS_FAIL(error, "%s: cannot write: %s", output->name,
                   output->failure == ENOMEM ? "out of memory" : strerror(output->failure));
}

bool ts_output_finish(ts_output *output, ts_error *error) {
    assert(!output->memory);
    if (!output->finished) {
        output->finished = true;
        flush(output, true);
        if (!output->failure) {
            output->failure = ts_replacement_settle(&output->file);
        }
    }
    return ts_output_check(output, error);
}

bool ts_output_commit(ts_output *output, ts_error *error) {
    if (ts_output_finish(output, error)) {
        output->failure = ts_replacement_commit(&output->file);
    }
    return ts_output_check(output, error);
}
