#include "sim/base/sort.h"
#include "sim/engine/engine.h"
#include "sim/engine/walk.h"

typedef struct {
    const ts_engine *engine;
    ts_arena *arena; // of the trace
    uint32_t iteration;
    ts_trace_send *sends;
    TS_VECTOR(ts_trace_write) writes;
    TS_VECTOR(ts_trace_lend) lends;
    TS_VECTOR(ts_trace_control) controls;
    TS_VECTOR(ts_keyed) routes; // of the current tile's transfers; empty until they are needed
} tracer;

static void trace_row(tracer *trace, uint32_t tile) {
    const ts_engine *engine = trace->engine;
    uint32_t next = engine->first_send[tile];
    for (ts_walk walk = {.row = ts_row_of(engine, tile)}; ts_walk_next(&walk);) {
        if (next < engine->first_send[tile + 1] && ts_send(engine, next)->cycle == walk.cycle) {
            const ts_read *send = ts_send(engine, next);
            trace->sends[next++] = (ts_trace_send){
                .tile = tile,
                .cycle = send->cycle,
                .items = ts_send_items(send),
                .address = ts_read_address(&engine->sent, send, trace->iteration),
                .word = walk.word,
                .transfer = TS_NONE,
                .width = send->pace,
                .directions = send->directions,
            };
        }
        for (uint32_t i = 0; i < walk.instruction.control_count; i++) {
            ts_control control = walk.instruction.controls[i];
            *TS_PUSH(trace->arena, &trace->controls) =
                (ts_trace_control){tile, ts_walk_control_cycle(&walk), walk.word, control.kind,
                                   ts_control_value(engine, tile, control)};
        }
    }
}

static void trace_lends(tracer *trace, uint32_t tile) {
    const ts_engine *engine = trace->engine;
    uint32_t partner = ts_partner(tile);
    for (uint32_t i = engine->first_send[partner]; i < engine->first_send[partner + 1]; i++) {
        const ts_read *send = ts_send(engine, i);
        if (send->pace == TS_PAIRED) {
            *TS_PUSH(trace->arena, &trace->lends) =
                (ts_trace_lend){tile, send->cycle, ts_send_items(send), i};
        }
    }
}

// Tells copies apart by their source tile and by how far they shift a word's address.
static uint64_t route_of(const tracer *trace, const ts_copies *copies, const ts_write *write) {
    ts_origin from =
        ts_slice_origin(copies, (ts_slice){write->read, write->offset, 1}, trace->iteration);
    return (uint64_t)from.tile << 32 | (uint32_t)(from.address - write->address);
}

enum {
    ADDRESS_BITS = 20
};

static void sort_routes(tracer *trace, uint32_t tile) {
    const ts_copies *transfers = &trace->engine->transfers;
    for (uint32_t i = transfers->first_write[tile]; i < transfers->first_write[tile + 1]; i++) {
        const ts_write *write = &transfers->writes.items[i];
        *TS_PUSH(trace->engine->arena, &trace->routes) =
            (ts_keyed){route_of(trace, transfers, write) << ADDRESS_BITS | write->address, i};
    }
    ts_sort_keyed(trace->engine->arena, trace->routes.items, trace->routes.count);
}

// The phase's write that takes this route to the address, though a later one may overwrite it.
static const ts_write *find_by_route(tracer *trace, uint32_t tile, uint64_t route,
                                     uint32_t address) {
    if (trace->routes.count == 0) {
        sort_routes(trace, tile);
    }
    const ts_keyed *routes = trace->routes.items;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, trace->routes.count, routes[at].key > (route << ADDRESS_BITS | address));
    if (at == 0 || routes[at - 1].key >> ADDRESS_BITS != route) {
        return NULL;
    }
    const ts_write *write = &trace->engine->transfers.writes.items[routes[at - 1].index];
    return address < ts_word_address(write->address, write->words) ? write : NULL;
}

// The transfer that a write serves at an address: one that copies the same words, or else the one
// that ends up there. Lowers `end` to where that may change.
static uint32_t transfer_at(tracer *trace, uint32_t tile, const ts_write *write, uint32_t address,
                            uint32_t *end) {
    const ts_engine *engine = trace->engine;
    const ts_memory *meant = &engine->meant;
    uint32_t index = ts_memory_find(meant, tile, address);
    if (index == meant->first_span[tile + 1]) {
        return TS_NONE;
    }
    const ts_span *span = &meant->spans.items[index];
    if (span->address > address) {
        *end = TS_MIN(*end, span->address);
        return TS_NONE;
    }
    const ts_write *last = &engine->transfers.writes.items[span->write];
    uint64_t route = route_of(trace, &engine->sent, write);
    const ts_write *same = route_of(trace, &engine->transfers, last) == route
                               ? last
                               : find_by_route(trace, tile, route, address);
    uint32_t change = same ? ts_word_address(same->address, same->words) : ts_span_end(span);
    *end = TS_MIN(*end, change);
    return same ? same->read : last->read;
}

