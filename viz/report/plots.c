#include "viz/report/plots.h"

#include "sim/base/listener.h"
#include "sim/base/pipeline.h"
#include "viz/draw/canvas.h"
#include "viz/draw/text.h"
#include "viz/report/markers.h"
#include "viz/report/panel.h"

enum {
    SHEET_PANELS = 12,
    SHEET_COLUMNS = 3,
    MARGIN = 12,
    TITLE_HEIGHT = 40,
    LEGEND_INDENT = 16,
};

static const double png_scale = 1.5;

// About even, in whole lines of panels: 13 phases make sheets of 9 and 4.
static uint32_t panels_to_a_sheet(const ts_sweep_report *report) {
    if (report->phase_count <= SHEET_PANELS) {
        return TS_MAX(report->phase_count, 1);
    }
    uint32_t sheets = (report->phase_count + SHEET_PANELS - 1) / SHEET_PANELS;
    uint32_t panels = (report->phase_count + sheets - 1) / sheets;
    return (panels + SHEET_COLUMNS - 1) / SHEET_COLUMNS * SHEET_COLUMNS;
}

static void add_sheets(ts_arena *arena, ts_plot_files *plots, const ts_sweep_report *report,
                       const char *ending, uint32_t panels) {
    for (ts_row_measure storage = 0; storage <= TS_ALL_ROWS; storage++) {
        for (uint32_t first = 0; first < report->phase_count; first += panels) {
            const char *sheet = first > 0 ? ts_format(arena, "-%u", first / panels + 1) : "";
            *TS_PUSH(arena, plots) = (ts_plot_file){
                .name = ts_format(arena, "%s%s.%s", ts_storage_column(storage), sheet, ending),
                .storage = storage,
                .first_phase = first,
                .phase_count = TS_MIN(panels, report->phase_count - first),
            };
        }
    }
}

const char *ts_phase_plot_name(ts_arena *arena, uint32_t phase, ts_row_measure storage) {
    return ts_format(arena, TS_PHASE_FOLDER "/%u-%s.svg", phase, ts_storage_column(storage));
}

// The report with only the phases that are drawn.
static const ts_sweep_report *drawn_part(ts_arena *arena, const ts_sweep_report *whole) {
    ts_sweep_report *part = TS_COPY(arena, ts_sweep_report, whole, 1);
    ts_report_phase *phases = TS_NEW(arena, ts_report_phase, whole->phase_count);
    part->phases = phases;
    part->phase_count = 0;
    for (uint32_t i = 0; i < whole->phase_count; i++) {
        if (!whole->phases[i].only_listed) {
            phases[part->phase_count++] = whole->phases[i];
        }
    }
    return part;
}

ts_plot_files ts_report_plots(ts_arena *arena, const ts_sweep_report *report) {
    report = drawn_part(arena, report);
    ts_plot_files plots = {0};
    add_sheets(arena, &plots, report, "pdf", report->phase_count);
    add_sheets(arena, &plots, report, "png", panels_to_a_sheet(report));
    add_sheets(arena, &plots, report, "svg", panels_to_a_sheet(report));
    for (uint32_t i = 0; i < report->phase_count; i++) {
        for (ts_row_measure storage = 0; storage <= TS_ALL_ROWS; storage++) {
            const char *name = ts_phase_plot_name(arena, report->phases[i].number, storage);
            *TS_PUSH(arena, &plots) = (ts_plot_file){name, storage, i, 1, true};
        }
    }
    return plots;
}

typedef struct {
    const ts_sweep_report *report;
    const ts_plot_file *plot;
    uint32_t panels, columns; // on each page
    ts_rect legend;
    ts_point first_panel;
    ts_picture_size size;
} sheet_layout;

static double legend_height(const sheet_layout *sheet, double width) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = ts_context_create(surface);
    // Text is a little wider in some formats than in others.
    double height =
        ts_draw_marker_legend(cr, sheet->report->phases + sheet->plot->first_phase,
                              sheet->plot->phase_count, (ts_rect){.width = width * 0.9});
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return height;
}

