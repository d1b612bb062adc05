// What `plan` says of a plan that exists.
#ifndef TOOLS_PLAN_PLAN_REPORT_H
#define TOOLS_PLAN_PLAN_REPORT_H

#include "sched/run/plan/streaming.h"
#include "sim/io/output.h"
#include "tools/cli/text_table.h"
#include "tools/plan/planning.h"

// Over all tiles.
typedef struct {
    uint64_t rows, shapes, slots;
    uint64_t bytes, unshared_bytes;
    uint64_t most_unshared_bytes; // on one tile
    uint64_t patched_rows;        // that share a slot with a row of other addresses
    uint64_t rows_past_break_even;
    uint32_t most_patched_words;
    uint32_t least_break_even, most_break_even;
    ts_selection unplaced;
    uint32_t unplaced_count;
} layout_summary;

typedef struct {
    const planning *planned;
    layout_summary layout;
    ts_plan smallest;              // each phase with its smallest largest row
    uint64_t copies_save;          // cycles that --copies would save
    double *movement_costs;        // by phase, of all its runs; not with links
    bool has_links;                // some phase runs on several chips, or uses the host
    const ts_streaming *streaming; // NULL unless it was asked for
} plan_report;

bool plan_report_make(const planning *planned, ts_cost_weights weights, plan_report *report,
                      ts_error *error);

static inline void plan_share_cell(cli_table *table, uint64_t part, uint64_t whole) {
    cli_cell(table, "%.1f%%", part ? 100.0 * (double)part / (double)whole : 0);
}

void plan_write_text(FILE *out, const plan_report *report);

// Parts of that text (off_chip_text.c).
void plan_write_chips(FILE *out, const plan_report *report);
void plan_write_streaming(FILE *out, const plan_report *report);

// What each of the budgets would give, as text or CSV.
void plan_write_budgets(FILE *out, const planning *planned, const ts_indices *budgets);

void plan_write_csv(ts_output *out, const plan_report *report);
void plan_write_layout(ts_output *out, const plan_report *report);

// Every step that some budget takes, whether or not this budget reaches one.
void plan_write_curve(ts_output *out, const planning *planned);

#endif
