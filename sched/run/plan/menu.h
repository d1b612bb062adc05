// Forwards to the header's present place, for programs that include it from here.
#include "sched/run/plan/candidates.h"
