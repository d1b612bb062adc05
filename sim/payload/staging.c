#include "sim/payload/staging.h"

#include "sim/io/csv.h"
#include "sim/payload/extents.h"

typedef struct {
    uint32_t needed;      // bytes
    ts_elements elements; // that transfers or fragments touch
    uint32_t hole;        // its address, or 0 while there is none
    uint32_t largest;     // of the holes that are too small
} tile_plan;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_image *image;
    tile_plan *tiles;
    ts_extents extents;
} planner;

typedef void visitor(planner *plan, ts_extent extent);

// The memory that must hold its initial data at the barrier.
static inline void visit_initial(planner *plan, visitor *visit) {
    const ts_phase *phase = plan->phase;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            uint32_t start = ts_source_address(phase, transfer, i);
            visit(plan,
                  (ts_extent){transfer->source, start, start + TS_WORD_BYTES * transfer->words});
        }
    }
    for (uint32_t i = 0; plan->image && i < plan->image->count; i++) {
        const ts_fragment *fragment = &plan->image->fragments[i];
        visit(plan,
              (ts_extent){fragment->tile, fragment->address, fragment->address + fragment->size});
    }
}

static inline void visit_touched(planner *plan, visitor *visit) {
    const ts_phase *phase = plan->phase;
    visit_initial(plan, visit);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            ts_destination to = ts_destinations(phase, transfer)[i];
            visit(plan,
                  (ts_extent){to.tile, to.address, to.address + TS_WORD_BYTES * transfer->words});
        }
    }
}

static void collect_aperture(planner *plan, ts_extent extent) {
    extent = ts_extent_within(extent, plan->machine->aperture_start, plan->machine->aperture_end);
    if (extent.start < extent.end && !ts_stream_tile_at(plan->phase, extent.tile)) {
        ts_extents_add(plan->arena, &plan->extents, extent);
    }
}

static void mark_elements(planner *plan, ts_extent extent) {
    plan->tiles[extent.tile].elements |=
        ts_element_set(plan->machine, extent.start, extent.end - extent.start);
}

static bool lacks_hole(const tile_plan *tile) {
    return tile->needed && !tile->hole;
}

static void collect_region(planner *plan, ts_extent extent) {
    const ts_region *region = &plan->machine->regions[1];
    if (lacks_hole(&plan->tiles[extent.tile])) {
        ts_extents_add(plan->arena, &plan->extents,
                       ts_extent_within(extent, region->start, plan->machine->loadable_end));
    }
}

static void offer_hole(tile_plan *tile, uint32_t start, uint32_t end) {
    if (lacks_hole(tile) && end - start >= tile->needed) {
        tile->hole = start;
    }
    tile->largest = TS_MAX(tile->largest, end - start);
}

// Most tiles have a whole element to spare, which takes no sorting to find. Returns whether all do.
static bool find_free_elements(planner *plan) {
    const ts_machine *machine = plan->machine;
    bool found = true;
    visit_touched(plan, mark_elements);
    for (tile_plan *tile = plan->tiles; tile < plan->tiles + plan->phase->tile_count; tile++) {
        for (uint32_t element = machine->regions[1].first_element;
             lacks_hole(tile) && element < machine->element_count; element++) {
            uint32_t start = ts_element_start(machine, element);
            uint32_t end = ts_element_start(machine, element + 1);
            if (!(tile->elements >> element & 1) && start < machine->loadable_end) {
                offer_hole(tile, start, TS_MIN(end, machine->loadable_end));
            }
        }
        found &= !lacks_hole(tile);
    }
    return found;
}

static bool find_gaps(planner *plan, ts_error *error) {
    const ts_region *region = &plan->machine->regions[1];
    plan->extents = (ts_extents){0};
    visit_touched(plan, collect_region);
    ts_extents_join(plan->arena, &plan->extents);
    uint32_t next = 0;
    for (uint32_t tile = 0; tile < plan->phase->tile_count; tile++) {
        tile_plan *own = &plan->tiles[tile];
        uint32_t start = region->start;
        for (; next < plan->extents.count && plan->extents.items[next].tile == tile; next++) {
            offer_hole(own, start, plan->extents.items[next].start);
            start = plan->extents.items[next].end;
        }
        offer_hole(own, start, plan->machine->loadable_end);
        if (lacks_hole(own)) {
            return TS_FAIL(error,
                           "tile %u has no hole for staging: %u bytes of its initial data lie in "
                           "the host aperture (0x%x to 0x%x), and the largest part of region 1 "
                           "below 0x%x, where loading ends, that no transfer or fragment touches "
                           "has %u; move the data, or free a part",
                           tile, own->needed, plan->machine->aperture_start,
                           plan->machine->aperture_end, plan->machine->loadable_end, own->largest);
        }
    }
    return true;
}

bool ts_staging_plan(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_image *image, ts_staging *staging, ts_error *error) {
    if (!ts_image_fits(image, ts_real_tile_count(phase), error)) {
        return false;
    }
    ts_arena *scratch = ts_arena_child(arena);
    planner plan = {scratch, machine, phase, image, TS_NEW(scratch, tile_plan, phase->tile_count),
                    {0}};
    visit_initial(&plan, collect_aperture);
    ts_extents_join(scratch, &plan.extents);
    ts_extents wanted = plan.extents;
    for (uint32_t i = 0; i < wanted.count; i++) {
        plan.tiles[wanted.items[i].tile].needed += wanted.items[i].end - wanted.items[i].start;
    }
    bool found = wanted.count == 0 || find_free_elements(&plan) || find_gaps(&plan, error);
    ts_staged *copies = TS_NEW(arena, ts_staged, wanted.count);
    for (uint32_t i = 0; i < wanted.count; i++) {
        ts_extent extent = wanted.items[i];
        copies[i] = (ts_staged){extent.tile, extent.start, extent.end - extent.start,
                                plan.tiles[extent.tile].hole};
        plan.tiles[extent.tile].hole += copies[i].size;
    }
    *staging = (ts_staging){phase->number, wanted.count, copies};
    ts_arena_free(scratch);
    return found;
}

void ts_staging_write_header(ts_output *output) {
    ts_csv_put_header(&(ts_csv_writer){.output = output},
                      "phase,tile,address,size,staging_address");
}

void ts_staging_write(ts_output *output, const ts_staging *staging) {
    ts_csv_writer csv = {.output = output};
    for (uint32_t i = 0; i < staging->count; i++) {
        const ts_staged *copy = &staging->copies[i];
        ts_csv_put_number(&csv, staging->phase);
        ts_csv_put_number(&csv, copy->tile);
        ts_csv_put_number(&csv, copy->address);
        ts_csv_put_number(&csv, copy->size);
        ts_csv_put_number(&csv, copy->staging_address);
        ts_csv_end_row(&csv);
    }
}
