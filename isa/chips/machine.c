#include "isa/chips/machine.h"

const ts_preset ts_presets_chips[] = {{0}};

#define FIRST_IPU " on the first IPU, as a summary of Jia and others (arXiv 1912.03413) gives it"

const ts_machine_setting ts_chips_settings_list[] = {
    {"chips", TS_MACHINE_FIELD(chips.count), 1, TS_MAX_CHIPS, NULL,
     "how many chips there are, joined in a ring", TS_ASSUMED, "one, as on a C600 card"},
    {"tiles_per_chip", TS_MACHINE_FIELD(chips.tiles), 1, TS_MAX_TILES, NULL,
     "the tiles of each chip, which are the IPU21's first", TS_DOCUMENTED, "Graphcore"},
    {"link_bytes", TS_MACHINE_FIELD(chips.link_bytes), 1, 4096, NULL,
     "bytes a cycle in each direction of a link between chips", TS_MEASURED, "28 GB/s" FIRST_IPU},
    {"link_latency", TS_MACHINE_FIELD(chips.link_latency), 0, 1000000, NULL,
     "cycles from the sending of a packet to its arrival, for each hop", TS_MEASURED,
     "524 ns" FIRST_IPU},
    {"host_bytes", TS_MACHINE_FIELD(chips.host_bytes), 1, 4096, NULL,
     "bytes a cycle between the host and each chip", TS_MEASURED, "6 GB/s" FIRST_IPU},
    {"host_latency", TS_MACHINE_FIELD(chips.host_latency), 0, 1000000, NULL,
     "cycles for each of the two handshakes of a batch of host data", TS_ASSUMED, "a guess"},
    {0},
};

void ts_chips_set_defaults(ts_machine *machine) {
    machine->chips = (ts_chips_settings){
        .count = 1,
        .tiles = TS_MAX_TILES,
        .link_bytes = 18,
        .link_latency = 790,
        .host_bytes = 4,
        .host_latency = 1500,
    };
}

const char *ts_chips_derive(ts_machine *machine) {
    machine->tile_count = machine->chips.count * machine->chips.tiles;
    machine->fabric = machine->chips.count > 1 ? TS_FABRIC_CHIPS : TS_FABRIC_IPU21;
    return NULL;
}

void ts_one_chip(const ts_machine *machine, ts_machine *chip) {
    *chip = *machine;
    chip->chips.count = 1;
    ts_chips_derive(chip);
}
