#include "sched/run/sweep/folder.h"

#include "sched/run/sweep/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *ts_path_in(ts_arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    return ts_format(arena, "%s%s%s", folder, length > 0 && folder[length - 1] != '/' ? "/" : "",
                     name);
}

bool ts_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

const char *ts_timeline_name(ts_arena *arena, uint64_t phase) {
    return ts_format(arena, TS_TIMELINE_FOLDER "/phase-%" PRIu64 ".png", phase);
}

bool ts_folder_create(ts_arena *arena, const char *folder, ts_error *error) {
    char *path = ts_format(arena, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) {
            return TS_FAIL(error, "%s: cannot make the folder: %s", path, strerror(errno));
        }
        *slash = '/';
    }
    return true;
}

static void close_folder(void *folder) {
    closedir(folder);
}

static bool open_folder(ts_arena *arena, const char *folder, DIR **opened, ts_error *error) {
    *opened = opendir(folder);
    if (*opened == NULL) {
        return TS_FAIL(error, "%s: cannot open the folder: %s", folder, strerror(errno));
    }
    ts_arena_defer(arena, close_folder, *opened);
    return true;
}

bool ts_folder_lock(ts_arena *arena, const char *folder, ts_error *error) {
    DIR *opened;
    if (!open_folder(arena, folder, &opened, error)) {
        return false;
    }
    // Some cluster file systems have no locks. Sweeps go on there without one.
    if (flock(dirfd(opened), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return TS_FAIL(error, "%s: another tilesim is writing there; give each its own folder",
                       folder);
    }
    return true;
}

static bool check_empty(ts_arena *arena, const char *folder, ts_error *error) {
    DIR *opened;
    if (!open_folder(arena, folder, &opened, error)) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(opened)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            return TS_FAIL(error,
                           "%s: the folder holds something other than a sweep (%s); choose a new "
                           "or empty one",
                           folder, entry->d_name);
        }
    }
    return true;
}

bool ts_folder_claim(ts_arena *arena, const char *folder, ts_manifest *found, bool *is_empty,
                     ts_error *error) {
    if (!ts_folder_create(arena, folder, error) || !ts_folder_lock(arena, folder, error)) {
        return false;
    }
    *is_empty = !ts_path_exists(ts_path_in(arena, folder, TS_MANIFEST_FILE));
    if (*is_empty) {
        return check_empty(arena, folder, error);
    }
    return ts_manifest_load(arena, folder, found, error) ||
           TS_FAIL_AT(error, "%s: the folder holds something other than a sweep", folder);
}

bool ts_folder_has_measurements(ts_arena *arena, const char *folder, const ts_manifest *manifest) {
    return manifest->complete || manifest->merged.count > 0 ||
           ts_journal_has_points(ts_path_in(arena, folder, TS_JOURNAL_FILE));
}

bool ts_folder_is_void(ts_arena *arena, const char *folder) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_manifest manifest;
    ts_error ignored;
    bool is_void =
        check_empty(scratch, folder, &ignored) ||
        (ts_manifest_load(scratch, folder, &manifest, &ignored) && !*manifest.run.build &&
         !ts_folder_has_measurements(scratch, folder, &manifest));
    ts_arena_free(scratch);
    return is_void;
}

bool ts_folder_open_finished(ts_arena *arena, const char *folder, ts_manifest *manifest,
                             ts_error *error) {
    DIR *opened;
    ts_arena *scratch = ts_arena_child(arena); // a merge may have more parts than it can keep open
    bool is_folder = open_folder(scratch, folder, &opened, error);
    ts_arena_free(scratch);
    if (!is_folder) {
        return false;
    }
    if (!ts_path_exists(ts_path_in(arena, folder, TS_MANIFEST_FILE))) {
        return TS_FAIL(error, "%s: there is no %s, so this is no sweep; tilesim frontier makes one",
                       folder, TS_MANIFEST_FILE);
    }
    return ts_manifest_load(arena, folder, manifest, error) &&
           (manifest->complete || TS_FAIL(error, "%s: the sweep is unfinished; resume it with: %s",
                                          folder, manifest->run.command));
}
