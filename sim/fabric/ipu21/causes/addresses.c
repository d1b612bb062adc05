// Guesses at wrong addresses: pointers and the incoming base, and sends with their patches and the
// outgoing base.
#include "sim/base/text.h"
#include "sim/fabric/ipu21/causes/guess.h"

#include <stdlib.h>

enum {
    POINTER_LIMIT = 1 << 18, // words
    MOST_SINGLE_GUESSES = 2,
};

static const char *offset_text(ts_arena *arena, int64_t bytes) {
    uint64_t size = (uint64_t)llabs(bytes);
    return ts_format(arena, "%s byte%s too %s", TS_THOUSANDS(size), ts_plural(size),
                     bytes > 0 ? "high" : "low");
}

// Where the word that a pointer control is timed for should go. TS_NONE if no offer has one.
static uint32_t wanted_pointer(const ts_suspect_row *suspect, const ts_trace_control *control) {
    uint32_t wanted = TS_NONE;
    for (uint32_t i = 0; i < suspect->offers.count; i++) {
        const ts_offered_words *offer = &suspect->offers.items[i];
        int64_t item = (int64_t)control->cycle - offer->pointer;
        if (item < 0 || item >= offer->release - offer->select) {
            continue;
        }
        uint32_t address = offer->address + (uint32_t)item * ts_item_bytes(offer->width);
        if (address == control->value) {
            return address;
        }
        wanted = item == 0 || wanted == TS_NONE ? address : wanted;
    }
    return wanted;
}

static void guess_pointer(ts_suspect_row *suspect, const ts_trace_control *control, uint32_t wanted,
                          uint32_t weight) {
    uint32_t bytes = wanted - suspect->row->incoming_base;
    if (bytes % TS_WORD_BYTES == 0 && bytes / TS_WORD_BYTES < POINTER_LIMIT) {
        ts_row row = ts_with_control(suspect, control->word,
                                     (ts_control){TS_CONTROL_POINTER, bytes / TS_WORD_BYTES});
        ts_add_guess(suspect, "wrong-pointer", control->word, weight, &row,
                     "pointer in word %u, which is 0x%x and should be 0x%x", control->word,
                     control->value, wanted);
    }
}

void ts_guess_pointers(ts_suspect_row *suspect) {
    const ts_trace *trace = suspect->trace;
    const ts_trace_control *wrong[MOST_SINGLE_GUESSES];
    uint32_t checked = 0;
    uint32_t wrong_count = 0;
    uint32_t agreeing = 0; // with the first wrong pointer's offset
    int64_t offset = 0;
    for (uint32_t i = trace->first_control[suspect->tile];
         i < trace->first_control[suspect->tile + 1]; i++) {
        const ts_trace_control *control = &trace->controls[i];
        uint32_t wanted =
            control->kind == TS_CONTROL_POINTER ? wanted_pointer(suspect, control) : TS_NONE;
        checked += wanted != TS_NONE;
        if (wanted == TS_NONE || wanted == control->value) {
            continue;
        }
        offset = wrong_count == 0 ? (int64_t)control->value - wanted : offset;
        agreeing += (int64_t)control->value - wanted == offset;
        if (wrong_count++ < MOST_SINGLE_GUESSES) {
            wrong[wrong_count - 1] = control;
        }
    }
    int64_t base = suspect->row->incoming_base;
    if (2 * agreeing > checked && offset <= base && (agreeing > 1 || base > 0)) {
        ts_row row = *suspect->row;
        row.incoming_base = (uint32_t)(base - offset);
        ts_add_guess(suspect, "wrong-incoming-base", TS_NONE,
                     TS_WEIGHT_STRONG + (agreeing > 1 ? 2 * agreeing : 0), &row,
                     "incoming base, which is %s: it is 0x%x and should be 0x%x",
                     offset_text(suspect->arena, offset), suspect->row->incoming_base,
                     row.incoming_base);
    }
    for (uint32_t i = 0; i < TS_MIN(wrong_count, MOST_SINGLE_GUESSES); i++) {
        guess_pointer(suspect, wrong[i], wanted_pointer(suspect, wrong[i]),
                      wrong_count == 1 ? TS_WEIGHT_STRONG : TS_WEIGHT_WEAK);
    }
}

// A send or a sendpicp, with the transfer that its first item should come from.
typedef struct {
    uint32_t word, item_bytes;
    bool on_base; // no `base zero` is in force
    const ts_patch *patch;
    const ts_transfer *transfer;
    uint32_t offset; // of that item in the transfer, in bytes
} addressed_send;

typedef TS_VECTOR(addressed_send) addressed_sends;

