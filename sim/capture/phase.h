// A phase of a capture: what the exchange must do.
#ifndef TS_SIM_CAPTURE_PHASE_H
#define TS_SIM_CAPTURE_PHASE_H

#include "isa/machine.h"

typedef struct {
    uint32_t tile, address;
} ts_destination;

typedef struct {
    uint32_t source; // logical tile
    uint32_t words;
    ts_width width;                                // as captured
    uint32_t first_address, address_count;         // in the phase; 1, or one for each iteration
    uint32_t first_destination, destination_count; // in the phase
} ts_transfer;

// The host's input and output streams are held as extra tiles after the capture's own, so that all
// which follows words through memory follows them through the host too. Each such *stream tile*
// holds a stretch of one stream, as iteration 0 has it. It has no row and no place on a chip.
typedef struct {
    bool output;
    uint32_t offset, bytes; // of the stretch, in its stream
    uint32_t address;       // at which the tile holds it
} ts_stream_tile;

// Names the host where a phase is built or written. No valid phase holds this number.
#define TS_HOST (TS_NONE - 1)

// Memory must end as if the transfers ran singly, in order. The engine and the schedulers take
// valid phases only, as the readers give them.
typedef struct {
    uint32_t number;
    uint32_t tile_count;
    uint32_t iterations; // at least 1
    uint32_t transfer_count, destination_count, address_count;
    const ts_transfer *transfers;
    const ts_destination *destinations; // transfer after transfer
    const uint32_t *source_addresses;
    bool tile_count_inferred; // the file did not state it, so it may be too low

    // Compiled plugins read the members above, so new ones go at the end.
    bool unpairable; // its machine has no paired items
    bool uses_host;
    // What a traffic list, a problem or a hardware trace says beyond the words. Otherwise NULL.
    const uint32_t *earliest;             // by transfer: the first cycle in which it may start
    const struct ts_packet_hint *packets; // by transfer
    const struct ts_channels *channels;   // of a slot-table problem
    const struct ts_recording *recording; // of a hardware trace
    uint64_t measured_cycles;             // of a hardware trace, or 0

    // With uses_host, the last so many of tile_count are stream tiles: the input's, then the
    // output's. Their number differs from phase to phase.
    uint32_t stream_tile_count;
    const ts_stream_tile *stream_tiles;
} ts_phase;

// How a traffic list wants a transfer sent on a packet network.
typedef struct ts_packet_hint {
    uint32_t flits;     // one packet of this length, or 0 to cut the transfer as usual
    int8_t positive[2]; // by axis: the way round a torus on a tie, 1 or 0; or -1 for either
} ts_packet_hint;

// The fabric that runs a phase. Even one chip needs steps of its own for the host.
static inline ts_fabric_kind ts_phase_fabric(const ts_machine *machine, const ts_phase *phase) {
    return phase->uses_host ? TS_FABRIC_CHIPS : machine->fabric;
}

// The capture's tile count: that of the phase without its stream tiles.
static inline uint32_t ts_real_tile_count(const ts_phase *phase) {
    return phase->tile_count - phase->stream_tile_count;
}

// NULL for any other tile.
static inline const ts_stream_tile *ts_stream_tile_at(const ts_phase *phase, uint32_t tile) {
    uint32_t index = tile - ts_real_tile_count(phase);
    return index < phase->stream_tile_count ? &phase->stream_tiles[index] : NULL;
}

// A place as a file names it: on a stream tile that is TS_HOST and an offset, and otherwise itself.
static inline ts_destination ts_named_place(const ts_phase *phase, uint32_t tile,
                                            uint32_t address) {
    const ts_stream_tile *stream = ts_stream_tile_at(phase, tile);
    return stream ? (ts_destination){TS_HOST, stream->offset + (address - stream->address)}
                  : (ts_destination){tile, address};
}

// Where the phase holds a byte of a stream. The tile is TS_NONE if the phase does not use it.
ts_destination ts_stream_place(const ts_phase *phase, bool output, uint32_t offset);

// The bytes of a stream that one iteration uses.
uint32_t ts_stream_bytes(const ts_phase *phase, bool output);

static inline const ts_destination *ts_destinations(const ts_phase *phase,
                                                    const ts_transfer *transfer) {
    return &phase->destinations[transfer->first_destination];
}

static inline uint32_t ts_source_address(const ts_phase *phase, const ts_transfer *transfer,
                                         uint32_t iteration) {
    return phase
        ->source_addresses[transfer->first_address + (transfer->address_count > 1 ? iteration : 0)];
}

// The elements that a transfer reads in any iteration.
ts_elements ts_source_elements(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer);

// Whether the source differs between iterations.
TS_API bool ts_transfer_moves(const ts_phase *phase, const ts_transfer *transfer);

// The sender's half of the question below, which leaves the receivers out.
TS_API bool ts_source_can_pair(const ts_phase *phase, const ts_transfer *transfer);

// Whether the whole transfer can go 64 bits at a time: an even length, addresses that are multiples
// of 8, whole pairs of receivers, and a partner for the sender.
TS_API bool ts_transfer_can_pair(const ts_phase *phase, const ts_transfer *transfer);

// Iterations times the sum of words times destinations.
TS_API uint64_t ts_phase_words(const ts_phase *phase);

#endif
