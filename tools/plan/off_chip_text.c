// The parts of a plan's report that concern chips, links and the host.
#include "tools/plan/plan_report.h"

#include "sim/base/text.h"
#include "sim/fabric/chips/usage.h"
#include "tools/plan/cost_options.h"

static void add_chip(cli_table *table, const ts_plan *plan, uint32_t chip) {
    const ts_program *program = &plan->program;
    uint32_t first = chip * program->machine->chips.tiles;
    uint32_t end = TS_MIN(first + program->machine->chips.tiles, program->tile_count);
    uint64_t bytes = 0;
    for (uint32_t tile = first; tile < end; tile++) {
        bytes = TS_MAX(bytes, plan->tiles[tile].storage.total);
    }
    uint64_t slowest = 0; // cycles of the steps that this chip ends last
    for (const ts_program_phase *phase = program->phases;
         phase < program->phases + program->phase_count; phase++) {
        for (uint32_t i = 0; phase->usage && i < phase->usage->step_count; i++) {
            const ts_chips_step *step = &phase->usage->steps[i];
            slowest +=
                step->slowest_chip == chip ? (uint64_t)(step->end - step->cycle) * phase->runs : 0;
        }
    }
    cli_cell(table, "%u", chip);
    cli_cell(table, "%u-%u", first, end - 1);
    cli_number_cell(table, bytes);
    cli_number_cell(table, slowest);
}

static void write_chip_table(FILE *out, ts_arena *arena, const ts_plan *plan) {
    static const cli_column columns[] = {{"chip", false, 0},
                                         {"tiles", false, 0},
                                         {"fullest tile's bytes", false, 0},
                                         {"cycles of steps that it ends last", false, 0}};
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    const ts_program *program = &plan->program;
    for (uint32_t chip = 0; chip * program->machine->chips.tiles < program->tile_count; chip++) {
        add_chip(&table, plan, chip);
    }
    fputc('\n', out);
    cli_table_print(&table, out);
}

// The links come first in every phase's list, and the host's follow in those that use it.
void plan_write_chips(FILE *out, const plan_report *report) {
    ts_arena *arena = report->planned->cli->arena;
    const ts_program *program = &report->planned->plan.program;
    if (program->machine->chips.count > 1) {
        write_chip_table(out, arena, &report->planned->plan);
    }
    ts_link_use totals[4 * TS_MAX_CHIPS] = {0};
    uint64_t cut_cycles = 0;
    for (const ts_program_phase *phase = program->phases;
         phase < program->phases + program->phase_count; phase++) {
        for (uint32_t i = 0; phase->usage && i < phase->usage->carrier_count; i++) {
            totals[i].name = phase->usage->carriers[i].name;
            totals[i].words += phase->usage->carriers[i].words * phase->runs;
            totals[i].busy += phase->usage->carriers[i].busy * phase->runs;
        }
        cut_cycles += phase->usage ? phase->usage->cut.cycles * phase->runs : 0;
    }
    static const cli_column columns[] = {{"link", true, 0},
                                         {"words", false, 0},
                                         {"busy cycles", false, 0},
                                         {"of the program", false, 0}};
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    for (const ts_link_use *use = totals; use < totals + TS_COUNT(totals) && use->name; use++) {
        cli_cell(&table, "%s", use->name);
        cli_number_cell(&table, use->words);
        cli_number_cell(&table, use->busy);
        plan_share_cell(&table, use->busy, program->time.total);
    }
    fputc('\n', out);
    cli_table_print(&table, out);
    if (cut_cycles) {
        fprintf(out, "By each phase's busiest cut, the links need at least %s cycles.\n",
                TS_THOUSANDS(cut_cycles));
    }
}

static const char *choice_text(ts_arena *arena, const ts_phase_streaming *phase,
                               uint32_t iterations) {
    const char *buffers = phase->buffers == 2 ? "two buffers" : "one buffer";
    if (phase->kept == iterations) {
        return "keep";
    }
    return phase->kept ? ts_format(arena, "keep %u of %u, %s", phase->kept, iterations, buffers)
                       : ts_format(arena, "stream, %s", buffers);
}

