// The table of phases and the totals, for a terminal.
#include "sim/base/text.h"
#include "tools/cli/text_table.h"
#include "tools/replay/lines.h"

// Sums over one source's phases. Cycles are those of the program: cycles times iterations.
typedef struct {
    uint32_t by_status[TS_FAILED + 1];
    uint64_t cycles, bound, words_checked;
    bool repeats, has_period, has_links, has_host, measured, modelled;
} totals;

static totals sum_up(const replay_lines *lines) {
    totals sum = {0};
    for (const replay_line *line = lines->items; line < lines->items + lines->count; line++) {
        const ts_verdict *verdict = &line->verdict;
        sum.by_status[verdict->status]++;
        sum.cycles += ts_program_cycles(verdict);
        sum.bound += (uint64_t)line->bound.cycles * verdict->iterations;
        sum.words_checked += verdict->words_checked;
        sum.repeats |= verdict->iterations > 1;
        sum.has_period |= verdict->period > 0;
        sum.has_links |= verdict->link_words > 0;
        sum.has_host |= verdict->host_words > 0;
        sum.measured |= line->measured_cycles > 0;
        sum.modelled |= verdict->modelled;
    }
    return sum;
}

static double percent_above(uint64_t value, uint64_t base) {
    return base ? 100 * ((double)value - (double)base) / (double)base : 0;
}

static void add_number(cli_table *table, bool applies, uint64_t number) {
    cli_cell(table, "%s", applies ? TS_THOUSANDS(number) : "-");
}

static void add_percent(cli_table *table, bool applies, const char *sign, double percent) {
    if (applies) {
        cli_cell(table, "%s%.1f%%", percent > 0 ? sign : "", percent);
    } else {
        cli_cell(table, "-");
    }
}

// Wrong rows may be short only because they leave work undone, so they count for nothing.
static void add_line(cli_table *table, const replay_line *line, const totals *sum) {
    const ts_verdict *verdict = &line->verdict;
    bool counts = verdict->status != TS_FAILED;
    cli_cell(table, "%u", line->phase);
    cli_cell(table, "%s", ts_status_name(verdict->status));
    add_number(table, counts, ts_program_cycles(verdict));
    add_number(table, line->encoded, verdict->cycles);
    add_number(table, line->measured_cycles > 0, line->measured_cycles);
    add_percent(table, counts && line->measured_cycles > 0, "+",
                percent_above(verdict->cycles, line->measured_cycles));
    add_number(table, verdict->period > 0, verdict->period);
    cli_number_cell(table, line->bound.cycles);
    add_percent(table, counts, "", percent_above(replay_length(line), line->bound.cycles));
    add_number(table, line->encoded, line->sizes.max_row_bytes);
    add_number(table, line->encoded, line->sizes.total_row_bytes);
    cli_number_cell(table, verdict->iterations);
    add_percent(table, sum->cycles > 0, "",
                100 + percent_above(ts_program_cycles(verdict), sum->cycles));
    cli_number_cell(table, verdict->link_words);
    cli_number_cell(table, verdict->host_words);
    if (line->bound.tile == TS_HOST) {
        cli_cell(table, "the host, which %s", line->bound.reason);
    } else if (line->bound.tile != TS_NONE) {
        cli_cell(table, "tile %u, which %s", line->bound.tile, line->bound.reason);
    } else {
        cli_cell(table, "%s", line->bound.cycles ? line->bound.reason : "");
    }
}

void replay_print_phases(const replay_table *table, bool whole) {
    const replay_lines *lines = &table->lines[0];
    totals sum = sum_up(lines);
    bool has_shares = whole && lines->count > 1 && sum.by_status[TS_FAILED] == 0;
    const cli_column columns[] = {
        {"phase", false, 0},
        {"status", true, 0},
        {sum.repeats ? "program" : NULL, false, 0},
        {"cycles", false, 0},
        {sum.measured ? "measured" : NULL, false, 0},
        {sum.measured ? "error" : NULL, false, 0},
        {sum.has_period ? "period" : NULL, false, 0},
        {"bound", false, 0},
        {"gap", false, 0},
        {"max row", false, 0},
        {"all rows", false, 0},
        {"repeat", false, 0},
        {has_shares ? "share" : NULL, false, 0},
        {sum.has_links ? "link words" : NULL, false, 0},
        {sum.has_host ? "host words" : NULL, false, 0},
        {"bound set by", true, 0},
    };
    cli_table text = cli_table_new(table->cli->arena, "", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < lines->count; i++) {
        add_line(&text, &lines->items[i], &sum);
    }
    cli_table_print(&text, table->file);
}

