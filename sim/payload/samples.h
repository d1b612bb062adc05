// Samples: words of memory after a phase, as a check on a chip reads them back.
#ifndef TS_SIM_PAYLOAD_SAMPLES_H
#define TS_SIM_PAYLOAD_SAMPLES_H

#include "sim/capture/phase.h"
#include "sim/payload/image.h"

enum {
    TS_DEFAULT_SAMPLES = 8192
};

typedef struct {
    uint32_t phase, iteration, tile, address, value;
    uint32_t line; // of its file, or 0
} ts_sample;

typedef struct ts_samples {
    const char *name; // for messages
    uint32_t count;
    const ts_sample *items; // by phase
} ts_samples;

// Zeroed options are the defaults.
typedef struct {
    uint32_t count; // 0 for TS_DEFAULT_SAMPLES; a phase that writes fewer words gives them all
    bool fix_iteration;
    uint32_t iteration; // one past the phase's last means its last
    const ts_image *image;
} ts_sample_options;

// Spreads samples evenly over the words that the phase writes, and takes the iterations in turn.
// The values are what the phase means; no schedule has a part in them. `options` may be NULL.
TS_API ts_samples ts_samples_make(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                  const ts_sample_options *options);

// Those of one phase.
TS_API ts_samples ts_samples_of(const ts_samples *samples, uint32_t phase);

// CSV with the columns phase, iteration, tile, address and value. A file with none is an error.
TS_API bool ts_samples_read(ts_arena *arena, const ts_machine *machine, const char *path,
                            ts_samples *samples, ts_error *error);
TS_API bool ts_samples_read_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                                  ts_samples *samples, ts_error *error);

// A file is the header, and then the lines of any number of phases.
TS_API void ts_samples_write_header(ts_output *output);
TS_API void ts_samples_write(ts_output *output, const ts_samples *samples);

#endif
