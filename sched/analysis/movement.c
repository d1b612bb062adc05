#include "sched/analysis/movement.h"

#include "sched/analysis/row_accesses.h"
#include "sim/base/search.h"
#include "sim/base/vector.h"

#include <math.h>

// The cost of reading the first `words` words of memory. The 2j - 1 words after the (j - 1)^2-th
// cost j each, which sums to a cubic over the whole squares.
static uint64_t cost_of_first(uint64_t words) {
    uint64_t root = (uint64_t)sqrt((double)words);
    return root * (root + 1) * (4 * root - 1) / 6 + (words - root * root) * (root + 1);
}

uint64_t ts_read_cost(const ts_machine *machine, uint32_t address, uint32_t words) {
    uint64_t before = (address - ts_memory_start(machine)) / TS_WORD_BYTES;
    return cost_of_first(before + words) - cost_of_first(before);
}

static double route_cycles(const ts_machine *machine, uint32_t sender, uint32_t receiver) {
    ts_route route = ts_route_between(machine, sender, receiver);
    return route.mux_delay + route.write_delay;
}

ts_movement ts_movement_of_phase(const ts_machine *machine, const ts_phase *phase) {
    ts_movement movement = {0};
    bool has_routes = ts_phase_fabric(machine, phase) == TS_FABRIC_IPU21;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        double repeats = transfer->address_count > 1 ? 1 : phase->iterations;
        for (uint32_t i = 0;
             i < transfer->address_count && !ts_stream_tile_at(phase, transfer->source); i++) {
            uint32_t address = ts_source_address(phase, transfer, i);
            movement.read_cost += repeats * (double)ts_read_cost(machine, address, transfer->words);
        }
        const ts_destination *destinations = ts_destinations(phase, transfer);
        for (uint32_t i = 0; i < transfer->destination_count && has_routes; i++) {
            movement.route_cycles +=
                route_cycles(machine, transfer->source, destinations[i].tile) * transfer->words;
        }
    }
    movement.route_cycles *= phase->iterations;
    return movement;
}

// Cycles in which a tile sends with one sctl.
typedef struct {
    int64_t start, end;
    uint32_t sctl;
} burst;

// Cycles in which a tile's mux or pair mux selects one sender.
typedef struct {
    int64_t start, end;
    uint32_t sender, receiver;
    bool paired;
} selection;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    uint32_t iterations, tile_count;
    TS_VECTOR(burst) bursts;
    uint32_t *first_burst; // by tile, and one more
    TS_VECTOR(selection) selections;
    ts_movement movement;
} row_survey;

// All that was read since the cursor was loaded is one span, however many instructions read it.
static void count_reads(row_survey *survey, const ts_access_walk *walk, ts_cursor cursor) {
    uint64_t bytes = cursor.bytes;
    if (cursor.word == TS_NONE || bytes == 0) {
        return;
    }
    cursor.bytes = 0;
    bool moves = ts_cursor_may_move(walk, &cursor);
    double repeats = moves ? 1 : survey->iterations;
    for (uint32_t i = 0; i < (moves ? survey->iterations : 1); i++) {
        uint64_t address = ts_cursor_address(walk, &cursor, i);
        if (ts_in_memory(survey->machine, address, bytes)) {
            survey->movement.read_cost +=
                repeats * (double)ts_read_cost(survey->machine, (uint32_t)address,
                                               (uint32_t)(bytes / TS_WORD_BYTES));
        }
    }
}

static void note_burst(row_survey *survey, uint32_t tile, const ts_access_walk *walk) {
    int64_t start = (int64_t)walk->at.cycle;
    int64_t end = start + walk->at.instruction.cycles;
    if (survey->bursts.count > survey->first_burst[tile]) {
        burst *last = &survey->bursts.items[survey->bursts.count - 1];
        if (last->end == start && last->sctl == walk->sctl) {
            last->end = end;
            return;
        }
    }
    *TS_PUSH(survey->arena, &survey->bursts) = (burst){start, end, walk->sctl};
}

