// What `replay` prints about a fault or a cause, set in columns of fixed-width characters: the
// explanation on top, and the excerpts of rows side by side below it.
#ifndef TS_VIZ_TIMELINE_DIAGNOSIS_H
#define TS_VIZ_TIMELINE_DIAGNOSIS_H

#include "sim/fabric/listing.h"
#include "viz/timeline/indexed_trace.h"

// In units.
enum {
    TS_DIAGNOSIS_CHARACTER = 6,
    TS_DIAGNOSIS_LINE = 14,
    TS_DIAGNOSIS_MARGIN = 14,
};

typedef struct {
    const char *text;
    uint32_t column, row;
    uint32_t width;       // of its block, in characters
    bool heading, marked; // the first line of a block; the instruction at fault
} ts_diagnosis_line;

typedef struct {
    TS_VECTOR(ts_diagnosis_line) lines;
    uint32_t rows;
} ts_diagnosis;

// The instruction that began last by a cycle, or TS_NONE. A row need not be in order of time.
uint32_t ts_line_in_cycle(const ts_row_listing *listing, uint32_t cycle);

const char *ts_fault_text(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t index);

const char *ts_cause_text(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cause);

// That of the cause's instruction, or TS_NONE.
uint32_t ts_cause_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cause);

ts_diagnosis ts_set_diagnosis(ts_arena *arena, const char *text, uint32_t columns);

#endif
