// Files that stand for a capture without being one: traffic with no addresses, and other tools'
// problems and traces. Each is told by its content, and read whole.
#ifndef TS_SIM_CAPTURE_FOREIGN_H
#define TS_SIM_CAPTURE_FOREIGN_H

#include "sim/capture/reader.h"

typedef struct {
    // Judges by the input's start. The arena is used only for the time of the call.
    bool (*detect)(ts_arena *arena, const ts_input *input);
    // Gives all phases. If the input describes a machine and `options->described` is set, it puts
    // that machine there and reads for it. Errors name the file.
    bool (*load)(ts_arena *arena, const ts_machine *machine, ts_input *input,
                 const ts_read_options *options, ts_capture *capture, ts_error *error);
} ts_foreign_format;

// Only a packet network carries a tile's traffic to itself.
static inline bool ts_keeps_local_traffic(const ts_machine *machine,
                                          const ts_read_options *options) {
    return machine->fabric == TS_FABRIC_PACKET && !options->drops_local;
}

// In the order in which they are tried.
#define TS_FOREIGN_FORMATS(X) X(poseidon) X(wormhole) X(traffic)

#define X(name) extern const ts_foreign_format ts_format_##name;
TS_FOREIGN_FORMATS(X)
#undef X

#endif
