#include "tests/packet/plain.h"

#include "sim/base/vector.h"

#include <string.h>

enum {
    PORTS = 5,
    LOCAL = 4,
    MOST = PORTS * TS_MAX_VCS,
    DEEPEST = 16,  // buffer
    PATIENCE = 50, // cycles
};

typedef struct {
    uint32_t packet, number;
} flit;

typedef struct {
    flit queue[DEEPEST];
    uint32_t length;
    enum {
        IDLE,
        WAITING,
        ACTIVE
    } state;
    uint32_t port, first_vc, end_vc, vc; // of the output
    uint32_t routed;                     // the cycle in which its head was
} input;

typedef struct {
    uint32_t grant[MOST], accept[MOST];
} islip;

typedef struct {
    input inputs[MOST];
    uint32_t credits[MOST];
    bool owned[MOST];
    islip vc_allocator, switch_allocator;
    uint32_t vc_pointers[PORTS];
    // Its source.
    uint32_t source_credits[TS_MAX_VCS];
    uint32_t packet, flits_sent, source_vc;
} router;

typedef struct {
    uint32_t cycle;
    uint32_t *credit; // either this is set,
    input *into;      // or this, or the flit reaches a sink
    flit moved;
} event;

typedef struct {
    ts_arena *arena;
    ts_grid grid;
    ts_packet_settings settings;
    plain_packet *packets;
    uint32_t count;
    router *routers;
    TS_VECTOR(event) events;
    uint32_t now, last_motion;
    plain_totals totals;
} twin;

static void later(twin *self, uint32_t delay, event what) {
    what.cycle = self->now + delay;
    *TS_PUSH(self->arena, &self->events) = what;
    self->last_motion = self->now;
}

static void deliver(twin *self) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->events.count; i++) {
        event due = self->events.items[i];
        if (due.cycle != self->now) {
            self->events.items[kept++] = due;
        } else if (due.credit) {
            ++*due.credit;
        } else if (due.into) {
            due.into->queue[due.into->length++] = due.moved;
        } else if (due.moved.number + 1 == self->packets[due.moved.packet].flits) {
            self->packets[due.moved.packet].arrived = self->now;
        }
    }
    self->events.count = kept;
}

static void run_source(twin *self, uint32_t tile) {
    router *own = &self->routers[tile];
    uint32_t vcs = self->settings.vcs;
    while (own->packet < self->count && self->packets[own->packet].source != tile) {
        own->packet++;
    }
    if (own->packet == self->count) {
        return;
    }
    plain_packet *packet = &self->packets[own->packet];
    if (packet->created > self->now) {
        self->last_motion = self->now;
        return;
    }
    for (uint32_t i = 1; i <= vcs && packet->sent == TS_NONE; i++) {
        if (own->source_credits[(own->source_vc + i) % vcs]) {
            own->source_vc = (own->source_vc + i) % vcs;
            packet->sent = self->now;
        }
    }
    if (packet->sent == TS_NONE || own->source_credits[own->source_vc] == 0) {
        return;
    }
    own->source_credits[own->source_vc]--;
    later(self, self->settings.injection_delay,
          (event){.into = &own->inputs[LOCAL * vcs + own->source_vc],
                  .moved = {own->packet, own->flits_sent++}});
    if (own->flits_sent == packet->flits) {
        own->packet++;
        own->flits_sent = 0;
    }
}

static void route(const twin *self, uint32_t tile, input *head) {
    const plain_packet *packet = &self->packets[head->queue[0].packet];
    uint32_t width = self->grid.width;
    uint32_t vcs = self->settings.vcs;
    head->state = WAITING;
    head->routed = self->now;
    head->port = LOCAL;
    head->first_vc = 0;
    head->end_vc = vcs;
    for (uint32_t turn = 0; turn < 2 && head->port == LOCAL; turn++) {
        uint32_t axis = turn ^ self->settings.routing;
        uint32_t size = axis ? self->grid.height : width;
        uint32_t at = axis ? tile / width : tile % width;
        uint32_t from = axis ? packet->source / width : packet->source % width;
        uint32_t to = axis ? packet->destination / width : packet->destination % width;
        if (at == to) {
            continue;
        }
        bool up = to > at;
        if (self->grid.wraps) {
            uint32_t upwards = (to + size - from) % size;
            up = 2 * upwards == size ? packet->positive[axis] : 2 * upwards < size;
            head->first_vc = from > to ? vcs / 2 : 0;
            head->end_vc = from > to ? vcs : vcs - vcs / 2;
        }
        head->port = 2 * axis + !up;
    }
}

// Gives each input's output, or TS_NONE.
static void allocate(islip *pointers, uint32_t n, bool asks[MOST][MOST], uint32_t *matches) {
    uint32_t granted[MOST];
    for (uint32_t out = 0; out < n; out++) {
        granted[out] = TS_NONE;
        for (uint32_t i = 0; i < n && granted[out] == TS_NONE; i++) {
            uint32_t in = (pointers->grant[out] + i) % n;
            granted[out] = asks[in][out] ? in : TS_NONE;
        }
    }
    for (uint32_t in = 0; in < n; in++) {
        matches[in] = TS_NONE;
        for (uint32_t i = 0; i < n && matches[in] == TS_NONE; i++) {
            uint32_t out = (pointers->accept[in] + i) % n;
            if (granted[out] == in) {
                matches[in] = out;
                pointers->accept[in] = (out + 1) % n;
                pointers->grant[out] = (in + 1) % n;
            }
        }
    }
}

