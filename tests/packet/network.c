// The engine by itself, against its plain twin and against figures worked out by hand.
#include "sim/base/random.h"
#include "sim/fabric/packet/network/monitor.h"
#include "tests/packet/plain.h"
#include "tests/packet/support.h"

typedef struct {
    const ts_machine *machine;
    ts_network *network;
    plain_packet *packets;
    uint32_t count;
    uint32_t *next; // by source: where to look for its next packet
    plain_totals totals;
} listed;

static bool next_listed(void *context, uint32_t tile, ts_packet *packet) {
    listed *self = context;
    uint32_t *at = &self->next[tile];
    while (*at < self->count && self->packets[*at].source != tile) {
        ++*at;
    }
    if (*at == self->count) {
        return false;
    }
    const plain_packet *plain = &self->packets[*at];
    *packet = (ts_packet){.flits = plain->flits, .created = plain->created, .tag = (*at)++};
    ts_journey journey = {.source = tile,
                          .destination = plain->destination,
                          .positive = {plain->positive[0], plain->positive[1]}};
    ts_route_packet(self->machine, &journey, &packet->route);
    return true;
}

static void listed_arrived(void *context, uint32_t router, const ts_packet *packet) {
    listed *self = context;
    plain_packet *plain = &self->packets[packet->tag];
    plain->sent = packet->sent;
    plain->arrived = router == plain->destination ? ts_network_now(self->network) : 0;
}

static listed *run_engine(ts_arena *arena, const ts_machine *machine, const plain_packet *packets,
                          uint32_t count) {
    listed *self = TS_NEW(arena, listed, 1);
    *self = (listed){.machine = machine,
                     .packets = TS_COPY(arena, plain_packet, packets, count),
                     .count = count,
                     .next = TS_NEW(arena, uint32_t, machine->tile_count)};
    self->network = ts_network_new(arena, machine,
                                   (ts_network_client){.context = self,
                                                       .feeds_per_router = 1,
                                                       .next = next_listed,
                                                       .arrived = listed_arrived});
    ts_monitor *monitor = ts_monitor_new(self->network, false);
    for (uint32_t i = 0; i < count; i++) {
        self->packets[i].arrived = TS_NONE;
        ts_network_wake(self->network, packets[i].source);
    }
    cr_assert(!ts_network_run(self->network, 2000000000));
    uint32_t carrier_count = 0;
    const ts_carrier *carriers = ts_monitor_carriers(monitor, arena, &carrier_count);
    for (const ts_carrier *at = carriers; at < carriers + carrier_count; at++) {
        self->totals.busy += at->kind == TS_CARRIER_INJECTION ? 0 : at->busy;
        self->totals.stalled += at->kind == TS_CARRIER_INJECTION ? 0 : at->stalled;
    }
    return self;
}

static const ts_machine *random_machine(ts_random *random) {
    static const uint32_t vcs[] = {1, 2, 2, 3, 4, 4, 5, 8, 13, 32};
    static const char *const delays[] = {"injection", "link",          "ejection",
                                         "credit",    "source_credit", "sink_credit"};
    uint32_t count = vcs[ts_random_below(random, TS_COUNT(vcs))];
    uint32_t side = count > 8 ? 3 : 6;
    ts_string_builder spec = {.arena = test_arena()};
    ts_append(&spec, "packet-%s", count > 1 && ts_random_below(random, 2) ? "torus" : "mesh");
    ts_append(&spec, ":%u", 1 + ts_random_below(random, side));
    ts_append(&spec, "x%u,vcs=%u", 1 + ts_random_below(random, side), count);
    ts_append(&spec, ",buffer_flits=%u", 1 + ts_random_below(random, 10));
    ts_append(&spec, ",routing=%c-first", "xy"[ts_random_below(random, 2)]);
    for (size_t i = 0; i < TS_COUNT(delays); i++) {
        if (ts_random_below(random, 2)) {
            ts_append(&spec, ",%s_delay=%u", delays[i], 1 + ts_random_below(random, 9));
        }
    }
    return machine_of("%s", ts_built(&spec));
}

