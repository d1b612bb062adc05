// The settings of a network with slot tables.
#ifndef TS_ISA_TDM_SETTINGS_H
#define TS_ISA_TDM_SETTINGS_H

#include "isa/api.h"

typedef struct {
    uint32_t router_depth, link_depth; // in slots
} ts_tdm_settings;

#endif
