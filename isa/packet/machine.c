#include "isa/packet/routing.h"
#include "isa/packet/wormhole.h"

#define FIELD(name) TS_MACHINE_FIELD(packet.name)
#define BOOKSIM TS_DOCUMENTED, "BookSim2's standard router"
#define TENSTORRENT TS_DOCUMENTED, "Tenstorrent's ISA documentation"
#define TT_METAL TS_MEASURED, "tt-metal's microbenchmarks"
#define TRACES TS_FITTED, "tt-metal's microbenchmarks and half of tt-npe's traces"

static const char *const routing_names[] = {
#define X(name, function) name,
    TS_ROUTINGS(X)
#undef X
};

static const char *const noc_names[] = {
    [TS_NOC_RECORDED] = "recorded", [TS_NOC_0] = "0", [TS_NOC_1] = "1", [TS_NOC_OTHER] = "other"};

// The meanings of the settings that all presets have.
static const char vcs[] = "virtual channels (VCs) on each link";
static const char buffer_flits[] = "flits that a router can hold for one VC of an input";
static const char flit_bytes[] = "bytes in a flit, a multiple of 4; a link moves a flit a cycle";
static const char packet_flits[] = "flits in the longest packet that a transfer is cut into";
static const char header_flits[] = "flits of each packet that carry no data";
static const char injection_delay[] = "cycles from a source to its router";
static const char link_delay[] = "cycles from a switch to the next router, which adds 2 for a head";
static const char ejection_delay[] = "cycles from the last switch to the sink";
static const char credit_delay[] = "cycles for a credit to reach the router before";
static const char source_credit_delay[] = "cycles for a credit to reach a source";
static const char sink_credit_delay[] = "cycles for a sink's credit to reach its router";

static const ts_machine_setting router_settings[] = {
    {"vcs", FIELD(vcs), 1, TS_MAX_VCS, NULL, vcs, TS_ASSUMED, "a common choice"},
    {"buffer_flits", FIELD(buffer_flits), 1, 4096, NULL, buffer_flits, BOOKSIM},
    {"flit_bytes", FIELD(flit_bytes), 4, 1024, NULL, flit_bytes, TS_ASSUMED,
     "one word, as on the IPU21"},
    {"packet_flits", FIELD(packet_flits), 1, 65536, NULL, packet_flits, TS_ASSUMED,
     "a common choice"},
    {"header_flits", FIELD(header_flits), 0, 64, NULL, header_flits, BOOKSIM},
    {"routing", FIELD(routing), 0, sizeof routing_names / sizeof *routing_names - 1, routing_names,
     "the axis that a packet crosses first", BOOKSIM},
    {"injection_delay", FIELD(injection_delay), 1, TS_MAX_LINK_DELAY, NULL, injection_delay,
     BOOKSIM},
    {"link_delay", FIELD(link_delay), 1, TS_MAX_LINK_DELAY, NULL, link_delay, BOOKSIM},
    {"ejection_delay", FIELD(ejection_delay), 1, TS_MAX_LINK_DELAY, NULL, ejection_delay, BOOKSIM},
    {"credit_delay", FIELD(credit_delay), 1, TS_MAX_LINK_DELAY, NULL, credit_delay, BOOKSIM},
    {"source_credit_delay", FIELD(source_credit_delay), 1, TS_MAX_LINK_DELAY, NULL,
     source_credit_delay, BOOKSIM},
    {"sink_credit_delay", FIELD(sink_credit_delay), 1, TS_MAX_LINK_DELAY, NULL, sink_credit_delay,
     BOOKSIM},
    {0},
};

static const ts_machine_setting torus_settings[] = {
    {"seed", FIELD(seed), 0, UINT32_MAX, NULL,
     "of the choice between two ways round that are equally long", TS_ASSUMED, "any will do"},
    {0},
};

