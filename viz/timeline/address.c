#include "viz/timeline/address.h"

#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/io/number.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"

#include <stdio.h>
#include <string.h>

// Keyed by cycle and then by track; the index is the bar's.
typedef TS_VECTOR(ts_keyed) accesses;

bool ts_parse_place(const char *text, ts_destination *place, ts_error *error) {
    const char *colon = strchr(text, ':');
    ts_bytes before = ts_bytes_of(text);
    before.size = colon ? (size_t)(colon - text) : 0;
    uint64_t tile = TS_NONE;
    uint64_t address;
    if ((colon && !ts_parse_whole(before, false, 0, TS_TILE_LIMIT - 1, &tile, error)) ||
        !ts_parse_whole(ts_bytes_of(colon ? colon + 1 : text), false, 0, TS_NONE - 1, &address,
                        error)) {
        return false;
    }
    *place = (ts_destination){(uint32_t)tile, (uint32_t)address};
    return true;
}

static bool covers(ts_destination place, uint32_t tile, uint32_t address, uint32_t words) {
    return (place.tile == TS_NONE || place.tile == tile) && address != TS_NONE &&
           place.address >= address && (place.address - address) / TS_WORD_BYTES < words;
}

static void add_access(ts_arena *arena, accesses *found, const ts_bars *bars, ts_bar_id id,
                       uint32_t address, ts_destination place) {
    uint32_t words = ts_bar_words(bars, id);
    if (covers(place, ts_bar_tile(bars, id), address, words)) {
        const ts_bar *bar = ts_bar_of(bars, id);
        uint64_t word = (place.address - address) / TS_WORD_BYTES;
        uint64_t cycle = bar->start + word * (bar->end - bar->start) / words;
        *TS_PUSH(arena, found) = (ts_keyed){cycle * TS_TRACKS + id.track, id.index};
    }
}

static accesses find_accesses(ts_arena *arena, const ts_bars *bars, ts_destination place) {
    const ts_trace *trace = bars->trace;
    accesses found = {0};
    for (uint32_t i = 0; i < trace->send_count; i++) {
        add_access(arena, &found, bars, (ts_bar_id){TS_TRACK_SENDS, i}, trace->sends[i].address,
                   place);
    }
    for (uint32_t i = 0; i < trace->write_count; i++) {
        add_access(arena, &found, bars, (ts_bar_id){TS_TRACK_WRITES, i}, trace->writes[i].address,
                   place);
    }
    ts_sort_keyed(arena, found.items, found.count);
    return found;
}

static uint32_t find_transfer(const ts_indexed_trace *indexed, ts_destination place) {
    const ts_phase *phase = indexed->schedule.phase;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        const ts_destination *to = ts_destinations(phase, transfer);
        bool found =
            covers(place, transfer->source,
                   ts_source_address(phase, transfer, indexed->trace->iteration), transfer->words);
        for (uint32_t j = 0; j < transfer->destination_count; j++) {
            found |= covers(place, to[j].tile, to[j].address, transfer->words);
        }
        if (found) {
            return i;
        }
    }
    return TS_NONE;
}

static bool go_to_meant_transfer(ts_view *view, ts_destination place, ts_error *error) {
    const ts_indexed_trace *indexed = view->panes[ts_view_active_pane(view)];
    uint32_t transfer = find_transfer(indexed, place);
    if (transfer == TS_NONE) {
        return TS_FAIL(error, "nothing reads or writes 0x%x%s in iteration %u of phase %u",
                       place.address, place.tile != TS_NONE ? " on that tile" : "",
                       indexed->trace->iteration, indexed->schedule.phase->number);
    }
    snprintf(view->status, sizeof view->status,
             "The rows never touch 0x%x, though transfer %u does", place.address, transfer);
    return ts_view_go_to_transfer(view, transfer, error);
}

static ts_bar_id bar_of_access(ts_keyed access) {
    return (ts_bar_id){(ts_track)(access.key % TS_TRACKS), access.index};
}

bool ts_view_go_to_address(ts_view *view, ts_destination place, bool onwards, ts_error *error) {
    uint32_t pane = ts_view_active_pane(view);
    ts_arena *scratch = ts_arena_child(view->arena);
    accesses found = find_accesses(scratch, &view->panes[pane]->bars, place);
    uint32_t next = 0;
    for (uint32_t i = 0; onwards && i < found.count; i++) {
        ts_bar_id id = bar_of_access(found.items[i]);
        if (id.track == view->selection.bar.track && id.index == view->selection.bar.index) {
            next = (i + 1) % found.count;
        }
    }
    ts_keyed chosen = found.count > 0 ? found.items[next] : (ts_keyed){0};
    ts_arena_free(scratch);
    view->status_is_error = false;
    if (found.count == 0) {
        return go_to_meant_transfer(view, place, error);
    }
    uint64_t cycle = chosen.key / TS_TRACKS;
    ts_hit hit = ts_hit_on_bar(view, pane, bar_of_access(chosen), (double)cycle);
    ts_view_go_to_hit(view, &hit);
    snprintf(view->status, sizeof view->status, "Access %s of %s: tile %u %s 0x%x in cycle %s",
             TS_THOUSANDS(next + 1), TS_THOUSANDS(found.count), hit.tile,
             hit.bar.track == TS_TRACK_WRITES ? "writes" : "reads", place.address,
             TS_THOUSANDS(cycle));
    return true;
}