static sheet_layout lay_out_sheet(const ts_sweep_report *report, const ts_plot_file *plot) {
    sheet_layout sheet = {.report = report, .plot = plot};
    sheet.panels = plot->alone ? 1 : panels_to_a_sheet(report);
    sheet.columns = sheet.panels == 4 ? 2 : TS_MIN(sheet.panels, (uint32_t)SHEET_COLUMNS);
    uint32_t rows = (TS_MIN(sheet.panels, plot->phase_count) + sheet.columns - 1) / sheet.columns;
    double margin = plot->alone ? 0 : MARGIN;
    double width = sheet.columns * TS_PANEL_WIDTH;
    double panels_height = rows * TS_PANEL_HEIGHT;
    sheet.legend = (ts_rect){margin + LEGEND_INDENT, 0, width - 2 * LEGEND_INDENT, 0};
    sheet.legend.height = legend_height(&sheet, sheet.legend.width);
    sheet.legend.y = plot->alone ? panels_height : margin + TITLE_HEIGHT;
    sheet.first_panel = (ts_point){margin, plot->alone ? 0 : ts_rect_bottom(sheet.legend) + MARGIN};
    double bottom =
        plot->alone ? ts_rect_bottom(sheet.legend) : sheet.first_panel.y + panels_height;
    sheet.size = (ts_picture_size){width + 2 * margin, bottom + margin, png_scale};
    return sheet;
}

static void draw_title(cairo_t *cr, const sheet_layout *sheet, uint32_t first) {
    const ts_sweep_report *report = sheet->report;
    double y = MARGIN + TITLE_HEIGHT / 2.0;
    ts_font font = {.size = 17, .colour = TS_INK, .bold = true, .max_width = sheet->legend.width};
    if (report->phase_count > sheet->panels) {
        ts_font aside = {.size = 12, .colour = TS_MUTED, .align = TS_ALIGN_RIGHT};
        font.max_width -= MARGIN + ts_draw_textf(cr, aside, ts_rect_right(sheet->legend), y,
                                                 "sheet %u of %u", first / sheet->panels + 1,
                                                 (report->phase_count - 1) / sheet->panels + 1);
    }
    ts_draw_textf(cr, font, sheet->legend.x, y, "%s against cycles: %s",
                  ts_storage_title(sheet->plot->storage), report->capture);
}

static void draw_page(ts_arena *arena, cairo_t *cr, const sheet_layout *sheet, uint32_t first) {
    const ts_plot_file *plot = sheet->plot;
    const ts_report_phase *phases = sheet->report->phases;
    if (!plot->alone) {
        draw_title(cr, sheet, first);
    }
    ts_draw_marker_legend(cr, phases + plot->first_phase, plot->phase_count, sheet->legend);
    uint32_t count = TS_MIN(sheet->panels, plot->first_phase + plot->phase_count - first);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / sheet->columns;
        ts_point corner = {sheet->first_panel.x + i % sheet->columns * TS_PANEL_WIDTH,
                           sheet->first_panel.y + row * TS_PANEL_HEIGHT};
        ts_draw_frontier_panel(arena, cr, &phases[first + i], plot->storage, corner);
    }
}

typedef struct {
    const ts_sweep_report *report;
    const char *folder;
    ts_plot_files plots;
    uint32_t started;
} plot_queue;

static ts_next next_plot(void *context, ts_arena *arena, void **job, ts_error *error) {
    (void)error;
    plot_queue *drawing = context;
    ts_report_progress(arena, "drawing the plots", (double)drawing->started / drawing->plots.count);
    if (drawing->started == drawing->plots.count) {
        return TS_NEXT_END;
    }
    *job = &drawing->plots.items[drawing->started++];
    return TS_NEXT_ITEM;
}

static bool write_plot(void *context, ts_arena *arena, void *job, ts_error *error) {
    const plot_queue *drawing = context;
    const ts_plot_file *plot = job;
    sheet_layout sheet = lay_out_sheet(drawing->report, plot);
    ts_canvas *canvas;
    if (!ts_canvas_open(arena, ts_format(arena, "%s/%s", drawing->folder, plot->name), sheet.size,
                        &canvas, error)) {
        return false;
    }
    for (uint32_t done = 0; done < plot->phase_count; done += sheet.panels) {
        if (done > 0) {
            cairo_show_page(ts_canvas_context(canvas));
        }
        draw_page(arena, ts_canvas_context(canvas), &sheet, plot->first_phase + done);
    }
    return ts_canvas_commit(canvas, error);
}

bool ts_plots_write(ts_arena *arena, const ts_sweep_report *report, const char *folder,
                    uint32_t threads, ts_error *error) {
    plot_queue drawing = {drawn_part(arena, report), folder, ts_report_plots(arena, report), 0};
    ts_pipeline pipeline = {
        .threads = threads, .context = &drawing, .produce = next_plot, .work = write_plot};
    return ts_pipeline_run(arena, &pipeline, error);
}
