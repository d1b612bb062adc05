// A curve as a table, as CSV and as a picture.
#ifndef TOOLS_CURVE_OUTPUT_H
#define TOOLS_CURVE_OUTPUT_H

#include "tools/curve/sweep.h"

typedef struct {
    const char *title; // the machine and the traffic
    const char *method;
    curve_points points;
    double saturation; // negative if it was not searched for
} curve_result;

void curve_print(ts_arena *arena, const curve_result *result);
bool curve_print_csv(ts_arena *arena, const curve_result *result, ts_error *error);
bool curve_draw(ts_arena *arena, const curve_result *result, const char *path, ts_error *error);

#endif
