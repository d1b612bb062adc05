#include "tools/replay/table.h"

#include "sched/run/advise/hint.h"
#include "sim/base/path.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/capture/poseidon/problem.h"
#include "sim/machine/spec.h"
#include "tools/cli/progress.h"
#include "tools/replay/against.h"
#include "tools/replay/lines.h"
#include "viz/timeline/chain.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_REMARKS = 3 // phases
};

static const ts_machine *machine_of(const replay_table *table, uint32_t source) {
    return table->sources[source].machine ? table->sources[source].machine : &table->cli->machine;
}

static bool machines_differ(const replay_table *table) {
    return table->source_count > 1 && table->sources[1].machine;
}

// A file goes by its name alone, unless that would not tell two sources apart.
static const char *short_name(const replay_table *table, uint32_t source) {
    const char *name = table->sources[source].name;
    const char *other = table->sources[table->source_count - 1 - source].name;
    return strcmp(ts_short_name(name), ts_short_name(other)) != 0 ? ts_short_name(name) : name;
}

const char *replay_source_name(const replay_table *table, uint32_t source) {
    ts_arena *arena = table->cli->arena;
    const char *name = table->sources[source].name;
    return machines_differ(table) ? ts_format(arena, "%s on %s", name,
                                              ts_machine_spec(arena, machine_of(table, source)))
                                  : name;
}

static void print_comparison(const replay_table *table, ts_arena *arena, const ts_phase *phase,
                             const ts_result *results) {
    const char *names[2];
    bool same_source = strcmp(table->sources[0].name, table->sources[1].name) == 0;
    for (uint32_t i = 0; i < 2; i++) {
        names[i] = machines_differ(table) && same_source
                       ? ts_machine_spec(arena, machine_of(table, i))
                       : short_name(table, i);
    }
    fprintf(table->details, "\nPhase %u:", phase->number);
    replay_print_comparison(table->details, arena, phase, names, results, machines_differ(table));
}

static void print_diagnosis(const replay_table *table, ts_arena *arena, const ts_phase *phase,
                            const ts_result *result, uint32_t source) {
    FILE *file = table->cli->csv ? stderr : table->details;
    fputc('\n', file);
    if (table->source_count > 1) {
        fprintf(file, "With %s:\n", replay_source_name(table, source));
    }
    fputs(ts_result_diagnosis(arena, machine_of(table, source), phase, result), file);
}

// Remarks take a few lines each, so they are given for the phases that weigh most.
static void print_remarks(const replay_table *table, uint32_t source) {
    const replay_lines *lines = &table->lines[source];
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t i = 0; i < lines->count; i++) {
        if (lines->items[i].verdict.remarks) {
            *TS_PUSH(table->cli->arena, &order) =
                (ts_keyed){~ts_program_cycles(&lines->items[i].verdict), i};
        }
    }
    ts_sort_keyed(table->cli->arena, order.items, order.count);
    for (uint32_t i = 0; i < TS_MIN(order.count, MOST_REMARKS); i++) {
        const replay_line *line = &lines->items[order.items[i].index];
        fprintf(table->file, "\nPhase %u%s%s:\n%s", line->phase,
                table->source_count > 1 ? ", " : "",
                table->source_count > 1 ? replay_source_name(table, source) : "",
                line->verdict.remarks);
    }
    if (order.count > MOST_REMARKS) {
        fprintf(table->file,
                "Those are the %d longest of %s such phases; --phase N shows another.\n",
                MOST_REMARKS, TS_THOUSANDS(order.count));
    }
}

static void print_early_stop(const replay_table *table, const ts_phase *phase,
                             const ts_result *result) {
    const char *text = ts_format(
        table->cli->arena, "the search stopped early at the lower bound: nothing is shorter%s",
        result->widths == TS_WIDTHS_AUTO || !table->cli->machine.ipu21.pairing
            ? ""
            : " at these widths");
    if (table->cli->csv) {
        cli_note("phase %u: %s", phase->number, text);
    } else {
        fprintf(table->details, "\nIn phase %u %s.\n", phase->number, text);
    }
}

