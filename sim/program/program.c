#include "sim/program/program.h"

#include "sim/base/vector.h"
#include "sim/fabric/chips/usage.h"

#include <assert.h>

const char *ts_activity_name(ts_activity activity) {
    static const char *const names[] = {
#define X(name, text) text,
        TS_ACTIVITIES(X)
#undef X
    };
    return names[activity];
}

static uint64_t patching_of(const ts_program *program, const ts_program_phase *phase,
                            uint32_t tile) {
    return (uint64_t)phase->patch_words[tile] * program->machine->patch_cycles;
}

static uint32_t chip_tiles(const ts_program *program) {
    const ts_chips_settings *chips = &program->machine->chips;
    return TS_MAX(chips->count > 1 ? chips->tiles : program->tile_count, 1);
}

static void hold_barrier(const ts_program *program, ts_program_phase *phase) {
    uint64_t first_arrival = UINT64_MAX;
    phase->last_arrival = 0;
    phase->most_patch_words = 0;
    phase->exchange_cycles = 0;
    for (uint32_t tile = 0; tile < program->tile_count; tile++) {
        uint64_t arrival = phase->compute_cycles[tile] + patching_of(program, phase, tile);
        first_arrival = TS_MIN(first_arrival, arrival);
        if (arrival > phase->last_arrival) {
            phase->last_arrival = arrival;
            phase->straggler = tile;
        }
        phase->most_patch_words = TS_MAX(phase->most_patch_words, phase->patch_words[tile]);
        phase->exchange_cycles = TS_MAX(phase->exchange_cycles, phase->row_cycles[tile]);
    }
    if (first_arrival == phase->last_arrival) {
        phase->straggler = TS_NONE;
    }
    phase->slowest_chip = phase->straggler == TS_NONE ? 0 : phase->straggler / chip_tiles(program);
    if (phase->usage && phase->usage->step_count) {
        phase->exchange_cycles = phase->usage->steps[phase->usage->step_count - 1].end;
    }
    phase->run_cycles =
        phase->last_arrival + program->machine->sync_cycles + phase->exchange_cycles;
}

ts_time_split ts_program_tile_time(const ts_program *program, const ts_program_phase *phase,
                                   uint32_t tile) {
    uint64_t compute = phase->compute_cycles[tile];
    uint64_t patching = patching_of(program, phase, tile);
    ts_time_split split = {
        .cycles = {[TS_ACTIVITY_COMPUTE] = compute,
                   [TS_ACTIVITY_PATCHING] = patching,
                   [TS_ACTIVITY_WAITING] = phase->last_arrival - compute - patching,
                   [TS_ACTIVITY_SYNC] = program->machine->sync_cycles,
                   [TS_ACTIVITY_EXCHANGE] = phase->exchange_cycles},
        .total = phase->run_cycles,
    };
    if (phase->usage) {
        split.cycles[TS_ACTIVITY_SYNC] += phase->usage->sync_cycles;
        split.cycles[TS_ACTIVITY_EXCHANGE] = phase->usage->cycles[TS_STEP_EXCHANGE];
        split.cycles[TS_ACTIVITY_LINK] = phase->usage->cycles[TS_STEP_LINK];
        split.cycles[TS_ACTIVITY_HOST] = phase->usage->cycles[TS_STEP_HOST];
    }
    return split;
}

bool ts_program_is_modelled(const ts_program *program) {
    for (uint32_t p = 0; p < program->phase_count; p++) {
        const ts_chips_usage *usage = program->phases[p].usage;
        if (usage && (usage->cycles[TS_STEP_LINK] || usage->cycles[TS_STEP_HOST])) {
            return true;
        }
    }
    return false;
}

// The means are rounded down, and waiting takes what is left over.
static ts_time_split mean_time(const ts_program *program, const ts_program_phase *phase) {
    uint64_t sums[TS_ACTIVITY_COUNT] = {0};
    uint32_t first = phase->slowest_chip * chip_tiles(program);
    uint32_t count = TS_MIN(chip_tiles(program), program->tile_count - first);
    assert(count > 0);
    for (uint32_t tile = first; tile < first + count; tile++) {
        ts_time_split own = ts_program_tile_time(program, phase, tile);
        for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
            sums[i] += own.cycles[i];
        }
    }
    ts_time_split mean = {.total = phase->run_cycles * phase->runs};
    uint64_t left = mean.total;
    for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
        mean.cycles[i] = sums[i] / count * phase->runs + sums[i] % count * phase->runs / count;
        left -= mean.cycles[i];
    }
    mean.cycles[TS_ACTIVITY_WAITING] += left;
    return mean;
}

bool ts_program_time(ts_program *program, ts_error *error) {
    program->time = (ts_time_split){0};
    for (uint32_t p = 0; p < program->phase_count; p++) {
        ts_program_phase *phase = &program->phases[p];
        hold_barrier(program, phase);
        phase->start = program->time.total;
        if (phase->runs && phase->run_cycles > (UINT64_MAX - phase->start) / phase->runs) {
            return TS_FAIL(error, "phase %u: the program lasts more than 2^64 cycles",
                           phase->number);
        }
        phase->time = mean_time(program, phase);
        program->time.total += phase->time.total;
        for (uint32_t i = 0; i < TS_ACTIVITY_COUNT; i++) {
            program->time.cycles[i] += phase->time.cycles[i];
        }
    }
    return true;
}
