// Telling the user of the headings that name no column. One of them may be a slip that would
// otherwise pass unseen, as `start_cycle` for `start`.
#ifndef TS_SIM_IO_CSV_IGNORED_H
#define TS_SIM_IO_CSV_IGNORED_H

#include "sim/io/csv.h"
#include "sim/io/csv_record.h"

typedef struct {
    const ts_csv_table *table;
    const ts_csv_record *header;
    const uint32_t *positions; // by column: its place in the header, or TS_NONE
} ts_csv_placement;

// The ignored heading that was probably meant to be the absent column, or NULL.
const char *ts_csv_near_miss(const ts_csv_placement *placed, uint32_t column);

// Notes the ignored headings and what follows. For a strict listener, a near miss is an error.
bool ts_csv_report_ignored(ts_arena *arena, const char *file, const ts_csv_placement *placed,
                           ts_error *error);

#endif
