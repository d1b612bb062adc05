#include "sim/fabric/fabric.h"

#include <assert.h>

typedef struct {
    ts_arena *arena;   // of the verdict
    ts_arena *scratch; // of all else
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows;
    ts_replay_options options;
    ts_sequel sequel;
    ts_verdict *verdict;
} replay;

const ts_fabric *ts_fabric_of(ts_fabric_kind kind) {
    static const ts_fabric *const fabrics[] = {
#define X(upper, lower) [TS_FABRIC_##upper] = &ts_fabric_##lower,
        TS_FABRICS(X)
#undef X
    };
    return fabrics[kind];
}

// The capture's tiles, and any beyond them that have rows.
static uint32_t tiles_in_use(const ts_fabric *fabric, const ts_phase *phase, const ts_rows *rows) {
    uint32_t count = rows->tile_count;
    while (count > phase->tile_count && !rows->tiles[count - 1].listed) {
        count--;
    }
    count = TS_MAX(count, phase->tile_count);
    return count + (fabric->works_in_pairs && count % 2);
}

static bool fits_iterations(const ts_phase *phase, uint32_t count) {
    return count == 1 || count == phase->iterations;
}

static bool check_lists(const ts_phase *phase, const ts_row *row, ts_error *error) {
    uint32_t iterations = phase->iterations;
    if (row->outgoing_base_count && !fits_iterations(phase, row->outgoing_base_count)) {
        return TS_FAIL(error, "%u outgoing bases for %u iterations; give one, or one for each",
                       row->outgoing_base_count, iterations);
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        const ts_patch *patch = &row->patches[i];
        if (patch->word >= row->word_count) {
            return TS_FAIL(error, "a patch names word %u, but the row has %u words", patch->word,
                           row->word_count);
        }
        if (!fits_iterations(phase, patch->value_count)) {
            return TS_FAIL(error,
                           "the patch of word %u has %u values for %u iterations; give one, or one "
                           "for each",
                           patch->word, patch->value_count, iterations);
        }
    }
    return true;
}

static bool check_rows(const ts_phase *phase, const ts_rows *rows, ts_error *error) {
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (rows->tiles[tile].listed && !check_lists(phase, &rows->tiles[tile], error)) {
            return TS_FAIL_AT(error, "tile %u", tile);
        }
    }
    return true;
}

static void measure(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict) {
    const ts_judge *judge = simulation->judge;
    for (uint32_t tile = 0; tile < judge->tile_count; tile++) {
        verdict->cycles = TS_MAX(verdict->cycles, simulation->row_cycles[tile]);
    }
    verdict->row_cycles = TS_COPY(arena, uint32_t, simulation->row_cycles, judge->tile_count);
    verdict->iterations = judge->phase->iterations;
    verdict->words_checked = ts_phase_words(judge->phase);
}

static bool run_guarded(void *context, ts_error *error) {
    replay *job = context;
    const ts_phase *phase = job->phase;
    const ts_fabric *fabric = ts_fabric_of(ts_phase_fabric(job->machine, phase));
    uint32_t tile_count = tiles_in_use(fabric, phase, job->rows);
    assert(tile_count <= TS_TILE_LIMIT);
    job->scratch = ts_arena_child(job->arena);
    uint32_t kept = job->options.kept_faults ? job->options.kept_faults : TS_KEPT_FAULTS;
    ts_judge *judge = ts_judge_new(job->scratch, job->machine, phase, tile_count,
                                   job->options.all_faults ? UINT32_MAX : kept);
    ts_simulation simulation = {
        .judge = judge,
        .rows = job->rows,
        .options = &job->options,
        .row_cycles = TS_NEW(job->scratch, uint32_t, tile_count),
    };
    if (!check_rows(phase, job->rows, error) || !fabric->run(&simulation, error)) {
        return false;
    }
    measure(&simulation, job->arena, job->verdict);
    if (fabric->measure) {
        fabric->measure(&simulation, job->arena, job->verdict);
    }
    if (job->options.trace) {
        uint32_t iteration = TS_MIN(job->options.trace_iteration, phase->iterations - 1);
        job->verdict->trace = ts_make_trace(fabric, &simulation, job->arena, iteration);
    }
    ts_judge_payload(judge);
    if (fabric->explain_payload) {
        fabric->explain_payload(&simulation);
    }
    if (job->sequel.run && !job->sequel.run(job->sequel.context, judge, error)) {
        return false;
    }
    ts_fault_log_close(&judge->log, job->arena, job->verdict);
    return true;
}

bool ts_replay_then(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows, const ts_replay_options *options, ts_sequel sequel,
                    ts_verdict *verdict, ts_error *error) {
    replay job = {
        .arena = arena,
        .machine = machine,
        .phase = phase,
        .rows = rows,
        .options = options ? *options : (ts_replay_options){0},
        .sequel = sequel,
        .verdict = verdict,
    };
    *verdict = (ts_verdict){0};
    bool succeeded = ts_arena_guard(arena, run_guarded, &job, error);
    ts_arena_free(job.scratch);
    return succeeded;
}

bool ts_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
               const ts_rows *rows, const ts_replay_options *options, ts_verdict *verdict,
               ts_error *error) {
    return ts_replay_then(arena, machine, phase, rows, options, (ts_sequel){0}, verdict, error);
}
