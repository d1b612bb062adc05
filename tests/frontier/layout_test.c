// Where a panel puts its axes, markers and labels.
#include "sim/base/random.h"
#include "tests/support/files.h"
#include "viz/draw/canvas.h"
#include "viz/report/layout.h"
#include "viz/report/markers.h"
#include "viz/report/plots.h"

static const ts_rect area = {90, 50, 410, 268};

static ts_panel_layout lay_out(const ts_report_point *points, uint32_t count) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = ts_context_create(surface);
    ts_report_phase phase = {.point_count = count, .points = points};
    ts_panel_layout layout = ts_panel_lay_out(test_arena(), cr, &phase, TS_LARGEST_ROW, area);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return layout;
}

static ts_report_point point_at(uint32_t cycles, uint64_t bytes, bool on_frontier) {
    return (ts_report_point){.name = "balanced-1024",
                             .widths = "ordinary",
                             .settings = "",
                             .cycles = cycles,
                             .lower_bound = 900,
                             .bytes = {bytes},
                             .on_frontier = {on_frontier}};
}

static bool touches(ts_rect a, ts_rect b) {
    ts_rect shared = ts_rect_overlap(a, b);
    return shared.width > 0 && shared.height > 0;
}

static void assert_clear(const ts_panel_layout *layout, const ts_label *label) {
    cr_assert(ts_rect_contains(area, (ts_point){label->rect.x, label->rect.y}));
    cr_assert(ts_rect_contains(
        area, (ts_point){ts_rect_right(label->rect), ts_rect_bottom(label->rect)}));
    for (const ts_label *other = layout->labels.items; other < label; other++) {
        cr_assert_not(other->placed && touches(label->rect, other->rect));
    }
    for (uint32_t i = 0; i < layout->marks.count; i++) {
        ts_rect marker = ts_square_around(layout->marks.items[i].centre, TS_MARKER_RADIUS);
        cr_assert_not(touches(label->rect, marker));
    }
}

Test(layout, labels_cover_neither_each_other_nor_the_frontier, .timeout = 120) {
    ts_random random = {3};
    for (uint32_t count = 1; count <= 40; count++) {
        ts_report_point points[40];
        uint32_t cycles = 1000;
        uint64_t bytes = 20000;
        for (uint32_t i = 0; i < count; i++) {
            points[i] = point_at(cycles, bytes, true);
            cycles += 1 + ts_random_below(&random, 20 + 10 * i);
            bytes -= 4 + 4 * ts_random_below(&random, 100);
        }
        ts_panel_layout layout = lay_out(points, count);
        cr_assert_eq(layout.labels.count, count);
        for (uint32_t i = 0; i < count; i++) {
            const ts_label *label = &layout.labels.items[i];
            cr_assert(label->placed || count > 10, "label %u of %u has no room", i, count);
            if (label->placed) {
                assert_clear(&layout, label);
            }
        }
    }
}

Test(layout, equal_points_have_one_label, .timeout = 120) {
    ts_report_point points[] = {point_at(1000, 40, true), point_at(1000, 40, true),
                                point_at(1000, 40, true)};
    points[0].name = "automatic";
    ts_panel_layout layout = lay_out(points, 3);
    cr_assert_eq(layout.labels.count, 1);
    cr_assert_str_eq(layout.labels.items[0].text, "automatic +2");
}

Test(layout, axes_span_the_frontier_and_own_points_and_show_one_bound, .timeout = 120) {
    ts_report_point points[] = {point_at(5000, 80, true), point_at(5100, 40, true),
                                point_at(90000, 60, false), point_at(70000, 4000, false)};
    points[0].lower_bound = 4000;
    ts_panel_layout layout = lay_out(points, 4);
    cr_assert(layout.cycles.low > 4900 && layout.cycles.high < 5200 && layout.bytes.high < 100);
    cr_assert(layout.broken && layout.bound.x > area.x && layout.bound.x < layout.cycles.from);
    cr_assert_str_eq(layout.bound.text, "lower bound 900");
    cr_assert_eq(layout.beyond, 2);

    points[3].own = true;
    points[3].name = "mine";
    layout = lay_out(points, 4);
    const ts_label *label = &layout.labels.items[0];
    cr_assert(label->placed && strcmp(label->text, "mine") == 0 && label->detail == NULL);
    cr_assert(layout.cycles.high > 70000 && layout.bytes.high > 4000);
    cr_assert(!layout.broken && layout.cycles.low < 900);
}

Test(layout, labels_differ, .timeout = 120) {
    ts_report_point points[] = {point_at(1000, 2000, true), point_at(1100, 532, true),
                                point_at(1200, 80, true), point_at(1300, 40, true)};
    for (uint32_t i = 0; i < 2; i++) {
        points[i].name = "best";
        points[i].searched = true;
        points[i].settings = i == 0 ? "max-row-bytes=2000" : "max-row-bytes=532";
    }
    points[2].widths = "paired";
    ts_panel_layout layout = lay_out(points, 4);
    static const char *const texts[] = {"best ≤2,000", "balanced-1024, ordinary", "best ≤532",
                                        "balanced-1024, paired"};
    for (uint32_t i = 0; i < 4; i++) {
        cr_assert_str_eq(layout.labels.items[i].text, texts[i]);
        cr_assert(layout.labels.items[i].placed);
        assert_clear(&layout, &layout.labels.items[i]);
    }
}

Test(layout, the_policy_that_a_search_beats_stays_in_view, .timeout = 120) {
    ts_report_point points[] = {point_at(9000, 60, false), point_at(8000, 90, false),
                                point_at(1000, 40, true)};
    points[2].searched = true;
    ts_panel_layout layout = lay_out(points, 3);
    cr_assert_eq(layout.labels.count, 2);
    cr_assert_str_eq(layout.labels.items[0].detail, "8,000 cycles, 90 bytes");
}

Test(layout, many_phases_go_on_sheets_of_at_most_twelve, .timeout = 120) {
    static ts_report_phase phases[200];
    for (uint32_t count = 1; count <= TS_COUNT(phases); count++) {
        ts_plot_files plots = ts_report_plots(
            test_arena(), &(ts_sweep_report){.phase_count = count, .phases = phases});
        uint32_t shown = 0;
        for (const ts_plot_file *plot = plots.items; plot < plots.items + plots.count; plot++) {
            if (strstr(plot->name, ".png") != NULL && plot->storage == TS_ALL_ROWS) {
                cr_assert(plot->first_phase == shown && plot->phase_count <= 12);
                shown += plot->phase_count;
            }
        }
        cr_assert_eq(shown, count);
    }
}
