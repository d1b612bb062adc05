// Shapes of traffic that invite quadratic work. Each is scheduled and replayed at a quarter of its
// size and at its full size: linear work grows 4 times, and quadratic work 16 times.
#include "tools/bench/bench.h"

#include "sim/capture/builder.h"
#include "sim/capture/writer.h"

enum {
    SOURCE = 0x60000,
    DESTINATION = 0x80000,
    OTHERS = TS_MAX_TILES - 1,
    READ_WORDS = 1000,
    MOST_GROWTH = 8,
};

static void add_fan_in(ts_phase_builder *builder, uint32_t transfers) {
    for (uint32_t i = 0; i < transfers; i++) {
        ts_phase_add_unicast(builder, 1 + i % OTHERS, SOURCE + TS_WORD_BYTES * (i / OTHERS), 1, 0,
                             DESTINATION + TS_WORD_BYTES * i);
    }
}

// One word goes round and round the chip.
static void add_chain(ts_phase_builder *builder, uint32_t transfers) {
    for (uint32_t i = 0; i < transfers; i++) {
        ts_phase_add_unicast(builder, i % TS_MAX_TILES, SOURCE + TS_WORD_BYTES * (i / TS_MAX_TILES),
                             1, (i + 1) % TS_MAX_TILES,
                             SOURCE + TS_WORD_BYTES * ((i + 1) / TS_MAX_TILES));
    }
}

// A buffer is filled, read through a sliding window, and overwritten.
static void add_overlapping_reads(ts_phase_builder *builder, uint32_t reads) {
    ts_phase_add_unicast(builder, 1, SOURCE, reads + READ_WORDS, 0, SOURCE);
    for (uint32_t i = 0; i < reads; i++) {
        ts_phase_add_unicast(builder, 0, SOURCE + TS_WORD_BYTES * i, READ_WORDS, 1 + i % OTHERS,
                             DESTINATION + TS_WORD_BYTES * READ_WORDS * (i / OTHERS));
    }
    ts_phase_add_unicast(builder, 2, SOURCE, reads + READ_WORDS, 0, SOURCE);
}

// Each tile has two sources that move apart, so one of them needs a patch.
static void add_iterations(ts_phase_builder *builder, uint32_t iterations) {
    for (uint32_t i = 0; i < 2 * TS_MAX_TILES / 4; i++) {
        uint32_t stride = TS_WORD_BYTES << i % 2;
        ts_phase_add_unicast(builder, i / 2, SOURCE, READ_WORDS, i / 2 + 1,
                             DESTINATION + TS_WORD_BYTES * READ_WORDS * (i % 2));
        for (uint32_t iteration = 1; iteration < iterations; iteration++) {
            ts_phase_add_source_address(builder, SOURCE + stride * iteration);
        }
    }
}

typedef struct {
    const char *name;
    uint32_t size;
    void (*add)(ts_phase_builder *builder, uint32_t size);
} shape;

static const char *write_shape(bench_context *bench, void (*add)(ts_phase_builder *, uint32_t),
                               uint32_t size) {
    const char *path = bench_scratch(bench, "shape.json");
    ts_arena *arena = ts_arena_child(bench->arena);
    ts_phase_builder builder = ts_phase_begin(arena, 0, TS_MAX_TILES);
    add(&builder, size);
    ts_phase phase = ts_phase_end(&builder);
    ts_capture_writer *writer = NULL;
    ts_error error;
    BENCH_TRY(ts_capture_create(arena, path, TS_FILE_JSON, &writer, &error) &&
                  ts_capture_write(writer, &phase, &error) && ts_capture_commit(writer, &error),
              error);
    ts_arena_free(arena);
    return path;
}

static void report(bench_context *bench, const char *name, double quarter_ms, double full_ms) {
    bench_time(bench, name, full_ms, BENCH_NO_TARGET);
    bench_figure("  over a quarter of that size", full_ms / quarter_ms, "times",
                 BENCH_AT_MOST(MOST_GROWTH));
}

static double time_shape(bench_context *bench, const shape *traffic, uint32_t size) {
    const char *capture = write_shape(bench, traffic->add, size);
    return bench_command_median(bench, BENCH_TILESIM("replay", capture, "--threads", "1", "--csv"))
        .cpu_ms;
}

static double time_delay(bench_context *bench, uint32_t cycles) {
    const char *capture = write_shape(bench, add_fan_in, 1);
    const char *timing = bench_scratch(bench, "timing.csv");
    ts_output *output = NULL;
    ts_error error;
    BENCH_TRY(ts_output_open(bench->arena, timing, &output, &error), error);
    ts_output_printf(output, "phase,transfer,start\n0,0,%u\n", cycles);
    BENCH_TRY(ts_output_commit(output, &error), error);
    return bench_command_median(bench,
                                BENCH_TILESIM("replay", capture, "--schedule", timing, "--csv"))
        .cpu_ms;
}

static void run(bench_context *bench) {
    static const shape shapes[] = {
        {"one tile receives 16 times from every other", 16 * OTHERS, add_fan_in},
        {"a chain of 100,000 dependent transfers", 100000, add_chain},
        {"16,000 overlapping reads between two writes", 16000, add_overlapping_reads},
        {"4,096 iterations, with patches on 368 tiles", 4096, add_iterations},
    };
    for (const shape *traffic = shapes; traffic < shapes + TS_COUNT(shapes); traffic++) {
        double quarter_ms = time_shape(bench, traffic, traffic->size / 4);
        report(bench, traffic->name, quarter_ms, time_shape(bench, traffic, traffic->size));
    }
    double quarter_ms = time_delay(bench, 250000000);
    report(bench, "rows that wait a billion cycles", quarter_ms, time_delay(bench, 1000000000));
}

const bench_case bench_quadratics = {
    "quadratics", "shapes that invite quadratic work, in processor time", false, run};
