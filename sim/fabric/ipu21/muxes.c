// The muxes. The exchange has no queues and no state: a mux that selects a lane takes whatever its
// sender put there a route's delay before.
#include "sim/base/text.h"
#include "sim/fabric/ipu21/arrivals.h"
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"

// A mux while it selects one source. Its cycles are those of the sender, and so may be negative.
typedef struct {
    uint32_t tile, source;
    ts_width width;
    ts_route route;
    int64_t start, end;
    uint32_t first_send; // that ends after `start`
} listener;

// Scratch, reused from pair to pair.
typedef struct {
    TS_VECTOR(listener) listeners;
    ts_arrivals ordinary, driven[2], paired, all;
} pair_lists;

static void report_idle_select(ts_engine *engine, const listener *mux, int64_t start, int64_t end,
                               const char *cause) {
    uint32_t cycle = (uint32_t)(start + mux->route.mux_delay);
    bool endless = end + mux->route.mux_delay == TS_FOREVER;
    const char *name = mux->width == TS_PAIRED ? "pair mux" : "mux";
    ts_place place = ts_always(mux->tile, cycle);
    ts_fault *fault =
        endless ? ts_report(&engine->judge->log, TS_RULE_IDLE_SELECT, place,
                            "the %s stays on tile %u, %s", name, mux->source, cause)
                : ts_report(&engine->judge->log, TS_RULE_IDLE_SELECT, place,
                            "the %s is on tile %u for %u cycle%s %s", name, mux->source,
                            (uint32_t)(end - start), ts_plural((uint64_t)(end - start)), cause);
    ts_blame_tile(fault, mux->source, start);
}

// A pair mux takes for both tiles of its pair.
static void note_take(ts_engine *engine, const listener *mux, uint32_t send, uint32_t first,
                      uint32_t end) {
    bool paired = mux->width == TS_PAIRED;
    bool by_sender = mux->source == mux->tile || (paired && mux->source == ts_partner(mux->tile));
    bool by_other = paired || !by_sender;
    if (by_other && end - first == ts_send_items(ts_send_at(engine, send))) {
        engine->taken_whole[send] = true;
    }
    if (by_sender || !engine->taken_whole[send]) {
        *TS_PUSH(engine->arena, &engine->takes) = (ts_take){send, first, end, by_sender, by_other};
    }
}

static void note_patterns(ts_engine *engine, const listener *mux, uint32_t send, uint32_t count,
                          uint32_t passes) {
    engine->selected[send] += engine->selected[send] < 2;
    if (send != mux->first_send) {
        ts_use_pattern(engine, TS_PATTERN_KEPT_MUX, mux->tile, passes);
    }
    if (count < ts_send_items(ts_send_at(engine, send))) {
        ts_use_pattern(engine, TS_PATTERN_PARTIAL_TAKE, mux->tile, passes);
    }
}

// The items that leave from `start` to `end` - 1 pass the mux. Those of the wrong width are lost.
static void take_items(ts_engine *engine, const listener *mux, uint32_t send, int64_t start,
                       int64_t end, ts_arrivals *arrivals) {
    const ts_read *read = ts_send_at(engine, send);
    uint32_t item = (uint32_t)(start - read->cycle);
    uint32_t count = (uint32_t)(end - start);
    uint32_t passes = (uint32_t)(start + mux->route.mux_delay);
    note_take(engine, mux, send, item, item + count);
    if (engine->counts_patterns) {
        note_patterns(engine, mux, send, count, passes);
    }
    if (read->pace != mux->width) {
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_FORMAT_MISMATCH, ts_always(mux->tile, passes),
                      mux->width == TS_PAIRED ? "32-bit items come through the pair mux"
                                              : "64-bit items come through the ordinary mux");
        ts_blame_send(engine->judge, fault, send, item << read->pace);
        return;
    }
    uint32_t lands = passes + (uint32_t)mux->route.write_delay + (mux->width == TS_PAIRED);
    *TS_PUSH(engine->arena, arrivals) = (ts_arrival){lands, lands + count, send, item, mux->width};
}

static void listen(ts_engine *engine, const listener *mux, ts_arrivals *arrivals) {
    static const char silent[] = "while nothing that it sends passes";
    int64_t cycle = mux->start;
    uint32_t last = engine->first_send[mux->source + 1];
    for (uint32_t send = mux->first_send;
         cycle < mux->end && send < last && ts_send_at(engine, send)->cycle < mux->end; send++) {
        const ts_read *read = ts_send_at(engine, send);
        if (cycle < read->cycle) {
            report_idle_select(engine, mux, cycle, read->cycle, silent);
            cycle = read->cycle;
        }
        int64_t end = TS_MIN(mux->end, (int64_t)engine->send_ends[send]);
        if (read->directions & mux->route.direction) {
            take_items(engine, mux, send, cycle, end, arrivals);
        } else {
            report_idle_select(engine, mux, cycle, end, "while it sends in the other direction");
        }
        cycle = end;
    }
    if (cycle < mux->end) {
        report_idle_select(engine, mux, cycle, mux->end, silent);
    }
}