static plain_packet *random_packets(ts_arena *arena, ts_random *random, uint32_t tiles,
                                    uint32_t count) {
    plain_packet *packets = TS_NEW(arena, plain_packet, count);
    uint32_t longest = 1 + ts_random_below(random, 12);
    uint32_t span = 1 + ts_random_below(random, 300);
    uint32_t targets = ts_random_below(random, 3) ? tiles : 1 + tiles / 4;
    for (uint32_t i = 0; i < count; i++) {
        packets[i].source = ts_random_below(random, tiles);
        packets[i].destination = ts_random_below(random, targets);
        packets[i].flits = 1 + ts_random_below(random, longest);
        packets[i].created = i * span / count + ts_random_below(random, 4);
        packets[i].positive[0] = ts_random_below(random, 2);
        packets[i].positive[1] = ts_random_below(random, 2);
    }
    return packets;
}

Test(network, agrees_with_the_plain_twin, .timeout = 240) {
    for (uint32_t seed = 0; seed < test_seeds(120); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        const ts_machine *machine = random_machine(&random);
        uint32_t count = 1 + ts_random_below(&random, 200);
        plain_packet *packets = random_packets(arena, &random, machine->tile_count, count);
        const listed *ours = run_engine(arena, machine, packets, count);
        plain_totals totals = plain_run(arena, machine, packets, count);
        bool whole = true;
        uint32_t same = 0;
        for (; same < count && ours->packets[same].arrived == packets[same].arrived &&
               (packets[same].arrived == TS_NONE || ours->packets[same].sent == packets[same].sent);
             same++) {
            whole &= packets[same].arrived != TS_NONE;
        }
        cr_assert(same == count, "seed %u, packet %u", seed, same);
        cr_assert(ours->totals.busy == totals.busy, "seed %u", seed);
        cr_assert(!whole || ours->totals.stalled == totals.stalled, "seed %u", seed);
        ts_string_builder circle = {.arena = arena};
        uint32_t tile = 0;
        cr_assert(ts_network_deadlock(ours->network, &circle, &tile) == !whole, "seed %u", seed);
        ts_arena_free(arena);
    }
}

Test(network, an_empty_mesh_takes_five_cycles_a_link, .timeout = 20) {
    plain_packet packet = {.source = 1, .destination = 8 * 3 + 5, .flits = 6, .created = 10};
    const listed *ours = run_engine(test_arena(), machine_of("packet-mesh:8x8"), &packet, 1);
    cr_assert_eq(ours->packets[0].arrived, 10 + 5 * 7 + 6 + 6);
}

Test(network, the_unloaded_latency_allows_for_small_buffers, .timeout = 20) {
    for (uint32_t buffer = 1; buffer < 9; buffer++) {
        const ts_machine *machine = machine_of("packet-mesh:4x1,buffer_flits=%u", buffer);
        for (uint32_t i = 0; i < 4 * 12; i++) {
            plain_packet packet = {.destination = i % 4, .flits = 1 + i / 4};
            const listed *ours = run_engine(test_arena(), machine, &packet, 1);
            cr_assert(ours->packets[0].arrived ==
                          ts_unloaded_latency(&machine->packet, i % 4, packet.flits),
                      "buffer %u, %u links, %u flits: %u", buffer, i % 4, packet.flits,
                      ours->packets[0].arrived);
        }
    }
}

// It would take hours to step through these cycles.
Test(network, jumps_over_idle_time, .timeout = 20) {
    plain_packet packets[] = {{.destination = 1, .flits = 1, .created = 900000000},
                              {.source = 7, .destination = 7, .flits = 1, .created = 1900000000}};
    const listed *ours = run_engine(test_arena(), machine_of("packet-mesh:32x32"), packets, 2);
    cr_assert_eq(ours->packets[0].arrived, 900000012);
    cr_assert_eq(ours->packets[1].arrived, 1900000007);
}
