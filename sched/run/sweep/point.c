#include "sched/run/sweep/point.h"

#include "sched/policy.h"

#include <inttypes.h>
#include <string.h>

static uint32_t rank_among(const char *const *names, size_t count, const char *name) {
    uint32_t rank = 0;
    while (rank < count && strcmp(names[rank], name) != 0) {
        rank++;
    }
    return rank;
}

static uint32_t standard_rank(const char *name) {
    uint32_t rank = 0;
    while (rank < TS_STANDARD_POLICIES && strcmp(ts_standard_policy(rank), name) != 0) {
        rank++;
    }
    return rank;
}

// The plainest first, since the first of equal points stands for them all.
static uint64_t rank_of(const ts_sweep_point *point) {
    static const char *const widths[] = {"ordinary", "paired", "captured"};
    static const char *const families[] = {"priority", "stream", "balanced",
                                           "packet",   "best",   "plugin"};
    uint32_t family = rank_among(families, TS_COUNT(families), point->family);
    return rank_among(widths, TS_COUNT(widths), point->widths) << 16 | family << 8 |
           (family == 0 ? standard_rank(point->configuration) : 0);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

// The shorter first, which puts stream-64 before stream-128.
static int compare_names(const char *a, const char *b) {
    int order = compare_numbers(strlen(a), strlen(b));
    return order != 0 ? order : strcmp(a, b);
}

int ts_point_order(const ts_sweep_point *a, const ts_sweep_point *b) {
    int order = compare_numbers(a->phase, b->phase);
    order = order != 0 ? order : compare_numbers(rank_of(a), rank_of(b));
    order = order != 0 ? order : compare_names(a->configuration, b->configuration);
    return order != 0 ? order : compare_names(a->settings, b->settings);
}

bool ts_point_is_faster(const ts_sweep_point *a, const ts_sweep_point *b) {
    if (a->status == TS_FAILED || b == NULL) {
        return a->status != TS_FAILED;
    }
    int order = compare_numbers(a->cycles, b->cycles);
    order = order != 0 ? order : compare_numbers(a->maximum_row_bytes, b->maximum_row_bytes);
    order = order != 0 ? order : compare_numbers(a->total_row_bytes, b->total_row_bytes);
    return (order != 0 ? order : ts_point_order(a, b)) < 0;
}

const char *ts_point_name(ts_arena *arena, const ts_sweep_point *point) {
    return ts_format(arena, "phase %" PRIu64 ", %s%s%s at %s widths", point->phase,
                     point->configuration, *point->settings ? " " : "", point->settings,
                     point->widths);
}
