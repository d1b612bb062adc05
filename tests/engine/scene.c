#include "tests/engine/scene.h"

#include "tests/twin/twin.h"

#include <stdlib.h>

scene *scene_new(void) {
    scene *self = TS_NEW(test_arena(), scene, 1);
    self->builder = ts_phase_begin(test_arena(), 0, SCENE_TILES);
    return self;
}

static scene_copy with_defaults(scene_copy copy) {
    copy.source = copy.source ? copy.source : SOURCE;
    copy.target = copy.target ? copy.target : TARGET;
    return copy;
}

static void last_until(scene *self, uint32_t tile, uint32_t cycle) {
    self->tiles[tile].length = TS_MAX(self->tiles[tile].length, cycle);
}

scene_send *scene_add_send(scene *self, uint32_t tile, scene_send send) {
    scene_send *added = TS_PUSH(test_arena(), &self->tiles[tile].sends);
    *added = send;
    return added;
}

void scene_set(scene *self, uint32_t tile, uint32_t cycle, ts_control_kind kind, uint32_t value) {
    *TS_PUSH(test_arena(), &self->tiles[tile].controls) = (scene_control){cycle, {kind, value}};
}

scene_control *scene_find(scene *self, uint32_t tile, ts_control_kind kind, uint32_t n) {
    for (uint32_t i = 0; i < self->tiles[tile].controls.count; i++) {
        scene_control *found = &self->tiles[tile].controls.items[i];
        if (found->control.kind == kind && n-- == 0) {
            return found;
        }
    }
    cr_assert_fail("tile %u has too few such controls", tile);
    abort();
}

uint32_t scene_receive(scene *self, scene_copy copy) {
    copy = with_defaults(copy);
    ts_route route = ts_route_between(test_machine(), copy.from, copy.to);
    uint32_t selects = copy.start + (uint32_t)route.mux_delay;
    uint32_t writes = selects + (uint32_t)route.write_delay;
    scene_set(self, copy.to, selects, TS_CONTROL_MUX, test_machine()->tiles[copy.from].physical);
    scene_set(self, copy.to, selects + copy.words, TS_CONTROL_MUX, TS_NO_SOURCE);
    scene_set(self, copy.to, writes, TS_CONTROL_POINTER, copy.target / 4);
    last_until(self, copy.to, writes + copy.words + 5);
    return writes;
}

uint32_t scene_ordinary(scene *self, scene_copy copy) {
    copy = with_defaults(copy);
    uint32_t direction = ts_route_between(test_machine(), copy.from, copy.to).direction;
    ts_phase_add_unicast(&self->builder, copy.from, copy.source, copy.words, copy.to, copy.target);
    scene_add_send(self, copy.from, (scene_send){copy.start, copy.words, copy.source, direction});
    return scene_receive(self, copy);
}

uint32_t scene_paired(scene *self, scene_copy copy) {
    const ts_machine *machine = test_machine();
    copy = with_defaults(copy);
    uint32_t early = ts_early_tile(machine, copy.from, copy.to);
    ts_route route = ts_route_between(machine, copy.from, early);
    uint32_t items = copy.words / 2;
    uint32_t selects = copy.start + (uint32_t)route.mux_delay;
    uint32_t writes = selects + (uint32_t)route.write_delay + 1;
    ts_phase_add_transfer(&self->builder, copy.from, copy.words, TS_PAIRED);
    ts_phase_add_source_address(&self->builder, copy.source);
    scene_add_send(self, copy.from,
                   (scene_send){copy.start, items, copy.source, route.direction | TS_SCTL_PAIRED});
    last_until(self, ts_partner(copy.from), copy.start + items);
    scene_set(
        self, early, selects, TS_CONTROL_PAIR_MUX,
        ts_pair_mux_source(machine->tiles[copy.from].physical, machine->tiles[early].physical));
    scene_set(self, early, selects + items, TS_CONTROL_PAIR_MUX, TS_NO_SOURCE);
    for (uint32_t tile = copy.to & ~1U; tile <= (copy.to | 1); tile++) {
        ts_phase_add_destination(&self->builder, tile, copy.target);
        scene_set(self, tile, writes - 2, TS_CONTROL_FORMAT, route.direction);
        scene_set(self, tile, writes - 2 + items, TS_CONTROL_FORMAT, 0);
        scene_set(self, tile, writes, TS_CONTROL_POINTER, copy.target / 4);
        last_until(self, tile, writes + items + 5);
    }
    return writes;
}

typedef struct {
    const scene_tile *tile;
    const scene_control *next, *end;
    ts_indices words;
    uint32_t now;
} assembler;

static void emit(assembler *row, ts_instruction instruction) {
    TS_RESERVE(test_arena(), &row->words, row->words.count + 2);
    row->words.count += ts_encode(&instruction, &row->words.items[row->words.count]);
    row->now += instruction.cycles;
}

static void delay_until(assembler *row, uint32_t cycle) {
    cr_assert_leq(row->now, cycle, "the scene has no encoding");
    while (row->now < cycle) {
        emit(row,
             (ts_instruction){TS_OP_DELAY, .cycles = TS_MIN(cycle - row->now, TS_CYCLES_DELAY)});
    }
}

static bool next_are_merged(const assembler *row) {
    return row->next + 1 < row->end && row->next[1].cycle == row->next->cycle;
}

static ts_instruction merged_controls(assembler *row) {
    ts_instruction both = {TS_OP_SENDPICP, .cycles = 1, .control_count = 2};
    for (int i = 0; i < 2; i++, row->next++) {
        both.controls[!ts_is_xpic(row->next->control.kind)] = row->next->control;
    }
    return both;
}

