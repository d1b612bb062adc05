#include "viz/report/page.h"

#include "sim/base/text.h"
#include "viz/report/overview.h"
#include "viz/report/plots.h"
#include "viz/report/section.h"
#include "viz/report/trades.h"

static const char style[] =
    ":root { color-scheme: only light; }\n"
    "body { max-width: 1100px; margin: 0 auto; padding: 24px 20px 60px; color: #1b1f24;\n"
    "  background: #fff; font: 15px/1.5 'Segoe UI', 'Liberation Sans', Helvetica, sans-serif; }\n"
    "h1 { font-size: 26px; line-height: 1.25; margin: 0 0 8px; }\n"
    "h2 { font-size: 20px; margin: 44px 0 10px; padding-top: 14px; border-top: 2px solid; }\n"
    "h3 { font-size: 16px; margin: 22px 0 8px; }\n"
    "h1, h3, p, dd, code, .name { overflow-wrap: anywhere; }\n"
    "a { color: #0067a1; }\n"
    ".up { float: right; font-size: 13px; font-weight: normal; line-height: 30px; }\n"
    ".aside, dt { color: #5c6570; font-weight: normal; }\n"
    ".scroll { overflow-x: auto; margin: 16px 0; }\n"
    "table { border-collapse: collapse; width: 100%; min-width: 860px; font-size: 14px; }\n"
    "th, td { padding: 4px 10px; text-align: left; vertical-align: baseline; }\n"
    "th { background: #f0f2f5; white-space: nowrap; }\n"
    "td { border-bottom: 1px solid #e3e6ea; }\n"
    ".phase, .n { white-space: nowrap; }\n"
    ".n { text-align: right; font-variant-numeric: tabular-nums; }\n"
    ".trades { table-layout: fixed; }\n"
    ".trades th { box-sizing: border-box; width: 130px; }\n"
    ".trades th:nth-child(-n+2) { width: auto; }\n"
    ".trades th:first-child { width: 370px; }\n"
    ".points td { border: 0; padding-bottom: 0; }\n"
    ".points tr + tr td { border-bottom: 1px solid #e3e6ea; padding: 0 10px 4px; color: #5c6570; "
    "}\n"
    "code { font: 12.5px/1.5 ui-monospace, 'DejaVu Sans Mono', monospace; user-select: all; }\n"
    ".lead { font-size: 19px; margin: 14px 0 4px; }\n"
    ".share { background: linear-gradient(to left, #cfe3f3 calc(var(--share) * 1%), #fff 0); }\n"
    "dd { margin: 0; }\n"
    "dt { font-size: 13px; }\n"
    ".traffic { display: flex; flex-wrap: wrap; gap: 6px 30px; margin: 0 0 12px; }\n"
    ".record div { display: grid; grid-template-columns: 130px 1fr; align-items: baseline;\n"
    "  padding: 2px 0; font-size: 14px; }\n"
    ".plots { display: grid; gap: 12px; align-items: start;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); }\n"
    "img { display: block; width: 100%; }\n"
    ".fail, .untested { padding: 1px 6px; border-radius: 3px; font-size: 13px;\n"
    "  white-space: nowrap; }\n"
    ".fail { background: #b54a00; color: #fff; }\n"
    ".untested, .warning { background: #fbeec1; }\n"
    ".warning { padding: 10px 14px; }\n"
    ".trouble { margin: 4px 0; }\n"
    "summary { margin-top: 12px; color: #0067a1; cursor: pointer; }\n"
    "@media print { section { break-before: page; } .up { display: none; }\n"
    "  table { min-width: 0; font-size: 10px; } .plots { grid-template-columns: 1fr 1fr; } }\n";

static void put_head(const ts_html_page *page, const ts_sweep_report *report) {
    ts_html(page,
            "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "img-src %s; style-src 'unsafe-inline'\">\n"
            "<title>Frontier of %s</title>\n<style>\n",
            page->single ? "data:" : "'self' file:", report->capture);
    ts_output_text(page->output, style);
    ts_html(page, "</style>\n</head>\n<body>\n");
}

static void put_definitions(const ts_html_page *page, const ts_sweep_report *report) {
    uint64_t points = 0;
    uint64_t failed = 0;
    for (uint32_t i = 0; i < report->phase_count; i++) {
        points += report->phases[i].point_count;
        failed += ts_count_failed(&report->phases[i]);
    }
    ts_html(page,
            "<p>%s point%s in %s phase%s, of which %s failed. A point is one schedule of a phase, "
            "replayed word by word in every Repeat iteration. It is on the frontier if no other is "
            "as good in both cycles and bytes, and better in one. A failed point never is. In the "
            "plots, “+3” after a name means that three more points lie in the same place, and "
            "“best ≤532” is what the search finds within a largest row of 532 bytes. "
            "<a href=\"#evidence\">How this was measured</a></p>\n",
            TS_THOUSANDS(points), ts_plural(points), TS_THOUSANDS(report->phase_count),
            ts_plural(report->phase_count), failed > 0 ? TS_THOUSANDS(failed) : "none");
}

