#include "sim/fabric/ipu21/causes/guess.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/fabric/fabric.h"

enum {
    MOST_OFFERS = 1 << 16
};

ts_row ts_row_to_mend(const ts_suspect_row *suspect, uint32_t **words) {
    ts_row row = *suspect->row;
    row.words = *words = TS_COPY(suspect->arena, uint32_t, row.words, row.word_count);
    return row;
}

ts_guess *ts_add_guess(ts_suspect_row *suspect, const char *kind, uint32_t word, uint32_t weight,
                       const ts_row *mended, const char *format, ...) {
    ts_arena *arena = suspect->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *text =
        ts_format(arena, "tile %u's %s", suspect->tile, ts_vformat(arena, format, arguments));
    va_end(arguments);
    ts_rows *rows = NULL;
    if (mended) {
        rows = TS_COPY(arena, ts_rows, suspect->inquiry->rows, 1);
        rows->tiles = TS_COPY(arena, ts_row, rows->tiles, rows->tile_count);
        rows->tiles[suspect->tile] = *mended;
    }
    ts_guess *guess = TS_PUSH(arena, suspect->guesses);
    *guess =
        (ts_guess){{.kind = kind, .tile = suspect->tile, .word = word, .text = text}, rows, weight};
    return guess;
}

ts_instruction ts_instruction_at(const ts_suspect_row *suspect, uint32_t word) {
    ts_instruction instruction = {0};
    ts_decode(&suspect->row->words[word], suspect->row->word_count - word, &instruction);
    return instruction;
}

ts_row ts_with_control(const ts_suspect_row *suspect, uint32_t word, ts_control control) {
    uint32_t *words = NULL;
    ts_row row = ts_row_to_mend(suspect, &words);
    ts_instruction instruction = ts_instruction_at(suspect, word);
    instruction.controls[instruction.control_count == 2 && !ts_is_xpic(control.kind)] = control;
    ts_encode(&instruction, &words[word]);
    return row;
}

static void add_offer(ts_suspect_row *suspect, const ts_trace_send *send, uint32_t from,
                      uint32_t words, uint32_t to) {
    const ts_machine *machine = suspect->inquiry->machine;
    uint32_t item_bytes = ts_item_bytes(send->width);
    uint64_t first = TS_MAX(from, send->address);
    uint64_t end = TS_MIN(from + (uint64_t)TS_WORD_BYTES * words,
                          send->address + (uint64_t)item_bytes * send->items);
    if (first >= end || suspect->offers.count == MOST_OFFERS) {
        return;
    }
    bool paired = send->width == TS_PAIRED;
    uint32_t selector = paired ? ts_early_tile(machine, send->tile, suspect->tile) : suspect->tile;
    ts_route route = ts_route_between(machine, send->tile, selector);
    int64_t select =
        (int64_t)send->cycle + (int64_t)((first - send->address) / item_bytes) + route.mux_delay;
    *TS_PUSH(suspect->arena, &suspect->offers) = (ts_offered_words){
        .source = send->tile,
        .width = send->width,
        .select = select,
        .release = select + (int64_t)((end - first) / item_bytes),
        .pointer = select + route.write_delay + paired,
        .address = to + (uint32_t)(first - from),
    };
}

// Returns how many transfers go to or from the tile.
static uint32_t find_offers(ts_suspect_row *suspect) {
    const ts_phase *phase = suspect->inquiry->phase;
    const ts_trace *trace = suspect->trace;
    uint32_t transfers = 0;
    for (const ts_transfer *transfer = phase->transfers;
         transfer < phase->transfers + phase->transfer_count; transfer++) {
        transfers += transfer->source == suspect->tile;
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            ts_destination to = ts_destinations(phase, transfer)[d];
            if (to.tile != suspect->tile) {
                continue;
            }
            transfers += transfer->source != suspect->tile;
            for (uint32_t i = trace->first_send[transfer->source];
                 i < trace->first_send[transfer->source + 1]; i++) {
                add_offer(suspect, &trace->sends[i], ts_source_address(phase, transfer, 0),
                          transfer->words, to.address);
            }
        }
    }
    return transfers;
}

static ts_demand demand_of(const ts_suspect_row *suspect, const ts_trace_control *selection) {
    const ts_trace *trace = suspect->trace;
    const ts_trace_control *last = &trace->controls[trace->first_control[selection->tile + 1]];
    const ts_trace_control *next = selection + 1;
    while (next < last && next->kind != selection->kind) {
        next++;
    }
    ts_route route = ts_route_between(suspect->inquiry->machine, suspect->tile, selection->tile);
    return (ts_demand){
        .start = (int64_t)selection->cycle - route.mux_delay,
        .end = (int64_t)(next < last ? next->cycle : selection->cycle) - route.mux_delay,
        .width = selection->kind == TS_CONTROL_PAIR_MUX ? TS_PAIRED : TS_ORDINARY,
        .directions = selection->tile == suspect->tile ? TS_SCTL_DIRECTIONS : route.direction,
        .takers = 1,
    };
}

