// What a phase's traffic looks like, whatever its schedule. Words are those of one iteration.
#ifndef TS_SCHED_ANALYSIS_TRAFFIC_H
#define TS_SCHED_ANALYSIS_TRAFFIC_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// A quantity over a phase's transfers; all zero if there are none.
typedef struct {
    uint32_t min, median, max;
    double mean;
} ts_spread;

typedef struct {
    uint64_t sent, received; // words; a multicast is sent once
    // The elements that the tile reads and writes in any iteration, a bit for each.
    ts_elements read_elements, written_elements;
} ts_tile_traffic;

typedef struct {
    uint32_t phase, tile_count, iterations; // the host is no tile here
    uint32_t transfers, destinations;
    uint64_t words_sent, words_delivered;
    ts_spread words, fan_out;
    uint32_t multicasts, loopbacks;
    uint32_t moving;           // transfers whose source differs between iterations
    uint32_t pairable, paired; // transfers that can be paired, and that are captured so
    uint64_t pairable_words;   // of words_delivered
    uint32_t dependency_depth; // transfers on the longest chain: 1 if none waits for another

    const ts_tile_traffic *tiles; // by logical number
    uint32_t senders, receivers;
    uint32_t busiest_sender, busiest_receiver; // TS_NONE in an empty phase
    // An element that a tile both reads and writes makes its sends and receives take turns.
    uint32_t conflict_tiles, conflict_elements;
    uint32_t conflict_transfers; // those that read or write such an element

    const char *label; // "wide multicast", "fine-grained unicast"; a static string
} ts_traffic;

TS_API ts_traffic ts_traffic_describe(ts_arena *arena, const ts_machine *machine,
                                      const ts_phase *phase);

// Only the part that ts_traffic has as `tiles`.
TS_API const ts_tile_traffic *ts_traffic_by_tile(ts_arena *arena, const ts_machine *machine,
                                                 const ts_phase *phase);

// Adds the words that each tile delivers to each other, to words[sender * tile_count + receiver].
// The host's words are left out.
TS_API void ts_traffic_add_matrix(const ts_phase *phase, uint64_t *words);

// The same for the blocks of `block` tiles that the tiles fall into, and for so many runs.
void ts_traffic_add_blocks(const ts_phase *phase, uint32_t block, uint64_t runs, uint64_t *words);

#endif
