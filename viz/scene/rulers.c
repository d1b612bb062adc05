#include "viz/scene/rulers.h"

#include "sim/base/text.h"

#include <math.h>

const ts_font ts_ruler_font = {.size = 11, .colour = TS_MUTED};

ts_ticks ts_cycle_ticks(const ts_axis *cycles) {
    double room = 44 + 8 * log10(ts_axis_end(cycles) + 1);
    return ts_ticks_between(cycles->start, ts_axis_end(cycles), cycles->length, room);
}

void ts_draw_cycle_ruler(cairo_t *cr, const ts_axis *cycles, ts_rect ruler, double kept_clear) {
    ts_ticks ticks = ts_cycle_ticks(cycles);
    ts_font font = ts_ruler_font;
    font.align = TS_ALIGN_RIGHT;
    ts_draw_text(cr, font, ruler.x - 24, ruler.y + 14, "cycle");
    font.align = TS_ALIGN_CENTRE;
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint64_t cycle = (uint64_t)(ticks.first + i * ticks.step);
        // A number names its cycle, so once cycles are wide it stands in the middle of one.
        double x = ts_axis_size(cycles) >= 8 ? ts_axis_position(cycles, (double)cycle + 0.5)
                                             : ts_axis_position(cycles, (double)cycle) - 1;
        double half = ts_text_width(cr, font, TS_THOUSANDS(cycle)) / 2;
        if (x <= ts_rect_right(ruler)) {
            ts_draw_down(cr, x, ruler.y, ruler.y + 5, TS_MUTED);
        }
        if (fabs(x - kept_clear) >= 2 * half + 16 && x - half >= ruler.x - 18 &&
            x + half <= ts_rect_right(ruler) + 10) {
            ts_draw_text(cr, font, x, ruler.y + 14, TS_THOUSANDS(cycle));
        }
    }
}

void ts_draw_track_names(cairo_t *cr, const ts_track_names *names, ts_rect gutter) {
    const ts_axis *axis = names->axis;
    double size = ts_axis_size(axis);
    double middle = names->middle > 0 ? names->middle : size / 2;
    double right = ts_rect_right(gutter);
    ts_font font = ts_ruler_font;
    font.align = TS_ALIGN_RIGHT;
    font.size = names->name ? 10 : font.size;
    font.max_width = gutter.width + 4;
    uint32_t step = 1;
    while (step * size < (step == 1 || names->name ? 12 : 24)) {
        step *= 2;
    }
    const char *noun = names->noun;
    uint32_t end = (uint32_t)fmin(ceil(ts_axis_end(axis)), names->count);
    for (uint32_t place = ((uint32_t)axis->start + step - 1) / step * step; place < end;
         place += step) {
        double y = names->top + ts_axis_position(axis, place) + middle;
        if (y < gutter.y || y > ts_rect_bottom(gutter) - 3 || fabs(y - names->kept_clear) < 15) {
            continue;
        }
        if (names->name) {
            ts_draw_text(cr, font, right - 8, y, names->name(names->context, place));
        } else {
            ts_draw_textf(cr, font, right - 8, y, "%s %u", noun,
                          names->numbers ? names->numbers[place] : place);
        }
        noun = "";
        ts_draw_across(cr, right - 5, right, y, TS_BORDER);
    }
}

void ts_draw_tag(cairo_t *cr, ts_rect rect, const char *text) {
    ts_font font = {
        .size = 11, .colour = TS_PAPER, .align = TS_ALIGN_CENTRE, .max_width = rect.width};
    ts_draw_card(cr, rect, TS_INK, TS_INK);
    ts_draw_text(cr, font, rect.x + rect.width / 2, rect.y + rect.height / 2, text);
}
