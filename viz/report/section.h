// The part of the page that is about one phase.
#ifndef TS_VIZ_REPORT_SECTION_H
#define TS_VIZ_REPORT_SECTION_H

#include "viz/report/html.h"

bool ts_put_phase_section(const ts_html_page *page, const ts_sweep_report *report,
                          const ts_report_phase *phase, ts_error *error);

#endif
