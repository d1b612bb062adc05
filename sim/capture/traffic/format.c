#include "sim/capture/foreign.h"

const ts_foreign_format ts_format_traffic = {0};
