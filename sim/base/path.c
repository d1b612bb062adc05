#include "sim/base/path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// With a descriptor that is not negative, "-" stands for it.
static bool look_up(const char *path, int standard, struct stat *file) {
    if (!path) {
        return false;
    }
    bool is_standard = standard >= 0 && strcmp(path, "-") == 0;
    return (is_standard ? fstat(standard, file) : stat(path, file)) == 0 &&
           (S_ISREG(file->st_mode) || S_ISDIR(file->st_mode));
}

static bool same_file(const char *a, int standard_a, const char *b, int standard_b) {
    struct stat first;
    struct stat second;
    return look_up(a, standard_a, &first) && look_up(b, standard_b, &second) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool ts_same_file(const char *a, const char *b) {
    return same_file(a, -1, b, -1);
}

bool ts_would_overwrite(const char *output, const char *input) {
    return same_file(output, STDOUT_FILENO, input, STDIN_FILENO);
}

int ts_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *ts_short_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path + ts_folder_length(path);
}
