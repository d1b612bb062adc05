#include "tools/curve/pattern.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/capture/traffic/traffic.h"
#include "tools/cli/options.h"

#include <string.h>
#include <unistd.h>

const char *curve_pattern_name(uint32_t index) {
    static const char *const names[] = {
#define X(upper, name) name,
        CURVE_PATTERNS(X)
#undef X
    };
    return index < TS_COUNT(names) ? names[index] : NULL;
}

static bool read_matrix(ts_arena *arena, const ts_machine *machine, const char *path,
                        curve_pattern *pattern, ts_error *error) {
    ts_input *input = NULL;
    ts_flows traffic;
    if (!ts_input_open(arena, path, &input, error) ||
        !ts_traffic_read(arena, machine, input, &(ts_read_options){0}, &traffic, error)) {
        return false;
    }
    uint32_t tiles = machine->tile_count;
    uint32_t count = traffic.flows.count;
    double *weights = TS_NEW(arena, double, tiles);
    uint32_t *first = TS_NEW(arena, uint32_t, tiles + 1);
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ts_flow *flow = &traffic.flows.items[i];
        order[i] = (ts_keyed){flow->source, i};
        first[flow->source + 1]++;
        total += (double)flow->words;
    }
    if (total == 0) {
        return TS_FAIL(error, "%s: it has no traffic", ts_input_name(input));
    }
    ts_sort_keyed(arena, order, count);
    curve_share *shares = TS_NEW_RAW(arena, curve_share, count);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        first[tile + 1] += first[tile];
        double sent = 0;
        for (uint32_t i = first[tile]; i < first[tile + 1]; i++) {
            const ts_flow *flow = &traffic.flows.items[order[i].index];
            sent += (double)flow->words;
            shares[i] = (curve_share){flow->destination, sent};
        }
        for (uint32_t i = first[tile]; i < first[tile + 1] && sent > 0; i++) {
            shares[i].up_to /= sent;
        }
        weights[tile] = sent / total * tiles;
    }
    pattern->weights = weights;
    pattern->first_share = first;
    pattern->shares = shares;
    return true;
}

bool curve_pattern_open(ts_arena *arena, const ts_machine *machine, const char *name,
                        curve_pattern *pattern, ts_error *error) {
    uint32_t kind = CURVE_MATRIX;
    bool is_named = cli_choose(curve_pattern_name, name, &kind, error);
    *pattern = (curve_pattern){.kind = is_named ? kind : CURVE_MATRIX, .grid = machine->grid};
    if (pattern->kind == CURVE_TRANSPOSE && machine->grid.width != machine->grid.height) {
        return TS_FAIL(error, "transpose needs a square grid, not %ux%u", machine->grid.width,
                       machine->grid.height);
    }
    if (is_named) {
        return true;
    }
    bool is_path = strpbrk(name, "./") || strcmp(name, "-") == 0 || access(name, F_OK) == 0;
    return is_path ? read_matrix(arena, machine, name, pattern, error)
                   : TS_FAIL_AT(error, "--pattern");
}

static uint32_t pick_by_share(const curve_pattern *pattern, uint32_t source, double fraction) {
    uint32_t at = 0;
    TS_FIRST_WHERE(at, pattern->first_share[source], pattern->first_share[source + 1] - 1,
                   pattern->shares[at].up_to > fraction);
    return pattern->shares[at].tile;
}

uint32_t curve_destination(const curve_pattern *pattern, uint32_t source, ts_random *random) {
    const ts_grid *grid = &pattern->grid;
    uint32_t tiles = grid->width * grid->height;
    switch (pattern->kind) {
    case CURVE_UNIFORM:
        break;
    case CURVE_TRANSPOSE:
        return ts_grid_tile(grid, ts_grid_y(grid, source), ts_grid_x(grid, source));
    case CURVE_BITCOMP:
        return tiles - 1 - source;
    case CURVE_TORNADO:
        return ts_grid_tile(grid, (ts_grid_x(grid, source) + (grid->width - 1) / 2) % grid->width,
                            (ts_grid_y(grid, source) + (grid->height - 1) / 2) % grid->height);
    case CURVE_HOTSPOT:
        if (curve_fraction(random) < pattern->hot_share) {
            return pattern->hot_tile;
        }
        break;
    case CURVE_MATRIX:
        return pick_by_share(pattern, source, curve_fraction(random));
    }
    return ts_random_below(random, tiles);
}
