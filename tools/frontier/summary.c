#include "tools/frontier/summary.h"

#include "sched/run/sweep/folder.h"
#include "sim/base/text.h"
#include "tools/cli/text_table.h"
#include "tools/frontier/words.h"
#include "viz/report/page.h"
#include "viz/report/totals.h"
#include "viz/report/trades.h"

static void print_totals(ts_arena *arena, const ts_sweep_report *report,
                         const ts_sweep_totals *totals) {
    const cli_column columns[] = {
        {ts_format(arena, "%s phase%s on %s%s", TS_THOUSANDS(report->phase_count),
                   ts_plural(report->phase_count), frontier_name(arena, report->machine),
                   report->modelled ? ", modelled" : ""),
         .left = true},
        {.heading = "program cycles"},
        {.heading = "against the best"},
        {.heading = "largest row"},
        {"", .left = true},
    };
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < totals->listed.count; i++) {
        const ts_point_choice *program = &totals->listed.items[i];
        cli_cell(&table, "%s", frontier_name(arena, program->name));
        cli_cell(&table, "%s", program->gap ? "-" : TS_THOUSANDS(program->cycles));
        cli_cell(&table, "%s", ts_against_text(arena, program, &totals->best));
        cli_cell(&table, "%s", program->largest_row ? TS_THOUSANDS(program->largest_row) : "");
        cli_cell(&table, "%s", program->gap ? program->gap : "");
    }
    cli_table_print(&table, stdout);
}

static void add_phase(cli_table *table, const ts_sweep_report *report,
                      const ts_sweep_totals *totals, uint32_t index) {
    ts_arena *arena = table->arena;
    const ts_report_phase *phase = &report->phases[index];
    const ts_report_point *fastest = phase->fastest;
    const ts_report_point *own = totals->own.count > 0 ? totals->own.items[0].points[index] : NULL;
    cli_cell(table, "%u", phase->number);
    cli_cell(table, "%s", ts_share_text(arena, phase->share));
    cli_cell(table, "%s", ts_total_text(arena, phase, fastest));
    cli_cell(table, "%s", ts_total_text(arena, phase, own));
    cli_number_cell(table, phase->iterations);
    cli_cell(table, "%s", fastest ? TS_THOUSANDS(fastest->bytes[TS_LARGEST_ROW]) : "-");
    cli_number_cell(table, phase->point_count);
    if (fastest == NULL) {
        cli_cell(table, "no frontier");
        return;
    }
    ts_frontier_steps steps = ts_steps_along(arena, phase, TS_LARGEST_ROW);
    cli_cell(table, "%s, %s%s%s", frontier_name(arena, fastest->name),
             frontier_name(arena, fastest->widths), steps.count > 1 ? ": " : "",
             steps.count > 1
                 ? ts_trade_text(arena, phase, steps.items[0].point, fastest, TS_LARGEST_ROW)
                 : "");
}

void frontier_print_summary(ts_arena *arena, const char *folder, const ts_sweep_report *report,
                            uint32_t points, uint32_t failed) {
    ts_sweep_totals totals = ts_report_totals(arena, report);
    print_totals(arena, report, &totals);
    const cli_column columns[] = {
        {.heading = "phase"},          {.heading = "share"},
        {.heading = "program cycles"}, {.heading = totals.own.count == 1 ? "yours" : NULL},
        {.heading = "repeat"},         {.heading = "largest row"},
        {.heading = "points"},         {"fastest point, against the smallest rows", .left = true},
    };
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < report->phase_count; i++) {
        if (!report->phases[i].only_listed) {
            add_phase(&table, report, &totals, i);
        }
    }
    putchar('\n');
    cli_table_print(&table, stdout);
    const char *rest = ts_only_listed_text(arena, report);
    if (rest != NULL) {
        printf("The report also lists %s.\n", rest);
    }
    printf("\n%s point%s, %s failed. The report is %s, and %s is one file to send.\n",
           TS_THOUSANDS(points), ts_plural(points), failed > 0 ? TS_THOUSANDS(failed) : "none",
           ts_path_in(arena, folder, TS_PAGE_FILE), ts_path_in(arena, folder, TS_SINGLE_PAGE_FILE));
}
