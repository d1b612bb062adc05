// The CSV files that replay writes beside its table: every fault, cause, event or channel.
#ifndef TOOLS_REPLAY_LISTINGS_H
#define TOOLS_REPLAY_LISTINGS_H

#include "sched/run/driver.h"
#include "sim/io/csv.h"
#include "tools/cli/command.h"

typedef enum {
    REPLAY_FAULTS,
    REPLAY_CAUSES,
    REPLAY_EVENTS,
    REPLAY_CHANNELS,
    REPLAY_LISTINGS,
} replay_listing;

// The paths are NULL for those that were not asked for.
typedef struct {
    const char *paths[REPLAY_LISTINGS];
} listing_settings;

// For a cli_group whose fields are a listing_settings.
extern const cli_option listing_options[];

typedef struct {
    ts_csv_writer files[REPLAY_LISTINGS];
    const ts_machine *machine;
    bool uses_stdout;
} replay_listings;

// Opens the files, and asks in `run` for what they need.
bool replay_listings_open(cli_context *cli, const listing_settings *settings,
                          replay_listings *listings, ts_run_options *run, ts_error *error);
bool replay_listings_add(replay_listings *listings, ts_arena *arena, const ts_phase *phase,
                         const ts_result *result, ts_error *error);
bool replay_listings_commit(replay_listings *listings, ts_error *error);

#endif
