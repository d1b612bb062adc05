#include "tools/replay/table.h"

#include "sim/base/text.h"
#include "tools/cli/progress.h"
#include "tools/replay/against.h"

#include <inttypes.h>

static void print_csv(const replay_table *table) {
    fprintf(table->file,
            "phase,status,rules,cycles,lower_bound,max_row_bytes,total_row_bytes,iterations,"
            "words_checked,schedule_ms,replay_ms,max_patch_words%s\n",
            table->source_count > 1
                ? ",against_status,against_cycles,against_max_row_bytes,against_total_row_bytes"
                : "");
    for (uint32_t i = 0; i < table->csv_lines.count; i++) {
        fputs(table->csv_lines.items[i], table->file);
    }
}

static const char *against_fields(ts_arena *arena, const ts_result *result) {
    return ts_format(arena, ",%s,%u,%u,%" PRIu64, ts_status_name(result->verdict.status),
                     result->verdict.cycles, result->sizes.max_row_bytes,
                     result->sizes.total_row_bytes);
}

static void add_csv_line(replay_table *table, ts_arena *arena, const ts_phase *phase,
                         const ts_result *results) {
    const ts_verdict *verdict = &results->verdict;
    char rules[TS_RULE_SET_TEXT];
    const char *line = ts_format(
        table->cli->arena, "%u,%s,%s,%u,%u,%u,%" PRIu64 ",%u,%" PRIu64 ",%.3f,%.3f,%u%s\n",
        phase->number, ts_status_name(verdict->status), ts_rule_set_text(verdict->rules, rules),
        verdict->cycles, results->bound.cycles, results->sizes.max_row_bytes,
        results->sizes.total_row_bytes, verdict->iterations, verdict->words_checked,
        results->schedule_ms, results->replay_ms, results->sizes.max_patch_words,
        table->source_count > 1 ? against_fields(arena, &results[1]) : "");
    *TS_PUSH(table->cli->arena, &table->csv_lines) = line;
}

#define COLUMNS "%5s  %-8s %9s %9s %7s %8s %10s %7s"

static void print_header(const replay_table *table) {
    fprintf(table->file, COLUMNS "  bound set by\n", "phase", "status", "cycles", "bound", "gap",
            "max row", "all rows", "repeat");
}

static double gap_percent(uint64_t cycles, uint64_t bound) {
    return bound ? 100 * ((double)cycles - (double)bound) / (double)bound : 0;
}

static void print_line(const replay_table *table, ts_arena *arena, const ts_phase *phase,
                       const ts_result *result) {
    const ts_verdict *verdict = &result->verdict;
    const ts_bound *bound = &result->bound;
    // Wrong rows may be short only because they leave work undone.
    bool failed = verdict->status == TS_FAILED;
    bool has_gap = !failed && verdict->cycles >= bound->cycles;
    const char *gap = ts_format(arena, "%.1f%%", gap_percent(verdict->cycles, bound->cycles));
    fprintf(table->file, COLUMNS, ts_format(arena, "%u", phase->number),
            ts_status_name(verdict->status), TS_THOUSANDS(verdict->cycles),
            TS_THOUSANDS(bound->cycles), has_gap ? gap : "-",
            TS_THOUSANDS(result->sizes.max_row_bytes), TS_THOUSANDS(result->sizes.total_row_bytes),
            TS_THOUSANDS(verdict->iterations));
    if (bound->tile != TS_NONE) {
        fprintf(table->file, "  tile %u, which %s", bound->tile, bound->reason);
    }
    fputc('\n', table->file);
    if (!failed && !has_gap) {
        fprintf(table->file, "%7sshorter than %s\n", "",
                result->widths == TS_WIDTHS_AUTO
                    ? "the bound, which assumes that each transfer goes from its own source"
                    : ts_format(arena,
                                "%s widths allow; --widths auto gives a bound for any widths",
                                ts_widths_name(result->widths)));
    }
}

static void print_early_stop(const replay_table *table, const ts_phase *phase) {
    static const char text[] = "the search stopped early at the lower bound: nothing is shorter";
    if (table->cli->csv) {
        cli_note("phase %u: %s", phase->number, text);
    } else {
        fprintf(table->file, "%7s%s\n", "", text);
    }
}

