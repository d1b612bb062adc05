// Empties the channels' queues. A piece starts a packet of its own, and then takes each of its
// channel's packets until it is sent. So it is one run, with the channel's slots as its rhythm.
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/fabric/tdm/table.h"
#include "sim/judge/blame.h"

// When the words of a channel's first period leave and arrive.
typedef struct {
    uint32_t packet_words, count;
    const uint32_t *leave, *arrive;
    bool one_latency;
    bool in_order; // routes over links of different depths may overtake each other
} timetable;

typedef struct {
    uint32_t channel, piece;
    timetable times;
} queued;

typedef struct {
    ts_simulation *simulation;
    ts_judge *judge;
    ts_tdm_table *table;
    TS_VECTOR(queued) pieces; // of one tile
    TS_VECTOR(ts_keyed) order;
    TS_VECTOR(ts_write) writes;
    ts_indices tiles;
} runner;

static timetable timetable_of(const runner *self, const ts_tdm_channel *channel) {
    uint32_t header = self->judge->machine->tdm.header_phits;
    uint32_t packet_words = channel->phits - header;
    uint32_t count = channel->packets * packet_words;
    uint32_t *leave = TS_NEW(self->judge->arena, uint32_t, 2 * (size_t)count);
    uint32_t *arrive = leave + count;
    timetable times = {packet_words, count, leave, arrive, true, true};
    const ts_tdm_burst *bursts = &self->table->bursts.items[channel->first_burst];
    uint32_t word = 0;
    for (const ts_tdm_burst *burst = bursts; burst < bursts + channel->burst_count; burst++) {
        times.one_latency &= burst->latency == bursts->latency;
        for (uint32_t i = 0; burst->first_packet != TS_NONE && i < burst->count; i++) {
            for (uint32_t phit = header; phit < channel->phits; phit++, word++) {
                leave[word] = burst->slot + i * channel->phits + phit;
                arrive[word] = leave[word] + burst->latency;
                times.in_order &= word == 0 || arrive[word] >= arrive[word - 1];
            }
        }
    }
    times.in_order &= arrive[count - 1] <= arrive[0] + self->table->period;
    return times;
}

// Words are counted through all periods.
static uint64_t cycle_of(const runner *self, const timetable *times, const uint32_t *slots,
                         uint64_t word) {
    return word / times->count * self->table->period + slots[word % times->count];
}

static bool queue_channel(runner *self, uint32_t index, ts_error *error) {
    const ts_tdm_channel *channel = &self->table->channels.items[index];
    timetable times = timetable_of(self, channel);
    uint64_t next = 0;
    for (uint32_t i = channel->first_piece; i < channel->first_piece + channel->piece_count; i++) {
        ts_tdm_piece *piece = &self->table->pieces.items[i];
        uint64_t first = TS_MAX(next, (uint64_t)piece->earliest_period * channel->packets);
        piece->packets = (piece->words - 1) / times.packet_words + 1;
        next = first + piece->packets;
        if (cycle_of(self, &times, times.arrive, next * times.packet_words - 1) >= TS_MAX_CYCLES) {
            return TS_FAIL(error, "tile %u: its queues outlast %s cycles", channel->source,
                           TS_THOUSANDS(TS_MAX_CYCLES));
        }
        piece->first_packet = (uint32_t)first;
        *TS_PUSH(self->judge->arena, &self->order) = (ts_keyed){
            cycle_of(self, &times, times.leave, first * times.packet_words), self->pieces.count};
        *TS_PUSH(self->judge->arena, &self->pieces) = (queued){index, i, times};
    }
    return true;
}

static uint32_t add_rhythm(const runner *self, const timetable *times, const uint32_t *slots,
                           uint32_t first_word) {
    ts_rhythm rhythm = {1, times->count, self->table->period, first_word % times->count,
                        times->count > 1 ? slots : NULL};
    return ts_copies_add_rhythm(self->judge->arena, &self->judge->sent, rhythm);
}

static void end_row_after(const runner *self, uint32_t tile, uint64_t cycle) {
    uint32_t *cycles = &self->simulation->row_cycles[tile];
    *cycles = TS_MAX(*cycles, (uint32_t)cycle + 1);
}

