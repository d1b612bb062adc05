#include "sched/run/plan/layout.h"

#include "sched/analysis/traffic.h"
#include "sched/run/plan/shapes.h"
#include "sched/run/plan/storage.h"
#include "sim/base/sort.h"

// The rows of one shape.
typedef struct {
    uint32_t first; // phase
    uint32_t variants;
    ts_indices differing;
    uint64_t patched; // words that a shared slot would have written, in the whole program
    bool shared;
} group;

typedef struct {
    ts_arena *arena, *scratch; // the second lasts for one tile
    const ts_workload *workload;
    ts_shaped_row *rows; // by phase
    TS_VECTOR(group) groups;
    ts_tile_layout *layout;
} tile_builder;

static group group_from(const tile_builder *b, uint32_t first) {
    const ts_shaped_row *rows = b->rows;
    group g = {.first = first};
    uint64_t runs = 0;
    for (uint32_t p = first; p != TS_NONE; p = rows[p].next) {
        g.variants += rows[p].variant == p;
        runs += b->workload->runs[p];
    }
    for (uint32_t w = 0; g.variants > 1 && w < rows[first].word_count; w++) {
        uint32_t p = first;
        while (p != TS_NONE && rows[p].words[w] == rows[first].words[w]) {
            p = rows[p].next;
        }
        if (p != TS_NONE) {
            *TS_PUSH(b->scratch, &g.differing) = w;
        }
    }
    g.patched = runs * g.differing.count;
    g.shared = ts_sharing_pays(ts_slot_bytes(rows[first].row), g.variants, g.differing.count);
    return g;
}

static uint64_t group_bytes(const tile_builder *b, const group *g, bool shared) {
    uint64_t slot = ts_slot_bytes(b->rows[g->first].row);
    return shared ? slot + ts_sharing_table_bytes(g->variants, g->differing.count)
                  : slot * g->variants;
}

// The groups that are patched most are the first to get copies. None passes one that does not fit,
// since a larger limit would then take its copy away again.
static void spend_on_copies(tile_builder *b, uint64_t limit) {
    uint64_t bytes = b->layout->storage.repeat_tables;
    ts_keyed *order = TS_NEW(b->scratch, ts_keyed, b->groups.count);
    for (uint32_t i = 0; i < b->groups.count; i++) {
        bytes += group_bytes(b, &b->groups.items[i], b->groups.items[i].shared);
        order[i] = (ts_keyed){~b->groups.items[i].patched, i};
    }
    ts_sort_keyed(b->scratch, order, b->groups.count);
    for (uint32_t i = 0; i < b->groups.count; i++) {
        group *g = &b->groups.items[order[i].index];
        bytes += group_bytes(b, g, false) - group_bytes(b, g, g->shared);
        g->shared &= bytes > limit;
    }
}

static uint32_t add_slot(tile_builder *b, uint32_t phase, const group *shared) {
    const ts_row *row = b->rows[phase].row;
    ts_slot slot = {.address = TS_NONE,
                    .word_count = b->rows[phase].word_count,
                    .bytes = ts_slot_bytes(row),
                    .variants = shared ? shared->variants : 1};
    for (uint32_t i = 0; shared && i < shared->differing.count; i++) {
        *TS_PUSH(b->arena, &slot.patched_words) = shared->differing.items[i];
    }
    ts_storage *storage = &b->layout->storage;
    storage->rows += ts_row_bytes(row);
    storage->padding += slot.bytes - ts_row_bytes(row);
    storage->sharing_tables += ts_sharing_table_bytes(slot.variants, slot.patched_words.count);
    *TS_PUSH(b->arena, &b->layout->slots) = slot;
    return b->layout->slots.count - 1;
}

static void add_slots(tile_builder *b, const group *g, bool sharing) {
    ts_tile_layout *layout = b->layout;
    for (uint32_t p = g->first; p != TS_NONE; p = b->rows[p].next) {
        uint32_t owner = g->shared ? g->first : b->rows[p].variant;
        layout->slot_of[p] =
            owner == p || !sharing ? add_slot(b, p, g->shared ? g : NULL) : layout->slot_of[owner];
        ts_slot *slot = &layout->slots.items[layout->slot_of[p]];
        *TS_PUSH(b->arena, &slot->phases) = b->workload->capture.phases[p].number;
    }
}

static void lay_out_tile(tile_builder *b, ts_layout_options options) {
    uint32_t phase_count = b->workload->capture.phase_count;
    ts_tile_layout *layout = b->layout;
    ts_storage *storage = &layout->storage;
    layout->slot_of = TS_NEW(b->arena, uint32_t, phase_count);
    ts_shapes_find(b->scratch, b->rows, phase_count);
    for (uint32_t p = 0; p < phase_count; p++) {
        storage->repeat_tables += ts_repeat_table_bytes(b->rows[p].row);
        layout->unshared_bytes += ts_row_storage(b->rows[p].row);
        if (b->rows[p].shape == p) {
            group g = group_from(b, p);
            g.shared &= options.sharing;
            *TS_PUSH(b->scratch, &b->groups) = g;
        }
    }
    layout->shapes = b->groups.count;
    spend_on_copies(b, options.copies_within);
    for (uint32_t i = 0; i < b->groups.count; i++) {
        add_slots(b, &b->groups.items[i], options.sharing);
    }
    storage->total =
        storage->rows + storage->padding + storage->sharing_tables + storage->repeat_tables;
}

