// What only the IPU21 has in a trace: controls, borrowed lanes, and the sends' instructions.
#include "sim/fabric/ipu21/engine.h"
#include "sim/rows/walk.h"

typedef struct {
    const ts_engine *engine;
    ts_arena *arena; // of the trace
    ts_trace_send *sends;
    TS_VECTOR(ts_trace_lend) lends;
    TS_VECTOR(ts_trace_control) controls;
} tracer;

static void trace_row(tracer *trace, uint32_t tile) {
    const ts_engine *engine = trace->engine;
    uint32_t next = engine->first_send[tile];
    for (ts_walk walk = {.row = ts_row_of(engine, tile)}; ts_walk_next(&walk);) {
        if (next < engine->first_send[tile + 1] && ts_send_at(engine, next)->cycle == walk.cycle) {
            trace->sends[next++].word = walk.word;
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
        const ts_read *send = ts_send_at(engine, i);
        if (send->pace == TS_PAIRED) {
            *TS_PUSH(trace->arena, &trace->lends) =
                (ts_trace_lend){tile, send->cycle, ts_send_items(send), i};
        }
    }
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

void ts_ipu21_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                    ts_trace_send *sends) {
    const ts_engine *engine = simulation->state;
    tracer added = {.engine = engine, .arena = arena, .sends = sends};
    TS_RESERVE(arena, &added.lends, 1);
    TS_RESERVE(arena, &added.controls, 1);
    uint32_t *first_lend = TS_NEW(arena, uint32_t, engine->tile_count + 1);
    uint32_t *first_control = TS_NEW(arena, uint32_t, engine->tile_count + 1);
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        trace_row(&added, tile);
        trace_lends(&added, tile);
        first_lend[tile + 1] = added.lends.count;
        first_control[tile + 1] = added.controls.count;
    }
    trace->tile_count = tiles_shown(engine, trace->first_write, first_lend);
    trace->lend_count = added.lends.count;
    trace->lends = added.lends.items;
    trace->first_lend = first_lend;
    trace->control_count = added.controls.count;
    trace->controls = added.controls.items;
    trace->first_control = first_control;
}
