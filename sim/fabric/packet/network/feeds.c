// The sources: each feed asks its client for packets, and sends their flits as credits allow.
#include "sim/fabric/packet/network/state.h"

void ts_network_wake(ts_network *network, uint32_t feed) {
    if (!network->feeds[feed].awake) {
        network->feeds[feed].awake = true;
        *network->sending.end++ = feed;
        network->last_motion = network->now;
    }
}

uint64_t ts_network_use_memory(ts_network *network, uint32_t memory, uint32_t cycle,
                               uint64_t ticks) {
    uint64_t *free_from = &network->memory_free[memory];
    *free_from = TS_MAX(*free_from, (uint64_t)cycle * TS_TICKS) + ticks;
    network->memory_busy[memory] += ticks;
    return (*free_from + TS_TICKS - 1) / TS_TICKS;
}

static void sleep_until(ts_network *network, uint32_t feed, uint32_t cycle) {
    uint32_t *slot = &network->sleepers[cycle % TS_SLEEP_SLOTS];
    network->feeds[feed].wakes = cycle;
    network->feeds[feed].next_sleeper = *slot;
    *slot = feed + 1;
}

static void wake_sleepers(ts_network *network) {
    for (uint32_t *link = &network->sleepers[network->now % TS_SLEEP_SLOTS]; *link;) {
        ts_feed *feed = &network->feeds[*link - 1];
        if (feed->wakes == network->now) {
            *network->sending.end++ = *link - 1;
            *link = feed->next_sleeper;
        } else {
            link = &feed->next_sleeper;
        }
    }
}

uint32_t ts_next_waking(const ts_network *network) {
    uint32_t first = TS_NONE;
    for (uint32_t cycle = network->now; cycle < network->now + TS_SLEEP_SLOTS && cycle < first;
         cycle++) {
        for (uint32_t feed = network->sleepers[cycle % TS_SLEEP_SLOTS]; feed;
             feed = network->feeds[feed - 1].next_sleeper) {
            first = TS_MIN(first, network->feeds[feed - 1].wakes);
        }
    }
    return first;
}

// Returns whether the feed has a packet that may leave now.
static bool take_packet(ts_network *network, uint32_t index) {
    ts_feed *feed = &network->feeds[index];
    ts_packet packet = {0};
    if (!network->client.next(network->client.context, index, &packet)) {
        feed->awake = false;
        return false;
    }
    feed->packet = ts_new_packet(network, &packet);
    feed->left = packet.flits;
    if (packet.created > network->now) {
        sleep_until(network, index, packet.created);
        return false;
    }
    return true;
}

static bool has_credit(const ts_network *network, uint32_t vc) {
    return network->outputs[vc].used < network->settings.buffer_flits &&
           (!network->settings.pool_flits || ts_pool_has_room(network, vc));
}

// A head takes the first VC with a credit, counting round from the one after the last used.
static bool start_packet(ts_network *network, ts_feed *feed, uint32_t port) {
    ts_router_port *source = &network->ports[port];
    ts_packet *packet = &network->packets[feed->packet];
    for (uint32_t open = ts_leg_vcs(packet->route.entry) & ~source->owned; open;) {
        uint32_t vc = ts_next_in_turn(open, feed->vc + 1U);
        if (has_credit(network, port << network->vc_bits | vc)) {
            feed->vc = (uint8_t)vc;
            source->owned |= 1U << vc;
            packet->sent = network->now;
            ts_enqueue(network->packets,
                       &network->inputs[source->downstream << network->vc_bits | vc], feed->packet);
            return true;
        }
        open ^= 1U << vc;
    }
    return false;
}

static void send_flit(ts_network *network, uint32_t index, uint32_t port) {
    ts_feed *feed = &network->feeds[index];
    ts_router_port *source = &network->ports[port];
    source->pooled += network->outputs[port << network->vc_bits | feed->vc].used++ > 0;
    network->sent_before[feed->router] = network->now + 1;
    *ts_due_in(network, network->settings.injection_delay)->flits.end++ =
        source->downstream << network->vc_bits | feed->vc;
    network->last_motion = network->now;
    if (network->monitor) {
        ts_monitor_injection(network, feed);
    }
    if (--feed->left == 0) {
        source->owned &= ~(1U << feed->vc);
        if (network->client.left) {
            network->client.left(network->client.context, index, &network->packets[feed->packet]);
        }
        feed->packet = 0;
    }
}

static bool memory_is_free(const ts_network *network, uint32_t memory) {
    uint32_t shared = network->client.shared[memory];
    return network->memory_free[memory] / TS_TICKS <= network->now &&
           (shared == TS_NONE || network->memory_free[shared] / TS_TICKS <= network->now);
}

static void fetch_flit(ts_network *network, const ts_packet *packet) {
    uint32_t shared = network->client.shared[packet->memory];
    ts_network_use_memory(network, packet->memory, network->now, packet->flit_ticks);
    if (shared != TS_NONE) {
        ts_network_use_memory(network, shared, network->now, network->client.shared_ticks);
    }
}

static bool try_to_send(ts_network *network, uint32_t index) {
    ts_feed *feed = &network->feeds[index];
    const ts_packet *packet = &network->packets[feed->packet];
    uint32_t port = ts_port_number(feed->router, TS_PORT_SOURCE);
    uint32_t gone = packet->flits - feed->left;
    bool paced = packet->flit_ticks && gone >= network->settings.header_flits;
    if (network->sent_before[feed->router] > network->now) {
        return false;
    }
    if (paced && !memory_is_free(network, packet->memory)) {
        network->last_motion = network->now;
        return false;
    }
    if (gone ? !has_credit(network, port << network->vc_bits | feed->vc)
             : !start_packet(network, feed, port)) {
        if (network->monitor) {
            ts_monitor_blocked_feed(network, feed);
        }
        return false;
    }
    if (paced) {
        fetch_flit(network, packet);
    }
    send_flit(network, index, port);
    return true;
}

// Feeds that have sent go to the back of the list, so those that share a link or a memory take
// turns.
void ts_run_feeds(ts_network *network) {
    wake_sleepers(network);
    uint32_t *kept = network->sending.first;
    uint32_t *served = network->served.first;
    for (const uint32_t *at = kept; at < network->sending.end; at++) {
        uint32_t feed = *at;
        if (network->feeds[feed].packet || take_packet(network, feed)) {
            *(try_to_send(network, feed) ? served++ : kept++) = feed;
        }
    }
    for (const uint32_t *at = network->served.first; at < served; at++) {
        *kept++ = *at;
    }
    network->sending.end = kept;
}
