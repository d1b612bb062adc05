// A tile's pointer, which turns arriving items into writes.
#include "sim/fabric/ipu21/arrivals.h"
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"

typedef struct {
    ts_engine *engine;
    uint32_t tile;
    const ts_setting *next, *end; // the pointer's settings that are still to come
    uint32_t address;             // TS_NONE while it is unset
} pointer;

static void report_address_range(const pointer *at, const ts_write *write) {
    const char *cause = "a write lies outside memory";
    if (write->address == TS_NONE) {
        cause = "a word arrives before the pointer is set";
    } else if (!ts_aligned(write->address, write->pace)) {
        cause = "a write is not aligned to its item";
    }
    ts_fault *fault = ts_report(&at->engine->judge->log, TS_RULE_ADDRESS_RANGE,
                                ts_always(at->tile, write->cycle), "%s", cause);
    ts_blame_memory(fault, write->address, write->words);
    ts_blame_send(at->engine->judge, fault, write->read, write->offset);
}

static void add_part(const pointer *at, ts_write write, ts_part part, bool lost) {
    if (part.first == part.end) {
        return;
    }
    write.cycle += part.first >> write.pace;
    write.words = part.end - part.first;
    write.address = part.first ? ts_word_address(write.address, part.first) : write.address;
    write.offset += part.first;
    write.lost = lost;
    *TS_PUSH(at->engine->arena, &at->engine->judge->sent.writes) = write;
    if (lost) {
        report_address_range(at, &write);
    }
}

static void write_items(pointer *at, const ts_arrival *arrival, uint32_t start, uint32_t end) {
    ts_write write = {
        .cycle = start,
        .words = (end - start) << arrival->width,
        .address = at->address,
        .read = arrival->send,
        .offset = ts_arrival_offset(arrival, start),
        .pace = (uint8_t)arrival->width,
    };
    ts_part part = ts_accessible(at->engine->machine, write.address, write.words, write.pace);
    if (part.end - part.first == write.words) {
        *TS_PUSH(at->engine->arena, &at->engine->judge->sent.writes) = write;
    } else {
        add_part(at, write, (ts_part){0, part.first}, true);
        add_part(at, write, part, false);
        add_part(at, write, (ts_part){part.end, write.words}, true);
    }
    if (at->address != TS_NONE) {
        at->address = ts_word_address(at->address, write.words);
    }
}

// Applies the settings before a cycle, in none of which the tile writes.
static void check_early_pointer(pointer *at, uint32_t cycle, const ts_arrival *coming) {
    for (; at->next < at->end && at->next->start < cycle; at->next++) {
        ts_fault *fault = ts_report(&at->engine->judge->log, TS_RULE_EARLY_POINTER,
                                    ts_always(at->tile, at->next->start),
                                    "the pointer is set in a cycle in which nothing is written");
        if (coming) {
            ts_blame_send(at->engine->judge, fault, coming->send, ts_arrival_offset(coming, cycle));
        }
        at->address = at->next->value;
    }
}

static void check_writer_early_return(ts_engine *engine, uint32_t tile, const ts_arrival *last) {
    uint32_t needed = last->end + engine->machine->ipu21.write_guard;
    uint32_t length = engine->row_cycles[tile];
    if (length < needed) {
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_EARLY_RETURN, ts_always(tile, length),
                      "the row lasts %u cycles, but its write in cycle %u needs %u", length,
                      last->end - 1, needed);
        ts_blame_send(engine->judge, fault, last->send, ts_arrival_offset(last, last->end - 1));
    }
}

void ts_write_arrivals(ts_engine *engine, uint32_t tile, const ts_arrivals *arrivals) {
    ts_settings settings = ts_settings_of(engine, tile, TS_CONTROL_POINTER);
    pointer at = {engine, tile, settings.items, settings.items + settings.count, TS_NONE};
    for (uint32_t i = 0; i < arrivals->count; i++) {
        const ts_arrival *arrival = &arrivals->items[i];
        check_early_pointer(&at, arrival->start, arrival);
        if (engine->counts_patterns && arrival->width == TS_PAIRED &&
            (at.next == at.end || at.next->start != arrival->start)) {
            ts_use_pattern(engine, TS_PATTERN_KEPT_POINTER, tile, arrival->start);
        }
        for (uint32_t start = arrival->start, end = 0; start < arrival->end; start = end) {
            if (at.next < at.end && at.next->start == start) {
                at.address = at.next++->value;
            }
            end = at.next < at.end ? TS_MIN(at.next->start, arrival->end) : arrival->end;
            write_items(&at, arrival, start, end);
        }
    }
    check_early_pointer(&at, TS_FOREVER, NULL);
    if (arrivals->count) {
        check_writer_early_return(engine, tile, &arrivals->items[arrivals->count - 1]);
    }
    engine->judge->sent.first_write[tile + 1] = engine->judge->sent.writes.count;
}
