// From pieces in order to rows. A tile waits for the words that it forwards. Before words are
// overwritten, the tile that holds them finishes with them and then signals the sender. Each wait
// is for something earlier in the order, so the rows never wait in a circle.
#include "sched/fabric/packet/parts.h"
#include "sim/base/limits.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"

typedef struct {
    ts_indices words;
    TS_VECTOR(ts_patch) patches;
    uint32_t cycle; // of its last `at`
} draft;

// The messages from one tile to another, or a tile's own reads, which a wait counts.
typedef struct {
    uint32_t sent, awaited;
} stream;

typedef struct {
    ts_arena *arena, *scratch;
    const ts_machine *machine;
    const ts_phase *phase;
    TS_VECTOR(ts_message) messages;
    draft *rows;
    // These are only for a phase with hazards.
    TS_VECTOR(ts_keyed) stream_keys;  // sorted, and with repeats
    stream *streams;                  // at the first of each key
    uint32_t *first_number, *numbers; // by message and receiver: its number in its stream, from 1
} encoder;

// A tile's copy to itself goes last, since it may overwrite what the others are to get.
static void add_messages(encoder *self, const ts_piece *piece) {
    const ts_phase *phase = self->phase;
    const ts_recorded_transfer *recorded = ts_recorded(self->machine, phase, piece->transfer);
    uint32_t count = ts_piece_receiver_count(phase, piece);
    if (recorded && recorded->kind == TS_RECORDED_MULTICAST &&
        count == phase->transfers[piece->transfer].destination_count) {
        *TS_PUSH(self->scratch, &self->messages) =
            (ts_message){piece, 0, count, TS_PACKET_MULTICAST};
        return;
    }
    ts_packet_op op =
        recorded && recorded->kind == TS_RECORDED_READ ? TS_PACKET_READ : TS_PACKET_SEND;
    uint32_t own = TS_NONE;
    for (uint32_t i = 0; i < count; i++) {
        if (ts_piece_destination(phase, piece, i).tile == ts_piece_source(phase, piece)) {
            own = i;
        } else {
            *TS_PUSH(self->scratch, &self->messages) = (ts_message){piece, i, 1, op};
        }
    }
    if (own != TS_NONE) {
        *TS_PUSH(self->scratch, &self->messages) = (ts_message){piece, own, 1, op};
    }
}

static uint32_t issuer_of(const encoder *self, const ts_message *message) {
    return ts_issuer(self->machine, self->phase, message->piece->transfer);
}

static uint32_t receiver_of(const encoder *self, const ts_message *message, uint32_t index) {
    return ts_piece_destination(self->phase, message->piece, message->first_receiver + index).tile;
}

// As a wait names it: TS_NONE stands for the receiver's own reads.
static uint32_t sender_of(const encoder *self, const ts_message *message) {
    return message->op == TS_PACKET_READ ? TS_NONE : issuer_of(self, message);
}

static uint64_t stream_key(uint32_t from, uint32_t to) {
    return (uint64_t)to << 32 | from;
}

static void make_streams(encoder *self, const ts_hazards *hazards) {
    self->first_number = TS_NEW_RAW(self->scratch, uint32_t, self->messages.count);
    for (uint32_t i = 0; i < self->messages.count; i++) {
        const ts_message *message = &self->messages.items[i];
        self->first_number[i] = self->stream_keys.count;
        for (uint32_t k = 0; k < message->receiver_count; k++) {
            *TS_PUSH(self->scratch, &self->stream_keys) =
                (ts_keyed){stream_key(sender_of(self, message), receiver_of(self, message, k)), 0};
        }
    }
    self->numbers = TS_NEW(self->scratch, uint32_t, self->stream_keys.count);
    for (const ts_hazard *at = hazards->items; at < hazards->items + hazards->count; at++) {
        *TS_PUSH(self->scratch, &self->stream_keys) = (ts_keyed){
            stream_key(at->tile, issuer_of(self, &self->messages.items[at->message])), 0};
    }
    ts_sort_keyed(self->scratch, self->stream_keys.items, self->stream_keys.count);
    self->streams = TS_NEW(self->scratch, stream, self->stream_keys.count);
}

