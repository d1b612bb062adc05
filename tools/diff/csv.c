// diff --csv: a line for each phase or case, followed by one for each place in which it differs.
#include "tools/diff/diff.h"

// The cells of a line. What it does not have stays empty.
typedef struct {
    const char *name; // of a case
    const diff_pair *pair;
    const uint64_t *totals; // by side: the program cycles of which the pair has a share
    const diff_place *place;
} csv_line;

static void put_number(ts_csv_writer *csv, bool known, uint64_t number) {
    if (known) {
        ts_csv_put_number(csv, number);
    } else {
        ts_csv_put_empty(csv);
    }
}

static void put_figures(ts_csv_writer *csv, const diff_item *const *items, const uint64_t *totals) {
    for (uint32_t figure = 0; figure < DIFF_FIGURES; figure++) {
        for (uint32_t side = 0; side < 2; side++) {
            uint64_t value = items[side] ? items[side]->figures[figure] : DIFF_UNKNOWN;
            put_number(csv, value != DIFF_UNKNOWN, value);
        }
    }
    for (uint32_t side = 0; side < 2; side++) {
        if (items[side] && totals && totals[side] != DIFF_UNKNOWN && totals[side] > 0) {
            ts_csv_put_real(
                csv, (double)items[side]->figures[DIFF_TOTAL_CYCLES] / (double)totals[side], 4);
        } else {
            ts_csv_put_empty(csv);
        }
    }
    for (uint32_t side = 0; side < 2; side++) {
        ts_csv_put_text(csv, items[side] ? items[side]->status : "");
    }
}

static void put_line(ts_csv_writer *csv, csv_line line) {
    static const diff_place nowhere = {TS_NONE, TS_NONE, TS_NONE, {TS_NONE, TS_NONE}, {"", ""}};
    const diff_pair *pair = line.pair;
    const diff_item *latest = diff_latest(pair);
    const diff_item *old = pair->items[0];
    ts_csv_put_text(csv, line.name ? line.name : "");
    put_number(csv, latest->name == NULL, latest->number);
    put_number(csv, old != NULL && old->name == NULL, old != NULL ? old->number : 0);
    ts_csv_put_text(csv, diff_change_name(pair->change));
    const diff_item *items[] = {line.place ? NULL : old, line.place ? NULL : pair->items[1]};
    put_figures(csv, items, line.totals);
    const diff_place *place = line.place ? line.place : &nowhere;
    const uint32_t numbers[] = {place->tile, place->transfer, place->iteration, place->words[0],
                                place->words[1]};
    for (size_t i = 0; i < TS_COUNT(numbers); i++) {
        put_number(csv, numbers[i] != TS_NONE, numbers[i]);
    }
    ts_csv_put_text(csv, place->texts[0]);
    ts_csv_put_text(csv, place->texts[1]);
    ts_csv_put_text(csv, line.place ? "" : pair->summary);
    ts_csv_end_row(csv);
}

static void put_parts(ts_csv_writer *csv, const diff_pair *pair, bool all) {
    const uint64_t totals[] = {diff_total(&pair->items[0]->parts, DIFF_TOTAL_CYCLES),
                               diff_total(&pair->items[1]->parts, DIFF_TOTAL_CYCLES)};
    for (uint32_t i = 0; i < pair->parts.count; i++) {
        if (all || pair->parts.items[i].change != DIFF_SAME) {
            put_line(csv, (csv_line){diff_latest(pair)->name, &pair->parts.items[i], totals, NULL});
        }
    }
}

bool diff_write_csv(ts_arena *arena, const diff_comparison *comparison, bool all, ts_error *error) {
    ts_csv_writer csv = {0};
    if (!ts_output_open(arena, "-", &csv.output, error)) {
        return false;
    }
#define X(name, column) column "_a," column "_b,"
    ts_csv_put_header(
        &csv, "case,phase,phase_a,change," DIFF_FIGURE_LIST(
                  X) "share_a,share_b,status_a,status_b,tile,transfer,iteration,word_a,word_b,"
                     "text_a,text_b,summary");
#undef X
    const uint64_t totals[] = {diff_total(&comparison->sides[0].items, DIFF_TOTAL_CYCLES),
                               diff_total(&comparison->sides[1].items, DIFF_TOTAL_CYCLES)};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const diff_pair *pair = &comparison->pairs.items[i];
        if (!all && pair->change == DIFF_SAME) {
            continue;
        }
        const char *name = diff_latest(pair)->name;
        put_line(&csv, (csv_line){name, pair, name ? NULL : totals, NULL});
        for (uint32_t k = 0; k < pair->places.count; k++) {
            put_line(&csv, (csv_line){name, pair, NULL, &pair->places.items[k]});
        }
        if (pair->parts.count > 0) {
            put_parts(&csv, pair, all);
        }
    }
    return ts_output_commit(csv.output, error);
}
