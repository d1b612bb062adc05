// Readers whose results go on to a replay, so that the fuzzer reaches what trusts them.
#include "tests/fuzz/targets.h"

#include "sched/run/driver.h"
#include "sim/payload/samples.h"
#include "sim/rows/reader.h"
#include "tests/twin/twin.h"

enum {
    SMALL_PHASE_WORDS = 200000,
    SMALL_ROW_CYCLES = 600,
};

static bool run_phase(const fuzz_case *fuzz, const ts_phase *phase, ts_recipe recipe,
                      const ts_payload *payload, ts_result *result) {
    ts_run_options options = {.replay.trace = true, .payload = payload};
    if (!ts_run_phase(fuzz->arena, fuzz->machine, phase, &recipe, &options, result, fuzz->error)) {
        return false;
    }
    const char *diagnosis = ts_result_diagnosis(fuzz->arena, fuzz->machine, phase, result);
    fuzz_require(fuzz, (result->verdict.status == TS_PASS) == !*diagnosis, "a fault is explained");
    return true;
}

static bool run_policy(const fuzz_case *fuzz, const ts_phase *phase, uint32_t choice,
                       const ts_payload *payload, ts_result *result) {
    ts_policy policy;
    if (!ts_policy_find(fuzz->arena, ts_standard_policy(choice % TS_STANDARD_POLICIES), &policy,
                        fuzz->error)) {
        return false;
    }
    policy.widths = (ts_widths)(choice % (TS_WIDTHS_AUTO + 1));
    return run_phase(fuzz, phase, (ts_recipe){.policy = &policy}, payload, result);
}

bool fuzz_capture(const fuzz_case *fuzz) {
    ts_input *input = NULL;
    ts_capture_reader *reader = NULL;
    if (!fuzz_open(fuzz, &input) ||
        !ts_capture_open_input(fuzz->arena, fuzz->machine, input, NULL, &reader, fuzz->error)) {
        return false;
    }
    ts_phase phase;
    ts_next next = TS_NEXT_ERROR;
    while ((next = ts_capture_next(reader, fuzz->arena, &phase, fuzz->error)) == TS_NEXT_ITEM) {
        ts_result result;
        fuzz_require(fuzz,
                     ts_phase_words(&phase) > SMALL_PHASE_WORDS ||
                         (run_policy(fuzz, &phase, (uint32_t)fuzz->data.size, NULL, &result) &&
                          result.verdict.status == TS_PASS),
                     "every valid capture schedules");
    }
    return next == TS_NEXT_END;
}

bool fuzz_rows(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_input *input = NULL;
    ts_rows_reader *reader = NULL;
    ts_rows rows;
    ts_result result;
    return fuzz_open(fuzz, &input) &&
           ts_rows_open_input(fuzz->arena, fuzz->machine, input, NULL, &reader, fuzz->error) &&
           ts_rows_find(reader, &phase, fuzz->arena, &rows, fuzz->error) &&
           run_phase(fuzz, &phase, (ts_recipe){.rows = &rows, .relocate = true}, NULL, &result) &&
           ts_rows_finish(reader, fuzz->error);
}

bool fuzz_timing(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_input *input = NULL;
    ts_timing_file *file = NULL;
    ts_timing timing;
    ts_result result;
    if (!fuzz_open(fuzz, &input) ||
        !ts_timing_read(fuzz->arena, input, &(ts_selection){0}, &file, fuzz->error) ||
        !ts_timing_find(file, fuzz->arena, &phase, TS_WIDTHS_CAPTURED, &timing, fuzz->error) ||
        !run_phase(fuzz, &phase, (ts_recipe){.timing = &timing}, NULL, &result)) {
        return false;
    }
    fuzz_require(fuzz, timing.timed || result.verdict.status == TS_PASS,
                 "the placer times an order rightly");
    return true;
}

