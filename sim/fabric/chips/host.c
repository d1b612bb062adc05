// A host step. Each chip first stores and then loads, in batches. A batch has up to
// TS_HOST_BATCH_WORDS of every tile's list, and a handshake before and after it. Tiles of one chip
// that load the very same words share one reading of them.
#include "sim/base/sort.h"
#include "sim/fabric/chips/engine.h"

typedef struct {
    uint32_t tile, word; // of its entry
    uint32_t offset, words;
    ts_motion address;
} request;

// Words that some requests move in one batch, to or from one stream tile.
typedef struct {
    uint32_t first_request, end_request;
    uint32_t done, words; // `done` of the requests' words come before these
    ts_destination stream;
} portion;

// One stream in one step.
typedef struct {
    ts_chips_engine *engine;
    ts_arena *scratch;
    bool output;
    TS_VECTOR(request) requests; // in the end, by offset and then tile
    TS_VECTOR(portion) portions;
    TS_VECTOR(ts_keyed) batches; // the portions, by chip and batch
    uint64_t *filled;            // by tile: how far its batches are, in words
} stream_step;

static const char *stream_name(bool output) {
    return output ? "output" : "input";
}

static void add_request(stream_step *step, const ts_entry_walk *walk) {
    const ts_entry *entry = &walk->entry;
    uint32_t tile = walk->section->tile;
    const request *last =
        step->requests.count ? &step->requests.items[step->requests.count - 1] : NULL;
    if (last && last->tile == tile && last->offset >= entry->offset) {
        ts_chips_report(step->engine, TS_RULE_STREAM_ORDER, tile, walk->word,
                        "the list has offset %u of the %s after offset %u", entry->offset,
                        stream_name(step->output), last->offset);
    }
    ts_motion address =
        step->output ? ts_entry_source(step->engine, walk) : (ts_motion){.offset = entry->address};
    *TS_PUSH(step->scratch, &step->requests) =
        (request){tile, walk->word, entry->offset, entry->words, address};
}

static void sort_requests(stream_step *step) {
    uint32_t count = step->requests.count;
    const request *found = TS_COPY(step->scratch, request, step->requests.items, count);
    ts_keyed *order = TS_NEW_RAW(step->scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){found[i].offset, i};
    }
    ts_sort_keyed(step->scratch, order, count);
    for (uint32_t i = 0; i < count; i++) {
        step->requests.items[i] = found[order[i].index];
    }
}

static bool shares_reading(const stream_step *step, const request *a, const request *b) {
    const ts_machine *machine = step->engine->machine;
    return !step->output && a->offset == b->offset && a->words == b->words && a->tile != b->tile &&
           ts_chip_of(machine, a->tile) == ts_chip_of(machine, b->tile);
}

// False if the words cannot be moved at all.
static bool check_stream_order(const stream_step *step, const request *wanted) {
    ts_chips_engine *engine = step->engine;
    ts_stream_position *stream = &engine->streams[step->output];
    uint64_t end = wanted->offset + (uint64_t)wanted->words * TS_WORD_BYTES;
    if (wanted->offset % TS_WORD_BYTES || end > stream->end ||
        ts_stream_place(engine->judge->phase, step->output, wanted->offset).tile == TS_NONE) {
        ts_chips_report(engine, TS_RULE_STREAM_ORDER, wanted->tile, wanted->word,
                        "the phase's %s does not have %u words at offset %u",
                        stream_name(step->output), wanted->words, wanted->offset);
        return false;
    }
    if (wanted->offset != stream->next) {
        ts_chips_report(engine, TS_RULE_STREAM_ORDER, wanted->tile, wanted->word,
                        "offset %u of the %s is used %s, when the stream is at offset %u",
                        wanted->offset, stream_name(step->output),
                        wanted->offset < stream->next ? "late or again" : "early", stream->next);
    }
    stream->next = TS_MAX(stream->next, (uint32_t)end);
    return true;
}

// The requests from `first` to `end` - 1 move the same words.
static void add_portions(stream_step *step, uint32_t first, uint32_t end) {
    const ts_phase *phase = step->engine->judge->phase;
    const request *requests = step->requests.items;
    uint64_t chip = ts_chip_of(step->engine->machine, requests[first].tile);
    uint64_t filled = 0;
    for (uint32_t i = first; i < end; i++) {
        filled = TS_MAX(filled, step->filled[requests[i].tile]);
    }
    for (uint32_t done = 0, words = 0; done < requests[first].words; done += words) {
        uint32_t offset = requests[first].offset + done * TS_WORD_BYTES;
        ts_destination place = ts_stream_place(phase, step->output, offset);
        const ts_stream_tile *holder = ts_stream_tile_at(phase, place.tile);
        uint32_t room = TS_HOST_BATCH_WORDS - (uint32_t)(filled % TS_HOST_BATCH_WORDS);
        words = TS_MIN(requests[first].words - done, room);
        words = TS_MIN(words, (holder->offset + holder->bytes - offset) / TS_WORD_BYTES);
        *TS_PUSH(step->scratch, &step->batches) =
            (ts_keyed){chip << 48 | filled / TS_HOST_BATCH_WORDS, step->portions.count};
        *TS_PUSH(step->scratch, &step->portions) = (portion){first, end, done, words, place};
        filled += words;
    }
    for (uint32_t i = first; i < end; i++) {
        step->filled[requests[i].tile] = filled;
    }
}

