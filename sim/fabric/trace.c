// The part of a trace that all fabrics share: the sends, the writes, and the transfers that they
// serve.
#include "sim/base/sort.h"
#include "sim/fabric/fabric.h"

#include <assert.h>

typedef struct {
    const ts_judge *judge;
    ts_arena *arena; // of the trace
    uint32_t iteration;
    ts_trace_send *sends;
    TS_VECTOR(ts_trace_write) writes;
    TS_VECTOR(ts_keyed) routes; // of the current tile's transfers; empty until they are needed
} tracer;

// A word's number on its tile fits in this many bits, so that a route and a word make one key.
enum {
    WORD_BITS = 24,
    WORD_MASK = (1 << WORD_BITS) - 1,
};

// A route here tells copies apart, by their source tile and by how far they shift a word's address.
static uint64_t route_of(const tracer *trace, const ts_copies *copies, const ts_write *write) {
    ts_origin from =
        ts_slice_origin(copies, (ts_slice){write->read, write->offset, 1}, trace->iteration);
    return (uint64_t)from.tile << WORD_BITS |
           ((from.address - write->address) / TS_WORD_BYTES & WORD_MASK);
}

static void sort_routes(tracer *trace, uint32_t tile) {
    const ts_copies *transfers = &trace->judge->transfers;
    for (uint32_t i = transfers->first_write[tile]; i < transfers->first_write[tile + 1]; i++) {
        const ts_write *write = &transfers->writes.items[i];
        *TS_PUSH(trace->judge->arena, &trace->routes) = (ts_keyed){
            route_of(trace, transfers, write) << WORD_BITS | write->address / TS_WORD_BYTES, i};
    }
    ts_sort_keyed(trace->judge->arena, trace->routes.items, trace->routes.count);
}

// The phase's write that takes this route to the address, though a later one may overwrite it.
static const ts_write *find_by_route(tracer *trace, uint32_t tile, uint64_t route,
                                     uint32_t address) {
    if (trace->routes.count == 0) {
        sort_routes(trace, tile);
    }
    const ts_keyed *routes = trace->routes.items;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, trace->routes.count,
                   routes[at].key > (route << WORD_BITS | address / TS_WORD_BYTES));
    if (at == 0 || routes[at - 1].key >> WORD_BITS != route) {
        return NULL;
    }
    const ts_write *write = &trace->judge->transfers.writes.items[routes[at - 1].index];
    return address < ts_word_address(write->address, write->words) ? write : NULL;
}

// The transfer that a write serves at an address: one that copies the same words, or else the one
// that ends up there. Lowers `end` to where that may change.
static uint32_t transfer_at(tracer *trace, uint32_t tile, const ts_write *write, uint32_t address,
                            uint32_t *end) {
    const ts_judge *judge = trace->judge;
    const ts_memory *meant = &judge->meant;
    uint32_t index = ts_memory_find(meant, tile, address);
    if (index == meant->first_span[tile + 1]) {
        return TS_NONE;
    }
    const ts_span *span = &meant->spans.items[index];
    if (span->address > address) {
        *end = TS_MIN(*end, span->address);
        return TS_NONE;
    }
    const ts_write *last = &judge->transfers.writes.items[span->write];
    uint64_t route = route_of(trace, &judge->sent, write);
    const ts_write *same = route_of(trace, &judge->transfers, last) == route
                               ? last
                               : find_by_route(trace, tile, route, address);
    uint32_t change = same ? ts_word_address(same->address, same->words) : ts_span_end(span);
    *end = TS_MIN(*end, change);
    return same ? same->read : last->read;
}

