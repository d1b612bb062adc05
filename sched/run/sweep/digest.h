// SHA-256, of files and of rows.
#ifndef TS_SCHED_RUN_SWEEP_DIGEST_H
#define TS_SCHED_RUN_SWEEP_DIGEST_H

#include "sim/base/arena.h"
#include "sim/rows/rows.h"

// As sha256sum prints it. It refuses what is not a regular file, which might never end. "-" is
// standard input, which must be such a file too; its position stays as it is.
TS_API bool ts_file_sha256(ts_arena *arena, const char *path, const char **digest, ts_error *error);

// 64 bits that tell rows apart by their words, bases, addresses and patches.
TS_API uint64_t ts_rows_fingerprint(const ts_rows *rows);

#endif
