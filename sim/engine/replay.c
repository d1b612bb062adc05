#include "sim/engine/engine.h"

#include <assert.h>

typedef struct {
    ts_arena *arena; // of the verdict
    ts_replay_options options;
    ts_sequel sequel;
    ts_verdict *verdict;
    ts_engine engine;
} replay;

static uint32_t whole_pairs(const ts_phase *phase, const ts_rows *rows) {
    uint32_t count = rows->tile_count;
    while (count > phase->tile_count && !rows->tiles[count - 1].listed) {
        count--;
    }
    count = TS_MAX(count, phase->tile_count);
    return count + count % 2;
}

// The cycle of the tile's first send, lending or write, or TS_NONE.
static uint32_t first_activity(const ts_engine *engine, uint32_t tile) {
    const ts_copies *sent = &engine->sent;
    uint32_t first = TS_NONE;
    if (engine->first_send[tile] < engine->first_send[tile + 1]) {
        first = ts_send(engine, engine->first_send[tile])->cycle;
    }
    if (sent->first_write[tile] < sent->first_write[tile + 1]) {
        first = TS_MIN(first, sent->writes.items[sent->first_write[tile]].cycle);
    }
    uint32_t partner = ts_partner(tile);
    for (uint32_t i = engine->first_send[partner];
         i < engine->first_send[partner + 1] && ts_send(engine, i)->cycle < first; i++) {
        first = ts_send(engine, i)->pace == TS_PAIRED ? ts_send(engine, i)->cycle : first;
    }
    return first;
}

static void measure(const ts_engine *engine, ts_arena *arena, ts_verdict *verdict) {
    uint32_t earliest = TS_NONE;
    uint32_t latest = 0;
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        uint32_t first = first_activity(engine, tile);
        if (first != TS_NONE) {
            earliest = TS_MIN(earliest, first);
            latest = TS_MAX(latest, first);
        }
        verdict->cycles = TS_MAX(verdict->cycles, engine->row_cycles[tile]);
    }
    verdict->first_activity_span = earliest == TS_NONE ? 0 : latest - earliest;
    verdict->row_cycles = TS_COPY(arena, uint32_t, engine->row_cycles, engine->tile_count);
    verdict->iterations = engine->phase->iterations;
    verdict->words_checked = ts_phase_words(engine->phase);
}

static bool simulate(ts_engine *engine, ts_error *error) {
    if (!ts_check_storage(engine, error) || !ts_run_rows(engine, error)) {
        return false;
    }
    engine->transfers = ts_copies_meant(engine->arena, engine->phase, engine->tile_count);
    ts_check_pairing(engine);
    ts_run_fabric(engine);
    ts_check_takes(engine);
    ts_check_reads(engine);
    ts_span_map *map = ts_span_map_new(engine->arena);
    engine->actual = ts_memory_after(engine->arena, engine->machine, &engine->sent, map);
    engine->meant = ts_memory_after(engine->arena, engine->machine, &engine->transfers, map);
    ts_check_payload(engine);
    return true;
}

static bool run_guarded(void *context, ts_error *error) {
    replay *job = context;
    ts_engine *engine = &job->engine;
    engine->arena = engine->log.arena = ts_arena_child(job->arena);
    if (!simulate(engine, error) ||
        (job->sequel.run && !job->sequel.run(job->sequel.context, engine, error))) {
        return false;
    }
    measure(engine, job->arena, job->verdict);
    ts_fault_log_close(&engine->log, job->arena, job->verdict);
    if (job->options.trace) {
        uint32_t iteration = TS_MIN(job->options.trace_iteration, engine->phase->iterations - 1);
        job->verdict->trace = ts_make_trace(engine, job->arena, iteration);
    }
    return true;
}

bool ts_replay_then(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows, const ts_replay_options *options, ts_sequel sequel,
                    ts_verdict *verdict, ts_error *error) {
    uint32_t tile_count = whole_pairs(phase, rows);
    assert(tile_count <= machine->tile_count);
    replay job = {
        .arena = arena,
        .options = options ? *options : (ts_replay_options){0},
        .sequel = sequel,
        .verdict = verdict,
        .engine = {.machine = machine, .phase = phase, .rows = rows, .tile_count = tile_count},
    };
    job.engine.sent = (ts_copies){.tile_count = tile_count, .iterations = phase->iterations};
    job.engine.log.limit = job.options.all_faults ? UINT32_MAX : TS_KEPT_FAULTS;
    job.engine.log.iterations = phase->iterations;
    *verdict = (ts_verdict){0};
    bool succeeded = ts_arena_guard(arena, run_guarded, &job, error);
    ts_arena_free(job.engine.arena);
    return succeeded;
}

bool ts_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
               const ts_rows *rows, const ts_replay_options *options, ts_verdict *verdict,
               ts_error *error) {
    return ts_replay_then(arena, machine, phase, rows, options, (ts_sequel){0}, verdict, error);
}
