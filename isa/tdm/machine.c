#include "isa/presets.h"

const ts_preset ts_presets_tdm[] = {{0}};
