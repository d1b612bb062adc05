// The rules on the addresses that sends read: address-range and element-conflict. These are checked
// for each iteration where a send moves, and once where it does not.
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"

// A send, and the tile's writes that are near enough in time to conflict with it.
typedef struct {
    uint32_t index;
    const ts_read *send;
    const ts_write *first_write, *end_write;
    ts_elements written_elements;
    bool shares_element; // with one of those writes, in any iteration so far
} window;

// The words of a run in memory that lie in an element. It must have some.
static ts_part in_element(const ts_machine *machine, uint32_t element, uint32_t address,
                          uint32_t words) {
    uint32_t start = ts_element_start(machine, element);
    uint32_t end = ts_element_start(machine, element + 1);
    return (ts_part){start > address ? (start - address) / TS_WORD_BYTES : 0,
                     TS_MIN(words, (end - address) / TS_WORD_BYTES)};
}

static ts_elements elements_of(const ts_machine *machine, const ts_write *write) {
    return write->lost ? 0 : ts_element_set(machine, write->address, TS_WORD_BYTES * write->words);
}

static bool conflicts(ts_engine *engine, const window *near, uint32_t iteration, uint32_t address,
                      const ts_write *write, uint32_t element) {
    const ts_read *send = near->send;
    ts_part read = in_element(engine->machine, element, address, send->words);
    ts_part written = in_element(engine->machine, element, write->address, write->words);
    uint32_t last_write = write->cycle + ((written.end - 1) >> write->pace);
    uint32_t last_read = send->cycle + ((read.end - 1) >> send->pace);
    uint32_t cycle = TS_MAX(send->cycle + (read.first >> send->pace),
                            write->cycle + (written.first >> write->pace));
    if (cycle > TS_MIN(last_read, last_write + engine->machine->ipu21.write_guard)) {
        return false;
    }
    uint32_t write_cycle = TS_MIN(cycle, last_write);
    uint32_t offset = (cycle - send->cycle) << send->pace;
    ts_fault *fault = ts_report(
        &engine->judge->log, TS_RULE_ELEMENT_CONFLICT, (ts_place){iteration, send->tile, cycle},
        "the element at 0x%x is read, but it is written in cycle %u and is busy until cycle %u",
        ts_element_start(engine->machine, element), write_cycle,
        last_write + engine->machine->ipu21.write_guard);
    ts_blame_memory(fault, ts_word_address(address, offset), read.end - offset);
    ts_blame_send(engine->judge, fault, near->index, offset);
    ts_blame_send(engine->judge, fault, write->read,
                  write->offset + ((write_cycle - write->cycle) << write->pace));
    return true;
}

// Reports the send's first conflict.
static void check_element_conflict(ts_engine *engine, const window *near, uint32_t iteration,
                                   uint32_t address, ts_elements elements) {
    for (const ts_write *write = near->first_write; write < near->end_write; write++) {
        for (ts_elements shared = elements & elements_of(engine->machine, write); shared;
             shared &= shared - 1) {
            if (conflicts(engine, near, iteration, address, write,
                          (uint32_t)__builtin_ctzll(shared))) {
                return;
            }
        }
    }
}

static void report_address_range(ts_engine *engine, const window *near, uint32_t iteration,
                                 uint32_t address, ts_part good) {
    const ts_read *send = near->send;
    ts_part bad = good.first ? (ts_part){0, good.first} : (ts_part){good.end, send->words};
    ts_place place = {iteration, send->tile, send->cycle + (bad.first >> send->pace)};
    ts_fault *fault =
        ts_report(&engine->judge->log, TS_RULE_ADDRESS_RANGE, place,
                  ts_aligned(address, send->pace) ? "a read lies outside memory"
                                                  : "a read is not aligned to its item");
    ts_blame_memory(fault, ts_word_address(address, bad.first), bad.end - bad.first);
    ts_blame_send(engine->judge, fault, near->index, 0);
}

// `iteration` is TS_NONE for all.
static void check_read(ts_engine *engine, window *near, uint32_t iteration, uint32_t address) {
    const ts_machine *machine = engine->machine;
    ts_part good = ts_accessible(machine, address, near->send->words, near->send->pace);
    uint32_t words = good.end - good.first;
    if (words < near->send->words) {
        report_address_range(engine, near, iteration, address, good);
    }
    if (words && near->written_elements) {
        ts_elements elements =
            ts_element_set(machine, address + TS_WORD_BYTES * good.first, TS_WORD_BYTES * words);
        if (elements & near->written_elements) {
            near->shares_element = true;
            check_element_conflict(engine, near, iteration, address, elements);
        }
    }
}

// Sends do not overlap, so the windows of all of a tile's sends take one pass over its writes.
static void move_window(const ts_engine *engine, window *near, uint32_t send, const ts_write *end) {
    near->index = send;
    near->send = ts_send_at(engine, send);
    while (near->first_write < end &&
           ts_write_end(near->first_write) + engine->machine->ipu21.write_guard <=
               near->send->cycle) {
        near->first_write++;
    }
    near->written_elements = 0;
    near->shares_element = false;
    for (near->end_write = near->first_write;
         near->end_write < end && near->end_write->cycle < engine->send_ends[send];
         near->end_write++) {
        near->written_elements |= elements_of(engine->machine, near->end_write);
    }
}

static void check_tile(ts_engine *engine, uint32_t tile) {
    const ts_copies *sent = &engine->judge->sent;
    window near = {.first_write = &sent->writes.items[sent->first_write[tile]]};
    for (uint32_t send = engine->first_send[tile]; send < engine->first_send[tile + 1]; send++) {
        move_window(engine, &near, send, &sent->writes.items[sent->first_write[tile + 1]]);
        if (near.send->motion == TS_NONE) {
            check_read(engine, &near, TS_NONE, near.send->address);
        } else {
            for (uint32_t i = 0; i < sent->iterations; i++) {
                check_read(engine, &near, i, ts_read_address(sent, near.send, i));
            }
        }
        if (near.shares_element && engine->counts_patterns) {
            ts_use_pattern(engine, TS_PATTERN_CLOSE_ELEMENTS, tile, near.send->cycle);
        }
    }
}

void ts_check_reads(ts_engine *engine) {
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        check_tile(engine, tile);
    }
}
