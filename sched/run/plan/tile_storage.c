#include "sched/run/plan/tile_storage.h"

#include "sched/run/plan/shapes.h"
#include "sched/run/plan/storage.h"
#include "sim/base/sort.h"

#include <string.h>

// Building.

typedef struct {
    ts_arena *arena, *scratch; // the second lasts for one tile
    ts_tile_storage *storage;
    uint32_t tile;
    ts_shaped_row *rows; // by option
    uint32_t *kin_bytes; // by option: the slot that gave it its kin
} builder;

static ts_tile_storage_entry *entry_at(const builder *b, uint32_t option) {
    return &b->storage->entries[(size_t)option * b->storage->tile_count + b->tile];
}

// The differences from the first variant, word after word, each for all the variants.
static uint32_t *differences(const builder *b, const ts_shaped_row *first,
                             const ts_indices *variants) {
    uint32_t *table = TS_NEW_RAW(b->scratch, uint32_t, (size_t)first->word_count * variants->count);
    for (uint32_t v = 0; v < variants->count; v++) {
        const uint32_t *words = b->rows[variants->items[v]].words;
        for (uint32_t w = 0; w < first->word_count; w++) {
            table[(size_t)w * variants->count + v] = words[w] - first->words[w];
        }
    }
    return table;
}

// A buffer that moves shifts many addresses alike, so few columns stand for all the words. Returns
// a word of each column.
static ts_indices add_columns(builder *b, const uint32_t *table, uint32_t word_count,
                              uint32_t variants) {
    ts_keyed *order = TS_NEW(b->scratch, ts_keyed, word_count);
    uint32_t count = 0;
    for (uint32_t w = 0; w < word_count; w++) {
        const uint32_t *column = &table[(size_t)w * variants];
        if (memcmp(column, column + 1, (variants - 1) * sizeof *column) != 0) {
            order[count++] = (ts_keyed){ts_hash_words(column, variants), w};
        }
    }
    ts_sort_keyed(b->scratch, order, count);
    ts_indices words = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 ||
            memcmp(&table[(size_t)order[i].index * variants],
                   &table[(size_t)order[i - 1].index * variants], variants * sizeof *table) != 0) {
            *TS_PUSH(b->scratch, &words) = order[i].index;
            *TS_PUSH(b->arena, &b->storage->columns) = (ts_tile_storage_column){0};
        }
        b->storage->columns.items[b->storage->columns.count - 1].words++;
    }
    return words;
}

static void add_shape(builder *b, uint32_t first) {
    ts_tile_storage *storage = b->storage;
    uint32_t shape = storage->shapes.count;
    uint32_t slot_bytes = ts_slot_bytes(b->rows[first].row);
    ts_indices variants = {0};
    for (uint32_t option = first; option != TS_NONE; option = b->rows[option].next) {
        ts_tile_storage_entry *entry = entry_at(b, option);
        entry->own_bytes -= slot_bytes;
        if (b->rows[option].variant == option) {
            entry->variant = storage->variants.count + variants.count;
            *TS_PUSH(b->scratch, &variants) = option;
        } else {
            entry->variant = entry_at(b, b->rows[option].variant)->variant;
        }
        if (slot_bytes > b->kin_bytes[option]) {
            b->kin_bytes[option] = slot_bytes;
            storage->kin[option] = shape;
        }
    }
    uint32_t first_column = storage->columns.count;
    const uint32_t *table = differences(b, &b->rows[first], &variants);
    ts_indices words = add_columns(b, table, b->rows[first].word_count, variants.count);
    *TS_PUSH(b->arena, &storage->shapes) = (ts_tile_storage_shape){
        .slot_bytes = slot_bytes, .first_column = first_column, .column_count = words.count};
    for (uint32_t v = 0; v < variants.count; v++) {
        *TS_PUSH(b->arena, &storage->variants) =
            (ts_tile_storage_variant){.shape = shape, .first_value = storage->values.count};
        for (uint32_t c = 0; c < words.count; c++) {
            *TS_PUSH(b->arena, &storage->values) =
                (int32_t)table[(size_t)words.items[c] * variants.count + v];
        }
    }
}

static bool spans_phases(const builder *b, uint32_t first) {
    uint32_t last = first;
    while (b->rows[last].next != TS_NONE) {
        last = b->rows[last].next;
    }
    return b->storage->phase_of[last] != b->storage->phase_of[first];
}

static const ts_rows *rows_of(const ts_tile_storage *storage, const ts_menu *menus,
                              uint32_t option) {
    uint32_t phase = storage->phase_of[option];
    return &menus[phase].items[option - storage->first_option[phase]].rows;
}

static void add_tile(builder *b, const ts_menu *menus, bool sharing) {
    ts_tile_storage *storage = b->storage;
    for (uint32_t option = 0; option < storage->option_count; option++) {
        const ts_row *row = &rows_of(storage, menus, option)->tiles[b->tile];
        b->rows[option].row = row;
        *entry_at(b, option) =
            (ts_tile_storage_entry){(uint32_t)TS_MIN(ts_row_storage(row), UINT32_MAX), TS_NONE};
    }
    if (!sharing || storage->phase_count == 1) {
        return;
    }
    b->scratch = ts_arena_child(b->arena);
    ts_shapes_find(b->scratch, b->rows, storage->option_count);
    for (uint32_t option = 0; option < storage->option_count; option++) {
        if (b->rows[option].shape == option && spans_phases(b, option)) {
            add_shape(b, option);
        }
    }
    ts_arena_free(b->scratch);
}

