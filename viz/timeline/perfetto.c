#include "viz/timeline/perfetto.h"

#include "sim/base/listener.h"
#include "sim/fabric/diagnosis.h"
#include "sim/io/json.h"
#include "viz/timeline/describe.h"

#include <math.h>

enum {
    PHASE_THREAD = 1,
    STEP_THREAD = 2,
    COUNTER_POINTS = 256,  // along the cycles
    COUNTED_CARRIERS = 64, // the busiest have counters of their own
};

struct ts_perfetto {
    ts_arena *arena;
    ts_output *output;
    ts_json_writer *json;
    uint32_t process_count;
    uint64_t flow_count, thread_count;
};

// One schedule on its way out.
typedef struct {
    ts_perfetto *file;
    ts_json_writer *json;
    ts_arena *arena;
    const ts_view *view;
    const ts_indexed_trace *indexed;
    uint32_t pane, process, place_count;
    ts_range cycles;
    uint32_t thread_count;
    uint32_t *threads[TS_TRACKS]; // by bar; 0 for one that is left out
} process;

bool ts_perfetto_open(ts_arena *arena, const char *path, ts_perfetto **file, ts_error *error) {
    ts_perfetto *opened = TS_NEW(arena, ts_perfetto, 1);
    if (!ts_output_open(arena, path, &opened->output, error)) {
        return false;
    }
    opened->arena = arena;
    opened->json = ts_json_writer_new(arena, opened->output, false);
    ts_json_begin_object(opened->json, NULL);
    ts_json_begin_object(opened->json, "otherData");
    ts_json_put_string(opened->json, "generator", "tilesim " TS_VERSION);
    ts_json_put_string(opened->json, "time unit", "one microsecond stands for one cycle");
    ts_json_end_object(opened->json);
    ts_json_begin_array(opened->json, "traceEvents");
    *file = opened;
    return true;
}

bool ts_perfetto_commit(ts_perfetto *file, ts_error *error) {
    ts_json_end_array(file->json);
    ts_json_end_object(file->json);
    return ts_output_commit(file->output, error);
}

uint64_t ts_perfetto_size(const ts_perfetto *file) {
    return ts_output_size(file->output);
}

static bool has_tile(const process *p, uint32_t tile) {
    return ts_view_place(p->view, tile) < p->place_count;
}

static bool has_cycles(const process *p, uint32_t start, uint32_t end) {
    return end > p->cycles.first && start <= p->cycles.last;
}

static bool has_bar(const process *p, ts_bar_id id) {
    const ts_bar *bar = ts_bar_of(&p->indexed->bars, id);
    return has_tile(p, ts_bar_tile(&p->indexed->bars, id)) && has_cycles(p, bar->start, bar->end) &&
           p->view->filter != (id.track == TS_TRACK_WRITES ? TS_SHOW_SENDS : TS_SHOW_RECEIVES);
}

// As in an operating system, no two processes share a thread's number.
static uint64_t thread_id(const process *p, uint32_t thread) {
    return p->file->thread_count + thread;
}

static void begin_event(const process *p, const char *type, const char *name, uint32_t thread) {
    ts_json_begin_object(p->json, NULL);
    ts_json_put_string(p->json, "ph", type);
    ts_json_put_string(p->json, "name", name);
    ts_json_put_number(p->json, "pid", p->process);
    ts_json_put_number(p->json, "tid", thread_id(p, thread));
}

// Opens the event's arguments too.
static void begin_timed(const process *p, const char *category, const char *name, uint32_t thread,
                        uint32_t cycle, uint32_t cycles) {
    begin_event(p, cycles > 0 ? "X" : "i", name, thread);
    ts_json_put_string(p->json, "cat", category);
    ts_json_put_number(p->json, "ts", cycle);
    if (cycles > 0) {
        ts_json_put_number(p->json, "dur", cycles);
    } else {
        ts_json_put_string(p->json, "s", "t");
    }
    ts_json_begin_object(p->json, "args");
}

static void end_with_arguments(const process *p) {
    ts_json_end_object(p->json);
    ts_json_end_object(p->json);
}

static void put_name(const process *p, const char *what, uint32_t thread, const char *name) {
    begin_event(p, "M", what, thread);
    ts_json_begin_object(p->json, "args");
    ts_json_put_string(p->json, "name", name);
    end_with_arguments(p);
}

// Threads are shown in the order in which they are added.
static uint32_t add_thread(process *p, uint32_t tile, const char *what, uint32_t ordinal) {
    uint32_t thread = ++p->thread_count;
    const char *name =
        ts_format(p->arena, "%s %s", ts_tile_label(p->arena, p->indexed, tile), what);
    put_name(p, "thread_name", thread,
             ordinal > 1 ? ts_format(p->arena, "%s %u", name, ordinal) : name);
    begin_event(p, "M", "thread_sort_index", thread);
    ts_json_begin_object(p->json, "args");
    ts_json_put_number(p->json, "sort_index", thread);
    end_with_arguments(p);
    return thread;
}

