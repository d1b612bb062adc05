#ifndef TS_SIM_BASE_PATH_H
#define TS_SIM_BASE_PATH_H

#include "isa/api.h"

// Whether two paths lead to one existing file or folder. Devices and pipes do not count, since
// writing to them replaces nothing. Either path may be NULL.
TS_API bool ts_same_file(const char *a, const char *b);

// Whether writing to `output` would change the file that `input` is read from. "-" is standard
// output in the first and standard input in the second, which a shell may have led to files.
bool ts_would_overwrite(const char *output, const char *input);

// How much of the path is its folders, with the last slash. It suits "%.*s".
TS_API int ts_folder_length(const char *path);

// The path without its folders, or "standard input" for "-".
TS_API const char *ts_short_name(const char *path);

#endif
