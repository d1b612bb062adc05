#include "sim/fabric/ipu21/receptions.h"

#include "sim/base/sort.h"
#include "sim/base/vector.h"
#include "sim/rows/walk.h"

// The state from a cycle of writing on.
typedef struct {
    uint64_t cycle;
    uint32_t sources[2]; // physical, by width
    uint32_t pointer;
} stretch;

typedef TS_VECTOR(stretch) stretch_list;

struct ts_receptions {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_rows *rows;
    stretch_list *tiles; // empty until they are asked for
};

typedef struct {
    TS_VECTOR(ts_control) controls;
    TS_VECTOR(ts_keyed) order; // by the first cycle of writing that each affects
} control_list;

ts_receptions *ts_receptions_new(ts_arena *arena, const ts_machine *machine, const ts_rows *rows) {
    ts_receptions *receptions = TS_NEW(arena, ts_receptions, 1);
    *receptions =
        (ts_receptions){arena, machine, rows, TS_NEW(arena, stretch_list, rows->tile_count)};
    return receptions;
}

// Of the partner's controls, only the pair mux matters.
static void collect(const ts_receptions *receptions, uint32_t tile, bool own, control_list *list) {
    const ts_row *row = &receptions->rows->tiles[tile];
    const ts_tile *place = &receptions->machine->tiles[tile];
    for (ts_walk walk = {.row = row}; ts_walk_next(&walk);) {
        for (uint32_t i = 0; i < walk.instruction.control_count; i++) {
            ts_control control = walk.instruction.controls[i];
            uint64_t cycle = ts_walk_control_cycle(&walk);
            bool pair = control.kind == TS_CONTROL_PAIR_MUX;
            if (pair && control.value != TS_NO_SOURCE) {
                control.value = ts_pair_mux_source(control.value, place->physical);
            }
            if (own || pair) {
                cycle += ts_is_xpic(control.kind) ? (uint64_t)place->write_delay + pair : 0;
                *TS_PUSH(receptions->arena, &list->order) = (ts_keyed){cycle, list->controls.count};
                *TS_PUSH(receptions->arena, &list->controls) = control;
            }
        }
    }
}

static uint32_t pointer_at(const stretch *from, uint64_t cycle) {
    uint32_t step = from->sources[TS_ORDINARY] != TS_NO_SOURCE ? ts_item_bytes(TS_ORDINARY) : 0;
    step += from->sources[TS_PAIRED] != TS_NO_SOURCE ? ts_item_bytes(TS_PAIRED) : 0;
    return from->pointer + (uint32_t)(cycle - from->cycle) * step;
}

static void apply(stretch *state, ts_control control, uint32_t incoming_base) {
    switch (control.kind) {
    case TS_CONTROL_MUX:
        state->sources[TS_ORDINARY] = control.value;
        break;
    case TS_CONTROL_PAIR_MUX:
        state->sources[TS_PAIRED] = control.value;
        break;
    case TS_CONTROL_POINTER:
        state->pointer = incoming_base + TS_WORD_BYTES * control.value;
        break;
    case TS_CONTROL_FORMAT:
        break;
    }
}

static void follow_controls(ts_receptions *receptions, uint32_t tile) {
    control_list list = {0};
    if (ts_partner(tile) < receptions->rows->tile_count) {
        collect(receptions, ts_partner(tile), false, &list);
    }
    collect(receptions, tile, true, &list);
    ts_sort_keyed(receptions->arena, list.order.items, list.order.count);
    stretch state = {0, {TS_NO_SOURCE, TS_NO_SOURCE}, 0};
    uint64_t selected_in = 0; // the cycle of the pair mux's last selection
    *TS_PUSH(receptions->arena, &receptions->tiles[tile]) = state;
    for (uint32_t i = 0; i < list.order.count; i++) {
        ts_keyed next = list.order.items[i];
        ts_control control = list.controls.items[next.index];
        bool release = control.kind == TS_CONTROL_PAIR_MUX && control.value == TS_NO_SOURCE;
        if (release && selected_in == next.key) {
            continue; // the pair's other tile takes over in this cycle
        }
        if (control.kind == TS_CONTROL_PAIR_MUX && !release) {
            selected_in = next.key;
        }
        state.pointer = pointer_at(&state, next.key);
        state.cycle = next.key;
        apply(&state, control, receptions->rows->tiles[tile].incoming_base);
        *TS_PUSH(receptions->arena, &receptions->tiles[tile]) = state;
    }
}

static const stretch *stretch_at(const stretch_list *stretches, uint64_t cycle) {
    uint32_t low = 0;
    for (uint32_t high = stretches->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (stretches->items[middle].cycle <= cycle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &stretches->items[low];
}

uint32_t ts_received_at(ts_receptions *receptions, uint32_t sender, uint32_t cycle, ts_width width,
                        uint32_t receiver) {
    const ts_machine *machine = receptions->machine;
    if (!receptions->tiles[receiver].count) {
        follow_controls(receptions, receiver);
    }
    bool paired = width == TS_PAIRED;
    ts_route route = ts_route_between(machine, sender,
                                      paired ? ts_early_tile(machine, sender, receiver) : receiver);
    uint64_t written = cycle + (uint64_t)(route.mux_delay + route.write_delay) + paired;
    const stretch *state = stretch_at(&receptions->tiles[receiver], written);
    return state->sources[width] == machine->tiles[sender].physical ? pointer_at(state, written)
                                                                    : TS_NONE;
}
