#include "sim/payload/samples.h"

#include "sim/payload/sample_check.h"

// Sample k of n is the middle word of the k-th of n equal parts.
static void choose_words(const ts_memory *memory, uint64_t words, ts_sample *samples,
                         uint32_t count) {
    const ts_span *spans = memory->spans.items;
    uint32_t tile = 0;
    uint32_t span = 0;
    uint64_t before = 0; // words in the spans before this one
    for (uint32_t k = 0; k < count; k++) {
        uint64_t entry = (2 * (uint64_t)k + 1) * words / (2 * (uint64_t)count);
        while (entry >= before + spans[span].words) {
            before += spans[span++].words;
        }
        while (span >= memory->first_span[tile + 1]) {
            tile++;
        }
        samples[k].tile = tile;
        samples[k].address = ts_word_address(spans[span].address, (uint32_t)(entry - before));
    }
}

ts_samples ts_samples_make(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_sample_options *options) {
    ts_sample_options chosen = options ? *options : (ts_sample_options){0};
    ts_arena *scratch = ts_arena_child(arena);
    ts_memory memory = ts_judge_new(scratch, machine, phase, phase->tile_count, 0)->meant;
    uint64_t words = 0;
    for (uint32_t i = 0; i < memory.spans.count; i++) {
        words += memory.spans.items[i].words;
    }
    uint32_t wanted = chosen.count ? chosen.count : TS_DEFAULT_SAMPLES;
    uint32_t count = (uint32_t)TS_MIN(words, wanted);
    ts_sample *items = TS_NEW(arena, ts_sample, count);
    choose_words(&memory, words, items, count);
    for (uint32_t k = 0; k < count; k++) {
        items[k].phase = phase->number;
        items[k].iteration = chosen.fix_iteration ? TS_MIN(chosen.iteration, phase->iterations - 1)
                                                  : k % phase->iterations;
    }
    ts_samples samples = {"the samples", count, items};
    const ts_content *meant = ts_sample_contents(scratch, &memory, &samples);
    for (uint32_t k = 0; k < count; k++) {
        items[k].value = ts_image_word(chosen.image, meant[k].origin.tile, meant[k].origin.address);
        ts_destination named = ts_named_place(phase, items[k].tile, items[k].address);
        items[k].tile = named.tile;
        items[k].address = named.address;
    }
    ts_arena_free(scratch);
    return samples;
}

ts_samples ts_samples_of(const ts_samples *samples, uint32_t phase) {
    uint32_t first = 0;
    uint32_t end = 0;
    TS_FIRST_WHERE(first, 0, samples->count, samples->items[first].phase >= phase);
    TS_FIRST_WHERE(end, first, samples->count, samples->items[end].phase > phase);
    return (ts_samples){samples->name, end - first, end > first ? &samples->items[first] : NULL};
}