static void find_demands(ts_suspect_row *suspect) {
    const ts_trace *trace = suspect->trace;
    TS_VECTOR(ts_demand) all = {0};
    TS_VECTOR(ts_keyed) order = {0};
    for (const ts_trace_control *control = trace->controls;
         control < trace->controls + trace->control_count; control++) {
        if (ts_is_xpic(control->kind) && control->value == suspect->tile) {
            ts_demand demand = demand_of(suspect, control);
            // A mux acts at most some hundred cycles after its sender.
            uint64_t key =
                (uint64_t)(demand.start + 1024) << 32 | (uint32_t)(demand.end - demand.start);
            *TS_PUSH(suspect->arena, &order) = (ts_keyed){key, all.count};
            *TS_PUSH(suspect->arena, &all) = demand;
        }
    }
    ts_sort_keyed(suspect->arena, order.items, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        const ts_demand *demand = &all.items[order.items[i].index];
        if (i > 0 && order.items[i].key == order.items[i - 1].key) {
            ts_demand *joined = &suspect->demands.items[suspect->demands.count - 1];
            joined->directions |= demand->directions;
            joined->takers++;
        } else {
            *TS_PUSH(suspect->arena, &suspect->demands) = *demand;
        }
    }
}

// The sctl that the takers of a cycle's item need, or the given one if it serves them.
static uint32_t wanted_sctl(const ts_suspect_row *suspect, int64_t cycle, uint32_t sctl) {
    const ts_demand *demands = suspect->demands.items;
    uint32_t after = 0;
    TS_FIRST_WHERE(after, 0, suspect->demands.count, demands[after].start > cycle);
    if (after == 0 || demands[after - 1].end <= cycle) {
        return sctl;
    }
    const ts_demand *demand = &demands[after - 1];
    bool reaches = (sctl & demand->directions) == demand->directions;
    uint32_t directions = demand->takers > 1 ? TS_SCTL_DIRECTIONS : demand->directions;
    return (reaches ? sctl & TS_SCTL_DIRECTIONS : directions) |
           (demand->width == TS_PAIRED ? TS_SCTL_PAIRED : 0);
}

// Mends every instruction whose sctl does not serve its takers, and every delta.
static void guess_sctl(ts_suspect_row *suspect) {
    uint32_t *words = NULL;
    ts_row row = ts_row_to_mend(suspect, &words);
    uint32_t first = TS_NONE;
    uint32_t mended = 0;
    const char *wrong = "";
    for (ts_walk walk = {.row = suspect->row}; ts_walk_next(&walk);) {
        ts_instruction instruction = walk.instruction;
        bool only_controls =
            instruction.op == TS_OP_SENDPICP && !(instruction.sctl & TS_SCTL_DIRECTIONS);
        if (!ts_has_sctl(&instruction) || only_controls) {
            continue;
        }
        instruction.sctl = wanted_sctl(suspect, (int64_t)walk.cycle, instruction.sctl);
        instruction.delta = 0;
        uint32_t change = instruction.sctl ^ walk.instruction.sctl;
        if (change || walk.instruction.delta) {
            if (mended++ == 0) {
                first = walk.word;
                wrong = change & TS_SCTL_PAIRED ? "another width than its receivers take"
                        : change                ? "a direction that misses its receivers"
                                                : "a delta";
            }
            ts_encode(&instruction, &words[walk.word]);
        }
    }
    if (mended) {
        ts_add_guess(suspect, "wrong-sctl", first, mended == 1 ? TS_WEIGHT_STRONG : TS_WEIGHT_WEAK,
                     &row, "send in word %u, which has %s", first, wrong);
    }
}

void ts_ipu21_guess(const ts_inquiry *inquiry, uint32_t tile, ts_guesses *guesses) {
    if (tile == TS_NONE) {
        ts_guess_numbering(inquiry, guesses);
        return;
    }
    ts_suspect_row suspect = {
        .inquiry = inquiry,
        .arena = inquiry->arena,
        .tile = tile,
        .row = ts_row_at(inquiry->rows, tile),
        .trace = inquiry->verdict->trace,
        .guesses = guesses,
    };
    uint32_t transfers = find_offers(&suspect);
    if (!suspect.row->listed || suspect.row->word_count <= 1) {
        const char *work = transfers ? ts_format(suspect.arena, "takes part in %s transfer%s",
                                                 TS_THOUSANDS(transfers), ts_plural(transfers))
                                     : "must outlast its partner's paired sends";
        if (transfers || inquiry->verdict->rules & ts_rule_bit(TS_RULE_EARLY_RETURN)) {
            ts_add_guess(&suspect, "missing-row", TS_NONE, UINT32_MAX, NULL,
                         "row, which is %s though the tile %s",
                         suspect.row->listed ? "idle" : "missing", work);
        }
        return;
    }
    find_demands(&suspect);
    ts_guess_timing(&suspect);
    guess_sctl(&suspect);
    ts_guess_sources(&suspect);
    ts_guess_pointers(&suspect);
    ts_guess_send_addresses(&suspect);
}
