// Writes HTML in which users' text stays text.
#ifndef TS_VIZ_REPORT_HTML_H
#define TS_VIZ_REPORT_HTML_H

#include "sim/io/output.h"

typedef struct {
    ts_arena *arena;
    ts_output *output;
} ts_html_page;

// Only the markup is trusted. Each %s is escaped, for an element or a quoted attribute. The only
// other conversion is %u.
void ts_html(const ts_html_page *page, const char *markup, ...) TS_PRINTF(2, 3);

#endif
