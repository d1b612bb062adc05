// Writes HTML in which users' text stays text.
#ifndef TS_VIZ_REPORT_HTML_H
#define TS_VIZ_REPORT_HTML_H

#include "sim/io/output.h"
#include "viz/report/report.h"

typedef struct {
    ts_arena *arena;
    ts_output *output;
    const char *folder; // of the report, which has its pictures
    // The page holds its pictures and links to no file. It also leaves out the times of scheduling,
    // so it is the same wherever the sweep ran.
    bool single;
} ts_html_page;

// Only the markup is trusted. Each %s is escaped, for an element or a quoted attribute. The only
// other conversion is %u.
void ts_html(const ts_html_page *page, const char *markup, ...) TS_PRINTF(2, 3);

// A cell with a number in it, and a point's name with its settings and widths.
void ts_html_number(const ts_html_page *page, uint64_t number);
void ts_html_point(const ts_html_page *page, const ts_report_point *point);

void ts_html_facts(const ts_html_page *page, const char *style, const ts_report_fact *facts,
                   uint32_t count);

// An SVG or PNG of the report's folder. Fails if a single page cannot read it.
bool ts_html_picture(const ts_html_page *page, const char *name, const char *description,
                     ts_error *error);

#endif
