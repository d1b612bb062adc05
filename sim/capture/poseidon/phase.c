// Makes a problem's phase. Each channel gets a buffer for one period's words: in the lower half of
// its sender's memory, and in the upper half of its receiver's.
#include "sim/base/text.h"
#include "sim/capture/builder.h"
#include "sim/capture/poseidon/draft.h"
#include "sim/rows/tdm/writer.h"

#include <inttypes.h>

enum {
    MOST_PACKETS = 1 << 22, // in a period
    CONFIGURATION_PHITS = 2,
    BUFFER_ALIGNMENT = 32 << 10, // so that the halves share no memory element
};

typedef struct {
    const ts_machine *machine;
    ts_grid own_grid, grid; // the problem's, and that on which its tiles are numbered
    ts_tdm_network network; // on a TDM machine
    ts_phase_builder builder;
    TS_VECTOR(ts_channel) channels;
    uint32_t middle;
    uint32_t *sent, *received; // bytes, by tile
    uint64_t packets;
} layout;

static bool find_tile(const layout *self, ts_xml_node node, uint32_t *tile, ts_error *error) {
    return ts_xml_place(node, &self->own_grid, tile, error) &&
           ts_xml_place(node, &self->grid, tile, error);
}

static bool add_channel(layout *self, ts_xml_node from, ts_xml_node to, ts_channel channel,
                        ts_error *error) {
    const ts_machine *machine = self->machine;
    uint32_t source = 0;
    uint32_t tile = 0;
    if (!find_tile(self, from, &source, error) || !find_tile(self, to, &tile, error)) {
        return false;
    }
    if (source == tile) {
        return TS_FAIL(error, "the channel leads from (%d,%d) to itself", to.x, to.y);
    }
    if (self->network.machine && ts_tdm_hops(&self->network, source, tile) == TS_NONE) {
        return TS_FAIL(error, "(%d,%d) cannot be reached from (%d,%d) over the links", to.x, to.y,
                       from.x, from.y);
    }
    if (channel.phits <= machine->tdm.header_phits) {
        return TS_FAIL(error, "a packet of %u phit%s has no room for a word, with header_phits=%u",
                       channel.phits, ts_plural(channel.phits), machine->tdm.header_phits);
    }
    uint64_t bytes =
        (uint64_t)channel.bandwidth * (channel.phits - machine->tdm.header_phits) * TS_WORD_BYTES;
    uint32_t source_address = ts_memory_start(machine) + self->sent[source];
    uint32_t address = self->middle + self->received[tile];
    if (source_address + bytes > self->middle || address + bytes > ts_memory_end(machine)) {
        return TS_FAIL(error,
                       "with the channel from (%d,%d) to (%d,%d), one period's words outgrow half "
                       "of a tile's memory",
                       from.x, from.y, to.x, to.y);
    }
    self->packets += channel.bandwidth;
    if (self->packets > MOST_PACKETS) {
        return TS_FAIL(error, "a period has more than %s packets", TS_THOUSANDS(MOST_PACKETS));
    }
    self->sent[source] += (uint32_t)bytes;
    self->received[tile] += (uint32_t)bytes;
    ts_phase_add_unicast(&self->builder, source, source_address, (uint32_t)bytes / TS_WORD_BYTES,
                         tile, address);
    *TS_PUSH(self->builder.arena, &self->channels) = channel;
    return true;
}

static ts_xml_node node_at(const ts_grid *grid, uint32_t tile) {
    return (ts_xml_node){(int32_t)ts_grid_x(grid, tile), (int32_t)ts_grid_y(grid, tile)};
}

static bool add_to_all(layout *self, ts_xml_node from, ts_channel channel, ts_error *error) {
    for (uint32_t tile = 0; tile < self->own_grid.width * self->own_grid.height; tile++) {
        ts_xml_node to = node_at(&self->own_grid, tile);
        if ((to.x != from.x || to.y != from.y) && !add_channel(self, from, to, channel, error)) {
            return false;
        }
    }
    return true;
}

// Sets `line` to that of the element at fault.
static bool add_channels(layout *self, const ts_problem_draft *draft, uint64_t *line,
                         ts_error *error) {
    for (uint32_t i = 0; i < draft->channels.count; i++) {
        const ts_drafted_channel *drafted = &draft->channels.items[i];
        *line = drafted->line;
        if (!add_channel(self, drafted->from, drafted->to, drafted->channel, error)) {
            return false;
        }
    }
    *line = draft->communication_line ? draft->communication_line : draft->platform_line;
    uint64_t senders = draft->all_to_all ? draft->grid.width * draft->grid.height : 0;
    if (senders * (senders - 1) > MOST_PACKETS) {
        return TS_FAIL(error, "all-to-all traffic between %s nodes has more than %s packets",
                       TS_THOUSANDS(senders), TS_THOUSANDS(MOST_PACKETS));
    }
    for (uint32_t tile = 0; tile < senders; tile++) {
        if (!add_to_all(self, node_at(&draft->grid, tile), draft->defaults, error)) {
            return false;
        }
    }
    return (draft->configurer.x == -1 && draft->configurer.y == -1) ||
           add_to_all(self, draft->configurer, (ts_channel){1, CONFIGURATION_PHITS, true}, error);
}

bool ts_problem_phase(ts_arena *arena, const ts_machine *machine, const ts_problem_draft *draft,
                      ts_phase *phase, ts_error *error) {
    ts_grid grid = machine->grid.width ? machine->grid : draft->grid;
    uint32_t tiles = grid.width * grid.height;
    if (tiles > machine->tile_count) {
        return TS_FAIL(error,
                       "line %" PRIu64 ": the platform has %u nodes, and the machine %u tiles",
                       draft->platform_line, tiles, machine->tile_count);
    }
    ts_arena *scratch = ts_arena_child(arena);
    layout self = {
        .machine = machine,
        .own_grid = draft->grid,
        .grid = grid,
        .builder = ts_phase_begin(arena, 0, tiles),
        .middle = (ts_memory_start(machine) + ts_memory_end(machine)) / 2 / BUFFER_ALIGNMENT *
                  BUFFER_ALIGNMENT,
        .sent = TS_NEW(scratch, uint32_t, tiles),
        .received = TS_NEW(scratch, uint32_t, tiles),
    };
    if (machine->fabric == TS_FABRIC_TDM) {
        self.network = ts_tdm_network_new(scratch, machine);
    }
    uint64_t line = 0;
    bool added = add_channels(&self, draft, &line, error);
    ts_arena_free(scratch);
    ts_channels *channels = TS_NEW(arena, ts_channels, 1);
    *channels = (ts_channels){self.channels.count, self.channels.items};
    *phase = ts_phase_end(&self.builder);
    phase->channels = channels;
    return added || TS_FAIL_AT(error, "line %" PRIu64, line);
}
