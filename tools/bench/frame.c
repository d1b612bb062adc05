// Frames of the viewer. Each is drawn from nothing, as while the view is being zoomed or dragged.
#include "sched/run/driver.h"
#include "sim/machine/spec.h"
#include "tools/bench/bench.h"
#include "viz/draw/canvas.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/painter.h"

#include <time.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    PHASE = 1,
    TARGET_MS = 16,
};

typedef struct {
    bench_context *bench;
    ts_view view;
    ts_painter *painter;
    cairo_surface_t *screen;
} studio;

typedef struct {
    double ms, cycles, tiles;
} zoom_time;

// Drawing takes one thread and never waits, so processor time is its time on a quiet machine.
static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_frames(studio *s) {
    uint32_t count = TS_MAX(s->bench->runs, 3);
    double *times = TS_NEW(s->bench->arena, double, count);
    for (uint32_t i = 0; i < count; i++) {
        double start = processor_ms();
        s->view.revision++;
        cairo_t *cr = ts_context_create(s->screen);
        ts_paint(s->painter, &s->view, cr);
        cairo_destroy(cr);
        cairo_surface_flush(s->screen);
        times[i] = processor_ms() - start;
    }
    return bench_median(times, count);
}

// Returns false once the axis zooms no further.
static bool zoom_in(ts_axis *axis, double factor) {
    double before = axis->span;
    ts_axis_zoom(axis, factor, axis->origin + axis->length / 2);
    return axis->span < before;
}

// Every pair of zooms, each axis from the whole to its closest.
static zoom_time slowest_zoom(studio *s) {
    zoom_time slowest = {0};
    ts_view_fit(&s->view);
    do {
        ts_axis_fit(&s->view.cycles);
        do {
            double ms = time_frames(s);
            if (ms > slowest.ms) {
                slowest = (zoom_time){ms, s->view.cycles.span, s->view.places.span};
            }
        } while (zoom_in(&s->view.cycles, 2.5));
        zoom_in(&s->view.links[0], 2);
    } while (zoom_in(&s->view.places, 2));
    return slowest;
}

static void report_slowest(studio *s, const char *what) {
    zoom_time slowest = slowest_zoom(s);
    bench_figure(ts_format(s->bench->arena, "slowest zoom%s (%.0f tiles, %.0f cycles)", what,
                           slowest.tiles, slowest.cycles),
                 slowest.ms, "ms", BENCH_AT_MOST(TARGET_MS));
}

static const ts_indexed_trace *make_indexed(bench_context *bench, const ts_machine *machine,
                                            const ts_phase *phase, const char *name) {
    ts_error error;
    ts_policy policy;
    ts_result *result = TS_NEW(bench->arena, ts_result, 1);
    ts_indexed_trace *indexed = TS_NEW(bench->arena, ts_indexed_trace, 1);
    BENCH_TRY(ts_policy_find(bench->arena, name, &policy, &error), error);
    BENCH_TRY(ts_run_phase(bench->arena, machine, phase, &(ts_recipe){.policy = &policy}, NULL,
                           result, &error),
              error);
    ts_shown_schedule schedule = {.name = name,
                                  .machine = machine,
                                  .phase = phase,
                                  .rows = &result->schedule.rows,
                                  .verdict = result->verdict,
                                  .lower_bound = result->bound.cycles};
    BENCH_TRY(ts_indexed_trace_build(bench->arena, &schedule, 0, indexed, &error), error);
    return indexed;
}

// With a cursor for the map, and a packet followed.
static void time_network(studio *s, const char *capture_name, uint32_t phase, const char *spec) {
    bench_context *bench = s->bench;
    ts_machine *machine = TS_NEW(bench->arena, ts_machine, 1);
    ts_error error;
    BENCH_TRY(ts_machine_parse(bench->arena, spec, machine, &error), error);
    ts_capture capture = bench_load(bench, bench->arena, capture_name);
    const ts_indexed_trace *indexed =
        make_indexed(bench, machine, &capture.phases[phase], "automatic");
    s->view.chain = false;
    ts_view_set_panes(&s->view, &indexed, 1, false);
    ts_view_set_cursor(&s->view, ts_view_end(&s->view) / 2.0);
    if (indexed->trace->network->packet_count > 0) {
        BENCH_TRY(ts_view_go_to_packet(&s->view, TS_NONE, &error), error);
    }
    report_slowest(s, ts_format(bench->arena, " on %s", spec));
}

static void run(bench_context *bench) {
    ts_capture capture = bench_load(bench, bench->arena, "gemm-1472");
    if (capture.phase_count <= PHASE) {
        bench_fail("gemm-1472 has no phase %d", PHASE);
    }
    const ts_phase *phase = &capture.phases[PHASE];
    const ts_indexed_trace *panes[] = {make_indexed(bench, bench->machine, phase, "automatic"),
                                       make_indexed(bench, bench->machine, phase, "balanced-1024")};
    studio *s = TS_NEW(bench->arena, studio, 1);
    s->bench = bench;
    s->painter = ts_painter_new(bench->arena);
    s->screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    ts_view_init(&s->view, bench->arena, "gemm-1472", true);
    ts_view_resize(&s->view, WIDTH, HEIGHT);
    ts_view_set_panes(&s->view, panes, 1, false);
    s->view.has_pointer = true;
    s->view.pointer = (ts_point){WIDTH / 3.0, HEIGHT / 2.0};

    bench_figure("whole phase", time_frames(s), "ms", BENCH_AT_MOST(TARGET_MS));
    report_slowest(s, "");

    ts_error error;
    s->view.chain = true;
    BENCH_TRY(ts_view_go_to_transfer(&s->view, phase->transfer_count / 2, &error), error);
    report_slowest(s, ", chain and selection");

    ts_view_set_panes(&s->view, panes, 2, false);
    report_slowest(s, ", with --against too");

    time_network(s, "attention-64", 8, "tdm-torus:8x8");
    time_network(s, "mlp-repeat12-256", 0, "packet-mesh:16x16");
    time_network(s, "gemm-1472", PHASE, "tdm-torus:46x32");
    time_network(s, "gemm-1472", PHASE, "ipu21,chips=4,tiles_per_chip=368");
    cairo_surface_destroy(s->screen);
}

const bench_case bench_frame = {
    .name = "frame",
    .summary =
        "a 1920x1080 frame of the viewer at every zoom, on gemm-1472 phase 1 and on networks",
    .needs_captures = true,
    .run = run,
};
