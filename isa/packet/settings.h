// The settings of a packet network.
#ifndef TS_ISA_PACKET_SETTINGS_H
#define TS_ISA_PACKET_SETTINGS_H

#include "isa/api.h"

typedef struct {
    uint32_t vcs, buffer_flits;
} ts_packet_settings;

#endif