static void print_diagnosis(replay_table *table, ts_arena *arena, const ts_phase *phase,
                            const ts_result *result, uint32_t source) {
    FILE *file = table->cli->csv ? stderr : table->file;
    fflush(table->file);
    fputc('\n', file);
    if (table->source_count > 1) {
        fprintf(file, "With %s:\n", table->sources[source].name);
    }
    fputs(ts_result_diagnosis(arena, &table->cli->machine, phase, result), file);
    table->header_is_near = false;
}

static void print_result(replay_table *table, ts_arena *arena, const ts_phase *phase,
                         const ts_result *results) {
    if (table->cli->csv) {
        add_csv_line(table, arena, phase, results);
        return;
    }
    if (!table->header_is_near) {
        fputs(table->phases > 0 ? "\n" : "", table->file);
        print_header(table);
        table->header_is_near = true;
    }
    print_line(table, arena, phase, results);
}

void replay_table_add(replay_table *table, ts_arena *arena, const ts_phase *phase,
                      const ts_result *results) {
    cli_progress_clear();
    print_result(table, arena, phase, results);
    if (results->schedule.stopped_at_bound) {
        print_early_stop(table, phase);
    }
    if (table->source_count > 1 && !table->cli->csv) {
        replay_print_against(table->file, arena, phase, table->sources, results);
        table->header_is_near = false;
    }
    for (uint32_t i = 0; i < table->source_count; i++) {
        const ts_verdict *verdict = &results[i].verdict;
        if (verdict->status != TS_PASS) {
            print_diagnosis(table, arena, phase, &results[i], i);
        }
        table->cli->failed |= !ts_status_passes(verdict->status, table->cli->strict);
        table->cycles[i] += verdict->cycles;
    }
    table->phases++;
    table->by_status[results->verdict.status]++;
    table->words_checked += results->verdict.words_checked;
    table->samples_checked += results->payload.samples_checked;
    table->beat_bound |= results->verdict.cycles < results->bound.cycles;
    table->bound_cycles += results->bound.cycles;
    fflush(table->file);
}

void replay_table_progress(const replay_table *table, double fraction) {
    cli_progress(fraction, "%u phase%s done", table->phases, ts_plural(table->phases));
}

static void print_counts(const replay_table *table) {
    fprintf(table->file, "\n%s: %u of %u %s", table->sources->name, table->by_status[TS_PASS],
            table->phases, table->phases == 1 ? "phase passes" : "phases pass");
    if (table->by_status[TS_UNTESTED] > 0) {
        fprintf(table->file, ", %u untested%s", table->by_status[TS_UNTESTED],
                table->cli->strict ? " (a failure under --strict)" : "");
    }
    if (table->by_status[TS_FAILED] > 0) {
        fprintf(table->file, ", %u failed", table->by_status[TS_FAILED]);
    }
    fprintf(table->file, "; %s words", TS_THOUSANDS(table->words_checked));
    if (table->samples_checked > 0) {
        fprintf(table->file, " and %s samples", TS_THOUSANDS(table->samples_checked));
    }
    fputs(" checked.\n", table->file);
}

void replay_table_finish(const replay_table *table) {
    cli_progress_clear();
    if (table->cli->csv) {
        print_csv(table);
        return;
    }
    print_counts(table);
    if (table->by_status[TS_FAILED] > 0) {
        return;
    }
    uint32_t mhz = table->cli->machine.clock_mhz;
    fprintf(table->file, "%s cycles (%.2f us at %s MHz)", TS_THOUSANDS(table->cycles[0]),
            (double)table->cycles[0] / mhz, TS_THOUSANDS(mhz));
    if (!table->beat_bound) {
        fprintf(table->file, ", %.1f%% above the lower bound",
                gap_percent(table->cycles[0], table->bound_cycles));
    }
    fputs(".\n", table->file);
    if (table->source_count > 1) {
        fprintf(table->file, "%s takes %s cycles (%+.1f%%).\n", table->sources[1].name,
                TS_THOUSANDS(table->cycles[1]), gap_percent(table->cycles[1], table->cycles[0]));
    }
}
