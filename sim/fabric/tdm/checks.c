// The rules of a slot table: wrong-route, slot-collision, missing-packet and early-forward.
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/capture/poseidon/problem.h"
#include "sim/fabric/tdm/table.h"
#include "sim/judge/blame.h"

enum {
    EXPLAINED_FAULTS = 256 // each takes a pass over a tile's writes
};

static const char *packet_text(ts_arena *arena, const ts_tdm_table *table,
                               const ts_tdm_burst *burst, uint32_t slot) {
    const ts_grid *grid = &table->network.machine->grid;
    const ts_tdm_channel *channel = &table->channels.items[burst->channel];
    return ts_format(arena, "the packet from %s to %s that is injected in slot %u on route %s",
                     TS_TDM_NODE(grid, channel->source), TS_TDM_NODE(grid, channel->tile), slot,
                     burst->route);
}

static void check_wrong_route(ts_judge *judge, const ts_tdm_table *table, const ts_tdm_burst *burst,
                              ts_tdm_walk end) {
    const ts_grid *grid = &judge->machine->grid;
    const ts_tdm_channel *channel = &table->channels.items[burst->channel];
    uint32_t hops = (uint32_t)(end.rest - burst->route) - 1;
    uint32_t fewest = ts_tdm_hops(&table->network, channel->source, channel->tile);
    const char *cause = NULL;
    if (*end.rest) {
        cause = ts_format(judge->arena, "leaves %s by port %c, where there is no link",
                          TS_TDM_NODE(grid, end.tile), *end.rest);
    } else if (end.tile != channel->tile) {
        cause = ts_format(judge->arena, "ends at %s", TS_TDM_NODE(grid, end.tile));
    } else if (hops > fewest) {
        cause = ts_format(judge->arena, "takes %u links, and a shortest route %u", hops, fewest);
    } else {
        return;
    }
    ts_blame_word(ts_report(&judge->log, TS_RULE_WRONG_ROUTE,
                            ts_always(channel->source, burst->slot), "%s %s",
                            packet_text(judge->arena, table, burst, burst->slot), cause),
                  burst->word);
}

// A holding is a burst's use of one carrier. Its key is the first slot, modulo the period.
static uint64_t holding_end(const ts_tdm_table *table, const ts_keyed *holding) {
    const ts_tdm_burst *burst = &table->bursts.items[holding->index];
    return holding->key + (uint64_t)burst->count * table->channels.items[burst->channel].phits;
}

// The slot in which the burst's packet was injected that holds the carrier so many slots after the
// burst's first one does.
static uint32_t injection_slot(const ts_tdm_table *table, const ts_tdm_burst *burst,
                               uint64_t after) {
    uint32_t phits = table->channels.items[burst->channel].phits;
    return (uint32_t)((burst->slot + after / phits * phits) % table->period);
}

static void report_collision(ts_judge *judge, const ts_tdm_table *table, uint32_t carrier,
                             const ts_keyed *first, const ts_keyed *second, bool wrapped) {
    const ts_tdm_burst *a = &table->bursts.items[first->index];
    const ts_tdm_burst *b = &table->bursts.items[second->index];
    uint32_t slot = (uint32_t)second->key;
    uint32_t a_slot = injection_slot(table, a, slot + (wrapped ? table->period : 0) - first->key);
    ts_arena *scratch = ts_arena_child(judge->arena);
    ts_fault *fault =
        ts_report(&judge->log, TS_RULE_SLOT_COLLISION,
                  ts_always(table->channels.items[b->channel].source, slot),
                  "%s is held twice in slot %u of %u: by %s, and by %s",
                  ts_tdm_carrier_text(scratch, &table->network, carrier), slot, table->period,
                  packet_text(scratch, table, a, a_slot), packet_text(scratch, table, b, b->slot));
    ts_arena_free(scratch);
    ts_blame_word(fault, b->word);
    ts_blame_tile(fault, table->channels.items[a->channel].source, a_slot);
}

static void check_slot_collision(ts_judge *judge, const ts_tdm_table *table, uint32_t carrier,
                                 ts_keyed *holdings, uint32_t count) {
    ts_sort_keyed(judge->arena, holdings, count);
    // The holding that reaches furthest: at first, from the period before.
    const ts_keyed *longest = NULL;
    uint64_t reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t end = holding_end(table, &holdings[i]);
        if (end > reach + table->period) {
            longest = &holdings[i];
            reach = end - table->period;
        }
    }
    bool wrapped = true;
    for (uint32_t i = 0; i < count; i++) {
        if (longest && holdings[i].key < reach) {
            report_collision(judge, table, carrier, longest, &holdings[i], wrapped);
        }
        uint64_t end = holding_end(table, &holdings[i]);
        if (end > reach) {
            longest = &holdings[i];
            reach = end;
            wrapped = false;
        }
    }
}

