// One reading of the inputs, shared by catalogue.c, which makes it, and schedules.c.
#ifndef TOOLS_VIEW_READING_H
#define TOOLS_VIEW_READING_H

#include "tools/cli/source.h"
#include "tools/view/options.h"

#include <pthread.h>

// What a file that was dropped on the window may replace.
typedef struct {
    const char *capture;
    const char *schedule; // rows or timing, in place of the command line's source; or NULL
    const char *samples;
    bool other_capture; // the options that are about the command line's no longer hold
} view_files;

// Rows that passed when all phases were judged, so that drawing them takes no second search.
typedef struct {
    const ts_schedule *schedule;
    uint32_t lower_bound;
} view_kept_rows;

typedef struct {
    ts_phase phase;
    ts_recipe recipes[TS_MAX_PANES];
    view_kept_rows kept[TS_MAX_PANES];
} view_entry;

typedef struct {
    const cli_context *command;
    const view_options *options;
    view_files files;
    cli_context cli; // a copy, with this reading's arena and machine
    uint32_t source_count;
    ts_source sources[TS_MAX_PANES];
    const char *names[TS_MAX_PANES];
    const ts_payload *payload;
    TS_VECTOR(view_entry) entries;
    ts_listener listener;
    const char *unrepeatable; // an input that cannot be read again, or NULL

    pthread_mutex_t lock; // over the kept rows and their arena
    ts_arena *kept_arena;
} view_reading;

static inline const ts_machine *view_machine(const view_reading *reading, uint32_t pane) {
    return reading->sources[pane].machine ? reading->sources[pane].machine : &reading->cli.machine;
}

// A ts_provider's `load`, whose context is a view_reading.
bool view_load_schedule(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                        ts_shown_schedule *schedule, ts_error *error);

#endif
