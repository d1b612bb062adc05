// What a schedule is made of.
#ifndef TS_SCHED_PIECE_H
#define TS_SCHED_PIECE_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// The ends of a piece that does not go the way its transfer does: it leaves from another place that
// holds the same words, or also serves the receivers of other transfers. Addresses are those of the
// piece's first word.
typedef struct {
    uint32_t source;        // tile
    uint32_t address_count; // 1, or one for each iteration
    const uint32_t *source_addresses;
    uint32_t destination_count;
    const ts_destination *destinations;
} ts_rewrite;

// A part of a transfer, sent in one go to some of its receivers.
typedef struct {
    uint32_t transfer;
    uint32_t offset, words; // both in words
    ts_width width;
    uint32_t start; // the cycle in which its first item leaves; to the placer, the earliest one
    // Indices among the transfer's destinations, or 0 and NULL for all of them.
    uint32_t receiver_count;
    const uint32_t *receivers;

    // Plugins may have been compiled without the members below, so theirs are never read.
    const char *route; // on a routed fabric, the output ports taken, such as "NEL"; or NULL
    // If set, `receivers` is not, and `transfer` and `offset` only say what the piece stands for.
    const ts_rewrite *rewrite;
    uint32_t period; // on a TDM network, the cycles from one of its packets to the next; or 0
} ts_piece;

// Which widths a scheduler may use.
typedef enum {
    TS_WIDTHS_CAPTURED,
    TS_WIDTHS_ORDINARY,
    TS_WIDTHS_PAIRED, // for every transfer that can be paired
    TS_WIDTHS_AUTO,   // the policy's choice
} ts_widths;

TS_API const char *ts_widths_name(ts_widths widths);
TS_API bool ts_widths_parse(const char *name, ts_widths *widths);

// The width that a whole transfer has under a setting. `auto` starts from the captured one.
TS_API ts_width ts_width_under(const ts_phase *phase, const ts_transfer *transfer,
                               ts_widths widths);

// Whether any whole transfer can be paired.
TS_API bool ts_anything_pairs(const ts_phase *phase);

// With all that they point to.
TS_API const ts_piece *ts_pieces_copy(ts_arena *arena, const ts_piece *pieces, uint32_t count);

bool ts_any_rewritten(const ts_piece *pieces, uint32_t count);

static inline uint32_t ts_piece_items(const ts_piece *piece) {
    return piece->width == TS_PAIRED ? piece->words / 2 : piece->words;
}

static inline uint32_t ts_piece_receiver_count(const ts_phase *phase, const ts_piece *piece) {
    if (piece->rewrite) {
        return piece->rewrite->destination_count;
    }
    return piece->receiver_count ? piece->receiver_count
                                 : phase->transfers[piece->transfer].destination_count;
}

static inline uint32_t ts_piece_source(const ts_phase *phase, const ts_piece *piece) {
    return piece->rewrite ? piece->rewrite->source : phase->transfers[piece->transfer].source;
}

static inline uint32_t ts_piece_address_count(const ts_phase *phase, const ts_piece *piece) {
    return piece->rewrite ? piece->rewrite->address_count
                          : phase->transfers[piece->transfer].address_count;
}

// Where the piece's first word is read.
static inline uint32_t ts_piece_source_address(const ts_phase *phase, const ts_piece *piece,
                                               uint32_t iteration) {
    if (piece->rewrite) {
        return piece->rewrite->source_addresses[piece->rewrite->address_count > 1 ? iteration : 0];
    }
    return ts_source_address(phase, &phase->transfers[piece->transfer], iteration) +
           piece->offset * TS_WORD_BYTES;
}

// Where the piece's first word goes on one of its receivers.
static inline ts_destination ts_piece_destination(const ts_phase *phase, const ts_piece *piece,
                                                  uint32_t receiver) {
    if (piece->rewrite) {
        return piece->rewrite->destinations[receiver];
    }
    const ts_destination *all = ts_destinations(phase, &phase->transfers[piece->transfer]);
    ts_destination to = all[piece->receiver_count ? piece->receivers[receiver] : receiver];
    return (ts_destination){to.tile, to.address + piece->offset * TS_WORD_BYTES};
}

#endif