static void check_packets(ts_judge *judge, const ts_tdm_table *table) {
    const ts_tdm_network *network = &table->network;
    const ts_tdm_burst *bursts = table->bursts.items;
    ts_arena *scratch = ts_arena_child(judge->arena);
    // Entry c + 1 is where carrier c's next holding goes, and so ends as the start of c + 1.
    size_t *first = TS_NEW(scratch, size_t, network->carrier_count + 2);
    for (uint32_t i = 0; i < table->bursts.count; i++) {
        ts_tdm_walk at =
            ts_tdm_walk_from(table->channels.items[bursts[i].channel].source, bursts[i].route);
        for (; at.carrier != TS_NONE; ts_tdm_walk_on(network, &at)) {
            first[at.carrier + 2]++;
        }
        check_wrong_route(judge, table, &bursts[i], at);
    }
    for (uint32_t carrier = 0; carrier < network->carrier_count; carrier++) {
        first[carrier + 2] += first[carrier + 1];
    }
    ts_keyed *holdings = TS_NEW_RAW(scratch, ts_keyed, first[network->carrier_count + 1]);
    for (uint32_t i = 0; i < table->bursts.count; i++) {
        uint32_t source = table->channels.items[bursts[i].channel].source;
        for (ts_tdm_walk at = ts_tdm_walk_from(source, bursts[i].route); at.carrier != TS_NONE;
             ts_tdm_walk_on(network, &at)) {
            holdings[first[at.carrier + 1]++] =
                (ts_keyed){(bursts[i].slot + at.delay) % table->period, i};
        }
    }
    for (uint32_t carrier = 0; carrier < network->carrier_count; carrier++) {
        check_slot_collision(judge, table, carrier, &holdings[first[carrier]],
                             (uint32_t)(first[carrier + 1] - first[carrier]));
    }
    ts_arena_free(scratch);
}

static uint64_t channel_key(uint32_t source, uint32_t tile, uint32_t phits) {
    return (uint64_t)ts_tdm_pair(source, tile) << 16 | phits;
}

// A problem says how many packets of which length go between each two nodes in a period.
static void check_missing_in_problem(ts_judge *judge, const ts_tdm_table *table) {
    const ts_phase *phase = judge->phase;
    const ts_grid *grid = &judge->machine->grid;
    uint32_t wanted = phase->transfer_count;
    uint32_t count = wanted + table->bursts.count;
    ts_keyed *order = TS_NEW_RAW(judge->arena, ts_keyed, count);
    for (uint32_t t = 0; t < wanted; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        order[t] = (ts_keyed){channel_key(transfer->source, ts_destinations(phase, transfer)->tile,
                                          phase->channels->items[t].phits),
                              t};
    }
    for (uint32_t i = wanted; i < count; i++) {
        const ts_tdm_channel *own = &table->channels.items[table->bursts.items[i - wanted].channel];
        order[i] = (ts_keyed){channel_key(own->source, own->tile, own->phits), i};
    }
    ts_sort_keyed(judge->arena, order, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint64_t key = order[first].key;
        uint64_t needs = 0;
        uint64_t has = 0;
        uint32_t word = TS_NONE;
        for (; end < count && order[end].key == key; end++) {
            uint32_t i = order[end].index;
            needs += i < wanted ? phase->channels->items[i].bandwidth : 0;
            has += i < wanted ? 0 : table->bursts.items[i - wanted].count;
            word = i < wanted ? word : table->bursts.items[i - wanted].word;
        }
        if (has == needs) {
            continue;
        }
        uint32_t source = (uint32_t)(key >> 32);
        uint32_t phits = key & UINT16_MAX;
        ts_fault *fault = ts_report(
            &judge->log, TS_RULE_MISSING_PACKET, ts_always(source, TS_NONE),
            "the table has %s packet%s of %u phit%s from %s to %s, and the problem has %s",
            TS_THOUSANDS(has), ts_plural(has), phits, ts_plural(phits), TS_TDM_NODE(grid, source),
            TS_TDM_NODE(grid, key >> 16 & UINT16_MAX), TS_THOUSANDS(needs));
        if (fault) {
            fault->word = word;
            fault->transfer = needs ? order[first].index : TS_NONE;
        }
    }
}

