#include "viz/report/section.h"

#include "sim/base/text.h"
#include "viz/report/plots.h"
#include "viz/report/totals.h"
#include "viz/report/trades.h"

#include <math.h>

typedef struct {
    ts_arena *arena;
    const ts_html_page *page;
    const ts_report_phase *phase;
    const ts_report_point *base; // against which paybacks are counted; may be NULL
    uint32_t clock_mhz;
} phase_section;

static const char *milliseconds(ts_arena *arena, uint64_t microseconds) {
    return ts_format(arena, "%s.%03u", TS_THOUSANDS(microseconds / 1000),
                     (unsigned)(microseconds % 1000));
}

static const char *payback_text(const phase_section *section, const ts_report_point *point) {
    if (point == section->base) {
        return "–";
    }
    uint64_t runs = ts_payback_runs(section->base, point, section->clock_mhz);
    return runs == TS_NEVER
               ? "never"
               : ts_format(section->arena, "%s run%s", TS_THOUSANDS(runs), ts_plural(runs));
}

static bool put_plots(const phase_section *section, ts_error *error) {
    ts_html(section->page, "<div class=plots>\n");
    bool written = true;
    for (ts_row_measure storage = 0; written && storage <= TS_ALL_ROWS; storage++) {
        uint32_t number = section->phase->number;
        written =
            ts_html_picture(section->page, ts_phase_plot_name(section->arena, number, storage),
                            ts_format(section->arena, "%s against cycles in phase %u",
                                      ts_storage_title(storage), number),
                            error);
    }
    ts_html(section->page, "</div>\n");
    return written;
}

static void put_trade(const phase_section *section, const char *trade, const ts_frontier_step *step,
                      ts_row_measure storage) {
    const ts_html_page *page = section->page;
    const ts_report_point *point = step->point;
    ts_html(page, "<tbody><tr><td>%s</td><td>", trade);
    ts_html_point(page, point);
    if (step->equals > 0) {
        ts_html(page, " <span class=aside>and %u equal</span>", step->equals);
    }
    if (point->status == TS_UNTESTED) {
        ts_html(page, " <span class=untested>untested</span>");
    }
    ts_html(page, "</td>");
    ts_html_number(page, ts_total_cycles(section->phase, point));
    ts_html_number(page, point->cycles);
    ts_html_number(page, point->bytes[storage]);
    ts_html(page, "</tr><tr><td colspan=5><code>%s</code></td></tr></tbody>\n",
            point->schedule_command);
}

static void put_trades(const phase_section *section, ts_row_measure storage) {
    ts_frontier_steps steps = ts_steps_along(section->arena, section->phase, storage);
    ts_html(section->page,
            "<div class=scroll><table class=\"points trades\"><thead><tr><th>Trades in %s</th>"
            "<th>Point</th><th class=n>Program cycles</th><th class=n>One iteration</th>"
            "<th class=n>Bytes</th></tr></thead>\n",
            storage == TS_LARGEST_ROW ? "the largest row" : "all rows");
    for (uint32_t i = 0; i < steps.count; i++) {
        const char *start = steps.count > 1 ? "the smallest" : "both smallest and fastest";
        put_trade(section,
                  i > 0 ? ts_trade_text(section->arena, section->phase, steps.items[i - 1].point,
                                        steps.items[i].point, storage)
                        : start,
                  &steps.items[i], storage);
    }
    ts_html(section->page, "</table></div>\n");
}

