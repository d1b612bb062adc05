#include "sim/capture/builder.h"

#include "sim/base/limits.h"

#include <string.h>

static bool check_tile(const ts_phase *phase, const char *role, uint32_t tile, ts_error *error) {
    return tile < phase->tile_count ||
           TS_FAIL(error, "%s tile %u is not in the capture, which has tiles 0 to %u", role, tile,
                   phase->tile_count - 1);
}

static bool check_span(const ts_machine *machine, const char *role, uint32_t address,
                       uint32_t words, ts_error *error) {
    if (address % TS_WORD_BYTES) {
        return TS_FAIL(error, "%s 0x%x is not a multiple of %d", role, address, TS_WORD_BYTES);
    }
    if (!ts_in_memory(machine, address, (uint64_t)words * TS_WORD_BYTES)) {
        return TS_FAIL(error, "%s 0x%x with %u word%s does not lie in memory (0x%x to 0x%x)", role,
                       address, words, words == 1 ? "" : "s", ts_memory_start(machine),
                       ts_memory_end(machine));
    }
    return true;
}

static bool check_source(const ts_machine *machine, const ts_phase *phase,
                         const ts_transfer *transfer, ts_error *error) {
    if (!transfer->address_count) {
        return TS_FAIL(error, "there is no source address");
    }
    if (transfer->address_count != 1 && transfer->address_count != phase->iterations) {
        return TS_FAIL(error,
                       "there are %u source addresses, but the phase has %u iterations; give one "
                       "for each, or one for all",
                       transfer->address_count, phase->iterations);
    }
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        if (!check_span(machine, "source address", ts_source_address(phase, transfer, i),
                        transfer->words, error)) {
            return false;
        }
    }
    return check_tile(phase, "source", transfer->source, error);
}

static bool check_loopback(const ts_machine *machine, const ts_phase *phase,
                           const ts_transfer *transfer, uint32_t address, ts_error *error) {
    if (transfer->destination_count == 1) {
        return TS_FAIL(
            error, "tile %u sends only to itself; a loopback needs another destination beside it",
            transfer->source);
    }
    uint32_t bytes = transfer->words * TS_WORD_BYTES;
    ts_elements written = ts_element_set(machine, address, bytes);
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        uint32_t source = ts_source_address(phase, transfer, i);
        if (written & ts_element_set(machine, source, bytes)) {
            return TS_FAIL(error,
                           "tile %u sends to itself from 0x%x to 0x%x, which share a memory "
                           "element; a loopback must write other elements than it reads",
                           transfer->source, source, address);
        }
    }
    return true;
}

static bool check_distinct(const ts_phase *phase, const ts_destination *destinations,
                           uint32_t count, ts_error *error) {
    uint64_t named[TS_TILE_LIMIT / 64];
    memset(named, 0, TS_MIN(sizeof named, (phase->tile_count / 64 + 1) * sizeof *named));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tile = destinations[i].tile;
        if (named[tile / 64] >> tile % 64 & 1) {
            return TS_FAIL(error, "destination tile %u is named twice", tile);
        }
        named[tile / 64] |= 1ULL << tile % 64;
    }
    return true;
}

bool ts_transfer_validate(const ts_machine *machine, const ts_phase *phase,
                          const ts_transfer *transfer, ts_error *error) {
    if (!transfer->words) {
        return TS_FAIL(error, "words is 0; a transfer has at least one");
    }
    if (!transfer->destination_count) {
        return TS_FAIL(error, "there is no destination");
    }
    if (!check_source(machine, phase, transfer, error)) {
        return false;
    }
    const ts_destination *destinations = ts_destinations(phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_destination to = destinations[i];
        if (!check_tile(phase, "destination", to.tile, error) ||
            !check_span(machine, "destination", to.address, transfer->words, error) ||
            (to.tile == transfer->source && machine->elements_conflict &&
             !check_loopback(machine, phase, transfer, to.address, error))) {
            return false;
        }
    }
    return transfer->destination_count == 1 ||
           check_distinct(phase, destinations, transfer->destination_count, error);
}

static bool check_limit(const char *what, uint32_t count, uint32_t limit, ts_error *error) {
    return count <= limit ||
           TS_FAIL(error, "%u %s are more than the limit of %u", count, what, limit);
}

bool ts_phase_validate(const ts_machine *machine, const ts_phase *phase, ts_error *error) {
    if (!check_limit("tiles", phase->tile_count, machine->tile_count, error) ||
        !check_limit("transfers", phase->transfer_count, TS_MAX_TRANSFERS, error) ||
        !check_limit("destinations", phase->destination_count, TS_MAX_DESTINATIONS, error) ||
        !check_limit("iterations", phase->iterations, TS_MAX_ITERATIONS, error)) {
        return TS_FAIL_AT(error, "phase %u", phase->number);
    }
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        if (!ts_transfer_validate(machine, phase, &phase->transfers[i], error)) {
            return TS_FAIL_AT(error, "phase %u, transfer %u", phase->number, i);
        }
    }
    return true;
}
