// Where an output's bytes go: a new file that later takes a path's place in one step, or else the
// device or pipe that the path names. The functions return 0 or an errno value.
#ifndef TS_SIM_IO_REPLACEMENT_H
#define TS_SIM_IO_REPLACEMENT_H

#include "sim/base/arena.h"

typedef struct {
    int descriptor;
    const char *target; // NULL for a device or a pipe
    char *temporary;    // a name beside the target
    bool named;         // whether the new file has that name now
    bool replaces;
} ts_replacement;

// The replacement must last as long as the arena, which discards it unless it was committed.
int ts_replacement_open(ts_arena *arena, const char *path, ts_replacement *replacement);

// Has the file system report any failure that it has put off.
int ts_replacement_settle(ts_replacement *replacement);
int ts_replacement_commit(ts_replacement *replacement);

// The open descriptor that a path such as "-" or /dev/fd/3 stands for, or -1.
int ts_descriptor_of_path(const char *path);

// Writes all the bytes.
int ts_write_fully(int descriptor, const void *bytes, size_t size);

#endif