static void put_payback_summary(const phase_section *section) {
    const ts_report_point *base = section->base;
    const ts_report_point *fastest = section->phase->fastest;
    ts_html(section->page, "<p>The quickest to compute is ");
    ts_html_point(section->page, base);
    ts_html(section->page, ": %s ms for %s cycles a run. ",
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

static void put_paybacks(const phase_section *section) {
    const ts_html_page *page = section->page;
    ts_html(page, "<details><summary>Scheduling times, and when they are repaid</summary>\n");
    put_payback_summary(section);
    ts_html(page, "<div class=scroll><table><thead><tr><th>Point</th><th class=n>Cycles a run</th>"
                  "<th class=n>Scheduling, ms</th><th class=n>Repaid after</th></tr></thead>\n");
    for (uint32_t i = 0; i < section->phase->point_count; i++) {
        const ts_report_point *point = &section->phase->points[i];
        if (point->timed && point->status != TS_FAILED) {
            ts_html(page, "<tr><td>");
            ts_html_point(page, point);
            ts_html(page, "</td><td class=n>%s</td><td class=n>%s</td><td class=n>%s</td></tr>\n",
                    TS_THOUSANDS(point->cycles), milliseconds(section->arena, point->schedule_us),
                    payback_text(section, point));
        }
    }
    ts_html(page, "</table></div></details>\n");
}

static bool put_timeline(const phase_section *section, ts_error *error) {
    const ts_report_phase *phase = section->phase;
    ts_html(section->page, "<h3>The fastest point: ");
    ts_html_point(section->page, phase->fastest);
    ts_html(section->page, "</h3>\n");
    return ts_html_picture(
        section->page, phase->timeline,
        ts_format(section->arena, "Timeline of the fastest point of phase %u", phase->number),
        error);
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
    ts_html_point(page, point);
    ts_html(page, "</td><td><span class=%s>%s</span></td><td>%s</td>", status, status,
            frontier_text(point));
    if (point->bytes[TS_LARGEST_ROW] > 0) {
        ts_html(page, "<td class=n>%s</td>", ts_total_text(section->arena, section->phase, point));
        ts_html_number(page, point->cycles);
        ts_html_number(page, point->bytes[TS_LARGEST_ROW]);
        ts_html_number(page, point->bytes[TS_ALL_ROWS]);
    } else {
        ts_html(page, "<td class=n colspan=4>no rows</td>");
    }
    bool costed = point->movement_cost > 0 && point->movement_cost < 0x1p63;
    ts_html(page, "<td class=n>%s</td>",
            costed ? TS_THOUSANDS((uint64_t)llround(point->movement_cost)) : "–");
    ts_html(page, "</tr><tr><td colspan=8><code>%s</code><br><code>%s</code></td></tr></tbody>\n",
            point->command, point->schedule_command);
}

static void put_all_points(const phase_section *section) {
    const ts_report_phase *phase = section->phase;
    ts_html(section->page,
            "<details><summary>%u point%s, each with the commands that replay it and "
            "write its rows</summary>\n"
            "<div class=scroll><table class=points><thead><tr><th>Point</th><th>Status</th>"
            "<th>Frontier</th><th class=n>Program cycles</th><th class=n>One iteration</th>"
            "<th class=n>Largest row</th>"
            "<th class=n>All rows</th><th class=n>Movement cost</th></tr></thead>\n",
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
            ts_html_point(section->page, point);
            ts_html(section->page, ": %s</p>\n", point->trouble);
        }
    }
}

bool ts_put_phase_section(const ts_html_page *page, const ts_sweep_report *report,
                          const ts_report_phase *phase, ts_error *error) {
    phase_section section = {page->arena, page, phase, ts_quickest_to_compute(phase),
                             report->clock_mhz};
    ts_html(page, "<section id=\"phase-%u\">\n<h2>Phase %u: %s", phase->number, phase->number,
            phase->label);
    if (!isnan(phase->share)) {
        ts_html(page, " <span class=aside>· %s of the total</span>",
                ts_share_text(page->arena, phase->share));
    }
    ts_html(page, " <a class=up href=\"#phases\">all phases</a></h2>\n");
    ts_html_facts(page, "traffic", phase->facts, phase->fact_count);
    put_troubles(&section);
    if (!put_plots(&section, error)) {
        return false;
    }
    if (phase->fastest != NULL) {
        put_trades(&section, TS_LARGEST_ROW);
        if (phase->timeline != NULL && !put_timeline(&section, error)) {
            return false;
        }
        ts_html(page, "<details><summary>Trades in all rows together</summary>\n");
        put_trades(&section, TS_ALL_ROWS);
        ts_html(page, "</details>\n");
    }
    put_all_points(&section);
    if (!page->single && section.base != NULL && phase->fastest != NULL) {
        put_paybacks(&section);
    }
    ts_html(page, "</section>\n");
    return true;
}