static void put_bar(const process *p, ts_bar_id id) {
    uint32_t thread = p->threads[id.track][id.index];
    const ts_trace *trace = p->indexed->trace;
    const ts_bar *bar = ts_bar_of(&p->indexed->bars, id);
    const ts_trace_send *send = &trace->sends[ts_bar_send(&p->indexed->bars, id)];
    uint32_t transfer =
        id.track == TS_TRACK_WRITES ? trace->writes[id.index].transfer : send->transfer;
    uint32_t address = ts_item_address(p->indexed, id, bar->start);
    begin_timed(p, ts_bar_styles[bar->kind].name, ts_peer_label(p->arena, p->indexed, id), thread,
                bar->start, bar->end - bar->start);
    if (transfer != TS_NONE) {
        ts_json_put_number(p->json, "transfer", transfer);
    }
    if (address != TS_NONE) {
        ts_json_put_string(p->json, "address", ts_format(p->arena, "0x%x", address));
        ts_json_put_number(p->json, "words", ts_bar_words(&p->indexed->bars, id));
    }
    end_with_arguments(p);
}

// Each end lies in the middle of a cycle: on the edge between two slices, it could bind to either.
static void put_flow_end(const process *p, const char *type, uint32_t thread, uint32_t cycle) {
    begin_event(p, type, "transfer", thread);
    ts_json_put_string(p->json, "cat", "flow");
    ts_json_put_number(p->json, "id", p->file->flow_count);
    ts_json_put_real(p->json, "ts", cycle + 0.5, 1);
    if (type[0] == 'f') {
        ts_json_put_string(p->json, "bp", "e");
    }
    ts_json_end_object(p->json);
}

static void put_flows(const process *p) {
    const ts_trace *trace = p->indexed->trace;
    for (uint32_t i = 0; i < trace->write_count; i++) {
        uint32_t sender = p->threads[TS_TRACK_SENDS][trace->writes[i].send];
        uint32_t receiver = p->threads[TS_TRACK_WRITES][i];
        if (sender != 0 && receiver != 0) {
            p->file->flow_count++;
            put_flow_end(p, "s", sender, trace->writes[i].send_cycle);
            put_flow_end(p, "f", receiver, trace->writes[i].cycle);
        }
    }
}

// Slices on a thread must nest, so runs that overlap take further threads.
static void put_track(process *p, ts_track track, uint32_t tile) {
    static const char *const names[TS_TRACKS] = {"send", "borrowed lane", "receive"};
    uint32_t first_thread = p->thread_count + 1;
    ts_indices busy_until = {0};
    ts_interval all = ts_bars_between(&p->indexed->bars, track, tile, 0, UINT32_MAX);
    for (ts_bar_id id = {track, all.first}; id.index < all.end; id.index++) {
        const ts_bar *bar = ts_bar_of(&p->indexed->bars, id);
        if (!has_bar(p, id)) {
            continue;
        }
        uint32_t free = 0;
        while (free < busy_until.count && busy_until.items[free] > bar->start) {
            free++;
        }
        if (free == busy_until.count) {
            *TS_PUSH(p->arena, &busy_until) = 0;
            add_thread(p, tile, names[track], busy_until.count);
        }
        busy_until.items[free] = bar->end;
        p->threads[track][id.index] = first_thread + free;
        put_bar(p, id);
    }
}

static void put_controls(process *p, uint32_t tile) {
    const ts_trace *trace = p->indexed->trace;
    ts_interval chosen = ts_controls_between(trace, tile, p->cycles.first, p->cycles.last + 1.0);
    uint32_t thread = chosen.first < chosen.end ? add_thread(p, tile, "controls", 1) : 0;
    for (uint32_t i = chosen.first; i < chosen.end; i++) {
        begin_timed(p, "control", ts_control_label(p->arena, &trace->controls[i]), thread,
                    trace->controls[i].cycle, 0);
        end_with_arguments(p);
    }
}

