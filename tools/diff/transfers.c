// Compares what two phases of captures must do.
#include "tools/diff/diff.h"

#include "sim/base/random.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"

#include <string.h>

enum {
    LISTED = 4 // addresses or receivers of a transfer
};

static uint64_t mixed(uint64_t hash, uint64_t value) {
    return ts_random_next(&(ts_random){hash ^ value});
}

// Of all that a transfer says, however its file spells it.
static uint64_t transfer_fingerprint(const ts_phase *phase, uint32_t index) {
    const ts_transfer *transfer = &phase->transfers[index];
    uint64_t hash = mixed(mixed(mixed(0, transfer->source), transfer->words), transfer->width);
    uint32_t addresses = ts_transfer_moves(phase, transfer) ? transfer->address_count : 1;
    for (uint32_t i = 0; i < addresses; i++) {
        hash = mixed(hash, ts_source_address(phase, transfer, i));
    }
    const ts_destination *destinations = ts_destinations(phase, transfer);
    hash = mixed(hash, transfer->destination_count);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        hash = mixed(hash, (uint64_t)destinations[i].tile << 32 | destinations[i].address);
    }
    hash = mixed(hash, phase->earliest ? phase->earliest[index] : 0);
    const ts_packet_hint *hint = phase->packets ? &phase->packets[index] : NULL;
    return hint == NULL ? hash
                        : mixed(mixed(mixed(hash, hint->flits), (uint8_t)hint->positive[0]),
                                (uint8_t)hint->positive[1]);
}

uint64_t diff_phase_fingerprint(const ts_phase *phase) {
    uint64_t hash = mixed(0, phase->iterations);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        hash = mixed(hash, transfer_fingerprint(phase, i));
    }
    return hash;
}

static void append_place(ts_string_builder *text, const ts_phase *phase, uint32_t tile,
                         uint32_t address) {
    ts_destination place = ts_named_place(phase, tile, address);
    if (place.tile == TS_HOST) {
        ts_append(text, "the host at 0x%x", place.address);
    } else {
        ts_append(text, "tile %u at 0x%x", place.tile, place.address);
    }
}

// The first receiver, and then the first iteration, in which a transfer differs from its namesake.
static void find_difference(const ts_phase *const *phases, uint32_t index, uint32_t *receiver,
                            uint32_t *iteration) {
    const ts_transfer *a = &phases[0]->transfers[index];
    const ts_transfer *b = &phases[1]->transfers[index];
    uint32_t receivers = TS_MIN(a->destination_count, b->destination_count);
    while (*receiver < receivers &&
           memcmp(&ts_destinations(phases[0], a)[*receiver],
                  &ts_destinations(phases[1], b)[*receiver], sizeof(ts_destination)) == 0) {
        ++*receiver;
    }
    uint32_t iterations = TS_MIN(phases[0]->iterations, phases[1]->iterations);
    while (*iteration < iterations && ts_source_address(phases[0], a, *iteration) ==
                                          ts_source_address(phases[1], b, *iteration)) {
        ++*iteration;
    }
    bool same_receivers = *receiver == TS_MAX(a->destination_count, b->destination_count);
    *receiver = same_receivers || *receiver < LISTED ? 0 : *receiver - 1;
    *iteration = *iteration < iterations ? *iteration : 0;
}

