#include "viz/report/html.h"

#include "sim/base/text.h"

#include <assert.h>
#include <string.h>

void ts_html(const ts_html_page *page, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *mark; (mark = strchr(markup, '%')) != NULL; markup = mark + 2) {
        ts_output_write(page->output, markup, (size_t)(mark - markup));
        if (mark[1] == 's') {
            ts_output_text(page->output, ts_markup(page->arena, va_arg(arguments, const char *)));
        } else {
            assert(mark[1] == 'u');
            ts_output_number(page->output, va_arg(arguments, unsigned));
        }
    }
    ts_output_text(page->output, markup);
    va_end(arguments);
}
