// Periodic tables. Spread over N periods, a channel with k packets gets ceil(k / N) of them in the
// table. More periods make a shorter table and smaller rows, but round more bandwidth up.
#include "sched/fabric/tdm/scheduler.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"

enum {
    MOST_PACKETS = 1 << 19, // in a table, unless the channels are more
    ROOMY_PERIOD = 48,      // packets; in a shorter table, one slot too many costs over 2%
};

static const uint64_t MOST_WORK = 3000000000;

ts_tdm_channels ts_tdm_channels_of(ts_arena *arena, const ts_tdm_task *task) {
    const ts_phase *phase = task->phase;
    bool is_problem = ts_is_tdm_problem(phase);
    uint32_t count = phase->destination_count;
    ts_tdm_channels channels = {.of_destination = TS_NEW_RAW(arena, uint32_t, count)};
    ts_arena *scratch = ts_arena_child(arena);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    uint32_t *transfer_of = TS_NEW_RAW(scratch, uint32_t, count);
    uint32_t legs = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = transfer->first_destination;
             i < transfer->first_destination + transfer->destination_count; i++) {
            order[legs++] =
                (ts_keyed){ts_tdm_pair(transfer->source, phase->destinations[i].tile), i};
            transfer_of[i] = t;
        }
    }
    if (!is_problem) {
        ts_sort_keyed(scratch, order, legs);
    }
    TS_VECTOR(ts_tdm_demand) demands = {0};
    for (uint32_t i = 0; i < legs; i++) {
        uint32_t t = transfer_of[order[i].index];
        if (is_problem || i == 0 || order[i].key != order[i - 1].key) {
            *TS_PUSH(arena, &demands) =
                (ts_tdm_demand){.source = phase->transfers[t].source,
                                .tile = phase->destinations[order[i].index].tile,
                                .phits = ts_tdm_packet_phits(task->machine, phase, t)};
        }
        uint32_t *packets = &demands.items[demands.count - 1].packets;
        uint64_t more =
            is_problem ? phase->channels->items[t].bandwidth
                       : ts_tdm_packets_for(task->machine, phase, t, phase->transfers[t].words);
        *packets = (uint32_t)TS_MIN(*packets + more, UINT32_MAX);
        channels.of_destination[order[i].index] = demands.count - 1;
    }
    ts_arena_free(scratch);
    channels.count = demands.count;
    channels.demands = demands.items;
    return channels;
}

static uint32_t share(uint32_t packets, uint32_t rounds) {
    return (packets - 1) / rounds + 1;
}

typedef struct {
    uint64_t packets, work;
    double period; // in packets
} estimate;

// The period follows the busiest port, or the links. For those, `crowding` is how many slots the
// phase as a whole needs for each hop of a packet.
static estimate estimate_spread(const ts_tdm_task *task, const ts_tdm_channels *channels,
                                uint32_t rounds, double crowding, uint64_t *ports) {
    estimate guess = {0};
    uint64_t all_hops = 0;
    uint64_t edges = 0;
    uint64_t busiest = 0;
    for (uint32_t port = 0; port < 2 * task->phase->tile_count; port++) {
        ports[port] = 0;
    }
    for (const ts_tdm_demand *demand = channels->demands;
         demand < channels->demands + channels->count; demand++) {
        uint64_t packets = share(demand->packets, rounds);
        ports[2 * demand->source] += packets;
        ports[2 * demand->tile + 1] += packets;
        busiest = TS_MAX(busiest, TS_MAX(ports[2 * demand->source], ports[2 * demand->tile + 1]));
        guess.packets += packets;
        all_hops += packets * demand->hops;
        edges += packets * ((uint64_t)demand->hops * demand->hops / 3 + 4 * demand->hops + 20);
    }
    guess.period = TS_MAX((double)busiest, crowding * (double)all_hops);
    guess.work = 12 * edges;
    return guess;
}

static double find_crowding(ts_arena *arena, const ts_tdm_task *task,
                            const ts_tdm_channels *channels) {
    ts_tdm_flow *flows = TS_NEW_RAW(arena, ts_tdm_flow, channels->count);
    uint64_t all_hops = 1;
    for (uint32_t i = 0; i < channels->count; i++) {
        ts_tdm_demand *demand = &channels->demands[i];
        demand->hops = ts_tdm_hops(&task->network, demand->source, demand->tile);
        flows[i] = (ts_tdm_flow){demand->source, demand->tile, demand->packets};
        all_hops += (uint64_t)demand->packets * demand->hops;
    }
    ts_tdm_traffic traffic = {&task->network, flows, channels->count, 1, false};
    return (double)ts_tdm_load_of(arena, &traffic).slots / (double)all_hops;
}

ts_tdm_spreads ts_tdm_spreads_of(ts_arena *arena, const ts_tdm_task *task,
                                 const ts_tdm_channels *channels) {
    ts_arena *scratch = ts_arena_child(arena);
    double crowding = find_crowding(scratch, task, channels);
    uint64_t *ports = TS_NEW_RAW(scratch, uint64_t, 2 * task->phase->tile_count);
    uint32_t most = 1;
    for (uint32_t i = 0; i < channels->count; i++) {
        most = TS_MAX(most, channels->demands[i].packets);
    }
    ts_indices rounds = {0};
    TS_VECTOR(uint64_t) work = {0};
    uint32_t chosen = 0;
    double least = 0;
    // The fullest channel gets 1, 2, 3 ... packets, and from 32 on a sixteenth more each time.
    for (uint32_t fullest = 1, last = 0; last != 1; fullest += TS_MAX(fullest / 16, 1)) {
        uint32_t count = share(most, fullest);
        if (count == last) {
            continue;
        }
        last = count;
        estimate guess = estimate_spread(task, channels, count, crowding, ports);
        if (rounds.count > 0 && (guess.packets > MOST_PACKETS || guess.work > MOST_WORK)) {
            break;
        }
        // A longer table must gain 2% to be worth its bytes.
        double cycles = (guess.period + (guess.period < ROOMY_PERIOD && count > 1)) * count;
        if (rounds.count == 0 || cycles < 0.98 * least) {
            chosen = rounds.count;
            least = cycles;
        }
        *TS_PUSH(arena, &rounds) = count;
        *TS_PUSH(arena, &work) = guess.work;
    }
    ts_arena_free(scratch);
    return (ts_tdm_spreads){rounds.count, chosen, rounds.items, work.items};
}

bool ts_tdm_periodic(ts_arena *arena, const ts_tdm_task *task, const ts_tdm_channels *channels,
                     uint32_t rounds, ts_tdm_budget budget, ts_schedule *schedule,
                     ts_error *error) {
    // The plan's routes stay, since the schedule's pieces point to them.
    ts_tdm_plan plan = {.network = &task->network,
                        .demand_count = channels->count,
                        .demands =
                            TS_COPY(arena, ts_tdm_demand, channels->demands, channels->count)};
    for (uint32_t i = 0; i < plan.demand_count; i++) {
        plan.demands[i].packets = share(plan.demands[i].packets, rounds);
    }
    if (!ts_tdm_make_table(arena, &plan, budget)) {
        return TS_FAIL(error, "the slot table would have more than %s slots",
                       TS_THOUSANDS(TS_TDM_MAX_PERIOD));
    }
    bool queued = ts_tdm_queue(arena, task, channels, &plan, schedule, error);
    schedule->stopped_at_bound = ts_is_tdm_problem(task->phase) && plan.period == plan.bound;
    return queued;
}
