#include "sched/fabric/scheduler.h"

const ts_scheduler ts_scheduler_packet = {0};
