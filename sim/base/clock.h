#ifndef TS_SIM_BASE_CLOCK_H
#define TS_SIM_BASE_CLOCK_H

#include "isa/api.h"

// Milliseconds of wall time since some fixed moment.
TS_API double ts_clock_ms(void);

#endif