static router *neighbour(const twin *self, uint32_t tile, uint32_t port) {
    uint32_t width = self->grid.width;
    uint32_t height = self->grid.height;
    uint32_t x = (tile % width + width + (port == 0) - (port == 1)) % width;
    uint32_t y = (tile / width + height + (port == 2) - (port == 3)) % height;
    return &self->routers[x + width * y];
}

static void cross_switch(twin *self, uint32_t tile, uint32_t port, uint32_t vc) {
    const ts_packet_settings *settings = &self->settings;
    router *own = &self->routers[tile];
    uint32_t vcs = settings->vcs;
    input *from = &own->inputs[port * vcs + vc];
    uint32_t output = from->port * vcs + from->vc;
    flit moved = from->queue[0];
    memmove(from->queue, from->queue + 1, --from->length * sizeof moved);
    own->credits[output]--;
    own->vc_pointers[port] = (vc + 1) % vcs;
    if (from->port == LOCAL) {
        later(self, settings->ejection_delay, (event){.moved = moved});
        later(self, settings->ejection_delay + settings->sink_credit_delay,
              (event){.credit = &own->credits[output]});
    } else {
        later(self, settings->link_delay,
              (event){
                  .into =
                      &neighbour(self, tile, from->port)->inputs[(from->port ^ 1) * vcs + from->vc],
                  .moved = moved});
    }
    if (port == LOCAL) {
        later(self, settings->source_credit_delay, (event){.credit = &own->source_credits[vc]});
    } else {
        later(self, settings->credit_delay,
              (event){.credit = &neighbour(self, tile, port)->credits[(port ^ 1) * vcs + vc]});
    }
    if (moved.number + 1 == self->packets[moved.packet].flits) {
        from->state = IDLE;
        own->owned[output] = false;
    }
}

// Which VC of each input port wins the switch, or TS_NONE.
static void allocate_switch(twin *self, router *own, uint32_t winners[PORTS]) {
    static bool asks[MOST][MOST];
    uint32_t vcs = self->settings.vcs;
    uint32_t stands_for[PORTS][PORTS] = {0};
    bool wanted[PORTS] = {0};
    for (uint32_t port = 0; port < PORTS; port++) {
        memset(asks[port], 0, PORTS);
        for (uint32_t i = 0; i < vcs; i++) {
            uint32_t vc = (own->vc_pointers[port] + i) % vcs;
            const input *in = &own->inputs[port * vcs + vc];
            wanted[in->port] |= in->length && in->state != IDLE && self->now >= in->routed + 2;
            if (in->length && in->state == ACTIVE && own->credits[in->port * vcs + in->vc] &&
                !asks[port][in->port]) {
                asks[port][in->port] = true;
                stands_for[port][in->port] = vc;
            }
        }
    }
    allocate(&own->switch_allocator, PORTS, asks, winners);
    for (uint32_t port = 0; port < PORTS; port++) {
        bool wins = winners[port] != TS_NONE;
        self->totals.busy += wins;
        self->totals.stalled += (uint64_t)wanted[port] - wins;
        winners[port] = wins ? stands_for[port][winners[port]] : TS_NONE;
    }
}

static void allocate_vcs(const twin *self, router *own) {
    static bool asks[MOST][MOST];
    uint32_t vcs = self->settings.vcs;
    uint32_t n = PORTS * vcs;
    bool anyone = false;
    for (uint32_t i = 0; i < n; i++) {
        const input *in = &own->inputs[i];
        memset(asks[i], 0, n);
        for (uint32_t vc = in->first_vc; vc < in->end_vc && in->state == WAITING; vc++) {
            anyone |= asks[i][in->port * vcs + vc] = !own->owned[in->port * vcs + vc];
        }
    }
    uint32_t matches[MOST];
    if (!anyone) {
        return;
    }
    allocate(&own->vc_allocator, n, asks, matches);
    for (uint32_t i = 0; i < n; i++) {
        if (matches[i] != TS_NONE) {
            own->inputs[i].state = ACTIVE;
            own->inputs[i].vc = matches[i] % vcs;
            own->owned[matches[i]] = true;
        }
    }
}

// The last stage decides first and acts last, so that no stage sees what another does in this
// cycle.
static void run_router(twin *self, uint32_t tile) {
    router *own = &self->routers[tile];
    uint32_t winners[PORTS];
    allocate_switch(self, own, winners);
    allocate_vcs(self, own);
    for (input *in = own->inputs; in < own->inputs + PORTS * self->settings.vcs; in++) {
        if (in->length && in->state == IDLE) {
            route(self, tile, in);
        }
    }
    for (uint32_t port = 0; port < PORTS; port++) {
        if (winners[port] != TS_NONE) {
            cross_switch(self, tile, port, winners[port]);
        }
    }
}

plain_totals plain_run(ts_arena *arena, const ts_machine *machine, plain_packet *packets,
                       uint32_t count) {
    twin self = {.arena = arena,
                 .grid = machine->grid,
                 .settings = machine->packet,
                 .packets = packets,
                 .count = count,
                 .routers = TS_NEW(arena, router, machine->tile_count)};
    for (router *own = self.routers; own < self.routers + machine->tile_count; own++) {
        own->source_vc = self.settings.vcs - 1;
        for (uint32_t i = 0; i < MOST; i++) {
            own->credits[i] = own->source_credits[i % TS_MAX_VCS] = self.settings.buffer_flits;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        packets[i].sent = packets[i].arrived = TS_NONE;
    }
    for (; self.now < self.last_motion + PATIENCE; self.now++) {
        deliver(&self);
        for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
            run_source(&self, tile);
            run_router(&self, tile);
        }
    }
    return self.totals;
}
