// Guesses at an instruction of the wrong length, which puts the rest of its row early or late.
//
// An event is a control, or the start or end of a send. Its lag is how much later it is than a
// matching offer or demand; it may have several. Events with a lag of 0 are on time. The lag that
// most other events share is the mistake, and it lies between the last event on time and the first
// with that lag.
#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/fabric/ipu21/causes/guess.h"

#include <stdlib.h>

enum {
    MOST_LAGS = 16,        // of one event
    MOST_INSTRUCTIONS = 4, // to try for one lag
    NEAR_DEMANDS = 2,      // the k-th send is matched with demands k - 2 to k + 2
};

// Lags are sorted as keys, which have no sign.
static const int64_t lag_bias = (int64_t)1 << 31;

typedef struct {
    ts_suspect_row *suspect;
    ts_indices on_time;       // the cycles of those events
    TS_VECTOR(ts_keyed) lags; // of the others: the lag, and then the event's cycle
} events;

typedef struct {
    uint32_t cycle, count;
    bool on_time;
    int64_t lags[MOST_LAGS];
} event;

// A lag, with the events that have it.
typedef struct {
    int64_t lag;
    uint32_t count, first, last; // their number and cycles
} shift;

static void match(event *one, int64_t due) {
    int64_t lag = (int64_t)one->cycle - due;
    one->on_time |= lag == 0;
    if (one->count < MOST_LAGS && llabs(lag) < lag_bias) {
        one->lags[one->count++] = lag;
    }
}

static void add_event(events *all, const event *one) {
    ts_arena *arena = all->suspect->arena;
    if (one->on_time) {
        *TS_PUSH(arena, &all->on_time) = one->cycle;
        return;
    }
    for (uint32_t i = 0; i < one->count; i++) {
        *TS_PUSH(arena, &all->lags) =
            (ts_keyed){(uint64_t)(one->lags[i] + lag_bias) << 32 | one->cycle, 0};
    }
}

static void match_control(event *one, const ts_trace_control *control, uint32_t selected,
                          const ts_offered_words *offer) {
    switch (control->kind) {
    case TS_CONTROL_MUX:
    case TS_CONTROL_PAIR_MUX:
        if (offer->source == (control->value == TS_NONE ? selected : control->value)) {
            match(one, control->value == TS_NONE ? offer->release : offer->select);
        }
        break;
    case TS_CONTROL_POINTER:
        if (offer->address == control->value) {
            match(one, offer->pointer);
        }
        break;
    case TS_CONTROL_FORMAT: // it acts two cycles before a paired item is written
        if (offer->width == TS_PAIRED && (control->value || offer->address == selected)) {
            match(one, offer->pointer - 2 + (control->value ? 0 : offer->release - offer->select));
        }
        break;
    }
}

static void add_controls(events *all) {
    const ts_suspect_row *suspect = all->suspect;
    const ts_trace *trace = suspect->trace;
    uint32_t last_value[TS_CONTROL_FORMAT + 1] = {TS_NONE, TS_NONE, TS_NONE, TS_NONE};
    for (uint32_t i = trace->first_control[suspect->tile];
         i < trace->first_control[suspect->tile + 1]; i++) {
        const ts_trace_control *control = &trace->controls[i];
        event one = {.cycle = control->cycle};
        uint32_t selected =
            last_value[control->kind == TS_CONTROL_FORMAT ? TS_CONTROL_POINTER : control->kind];
        for (uint32_t k = 0; k < suspect->offers.count; k++) {
            match_control(&one, control, selected, &suspect->offers.items[k]);
        }
        add_event(all, &one);
        last_value[control->kind] = control->value;
    }
}

