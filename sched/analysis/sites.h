// How static a phase's addresses are. A site is one address that a program has to supply: a
// transfer's source, or the address in an instruction that reads memory or sets the pointer. Each
// is classed by comparing its values in all iterations.
#ifndef TS_SCHED_ANALYSIS_SITES_H
#define TS_SCHED_ANALYSIS_SITES_H

#include "isa/ipu21/instruction.h"
#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/rows/rows.h"

typedef enum {
    TS_ADDRESS_CONSTANT,
    TS_ADDRESS_STRIDED,  // the same step from each iteration to the next
    TS_ADDRESS_TABLE,    // anything else
    TS_ADDRESS_UNPROVEN, // the row does not settle it; never counted as static
} ts_address_class;

enum {
    TS_ADDRESS_CLASSES = TS_ADDRESS_UNPROVEN + 1
};

typedef enum {
    TS_SITE_SOURCE,
    TS_SITE_READ,         // an instruction that sends from its own address
    TS_SITE_CONTINUATION, // one that goes on from the cursor
    TS_SITE_POINTER,      // a control that says where to write
} ts_site_kind;

typedef struct {
    ts_site_kind kind;
    ts_address_class address_class;
    uint32_t tile;
    uint32_t address; // in iteration 0
    int32_t stride;   // from iteration 0 to 1
    // Of a table: the first iteration that the stride does not reach, and the step to it.
    uint32_t break_iteration;
    int32_t break_stride;

    // Of an instruction.
    ts_op op;
    uint32_t word;
    uint32_t origin_word; // the instruction that loaded the cursor, or TS_NONE
    bool on_base, patched;
    const char *doubt; // why it is unproven
} ts_site;

typedef struct {
    uint32_t by_class[TS_ADDRESS_CLASSES];
    uint32_t total;
} ts_site_counts;

// Site t is the source of transfer t. The instructions' sites follow, tile after tile.
typedef struct {
    uint32_t count;
    const ts_site *items;
    ts_site_counts sources, instructions;
    uint32_t base_switches;
    uint32_t plain_instructions; // those that have nothing to do with memory
} ts_sites;

// `rows` are those of one IPU21, or NULL for the sources alone.
TS_API ts_sites ts_sites_find(ts_arena *arena, const ts_phase *phase, const ts_rows *rows);

TS_API const char *ts_address_class_name(ts_address_class address_class);
TS_API const char *ts_site_kind_name(ts_site_kind kind);

static inline bool ts_is_static(ts_address_class address_class) {
    return address_class == TS_ADDRESS_CONSTANT || address_class == TS_ADDRESS_STRIDED;
}

// The share of sites that are constant or strided; 1 if there are none.
TS_API double ts_static_fraction(const ts_site_counts *counts);

// Why the site has its class, as a sentence without its full stop.
TS_API const char *ts_site_reason(ts_arena *arena, const ts_site *site, uint32_t iterations);

#endif
