// Holds the memory that the rows leave against the memory that the phase means, origin by origin.
#include "sim/engine/blame.h"
#include "sim/engine/forwarding.h"

// Words on a tile that end with one write of the rows (or with none) and one of the phase.
typedef struct {
    uint32_t tile, address, words;
    const ts_write *actual, *meant;
    ts_slice sent_root, meant_root; // once it is cut so that each side has one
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
    TS_VECTOR(claim) echoes;           // see is_echo
} checker;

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
static inline ts_origin actual_origin(const ts_engine *engine, const claim *words,
                                      uint32_t iteration) {
    return words->actual ? ts_slice_origin(&engine->sent, words->sent_root, iteration)
                         : (ts_origin){words->tile, words->address};
}

static inline bool holds(const ts_engine *engine, const claim *words, uint32_t iteration) {
    return ts_same_origin(actual_origin(engine, words, iteration),
                          ts_slice_origin(&engine->transfers, words->meant_root, iteration));
}

// `iteration` is TS_NONE for all. Returns whether the fault was kept.
static bool report_wrong_payload(ts_engine *engine, const claim *words, uint32_t iteration) {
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
    fault->expected =
        ts_slice_origin(&engine->transfers, words->meant_root, ts_fault_iteration(fault));
    if (words->actual) {
        fault->actual = actual_origin(engine, words, ts_fault_iteration(fault));
        blame_write(engine, fault, words->actual, words->address);
        ts_blame_relation(engine, fault);
    }
    return true;
}

static void compare(const ts_engine *engine, const claim *words, comparison *last) {
    comparison wanted = {
        .known = true,
        .send = words->actual ? words->sent_root.read : TS_NONE,
        .transfer = words->meant_root.read,
        .shift = (int64_t)words->meant_root.offset -
                 (words->actual ? words->sent_root.offset : words->address / TS_WORD_BYTES),
    };
    if (last->known && last->send == wanted.send && last->transfer == wanted.transfer &&
        last->shift == wanted.shift) {
        return;
    }
    for (uint32_t i = engine->phase->iterations; i-- > 0;) {
        if (!holds(engine, words, i)) {
            wanted.wrong_iterations++;
            wanted.first_wrong = i;
        }
    }
    *last = wanted;
}

// Once one is only counted, those of later iterations would be too, so they are counted at once.
static void report_iterations(ts_engine *engine, const claim *words, comparison found) {
    if (found.wrong_iterations == engine->phase->iterations) {
        report_wrong_payload(engine, words, TS_NONE);
        return;
    }
    for (uint32_t i = found.first_wrong, left = found.wrong_iterations; left > 0; i++) {
        if (holds(engine, words, i)) {
            continue;
        }
        left--;
        if (!report_wrong_payload(engine, words, i)) {
            engine->log.counts[TS_RULE_WRONG_PAYLOAD] += left;
            return;
        }
    }
}

static void check_every_iteration(checker *check, const claim *words) {
    ts_engine *engine = check->engine;
    const ts_read *meant = &engine->transfers.reads.items[words->meant_root.read];
    const ts_read *sent = words->actual ? ts_send(engine, words->sent_root.read) : NULL;
    comparison *last = NULL;
    if (sent && sent->motion != TS_NONE) {
        last = &check->by_send[sent->motion];
    } else if (meant->motion != TS_NONE) {
        last = &check->by_transfer[meant->motion];
    }
    // A word from the wrong tile is wrong whatever the addresses do.
    if (last && meant->tile == (sent ? sent->tile : words->tile)) {
        compare(engine, words, last);
        report_iterations(engine, words, *last);
    } else if (!holds(engine, words, 0)) {
        report_wrong_payload(engine, words, TS_NONE);
    }
}

// Cuts a claim wherever either side changes root, and uses it up. `iteration` is TS_NONE for all.
static void check_claim(checker *check, claim *words, uint32_t iteration) {
    ts_engine *engine = check->engine;
    for (uint32_t left = words->words; left > 0; left -= words->words) {
        words->meant_root =
            ts_root(engine->meant.forwarding, ts_write_slice(words->meant, words->address, left));
        words->words = words->meant_root.words;
        if (words->actual) {
            words->sent_root = ts_root(engine->actual.forwarding,
                                       ts_write_slice(words->actual, words->address, words->words));
            words->words = words->sent_root.words;
        }
        if (iteration == TS_NONE) {
            check_every_iteration(check, words);
        } else if (!holds(engine, words, iteration)) {
            report_wrong_payload(engine, words, iteration);
        }
        words->address += TS_WORD_BYTES * words->words;
    }
}

static bool is_unstable(const ts_memory *memory, const ts_write *write) {
    return write && memory->forwarding && ts_roots_move(memory->forwarding) &&
           ts_forwards(memory->forwarding, write->read);
}

// Both sides copy what one place holds at the end. If no other word is wrong, then by induction
// over time neither are these, however many origins they have.
static bool is_echo(const ts_engine *engine, const claim *words) {
    if (!words->actual || !engine->meant.forwarding ||
        !ts_reads_final(engine->meant.forwarding, words->meant->read) ||
        !ts_reads_final(engine->actual.forwarding, words->actual->read)) {
        return false;
    }
    return ts_same_origin(
        ts_slice_origin(&engine->sent, ts_write_slice(words->actual, words->address, 1), 0),
        ts_slice_origin(&engine->transfers, ts_write_slice(words->meant, words->address, 1), 0));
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

static void judge(checker *check, claim *words) {
    ts_engine *engine = check->engine;
    if (!words->meant) {
        report_stray_write(engine, words);
    } else if (is_unstable(&engine->actual, words->actual) ||
               is_unstable(&engine->meant, words->meant)) {
        *TS_PUSH(engine->arena, &check->unstable) = *words;
    } else if (is_echo(engine, words)) {
        *TS_PUSH(engine->arena, &check->echoes) = *words;
    } else {
        check_claim(check, words, TS_NONE);
    }
}

// One tile's spans, from some address on.
typedef struct {
    const ts_span *next, *end;
    const ts_write *writes;
} span_cursor;

// The reads behind them lie all over memory, so they are fetched ahead.
static span_cursor spans_of(const ts_memory *memory, uint32_t tile) {
    const ts_copies *copies = memory->copies;
    const ts_span *spans = memory->spans.items;
    for (uint32_t i = copies->first_write[tile]; i < copies->first_write[tile + 1]; i++) {
        __builtin_prefetch(&copies->reads.items[copies->writes.items[i].read]);
    }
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
            judge(check, &words);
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
            claim words = check.unstable.items[k];
            check_claim(&check, &words, i);
        }
    }
    const uint64_t *faults = engine->log.counts;
    if (faults[TS_RULE_WRONG_PAYLOAD] || faults[TS_RULE_STRAY_WRITE]) {
        for (uint32_t k = 0; k < check.echoes.count; k++) {
            check_claim(&check, &check.echoes.items[k], TS_NONE);
        }
    }
}
