// Memory at the barrier: after the load, the handshake and the supervisor's copy.
#ifndef TS_SIM_PAYLOAD_STARTUP_H
#define TS_SIM_PAYLOAD_STARTUP_H

#include "sim/payload/staging.h"

// What the handshake leaves in the aperture is not known, nor what a bad address reads as. Every
// such byte is taken to be this.
enum {
    TS_JUNK_BYTE = 0xa5
};

typedef struct {
    const ts_machine *machine;
    const ts_image *image;     // NULL for the pattern everywhere
    const ts_staging *staging; // with no copies, everything is loaded in place
} ts_startup;

// The origin may lie outside memory, in whole or in part.
void ts_startup_bytes(const ts_startup *startup, ts_origin from, uint32_t size, uint8_t *bytes);
uint32_t ts_startup_word(const ts_startup *startup, ts_origin from);

#endif
