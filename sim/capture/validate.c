#include "sim/capture/builder.h"

#include "sim/base/limits.h"

#include <string.h>

void ts_suggest_machine(const ts_machine *machine, uint64_t tile_count, ts_error *error) {
    if (tile_count <= machine->tile_count) {
        return;
    }
    ts_error cause = *error;
    uint32_t each = machine->chips.tiles;
    uint64_t chips = each ? (tile_count + each - 1) / each : 0;
    if (!chips) {
        ts_error_set(error, "%s; give --machine a larger grid, or ipu21 with chips=N",
                     cause.message);
    } else if (chips <= TS_MAX_CHIPS) {
        ts_error_set(error, "%s; that takes --machine ipu21 with chips=%u or more", cause.message,
                     (uint32_t)chips);
    } else {
        ts_error_set(error, "%s; even --machine ipu21 with chips=%d has only %u tiles",
                     cause.message, TS_MAX_CHIPS, TS_MAX_CHIPS * each);
    }
}

static bool check_tile(const ts_machine *machine, const ts_phase *phase, const char *role,
                       uint32_t tile, ts_error *error) {
    if (tile < phase->tile_count) {
        return true;
    }
    ts_error_set(error, "%s tile %u is not in the capture, which has tiles 0 to %u", role, tile,
                 ts_real_tile_count(phase) - 1);
    ts_suggest_machine(machine, (uint64_t)tile + 1, error);
    return false;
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

static bool check_address_count(const ts_phase *phase, const ts_transfer *transfer,
                                ts_error *error) {
    if (!transfer->address_count) {
        return TS_FAIL(error, "there is no source address");
    }
    if (transfer->address_count != 1 && transfer->address_count != phase->iterations) {
        return TS_FAIL(error,
                       "there are %u source addresses, but the phase has %u iterations; give one "
                       "for each, or one for all",
                       transfer->address_count, phase->iterations);
    }
    return true;
}

static bool check_source(const ts_machine *machine, const ts_phase *phase,
                         const ts_transfer *transfer, ts_error *error) {
    if (!check_address_count(phase, transfer, error)) {
        return false;
    }
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        if (!check_span(machine, "source address", ts_source_address(phase, transfer, i),
                        transfer->words, error)) {
            return false;
        }
    }
    return check_tile(machine, phase, "source", transfer->source, error);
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
        if (!check_tile(machine, phase, "destination", to.tile, error) ||
            !check_span(machine, "destination", to.address, transfer->words, error) ||
            (to.tile == transfer->source && machine->elements_conflict &&
             !check_loopback(machine, phase, transfer, to.address, error))) {
            return false;
        }
    }
    return transfer->destination_count == 1 ||
           check_distinct(phase, destinations, transfer->destination_count, error);
}

static bool check_has_host(const ts_machine *machine, ts_error *error) {
    return machine->chips.count > 0 ||
           TS_FAIL(error, "%s has no host; only ipu21 takes the host's streams", machine->name);
}

// How far a stream has been used.
typedef struct {
    const char *use;   // "reads the host's input"
    uint32_t transfer; // the last that used it, or TS_NONE
    uint32_t offset;   // at which that one started
    uint64_t end;
} stream_cursor;

static bool advance(const ts_machine *machine, stream_cursor *stream, uint32_t transfer,
                    uint32_t offset, uint32_t words, ts_error *error) {
    uint64_t bytes = (uint64_t)words * TS_WORD_BYTES;
    if (offset % TS_WORD_BYTES) {
        return TS_FAIL(error, "it %s at offset %u (0x%x), which is not a multiple of %d",
                       stream->use, offset, offset, TS_WORD_BYTES);
    }
    if (bytes > machine->memory_bytes) {
        return TS_FAIL(error, "%u words are more than a tile's memory holds", words);
    }
    if (offset + bytes > UINT32_MAX) {
        return TS_FAIL(error, "it %s from offset %u (0x%x) on, but a stream ends before 4 GiB",
                       stream->use, offset, offset);
    }
    if (stream->transfer != TS_NONE && offset != stream->end) {
        return TS_FAIL(error,
                       "it %s at offset %u (0x%x), but the stream is at offset %u (0x%x), after "
                       "transfer %u at offset %u; each stream is used once and in order, with no "
                       "gaps",
                       stream->use, offset, offset, (uint32_t)stream->end, (uint32_t)stream->end,
                       stream->transfer, stream->offset);
    }
    *stream = (stream_cursor){stream->use, transfer, offset, offset + bytes};
    return true;
}

// Tiles are checked here too, since one past the capture's would later pass for a stream tile.
static bool check_host_ends(const ts_machine *machine, const ts_phase *phase, uint32_t index,
                            stream_cursor *output, ts_error *error) {
    const ts_transfer *transfer = &phase->transfers[index];
    bool from_host = transfer->source == TS_HOST;
    if (!(from_host ? check_has_host(machine, error)
                    : check_tile(machine, phase, "source", transfer->source, error))) {
        return false;
    }
    const ts_destination *destinations = ts_destinations(phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_destination to = destinations[i];
        if (to.tile != TS_HOST) {
            if (!check_tile(machine, phase, "destination", to.tile, error)) {
                return false;
            }
        } else if (from_host) {
            return TS_FAIL(error, "the host sends to itself; one end must be a tile");
        } else if (output->transfer == index) {
            return TS_FAIL(error, "the host is named twice, the second time at offset %u (0x%x)",
                           to.address, to.address);
        } else if (!check_has_host(machine, error) ||
                   !advance(machine, output, index, to.address, transfer->words, error)) {
            return false;
        }
    }
    return !from_host || check_address_count(phase, transfer, error);
}

bool ts_streams_validate(const ts_machine *machine, const ts_phase *phase, uint32_t *failed,
                         ts_error *error) {
    stream_cursor output = {.use = "writes the host's output", .transfer = TS_NONE};
    stream_cursor input = {.use = "reads the host's input", .transfer = TS_NONE};
    for (*failed = 0; *failed < phase->transfer_count; ++*failed) {
        if (!check_host_ends(machine, phase, *failed, &output, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < phase->iterations && (i == 0 || input.transfer != TS_NONE); i++) {
        for (*failed = 0; *failed < phase->transfer_count; ++*failed) {
            const ts_transfer *transfer = &phase->transfers[*failed];
            if (transfer->source == TS_HOST &&
                !advance(machine, &input, *failed, ts_source_address(phase, transfer, i),
                         transfer->words, error)) {
                return i > 0 && TS_FAIL_AT(error, "iteration %u", i);
            }
        }
    }
    return true;
}

static bool check_limit(const char *what, uint32_t count, uint32_t limit, ts_error *error) {
    return count <= limit ||
           TS_FAIL(error, "%u %s are more than the limit of %u", count, what, limit);
}

bool ts_phase_validate(const ts_machine *machine, const ts_phase *phase, ts_error *error) {
    if (!check_limit("tiles", ts_real_tile_count(phase), machine->tile_count, error)) {
        ts_suggest_machine(machine, ts_real_tile_count(phase), error);
        return TS_FAIL_AT(error, "phase %u", phase->number);
    }
    if ((phase->uses_host && !check_has_host(machine, error)) ||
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
