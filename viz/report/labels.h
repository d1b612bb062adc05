// Finds room for labels beside their points, so that none covers another.
#ifndef TS_VIZ_REPORT_LABELS_H
#define TS_VIZ_REPORT_LABELS_H

#include "viz/draw/shapes.h"

typedef struct {
    ts_rect rect;
    double cost; // of covering it, as a distance; INFINITY forbids that
} ts_label_obstacle;

typedef struct {
    const char *text;
    const char *detail; // a second line, or NULL
    ts_point anchor;
    ts_rect rect; // its size is given, and its place is found
    bool placed;
    bool has_leader; // it is too far from its point to go without a line
    ts_point leader_end;
} ts_label;

// Earlier labels choose first. One that finds no room in `area` stays unplaced.
void ts_labels_place(ts_label *labels, uint32_t count, ts_rect area,
                     const ts_label_obstacle *obstacles, uint32_t obstacle_count);

static inline ts_rect ts_square_around(ts_point centre, double radius) {
    return (ts_rect){centre.x - radius, centre.y - radius, 2 * radius, 2 * radius};
}

#endif
