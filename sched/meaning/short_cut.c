// Copy propagation and the removal of dead stores, as a compiler does them. Transfers keep their
// order, so the form means the same without any further check. A first pass, from the last transfer
// to the first, finds the destinations that something still reads; a second writes the form.
#include "sched/meaning/meaning.h"
#include "sched/meaning/rewrite.h"

enum {
    FREE_SIZE = 1 << 16,
    SIZE_PER_DESTINATION = 4,
    LARGEST_SIZE = 1 << 22,
    LEAST_MEAN_WORDS = 8,
};

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_meaning *meaning;
    ts_widths widths;
    bool *is_read;            // by destination
    ts_form_builder *builder; // NULL in the first pass
    // The receivers of the words in hand, as indices among their transfer's destinations.
    uint32_t *from_origin, *from_sender;
    bool changed;
} rewriter;

// Some words of a run that must reach some of its transfer's destinations.
typedef struct {
    const ts_origin_run *run;
    uint32_t offset, end; // in the transfer
    uint32_t receiver_count;
    ts_width width;
} live_words;

static ts_piece at_origin(const live_words *live) {
    return (ts_piece){.transfer = live->run->root,
                      .offset = live->run->root_offset + live->offset - live->run->offset,
                      .words = live->end - live->offset,
                      .width = live->width};
}

static void add_transfer(rewriter *r, const live_words *live, ts_piece source,
                         const uint32_t *receivers, uint32_t count) {
    if (!r->builder || count == 0) {
        return;
    }
    uint32_t t = live->run->transfer;
    const ts_destination *to = ts_destinations(r->phase, &r->phase->transfers[t]);
    ts_form_add_source(r->builder, r->phase, &source, (ts_stand_in){t, live->offset});
    for (uint32_t i = 0; i < count; i++) {
        ts_phase_add_destination(&r->builder->phase, to[receivers[i]].tile,
                                 to[receivers[i]].address + live->offset * TS_WORD_BYTES);
    }
}

static bool shares_an_element(const rewriter *r, const ts_piece *source, uint32_t address) {
    uint32_t bytes = source->words * TS_WORD_BYTES;
    ts_elements read = 0;
    for (uint32_t i = 0; i < ts_piece_address_count(r->phase, source); i++) {
        read |= ts_element_set(r->machine, ts_piece_source_address(r->phase, source, i), bytes);
    }
    return (read & ts_element_set(r->machine, address, bytes)) != 0;
}

// Moves the receivers that the origin can serve out of `from_sender`, and returns their number.
static uint32_t choose_short_cuts(rewriter *r, live_words *live) {
    const ts_origin_run *run = live->run;
    if (run->via == TS_NONE || run->intact_until < run->transfer) {
        return 0;
    }
    const ts_destination *to = ts_destinations(r->phase, &r->phase->transfers[run->transfer]);
    ts_piece source = at_origin(live);
    uint32_t origin = ts_origin_tile(r->phase, run);
    uint32_t loopback = TS_NONE;
    uint32_t count = 0;
    for (uint32_t i = 0; i < live->receiver_count; i++) {
        uint32_t receiver = r->from_sender[i];
        *(to[receiver].tile == origin ? &loopback : &r->from_origin[count++]) = receiver;
    }
    uint32_t address =
        loopback == TS_NONE ? 0 : to[loopback].address + live->offset * TS_WORD_BYTES;
    bool comes_home =
        loopback != TS_NONE && address == ts_piece_source_address(r->phase, &source, 0);
    if (run->intact_until == run->transfer && !comes_home) {
        return 0;
    }
    live->receiver_count = 0;
    if (loopback != TS_NONE && !comes_home) {
        bool allowed = count > 0 && !shares_an_element(r, &source, address);
        *(allowed ? &r->from_origin[count++] : &r->from_sender[live->receiver_count++]) = loopback;
    }
    r->changed |= count > 0 || comes_home;
    return count;
}

// The receivers are in `from_sender`.
static void send_words(rewriter *r, live_words live) {
    const ts_origin_run *run = live.run;
    const ts_transfer *transfer = &r->phase->transfers[run->transfer];
    r->changed |=
        live.receiver_count < transfer->destination_count || live.end - live.offset < run->words;
    if (live.receiver_count == 0) {
        return;
    }
    uint32_t short_cuts = choose_short_cuts(r, &live);
    add_transfer(r, &live, at_origin(&live), r->from_origin, short_cuts);
    // A loopback needs company. The same words may always go where the transfer sent them.
    if (live.receiver_count == 1 &&
        ts_destinations(r->phase, transfer)[r->from_sender[0]].tile == transfer->source) {
        r->from_sender[live.receiver_count++] = r->from_sender[0] == 0;
    }
    ts_piece source = {
        .transfer = run->transfer, .offset = live.offset, .words = live.end - live.offset};
    add_transfer(r, &live, source, r->from_sender, live.receiver_count);
    if (live.receiver_count && run->via != TS_NONE) {
        r->is_read[run->via] = true;
    }
}

static void add_receiver(rewriter *r, live_words *live, uint32_t receiver, uint32_t offset,
                         uint32_t end) {
    if (live->receiver_count == 0 || r->from_sender[live->receiver_count - 1] != receiver) {
        r->from_sender[live->receiver_count++] = receiver;
    }
    live->offset = TS_MIN(live->offset, offset);
    live->end = TS_MAX(live->end, end);
}

