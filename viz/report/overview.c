#include "viz/report/overview.h"

#include "sim/base/text.h"
#include "viz/report/totals.h"
#include "viz/report/trades.h"

#include <math.h>

enum {
    OPEN_LINES = 12 // of a comparison; the rest are folded away
};

static void put_cell(const ts_html_page *page, const char *figure) {
    ts_html(page, "<td class=n>%s</td>", figure);
}

static void put_share(const ts_html_page *page, double share) {
    ts_html(page, "<td class=\"n share\" style=\"--share: %u\">%s</td>",
            isnan(share) ? 0 : (unsigned)lround(100 * share), ts_share_text(page->arena, share));
}

static void put_phase_cell(const ts_html_page *page, const ts_report_phase *phase) {
    if (phase->only_listed) {
        ts_html(page, "<td class=phase>Phase %u</td>", phase->number);
    } else {
        ts_html(page, "<td class=phase><a href=\"#phase-%u\">Phase %u</a></td>", phase->number,
                phase->number);
    }
}

static void put_lead(const ts_html_page *page, const ts_sweep_report *report,
                     const ts_sweep_totals *totals) {
    const ts_point_choice *best = &totals->best;
    ts_html(page, "<p class=lead>");
    if (best->gap != NULL) {
        ts_html(page,
                "A phase in which no built-in policy passes leaves the best without a total.");
    } else {
        ts_html(page, "The best schedules take <b>%s program cycles</b>.",
                TS_THOUSANDS(best->cycles));
    }
    const ts_point_choice *own = totals->own.count == 1 ? totals->own.items : NULL;
    if (own != NULL && own->gap != NULL) {
        ts_html(page, " Yours have %s.", own->gap);
    } else if (own != NULL) {
        const char *against = ts_against_text(page->arena, own, best);
        ts_html(page, " Yours take <b>%s</b>%s%s%s.", TS_THOUSANDS(own->cycles),
                *against ? " (" : "", against, *against ? ")" : "");
    }
    ts_html(page,
            "</p>\n<p class=aside>Program cycles are each phase’s cycles times its Repeat "
            "iterations, summed over the %s phase%s of this sweep. They leave out computation and "
            "barriers. The machine is %s%s.</p>\n",
            TS_THOUSANDS(report->phase_count), ts_plural(report->phase_count), report->machine,
            report->modelled ? ", and the cycles are modelled, not exact" : "");
}

static void put_totals(const ts_html_page *page, const ts_sweep_report *report,
                       const ts_sweep_totals *totals) {
    ts_html(page,
            "<div class=scroll><table><thead><tr><th>Schedules</th><th class=n>Program cycles</th>"
            "<th class=n>Against the best</th><th class=n>µs at %s MHz</th>"
            "<th class=n>Largest row, bytes</th></tr></thead><tbody>\n",
            TS_THOUSANDS(report->clock_mhz));
    for (uint32_t i = 0; i < totals->listed.count; i++) {
        const ts_point_choice *program = &totals->listed.items[i];
        ts_html(page, "<tr><td class=name>%s</td>", program->name);
        if (program->gap != NULL) {
            ts_html(page, "<td colspan=4><span class=fail>%s</span></td></tr>\n", program->gap);
            continue;
        }
        ts_html_number(page, program->cycles);
        put_cell(page, ts_against_text(page->arena, program, &totals->best));
        put_cell(page, ts_format(page->arena, "%.2f",
                                 (double)program->cycles / TS_MAX(report->clock_mhz, 1)));
        put_cell(page, program->largest_row > 0 ? TS_THOUSANDS(program->largest_row) : "");
        ts_html(page, "</tr>\n");
    }
    ts_html(page, "</tbody></table></div>\n");
}

static void put_comparison_line(const ts_html_page *page, const ts_sweep_report *report,
                                const ts_point_choice *own, const ts_point_choice *best,
                                uint32_t index) {
    ts_arena *arena = page->arena;
    const ts_report_phase *phase = &report->phases[index];
    const ts_report_point *yours = own->points[index];
    const ts_report_point *rival = best->points[index];
    ts_html(page, "<tr>");
    put_phase_cell(page, phase);
    put_share(page, ts_program_share(report, own, index));
    put_cell(page, ts_total_text(arena, phase, yours));
    put_cell(page, ts_total_text(arena, phase, rival));
    if (yours == NULL || yours->status == TS_FAILED || rival == NULL) {
        ts_html(page, "<td colspan=5>%s</td></tr>\n", yours != NULL ? yours->trouble : "");
        return;
    }
    put_cell(page, ts_excess_text(arena, yours->cycles, rival->cycles));
    ts_html_number(page, yours->bytes[TS_LARGEST_ROW]);
    ts_html_number(page, rival->bytes[TS_LARGEST_ROW]);
    put_cell(page,
             ts_total_text(arena, phase, ts_best_within(phase, yours->bytes[TS_LARGEST_ROW])));
    ts_html(page, "<td>");
    ts_html_point(page, rival);
    ts_html(page, "</td></tr>\n");
}

