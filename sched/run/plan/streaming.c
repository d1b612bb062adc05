#include "sched/run/plan/streaming.h"

#include "isa/chips/ring.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

#include <assert.h>
#include <stdlib.h>

// The distinct words of one phase's moving sources.
typedef struct {
    uint32_t iterations, runs;
    uint32_t *all, *run;  // by tile: in all iterations, and in the largest
    uint64_t *before;     // by iteration, and one more: the sum over the iterations before it
    uint64_t *first_uses; // the same for words that no earlier iteration reads
} sources;

typedef struct {
    uint32_t kept, buffers;
} option;

typedef struct {
    const ts_machine *machine;
    uint32_t tile_count;
    uint64_t memory_words;
    uint64_t *used; // words, by tile
    sources *needs; // by phase
    ts_phase_streaming *phases;
} chooser;

// Marks words with a pass, and returns how many did not have it yet. `never_marked` counts those
// that no pass from `tile_start` on has had.
static uint32_t mark(uint32_t *marks, uint32_t first, uint32_t words, uint32_t value,
                     uint32_t *never_marked, uint32_t tile_start) {
    uint32_t fresh = 0;
    for (uint32_t word = first; word < first + words; word++) {
        fresh += marks[word] != value;
        *never_marked += marks[word] < tile_start;
        marks[word] = value;
    }
    return fresh;
}

static sources find_sources(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                            uint32_t runs) {
    ts_arena *scratch = ts_arena_child(arena);
    TS_VECTOR(ts_keyed) moving = {0}; // by tile
    for (uint32_t t = 0; t < phase->transfer_count && runs; t++) {
        if (ts_transfer_moves(phase, &phase->transfers[t])) {
            *TS_PUSH(scratch, &moving) = (ts_keyed){phase->transfers[t].source, t};
        }
    }
    sources found = {.iterations = phase->iterations, .runs = runs};
    if (moving.count) {
        found.all = TS_NEW(arena, uint32_t, phase->tile_count);
        found.run = TS_NEW(arena, uint32_t, phase->tile_count);
        found.before = TS_NEW(arena, uint64_t, phase->iterations + 1);
        found.first_uses = TS_NEW(arena, uint64_t, phase->iterations + 1);
    }
    ts_sort_keyed(scratch, moving.items, moving.count);
    // By word of memory: the last pass that read it. There is a pass for each tile and iteration.
    uint32_t *marks = TS_NEW(scratch, uint32_t, ts_memory_end(machine) / TS_WORD_BYTES);
    for (uint32_t first = 0, end = 0, pass = 1; first < moving.count; first = end) {
        uint32_t tile = (uint32_t)moving.items[first].key;
        uint32_t tile_start = pass;
        for (uint32_t i = 0; i < phase->iterations; i++, pass++) {
            uint32_t words = 0;
            uint32_t unseen = 0;
            for (end = first; end < moving.count && moving.items[end].key == tile; end++) {
                const ts_transfer *transfer = &phase->transfers[moving.items[end].index];
                words += mark(marks, ts_source_address(phase, transfer, i) / TS_WORD_BYTES,
                              transfer->words, pass, &unseen, tile_start);
            }
            found.run[tile] = TS_MAX(found.run[tile], words);
            found.all[tile] += unseen;
            found.before[i + 1] += words;
            found.first_uses[i + 1] += unseen;
        }
    }
    for (uint32_t i = 0; moving.count && i < phase->iterations; i++) {
        found.before[i + 1] += found.before[i];
        found.first_uses[i + 1] += found.first_uses[i];
    }
    ts_arena_free(scratch);
    return found;
}

static uint64_t kept_words(const sources *need, uint32_t kept, uint32_t tile) {
    assert(need->all && need->run);
    return TS_MIN(need->all[tile], (uint64_t)kept * need->run[tile]);
}

static uint64_t words_for(const sources *need, option choice, uint32_t tile) {
    return kept_words(need, choice.kept, tile) + (uint64_t)choice.buffers * need->run[tile];
}

// A host step that loads so many iterations, as the simulator times it, and its barrier.
static uint64_t cycles_to_load(const chooser *c, const sources *need, uint32_t iterations) {
    const ts_chips_settings *chips = &c->machine->chips;
    uint64_t slowest = 0;
    for (uint32_t first = 0; first < c->tile_count && iterations; first += chips->tiles) {
        uint64_t sum = 0;
        uint64_t most = 0;
        for (uint32_t tile = first; tile < TS_MIN(first + chips->tiles, c->tile_count); tile++) {
            sum += kept_words(need, iterations, tile);
            most = TS_MAX(most, kept_words(need, iterations, tile));
        }
        uint64_t batches = (most + TS_HOST_BATCH_WORDS - 1) / TS_HOST_BATCH_WORDS;
        uint64_t moving = TS_MAX(ts_cycles_to_move(sum, chips->host_bytes), most);
        slowest = TS_MAX(slowest, moving + 2 * batches * chips->host_latency);
    }
    return iterations ? slowest + c->machine->sync_cycles : 0;
}