static void deliver(runner *self, const queued *run, uint32_t read_rhythm) {
    const timetable *times = &run->times;
    const ts_tdm_piece *piece = &self->table->pieces.items[run->piece];
    uint32_t tile = self->table->channels.items[run->channel].tile;
    uint32_t first_word = piece->first_packet * times->packet_words;
    uint32_t address = ts_saturate((uint64_t)piece->address +
                                   ts_row_at(self->simulation->rows, tile)->incoming_base);
    uint32_t rhythm = read_rhythm;
    if (!times->one_latency) {
        rhythm = times->in_order ? add_rhythm(self, times, times->arrive, first_word) : 0;
    }
    uint32_t step = rhythm ? piece->words : times->packet_words;
    for (uint32_t offset = 0; offset < piece->words; offset += step) {
        uint32_t words = TS_MIN(step, piece->words - offset);
        *TS_PUSH(self->judge->arena, &self->writes) = (ts_write){
            .cycle = (uint32_t)cycle_of(self, times, times->arrive, first_word + offset),
            .words = words,
            .address = ts_word_address(address, offset),
            .read = piece->send,
            .offset = offset,
            .rhythm = rhythm,
        };
        *TS_PUSH(self->judge->arena, &self->tiles) = tile;
        end_row_after(self, tile,
                      cycle_of(self, times, times->arrive, first_word + offset + words - 1));
    }
}

// The words reach the channel's destination even if the table is wrong, which has its own rules.
static void send_piece(runner *self, const queued *run, uint32_t cycle) {
    ts_judge *judge = self->judge;
    const timetable *times = &run->times;
    const ts_tdm_channel *channel = &self->table->channels.items[run->channel];
    ts_tdm_piece *piece = &self->table->pieces.items[run->piece];
    const ts_row *row = ts_row_at(self->simulation->rows, channel->source);
    uint32_t first_word = piece->first_packet * times->packet_words;
    bool base_moves = row->outgoing_base_count > 1;
    ts_motion address = {
        .offset = (uint64_t)(piece->patched ? 0 : piece->source_address) +
                  (base_moves ? 0 : ts_outgoing_base(row, 0)),
        .bases = base_moves ? row->outgoing_bases : NULL,
        .patched = piece->patched,
        .field_mask = UINT32_MAX,
        .field_bytes = 1,
    };
    ts_read read = {.cycle = cycle,
                    .words = piece->words,
                    .rhythm = add_rhythm(self, times, times->leave, first_word),
                    .tile = (uint16_t)channel->source};
    piece->send = ts_judge_add_read(judge, read, address);
    end_row_after(self, channel->source,
                  cycle_of(self, times, times->leave, first_word + piece->words - 1));
    if (channel->tile < judge->tile_count) {
        deliver(self, run, read.rhythm);
    } else {
        ts_blame_word(ts_report(&judge->log, TS_RULE_STRAY_WRITE, ts_always(channel->source, cycle),
                                "a piece goes to tile %u, which is not in the capture",
                                channel->tile),
                      piece->word);
    }
}

bool ts_tdm_run_queues(ts_simulation *simulation, ts_tdm_table *table, ts_error *error) {
    runner self = {.simulation = simulation, .judge = simulation->judge, .table = table};
    const ts_tdm_channel *channels = table->channels.items;
    for (uint32_t next = 0; next < table->channels.count;) {
        self.pieces.count = self.order.count = 0;
        uint32_t tile = channels[next].source;
        for (; next < table->channels.count && channels[next].source == tile; next++) {
            if (channels[next].packets && channels[next].piece_count &&
                !queue_channel(&self, next, error)) {
                return false;
            }
        }
        ts_sort_keyed(self.judge->arena, self.order.items, self.order.count);
        for (uint32_t i = 0; i < self.order.count; i++) {
            const ts_keyed *entry = &self.order.items[i];
            send_piece(&self, &self.pieces.items[entry->index], (uint32_t)entry->key);
        }
    }
    ts_judge_take_writes(self.judge, self.writes.items, self.tiles.items, self.writes.count);
    return true;
}
