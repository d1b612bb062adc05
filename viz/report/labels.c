#include "viz/report/labels.h"

#include "sim/base/vector.h"

#include <math.h>

enum {
    DIRECTIONS = 16
};

// From a point to the nearest edge of its label. Only the first needs no leader.
static const double distances[] = {9, 20, 32, 46, 62, 82, 106, 140};
static const double spacing = 1.5;      // between labels
static const double crossing_cost = 40; // in the units of distance
static const double ambiguity_cost = 30;

typedef struct {
    const ts_label *labels;
    uint32_t count;
    ts_rect area;
    const ts_label_obstacle *obstacles;
    uint32_t obstacle_count;
} label_scene;

static bool overlap(ts_rect a, ts_rect b) {
    return a.x < ts_rect_right(b) && b.x < ts_rect_right(a) && a.y < ts_rect_bottom(b) &&
           b.y < ts_rect_bottom(a);
}

static ts_rect grown(ts_rect rect, double by) {
    return ts_rect_inset(rect, -by, -by);
}

static ts_point far_corner(ts_rect rect) {
    return (ts_point){ts_rect_right(rect), ts_rect_bottom(rect)};
}

// Positive on one side of the line from a to b, and negative on the other.
static double side(ts_point a, ts_point b, ts_point point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

static bool lines_cross(ts_point a, ts_point b, ts_point c, ts_point d) {
    return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

static bool leader_meets(const ts_label *label, ts_rect rect) {
    ts_point a = label->anchor;
    ts_point b = label->leader_end;
    ts_point far = far_corner(rect);
    return label->has_leader &&
           (ts_rect_contains(rect, b) || lines_cross(a, b, (ts_point){rect.x, rect.y}, far) ||
            lines_cross(a, b, (ts_point){rect.x, far.y}, (ts_point){far.x, rect.y}));
}

// The label, moved out along a direction and turned so that its nearest edge faces the point.
static ts_label moved(ts_label label, uint32_t ring, uint32_t direction) {
    double angle = 2 * M_PI * direction / DIRECTIONS;
    double dx = cos(angle);
    double dy = -sin(angle);
    ts_point end = {label.anchor.x + distances[ring] * dx, label.anchor.y + distances[ring] * dy};
    label.rect.x = end.x + label.rect.width * (fmin(fmax(3 * dx, -1), 1) - 1) / 2;
    label.rect.y = end.y + label.rect.height * (fmin(fmax(1.4 * dy, -1), 1) - 1) / 2;
    label.leader_end = end;
    label.has_leader = ring > 0;
    label.placed = true;
    return label;
}

// From the level line through the middle of a label.
static double distance_from_text(ts_rect rect, ts_point point) {
    return hypot(fmax(fmax(rect.x - point.x, point.x - ts_rect_right(rect)), 0),
                 rect.y + rect.height / 2 - point.y);
}

static double cost_beside(const ts_label *label, const ts_label *other) {
    double cost = 0;
    if (!label->has_leader &&
        ts_rect_contains(grown(label->rect, distances[0] + 2), other->anchor)) {
        cost += ambiguity_cost; // it could be taken for the other point's
    }
    if (!label->has_leader && distance_from_text(label->rect, other->anchor) <
                                  distance_from_text(label->rect, label->anchor)) {
        cost += 3 * ambiguity_cost; // and it would be
    }
    if (leader_meets(label, ts_square_around(other->anchor, 5))) {
        cost += crossing_cost;
    }
    if (!other->placed) {
        return cost;
    }
    if (overlap(grown(label->rect, spacing), other->rect) || leader_meets(label, other->rect) ||
        leader_meets(other, label->rect)) {
        return INFINITY;
    }
    if (label->has_leader && other->has_leader &&
        lines_cross(label->anchor, label->leader_end, other->anchor, other->leader_end)) {
        cost += crossing_cost;
    }
    return cost;
}

static double cost_in(const label_scene *scene, const ts_label *label, uint32_t index) {
    if (!ts_rect_contains(scene->area, (ts_point){label->rect.x, label->rect.y}) ||
        !ts_rect_contains(scene->area, far_corner(label->rect))) {
        return INFINITY;
    }
    double cost = 0;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (overlap(label->rect, scene->obstacles[i].rect)) {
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

// The eight compass points look tidiest, but a level or upright leader looks like the frontier.
static double direction_cost(uint32_t ring, uint32_t direction) {
    return ring > 0 && direction % (DIRECTIONS / 4) == 0 ? ambiguity_cost : direction % 2;
}

static ts_label cheapest_place(const label_scene *scene, uint32_t index) {
    ts_label best = scene->labels[index];
    double least = INFINITY;
    for (uint32_t ring = 0; ring < TS_COUNT(distances) && distances[ring] < least; ring++) {
        for (uint32_t direction = 0; direction < DIRECTIONS; direction++) {
            ts_label trial = moved(scene->labels[index], ring, direction);
            double cost =
                distances[ring] + direction_cost(ring, direction) + cost_in(scene, &trial, index);
            if (cost < least) {
                least = cost;
                best = trial;
            }
        }
    }
    return best;
}

void ts_labels_place(ts_label *labels, uint32_t count, ts_rect area,
                     const ts_label_obstacle *obstacles, uint32_t obstacle_count) {
    label_scene scene = {labels, count, area, obstacles, obstacle_count};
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