static int64_t base_of(const ts_suspect_row *suspect, const addressed_send *send,
                       uint32_t iteration) {
    return send->on_base ? ts_outgoing_base(suspect->row, iteration) : 0;
}

static int64_t actual_address(const ts_suspect_row *suspect, const addressed_send *send,
                              uint32_t iteration) {
    uint32_t word =
        send->patch ? ts_patch_value(send->patch, iteration) : suspect->row->words[send->word];
    return base_of(suspect, send, iteration) +
           (int64_t)((word & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT) * send->item_bytes;
}

static int64_t wanted_address(const ts_suspect_row *suspect, const addressed_send *send,
                              uint32_t iteration) {
    return ts_source_address(suspect->inquiry->phase, send->transfer, iteration) + send->offset;
}

static int64_t error_of(const ts_suspect_row *suspect, const addressed_send *send,
                        uint32_t iteration) {
    return actual_address(suspect, send, iteration) - wanted_address(suspect, send, iteration);
}

// Finds the transfer from where a receiver writes the item that leaves in the cycle.
static bool find_transfer(const ts_suspect_row *suspect, const ts_trace_send *stream,
                          uint32_t cycle, addressed_send *send) {
    const ts_phase *phase = suspect->inquiry->phase;
    for (uint32_t i = stream->first_link; i < stream->first_link + stream->link_count; i++) {
        const ts_trace_write *write = &suspect->trace->writes[suspect->trace->links[i]];
        if (cycle - write->send_cycle >= write->items || write->transfer == TS_NONE ||
            phase->transfers[write->transfer].source != suspect->tile) {
            continue;
        }
        send->transfer = &phase->transfers[write->transfer];
        for (uint32_t d = 0; d < send->transfer->destination_count; d++) {
            ts_destination to = ts_destinations(phase, send->transfer)[d];
            if (to.tile == write->tile) {
                send->offset =
                    write->address + (cycle - write->send_cycle) * send->item_bytes - to.address;
                return true;
            }
        }
    }
    return false;
}

static addressed_sends find_sends(const ts_suspect_row *suspect) {
    const ts_row *row = suspect->row;
    const ts_trace *trace = suspect->trace;
    const ts_patch **patch_of = TS_NEW(suspect->arena, const ts_patch *, row->word_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        patch_of[row->patches[i].word] = &row->patches[i];
    }
    addressed_sends found = {0};
    uint32_t stream = trace->first_send[suspect->tile];
    bool on_base = true;
    for (ts_walk walk = {.row = row}; ts_walk_next(&walk);) {
        ts_op op = walk.instruction.op;
        on_base = op == TS_OP_BASE_MOVING || (on_base && op != TS_OP_BASE_ZERO);
        if ((op != TS_OP_SEND && op != TS_OP_SENDPICP) ||
            !(walk.instruction.sctl & TS_SCTL_DIRECTIONS)) {
            continue;
        }
        while (trace->sends[stream].end <= walk.cycle) {
            stream++;
        }
        addressed_send send = {walk.word, ts_item_bytes(trace->sends[stream].width),
                               on_base,   patch_of[walk.word],
                               NULL,      0};
        if (find_transfer(suspect, &trace->sends[stream], (uint32_t)walk.cycle, &send)) {
            *TS_PUSH(suspect->arena, &found) = send;
        }
    }
    return found;
}

static uint32_t first_wrong_iteration(const ts_suspect_row *suspect, const addressed_send *send) {
    for (uint32_t i = 0; i < suspect->inquiry->phase->iterations; i++) {
        if (error_of(suspect, send, i) != 0) {
            return i;
        }
    }
    return TS_NONE;
}

// How a send's addresses differ from those that it should have, from the first wrong iteration on.
static const char *error_text(const ts_suspect_row *suspect, const addressed_send *send,
                              uint32_t first) {
    uint32_t iterations = suspect->inquiry->phase->iterations;
    bool ahead = iterations > 1;
    bool behind = iterations > 1;
    bool stuck = iterations > 1;
    bool constant = true;
    for (uint32_t i = 1; i < iterations; i++) {
        ahead &= actual_address(suspect, send, i - 1) == wanted_address(suspect, send, i);
        behind &= actual_address(suspect, send, i) == wanted_address(suspect, send, i - 1);
        stuck &= actual_address(suspect, send, i) == wanted_address(suspect, send, 0);
        constant &= error_of(suspect, send, i) == error_of(suspect, send, 0);
    }
    if (stuck && first > 0) {
        return "stays at iteration 0's address";
    }
    if (ahead || behind) {
        return ahead ? "is one iteration ahead" : "is one iteration behind";
    }
    const char *offset = offset_text(suspect->arena, error_of(suspect, send, first));
    return constant ? ts_format(suspect->arena, "is %s", offset)
                    : ts_format(suspect->arena, "is %s in iteration %u", offset, first);
}

static void guess_outgoing_base(ts_suspect_row *suspect, const addressed_send *wrong,
                                uint32_t weight) {
    uint32_t iterations = suspect->inquiry->phase->iterations;
    uint32_t *bases = TS_NEW_RAW(suspect->arena, uint32_t, iterations);
    for (uint32_t i = 0; i < iterations; i++) {
        int64_t base = base_of(suspect, wrong, i) - error_of(suspect, wrong, i);
        if (base < 0) {
            return;
        }
        bases[i] = (uint32_t)base;
    }
    ts_row row = *suspect->row;
    row.outgoing_bases = bases;
    row.outgoing_base_count = iterations;
    ts_add_guess(suspect, "wrong-outgoing-base", TS_NONE, weight, &row, "outgoing base, which %s",
                 error_text(suspect, wrong, first_wrong_iteration(suspect, wrong)));
}

// The row with one more patch, which gives the send the right address in every iteration.
static bool patch_send(const ts_suspect_row *suspect, const addressed_send *send, ts_row *row) {
    uint32_t iterations = suspect->inquiry->phase->iterations;
    uint32_t *values = TS_NEW_RAW(suspect->arena, uint32_t, iterations);
    for (uint32_t i = 0; i < iterations; i++) {
        int64_t bytes = wanted_address(suspect, send, i) - base_of(suspect, send, i);
        int64_t field = bytes / send->item_bytes;
        if (bytes < 0 || bytes % send->item_bytes || field > TS_ADDRESS_FIELD >> TS_ADDRESS_SHIFT) {
            return false;
        }
        values[i] = (row->words[send->word] & ~(uint32_t)TS_ADDRESS_FIELD) |
                    (uint32_t)field << TS_ADDRESS_SHIFT;
    }
    ts_patch *patches = TS_NEW_RAW(suspect->arena, ts_patch, row->patch_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < row->patch_count; i++) {
        if (row->patches[i].word != send->word) {
            patches[count++] = row->patches[i];
        }
    }
    patches[count++] = (ts_patch){send->word, iterations, values};
    row->patches = patches;
    row->patch_count = count;
    return true;
}

static void guess_send(ts_suspect_row *suspect, const addressed_send *send, uint32_t weight) {
    ts_row row = *suspect->row;
    if (!patch_send(suspect, send, &row)) {
        return;
    }
    uint32_t first = first_wrong_iteration(suspect, send);
    const char *how = error_text(suspect, send, first);
    ts_guess *guess = NULL;
    if (send->patch) {
        guess = ts_add_guess(suspect, "stale-patch", send->word, weight, &row,
                             "patch of word %u, which %s", send->word, how);
    } else if (first > 0) {
        guess = ts_add_guess(suspect, "missing-patch", send->word, weight, &row,
                             "send in word %u, which has no patch and %s", send->word, how);
    } else {
        guess = ts_add_guess(suspect, "wrong-send-address", send->word, weight, &row,
                             "send in word %u, which reads from 0x%x and should read from 0x%x",
                             send->word, (uint32_t)actual_address(suspect, send, 0),
                             (uint32_t)wanted_address(suspect, send, 0));
    }
    guess->cause.iteration = first;
}

void ts_guess_send_addresses(ts_suspect_row *suspect) {
    addressed_sends sends = find_sends(suspect);
    addressed_sends wrong = {0};
    uint32_t on_base = 0;
    uint32_t wrong_on_base = 0;
    for (uint32_t i = 0; i < sends.count; i++) {
        on_base += sends.items[i].on_base;
        if (first_wrong_iteration(suspect, &sends.items[i]) != TS_NONE) {
            wrong_on_base += sends.items[i].on_base;
            *TS_PUSH(suspect->arena, &wrong) = sends.items[i];
        }
    }
    if (wrong.count > 0 && wrong_on_base == wrong.count && wrong_on_base == on_base &&
        (on_base > 1 || suspect->row->outgoing_base_count > 0)) {
        guess_outgoing_base(suspect, wrong.items, TS_WEIGHT_STRONG + 2 * on_base - 1);
    }
    for (uint32_t i = 0; i < TS_MIN(wrong.count, MOST_SINGLE_GUESSES); i++) {
        guess_send(suspect, &wrong.items[i], wrong.count == 1 ? TS_WEIGHT_STRONG : TS_WEIGHT_WEAK);
    }
}
