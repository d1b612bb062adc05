// The tiles' network interfaces. Each runs its row, cuts the messages into packets, and on the
// Wormhole answers reads and acknowledges writes.
#include "sim/base/listener.h"
#include "sim/base/search.h"
#include "sim/fabric/packet/exchange.h"

enum {
    COMMAND_FEED, // of a router
    ANSWER_FEEDS, // one for each VC on which requests come, since each is answered by itself
    REQUEST_VCS = 0x3f3f, // all but those of responses
    ISSUE_RATE_CYCLES = 10000,
    CYCLES_BETWEEN_REPORTS = 1 << 12,
};

// Something for a feed to send: the packets of a command from `part` on, or one answer.
typedef struct {
    uint32_t command, part;
    uint32_t cycle; // from which on it may
    uint32_t next;
} job;

typedef struct {
    uint32_t first, last; // jobs; 0 is none
    uint64_t issues_from; // the first tick at which the core can issue its next packet
} job_queue;

typedef struct {
    ts_exchange *exchange;
    const ts_packet_settings *settings;
    uint32_t tiles, feeds_per_router;
    TS_VECTOR(job) jobs;
    uint32_t free_jobs;
    job_queue *queues;    // by feed
    uint32_t *unanswered; // by router
    uint64_t packets_arrived;
} interfaces;

static uint32_t within_limit(uint64_t cycle) {
    return (uint32_t)TS_MIN(cycle, (uint64_t)TS_MAX_CYCLES + 1);
}

static void add_job(interfaces *self, uint32_t router, uint32_t feed, job added) {
    uint32_t index = self->free_jobs;
    if (index) {
        self->free_jobs = self->jobs.items[index].next;
    } else {
        index = self->jobs.count;
        (void)TS_PUSH(self->exchange->arena, &self->jobs);
    }
    self->jobs.items[index] = added;
    feed += router * self->feeds_per_router;
    job_queue *queue = &self->queues[feed];
    *(queue->first ? &self->jobs.items[queue->last].next : &queue->first) = index;
    queue->last = index;
    ts_network_wake(self->exchange->network, feed);
}

static void drop_first_job(interfaces *self, job_queue *queue) {
    uint32_t index = queue->first;
    queue->first = self->jobs.items[index].next;
    self->jobs.items[index].next = self->free_jobs;
    self->free_jobs = index;
}

static void keep_busy(interfaces *self, uint32_t tile, uint32_t end) {
    uint32_t *cycles = &self->exchange->simulation->row_cycles[tile];
    *cycles = TS_MAX(*cycles, end);
}

// Runs a row as far as it can go, which may be far ahead of the network.
static void run_row(interfaces *self, uint32_t tile) {
    ts_exchange *exchange = self->exchange;
    ts_row_state *row = &exchange->rows[tile];
    for (; row->next < row->end; row->next++) {
        const ts_command *command = &exchange->commands.items[row->next];
        if (command->packets) {
            add_job(self, command->instruction.plane * self->tiles + tile, COMMAND_FEED,
                    (job){.command = row->next, .cycle = row->cycle});
        } else if (command->instruction.op == TS_PACKET_AT) {
            row->cycle = TS_MAX(row->cycle, command->instruction.count);
        } else if (!ts_wait_is_over(exchange, command)) {
            break;
        }
    }
    keep_busy(self, tile, row->cycle);
}

static bool next_packet(void *context, uint32_t feed, ts_packet *packet) {
    interfaces *self = context;
    job_queue *queue = &self->queues[feed];
    if (!queue->first) {
        return false;
    }
    job *first = &self->jobs.items[queue->first];
    const ts_command *command = &self->exchange->commands.items[first->command];
    bool is_answer = first->part & TS_ANSWER;
    packet->tag = first->command;
    packet->part = first->part;
    packet->created = first->cycle;
    if (!is_answer) {
        uint64_t issued = TS_MAX((uint64_t)first->cycle * TS_TICKS, queue->issues_from);
        uint32_t rate = self->settings->issue_rate;
        queue->issues_from = issued + (rate ? ISSUE_RATE_CYCLES * TS_TICKS / rate : 0);
        packet->created = within_limit(issued / TS_TICKS + self->settings->issue_latency);
    }
    ts_fill_packet(self->exchange, feed / self->feeds_per_router, packet);
    if (is_answer || ++first->part == command->packets) {
        drop_first_job(self, queue);
    }
    return true;
}

