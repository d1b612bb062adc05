// The plots of a report, as files.
#ifndef TS_VIZ_REPORT_PLOTS_H
#define TS_VIZ_REPORT_PLOTS_H

#include "viz/report/report.h"

// The folder, within a report's, that holds the pictures of single phases.
#define TS_PHASE_FOLDER "phases"

// A file with a panel for each of some phases.
typedef struct {
    const char *name; // from the report's folder
    ts_row_measure storage;
    uint32_t first_phase, phase_count; // indices among the phases that are drawn
    bool alone;                        // one phase for the page, with no title
} ts_plot_file;

typedef TS_VECTOR(ts_plot_file) ts_plot_files;

// Phases that are only listed get none. Many phases are spread over sheets, so that panels keep
// their size. A PDF has a page for each sheet, and SVG and PNG have a file for each. The slowest to
// draw come first.
ts_plot_files ts_report_plots(ts_arena *arena, const ts_sweep_report *report);

const char *ts_phase_plot_name(ts_arena *arena, uint32_t phase, ts_row_measure storage);

// Draws all the plots into a folder that has its TS_PHASE_FOLDER.
bool ts_plots_write(ts_arena *arena, const ts_sweep_report *report, const char *folder,
                    uint32_t threads, ts_error *error);

#endif
