// What `inspect` finds in a phase, and its forms.
#ifndef TOOLS_INSPECT_INSPECTION_H
#define TOOLS_INSPECT_INSPECTION_H

#include "sched/analysis/movement.h"
#include "sched/analysis/obstacles.h"
#include "sched/analysis/sites.h"
#include "sched/analysis/traffic.h"
#include "sched/run/driver.h"
#include "sim/io/csv.h"

#include <stdio.h>

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const char *schedule;       // the name of the rows that are classed, or NULL if there are none
    const ts_result *result;    // those rows
    bool on_one_chip, can_pair; // without the first there are no rows, and no movement cost
    ts_traffic traffic;
    ts_obstacle_counts obstacles;
    ts_shared_buffers shared;
    // Of the words delivered in one run.
    double mean_hops; // on a grid whose links go both ways; otherwise not a number
    uint64_t between_chips, host_words;
    ts_bound captured, ordinary, paired;
    ts_sites sites;
    ts_cost_weights weights;
    ts_movement movement, row_movement;
    ts_host_movement host;
} inspection;

// `result` may be NULL, and is left out unless it has the rows of one IPU21.
inspection inspection_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *schedule, const ts_result *result, ts_cost_weights weights);

void inspection_write_header(ts_csv_writer *csv);
void inspection_write_line(ts_csv_writer *csv, const inspection *found);

// A line for every site.
void inspection_write_sites_header(ts_csv_writer *csv);
void inspection_write_sites(ts_csv_writer *csv, const inspection *found);

// A line for every transfer that cannot be paired.
void inspection_write_unpaired_header(ts_csv_writer *csv);
void inspection_write_unpaired(ts_csv_writer *csv, const inspection *found);

// A line for every buffer in an element that its tile both reads and writes.
void inspection_write_shared_header(ts_csv_writer *csv);
void inspection_write_shared(ts_csv_writer *csv, const inspection *found);

void inspection_print(FILE *out, const inspection *found);
void inspection_print_obstacles(FILE *out, ts_arena *arena, const ts_obstacle_counts *counts);
void inspection_explain(FILE *out, const inspection *found, uint32_t number);

// Rounded down to a multiple of 1 / parts, so that 1 means all.
double inspection_static_fraction(const ts_site_counts *counts, double parts);

#endif