// The mean load of the tracks from `first` up to `end`, in percent, wherever it changes.
static void put_counter(const process *p, const char *name, uint32_t first, uint32_t end) {
    const ts_loads *loads = &p->indexed->loads;
    uint32_t until = (uint32_t)TS_MIN(p->cycles.last + 1ULL, loads->cycles);
    uint32_t step = (until - TS_MIN(p->cycles.first, until)) / COUNTER_POINTS + 1;
    ts_load before = {-1, -1};
    for (uint32_t cycle = p->cycles.first; cycle < until + step; cycle += step) {
        ts_load sum = {0};
        for (uint32_t track = first; track < end && cycle < until; track++) {
            ts_load load =
                ts_load_between(loads, loads->tracks[track], cycle, TS_MIN(cycle + step, until));
            sum = (ts_load){sum.busy + load.busy, sum.stalled + load.stalled};
        }
        float scale = 1000.0F / (float)(end - first);
        sum = (ts_load){roundf(sum.busy * scale) / 10, roundf(sum.stalled * scale) / 10};
        if (sum.busy != before.busy || sum.stalled != before.stalled) {
            begin_event(p, "C", name, PHASE_THREAD);
            ts_json_put_number(p->json, "ts", TS_MIN(cycle, until));
            ts_json_begin_object(p->json, "args");
            ts_json_put_real(p->json, "busy %", sum.busy, 1);
            if (loads->has_stalls) {
                ts_json_put_real(p->json, "stalled %", sum.stalled, 1);
            }
            end_with_arguments(p);
        }
        before = sum;
    }
}

static void put_network(const process *p, uint32_t carrier_limit) {
    const ts_loads *loads = &p->indexed->loads;
    const ts_network_trace *network = p->indexed->trace->network;
    if (loads->track_count > 0 && p->view->plots != TS_PLOT_TILES) {
        put_counter(p, "all links and ports in use", 0, loads->track_count);
        for (uint32_t track = 0; track < TS_MIN(loads->track_count, carrier_limit); track++) {
            put_counter(p, network->carriers[loads->tracks[track]].name, track, track + 1);
        }
    }
    for (uint32_t i = 0; network && i < network->step_count; i++) {
        const ts_trace_step *step = &network->steps[i];
        if (i == 0) {
            put_name(p, "thread_name", STEP_THREAD, "steps");
        }
        if (has_cycles(p, step->cycle, step->end)) {
            begin_timed(p, "step", step->name, STEP_THREAD, step->cycle, step->end - step->cycle);
            end_with_arguments(p);
        }
    }
}

// The phase as a whole, its lower bound and its faults.
static void put_summary(const process *p) {
    const ts_shown_schedule *schedule = &p->indexed->schedule;
    put_name(p, "process_name", PHASE_THREAD,
             ts_format(p->arena, "%s, %s (1 µs = 1 cycle)", ts_phase_label(p->arena, p->view),
                       schedule->name));
    put_name(p, "thread_name", PHASE_THREAD, "bound, end and faults");
    begin_timed(p, "phase", "lower bound", PHASE_THREAD, ts_view_bound(p->view, p->pane), 0);
    end_with_arguments(p);
    begin_timed(p, "phase", "end", PHASE_THREAD, p->indexed->trace->cycles, 0);
    ts_json_put_string(p->json, "status", ts_status_name(schedule->verdict.status));
    ts_json_put_bool(p->json, "modelled", schedule->verdict.modelled);
    end_with_arguments(p);
    for (uint32_t i = 0; i < p->indexed->fault_count; i++) {
        const ts_fault *fault = &schedule->verdict.faults[i];
        uint32_t cycle = ts_fault_cycle(p->indexed, fault);
        if (ts_fault_applies(p->indexed, fault) && has_cycles(p, cycle, cycle + 1) &&
            (fault->tile == TS_NONE || has_tile(p, fault->tile))) {
            begin_timed(p, "fault", ts_rule_name(fault->rule), PHASE_THREAD, cycle, 0);
            ts_json_put_string(p->json, "fault",
                               ts_fault_summary(p->arena, schedule->phase->number, fault));
            end_with_arguments(p);
        }
    }
}

void ts_perfetto_add(ts_perfetto *file, const ts_view *view, uint32_t tile_limit, ts_range cycles) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        ts_arena *scratch = ts_arena_child(file->arena);
        process p = {
            .file = file,
            .json = file->json,
            .arena = scratch,
            .view = view,
            .indexed = view->panes[pane],
            .process = ++file->process_count,
            .place_count =
                tile_limit > 0 ? TS_MIN(tile_limit, view->place_count) : view->place_count,
            .cycles = cycles,
            .pane = pane,
            .thread_count = STEP_THREAD,
        };
        const ts_bars *bars = &p.indexed->bars;
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            p.threads[track] =
                TS_NEW(scratch, uint32_t, bars->first[track][bars->trace->tile_count]);
        }
        put_summary(&p);
        put_network(&p, tile_limit > 0 ? tile_limit : COUNTED_CARRIERS);
        bool tiles = view->plots != TS_PLOT_LINKS || !bars->trace->network;
        for (uint32_t place = 0; tiles && place < p.place_count; place++) {
            p.arena = ts_arena_child(scratch);
            put_controls(&p, view->tile_at[place]);
            for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
                put_track(&p, track, view->tile_at[place]);
            }
            ts_arena_free(p.arena);
            ts_report_progress(scratch, "writing the trace", (double)place / p.place_count);
        }
        put_flows(&p);
        file->thread_count += p.thread_count;
        ts_arena_free(scratch);
    }
}