// Cuts a write where it passes from one transfer to the next, but never within an item.
static void trace_write(tracer *trace, uint32_t tile, const ts_write *write) {
    const ts_read *send = ts_send(trace->engine, write->read);
    uint32_t item_bytes = ts_item_bytes(write->pace);
    uint32_t items = write->words >> write->pace;
    for (uint32_t done = 0, count = 0; done < items; done += count) {
        uint32_t address = write->address + done * item_bytes;
        uint32_t transfer = TS_NONE;
        count = items - done;
        if (!write->lost) {
            uint32_t end = address + count * item_bytes;
            transfer = transfer_at(trace, tile, write, address, &end);
            count = (end - address + item_bytes - 1) / item_bytes;
        }
        *TS_PUSH(trace->arena, &trace->writes) = (ts_trace_write){
            .tile = tile,
            .cycle = write->cycle + done,
            .items = count,
            .address = address,
            .send = write->read,
            .send_cycle = send->cycle + (write->offset >> write->pace) + done,
            .transfer = transfer,
            .width = write->pace,
        };
    }
}

// Each send's writes come in order of tile, as the writes themselves do.
static const uint32_t *link_writes(tracer *trace) {
    const ts_trace_write *writes = trace->writes.items;
    uint32_t *links = TS_NEW_RAW(trace->arena, uint32_t, trace->writes.count);
    for (uint32_t i = 0; i < trace->writes.count; i++) {
        trace->sends[writes[i].send].link_count++;
    }
    for (uint32_t i = 0, total = 0; i < trace->engine->sent.reads.count; i++) {
        trace->sends[i].first_link = total;
        total += trace->sends[i].link_count;
        trace->sends[i].link_count = 0;
    }
    for (uint32_t i = 0; i < trace->writes.count; i++) {
        ts_trace_send *send = &trace->sends[writes[i].send];
        uint32_t link = send->first_link + send->link_count++;
        bool is_first = link == send->first_link;
        send->receivers += is_first || writes[links[link - 1]].tile != writes[i].tile;
        send->transfer = send->transfer == TS_NONE ? writes[i].transfer : send->transfer;
        links[link] = i;
    }
    return links;
}

// A tile that only completes the last pair is left out, unless something happens to it.
static uint32_t tiles_shown(const ts_engine *engine, const uint32_t *first_write,
                            const uint32_t *first_lend) {
    uint32_t last = engine->tile_count - 1;
    bool shown = last < engine->phase->tile_count || ts_row_of(engine, last)->listed ||
                 first_write[last] < first_write[last + 1] ||
                 first_lend[last] < first_lend[last + 1];
    return last + shown;
}

const ts_trace *ts_make_trace(const ts_engine *engine, ts_arena *arena, uint32_t iteration) {
    const ts_copies *sent = &engine->sent;
    uint32_t tiles = engine->tile_count;
    tracer trace = {
        .engine = engine,
        .arena = arena,
        .iteration = iteration,
        .sends = TS_NEW(arena, ts_trace_send, sent->reads.count),
    };
    TS_RESERVE(arena, &trace.writes, sent->writes.count + 1);
    TS_RESERVE(arena, &trace.lends, 1);
    TS_RESERVE(arena, &trace.controls, 1);
    uint32_t *first_write = TS_NEW(arena, uint32_t, tiles + 1);
    uint32_t *first_lend = TS_NEW(arena, uint32_t, tiles + 1);
    uint32_t *first_control = TS_NEW(arena, uint32_t, tiles + 1);
    uint32_t cycles = 0;
    for (uint32_t tile = 0; tile < tiles; tile++) {
        trace_row(&trace, tile);
        trace_lends(&trace, tile);
        trace.routes.count = 0;
        for (uint32_t i = sent->first_write[tile]; i < sent->first_write[tile + 1]; i++) {
            trace_write(&trace, tile, &sent->writes.items[i]);
        }
        first_write[tile + 1] = trace.writes.count;
        first_lend[tile + 1] = trace.lends.count;
        first_control[tile + 1] = trace.controls.count;
        cycles = TS_MAX(cycles, engine->row_cycles[tile]);
    }
    ts_trace *result = TS_NEW(arena, ts_trace, 1);
    *result = (ts_trace){
        .iteration = iteration,
        .tile_count = tiles_shown(engine, first_write, first_lend),
        .cycles = cycles,
        .row_cycles = TS_COPY(arena, uint32_t, engine->row_cycles, tiles),
        .send_count = sent->reads.count,
        .write_count = trace.writes.count,
        .lend_count = trace.lends.count,
        .control_count = trace.controls.count,
        .sends = trace.sends,
        .writes = trace.writes.items,
        .lends = trace.lends.items,
        .controls = trace.controls.items,
        .first_send = TS_COPY(arena, uint32_t, engine->first_send, tiles + 1),
        .first_write = first_write,
        .first_lend = first_lend,
        .first_control = first_control,
        .links = link_writes(&trace),
    };
    return result;
}
