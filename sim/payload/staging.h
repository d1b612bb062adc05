// Start-up: the host loads memory, its handshake overwrites the aperture, a supervisor copy puts
// back what belongs there, and then comes the barrier. So data for the aperture is loaded
// elsewhere.
#ifndef TS_SIM_PAYLOAD_STAGING_H
#define TS_SIM_PAYLOAD_STAGING_H

#include "sim/capture/phase.h"
#include "sim/payload/image.h"

// Bytes that are loaded at `staging_address`, in the part of region 1 that the loader can fill,
// and copied to `address`.
typedef struct {
    uint32_t tile, address, size, staging_address;
} ts_staged;

// Sorted by tile and address. A tile's copies lie side by side in one hole.
typedef struct ts_staging {
    uint32_t phase;
    uint32_t count;
    const ts_staged *copies;
} ts_staging;

// Stages the bytes in the aperture that the image (which may be NULL) gives, or that a transfer
// reads in any iteration. Fails if a tile has no hole that no transfer or fragment touches. A
// machine with no aperture stages nothing.
TS_API bool ts_staging_plan(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                            const ts_image *image, ts_staging *staging, ts_error *error);

// A file is the header, and then the lines of any number of phases.
TS_API void ts_staging_write_header(ts_output *output);
TS_API void ts_staging_write(ts_output *output, const ts_staging *staging);

#endif
