// Finds room for labels beside their points, so that none covers another.
#ifndef TS_VIZ_REPORT_LABELS_H
#define TS_VIZ_REPORT_LABELS_H

#include "sim/base/vector.h"

typedef struct {
    double left, top, right, bottom;
} ts_box;

typedef struct {
    double x, y;
} ts_spot;

typedef struct {
    ts_box box;
    double cost; // of covering it; INFINITY forbids that
} ts_obstacle;

typedef struct {
    ts_spot anchor;
    double width, height;
    // Set by ts_labels_place:
    bool placed;
    bool has_leader; // it is too far from its point to go without a line
    ts_box box;
    ts_spot leader_end;
} ts_label;

// Earlier labels choose first. One that finds no room in `area` stays unplaced.
void ts_labels_place(ts_label *labels, uint32_t count, ts_box area, const ts_obstacle *obstacles,
                     uint32_t obstacle_count);

static inline bool ts_boxes_overlap(ts_box a, ts_box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline ts_box ts_box_around(ts_spot centre, double radius) {
    return (ts_box){centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius};
}

#endif