// The runs take the iterations in turn.
static uint64_t streamed_runs(const sources *need, uint32_t kept) {
    return need->runs - (uint64_t)(need->runs / need->iterations) * kept -
           TS_MIN(need->runs % need->iterations, kept);
}

// The words that the runs of the iterations from `kept` on load.
static uint64_t streamed_words(const sources *need, uint32_t kept) {
    uint32_t rest = TS_MAX(need->runs % need->iterations, kept);
    return need->runs / need->iterations * (need->before[need->iterations] - need->before[kept]) +
           need->before[rest] - need->before[kept];
}

static uint64_t exposed_cycles(const ts_phase_streaming *phase, uint32_t buffers) {
    return phase->load_cycles - (buffers == 2 ? phase->hideable_cycles : 0);
}

static uint64_t cycles_for(const chooser *c, uint32_t p, option choice) {
    const sources *need = &c->needs[p];
    return cycles_to_load(c, need, choice.kept) +
           streamed_runs(need, choice.kept) * exposed_cycles(&c->phases[p], choice.buffers);
}

static bool fits(const chooser *c, const sources *need, option choice) {
    for (uint32_t tile = 0; tile < c->tile_count; tile++) {
        if (c->used[tile] + words_for(need, choice, tile) > c->memory_words) {
            return false;
        }
    }
    return true;
}

static void set_choice(chooser *c, uint32_t p, option choice) {
    ts_phase_streaming *phase = &c->phases[p];
    option old = {phase->kept, phase->buffers};
    for (uint32_t tile = 0; tile < c->tile_count; tile++) {
        c->used[tile] += words_for(&c->needs[p], choice, tile) - words_for(&c->needs[p], old, tile);
    }
    phase->kept = choice.kept;
    phase->buffers = choice.buffers;
}

// Gives a phase the fastest choice that fits beside the others', keeping nothing unless `keeps`.
static void improve(chooser *c, uint32_t p, bool keeps) {
    const sources *need = &c->needs[p];
    option best = {c->phases[p].kept, c->phases[p].buffers};
    set_choice(c, p, (option){0, 0});
    for (uint32_t buffers = 0; buffers <= 2; buffers++) {
        option tried = {buffers ? 0 : need->iterations, buffers};
        if (buffers && keeps) { // the most that fit
            TS_FIRST_WHERE(tried.kept, 1, TS_MIN(need->iterations, need->runs),
                           !fits(c, need, tried));
            tried.kept--;
        }
        if ((buffers || keeps) && fits(c, need, tried) &&
            cycles_for(c, p, tried) < cycles_for(c, p, best)) {
            best = tried;
        }
    }
    set_choice(c, p, best);
}

typedef struct {
    double gain; // cycles for each byte
    uint32_t phase;
    bool keeps;
} upgrade;

static int by_falling_gain(const void *a, const void *b) {
    const upgrade *left = a;
    const upgrade *right = b;
    if (left->gain != right->gain) {
        return left->gain < right->gain ? 1 : -1;
    }
    return left->phase != right->phase ? (left->phase > right->phase ? 1 : -1)
                                       : left->keeps - right->keeps;
}

static void spend_memory(ts_arena *arena, chooser *c, uint32_t phase_count) {
    upgrade *upgrades = TS_NEW(arena, upgrade, 2 * (size_t)phase_count);
    uint32_t count = 0;
    for (uint32_t p = 0; p < phase_count; p++) {
        const ts_phase_streaming *phase = &c->phases[p];
        if (phase->moves) {
            double runs = c->needs[p].runs;
            double keeping = runs * (double)phase->load_cycles - (double)phase->keep_cycles;
            upgrades[count++] = (upgrade){
                runs * (double)phase->hideable_cycles / (double)phase->run_bytes, p, false};
            upgrades[count++] = (upgrade){
                keeping / (double)TS_MAX(phase->all_bytes - phase->run_bytes, 1), p, true};
        }
    }
    qsort(upgrades, count, sizeof *upgrades, by_falling_gain);
    for (uint32_t i = 0; i < count; i++) {
        improve(c, upgrades[i].phase, upgrades[i].keeps);
    }
}

static void weigh_movement(const ts_machine *machine, const ts_phase *phase, const sources *need,
                           ts_cost_weights weights, ts_phase_streaming *result) {
    double kept_reads = 0;
    double streamed_reads = 0;
    for (const ts_transfer *transfer = phase->transfers;
         transfer < phase->transfers + phase->transfer_count; transfer++) {
        uint32_t lowest = UINT32_MAX;
        uint32_t count = ts_transfer_moves(phase, transfer) ? need->iterations : 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t address = ts_source_address(phase, transfer, i);
            uint32_t runs = need->runs / count + (i < need->runs % count);
            kept_reads += (double)runs * (double)ts_read_cost(machine, address, transfer->words);
            lowest = TS_MIN(lowest, address);
        }
        streamed_reads +=
            count ? (double)need->runs * (double)ts_read_cost(machine, lowest, transfer->words) : 0;
    }
    double kept = (double)need->first_uses[TS_MIN(need->runs, need->iterations)];
    double streamed = (double)streamed_words(need, 0);
    result->keep_cost = weights.in * kept + kept_reads;
    result->stream_cost = weights.in * streamed + streamed_reads;
    result->flip = streamed > kept ? (kept_reads - streamed_reads) / (streamed - kept) : -1;
}

