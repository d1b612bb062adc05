// Holds the memory that the rows leave against the memory that the phase means, origin by origin.
#include "sim/judge/blame.h"
#include "sim/judge/forwarding.h"

// A claim is a span of words on a tile that all end with one write of the rows (or with none), and
// should end with one write of the phase. Checking it compares where the two took their words.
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
    ts_judge *judge;
    comparison *by_send, *by_transfer; // for each motion
    TS_VECTOR(claim) unstable;         // their roots differ between iterations
    TS_VECTOR(claim) echoes;           // see is_echo
} checker;

static void blame_write(ts_judge *judge, ts_fault *fault, const ts_write *write, uint32_t address) {
    ts_slice sent = ts_write_slice(write, address, 1);
    ts_blame_send(judge, fault, sent.read, sent.offset);
}

// Reports words that were never written. The fault gets the cycle in which they should have been,
// so that it is listed before the faults that follow from it.
static ts_fault *report_missing(ts_judge *judge, const claim *words, uint32_t iteration) {
    ts_slice meant = ts_write_slice(words->meant, words->address, 1);
    ts_slice sent = ts_send_meant_for(judge, meant.read, meant.offset);
    ts_place place = {iteration, words->tile, TS_NONE};
    const char *plural = words->words == 1 ? " is" : "s are";
    if (sent.read == TS_NONE) {
        return ts_report(&judge->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s never sent",
                         words->words, plural);
    }
    const ts_read *send = &judge->sent.reads.items[sent.read];
    ts_miss miss =
        judge->explain_miss ? judge->explain_miss(judge, send, words->tile) : (ts_miss){0};
    uint32_t left = ts_read_cycle(&judge->sent, send, sent.offset);
    place.cycle = left + miss.delay;
    ts_fault *fault =
        ts_report(&judge->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s sent%s%s", words->words,
                  plural, miss.how ? " " : ", ", miss.how ? miss.how : "but never written here");
    ts_blame_tile(fault, send->tile, left);
    return fault;
}

// Words that were never written are their own origin.
static inline ts_origin actual_origin(const ts_judge *judge, const claim *words,
                                      uint32_t iteration) {
    return words->actual ? ts_slice_origin(&judge->sent, words->sent_root, iteration)
                         : (ts_origin){words->tile, words->address};
}

static inline bool holds(const ts_judge *judge, const claim *words, uint32_t iteration) {
    return ts_same_origin(actual_origin(judge, words, iteration),
                          ts_slice_origin(&judge->transfers, words->meant_root, iteration));
}

// `iteration` is TS_NONE for all. Returns whether the fault was kept.
static bool report_wrong_payload(ts_judge *judge, const claim *words, uint32_t iteration) {
    ts_fault *fault = NULL;
    if (words->actual) {
        ts_place place = {iteration, words->tile,
                          ts_write_cycle_at(&judge->sent, words->actual, words->address)};
        fault = ts_report(&judge->log, TS_RULE_WRONG_PAYLOAD, place, "%u word%s the wrong data",
                          words->words, words->words == 1 ? " holds" : "s hold");
    } else {
        fault = report_missing(judge, words, iteration);
    }
    if (!fault) {
        return false;
    }
    ts_blame_memory(fault, words->address, words->words);
    fault->transfer = words->meant->read;
    fault->expected =
        ts_slice_origin(&judge->transfers, words->meant_root, ts_fault_iteration(fault));
    if (words->actual) {
        fault->actual = actual_origin(judge, words, ts_fault_iteration(fault));
        blame_write(judge, fault, words->actual, words->address);
        ts_blame_relation(judge, fault);
    }
    return true;
}

static void compare(const ts_judge *judge, const claim *words, comparison *last) {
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
    for (uint32_t i = judge->phase->iterations; i-- > 0;) {
        if (!holds(judge, words, i)) {
            wanted.wrong_iterations++;
            wanted.first_wrong = i;
        }
    }
    *last = wanted;
}

// Reports a claim for each iteration in which it is wrong. Once the log only counts a fault, it
// would only count the later ones too, so those are added in one step.
static void report_iterations(ts_judge *judge, const claim *words, comparison found) {
    if (found.wrong_iterations == judge->phase->iterations) {
        report_wrong_payload(judge, words, TS_NONE);
        return;
    }
    for (uint32_t i = found.first_wrong, left = found.wrong_iterations; left > 0; i++) {
        if (holds(judge, words, i)) {
            continue;
        }
        left--;
        if (!report_wrong_payload(judge, words, i)) {
            judge->log.counts[TS_RULE_WRONG_PAYLOAD] += left;
            return;
        }
    }
}