// A multicast stays one piece, from the first word that any receiver keeps to the last.
static void rewrite_run(rewriter *r, const ts_origin_run *run) {
    const ts_meaning *meaning = r->meaning;
    const ts_transfer *transfer = &r->phase->transfers[run->transfer];
    const ts_delivery *delivery = &meaning->deliveries[meaning->first_delivery[run->transfer]];
    const ts_delivery *end = &meaning->deliveries[meaning->first_delivery[run->transfer + 1]];
    const live_words nothing = {.run = run, .offset = UINT32_MAX};
    live_words live = nothing;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        bool is_read = r->is_read[transfer->first_destination + i];
        if (is_read) {
            add_receiver(r, &live, i, run->offset, run->offset + run->words);
        }
        for (; delivery < end && delivery->destination == transfer->first_destination + i;
             delivery++) {
            uint32_t from = TS_MAX(run->offset, delivery->offset);
            uint32_t until = TS_MIN(run->offset + run->words, delivery->offset + delivery->words);
            if (from >= until || is_read) {
                continue;
            }
            if (live.receiver_count && transfer->destination_count == 1) {
                send_words(r, live);
                live = nothing;
            }
            add_receiver(r, &live, i, from, until);
        }
    }
    send_words(r, live);
}

static bool can_pair_from_origin(const rewriter *r, const ts_origin_run *run) {
    const ts_transfer *transfer = &r->phase->transfers[run->transfer];
    if (run->via == TS_NONE || run->words < transfer->words || run->intact_until <= run->transfer) {
        return false;
    }
    uint32_t origin = ts_origin_tile(r->phase, run);
    bool can = ts_partner(origin) < r->phase->tile_count;
    for (uint32_t i = 0; i < r->phase->transfers[run->root].address_count; i++) {
        can &= ts_origin_address(r->phase, run, i) % ts_item_bytes(TS_PAIRED) == 0;
    }
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        can &= ts_destinations(r->phase, transfer)[i].tile != origin;
    }
    return can;
}

// A part of it might not pair, so a paired transfer goes whole or not at all.
static void rewrite_paired(rewriter *r, uint32_t t) {
    const ts_meaning *meaning = r->meaning;
    const ts_transfer *transfer = &r->phase->transfers[t];
    const ts_origin_run *run = &meaning->runs[meaning->first_run[t]];
    bool matters = meaning->first_delivery[t] < meaning->first_delivery[t + 1];
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        matters |= r->is_read[transfer->first_destination + i];
        r->from_sender[i] = i;
    }
    bool short_cut = can_pair_from_origin(r, run);
    r->changed |= !matters || short_cut;
    if (!matters) {
        return;
    }
    live_words live = {run, 0, transfer->words, transfer->destination_count, TS_PAIRED};
    ts_piece whole = {.transfer = t, .words = transfer->words, .width = TS_PAIRED};
    add_transfer(r, &live, short_cut ? at_origin(&live) : whole, r->from_sender,
                 live.receiver_count);
    for (; !short_cut && run < &meaning->runs[meaning->first_run[t + 1]]; run++) {
        if (run->via != TS_NONE) {
            r->is_read[run->via] = true;
        }
    }
}

static void rewrite_transfer(rewriter *r, uint32_t t) {
    if (ts_width_under(r->phase, &r->phase->transfers[t], r->widths) == TS_PAIRED) {
        rewrite_paired(r, t);
        return;
    }
    for (uint32_t i = r->meaning->first_run[t]; i < r->meaning->first_run[t + 1]; i++) {
        rewrite_run(r, &r->meaning->runs[i]);
    }
}

// A buffer that is gathered from n tiles and forwarded to n tiles gives a form of n * n
// destinations. That is worth its time only if the pieces are long enough for their controls not to
// be the limit.
static bool stays_small(const ts_meaning *meaning) {
    const ts_phase *phase = meaning->phase;
    uint64_t size = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        uint32_t deliveries = meaning->first_delivery[t + 1] - meaning->first_delivery[t];
        size += (uint64_t)(meaning->first_run[t + 1] - meaning->first_run[t]) *
                TS_MAX(deliveries, phase->transfers[t].destination_count);
    }
    uint64_t words = ts_phase_words(phase) / phase->iterations;
    return size <= FREE_SIZE + (uint64_t)SIZE_PER_DESTINATION * phase->destination_count ||
           size <= TS_MIN(words / LEAST_MEAN_WORDS, LARGEST_SIZE);
}

bool ts_form_short_cut(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       ts_widths widths, ts_form *result) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_meaning meaning = ts_meaning_find(scratch, machine, phase);
    rewriter r = {
        .machine = machine,
        .phase = phase,
        .meaning = &meaning,
        .widths = widths,
        .is_read = TS_NEW(scratch, bool, phase->destination_count),
        .from_origin = TS_NEW_RAW(scratch, uint32_t, phase->tile_count),
        .from_sender = TS_NEW_RAW(scratch, uint32_t, phase->tile_count),
    };
    bool possible = meaning.complete && meaning.steady && stays_small(&meaning);
    for (uint32_t t = phase->transfer_count; t > 0 && possible; t--) {
        rewrite_transfer(&r, t - 1);
    }
    if (r.changed) {
        ts_form_builder builder = ts_form_begin(arena, phase);
        r.builder = &builder;
        for (uint32_t t = 0; t < phase->transfer_count; t++) {
            rewrite_transfer(&r, t);
        }
        *result = ts_form_end(&builder);
    }
    ts_arena_free(scratch);
    return r.changed;
}
