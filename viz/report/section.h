// The parts of the page that are about one phase.
#ifndef TS_VIZ_REPORT_SECTION_H
#define TS_VIZ_REPORT_SECTION_H

#include "viz/report/html.h"
#include "viz/report/report.h"

// Its line in the table of all phases, and that table's head.
void ts_put_overview_head(const ts_html_page *page);
void ts_put_overview_line(const ts_html_page *page, const ts_report_phase *phase);

void ts_put_phase_section(const ts_html_page *page, const ts_report *report,
                          const ts_report_phase *phase);

void ts_put_facts(const ts_html_page *page, const char *style, const ts_report_fact *facts,
                  uint32_t count);

#endif
