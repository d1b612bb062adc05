// What diff prints: the totals, a line for each phase or case that differs, and then where it does.
#include "tools/diff/diff.h"

#include "sim/base/text.h"
#include "tools/cli/text_table.h"
#include "tools/frontier/words.h"

#include <string.h>

enum {
    LISTED_PLACES = 8 // of a phase
};

const char *diff_change_name(diff_change change) {
    switch (change) {
    case DIFF_SAME:
        return "same";
    case DIFF_CHANGED:
        return "changed";
    case DIFF_RENUMBERED:
        return "renumbered";
    case DIFF_CAME:
        return "came";
    case DIFF_WENT:
        return "went";
    }
    return "";
}

static const char *figure_text(ts_arena *arena, uint64_t value) {
    return value == DIFF_UNKNOWN ? "-" : ts_format(arena, "%s", TS_THOUSANDS(value));
}

// "+1,204 (+3.1%)"
static const char *change_text(ts_arena *arena, uint64_t a, uint64_t b) {
    if (a == DIFF_UNKNOWN || b == DIFF_UNKNOWN || a == b) {
        return "";
    }
    const char *percent =
        a > 0 && b > 0 ? ts_format(arena, " (%+.1f%%)", 100 * (double)b / (double)a - 100) : "";
    return ts_format(arena, "%c%s%s", b > a ? '+' : '-', TS_THOUSANDS(b > a ? b - a : a - b),
                     percent);
}

// Cases that came or went say nothing about a compiler, so a suite's totals leave them out, and
// also those that lack the figure on one side.
static uint32_t total_over_shared_cases(const diff_pairs *pairs, diff_figure figure,
                                        uint64_t *totals) {
    uint32_t count = 0;
    totals[0] = totals[1] = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        diff_item *const *items = pairs->items[i].items;
        if (!items[0] || !items[1] || items[0]->figures[figure] == DIFF_UNKNOWN ||
            items[1]->figures[figure] == DIFF_UNKNOWN) {
            continue;
        }
        count++;
        for (uint32_t side = 0; side < 2; side++) {
            uint64_t value = items[side]->figures[figure];
            totals[side] =
                figure == DIFF_MAX_ROW_BYTES ? TS_MAX(totals[side], value) : totals[side] + value;
        }
    }
    return count;
}

// Returns whether either side has the figure.
static bool add_total(cli_table *table, const diff_comparison *comparison, diff_figure figure,
                      const char *title) {
    uint64_t totals[] = {diff_total(&comparison->sides[0].items, figure),
                         diff_total(&comparison->sides[1].items, figure)};
    if (comparison->sides[0].kind == DIFF_RESULTS) {
        uint32_t count = total_over_shared_cases(&comparison->pairs, figure, totals);
        if (count == 0) {
            return false;
        }
        title = ts_format(table->arena, "%s, over %u case%s", title, count, ts_plural(count));
    }
    if (totals[0] == DIFF_UNKNOWN && totals[1] == DIFF_UNKNOWN) {
        return false;
    }
    cli_cell(table, "%s", title);
    cli_cell(table, "%s", figure_text(table->arena, totals[0]));
    cli_cell(table, "%s", figure_text(table->arena, totals[1]));
    cli_cell(table, "%s", change_text(table->arena, totals[0], totals[1]));
    return true;
}

// Returns the figure that stands for time.
static diff_figure print_totals(ts_arena *arena, const diff_comparison *comparison) {
    const cli_column columns[] = {
        {"", .left = true},
        {.heading = ts_format(arena, "A: %s", frontier_name(arena, comparison->sides[0].name))},
        {.heading = ts_format(arena, "B: %s", frontier_name(arena, comparison->sides[1].name))},
        {"change", .left = true},
    };
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    bool once = !add_total(&table, comparison, DIFF_TOTAL_CYCLES, "program cycles") &&
                add_total(&table, comparison, DIFF_CYCLES, "cycles of each phase once");
    add_total(&table, comparison, DIFF_MAX_ROW_BYTES, "bytes in the largest row");
    add_total(&table, comparison, DIFF_TOTAL_ROW_BYTES, "bytes in all rows");
    add_total(&table, comparison, DIFF_PAYLOAD_BYTES, "bytes delivered");
    cli_table_print(&table, stdout);
    if (once) {
        puts("One of the files has no program cycles, so a Repeat counts once here, and a slower "
             "program may look faster.");
    }
    printf("%s%s\n\n", comparison->basis, comparison->modelled ? " The cycles are modelled." : "");
    return once ? DIFF_CYCLES : DIFF_TOTAL_CYCLES;
}

static const char *pair_name(ts_arena *arena, const diff_pair *pair) {
    const diff_item *latest = diff_latest(pair);
    const diff_item *old = pair->items[0];
    if (latest->name != NULL) {
        return frontier_name(arena, latest->name);
    }
    return old != NULL && old->number != latest->number
               ? ts_format(arena, "phase %u -> %u", old->number, latest->number)
               : ts_format(arena, "phase %u", latest->number);
}

static uint64_t figure_of(const diff_pair *pair, uint32_t side, diff_figure figure) {
    return pair->items[side] != NULL ? pair->items[side]->figures[figure] : DIFF_UNKNOWN;
}

// "148 -> 152", or one figure if it has not changed or only one side has the item.
static void add_both(cli_table *table, const diff_pair *pair, diff_figure figure) {
    uint64_t a = figure_of(pair, 0, figure);
    uint64_t b = figure_of(pair, 1, figure);
    if (a == b || !pair->items[0] || !pair->items[1]) {
        cli_cell(table, "%s", figure_text(table->arena, diff_latest(pair)->figures[figure]));
    } else {
        cli_cell(table, "%s -> %s", figure_text(table->arena, a), figure_text(table->arena, b));
    }
}

