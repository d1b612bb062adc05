// What in a placement holds an IPU21 back: transfers that cannot be paired, and shared elements.
#ifndef TS_SCHED_ANALYSIS_OBSTACLES_H
#define TS_SCHED_ANALYSIS_OBSTACLES_H

#include "sched/analysis/traffic.h"
#include "sim/base/vector.h"

// X(NAME, name, what such a transfer has): the reasons why a whole transfer cannot be paired.
#define TS_OBSTACLES(X)                                                                     \
    X(ONE_RECEIVER, "one_receiver", "one receiver, without its partner")                    \
    X(LONE_RECEIVER, "lone_receiver", "a multicast to some tile without its partner")       \
    X(ODD_LENGTH, "odd_length", "an odd number of words")                                   \
    X(SOURCE_ADDRESS, "source_address", "a source that is no multiple of 8")                \
    X(DESTINATION_ADDRESS, "destination_address", "a destination that is no multiple of 8") \
    X(LONE_SENDER, "lone_sender", "a sender whose partner is not in the capture")           \
    X(OFF_CHIP, "off_chip", "an end on another chip, or at the host")

typedef enum {
#define X(upper, name, text) TS_OBSTACLE_##upper,
    TS_OBSTACLES(X)
#undef X
    TS_OBSTACLE_COUNT
} ts_pairing_obstacle;

const char *ts_obstacle_name(ts_pairing_obstacle obstacle);
const char *ts_obstacle_text(ts_pairing_obstacle obstacle);

// A bit for each obstacle. It takes a machine that can pair.
uint32_t ts_obstacles_of(const ts_machine *machine, const ts_phase *phase,
                         const ts_transfer *transfer);

// A transfer counts under each of its obstacles. Words are those delivered, in all runs.
typedef struct {
    uint64_t transfers[TS_OBSTACLE_COUNT], words[TS_OBSTACLE_COUNT];
    uint64_t all_words; // also of the transfers that have none
} ts_obstacle_counts;

void ts_obstacles_count(const ts_machine *machine, const ts_phase *phase,
                        ts_obstacle_counts *counts);

// Consecutive bytes of an element that a tile both reads and writes.
typedef struct {
    uint32_t tile, element;
    bool written; // or else read
    uint32_t address, bytes;
    uint32_t transfer; // the first, by address, that uses them
} ts_shared_buffer;

typedef TS_VECTOR(ts_shared_buffer) ts_shared_buffers;

// By tile and element, with the reads before the writes.
ts_shared_buffers ts_shared_buffers_of(ts_arena *arena, const ts_machine *machine,
                                       const ts_phase *phase, const ts_traffic *traffic);

#endif
