// Cutting traffic into phases that fit in the tiles' memory.
//
// A phase of the file that fits stays whole. Otherwise its flows are taken in order of their
// starts, as many as fit. Flows with one start that are too much even alone, such as all of a
// matrix, are cut in proportion, so that each phase is a small copy of the whole and keeps all
// tiles as busy.
#include "sim/base/limits.h"
#include "sim/base/listener.h"
#include "sim/base/text.h"
#include "sim/capture/traffic/buffers.h"

#include <math.h>

enum {
    LEAST_PART_WORDS = 256, // shorter parts would cost more in row bytes than they gain in balance
    MOST_ADDED_PHASES = 20000,
    MOST_ADDED_TRANSFERS = 10000000,
};

typedef struct {
    ts_arena *arena, *scratch;
    const ts_machine *machine;
    const ts_flows *traffic;
    ts_buffer_layout *layout;
    uint64_t *load;          // by tile: words sent and received. All zero between steps.
    uint64_t *words_left;    // by flow
    TS_VECTOR(ts_flow) next; // the phase that is being filled
    TS_VECTOR(ts_phase) phases;
    uint32_t file_phases;
    uint64_t transfers;
} splitter;

// Some of the flows, by their indices.
typedef struct {
    ts_keyed *items;
    uint32_t count;
} flow_set;

static const ts_flow *flow_at(const splitter *split, flow_set set, uint32_t i) {
    return &split->traffic->flows.items[set.items[i].index];
}

// Returns the greater of the two tiles' loads.
static uint64_t add_load(splitter *split, const ts_flow *flow, uint64_t words) {
    uint64_t *from = &split->load[flow->source];
    uint64_t *to = &split->load[flow->destination];
    // A sum stops far past any limit, and far before it would wrap.
    *from = TS_MIN(*from + words, UINT64_MAX / 4);
    *to = TS_MIN(*to + words, UINT64_MAX / 4);
    return TS_MAX(*from, *to);
}

static void clear_load(splitter *split, flow_set set) {
    for (uint32_t i = 0; i < set.count; i++) {
        const ts_flow *flow = flow_at(split, set, i);
        split->load[flow->source] = split->load[flow->destination] = 0;
    }
}

static uint64_t highest_load(splitter *split, flow_set set) {
    uint64_t highest = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        uint64_t load =
            add_load(split, flow_at(split, set, i), split->words_left[set.items[i].index]);
        highest = TS_MAX(highest, load);
    }
    clear_load(split, set);
    return highest;
}

// The phase keeps its number unless an earlier one has taken it. Its starts count from `origin`.
static void end_phase(splitter *split, uint32_t number, uint32_t origin) {
    if (split->phases.count) {
        number = TS_MAX(number, split->phases.items[split->phases.count - 1].number + 1);
    }
    for (uint32_t i = 0; i < split->next.count; i++) {
        split->next.items[i].start -= origin;
    }
    ts_phase phase =
        ts_buffer_layout_phase(split->layout, number, split->next.items, split->next.count);
    *TS_PUSH(split->arena, &split->phases) = phase;
    split->transfers += split->next.count;
    split->next.count = 0;
}

static void add_whole(splitter *split, flow_set set, uint32_t origin) {
    for (uint32_t i = 0; i < set.count; i++) {
        set.items[i].key = set.items[i].index;
    }
    ts_sort_keyed(split->scratch, set.items, set.count);
    for (uint32_t i = 0; i < set.count; i++) {
        *TS_PUSH(split->scratch, &split->next) = *flow_at(split, set, i);
    }
    end_phase(split, flow_at(split, set, 0)->phase, origin);
}

static uint64_t divide_up(uint64_t amount, uint64_t by) {
    return (amount + by - 1) / by;
}

// Takes each flow's share for one of `parts` phases, as far as its tiles have room. Returns the
// flows that are not finished.
static flow_set take_shares(splitter *split, flow_set set, uint64_t parts, uint32_t capacity) {
    for (uint32_t i = 0; i < set.count; i++) {
        ts_flow part = *flow_at(split, set, i);
        uint64_t *left = &split->words_left[set.items[i].index];
        uint64_t room = capacity - TS_MAX(split->load[part.source], split->load[part.destination]);
        room /= part.source == part.destination ? 2 : 1;
        uint64_t share = TS_MAX(divide_up(*left, parts), LEAST_PART_WORDS);
        if (part.packet.flits) {
            part.words = *left <= room ? *left : 0;
        } else {
            part.words = TS_MIN(TS_MIN(share, *left), room);
        }
        if (part.words) {
            *left -= part.words;
            add_load(split, &part, part.words);
            *TS_PUSH(split->scratch, &split->next) = part;
        }
    }
    clear_load(split, set);
    flow_set rest = {set.items, 0};
    for (uint32_t i = 0; i < set.count; i++) {
        if (split->words_left[set.items[i].index]) {
            rest.items[rest.count++] = set.items[i];
        }
    }
    return rest;
}

// A round factor that brings the busiest tile's traffic within one phase.
static double fitting_scale(const splitter *split, uint64_t load) {
    double scale = split->traffic->scale > 0 ? split->traffic->scale : 1;
    return pow(10, floor(log10(scale * ts_spaced_buffer_words(split->machine) / (double)load)));
}

