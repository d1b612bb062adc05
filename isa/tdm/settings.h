// The settings of a network with slot tables (time-division multiplexing, TDM). A slot is a cycle,
// and a phit is what a link carries in one slot.
#ifndef TS_ISA_TDM_SETTINGS_H
#define TS_ISA_TDM_SETTINGS_H

#include "isa/api.h"

// A one-way link between neighbours, or between the two ends of a row or column.
typedef struct {
    uint32_t from, to; // tiles
    uint32_t depth;    // in slots, or TS_NONE for the machine's link_depth
} ts_tdm_link;

typedef struct {
    uint32_t router_depth, link_depth;   // in slots
    uint32_t packet_phits, header_phits; // each phit that is no header carries one word
    // If `links` is not NULL, the grid has these links and no others. They must outlive the
    // machine.
    uint32_t link_count;
    const ts_tdm_link *links;
} ts_tdm_settings;

#endif
