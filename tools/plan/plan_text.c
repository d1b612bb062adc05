// A plan, for people to read.
#include "tools/plan/plan_report.h"

#include "sim/base/text.h"
#include "tools/plan/cost_options.h"

#include <inttypes.h>

static void write_phases(FILE *out, const plan_report *report) {
    const ts_plan *plan = &report->planned->plan;
    static const cli_column columns[] = {
        {"phase", false, 0},   {"schedule", true, 0}, {"widths", true, 0},   {"status", true, 0},
        {"program", false, 0}, {"share", false, 0},   {"runs", false, 0},    {"cycles", false, 0},
        {"max row", false, 0}, {"patches", false, 0}, {"straggler", true, 0}};
    cli_table table = cli_table_new(report->planned->cli->arena, "", columns, TS_COUNT(columns));
    for (uint32_t p = 0; p < plan->program.phase_count; p++) {
        const ts_planned_phase *planned = &plan->phases[p];
        const ts_program_phase *phase = &plan->program.phases[p];
        cli_cell(&table, "%u", phase->number);
        cli_cell(&table, "%s", planned->candidate->name);
        cli_cell(&table, "%s", planned->candidate->widths);
        cli_cell(&table, "%s", ts_status_name(planned->result.verdict.status));
        cli_number_cell(&table, phase->time.total);
        plan_share_cell(&table, phase->time.total, plan->program.time.total);
        cli_number_cell(&table, phase->runs);
        cli_number_cell(&table, phase->exchange_cycles);
        cli_number_cell(&table, planned->result.sizes.max_row_bytes);
        cli_number_cell(&table, phase->most_patch_words);
        if (phase->straggler == TS_NONE) {
            cli_cell(&table, "none");
        } else {
            cli_cell(&table, "tile %u%s, at cycle %s", phase->straggler,
                     plan->program.machine->chips.count > 1
                         ? ts_format(table.arena, " on chip %u", phase->slowest_chip)
                         : "",
                     TS_THOUSANDS(phase->last_arrival));
        }
    }
    cli_table_print(&table, out);
}

static void add_time_line(cli_table *table, const ts_program *program, const char *name,
                          uint64_t cycles) {
    cli_cell(table, "%s", name);
    cli_number_cell(table, cycles);
    cli_cell(table, "%.3f", ts_microseconds(program->machine, cycles));
    plan_share_cell(table, cycles, program->time.total);
}

static void write_time(FILE *out, const plan_report *report) {
    const ts_program *program = &report->planned->plan.program;
    bool modelled = ts_program_is_modelled(program);
    fprintf(out, "\nThe program takes %s cycles in all its runs%s.\n\n",
            TS_THOUSANDS(program->time.total),
            modelled ? ". Those of the links and the host are modelled" : "");
    const cli_column columns[] = {
        {program->machine->chips.count > 1 ? "mean tile of the slowest chip" : "mean tile", true,
         0},
        {"cycles", false, 0},
        {"microseconds", false, 0},
        {"share", false, 0}};
    cli_table table = cli_table_new(report->planned->cli->arena, "", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < (report->has_links ? TS_ACTIVITY_COUNT : TS_ON_CHIP_ACTIVITIES); i++) {
        add_time_line(&table, program, ts_activity_name((ts_activity)i), program->time.cycles[i]);
    }
    add_time_line(&table, program, "total", program->time.total);
    cli_table_print(&table, out);
}

static void write_storage(FILE *out, const plan_report *report) {
    const ts_plan *plan = &report->planned->plan;
    const ts_storage *storage = &plan->tiles[plan->fullest].storage;
    fprintf(out,
            "\nStorage   Tile %u is the fullest, with %s of %s bytes:\n"
            "          %s of rows, %s of padding, %s of sharing tables, %s of Repeat "
            "tables.\n",
            plan->fullest, TS_THOUSANDS(storage->total),
            TS_THOUSANDS(plan->program.machine->row_budget), TS_THOUSANDS(storage->rows),
            TS_THOUSANDS(storage->padding), TS_THOUSANDS(storage->sharing_tables),
            TS_THOUSANDS(storage->repeat_tables));
}

static void write_patching(FILE *out, const plan_report *report) {
    const layout_summary *layout = &report->layout;
    fprintf(out,
            "          %s rows are patched between phases, in up to %u word%s.\n"
            "          A separate copy is cheaper beyond %u",
            TS_THOUSANDS(layout->patched_rows), layout->most_patched_words,
            ts_plural(layout->most_patched_words), layout->least_break_even);
    if (layout->most_break_even > layout->least_break_even) {
        fprintf(out, " to %u", layout->most_break_even);
    }
    fprintf(out, " run%s, which %s of them exceed.\n", ts_plural(layout->most_break_even),
            layout->rows_past_break_even ? TS_THOUSANDS(layout->rows_past_break_even) : "none");
    if (report->copies_save) {
        fprintf(out, "          The budget has room for --copies to save %s cycles.\n",
                TS_THOUSANDS(report->copies_save));
    }
}

static void write_sharing(FILE *out, const plan_report *report) {
    const layout_summary *layout = &report->layout;
    fprintf(out, "Sharing   %s row%s of %s shape%s", TS_THOUSANDS(layout->rows),
            ts_plural(layout->rows), TS_THOUSANDS(layout->shapes), ts_plural(layout->shapes));
    if (report->planned->settings->no_sharing) {
        fputs(". Sharing is off.\n", out);
        return;
    }
    fprintf(out, " in %s slot%s, which saves %s bytes over all tiles.\n",
            TS_THOUSANDS(layout->slots), ts_plural(layout->slots),
            TS_THOUSANDS(layout->unshared_bytes - layout->bytes));
    if (layout->unshared_bytes > layout->bytes) {
        fprintf(out, "          Unshared, the fullest tile would hold %s bytes.\n",
                TS_THOUSANDS(layout->most_unshared_bytes));
    }
    if (layout->patched_rows) {
        write_patching(out, report);
    }
}