// Cuts a write where it passes from one transfer to the next, but never within an item.
static void trace_write(tracer *trace, uint32_t tile, const ts_write *write) {
    const ts_copies *sent = &trace->judge->sent;
    const ts_read *send = &sent->reads.items[write->read];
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
            .cycle = ts_write_cycle(sent, write, done << write->pace),
            .items = count,
            .address = address,
            .send = write->read,
            .send_cycle = ts_read_cycle(sent, send, write->offset + (done << write->pace)),
            .transfer = transfer,
            .width = write->pace,
            .end = ts_write_cycle(sent, write, ((done + count) << write->pace) - 1) + 1,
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
    for (uint32_t i = 0, total = 0; i < trace->judge->sent.reads.count; i++) {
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

// Returns the index of each tile's first send.
static const uint32_t *trace_sends(tracer *trace) {
    const ts_copies *sent = &trace->judge->sent;
    uint32_t *first_send = TS_NEW(trace->arena, uint32_t, sent->tile_count + 1);
    for (uint32_t i = 0; i < sent->reads.count; i++) {
        const ts_read *send = &sent->reads.items[i];
        assert(i == 0 || send[-1].tile <= send->tile);
        first_send[send->tile + 1]++;
        trace->sends[i] = (ts_trace_send){
            .tile = send->tile,
            .cycle = send->cycle,
            .items = send->words >> send->pace,
            .address = ts_read_address(sent, send, trace->iteration),
            .word = TS_NONE,
            .transfer = TS_NONE,
            .width = send->pace,
            .directions = send->directions,
            .end = ts_read_cycle(sent, send, send->words - 1) + 1,
        };
    }
    for (uint32_t tile = 0; tile < sent->tile_count; tile++) {
        first_send[tile + 1] += first_send[tile];
    }
    return first_send;
}

// The indices of a tile's writes in order of time, in `order`.
static void sort_writes(const ts_judge *judge, uint32_t tile, ts_keyed *order) {
    const ts_copies *sent = &judge->sent;
    uint32_t first = sent->first_write[tile];
    for (uint32_t i = first; i < sent->first_write[tile + 1]; i++) {
        order[i] = (ts_keyed){sent->writes.items[i].cycle, i};
    }
    if (sent->interleaved) {
        ts_sort_keyed(judge->arena, &order[first], sent->first_write[tile + 1] - first);
    }
}

const ts_trace *ts_make_trace(const ts_fabric *fabric, const ts_simulation *simulation,
                              ts_arena *arena, uint32_t iteration) {
    const ts_judge *judge = simulation->judge;
    const ts_copies *sent = &judge->sent;
    uint32_t tiles = judge->tile_count;
    tracer trace = {
        .judge = judge,
        .arena = arena,
        .iteration = iteration,
        .sends = TS_NEW(arena, ts_trace_send, sent->reads.count),
    };
    const uint32_t *first_send = trace_sends(&trace);
    TS_RESERVE(arena, &trace.writes, sent->writes.count + 1);
    uint32_t *first_write = TS_NEW(arena, uint32_t, tiles + 1);
    ts_keyed *order = TS_NEW_RAW(judge->arena, ts_keyed, sent->writes.count);
    uint32_t cycles = 0;
    for (uint32_t tile = 0; tile < tiles; tile++) {
        trace.routes.count = 0;
        sort_writes(judge, tile, order);
        for (uint32_t i = sent->first_write[tile]; i < sent->first_write[tile + 1]; i++) {
            trace_write(&trace, tile, &sent->writes.items[order[i].index]);
        }
        first_write[tile + 1] = trace.writes.count;
        cycles = TS_MAX(cycles, simulation->row_cycles[tile]);
    }
    const uint32_t *none = TS_NEW(arena, uint32_t, tiles + 1);
    ts_trace *result = TS_NEW(arena, ts_trace, 1);
    *result = (ts_trace){
        .iteration = iteration,
        .tile_count = tiles,
        .cycles = cycles,
        .row_cycles = TS_COPY(arena, uint32_t, simulation->row_cycles, tiles),
        .send_count = sent->reads.count,
        .write_count = trace.writes.count,
        .sends = trace.sends,
        .writes = trace.writes.items,
        .lends = TS_NEW(arena, ts_trace_lend, 1),
        .controls = TS_NEW(arena, ts_trace_control, 1),
        .first_send = first_send,
        .first_write = first_write,
        .first_lend = none,
        .first_control = none,
        .links = link_writes(&trace),
    };
    if (fabric->trace) {
        fabric->trace(simulation, arena, result, trace.sends);
    }
    return result;
}
