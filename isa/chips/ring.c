#include "isa/chips/ring.h"

uint32_t ts_farthest_hops(const ts_machine *machine, uint32_t from, ts_chip_set chips) {
    uint32_t farthest = 0;
    for (ts_chip_set stops = ts_chips_seen_from(machine, from, chips); stops; stops &= stops - 1) {
        uint32_t ahead = (uint32_t)__builtin_ctz(stops);
        uint32_t hops = 2 * ahead > machine->chips.count ? machine->chips.count - ahead : ahead;
        farthest = hops > farthest ? hops : farthest;
    }
    return farthest;
}

void ts_ring_traffic_add(const ts_machine *machine, ts_ring_traffic *traffic, uint32_t source,
                         ts_chip_set receivers, uint64_t words) {
    ts_chip_set stops = ts_chips_seen_from(machine, source, receivers) & ~1U;
    if (!stops) {
        return;
    }
    traffic->sent[source] += words;
    stops |= 1U << machine->chips.count; // the source again, all the way round
    for (uint32_t previous = 0; stops; stops &= stops - 1) {
        uint32_t stop = (uint32_t)__builtin_ctz(stops);
        if (stop > previous + 1) {
            traffic->skipping[source][previous + 1][stop - 1] += words;
        }
        previous = stop;
    }
}

// The words of a source that need any of the chips from `first` hops ahead of it to `last`.
static uint64_t words_into(const ts_machine *machine, const ts_ring_traffic *traffic,
                           uint32_t source, uint32_t first, uint32_t last) {
    uint64_t words = traffic->sent[source];
    for (uint32_t from = 1; from <= first && words; from++) {
        for (uint32_t to = last; to < machine->chips.count; to++) {
            words -= traffic->skipping[source][from][to];
        }
    }
    return words;
}

ts_ring_cut ts_busiest_cut(const ts_machine *machine, const ts_ring_traffic *traffic) {
    const ts_chips_settings *chips = &machine->chips;
    ts_ring_cut busiest = {0};
    for (uint32_t size = 1; size < chips->count; size++) {
        for (uint32_t first = 0; first < chips->count; first++) {
            uint64_t words = 0;
            for (uint32_t i = 0; i < size; i++) {
                words += words_into(machine, traffic, (first + i) % chips->count, size - i,
                                    chips->count - 1 - i);
            }
            if (words > busiest.words) {
                busiest = (ts_ring_cut){first, (first + size - 1) % chips->count, words, 0};
            }
        }
    }
    if (busiest.words) {
        uint64_t links = chips->count > 2 ? 2 : 1;
        busiest.cycles =
            ts_cycles_to_move(busiest.words, links * chips->link_bytes) + chips->link_latency;
    }
    return busiest;
}
