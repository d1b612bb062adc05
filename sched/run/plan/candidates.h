// The schedules that a plan may choose from, phase by phase.
#ifndef TS_SCHED_RUN_PLAN_CANDIDATES_H
#define TS_SCHED_RUN_PLAN_CANDIDATES_H

#include "sched/run/source.h"
#include "sim/program/workload.h"

// Rows that have been replayed, and did not fail.
typedef struct {
    const char *name;   // of the policy or the file
    const char *widths; // "" for a file
    ts_rows rows;
    uint32_t cycles;
} ts_candidate;

// A *menu* is the list of one phase's candidates.
typedef struct {
    uint32_t count;
    const ts_candidate *items; // fastest first
    uint32_t tried;            // schedules that were made
    uint32_t failed;           // of those that would have been candidates, in their replay
    const char *failure;       // the diagnosis of the first of them
} ts_menu;

typedef struct {
    bool fixed_widths; // only `widths`; otherwise ordinary, paired, and auto for `best`
    ts_widths widths;
    bool skip_best;
    bool fixed_effort; // otherwise `best` has its default
    uint32_t effort;
    uint32_t threads; // 0 for all cores
    // Optional, and called on the calling thread.
    void (*progress)(void *context, const char *stage, uint32_t done, uint32_t total);
    void *context;
} ts_menu_options;

// Schedules every phase under the standard policies and the trades of `best`, and gives
// a menu for each. A schedule is dropped only for one that is no slower and no larger on any tile:
// the budget holds tile by tile, so a smaller largest row is not enough.
TS_API bool ts_menus_make(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
                          const ts_menu_options *options, const ts_menu **menus, ts_error *error);

// Menus of one schedule each, from a source. Here an `untested` schedule is a candidate too. `read`
// is how the capture was read.
TS_API bool ts_menus_of_source(ts_arena *arena, const ts_machine *machine,
                               const ts_capture *capture, const ts_read_options *read,
                               const ts_source *source, uint32_t threads, const ts_menu **menus,
                               ts_error *error);

// The candidate with the smallest largest row, and of those the fastest.
TS_API uint32_t ts_menu_smallest(const ts_menu *menu);

#endif
