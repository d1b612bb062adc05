// Each anchor is stretched as far as it goes, which leaves the fewest words to fill in. The words
// from one sendpicp to the next are a section. If they are an odd number, one instruction among
// them is split in two.
#include "sched/fabric/ipu21/encode/encoder.h"

#include <assert.h>

typedef struct {
    const ts_encoder *encoder;
    ts_arena *arena;
    const ts_agenda *agenda;
    uint32_t *words, count;
    bool riding;     // on the moving base
    bool must_split; // the next instruction that can be
    TS_VECTOR(ts_patch) patches;
} writer;

// The section that starts with the anchor `first`, or with the row if that is -1. Gives the anchor
// that ends it in `end`.
static ts_cost section_cost(const ts_anchors *anchors, int64_t first, uint32_t *end) {
    ts_cost cost = first < 0 ? (ts_cost){0} : ts_anchor_cost(&anchors->items[first]);
    uint32_t at = (uint32_t)(first + 1);
    for (; at < anchors->count; at++) {
        const ts_anchor *anchor = &anchors->items[at];
        ts_cost idle =
            anchor->idle ? ts_idle_cost(anchors->items, at, anchor->switches) : (ts_cost){0};
        cost = (ts_cost){cost.words + idle.words, cost.can_split || idle.can_split};
        if (anchor->op == TS_OP_SENDPICP) {
            break;
        }
        ts_cost own = ts_anchor_cost(anchor);
        cost = (ts_cost){cost.words + own.words, cost.can_split || own.can_split};
    }
    *end = at;
    return cost;
}

uint32_t ts_encoder_measure(ts_encoder *encoder, const ts_agenda *agendas, uint32_t tile) {
    ts_anchors *anchors = &encoder->anchors;
    bool has_base = encoder->motions->bases[tile].addresses != NULL;
    if (!ts_anchors_find(encoder->scratch, &agendas[tile], has_base, anchors, &encoder->snag) ||
        (has_base && !ts_anchors_switch(encoder->scratch, anchors, &encoder->snag))) {
        return 0;
    }
    uint32_t words = 0;
    uint32_t end = 0;
    for (int64_t first = -1; end < anchors->count; first = end) {
        ts_cost cost = section_cost(anchors, first, &end);
        bool odd = end < anchors->count && cost.words % 2;
        if (odd && !cost.can_split) {
            encoder->snag = (ts_snag){anchors->items[end].cycle + 1, TS_ODD_SENDPICP};
            return 0;
        }
        words += cost.words + odd;
        *(first < 0 ? &encoder->first_section_odd : &anchors->items[first].section_odd) = odd;
    }
    return words;
}

static inline void put(writer *w, const ts_instruction *instruction) {
    w->count += ts_encode(instruction, &w->words[w->count]);
}

static inline bool split_here(writer *w, uint32_t cycles) {
    bool split = w->must_split && cycles > 1;
    w->must_split &= !split;
    return split;
}

// Fills cycles with delays or sendoffs.
static inline void fill(writer *w, ts_op op, uint32_t sctl, uint32_t cycles) {
    while (cycles > 0) {
        uint32_t most = op == TS_OP_DELAY ? TS_CYCLES_DELAY : TS_CYCLES_SENDOFF;
        uint32_t length = TS_MIN(cycles, most);
        cycles -= length;
        if (split_here(w, length)) {
            put(w, &(ts_instruction){.op = op, .cycles = 1, .sctl = sctl});
            length--;
        }
        put(w, &(ts_instruction){.op = op, .cycles = length, .sctl = sctl});
    }
}

static inline ts_control control_of(ts_cue cue) {
    return (ts_control){(ts_control_kind)cue.kind, cue.value};
}

static inline ts_instruction instruction_of(const writer *w, const ts_anchor *anchor) {
    ts_instruction instruction = {.op = anchor->op};
    if (anchor->op == TS_OP_SENDPICP) {
        const ts_cue *cues = &w->agenda->cues.items[anchor->cue];
        bool xpic_first = ts_is_xpic(cues[0].kind);
        instruction.controls[0] = control_of(cues[!xpic_first]);
        instruction.controls[1] = control_of(cues[xpic_first]);
    } else if (anchor->op != TS_OP_SEND && anchor->op != TS_OP_RETURN) {
        instruction.controls[0] = control_of(w->agenda->cues.items[anchor->cue]);
    }
    return instruction;
}

// Makes the word that was just written follow the send's source through the iterations.
static void add_patch(writer *w, uint32_t word, const ts_send *send) {
    const ts_phase *phase = w->encoder->phase;
    const ts_transfer *transfer = &phase->transfers[send->transfer];
    uint32_t item_bytes = ts_item_bytes(ts_send_width(send));
    uint32_t *values = TS_NEW_RAW(w->arena, uint32_t, phase->iterations);
    for (uint32_t i = 0; i < phase->iterations; i++) {
        uint32_t items = ts_source_address(phase, transfer, i) / item_bytes -
                         ts_source_address(phase, transfer, 0) / item_bytes;
        values[i] = w->words[word] + (items << TS_ADDRESS_SHIFT);
    }
    *TS_PUSH(w->arena, &w->patches) = (ts_patch){word, phase->iterations, values};
}

