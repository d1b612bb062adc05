// Cuts the rows into their sections, and reads the lists in them.
#include "isa/ipu21/instruction.h"
#include "sim/base/sort.h"
#include "sim/fabric/chips/engine.h"
#include "sim/fabric/ipu21/engine.h"

static bool is_idle(const ts_row *row) {
    ts_instruction only;
    return !row->listed || (row->word_count == 1 && !row->patch_count &&
                            ts_decode(row->words, 1, &only) && only.op == TS_OP_RETURN);
}

// A whole row is stored as one IPU21's is. Its patches are checked section by section.
static void check_storage(ts_chips_engine *engine) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    ts_rows unpatched = *engine->simulation->rows;
    unpatched.tiles = TS_COPY(scratch, ts_row, unpatched.tiles, unpatched.tile_count);
    for (uint32_t tile = 0; tile < unpatched.tile_count; tile++) {
        unpatched.tiles[tile].patch_count = 0;
    }
    ts_check_storage(&(ts_engine){.arena = scratch,
                                  .machine = engine->machine,
                                  .phase = engine->judge->phase,
                                  .rows = &unpatched,
                                  .tile_count = engine->judge->tile_count,
                                  .judge = engine->judge});
    ts_arena_free(scratch);
}

static void add_patches(ts_chips_engine *engine, const ts_row *row) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, row->patch_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        order[i] = (ts_keyed){row->patches[i].word, i};
    }
    ts_sort_keyed(scratch, order, row->patch_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        *TS_PUSH(engine->arena, &engine->patches) = row->patches[order[i].index];
    }
    ts_arena_free(scratch);
}

// Patches within an exchange are left to the IPU21's rule. The others may change only a word that
// says where a tile reads.
static void check_bad_patch(ts_chips_engine *engine, const ts_row *row,
                            const ts_tile_section *own) {
    const ts_section *section = &own->section;
    uint32_t word = section->first; // of the entry that the patch lies in, or of the last
    ts_entry entry = {0};
    for (uint32_t i = own->first_patch; i < own->end_patch; i++) {
        const ts_patch *patch = &engine->patches.items[i];
        bool allowed = false;
        if (section->kind == TS_STEP_EXCHANGE) {
            allowed = patch->word < section->end &&
                      patch->word + (section->bases == TS_BASES_IN_HEADER) >= section->first;
        } else {
            uint32_t size = 0;
            while ((size = ts_entry_decode(&row->words[word], section->end - word, section->kind,
                                           &entry)) &&
                   word + size <= patch->word) {
                word += size;
            }
            allowed = size && patch->word == word + TS_ENTRY_ADDRESS &&
                      (entry.op == TS_ENTRY_SEND || entry.op == TS_ENTRY_STORE);
        }
        if (!allowed) {
            ts_chips_report(engine, TS_RULE_BAD_PATCH, own->tile, patch->word,
                            "word %u is patched, but only an address that is read may change",
                            patch->word);
        }
    }
}

static void add_sections(ts_chips_engine *engine, uint32_t tile, const ts_row *row) {
    ts_tile_section own = {.tile = tile, .end_patch = engine->patches.count};
    if (row->patch_count) {
        add_patches(engine, row);
    }
    uint32_t at = 0;
    uint32_t least_step = 0;
    do {
        if (!ts_section_decode(row->words, row->word_count, at, &own.section)) {
            ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, tile, at,
                            "word %u starts no section that fits in the row", at);
            return;
        }
        if (own.section.step < least_step) {
            ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, tile, at,
                            "a section for step %u follows one for step %u", own.section.step,
                            least_step - 1);
            return;
        }
        least_step = own.section.step + 1;
        at = ts_section_next(&own.section);
        own.first_patch = own.end_patch;
        while (own.end_patch < engine->patches.count &&
               engine->patches.items[own.end_patch].word < at) {
            own.end_patch++;
        }
        check_bad_patch(engine, row, &own);
        *TS_PUSH(engine->arena, &engine->sections) = own;
    } while (at < row->word_count);
}

// The first tile with a section for a step says what kind it is. Sections that differ are dropped.
static void sort_by_step(ts_chips_engine *engine) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    uint32_t count = engine->sections.count;
    const ts_tile_section *found = TS_COPY(scratch, ts_tile_section, engine->sections.items, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){found[i].section.step, i};
    }
    ts_sort_keyed(scratch, order, count);
    engine->sections.count = 0;
    const ts_tile_section *first = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const ts_tile_section *own = &found[order[i].index];
        first = first && first->section.step == own->section.step ? first : own;
        if (own->section.kind == first->section.kind) {
            engine->sections.items[engine->sections.count++] = *own;
        } else {
            ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, own->tile, own->section.header,
                            "step %u is of the kind %s here, but %s on tile %u", own->section.step,
                            ts_step_kind_name(own->section.kind),
                            ts_step_kind_name(first->section.kind), first->tile);
        }
    }
    ts_arena_free(scratch);
}

void ts_find_sections(ts_chips_engine *engine) {
    check_storage(engine);
    for (uint32_t tile = 0; tile < engine->judge->tile_count; tile++) {
        const ts_row *row = ts_row_at(engine->simulation->rows, tile);
        if (is_idle(row)) {
            continue;
        }
        if (tile < engine->tile_count) {
            add_sections(engine, tile, row);
        } else {
            ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, tile, 0,
                            "there is a row for a tile that the capture does not have");
        }
    }
    sort_by_step(engine);
}

// Of two patches of one word, the later holds.
const ts_patch *ts_section_patch(const ts_chips_engine *engine, const ts_tile_section *section,
                                 uint32_t word) {
    const ts_patch *patches = engine->patches.items;
    uint32_t after = 0;
    TS_FIRST_WHERE(after, section->first_patch, section->end_patch, patches[after].word > word);
    return after > section->first_patch && patches[after - 1].word == word ? &patches[after - 1]
                                                                           : NULL;
}

bool ts_entry_next(ts_chips_engine *engine, ts_entry_walk *walk) {
    const ts_section *section = &walk->section->section;
    uint32_t tile = walk->section->tile;
    walk->word = walk->size ? walk->word + walk->size : section->first;
    if (walk->word == section->end) {
        return false;
    }
    walk->size = ts_entry_decode(&engine->simulation->rows->tiles[tile].words[walk->word],
                                 section->end - walk->word, section->kind, &walk->entry);
    if (!walk->size) {
        ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, tile, walk->word,
                        "word %u is no entry of a %s list", walk->word,
                        ts_step_kind_name(section->kind));
        return false;
    }
    if (walk->entry.words > engine->machine->memory_bytes / TS_WORD_BYTES) {
        ts_chips_report(engine, TS_RULE_BAD_LINK_LIST, tile, walk->word,
                        "an entry has %u words, which is more than the tile's memory",
                        walk->entry.words);
        return false;
    }
    return true;
}

ts_motion ts_entry_source(const ts_chips_engine *engine, const ts_entry_walk *walk) {
    const ts_patch *patch = ts_section_patch(engine, walk->section, walk->word + TS_ENTRY_ADDRESS);
    if (patch && patch->value_count > 1) {
        return (ts_motion){.bases = patch->values};
    }
    return (ts_motion){.offset = patch ? patch->values[0] : walk->entry.address};
}
