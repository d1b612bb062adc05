// Renumbering where distance counts: on the grid of a routed machine, or on a ring of chips.
#ifndef TS_SCHED_RUN_ADVISE_NEARNESS_H
#define TS_SCHED_RUN_ADVISE_NEARNESS_H

#include "sched/run/advise/placement.h"

// Numberings that shorten the routes, and that also relieve the busiest links. `fixed` says by tile
// whether it must keep its number.
ts_numberings ts_nearness_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_capture *capture, const bool *fixed);

// Over all runs of all phases, with a word counted for each receiver and routed along x first.
typedef struct {
    double mean_hops;
    double busiest_link_words;
} ts_route_summary;

ts_route_summary ts_route_summary_of(ts_arena *arena, const ts_machine *machine,
                                     const ts_capture *capture, const uint32_t *new_tile);

#endif
