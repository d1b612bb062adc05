// The IPU21's exchange as a fabric.
#include "sim/fabric/ipu21/causes/guess.h"
#include "sim/fabric/ipu21/engine.h"
#include "sim/fabric/ipu21/listing.h"

static ts_miss explain_miss(const ts_judge *judge, const ts_read *send, uint32_t tile) {
    ts_route route = ts_route_between(judge->machine, send->tile, tile);
    return (ts_miss){(uint32_t)(route.mux_delay + route.write_delay),
                     send->directions & route.direction ? NULL : "in the other direction"};
}

static bool run(ts_simulation *simulation, ts_error *error) {
    ts_judge *judge = simulation->judge;
    ts_engine *engine = simulation->state = TS_NEW(judge->arena, ts_engine, 1);
    *engine = (ts_engine){
        .arena = judge->arena,
        .machine = judge->machine,
        .phase = judge->phase,
        .rows = simulation->rows,
        .tile_count = judge->tile_count,
        .judge = judge,
        .row_cycles = simulation->row_cycles,
        .counts_patterns = simulation->options->proven || simulation->options->remarks,
        .proven = simulation->options->proven,
    };
    ts_check_storage(engine);
    if (!ts_run_rows(engine, error)) {
        return false;
    }
    ts_check_pairing(engine);
    ts_run_muxes(engine);
    ts_check_send_coverage(engine);
    ts_check_reads(engine);
    if (engine->counts_patterns) {
        ts_check_stream_patterns(engine);
    }
    judge->delivered = engine->taken_whole;
    judge->explain_miss = explain_miss;
    return true;
}

// The cycle of the tile's first send, lending or write, or TS_NONE.
static uint32_t first_activity(const ts_engine *engine, uint32_t tile) {
    const ts_copies *sent = &engine->judge->sent;
    uint32_t first = TS_NONE;
    if (engine->first_send[tile] < engine->first_send[tile + 1]) {
        first = ts_send_at(engine, engine->first_send[tile])->cycle;
    }
    if (sent->first_write[tile] < sent->first_write[tile + 1]) {
        first = TS_MIN(first, sent->writes.items[sent->first_write[tile]].cycle);
    }
    uint32_t partner = ts_partner(tile);
    for (uint32_t i = engine->first_send[partner];
         i < engine->first_send[partner + 1] && ts_send_at(engine, i)->cycle < first; i++) {
        first = ts_send_at(engine, i)->pace == TS_PAIRED ? ts_send_at(engine, i)->cycle : first;
    }
    return first;
}

static uint64_t paired_fingerprint(const ts_copies *sent) {
    uint64_t sum = 0;
    for (uint32_t tile = 0; tile < sent->tile_count; tile++) {
        for (uint32_t i = sent->first_write[tile]; i < sent->first_write[tile + 1]; i++) {
            const ts_write *write = &sent->writes.items[i];
            sum += write->pace == TS_PAIRED
                       ? ts_words_fingerprint(tile, write->address, write->words)
                       : 0;
        }
    }
    return sum;
}

static void measure(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict) {
    const ts_engine *engine = simulation->state;
    uint32_t earliest = TS_NONE;
    uint32_t latest = 0;
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        uint32_t first = first_activity(engine, tile);
        if (first != TS_NONE) {
            earliest = TS_MIN(earliest, first);
            latest = TS_MAX(latest, first);
        }
    }
    for (uint32_t send = 0; send < engine->judge->sent.reads.count && !verdict->paired; send++) {
        verdict->paired = ts_send_at(engine, send)->pace == TS_PAIRED;
    }
    verdict->paired_words = verdict->paired ? paired_fingerprint(&engine->judge->sent) : 0;
    verdict->remarks = engine->proven ? NULL : ts_patterns_text(engine, arena);
    verdict->first_activity_span = earliest == TS_NONE ? 0 : latest - earliest;
}

const ts_fabric ts_fabric_ipu21 = {
    .run = run,
    .measure = measure,
    .trace = ts_ipu21_trace,
    .list = ts_ipu21_list,
    .show_fault = ts_ipu21_show_fault,
    .guess = ts_ipu21_guess,
    .works_in_pairs = true,
};
