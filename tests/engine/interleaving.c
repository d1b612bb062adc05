// The judge on runs that overlap in time, against a plain model that moves every word by itself.
#include "sim/base/random.h"
#include "sim/base/sort.h"
#include "sim/judge/judge.h"
#include "sim/machine/spec.h"
#include "tests/support/files.h"

enum {
    TILES = 3,
    WORDS = 96, // that are used on each tile
    RUNS = 9,
    ITERATIONS = 2,
};

// A word that is read or written.
typedef struct {
    bool writes;
    uint32_t tile, word;
    uint32_t value; // its place among the values that are under way
} access;

typedef struct {
    ts_arena *arena;
    ts_random random;
    ts_judge *judge;
    uint32_t start; // the address of word 0
    TS_VECTOR(ts_write) writes;
    ts_indices tiles;
} trial;

static uint32_t below(trial *run, uint32_t limit) {
    return ts_random_below(&run->random, limit);
}

// Times are multiples of RUNS plus the run's number for writes, so no two writes share a cycle.
static uint32_t random_rhythm(trial *run) {
    uint32_t count = 1 + below(run, 3);
    uint32_t *offsets = TS_NEW(run->arena, uint32_t, count);
    for (uint32_t i = 1; i < count; i++) {
        offsets[i] = offsets[i - 1] + RUNS * below(run, 4);
    }
    ts_rhythm rhythm = {1 + below(run, 3), count, offsets[count - 1] + RUNS * (1 + below(run, 3)),
                        below(run, 5), offsets};
    return ts_copies_add_rhythm(run->arena, &run->judge->sent, rhythm);
}

static void add_run(trial *run, uint32_t number) {
    const ts_copies *sent = &run->judge->sent;
    uint32_t words = 1 + below(run, 40);
    uint32_t *bases = TS_NEW(run->arena, uint32_t, ITERATIONS);
    for (uint32_t i = 0; i < ITERATIONS; i++) {
        bases[i] = run->start + TS_WORD_BYTES * below(run, WORDS - words);
    }
    ts_read read = {.cycle = below(run, 40 * RUNS),
                    .words = words,
                    .rhythm = random_rhythm(run),
                    .tile = (uint16_t)below(run, TILES)};
    uint32_t index = ts_judge_add_read(run->judge, read,
                                       below(run, 3) ? (ts_motion){.offset = bases[0]}
                                                     : (ts_motion){.bases = bases});
    ts_write write = {.cycle = number,
                      .words = words,
                      .address = run->start + TS_WORD_BYTES * below(run, WORDS - words),
                      .read = index,
                      .rhythm = random_rhythm(run)};
    for (uint32_t k = 0; k < words; k++) {
        while (ts_write_cycle(sent, &write, k) <= ts_read_cycle(sent, &read, k)) {
            write.cycle += RUNS;
        }
    }
    *TS_PUSH(run->arena, &run->writes) = write;
    *TS_PUSH(run->arena, &run->tiles) = below(run, TILES);
}

// Leaves each word's origin in `memory`, as its tile times WORDS plus its word.
static void move_every_word(const trial *run, uint32_t iteration, uint32_t memory[TILES * WORDS]) {
    const ts_copies *sent = &run->judge->sent;
    TS_VECTOR(access) accesses = {0};
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t i = 0; i < RUNS; i++) {
        const ts_read *read = &sent->reads.items[i];
        const ts_write *write = &run->writes.items[i];
        for (uint32_t k = 0; k < read->words; k++) {
            uint32_t from = (ts_read_address(sent, read, iteration) - run->start) / TS_WORD_BYTES;
            *TS_PUSH(run->arena, &order) =
                (ts_keyed){2 * (uint64_t)ts_read_cycle(sent, read, k), accesses.count};
            *TS_PUSH(run->arena, &accesses) = (access){false, read->tile, from + k, i * WORDS + k};
            *TS_PUSH(run->arena, &order) =
                (ts_keyed){2 * (uint64_t)ts_write_cycle(sent, write, k) + 1, accesses.count};
            *TS_PUSH(run->arena, &accesses) =
                (access){true, run->tiles.items[i],
                         (write->address - run->start) / TS_WORD_BYTES + k, i * WORDS + k};
        }
    }
    ts_sort_keyed(run->arena, order.items, order.count);
    uint32_t values[RUNS * WORDS] = {0};
    for (uint32_t i = 0; i < TILES * WORDS; i++) {
        memory[i] = i;
    }
    for (uint32_t i = 0; i < order.count; i++) {
        access next = accesses.items[order.items[i].index];
        if (next.writes) {
            memory[next.tile * WORDS + next.word] = values[next.value];
        } else {
            values[next.value] = memory[next.tile * WORDS + next.word];
        }
    }
}

static void check_seed(const ts_machine *machine, uint64_t seed) {
    const ts_phase phase = {.tile_count = TILES, .iterations = ITERATIONS};
    trial run = {.arena = ts_arena_child(test_arena()),
                 .random = {seed},
                 .start = ts_memory_end(machine) - TS_WORD_BYTES * WORDS};
    run.judge = ts_judge_new(run.arena, machine, &phase, TILES, 1);
    for (uint32_t i = 0; i < RUNS; i++) {
        add_run(&run, i);
    }
    uint32_t expected[ITERATIONS][TILES * WORDS];
    for (uint32_t i = 0; i < ITERATIONS; i++) {
        move_every_word(&run, i, expected[i]);
    }
    ts_judge_take_writes(run.judge, run.writes.items, run.tiles.items, RUNS);
    ts_judge_payload(run.judge);
    for (uint32_t i = 0; i < ITERATIONS; i++) {
        ts_memory_select(&run.judge->actual, i);
        for (uint32_t place = 0; place < TILES * WORDS; place++) {
            ts_origin from = ts_memory_word(&run.judge->actual, place / WORDS,
                                            run.start + TS_WORD_BYTES * (place % WORDS), i)
                                 .origin;
            if (from.tile * WORDS + (from.address - run.start) / TS_WORD_BYTES !=
                expected[i][place]) {
                cr_assert_fail("seed %llu, iteration %u, place %u", (unsigned long long)seed, i,
                               place);
            }
        }
    }
    ts_arena_free(run.arena);
}

// The words lie at the top of the largest memory, which tries the judge's own limits too.
Test(interleaving, every_word_has_the_origin_that_a_plain_model_gives, .timeout = 120) {
    ts_machine machine;
    ts_error error;
    cr_assert(ts_machine_parse(test_arena(), "tdm-mesh:3x1,memory_bytes=2097152", &machine, &error),
              "%s", error.message);
    for (uint64_t seed = 0; seed < test_seeds(3000); seed++) {
        check_seed(&machine, seed);
    }
}
