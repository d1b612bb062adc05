// Rows as they are stored and patched, before the barrier releases them.
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"
#include "sim/rows/walk.h"

static void check_bad_patch(ts_engine *engine, uint32_t tile, const ts_row *row) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    uint32_t *patchable = TS_NEW(scratch, uint32_t, row->word_count);
    for (ts_walk walk = {.row = row}; ts_walk_next(&walk);) {
        if (walk.instruction.op == TS_OP_SEND || walk.instruction.op == TS_OP_SENDPICP) {
            patchable[walk.word] = TS_ADDRESS_FIELD;
        }
    }
    for (const ts_patch *patch = row->patches; patch < row->patches + row->patch_count; patch++) {
        uint32_t original = row->words[patch->word];
        for (uint32_t i = 0; i < patch->value_count; i++) {
            if ((patch->values[i] ^ original) & ~patchable[patch->word]) {
                ts_place place = {patch->value_count > 1 ? i : TS_NONE, tile, TS_NONE};
                ts_fault *fault = ts_report(
                    &engine->judge->log, TS_RULE_BAD_PATCH, place,
                    "word %u is patched from %08x to %08x, but only a send's address may change",
                    patch->word, original, patch->values[i]);
                ts_blame_word(fault, patch->word);
            }
        }
    }
    ts_arena_free(scratch);
}

// For each tile, the elements that the phase's transfers read or write in any iteration.
static ts_elements *touched_elements(const ts_engine *engine) {
    const ts_phase *phase = engine->phase;
    ts_elements *touched = TS_NEW(engine->arena, ts_elements, engine->tile_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t bytes = TS_WORD_BYTES * transfer->words;
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            touched[transfer->source] |=
                ts_element_set(engine->machine, ts_source_address(phase, transfer, i), bytes);
        }
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            ts_destination to = ts_destinations(phase, transfer)[i];
            touched[to.tile] |= ts_element_set(engine->machine, to.address, bytes);
        }
    }
    return touched;
}

// Why a row cannot lie at its address, or NULL.
static const char *misplacement(const ts_machine *machine, uint32_t address, uint64_t bytes,
                                ts_elements touched) {
    if (address % TS_ROW_ALIGNMENT) {
        return "do not start at a multiple of 8";
    }
    if (address < machine->regions[0].start || address + bytes > machine->regions[0].end) {
        return "are not all in region 0";
    }
    if (address < machine->aperture_end && address + bytes > machine->aperture_start) {
        return "reach into the host aperture";
    }
    if (ts_element_set(machine, address, (uint32_t)bytes) & touched) {
        return "share an element with the phase's transfers";
    }
    return NULL;
}

static void check_row_storage(ts_engine *engine, uint32_t tile, const ts_row *row,
                              ts_elements touched) {
    const ts_region *region = &engine->machine->regions[0];
    uint64_t bytes = (uint64_t)TS_WORD_BYTES * row->word_count + TS_FETCH_LOOKAHEAD;
    const char *cause = NULL;
    if (bytes > region->end - region->start) {
        cause = "are larger than region 0";
    } else if (row->has_address) {
        cause = misplacement(engine->machine, row->address, bytes, touched);
    }
    if (cause) {
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_ROW_STORAGE, ts_always(tile, TS_NONE),
                      "the row's %u words and %d bytes of fetch look-ahead %s", row->word_count,
                      TS_FETCH_LOOKAHEAD, cause);
        ts_blame_memory(fault, row->has_address ? row->address : TS_NONE, row->word_count);
    }
}

void ts_check_storage(ts_engine *engine) {
    const ts_elements *touched = NULL;
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        const ts_row *row = ts_row_of(engine, tile);
        if (!row->listed) {
            continue;
        }
        if (row->patch_count) {
            check_bad_patch(engine, tile, row);
        }
        if (row->has_address && !touched) {
            touched = touched_elements(engine);
        }
        check_row_storage(engine, tile, row, touched ? touched[tile] : 0);
    }
}
