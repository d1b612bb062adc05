#include "sim/io/unpack.h"

#include "sim/base/vector.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    PACKED_BYTES = 1 << 16,
    GZIP_WINDOW = 16 + MAX_WBITS,
    ZSTD_LONGEST_WINDOW = 31, // what `zstd --long` can write
};

struct ts_unpacker {
    int descriptor;        // negative once there is no more to read
    uint64_t taken, total; // bytes of the file; the total of a pipe is 0
    char *buffer;
    ts_bytes pending;
    bool gzipped;
    z_stream gzip;
    ZSTD_DCtx *zstd;
    bool in_frame; // the end of the file would cut a compressed frame short
};

typedef struct {
    char *bytes;
    size_t size, capacity;
} target;

static bool fill(ts_unpacker *unpacker, target *out, ts_error *error) {
    while (unpacker->descriptor >= 0 && out->size < out->capacity) {
        ssize_t got = read(unpacker->descriptor, out->bytes + out->size, out->capacity - out->size);
        if (got > 0) {
            out->size += (size_t)got;
            unpacker->taken += (size_t)got;
        } else if (got == 0) {
            unpacker->descriptor = -1;
        } else if (errno != EINTR) {
            return TS_FAIL(error, "cannot read: %s", strerror(errno));
        }
    }
    return true;
}

static bool refill(ts_unpacker *unpacker, ts_error *error) {
    if (unpacker->pending.size) {
        return true;
    }
    target packed = {unpacker->buffer, 0, PACKED_BYTES};
    bool filled = fill(unpacker, &packed, error);
    unpacker->pending = (ts_bytes){packed.bytes, packed.size};
    return filled;
}

static void release(void *resource) {
    ts_unpacker *unpacker = resource;
    if (unpacker->gzipped) {
        inflateEnd(&unpacker->gzip);
    }
    ZSTD_freeDCtx(unpacker->zstd);
}

// Parallel zstd starts with a skippable frame.
static bool is_zstd(ts_bytes start) {
    return ts_starts_with(start, "\x28\xb5\x2f\xfd", 4) ||
           (start.size >= 4 && (start.bytes[0] & 0xf0) == 0x50 &&
            ts_starts_with(ts_bytes_after(start, 1), "\x2a\x4d\x18", 3));
}

bool ts_unpack_open(ts_arena *arena, int descriptor, ts_bytes memory, ts_unpacker **unpacker,
                    ts_error *error) {
    ts_unpacker *opened = *unpacker = TS_NEW(arena, ts_unpacker, 1);
    opened->descriptor = descriptor;
    opened->pending = memory;
    opened->taken = opened->total = memory.size;
    struct stat file;
    if (descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
        opened->total = (uint64_t)file.st_size;
    }
    opened->buffer = TS_NEW_RAW(arena, char, PACKED_BYTES);
    ts_arena_defer(arena, release, opened);
    if (!refill(opened, error)) {
        return false;
    }
    if (ts_starts_with(opened->pending, "\x1f\x8b", 2)) {
        opened->gzipped = inflateInit2(&opened->gzip, GZIP_WINDOW) == Z_OK;
        return opened->gzipped || TS_FAIL(error, "out of memory");
    }
    if (is_zstd(opened->pending)) {
        opened->zstd = ZSTD_createDCtx();
        if (!opened->zstd) {
            return TS_FAIL(error, "out of memory");
        }
        ZSTD_DCtx_setParameter(opened->zstd, ZSTD_d_windowLogMax, ZSTD_LONGEST_WINDOW);
    }
    return true;
}

static bool step_gzip(ts_unpacker *unpacker, target *out, ts_error *error) {
    z_stream *gzip = &unpacker->gzip;
    uInt offered = (uInt)TS_MIN(unpacker->pending.size, PACKED_BYTES);
    gzip->next_in = (const Bytef *)unpacker->pending.bytes;
    gzip->avail_in = offered;
    gzip->next_out = (Bytef *)out->bytes + out->size;
    gzip->avail_out = (uInt)(out->capacity - out->size);
    int status = inflate(gzip, Z_NO_FLUSH);
    unpacker->pending = ts_bytes_after(unpacker->pending, offered - gzip->avail_in);
    out->size = out->capacity - gzip->avail_out;
    unpacker->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
        inflateReset(gzip); // another member may follow
    } else if (status == Z_MEM_ERROR) {
        return TS_FAIL(error, "out of memory");
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        return TS_FAIL(error, "the gzip data is damaged (%s)", gzip->msg ? gzip->msg : "no cause");
    }
    return true;
}

static bool step_zstd(ts_unpacker *unpacker, target *out, ts_error *error) {
    ZSTD_inBuffer from = {unpacker->pending.bytes, unpacker->pending.size, 0};
    ZSTD_outBuffer to = {out->bytes, out->capacity, out->size};
    size_t status = ZSTD_decompressStream(unpacker->zstd, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) {
        return TS_FAIL(error, "out of memory");
    }
    if (ZSTD_isError(status)) {
        return TS_FAIL(error, "the zstd data is damaged (%s)", ZSTD_getErrorName(status));
    }
    unpacker->pending = ts_bytes_after(unpacker->pending, from.pos);
    out->size = to.pos;
    unpacker->in_frame = status != 0;
    return true;
}

// Tapes and block devices fill up their last block with zeros. Returns whether there were any.
static bool skip_padding(ts_unpacker *unpacker) {
    size_t zeros = 0;
    while (zeros < unpacker->pending.size && !unpacker->pending.bytes[zeros]) {
        zeros++;
    }
    unpacker->pending = ts_bytes_after(unpacker->pending, zeros);
    return zeros > 0;
}

static bool decompress(ts_unpacker *unpacker, target *out, ts_error *error) {
    while (out->size < out->capacity) {
        if (!refill(unpacker, error)) {
            return false;
        }
        if (unpacker->gzipped && !unpacker->in_frame && skip_padding(unpacker)) {
            continue;
        }
        bool drained = unpacker->pending.size == 0;
        if (drained && !unpacker->in_frame) {
            break;
        }
        size_t before = out->size;
        if (!(unpacker->gzipped ? step_gzip : step_zstd)(unpacker, out, error)) {
            return false;
        }
        if (drained && unpacker->in_frame && out->size == before) {
            return TS_FAIL(error, "the %s data is cut short: the file is truncated",
                           unpacker->gzipped ? "gzip" : "zstd");
        }
    }
    return true;
}

static bool copy(ts_unpacker *unpacker, target *out, ts_error *error) {
    out->size = TS_MIN(unpacker->pending.size, out->capacity);
    if (out->size) {
        memcpy(out->bytes, unpacker->pending.bytes, out->size);
        unpacker->pending = ts_bytes_after(unpacker->pending, out->size);
    }
    return fill(unpacker, out, error);
}

bool ts_unpack(ts_unpacker *unpacker, char *buffer, size_t capacity, size_t *size,
               ts_error *error) {
    target out = {.capacity = capacity};
    out.bytes = buffer;
    bool unpacked =
        (unpacker->gzipped || unpacker->zstd ? decompress : copy)(unpacker, &out, error);
    *size = out.size;
    return unpacked;
}

double ts_unpack_fraction(const ts_unpacker *unpacker) {
    uint64_t used = TS_MIN(unpacker->taken - unpacker->pending.size, unpacker->total);
    return unpacker->total ? (double)used / (double)unpacker->total : -1;
}
