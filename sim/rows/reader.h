// Reads rows, as JSON or CSV, one phase at a time.
//
// The reader refuses only what is not rows at all: a tile outside the capture or listed twice, a
// base past the end of memory, a list that fits neither one iteration nor all, or more than
// TS_MAX_CYCLES. What the words and patches do is for the engine to judge, so a row may have no
// words, and a patch may name any word, even one past the row's end or one that another names.
#ifndef TS_SIM_ROWS_READER_H
#define TS_SIM_ROWS_READER_H

#include "sim/capture/reader.h"
#include "sim/rows/rows.h"

typedef struct ts_rows_reader ts_rows_reader;

// As ts_capture_open. Phases outside the selection are not kept.
TS_API bool ts_rows_open(ts_arena *arena, const ts_machine *machine, const char *path,
                         const ts_read_options *options, ts_rows_reader **reader, ts_error *error);
TS_API bool ts_rows_open_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                               const ts_read_options *options, ts_rows_reader **reader,
                               ts_error *error);

// Puts the rows for a capture's phase in `arena`, wherever the file has them, and checks them
// against its tile count and iterations. Ask for each phase once. As with ts_capture_next, running
// out of memory is an error.
TS_API bool ts_rows_find(ts_rows_reader *reader, const ts_phase *phase, ts_arena *arena,
                         ts_rows *rows, ts_error *error);

// After the last ts_rows_find: reads the rest of the file, to see that it is whole.
TS_API bool ts_rows_finish(ts_rows_reader *reader, ts_error *error);

// Instead of those two, where there is no capture: the selected phases in the file's order.
TS_API ts_next ts_rows_next(ts_rows_reader *reader, ts_arena *arena, ts_rows *rows,
                            ts_error *error);

#endif