static const ts_machine_setting wormhole_settings[] = {
    {"noc", FIELD(noc), 0, TS_NOC_OTHER, noc_names,
     "the NoC that a policy gives each transfer; where none is recorded, that is NoC 0",
     TS_DOCUMENTED, "each event of a trace names its NoC"},
    {"vcs", FIELD(vcs), 16, 16, NULL, vcs, TENSTORRENT},
    {"buffer_flits", FIELD(buffer_flits), 1, 4096, NULL, buffer_flits, TENSTORRENT},
    {"pool_flits", FIELD(pool_flits), 1, 65535, NULL,
     "flits that an input's VCs share, beside one that each has to itself", TENSTORRENT},
    {"flit_bytes", FIELD(flit_bytes), 4, 1024, NULL, flit_bytes, TENSTORRENT},
    {"packet_flits", FIELD(packet_flits), 2, 65536, NULL, packet_flits, TENSTORRENT},
    {"header_flits", FIELD(header_flits), 1, 64, NULL, header_flits, TENSTORRENT},
    {"injection_delay", FIELD(injection_delay), 1, TS_MAX_LINK_DELAY, NULL, injection_delay,
     TENSTORRENT},
    {"link_delay", FIELD(link_delay), 1, TS_MAX_LINK_DELAY, NULL, link_delay, TENSTORRENT},
    {"ejection_delay", FIELD(ejection_delay), 1, TS_MAX_LINK_DELAY, NULL, ejection_delay,
     TENSTORRENT},
    {"memory_bytes", TS_MACHINE_FIELD(memory_bytes), 256 << 10, TS_MAX_MEMORY_BYTES, NULL,
     "a tile's memory, from address 0x4c000", TENSTORRENT},
    {"clock_mhz", TS_MACHINE_FIELD(clock_mhz), 1, 1000000, NULL,
     "the clock that turns cycles into time", TENSTORRENT},
    {"read_rate", FIELD(read_rate), 100, 1000000, NULL,
     "bytes in 100 cycles that a tile supplies to reads, on each NoC", TT_METAL},
    {"write_rate", FIELD(write_rate), 100, 1000000, NULL,
     "bytes in 100 cycles that a tile supplies to its writes, on each NoC", TT_METAL},
    {"dram_read_rate", FIELD(dram_read_rate), 100, 1000000, NULL,
     "bytes in 100 cycles that a DRAM channel reads", TT_METAL},
    {"dram_write_rate", FIELD(dram_write_rate), 100, 1000000, NULL,
     "bytes in 100 cycles that a DRAM channel writes", TT_METAL},
    {"memory_rate", FIELD(memory_rate), 100, 1000000, NULL,
     "bytes in 100 cycles that a tile's memory moves for both NoCs, in and out together", TRACES},
    {"issue_rate", FIELD(issue_rate), 1, 10000, NULL,
     "packets in 10,000 cycles that a core can issue on one NoC", TRACES},
    {"issue_latency", FIELD(issue_latency), 0, 10000, NULL,
     "cycles from a command to its first flit, which stand for all of a read's fixed cost", TRACES},
    {"ack_latency", FIELD(ack_latency), 0, 10000, NULL,
     "cycles from a write's last word to its acknowledgement's leaving", TRACES},
    {"dram_latency", FIELD(dram_latency), 0, 10000, NULL,
     "cycles that DRAM takes longer than a tile to answer", TRACES},
    {"target_queue", FIELD(target_queue), 1, 65535, NULL,
     "unanswered requests at which a target stops taking more", TRACES},
    {"credit_delay", FIELD(credit_delay), 1, TS_MAX_LINK_DELAY, NULL, credit_delay, TRACES},
    {"source_credit_delay", FIELD(source_credit_delay), 1, TS_MAX_LINK_DELAY, NULL,
     source_credit_delay, TS_ASSUMED, "as long as a flit takes the other way"},
    {"sink_credit_delay", FIELD(sink_credit_delay), 1, TS_MAX_LINK_DELAY, NULL, sink_credit_delay,
     TS_ASSUMED, "as long as a flit takes the other way"},
    {"dateline_x", FIELD(dateline[0]), 0, TS_WORMHOLE_WIDTH - 1, NULL,
     "the column in which packets change to the upper VCs, mirrored on NoC 1", TRACES},
    {"dateline_y", FIELD(dateline[1]), 0, TS_WORMHOLE_HEIGHT - 1, NULL,
     "the row in which packets change to the upper VCs, mirrored on NoC 1", TS_ASSUMED,
     "the link that closes the ring"},
    {0},
};