static bool branch_off(void *context, uint32_t router, uint32_t port, ts_packet *branch) {
    return ts_start_branch(((const interfaces *)context)->exchange, router, port, branch);
}

static void count_unanswered(interfaces *self, uint32_t router, int change) {
    self->unanswered[router] += (uint32_t)change;
    ts_network_bar_sink(self->exchange->network, router,
                        self->unanswered[router] >= self->settings->target_queue ? REQUEST_VCS : 0);
}

static void packet_left(void *context, uint32_t feed, const ts_packet *packet) {
    interfaces *self = context;
    ts_exchange *exchange = self->exchange;
    ts_command *command = &exchange->commands.items[packet->tag];
    uint32_t router = feed / self->feeds_per_router;
    uint32_t end = ts_network_now(exchange->network) + 1;
    keep_busy(self, router % self->tiles, end);
    if (packet->part & TS_ANSWER) {
        count_unanswered(self, router, -1);
    }
    if (ts_has_words(command, packet)) {
        uint32_t part = packet->part & ~TS_ANSWER;
        exchange->times[command->first_time + part] = packet->sent;
        command->end = part + 1 == command->packets ? end : command->end;
    }
}

static void answer(interfaces *self, uint32_t router, const ts_packet *request, uint64_t cycle) {
    if (ts_dram_channel(router % self->tiles) != TS_NONE) {
        cycle += self->settings->dram_latency;
    }
    count_unanswered(self, router, 1);
    ts_leg last = request->leg > 1 ? request->route.legs[request->leg - 2] : request->route.entry;
    add_job(self, router, ANSWER_FEEDS + last.first_vc,
            (job){request->tag, request->part | TS_ANSWER, within_limit(cycle), 0});
}

// The cycle after a packet's words are in memory. DRAM starts to write as the first of them come. A
// tile's memory never holds words up, but then supplies nothing for as long as they took.
static uint32_t store_words(interfaces *self, uint32_t tile, const ts_packet *packet) {
    const ts_packet_settings *settings = self->settings;
    ts_network *network = self->exchange->network;
    const ts_command *command = &self->exchange->commands.items[packet->tag];
    uint32_t end = ts_network_now(network) + 1;
    if (!settings->is_wormhole || !ts_has_words(command, packet)) {
        return end;
    }
    uint32_t flits = ts_data_flits(settings, command, packet);
    if (ts_dram_channel(tile) == TS_NONE) {
        ts_network_use_memory(network, TS_FIRST_TILE_MEMORY + tile, end,
                              (uint64_t)flits * ts_flit_ticks(settings, settings->memory_rate));
        return end;
    }
    uint64_t ticks = (uint64_t)flits * ts_flit_ticks(settings, settings->dram_write_rate);
    uint64_t written = ts_network_use_memory(network, ts_dram_channel(tile), end - flits, ticks);
    return within_limit(TS_MAX(written, end));
}

static void deliver(interfaces *self, uint32_t router, const ts_packet *packet) {
    ts_exchange *exchange = self->exchange;
    const ts_command *command = &exchange->commands.items[packet->tag];
    ts_receipt *receipts = &exchange->receipts.items[command->first_receipt];
    uint32_t tile = router % self->tiles;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, command->receipt_count, receipts[at].tile >= tile);
    uint32_t end = store_words(self, tile, packet);
    exchange->times[receipts[at].first_time + (packet->part & ~TS_ANSWER)] = end - 1;
    receipts[at].end = TS_MAX(receipts[at].end, end);
    exchange->rows[command->tile].finish = TS_MAX(exchange->rows[command->tile].finish, end);
    keep_busy(self, tile, end);
    if (command->instruction.acknowledged && !(packet->part & TS_ANSWER)) {
        answer(self, router, packet, (uint64_t)end + self->settings->ack_latency);
    }
    if (--receipts[at].missing == 0) {
        run_row(self, tile);
    }
}

