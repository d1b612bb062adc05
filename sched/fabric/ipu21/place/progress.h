#include "sched/progress.h"