static void switch_mux(row_survey *survey, selection *mux, uint32_t value, int64_t cycle) {
    if (mux->sender < survey->tile_count) {
        mux->end = cycle;
        *TS_PUSH(survey->arena, &survey->selections) = *mux;
    }
    if (mux->paired && value != TS_NO_SOURCE) {
        value = ts_pair_mux_source(value, survey->machine->tiles[mux->receiver].physical);
    }
    mux->start = cycle;
    mux->sender = ts_logical(survey->machine, value);
}

static void survey_row(row_survey *survey, uint32_t tile, const ts_row *row) {
    selection muxes[] = {{.sender = TS_NONE, .receiver = tile, .paired = false},
                         {.sender = TS_NONE, .receiver = tile, .paired = true}};
    ts_access_walk walk = ts_access_walk_start(survey->arena, row);
    ts_cursor reached = walk.cursor;
    while (ts_access_walk_next(&walk)) {
        if (walk.cursor.word != reached.word) {
            count_reads(survey, &walk, reached);
        }
        reached = walk.cursor;
        reached.bytes += ts_access_walk_bytes(&walk);
        if (walk.sctl) {
            note_burst(survey, tile, &walk);
        }
        for (uint32_t i = 0; i < walk.at.instruction.control_count; i++) {
            ts_control control = walk.at.instruction.controls[i];
            if (ts_is_xpic(control.kind)) {
                switch_mux(survey, &muxes[control.kind == TS_CONTROL_PAIR_MUX], control.value,
                           ts_walk_control_cycle(&walk.at));
            }
        }
    }
    count_reads(survey, &walk, reached);
}

// A selection delivers only while the sender sends that way, so it is laid over the bursts.
static double items_delivered(const row_survey *survey, const selection *selected) {
    ts_route route = ts_route_between(survey->machine, selected->sender, selected->receiver);
    int64_t start = selected->start - route.mux_delay;
    int64_t end = selected->end - route.mux_delay;
    const burst *bursts = survey->bursts.items;
    uint32_t last = survey->first_burst[selected->sender + 1];
    uint32_t at = 0;
    TS_FIRST_WHERE(at, survey->first_burst[selected->sender], last, bursts[at].end > start);
    int64_t items = 0;
    for (; at < last && bursts[at].start < end; at++) {
        if (bursts[at].sctl & route.direction) {
            items += TS_MIN(end, bursts[at].end) - TS_MAX(start, bursts[at].start);
        }
    }
    return (double)items;
}

// A paired item is two words for each tile of the pair.
static double item_route_cycles(const ts_machine *machine, const selection *selected) {
    double own = route_cycles(machine, selected->sender, selected->receiver);
    if (!selected->paired) {
        return own;
    }
    return 2 * (own + route_cycles(machine, selected->sender, ts_partner(selected->receiver)));
}

ts_movement ts_movement_of_rows(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                const ts_rows *rows) {
    if (ts_phase_fabric(machine, phase) != TS_FABRIC_IPU21) {
        return ts_movement_of_phase(machine, phase);
    }
    row_survey survey = {.arena = ts_arena_child(arena),
                         .machine = machine,
                         .iterations = phase->iterations,
                         .tile_count = rows->tile_count};
    survey.first_burst = TS_NEW(survey.arena, uint32_t, rows->tile_count + 1);
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        survey_row(&survey, tile, &rows->tiles[tile]);
        survey.first_burst[tile + 1] = survey.bursts.count;
    }
    for (uint32_t i = 0; i < survey.selections.count; i++) {
        const selection *selected = &survey.selections.items[i];
        survey.movement.route_cycles +=
            items_delivered(&survey, selected) * item_route_cycles(machine, selected);
    }
    survey.movement.route_cycles *= phase->iterations;
    ts_arena_free(survey.arena);
    return survey.movement;
}
