// What `inspect` finds in a phase, and its forms.
#ifndef TOOLS_INSPECT_INSPECTION_H
#define TOOLS_INSPECT_INSPECTION_H

#include "sched/analysis/movement.h"
#include "sched/analysis/sites.h"
#include "sched/analysis/traffic.h"
#include "sched/run/driver.h"
#include "sim/io/csv.h"

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const char *schedule;    // the name of the rows that are classed, or NULL if there are none
    const ts_result *result; // those rows
    ts_traffic traffic;
    ts_bound captured, ordinary, paired;
    ts_sites sites;
    ts_cost_weights weights;
    ts_movement movement, row_movement;
    ts_host_movement host;
} inspection;

// `result` may be NULL.
inspection inspection_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *schedule, const ts_result *result, ts_cost_weights weights);

void inspection_write_header(ts_csv_writer *csv);
void inspection_write_line(ts_csv_writer *csv, const inspection *found);

// A line for every site.
void inspection_write_sites_header(ts_csv_writer *csv);
void inspection_write_sites(ts_csv_writer *csv, const inspection *found);

void inspection_write_text(ts_output *out, const inspection *found);
void inspection_explain(ts_output *out, const inspection *found, uint32_t number);

// "62.5%". It is rounded down, so that 100% means all.
void inspection_write_fraction(ts_output *out, const ts_site_counts *counts);

#endif