static stream *stream_between(const encoder *self, uint32_t from, uint32_t to) {
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, self->stream_keys.count,
                   self->stream_keys.items[at].key >= stream_key(from, to));
    return &self->streams[at];
}

static void emit(encoder *self, uint32_t tile, ts_packet_instruction instruction) {
    ts_indices *words = &self->rows[tile].words;
    TS_RESERVE(self->scratch, words, words->count + TS_MAX_PACKET_OP_WORDS);
    ts_packet_encode(&instruction, &words->items[words->count]);
    words->count += ts_packet_op_words(instruction.op);
}

static void emit_wait(encoder *self, uint32_t tile, uint32_t from, uint32_t count) {
    stream *messages = stream_between(self, from, tile);
    if (count > messages->awaited) {
        messages->awaited = count;
        emit(self, tile,
             (ts_packet_instruction){.op = from == TS_NONE ? TS_PACKET_WAIT_READS : TS_PACKET_WAIT,
                                     .tile = from == TS_NONE ? 0 : from,
                                     .count = count});
    }
}

// The NoC and the VC. All of a capture's messages share them, so a signal follows its tile's sends.
static ts_packet_instruction on_network(const encoder *self, uint32_t transfer) {
    const ts_recorded_transfer *recorded = ts_recorded(self->machine, self->phase, transfer);
    if (!self->machine->packet.is_wormhole) {
        return (ts_packet_instruction){0};
    }
    return (ts_packet_instruction){
        .plane = ts_plane_of(self->machine, self->phase, transfer),
        .request_vc = recorded ? recorded->request_vc : TS_DEFAULT_REQUEST_VC,
    };
}

// `is_last` says whether it is the message's last hazard on its tile.
static void resolve(encoder *self, const ts_hazard *hazard, bool is_last) {
    if (hazard->written != TS_NONE) {
        const ts_message *earlier = &self->messages.items[hazard->written];
        uint32_t receiver = 0;
        while (receiver_of(self, earlier, receiver) != hazard->tile) {
            receiver++;
        }
        emit_wait(self, hazard->tile, sender_of(self, earlier),
                  self->numbers[self->first_number[hazard->written] + receiver]);
    }
    const ts_message *message = &self->messages.items[hazard->message];
    uint32_t issuer = issuer_of(self, message);
    if (is_last && hazard->tile != issuer) {
        ts_packet_instruction signal = on_network(self, message->piece->transfer);
        signal.op = TS_PACKET_SIGNAL;
        signal.tile = issuer;
        emit(self, hazard->tile, signal);
        emit_wait(self, issuer, hazard->tile, ++stream_between(self, hazard->tile, issuer)->sent);
    }
}

// Such a copy must be read whole before any of it is written.
static bool overwrites_itself(const ts_phase *phase, const ts_piece *piece, ts_destination to) {
    const ts_transfer *transfer = &phase->transfers[piece->transfer];
    for (uint32_t i = 0; i < transfer->address_count && to.tile == transfer->source; i++) {
        uint32_t from = ts_piece_source_address(phase, piece, i);
        if (from < to.address && to.address < from + piece->words * TS_WORD_BYTES) {
            return true;
        }
    }
    return false;
}

static ts_packet_instruction instruction_of(const encoder *self, const ts_message *message) {
    const ts_phase *phase = self->phase;
    const ts_piece *piece = message->piece;
    const ts_recorded_transfer *recorded = ts_recorded(self->machine, phase, piece->transfer);
    ts_destination to = ts_piece_destination(phase, piece, message->first_receiver);
    ts_packet_instruction instruction = on_network(self, piece->transfer);
    instruction.op = message->op;
    instruction.count = piece->words;
    instruction.source_address = ts_piece_source_address(phase, piece, 0);
    instruction.address = to.address;
    instruction.whole = overwrites_itself(phase, piece, to);
    instruction.acknowledged = recorded && recorded->acknowledged;
    if (recorded && message->op == TS_PACKET_MULTICAST) {
        instruction.area = recorded->area;
    } else {
        instruction.tile = message->op == TS_PACKET_READ ? ts_piece_source(phase, piece) : to.tile;
    }
    if (phase->packets) {
        const ts_packet_hint *hint = &phase->packets[piece->transfer];
        instruction.whole |= hint->flits != 0;
        for (uint32_t axis = 0; axis < 2 && self->machine->grid.wraps; axis++) {
            instruction.ties[axis] = hint->positive[axis] < 0 ? TS_TIE_RANDOM
                                     : hint->positive[axis]   ? TS_TIE_UP
                                                              : TS_TIE_DOWN;
        }
    }
    return instruction;
}

