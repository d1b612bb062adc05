#include "sched/piece.h"

#include "sched/schedule.h"
#include "sim/base/limits.h"
#include "sim/base/vector.h"

#include <string.h>

static const char *const widths_names[] = {
    [TS_WIDTHS_CAPTURED] = "captured",
    [TS_WIDTHS_ORDINARY] = "ordinary",
    [TS_WIDTHS_PAIRED] = "paired",
    [TS_WIDTHS_AUTO] = "auto",
};

const char *ts_widths_name(ts_widths widths) {
    return widths_names[widths];
}

bool ts_widths_parse(const char *name, ts_widths *widths) {
    for (size_t i = 0; i < TS_COUNT(widths_names); i++) {
        if (strcmp(name, widths_names[i]) == 0) {
            *widths = (ts_widths)i;
            return true;
        }
    }
    return false;
}

ts_width ts_width_under(const ts_phase *phase, const ts_transfer *transfer, ts_widths widths) {
    bool wanted = widths == TS_WIDTHS_PAIRED ||
                  (widths != TS_WIDTHS_ORDINARY && transfer->width == TS_PAIRED);
    return wanted && ts_transfer_can_pair(phase, transfer) ? TS_PAIRED : TS_ORDINARY;
}

bool ts_anything_pairs(const ts_phase *phase) {
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        if (ts_transfer_can_pair(phase, &phase->transfers[t])) {
            return true;
        }
    }
    return false;
}

const ts_piece *ts_pieces_copy(ts_arena *arena, const ts_piece *pieces, uint32_t count) {
    ts_piece *copies = TS_COPY(arena, ts_piece, pieces, count);
    for (ts_piece *piece = copies; piece < copies + count; piece++) {
        if (piece->receiver_count) {
            piece->receivers = TS_COPY(arena, uint32_t, piece->receivers, piece->receiver_count);
        }
    }
    return copies;
}

static bool check_paired(const ts_phase *phase, const ts_piece *piece, const bool *named,
                         ts_error *error) {
    const ts_transfer *transfer = &phase->transfers[piece->transfer];
    uint32_t skipped = piece->offset * TS_WORD_BYTES;
    if (piece->words % 2) {
        return TS_FAIL(error, "an odd number of words (%u) cannot be paired", piece->words);
    }
    if (ts_partner(transfer->source) >= phase->tile_count) {
        return TS_FAIL(error, "tile %u has no partner to send paired with", transfer->source);
    }
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        uint32_t address = ts_source_address(phase, transfer, i) + skipped;
        if (address % ts_item_bytes(TS_PAIRED)) {
            return TS_FAIL(error, "source 0x%x is not a multiple of 8, so it cannot be paired",
                           address);
        }
    }
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        ts_destination to = ts_piece_destination(phase, piece, i);
        if (!named[ts_partner(to.tile)]) {
            return TS_FAIL(error, "tile %u cannot receive paired without its partner", to.tile);
        }
        if (to.address % ts_item_bytes(TS_PAIRED)) {
            return TS_FAIL(error, "destination 0x%x is not a multiple of 8, so it cannot be paired",
                           to.address);
        }
    }
    return true;
}

static bool check_receivers(const ts_phase *phase, const ts_piece *piece, ts_error *error) {
    const ts_transfer *transfer = &phase->transfers[piece->transfer];
    if (piece->receiver_count && !piece->receivers) {
        return TS_FAIL(error, "the piece counts receivers but lists none");
    }
    bool named[TS_MAX_TILES] = {0};
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        if (piece->receiver_count && piece->receivers[i] >= transfer->destination_count) {
            return TS_FAIL(error, "receiver %u is not among its %u destinations",
                           piece->receivers[i], transfer->destination_count);
        }
        uint32_t tile = ts_piece_destination(phase, piece, i).tile;
        if (named[tile]) {
            return TS_FAIL(error, "tile %u is named twice", tile);
        }
        named[tile] = true;
    }
    return piece->width == TS_ORDINARY || check_paired(phase, piece, named, error);
}

static bool check_extent(const ts_transfer *transfer, const ts_piece *piece, ts_error *error) {
    if (piece->words == 0) {
        return TS_FAIL(error, "a piece needs at least one word");
    }
    if ((uint64_t)piece->offset + piece->words > transfer->words) {
        return TS_FAIL(error, "%u words from offset %u pass its end at %u words", piece->words,
                       piece->offset, transfer->words);
    }
    if (piece->width != TS_ORDINARY && piece->width != TS_PAIRED) {
        return TS_FAIL(error, "%d is not a width", (int)piece->width);
    }
    if (piece->start > TS_MAX_CYCLES) {
        return TS_FAIL(error, "start %u is past the limit of %d cycles", piece->start,
                       TS_MAX_CYCLES);
    }
    return true;
}

bool ts_piece_check(const ts_phase *phase, const ts_piece *piece, ts_error *error) {
    if (piece->transfer >= phase->transfer_count) {
        return TS_FAIL(error, "there is no transfer %u: phase %u has %u", piece->transfer,
                       phase->number, phase->transfer_count);
    }
    bool whole_and_ordinary = piece->receiver_count == 0 && piece->width == TS_ORDINARY;
    if (!check_extent(&phase->transfers[piece->transfer], piece, error) ||
        (!whole_and_ordinary && !check_receivers(phase, piece, error))) {
        return TS_FAIL_AT(error, "transfer %u", piece->transfer);
    }
    return true;
}