static void set_mesh_defaults(ts_machine *machine) {
    ts_set_shared_defaults(machine);
    machine->packet = (ts_packet_settings){
        .vcs = 4,
        .buffer_flits = 8,
        .flit_bytes = 4,
        .packet_flits = 16,
        .seed = 1,
        .injection_delay = 2,
        .link_delay = 3,
        .ejection_delay = 3,
        .credit_delay = 3,
        .source_credit_delay = 2,
        .sink_credit_delay = 3,
    };
}

static void set_torus_defaults(ts_machine *machine) {
    set_mesh_defaults(machine);
    machine->grid.wraps = true;
}

static void set_wormhole_defaults(ts_machine *machine) {
    ts_set_shared_defaults(machine);
    machine->grid = (ts_grid){TS_WORMHOLE_WIDTH, TS_WORMHOLE_HEIGHT, true};
    machine->memory_bytes = 1499136;
    machine->clock_mhz = 1000;
    machine->packet = (ts_packet_settings){
        .is_wormhole = true,
        .vcs = 16,
        .buffer_flits = 16,
        .pool_flits = 48,
        .flit_bytes = 32,
        .packet_flits = 257,
        .header_flits = 1,
        .injection_delay = 5,
        .link_delay = 7,
        .ejection_delay = 5,
        .credit_delay = 8,
        .source_credit_delay = 5,
        .sink_credit_delay = 5,
        .issue_rate = 444,
        .issue_latency = 74,
        .ack_latency = 12,
        .memory_rate = 20000,
        .target_queue = 8,
        .dateline = {5, 0},
        .read_rate = 2870,
        .write_rate = 3110,
        .dram_read_rate = 2220,
        .dram_write_rate = 2190,
        .dram_latency = 100,
    };
}

static const char *derive(ts_machine *machine) {
    const ts_packet_settings *settings = &machine->packet;
    machine->fabric = TS_FABRIC_PACKET;
    if (machine->grid.wraps && settings->vcs < 2) {
        return "a torus needs at least 2 VCs (vcs=2): with one, packets deadlock round its rings";
    }
    if (settings->flit_bytes % TS_WORD_BYTES) {
        return "flit_bytes must be a multiple of 4, since a flit carries whole words";
    }
    if (settings->header_flits >= settings->packet_flits) {
        return "packet_flits must be more than header_flits, or no packet has room for data";
    }
    return ts_derive_routed(machine);
}

enum {
    MESH,
    TORUS,
    WORMHOLE,
};

const ts_preset ts_presets_packet[] = {
    [MESH] = {"packet-mesh",
              "A mesh of routers with virtual channels and credits, as in BookSim2",
              true,
              {router_settings, ts_routed_settings},
              set_mesh_defaults,
              derive},
    [TORUS] = {"packet-torus",
               "The same routers, with links that join the ends of each row and column",
               true,
               {router_settings, torus_settings, ts_routed_settings},
               set_torus_defaults,
               derive},
    [WORMHOLE] = {"wormhole",
                  "Tenstorrent's Wormhole: 80 workers and 12 DRAM channels on two one-way tori",
                  false,
                  {wormhole_settings, ts_routed_settings},
                  set_wormhole_defaults,
                  derive},
    {0},
};

const ts_preset *ts_wormhole_preset(void) {
    return &ts_presets_packet[WORMHOLE];
}
