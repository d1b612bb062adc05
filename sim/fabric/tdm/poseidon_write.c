// Writes the slot table of rows as one of Poseidon's schedules, with what each network adapter and
// router does in each slot, and each channel's latency.
#include "sim/base/text.h"
#include "sim/capture/poseidon/problem.h"
#include "sim/fabric/tdm/table.h"

#include <inttypes.h>

enum {
    MOST_TIMESLOTS = 1 << 24 // over all tiles; each takes about 280 bytes of the file
};

// What a tile does in a slot. Zeros stand for nothing.
typedef struct {
    uint32_t burst, packet; // that it injects: the burst's index plus 1, and the channel's packet
    uint32_t sender;        // of the phit that it ejects, plus 1
    char inputs[TS_TDM_EJECTION + 1]; // the letter of the port that feeds each output
} timeslot;

typedef struct {
    const ts_phase *phase;
    const ts_grid *grid;
    ts_tdm_table table;
    timeslot *slots;        // at [tile * period + slot]
    uint32_t first_channel; // of the tile at hand
    ts_output *output;
} writer;

static timeslot *slot_at(const writer *self, uint32_t tile, uint32_t time) {
    return &self->slots[(size_t)tile * self->table.period + time % self->table.period];
}

// A router's entry stands in the slot in which the phit enters that router.
static void add_phit(const writer *self, const ts_tdm_burst *burst, uint32_t slot) {
    uint32_t source = self->table.channels.items[burst->channel].source;
    char input = 'L';
    for (ts_tdm_walk at = ts_tdm_walk_from(source, burst->route); at.carrier != TS_NONE;
         ts_tdm_walk_on(&self->table.network, &at)) {
        timeslot *entry = slot_at(self, at.tile, slot + at.delay);
        ts_tdm_port port = ts_tdm_port_of(*at.rest);
        if (*at.rest) {
            entry->inputs[port] = input;
            input = TS_TDM_LETTERS[port ^ 1];
        } else {
            entry->sender = source + 1;
        }
    }
}

static bool add_burst(const writer *self, uint32_t index, ts_error *error) {
    const ts_tdm_burst *burst = &self->table.bursts.items[index];
    const ts_tdm_channel *channel = &self->table.channels.items[burst->channel];
    for (uint32_t i = 0; i < burst->count * channel->phits; i++) {
        uint32_t slot = burst->slot + i;
        timeslot *entry = slot_at(self, channel->source, slot);
        if (entry->burst || (i % channel->phits && slot % self->table.period == 0)) {
            return TS_FAIL(error, "Poseidon's format cannot hold this table: %s injects %s slot %u",
                           TS_TDM_NODE(self->grid, channel->source),
                           entry->burst ? "two phits in" : "a packet that wraps round to",
                           slot % self->table.period);
        }
        entry->burst = index + 1;
        entry->packet = burst->first_packet + i / channel->phits;
        add_phit(self, burst, slot);
    }
    return true;
}

// Whether the channel is one that the problem's `reconfig` adds. These are its last transfers, in
// the order of their destinations.
static const char *is_config(const writer *self, const ts_tdm_channel *channel) {
    const ts_phase *phase = self->phase;
    uint32_t end = ts_is_tdm_problem(phase) && channel->piece_count ? phase->transfer_count : 0;
    for (uint32_t t = end; t-- > 0 && phase->channels->items[t].configures;) {
        const ts_destination *to = ts_destinations(phase, &phase->transfers[t]);
        if (phase->transfers[t].source != channel->source) {
            break;
        }
        if (to->tile == channel->tile &&
            to->address == self->table.pieces.items[channel->first_piece].address) {
            return "true";
        }
    }
    return "false";
}

