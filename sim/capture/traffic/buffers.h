// Giving flows addresses. Each has a buffer of its own at both ends, so none depends on another.
#ifndef TS_SIM_CAPTURE_TRAFFIC_BUFFERS_H
#define TS_SIM_CAPTURE_TRAFFIC_BUFFERS_H

#include "sim/capture/traffic/traffic.h"

// The words that a tile's buffers may take in all. They lie above the host aperture, and below the
// end of what the loader can fill.
uint32_t ts_buffer_words(const ts_machine *machine);

// The same, less the gap that keeps a tile's sends and receives in different memory elements.
uint32_t ts_spaced_buffer_words(const ts_machine *machine);

typedef struct ts_buffer_layout ts_buffer_layout;

// One layout serves any number of phases. The phases live in the arena.
ts_buffer_layout *ts_buffer_layout_new(ts_arena *arena, const ts_machine *machine,
                                       const ts_flows *traffic);

// Flow k becomes transfer k. What a tile sends and receives must not exceed ts_buffer_words.
ts_phase ts_buffer_layout_phase(ts_buffer_layout *layout, uint32_t number, const ts_flow *flows,
                                uint32_t count);

#endif
