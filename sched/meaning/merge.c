// Transfers of one depth do not depend on each other, so they can go in any order, or as one.
#include "sched/dependencies.h"
#include "sched/meaning/rewrite.h"
#include "sim/base/sort.h"

enum {
    MOST_PARTS = 4 // that cutting at each other's ends may make of a transfer, on average
};

// Words of a transfer that others may send as well.
typedef struct {
    uint32_t transfer, offset, words;
    uint32_t next; // the next part in its multicast, or TS_NONE
} part;

typedef TS_VECTOR(ts_keyed) keyed_list;

typedef struct {
    ts_arena *arena;
    const ts_phase *phase;
    const uint32_t *depth;
    ts_widths widths;
    TS_VECTOR(part) parts;
    keyed_list multicasts;  // each one's first part, keyed by depth and transfer
    keyed_list ends, spans; // of the cluster in hand
    uint32_t *receives;     // by tile: one more than the last multicast that goes to it
} merger;

static uint32_t source_of(const merger *m, uint32_t t) {
    return ts_source_address(m->phase, &m->phase->transfers[t], 0);
}

static uint32_t source_end_of(const merger *m, uint32_t t) {
    return source_of(m, t) + m->phase->transfers[t].words * TS_WORD_BYTES;
}

static ts_width width_of(const merger *m, uint32_t t) {
    return ts_width_under(m->phase, &m->phase->transfers[t], m->widths);
}

static void add_part(merger *m, uint32_t t, uint32_t address, uint32_t end) {
    *TS_PUSH(m->arena, &m->spans) = (ts_keyed){(uint64_t)address << 32 | end, m->parts.count};
    *TS_PUSH(m->arena, &m->parts) = (part){t, (address - source_of(m, t)) / TS_WORD_BYTES,
                                           (end - address) / TS_WORD_BYTES, TS_NONE};
}

// Cuts the members at each other's ends, unless that makes too many parts.
static bool cut_members(merger *m, const ts_keyed *members, uint32_t count) {
    m->ends.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        *TS_PUSH(m->arena, &m->ends) = (ts_keyed){source_of(m, members[i].index), 0};
        *TS_PUSH(m->arena, &m->ends) = (ts_keyed){source_end_of(m, members[i].index), 0};
    }
    ts_sort_keyed(m->arena, m->ends.items, m->ends.count);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < m->ends.count; i++) {
        m->ends.items[distinct] = m->ends.items[i];
        distinct += m->ends.items[i].key != m->ends.items[distinct - 1].key;
    }
    const ts_keyed *first = m->ends.items;
    for (uint32_t i = 0; i < count && m->spans.count <= MOST_PARTS * count; i++) {
        uint32_t t = members[i].index;
        while (first->key < source_of(m, t)) {
            first++;
        }
        for (const ts_keyed *at = first; at->key < source_end_of(m, t); at++) {
            add_part(m, t, (uint32_t)at[0].key, (uint32_t)at[1].key);
        }
    }
    return m->spans.count <= MOST_PARTS * count;
}

static bool fits_last_multicast(const merger *m, const ts_transfer *transfer) {
    const ts_destination *to = ts_destinations(m->phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (m->receives[to[i].tile] == m->multicasts.count) {
            return false;
        }
    }
    return true;
}

// The members are transfers whose sources overlap, in order of address.
static void merge_cluster(merger *m, const ts_keyed *members, uint32_t count) {
    m->spans.count = 0;
    if (count == 1 || width_of(m, members->index) == TS_PAIRED || !cut_members(m, members, count)) {
        m->parts.count -= m->spans.count;
        m->spans.count = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t t = members[i].index;
            add_part(m, t, source_of(m, t), source_end_of(m, t));
        }
    }
    ts_keyed *spans = m->spans.items;
    ts_sort_keyed(m->arena, spans, m->spans.count);
    for (uint32_t i = 0; i < m->spans.count; i++) {
        uint32_t t = m->parts.items[spans[i].index].transfer;
        const ts_transfer *transfer = &m->phase->transfers[t];
        if (i > 0 && spans[i].key == spans[i - 1].key && fits_last_multicast(m, transfer)) {
            m->parts.items[spans[i - 1].index].next = spans[i].index;
        } else {
            *TS_PUSH(m->arena, &m->multicasts) =
                (ts_keyed){(uint64_t)m->depth[t] << 32 | t, spans[i].index};
        }
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            m->receives[ts_destinations(m->phase, transfer)[d].tile] = m->multicasts.count;
        }
    }
}

static void find_multicasts(merger *m) {
    const ts_phase *phase = m->phase;
    ts_keyed *order = TS_NEW_RAW(m->arena, ts_keyed, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        order[t] = (ts_keyed){source_of(m, t), t};
    }
    ts_sort_keyed(m->arena, order, phase->transfer_count);
    for (ts_keyed *it = order; it < order + phase->transfer_count; it++) {
        const ts_transfer *transfer = &phase->transfers[it->index];
        it->key = (uint64_t)m->depth[it->index] << 32 | transfer->source << 2 |
                  width_of(m, it->index) << 1 | ts_transfer_moves(phase, transfer);
    }
    ts_sort_keyed(m->arena, order, phase->transfer_count);
    for (uint32_t first = 0, end = 0; first < phase->transfer_count; first = end) {
        uint32_t covered = source_end_of(m, order[first].index);
        for (; end < phase->transfer_count && order[end].key == order[first].key &&
               source_of(m, order[end].index) < covered;
             end++) {
            covered = TS_MAX(covered, source_end_of(m, order[end].index));
        }
        merge_cluster(m, &order[first], end - first);
    }
}

static ts_form write_multicasts(ts_arena *arena, merger *m, const ts_form *form) {
    ts_form_builder builder = ts_form_begin(arena, form->original);
    ts_sort_keyed(m->arena, m->multicasts.items, m->multicasts.count);
    for (uint32_t i = 0; i < m->multicasts.count; i++) {
        const part *it = &m->parts.items[m->multicasts.items[i].index];
        ts_piece first = {.transfer = it->transfer,
                          .offset = it->offset,
                          .words = it->words,
                          .width = width_of(m, it->transfer)};
        ts_form_add_piece(&builder, form, &first);
        while (it->next != TS_NONE) {
            it = &m->parts.items[it->next];
            ts_form_add_receivers(&builder, m->phase,
                                  &(ts_piece){.transfer = it->transfer, .offset = it->offset});
        }
    }
    return ts_form_end(&builder);
}

bool ts_form_merge(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                   ts_widths widths, ts_form *result) {
    ts_arena *scratch = ts_arena_child(arena);
    merger m = {.arena = scratch,
                .phase = &form->phase,
                .depth = ts_dependencies_find(scratch, machine, &form->phase).depth,
                .widths = ts_form_widths(form, widths),
                .receives = TS_NEW(scratch, uint32_t, form->phase.tile_count)};
    find_multicasts(&m);
    bool merges = m.multicasts.count < m.parts.count;
    if (merges) {
        *result = write_multicasts(arena, &m, form);
    }
    ts_arena_free(scratch);
    return merges;
}
