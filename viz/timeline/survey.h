// Judges every phase of the inputs, on other threads, for the list of phases and the totals.
#ifndef TS_VIZ_TIMELINE_SURVEY_H
#define TS_VIZ_TIMELINE_SURVEY_H

#include "viz/timeline/provider.h"
#include "viz/timeline/task.h"

typedef struct ts_survey {
    ts_arena *arena;
    struct ts_survey *next; // in a list of those that were cancelled
    ts_inputs *inputs;
    char policy[TS_POLICY_NAME_BYTES];
    ts_phase_summary *phases; // as far as they are known
    uint32_t in_order;        // so many from the first on are judged

    // Shared with the threads.
    ts_task task;
    ts_phase_summary *results;
    uint32_t produced;
    atomic_uint finished;
    atomic_bool cancelled;
} ts_survey;

// It lives in a child of the arena. Freeing that, its `arena`, waits for the phases that are under
// way. With `shown`, these schedules are being loaded too, so a lone phase is left to
// ts_survey_put.
bool ts_survey_start(ts_arena *arena, ts_inputs *inputs, const char *policy, bool shown,
                     ts_survey **survey, ts_error *error);

// TS_NEXT_ITEM if more is known now. An error ends the survey, and comes once.
ts_next ts_survey_poll(ts_survey *survey, bool wait, ts_error *error);

// Adds a phase that was loaded to be shown.
void ts_survey_put(ts_survey *survey, uint32_t index, uint32_t pane,
                   const ts_shown_schedule *schedule);

// The first phase among those judged in order that has at least this status, or TS_NONE.
uint32_t ts_survey_find(const ts_survey *survey, ts_status status);

// No more phases are begun.
void ts_survey_cancel(ts_survey *survey);

#endif
