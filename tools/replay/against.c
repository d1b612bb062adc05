#include "tools/replay/against.h"

#include "sched/run/compare.h"
#include "sim/base/path.h"
#include "sim/base/text.h"

#include <string.h>

enum {
    LABEL_WIDTH = 46,
    LEAST_COLUMN = 10,
};

typedef struct {
    FILE *file;
    ts_arena *arena;
    int widths[2];
} sheet;

static void print_cells(const sheet *page, const char *label, const char *first, const char *second,
                        const char *change) {
    fprintf(page->file, "  %-*s %*s  %*s%s\n", LABEL_WIDTH, label, page->widths[0], first,
            page->widths[1], second, *change ? ts_format(page->arena, " %11s", change) : "");
}

static void print_pair(const sheet *page, const char *label, uint64_t first, uint64_t second) {
    const char *change = ts_format(page->arena, "%s%s", second < first ? "-" : "+",
                                   TS_THOUSANDS(TS_MAX(first, second) - TS_MIN(first, second)));
    print_cells(page, label, TS_THOUSANDS(first), TS_THOUSANDS(second),
                first == second ? "same" : change);
}

static void print_heading(const sheet *page, const char *what, const ts_moves *moves,
                          uint32_t count, const char *noun) {
    fprintf(page->file, "  %s: %s of %s %s%s differ%s\n", what, TS_THOUSANDS(moves->total),
            TS_THOUSANDS(count), noun, ts_plural(count),
            moves->total > moves->count ? ", most of all" : "");
}

static void print_tiles(const sheet *page, const ts_phase *phase, const char *what,
                        const ts_moves *moves) {
    print_heading(page, what, moves, phase->tile_count, "tile");
    for (const ts_move *move = moves->largest; move < moves->largest + moves->count; move++) {
        print_pair(page, ts_format(page->arena, "  tile %u", move->index), move->values[0],
                   move->values[1]);
    }
}

static void print_transfers(const sheet *page, const ts_phase *phase, const ts_moves *moves) {
    print_heading(page, "start cycle", moves, phase->transfer_count, "transfer");
    for (const ts_move *move = moves->largest; move < moves->largest + moves->count; move++) {
        const ts_transfer *transfer = &phase->transfers[move->index];
        const char *target =
            transfer->destination_count == 1
                ? ts_format(page->arena, "%u", ts_destinations(phase, transfer)->tile)
                : ts_format(page->arena, "%u tiles", transfer->destination_count);
        print_pair(page,
                   ts_format(page->arena, "  transfer %u, tile %u to %s", move->index,
                             transfer->source, target),
                   move->values[0], move->values[1]);
    }
}

// The file's name alone, unless that would not tell the two apart.
static const char *short_name(const ts_source *source, const ts_source *other) {
    const char *name = ts_short_name(source->name);
    return strcmp(name, ts_short_name(other->name)) != 0 ? name : source->name;
}

void replay_print_against(FILE *file, ts_arena *arena, const ts_phase *phase,
                          const ts_source *sources, const ts_result *results) {
    const ts_result *first = &results[0];
    const ts_result *second = &results[1];
    const char *names[2] = {short_name(&sources[0], &sources[1]),
                            short_name(&sources[1], &sources[0])};
    sheet page = {.file = file, .arena = arena};
    for (int i = 0; i < 2; i++) {
        page.widths[i] = TS_MAX((int)strlen(names[i]), LEAST_COLUMN);
    }
    fputc('\n', file);
    print_cells(&page, "", names[0], names[1], "change");
    print_cells(&page, "status", ts_status_name(first->verdict.status),
                ts_status_name(second->verdict.status), "");
    if (first->schedule.clash || second->schedule.clash) {
        return;
    }
    print_pair(&page, "cycles", first->verdict.cycles, second->verdict.cycles);
    print_pair(&page, "max row bytes", first->sizes.max_row_bytes, second->sizes.max_row_bytes);
    print_pair(&page, "total row bytes", first->sizes.total_row_bytes,
               second->sizes.total_row_bytes);
    ts_comparison comparison = ts_compare(arena, phase, first, second);
    print_tiles(&page, phase, "row length in cycles", &comparison.row_cycles);
    print_tiles(&page, phase, "row bytes", &comparison.row_bytes);
    print_transfers(&page, phase, &comparison.starts);
}