static void add_sends(events *all) {
    const ts_suspect_row *suspect = all->suspect;
    const ts_trace *trace = suspect->trace;
    const ts_demand *demands = suspect->demands.items;
    uint32_t first = trace->first_send[suspect->tile];
    for (uint32_t k = 0; first + k < trace->first_send[suspect->tile + 1]; k++) {
        const ts_trace_send *send = &trace->sends[first + k];
        event ends[2] = {{.cycle = send->cycle}, {.cycle = send->end}};
        uint32_t by_time = 0;
        TS_FIRST_WHERE(by_time, 0, suspect->demands.count, demands[by_time].start >= send->cycle);
        for (uint32_t i = k - TS_MIN(k, NEAR_DEMANDS);
             i < TS_MIN(k + NEAR_DEMANDS + 1, suspect->demands.count); i++) {
            match(&ends[0], demands[i].start);
            match(&ends[1], demands[i].end);
        }
        if (by_time < suspect->demands.count && demands[by_time].start == send->cycle) {
            ends[0].on_time = true;
            ends[1] = (event){.cycle = send->end};
            match(&ends[1], demands[by_time].end);
        }
        add_event(all, &ends[0]);
        add_event(all, &ends[1]);
    }
}

// The lag of the most events. Of equals it is the smallest.
static shift commonest_shift(events *all) {
    ts_sort_keyed(all->suspect->arena, all->lags.items, all->lags.count);
    shift best = {0};
    shift current = {0};
    for (uint32_t i = 0; i < all->lags.count; i++) {
        int64_t lag = (int64_t)(all->lags.items[i].key >> 32) - lag_bias;
        uint32_t cycle = (uint32_t)all->lags.items[i].key;
        if (lag != current.lag) {
            current = (shift){lag, 0, cycle, cycle};
        }
        current.count++;
        current.last = cycle;
        if (current.count > best.count ||
            (current.count == best.count && llabs(lag) < llabs(best.lag))) {
            best = current;
        }
    }
    return best;
}

static uint32_t most_cycles(ts_op op) {
    static const uint32_t cycles[] = {
#define X(name, text, mask, bits, words, shift, length_bits, most) \
    [TS_OP_##name] = (length_bits) ? (most) : 0,
        TS_INSTRUCTIONS(X)
#undef X
    };
    return cycles[op];
}

// Adds cycles to the instruction at a word, if it can have that many.
static bool lengthen(const ts_suspect_row *suspect, uint32_t *words, uint32_t word,
                     int64_t cycles) {
    ts_instruction instruction = ts_instruction_at(suspect, word);
    cycles += instruction.cycles;
    if (cycles < 1 || cycles > most_cycles(instruction.op)) {
        return false;
    }
    instruction.cycles = (uint32_t)cycles;
    ts_encode(&instruction, &words[word]);
    return true;
}

static bool sends_at(const ts_suspect_row *suspect, uint32_t word) {
    ts_instruction instruction = ts_instruction_at(suspect, word);
    return instruction.op == TS_OP_SENDPIC || instruction.sctl & TS_SCTL_DIRECTIONS;
}

// `resumes` is the word that makes up for the lag, or TS_NONE if the rest of the row has it.
static void add_shift_guess(ts_suspect_row *suspect, uint32_t word, uint32_t resumes, int64_t lag,
                            uint32_t weight, const ts_row *mended) {
    uint64_t size = (uint64_t)llabs(lag);
    const char *amount =
        ts_format(suspect->arena, "%s cycle%s", TS_THOUSANDS(size), ts_plural(size));
    const char *way = lag > 0 ? "late" : "early";
    if (sends_at(suspect, word)) {
        ts_add_guess(suspect, lag > 0 ? "long-send" : "short-send", word, weight, mended,
                     "send in word %u, which is %s too %s", word, amount,
                     lag > 0 ? "long" : "short");
    } else if (resumes == TS_NONE) {
        ts_add_guess(suspect, lag > 0 ? "late-row" : "early-row", word, weight, mended,
                     "row, which is %s %s from word %u on", amount, way, word);
    } else {
        ts_add_guess(suspect, lag > 0 ? "late-row" : "early-row", word, weight, mended,
                     "row, which is %s %s from word %u until word %u", amount, way, word, resumes);
    }
}

// The words of the last few instructions that end after one cycle and by another, the latest first.
static uint32_t instructions_between(const ts_suspect_row *suspect, uint32_t after, uint32_t by,
                                     uint32_t words[MOST_INSTRUCTIONS]) {
    uint32_t count = 0;
    for (ts_walk walk = {.row = suspect->row};
         ts_walk_next(&walk) && walk.cycle + walk.instruction.cycles <= by;) {
        if (walk.cycle + walk.instruction.cycles > after) {
            count = TS_MIN(count + 1, MOST_INSTRUCTIONS);
            for (uint32_t i = count - 1; i > 0; i--) {
                words[i] = words[i - 1];
            }
            words[0] = walk.word;
        }
    }
    return count;
}

// The first instruction that ends after a cycle, or TS_NONE.
static uint32_t instruction_after(const ts_suspect_row *suspect, uint32_t cycle) {
    for (ts_walk walk = {.row = suspect->row}; ts_walk_next(&walk);) {
        if (walk.cycle + walk.instruction.cycles > cycle) {
            return walk.word;
        }
    }
    return TS_NONE;
}

static void guess_shift(const events *all, shift found) {
    ts_suspect_row *suspect = all->suspect;
    uint32_t before = 0;
    uint32_t on_time_later = 0;
    for (uint32_t i = 0; i < all->on_time.count; i++) {
        uint32_t cycle = all->on_time.items[i];
        before = cycle < found.first ? TS_MAX(before, cycle) : before;
        on_time_later += cycle > found.last;
    }
    // Schedulers put things as early as they can go, so too late is likelier than too early.
    uint32_t weight =
        on_time_later ? TS_WEIGHT_WEAK : TS_WEIGHT_FAIR + 2 * found.count + (found.lag > 0);
    uint32_t resumes = on_time_later ? instruction_after(suspect, found.last) : TS_NONE;
    uint32_t candidates[MOST_INSTRUCTIONS];
    uint32_t count = instructions_between(suspect, before, found.first, candidates);
    uint32_t made = suspect->guesses->count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *words = NULL;
        ts_row row = ts_row_to_mend(suspect, &words);
        if (lengthen(suspect, words, candidates[i], -found.lag) &&
            (resumes == TS_NONE || lengthen(suspect, words, resumes, found.lag))) {
            add_shift_guess(suspect, candidates[i], resumes, found.lag, weight, &row);
        }
    }
    if (count > 0 && made == suspect->guesses->count && !on_time_later && found.count > 2) {
        add_shift_guess(suspect, candidates[0], TS_NONE, found.lag, weight, NULL);
    }
}