static void idle_until(assembler *row, uint32_t cycle) {
    while (row->next < row->end && row->next->cycle <= cycle) {
        scene_control next = *row->next;
        if (next_are_merged(row)) {
            delay_until(row, TS_MAX(row->now, next.cycle - 3));
            if (row->words.count % 2 == row->tile->misalign && row->now < next.cycle - 2) {
                delay_until(row, next.cycle - 2);
            }
            delay_until(row, next.cycle - 1);
            emit(row, merged_controls(row));
            continue;
        }
        if (next.cycle - row->now > TS_CYCLES_DELAYPIC) {
            delay_until(row, next.cycle - 1);
        }
        emit(row, (ts_instruction){ts_is_xpic(next.control.kind) ? TS_OP_DELAYXPIC : TS_OP_DELAYPIC,
                                   .cycles = next.cycle - row->now, .control_count = 1,
                                   .controls = {next.control}});
        row->next++;
    }
    delay_until(row, cycle);
}

// Each instruction lasts until the next control needs one of its own.
static void emit_send(assembler *row, scene_send send) {
    uint32_t end = send.cycle + send.items;
    uint32_t item_bytes = send.sctl & TS_SCTL_PAIRED ? 8 : 4;
    while (row->now < end) {
        ts_instruction part = {TS_OP_SENDOFF, .sctl = send.sctl};
        if (row->now == send.cycle) {
            part.op = TS_OP_SEND;
            part.address = send.address / item_bytes;
        } else if (row->next < row->end && row->next->cycle == row->now + 1) {
            cr_assert(!next_are_merged(row), "the scene merges controls within a send");
            part = (ts_instruction){TS_OP_SENDPIC, .control_count = 1,
                                    .controls = {row->next++->control}};
        }
        uint32_t until = row->next < row->end ? TS_MIN(end, row->next->cycle - 1) : end;
        cr_assert_gt(until, row->now, "the scene has no encoding");
        part.cycles = TS_MIN(until - row->now, TS_CYCLES_SEND);
        emit(row, part);
    }
}

static int by_cycle(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static ts_row assemble_row(scene_tile *tile) {
    TS_RESERVE(test_arena(), &tile->sends, 1);
    TS_RESERVE(test_arena(), &tile->controls, 1);
    qsort(tile->sends.items, tile->sends.count, sizeof(scene_send), by_cycle);
    qsort(tile->controls.items, tile->controls.count, sizeof(scene_control), by_cycle);
    assembler row = {
        tile, tile->controls.items, tile->controls.items + tile->controls.count, {0}, 0};
    for (uint32_t i = 0; i < tile->sends.count; i++) {
        idle_until(&row, tile->sends.items[i].cycle);
        emit_send(&row, tile->sends.items[i]);
    }
    uint32_t last = row.next < row.end ? row.end[-1].cycle : row.now;
    idle_until(&row, TS_MAX(last, tile->length));
    emit(&row, (ts_instruction){.op = TS_OP_RETURN});
    return (ts_row){.listed = row.now > 0, .word_count = row.words.count, .words = row.words.items};
}

void scene_assemble(scene *self) {
    if (self->rows.tiles) {
        return;
    }
    ts_error error;
    self->phase = ts_phase_end(&self->builder);
    cr_assert(ts_phase_validate(test_machine(), &self->phase, &error), "%s", error.message);
    self->rows =
        (ts_rows){.tile_count = SCENE_TILES, .tiles = TS_NEW(test_arena(), ts_row, SCENE_TILES)};
    for (uint32_t tile = 0; tile < SCENE_TILES; tile++) {
        self->rows.tiles[tile] = assemble_row(&self->tiles[tile]);
    }
}

uint32_t *scene_word(scene *self, uint32_t tile, ts_op op) {
    scene_assemble(self);
    const ts_row *row = &self->rows.tiles[tile];
    ts_instruction instruction;
    for (uint32_t at = 0, size = 1; size && at < row->word_count; at += size) {
        size = ts_decode(&row->words[at], row->word_count - at, &instruction);
        if (size && instruction.op == op) {
            return (uint32_t *)&row->words[at];
        }
    }
    cr_assert_fail("tile %u has no %s", tile, ts_op_name(op));
    abort();
}

void scene_patch(scene *self, uint32_t tile, const uint32_t *addresses, uint32_t count) {
    const uint32_t *send = scene_word(self, tile, TS_OP_SEND);
    uint32_t *values = TS_NEW(test_arena(), uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = (*send & ~TS_ADDRESS_FIELD) | addresses[i] / 4 << TS_ADDRESS_SHIFT;
    }
    ts_row *row = &self->rows.tiles[tile];
    ts_patch patch = {(uint32_t)(send - row->words), count, values};
    row->patches = TS_COPY(test_arena(), ts_patch, &patch, 1);
    row->patch_count = 1;
}

ts_verdict scene_replay(scene *self) {
    scene_assemble(self);
    ts_verdict verdict;
    ts_error error;
    cr_assert(ts_replay(test_arena(), test_machine(), &self->phase, &self->rows,
                        &(ts_replay_options){.all_faults = true, .trace = true}, &verdict, &error),
              "%s", error.message);
    twin_verdict twin = twin_replay(test_arena(), test_machine(), &self->phase, &self->rows);
    char ours[TS_RULE_SET_TEXT];
    char twins[TS_RULE_SET_TEXT];
    cr_expect(twin.rules == verdict.rules && twin.cycles == verdict.cycles,
              "the engine says '%s', the twin '%s'", ts_rule_set_text(verdict.rules, ours),
              ts_rule_set_text(twin.rules, twins));
    return verdict;
}

const char *scene_diagnosis(scene *self) {
    ts_verdict verdict = scene_replay(self);
    return ts_verdict_diagnosis(test_arena(), test_machine(), &self->phase, &self->rows, &verdict);
}
