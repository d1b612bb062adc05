// The last step of both `frontier` and `report`: from a folder's measurements to what people read.
#ifndef TOOLS_FRONTIER_PUBLISH_H
#define TOOLS_FRONTIER_PUBLISH_H

#include "sched/run/sweep/manifest.h"
#include "tools/cli/command.h"

// Writes frontier.csv, the plots and the pages, and records their hashes. The hashes of
// measurements stay as they are, so replotting never hides a change. Prints a summary, or the
// results with
// --csv.
bool frontier_publish(const cli_context *cli, const char *folder, ts_manifest *manifest,
                      uint32_t *failed_points, ts_error *error);

#endif