// Moves the words while the link carries them, from cycle `first` to `last` - 1, or as much later
// and longer as the tiles need. Returns the cycle after the last word.
static uint64_t move(const stream_step *step, const portion *part, uint64_t first, uint64_t last) {
    ts_chips_engine *engine = step->engine;
    const request *requests = step->requests.items;
    uint64_t start = TS_MAX(first + part->words, last) - part->words;
    for (uint32_t i = part->first_request; i < part->end_request; i++) {
        start = TS_MAX(start, engine->tile_free[requests[i].tile]);
    }
    ts_slice words = {.words = part->words};
    if (!step->output) {
        words.read =
            ts_chips_read(engine, part->stream.tile, (ts_motion){.offset = part->stream.address},
                          part->words, start, TS_NONE);
    }
    for (const request *own = &requests[part->first_request]; own < &requests[part->end_request];
         own++) {
        ts_motion address = own->address;
        address.offset += (uint64_t)part->done * TS_WORD_BYTES;
        if (step->output) {
            words.read = ts_chips_read(engine, own->tile, address, part->words, start, own->word);
            ts_chips_write(engine, part->stream.tile, part->stream.address, words, start);
        } else {
            ts_chips_write(engine, own->tile, ts_saturate(address.offset), words, start);
        }
        engine->tile_free[own->tile] = start + part->words;
    }
    return start + part->words;
}

// A batch starts when its chip's last has ended. Its tiles are done with its second handshake.
static void run_batch(const stream_step *step, const ts_keyed *batch, uint32_t count) {
    ts_chips_engine *engine = step->engine;
    const ts_chips_settings *chips = &engine->machine->chips;
    const request *requests = step->requests.items;
    uint32_t chip = (uint32_t)(batch->key >> 48);
    uint64_t start = engine->chip_ends[chip] + chips->host_latency;
    uint64_t end = start;
    uint64_t words = 0;
    for (uint32_t i = 0; i < count; i++) {
        const portion *part = &step->portions.items[batch[i].index];
        uint64_t first = start + words * TS_WORD_BYTES / chips->host_bytes;
        words += part->words;
        uint64_t last = start + ts_cycles_to_move(words, chips->host_bytes);
        ts_chips_carry(engine, ts_host_carrier(engine, chip, step->output), part->words, first,
                       last);
        uint64_t moved = move(step, part, first, last);
        end = TS_MAX(end, moved);
    }
    for (uint32_t i = 0; i < count; i++) {
        const portion *part = &step->portions.items[batch[i].index];
        for (uint32_t k = part->first_request; k < part->end_request; k++) {
            ts_chips_keep_busy(engine, requests[k].tile, end + chips->host_latency);
        }
    }
}

static void run_stream(stream_step *step) {
    sort_requests(step);
    const request *requests = step->requests.items;
    step->filled = TS_NEW(step->scratch, uint64_t, step->engine->tile_count);
    for (uint32_t first = 0, end = 0; first < step->requests.count; first = end) {
        for (end = first + 1; end < step->requests.count &&
                              shares_reading(step, &requests[end - 1], &requests[end]);) {
            end++;
        }
        if (check_stream_order(step, &requests[first])) {
            add_portions(step, first, end);
        }
    }
    ts_keyed *batches = step->batches.items;
    ts_sort_keyed(step->scratch, batches, step->batches.count);
    for (uint32_t first = 0, end = 0; first < step->batches.count; first = end) {
        TS_FIRST_WHERE(end, first, step->batches.count, batches[end].key > batches[first].key);
        run_batch(step, &batches[first], end - first);
    }
}

void ts_run_host_step(ts_chips_engine *engine, ts_step_sections sections) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    stream_step input = {.engine = engine, .scratch = scratch};
    stream_step output = {.engine = engine, .scratch = scratch, .output = true};
    for (const ts_tile_section *own = sections.items; own < sections.items + sections.count;
         own++) {
        for (ts_entry_walk walk = {.section = own}; ts_entry_next(engine, &walk);) {
            add_request(walk.entry.op == TS_ENTRY_STORE ? &output : &input, &walk);
        }
    }
    run_stream(&output);
    run_stream(&input);
    ts_arena_free(scratch);
}

void ts_check_streams_used(ts_chips_engine *engine) {
    for (uint32_t output = 0; output < 2; output++) {
        const ts_stream_position *stream = &engine->streams[output];
        if (stream->next != stream->end) {
            ts_chips_report(engine, TS_RULE_STREAM_ORDER, TS_NONE, TS_NONE,
                            "the rows stop at offset %u of the %s, but the phase goes on to %u",
                            stream->next, stream_name(output), stream->end);
        }
    }
}
