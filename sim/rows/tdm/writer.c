#include "sim/rows/tdm/writer.h"

#include "sim/base/vector.h"

#include <string.h>

typedef struct {
    ts_indices words;
    TS_VECTOR(ts_patch) patches;
} draft;

struct ts_tdm_writer {
    ts_arena *arena, *scratch;
    const ts_machine *machine;
    const ts_phase *phase;
    uint32_t period;
    draft *drafts; // by tile
    // The present channel's, and its packets that are not yet encoded since more may follow them.
    draft *row;
    uint32_t phits, waited;
    uint32_t slot, count;
    const char *route;
};

static uint32_t *append(ts_tdm_writer *writer, uint32_t count) {
    ts_indices *words = &writer->row->words;
    TS_RESERVE(writer->scratch, words, (size_t)words->count + count);
    words->count += count;
    return &words->items[words->count - count];
}

static void turn_to(ts_tdm_writer *writer, uint32_t tile) {
    writer->row = &writer->drafts[tile];
    if (writer->row->words.count == 0) {
        *append(writer, 1) = ts_tdm_word(TS_TDM_PERIOD, writer->period);
    }
}

static void flush_packets(ts_tdm_writer *writer) {
    while (writer->count > 0) {
        uint32_t count = TS_MIN(writer->count, TS_TDM_MAX_BURST);
        uint32_t size = ts_tdm_packets_size((uint32_t)strlen(writer->route) - 1);
        ts_tdm_encode_packets(writer->slot, count, writer->route, append(writer, size));
        writer->slot += count * writer->phits;
        writer->count -= count;
    }
}

ts_tdm_writer *ts_tdm_writer_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                 uint32_t period) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_tdm_writer *writer = TS_NEW(scratch, ts_tdm_writer, 1);
    *writer = (ts_tdm_writer){
        .arena = arena,
        .scratch = scratch,
        .machine = machine,
        .phase = phase,
        .period = TS_MAX(period, 1),
        .drafts = TS_NEW(scratch, draft, machine->tile_count),
    };
    return writer;
}

void ts_tdm_write_channel(ts_tdm_writer *writer, uint32_t source, uint32_t tile, uint32_t phits) {
    flush_packets(writer);
    turn_to(writer, source);
    writer->phits = phits;
    writer->waited = 0;
    *append(writer, 1) = ts_tdm_word(TS_TDM_CHANNEL, phits << 16 | tile);
}

void ts_tdm_write_packets(ts_tdm_writer *writer, uint32_t slot, uint32_t count, const char *route) {
    if (writer->count == 0 || slot != writer->slot + writer->count * writer->phits ||
        strcmp(route, writer->route) != 0) {
        flush_packets(writer);
        writer->slot = slot;
    }
    writer->count += count;
    writer->route = route;
}

void ts_tdm_write_piece(ts_tdm_writer *writer, ts_tdm_leg leg, uint32_t earliest_period) {
    const ts_phase *phase = writer->phase;
    const ts_transfer *transfer = &phase->transfers[leg.transfer];
    uint32_t skipped = leg.offset * TS_WORD_BYTES;
    flush_packets(writer);
    if (earliest_period > writer->waited) {
        writer->waited = earliest_period;
        *append(writer, 1) = ts_tdm_word(TS_TDM_WAIT, earliest_period);
    }
    uint32_t *words = append(writer, TS_TDM_PIECE_SIZE);
    words[0] = ts_tdm_word(TS_TDM_PIECE, leg.words);
    words[1] = ts_source_address(phase, transfer, 0) + skipped;
    words[2] = ts_tdm_leg_end(phase, leg).address;
    if (ts_transfer_moves(phase, transfer)) {
        uint32_t *values = TS_NEW_RAW(writer->arena, uint32_t, phase->iterations);
        for (uint32_t i = 0; i < phase->iterations; i++) {
            values[i] = ts_source_address(phase, transfer, i) + skipped;
        }
        *TS_PUSH(writer->scratch, &writer->row->patches) =
            (ts_patch){writer->row->words.count - 2, phase->iterations, values};
    }
}

ts_rows ts_tdm_writer_end(ts_tdm_writer *writer) {
    flush_packets(writer);
    ts_arena *arena = writer->arena;
    ts_rows rows = {.phase = writer->phase->number, .tile_count = writer->machine->tile_count};
    while (rows.tile_count > writer->phase->tile_count &&
           writer->drafts[rows.tile_count - 1].words.count == 0) {
        rows.tile_count--;
    }
    rows.tiles = TS_NEW(arena, ts_row, rows.tile_count);
    for (uint32_t tile = 0; tile < rows.tile_count; tile++) {
        const draft *row = &writer->drafts[tile];
        if (row->words.count > 0) {
            rows.tiles[tile] = (ts_row){
                .listed = true,
                .word_count = row->words.count,
                .patch_count = row->patches.count,
                .words = TS_COPY(arena, uint32_t, row->words.items, row->words.count),
                .patches = TS_COPY(arena, ts_patch, row->patches.items, row->patches.count),
            };
        }
    }
    ts_arena_free(writer->scratch);
    return rows;
}
