#include "sched/run/sweep/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void finish_hash(struct sha256_ctx *hash, uint8_t digest[SHA256_DIGEST_SIZE]) {
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, digest);
#else
    sha256_digest(hash, SHA256_DIGEST_SIZE, digest);
#endif
}

// Returns why it failed, or NULL.
static const char *hash_file(int file, uint8_t digest[SHA256_DIGEST_SIZE]) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "not a regular file";
    }
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t block[1 << 16];
    ssize_t size;
    for (off_t at = 0; (size = pread(file, block, sizeof block, at)) > 0; at += size) {
        sha256_update(&hash, (size_t)size, block);
    }
    finish_hash(&hash, digest);
    return size < 0 ? strerror(errno) : NULL;
}

bool ts_file_sha256(ts_arena *arena, const char *path, const char **digest, ts_error *error) {
    uint8_t bytes[SHA256_DIGEST_SIZE];
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK);
    const char *cause = hash_file(file, bytes);
    if (file >= 0) {
        close(file);
    }
    if (cause != NULL) {
        return TS_FAIL(error, "%s: cannot read: %s", path, cause);
    }
    char *text = TS_NEW(arena, char, BASE16_ENCODE_LENGTH(sizeof bytes) + 1);
    base16_encode_update(text, sizeof bytes, bytes);
    *digest = text;
    return true;
}

// The count goes first, so that lists cannot run into each other.
static void hash_list(struct sha256_ctx *hash, const uint32_t *words, uint32_t count) {
    sha256_update(hash, sizeof count, (const uint8_t *)&count);
    if (count > 0) {
        sha256_update(hash, count * sizeof *words, (const uint8_t *)words);
    }
}

static void hash_row(struct sha256_ctx *hash, uint32_t tile, const ts_row *row) {
    uint32_t head[] = {tile, row->has_address ? row->address : 0, row->incoming_base,
                       row->patch_count};
    hash_list(hash, head, sizeof head / sizeof *head);
    hash_list(hash, row->words, row->word_count);
    hash_list(hash, row->outgoing_bases, row->outgoing_base_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        hash_list(hash, &row->patches[i].word, 1);
        hash_list(hash, row->patches[i].values, row->patches[i].value_count);
    }
}

uint64_t ts_rows_fingerprint(const ts_rows *rows) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (rows->tiles[tile].listed) {
            hash_row(&hash, tile, &rows->tiles[tile]);
        }
    }
    uint8_t digest[SHA256_DIGEST_SIZE];
    finish_hash(&hash, digest);
    uint64_t fingerprint;
    memcpy(&fingerprint, digest, sizeof fingerprint);
    return fingerprint;
}
