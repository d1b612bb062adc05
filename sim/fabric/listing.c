#include "sim/fabric/listing.h"

#include <inttypes.h>

enum {
    CONTEXT = 2 // instructions on each side of one that matters
};

ts_row_listing ts_list_row(ts_arena *arena, const ts_machine *machine, ts_fabric_kind fabric,
                           const ts_row *row, uint32_t tile, uint32_t iteration) {
    ts_row_listing listing = {.words = ts_row_patched(arena, row, iteration),
                              .cycles = TS_NO_CYCLE};
    ts_fabric_of(fabric)->list(arena, machine, row, tile, iteration, &listing);
    return listing;
}

bool ts_line_is_patched(const ts_row *row, const ts_row_line *line) {
    for (uint32_t i = 0; i < row->patch_count; i++) {
        if (row->patches[i].word - line->word < line->size) {
            return true;
        }
    }
    return false;
}

const char *ts_row_line_text(ts_arena *arena, const ts_row_listing *listing,
                             const ts_row_line *line) {
    const uint32_t *words = &listing->words[line->word];
    const char *cycle = line->cycle == TS_NO_CYCLE ? "" : ts_format(arena, "%" PRIu64, line->cycle);
    const char *second =
        line->size > 1 ? ts_format(arena, "%08x%s", words[1], line->size > 2 ? "+" : "") : "";
    return ts_format(arena, "%5u %8s  %08x %-10s%s", line->word, cycle, words[0], second,
                     line->text);
}

uint32_t ts_line_of_word(const ts_row_listing *listing, uint32_t word) {
    uint32_t after = 0;
    TS_FIRST_WHERE(after, 0, listing->lines.count, listing->lines.items[after].word > word);
    return after - (after > 0);
}

bool ts_row_is_shown(ts_string_builder *text, const ts_rows *rows, uint32_t tile) {
    const ts_row *row = ts_row_at(rows, tile);
    if (!row->listed || row->word_count == 0) {
        ts_append(text, "  tile %u has %s row\n", tile, row->listed ? "an empty" : "no");
        return false;
    }
    return true;
}

static bool is_near(uint32_t line, uint32_t to) {
    return to != TS_NONE && line + CONTEXT >= to && line <= to + CONTEXT;
}

void ts_show_excerpt(ts_string_builder *text, const ts_row_listing *listing,
                     ts_row_excerpt excerpt) {
    ts_append(text, "  tile %u", excerpt.tile);
    if (excerpt.cycle != TS_NONE) {
        ts_append(text, ", around cycle %u", excerpt.cycle);
    }
    ts_append(text, ":\n     %s\n", TS_LISTING_HEADER);
    bool shown = true;
    for (uint32_t line = 0; line < listing->lines.count; line++) {
        bool was_shown = shown;
        shown = is_near(line, excerpt.marked) || is_near(line, excerpt.related);
        if (shown) {
            ts_append(text, "    %c%s%s\n", line == excerpt.marked ? '>' : ' ',
                      ts_row_line_text(text->arena, listing, &listing->lines.items[line]),
                      excerpt.row && ts_line_is_patched(excerpt.row, &listing->lines.items[line])
                          ? " (patched)"
                          : "");
        } else if (was_shown) {
            ts_append(text, "       ...\n");
        }
    }
}

void ts_show_word(ts_string_builder *text, const ts_machine *machine, ts_fabric_kind fabric,
                  const ts_rows *rows, ts_row_place place) {
    if (ts_row_is_shown(text, rows, place.tile)) {
        const ts_row *row = &rows->tiles[place.tile];
        ts_row_listing listing =
            ts_list_row(text->arena, machine, fabric, row, place.tile, place.iteration);
        ts_show_excerpt(text, &listing,
                        (ts_row_excerpt){place.tile, place.cycle,
                                         ts_line_of_word(&listing, place.word), TS_NONE, row});
    }
}

void ts_show_fault_rows(ts_string_builder *text, const ts_machine *machine, ts_fabric_kind fabric,
                        const ts_rows *rows, const ts_fault *fault) {
    if (ts_fabric_of(fabric)->show_fault) {
        ts_fabric_of(fabric)->show_fault(text, machine, rows, fault);
    } else if (fault->tile != TS_NONE && fault->word != TS_NONE) {
        ts_show_word(
            text, machine, fabric, rows,
            (ts_row_place){fault->tile, fault->word, fault->cycle, ts_fault_iteration(fault)});
    }
}
