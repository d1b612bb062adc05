// Synthetic traffic: how much each tile sends, and to whom.
#ifndef TOOLS_CURVE_PATTERN_H
#define TOOLS_CURVE_PATTERN_H

#include "sim/base/random.h"
#include "sim/capture/reader.h"

// X(NAME, name)
#define CURVE_PATTERNS(X) \
    X(UNIFORM, "uniform") \
    X(TRANSPOSE, "transpose") X(BITCOMP, "bitcomp") X(TORNADO, "tornado") X(HOTSPOT, "hotspot")

typedef enum {
#define X(upper, name) CURVE_##upper,
    CURVE_PATTERNS(X)
#undef X
    CURVE_MATRIX,
} curve_pattern_kind;

typedef struct {
    uint32_t tile;
    double up_to; // the share of its sender's traffic that goes to it, or to those before it
} curve_share;

typedef struct {
    curve_pattern_kind kind;
    ts_grid grid;
    uint32_t hot_tile;
    double hot_share; // of all packets; the others are uniform
    // Only a matrix has these. Tile t's shares start at first_share[t].
    const double *weights; // by tile: how much it sends, with a mean of 1
    const uint32_t *first_share;
    const curve_share *shares;
} curve_pattern;

// NULL after the last.
const char *curve_pattern_name(uint32_t index);

// Takes a pattern's name, or the path of a traffic matrix or list. The hot spot is left to the
// caller.
bool curve_pattern_open(ts_arena *arena, const ts_machine *machine, const char *name,
                        curve_pattern *pattern, ts_error *error);

uint32_t curve_destination(const curve_pattern *pattern, uint32_t source, ts_random *random);

// From 0 up to 1.
static inline double curve_fraction(ts_random *random) {
    return (double)(ts_random_next(random) >> 11) * 0x1p-53;
}

#endif
