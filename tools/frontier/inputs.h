// A sweep's inputs are hashed before they are read, so it can tell whether a folder is its own.
#ifndef TOOLS_FRONTIER_INPUTS_H
#define TOOLS_FRONTIER_INPUTS_H

#include "sched/run/sweep/manifest.h"

// Adds a file to the manifest's inputs, and gives the path at which to read it. What can be read
// only once, as a pipe can, is copied to a temporary file that lasts as long as the arena.
bool frontier_add_input(ts_arena *arena, ts_manifest *manifest, const char *path,
                        const char **readable, ts_error *error);

#endif
