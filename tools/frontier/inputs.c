#include "tools/frontier/inputs.h"

#include "sched/run/sweep/digest.h"
#include "sim/io/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_file(void *file) {
    fclose(file);
}

// Returns an errno, or 0.
static int pour(int from, int to) {
    char block[1 << 16];
    ssize_t size = 0;
    int failure = 0;
    while (failure == 0 && (size = read(from, block, sizeof block)) > 0) {
        failure = ts_write_fully(to, block, (size_t)size);
    }
    return size < 0 || lseek(to, 0, SEEK_SET) < 0 ? errno : failure;
}

static bool spool(ts_arena *arena, const char *path, const char **readable, ts_error *error) {
    bool standard = strcmp(path, "-") == 0;
    FILE *copy = tmpfile();
    if (copy == NULL) {
        return TS_FAIL(error, "%s: cannot make a temporary copy: %s", path, strerror(errno));
    }
    ts_arena_defer(arena, close_file, copy);
    int from = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    int failure = from < 0 ? errno : pour(from, fileno(copy));
    if (from >= 0) {
        close(from);
    }
    // The copy takes the place of standard input, so that messages still call it so.
    if (failure == 0 && standard && dup2(fileno(copy), STDIN_FILENO) < 0) {
        failure = errno;
    }
    *readable = standard ? path : ts_format(arena, "/dev/fd/%d", fileno(copy));
    return failure == 0 ||
           TS_FAIL(error, "%s: cannot make a temporary copy: %s", path, strerror(failure));
}

bool frontier_add_input(ts_arena *arena, ts_manifest *manifest, const char *path,
                        const char **readable, ts_error *error) {
    bool standard = strcmp(path, "-") == 0;
    if (standard && ts_hashed_find(&manifest->inputs, path) != NULL) {
        return TS_FAIL(error, "only one input can come from standard input");
    }
    ts_hashed_file input = {.path = path, .absolute_path = ""};
    struct stat status;
    char absolute[PATH_MAX];
    *readable = path;
    if (standard || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        if (!spool(arena, path, readable, error)) {
            return false;
        }
    } else if (ts_descriptor_of_path(path) < 0 && realpath(path, absolute) != NULL) {
        input.absolute_path = ts_format(arena, "%s", absolute);
    }
    if (!ts_file_sha256(arena, *readable, &input.sha256, error)) {
        return false;
    }
    *TS_PUSH(arena, &manifest->inputs) = input;
    return true;
}
