#include "sim/payload/sample_check.h"

#include "sim/base/sort.h"
#include "sim/judge/blame.h"
#include "sim/judge/forwarding.h"

// Where roots move, memory follows one iteration at a time, so the samples are taken in that order.
const ts_content *ts_sample_contents(ts_arena *arena, ts_memory *memory,
                                     const ts_samples *samples) {
    ts_content *contents = TS_NEW_RAW(arena, ts_content, samples->count);
    ts_keyed *order = NULL;
    if (ts_roots_move(memory->forwarding)) {
        order = TS_NEW_RAW(arena, ts_keyed, samples->count);
        for (uint32_t i = 0; i < samples->count; i++) {
            order[i] = (ts_keyed){samples->items[i].iteration, i};
        }
        ts_sort_keyed(arena, order, samples->count);
    }
    ts_sample first = {0}; // the last that was looked up, and what lies from there on
    ts_content run = {0};
    for (uint32_t i = 0; i < samples->count; i++) {
        uint32_t index = order ? order[i].index : i;
        const ts_sample *sample = &samples->items[index];
        uint32_t offset = (sample->address - first.address) / TS_WORD_BYTES;
        if (offset >= run.words || sample->tile != first.tile ||
            sample->iteration != first.iteration || run.origin.address == TS_NONE) {
            ts_memory_select(memory, sample->iteration);
            run = ts_memory_word(memory, sample->tile, sample->address, sample->iteration);
            first = *sample;
            offset = 0;
        }
        contents[index] = run;
        contents[index].words -= offset;
        contents[index].origin.address += TS_WORD_BYTES * offset;
    }
    return contents;
}

static bool fits_phase(const ts_phase *phase, const ts_samples *samples, ts_error *error) {
    for (const ts_sample *sample = samples->items; sample < samples->items + samples->count;
         sample++) {
        if (sample->tile >= phase->tile_count) {
            return TS_FAIL(error, "%s: line %u: there is no tile %u in a capture of %u tiles",
                           samples->name, sample->line, sample->tile, phase->tile_count);
        }
        if (sample->iteration >= phase->iterations) {
            return TS_FAIL(error, "%s: line %u: there is no iteration %u; the phase's last is %u",
                           samples->name, sample->line, sample->iteration, phase->iterations - 1);
        }
    }
    return true;
}

// Whose initial value the sample is, if anyone's.
static ts_origin origin_of_value(const ts_judge *judge, const ts_startup *startup, uint32_t value) {
    ts_origin origin = ts_pattern_origin(judge->machine, judge->phase->tile_count, value);
    bool holds = origin.tile != TS_NONE &&
                 ts_image_word(startup->image, origin.tile, origin.address) == value;
    return holds ? origin : (ts_origin){TS_NONE, TS_NONE};
}

// Either side may be the wrong one: a golden sample shows up wrong rows, and right rows show up a
// chip's wrong word. The fault explains the sample if it is not what the capture means.
static void report_sample_mismatch(ts_judge *judge, const ts_startup *startup,
                                   const ts_sample *sample, ts_content meant,
                                   ts_origin replayed_from) {
    uint32_t meant_value = ts_image_word(startup->image, meant.origin.tile, meant.origin.address);
    uint32_t replayed = ts_startup_word(startup, replayed_from);
    bool sample_is_right = sample->value == meant_value;
    const char *wrong = sample_is_right           ? "the replay is"
                        : replayed == meant_value ? "the sample is"
                                                  : "both are";
    ts_fault *fault = ts_report(
        &judge->log, TS_RULE_SAMPLE_MISMATCH, (ts_place){sample->iteration, sample->tile, TS_NONE},
        "at 0x%x the sample has 0x%08x and the replay 0x%08x; by the capture, %s wrong",
        sample->address, sample->value, replayed, wrong);
    if (!fault) {
        return;
    }
    ts_blame_memory(fault, sample->address, 1);
    if (meant.write != TS_NONE) {
        fault->transfer = judge->transfers.writes.items[meant.write].read;
    }
    fault->expected = meant.origin;
    fault->actual =
        sample_is_right ? replayed_from : origin_of_value(judge, startup, sample->value);
    if (ts_same_origin(fault->actual, meant.origin)) {
        fault->relation = "overwritten by the host handshake";
    } else {
        ts_blame_relation(judge, fault);
    }
}

bool ts_check_samples(ts_judge *judge, const ts_startup *startup, const ts_samples *samples,
                      ts_error *error) {
    if (samples->count == 0) {
        return true;
    }
    if (!fits_phase(judge->phase, samples, error)) {
        return false;
    }
    const ts_content *actual = ts_sample_contents(judge->arena, &judge->actual, samples);
    const ts_content *meant = NULL;
    for (uint32_t i = 0; i < samples->count; i++) {
        if (ts_startup_word(startup, actual[i].origin) != samples->items[i].value) {
            meant = meant ? meant : ts_sample_contents(judge->arena, &judge->meant, samples);
            report_sample_mismatch(judge, startup, &samples->items[i], meant[i], actual[i].origin);
        }
    }
    return true;
}
