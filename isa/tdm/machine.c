#include "isa/presets.h"
#include "isa/tdm/network.h"

static const ts_machine_setting settings[] = {
    {"router_depth", TS_MACHINE_FIELD(tdm.router_depth), 1, TS_TDM_MAX_DEPTH, NULL,
     "slots that a phit takes through a router (R)", TS_DOCUMENTED,
     "Poseidon's default; Argo has 3"},
    {"link_depth", TS_MACHINE_FIELD(tdm.link_depth), 0, TS_TDM_MAX_DEPTH, NULL,
     "further slots that it takes over a link (D)", TS_DOCUMENTED, "Poseidon's default"},
    {"packet_phits", TS_MACHINE_FIELD(tdm.packet_phits), 1, TS_TDM_MAX_PHITS, NULL,
     "the length of a packet, with its header", TS_DOCUMENTED, "Poseidon's default; Argo has 3"},
    {"header_phits", TS_MACHINE_FIELD(tdm.header_phits), 0, TS_TDM_MAX_PHITS - 1, NULL,
     "phits at a packet's start that carry no word", TS_ASSUMED,
     "Poseidon counts no headers; Argo has 1"},
    {0},
};

static void set_mesh_defaults(ts_machine *machine) {
    ts_set_shared_defaults(machine);
    machine->tdm = (ts_tdm_settings){.router_depth = 1, .packet_phits = 1};
}

static void set_torus_defaults(ts_machine *machine) {
    set_mesh_defaults(machine);
    machine->grid.wraps = true;
}

static const char *derive(ts_machine *machine) {
    const ts_tdm_settings *tdm = &machine->tdm;
    machine->fabric = TS_FABRIC_TDM;
    if (tdm->header_phits >= tdm->packet_phits) {
        return "packet_phits must be greater than header_phits, or a packet carries no word";
    }
    const char *impossible = ts_derive_routed(machine);
    if (!impossible && tdm->links && machine->tile_count > TS_TDM_MAX_CUSTOM_TILES) {
        return "a grid with custom links has at most 4,096 tiles";
    }
    for (uint32_t i = 0; tdm->links && i < tdm->link_count && !impossible; i++) {
        impossible = ts_tdm_link_problem(&machine->grid, &tdm->links[i]);
    }
    return impossible;
}

const ts_preset ts_presets_tdm[] = {
    {"tdm-mesh",
     "a mesh of routers without buffers, run by a repeating slot table, as in T-CREST's Argo",
     true,
     {settings, ts_routed_settings},
     set_mesh_defaults,
     derive},
    {"tdm-torus",
     "the same, with links both ways between the ends of each row and column",
     true,
     {settings, ts_routed_settings},
     set_torus_defaults,
     derive},
    {0},
};
