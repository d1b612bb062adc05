// The packets of a message: how long each is, how fast its words come, and where it goes.
#include "sim/fabric/packet/exchange.h"

uint32_t ts_data_flits(const ts_packet_settings *settings, const ts_command *command,
                       const ts_packet *packet) {
    uint32_t part = packet->part & ~TS_ANSWER;
    const ts_packet_instruction *instruction = &command->instruction;
    uint32_t most = ts_packet_words(settings, instruction);
    uint32_t words = TS_MIN(most, instruction->count - part * most);
    return (words + ts_flit_words(settings) - 1) / ts_flit_words(settings);
}

uint32_t ts_flit_ticks(const ts_packet_settings *settings, uint32_t rate) {
    return (settings->flit_bytes * 100 * TS_TICKS + rate / 2) / rate;
}

// Makes a packet carry its words, as fast as the memory that they come from can supply them.
static void load_words(const ts_exchange *exchange, uint32_t router, const ts_command *command,
                       ts_packet *packet) {
    const ts_packet_settings *settings = &exchange->machine->packet;
    packet->flits = ts_data_flits(settings, command, packet) +
                    (command->instruction.whole ? 0 : settings->header_flits);
    if (settings->is_wormhole) {
        uint32_t channel = ts_dram_channel(router % TS_WORMHOLE_TILES);
        uint32_t rate = channel != TS_NONE                          ? settings->dram_read_rate
                        : command->instruction.op == TS_PACKET_READ ? settings->read_rate
                                                                    : settings->write_rate;
        packet->memory = (uint16_t)(channel != TS_NONE ? channel : TS_FIRST_MEMORY_PORT + router);
        packet->flit_ticks = ts_flit_ticks(settings, rate);
    }
}

// The last place on an axis that a multicast reaches, as it goes round from `from`.
static uint32_t last_reached(const ts_machine *machine, const ts_packet_instruction *multicast,
                             uint32_t axis, uint32_t from) {
    uint32_t size = axis ? machine->grid.height : machine->grid.width;
    uint32_t back = multicast->plane ? 1 : size - 1;
    uint32_t at = (from + back) % size;
    while (!ts_rectangle_spans(&multicast->area, axis, at)) {
        at = (at + back) % size;
    }
    return at;
}

static ts_journey journey_of(const ts_exchange *exchange, const ts_packet *packet, uint32_t from) {
    const ts_machine *machine = exchange->machine;
    const ts_command *command = &exchange->commands.items[packet->tag];
    const ts_packet_instruction *instruction = &command->instruction;
    ts_journey journey = {.source = from,
                          .destination = instruction->tile,
                          .plane = instruction->plane,
                          .request_vc = instruction->request_vc};
    // The toss depends only on the packet, so that one change to the rows leaves the others alone.
    ts_random random = {((uint64_t)exchange->machine->packet.seed << 32 | packet->part) *
                            0x9e3779b1U ^
                        (uint64_t)command->tile << 48 ^ (uint64_t)command->word << 24};
    uint64_t coins = ts_random_next(&random);
    for (uint32_t axis = 0; axis < 2; axis++) {
        journey.positive[axis] = instruction->ties[axis] == TS_TIE_RANDOM
                                     ? coins >> axis & 1
                                     : instruction->ties[axis] == TS_TIE_UP;
    }
    if (packet->part & TS_ANSWER) {
        journey.packet_class = TS_CLASS_RESPONSE;
        journey.destination = command->tile;
    } else if (instruction->op == TS_PACKET_MULTICAST) {
        const ts_grid *grid = &machine->grid;
        journey.packet_class = TS_CLASS_TRUNK;
        journey.destination = ts_grid_tile(
            grid, last_reached(machine, instruction, 0, ts_grid_x(grid, command->tile)),
            last_reached(machine, instruction, 1, ts_grid_y(grid, command->tile)));
    }
    return journey;
}

void ts_fill_packet(const ts_exchange *exchange, uint32_t router, ts_packet *packet) {
    const ts_machine *machine = exchange->machine;
    const ts_command *command = &exchange->commands.items[packet->tag];
    packet->flits = TS_MAX(machine->packet.header_flits, 1);
    packet->branches =
        command->instruction.op == TS_PACKET_MULTICAST && !(packet->part & TS_ANSWER);
    if (ts_has_words(command, packet)) {
        load_words(exchange, router, command, packet);
    }
    ts_journey journey = journey_of(exchange, packet, router % machine->tile_count);
    ts_route_packet(machine, &journey, &packet->route);
}

// A multicast's trunk runs along the NoC's first axis and then up the rectangle's last line. A
// branch runs up each other line, and each tile on a line takes a copy.
bool ts_start_branch(const ts_exchange *exchange, uint32_t router, uint32_t port,
                     ts_packet *branch) {
    const ts_machine *machine = exchange->machine;
    const ts_command *command = &exchange->commands.items[branch->tag];
    const ts_packet_instruction *multicast = &command->instruction;
    const ts_grid *grid = &machine->grid;
    uint32_t tile = router % TS_WORMHOLE_TILES;
    uint32_t at[2] = {ts_grid_x(grid, tile), ts_grid_y(grid, tile)};
    uint32_t axis = port / 2;
    bool on_trunk = axis == multicast->plane;
    if (on_trunk ? !ts_rectangle_spans(&multicast->area, axis, at[axis])
                 : !ts_multicast_reaches(&multicast->area, command->tile, tile)) {
        return false;
    }
    if (on_trunk) {
        at[!axis] = last_reached(machine, multicast, !axis, at[!axis]);
    }
    ts_journey journey = {.source = command->tile,
                          .destination = ts_grid_tile(grid, at[0], at[1]),
                          .plane = multicast->plane};
    ts_route_packet(machine, &journey, &branch->route);
    uint32_t links_in_all = branch->route.links;
    journey.source = tile;
    journey.packet_class = on_trunk ? TS_CLASS_BRANCH : TS_CLASS_COPY;
    ts_route_packet(machine, &journey, &branch->route);
    branch->route.links = links_in_all;
    return true;
}
