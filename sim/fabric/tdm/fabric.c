#include "sim/fabric/fabric.h"

const ts_fabric ts_fabric_tdm = {0};
