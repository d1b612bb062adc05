// Readers whose results go on to a replay, so that the fuzzer reaches what trusts them.
#include "tests/fuzz/targets.h"

#include "sched/run/driver.h"
#include "sim/capture/builder.h"
#include "sim/fabric/fabric.h"
#include "sim/machine/spec.h"
#include "sim/payload/samples.h"
#include "sim/rows/reader.h"
#include "tests/twin/twin.h"

enum {
    SMALL_PHASE_WORDS = 200000,
    SMALL_ROW_CYCLES = 600,
    SMALL_MACHINE_TILES = 120,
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
    bool ipu21 = fuzz->machine->fabric == TS_FABRIC_IPU21;
    const char *name = ipu21 ? ts_standard_policy(choice % TS_STANDARD_POLICIES) : "automatic";
    ts_policy policy;
    if (!ts_policy_find(fuzz->arena, name, &policy, fuzz->error)) {
        return false;
    }
    policy.widths = ipu21 ? (ts_widths)(choice % (TS_WIDTHS_AUTO + 1)) : TS_WIDTHS_CAPTURED;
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

static fuzz_case on_machine(const fuzz_case *fuzz, const ts_machine *machine) {
    fuzz_case moved = *fuzz;
    moved.machine = machine;
    return moved;
}

static fuzz_case on_preset(const fuzz_case *fuzz, const char *spec) {
    ts_machine *machine = TS_NEW(fuzz->arena, ts_machine, 1);
    fuzz_require(fuzz, ts_machine_parse(fuzz->arena, spec, machine, fuzz->error), spec);
    return on_machine(fuzz, machine);
}

// A machine of the input's own may refuse a phase, and its packets may deadlock.
static bool schedules_or_says_why(const fuzz_case *fuzz, const ts_phase *phase) {
    if (fuzz->machine->fabric != TS_FABRIC_IPU21 &&
        fuzz->machine->tile_count > SMALL_MACHINE_TILES) {
        return true;
    }
    ts_result result;
    if (!run_policy(fuzz, phase, 0, NULL, &result)) {
        return false;
    }
    fuzz_require(
        fuzz, result.verdict.status == TS_PASS || result.verdict.rule_faults[TS_RULE_DEADLOCK] > 0,
        "a policy's rows pass");
    return true;
}

// Poseidon's problems and the Wormhole's traces, on the machine that they describe.
bool fuzz_described(const fuzz_case *fuzz) {
    ts_machine machine = *fuzz->machine;
    fuzz_case moved = on_machine(fuzz, &machine);
    ts_input *input = NULL;
    ts_capture_reader *reader = NULL;
    ts_phase phase;
    if (!fuzz_open(fuzz, &input) ||
        !ts_capture_open_input(fuzz->arena, &machine, input,
                               &(ts_read_options){.described = &machine}, &reader, fuzz->error)) {
        return false;
    }
    ts_next next = ts_capture_next(reader, fuzz->arena, &phase, fuzz->error);
    return next == TS_NEXT_ITEM &&
           (ts_phase_words(&phase) > SMALL_PHASE_WORDS || schedules_or_says_why(&moved, &phase));
}

bool fuzz_machine(const fuzz_case *fuzz) {
    ts_machine machine;
    fuzz_case moved = on_machine(fuzz, &machine);
    ts_phase phase = fuzz_phase(fuzz->arena);
    return ts_machine_parse(fuzz->arena, fuzz_save(fuzz, "machine.json"), &machine, fuzz->error) &&
           ts_phase_validate(&machine, &phase, fuzz->error) &&
           schedules_or_says_why(&moved, &phase);
}

bool fuzz_slot_table(const fuzz_case *fuzz) {
    fuzz_case torus = on_preset(fuzz, "tdm-torus:4x2");
    ts_phase phase = fuzz_phase(fuzz->arena);
    ts_input *input = NULL;
    ts_rows rows;
    ts_result result;
    return fuzz_open(fuzz, &input) &&
           ts_fabric_of(TS_FABRIC_TDM)
               ->rows_format->read(fuzz->arena, torus.machine, &phase, input, &rows, fuzz->error) &&
           run_phase(&torus, &phase, (ts_recipe){.rows = &rows}, NULL, &result);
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

// The same on the other fabrics, which the first byte chooses among.
bool fuzz_fabrics(const fuzz_case *fuzz) {
    static const char *const specs[] = {
        "tdm-mesh:4x2",    "tdm-torus:3x3,router_depth=3,packet_phits=3,header_phits=1",
        "packet-mesh:4x2", "packet-torus:3x3,vcs=2,buffer_flits=2",
        "wormhole",        "ipu21,chips=2,tiles_per_chip=4",
    };
    uint8_t choice = fuzz->data.size ? (uint8_t)fuzz->data.bytes[0] : 0;
    fuzz_case moved = on_preset(fuzz, specs[choice % TS_COUNT(specs)]);
    return fuzz_engine(&moved);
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