static void put_comparison_table(const ts_html_page *page, const ts_sweep_report *report,
                                 const ts_point_choice *own, const ts_point_choice *best,
                                 const uint32_t *order, uint32_t count) {
    ts_html(page,
            "<div class=scroll><table><thead><tr><th>Phase</th><th class=n>Share of yours</th>"
            "<th class=n>Yours</th><th class=n>The best</th><th class=n>Excess</th>"
            "<th class=n>Your row</th><th class=n>Its row</th>"
            "<th class=n>Best within your row</th><th>The best point</th></tr></thead>"
            "<tbody>\n");
    for (uint32_t i = 0; i < count; i++) {
        put_comparison_line(page, report, own, best, order[i]);
    }
    ts_html(page, "</tbody></table></div>\n");
}

static void put_comparison(const ts_html_page *page, const ts_sweep_report *report,
                           const ts_point_choice *own, const ts_point_choice *best) {
    const uint32_t *order = ts_phases_by_loss(page->arena, report, own, best);
    uint32_t open = TS_MIN(report->phase_count, OPEN_LINES);
    ts_html(page,
            "<h2>Yours against the best</h2>\n<p class=aside>%s. In program cycles, with the "
            "greatest loss first. A row is the largest of the phase, in bytes.</p>\n",
            own->name);
    put_comparison_table(page, report, own, best, order, open);
    uint32_t rest = report->phase_count - open;
    if (rest > 0) {
        ts_html(page, "<details><summary>%s more phase%s</summary>\n", TS_THOUSANDS(rest),
                ts_plural(rest));
        put_comparison_table(page, report, own, best, order + open, rest);
        ts_html(page, "</details>\n");
    }
}

static void put_phase_line(const ts_html_page *page, const ts_report_phase *phase) {
    ts_arena *arena = page->arena;
    const ts_report_point *fastest = phase->fastest;
    ts_html(page, "<tr>");
    put_phase_cell(page, phase);
    put_share(page, phase->share);
    put_cell(page, ts_total_text(arena, phase, fastest));
    ts_html_number(page, phase->iterations);
    ts_frontier_steps steps = ts_steps_along(arena, phase, TS_LARGEST_ROW);
    if (fastest == NULL || steps.count == 0) {
        ts_html(page, "<td colspan=4><span class=fail>no frontier</span></td></tr>\n");
        return;
    }
    put_cell(page, ts_excess_text(arena, fastest->cycles, ts_phase_bound(phase)));
    ts_html_number(page, fastest->bytes[TS_LARGEST_ROW]);
    ts_html(page, "<td>");
    ts_html_point(page, fastest);
    if (ts_count_failed(phase) > 0) {
        ts_html(page, " <span class=fail>%u failed</span>", ts_count_failed(phase));
    }
    if (phase->only_listed) {
        ts_html(page, "</td><td><code>%s</code></td></tr>\n", fastest->schedule_command);
    } else if (steps.count > 1) {
        ts_html(page, "</td><td>%s</td></tr>\n",
                ts_trade_text(arena, phase, steps.items[0].point, fastest, TS_LARGEST_ROW));
    } else {
        ts_html(page, "</td><td class=aside>no trade: its rows are smallest</td></tr>\n");
    }
}

static void put_phase_table(const ts_html_page *page, const ts_sweep_report *report,
                            bool only_listed) {
    ts_html(page,
            "<div class=scroll><table><thead><tr><th>Phase</th><th class=n>Share</th>"
            "<th class=n>Program cycles</th><th class=n>Repeat</th><th class=n>Above bound</th>"
            "<th class=n>Largest row</th><th>Fastest point</th><th>%s</th></tr></thead><tbody>\n",
            only_listed ? "To write its rows" : "Against the smallest rows");
    for (uint32_t i = 0; i < report->phase_count; i++) {
        if (report->phases[i].only_listed == only_listed) {
            put_phase_line(page, &report->phases[i]);
        }
    }
    ts_html(page, "</tbody></table></div>\n");
}

void ts_put_overview(const ts_html_page *page, const ts_sweep_report *report) {
    ts_sweep_totals totals = ts_report_totals(page->arena, report);
    put_lead(page, report, &totals);
    put_totals(page, report, &totals);
    for (uint32_t i = 0; i < totals.own.count; i++) {
        put_comparison(page, report, &totals.own.items[i], &totals.best);
    }
    ts_html(page, "<h2 id=phases>The fastest point of each phase</h2>\n");
    put_phase_table(page, report, false);
    const char *rest = ts_only_listed_text(page->arena, report);
    if (rest != NULL) {
        ts_html(page, "<details><summary>%s</summary>\n", rest);
        put_phase_table(page, report, true);
        ts_html(page, "</details>\n");
    }
}