static void put_links(const ts_html_page *page, const ts_sweep_report *report) {
    ts_plot_files plots = ts_report_plots(page->arena, report);
    ts_html(page, "<dl class=record>\n");
    for (ts_row_measure storage = 0; storage <= TS_ALL_ROWS; storage++) {
        ts_html(page, "<div><dt>%s</dt><dd>", ts_storage_title(storage));
        const char *gap = "";
        for (const ts_plot_file *plot = plots.items; plot < plots.items + plots.count; plot++) {
            if (!plot->alone && plot->storage == storage) {
                ts_html(page, "%s<a href=\"%s\">%s</a>", gap, plot->name, plot->name);
                gap = " · ";
            }
        }
        ts_html(page, "</dd></div>\n");
    }
    ts_html(page, "<div><dt>Data</dt><dd>");
    for (uint32_t i = 0; i < report->file_count; i++) {
        ts_html(page, "%s<a href=\"%s\">%s</a>", i > 0 ? " · " : "", report->files[i],
                report->files[i]);
    }
    ts_html(page, "</dd></div>\n</dl>\n");
}

static void put_method(const ts_html_page *page, const ts_sweep_report *report) {
    ts_html(page, "<h2 id=evidence>Evidence</h2>\n<p>A phase’s lower bound is the lowest at any of "
                  "the widths that were tried, so it holds for all its points. Movement cost is in "
                  "abstract units, not joules.</p>\n");
    if (page->single) {
        ts_html_facts(page, "record", report->facts, report->lasting_facts);
        return;
    }
    ts_html(page,
            "<p>“Repaid after” compares a point with the one that was quickest to compute. With "
            "<i>s</i> more scheduling time, and times per run <i>t<sub>b</sub></i> &gt; "
            "<i>t<sub>c</sub></i> at %s MHz, it is floor(<i>s</i> / (<i>t<sub>b</sub></i> − "
            "<i>t<sub>c</sub></i>)) + 1 runs, and never if the point is no faster. Each Repeat "
            "iteration is a run.</p>\n"
            "<p>All figures but the scheduling times and paybacks are the same on any computer. "
            "<code>tilesim report DIR --check</code> verifies this folder's hashes and works the "
            "frontiers out again. <a href=\"" TS_SINGLE_PAGE_FILE "\">" TS_SINGLE_PAGE_FILE
            "</a> is this page as one file, for sending.</p>\n",
            TS_THOUSANDS(report->clock_mhz));
    ts_html_facts(page, "record", report->facts, report->fact_count);
    put_links(page, report);
}

static bool write_page(ts_html_page *page, const ts_sweep_report *report, ts_error *error) {
    const char *name = page->single ? TS_SINGLE_PAGE_FILE : TS_PAGE_FILE;
    if (!ts_output_open(page->arena, ts_format(page->arena, "%s/%s", page->folder, name),
                        &page->output, error)) {
        return false;
    }
    put_head(page, report);
    ts_html(page, "<h1>Cycles against row storage: %s</h1>\n", report->capture);
    if (report->warning != NULL) {
        ts_html(page, "<p class=warning>%s</p>\n", report->warning);
    }
    ts_put_overview(page, report);
    put_definitions(page, report);
    bool written = true;
    for (uint32_t i = 0; written && i < report->phase_count; i++) {
        ts_html_page section = *page;
        section.arena = ts_arena_child(page->arena);
        written = report->phases[i].only_listed ||
                  ts_put_phase_section(&section, report, &report->phases[i], error);
        ts_arena_free(section.arena);
    }
    put_method(page, report);
    ts_html(page, "</body>\n</html>\n");
    return written && ts_output_commit(page->output, error);
}

bool ts_pages_write(ts_arena *arena, const ts_sweep_report *report, const char *folder,
                    ts_error *error) {
    ts_html_page linked = {ts_arena_child(arena), .folder = folder};
    ts_html_page single = {linked.arena, .folder = folder, .single = true};
    bool written = write_page(&linked, report, error) && write_page(&single, report, error);
    ts_arena_free(linked.arena);
    return written;
}
