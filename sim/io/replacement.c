// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's switch for O_TMPFILE
#define _GNU_SOURCE

#include "sim/io/replacement.h"

#include "sim/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    NAME_BYTES = 48,
    NAME_TRIES = 10000,
};

int ts_descriptor_of_path(const char *path) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    if (strcmp(path, "/dev/stderr") == 0) {
        return STDERR_FILENO;
    }
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0) {
            char *end = NULL;
            long number = strtol(path + length, &end, 10);
            return end > path + length && !*end && number >= 0 && number <= INT_MAX ? (int)number
                                                                                    : -1;
        }
    }
    return -1;
}

int ts_write_fully(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static const char *follow_links(ts_arena *arena, const char *path) {
    for (int i = 0; i < MOST_LINKS && ts_descriptor_of_path(path) < 0; i++) {
        char link[PATH_MAX];
        ssize_t size = readlink(path, link, sizeof link);
        if (size <= 0) {
            break;
        }
        int kept = link[0] == '/' ? 0 : ts_folder_length(path);
        path = ts_format(arena, "%.*s%.*s", kept, path, (int)size, link);
    }
    return path;
}

static void discard(void *resource) {
    ts_replacement *replacement = resource;
    if (replacement->descriptor >= 0) {
        close(replacement->descriptor);
    }
    if (replacement->named) {
        unlink(replacement->temporary);
    }
}

static bool create_named(ts_replacement *replacement) {
    replacement->descriptor =
        open(replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return replacement->descriptor >= 0;
}

static bool link_nameless(ts_replacement *replacement) {
    char source[NAME_BYTES];
    snprintf(source, sizeof source, "/proc/self/fd/%d", replacement->descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, replacement->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static int take_free_name(ts_replacement *replacement, bool (*take)(ts_replacement *)) {
    char *name = replacement->temporary + ts_folder_length(replacement->target);
    for (int i = 0; i < NAME_TRIES; i++) {
        snprintf(name, NAME_BYTES, ".tilesim-%ld-%d.tmp", (long)getpid(), i);
        replacement->named = take(replacement);
        if (replacement->named || errno != EEXIST) {
            break;
        }
    }
    return replacement->named ? 0 : errno;
}

// A file with no name vanishes however the process ends. Not every file system has them.
static int create(ts_arena *arena, ts_replacement *replacement) {
    int length = ts_folder_length(replacement->target);
    replacement->temporary = TS_NEW(arena, char, (size_t)length + NAME_BYTES);
    memcpy(replacement->temporary, replacement->target, (size_t)length);
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        const char *folder = length ? replacement->temporary : ".";
        replacement->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    }
#endif
    return replacement->descriptor >= 0 ? 0 : take_free_name(replacement, create_named);
}

int ts_replacement_open(ts_arena *arena, const char *path, ts_replacement *replacement) {
    *replacement = (ts_replacement){.descriptor = -1};
    ts_arena_defer(arena, discard, replacement);
    const char *target = follow_links(arena, path);
    int inherited = ts_descriptor_of_path(target);
    if (inherited >= 0) {
        replacement->descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
        return replacement->descriptor < 0 ? errno : 0;
    }
    struct stat previous;
    replacement->replaces = stat(path, &previous) == 0;
    if (!replacement->replaces && (errno != ENOENT || !*path)) {
        return errno;
    }
    if (replacement->replaces && !S_ISREG(previous.st_mode)) {
        replacement->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return replacement->descriptor < 0 ? errno : 0;
    }
    if (replacement->replaces && access(path, W_OK) != 0) {
        return errno;
    }
    replacement->target = target;
    int failure = create(arena, replacement);
    if (!failure && replacement->replaces) {
        fchmod(replacement->descriptor, previous.st_mode & 0777); // where there are modes at all
    }
    return failure;
}

// Waiting for the disk is worth it only where an older file is at stake, or on the file systems
// without nameless files, which are the ones that report a full disk late.
int ts_replacement_settle(ts_replacement *replacement) {
    bool at_risk = replacement->target && (replacement->replaces || replacement->named);
    return at_risk && fsync(replacement->descriptor) != 0 && errno != EINVAL ? errno : 0;
}

static int move_into_place(ts_replacement *replacement) {
    int failure = replacement->named ? 0 : take_free_name(replacement, link_nameless);
    if (failure) {
        return failure;
    }
    if (rename(replacement->temporary, replacement->target) != 0) {
        failure = errno;
        unlink(replacement->temporary);
    }
    replacement->named = false;
    return failure;
}

int ts_replacement_commit(ts_replacement *replacement) {
    int failure = 0;
    if (replacement->target) {
        // Ctrl-C waits while the file has its temporary name.
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        failure = move_into_place(replacement);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    close(replacement->descriptor);
    replacement->descriptor = -1;
    return failure;
}