static void packet_arrived(void *context, uint32_t router, const ts_packet *packet) {
    interfaces *self = context;
    ts_exchange *exchange = self->exchange;
    const ts_command *command = &exchange->commands.items[packet->tag];
    uint32_t tile = router % self->tiles;
    uint32_t now = ts_network_now(exchange->network);
    bool is_answer = packet->part & TS_ANSWER;
    if (packet->branches &&
        !ts_multicast_reaches(&command->instruction.area, command->tile, tile)) {
        return; // a line of the rectangle ends on a tile that is no receiver
    }
    self->packets_arrived++;
    if (exchange->monitor) {
        ts_note_arrival(
            exchange, packet,
            (ts_trace_packet){.tile = tile,
                              .send = ts_has_words(command, packet) ? packet->tag : TS_NONE,
                              .arrived = now});
    }
    if (is_answer == (command->instruction.op == TS_PACKET_READ)) {
        deliver(self, router, packet);
    } else if (is_answer) { // an acknowledgement
        exchange->rows[tile].finish = TS_MAX(exchange->rows[tile].finish, now + 1);
        keep_busy(self, tile, now + 1);
    } else { // a read's request
        answer(self, router, packet, now + 1);
    }
}

static bool check_cycles(const ts_exchange *exchange, bool stopped, ts_error *error) {
    const ts_simulation *simulation = exchange->simulation;
    for (uint32_t tile = 0; tile < simulation->judge->tile_count; tile++) {
        if (simulation->row_cycles[tile] > TS_MAX_CYCLES) {
            return TS_FAIL(error, "tile %u: the row outlasts the limit of %d cycles", tile,
                           TS_MAX_CYCLES);
        }
    }
    return stopped || TS_FAIL(error, "the rows outlast the limit of %d cycles", TS_MAX_CYCLES);
}

static ts_network_client client_of(interfaces *self) {
    ts_network_client client = {.context = self,
                                .feeds_per_router = self->feeds_per_router,
                                .next = next_packet,
                                .left = packet_left,
                                .arrived = packet_arrived};
    if (self->settings->is_wormhole) {
        uint32_t *shared = TS_NEW_RAW(self->exchange->arena, uint32_t, TS_WORMHOLE_MEMORIES);
        for (uint32_t i = 0; i < TS_WORMHOLE_MEMORIES; i++) {
            shared[i] = i < TS_FIRST_MEMORY_PORT
                            ? TS_NONE
                            : TS_FIRST_TILE_MEMORY + (i - TS_FIRST_MEMORY_PORT) % TS_WORMHOLE_TILES;
        }
        client.memory_count = TS_WORMHOLE_MEMORIES;
        client.shared = shared;
        client.shared_ticks = ts_flit_ticks(self->settings, self->settings->memory_rate);
        client.branch = branch_off;
    }
    return client;
}

bool ts_exchange_run(ts_exchange *exchange, ts_error *error) {
    const ts_machine *machine = exchange->machine;
    const ts_replay_options *options = exchange->simulation->options;
    uint32_t routers = machine->tile_count * ts_plane_count(&machine->packet);
    interfaces *self = TS_NEW(exchange->arena, interfaces, 1);
    *self = (interfaces){
        .exchange = exchange,
        .settings = &machine->packet,
        .tiles = machine->tile_count,
        .feeds_per_router = machine->packet.is_wormhole ? ANSWER_FEEDS + machine->packet.vcs : 1,
        .unanswered = TS_NEW(exchange->arena, uint32_t, routers),
    };
    self->queues = TS_NEW(exchange->arena, job_queue, routers * self->feeds_per_router);
    *TS_PUSH(exchange->arena, &self->jobs) = (job){0};
    exchange->network = ts_network_new(exchange->arena, machine, client_of(self));
    if (options->remarks || options->trace) {
        exchange->monitor = ts_monitor_new(exchange->network, options->trace);
    }
    for (uint32_t tile = 0; tile < exchange->simulation->judge->tile_count; tile++) {
        run_row(self, tile);
    }
    bool stopped = false;
    while (!stopped && ts_network_now(exchange->network) < TS_MAX_CYCLES) {
        stopped = !ts_network_run(exchange->network,
                                  ts_network_now(exchange->network) + CYCLES_BETWEEN_REPORTS);
        double share = 2.0 * (double)self->packets_arrived / (double)(exchange->time_count + 1);
        ts_report_progress(exchange->arena, "simulating the network", TS_MIN(share, 1));
    }
    return check_cycles(exchange, stopped, error);
}