// A row must outlast its last write, and its partner's paired sends.
static void guess_early_return(ts_suspect_row *suspect) {
    const ts_trace *trace = suspect->trace;
    uint32_t tile = suspect->tile;
    uint32_t needed =
        trace->first_send[tile] < trace->first_send[tile + 1] ? TS_MIN_SENDING_ROW : 0;
    for (uint32_t i = trace->first_write[tile]; i < trace->first_write[tile + 1]; i++) {
        needed =
            TS_MAX(needed, trace->writes[i].end + suspect->inquiry->machine->ipu21.write_guard);
    }
    for (uint32_t i = trace->first_lend[tile]; i < trace->first_lend[tile + 1]; i++) {
        needed = TS_MAX(needed, trace->lends[i].cycle + trace->lends[i].items);
    }
    uint32_t last[MOST_INSTRUCTIONS];
    uint32_t length = trace->row_cycles[tile];
    if (length >= needed || instructions_between(suspect, 0, length, last) == 0) {
        return;
    }
    uint32_t *words = NULL;
    ts_row row = ts_row_to_mend(suspect, &words);
    bool mends = ts_instruction_at(suspect, last[0]).op == TS_OP_DELAY &&
                 lengthen(suspect, words, last[0], needed - length);
    ts_add_guess(suspect, "short-row", last[0], TS_WEIGHT_FAIR, mends ? &row : NULL,
                 "row, which returns %u cycle%s too soon", needed - length,
                 ts_plural(needed - length));
}

void ts_guess_timing(ts_suspect_row *suspect) {
    events all = {.suspect = suspect};
    add_controls(&all);
    add_sends(&all);
    shift found = commonest_shift(&all);
    if (found.count > 0) {
        guess_shift(&all, found);
    }
    guess_early_return(suspect);
}
