#include "viz/report/labels.h"

#include <math.h>

enum {
    DIRECTIONS = 16
};

// From a point to the nearest edge of its label. Only the first needs no leader.
static const double distances[] = {9, 20, 32, 46, 62, 82, 106};
static const double spacing = 1.5;      // between labels
static const double crossing_cost = 40; // in the units of distance
static const double ambiguity_cost = 30;

typedef struct {
    const ts_label *labels;
    uint32_t count;
    ts_box area;
    const ts_obstacle *obstacles;
    uint32_t obstacle_count;
} scene;

static ts_box grown(ts_box box, double by) {
    return (ts_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static bool holds(ts_box box, ts_spot spot) {
    return spot.x >= box.left && spot.x <= box.right && spot.y >= box.top && spot.y <= box.bottom;
}

// Positive on one side of the line from a to b, and negative on the other.
static double side(ts_spot a, ts_spot b, ts_spot spot) {
    return (b.x - a.x) * (spot.y - a.y) - (b.y - a.y) * (spot.x - a.x);
}

static bool lines_cross(ts_spot a, ts_spot b, ts_spot c, ts_spot d) {
    return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

static bool leader_meets(const ts_label *label, ts_box box) {
    ts_spot a = label->anchor;
    ts_spot b = label->leader_end;
    return label->has_leader &&
           (holds(box, b) ||
            lines_cross(a, b, (ts_spot){box.left, box.top}, (ts_spot){box.right, box.bottom}) ||
            lines_cross(a, b, (ts_spot){box.left, box.bottom}, (ts_spot){box.right, box.top}));
}

// The label, moved out along a direction and turned so that its nearest edge faces the point.
static ts_label moved(ts_label label, uint32_t ring, uint32_t direction) {
    double angle = 2 * M_PI * direction / DIRECTIONS;
    double dx = cos(angle);
    double dy = -sin(angle);
    ts_spot end = {label.anchor.x + distances[ring] * dx, label.anchor.y + distances[ring] * dy};
    double left = end.x + label.width * (fmin(fmax(3 * dx, -1), 1) - 1) / 2;
    double top = end.y + label.height * (fmin(fmax(1.4 * dy, -1), 1) - 1) / 2;
    label.box = (ts_box){left, top, left + label.width, top + label.height};
    label.leader_end = end;
    label.has_leader = ring > 0;
    label.placed = true;
    return label;
}

static double cost_beside(const ts_label *label, const ts_label *other) {
    double cost = 0;
    if (!label->has_leader && holds(grown(label->box, distances[0] + 2), other->anchor)) {
        cost += ambiguity_cost; // it could be taken for the other point's
    }
    if (leader_meets(label, ts_box_around(other->anchor, 5))) {
        cost += crossing_cost;
    }
    if (!other->placed) {
        return cost;
    }
    if (ts_boxes_overlap(grown(label->box, spacing), other->box) ||
        leader_meets(label, other->box) || leader_meets(other, label->box)) {
        return INFINITY;
    }
    if (label->has_leader && other->has_leader &&
        lines_cross(label->anchor, label->leader_end, other->anchor, other->leader_end)) {
        cost += crossing_cost;
    }
    return cost;
}

static double cost_in(const scene *scene, const ts_label *label, uint32_t index) {
    if (!holds(scene->area, (ts_spot){label->box.left, label->box.top}) ||
        !holds(scene->area, (ts_spot){label->box.right, label->box.bottom})) {
        return INFINITY;
    }
    double cost = 0;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (ts_boxes_overlap(label->box, scene->obstacles[i].box)) {
            cost += scene->obstacles[i].cost;
        }
    }
    for (uint32_t i = 0; i < scene->count && cost < INFINITY; i++) {
        if (i != index) {
            cost += cost_beside(label, &scene->labels[i]);
        }
    }
    return cost;
}

static ts_label cheapest_place(const scene *scene, uint32_t index) {
    ts_label best = scene->labels[index];
    double least = INFINITY;
    for (uint32_t ring = 0; ring < TS_COUNT(distances) && distances[ring] < least; ring++) {
        for (uint32_t direction = 0; direction < DIRECTIONS; direction++) {
            ts_label trial = moved(scene->labels[index], ring, direction);
            // Of equal places, the compass points look tidiest.
            double cost = distances[ring] + direction % 2 + cost_in(scene, &trial, index);
            if (cost < least) {
                least = cost;
                best = trial;
            }
        }
    }
    return best;
}

void ts_labels_place(ts_label *labels, uint32_t count, ts_box area, const ts_obstacle *obstacles,
                     uint32_t obstacle_count) {
    scene scene = {labels, count, area, obstacles, obstacle_count};
    for (uint32_t i = 0; i < count; i++) {
        labels[i].placed = false;
    }
    // In the second round each label sees all the others, and may make way for one left over.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            labels[i] = cheapest_place(&scene, i);
        }
    }
}
