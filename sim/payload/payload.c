#include "sim/payload/payload.h"

#include "sim/fabric/fabric.h"
#include "sim/judge/blame.h"
#include "sim/payload/dump.h"
#include "sim/payload/extents.h"
#include "sim/payload/sample_check.h"

typedef struct {
    ts_arena *arena; // of the result
    const ts_payload *payload;
    ts_payload_result *result;
} payload_job;

// Reports the words of a content that were read from the aperture.
static void check_content(ts_judge *judge, ts_place place, uint32_t address, ts_content content) {
    ts_origin from = content.origin;
    ts_extent lost = ts_extent_within(
        (ts_extent){from.tile, from.address, ts_word_address(from.address, content.words)},
        judge->machine->aperture_start, judge->machine->aperture_end);
    if (lost.start >= lost.end) {
        return;
    }
    const ts_write *write = &judge->sent.writes.items[content.write];
    uint32_t words = (lost.end - lost.start) / TS_WORD_BYTES;
    address += lost.start - from.address;
    place.cycle = ts_write_cycle_at(&judge->sent, write, address);
    ts_fault *fault = ts_report(&judge->log, TS_RULE_WRONG_PAYLOAD, place,
                                "%u word%s from the host aperture, and nothing was staged", words,
                                words == 1 ? " comes" : "s come");
    if (fault) {
        ts_slice sent = ts_write_slice(write, address, 1);
        ts_blame_memory(fault, address, words);
        ts_blame_send(judge, fault, sent.read, sent.offset);
        fault->actual = (ts_origin){from.tile, lost.start};
        fault->relation = "overwritten by the host handshake";
    }
}

// Without staging, a word whose origin is in the aperture has lost its value before the barrier.
static void check_unstaged(ts_judge *judge, uint32_t iteration) {
    ts_memory *memory = &judge->actual;
    ts_memory_select(memory, iteration);
    for (uint32_t tile = 0; tile < judge->tile_count; tile++) {
        for (uint32_t i = memory->first_span[tile]; i < memory->first_span[tile + 1]; i++) {
            const ts_span *span = &memory->spans.items[i];
            for (uint32_t address = span->address; address < ts_span_end(span);) {
                ts_content content = ts_memory_content(memory, span, address, iteration);
                check_content(judge, (ts_place){iteration, tile, TS_NONE}, address, content);
                address += TS_WORD_BYTES * content.words;
            }
        }
    }
}

static bool start_up(const payload_job *job, ts_judge *judge, ts_error *error) {
    const ts_phase *phase = judge->phase;
    const ts_image *image = job->payload->image;
    ts_staging *staging = TS_NEW(job->arena, ts_staging, 1);
    staging->phase = phase->number;
    job->result->staging = staging;
    if (!job->payload->no_staging) {
        return ts_staging_plan(job->arena, judge->machine, phase, image, staging, error);
    }
    for (uint32_t i = 0; i < (judge->sent.motions.count ? phase->iterations : 1); i++) {
        check_unstaged(judge, i);
    }
    return ts_image_fits(image, phase->tile_count, error);
}

static bool apply_payload(void *context, ts_judge *judge, ts_error *error) {
    const payload_job *job = context;
    const ts_payload *payload = job->payload;
    if (!start_up(job, judge, error)) {
        return false;
    }
    ts_startup startup = {judge->machine, payload->image, job->result->staging};
    if (payload->samples) {
        ts_samples own = ts_samples_of(payload->samples, judge->phase->number);
        if (!ts_check_samples(judge, &startup, &own, job->arena, job->result, error)) {
            return false;
        }
        job->result->samples_checked = own.count;
    }
    if (payload->dump) {
        uint32_t iteration = TS_MIN(payload->dump_iteration, judge->phase->iterations - 1);
        ts_image dump = ts_dump(job->arena, &judge->actual, &startup, iteration);
        job->result->dump = TS_COPY(job->arena, ts_image, &dump, 1);
    }
    return true;
}

bool ts_payload_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_rows *rows, const ts_replay_options *options,
                       const ts_payload *payload, ts_verdict *verdict, ts_payload_result *result,
                       ts_error *error) {
    payload_job job = {arena, payload, result};
    ts_sequel sequel = {payload ? apply_payload : NULL, &job};
    *result = (ts_payload_result){0};
    return ts_replay_then(arena, machine, phase, rows, options, sequel, verdict, error);
}