static void emit_message(encoder *self, uint32_t index) {
    const ts_phase *phase = self->phase;
    const ts_message *message = &self->messages.items[index];
    const ts_piece *piece = message->piece;
    uint32_t tile = issuer_of(self, message);
    draft *row = &self->rows[tile];
    if (piece->start > row->cycle) {
        row->cycle = piece->start;
        emit(self, tile, (ts_packet_instruction){.op = TS_PACKET_AT, .count = piece->start});
    }
    if (ts_transfer_moves(phase, &phase->transfers[piece->transfer])) {
        uint32_t *values = TS_NEW_RAW(self->arena, uint32_t, phase->iterations);
        for (uint32_t i = 0; i < phase->iterations; i++) {
            values[i] = ts_piece_source_address(phase, piece, i);
        }
        *TS_PUSH(self->scratch, &row->patches) =
            (ts_patch){row->words.count + TS_SOURCE_ADDRESS_WORD, phase->iterations, values};
    }
    emit(self, tile, instruction_of(self, message));
    for (uint32_t i = 0; i < message->receiver_count && self->streams; i++) {
        self->numbers[self->first_number[index] + i] =
            ++stream_between(self, sender_of(self, message), receiver_of(self, message, i))->sent;
    }
}

static bool take_rows(const encoder *self, ts_rows *rows, ts_error *error) {
    uint32_t tiles = self->phase->tile_count;
    *rows = (ts_rows){.phase = self->phase->number,
                      .tile_count = tiles,
                      .tiles = TS_NEW(self->arena, ts_row, tiles)};
    for (uint32_t tile = 0; tile < tiles; tile++) {
        const draft *row = &self->rows[tile];
        if (row->words.count > TS_MAX_ROW_WORDS) {
            return TS_FAIL(error, "the row of tile %u would have more than %d words", tile,
                           TS_MAX_ROW_WORDS);
        }
        rows->tiles[tile] = (ts_row){
            .listed = row->words.count > 0,
            .word_count = row->words.count,
            .patch_count = row->patches.count,
            .words = TS_COPY(self->arena, uint32_t, row->words.items, row->words.count),
            .patches = TS_COPY(self->arena, ts_patch, row->patches.items, row->patches.count),
        };
    }
    return true;
}

bool ts_encode_packet_rows(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                           ts_error *error) {
    encoder self = {.arena = arena, .machine = machine, .phase = phase};
    self.scratch = ts_arena_child(arena);
    self.rows = TS_NEW(self.scratch, draft, phase->tile_count);
    // A piece cannot start before the one ahead of it in its row, so its start says so.
    ts_piece *own = TS_COPY(arena, ts_piece, pieces, count);
    uint32_t *starts = TS_NEW(self.scratch, uint32_t, phase->tile_count);
    for (ts_piece *piece = own; piece < own + count; piece++) {
        uint32_t *start = &starts[ts_issuer(machine, phase, piece->transfer)];
        piece->start = *start = TS_MAX(*start, piece->start);
        add_messages(&self, piece);
    }
    ts_hazards hazards =
        ts_find_hazards(self.scratch, machine, phase, self.messages.items, self.messages.count);
    if (self.messages.count && hazards.count) {
        make_streams(&self, &hazards);
    }
    for (uint32_t message = 0, next = 0; message < self.messages.count; message++) {
        for (; next < hazards.count && hazards.items[next].message == message; next++) {
            const ts_hazard *hazard = &hazards.items[next];
            resolve(&self, hazard,
                    next + 1 == hazards.count || hazard[1].message != message ||
                        hazard[1].tile != hazard->tile);
        }
        emit_message(&self, message);
    }
    *schedule = (ts_schedule){.piece_count = count, .pieces = own};
    bool taken = take_rows(&self, &schedule->rows, error);
    ts_arena_free(self.scratch);
    return taken;
}
