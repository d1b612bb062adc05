// Guesses at wrong tile numbers. Captures and files use logical numbers and instructions physical
// ones, which are easily mixed up.
#include "sim/fabric/ipu21/causes/guess.h"

enum {
    MOST_SOURCE_GUESSES = 2
};

// What a mux or a pair mux of the tile takes to select a source.
static uint32_t value_for(const ts_machine *machine, uint32_t tile, ts_control_kind kind,
                          uint32_t source) {
    uint32_t physical = machine->tiles[source].physical;
    return kind == TS_CONTROL_PAIR_MUX ? ts_pair_mux_source(physical, machine->tiles[tile].physical)
                                       : physical;
}

static const char *mix_up(const ts_machine *machine, uint32_t value, uint32_t selected,
                          uint32_t wanted) {
    if (value == wanted) {
        return ": it holds that logical number, where the physical one belongs";
    }
    return selected == machine->tiles[wanted].physical
               ? ": that tile's physical number was taken for a logical one"
               : "";
}

// The source whose words pass the mux from the control's cycle on; the selected one if that is
// such.
static uint32_t wanted_source(const ts_suspect_row *suspect, const ts_trace_control *control) {
    const ts_trace *trace = suspect->trace;
    const ts_trace_control *end = &trace->controls[trace->first_control[suspect->tile + 1]];
    uint32_t wanted = TS_NONE;
    for (uint32_t i = 0; i < suspect->offers.count; i++) {
        const ts_offered_words *offer = &suspect->offers.items[i];
        bool passes = control->cycle >= offer->select && control->cycle < offer->release;
        if (passes && offer->source == control->value) {
            return offer->source;
        }
        if (offer->select != control->cycle) {
            continue;
        }
        // Of several that start then, the pointer tells which is meant.
        bool pointed_at = false;
        for (const ts_trace_control *next = control; next < end && next->cycle <= offer->pointer;
             next++) {
            pointed_at |= next->kind == TS_CONTROL_POINTER && next->cycle == offer->pointer &&
                          next->value == offer->address;
        }
        wanted = pointed_at || wanted == TS_NONE ? offer->source : wanted;
    }
    return wanted;
}

static void guess_source(ts_suspect_row *suspect, const ts_trace_control *control,
                         uint32_t weight) {
    const ts_machine *machine = suspect->inquiry->machine;
    uint32_t wanted = wanted_source(suspect, control);
    uint32_t value = ts_instruction_at(suspect, control->word).controls[0].value;
    ts_control mended = {control->kind, wanted == TS_NONE ? TS_NO_SOURCE
                                                          : value_for(machine, suspect->tile,
                                                                      control->kind, wanted)};
    ts_row row = ts_with_control(suspect, control->word, mended);
    const char *is = control->value == TS_NONE
                         ? "no tile of the capture"
                         : ts_format(suspect->arena, "tile %u", control->value);
    if (wanted == TS_NONE) {
        ts_add_guess(suspect, "wrong-source", control->word, TS_MIN(weight, TS_WEIGHT_FAIR), &row,
                     "%s in word %u, which selects %s and should be released",
                     ts_control_name(control->kind), control->word, is);
        return;
    }
    uint32_t selected =
        control->kind == TS_CONTROL_MUX ? ts_logical(machine, value) : control->value;
    const char *why = mix_up(machine, value, selected, wanted);
    ts_add_guess(suspect, *why ? "mixed-numbering" : "wrong-source", control->word, weight, &row,
                 "%s in word %u, which selects %s and should select tile %u%s",
                 ts_control_name(control->kind), control->word, is, wanted, why);
}

void ts_guess_sources(ts_suspect_row *suspect) {
    const ts_trace *trace = suspect->trace;
    const ts_trace_control *wrong[MOST_SOURCE_GUESSES];
    uint32_t count = 0;
    for (uint32_t i = trace->first_control[suspect->tile];
         i < trace->first_control[suspect->tile + 1]; i++) {
        const ts_trace_control *control = &trace->controls[i];
        if (!ts_is_xpic(control->kind)) {
            continue;
        }
        uint32_t wanted = wanted_source(suspect, control);
        bool releases = ts_instruction_at(suspect, control->word).controls[0].value == TS_NO_SOURCE;
        if (!releases && (wanted == TS_NONE || wanted != control->value) &&
            count++ < MOST_SOURCE_GUESSES) {
            wrong[count - 1] = control;
        }
    }
    for (uint32_t i = 0; i < TS_MIN(count, MOST_SOURCE_GUESSES); i++) {
        guess_source(suspect, wrong[i], count == 1 ? TS_WEIGHT_STRONG : TS_WEIGHT_WEAK);
    }
}

