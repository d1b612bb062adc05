#include "sched/run/advise/advise.h"

#include "isa/packet/wormhole.h"
#include "sched/run/advise/moves.h"
#include "sched/run/advise/nearness.h"
#include "sched/run/advise/partners.h"
#include "sim/base/sort.h"

enum {
    // Trials stop at this much work (see ts_measurer), or at so many times that of the capture.
    USUAL_WORK = 500000,
    WORK_PER_CAPTURE = 3,
    LEAST_WORK_ON_MOVES = 60000,
    WORK_FOR_WHOLE_PROGRAM = 8000000, // a trial must be able to save its share of this
    MOST_PHASES_EXAMINED = 128,       // for each kind of move, the longest first
    MOST_PHASES_MOVED = 16,
};

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_capture *capture;
    const ts_advise_options *options;
    ts_measurer measurer;
    ts_phase_trial *trials; // one for each phase
} adviser;

// A change must gain a hundredth, or it is not worth a compiler writer's time.
static uint64_t worth_having(uint64_t cycles) {
    return cycles - cycles / 100;
}

static uint64_t with_patching(const adviser *a, ts_phase_score measured) {
    return measured.cycles + (uint64_t)measured.patch_words * a->machine->patch_cycles;
}

static void add_up(const adviser *a, ts_advice_step *step) {
    step->cycles = step->patch_cycles = 0;
    for (uint32_t p = 0; p < a->capture->phase_count; p++) {
        uint64_t runs = a->capture->phases[p].iterations;
        step->cycles += runs * step->measured[p].cycles;
        step->patch_cycles += runs * step->measured[p].patch_words * a->machine->patch_cycles;
    }
}

static ts_advice_step step_after(const adviser *a, const ts_advice_step *before) {
    ts_advice_step step = *before;
    step.changes = false;
    step.rules = TS_COPY(a->arena, ts_spare_rule, before->rules, a->capture->phase_count);
    step.measured = TS_COPY(a->arena, ts_phase_score, before->measured, a->capture->phase_count);
    return step;
}

static uint32_t first_failure(const adviser *a, const ts_advice_step *step) {
    for (uint32_t p = 0; p < a->capture->phase_count; p++) {
        if (!step->measured[p].passes) {
            return p;
        }
    }
    return TS_NONE;
}

static bool measure_step(adviser *a, const char *what, ts_advice_step *step, ts_error *error) {
    uint32_t count = a->capture->phase_count;
    for (uint32_t p = 0; p < count; p++) {
        a->trials[p] =
            (ts_phase_trial){.placement = &step->placement, .phase = p, .rule = step->rules[p]};
    }
    if (!ts_measure_trials(&a->measurer, what, a->trials, count, error)) {
        return false;
    }
    for (uint32_t p = 0; p < count; p++) {
        step->measured[p] = a->trials[p].result;
    }
    add_up(a, step);
    return true;
}

static bool has_spares(const adviser *a) {
    return ts_advice_pairs(a->machine) && a->machine->ipu21.pairing;
}

static void find_spare_room(const adviser *a, ts_arena *arena, ts_placement *placement) {
    if (has_spares(a)) {
        placement->spare_room = ts_spare_room(arena, placement->map, placement->layout,
                                              placement->new_tile, placement->spare_range);
    }
}

// The phases' indices, with the one that the program spends longest in first.
static const ts_keyed *longest_first(const adviser *a, const ts_advice_step *step) {
    ts_keyed *order = TS_NEW_RAW(a->arena, ts_keyed, a->capture->phase_count);
    for (uint32_t p = 0; p < a->capture->phase_count; p++) {
        order[p] = (ts_keyed){
            ~(with_patching(a, step->measured[p]) * a->capture->phases[p].iterations), p};
    }
    ts_sort_keyed(a->arena, order, a->capture->phase_count);
    return order;
}

// Gives each of the listed phases the rule under which it is shortest. Spare receivers must gain
// clearly, and so must a later rule.
static bool choose_spares(adviser *a, ts_advice_step *step, const ts_keyed *phases, uint32_t count,
                          ts_error *error) {
    for (uint32_t rule = 0; rule < TS_SPARE_RULES && has_spares(a); rule++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t p = phases[i].index;
            uint32_t cycles = step->measured[p].cycles;
            a->trials[i] =
                (ts_phase_trial){.placement = &step->placement,
                                 .phase = p,
                                 .rule = (ts_spare_rule)rule,
                                 .to_beat = rule == TS_SPARE_NONE && step->rules[p] != rule
                                                ? cycles + 1
                                                : (uint32_t)worth_having(cycles),
                                 .optional = true};
        }
        if (!ts_measure_trials(&a->measurer, "trying spare receivers", a->trials, count, error)) {
            return false;
        }
        for (const ts_phase_trial *trial = a->trials; trial < a->trials + count; trial++) {
            if (trial->result.passes && trial->result.cycles < trial->to_beat) {
                step->rules[trial->phase] = trial->rule;
                step->measured[trial->phase] = trial->result;
                step->changes = true;
            }
        }
    }
    add_up(a, step);
    return true;
}

