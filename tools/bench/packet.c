// Packet networks against BookSim2: its packets, its curves and its speed. Then real captures, and
// memory on a large mesh.
#include "tools/bench/baseline.h"

#include <math.h>
#include <string.h>

static const char *reference(bench_context *bench, const char *name) {
    return bench_reference(bench, "../noc/packet/", name);
}

static const char *kept(bench_context *bench, const ts_csv *csv, uint32_t column) {
    return ts_format(bench->arena, "%s", ts_csv_text(csv, column));
}

// The packets of one list that are missing from --events, or have other cycles than BookSim2's.
static uint32_t wrong_packets(bench_context *bench, const char *list, const char *machine,
                              uint32_t count) {
    static const ts_csv_column ours[] = {{"sent", true}, {"arrived", true}, {"transfer", true}};
    static const ts_csv_column theirs[] = {{"expected_sent", true}, {"expected_arrived", true}};
    const char *events = bench_scratch(bench, "events.csv");
    bench_command(bench, BENCH_TILESIM("replay", list, "--machine", machine, "--events", events));
    double *cycles = TS_NEW(bench->arena, double, 2 * (size_t)count);
    for (ts_csv *csv = bench_table(bench, events, ours, TS_COUNT(ours)); bench_next(csv);) {
        size_t transfer = (size_t)fmin(bench_cell(csv, 2), count - 1);
        cycles[2 * transfer] = bench_cell(csv, 0);
        cycles[2 * transfer + 1] = bench_cell(csv, 1);
    }
    uint32_t right = 0;
    ts_csv *csv = bench_table(bench, list, theirs, TS_COUNT(theirs));
    for (size_t i = 0; i < count && bench_next(csv); i++) {
        right += cycles[2 * i] == bench_cell(csv, 0) && cycles[2 * i + 1] == bench_cell(csv, 1);
    }
    return count - right;
}

static void check_vectors(bench_context *bench) {
    static const ts_csv_column columns[] = {{"file", true}, {"machine", true}, {"packets", true}};
    double packets = 0;
    double wrong = 0;
    ts_csv *csv = bench_table(bench, reference(bench, "vectors.csv"), columns, TS_COUNT(columns));
    while (bench_next(csv)) {
        const char *list = ts_format(bench->arena, "vectors/%s", ts_csv_text(csv, 0));
        packets += bench_cell(csv, 2);
        wrong += wrong_packets(bench, reference(bench, list), kept(bench, csv, 1),
                               (uint32_t)bench_cell(csv, 2));
    }
    bench_figure("packets compared with BookSim2's", packets, "", BENCH_NO_TARGET);
    bench_figure("packets with another cycle", wrong, "", BENCH_AT_MOST(0));
}

enum {
    MACHINE,
    PATTERN,
    FLITS,
    RATE,
    KIND, // the rest are those of curves.csv
    LATENCY,
    ACCEPTED,
    CYCLES = KIND, // and of speed.csv
    YARDSTICKS,
};

#define CURVE(bench, csv, ...)                                                            \
    BENCH_TILESIM("curve", "--machine", kept(bench, csv, MACHINE), "--pattern",           \
                  kept(bench, csv, PATTERN), "--flits", kept(bench, csv, FLITS), "--csv", \
                  __VA_ARGS__)

// The rate before the first that is saturated.
static double saturation_in(bench_context *bench, const char *path) {
    static const ts_csv_column columns[] = {{"rate", true}, {"saturated", true}};
    double rate = 0;
    ts_csv *csv = bench_table(bench, path, columns, TS_COUNT(columns));
    while (bench_next(csv) && bench_cell(csv, 1) == 0) {
        rate = bench_cell(csv, 0);
    }
    return rate;
}

static double percent_off(double ours, double theirs) {
    return 100 * fabs(ours / theirs - 1);
}

