#include "viz/timeline/perfetto.h"

#include "sim/fabric/diagnosis.h"
#include "sim/io/json.h"
#include "viz/timeline/describe.h"

// Slices on a thread must nest. A tile's sends never overlap, nor do its lends, so each has a
// thread. Writes overlap in failing rows, and spill on to further threads.
enum {
    THREAD_MARKS,
    THREAD_SENDS,
    THREAD_LENDS,
    THREAD_WRITES,
    WRITE_THREADS = 4,
    THREADS = THREAD_WRITES + WRITE_THREADS,
    PHASE_THREAD = 1,
};

struct ts_perfetto {
    ts_arena *arena;
    ts_output *output;
    ts_json_writer *json;
    uint32_t process_count;
    uint64_t flow_count;
};

// One schedule on its way out.
typedef struct {
    ts_perfetto *file;
    ts_json_writer *json;
    ts_arena *arena;
    const ts_view *view;
    const ts_indexed_trace *indexed;
    uint32_t process, place_count;
    ts_range cycles;
    bool *named; // by thread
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

static bool has_tile(const process *p, uint32_t tile) {
    return tile < TS_MAX_TILES && p->view->place_of[tile] < p->place_count;
}

static bool has_cycles(const process *p, uint32_t start, uint32_t end) {
    return end > p->cycles.first && start <= p->cycles.last;
}

static bool has_bar(const process *p, ts_bar_id id) {
    const ts_bar *bar = ts_bar_of(&p->indexed->bars, id);
    return has_tile(p, ts_bar_tile(&p->indexed->bars, id)) && has_cycles(p, bar->start, bar->end) &&
           p->view->filter != (id.track == TS_TRACK_WRITES ? TS_SHOW_SENDS : TS_SHOW_RECEIVES);
}

// As in an operating system, no two processes share a thread's number. Numbers rise down the plot.
static uint64_t thread_id(const process *p, uint32_t thread) {
    return (uint64_t)p->process * (TS_MAX_TILES + 1) * THREADS + thread;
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

// A tile's thread, which is named when it is first used.
static uint32_t use_thread(const process *p, uint32_t tile, uint32_t kind) {
    static const char *const names[THREADS] = {"controls",  "send",      "borrowed lane", "receive",
                                               "receive 2", "receive 3", "receive 4"};
    uint32_t thread = (p->view->place_of[tile] + 1) * THREADS + kind;
    if (!p->named[thread]) {
        p->named[thread] = true;
        put_name(p, "thread_name", thread, ts_format(p->arena, "tile %u %s", tile, names[kind]));
        begin_event(p, "M", "thread_sort_index", thread);
        ts_json_begin_object(p->json, "args");
        ts_json_put_number(p->json, "sort_index", thread);
        end_with_arguments(p);
    }
    return thread;
}

static void put_bar(const process *p, ts_bar_id id, uint32_t thread) {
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
        ts_json_put_number(p->json, "words", (bar->end - bar->start) * ts_item_words(send->width));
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

static void put_write(const process *p, uint32_t index, uint32_t busy_until[WRITE_THREADS]) {
    const ts_trace_write *write = &p->indexed->trace->writes[index];
    uint32_t spill = 0;
    while (spill + 1 < WRITE_THREADS && busy_until[spill] > write->cycle) {
        spill++;
    }
    busy_until[spill] = write->cycle + write->items;
    uint32_t thread = use_thread(p, write->tile, THREAD_WRITES + spill);
    put_bar(p, (ts_bar_id){TS_TRACK_WRITES, index}, thread);
    if (has_bar(p, (ts_bar_id){TS_TRACK_SENDS, write->send})) {
        uint32_t sender = use_thread(p, p->indexed->trace->sends[write->send].tile, THREAD_SENDS);
        p->file->flow_count++;
        put_flow_end(p, "s", sender, write->send_cycle);
        put_flow_end(p, "f", thread, write->cycle);
    }
}

static void put_track(const process *p, ts_track track, uint32_t tile) {
    uint32_t busy_until[WRITE_THREADS] = {0};
    ts_stretch all = ts_bars_between(&p->indexed->bars, track, tile, 0, UINT32_MAX);
    for (ts_bar_id id = {track, all.first}; id.index < all.end; id.index++) {
        if (has_bar(p, id) && track == TS_TRACK_WRITES) {
            put_write(p, id.index, busy_until);
        } else if (has_bar(p, id)) {
            put_bar(p, id,
                    use_thread(p, tile, track == TS_TRACK_SENDS ? THREAD_SENDS : THREAD_LENDS));
        }
    }
}

static void put_controls(const process *p, uint32_t tile) {
    const ts_trace *trace = p->indexed->trace;
    ts_stretch chosen = ts_controls_between(trace, tile, p->cycles.first, p->cycles.last + 1.0);
    for (uint32_t i = chosen.first; i < chosen.end; i++) {
        begin_timed(p, "control", ts_control_label(p->arena, &trace->controls[i]),
                    use_thread(p, tile, THREAD_MARKS), trace->controls[i].cycle, 0);
        end_with_arguments(p);
    }
}

// The phase as a whole, its lower bound and its faults.
static void put_summary(const process *p) {
    const ts_shown_schedule *schedule = &p->indexed->schedule;
    put_name(p, "process_name", PHASE_THREAD,
             ts_format(p->arena, "%s, %s (1 µs = 1 cycle)", ts_phase_label(p->arena, p->view),
                       schedule->name));
    put_name(p, "thread_name", PHASE_THREAD, "bound, end and faults");
    begin_timed(p, "phase", "lower bound", PHASE_THREAD, schedule->lower_bound, 0);
    end_with_arguments(p);
    begin_timed(p, "phase", "end", PHASE_THREAD, p->indexed->trace->cycles, 0);
    ts_json_put_string(p->json, "status", ts_status_name(schedule->verdict.status));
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
            .named = TS_NEW(scratch, bool, (TS_MAX_TILES + 1) * THREADS),
        };
        put_summary(&p);
        for (uint32_t place = 0; place < p.place_count; place++) {
            p.arena = ts_arena_child(scratch);
            for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
                put_track(&p, track, view->tile_at[place]);
            }
            put_controls(&p, view->tile_at[place]);
            ts_arena_free(p.arena);
        }
        ts_arena_free(scratch);
    }
}
