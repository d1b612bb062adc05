#include "viz/timeline/measure.h"

#include <math.h>

static double words_within(const ts_bars *bars, ts_track track, uint32_t tile, ts_interval cycles,
                           bool *estimated) {
    ts_interval found = ts_bars_between(bars, track, tile, cycles.first, cycles.end);
    double words = 0;
    for (ts_bar_id id = {track, found.first}; id.index < found.end; id.index++) {
        const ts_bar *bar = ts_bar_of(bars, id);
        uint32_t length = bar->end - bar->start;
        double within =
            fmax((double)TS_MIN(bar->end, cycles.end) - TS_MAX(bar->start, cycles.first), 0);
        words += ts_bar_words(bars, id) * within / length;
        *estimated |= within > 0 && within < length && ts_bar_items(bars, id) != length;
    }
    return words;
}

ts_measurement ts_measure_traffic(const ts_indexed_trace *indexed, ts_interval cycles) {
    ts_measurement traffic = {.busiest_tile = TS_NONE, .busiest_carrier = TS_NONE};
    const ts_bars *bars = &indexed->bars;
    for (uint32_t tile = 0; tile < indexed->trace->tile_count; tile++) {
        double sent = words_within(bars, TS_TRACK_SENDS, tile, cycles, &traffic.estimated);
        double received = words_within(bars, TS_TRACK_WRITES, tile, cycles, &traffic.estimated);
        traffic.sent += sent;
        traffic.received += received;
        traffic.senders += sent > 0;
        traffic.receivers += received > 0;
        if (fmax(sent, received) > traffic.busiest_words) {
            traffic.busiest_tile = tile;
            traffic.busiest_words = fmax(sent, received);
        }
    }
    for (uint32_t track = 0; track < indexed->loads.track_count; track++) {
        uint32_t carrier = indexed->loads.tracks[track];
        ts_load load = ts_load_between(&indexed->loads, carrier, cycles.first, cycles.end);
        if (load.busy > traffic.busiest_load.busy) {
            traffic.busiest_carrier = carrier;
            traffic.busiest_load = load;
        }
    }
    return traffic;
}
