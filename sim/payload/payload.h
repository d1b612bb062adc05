// A replay with values: start-up, then the phase, then samples and a dump of memory.
#ifndef TS_SIM_PAYLOAD_PAYLOAD_H
#define TS_SIM_PAYLOAD_PAYLOAD_H

#include "sim/fabric/replay.h"

typedef struct ts_samples ts_samples; // sim/payload/samples.h
typedef struct ts_image ts_image;     // sim/payload/image.h
typedef struct ts_staging ts_staging; // sim/payload/staging.h

// It is only read, so phases and threads may share it.
typedef struct {
    const ts_samples *samples; // NULL for none
    const ts_image *image;     // NULL for the pattern everywhere
    bool no_staging;           // let the handshake overwrite initial data in the aperture
    bool dump;
    uint32_t dump_iteration; // one past the phase's last means its last
} ts_payload;

typedef struct {
    uint32_t samples_checked;
    const ts_image *dump;      // NULL unless it was asked for
    const ts_staging *staging; // NULL with no payload
    // Mismatching samples by what they have in common, the largest group first.
    uint32_t mismatch_group_count;
    const ts_cause *mismatch_groups;
} ts_payload_result;

// A line for each group, or "".
const char *ts_mismatch_groups_text(ts_arena *arena, const ts_payload_result *result);

// ts_replay, which also adds the payload's faults to the verdict. With a NULL payload it is just
// ts_replay. It is also an error if a sample lies outside the phase's tiles or iterations, or if a
// tile has no room for staging.
TS_API bool ts_payload_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                              const ts_rows *rows, const ts_replay_options *options,
                              const ts_payload *payload, ts_verdict *verdict,
                              ts_payload_result *result, ts_error *error);

#endif
