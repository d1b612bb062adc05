// Timing files: a schedule as CSV, with a line for each piece of a transfer.
#ifndef TS_SCHED_TIMING_TIMING_H
#define TS_SCHED_TIMING_TIMING_H

#include "sched/piece.h"
#include "sim/capture/phase.h"
#include "sim/io/csv.h"
#include "sim/io/selection.h"

// One phase's pieces, in the file's order.
typedef struct {
    bool timed; // if not, the pieces give only an order
    uint32_t piece_count;
    const ts_piece *pieces;
} ts_timing;

typedef struct ts_timing_file ts_timing_file;

// Reads the lines of the selected phases.
TS_API bool ts_timing_read(ts_arena *arena, ts_input *input, const ts_selection *phases,
                           ts_timing_file **file, ts_error *error);

// Checks a phase's lines against it, and puts the pieces in `arena`. A line with no width gets the
// one that `widths` gives its transfer, if the piece can have it.
TS_API bool ts_timing_find(const ts_timing_file *file, ts_arena *arena, const ts_phase *phase,
                           ts_widths widths, ts_timing *timing, ts_error *error);

// Whether the text starts with a timing file's header.
TS_API bool ts_timing_detect(const ts_input *input);

TS_API void ts_timing_write_header(ts_csv_writer *csv);
TS_API void ts_timing_write(ts_csv_writer *csv, const ts_phase *phase, const ts_piece *pieces,
                            uint32_t count);

#endif
