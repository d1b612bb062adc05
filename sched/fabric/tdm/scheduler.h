// What the parts of the TDM scheduler share. A table is either periodic, with each channel's queue
// running through it many times, or laid out once over the whole phase.
#ifndef TS_SCHED_FABRIC_TDM_SCHEDULER_H
#define TS_SCHED_FABRIC_TDM_SCHEDULER_H

#include "sched/fabric/tdm/table.h"
#include "sched/plugin/order.h"
#include "sched/schedule.h"
#include "sim/capture/poseidon/problem.h"

// A phase in which every receiver can be reached, and every packet can carry a word.
typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    ts_tdm_network network;
    ts_dependencies dependencies;
    const uint32_t *indices; // entry i is i, for the lists of pieces with one receiver
} ts_tdm_task;

static inline uint32_t ts_tdm_gcd(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline uint32_t ts_tdm_packet_phits(const ts_machine *machine, const ts_phase *phase,
                                           uint32_t transfer) {
    return ts_is_tdm_problem(phase) ? phase->channels->items[transfer].phits
                                    : machine->tdm.packet_phits;
}

static inline uint32_t ts_tdm_packet_words(const ts_machine *machine, const ts_phase *phase,
                                           uint32_t transfer) {
    return ts_tdm_packet_phits(machine, phase, transfer) - machine->tdm.header_phits;
}

static inline uint32_t ts_tdm_packets_for(const ts_machine *machine, const ts_phase *phase,
                                          uint32_t transfer, uint32_t words) {
    return (words - 1) / ts_tdm_packet_words(machine, phase, transfer) + 1;
}

static inline ts_tdm_leg ts_tdm_leg_of(const ts_piece *piece, uint32_t receiver) {
    return (ts_tdm_leg){piece->transfer,
                        piece->receiver_count ? piece->receivers[receiver] : receiver,
                        piece->offset, piece->words};
}

static inline ts_piece ts_tdm_piece_of(const ts_tdm_task *task, ts_tdm_leg leg, uint32_t start,
                                       const char *route) {
    bool multicast = task->phase->transfers[leg.transfer].destination_count > 1;
    return (ts_piece){.transfer = leg.transfer,
                      .offset = leg.offset,
                      .words = leg.words,
                      .start = start,
                      .receiver_count = multicast,
                      .receivers = multicast ? &task->indices[leg.receiver] : NULL,
                      .route = route};
}

// Sends a leg from a cycle on, and says when it went.
typedef bool ts_tdm_sender(void *context, ts_tdm_leg leg, uint64_t from, ts_stretch *stretch,
                           ts_error *error);

// Sends a piece to one receiver after another, none before the first (placer.c).
bool ts_tdm_send_legs(const ts_phase *phase, const ts_piece *piece, ts_tdm_sender *send,
                      void *context, ts_stretch *stretch, ts_error *error);

// One table over the whole phase, in which each packet takes the first free slot (placer.c). The
// order comes from a plugin, or else from a list, or else from the transfers' becoming ready.
bool ts_tdm_place(ts_arena *arena, const ts_tdm_task *task, const ts_policy *plugin,
                  const ts_given_pieces *list, ts_schedule *schedule, ts_error *error);

// Encodes valid pieces at their times (timed.c).
bool ts_tdm_encode(ts_arena *arena, const ts_tdm_task *task, const ts_piece *pieces, uint32_t count,
                   ts_schedule *schedule, ts_error *error);

// The channels of a phase (periodic.c). A problem has one for each transfer, and a capture one for
// each pair of tiles.
typedef struct {
    uint32_t count;
    ts_tdm_demand *demands;   // with the packets of the whole phase
    uint32_t *of_destination; // by the phase's destination
} ts_tdm_channels;

ts_tdm_channels ts_tdm_channels_of(ts_arena *arena, const ts_tdm_task *task);

// Numbers of periods over which a capture could be spread, from the most (with one packet for each
// channel in the table) down to what would take too long to schedule.
typedef struct {
    uint32_t count, chosen; // an index: the shortest table that loses little by rounding
    const uint32_t *rounds;
    const uint64_t *work; // of filling each table, roughly in the units of a ts_tdm_budget
} ts_tdm_spreads;

ts_tdm_spreads ts_tdm_spreads_of(ts_arena *arena, const ts_tdm_task *task,
                                 const ts_tdm_channels *channels);

// A table that carries the channels' packets in so many periods, and the queues on it.
bool ts_tdm_periodic(ts_arena *arena, const ts_tdm_task *task, const ts_tdm_channels *channels,
                     uint32_t rounds, ts_tdm_budget budget, ts_schedule *schedule, ts_error *error);

// Queues the phase's transfers on a table, and encodes both (queues.c).
bool ts_tdm_queue(ts_arena *arena, const ts_tdm_task *task, const ts_tdm_channels *channels,
                  const ts_tdm_plan *plan, ts_schedule *schedule, ts_error *error);

#endif
