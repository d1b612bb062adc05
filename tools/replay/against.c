#include "tools/replay/against.h"

#include "sched/run/advise/differences.h"
#include "sched/run/compare.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/capture/poseidon/problem.h"
#include "tools/cli/text_table.h"

#include <string.h>

enum {
    LABEL_WIDTH = 44,
    LEAST_COLUMN = 10,
};

typedef struct {
    FILE *file;
    ts_arena *arena;
    const ts_phase *phase;
    const char *names[2];
    cli_table table;
} page;

static void add_pair(page *out, const char *label, uint64_t first, uint64_t second) {
    cli_cell(&out->table, "%s", label);
    cli_number_cell(&out->table, first);
    cli_number_cell(&out->table, second);
    if (first == second) {
        cli_cell(&out->table, "same");
    } else {
        cli_cell(&out->table, "%s%s", second < first ? "-" : "+",
                 TS_THOUSANDS(TS_MAX(first, second) - TS_MIN(first, second)));
    }
}

// Wrong rows may be short only because they leave work undone, so they have no cycles to show.
static void add_cycles(page *out, const char *label, const ts_result *results, uint64_t runs) {
    if (results[0].verdict.status != TS_FAILED && results[1].verdict.status != TS_FAILED) {
        add_pair(out, label, runs * results[0].verdict.cycles, runs * results[1].verdict.cycles);
        return;
    }
    cli_cell(&out->table, "%s", label);
    for (int side = 0; side < 2; side++) {
        const ts_verdict *verdict = &results[side].verdict;
        cli_cell(&out->table, "%s",
                 verdict->status == TS_FAILED ? "-" : TS_THOUSANDS(runs * verdict->cycles));
    }
    cli_end_row(&out->table);
}

static void print_heading(page *out, const char *what, const ts_moves *moves, uint32_t count,
                          const char *noun) {
    cli_table_print(&out->table, out->file);
    fprintf(out->file, "  %s: %s of %s %s%s differ%s\n", what, TS_THOUSANDS(moves->total),
            TS_THOUSANDS(count), noun, ts_plural(count),
            moves->total > moves->count ? ", most of all" : "");
}

static void print_tiles(page *out, const char *what, const ts_moves *moves) {
    print_heading(out, what, moves, out->phase->tile_count, "tile");
    for (const ts_move *move = moves->largest; move < moves->largest + moves->count; move++) {
        add_pair(out, ts_format(out->arena, "  tile %u", move->index), move->values[0],
                 move->values[1]);
    }
}

static const char *transfer_name(const page *out, uint32_t index) {
    const ts_transfer *transfer = &out->phase->transfers[index];
    uint32_t tile = ts_destinations(out->phase, transfer)->tile;
    uint32_t tiles = out->phase->tile_count;
    const char *from =
        transfer->source < tiles ? ts_format(out->arena, "tile %u", transfer->source) : "host";
    const char *to = transfer->destination_count > 1
                         ? ts_format(out->arena, "%u tiles", transfer->destination_count)
                     : tile < tiles ? ts_format(out->arena, "%u", tile)
                                    : "host";
    return ts_format(out->arena, "transfer %u, %s to %s", index, from, to);
}

static void print_transfers(page *out, const ts_moves *moves) {
    print_heading(out, "start cycle", moves, out->phase->transfer_count, "transfer");
    for (const ts_move *move = moves->largest; move < moves->largest + moves->count; move++) {
        add_pair(out, ts_format(out->arena, "  %s", transfer_name(out, move->index)),
                 move->values[0], move->values[1]);
    }
}

