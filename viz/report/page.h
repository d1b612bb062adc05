// The report's page, in two forms. Neither has scripts or needs a network.
#ifndef TS_VIZ_REPORT_PAGE_H
#define TS_VIZ_REPORT_PAGE_H

#include "viz/report/report.h"

#define TS_PAGE_FILE "index.html"         // loads the folder's pictures, and links to its data
#define TS_SINGLE_PAGE_FILE "report.html" // needs no other file

// The folder must have the pictures already.
bool ts_pages_write(ts_arena *arena, const ts_sweep_report *report, const char *folder,
                    ts_error *error);

#endif
