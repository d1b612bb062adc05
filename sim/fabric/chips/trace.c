// What only chips have in a trace: the steps, the links, and each exchange's controls and lanes.
#include "sim/fabric/chips/engine.h"

#include <string.h>

// Sorts items whose first member is the number of a group, and keeps their order within a group.
// Gives each group's first item in `first`, which has one more entry than there are groups.
static void *grouped(ts_arena *arena, const void *items, uint32_t count, size_t size,
                     uint32_t groups, const uint32_t **first) {
    uint32_t *next = TS_NEW(arena, uint32_t, groups + 2);
    char *sorted = ts_alloc(arena, (size_t)count + 1, size);
    for (uint32_t i = 0; i < count; i++) {
        next[*(const uint32_t *)(const void *)((const char *)items + i * size) + 2]++;
    }
    for (uint32_t group = 0; group < groups; group++) {
        next[group + 2] += next[group + 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        const void *item = (const char *)items + i * size;
        memcpy(sorted + next[*(const uint32_t *)item + 1]++ * size, item, size);
    }
    *first = next;
    return sorted;
}

// Times that touch become one use.
static void add_uses(const ts_chips_engine *engine, ts_arena *arena, ts_network_trace *network) {
    const uint32_t *first_time = NULL;
    const ts_busy_time *times =
        grouped(engine->arena, engine->busy_times.items, engine->busy_times.count, sizeof *times,
                engine->carrier_count, &first_time);
    uint32_t *first_use = TS_NEW(arena, uint32_t, engine->carrier_count + 1);
    TS_VECTOR(ts_carrier_use) uses = {0};
    TS_RESERVE(arena, &uses, 1);
    for (uint32_t carrier = 0; carrier < engine->carrier_count; carrier++) {
        ts_carrier_use *last = NULL;
        for (uint32_t i = first_time[carrier]; i < first_time[carrier + 1]; i++) {
            if (!last || times[i].use.cycle > last->end) {
                last = TS_PUSH(arena, &uses);
                *last =
                    (ts_carrier_use){.cycle = times[i].use.cycle, .packet = TS_NONE, .repeats = 1};
            }
            last->end = times[i].use.end;
            last->busy = last->end - last->cycle;
        }
        first_use[carrier + 1] = uses.count;
    }
    network->uses = uses.items;
    network->first_use = first_use;
}

static void add_steps(const ts_chips_usage *usage, ts_arena *arena, ts_network_trace *network) {
    ts_trace_step *steps = TS_NEW(arena, ts_trace_step, 2 * (size_t)usage->step_count);
    for (uint32_t i = 0; i < usage->step_count; i++) {
        const ts_chips_step *step = &usage->steps[i];
        if (i > 0 && step[-1].end < step->cycle) {
            steps[network->step_count++] = (ts_trace_step){"sync", step[-1].end, step->cycle};
        }
        steps[network->step_count++] =
            (ts_trace_step){ts_step_kind_name(step->kind), step->cycle, step->end};
    }
    network->steps = steps;
}

static const ts_network_trace *network_of(const ts_chips_engine *engine, ts_arena *arena) {
    const ts_chips_usage *usage = ts_chips_usage_of(arena, engine);
    const ts_judge *judge = engine->judge;
    ts_carrier *carriers = TS_NEW(arena, ts_carrier, usage->carrier_count);
    for (uint32_t i = 0; i < usage->carrier_count; i++) {
        const ts_link_use *use = &usage->carriers[i];
        carriers[i] = (ts_carrier){.kind = use->kind,
                                   .from = use->from,
                                   .to = use->to,
                                   .name = use->name,
                                   .busy = use->busy};
    }
    const char **roles = TS_NEW(arena, const char *, judge->tile_count);
    for (uint32_t tile = engine->tile_count; tile < judge->tile_count; tile++) {
        const ts_stream_tile *stream = ts_stream_tile_at(judge->phase, tile);
        roles[tile] = !stream ? NULL : stream->output ? "host output" : "host input";
    }
    ts_network_trace *network = TS_NEW(arena, ts_network_trace, 1);
    *network = (ts_network_trace){
        .carrier_count = usage->carrier_count, .carriers = carriers, .tile_roles = roles};
    add_uses(engine, arena, network);
    add_steps(usage, arena, network);
    return network;
}

void ts_chips_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                    ts_trace_send *sends) {
    const ts_chips_engine *engine = simulation->state;
    for (uint32_t i = 0; i < trace->send_count; i++) {
        sends[i].word = engine->read_words.items[i];
    }
    trace->cycles = (uint32_t)engine->now;
    trace->control_count = engine->controls.count;
    trace->controls = grouped(arena, engine->controls.items, engine->controls.count,
                              sizeof *trace->controls, trace->tile_count, &trace->first_control);
    trace->lend_count = engine->lends.count;
    trace->lends = grouped(arena, engine->lends.items, engine->lends.count, sizeof *trace->lends,
                           trace->tile_count, &trace->first_lend);
    trace->network = network_of(engine, arena);
}
