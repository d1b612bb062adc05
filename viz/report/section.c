#include "viz/report/section.h"

#include "sim/base/text.h"
#include "viz/report/html.h"
#include "viz/report/plots.h"
#include "viz/report/trades.h"

#include <math.h>

typedef struct {
    ts_arena *arena;
    const ts_html_page *page;
    const ts_report_phase *phase;
    const ts_report_point *base; // against which paybacks are counted; may be NULL
    uint32_t clock_mhz;
} phase_section;

static void put_number(const ts_html_page *page, uint64_t number) {
    ts_html(page, "<td class=n>%s</td>", TS_THOUSANDS(number));
}

static void put_name(const ts_html_page *page, const ts_report_point *point) {
    ts_html(page, "<span class=name>%s</span>", point->name);
    if (*point->settings) {
        ts_html(page, " <span class=aside>%s</span>", point->settings);
    }
}

static void put_name_and_widths(const ts_html_page *page, const ts_report_point *point) {
    put_name(page, point);
    ts_html(page, " <span class=aside>(%s)</span>", point->widths);
}

static const char *milliseconds(ts_arena *arena, uint64_t microseconds) {
    return ts_format(arena, "%s.%03u", TS_THOUSANDS(microseconds / 1000),
                     (unsigned)(microseconds % 1000));
}

static const char *above_bound(ts_arena *arena, const ts_report_phase *phase) {
    uint32_t bound = phase->fastest->lower_bound;
    return bound == 0 ? ""
                      : ts_format(arena, "%.1f%%", 100.0 * phase->fastest->cycles / bound - 100);
}

void ts_put_overview_head(const ts_html_page *page) {
    ts_html(page, "<tr><th>Phase</th><th>Traffic</th><th class=n>Transfers</th>"
                  "<th>Fastest point</th><th class=n>Cycles</th><th class=n>Above bound</th>"
                  "<th class=n>Largest row</th><th>Against the smallest rows</th></tr>");
}

void ts_put_overview_line(const ts_html_page *page, const ts_report_phase *phase) {
    ts_arena *arena = page->arena;
    ts_html(page, "<tr><td><a href=\"#phase-%u\">Phase %u</a></td><td>%s", phase->number,
            phase->number, phase->label);
    if (ts_count_failed(phase) > 0) {
        ts_html(page, " <span class=fail>%u failed</span>", ts_count_failed(phase));
    }
    ts_html(page, "</td>");
    put_number(page, phase->transfers);
    ts_frontier_steps steps = ts_steps_along(arena, phase, TS_LARGEST_ROW);
    if (phase->fastest == NULL || steps.count == 0) {
        ts_html(page, "<td colspan=5>no frontier</td></tr>\n");
        return;
    }
    ts_html(page, "<td>");
    put_name_and_widths(page, phase->fastest);
    ts_html(page, "</td>");
    put_number(page, phase->fastest->cycles);
    ts_html(page, "<td class=n>%s</td>", above_bound(arena, phase));
    put_number(page, phase->fastest->bytes[TS_LARGEST_ROW]);
    if (steps.count > 1) {
        ts_html(page, "<td>%s</td></tr>\n",
                ts_trade_text(arena, steps.items[0].point, phase->fastest, TS_LARGEST_ROW));
    } else {
        ts_html(page, "<td class=aside>no trade: its rows are smallest</td></tr>\n");
    }
}

void ts_put_facts(const ts_html_page *page, const char *style, const ts_report_fact *facts,
                  uint32_t count) {
    ts_html(page, "<dl class=\"%s\">\n", style);
    for (uint32_t i = 0; i < count; i++) {
        ts_html(page, "<div><dt>%s</dt><dd>%s</dd></div>\n", facts[i].name, facts[i].value);
    }
    ts_html(page, "</dl>\n");
}

