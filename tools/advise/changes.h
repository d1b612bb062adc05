// The advice as a ranked list of changes, each told in words.
#ifndef TOOLS_ADVISE_CHANGES_H
#define TOOLS_ADVISE_CHANGES_H

#include "sched/run/advise/findings.h"

typedef struct {
    const char *name;   // for scripts: "renumber"
    const char *title;  // for people: "Renumber the tiles"
    const char *text;   // sentences
    const char *phases; // the numbers of those that it shortens, as --phase takes them
    int64_t saved_cycles, saved_patch_cycles; // of the program, beyond the steps before it
    bool is_bound;                            // it saves at most that much, and was not measured
    bool applied;                             // the advised capture has it
} advise_change;

typedef TS_VECTOR(advise_change) advise_changes;

// What the command has found.
typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_capture *capture;
    ts_advice advice;
    uint32_t last_step; // that the advised capture has
    ts_capture advised;
    bool spare_range_given;
} advise_outcome;

// The greatest saving comes first.
advise_changes advise_rank_changes(const advise_outcome *outcome);

const char *advise_move_name(ts_move_reason reason);

#endif
