#include "sim/base/limits.h"
#include "sim/base/sort.h"
#include "sim/capture/formats.h"
#include "sim/io/csv.h"
#include "sim/payload/samples.h"

#include <strings.h>

enum {
    PHASE,
    ITERATION,
    TILE,
    ADDRESS,
    VALUE,
};

static const ts_csv_column columns[] = {
    [PHASE] = {"phase", true},     [ITERATION] = {"iteration", true}, [TILE] = {"tile", true},
    [ADDRESS] = {"address", true}, [VALUE] = {"value", true},
};

static bool read_sample(const ts_machine *machine, const ts_csv *csv, ts_sample *sample,
                        ts_error *error) {
    bool on_host = strcasecmp(ts_csv_text(csv, TILE), TS_HOST_NAME) == 0;
    *sample = (ts_sample){.tile = TS_HOST, .line = (uint32_t)TS_MIN(ts_csv_line(csv), UINT32_MAX)};
    if (!ts_csv_identifier(csv, PHASE, UINT32_MAX, &sample->phase, error) ||
        !ts_csv_u32(csv, ITERATION, 0, TS_MAX_ITERATIONS - 1, &sample->iteration, error) ||
        (!on_host &&
         !ts_csv_identifier(csv, TILE, machine->tile_count - 1, &sample->tile, error)) ||
        !ts_csv_u32(csv, ADDRESS, 0, UINT32_MAX, &sample->address, error) ||
        !ts_csv_u32(csv, VALUE, 0, UINT32_MAX, &sample->value, error)) {
        return false;
    }
    if (sample->address % TS_WORD_BYTES) {
        return TS_CSV_FAIL(csv, ADDRESS, error, "0x%x is not a multiple of 4", sample->address);
    }
    if (!on_host && !ts_in_memory(machine, sample->address, TS_WORD_BYTES)) {
        return TS_CSV_FAIL(csv, ADDRESS, error, "0x%x is not within memory, which is 0x%x to 0x%x",
                           sample->address, ts_memory_start(machine), ts_memory_end(machine));
    }
    return true;
}

static void sort_by_phase(ts_arena *arena, ts_sample *samples, uint32_t count) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_sample *listed = TS_COPY(scratch, ts_sample, samples, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){samples[i].phase, i};
    }
    ts_sort_keyed(scratch, order, count);
    for (uint32_t i = 0; i < count; i++) {
        samples[i] = listed[order[i].index];
    }
    ts_arena_free(scratch);
}

bool ts_samples_read_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                           ts_samples *samples, ts_error *error) {
    ts_csv *csv = NULL;
    if (!ts_csv_open_input(arena, input, columns, TS_COUNT(columns), &csv, error)) {
        return false;
    }
    TS_VECTOR(ts_sample) items = {0};
    bool in_order = true;
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        ts_sample *sample = TS_PUSH(arena, &items);
        if (!read_sample(machine, csv, sample, error)) {
            return false;
        }
        in_order &= items.count == 1 || sample[-1].phase <= sample->phase;
    }
    if (next == TS_NEXT_ERROR) {
        return false;
    }
    if (items.count == 0) {
        return TS_FAIL(error, "%s: there are no samples under the header", ts_csv_name(csv));
    }
    if (!in_order) {
        sort_by_phase(arena, items.items, items.count);
    }
    *samples = (ts_samples){ts_csv_name(csv), items.count, items.items};
    return true;
}

bool ts_samples_read(ts_arena *arena, const ts_machine *machine, const char *path,
                     ts_samples *samples, ts_error *error) {
    ts_input *input = NULL;
    return ts_input_open(arena, path, &input, error) &&
           ts_samples_read_input(arena, machine, input, samples, error);
}

void ts_samples_write_header(ts_output *output) {
    ts_csv_put_header(&(ts_csv_writer){.output = output}, "phase,iteration,tile,address,value");
}

void ts_samples_write(ts_output *output, const ts_samples *samples) {
    ts_csv_writer csv = {.output = output};
    for (uint32_t i = 0; i < samples->count; i++) {
        const ts_sample *sample = &samples->items[i];
        ts_csv_put_number(&csv, sample->phase);
        ts_csv_put_number(&csv, sample->iteration);
        if (sample->tile == TS_HOST) {
            ts_csv_put_text(&csv, TS_HOST_NAME);
        } else {
            ts_csv_put_number(&csv, sample->tile);
        }
        ts_csv_put_number(&csv, sample->address);
        ts_csv_put_number(&csv, sample->value);
        ts_csv_end_row(&csv);
    }
}