static bool check_affordable(const splitter *split, flow_set set, uint64_t load, uint64_t parts,
                             ts_error *error) {
    uint64_t transfers = split->transfers;
    for (uint32_t i = 0; i < set.count; i++) {
        uint64_t most = divide_up(flow_at(split, set, i)->words, LEAST_PART_WORDS);
        transfers += TS_MIN(TS_MIN(most, parts), UINT32_MAX);
    }
    return (split->phases.count + parts <= (uint64_t)split->file_phases + MOST_ADDED_PHASES &&
            transfers <= (uint64_t)split->traffic->flows.count + MOST_ADDED_TRANSFERS) ||
           TS_FAIL(error,
                   "the traffic outgrows the tiles' memory so far that it would take %s phases of "
                   "%s transfers in all; shrink it, as with --scale-bytes %g",
                   TS_THOUSANDS(split->phases.count + parts), TS_THOUSANDS(transfers),
                   fitting_scale(split, load));
}

static bool add_in_proportion(splitter *split, flow_set set, uint32_t origin, ts_error *error) {
    uint32_t capacity = ts_spaced_buffer_words(split->machine);
    uint64_t load = highest_load(split, set);
    if (!check_affordable(split, set, load, divide_up(load, capacity), error)) {
        return false;
    }
    while (set.count) {
        const ts_flow *first = flow_at(split, set, 0);
        set = take_shares(split, set, divide_up(highest_load(split, set), capacity), capacity);
        if (!split->next.count) {
            return TS_FAIL(
                error,
                "a packet of %u flits from tile %u does not fit in a tile's memory; give "
                "its size in words, so that it can be cut, or use --scale-bytes",
                first->packet.flits, first->source);
        }
        end_phase(split, first->phase, origin);
    }
    return true;
}

// How many of the flows, which are sorted by start, fit together. Those with one start stay
// together.
static uint32_t count_fitting(splitter *split, flow_set set) {
    uint32_t capacity = ts_spaced_buffer_words(split->machine);
    uint32_t fitting = 0;
    uint32_t seen = 0;
    while (seen < set.count) {
        const ts_flow *flow = flow_at(split, set, seen++);
        if (add_load(split, flow, flow->words) > capacity) {
            break;
        }
        if (seen == set.count || set.items[seen].key != flow->start) {
            fitting = seen;
        }
    }
    clear_load(split, (flow_set){set.items, seen});
    return fitting;
}

static flow_set first_with_same_key(flow_set set) {
    uint32_t count = 1;
    while (count < set.count && set.items[count].key == set.items[0].key) {
        count++;
    }
    return (flow_set){set.items, count};
}

static flow_set flows_after(flow_set set, uint32_t skipped) {
    return (flow_set){set.items + skipped, set.count - skipped};
}

static bool add_split(splitter *split, flow_set set, ts_error *error) {
    for (uint32_t i = 0; i < set.count; i++) {
        set.items[i].key = flow_at(split, set, i)->start;
    }
    ts_sort_keyed(split->scratch, set.items, set.count);
    for (uint32_t origin = 0; set.count;) {
        flow_set part = {set.items, count_fitting(split, set)};
        if (part.count) {
            add_whole(split, part, origin);
        } else {
            part = first_with_same_key(set);
            if (!add_in_proportion(split, part, origin, error)) {
                return false;
            }
        }
        set = flows_after(set, part.count);
        origin = set.count ? flow_at(split, set, 0)->start : 0;
    }
    return true;
}

static bool add_phases(splitter *split, flow_set all, ts_error *error) {
    uint64_t highest = 0;
    while (all.count) {
        flow_set phase = first_with_same_key(all);
        all = flows_after(all, phase.count);
        split->file_phases++;
        uint64_t load = highest_load(split, phase);
        highest = TS_MAX(highest, load);
        if (load <= ts_buffer_words(split->machine)) {
            add_whole(split, phase, 0);
        } else if (!add_split(split, phase, error)) {
            return false;
        }
        if (split->phases.count > TS_MAX_PHASES) {
            return TS_FAIL(error, "there are more phases than the limit of %d", TS_MAX_PHASES);
        }
    }
    if (split->phases.count > split->file_phases) {
        ts_note(split->scratch,
                "%s: the traffic outgrows a tile's memory, so it runs in %s phases, not %s; with "
                "--scale-bytes %g it would fit",
                split->traffic->name, TS_THOUSANDS(split->phases.count),
                TS_THOUSANDS(split->file_phases), fitting_scale(split, highest));
    }
    return true;
}

bool ts_traffic_to_capture(ts_arena *arena, const ts_machine *machine, const ts_flows *traffic,
                           ts_capture *capture, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = traffic->flows.count;
    splitter split = {
        .arena = arena,
        .scratch = scratch,
        .machine = machine,
        .traffic = traffic,
        .layout = ts_buffer_layout_new(arena, machine, traffic),
        .load = TS_NEW(scratch, uint64_t, traffic->tile_count),
        .words_left = TS_NEW_RAW(scratch, uint64_t, count),
    };
    flow_set all = {TS_NEW_RAW(scratch, ts_keyed, count), count};
    for (uint32_t i = 0; i < count; i++) {
        all.items[i] = (ts_keyed){traffic->flows.items[i].phase, i};
        split.words_left[i] = traffic->flows.items[i].words;
    }
    ts_sort_keyed(scratch, all.items, count);
    bool added = add_phases(&split, all, error);
    if (!count) {
        end_phase(&split, 0, 0);
    }
    *capture = (ts_capture){traffic->tile_count, split.phases.count, split.phases.items};
    ts_arena_free(scratch);
    return added || TS_FAIL_AT(error, "%s", traffic->name);
}