static replay_line line_of(const replay_table *table, const ts_phase *phase,
                           const ts_result *result, uint32_t source) {
    ts_arena *arena = table->cli->arena;
    ts_fabric_kind fabric = ts_phase_fabric(machine_of(table, source), phase);
    replay_line line = {
        .phase = phase->number,
        .verdict = result->verdict,
        .sizes = result->sizes,
        .bound = result->bound,
        .by_period = fabric == TS_FABRIC_TDM && ts_is_tdm_problem(phase),
        .encoded = !result->schedule.clash,
        .measured_cycles = phase->measured_cycles,
        .schedule_ms = result->schedule_ms,
        .replay_ms = result->replay_ms,
    };
    line.bound.tile = ts_named_place(phase, line.bound.tile, 0).tile;
    line.bound.reason = ts_format(arena, "%s", line.bound.reason ? line.bound.reason : "");
    // On the IPU21 the remarks list unproven patterns, which is of interest only for given rows.
    bool is_ours = fabric == TS_FABRIC_IPU21 && table->sources[source].kind == TS_SOURCE_POLICY;
    bool keeps_remarks = line.verdict.remarks && !is_ours && line.verdict.status != TS_FAILED;
    line.verdict.remarks = keeps_remarks ? ts_format(arena, "%s", line.verdict.remarks) : NULL;
    return line;
}

void replay_table_add(replay_table *table, ts_arena *arena, const ts_phase *phase,
                      const ts_result *results) {
    cli_context *cli = table->cli;
    cli_progress_clear();
    if (table->source_count > 1 && !cli->csv) {
        print_comparison(table, arena, phase, results);
    }
    for (uint32_t i = 0; i < table->source_count; i++) {
        const ts_verdict *verdict = &results[i].verdict;
        replay_line line = line_of(table, phase, &results[i], i);
        *TS_PUSH(cli->arena, &table->lines[i]) = line;
        if (i == 0 && results->schedule.stopped_at_bound &&
            replay_length(&line) <= line.bound.cycles) {
            print_early_stop(table, phase, results);
        }
        if (verdict->status != TS_PASS) {
            print_diagnosis(table, arena, phase, &results[i], i);
        }
        if (table->shows_chain && verdict->trace && verdict->status != TS_FAILED && !cli->csv) {
            fprintf(table->details, "\nWith %s, %s", replay_source_name(table, i),
                    ts_chain_text(arena, machine_of(table, i), phase, verdict->trace));
        }
        cli->failed |= !ts_status_passes(verdict->status, cli->strict);
    }
    table->samples_checked += results->payload.samples_checked;
    table->advisable_phases += !cli->csv && ts_advice_may_help(arena, &cli->machine, phase);
}

void replay_table_progress(const replay_table *table, double fraction) {
    uint32_t phases = table->lines[0].count;
    cli_progress(fraction, "%u phase%s done", phases, ts_plural(phases));
}

// The stream writes to `text` and `size` until it is closed, so they live in the arena.
struct replay_details {
    FILE *stream;
    char *text;
    size_t size;
};

static void close_details(void *untyped) {
    struct replay_details *details = untyped;
    fclose(details->stream);
    free(details->text);
}

static void print_details(const replay_table *table) {
    if (fflush(table->details) != 0 || ferror(table->details)) {
        ts_arena_exhausted(table->cli->arena);
    }
    fwrite(table->buffer->text, 1, table->buffer->size, table->file);
}

bool replay_table_run(replay_table *table, ts_batch *batch, ts_error *error) {
    cli_context *cli = table->cli;
    table->buffer = TS_NEW(cli->arena, struct replay_details, 1);
    table->details = table->buffer->stream =
        open_memstream(&table->buffer->text, &table->buffer->size);
    if (!table->details) {
        ts_arena_exhausted(cli->arena);
    }
    ts_arena_defer(cli->arena, close_details, table->buffer);
    batch->run.causes = true;
    batch->run.replay.remarks = !cli->csv;
    if (ts_batch_run(cli->arena, batch, error)) {
        return true;
    }
    if (!cli->csv && table->lines[0].count > 0) {
        cli_progress_clear();
        replay_print_phases(table, false);
        print_details(table);
    }
    return false;
}

void replay_table_finish(const replay_table *table) {
    cli_progress_clear();
    if (table->cli->csv) {
        replay_print_csv(table);
        return;
    }
    replay_print_phases(table, true);
    for (uint32_t i = 0; i < table->source_count; i++) {
        print_remarks(table, i);
    }
    print_details(table);
    replay_print_totals(table);
}