static void write_difference(FILE *out, uint64_t ours, uint64_t theirs, const char *what) {
    uint64_t gap = ours > theirs ? ours - theirs : theirs - ours;
    fprintf(out, "%s %s %s (%.1f%%)", ours > theirs ? "loses" : "saves", TS_THOUSANDS(gap), what,
            theirs ? 100.0 * (double)gap / (double)theirs : 0);
}

static void write_saving(FILE *out, const plan_report *report) {
    const ts_time_split *ours = &report->planned->plan.program.time;
    const ts_plan *smallest = &report->smallest;
    uint64_t bytes = smallest->tiles[smallest->fullest].storage.total;
    fprintf(out, "Saving    The smallest-rows plan takes %s cycles in %s bytes%s.\n",
            TS_THOUSANDS(smallest->program.time.total), TS_THOUSANDS(bytes),
            bytes > smallest->program.machine->row_budget ? ", over the budget" : "");
    fputs("          This plan ", out);
    write_difference(out, ours->cycles[TS_ACTIVITY_EXCHANGE],
                     smallest->program.time.cycles[TS_ACTIVITY_EXCHANGE], "cycles of exchange");
    fputs(", and ", out);
    write_difference(out, ours->total, smallest->program.time.total, "in total");
    fputs(".\n", out);
}

static void write_choice(FILE *out, const planning *planned) {
    uint64_t tried = 0;
    uint64_t kept = 0;
    for (uint32_t p = 0; p < planned->workload.capture.phase_count; p++) {
        tried += planned->candidates[p].tried;
        kept += planned->candidates[p].count;
    }
    fprintf(out, "Choice    %s schedule%s, %s on the frontiers. ", TS_THOUSANDS(tried),
            ts_plural(tried), TS_THOUSANDS(kept));
    const ts_step *step = planned->step;
    const ts_step *rival =
        ts_staircase_within(&planned->staircase, planned->cli->machine.row_budget);
    if (rival != step) {
        fprintf(out,
                "One choice that fits has %s fewer cycles of exchange,\n"
                "          but its patching makes the total %s more.\n",
                TS_THOUSANDS(step->cycles - rival->cycles),
                TS_THOUSANDS(rival->total - step->total));
    } else {
        fputs(planned->staircase.proven ? "No choice that fits has a faster exchange.\n"
                                        : "The choice is the fastest that a search found.\n",
              out);
    }
    if (planned->unlimited != step) {
        fprintf(out, "          --budget %llu would save %s more cycles of exchange.\n",
                (unsigned long long)planned->unlimited->bytes,
                TS_THOUSANDS(step->cycles - planned->unlimited->cycles));
    }
}

void plan_write_text(FILE *out, const plan_report *report) {
    const ts_plan *plan = &report->planned->plan;
    write_phases(out, report);
    write_time(out, report);
    if (report->has_links) {
        plan_write_chips(out, report);
    }
    write_storage(out, report);
    write_sharing(out, report);
    if (!report->planned->given) {
        write_saving(out, report);
        write_choice(out, report->planned);
    }
    if (report->has_links) {
        fputs("Movement  There is no cost for words that leave a chip, so none is given.\n", out);
    } else {
        double cost = 0;
        for (uint32_t p = 0; p < plan->program.phase_count; p++) {
            cost += report->movement_costs[p];
        }
        fprintf(out, "Movement  %s cost units.\n", cost_text(cost).text);
    }
    if (report->streaming) {
        plan_write_streaming(out, report);
    }
}

void plan_write_budgets(FILE *out, const planning *planned, const ts_indices *budgets) {
    bool csv = planned->cli->csv;
    static const cli_column columns[] = {{"budget", false, 0},
                                         {"program cycles", false, 0},
                                         {"in the rows", false, 0},
                                         {"bytes", false, 0},
                                         {"fullest tile", false, 0}};
    cli_table table = cli_table_new(planned->cli->arena, "", columns, TS_COUNT(columns));
    fputs(csv ? "budget,exchange_cycles,total_cycles,fullest_tile,max_bytes\n" : "", out);
    for (uint32_t i = 0; i < budgets->count; i++) {
        const ts_step *step = ts_staircase_take(&planned->staircase, budgets->items[i]);
        if (csv && step) {
            fprintf(out, "%u,%" PRIu64 ",%" PRIu64 ",%u,%" PRIu64 "\n", budgets->items[i],
                    step->cycles, step->total, step->tile, step->bytes);
        } else if (csv) {
            fprintf(out, "%u,,,,\n", budgets->items[i]);
        } else if (step) {
            cli_number_cell(&table, budgets->items[i]);
            cli_number_cell(&table, step->total);
            cli_number_cell(&table, step->cycles);
            cli_number_cell(&table, step->bytes);
            cli_cell(&table, "%u", step->tile);
        } else {
            cli_number_cell(&table, budgets->items[i]);
            cli_cell(&table, "nothing fits");
            cli_end_row(&table);
        }
    }
    if (!csv) {
        cli_table_print(&table, out);
        fprintf(out, "\nThe smallest budget that can be met is %s.%s\n",
                TS_THOUSANDS(planned->staircase.steps.items[0].bytes),
                ts_program_is_modelled(&planned->plan.program)
                    ? " The cycles of the links and the host are modelled."
                    : "");
    }
}
