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

static const ts_rewrite *copy_rewrite(ts_arena *arena, const ts_rewrite *rewrite) {
    ts_rewrite *copy = TS_COPY(arena, ts_rewrite, rewrite, 1);
    copy->source_addresses = TS_COPY(arena, uint32_t, copy->source_addresses, copy->address_count);
    copy->destinations =
        TS_COPY(arena, ts_destination, copy->destinations, copy->destination_count);
    return copy;
}

const ts_piece *ts_pieces_copy(ts_arena *arena, const ts_piece *pieces, uint32_t count) {
    ts_piece *copies = TS_COPY(arena, ts_piece, pieces, count);
    for (ts_piece *piece = copies; piece < copies + count; piece++) {
        if (piece->receiver_count) {
            piece->receivers = TS_COPY(arena, uint32_t, piece->receivers, piece->receiver_count);
        }
        if (piece->route) {
            piece->route = TS_COPY(arena, char, piece->route, strlen(piece->route) + 1);
        }
        if (piece->rewrite) {
            piece->rewrite = copy_rewrite(arena, piece->rewrite);
        }
    }
    return copies;
}

bool ts_any_rewritten(const ts_piece *pieces, uint32_t count) {
    for (uint32_t p = 0; p < count; p++) {
        if (pieces[p].rewrite) {
            return true;
        }
    }
    return false;
}

// `tiles` has a bit for each tile.
static bool has_tile(const uint64_t *tiles, uint32_t tile) {
    return tiles[tile / 64] >> tile % 64 & 1;
}

static bool check_paired(const ts_phase *phase, const ts_piece *piece, const uint64_t *named,
                         ts_error *error) {
    uint32_t source = ts_piece_source(phase, piece);
    if (phase->unpairable) {
        return TS_FAIL(error, "this machine has no paired items");
    }
    if (piece->words % 2) {
        return TS_FAIL(error, "an odd number of words (%u) cannot be paired", piece->words);
    }
    if (ts_partner(source) >= phase->tile_count) {
        return TS_FAIL(error, "tile %u has no partner to send paired with", source);
    }
    for (uint32_t i = 0; i < ts_piece_address_count(phase, piece); i++) {
        uint32_t address = ts_piece_source_address(phase, piece, i);
        if (address % ts_item_bytes(TS_PAIRED)) {
            return TS_FAIL(error, "source 0x%x is not a multiple of 8, so it cannot be paired",
                           address);
        }
    }
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        ts_destination to = ts_piece_destination(phase, piece, i);
        if (!has_tile(named, ts_partner(to.tile))) {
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
    uint64_t named[TS_TILE_LIMIT / 64];
    memset(named, 0, TS_MIN(sizeof named, (phase->tile_count / 64 + 1) * sizeof *named));
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        if (piece->receiver_count && piece->receivers[i] >= transfer->destination_count) {
            return TS_FAIL(error, "receiver %u is not among its %u destinations",
                           piece->receivers[i], transfer->destination_count);
        }
        uint32_t tile = ts_piece_destination(phase, piece, i).tile;
        if (tile >= phase->tile_count) {
            return TS_FAIL(error, "tile %u is not in the capture", tile);
        }
        if (has_tile(named, tile)) {
            return TS_FAIL(error, "tile %u is named twice", tile);
        }
        named[tile / 64] |= 1ULL << tile % 64;
    }
    return piece->width == TS_ORDINARY || check_paired(phase, piece, named, error);
}

// Whether its addresses lie in memory is left to the scheduler, which knows the machine.
static bool check_rewrite(const ts_phase *phase, const ts_piece *piece, ts_error *error) {
    const ts_rewrite *rewrite = piece->rewrite;
    if (rewrite->source >= phase->tile_count) {
        return TS_FAIL(error, "tile %u is not in the capture", rewrite->source);
    }
    if (rewrite->address_count != 1 && rewrite->address_count != phase->iterations) {
        return TS_FAIL(error,
                       "there are %u source addresses; give one, or one for each of the phase's %u "
                       "iterations",
                       rewrite->address_count, phase->iterations);
    }
    return (rewrite->destination_count > 0 && piece->receiver_count == 0) ||
           TS_FAIL(error, "a rewritten piece must list its destinations, and no receivers");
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
    bool whole_and_ordinary =
        !piece->receiver_count && !piece->rewrite && piece->width == TS_ORDINARY;
    if (!check_extent(&phase->transfers[piece->transfer], piece, error) ||
        (piece->rewrite && !check_rewrite(phase, piece, error)) ||
        (!whole_and_ordinary && !check_receivers(phase, piece, error))) {
        return TS_FAIL_AT(error, "transfer %u", piece->transfer);
    }
    return true;
}
