#include "viz/report/html.h"

#include "viz/draw/text.h"

#include <assert.h>
#include <string.h>

static void put_escaped(ts_output *page, const char *text) {
    while (*text) {
        size_t length = ts_printable_length(text);
        if (length == 0) {
            ts_output_text(page, "&#xfffd;");
        } else if (strchr("<>&\"'", *text) != NULL) {
            ts_output_printf(page, "&#%d;", *text);
        } else {
            ts_output_write(page, text, length);
        }
        text += length > 0 ? length : 1;
    }
}

void ts_html(ts_output *page, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *mark; (mark = strchr(markup, '%')) != NULL; markup = mark + 2) {
        ts_output_write(page, markup, (size_t)(mark - markup));
        if (mark[1] == 's') {
            put_escaped(page, va_arg(arguments, const char *));
        } else {
            assert(mark[1] == 'u');
            ts_output_number(page, va_arg(arguments, unsigned));
        }
    }
    ts_output_text(page, markup);
    va_end(arguments);
}