static void describe(chooser *c, const ts_workload *workload, uint32_t p) {
    const sources *need = &c->needs[p];
    ts_phase_streaming *phase = &c->phases[p];
    uint32_t compute = 0;
    // Each word must come once, and in each later pass through the iterations, all that do not fit.
    uint64_t later_passes = TS_MAX(need->runs / need->iterations, 1) - 1;
    phase->floor_words = need->first_uses[TS_MIN(need->runs, need->iterations)];
    for (uint32_t tile = 0; tile < c->tile_count; tile++) {
        phase->all_bytes = TS_MAX(phase->all_bytes, (uint64_t)need->all[tile] * TS_WORD_BYTES);
        phase->run_bytes = TS_MAX(phase->run_bytes, (uint64_t)need->run[tile] * TS_WORD_BYTES);
        phase->floor_words +=
            later_passes * (need->all[tile] - TS_MIN(need->all[tile], c->memory_words));
        compute = TS_MAX(compute, workload->compute_cycles[(size_t)p * c->tile_count + tile]);
    }
    phase->moves = true;
    phase->load_cycles = cycles_to_load(c, need, 1);
    phase->hideable_cycles = TS_MIN(compute, phase->load_cycles - c->machine->sync_cycles);
    phase->keep_cycles = cycles_to_load(c, need, need->iterations);
}

static void conclude(const chooser *c, uint32_t p) {
    const sources *need = &c->needs[p];
    ts_phase_streaming *phase = &c->phases[p];
    uint64_t exposed = exposed_cycles(phase, phase->buffers);
    phase->cycles = cycles_for(c, p, (option){phase->kept, phase->buffers});
    phase->hidden_cycles = streamed_runs(need, phase->kept) * (phase->load_cycles - exposed);
    phase->words = need->first_uses[phase->kept] + streamed_words(need, phase->kept);
    uint64_t rival = exposed_cycles(phase, phase->buffers == 1 ? 1 : 2);
    phase->break_even_runs = rival ? phase->keep_cycles / rival + 1 : 0;
}

static uint64_t fullest_bytes(const chooser *c) {
    uint64_t most = 0;
    for (uint32_t tile = 0; tile < c->tile_count; tile++) {
        most = TS_MAX(most, c->used[tile]);
    }
    return most * TS_WORD_BYTES;
}

// Gives every phase that moves all its iterations, or else one buffer.
static uint64_t choose_for_all(chooser *c, uint32_t phase_count, bool keeps) {
    for (uint32_t p = 0; p < phase_count; p++) {
        if (c->phases[p].moves) {
            set_choice(c, p, keeps ? (option){c->needs[p].iterations, 0} : (option){0, 1});
        }
    }
    return fullest_bytes(c);
}

ts_streaming ts_streaming_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_workload *workload, uint64_t memory,
                                 ts_cost_weights weights) {
    const ts_capture *capture = &workload->capture;
    ts_arena *scratch = ts_arena_child(arena);
    ts_streaming result = {.phases = TS_NEW(arena, ts_phase_streaming, capture->phase_count)};
    chooser c = {.machine = machine,
                 .tile_count = capture->tile_count,
                 .memory_words = memory / TS_WORD_BYTES,
                 .used = TS_NEW(scratch, uint64_t, capture->tile_count),
                 .needs = TS_NEW(scratch, sources, capture->phase_count),
                 .phases = result.phases};
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        c.needs[p] = find_sources(scratch, machine, &capture->phases[p], workload->runs[p]);
        if (c.needs[p].all) {
            describe(&c, workload, p);
            weigh_movement(machine, &capture->phases[p], &c.needs[p], weights, &c.phases[p]);
        }
    }
    result.all_bytes = choose_for_all(&c, capture->phase_count, true);
    result.least_bytes = choose_for_all(&c, capture->phase_count, false);
    if (result.least_bytes <= memory) {
        spend_memory(scratch, &c, capture->phase_count);
    }
    result.used_bytes = fullest_bytes(&c);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        const ts_phase *phase = &capture->phases[p];
        if (c.phases[p].moves) {
            conclude(&c, p);
        }
        uint64_t own = ((uint64_t)ts_stream_bytes(phase, false) + ts_stream_bytes(phase, true)) /
                       TS_WORD_BYTES * workload->runs[p];
        c.phases[p].words += own;
        c.phases[p].floor_words += own;
    }
    ts_arena_free(scratch);
    return result;
}
