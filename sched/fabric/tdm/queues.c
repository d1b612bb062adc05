// Queues a phase's transfers on a periodic table as they become ready. One that must wait, for
// another or for its earliest cycle, names the first period in which all its packets are in time.
#include "sched/fabric/tdm/scheduler.h"
#include "sim/base/sort.h"

typedef struct {
    ts_tdm_leg leg;
    uint32_t channel, earliest_period;
    uint64_t first_packet; // of the channel, counted through all periods
} queued;

typedef struct {
    ts_arena *arena;
    const ts_tdm_task *task;
    const ts_tdm_channels *channels;
    const ts_tdm_plan *plan;
    uint64_t *next_packet; // by channel
    uint32_t *latency;     // by channel: of its slowest route
    TS_VECTOR(queued) legs;
} queuer;

static uint64_t cycle_of(const ts_tdm_plan *plan, const ts_tdm_demand *demand, uint64_t packet) {
    return packet / demand->packets * plan->period +
           plan->slots[demand->first_packet + packet % demand->packets];
}

static bool queue_leg(void *context, ts_tdm_leg leg, uint64_t from, ts_stretch *stretch,
                      ts_error *error) {
    queuer *self = context;
    const ts_tdm_task *task = self->task;
    const ts_tdm_plan *plan = self->plan;
    uint32_t destination = task->phase->transfers[leg.transfer].first_destination + leg.receiver;
    uint32_t channel = self->channels->of_destination[destination];
    const ts_tdm_demand *demand = &plan->demands[channel];
    queued entry = {leg, channel, 0, self->next_packet[channel]};
    if (cycle_of(plan, demand, entry.first_packet) < from) {
        uint64_t period = (from - plan->slots[demand->first_packet] - 1) / plan->period + 1;
        entry.earliest_period = (uint32_t)period;
        entry.first_packet = period * demand->packets;
    }
    if (entry.earliest_period > TS_TDM_MAX_VALUE) {
        return TS_FAIL(error, "it must wait for more periods than a row can count");
    }
    uint32_t packet_words = ts_tdm_packet_words(task->machine, task->phase, leg.transfer);
    uint64_t last = entry.first_packet + (leg.words - 1) / packet_words;
    self->next_packet[channel] = last + 1;
    *TS_PUSH(self->arena, &self->legs) = entry;
    *stretch = (ts_stretch){cycle_of(plan, demand, entry.first_packet),
                            cycle_of(plan, demand, last) + task->machine->tdm.header_phits +
                                (leg.words - 1) % packet_words + self->latency[channel] + 1};
    return true;
}

static bool queue_piece(void *context, const ts_piece *piece, const char *route, int32_t latest,
                        ts_stretch *stretch, ts_error *error) {
    (void)route;
    (void)latest;
    queuer *self = context;
    return ts_tdm_send_legs(self->task->phase, piece, queue_leg, self, stretch, error);
}

static ts_rows encode(ts_arena *arena, const queuer *self) {
    const ts_tdm_plan *plan = self->plan;
    uint32_t count = self->legs.count;
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){self->legs.items[i].channel, i};
    }
    ts_sort_keyed(self->arena, order, count);
    ts_tdm_writer *writer =
        ts_tdm_writer_new(arena, self->task->machine, self->task->phase, plan->period);
    for (uint32_t channel = 0, next = 0; channel < plan->demand_count; channel++) {
        const ts_tdm_demand *demand = &plan->demands[channel];
        ts_tdm_write_channel(writer, demand->source, demand->tile, demand->phits);
        for (uint32_t k = 0; k < demand->packets; k++) {
            ts_tdm_write_packets(writer, plan->slots[demand->first_packet + k], 1,
                                 ts_tdm_route_of(demand, k));
        }
        for (; next < count && order[next].key == channel; next++) {
            const queued *entry = &self->legs.items[order[next].index];
            ts_tdm_write_piece(writer, entry->leg, entry->earliest_period);
        }
    }
    return ts_tdm_writer_end(writer);
}

// A ts_piece has one slot and one route. So a leg is told as a piece for each of its channel's
// packets in the table, with as many words as go in that packet over all periods.
static void list_pieces(ts_arena *arena, const queuer *self, ts_schedule *schedule) {
    const ts_tdm_task *task = self->task;
    TS_VECTOR(ts_piece) pieces = {0};
    TS_RESERVE(arena, &pieces, self->legs.count);
    for (const queued *entry = self->legs.items; entry < self->legs.items + self->legs.count;
         entry++) {
        const ts_tdm_demand *demand = &self->plan->demands[entry->channel];
        ts_tdm_leg part = entry->leg;
        uint32_t packet_words = ts_tdm_packet_words(task->machine, task->phase, part.transfer);
        uint32_t packets = (part.words - 1) / packet_words + 1;
        uint32_t unfilled = packets * packet_words - part.words;
        for (uint32_t k = 0; k < TS_MIN(packets, demand->packets); k++, part.offset += part.words) {
            uint64_t first = entry->first_packet + k;
            part.words = ((packets - k - 1) / demand->packets + 1) * packet_words -
                         (k == (packets - 1) % demand->packets ? unfilled : 0);
            ts_piece *piece = TS_PUSH(arena, &pieces);
            *piece = ts_tdm_piece_of(task, part, (uint32_t)cycle_of(self->plan, demand, first),
                                     ts_tdm_route_of(demand, (uint32_t)(first % demand->packets)));
            piece->period = self->plan->period;
        }
    }
    schedule->piece_count = pieces.count;
    schedule->pieces = pieces.items;
}

bool ts_tdm_queue(ts_arena *arena, const ts_tdm_task *task, const ts_tdm_channels *channels,
                  const ts_tdm_plan *plan, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    queuer self = {
        .arena = scratch,
        .task = task,
        .channels = channels,
        .plan = plan,
        .next_packet = TS_NEW(scratch, uint64_t, plan->demand_count),
        .latency = TS_NEW(scratch, uint32_t, plan->demand_count),
    };
    TS_RESERVE(scratch, &self.legs, (size_t)task->phase->destination_count + 1);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        for (uint32_t k = 0; k < (task->machine->tdm.links ? demand->packets : 1); k++) {
            ts_tdm_walk end =
                ts_tdm_walk_to_end(&task->network, demand->source, ts_tdm_route_of(demand, k));
            self.latency[i] = TS_MAX(self.latency[i], end.delay);
        }
    }
    ts_timer timer = {.context = &self, .place = queue_piece};
    ts_order_request request = {task->machine, task->phase, &task->dependencies, &timer};
    ts_order order;
    bool queued_all = ts_order_as_ready(scratch, &request, &order, error);
    if (queued_all) {
        *schedule = (ts_schedule){.rows = encode(arena, &self), .cycles = order.cycles};
        list_pieces(arena, &self, schedule);
    }
    ts_arena_free(scratch);
    return queued_all;
}