// Takes the numbering into the advice if, with its spare receivers, it is better than what is
// there.
static bool try_numbering(adviser *a, const uint32_t *new_tile, ts_advice *advice,
                          ts_error *error) {
    const ts_advice_step *captured = &advice->steps[TS_ADVICE_CAPTURED];
    ts_advice_step renumbered = step_after(a, captured);
    renumbered.changes = new_tile != captured->placement.new_tile;
    renumbered.placement.new_tile = new_tile;
    find_spare_room(a, a->arena, &renumbered.placement);
    if (!measure_step(a, "measuring new numbers", &renumbered, error)) {
        return false;
    }
    if (first_failure(a, &renumbered) != TS_NONE) {
        return true;
    }
    ts_advice_step spared = step_after(a, &renumbered);
    if (!choose_spares(a, &spared, longest_first(a, &spared), a->capture->phase_count, error)) {
        return false;
    }
    // The capture's own numbering costs nothing to adopt, so another must be clearly better.
    const ts_advice_step *held = advice->steps;
    uint64_t to_beat = held[TS_ADVICE_SPARED].cycles;
    if (renumbered.changes != held[TS_ADVICE_RENUMBERED].changes) {
        to_beat = renumbered.changes ? worth_having(to_beat) : to_beat + to_beat / 100;
    }
    if (spared.cycles < TS_MIN(to_beat, captured->cycles)) {
        advice->steps[TS_ADVICE_RENUMBERED] = renumbered;
        advice->steps[TS_ADVICE_SPARED] = spared;
    }
    return true;
}

// Only the Wormhole's workers can take each other's places.
static const bool *fixed_tiles(const adviser *a) {
    const ts_selection *pinned = &a->options->fixed;
    bool *fixed = TS_NEW(a->arena, bool, a->capture->tile_count);
    for (uint32_t tile = 0; tile < a->capture->tile_count; tile++) {
        fixed[tile] = (!ts_selection_is_all(pinned) && ts_selection_has(pinned, tile)) ||
                      (a->machine->packet.is_wormhole && ts_wormhole_role(tile));
    }
    return fixed;
}

static bool renumber(adviser *a, ts_advice *advice, ts_error *error) {
    uint64_t capture_work = a->measurer.work;
    uint64_t limit = TS_MAX(USUAL_WORK, WORK_PER_CAPTURE * capture_work);
    ts_numberings numberings = {0};
    if (!ts_advice_pairs(a->machine)) {
        numberings = ts_nearness_choose(a->arena, a->machine, a->capture, fixed_tiles(a));
    } else if (has_spares(a)) {
        numberings = ts_partners_choose(a->arena, a->machine, a->capture, fixed_tiles(a));
    }
    a->measurer.work_limit = limit;
    for (uint32_t i = 0; i < numberings.count; i++) {
        bool affordable = i == 0 || a->measurer.work + 2 * capture_work <= limit;
        if (affordable && !try_numbering(a, numberings.new_tiles[i], advice, error)) {
            return false;
        }
    }
    if (!advice->steps[TS_ADVICE_RENUMBERED].changes) {
        a->measurer.work_limit = TS_MAX(limit, a->measurer.work + capture_work);
    }
    return try_numbering(a, advice->steps[TS_ADVICE_CAPTURED].placement.new_tile, advice, error);
}

// Moves buffers for one phase, and keeps the moves in `step` if that phase gains by them.
static bool move_for_phase(adviser *a, ts_move_reason reason, uint32_t p, ts_advice_step *step,
                           uint32_t *tried, ts_error *error) {
    const ts_memory_map *map = step->placement.map;
    uint32_t blocks = map->first_block[a->capture->tile_count];
    ts_arena *own = ts_arena_child(a->arena);
    ts_block_place *layout = TS_COPY(own, ts_block_place, step->placement.layout, blocks);
    bool kept = false;
    if (ts_moves_find(own, map, p, reason, a->options->spare_range, layout)) {
        ++*tried;
        ts_advice_step moved = step_after(a, step);
        moved.placement.layout = layout;
        find_spare_room(a, own, &moved.placement);
        uint64_t to_beat = worth_having(with_patching(a, step->measured[p]));
        ts_phase_trial trial = {.placement = &moved.placement, .phase = p, .rule = moved.rules[p]};
        if (!ts_measure_trials(&a->measurer, "trying moves", &trial, 1, error)) {
            return false;
        }
        moved.measured[p] = trial.result;
        if (trial.result.passes && !choose_spares(a, &moved, &(ts_keyed){0, p}, 1, error)) {
            return false;
        }
        kept = trial.result.passes && with_patching(a, moved.measured[p]) < to_beat;
        moved.changes = true;
        *step = kept ? moved : *step;
    }
    if (!kept) {
        ts_arena_free(own);
    }
    return true;
}

