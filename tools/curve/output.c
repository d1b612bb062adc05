#include "tools/curve/output.h"

#include "sim/base/sort.h"
#include "sim/io/csv.h"
#include "tools/cli/text_table.h"
#include "viz/plot/plot.h"

#include <math.h>

// Whether all its figures are known.
static bool is_whole(const curve_point *point) {
    return !point->cut_short && point->packets > 0;
}

// At least three, and enough to tell the rate from others.
static int decimals_of(double rate) {
    int decimals = 3;
    for (double scaled = rate * 1000; decimals < 12 && fabs(scaled - round(scaled)) > scaled * 1e-9;
         scaled *= 10) { // NOLINT(clang-analyzer-security.FloatLoopCounter): `decimals` counts
        decimals++;
    }
    return decimals;
}

static void add_line(cli_table *table, const curve_point *point) {
    cli_cell(table, "%.*f", decimals_of(point->rate), point->rate);
    cli_cell(table, "%.4f", point->accepted);
    if (is_whole(point)) {
        cli_cell(table, "%.1f", point->latency);
        cli_cell(table, "%.1f", point->queueing);
        cli_cell(table, "%.1f", point->unloaded);
        cli_cell(table, "%.1f", point->contention);
        for (uint32_t i = 0; i < CURVE_PERCENTILES; i++) {
            cli_number_cell(table, point->percentiles[i]);
        }
        cli_number_cell(table, point->slowest);
    } else {
        cli_cell(table, "%s",
                 point->cut_short ? ts_format(table->arena, ">%.0f", point->latency) : "");
        for (uint32_t i = 0; i < CURVE_PERCENTILES + 4; i++) {
            cli_cell(table, "%s", "");
        }
    }
    cli_cell(table, "%s",
             point->deadlock    ? "deadlock"
             : point->cut_short ? "saturated, so stopped early"
             : point->saturated ? "saturated"
             : point->packets   ? ""
                                : "no packet in the window");
}

void curve_print(ts_arena *arena, const curve_result *result) {
    static const cli_column columns[] = {
        {.heading = "rate"},
        {.heading = "accepted"},
        {.heading = "latency"},
        {.heading = "queueing"},
        {.heading = "hops"},
        {.heading = "contention"},
        {.heading = "p50"},
        {.heading = "p90"},
        {.heading = "p99"},
        {.heading = "max"},
        {.heading = "", .left = true},
    };
    cli_table table = cli_table_new(arena, "", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < result->points.count; i++) {
        add_line(&table, &result->points.items[i]);
    }
    printf("%s\n%s\n\n", result->title, result->method);
    cli_table_print(&table, stdout);
    printf("\nRates are flits per tile and cycle. Latencies are cycles from a packet's creation to "
           "its tail's arrival.\n");
    if (result->saturation > 0) {
        printf("Saturation: %.3f, the highest rate with under %d times the empty latency.\n",
               result->saturation, CURVE_SATURATION);
    } else if (result->saturation == 0) {
        printf("Even a rate of %g saturates it; give lower ones with --rates.\n", CURVE_RATE_STEP);
    }
}

static void put_if(ts_csv_writer *csv, bool known, double value, int decimals) {
    if (known) {
        ts_csv_put_real(csv, value, decimals);
    } else {
        ts_csv_put_empty(csv);
    }
}

