// A plan, for people to read.
#include "tools/plan/plan_report.h"

#include "sim/base/text.h"
#include "tools/plan/cost_options.h"

#include <string.h>

static void write_phases(ts_output *out, const ts_plan *plan) {
    int width = (int)strlen("schedule");
    for (uint32_t p = 0; p < plan->program.phase_count; p++) {
        width = TS_MAX(width, (int)strlen(plan->phases[p].candidate->name));
    }
    ts_output_printf(out,
                     "phase  %-*s  widths    status      runs     cycles  max row  patches  %s\n",
                     width, "schedule", "straggler");
    for (uint32_t p = 0; p < plan->program.phase_count; p++) {
        const ts_planned_phase *planned = &plan->phases[p];
        const ts_program_phase *phase = &plan->program.phases[p];
        ts_output_printf(out, "%5u  %-*s  %-8s  %-8s %7s %10s %8s %8u  ", phase->number, width,
                         planned->candidate->name, planned->candidate->widths,
                         ts_status_name(planned->result.verdict.status), TS_THOUSANDS(phase->runs),
                         TS_THOUSANDS(phase->exchange_cycles),
                         TS_THOUSANDS(planned->result.sizes.max_row_bytes),
                         phase->most_patch_words);
        if (phase->straggler == TS_NONE) {
            ts_output_text(out, "none\n");
        } else {
            ts_output_printf(out, "tile %u, at cycle %s\n", phase->straggler,
                             TS_THOUSANDS(phase->last_arrival));
        }
    }
}

static void write_time_line(ts_output *out, const ts_program *program, const char *name,
                            uint64_t cycles) {
    ts_output_printf(out, "%-10s %15s %14.3f %6.1f%%\n", name, TS_THOUSANDS(cycles),
                     ts_microseconds(program->machine, cycles),
                     cycles ? 100.0 * (double)cycles / (double)program->time.total : 0);
}

static void write_time(ts_output *out, const ts_program *program) {
    ts_output_printf(out, "\n%-10s %15s %14s %7s\n", "mean tile", "cycles", "microseconds",
                     "share");
    for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
        write_time_line(out, program, ts_activity_name((ts_activity)i), program->time.cycles[i]);
    }
    write_time_line(out, program, "total", program->time.total);
}

static void write_storage(ts_output *out, const plan_report *report) {
    const ts_plan *plan = &report->planned->plan;
    const ts_storage *storage = &plan->tiles[plan->fullest].storage;
    ts_output_printf(out,
                     "\nStorage   Tile %u is the fullest, with %s of %s bytes:\n"
                     "          %s of rows, %s of padding, %s of sharing tables, %s of Repeat "
                     "tables.\n",
                     plan->fullest, TS_THOUSANDS(storage->total),
                     TS_THOUSANDS(plan->program.machine->row_budget), TS_THOUSANDS(storage->rows),
                     TS_THOUSANDS(storage->padding), TS_THOUSANDS(storage->sharing_tables),
                     TS_THOUSANDS(storage->repeat_tables));
}

static void write_patching(ts_output *out, const plan_report *report) {
    const layout_summary *layout = &report->layout;
    ts_output_printf(out,
                     "          %s rows are patched between phases, in up to %u word%s.\n"
                     "          A separate copy is cheaper beyond %u",
                     TS_THOUSANDS(layout->patched_rows), layout->most_patched_words,
                     ts_plural(layout->most_patched_words), layout->least_break_even);
    if (layout->most_break_even > layout->least_break_even) {
        ts_output_printf(out, " to %u", layout->most_break_even);
    }
    ts_output_printf(out, " run%s, which %s of them exceed.\n", ts_plural(layout->most_break_even),
                     layout->rows_past_break_even ? TS_THOUSANDS(layout->rows_past_break_even)
                                                  : "none");
    if (report->copies_save) {
        ts_output_printf(out, "          The budget has room for --copies to save %s cycles.\n",
                         TS_THOUSANDS(report->copies_save));
    }
}