static void check_every_iteration(checker *check, const claim *words) {
    ts_judge *judge = check->judge;
    const ts_read *meant = &judge->transfers.reads.items[words->meant_root.read];
    const ts_read *sent = words->actual ? &judge->sent.reads.items[words->sent_root.read] : NULL;
    comparison *last = NULL;
    if (sent && sent->motion != TS_NONE) {
        last = &check->by_send[sent->motion];
    } else if (meant->motion != TS_NONE) {
        last = &check->by_transfer[meant->motion];
    }
    // A word from the wrong tile is wrong whatever the addresses do.
    if (last && meant->tile == (sent ? sent->tile : words->tile)) {
        compare(judge, words, last);
        report_iterations(judge, words, *last);
    } else if (!holds(judge, words, 0)) {
        report_wrong_payload(judge, words, TS_NONE);
    }
}

// Cuts a claim wherever either side changes root, and uses it up. `iteration` is TS_NONE for all.
static void check_claim(checker *check, claim *words, uint32_t iteration) {
    ts_judge *judge = check->judge;
    for (uint32_t left = words->words; left > 0; left -= words->words) {
        words->meant_root =
            ts_root(judge->meant.forwarding, ts_write_slice(words->meant, words->address, left));
        words->words = words->meant_root.words;
        if (words->actual) {
            words->sent_root = ts_root(judge->actual.forwarding,
                                       ts_write_slice(words->actual, words->address, words->words));
            words->words = words->sent_root.words;
        }
        if (iteration == TS_NONE) {
            check_every_iteration(check, words);
        } else if (!holds(judge, words, iteration)) {
            report_wrong_payload(judge, words, iteration);
        }
        words->address += TS_WORD_BYTES * words->words;
    }
}

static bool is_unstable(const ts_memory *memory, const ts_write *write) {
    return write && memory->forwarding && ts_roots_move(memory->forwarding) &&
           ts_forwards(memory->forwarding, write->read);
}

// True if the rows and the phase both forward these words from one place, after its last write.
// If no other word is wrong, neither are these, so they need not be traced back to their origins.
static bool is_echo(const ts_judge *judge, const claim *words) {
    if (!words->actual || !judge->meant.forwarding ||
        !ts_reads_final(judge->meant.forwarding, words->meant->read) ||
        !ts_reads_final(judge->actual.forwarding, words->actual->read)) {
        return false;
    }
    return ts_same_origin(
        ts_slice_origin(&judge->sent, ts_write_slice(words->actual, words->address, 1), 0),
        ts_slice_origin(&judge->transfers, ts_write_slice(words->meant, words->address, 1), 0));
}

static void report_stray_write(ts_judge *judge, const claim *words) {
    ts_place place =
        ts_always(words->tile, ts_write_cycle_at(&judge->sent, words->actual, words->address));
    ts_fault *fault = ts_report(&judge->log, TS_RULE_STRAY_WRITE, place,
                                "%u word%s written where no transfer writes", words->words,
                                words->words == 1 ? " is" : "s are");
    if (fault) {
        ts_blame_memory(fault, words->address, words->words);
        blame_write(judge, fault, words->actual, words->address);
        fault->actual = ts_memory_word(&judge->actual, words->tile, words->address, 0).origin;
        ts_blame_relation(judge, fault);
    }
}

static void sort_claim(checker *check, claim *words) {
    ts_judge *judge = check->judge;
    if (!words->meant) {
        report_stray_write(judge, words);
    } else if (is_unstable(&judge->actual, words->actual) ||
               is_unstable(&judge->meant, words->meant)) {
        *TS_PUSH(judge->arena, &check->unstable) = *words;
    } else if (is_echo(judge, words)) {
        *TS_PUSH(judge->arena, &check->echoes) = *words;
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
    span_cursor actual = spans_of(&check->judge->actual, tile);
    span_cursor meant = spans_of(&check->judge->meant, tile);
    for (uint32_t address = 0, end = 0; address < TS_NOWHERE; address = end) {
        end = TS_NOWHERE;
        claim words = {.tile = tile, .address = address};
        words.actual = write_at(&actual, address, &end);
        words.meant = write_at(&meant, address, &end);
        words.words = (end - address) / TS_WORD_BYTES;
        if (words.actual || words.meant) {
            sort_claim(check, &words);
        }
    }
}

void ts_check_payload(ts_judge *judge) {
    checker check = {
        .judge = judge,
        .by_send = TS_NEW(judge->arena, comparison, judge->sent.motions.count),
        .by_transfer = TS_NEW(judge->arena, comparison, judge->transfers.motions.count),
    };
    for (uint32_t tile = 0; tile < judge->tile_count; tile++) {
        check_tile(&check, tile);
    }
    for (uint32_t i = 0; check.unstable.count && i < judge->phase->iterations; i++) {
        ts_memory_select(&judge->actual, i);
        ts_memory_select(&judge->meant, i);
        for (uint32_t k = 0; k < check.unstable.count; k++) {
            claim words = check.unstable.items[k];
            check_claim(&check, &words, i);
        }
    }
    const uint64_t *faults = judge->log.counts;
    if (faults[TS_RULE_WRONG_PAYLOAD] || faults[TS_RULE_STRAY_WRITE]) {
        for (uint32_t k = 0; k < check.echoes.count; k++) {
            check_claim(&check, &check.echoes.items[k], TS_NONE);
        }
    }
}
