// Making a phase in memory, and checking one.
#ifndef TS_SIM_CAPTURE_BUILDER_H
#define TS_SIM_CAPTURE_BUILDER_H

#include "sim/base/vector.h"
#include "sim/capture/phase.h"

typedef struct {
    ts_arena *arena;
    uint32_t number, tile_count;
    TS_VECTOR(ts_transfer) transfers;
    TS_VECTOR(ts_destination) destinations;
    ts_indices source_addresses;
    TS_VECTOR(ts_stream_tile) stream_tiles; // see ts_phase_take_host
} ts_phase_builder;

TS_API ts_phase_builder ts_phase_begin(ts_arena *arena, uint32_t number, uint32_t tile_count);

// Starts a transfer. Its source addresses (one, or one for each iteration) and destinations follow.
TS_API void ts_phase_add_transfer(ts_phase_builder *builder, uint32_t source, uint32_t words,
                                  ts_width width);
TS_API void ts_phase_add_source_address(ts_phase_builder *builder, uint32_t address);
TS_API void ts_phase_add_destination(ts_phase_builder *builder, uint32_t tile, uint32_t address);

// All three at once, for an ordinary transfer. More addresses and destinations may follow.
TS_API void ts_phase_add_unicast(ts_phase_builder *builder, uint32_t source,
                                 uint32_t source_address, uint32_t words, uint32_t tile,
                                 uint32_t address);

// A source or a destination may be given as TS_HOST, with offsets for addresses. Call this after
// the last transfer: it checks that each stream is used once and in order, and puts stream tiles in
// the host's place. The error gives only the cause, and `failed` the transfer.
bool ts_phase_take_host(const ts_machine *machine, ts_phase_builder *builder, uint32_t *failed,
                        ts_error *error);

// The phase lives in the builder's arena. It is not checked.
TS_API ts_phase ts_phase_end(const ts_phase_builder *builder);

// The error reads "phase 3, transfer 812: destination 0x70002 is not a multiple of 4". A captured
// width is only a wish: a Paired64 transfer that cannot be paired is valid.
TS_API bool ts_phase_validate(const ts_machine *machine, const ts_phase *phase, ts_error *error);

// The same for one transfer. The error gives only the cause.
TS_API bool ts_transfer_validate(const ts_machine *machine, const ts_phase *phase,
                                 const ts_transfer *transfer, ts_error *error);

// The checks of ts_phase_take_host, on a phase that still names TS_HOST.
bool ts_streams_validate(const ts_machine *machine, const ts_phase *phase, uint32_t *failed,
                         ts_error *error);

// If the machine has fewer tiles than this, adds to an error how to get one that has enough.
void ts_suggest_machine(const ts_machine *machine, uint64_t tile_count, ts_error *error);

#endif
