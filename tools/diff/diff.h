// tilesim diff. Each of the two files is a side, with a list of items: phases, or a suite's cases.
// Items are matched into pairs, which are then compared and printed.
#ifndef TOOLS_DIFF_DIFF_H
#define TOOLS_DIFF_DIFF_H

#include "sched/run/source.h"
#include "sim/io/csv.h"
#include "tools/cli/command.h"

typedef enum {
    DIFF_CAPTURES,
    DIFF_ROWS,
    DIFF_RESULTS,
} diff_kind;

// X(NAME, the column's stem)
#define DIFF_FIGURE_LIST(X)               \
    X(TOTAL_CYCLES, "total_cycles")       \
    X(CYCLES, "cycles")                   \
    X(ITERATIONS, "iterations")           \
    X(MAX_ROW_BYTES, "max_row_bytes")     \
    X(TOTAL_ROW_BYTES, "total_row_bytes") \
    X(PAYLOAD_BYTES, "payload_bytes")

typedef enum {
#define X(name, column) DIFF_##name,
    DIFF_FIGURE_LIST(X)
#undef X
    DIFF_FIGURES
} diff_figure;

#define DIFF_UNKNOWN UINT64_MAX

typedef struct diff_item diff_item;
typedef TS_VECTOR(diff_item) diff_items;

struct diff_item {
    const char *name;     // of a case, else NULL
    uint32_t number;      // of a phase
    uint64_t fingerprint; // of a phase's content, or 0 where only its figures are known
    const char *status;   // "" if it was not judged
    const char *rules;    // that it breaks
    uint64_t figures[DIFF_FIGURES];
    const ts_phase *phase; // of a capture, or the one that the rows are for; may be NULL
    const ts_rows *rows;
    diff_items parts; // a case's phases
};

typedef struct {
    const char *name;
    diff_kind kind;
    ts_machine machine;
    diff_items items;
} diff_side;

// Where two phases first differ: in a transfer, or in a tile's row.
typedef struct {
    uint32_t tile, transfer, iteration; // TS_NONE where they do not apply
    uint32_t words[2];                  // the instruction's place in each row, or TS_NONE
    const char *texts[2];
} diff_place;

typedef enum {
    DIFF_SAME,
    DIFF_CHANGED,
    DIFF_RENUMBERED, // the same, under another number
    DIFF_CAME,
    DIFF_WENT,
} diff_change;

typedef struct diff_pair diff_pair;
typedef TS_VECTOR(diff_pair) diff_pairs;

struct diff_pair {
    diff_item *items[2]; // NULL on a side that lacks it
    diff_change change;
    const char *summary; // of what differs, or ""
    TS_VECTOR(diff_place) places;
    diff_pairs parts;
};

typedef struct {
    diff_side sides[2];
    diff_pairs pairs;
    const char *basis; // a sentence on where the cycles come from
    bool modelled;
} diff_comparison;

// The pair's item in B, or failing that in A.
static inline const diff_item *diff_latest(const diff_pair *pair) {
    return pair->items[pair->items[1] != NULL];
}

// load.c

diff_item diff_new_item(void);

// Tells by its content what a file holds, and reads the selected phases or all the cases.
bool diff_load(const cli_context *cli, const char *path, diff_side *side, ts_error *error);

// For rows: reads their capture, which may set the side's machine, and gives each its phase.
bool diff_load_capture(const cli_context *cli, const char *path, diff_side *side,
                       diff_items *phases, ts_error *error);
bool diff_attach_phases(ts_arena *arena, const diff_items *phases, diff_side *side,
                        ts_error *error);

// results.c

bool diff_holds_results(ts_arena *arena, const ts_input *input);
bool diff_load_results(ts_arena *arena, ts_input *input, diff_items *cases, ts_error *error);

// match.c

// In B's order, with what went at its place in A. No change is set yet.
diff_pairs diff_match(ts_arena *arena, const diff_items *a, const diff_items *b);

// Sets each pair's change, from its places, statuses and figures. Returns how many are not the
// same.
uint32_t diff_classify(ts_arena *arena, diff_pairs *pairs);

// A figure over all the items, or DIFF_UNKNOWN if one lacks it.
uint64_t diff_total(const diff_items *items, diff_figure figure);

// transfers.c and rows.c

uint64_t diff_phase_fingerprint(const ts_phase *phase);
void diff_compare_transfers(ts_arena *arena, diff_pair *pair);

// Fills in an item from its rows alone.
void diff_describe_rows(const ts_machine *machine, ts_rows *rows, diff_item *item);
void diff_compare_rows(ts_arena *arena, const diff_side *sides, diff_pair *pair);

// measure.c

// Replays each item that has a phase, on its rows or else on the policy's schedule.
bool diff_measure(const cli_context *cli, const ts_policy *policy, diff_comparison *comparison,
                  ts_error *error);

// text.c and csv.c. With `all`, they also list what is the same, and the text every tile.

const char *diff_change_name(diff_change change);
void diff_print(ts_arena *arena, const diff_comparison *comparison, bool all);
bool diff_write_csv(ts_arena *arena, const diff_comparison *comparison, bool all, ts_error *error);

#endif
