// Holds the memory that the rows leave against the memory that the phase means, origin by origin.
#include "sim/engine/blame.h"
#include "sim/engine/forwarding.h"

// Words on a tile that end with one write of the rows (or with none) and one of the phase.
typedef struct {
    uint32_t tile, address, words;
    const ts_write *actual, *meant;
} claim;

// How a send's root compares with a transfer's over all iterations. It is kept for the next claim
// on the same two, such as that of a multicast's next receiver.
typedef struct {
    bool known;
    uint32_t send, transfer;
    int64_t shift; // from the send's words to the transfer's
    uint32_t wrong_iterations, first_wrong;
} comparison;

typedef struct {
    ts_engine *engine;
    comparison *by_send, *by_transfer; // for each motion
    TS_VECTOR(claim) unstable;         // their roots differ between iterations
} checker;

// Part of a claim, with one root on each side.
typedef struct {
    claim words;
    ts_slice sent, meant;
} rooted_claim;

static void blame_write(ts_engine *engine, ts_fault *fault, const ts_write *write,
                        uint32_t address) {
    ts_slice sent = ts_write_slice(write, address, 1);
    ts_blame_send(engine, fault, sent.read, sent.offset);
}

// Its cycle is that in which it would have been written, so that it comes before its effects.
static ts_fault *report_missing(ts_engine *engine, const claim *words, uint32_t iteration) {
    ts_slice meant = ts_write_slice(words->meant, words->address, 1);
    ts_slice sent = ts_send_meant_for(engine, meant.read, meant.offset);
    ts_place place = {iteration, words->tile, TS_NONE};
    const char *plural = words->words == 1 ? " is" : "s are";
    if (sent.read == TS_NONE) {
        return ts_report(&engine->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s never sent",
                         words->words, plural);
    }
    const ts_read *send = ts_send(engine, sent.read);
    ts_route route = ts_route_between(engine->machine, send->tile, words->tile);
    uint32_t left = send->cycle + (sent.offset >> send->pace);
    place.cycle = left + (uint32_t)(route.mux_delay + route.write_delay);
    ts_fault *fault = ts_report(&engine->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s sent%s",
                                words->words, plural,
                                send->directions & route.direction ? ", but never written here"
                                                                   : " in the other direction");
    ts_blame_tile(fault, send->tile, left);
    return fault;
}

// Words that were never written are their own origin.
static inline ts_origin actual_origin(const ts_engine *engine, const rooted_claim *part,
                                      uint32_t iteration) {
    return part->words.actual ? ts_slice_origin(&engine->sent, part->sent, iteration)
                              : (ts_origin){part->words.tile, part->words.address};
}

static inline bool holds(const ts_engine *engine, const rooted_claim *part, uint32_t iteration) {
    return ts_same_origin(actual_origin(engine, part, iteration),
                          ts_slice_origin(&engine->transfers, part->meant, iteration));
}

// `iteration` is TS_NONE for all. Returns whether the fault was kept.
static bool report_wrong_payload(ts_engine *engine, const rooted_claim *part, uint32_t iteration) {
    const claim *words = &part->words;
    ts_fault *fault = NULL;
    if (words->actual) {
        ts_place place = {iteration, words->tile, ts_write_cycle(words->actual, words->address)};
        fault = ts_report(&engine->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s the wrong data",
                          words->words, words->words == 1 ? " holds" : "s hold");
    } else {
        fault = report_missing(engine, words, iteration);
    }
    if (!fault) {
        return false;
    }
    ts_blame_memory(fault, words->address, words->words);
    fault->transfer = words->meant->read;
    fault->expected = ts_slice_origin(&engine->transfers, part->meant, ts_fault_iteration(fault));
    if (words->actual) {
        fault->actual = actual_origin(engine, part, ts_fault_iteration(fault));
        blame_write(engine, fault, words->actual, words->address);
        ts_blame_relation(engine, fault);
    }
    return true;
}

static void compare(const ts_engine *engine, const rooted_claim *part, comparison *last) {
    const claim *words = &part->words;
    comparison wanted = {
        .known = true,
        .send = words->actual ? part->sent.read : TS_NONE,
        .transfer = part->meant.read,
        .shift = (int64_t)part->meant.offset -
                 (words->actual ? part->sent.offset : words->address / TS_WORD_BYTES),
    };
    if (last->known && last->send == wanted.send && last->transfer == wanted.transfer &&
        last->shift == wanted.shift) {
        return;
    }
    for (uint32_t i = engine->phase->iterations; i-- > 0;) {
        if (!holds(engine, part, i)) {
            wanted.wrong_iterations++;
            wanted.first_wrong = i;
        }
    }
    *last = wanted;
}

// Once one is only counted, those of later iterations would be too, so they are counted at once.
static void report_iterations(ts_engine *engine, const rooted_claim *part, comparison found) {
    if (found.wrong_iterations == engine->phase->iterations) {
        report_wrong_payload(engine, part, TS_NONE);
        return;
    }
    for (uint32_t i = found.first_wrong, left = found.wrong_iterations; left > 0; i++) {
        if (holds(engine, part, i)) {
            continue;
        }
        left--;
        if (!report_wrong_payload(engine, part, i)) {
            engine->log.counts[TS_RULE_WRONG_PAYLOAD] += left;
            return;
        }
    }
}

