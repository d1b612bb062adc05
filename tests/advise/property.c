// Advice on random captures, checked word by word without the adviser's own check.
#include "sched/run/advise/advise.h"
#include "sched/run/driver.h"
#include "sim/base/listener.h"
#include "sim/base/random.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"
#include "tests/twin/random_phase.h"

enum {
    PHASES = 3,
    FIXED_TILE = 1,
};

// Few tiles and a crowded piece of memory, so that phases meet in the same words and elements.
static ts_phase crowded_phase(ts_random *random, uint32_t number, uint32_t tiles) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), number, tiles);
    uint32_t runs = ts_random_below(random, 3) ? 1 : 3;
    uint32_t grain = ts_random_below(random, 3) ? 0x800 : 0x804;
    for (uint32_t left = 1 + ts_random_below(random, 5); left > 0; left--) {
        uint32_t source = ts_random_below(random, TS_MIN(tiles, 4));
        ts_phase_add_transfer(&builder, source, 256 + 2 * ts_random_below(random, 100),
                              TS_ORDINARY);
        uint32_t address = 0x60000 + grain * ts_random_below(random, 16);
        uint32_t stride = 0x800 * ts_random_below(random, 3);
        for (uint32_t i = 0; i < runs; i++) {
            ts_phase_add_source_address(&builder, address + i * stride);
        }
        for (uint32_t step = 1 + ts_random_below(random, 3); step < tiles;
             step += 1 + ts_random_below(random, 4)) {
            ts_phase_add_destination(&builder, (source + step) % tiles,
                                     0x62000 + grain * ts_random_below(random, 32));
        }
    }
    return ts_phase_end(&builder);
}

static ts_capture random_capture(uint32_t seed) {
    ts_phase *phases = TS_NEW(test_arena(), ts_phase, PHASES);
    if (seed % 4 == 0) {
        phases[0] = random_phase(test_arena(), test_machine(), seed);
        return (ts_capture){phases->tile_count, 1, phases};
    }
    ts_random random = {seed};
    uint32_t tiles = 5 + ts_random_below(&random, 8);
    for (uint32_t p = 0; p < PHASES; p++) {
        phases[p] = crowded_phase(&random, p, tiles);
    }
    return (ts_capture){tiles, PHASES, phases};
}

static ts_policy quick_policy(void) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_find(test_arena(), "automatic", &policy, &error));
    policy.widths = TS_WIDTHS_AUTO;
    return policy;
}

static ts_advice advice_on(const ts_capture *capture) {
    ts_policy policy = quick_policy();
    ts_advise_options options = {.policy = &policy, .threads = 1};
    ts_selection_add(test_arena(), &options.fixed, FIXED_TILE, FIXED_TILE);
    ts_advice advice;
    ts_error error;
    cr_assert(ts_advise(test_arena(), test_machine(), capture, &options, &advice, &error), "%s",
              error.message);
    return advice;
}

static uint64_t program_cycles(const ts_capture *capture) {
    ts_policy policy = quick_policy();
    uint64_t cycles = 0;
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        ts_result result;
        ts_error error;
        cr_assert(ts_run_phase(test_arena(), test_machine(), &capture->phases[p],
                               &(ts_recipe){.policy = &policy}, NULL, &result, &error));
        cr_assert_eq(result.verdict.status, TS_PASS);
        cycles += (uint64_t)result.verdict.cycles * capture->phases[p].iterations;
    }
    return cycles;
}

// Words of the original, by the place that they have in the advised capture.
typedef struct {
    uint32_t tile, old_address, new_address, bytes; // the old address is TS_NONE for spare words
} image;

typedef TS_VECTOR(image) images;

static void add_transfer(images *all, const uint32_t *new_tile, const ts_phase *old,
                         const ts_phase *now, uint32_t t) {
    const ts_transfer *was = &old->transfers[t];
    const ts_transfer *is = &now->transfers[t];
    uint32_t bytes = was->words * TS_WORD_BYTES;
    cr_assert(is->words == was->words && is->source == new_tile[was->source]);
    for (uint32_t i = 0; i < old->iterations; i++) {
        *TS_PUSH(test_arena(), all) = (image){is->source, ts_source_address(old, was, i),
                                              ts_source_address(now, is, i), bytes};
    }
    cr_assert_geq(is->destination_count, was->destination_count);
    for (uint32_t d = 0; d < is->destination_count; d++) {
        ts_destination to = ts_destinations(now, is)[d];
        const ts_destination *own =
            d < was->destination_count ? &ts_destinations(old, was)[d] : NULL;
        cr_assert(!own || to.tile == new_tile[own->tile]);
        *TS_PUSH(test_arena(), all) =
            (image){to.tile, own ? own->address : TS_NONE, to.address, bytes};
    }
}

