// What `frontier` and `report` print: the program's totals, and a line for each phase.
#ifndef TOOLS_FRONTIER_SUMMARY_H
#define TOOLS_FRONTIER_SUMMARY_H

#include "viz/report/report.h"

void frontier_print_summary(ts_arena *arena, const char *folder, const ts_sweep_report *report,
                            uint32_t points, uint32_t failed);

#endif