static const char *status_text(ts_arena *arena, const diff_pair *pair) {
    const diff_item *latest = diff_latest(pair);
    const diff_item *old = pair->items[0];
    bool moved = old != NULL && strcmp(old->status, latest->status) != 0;
    if (!moved && (!*latest->status || strcmp(latest->status, "pass") == 0)) {
        return "";
    }
    return frontier_name(arena, ts_format(arena, "%s%s%s%s%s", moved ? old->status : "",
                                          moved ? " -> " : "", latest->status,
                                          *latest->rules ? ": " : "", latest->rules));
}

// `totals` has each side's program cycles, or is NULL for a case.
static void add_pair(cli_table *table, const char *indent, const diff_pair *pair, diff_figure time,
                     const uint64_t *totals) {
    ts_arena *arena = table->arena;
    uint64_t a = figure_of(pair, 0, time);
    uint64_t b = figure_of(pair, 1, time);
    uint32_t side = pair->items[1] != NULL;
    cli_cell(table, "%s%s", indent, pair_name(arena, pair));
    cli_cell(table, "%s", diff_change_name(pair->change));
    add_both(table, pair, time);
    bool counts_as_none = totals != NULL; // a phase that a program lacks takes no cycles there
    cli_cell(table, "%s",
             change_text(arena, !pair->items[0] && counts_as_none ? 0 : a,
                         !pair->items[1] && counts_as_none ? 0 : b));
    if (totals != NULL && totals[side] != DIFF_UNKNOWN && totals[side] > 0) {
        cli_cell(table, "%.1f%%", 100 * (double)(side ? b : a) / (double)totals[side]);
    } else {
        cli_cell(table, "%s", "");
    }
    add_both(table, pair, DIFF_MAX_ROW_BYTES);
    add_both(table, pair, DIFF_TOTAL_ROW_BYTES);
    cli_cell(table, "%s", status_text(arena, pair));
}

static void print_pairs(ts_arena *arena, const diff_comparison *comparison, diff_figure time,
                        bool all) {
    const cli_column columns[] = {
        {"", .left = true},
        {"", .left = true},
        {.heading = time == DIFF_CYCLES ? "cycles, once" : "program cycles"},
        {"change", .left = true},
        {.heading = "share"},
        {.heading = "largest row"},
        {.heading = "all rows"},
        {"", .left = true},
    };
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    const uint64_t totals[] = {diff_total(&comparison->sides[0].items, time),
                               diff_total(&comparison->sides[1].items, time)};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const diff_pair *pair = &comparison->pairs.items[i];
        if (!all && pair->change == DIFF_SAME) {
            continue;
        }
        add_pair(&table, "", pair, time, diff_latest(pair)->name ? NULL : totals);
        if (pair->parts.count == 0) {
            continue;
        }
        const uint64_t sums[] = {diff_total(&pair->items[0]->parts, time),
                                 diff_total(&pair->items[1]->parts, time)};
        for (uint32_t k = 0; k < pair->parts.count; k++) {
            if (all || pair->parts.items[k].change != DIFF_SAME) {
                add_pair(&table, "  ", &pair->parts.items[k], time, sums);
            }
        }
    }
    cli_table_print(&table, stdout);
}

static void print_place(const diff_place *place) {
    if (place->tile != TS_NONE) {
        printf("  tile %u", place->tile);
    } else {
        printf("  first in transfer %u", place->transfer);
    }
    uint32_t word = TS_MIN(place->words[0], place->words[1]);
    if (word != TS_NONE) {
        printf(", word %u", word);
    }
    if (place->iteration != TS_NONE) {
        printf(", iteration %u", place->iteration);
    }
    printf("\n    < %s\n    > %s\n", place->texts[0], place->texts[1]);
}

static void print_places(ts_arena *arena, const diff_pair *pair, bool all) {
    printf("\n%s: %s\n", pair_name(arena, pair), pair->summary);
    uint32_t shown = all ? pair->places.count : TS_MIN(pair->places.count, LISTED_PLACES);
    for (uint32_t i = 0; i < shown; i++) {
        print_place(&pair->places.items[i]);
    }
    if (shown < pair->places.count) {
        printf("  and %s more; --all or --csv lists them\n",
               TS_THOUSANDS(pair->places.count - shown));
    }
}

void diff_print(ts_arena *arena, const diff_comparison *comparison, bool all) {
    const diff_pairs *pairs = &comparison->pairs;
    uint32_t counts[DIFF_WENT + 1] = {0};
    for (uint32_t i = 0; i < pairs->count; i++) {
        counts[pairs->items[i].change]++;
    }
    const char *noun = comparison->sides[0].kind == DIFF_RESULTS ? "case" : "phase";
    if (counts[DIFF_SAME] == pairs->count && !all) {
        printf("No difference in %s %s%s.\n", TS_THOUSANDS(pairs->count), noun,
               ts_plural(pairs->count));
        return;
    }
    print_pairs(arena, comparison, print_totals(arena, comparison), all);
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (*pairs->items[i].summary) {
            print_places(arena, &pairs->items[i], all);
        }
    }
    printf("\n%s %s%s", TS_THOUSANDS(pairs->count), noun, ts_plural(pairs->count));
    const char *gap = ": ";
    for (diff_change change = DIFF_SAME; change <= DIFF_WENT; change++) {
        if (counts[change] > 0) {
            printf("%s%s %s", gap, TS_THOUSANDS(counts[change]), diff_change_name(change));
            gap = ", ";
        }
    }
    puts(".");
}