static const char *payback_text(const phase_section *section, const ts_report_point *point) {
    if (!point->timed || point->status == TS_FAILED || point == section->base) {
        return "–";
    }
    uint64_t runs = ts_payback_runs(section->base, point, section->clock_mhz);
    return runs == TS_NEVER
               ? "never"
               : ts_format(section->arena, "%s run%s", TS_THOUSANDS(runs), ts_plural(runs));
}

static void put_time_and_payback(const phase_section *section, const ts_report_point *point) {
    ts_html(section->page, "<td class=n>%s</td><td class=n>%s</td>",
            point->timed ? milliseconds(section->arena, point->schedule_us) : "–",
            payback_text(section, point));
}

static void put_plots(const phase_section *section) {
    ts_html(section->page, "<div class=plots>\n");
    for (ts_row_measure storage = 0; storage <= TS_ALL_ROWS; storage++) {
        ts_html(section->page, "<img src=\"%s\" alt=\"%s against cycles in phase %u\">\n",
                ts_phase_plot_name(section->arena, section->phase->number, storage),
                ts_storage_title(storage), section->phase->number);
    }
    ts_html(section->page, "</div>\n");
}

static void put_trades(const phase_section *section, ts_row_measure storage) {
    const ts_html_page *page = section->page;
    ts_frontier_steps steps = ts_steps_along(section->arena, section->phase, storage);
    ts_html(page,
            "<div class=scroll><table class=trades><thead><tr><th>Trades in %s</th><th>Point</th>"
            "<th class=n>Bytes</th><th class=n>Cycles</th><th class=n>Scheduling, ms</th>"
            "<th class=n>Repaid after</th></tr></thead><tbody>\n",
            storage == TS_LARGEST_ROW ? "the largest row" : "all rows");
    for (uint32_t i = 0; i < steps.count; i++) {
        const ts_report_point *point = steps.items[i].point;
        const char *start = steps.count > 1 ? "the smallest" : "both smallest and fastest";
        ts_html(page, "<tr><td>%s</td><td>",
                i > 0 ? ts_trade_text(section->arena, steps.items[i - 1].point, point, storage)
                      : start);
        put_name_and_widths(page, point);
        if (steps.items[i].equals > 0) {
            ts_html(page, " <span class=aside>and %u equal</span>", steps.items[i].equals);
        }
        if (point->status == TS_UNTESTED) {
            ts_html(page, " <span class=untested>untested</span>");
        }
        ts_html(page, "</td>");
        put_number(page, point->bytes[storage]);
        put_number(page, point->cycles);
        put_time_and_payback(section, point);
        ts_html(page, "</tr>\n");
    }
    ts_html(page, "</tbody></table></div>\n");
}

static void put_payback(const phase_section *section) {
    const ts_report_point *base = section->base;
    const ts_report_point *fastest = section->phase->fastest;
    if (base == NULL) {
        return;
    }
    ts_html(section->page, "<p>The quickest to compute is ");
    put_name_and_widths(section->page, base);
    ts_html(section->page, ": %s ms for %s cycles. ",
            milliseconds(section->arena, base->schedule_us), TS_THOUSANDS(base->cycles));
    uint32_t saved = base->cycles - fastest->cycles;
    if (saved == 0) {
        ts_html(section->page, "No point is faster, so more scheduling time is never repaid.");
    } else if (fastest->timed) {
        ts_html(section->page,
                "The fastest point takes %s ms more and saves %s cycle%s a run, so it repays its "
                "scheduling time after <b>%s</b>.",
                milliseconds(section->arena, fastest->schedule_us - base->schedule_us),
                TS_THOUSANDS(saved), ts_plural(saved), payback_text(section, fastest));
    }
    ts_html(section->page, "</p>\n");
}