static void check_every_iteration(checker *check, const rooted_claim *part) {
    ts_engine *engine = check->engine;
    const ts_read *meant = &engine->transfers.reads.items[part->meant.read];
    const ts_read *sent = part->words.actual ? ts_send(engine, part->sent.read) : NULL;
    comparison *last = NULL;
    if (sent && sent->motion != TS_NONE) {
        last = &check->by_send[sent->motion];
    } else if (meant->motion != TS_NONE) {
        last = &check->by_transfer[meant->motion];
    }
    // A word from the wrong tile is wrong whatever the addresses do.
    if (last && meant->tile == (sent ? sent->tile : part->words.tile)) {
        compare(engine, part, last);
        report_iterations(engine, part, *last);
    } else if (!holds(engine, part, 0)) {
        report_wrong_payload(engine, part, TS_NONE);
    }
}

// Cuts a claim wherever either side changes root. `iteration` is TS_NONE for all.
static void check_claim(checker *check, claim left, uint32_t iteration) {
    ts_engine *engine = check->engine;
    while (left.words) {
        rooted_claim part = {.words = left};
        part.meant =
            ts_root(engine->meant.forwarding, ts_write_slice(left.meant, left.address, left.words));
        part.sent = left.actual
                        ? ts_root(engine->actual.forwarding,
                                  ts_write_slice(left.actual, left.address, part.meant.words))
                        : part.meant;
        part.words.words = part.sent.words;
        if (iteration == TS_NONE) {
            check_every_iteration(check, &part);
        } else if (!holds(engine, &part, iteration)) {
            report_wrong_payload(engine, &part, iteration);
        }
        left.address += TS_WORD_BYTES * part.words.words;
        left.words -= part.words.words;
    }
}

static bool is_unstable(const ts_memory *memory, const ts_write *write) {
    return write && memory->forwarding && ts_roots_move(memory->forwarding) &&
           ts_forwards(memory->forwarding, write->read);
}

static void report_stray_write(ts_engine *engine, const claim *words) {
    ts_place place = ts_always(words->tile, ts_write_cycle(words->actual, words->address));
    ts_fault *fault = ts_report(&engine->log, TS_RULE_STRAY_WRITE, place,
                                "%u word%s written where no transfer writes", words->words,
                                words->words == 1 ? " is" : "s are");
    if (fault) {
        ts_blame_memory(fault, words->address, words->words);
        blame_write(engine, fault, words->actual, words->address);
        fault->actual = ts_memory_word(&engine->actual, words->tile, words->address, 0).origin;
        ts_blame_relation(engine, fault);
    }
}

static void judge(checker *check, claim words) {
    ts_engine *engine = check->engine;
    if (!words.meant) {
        report_stray_write(engine, &words);
    } else if (is_unstable(&engine->actual, words.actual) ||
               is_unstable(&engine->meant, words.meant)) {
        *TS_PUSH(engine->arena, &check->unstable) = words;
    } else {
        check_claim(check, words, TS_NONE);
    }
}

// One tile's spans, from some address on.
typedef struct {
    const ts_span *next, *end;
    const ts_write *writes;
} span_cursor;

static span_cursor spans_of(const ts_memory *memory, uint32_t tile) {
    const ts_span *spans = memory->spans.items;
    return (span_cursor){&spans[memory->first_span[tile]], &spans[memory->first_span[tile + 1]],
                         memory->copies->writes.items};
}

// The write at an address, or NULL. Lowers `end` to where that changes.
static const ts_write *write_at(span_cursor *spans, uint32_t address, uint32_t *end) {
    if (spans->next < spans->end && ts_span_end(spans->next) <= address) {
        spans->next++;
    }
    if (spans->next == spans->end) {
        return NULL;
    }
    bool inside = spans->next->address <= address;
    uint32_t change = inside ? ts_span_end(spans->next) : spans->next->address;
    *end = TS_MIN(*end, change);
    return inside ? &spans->writes[spans->next->write] : NULL;
}

static void check_tile(checker *check, uint32_t tile) {
    span_cursor actual = spans_of(&check->engine->actual, tile);
    span_cursor meant = spans_of(&check->engine->meant, tile);
    for (uint32_t address = 0, end = 0; address < TS_NOWHERE; address = end) {
        end = TS_NOWHERE;
        claim words = {.tile = tile, .address = address};
        words.actual = write_at(&actual, address, &end);
        words.meant = write_at(&meant, address, &end);
        words.words = (end - address) / TS_WORD_BYTES;
        if (words.actual || words.meant) {
            judge(check, words);
        }
    }
}

void ts_check_payload(ts_engine *engine) {
    checker check = {
        .engine = engine,
        .by_send = TS_NEW(engine->arena, comparison, engine->sent.motions.count),
        .by_transfer = TS_NEW(engine->arena, comparison, engine->transfers.motions.count),
    };
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        check_tile(&check, tile);
    }
    for (uint32_t i = 0; check.unstable.count && i < engine->phase->iterations; i++) {
        ts_memory_select(&engine->actual, i);
        ts_memory_select(&engine->meant, i);
        for (uint32_t k = 0; k < check.unstable.count; k++) {
            check_claim(&check, check.unstable.items[k], i);
        }
    }
}
