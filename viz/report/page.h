// The report's page. It has no scripts, and loads only pictures from its own folder.
#ifndef TS_VIZ_REPORT_PAGE_H
#define TS_VIZ_REPORT_PAGE_H

#include "viz/report/report.h"

#define TS_PAGE_FILE "index.html"

bool ts_page_write(ts_arena *arena, const ts_report *report, const char *path, ts_error *error);

#endif
