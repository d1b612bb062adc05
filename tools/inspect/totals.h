// What `inspect` sums over the phases. Words are those of all runs.
#ifndef TOOLS_INSPECT_TOTALS_H
#define TOOLS_INSPECT_TOTALS_H

#include "tools/inspect/inspection.h"
#include "viz/traffic/picture.h"

// Start with the first group of members, and zero the rest.
typedef struct {
    ts_arena *arena;
    bool wants_picture, wants_matrix;

    uint32_t phases, most_sites;
    uint32_t last_phase;
    const char *last_label;
    bool repeats, lacks_cost;
    uint64_t transfers, words;
    ts_site_counts sources;
    ts_obstacle_counts obstacles;
    double cost;
    ts_traffic_picture picture; // with the tiles' loads, whether it is drawn or not
    uint64_t *matrix;           // by sender * tile_count + receiver
} inspection_totals;

bool inspection_totals_add(inspection_totals *totals, const inspection *found, ts_error *error);

void inspection_totals_print(FILE *out, const inspection_totals *totals);
void inspection_totals_draw(cairo_t *cr, const inspection_totals *totals, const char *title);

// In bytes, a line for each sender: traffic in the form that every command reads.
void inspection_totals_write_matrix(ts_csv_writer *csv, const inspection_totals *totals);
void inspection_totals_write_loads(ts_csv_writer *csv, const inspection_totals *totals);

#endif
