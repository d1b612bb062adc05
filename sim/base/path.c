#include "sim/base/path.h"

#include <string.h>
#include <sys/stat.h>

bool ts_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           (S_ISREG(first.st_mode) || S_ISDIR(first.st_mode)) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int ts_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *ts_short_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path + ts_folder_length(path);
}
