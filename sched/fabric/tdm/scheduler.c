#include "sched/fabric/scheduler.h"

const ts_scheduler ts_scheduler_tdm = {0};
