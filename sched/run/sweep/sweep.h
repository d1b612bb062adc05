// Measures configurations on every phase of a capture, into a folder. A sweep that stops early is
// resumed by running it again.
#ifndef TS_SCHED_RUN_SWEEP_SWEEP_H
#define TS_SCHED_RUN_SWEEP_SWEEP_H

#include "sched/analysis/movement.h"
#include "sched/run/source.h"
#include "sched/run/sweep/manifest.h"

// Texts have no control characters, and no spaces at their ends.
typedef struct {
    ts_source source;
    const char *name, *settings; // as in ts_sweep_point
    const char *options;         // that make `tilesim replay` use it
    bool needs_pairable;         // it is left out of phases with nothing to pair
    bool trades;                 // `best`, with a point for each trade that it finds
    bool optional;               // it is left out of phases whose scheduler lacks the policy
} ts_sweep_configuration;

// A phase's fastest point, replayed with a trace.
typedef struct {
    const ts_phase *phase;
    const char *name, *widths;
    const ts_result *result;
    uint32_t lower_bound;
    const char *path;
} ts_sweep_timeline;

typedef struct {
    uint32_t phase;
    uint32_t done, total;   // measurements of that phase
    uint64_t made, resumed; // measurements so far: of this run, and found from earlier ones
    double fraction;        // of the whole sweep, roughly
} ts_sweep_progress;

typedef struct {
    const ts_machine *machine;
    const char *capture, *folder;
    ts_read_options read;
    const char *replay_command; // what the points' commands start with
    uint32_t configuration_count;
    const ts_sweep_configuration *configurations;
    bool strict; // an untested point counts as failed
    ts_cost_weights weights;
    uint32_t threads;

    // Its run, with the seed and the repeats, its settings and its inputs.
    ts_manifest manifest;

    // Both are optional. `draw` is called on any thread, for the phases that take the most program
    // cycles, and `progress` on the caller's.
    bool (*draw)(ts_arena *arena, const ts_machine *machine, const ts_sweep_timeline *timeline,
                 ts_error *error);
    void (*progress)(void *context, const ts_sweep_progress *progress);
    void *context;

    // Optional: the capture, if the caller has opened it to learn what machine it describes.
    ts_capture_reader *reader;
} ts_sweep;

// Leaves a finished sweep in the folder, which stays locked as long as the arena lives, and gives
// its manifest. Refuses a folder that holds anything but this same sweep. A point that fails is a
// result, and no error.
TS_API bool ts_sweep_measure(ts_arena *arena, const ts_sweep *sweep, ts_manifest *manifest,
                             ts_error *error);

#endif
