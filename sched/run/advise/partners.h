// Renumbering on an IPU21, where what counts is which tiles are partners.
#ifndef TS_SCHED_RUN_ADVISE_PARTNERS_H
#define TS_SCHED_RUN_ADVISE_PARTNERS_H

#include "sched/run/advise/placement.h"

// Numberings under which the busiest pairs have less to do; none if the capture's own is as good.
// `fixed` says by tile whether it must keep its number.
ts_numberings ts_partners_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_capture *capture, const bool *fixed);

#endif
