#include "sim/payload/sample_check.h"

#include "sim/base/sort.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "sim/judge/blame.h"
#include "sim/judge/forwarding.h"

#include <string.h>

enum {
    MOST_GROUPS = 5
};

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

// A sample of the host names an offset of its output. This gives it the place that holds that word.
static bool place_samples(ts_arena *arena, const ts_phase *phase, ts_samples *samples,
                          ts_error *error) {
    ts_sample *placed =
        phase->uses_host ? TS_COPY(arena, ts_sample, samples->items, samples->count) : NULL;
    for (uint32_t i = 0; i < samples->count; i++) {
        const ts_sample *sample = &samples->items[i];
        if (sample->tile == TS_HOST) {
            ts_destination place = ts_stream_place(phase, true, sample->address);
            if (!placed || place.tile == TS_NONE) {
                return TS_FAIL(
                    error, "%s: line %u: the phase does not write offset 0x%x of the host's output",
                    samples->name, sample->line, sample->address);
            }
            placed[i].tile = place.tile;
            placed[i].address = place.address;
        } else if (sample->tile >= ts_real_tile_count(phase)) {
            return TS_FAIL(error, "%s: line %u: there is no tile %u in a capture of %u tiles",
                           samples->name, sample->line, sample->tile, ts_real_tile_count(phase));
        }
        if (sample->iteration >= phase->iterations) {
            return TS_FAIL(error, "%s: line %u: there is no iteration %u; the phase's last is %u",
                           samples->name, sample->line, sample->iteration, phase->iterations - 1);
        }
    }
    samples->items = placed ? placed : samples->items;
    return true;
}

// Whose initial value the sample is, if anyone's.
static ts_origin origin_of_value(const ts_judge *judge, const ts_startup *startup, uint32_t value) {
    ts_origin origin =
        ts_fill_origin(startup->image, judge->machine, judge->phase->tile_count, value);
    bool holds = origin.tile != TS_NONE &&
                 ts_image_word(startup->image, origin.tile, origin.address) == value;
    return holds ? origin : (ts_origin){TS_NONE, TS_NONE};
}

// What mismatches are grouped by.
typedef struct {
    uint32_t tile;
    const char *relation; // as in ts_fault
} mismatch;

// Either side may be the wrong one: a golden sample shows up wrong rows, and right rows show up a
// chip's wrong word. The fault explains the sample if it is not what the capture means.
static mismatch report_sample_mismatch(ts_judge *judge, const ts_startup *startup,
                                       const ts_sample *sample, ts_content meant,
                                       ts_origin replayed_from) {
    uint32_t meant_value = ts_image_word(startup->image, meant.origin.tile, meant.origin.address);
    uint32_t replayed = ts_startup_word(startup, replayed_from);
    bool sample_is_right = sample->value == meant_value;
    const char *wrong = sample_is_right           ? "the replay is"
                        : replayed == meant_value ? "the sample is"
                                                  : "both are";
    ts_fault *kept = ts_report(
        &judge->log, TS_RULE_SAMPLE_MISMATCH, (ts_place){sample->iteration, sample->tile, TS_NONE},
        "at 0x%x the sample has 0x%08x and the replay 0x%08x; by the capture, %s wrong",
        ts_named_place(judge->phase, sample->tile, sample->address).address, sample->value,
        replayed, wrong);
    ts_fault unkept = ts_fault_of(TS_RULE_SAMPLE_MISMATCH, "");
    unkept.iteration = sample->iteration;
    unkept.tile = sample->tile;
    ts_fault *fault = kept ? kept : &unkept;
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
    return (mismatch){fault->tile, fault->relation};
}

// "5 of 9 mismatching samples are on tile 900, all one word late"
static ts_cause describe_tile(ts_arena *arena, const ts_phase *phase, const mismatch *all,
                              uint32_t total, uint32_t tile) {
    uint32_t count = 0;
    const char *shared = NULL;
    for (const mismatch *one = all; one < all + total; one++) {
        if (one->tile == tile) {
            bool same =
                count++ == 0 || (shared && one->relation && strcmp(shared, one->relation) == 0);
            shared = same ? one->relation : NULL;
        }
    }
    const char *where = ts_stream_tile_at(phase, tile) ? "in the host's output"
                                                       : ts_format(arena, "on tile %u", tile);
    const char *how = shared ? ts_format(arena, ", %s%s", count > 1 ? "all " : "", shared) : "";
    const char *text = ts_format(arena, "%s of %s mismatching samples %s %s%s", TS_THOUSANDS(count),
                                 TS_THOUSANDS(total), count == 1 ? "is" : "are", where, how);
    return (ts_cause){"sample-mismatch", tile, TS_NONE, count, false, text, 0};
}

static void group_mismatches(const ts_judge *judge, const mismatch *all, uint32_t total,
                             ts_arena *arena, ts_payload_result *result) {
    ts_keyed *tiles = TS_NEW_RAW(judge->arena, ts_keyed, judge->tile_count);
    for (uint32_t tile = 0; tile < judge->tile_count; tile++) {
        tiles[tile] = (ts_keyed){total, tile};
    }
    for (uint32_t i = 0; i < total; i++) {
        tiles[all[i].tile].key--;
    }
    ts_sort_keyed(judge->arena, tiles, judge->tile_count);
    ts_cause *groups = TS_NEW(arena, ts_cause, MOST_GROUPS);
    uint32_t count = 0;
    for (; count < TS_MIN(MOST_GROUPS, judge->tile_count) && tiles[count].key < total; count++) {
        groups[count] = describe_tile(arena, judge->phase, all, total, tiles[count].index);
    }
    result->mismatch_group_count = count;
    result->mismatch_groups = groups;
}

const char *ts_mismatch_groups_text(ts_arena *arena, const ts_payload_result *result) {
    ts_string_builder text = {.arena = arena};
    for (uint32_t i = 0; i < result->mismatch_group_count; i++) {
        ts_append(&text, "%s.\n", result->mismatch_groups[i].text);
    }
    return ts_built(&text);
}

bool ts_check_samples(ts_judge *judge, const ts_startup *startup, const ts_samples *samples,
                      ts_arena *arena, ts_payload_result *result, ts_error *error) {
    if (samples->count == 0) {
        return true;
    }
    ts_samples placed = *samples;
    if (!place_samples(judge->arena, judge->phase, &placed, error)) {
        return false;
    }
    samples = &placed;
    const ts_content *actual = ts_sample_contents(judge->arena, &judge->actual, samples);
    const ts_content *meant = NULL;
    TS_VECTOR(mismatch) mismatches = {0};
    for (uint32_t i = 0; i < samples->count; i++) {
        if (ts_startup_word(startup, actual[i].origin) != samples->items[i].value) {
            meant = meant ? meant : ts_sample_contents(judge->arena, &judge->meant, samples);
            mismatch found = report_sample_mismatch(judge, startup, &samples->items[i], meant[i],
                                                    actual[i].origin);
            *TS_PUSH(judge->arena, &mismatches) = found;
        }
    }
    if (mismatches.count > 1) {
        group_mismatches(judge, mismatches.items, mismatches.count, arena, result);
    }
    return true;
}