// How a number may have gone wrong.
typedef enum {
    AS_IT_IS,
    NOT_CONVERTED, // the logical number stands for the physical one
    CONVERTED,     // the physical number stands for the logical one
} numbering;

// The logical number that was meant by one that reads as `tile`.
static uint32_t meant_tile(const ts_machine *machine, numbering mistake, uint32_t tile) {
    if (mistake == AS_IT_IS || tile >= TS_MAX_TILES) {
        return tile;
    }
    return mistake == NOT_CONVERTED ? machine->tiles[tile].physical : ts_logical(machine, tile);
}

// One way to read all rows.
typedef struct {
    numbering rows, muxes;
} reading;

static uint32_t meant_source(const ts_machine *machine, reading way, uint32_t tile,
                             ts_control control) {
    uint32_t physical = control.kind == TS_CONTROL_PAIR_MUX
                            ? ts_pair_mux_source(control.value, machine->tiles[tile].physical)
                            : control.value;
    return meant_tile(machine, way.muxes, ts_logical(machine, physical));
}

static uint32_t bit_of(uint32_t source, uint32_t tile) {
    return source * TS_MAX_TILES + tile;
}

// How many selections have a transfer behind them when the rows are read this way. Writes the rows
// as they were meant, if `mended` is given.
static uint64_t read_rows(const ts_inquiry *inquiry, const uint64_t *talks, reading way,
                          ts_row *mended) {
    const ts_machine *machine = inquiry->machine;
    uint64_t matches = 0;
    for (uint32_t listed = 0; listed < inquiry->rows->tile_count; listed++) {
        ts_row row = inquiry->rows->tiles[listed];
        uint32_t tile = meant_tile(machine, way.rows, listed);
        if (!row.listed || tile >= inquiry->phase->tile_count) {
            continue;
        }
        uint32_t *words =
            mended ? TS_COPY(inquiry->arena, uint32_t, row.words, row.word_count) : NULL;
        for (ts_walk walk = {.row = &row}; ts_walk_next(&walk);) {
            ts_instruction instruction = walk.instruction;
            ts_control *control = instruction.controls;
            bool selects = instruction.control_count && ts_is_xpic(control->kind);
            uint32_t source = selects ? meant_source(machine, way, tile, *control) : TS_NONE;
            if (source == TS_NONE || control->value == TS_NO_SOURCE) {
                continue;
            }
            matches += talks[bit_of(source, tile) / 64] >> bit_of(source, tile) % 64 & 1;
            if (words) {
                control->value = value_for(machine, tile, control->kind, source);
                ts_encode(&instruction, &words[walk.word]);
            }
        }
        if (mended) {
            mended[tile] = row;
            mended[tile].words = words;
        }
    }
    return matches;
}

void ts_guess_numbering(const ts_inquiry *inquiry, ts_guesses *guesses) {
    static const struct {
        reading way;
        const char *text;
    } mistakes[] = {
        {{CONVERTED, AS_IT_IS},
         "the rows' tile numbers, which are physical where logical ones belong"},
        {{NOT_CONVERTED, AS_IT_IS},
         "the rows' tile numbers, which were converted as if they were physical"},
        {{AS_IT_IS, NOT_CONVERTED},
         "the muxes of all rows, which hold logical numbers where physical ones belong"},
        {{AS_IT_IS, CONVERTED},
         "the muxes of all rows, for which physical numbers were taken as logical ones"},
    };
    const ts_phase *phase = inquiry->phase;
    uint64_t *talks =
        TS_NEW(inquiry->arena, uint64_t,
               TS_MAX_TILES * TS_MAX_TILES / 64); // a bit for each sender and receiver
    for (const ts_transfer *transfer = phase->transfers;
         transfer < phase->transfers + phase->transfer_count; transfer++) {
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            uint32_t bit = bit_of(transfer->source, ts_destinations(phase, transfer)[d].tile);
            talks[bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
    uint64_t as_it_is = read_rows(inquiry, talks, (reading){AS_IT_IS, AS_IT_IS}, NULL);
    for (size_t i = 0; i < TS_COUNT(mistakes); i++) {
        if (read_rows(inquiry, talks, mistakes[i].way, NULL) >= as_it_is) {
            ts_rows *rows = TS_NEW(inquiry->arena, ts_rows, 1);
            *rows = (ts_rows){phase->number, phase->tile_count,
                              TS_NEW(inquiry->arena, ts_row, phase->tile_count), false};
            read_rows(inquiry, talks, mistakes[i].way, rows->tiles);
            *TS_PUSH(inquiry->arena, guesses) = (ts_guess){{.kind = "mixed-numbering",
                                                            .tile = TS_NONE,
                                                            .word = TS_NONE,
                                                            .text = mistakes[i].text},
                                                           rows,
                                                           0};
        }
    }
}