static void print_differences(const page *out, const ts_result *results) {
    static const char *const verbs[TS_DIFFERENCE_KINDS][2] = {
        [TS_MORE_PAIRED] = {"pairs", ", in whole or in part"},
        [TS_LESS_PAIRED] = {"sends", " ordinary, in whole or in part"},
        [TS_MORE_PIECES] = {"splits", " into more pieces"},
        [TS_FEWER_PIECES] = {"sends", " in fewer pieces"},
        [TS_MERGED] = {"merges", " with others, into one send"},
        [TS_UNMERGED] = {"sends", " alone, not merged with others"},
        [TS_OTHER_SENDER] = {"sends", " from another tile"},
        [TS_REORDERED] = {"reorders", " at a sender or a receiver"},
    };
    ts_difference found[TS_DIFFERENCE_KINDS];
    ts_differences_find(out->arena, out->phase, results[0].verdict.trace, results[1].verdict.trace,
                        found);
    bool any = false;
    for (int kind = 0; kind < TS_DIFFERENCE_KINDS; kind++) {
        const ts_difference *difference = &found[kind];
        if (difference->transfers == 0) {
            continue;
        }
        if (!any) {
            fprintf(out->file, "  Unlike %s, %s\n", out->names[0], out->names[1]);
        }
        any = true;
        fprintf(out->file, "    %s %s transfer%s%s (%s%s)\n", verbs[kind][0],
                TS_THOUSANDS(difference->transfers), ts_plural(difference->transfers),
                verbs[kind][1], difference->transfers > 1 ? "the largest is " : "",
                transfer_name(out, difference->largest));
    }
    if (!any) {
        fputs("  Both send the same pieces, at the same widths and in the same order.\n",
              out->file);
    }
}

static void add_totals(page *out, const ts_result *results, bool machines_differ) {
    uint32_t runs = out->phase->iterations;
    cli_cell(&out->table, "status");
    cli_cell(&out->table, "%s", ts_status_name(results[0].verdict.status));
    cli_cell(&out->table, "%s", ts_status_name(results[1].verdict.status));
    cli_end_row(&out->table);
    if (runs > 1) {
        add_cycles(out, ts_format(out->arena, "program cycles, in %s runs", TS_THOUSANDS(runs)),
                   results, runs);
    }
    add_cycles(out, runs > 1 ? "cycles of one run" : "cycles", results, 1);
    uint32_t bounds[2] = {results[0].bound.cycles, results[1].bound.cycles};
    if (!machines_differ) {
        bounds[0] = bounds[1] = TS_MIN(bounds[0], bounds[1]);
    }
    const ts_verdict *first = &results[0].verdict;
    const ts_verdict *second = &results[1].verdict;
    if (first->period && second->period && first->status != TS_FAILED &&
        second->status != TS_FAILED) {
        add_pair(out, "period", first->period, second->period);
    }
    const char *label = runs > 1 ? "lower bound of one run" : "lower bound";
    if (ts_is_tdm_problem(out->phase) && (first->period || second->period)) {
        label = first->period && second->period ? "lower bound of the period"
                                                : "lower bound (on TDM, of the period)";
    }
    add_pair(out, label, bounds[0], bounds[1]);
}

// The file's name alone, unless that would not tell the two apart.
static const char *short_name(const char *name, const char *other) {
    return strcmp(ts_short_name(name), ts_short_name(other)) != 0 ? ts_short_name(name) : name;
}

void replay_print_comparison(FILE *file, ts_arena *arena, const ts_phase *phase,
                             const char *const *names, const ts_result *results,
                             bool machines_differ) {
    page out = {.file = file,
                .arena = arena,
                .phase = phase,
                .names = {short_name(names[0], names[1]), short_name(names[1], names[0])}};
    const cli_column columns[] = {{"", true, LABEL_WIDTH},
                                  {out.names[0], false, LEAST_COLUMN},
                                  {out.names[1], false, LEAST_COLUMN},
                                  {"change", false, LEAST_COLUMN}};
    out.table = cli_table_new(arena, "  ", columns, TS_COUNT(columns));
    fputc('\n', file);
    add_totals(&out, results, machines_differ);
    const ts_result *first = &results[0];
    const ts_result *second = &results[1];
    if (first->verdict.status == TS_FAILED || second->verdict.status == TS_FAILED) {
        cli_table_print(&out.table, file);
        fputs("  A schedule that fails has no figures to compare.\n", file);
        return;
    }
    add_pair(&out, "max row bytes", first->sizes.max_row_bytes, second->sizes.max_row_bytes);
    add_pair(&out, "total row bytes", first->sizes.total_row_bytes, second->sizes.total_row_bytes);
    cli_table_print(&out.table, file);
    if (!first->verdict.trace || !second->verdict.trace) {
        return;
    }
    // What a piece is differs from one kind of network to the next.
    if (!machines_differ || (!first->verdict.trace->network && !second->verdict.trace->network)) {
        print_differences(&out, results);
    }
    ts_comparison comparison = ts_compare(arena, phase, first, second);
    print_tiles(&out, "row length in cycles", &comparison.row_cycles);
    print_tiles(&out, "row bytes", &comparison.row_bytes);
    print_transfers(&out, &comparison.starts);
    cli_table_print(&out.table, file);
}