static const char *transfer_text(ts_arena *arena, const ts_phase *phase, uint32_t index,
                                 uint32_t first_receiver, uint32_t iteration) {
    if (index >= phase->transfer_count) {
        return "none";
    }
    const ts_transfer *transfer = &phase->transfers[index];
    ts_string_builder text = {.arena = arena};
    ts_append(&text, "%s word%s%s from ", TS_THOUSANDS(transfer->words), ts_plural(transfer->words),
              transfer->width == TS_PAIRED ? ", paired," : "");
    append_place(&text, phase, transfer->source, ts_source_address(phase, transfer, iteration));
    ts_append(&text, " to %s", first_receiver > 0 ? "..., " : "");
    uint32_t end = TS_MIN(transfer->destination_count, first_receiver + LISTED);
    for (uint32_t i = first_receiver; i < end; i++) {
        const ts_destination *to = &ts_destinations(phase, transfer)[i];
        ts_append(&text, "%s", i > first_receiver ? ", " : "");
        append_place(&text, phase, to->tile, to->address);
    }
    if (end < transfer->destination_count) {
        ts_append(&text, " and %u more", transfer->destination_count - end);
    }
    if (phase->earliest && phase->earliest[index] > 0) {
        ts_append(&text, ", from cycle %u on", phase->earliest[index]);
    }
    if (phase->packets && phase->packets[index].flits > 0) {
        ts_append(&text, ", as %u flits", phase->packets[index].flits);
    }
    return ts_built(&text);
}

static void add_place(ts_arena *arena, diff_pair *pair, const ts_phase *const *phases,
                      uint32_t index) {
    uint32_t receiver = 0;
    uint32_t iteration = 0;
    if (index < phases[0]->transfer_count && index < phases[1]->transfer_count) {
        find_difference(phases, index, &receiver, &iteration);
    }
    *TS_PUSH(arena, &pair->places) =
        (diff_place){TS_NONE,
                     index,
                     iteration > 0 ? iteration : TS_NONE,
                     {TS_NONE, TS_NONE},
                     {transfer_text(arena, phases[0], index, receiver, iteration),
                      transfer_text(arena, phases[1], index, receiver, iteration)}};
}

static void append_change(ts_string_builder *text, const char *what, uint64_t a, uint64_t b) {
    if (a != b) {
        ts_append(text, "%s%s %s -> %s", *ts_built(text) ? "; " : "", what, TS_THOUSANDS(a),
                  TS_THOUSANDS(b));
    }
}

static bool same_transfer(const ts_phase *const *phases, uint32_t a, uint32_t b) {
    return transfer_fingerprint(phases[0], a) == transfer_fingerprint(phases[1], b);
}

void diff_compare_transfers(ts_arena *arena, diff_pair *pair) {
    const ts_phase *phases[] = {pair->items[0]->phase, pair->items[1]->phase};
    const uint32_t counts[] = {phases[0]->transfer_count, phases[1]->transfer_count};
    ts_string_builder summary = {.arena = arena};
    uint32_t first = TS_NONE;
    uint32_t differing = 0;
    for (uint32_t i = 0; i < TS_MAX(counts[0], counts[1]); i++) {
        if (i >= counts[0] || i >= counts[1] || !same_transfer(phases, i, i)) {
            first = TS_MIN(first, i);
            differing++;
        }
    }
    // Where transfers came or went, those after them have other numbers, and no count is of use.
    if (differing > 0 && counts[0] == counts[1]) {
        ts_append(&summary, "%s of %s transfer%s changed", TS_THOUSANDS(differing),
                  TS_THOUSANDS(counts[0]), ts_plural(counts[0]));
    }
    append_change(&summary, "transfers", counts[0], counts[1]);
    append_change(&summary, "iterations", phases[0]->iterations, phases[1]->iterations);
    append_change(&summary, "payload bytes", pair->items[0]->figures[DIFF_PAYLOAD_BYTES],
                  pair->items[1]->figures[DIFF_PAYLOAD_BYTES]);
    append_change(&summary, "measured cycles", phases[0]->measured_cycles,
                  phases[1]->measured_cycles);
    if (!phases[0]->tile_count_inferred && !phases[1]->tile_count_inferred) {
        append_change(&summary, "tiles", ts_real_tile_count(phases[0]),
                      ts_real_tile_count(phases[1]));
    }
    pair->summary = ts_built(&summary);
    if (first != TS_NONE) {
        add_place(arena, pair, phases, first);
    }
}
