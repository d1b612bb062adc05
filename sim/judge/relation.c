// Names the usual mistakes behind a wrong word, from where it came and where it should have.
#include "sim/judge/blame.h"

#include <stdlib.h>

enum {
    MOST_ITERATIONS_TRIED = 256,
    MOST_WORDS_ASTRAY = 2, // past its transfer's source, for a word still to count as shifted
};

typedef struct {
    ts_judge *judge;
    const ts_fault *fault;
    uint32_t iteration;
    const ts_transfer *transfer; // NULL unless the word should come straight from its source
    uint32_t source;             // that transfer's address in this iteration
} wrong_word;

static ts_origin own_place(const ts_fault *fault) {
    return (ts_origin){fault->tile, fault->address};
}

static bool is_of_iteration(const wrong_word *word, uint32_t iteration) {
    uint32_t offset = word->fault->expected.address - word->source;
    return iteration < word->transfer->address_count &&
           word->fault->actual.address ==
               ts_source_address(word->judge->phase, word->transfer, iteration) + offset;
}

// A missing or wrong patch, or a wrong base.
static const char *other_iteration(const wrong_word *word) {
    if (!word->transfer || word->fault->actual.tile != word->transfer->source) {
        return NULL;
    }
    uint32_t around = word->iteration - TS_MIN(word->iteration, MOST_ITERATIONS_TRIED / 2);
    for (uint32_t tried = 0; tried <= MOST_ITERATIONS_TRIED; tried++) {
        uint32_t iteration = tried ? around + tried - 1 : 0;
        if (is_of_iteration(word, iteration)) {
            return ts_format(word->judge->arena, "iteration %u's source", iteration);
        }
    }
    return NULL;
}

// A late selection misses the first words, so each place gets a later word than it should.
static const char *shifted(const wrong_word *word) {
    const ts_fault *fault = word->fault;
    if (fault->actual.tile != fault->expected.tile || fault->transfer == TS_NONE) {
        return NULL;
    }
    int shift = ((int)fault->actual.address - (int)fault->expected.address) / TS_WORD_BYTES;
    uint32_t distance = (uint32_t)abs(shift);
    uint32_t words = word->judge->phase->transfers[fault->transfer].words;
    bool within = !word->transfer || fault->actual.address - word->source < TS_WORD_BYTES * words;
    if (distance == 0 || distance >= words || (!within && distance > MOST_WORDS_ASTRAY)) {
        return NULL;
    }
    const char *way = shift > 0 ? "late" : "early";
    return distance == 1 ? ts_format(word->judge->arena, "one word %s", way)
                         : ts_format(word->judge->arena, "%u words %s", distance, way);
}

// A swapped destination, or a forward and a write to its source in the wrong order.
static const char *meant_elsewhere(const wrong_word *word) {
    const ts_fault *fault = word->fault;
    const ts_phase *phase = word->judge->phase;
    uint32_t index = ts_transfer_reading(word->judge, fault->actual, word->iteration, fault->tile);
    if (index == TS_NONE) {
        return NULL;
    }
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_destination *to = ts_destinations(phase, transfer);
    for (uint32_t i = 1; i < transfer->destination_count; i++) {
        to = ts_destinations(phase, transfer)[i].tile == fault->tile
                 ? &ts_destinations(phase, transfer)[i]
                 : to;
    }
    uint32_t offset = fault->actual.address - ts_source_address(phase, transfer, word->iteration);
    ts_origin place = {to->tile, to->address + offset};
    if (index == fault->transfer && fault->expected.tile != TS_NONE &&
        ts_same_origin(place, own_place(fault))) {
        return "forwarded before the right word had arrived there";
    }
    if (ts_same_origin(place, fault->expected)) {
        return ts_format(word->judge->arena, "transfer %u overwrote the source before it was read",
                         index);
    }
    return ts_format(word->judge->arena, "transfer %u's word, meant for tile %u, 0x%x", index,
                     place.tile, place.address);
}

void ts_blame_relation(ts_judge *judge, ts_fault *fault) {
    if (fault->actual.tile >= judge->tile_count || fault->actual.address >= TS_NOWHERE) {
        return;
    }
    if (ts_same_origin(fault->actual, own_place(fault))) {
        fault->relation = "what was there before the phase";
        return;
    }
    wrong_word word = {judge, fault, ts_fault_iteration(fault), NULL, 0};
    if (fault->transfer != TS_NONE) {
        const ts_transfer *transfer = &judge->phase->transfers[fault->transfer];
        word.source = ts_source_address(judge->phase, transfer, word.iteration);
        bool direct = fault->expected.tile == transfer->source &&
                      fault->expected.address - word.source < TS_WORD_BYTES * transfer->words;
        word.transfer = direct ? transfer : NULL;
    }
    fault->relation = other_iteration(&word);
    fault->relation = fault->relation ? fault->relation : shifted(&word);
    fault->relation = fault->relation ? fault->relation : meant_elsewhere(&word);
}