static void write_timeslot(const writer *self, uint32_t tile, uint32_t slot) {
    const timeslot *entry = slot_at(self, tile, slot);
    const ts_tdm_burst *burst = entry->burst ? &self->table.bursts.items[entry->burst - 1] : NULL;
    const ts_tdm_channel *channel = burst ? &self->table.channels.items[burst->channel] : NULL;
    ts_output_printf(self->output, "\t\t<timeslot value=\"%u\">\n\t\t\t<na rx=\"%s\" tx=\"%s\"",
                     slot, TS_TDM_NODE(self->grid, entry->sender ? entry->sender - 1 : tile),
                     TS_TDM_NODE(self->grid, channel ? channel->tile : tile));
    if (channel) {
        ts_output_printf(self->output,
                         " route=\"%s\" chan-id=\"%u\" config-ch=\"%s\" pkt-id=\"%u\"",
                         burst->route, burst->channel - self->first_channel,
                         is_config(self, channel), entry->packet);
    }
    ts_output_text(self->output, " />\n\t\t\t<router>\n");
    for (const char *letter = "NSEWL"; *letter; letter++) {
        char input = entry->inputs[ts_tdm_port_of(*letter)];
        ts_output_printf(self->output, "\t\t\t\t<output id=\"%c\" input=\"%c\" />\n", *letter,
                         input ? input : 'D');
    }
    ts_output_text(self->output, "\t\t\t</router>\n\t\t</timeslot>\n");
}

static void write_latency(const writer *self, uint32_t index) {
    const ts_tdm_channel *channel = &self->table.channels.items[index];
    ts_tdm_guarantee sure = ts_tdm_guarantee_of(&self->table, channel);
    // In whole numbers, since printf's decimal point follows the locale.
    const uint64_t scale = UINT64_C(1000000000000);
    uint64_t rate = (uint64_t)channel->packets * channel->phits * scale / self->table.period;
    ts_output_printf(self->output,
                     "\t\t\t<destination id=\"%s\" slotwaittime=\"%u\" channellatency=\"%u\" "
                     "chan-id=\"%u\" chan-bw=\"%u\" config-ch=\"%s\" pkt-len=\"%u\" "
                     "rate=\"%" PRIu64 ".%012" PRIu64 "\" />\n",
                     TS_TDM_NODE(self->grid, channel->tile), sure.slot_wait, sure.latency,
                     index - self->first_channel, channel->packets, is_config(self, channel),
                     channel->phits, rate / scale, rate % scale);
}

static void write_tile(writer *self, uint32_t tile) {
    const ts_tdm_table *table = &self->table;
    ts_output_printf(self->output, "\t<tile id=\"%s\">\n", TS_TDM_NODE(self->grid, tile));
    for (uint32_t slot = 0; slot < table->period; slot++) {
        write_timeslot(self, tile, slot);
    }
    ts_output_text(self->output, "\t\t<latency>\n");
    uint32_t next = self->first_channel;
    for (; next < table->channels.count && table->channels.items[next].source == tile; next++) {
        if (table->channels.items[next].packets) {
            write_latency(self, next);
        }
    }
    self->first_channel = next;
    ts_output_text(self->output, "\t\t</latency>\n\t</tile>\n");
}

static bool write_table(ts_arena *arena, writer *self, uint32_t tiles, ts_error *error) {
    self->table.period = TS_MAX(self->table.period, 1);
    uint64_t count = (uint64_t)tiles * self->table.period;
    if (count > MOST_TIMESLOTS) {
        return TS_FAIL(error,
                       "%s slots on %s tiles are too many for Poseidon's format, which lists each; "
                       "write the rows as .json or .csv",
                       TS_THOUSANDS(self->table.period), TS_THOUSANDS(tiles));
    }
    self->slots = TS_NEW(arena, timeslot, count);
    for (uint32_t i = 0; i < self->table.bursts.count; i++) {
        if (!add_burst(self, i, error)) {
            return false;
        }
    }
    ts_output_printf(
        self->output,
        "<?xml version=\"1.0\"?>\n<schedule length=\"%u\" width=\"%u\" height=\"%u\">\n",
        self->table.period, self->grid->width, self->grid->height);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        write_tile(self, tile);
    }
    ts_output_text(self->output, "</schedule>\n");
    return true;
}

bool ts_poseidon_write_schedule(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                const ts_rows *rows, ts_output *output, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    writer self = {.phase = phase, .grid = &machine->grid, .output = output};
    bool written = ts_tdm_table_read(scratch, machine, phase, rows, &self.table, error) &&
                   write_table(scratch, &self, machine->tile_count, error);
    ts_arena_free(scratch);
    return written;
}