static void check_missing_packet(ts_judge *judge, const ts_tdm_table *table) {
    if (ts_is_tdm_problem(judge->phase)) {
        check_missing_in_problem(judge, table);
        return;
    }
    const ts_grid *grid = &judge->machine->grid;
    for (uint32_t i = 0; i < table->channels.count; i++) {
        const ts_tdm_channel *channel = &table->channels.items[i];
        if (channel->piece_count && !channel->burst_count) {
            ts_blame_word(
                ts_report(&judge->log, TS_RULE_MISSING_PACKET, ts_always(channel->source, TS_NONE),
                          "the channel from %s to %s has a queue, but no packet in the table",
                          TS_TDM_NODE(grid, channel->source), TS_TDM_NODE(grid, channel->tile)),
                channel->word);
        }
    }
}

void ts_tdm_check_table(ts_judge *judge, const ts_tdm_table *table) {
    check_packets(judge, table);
    check_missing_packet(judge, table);
}

// The last of a tile's writes to a word that falls before a cycle, or NULL.
static const ts_write *last_write(const ts_copies *copies, ts_origin word, uint32_t before) {
    const ts_write *last = NULL;
    uint32_t last_cycle = 0;
    for (uint32_t i = copies->first_write[word.tile]; i < copies->first_write[word.tile + 1]; i++) {
        const ts_write *write = &copies->writes.items[i];
        if (write->lost || word.address < write->address ||
            word.address >= ts_word_address(write->address, write->words)) {
            continue;
        }
        uint32_t cycle = ts_write_cycle_at(copies, write, word.address);
        if (cycle < before && cycle >= last_cycle) {
            last = write;
            last_cycle = cycle;
        }
    }
    return last;
}

// The instruction of the piece that sends a word of a tile to a place.
static uint32_t word_of_piece(const ts_tdm_table *table, uint32_t source, ts_origin to) {
    for (uint32_t c = 0; c < table->channels.count; c++) {
        const ts_tdm_channel *channel = &table->channels.items[c];
        bool joins = channel->source == source && channel->tile == to.tile;
        for (uint32_t i = 0; joins && i < channel->piece_count; i++) {
            const ts_tdm_piece *piece = &table->pieces.items[channel->first_piece + i];
            if (to.address - piece->address < piece->words * TS_WORD_BYTES) {
                return piece->word;
            }
        }
    }
    return TS_NONE;
}

// A wrong word was forwarded too soon if its transfer reads what an earlier transfer writes, and it
// left before that word had arrived.
static void check_early_forward(ts_judge *judge, const ts_tdm_table *table, ts_fault wrong) {
    const ts_phase *phase = judge->phase;
    const ts_transfer *transfer = &phase->transfers[wrong.transfer];
    const ts_destination *to = ts_destinations(phase, transfer);
    while (to->tile != wrong.tile) {
        to++;
    }
    ts_origin word = {transfer->source,
                      ts_source_address(phase, transfer, ts_fault_iteration(&wrong)) +
                          (wrong.address - to->address)};
    const ts_write *meant = last_write(&judge->transfers, word, wrong.transfer);
    const ts_write *actual = last_write(&judge->sent, word, TS_NONE);
    uint32_t arrival = actual ? ts_write_cycle_at(&judge->sent, actual, word.address) : 0;
    if (wrong.other_tile != word.tile || !meant || !actual || arrival < wrong.other_cycle) {
        return;
    }
    ts_fault *fault = ts_report(
        &judge->log, TS_RULE_EARLY_FORWARD,
        (ts_place){wrong.iteration, word.tile, wrong.other_cycle},
        "transfer %u forwards the word at 0x%x, which transfer %u brings only in cycle %u; it can "
        "leave from cycle %u on",
        wrong.transfer, word.address, meant->read, arrival, arrival + 1);
    if (fault) {
        fault->transfer = wrong.transfer;
        fault->word = word_of_piece(table, word.tile, (ts_origin){wrong.tile, wrong.address});
        ts_blame_memory(fault, word.address, wrong.words);
        ts_blame_tile(fault, judge->sent.reads.items[actual->read].tile, arrival);
    }
}

void ts_tdm_check_forwarding(const ts_simulation *simulation) {
    ts_judge *judge = simulation->judge;
    uint32_t count = TS_MIN(judge->log.faults.count, EXPLAINED_FAULTS);
    const ts_fault *faults = TS_COPY(judge->arena, ts_fault, judge->log.faults.items, count);
    for (uint32_t i = 0; i < count; i++) {
        if (faults[i].rule == TS_RULE_WRONG_PAYLOAD && faults[i].actual.tile != TS_NONE) {
            check_early_forward(judge, simulation->state, faults[i]);
        }
    }
}