static void write_choices(FILE *out, const plan_report *report) {
    const ts_workload *workload = &report->planned->workload;
    static const cli_column columns[] = {{"phase", false, 0},     {"runs", false, 0},
                                         {"all bytes", false, 0}, {"one run's", false, 0},
                                         {"choice", true, 0},     {"added cycles", false, 0},
                                         {"hidden", false, 0},    {"one load", false, 0},
                                         {"hideable", false, 0},  {"keeping pays from", false, 0}};
    cli_table table = cli_table_new(report->planned->cli->arena, "", columns, TS_COUNT(columns));
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        const ts_phase_streaming *phase = &report->streaming->phases[p];
        if (!phase->moves) {
            continue;
        }
        cli_cell(&table, "%u", workload->capture.phases[p].number);
        cli_number_cell(&table, workload->runs[p]);
        cli_number_cell(&table, phase->all_bytes);
        cli_number_cell(&table, phase->run_bytes);
        cli_cell(&table, "%s",
                 choice_text(table.arena, phase, workload->capture.phases[p].iterations));
        cli_number_cell(&table, phase->cycles);
        cli_number_cell(&table, phase->hidden_cycles);
        cli_number_cell(&table, phase->load_cycles);
        cli_number_cell(&table, phase->hideable_cycles);
        if (phase->break_even_runs) {
            cli_cell(&table, "%s run%s", TS_THOUSANDS(phase->break_even_runs),
                     ts_plural(phase->break_even_runs));
        } else {
            cli_cell(&table, "never");
        }
    }
    cli_table_print(&table, out);
}

static void write_costs(FILE *out, const plan_report *report) {
    const ts_capture *capture = &report->planned->workload.capture;
    static const cli_column columns[] = {{"phase", false, 0},
                                         {"cost to keep", false, 0},
                                         {"cost to stream", false, 0},
                                         {"cheaper", true, 0},
                                         {"flips at", true, 0}};
    cli_table table = cli_table_new(report->planned->cli->arena, "", columns, TS_COUNT(columns));
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        const ts_phase_streaming *phase = &report->streaming->phases[p];
        if (!phase->moves) {
            continue;
        }
        cli_cell(&table, "%u", capture->phases[p].number);
        cli_cell(&table, "%s", cost_text(phase->keep_cost).text);
        cli_cell(&table, "%s", cost_text(phase->stream_cost).text);
        cli_cell(&table, "%s", phase->keep_cost < phase->stream_cost ? "keep" : "stream");
        if (phase->flip < 0) {
            cli_cell(&table, "no price: no word is loaded twice");
        } else {
            cli_cell(&table, "--e-in %.4g", phase->flip);
        }
    }
    cli_table_print(&table, out);
}

void plan_write_streaming(FILE *out, const plan_report *report) {
    const ts_streaming *streaming = report->streaming;
    const ts_program *program = &report->planned->plan.program;
    ts_phase_streaming sum = {0};
    for (uint32_t p = 0; p < program->phase_count; p++) {
        sum.moves |= streaming->phases[p].moves;
        sum.cycles += streaming->phases[p].cycles;
        sum.hidden_cycles += streaming->phases[p].hidden_cycles;
        sum.words += streaming->phases[p].words;
        sum.floor_words += streaming->phases[p].floor_words;
    }
    if (!sum.moves) {
        fputs("\nStreaming No source moves under Repeat, so there is nothing to stream.\n", out);
    } else {
        fprintf(out,
                "\nStreaming With its moving sources loaded from the host, the program takes %s "
                "cycles (modelled).\n"
                "          Loading adds %s, and second buffers hide %s behind compute.\n"
                "          The fullest tile gives them %s bytes. Keeping all takes %s, and "
                "streaming all %s.\n\n",
                TS_THOUSANDS(program->time.total + sum.cycles), TS_THOUSANDS(sum.cycles),
                TS_THOUSANDS(sum.hidden_cycles), TS_THOUSANDS(streaming->used_bytes),
                TS_THOUSANDS(streaming->all_bytes), TS_THOUSANDS(streaming->least_bytes));
        write_choices(out, report);
        fputc('\n', out);
        write_costs(out, report);
        fputc('\n', out);
    }
    fprintf(out,
            "Floor     %s words must cross the host link whatever the plan. In this one, %s do.\n",
            TS_THOUSANDS(sum.floor_words), TS_THOUSANDS(sum.words));
}