ts_tile_storage ts_tile_storage_new(ts_arena *arena, const ts_workload *workload,
                                    const ts_menu *menus, bool sharing) {
    ts_tile_storage storage = {.phase_count = workload->capture.phase_count,
                               .tile_count = workload->capture.tile_count};
    storage.first_option = TS_NEW(arena, uint32_t, storage.phase_count + 1);
    for (uint32_t p = 0; p < storage.phase_count; p++) {
        storage.option_count += menus[p].count;
        storage.first_option[p + 1] = storage.option_count;
    }
    storage.phase_of = TS_NEW(arena, uint32_t, storage.option_count);
    storage.cycles = TS_NEW(arena, uint64_t, storage.option_count);
    storage.kin = TS_NEW(arena, uint32_t, storage.option_count);
    for (uint32_t p = 0; p < storage.phase_count; p++) {
        for (uint32_t i = 0; i < menus[p].count; i++) {
            uint32_t option = storage.first_option[p] + i;
            storage.phase_of[option] = p;
            storage.cycles[option] = (uint64_t)menus[p].items[i].cycles * workload->runs[p];
            storage.kin[option] = TS_NONE;
        }
    }
    storage.entries =
        TS_NEW_RAW(arena, ts_tile_storage_entry, (size_t)storage.option_count * storage.tile_count);
    storage.bytes = TS_NEW(arena, int64_t, storage.tile_count);
    builder b = {.arena = arena,
                 .storage = &storage,
                 .rows = TS_NEW(arena, ts_shaped_row, storage.option_count),
                 .kin_bytes = TS_NEW(arena, uint32_t, storage.option_count)};
    for (b.tile = 0; b.tile < storage.tile_count; b.tile++) {
        add_tile(&b, menus, sharing);
    }
    // Any two phases have some small rows alike, such as those of idle tiles.
    for (uint32_t option = 0; option < storage.option_count; option++) {
        if (2 * b.kin_bytes[option] <
            ts_rows_measure(rows_of(&storage, menus, option)).max_row_bytes) {
            storage.kin[option] = TS_NONE;
        }
    }
    return storage;
}

// Counting.

// Puts a variant into use or out of it, and returns the change in its shape's bytes.
static int64_t change_variant(ts_tile_storage *storage, const ts_tile_storage_variant *variant,
                              int sign) {
    ts_tile_storage_shape *shape = &storage->shapes.items[variant->shape];
    shape->variants += (uint32_t)sign;
    uint32_t differing = 0;
    for (uint32_t c = 0; c < shape->column_count; c++) {
        ts_tile_storage_column *column = &storage->columns.items[shape->first_column + c];
        int64_t value = storage->values.items[variant->first_value + c];
        column->sum += (uint64_t)(sign * value);
        column->squares += (uint64_t)(sign * value * value);
        if (shape->variants * column->squares != column->sum * column->sum) {
            differing += column->words;
        }
    }
    storage->work += 2 + shape->column_count;
    uint64_t before = shape->bytes;
    bool shared = ts_sharing_pays(shape->slot_bytes, shape->variants, differing);
    shape->patched_words = shared ? differing : 0;
    shape->bytes = shared ? shape->slot_bytes + ts_sharing_table_bytes(shape->variants, differing)
                          : (uint64_t)shape->slot_bytes * shape->variants;
    return (int64_t)(shape->bytes - before);
}

void ts_tile_storage_change_tile(ts_tile_storage *storage, uint32_t option, uint32_t tile,
                                 int sign) {
    const ts_tile_storage_entry *entry = ts_tile_storage_entry_of(storage, option, tile);
    storage->work++;
    storage->bytes[tile] += sign * (int64_t)entry->own_bytes;
    if (entry->variant != TS_NONE) {
        ts_tile_storage_variant *variant = &storage->variants.items[entry->variant];
        variant->users += (uint32_t)sign;
        if (variant->users == (sign > 0 ? 1 : 0)) {
            storage->bytes[tile] += change_variant(storage, variant, sign);
        }
    }
}

void ts_tile_storage_change(ts_tile_storage *storage, uint32_t option, int sign) {
    for (uint32_t tile = 0; tile < storage->tile_count; tile++) {
        ts_tile_storage_change_tile(storage, option, tile, sign);
    }
}

int64_t ts_tile_storage_price(ts_tile_storage *storage, uint32_t option, uint32_t tile) {
    const ts_tile_storage_entry *entry = ts_tile_storage_entry_of(storage, option, tile);
    int64_t price = entry->own_bytes;
    storage->work++;
    if (entry->variant == TS_NONE) {
        return price;
    }
    const ts_tile_storage_variant *variant = &storage->variants.items[entry->variant];
    const ts_tile_storage_shape *shape = &storage->shapes.items[variant->shape];
    if (shape->variants == 0) {
        price += shape->slot_bytes;
    } else if (variant->users == 0) {
        price += change_variant(storage, variant, 1);
        change_variant(storage, variant, -1);
    }
    return price;
}

uint32_t ts_tile_storage_fullest(const ts_tile_storage *storage) {
    uint32_t fullest = 0;
    int64_t most = 0;
    for (uint32_t tile = 0; tile < storage->tile_count; tile++) {
        if (storage->bytes[tile] > most) {
            most = storage->bytes[tile];
            fullest = tile;
        }
    }
    return fullest;
}