// Writes an anchor that starts in its cycle and lasts, with a filler if it is split.
static inline void put_lasting(writer *w, ts_instruction *instruction, uint32_t cycles,
                               ts_op filler) {
    bool split = split_here(w, cycles);
    instruction->cycles = cycles - split;
    put(w, instruction);
    fill(w, filler, instruction->sctl, split);
}

static inline void put_sending(writer *w, const ts_anchor *anchor, ts_instruction *instruction) {
    const ts_send *send = &w->agenda->sends.items[anchor->send];
    uint32_t word = w->count;
    uint32_t own = TS_MIN(anchor->sending, TS_CYCLES_SEND);
    uint32_t first_item = ts_send_width(send) == TS_PAIRED
                              ? send->address / ts_item_bytes(TS_PAIRED)
                              : send->address / ts_item_bytes(TS_ORDINARY);
    instruction->sctl = send->sctl;
    instruction->address = first_item + (uint32_t)(anchor->cycle - send->start);
    put_lasting(w, instruction, own, TS_OP_SENDOFF);
    if (send->motion == TS_PATCHED && anchor->op != TS_OP_SENDPIC) {
        add_patch(w, word, send);
    }
    fill(w, TS_OP_SENDOFF, send->sctl, anchor->sending - own);
}

// Spends the idle cycles before an anchor. Returns those that are left for the anchor itself.
static inline uint32_t put_idle(writer *w, const ts_anchor *anchors, uint32_t at) {
    ts_idling idling = ts_idling_before(anchors, at, anchors[at].switches);
    fill(w, TS_OP_DELAY, 0, idling.delayed);
    if (anchors[at].switches) {
        w->riding = !w->riding;
        put(w, &(ts_instruction){.op = w->riding ? TS_OP_BASE_MOVING : TS_OP_BASE_ZERO});
    }
    bool split = split_here(w, idling.head + 1);
    fill(w, TS_OP_DELAY, 0, split);
    return idling.head - split;
}

static void put_anchors(writer *w, const ts_anchors *anchors) {
    for (uint32_t at = 0; at < anchors->count; at++) {
        const ts_anchor *anchor = &anchors->items[at];
        uint32_t head = anchor->idle ? put_idle(w, anchors->items, at) : 0;
        ts_instruction instruction = instruction_of(w, anchor);
        if (anchor->op == TS_OP_SENDPICP) {
            assert(w->count % 2 == 0);
            w->must_split = anchor->section_odd;
        }
        if (anchor->sending) {
            put_sending(w, anchor, &instruction);
        } else if (anchor->op == TS_OP_SENDPICP) {
            uint32_t tail = ts_idling_before(anchors->items, at + 1, anchor[1].switches).tail;
            put_lasting(w, &instruction, 1 + tail, TS_OP_DELAY);
        } else {
            instruction.cycles = 1 + head;
            put(w, &instruction);
        }
    }
}

static void set_outgoing_base(ts_arena *arena, const ts_phase *phase, ts_base base, ts_row *row) {
    uint32_t *bases = TS_NEW_RAW(arena, uint32_t, phase->iterations);
    for (uint32_t i = 0; i < phase->iterations; i++) {
        bases[i] = base.addresses[i] - base.addresses[base.iteration];
    }
    row->outgoing_base_count = phase->iterations;
    row->outgoing_bases = bases;
}

uint32_t ts_encoder_rows(ts_encoder *encoder, ts_arena *arena, const ts_agenda *agendas,
                         ts_rows *rows) {
    const ts_phase *phase = encoder->phase;
    *rows = (ts_rows){.phase = phase->number,
                      .tile_count = phase->tile_count,
                      .tiles = TS_NEW(arena, ts_row, phase->tile_count)};
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        if (ts_agenda_cycles(&agendas[tile]) == 0) {
            continue;
        }
        uint32_t words = ts_encoder_measure(encoder, agendas, tile);
        if (words == 0) {
            return tile;
        }
        ts_base base = encoder->motions->bases[tile];
        writer w = {
            .encoder = encoder,
            .arena = arena,
            .agenda = &agendas[tile],
            .words = TS_NEW_RAW(arena, uint32_t, words),
            .riding = base.addresses != NULL,
            .must_split = encoder->first_section_odd,
        };
        put_anchors(&w, &encoder->anchors);
        assert(w.count == words);
        rows->tiles[tile] = (ts_row){.listed = true,
                                     .word_count = words,
                                     .words = w.words,
                                     .patch_count = w.patches.count,
                                     .patches = w.patches.items};
        if (base.addresses) {
            set_outgoing_base(arena, phase, base, &rows->tiles[tile]);
        }
    }
    return TS_NONE;
}
