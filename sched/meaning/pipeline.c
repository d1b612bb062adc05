#include "sched/dependencies.h"
#include "sched/meaning/rewrite.h"
#include "sim/base/sort.h"

enum {
    FREE_SIZE = 1 << 18,
    SIZE_PER_DESTINATION = 2,
};

// A transfer that nothing waits for, and that waits for nothing, stays whole.
static uint32_t chunk_of(const ts_phase *phase, const ts_dependencies *graph, uint32_t t,
                         uint32_t chunk_words) {
    return ts_stands_alone(graph, t) ? phase->transfers[t].words : chunk_words;
}

// A chunk's stage is its place in its transfer, or the stage of what it waits for if that is later.
static void order_by_stage(ts_arena *arena, const ts_dependencies *graph, ts_keyed *chunks,
                           uint32_t count) {
    uint64_t *stages = TS_NEW(arena, uint64_t, graph->node_count);
    const uint32_t *order = ts_dependencies_order(arena, graph);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t node = order[i];
        if (node < count) {
            stages[node] = chunks[node].key = TS_MAX(stages[node], chunks[node].key);
        }
        for (uint32_t e = graph->first_after[node]; e < graph->first_after[node + 1]; e++) {
            stages[graph->after[e]] = TS_MAX(stages[graph->after[e]], stages[node]);
        }
    }
    ts_sort_keyed(arena, chunks, count);
}

static ts_form in_stages(ts_arena *arena, ts_arena *scratch, const ts_machine *machine,
                         const ts_form *form, const ts_dependencies *graph, ts_widths widths,
                         uint32_t chunk_words) {
    const ts_phase *phase = &form->phase;
    ts_form_builder builder = ts_form_begin(scratch, form->original);
    TS_VECTOR(ts_keyed) chunks = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t words = chunk_of(phase, graph, t, chunk_words);
        ts_piece piece = {.transfer = t, .width = ts_width_under(phase, transfer, widths)};
        for (; piece.offset < transfer->words; piece.offset += words) {
            piece.words = TS_MIN(words, transfer->words - piece.offset);
            ts_keyed chunk = {piece.offset / words, chunks.count};
            *TS_PUSH(scratch, &chunks) = chunk;
            ts_form_add_piece(&builder, form, &piece);
        }
    }
    ts_form cut = ts_form_end(&builder);
    ts_dependencies cut_graph = ts_dependencies_find(scratch, machine, &cut.phase);
    order_by_stage(scratch, &cut_graph, chunks.items, chunks.count);
    builder = ts_form_begin(arena, form->original);
    for (uint32_t i = 0; i < chunks.count; i++) {
        uint32_t t = chunks.items[i].index;
        const ts_transfer *chunk = &cut.phase.transfers[t];
        ts_form_add_piece(&builder, &cut,
                          &(ts_piece){.transfer = t, .words = chunk->words, .width = chunk->width});
    }
    return ts_form_end(&builder);
}

bool ts_form_pipeline(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                      ts_widths widths, uint32_t chunk_words, ts_form *result) {
    const ts_phase *phase = &form->phase;
    ts_arena *scratch = ts_arena_child(arena);
    ts_dependencies graph = ts_dependencies_find(scratch, machine, phase);
    uint64_t size = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint64_t chunks = (transfer->words - 1) / chunk_of(phase, &graph, t, chunk_words) + 1;
        size += chunks * transfer->destination_count;
    }
    bool cuts = size > phase->destination_count &&
                size <= FREE_SIZE + (uint64_t)SIZE_PER_DESTINATION * phase->destination_count;
    if (cuts) {
        *result = in_stages(arena, scratch, machine, form, &graph, ts_form_widths(form, widths),
                            chunk_words);
    }
    ts_arena_free(scratch);
    return cuts;
}