static bool overlap(uint32_t a, uint32_t a_bytes, uint32_t b, uint32_t b_bytes) {
    return a < b + b_bytes && b < a + a_bytes;
}

// Two accesses share a word now exactly if they did before, and spare words share none with data.
static bool agree(const image *a, const image *b) {
    bool meet = overlap(a->new_address, a->bytes, b->new_address, b->bytes);
    if (a->old_address == TS_NONE || b->old_address == TS_NONE) {
        return !meet || a->old_address == b->old_address;
    }
    if (overlap(a->old_address, a->bytes, b->old_address, b->bytes)) {
        return a->new_address - a->old_address == b->new_address - b->old_address;
    }
    return !meet;
}

static void check_meaning(const ts_capture *capture, const ts_capture *advised,
                          const uint32_t *new_tile, uint32_t seed) {
    images all = {0};
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        cr_assert_eq(advised->phases[p].transfer_count, capture->phases[p].transfer_count);
        for (uint32_t t = 0; t < capture->phases[p].transfer_count; t++) {
            add_transfer(&all, new_tile, &capture->phases[p], &advised->phases[p], t);
        }
    }
    bool same = true;
    for (uint32_t a = 0; a < all.count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            same &= all.items[a].tile != all.items[b].tile || agree(&all.items[a], &all.items[b]);
        }
    }
    cr_assert(same, "seed %u", seed);
}

Test(property, advice_keeps_the_meaning_and_its_cycles_are_true, .timeout = 600) {
    uint32_t changes[TS_ADVICE_STEPS] = {0};
    for (uint32_t seed = 0; seed < test_seeds(160); seed++) {
        ts_capture capture = random_capture(seed);
        ts_advice advice = advice_on(&capture);
        uint64_t cycles = program_cycles(&capture);
        for (uint32_t i = TS_ADVICE_RENUMBERED; i < TS_ADVICE_STEPS; i++) {
            const ts_advice_step *step = &advice.steps[i];
            if (!step->changes) {
                continue;
            }
            changes[i]++;
            ts_capture advised = ts_capture_of_step(test_arena(), step);
            ts_error error;
            cr_assert(ts_placement_check(test_arena(), &step->placement, &advised, &error),
                      "seed %u: %s", seed, error.message);
            check_meaning(&capture, &advised, step->placement.new_tile, seed);
            cr_assert_eq(step->placement.new_tile[FIXED_TILE], FIXED_TILE);
            cr_assert_eq(program_cycles(&advised), step->cycles, "seed %u", seed);
        }
        for (uint32_t i = TS_ADVICE_SPARED; i < TS_ADVICE_STEPS; i++) {
            cr_assert_leq(advice.steps[i].cycles, cycles, "seed %u", seed);
            cycles = advice.steps[i].cycles;
        }
    }
    for (uint32_t i = TS_ADVICE_RENUMBERED; i < TS_ADVICE_STEPS; i++) {
        cr_assert_gt(changes[i], 0, "no capture had step %u", i);
    }
}

Test(property, the_check_refuses_a_capture_that_is_not_the_original, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, 0x60000, 1000, 2, 0x70000);
    ts_phase_add_unicast(&builder, 3, 0x60000, 2, 1, 0x70000);
    ts_phase phase = ts_phase_end(&builder);
    ts_capture capture = {4, 1, &phase};
    ts_advice_step step = advice_on(&capture).steps[TS_ADVICE_SPARED];
    for (int mistake = 0; mistake < 5; mistake++) {
        ts_capture advised = ts_capture_of_step(test_arena(), &step);
        ts_transfer *transfers = (ts_transfer *)advised.phases->transfers;
        ts_destination *to = (ts_destination *)advised.phases->destinations;
        cr_assert_eq(transfers->destination_count, 2);
        to[0].address += mistake == 1 ? 8 : 0;
        to[1].address = mistake == 2 ? 0x60000 : to[1].address;
        transfers[1].source ^= mistake == 3;
        transfers[1].words += mistake == 4;
        ts_error error;
        cr_assert_eq(ts_placement_check(test_arena(), &step.placement, &advised, &error),
                     mistake == 0, "mistake %d", mistake);
    }
}

static void count_measuring(void *context, const char *work, double fraction) {
    *(uint32_t *)context += strcmp(work, "measuring the capture") == 0 && fraction > 0;
}

Test(property, a_listener_hears_of_each_measured_phase, .timeout = 60) {
    uint32_t reports = 0;
    ts_listener listener = {.progress = count_measuring, .context = &reports};
    ts_capture capture = random_capture(1);
    ts_arena_listen(test_arena(), &listener);
    advice_on(&capture);
    ts_arena_listen(test_arena(), NULL);
    cr_assert_eq(reports, PHASES);
}