// Collects what passes one mux. It looks up all the sends before it uses any, so that the cache
// misses on the senders' lists overlap.
static void run_mux(ts_engine *engine, pair_lists *lists, uint32_t tile, ts_width width,
                    ts_arrivals *arrivals) {
    ts_settings selections =
        ts_settings_of(engine, tile, width == TS_PAIRED ? TS_CONTROL_PAIR_MUX : TS_CONTROL_MUX);
    TS_RESERVE(engine->arena, &lists->listeners, selections.count);
    listener *listeners = lists->listeners.items;
    for (uint32_t i = 0; i < selections.count; i++) {
        ts_setting selection = selections.items[i];
        ts_route route = ts_route_between(engine->machine, selection.value, tile);
        int64_t start = (int64_t)selection.start - route.mux_delay;
        listeners[i] = (listener){
            .tile = tile,
            .source = selection.value,
            .width = width,
            .route = route,
            .start = start,
            .end = (int64_t)selection.end - route.mux_delay,
            .first_send = ts_send_from(engine, selection.value, start < 0 ? 0 : (uint32_t)start),
        };
        __builtin_prefetch(ts_send_at(engine, listeners[i].first_send));
    }
    arrivals->count = 0;
    for (uint32_t i = 0; i < selections.count; i++) {
        listen(engine, &listeners[i], arrivals);
    }
}

static void report_mismatch(ts_engine *engine, uint32_t tile, const ts_arrival *arrival,
                            uint32_t cycle, const char *cause) {
    ts_fault *fault = ts_report(&engine->judge->log, TS_RULE_FORMAT_MISMATCH,
                                ts_always(tile, cycle), "%s", cause);
    ts_blame_send(engine->judge, fault, arrival->send, ts_arrival_offset(arrival, cycle));
}

static void check_ordinary_format(ts_engine *engine, uint32_t tile, const ts_arrivals *ordinary) {
    ts_settings formats = ts_settings_of(engine, tile, TS_CONTROL_FORMAT);
    for (uint32_t i = 0; formats.count && i < ordinary->count; i++) {
        const ts_arrival *arrival = &ordinary->items[i];
        const ts_setting *format = ts_setting_within(formats, arrival->start, arrival->end);
        if (format) {
            report_mismatch(engine, tile, arrival, TS_MAX(arrival->start, format->start),
                            "an ordinary word is written while the format is on");
        }
    }
}

static void push_part(ts_engine *engine, ts_arrivals *to, ts_arrival part, uint32_t start,
                      uint32_t end) {
    if (start < end) {
        part.item += start - part.start;
        part.start = start;
        part.end = end;
        *TS_PUSH(engine->arena, to) = part;
    }
}

// Memory takes one item in a cycle. Where two meet, that of `losers` is lost.
static const ts_arrivals *merge(ts_engine *engine, uint32_t tile, const ts_arrivals *winners,
                                const ts_arrivals *losers, ts_arrivals *merged) {
    if (winners->count == 0 || losers->count == 0) {
        return winners->count ? winners : losers;
    }
    merged->count = 0;
    uint32_t next = 0;
    uint32_t busy_until = 0;
    for (uint32_t i = 0; i < losers->count; i++) {
        const ts_arrival *loser = &losers->items[i];
        uint32_t met = busy_until > loser->start ? loser->start : TS_NONE;
        for (; next < winners->count && winners->items[next].start < loser->end; next++) {
            const ts_arrival *winner = &winners->items[next];
            push_part(engine, merged, *loser, TS_MAX(loser->start, busy_until), winner->start);
            *TS_PUSH(engine->arena, merged) = *winner;
            busy_until = winner->end;
            if (met == TS_NONE && winner->end > loser->start) {
                met = TS_MAX(loser->start, winner->start);
            }
        }
        push_part(engine, merged, *loser, TS_MAX(loser->start, busy_until), loser->end);
        if (met != TS_NONE) {
            report_mismatch(engine, tile, loser, met, "the tile writes twice in one cycle");
        }
    }
    for (; next < winners->count; next++) {
        *TS_PUSH(engine->arena, merged) = winners->items[next];
    }
    return merged;
}

static void run_pair(ts_engine *engine, uint32_t first, pair_lists *lists) {
    run_mux(engine, lists, first, TS_PAIRED, &lists->driven[0]);
    run_mux(engine, lists, first + 1, TS_PAIRED, &lists->driven[1]);
    const ts_arrivals *paired =
        merge(engine, first, &lists->driven[0], &lists->driven[1], &lists->paired);
    for (uint32_t tile = first; tile < first + 2; tile++) {
        run_mux(engine, lists, tile, TS_ORDINARY, &lists->ordinary);
        check_ordinary_format(engine, tile, &lists->ordinary);
        ts_write_arrivals(engine, tile, merge(engine, tile, paired, &lists->ordinary, &lists->all));
    }
}

void ts_run_muxes(ts_engine *engine) {
    engine->taken_whole = TS_NEW(engine->arena, bool, engine->judge->sent.reads.count);
    TS_RESERVE(engine->arena, &engine->judge->sent.writes, engine->phase->destination_count + 1);
    if (engine->counts_patterns) {
        engine->selected = TS_NEW(engine->arena, uint8_t, engine->judge->sent.reads.count);
    }
    pair_lists lists = {0};
    for (uint32_t first = 0; first < engine->tile_count; first += 2) {
        run_pair(engine, first, &lists);
    }
}
