#include "viz/report/html.h"

#include "sim/base/text.h"
#include "sim/io/input.h"

#include <assert.h>
#include <errno.h>
#include <nettle/base64.h>
#include <stdio.h>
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

void ts_html_number(const ts_html_page *page, uint64_t number) {
    ts_html(page, "<td class=n>%s</td>", TS_THOUSANDS(number));
}

void ts_html_point(const ts_html_page *page, const ts_report_point *point) {
    ts_html(page, "<span class=name>%s</span> <span class=aside>%s%s(%s)</span>", point->name,
            point->settings, *point->settings ? " " : "", point->widths);
}

void ts_html_facts(const ts_html_page *page, const char *style, const ts_report_fact *facts,
                   uint32_t count) {
    ts_html(page, "<dl class=\"%s\">\n", style);
    for (uint32_t i = 0; i < count; i++) {
        ts_html(page, "<div><dt>%s</dt><dd>%s</dd></div>\n", facts[i].name, facts[i].value);
    }
    ts_html(page, "</dl>\n");
}

static void close_file(void *file) {
    fclose(file);
}

static bool put_data_url(const ts_html_page *page, const char *name, ts_error *error) {
    const char *path = ts_format(page->arena, "%s/%s", page->folder, name);
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return TS_FAIL(error, "%s: cannot read: %s", path, strerror(errno));
    }
    ts_arena_defer(page->arena, close_file, file);
    ts_html(page, "data:image/%s;base64,", ts_path_has_extension(name, ".png") ? "png" : "svg+xml");
    uint8_t block[3 << 10]; // whole groups of three bytes, so that only the last is padded
    char text[BASE64_ENCODE_RAW_LENGTH(sizeof block)];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        base64_encode_raw(text, size, block);
        ts_output_write(page->output, text, BASE64_ENCODE_RAW_LENGTH(size));
    }
    return !ferror(file) || TS_FAIL(error, "%s: cannot read: %s", path, strerror(errno));
}

bool ts_html_picture(const ts_html_page *page, const char *name, const char *description,
                     ts_error *error) {
    ts_html(page, "<img src=\"%s", page->single ? "" : name);
    bool written = !page->single || put_data_url(page, name, error);
    ts_html(page, "\" alt=\"%s\">\n", description);
    return written;
}
