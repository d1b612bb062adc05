// Laying out memory, and building one phase.
#include "tools/gen/gen.h"

#include "sim/base/limits.h"
#include "sim/base/text.h"

enum {
    SPARE_ELEMENTS = 5, // at the start of memory: the host aperture, and room for rows
};

static uint32_t roomy_start(const ts_machine *machine) {
    return ts_element_start(machine, SPARE_ELEMENTS);
}

// Copies of the source area keep its alignment for pairing.
static uint64_t area_bytes(uint64_t words) {
    return (TS_MAX(words, 1) + 1) / 2 * ts_item_bytes(TS_PAIRED);
}

static bool lay_out(const generator *gen, uint32_t start, uint64_t source_words,
                    uint64_t destination_words, gen_layout *layout) {
    const ts_machine *machine = gen->machine;
    uint32_t iterations = gen->settings.repeat;
    uint64_t stride = area_bytes(source_words);
    uint64_t needed = stride * TS_MIN(iterations, 2);
    uint64_t written = area_bytes(destination_words);
    if (!ts_in_memory(machine, start, needed + written)) {
        return false;
    }
    uint32_t latest =
        ts_element_start(machine, ts_element(machine, ts_memory_end(machine) - (uint32_t)written));
    if (start + needed > latest) {
        return false;
    }
    uint32_t copies = (uint32_t)TS_MIN(iterations, (latest - start) / stride);
    uint32_t last_read = start + copies * (uint32_t)stride - 1;
    uint32_t earliest = ts_element_start(machine, ts_element(machine, last_read) + 1);
    uint32_t destination = TS_MAX(earliest, TS_MIN(machine->regions[1].start, latest));
    *layout = (gen_layout){start, (uint32_t)stride, copies, iterations, destination};
    return true;
}

void gen_shuffle(generator *gen, uint32_t *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = ts_random_below(&gen->random, i + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
}

bool gen_fits(const generator *gen, uint64_t source_words, uint64_t destination_words) {
    gen_layout layout;
    return lay_out(gen, roomy_start(gen->machine), source_words, destination_words, &layout);
}

bool gen_begin(generator *gen, uint64_t source_words, uint64_t destination_words, ts_error *error) {
    const ts_machine *machine = gen->machine;
    if (gen->phase_count == TS_MAX_PHASES) {
        return TS_FAIL(error, "there would be more phases than the limit of %d", TS_MAX_PHASES);
    }
    if (!lay_out(gen, roomy_start(machine), source_words, destination_words, &gen->layout) &&
        !lay_out(gen, ts_memory_start(machine), source_words, destination_words, &gen->layout)) {
        uint64_t read = source_words * TS_MIN(gen->settings.repeat, 2);
        return TS_FAIL(
            error,
            "a tile would send from %s words and receive %s, in separate elements, but "
            "its memory holds %s; make the pattern smaller",
            TS_THOUSANDS(read), TS_THOUSANDS(destination_words),
            TS_THOUSANDS((ts_memory_end(machine) - ts_memory_start(machine)) / TS_WORD_BYTES));
    }
    gen->builder =
        ts_phase_begin(ts_arena_child(gen->arena), gen->phase_count, gen->settings.tiles);
    return true;
}

void gen_send(generator *gen, uint32_t tile, uint32_t offset, uint32_t words, gen_motion motion) {
    const gen_layout *layout = &gen->layout;
    ts_phase_add_transfer(&gen->builder, tile, words, TS_ORDINARY);
    for (uint32_t i = 0; i < (motion == GEN_FIXED ? 1 : layout->iterations); i++) {
        uint32_t copy = i % layout->copies;
        copy = motion == GEN_BACKWARDS ? layout->copies - 1 - copy : copy;
        ts_phase_add_source_address(&gen->builder, layout->source + copy * layout->stride +
                                                       offset * TS_WORD_BYTES);
    }
}

void gen_to(generator *gen, uint32_t tile, uint32_t offset) {
    ts_phase_add_destination(&gen->builder, tile, gen->layout.destination + offset * TS_WORD_BYTES);
}

void gen_end_multicast(generator *gen) {
    ts_phase_builder *builder = &gen->builder;
    ts_transfer *last = &builder->transfers.items[builder->transfers.count - 1];
    ts_phase view = {
        .tile_count = builder->tile_count,
        .unpairable = !gen->machine->ipu21.pairing,
        .destinations = builder->destinations.items,
        .source_addresses = builder->source_addresses.items,
    };
    if (!last->destination_count ||
        (last->destination_count == 1 && ts_destinations(&view, last)->tile == last->source)) {
        builder->destinations.count = last->first_destination;
        builder->source_addresses.count = last->first_address;
        builder->transfers.count--;
    } else if (ts_transfer_can_pair(&view, last)) {
        last->width = TS_PAIRED;
    }
}

bool gen_end(generator *gen, ts_error *error) {
    ts_phase phase = ts_phase_end(&gen->builder);
    gen->phase_count++;
    bool taken =
        ts_phase_validate(gen->machine, &phase, error) && gen->sink(gen->context, &phase, error);
    ts_arena_free(gen->builder.arena);
    return taken;
}
