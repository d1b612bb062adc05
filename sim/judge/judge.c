#include "sim/judge/judge.h"

#include "sim/judge/blame.h"
#include "sim/judge/interleaving.h"

ts_judge *ts_judge_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       uint32_t tile_count, uint32_t fault_limit) {
    ts_judge *judge = TS_NEW(arena, ts_judge, 1);
    *judge = (ts_judge){
        .arena = arena,
        .machine = machine,
        .phase = phase,
        .tile_count = tile_count,
        .log = {.arena = arena, .limit = fault_limit, .iterations = phase->iterations},
        .transfers = ts_copies_meant(arena, phase, tile_count),
        .sent = {.tile_count = tile_count,
                 .iterations = phase->iterations,
                 .first_write = TS_NEW(arena, uint32_t, tile_count + 1)},
        .map = ts_span_map_new(arena, ts_memory_end(machine) / TS_WORD_BYTES),
    };
    judge->meant = ts_memory_after(arena, machine, &judge->transfers, judge->map);
    return judge;
}

uint32_t ts_judge_add_read(ts_judge *judge, ts_read read, ts_motion address) {
    ts_copies *sent = &judge->sent;
    read.address = ts_saturate(ts_motion_address(&address, 0));
    read.motion = TS_NONE;
    if (address.bases || address.patched) {
        read.motion = sent->motions.count;
        *TS_PUSH(judge->arena, &sent->motions) = address;
    }
    *TS_PUSH(judge->arena, &sent->reads) = read;
    return sent->reads.count - 1;
}

static bool is_accessible(const ts_judge *judge, uint32_t address, uint32_t words, uint32_t pace) {
    ts_part part = ts_accessible(judge->machine, address, words, pace);
    return part.end - part.first == words;
}

static void report_address_range(ts_judge *judge, ts_place place, const char *access,
                                 uint32_t address, ts_slice sent) {
    ts_fault *fault = ts_report(&judge->log, TS_RULE_ADDRESS_RANGE, place,
                                address % TS_WORD_BYTES ? "a %s is not aligned to its item"
                                                        : "a %s lies outside memory",
                                access);
    ts_blame_memory(fault, address, sent.words);
    ts_blame_send(judge, fault, sent.read, sent.offset);
}

static void check_reads(ts_judge *judge) {
    const ts_copies *sent = &judge->sent;
    for (uint32_t index = 0; index < sent->reads.count; index++) {
        const ts_read *read = &sent->reads.items[index];
        bool moves = read->motion != TS_NONE;
        for (uint32_t i = 0; i < (moves ? sent->iterations : 1); i++) {
            uint32_t address = ts_read_address(sent, read, i);
            if (!is_accessible(judge, address, read->words, read->pace)) {
                report_address_range(judge,
                                     (ts_place){moves ? i : TS_NONE, read->tile, read->cycle},
                                     "read", address, (ts_slice){index, 0, read->words});
            }
        }
    }
}

void ts_judge_take_writes(ts_judge *judge, const ts_write *writes, const uint32_t *tiles,
                          uint32_t count) {
    ts_copies *sent = &judge->sent;
    // Entry t + 1 is where tile t's next write goes, and so ends as the start of tile t + 1.
    uint32_t *first = sent->first_write = TS_NEW(judge->arena, uint32_t, judge->tile_count + 2);
    for (uint32_t i = 0; i < count; i++) {
        first[tiles[i] + 2]++;
    }
    for (uint32_t tile = 0; tile < judge->tile_count; tile++) {
        first[tile + 2] += first[tile + 1];
    }
    TS_RESERVE(judge->arena, &sent->writes, (size_t)count + 1);
    sent->writes.count = count;
    sent->interleaved = true;
    for (uint32_t i = 0; i < count; i++) {
        ts_write *write = &sent->writes.items[first[tiles[i] + 1]++];
        *write = writes[i];
        if (!write->lost && !is_accessible(judge, write->address, write->words, write->pace)) {
            write->lost = true;
            report_address_range(judge, ts_always(tiles[i], write->cycle), "write", write->address,
                                 (ts_slice){write->read, write->offset, write->words});
        }
    }
    check_reads(judge);
}

// A traffic list may say from which cycle on each transfer's words exist.
static void check_early_start(ts_judge *judge, uint32_t tile, const ts_write *write) {
    const ts_memory *meant = &judge->meant;
    uint32_t end = ts_word_address(write->address, write->words);
    for (uint32_t i = ts_memory_find(meant, tile, write->address);
         i < meant->first_span[tile + 1] && meant->spans.items[i].address < end; i++) {
        const ts_span *span = &meant->spans.items[i];
        uint32_t transfer = judge->transfers.writes.items[span->write].read;
        ts_slice sent = ts_write_slice(write, TS_MAX(span->address, write->address), 1);
        const ts_read *read = &judge->sent.reads.items[sent.read];
        uint32_t cycle = ts_read_cycle(&judge->sent, read, sent.offset);
        if (cycle < judge->phase->earliest[transfer]) {
            ts_fault *fault =
                ts_report(&judge->log, TS_RULE_EARLY_START, ts_always(read->tile, cycle),
                          "transfer %u is sent before its start, which is cycle %u", transfer,
                          judge->phase->earliest[transfer]);
            if (fault) {
                fault->transfer = transfer;
            }
        }
    }
}

void ts_judge_payload(ts_judge *judge) {
    const ts_copies *sent = &judge->sent;
    // A hardware trace has times too, but they are a record, which a user may ask to vary.
    bool has_starts = judge->phase->earliest && !judge->phase->recording;
    for (uint32_t tile = 0; has_starts && tile < judge->tile_count; tile++) {
        for (uint32_t i = sent->first_write[tile]; i < sent->first_write[tile + 1]; i++) {
            if (!sent->writes.items[i].lost) {
                check_early_start(judge, tile, &sent->writes.items[i]);
            }
        }
    }
    if (judge->sent.interleaved && ts_copies_order(judge->arena, &judge->sent)) {
        judge->send_index = NULL;
        judge->delivered = NULL;
    }
    judge->actual = ts_memory_after(judge->arena, judge->machine, &judge->sent, judge->map);
    ts_check_payload(judge);
}
