// Rows as text, on any fabric.
#ifndef TS_SIM_FABRIC_LISTING_H
#define TS_SIM_FABRIC_LISTING_H

#include "isa/ipu21/disasm.h"
#include "sim/fabric/fabric.h"

// The row as it is patched for an iteration.
ts_row_listing ts_list_row(ts_arena *arena, const ts_machine *machine, ts_fabric_kind fabric,
                           const ts_row *row, uint32_t tile, uint32_t iteration);

bool ts_line_is_patched(const ts_row *row, const ts_row_line *line);

// An instruction after its index, cycle and first two words, in columns under TS_LISTING_HEADER.
const char *ts_row_line_text(ts_arena *arena, const ts_row_listing *listing,
                             const ts_row_line *line);

// The line that has a word of the row, or the last.
uint32_t ts_line_of_word(const ts_row_listing *listing, uint32_t word);

// What to show of a tile's row: the lines near two of its lines.
typedef struct {
    uint32_t tile, cycle;     // for the heading; the cycle may be TS_NONE
    uint32_t marked, related; // `related` may be TS_NONE
    const ts_row *row;        // to mark its patched words, or NULL
} ts_row_excerpt;

// False, with a line that says so, if the tile has no instructions.
bool ts_row_is_shown(ts_string_builder *text, const ts_rows *rows, uint32_t tile);
void ts_show_excerpt(ts_string_builder *text, const ts_row_listing *listing,
                     ts_row_excerpt excerpt);

typedef struct {
    uint32_t tile, word;
    uint32_t cycle; // for the heading; may be TS_NONE
    uint32_t iteration;
} ts_row_place;

// The instructions around a word of a row.
void ts_show_word(ts_string_builder *text, const ts_machine *machine, ts_fabric_kind fabric,
                  const ts_rows *rows, ts_row_place place);

// The instructions behind a fault.
void ts_show_fault_rows(ts_string_builder *text, const ts_machine *machine, ts_fabric_kind fabric,
                        const ts_rows *rows, const ts_fault *fault);

#endif
