// A whole program in time. Its phases run in order, each as often as it is said to. In a run, every
// tile computes, patches its row and waits at the barrier; all are released after the last has
// arrived; and the next run starts when the longest row has ended.
#ifndef TS_SIM_PROGRAM_PROGRAM_H
#define TS_SIM_PROGRAM_PROGRAM_H

#include "isa/machine.h"
#include "sim/base/error.h"

// X(NAME, text), in the order in which a tile goes through them. On several chips or with the host,
// the last four may come in any order, and more than once.
#define TS_ACTIVITIES(X)    \
    X(COMPUTE, "compute")   \
    X(PATCHING, "patching") \
    X(WAITING, "waiting")   \
    X(SYNC, "sync")         \
    X(EXCHANGE, "exchange") \
    X(LINK, "link")         \
    X(HOST, "host")

typedef enum {
#define X(name, text) TS_ACTIVITY_##name,
    TS_ACTIVITIES(X)
#undef X
} ts_activity;

enum {
    TS_ACTIVITY_COUNT = TS_ACTIVITY_HOST + 1,
    TS_ON_CHIP_ACTIVITIES = TS_ACTIVITY_EXCHANGE + 1, // all that one chip with no host has
};

// Where time goes. The parts sum to the total.
typedef struct {
    uint64_t cycles[TS_ACTIVITY_COUNT];
    uint64_t total;
} ts_time_split;

typedef struct {
    // Given. The arrays go by tile.
    uint32_t number;
    const char *schedule; // its name
    uint32_t runs;
    const uint32_t *compute_cycles;
    const uint32_t *patch_words;
    const uint32_t *row_cycles;

    // Found by ts_program_time.
    uint64_t start;        // of the first run, in the program
    uint64_t last_arrival; // in a run
    uint32_t straggler;    // the first of the tiles that arrive last; TS_NONE if all come together
    uint32_t most_patch_words;
    uint32_t exchange_cycles; // from the barrier's release to the end, over all steps
    uint32_t slowest_chip;    // the straggler's
    uint64_t run_cycles;
    ts_time_split time; // of all runs, for the mean tile of the slowest chip

    const struct ts_chips_usage *usage; // given: the replay's, or NULL on one chip with no host
} ts_program_phase;

typedef struct {
    const ts_machine *machine;
    uint32_t tile_count, phase_count;
    ts_program_phase *phases;
    ts_time_split time; // found by ts_program_time
} ts_program;

TS_API const char *ts_activity_name(ts_activity activity);

// Takes every phase through its barrier. Fails if the cycles do not fit in 64 bits.
TS_API bool ts_program_time(ts_program *program, ts_error *error);

// Whether any phase has steps for links or the host, so that the times rest on a model.
bool ts_program_is_modelled(const ts_program *program);

// One tile's part in one run. Each step lasts until its slowest chip is done.
TS_API ts_time_split ts_program_tile_time(const ts_program *program, const ts_program_phase *phase,
                                          uint32_t tile);

static inline double ts_microseconds(const ts_machine *machine, uint64_t cycles) {
    return (double)cycles / machine->clock_mhz;
}

#endif
