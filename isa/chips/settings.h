// The settings of several chips, their links and their host.
#ifndef TS_ISA_CHIPS_SETTINGS_H
#define TS_ISA_CHIPS_SETTINGS_H

#include "isa/api.h"

typedef struct {
    uint32_t count;
} ts_chips_settings;

#endif
