// Compares two phases' rows, tile by tile.
#include "tools/diff/diff.h"

#include "sched/run/sweep/digest.h"
#include "sim/base/text.h"
#include "sim/fabric/listing.h"
#include "sim/rows/walk.h"

#include <inttypes.h>
#include <string.h>

static uint32_t iterations_of(const ts_row *row) {
    uint32_t iterations = TS_MAX(row->outgoing_base_count, 1);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        iterations = TS_MAX(iterations, row->patches[i].value_count);
    }
    return iterations;
}

// The length of an IPU21's row, or DIFF_UNKNOWN if it does not end with `return`.
static uint64_t cycles_of(const ts_row *row) {
    ts_walk walk = {.row = row};
    while (ts_walk_next(&walk)) {
    }
    return walk.size > 0 || !row->listed ? walk.cycle : DIFF_UNKNOWN;
}

void diff_describe_rows(const ts_machine *machine, ts_rows *rows, diff_item *item) {
    // On other fabrics, the time that a row takes depends on the others.
    uint64_t cycles = machine->fabric == TS_FABRIC_IPU21 ? 0 : DIFF_UNKNOWN;
    uint64_t iterations = 1;
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        ts_row *row = &rows->tiles[tile];
        uint64_t length = cycles == DIFF_UNKNOWN ? cycles : cycles_of(row);
        cycles = TS_MAX(cycles, length);
        iterations = TS_MAX(iterations, iterations_of(row));
        // A row of `return` alone is the same as none.
        if (length == 0 && row->word_count == 1 && row->patch_count == 0 && !row->has_address) {
            *row = (ts_row){0};
        }
    }
    ts_row_sizes sizes = ts_rows_measure(rows);
    item->number = rows->phase;
    item->fingerprint = ts_rows_fingerprint(rows);
    item->rows = rows;
    item->figures[DIFF_CYCLES] = cycles;
    item->figures[DIFF_ITERATIONS] = iterations;
    item->figures[DIFF_TOTAL_CYCLES] = cycles == DIFF_UNKNOWN ? cycles : cycles * iterations;
    item->figures[DIFF_MAX_ROW_BYTES] = sizes.max_row_bytes;
    item->figures[DIFF_TOTAL_ROW_BYTES] = sizes.total_row_bytes;
}

// One tile's row on one side.
typedef struct {
    const ts_machine *machine;
    ts_fabric_kind fabric;
    const ts_row *row;
    uint32_t tile;
} tile_row;

static const char *line_text(ts_arena *arena, const tile_row *side, const ts_row_listing *listing,
                             uint32_t index) {
    if (index >= listing->lines.count) {
        return side->row->listed ? "the end of the row" : "no row";
    }
    const ts_row_line *line = &listing->lines.items[index];
    const char *cycle =
        line->cycle == TS_NO_CYCLE ? "" : ts_format(arena, "cycle %" PRIu64 ": ", line->cycle);
    const uint32_t *words = &listing->words[line->word];
    return ts_format(arena, "%s%08x%s %s", cycle, words[0],
                     line->size > 1 ? ts_format(arena, " %08x", words[1]) : "", line->text);
}

// A line's text has the bases added to its addresses, so it may differ where the words do not.
static bool same_line(const ts_row_listing *listings, uint32_t index) {
    if (index >= listings[0].lines.count || index >= listings[1].lines.count) {
        return false;
    }
    const ts_row_line *a = &listings[0].lines.items[index];
    const ts_row_line *b = &listings[1].lines.items[index];
    return a->size == b->size && strcmp(a->text, b->text) == 0 &&
           memcmp(&listings[0].words[a->word], &listings[1].words[b->word],
                  a->size * sizeof(uint32_t)) == 0;
}

static bool find_in_listings(ts_arena *arena, const tile_row *sides, uint32_t iteration,
                             diff_place *place) {
    ts_row_listing listings[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        if (sides[i].row->listed) {
            listings[i] = ts_list_row(arena, sides[i].machine, sides[i].fabric, sides[i].row,
                                      sides[i].tile, iteration);
        }
    }
    uint32_t line = 0;
    while (same_line(listings, line)) {
        line++;
    }
    for (uint32_t i = 0; i < 2; i++) {
        place->words[i] =
            line < listings[i].lines.count ? listings[i].lines.items[line].word : TS_NONE;
        place->texts[i] = line_text(arena, &sides[i], &listings[i], line);
    }
    return line < TS_MAX(listings[0].lines.count, listings[1].lines.count);
}

