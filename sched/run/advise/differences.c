#include "sched/run/advise/differences.h"

#include "sim/base/sort.h"
#include "sim/base/vector.h"

// How one schedule sends one transfer.
typedef struct {
    uint64_t paired_items;
    uint32_t pieces; // the sends that carry any of it
    uint32_t start;  // the cycle in which its first item leaves
    uint32_t last_send;
    bool merged, other_sender;
} treatment;

static void add_send(const ts_phase *phase, const ts_trace *trace, uint32_t index,
                     treatment *treatments) {
    const ts_trace_send *send = &trace->sends[index];
    const uint32_t *links = &trace->links[send->first_link];
    uint32_t carried = 0;
    for (uint32_t i = 0; i < send->link_count; i++) {
        const ts_trace_write *write = &trace->writes[links[i]];
        if (write->transfer == TS_NONE) {
            continue;
        }
        treatment *how = &treatments[write->transfer];
        how->start = how->pieces ? TS_MIN(how->start, write->send_cycle) : write->send_cycle;
        if (how->pieces == 0 || how->last_send != index) {
            how->pieces++;
            how->last_send = index;
            carried++;
        }
        how->paired_items += write->width == TS_PAIRED ? write->items : 0;
        how->other_sender |= send->tile != phase->transfers[write->transfer].source;
    }
    for (uint32_t i = 0; i < send->link_count && carried > 1; i++) {
        uint32_t transfer = trace->writes[links[i]].transfer;
        if (transfer != TS_NONE) {
            treatments[transfer].merged = true;
        }
    }
}

static const treatment *treatments_in(ts_arena *arena, const ts_phase *phase,
                                      const ts_trace *trace) {
    treatment *treatments = TS_NEW(arena, treatment, phase->transfer_count);
    for (uint32_t i = 0; i < trace->send_count; i++) {
        add_send(phase, trace, i, treatments);
    }
    return treatments;
}

// Lists each sender's and each receiver's transfers in the first schedule's order, and marks those
// that the second starts before the one listed ahead of them.
static const bool *find_reordered(ts_arena *arena, const ts_phase *phase, const treatment *first,
                                  const treatment *second) {
    ts_keyed *ends =
        TS_NEW_RAW(arena, ts_keyed, (size_t)phase->transfer_count + phase->destination_count);
    size_t count = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t d = 0; d <= transfer->destination_count; d++) {
            uint32_t side =
                d ? 2 * ts_destinations(phase, transfer)[d - 1].tile + 1 : 2 * transfer->source;
            ends[count] = (ts_keyed){(uint64_t)side << 32 | first[t].start, t};
            count += first[t].pieces && second[t].pieces;
        }
    }
    ts_sort_keyed(arena, ends, count);
    bool *reordered = TS_NEW(arena, bool, phase->transfer_count);
    for (size_t i = 1; i < count; i++) {
        reordered[ends[i].index] |= ends[i].key >> 32 == ends[i - 1].key >> 32 &&
                                    ends[i].key != ends[i - 1].key &&
                                    second[ends[i].index].start < second[ends[i - 1].index].start;
    }
    return reordered;
}

static uint64_t delivered(const ts_transfer *transfer) {
    return (uint64_t)transfer->words * transfer->destination_count;
}

void ts_differences_find(ts_arena *arena, const ts_phase *phase, const ts_trace *first,
                         const ts_trace *second, ts_difference found[TS_DIFFERENCE_KINDS]) {
    ts_arena *scratch = ts_arena_child(arena);
    const treatment *before = treatments_in(scratch, phase, first);
    const treatment *after = treatments_in(scratch, phase, second);
    const bool *reordered = find_reordered(scratch, phase, before, after);
    for (int kind = 0; kind < TS_DIFFERENCE_KINDS; kind++) {
        found[kind] = (ts_difference){0, TS_NONE};
    }
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const treatment *a = &before[t];
        const treatment *b = &after[t];
        const bool holds[TS_DIFFERENCE_KINDS] = {
            [TS_MORE_PAIRED] = b->paired_items > a->paired_items,
            [TS_LESS_PAIRED] =
                b->paired_items<a->paired_items, [TS_MORE_PIECES] = b->pieces> a->pieces,
            [TS_FEWER_PIECES] = b->pieces < a->pieces,
            [TS_MERGED] = b->merged && !a->merged,
            [TS_UNMERGED] = a->merged && !b->merged,
            [TS_OTHER_SENDER] = a->other_sender != b->other_sender,
            [TS_REORDERED] = reordered[t],
        };
        for (int kind = 0; kind < TS_DIFFERENCE_KINDS && a->pieces && b->pieces; kind++) {
            ts_difference *difference = &found[kind];
            if (holds[kind] && (difference->transfers++ == 0 ||
                                delivered(&phase->transfers[t]) >
                                    delivered(&phase->transfers[difference->largest]))) {
                difference->largest = t;
            }
        }
    }
    ts_arena_free(scratch);
}