static bool may_move(const adviser *a, ts_move_reason reason, ts_phase_score measured) {
    switch (reason) {
    case TS_MOVE_OUT_OF_ELEMENT:
        return a->machine->elements_conflict;
    case TS_MOVE_TO_ALIGN:
        return has_spares(a);
    case TS_MOVE_ONTO_BASE:
        break;
    }
    return a->machine->elements_conflict && measured.patch_words > 0;
}

// A buffer moves in every phase at once, so the moves that help single phases are then measured
// together on all of them.
static bool move_buffers(adviser *a, ts_move_reason reason, const ts_advice_step *before,
                         ts_advice_step *after, ts_error *error) {
    uint32_t count = a->capture->phase_count;
    const ts_keyed *order = longest_first(a, before);
    *after = step_after(a, before);
    ts_advice_step step = step_after(a, before);
    uint32_t tried = 0;
    for (uint32_t i = 0; i < TS_MIN(count, MOST_PHASES_EXAMINED) && tried < MOST_PHASES_MOVED;
         i++) {
        uint32_t p = order[i].index;
        if (may_move(a, reason, before->measured[p]) &&
            !move_for_phase(a, reason, p, &step, &tried, error)) {
            return false;
        }
    }
    if (step.changes && !measure_step(a, "measuring the moves", &step, error)) {
        return false;
    }
    if (step.changes && first_failure(a, &step) == TS_NONE && step.cycles <= before->cycles &&
        step.cycles + step.patch_cycles < before->cycles + before->patch_cycles) {
        *after = step;
    }
    return true;
}

static ts_advice_step as_captured(const adviser *a) {
    ts_memory_map *map = TS_NEW(a->arena, ts_memory_map, 1);
    *map = ts_memory_map_of(a->arena, a->machine, a->capture);
    uint32_t *own_numbers = TS_NEW_RAW(a->arena, uint32_t, a->capture->tile_count);
    for (uint32_t tile = 0; tile < a->capture->tile_count; tile++) {
        own_numbers[tile] = tile;
    }
    ts_byte_range range = a->options->spare_range;
    return (ts_advice_step){
        .placement = {.map = map,
                      .new_tile = own_numbers,
                      .layout = ts_layout_as_captured(a->arena, map),
                      .spare_range = range.end ? range : ts_usable_memory(a->machine)},
        .rules = TS_NEW(a->arena, ts_spare_rule, a->capture->phase_count),
        .measured = TS_NEW(a->arena, ts_phase_score, a->capture->phase_count),
    };
}

bool ts_advise(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
               const ts_advise_options *options, ts_advice *advice, ts_error *error) {
    adviser a = {
        .arena = arena,
        .machine = machine,
        .capture = capture,
        .options = options,
        .measurer = {.arena = arena, .policy = options->policy, .threads = options->threads},
        .trials = TS_NEW(arena, ts_phase_trial, capture->phase_count),
    };
    ts_advice_step *steps = advice->steps;
    steps[TS_ADVICE_CAPTURED] = as_captured(&a);
    if (!measure_step(&a, "measuring the capture", &steps[TS_ADVICE_CAPTURED], error)) {
        return false;
    }
    uint32_t failure = first_failure(&a, &steps[TS_ADVICE_CAPTURED]);
    if (failure != TS_NONE) {
        return TS_FAIL(error,
                       "phase %u fails as it is, so it has no cycles to save; `replay --policy %s` "
                       "shows why",
                       capture->phases[failure].number, options->policy->name);
    }
    a.measurer.cycles_per_work = (double)steps[TS_ADVICE_CAPTURED].cycles / WORK_FOR_WHOLE_PROGRAM;
    steps[TS_ADVICE_RENUMBERED] = steps[TS_ADVICE_SPARED] = steps[TS_ADVICE_CAPTURED];
    if (!renumber(&a, advice, error)) {
        return false;
    }
    a.measurer.work_limit = TS_MAX(a.measurer.work_limit, a.measurer.work + LEAST_WORK_ON_MOVES);
    for (uint32_t step = TS_ADVICE_MOVED; step < TS_ADVICE_STEPS; step++) {
        if (!move_buffers(&a, (ts_move_reason)(step - TS_ADVICE_MOVED), &steps[step - 1],
                          &steps[step], error)) {
            return false;
        }
    }
    return true;
}

ts_capture ts_capture_of_step(ts_arena *arena, const ts_advice_step *step) {
    const ts_capture *original = step->placement.map->capture;
    ts_phase *phases = TS_NEW_RAW(arena, ts_phase, original->phase_count);
    for (uint32_t p = 0; p < original->phase_count; p++) {
        phases[p] = ts_placement_apply(arena, &step->placement, p, step->rules[p]);
    }
    return (ts_capture){original->tile_count, original->phase_count, phases};
}