bool curve_print_csv(ts_arena *arena, const curve_result *result, ts_error *error) {
    ts_csv_writer csv = {0};
    if (!ts_output_open(arena, "-", &csv.output, error)) {
        return false;
    }
    ts_csv_put_header(&csv, "rate,latency,accepted,p50,p90,p99,max,saturated,stopped_early,"
                            "queueing,hops,contention,packets");
    const curve_points *points = &result->points;
    for (const curve_point *point = points->items; point < points->items + points->count; point++) {
        ts_csv_put_real(&csv, point->rate, decimals_of(point->rate));
        put_if(&csv, point->packets || point->cut_short, point->latency, 4);
        ts_csv_put_real(&csv, point->accepted, 6);
        for (uint32_t i = 0; i < CURVE_PERCENTILES; i++) {
            put_if(&csv, is_whole(point), point->percentiles[i], 0);
        }
        put_if(&csv, is_whole(point), point->slowest, 0);
        ts_csv_put_number(&csv, point->saturated);
        ts_csv_put_number(&csv, point->cut_short);
        put_if(&csv, is_whole(point), point->queueing, 4);
        put_if(&csv, is_whole(point), point->unloaded, 4);
        put_if(&csv, is_whole(point), point->contention, 4);
        ts_csv_put_number(&csv, point->packets);
        ts_csv_end_row(&csv);
    }
    return ts_output_commit(csv.output, error);
}

enum {
    MEAN,
    MEDIAN,
    TAIL,
    ACCEPTED,
    SATURATED,
    SERIES,
};

bool curve_draw(ts_arena *arena, const curve_result *result, const char *path, ts_error *error) {
    ts_series series[SERIES] = {
        [MEAN] = {.name = "mean", .colour = TS_BLUE, .joined = true},
        [MEDIAN] = {.name = "median",
                    .colour = TS_GREEN,
                    .joined = true,
                    .marker = TS_MARKER_DIAMOND},
        [TAIL] = {.name = "99th percentile",
                  .colour = TS_ORANGE,
                  .joined = true,
                  .marker = TS_MARKER_SQUARE},
        [ACCEPTED] = {.name = "accepted", .colour = TS_BLUE, .joined = true},
        [SATURATED] = {.name = "saturated", .colour = TS_VERMILLION, .marker = TS_MARKER_SQUARE},
    };
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, result->points.count);
    for (uint32_t i = 0; i < result->points.count; i++) {
        order[i] = (ts_keyed){(uint64_t)(result->points.items[i].rate * 1e12), i};
    }
    ts_sort_keyed(arena, order, result->points.count);
    double top = 0; // far past saturation, latencies would flatten the rest
    for (uint32_t i = 0; i < result->points.count; i++) {
        const curve_point *point = &result->points.items[order[i].index];
        if (is_whole(point)) {
            *TS_PUSH(arena, &series[MEAN].points) = (ts_point){point->rate, point->latency};
            *TS_PUSH(arena, &series[MEDIAN].points) =
                (ts_point){point->rate, point->percentiles[0]};
            *TS_PUSH(arena, &series[TAIL].points) =
                (ts_point){point->rate, point->percentiles[CURVE_PERCENTILES - 1]};
            double highest = fmax(point->latency, point->percentiles[CURVE_PERCENTILES - 1]);
            top = fmax(top, fmin(1.1 * highest, 2 * CURVE_SATURATION * point->unloaded));
            top = i == 0 ? fmax(top, 1.1 * point->latency) : top;
        }
        *TS_PUSH(arena, &series[ACCEPTED].points) = (ts_point){point->rate, point->accepted};
        if (point->saturated) {
            *TS_PUSH(arena, &series[SATURATED].points) = (ts_point){point->rate, point->accepted};
        }
    }
    static const char offered[] = "offered load (flits per tile and cycle)";
    const char *knee =
        result->saturation > 0 ? ts_format(arena, "saturation %.3f", result->saturation) : NULL;
    ts_plot plots[] = {
        {.x_label = offered,
         .y_label = "latency (cycles)",
         .y_most = top,
         .series = series,
         .series_count = ACCEPTED,
         .mark = result->saturation,
         .mark_name = knee},
        {.x_label = offered,
         .y_label = "accepted load (flits per tile and cycle)",
         .series = &series[ACCEPTED],
         .series_count = SERIES - ACCEPTED,
         .mark = result->saturation,
         .mark_name = knee,
         .diagonal_name = "all that is offered"},
    };
    return ts_write_plots(arena, path, result->title, result->method, plots, TS_COUNT(plots),
                          error);
}