bool fuzz_samples(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_input *input = NULL;
    ts_samples samples;
    ts_result result;
    return fuzz_open(fuzz, &input) &&
           ts_samples_read_input(fuzz->arena, fuzz->machine, input, &samples, fuzz->error) &&
           run_policy(fuzz, &phase, 0, &(ts_payload){.samples = &samples}, &result);
}

bool fuzz_image(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_input *input = NULL;
    ts_image image;
    if (!fuzz_open(fuzz, &input) ||
        !ts_image_read_input(fuzz->arena, fuzz->machine, input, &image, fuzz->error) ||
        !ts_image_fits(&image, phase.tile_count, fuzz->error)) {
        return false;
    }
    ts_samples samples =
        ts_samples_make(fuzz->arena, fuzz->machine, &phase, &(ts_sample_options){.image = &image});
    ts_result result;
    if (!run_policy(fuzz, &phase, 0,
                    &(ts_payload){.samples = &samples, .image = &image, .dump = true}, &result)) {
        return false;
    }
    fuzz_require(fuzz, result.verdict.status == TS_PASS, "a right schedule matches its samples");
    return true;
}

enum {
    CHANGE_BYTES = 4,
    MOST_CHANGES = 64,
};

// A tile, a word of its row, what to do there, and by how much.
static void change_row(ts_arena *arena, ts_rows *rows, const uint8_t change[CHANGE_BYTES]) {
    static const uint32_t idle[] = {0x43a00000};
    ts_row *row = &rows->tiles[change[0] % rows->tile_count];
    if (!row->listed) {
        *row = (ts_row){.listed = true, .word_count = 1, .words = idle};
    }
    uint32_t at = change[1] % row->word_count;
    uint32_t shift = change[2] % 32;
    bool inserts = change[2] / 32 % 4 == 3;
    uint32_t *words = TS_NEW(arena, uint32_t, row->word_count + 1);
    for (uint32_t i = 0; i < row->word_count + inserts; i++) {
        words[i] = row->words[i - (inserts && i > at)];
    }
    if (change[2] / 32 % 4 == 0) {
        words[at] ^= (uint32_t)change[3] << shift;
    } else if (inserts) {
        const ts_row *other = &rows->tiles[shift % rows->tile_count];
        words[at] = other->word_count ? other->words[change[3] % other->word_count]
                                      : 0x40a00000U | change[3];
    } else {
        words[at] += (uint32_t)(int8_t)change[3] << shift;
    }
    row->words = words;
    row->word_count += inserts;
}

// The first byte chooses a policy, and the rest change its rows.
static bool run_changed(const fuzz_case *fuzz, const ts_phase *phase, ts_result *result) {
    const uint8_t *bytes = (const uint8_t *)fuzz->data.bytes;
    if (!run_policy(fuzz, phase, fuzz->data.size ? bytes[0] : 0, NULL, result)) {
        return false;
    }
    ts_rows rows = result->schedule.rows;
    size_t end = TS_MIN(fuzz->data.size, 1 + MOST_CHANGES * CHANGE_BYTES);
    for (size_t at = 1; at + CHANGE_BYTES <= end; at += CHANGE_BYTES) {
        change_row(fuzz->arena, &rows, bytes + at);
    }
    return run_phase(fuzz, phase, (ts_recipe){.rows = &rows}, NULL, result);
}

bool fuzz_engine(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_result result;
    return run_changed(fuzz, &phase, &result);
}

// A target of its own, as the twin is far slower than the engine.
bool fuzz_twin(const fuzz_case *fuzz) {
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_result result;
    if (!run_changed(fuzz, &phase, &result)) {
        return false;
    }
    if (result.verdict.cycles <= SMALL_ROW_CYCLES) {
        twin_verdict twin = twin_replay(fuzz->arena, fuzz->machine, &phase, &result.schedule.rows);
        fuzz_require(fuzz,
                     twin.status == result.verdict.status && twin.rules == result.verdict.rules,
                     "the engine agrees with its twin");
    }
    return true;
}
