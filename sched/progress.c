#include "sched/progress.h"

#include "sim/base/sort.h"

static uint32_t deliveries(const ts_phase *phase, const ts_piece *piece) {
    return piece->words * ts_piece_receiver_count(phase, piece);
}

static uint32_t all_deliveries(const ts_transfer *transfer) {
    return transfer->words * transfer->destination_count;
}

ts_progress ts_progress_new(ts_arena *arena, const ts_phase *phase,
                            const ts_dependencies *dependencies) {
    return (ts_progress){
        .phase = phase,
        .dependencies = dependencies,
        .unplaced = TS_NEW_RAW(arena, uint32_t, phase->transfer_count),
        .waiting = TS_NEW_RAW(arena, uint32_t, dependencies->node_count),
        .ready = TS_NEW_RAW(arena, uint32_t, phase->transfer_count),
        .stack = TS_NEW_RAW(arena, uint32_t, dependencies->node_count - phase->transfer_count + 1),
    };
}

void ts_progress_clear(ts_progress *progress) {
    const uint32_t *first_before = progress->dependencies->first_before;
    for (uint32_t node = 0; node < progress->dependencies->node_count; node++) {
        progress->waiting[node] = first_before[node + 1] - first_before[node];
    }
    progress->ready_count = 0;
    for (uint32_t t = 0; t < progress->phase->transfer_count; t++) {
        progress->unplaced[t] = all_deliveries(&progress->phase->transfers[t]);
        if (progress->waiting[t] == 0) {
            progress->ready[progress->ready_count++] = t;
        }
    }
}

// Tells those that wait for a transfer, also through joins, that it is done, or no longer is.
static void notify(ts_progress *progress, uint32_t transfer, bool done) {
    const ts_dependencies *graph = progress->dependencies;
    uint32_t pending = 0;
    progress->stack[pending++] = transfer;
    while (pending > 0) {
        uint32_t node = progress->stack[--pending];
        for (uint32_t i = graph->first_after[node]; i < graph->first_after[node + 1]; i++) {
            uint32_t next = graph->after[i];
            if (done ? --progress->waiting[next] : progress->waiting[next]++) {
                continue;
            }
            if (next >= progress->phase->transfer_count) {
                progress->stack[pending++] = next;
            } else if (done) {
                progress->ready[progress->ready_count++] = next;
            } else {
                progress->ready_count--;
            }
        }
    }
}

void ts_progress_add(ts_progress *progress, const ts_piece *piece) {
    progress->unplaced[piece->transfer] -= deliveries(progress->phase, piece);
    if (progress->dependencies->longest_chain > 1 && progress->unplaced[piece->transfer] == 0) {
        notify(progress, piece->transfer, true);
    }
}

void ts_progress_remove(ts_progress *progress, const ts_piece *piece) {
    if (progress->unplaced[piece->transfer] == 0) {
        notify(progress, piece->transfer, false);
    }
    progress->unplaced[piece->transfer] += deliveries(progress->phase, piece);
}

static bool is_done(const ts_progress *progress, uint32_t node) {
    return node < progress->phase->transfer_count ? progress->unplaced[node] == 0
                                                  : progress->waiting[node] == 0;
}

// A transfer that is not yet placed, and that this one waits for.
static uint32_t awaited(const ts_progress *progress, uint32_t transfer) {
    const ts_dependencies *graph = progress->dependencies;
    uint32_t node = transfer;
    do {
        uint32_t i = graph->first_before[node];
        while (is_done(progress, graph->before[i])) {
            i++;
        }
        node = graph->before[i];
    } while (node >= progress->phase->transfer_count);
    return node;
}

bool ts_progress_admits(const ts_progress *progress, const ts_piece *piece, ts_error *error) {
    uint32_t t = piece->transfer;
    if (progress->waiting[t]) {
        return TS_FAIL(error, "transfer %u comes before transfer %u, which it depends on", t,
                       awaited(progress, t));
    }
    if (deliveries(progress->phase, piece) > progress->unplaced[t]) {
        return TS_FAIL(error, "transfer %u is sent twice, in whole or in part", t);
    }
    return true;
}

// The totals are right, so a gap on any receiver means an overlap on some receiver.
static bool parts_are_apart(ts_arena *arena, const ts_phase *phase, const ts_piece *pieces,
                            uint32_t count, ts_error *error) {
    TS_VECTOR(ts_keyed) parts = {0};
    for (uint32_t p = 0; p < count; p++) {
        const ts_piece *piece = &pieces[p];
        const ts_transfer *transfer = &phase->transfers[piece->transfer];
        if (deliveries(phase, piece) == all_deliveries(transfer)) {
            continue;
        }
        for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
            uint64_t destination =
                transfer->first_destination + (piece->receiver_count ? piece->receivers[i] : i);
            *TS_PUSH(arena, &parts) = (ts_keyed){destination << 32 | piece->offset, p};
        }
    }
    ts_sort_keyed(arena, parts.items, parts.count);
    for (uint32_t i = 1; i < parts.count; i++) {
        const ts_piece *earlier = &pieces[parts.items[i - 1].index];
        uint64_t key = parts.items[i].key;
        if (parts.items[i - 1].key + earlier->words > key) {
            return TS_FAIL(error, "word %u of transfer %u is sent twice to tile %u", (uint32_t)key,
                           earlier->transfer, phase->destinations[key >> 32].tile);
        }
    }
    return true;
}

bool ts_progress_complete(ts_arena *arena, const ts_progress *progress, const ts_piece *pieces,
                          uint32_t count, ts_error *error) {
    const ts_phase *phase = progress->phase;
    uint32_t missing = 0;
    uint32_t first = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        if (progress->unplaced[t] && missing++ == 0) {
            first = t;
        }
    }
    if (missing) {
        return TS_FAIL(error,
                       "the schedule is incomplete: it leaves out all or part of %u of the %u "
                       "transfers, the first being transfer %u",
                       missing, phase->transfer_count, first);
    }
    ts_arena *scratch = ts_arena_child(arena);
    bool apart = parts_are_apart(scratch, phase, pieces, count, error);
    ts_arena_free(scratch);
    return apart;
}