// Addresses.

// A stretch of region 0 that is still free.
typedef struct {
    uint32_t start, end;
} gap;

// Each gap keeps its last bytes clear, for what the tile fetches past the row before them.
static uint32_t find_gaps(const ts_machine *machine, ts_elements data_elements, gap *gaps) {
    ts_elements taken =
        data_elements | ts_element_set(machine, machine->aperture_start,
                                       machine->aperture_end - machine->aperture_start);
    uint32_t end = machine->regions[1].first_element;
    uint32_t count = 0;
    for (uint32_t element = 0; element < end; element++) {
        uint32_t first = element;
        while (element < end && !(taken >> element & 1)) {
            element++;
        }
        if (element > first) {
            gaps[count++] = (gap){ts_element_start(machine, first),
                                  ts_element_start(machine, element) - TS_FETCH_LOOKAHEAD};
        }
    }
    return count;
}

// Takes from the tightest gap that is large enough, or returns TS_NONE.
static uint32_t take(gap *gaps, uint32_t count, uint64_t bytes) {
    gap *best = NULL;
    for (gap *g = gaps; g < gaps + count; g++) {
        if (g->end - g->start >= bytes && (!best || g->end - g->start < best->end - best->start)) {
            best = g;
        }
    }
    if (!best) {
        return TS_NONE;
    }
    uint32_t address = best->start;
    best->start += (uint32_t)ts_row_aligned(bytes);
    return address;
}

// Largest first. A tile cannot run with only some of its rows, so it gets all addresses or none.
static void place_tile(ts_arena *scratch, const ts_machine *machine, ts_elements data_elements,
                       ts_tile_layout *layout) {
    gap gaps[TS_MAX_ELEMENTS];
    uint32_t gap_count = find_gaps(machine, data_elements, gaps);
    uint32_t tables = layout->slots.count; // they come after the slots, as one more item
    uint64_t table_bytes = layout->storage.sharing_tables + layout->storage.repeat_tables;
    uint32_t count = tables + (table_bytes > 0);
    ts_keyed *order = TS_NEW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){~(i == tables ? table_bytes : layout->slots.items[i].bytes), i};
    }
    ts_sort_keyed(scratch, order, count);
    uint32_t *addresses = TS_NEW(scratch, uint32_t, count);
    layout->tables_address = TS_NONE;
    for (uint32_t i = 0; i < count; i++) {
        addresses[order[i].index] = take(gaps, gap_count, ~order[i].key);
        if (addresses[order[i].index] == TS_NONE) {
            return;
        }
    }
    layout->placed = true;
    for (uint32_t i = 0; i < count; i++) {
        *(i == tables ? &layout->tables_address : &layout->slots.items[i].address) = addresses[i];
    }
}

// All rows are resident at once, so they must keep clear of every phase's data.
static ts_elements *find_data_elements(ts_arena *arena, const ts_machine *machine,
                                       const ts_capture *capture) {
    ts_elements *elements = TS_NEW(arena, ts_elements, capture->tile_count);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        ts_arena *scratch = ts_arena_child(arena);
        const ts_tile_traffic *tiles = ts_traffic_by_tile(scratch, machine, &capture->phases[p]);
        for (uint32_t tile = 0; tile < capture->tile_count; tile++) {
            elements[tile] |= tiles[tile].read_elements | tiles[tile].written_elements;
        }
        ts_arena_free(scratch);
    }
    return elements;
}

const ts_tile_layout *ts_layout_make(ts_arena *arena, const ts_machine *machine,
                                     const ts_workload *workload, const ts_rows *rows,
                                     ts_layout_options options) {
    const ts_capture *capture = &workload->capture;
    const ts_elements *data_elements = find_data_elements(arena, machine, capture);
    ts_tile_layout *layouts = TS_NEW(arena, ts_tile_layout, capture->tile_count);
    for (uint32_t tile = 0; tile < capture->tile_count; tile++) {
        tile_builder b = {.arena = arena,
                          .scratch = ts_arena_child(arena),
                          .workload = workload,
                          .layout = &layouts[tile]};
        b.rows = TS_NEW(b.scratch, ts_shaped_row, capture->phase_count);
        for (uint32_t p = 0; p < capture->phase_count; p++) {
            b.rows[p].row = &rows[p].tiles[tile];
        }
        lay_out_tile(&b, options);
        place_tile(b.scratch, machine, data_elements[tile], b.layout);
        ts_arena_free(b.scratch);
    }
    return layouts;
}