// A curve's points come before its saturation, so their errors wait until it is known which count.
static void check_curves(bench_context *bench) {
    static const ts_csv_column columns[] = {
        {"machine", true}, {"pattern", true},  {"flits", true},   {"rate", true},
        {"kind", true},    {"latency", false}, {"accepted", true}};
    typedef struct {
        double rate, error;
    } point;
    TS_VECTOR(point) points = {0};
    double latency = 0;
    double saturation = 0;
    double overload = 0;
    ts_csv *csv = bench_table(bench, reference(bench, "curves.csv"), columns, TS_COUNT(columns));
    while (bench_next(csv)) {
        double rate = bench_cell(csv, RATE);
        if (strcmp(ts_csv_text(csv, KIND), "curve") == 0) {
            const char *out =
                bench_command(bench, CURVE(bench, csv, "--rates", kept(bench, csv, RATE))).out;
            *TS_PUSH(bench->arena, &points) =
                (point){rate, percent_off(bench_column_sum(bench, out, "latency"),
                                          bench_cell(csv, LATENCY))};
        } else if (strcmp(ts_csv_text(csv, KIND), "saturation") == 0) {
            const char *out = bench_command(bench, CURVE(bench, csv, "--seed", "1")).out;
            saturation =
                fmax(saturation, fabs(round(1000 * (saturation_in(bench, out) - rate))) / 1000);
            for (; points.count > 0; points.count--) {
                const point *last = &points.items[points.count - 1];
                latency = fmax(latency, last->rate <= 0.9 * rate ? last->error : 0);
            }
        } else {
            const char *out =
                bench_command(bench, CURVE(bench, csv, "--rates", "1", "--cycles", "3000")).out;
            overload = fmax(overload, percent_off(bench_column_sum(bench, out, "accepted"),
                                                  bench_cell(csv, ACCEPTED)));
        }
    }
    bench_figure("latency up to 90% of saturation: worst difference", latency, "%",
                 BENCH_AT_MOST(5));
    bench_figure("saturation: worst difference", saturation, "", BENCH_AT_MOST(0.015));
    bench_figure("accepted under overload: worst difference", overload, "%", BENCH_AT_MOST(4));
}

static void check_speed(bench_context *bench) {
    static const ts_csv_column columns[] = {{"machine", true}, {"pattern", true},
                                            {"flits", true},   {"rate", true},
                                            {"cycles", true},  {"yardsticks", true}};
    mean_ratio mean = {0};
    ts_csv *csv = bench_table(bench, reference(bench, "speed.csv"), columns, TS_COUNT(columns));
    while (bench_next(csv)) {
        bench_usage usage = bench_command_median(
            bench, CURVE(bench, csv, "--rates", kept(bench, csv, RATE), "--warmup", "0", "--cycles",
                         kept(bench, csv, CYCLES), "--threads", "1"));
        double theirs = bench_cell(csv, YARDSTICKS) * bench_yardstick_ms(bench);
        mean_ratio_add(&mean, theirs, usage.wall_ms);
        bench_figure(ts_format(bench->arena, "%s, %g flits at %g: faster than BookSim2",
                               ts_csv_text(csv, MACHINE), bench_cell(csv, FLITS),
                               bench_cell(csv, RATE)),
                     theirs / usage.wall_ms, "x", BENCH_AT_LEAST(10));
    }
    bench_figure("faster than BookSim2, geometric mean", mean_ratio_value(mean), "x",
                 BENCH_AT_LEAST(20));
}

// The command fails unless every phase passes.
static void replay_captures(bench_context *bench) {
    static const char *const cases[][2] = {
        {"mlp-64", "packet-mesh:8x8"},
        {"mlp-repeat27-64", "packet-mesh:8x8"},
        {"attention-64", "packet-mesh:8x8"},
        {"broadcast-64", "packet-mesh:8x8"},
        {"mlp-repeat12-256", "packet-mesh:16x16"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        bench_usage usage = bench_command(
            bench, BENCH_TILESIM("replay", bench_reference(bench, cases[i][0], ".json.zst"),
                                 "--machine", cases[i][1], "--threads", "1", "--csv"));
        bench_time(bench, ts_format(bench->arena, "%s passes on %s", cases[i][0], cases[i][1]),
                   usage.wall_ms, BENCH_NO_TARGET);
    }
}

// The links across this mesh's middle are full at 0.0625, so 0.05 is at least 80% of saturation.
static double large_mesh_mb(bench_context *bench, const char *cycles) {
    return bench_command(bench,
                         BENCH_TILESIM("curve", "--machine", "packet-mesh:64x64", "--flits", "5",
                                       "--rates", "0.05", "--warmup", "1000", "--cycles", cycles))
        .peak_mb;
}

static void run(bench_context *bench) {
    check_vectors(bench);
    check_curves(bench);
    check_speed(bench);
    replay_captures(bench);
    double brief = large_mesh_mb(bench, "1000");
    double longer = large_mesh_mb(bench, "7000");
    bench_figure("64x64 at 80% of saturation: peak memory", longer, "MB", BENCH_AT_MOST(200));
    bench_figure("the same, over that of a quarter of the cycles", longer / brief, "x",
                 BENCH_AT_MOST(1.1));
}

const bench_case bench_packet = {"packet", "packet networks against BookSim2", true, run};