static void write_sharing(ts_output *out, const plan_report *report) {
    const layout_summary *layout = &report->layout;
    ts_output_printf(out, "Sharing   %s row%s of %s shape%s", TS_THOUSANDS(layout->rows),
                     ts_plural(layout->rows), TS_THOUSANDS(layout->shapes),
                     ts_plural(layout->shapes));
    if (report->planned->settings->no_sharing) {
        ts_output_text(out, ". Sharing is off.\n");
        return;
    }
    ts_output_printf(out, " in %s slot%s, which saves %s bytes over all tiles.\n",
                     TS_THOUSANDS(layout->slots), ts_plural(layout->slots),
                     TS_THOUSANDS(layout->unshared_bytes - layout->bytes));
    if (layout->unshared_bytes > layout->bytes) {
        ts_output_printf(out, "          Unshared, the fullest tile would hold %s bytes.\n",
                         TS_THOUSANDS(layout->most_unshared_bytes));
    }
    if (layout->patched_rows) {
        write_patching(out, report);
    }
}

static void write_difference(ts_output *out, uint64_t ours, uint64_t theirs, const char *what) {
    uint64_t gap = ours > theirs ? ours - theirs : theirs - ours;
    ts_output_printf(out, "%s %s %s (%.1f%%)", ours > theirs ? "loses" : "saves", TS_THOUSANDS(gap),
                     what, theirs ? 100.0 * (double)gap / (double)theirs : 0);
}

static void write_saving(ts_output *out, const plan_report *report) {
    const ts_time_split *ours = &report->planned->plan.program.time;
    const ts_plan *smallest = &report->smallest;
    uint64_t bytes = smallest->tiles[smallest->fullest].storage.total;
    ts_output_printf(out, "Saving    The smallest-rows plan takes %s cycles in %s bytes%s.\n",
                     TS_THOUSANDS(smallest->program.time.total), TS_THOUSANDS(bytes),
                     bytes > smallest->program.machine->row_budget ? ", over the budget" : "");
    ts_output_text(out, "          This plan ");
    write_difference(out, ours->cycles[TS_ACTIVITY_EXCHANGE],
                     smallest->program.time.cycles[TS_ACTIVITY_EXCHANGE], "cycles of exchange");
    ts_output_text(out, ", and ");
    write_difference(out, ours->total, smallest->program.time.total, "in total");
    ts_output_text(out, ".\n");
}

static void write_choice(ts_output *out, const planning *planned) {
    uint64_t tried = 0;
    uint64_t kept = 0;
    for (uint32_t p = 0; p < planned->workload.capture.phase_count; p++) {
        tried += planned->menus[p].tried;
        kept += planned->menus[p].count;
    }
    ts_output_printf(out, "Choice    %s schedule%s, %s on the frontiers. ", TS_THOUSANDS(tried),
                     ts_plural(tried), TS_THOUSANDS(kept));
    const ts_step *step = planned->step;
    const ts_step *rival =
        ts_staircase_within(&planned->staircase, planned->cli->machine.row_budget);
    if (rival != step) {
        ts_output_printf(out,
                         "One choice that fits has %s fewer cycles of exchange,\n"
                         "          but its patching makes the total %s more.\n",
                         TS_THOUSANDS(step->cycles - rival->cycles),
                         TS_THOUSANDS(rival->total - step->total));
    } else {
        ts_output_text(out, planned->staircase.proven
                                ? "No choice that fits has a faster exchange.\n"
                                : "The choice is the fastest that a search found.\n");
    }
    if (planned->unlimited != step) {
        ts_output_printf(out, "          --budget %llu would save %s more cycles of exchange.\n",
                         (unsigned long long)planned->unlimited->bytes,
                         TS_THOUSANDS(step->cycles - planned->unlimited->cycles));
    }
}

void plan_write_text(ts_output *out, const plan_report *report) {
    const ts_plan *plan = &report->planned->plan;
    write_phases(out, plan);
    write_time(out, &plan->program);
    write_storage(out, report);
    write_sharing(out, report);
    if (!report->planned->given) {
        write_saving(out, report);
        write_choice(out, report->planned);
    }
    double cost = 0;
    for (uint32_t p = 0; p < plan->program.phase_count; p++) {
        cost += report->movement_costs[p];
    }
    ts_output_printf(out, "Movement  %s cost units.\n", cost_text(cost).text);
}