static void put_fastest(const phase_section *section) {
    const ts_report_phase *phase = section->phase;
    ts_html(section->page, "<h3>The fastest point: ");
    put_name_and_widths(section->page, phase->fastest);
    ts_html(section->page, "</h3>\n<pre><code>%s</code></pre>\n", phase->fastest->command);
    if (phase->timeline != NULL) {
        ts_html(section->page,
                "<img class=timeline src=\"%s\" alt=\"Timeline of the fastest point of phase "
                "%u\">\n",
                phase->timeline, phase->number);
    }
}

static const char *frontier_text(const ts_report_point *point) {
    if (point->on_frontier[TS_LARGEST_ROW]) {
        return point->on_frontier[TS_ALL_ROWS] ? "both" : "largest row";
    }
    return point->on_frontier[TS_ALL_ROWS] ? "all rows" : "";
}

static void put_point(const phase_section *section, const ts_report_point *point) {
    const ts_html_page *page = section->page;
    const char *status = ts_status_name(point->status);
    ts_html(page, "<tbody><tr><td>");
    put_name_and_widths(page, point);
    ts_html(page, "</td><td><span class=%s>%s</span></td><td>%s</td>", status, status,
            frontier_text(point));
    if (point->bytes[TS_LARGEST_ROW] > 0) {
        put_number(page, point->cycles);
        put_number(page, point->bytes[TS_LARGEST_ROW]);
        put_number(page, point->bytes[TS_ALL_ROWS]);
    } else {
        ts_html(page, "<td class=n colspan=3>no rows</td>");
    }
    bool costed = point->movement_cost > 0 && point->movement_cost < 0x1p63;
    ts_html(page, "<td class=n>%s</td>",
            costed ? TS_THOUSANDS((uint64_t)llround(point->movement_cost)) : "–");
    put_time_and_payback(section, point);
    ts_html(page, "</tr><tr><td colspan=9><code>%s</code></td></tr></tbody>\n", point->command);
}

static void put_all_points(const phase_section *section) {
    const ts_report_phase *phase = section->phase;
    ts_html(section->page,
            "<details><summary>%u point%s, each with the command that reproduces it</summary>\n"
            "<div class=scroll><table class=points><thead><tr><th>Point</th><th>Status</th>"
            "<th>Frontier</th><th class=n>Cycles</th><th class=n>Largest row</th>"
            "<th class=n>All rows</th><th class=n>Movement cost</th>"
            "<th class=n>Scheduling, ms</th><th class=n>Repaid after</th></tr></thead>\n",
            phase->point_count, ts_plural(phase->point_count));
    for (uint32_t i = 0; i < phase->point_count; i++) {
        put_point(section, &phase->points[i]);
    }
    ts_html(section->page, "</table></div></details>\n");
}

static void put_troubles(const phase_section *section) {
    for (uint32_t i = 0; i < section->phase->point_count; i++) {
        const ts_report_point *point = &section->phase->points[i];
        if (point->status != TS_PASS) {
            ts_html(section->page, "<p class=trouble><span class=%s>%s</span> ",
                    ts_status_name(point->status),
                    point->status == TS_FAILED ? "failed" : "untested");
            put_name_and_widths(section->page, point);
            ts_html(section->page, ": %s</p>\n", point->trouble);
        }
    }
}

void ts_put_phase_section(const ts_html_page *page, const ts_report *report,
                          const ts_report_phase *phase) {
    phase_section section = {page->arena, page, phase, ts_quickest_to_compute(phase),
                             report->clock_mhz};
    ts_html(page,
            "<section id=\"phase-%u\">\n<h2>Phase %u: %s <a class=up href=\"#phases\">all "
            "phases</a></h2>\n",
            phase->number, phase->number, phase->label);
    ts_put_facts(page, "traffic", phase->facts, phase->fact_count);
    put_troubles(&section);
    put_plots(&section);
    if (phase->fastest != NULL) {
        put_trades(&section, TS_LARGEST_ROW);
        put_trades(&section, TS_ALL_ROWS);
        put_payback(&section);
        put_fastest(&section);
    }
    put_all_points(&section);
    ts_html(page, "</section>\n");
}
