#include "sim/fabric/ipu21/relocate.h"

#include "sim/base/random.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"
#include "sim/fabric/ipu21/receptions.h"
#include "sim/rows/walk.h"

// What a transfer reads in iteration 0. Places are keys: the tile above the address.
typedef struct {
    uint64_t start, end;
    uint64_t reach;  // the greatest end up to this source
    uint64_t motion; // a hash, equal for sources that move alike
    const ts_transfer *transfer;
} source;

typedef struct {
    ts_arena *arena;
    const ts_phase *phase;
    source *sources; // by start
    ts_receptions *receptions;
} relocator;

// The first item of an instruction that has an address.
typedef struct {
    uint32_t tile, cycle, address;
    ts_width width;
} item;

static uint64_t place_of(uint32_t tile, uint32_t address) {
    return (uint64_t)tile << 32 | address;
}

static int64_t shift_of(const ts_phase *phase, const ts_transfer *transfer, uint32_t iteration) {
    return (int64_t)ts_source_address(phase, transfer, iteration) -
           ts_source_address(phase, transfer, 0);
}

static uint64_t motion_of(const ts_phase *phase, const ts_transfer *transfer) {
    uint64_t motion = 0;
    for (uint32_t i = 1; i < transfer->address_count; i++) {
        int64_t shift = shift_of(phase, transfer, i);
        motion += shift ? ts_random_next(&(ts_random){place_of(i, (uint32_t)shift)}) : 0;
    }
    return motion;
}

static source *list_sources(ts_arena *arena, const ts_phase *phase) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, phase->transfer_count);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        order[i] = (ts_keyed){place_of(transfer->source, ts_source_address(phase, transfer, 0)), i};
    }
    ts_sort_keyed(arena, order, phase->transfer_count);
    source *sources = TS_NEW_RAW(arena, source, phase->transfer_count);
    uint64_t reach = 0;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[order[i].index];
        uint64_t end = order[i].key + (uint64_t)transfer->words * TS_WORD_BYTES;
        reach = TS_MAX(reach, end);
        sources[i] = (source){order[i].key, end, reach, motion_of(phase, transfer), transfer};
    }
    return sources;
}

static uint32_t count_sources_up_to(const relocator *work, uint64_t place) {
    uint32_t low = 0;
    for (uint32_t high = work->phase->transfer_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (work->sources[middle].start <= place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_delivered(const relocator *work, const source *from, item sent) {
    uint32_t offset = (uint32_t)(place_of(sent.tile, sent.address) - from->start);
    const ts_destination *destinations = ts_destinations(work->phase, from->transfer);
    for (uint32_t i = 0; i < from->transfer->destination_count; i++) {
        if (ts_received_at(work->receptions, sent.tile, sent.cycle, sent.width,
                           destinations[i].tile) == destinations[i].address + offset) {
            return true;
        }
    }
    return false;
}

// Of sources that overlap but move differently, the item belongs to the one whose destination
// receives it.
static const ts_transfer *transfer_read(const relocator *work, item sent) {
    uint64_t place = place_of(sent.tile, sent.address);
    const source *nearest = NULL;
    for (uint32_t i = count_sources_up_to(work, place);
         i-- > 0 && work->sources[i].reach > place;) {
        const source *other = &work->sources[i];
        if (other->end <= place) {
            continue;
        }
        if (!nearest) {
            nearest = other;
        } else if (other->motion != nearest->motion && is_delivered(work, other, sent)) {
            return other->transfer;
        }
    }
    return nearest ? nearest->transfer : NULL;
}

static bool fill_values(const ts_phase *phase, const ts_transfer *transfer, uint32_t word,
                        ts_width width, uint32_t *values, ts_error *error) {
    int64_t item_bytes = ts_item_bytes(width);
    int64_t first = (word & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
    for (uint32_t i = 0; i < phase->iterations; i++) {
        int64_t shift = shift_of(phase, transfer, i);
        int64_t field = first + shift / item_bytes;
        if (shift % item_bytes || field < 0 || field > TS_ADDRESS_FIELD >> TS_ADDRESS_SHIFT) {
            return TS_FAIL(error, "transfer %td reads 0x%x in iteration %u, which %s",
                           transfer - phase->transfers, ts_source_address(phase, transfer, i), i,
                           shift % item_bytes ? "is not aligned for a paired send"
                                              : "is out of the reach of the row's outgoing base");
        }
        values[i] = (word & ~(uint32_t)TS_ADDRESS_FIELD) | (uint32_t)field << TS_ADDRESS_SHIFT;
    }
    return true;
}

static bool relocate_row(const relocator *work, uint32_t tile, ts_row *row, ts_error *error) {
    TS_VECTOR(ts_patch) patches = {0};
    uint32_t base = ts_outgoing_base(row, 0);
    for (ts_walk walk = {.row = row}; ts_walk_next(&walk);) {
        ts_instruction instruction = walk.instruction;
        uint32_t at = walk.word;
        if (instruction.op == TS_OP_BASE_MOVING || instruction.op == TS_OP_BASE_ZERO) {
            base = instruction.op == TS_OP_BASE_ZERO ? 0 : ts_outgoing_base(row, 0);
        }
        if ((instruction.op != TS_OP_SEND && instruction.op != TS_OP_SENDPICP) ||
            !(instruction.sctl & TS_SCTL_DIRECTIONS)) {
            continue;
        }
        ts_width width = instruction.sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY;
        item sent = {tile, (uint32_t)walk.cycle, base + instruction.address * ts_item_bytes(width),
                     width};
        const ts_transfer *transfer = transfer_read(work, sent);
        if (transfer && ts_transfer_moves(work->phase, transfer)) {
            uint32_t *values = TS_NEW_RAW(work->arena, uint32_t, work->phase->iterations);
            if (!fill_values(work->phase, transfer, row->words[at], width, values, error)) {
                return TS_FAIL_AT(error, "phase %u, tile %u: cannot relocate word %u",
                                  work->phase->number, tile, at);
            }
            *TS_PUSH(work->arena, &patches) = (ts_patch){at, work->phase->iterations, values};
        }
    }
    row->patches = patches.items;
    row->patch_count = patches.count;
    return true;
}

bool ts_rows_relocate(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      ts_rows *rows, ts_error *error) {
    if (phase->iterations == 1) {
        return true;
    }
    ts_arena *scratch = ts_arena_child(arena);
    relocator work = {arena, phase, list_sources(scratch, phase),
                      ts_receptions_new(scratch, machine, rows)};
    bool relocated = true;
    for (uint32_t tile = 0; relocated && tile < rows->tile_count; tile++) {
        ts_row *row = &rows->tiles[tile];
        if (!row->patch_count && row->outgoing_base_count <= 1) {
            relocated = relocate_row(&work, tile, row, error);
        }
    }
    ts_arena_free(scratch);
    return relocated;
}
