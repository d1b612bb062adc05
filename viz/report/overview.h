// The top of the page: the program's totals, the user's schedules against the best, and all phases.
#ifndef TS_VIZ_REPORT_OVERVIEW_H
#define TS_VIZ_REPORT_OVERVIEW_H

#include "viz/report/html.h"

void ts_put_overview(const ts_html_page *page, const ts_sweep_report *report);

#endif