static void print_counts(const replay_table *table, const totals *sum) {
    uint32_t phases = table->lines[0].count;
    fprintf(table->file, "\n%s: %u of %u %s", replay_source_name(table, 0), sum->by_status[TS_PASS],
            phases, phases == 1 ? "phase passes" : "phases pass");
    if (sum->by_status[TS_UNTESTED] > 0) {
        fprintf(table->file, ", %u untested%s", sum->by_status[TS_UNTESTED],
                table->cli->strict ? " (a failure under --strict)" : "");
    }
    if (sum->by_status[TS_FAILED] > 0) {
        fprintf(table->file, ", %u failed", sum->by_status[TS_FAILED]);
    }
    fprintf(table->file, "; %s words", TS_THOUSANDS(sum->words_checked));
    if (table->samples_checked > 0) {
        fprintf(table->file, " and %s samples", TS_THOUSANDS(table->samples_checked));
    }
    fputs(" checked.\n", table->file);
}

static const char *time_text(const replay_table *table, const totals *sum, uint32_t mhz) {
    return ts_format(table->cli->arena, "%.2f us at %s MHz%s", (double)sum->cycles / mhz,
                     TS_THOUSANDS(mhz), sum->modelled ? ", modelled" : "");
}

static void print_second(const replay_table *table, const totals *first) {
    totals second = sum_up(&table->lines[1]);
    const ts_machine *machine = table->sources[1].machine;
    uint32_t failed = second.by_status[TS_FAILED];
    const char *name = replay_source_name(table, 1);
    if (failed > 0) {
        fprintf(table->file, "%s fails in %u phase%s, so it has no total to compare.\n", name,
                failed, ts_plural(failed));
        return;
    }
    const replay_line *ours = table->lines[0].items;
    const replay_line *theirs = table->lines[1].items;
    if (ours->by_period && theirs->by_period) {
        fprintf(table->file, "%s has a period of %s slots", name,
                TS_THOUSANDS(theirs->verdict.period));
        if (first->by_status[TS_FAILED] == 0) {
            fprintf(table->file, " (%+.1f%%)",
                    percent_above(theirs->verdict.period, ours->verdict.period));
        }
        fputs(".\n", table->file);
        return;
    }
    fprintf(table->file, "%s takes %s program cycles", name, TS_THOUSANDS(second.cycles));
    if (first->by_status[TS_FAILED] == 0) {
        fprintf(table->file, " (%+.1f%%)", percent_above(second.cycles, first->cycles));
    }
    fprintf(
        table->file, ", %s.\n",
        time_text(table, &second, machine ? machine->clock_mhz : table->cli->machine.clock_mhz));
}

void replay_print_totals(const replay_table *table) {
    totals sum = sum_up(&table->lines[0]);
    bool passes = sum.by_status[TS_FAILED] == 0;
    print_counts(table, &sum);
    const replay_line *first = table->lines[0].items;
    if (passes && first->by_period) {
        fprintf(table->file, "A period of %s slots, %.1f%% above the lower bound of %s.\n",
                TS_THOUSANDS(first->verdict.period),
                percent_above(first->verdict.period, first->bound.cycles),
                TS_THOUSANDS(first->bound.cycles));
    } else if (passes) {
        fprintf(table->file, "%s program cycles (%s), %.1f%% above the lower bound.\n",
                TS_THOUSANDS(sum.cycles), time_text(table, &sum, table->cli->machine.clock_mhz),
                percent_above(sum.cycles, sum.bound));
    }
    if (table->source_count > 1) {
        print_second(table, &sum);
    } else if (passes && table->advisable_phases > 0 && !first->by_period && !sum.measured) {
        fprintf(table->file, "'tilesim advise' may find a faster placement for %u phase%s.\n",
                table->advisable_phases, ts_plural(table->advisable_phases));
    }
}
