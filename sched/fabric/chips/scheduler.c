#include "sched/fabric/scheduler.h"

const ts_scheduler ts_scheduler_chips = {0};