// What no instruction shows: a base that none uses, or words after the last.
static const char *header_text(ts_arena *arena, const ts_row *row, uint32_t iteration,
                               const uint32_t *words, uint32_t word) {
    if (!row->listed) {
        return "no row";
    }
    if (word < row->word_count) {
        return ts_format(arena, "%08x", words[word]);
    }
    return ts_format(arena, "%s bytes%s, incoming base 0x%x, outgoing base 0x%x",
                     TS_THOUSANDS(ts_row_bytes(row)),
                     row->has_address ? ts_format(arena, " at 0x%x", row->address) : "",
                     row->incoming_base, ts_outgoing_base(row, iteration));
}

static bool same_header(const ts_row *a, const ts_row *b, uint32_t iteration) {
    return a->listed == b->listed && a->word_count == b->word_count &&
           a->has_address == b->has_address && (!a->has_address || a->address == b->address) &&
           a->incoming_base == b->incoming_base &&
           ts_outgoing_base(a, iteration) == ts_outgoing_base(b, iteration);
}

static bool find_in_iteration(ts_arena *arena, const tile_row *sides, uint32_t iteration,
                              diff_place *place) {
    const ts_row *rows[] = {sides[0].row, sides[1].row};
    const uint32_t *words[] = {ts_row_patched(arena, rows[0], iteration),
                               ts_row_patched(arena, rows[1], iteration)};
    uint32_t shared = TS_MIN(rows[0]->word_count, rows[1]->word_count);
    uint32_t word = 0;
    while (word < shared && words[0][word] == words[1][word]) {
        word++;
    }
    if (word == shared && same_header(rows[0], rows[1], iteration)) {
        return false;
    }
    if (!find_in_listings(arena, sides, iteration, place)) {
        for (uint32_t i = 0; i < 2; i++) {
            place->words[i] = word < rows[i]->word_count ? word : TS_NONE;
            place->texts[i] = header_text(arena, rows[i], iteration, words[i], word);
        }
    }
    return true;
}

static void compare_tile(ts_arena *arena, const tile_row *sides, diff_pair *pair) {
    // A row with no lists is the same in all iterations. Otherwise only the shared ones count.
    uint32_t a = iterations_of(sides[0].row);
    uint32_t b = iterations_of(sides[1].row);
    uint32_t iterations = a > 1 && b > 1 ? TS_MIN(a, b) : TS_MAX(a, b);
    bool found = false;
    for (uint32_t i = 0; !found && i < iterations; i++) {
        ts_arena *scratch = ts_arena_child(arena);
        diff_place place = {sides[0].tile, TS_NONE, .iteration = iterations > 1 ? i : TS_NONE};
        found = find_in_iteration(scratch, sides, i, &place);
        if (found) {
            place.texts[0] = ts_format(arena, "%s", place.texts[0]);
            place.texts[1] = ts_format(arena, "%s", place.texts[1]);
            *TS_PUSH(arena, &pair->places) = place;
        }
        ts_arena_free(scratch);
    }
}

void diff_compare_rows(ts_arena *arena, const diff_side *sides, diff_pair *pair) {
    diff_item *const *items = pair->items;
    if (items[0]->fingerprint == items[1]->fingerprint) {
        return;
    }
    uint32_t tile_count = TS_MAX(items[0]->rows->tile_count, items[1]->rows->tile_count);
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        tile_row rows[2];
        for (uint32_t i = 0; i < 2; i++) {
            const ts_machine *machine = &sides[i].machine;
            rows[i] = (tile_row){machine,
                                 items[i]->phase ? ts_phase_fabric(machine, items[i]->phase)
                                                 : machine->fabric,
                                 ts_row_at(items[i]->rows, tile), tile};
        }
        compare_tile(arena, rows, pair);
    }
    uint32_t count = pair->places.count;
    if (count > 0) {
        pair->summary = count == 1
                            ? "the row of 1 tile differs"
                            : ts_format(arena, "the rows of %s tiles differ", TS_THOUSANDS(count));
    }
}
