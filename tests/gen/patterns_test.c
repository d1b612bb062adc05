#include "tests/gen/support.h"

#include "sched/schedule.h"
#include "sim/base/sort.h"
#include "sim/fabric/replay.h"

#include <stdlib.h>

static void assert_schedules(const char *pattern, const ts_phase *phase) {
    ts_arena *arena = ts_arena_child(test_arena());
    ts_policy policy;
    ts_schedule schedule;
    ts_verdict verdict;
    ts_error error;
    ASSERT_OK(ts_policy_find(arena, "automatic", &policy, &error) &&
                  ts_schedule_policy(arena, test_machine(), phase, &policy, &schedule, &error) &&
                  ts_replay(arena, test_machine(), phase, &schedule.rows, NULL, &verdict, &error),
              error);
    cr_assert_eq(verdict.status, TS_PASS, "%s on %u tiles", pattern, phase->tile_count);
    ts_arena_free(arena);
}

static void assert_destinations_apart(const char *pattern, const ts_phase *phase) {
    ts_keyed *spans = TS_NEW(test_arena(), ts_keyed, phase->destination_count);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        for (uint32_t j = 0; j < transfer->destination_count; j++) {
            ts_destination to = ts_destinations(phase, transfer)[j];
            spans[transfer->first_destination + j] =
                (ts_keyed){(uint64_t)to.tile << 32 | to.address, transfer->words * TS_WORD_BYTES};
        }
    }
    ts_sort_keyed(test_arena(), spans, phase->destination_count);
    uint32_t overlaps = 0;
    for (uint32_t i = 1; i < phase->destination_count; i++) {
        overlaps += spans[i - 1].key + spans[i - 1].index > spans[i].key;
    }
    cr_assert_eq(overlaps, 0, "%s on %u tiles", pattern, phase->tile_count);
}

Test(patterns, every_pattern_schedules_on_any_tile_count, .timeout = 300) {
    static const uint32_t tile_counts[] = {2, 3, 7, 47};
    for (uint32_t i = 0; gen_pattern_at(i); i++) {
        const char *name = gen_pattern_at(i)->name;
        for (size_t j = 0; j < TS_COUNT(tile_counts); j++) {
            gen_settings settings = {
                .tiles = tile_counts[j], .repeat = 1 + j % 2 * 2, .points = 500};
            ts_capture capture = generate(name, settings);
            uint32_t iterations = 0;
            for (uint32_t number = 0; number < capture.phase_count; number++) {
                const ts_phase *phase = &capture.phases[number];
                cr_assert(phase->number == number && phase->tile_count == settings.tiles);
                iterations = TS_MAX(iterations, phase->iterations);
                assert_destinations_apart(name, phase);
                assert_schedules(name, phase);
            }
            cr_assert(delivered_words(capture) > 0 && iterations == settings.repeat, "%s", name);
        }
    }
}

Test(patterns, the_defaults_fit_the_whole_chip, .timeout = 300) {
    for (uint32_t i = 0; gen_pattern_at(i); i++) {
        const char *name = gen_pattern_at(i)->name;
        cr_assert_gt(delivered_words(generate(name, (gen_settings){.tiles = TS_MAX_TILES})), 0);
    }
}

Test(patterns, the_simple_ones_deliver_what_they_say, .timeout = 300) {
    gen_settings settings = {.tiles = 9, .words = 10};
    cr_assert_eq(delivered_words(generate("all-to-all", settings)), 9 * 8 * 10);
    cr_assert_eq(delivered_words(generate("broadcast", settings)), 8 * 10);
    cr_assert_eq(delivered_words(generate("gather", settings)), 8 * 10);
    cr_assert_eq(delivered_words(generate("ring", settings)), 9 * 10);
    cr_assert_eq(delivered_words(generate("relay", settings)), 8 * 10 + 8 * 80);
    const ts_phase *transpose = generate("transpose", settings).phases;
    cr_assert_eq(transpose->transfer_count, 6);
    for (uint32_t i = 0; i < transpose->transfer_count; i++) {
        uint32_t source = transpose->transfers[i].source;
        cr_assert_eq(transpose->destinations[i].tile, source % 3 * 3 + source / 3);
    }
}

Test(patterns, relay_forwards_what_it_gathered, .timeout = 300) {
    const ts_phase *phase = generate("relay", (gen_settings){.tiles = 5}).phases;
    const ts_transfer *last = &phase->transfers[4];
    cr_assert_eq(last->source, phase->destinations[0].tile);
    cr_assert_eq(ts_source_address(phase, last, 0), phase->destinations[0].address);
}

Test(patterns, scatter_is_even_and_follows_its_seed, .timeout = 300) {
    gen_settings settings = {.tiles = 33, .transfers = 10000, .seed = 5};
    ts_capture capture = generate("scatter", settings);
    const ts_phase *phase = capture.phases;
    cr_assert(capture.phase_count == 1 && phase->transfer_count == 10000 &&
              phase->destination_count == 10000);
    uint32_t loads[2 * 33] = {0};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        loads[phase->transfers[i].source]++;
        loads[33 + phase->destinations[i].tile]++;
    }
    for (size_t i = 0; i < TS_COUNT(loads); i++) {
        cr_assert(loads[i] == 303 || loads[i] == 304);
    }
    assert_same_capture(generate("scatter", settings), capture);
    settings.seed++;
    cr_assert_arr_neq(generate("scatter", settings).phases->transfers, phase->transfers,
                      100 * sizeof(ts_transfer));
}

Test(patterns, scatter_shortens_its_transfers_to_fit, .timeout = 300) {
    const ts_phase *phase =
        generate("scatter", (gen_settings){.tiles = 2, .transfers = 200000}).phases;
    cr_assert_eq(phase->transfer_count, 200000);
    assert_destinations_apart("scatter", phase);
}

Test(patterns, many_iterations_reuse_their_buffers, .timeout = 300) {
    const ts_phase *phase = generate("ring", (gen_settings){.tiles = 4, .repeat = 4096}).phases;
    cr_assert(phase->iterations == 4096 && ts_transfer_moves(phase, phase->transfers));
}

Test(patterns, the_transformer_has_27_layers_and_traffic_of_every_kind, .timeout = 300) {
    ts_capture capture = generate("transformer", (gen_settings){0});
    uint32_t paired = 0, moving = 0, fixed_in_repeat = 0, unicasts = 0, broadcasts = 0;
    for (uint32_t number = 0; number < capture.phase_count; number++) {
        const ts_phase *phase = &capture.phases[number];
        cr_assert(phase->iterations == 1 || phase->iterations == 27);
        for (uint32_t i = 0; i < phase->transfer_count; i++) {
            const ts_transfer *transfer = &phase->transfers[i];
            paired += transfer->width == TS_PAIRED && ts_transfer_can_pair(phase, transfer);
            moving += ts_transfer_moves(phase, transfer);
            fixed_in_repeat += phase->iterations > transfer->address_count;
            unicasts += transfer->destination_count == 1;
            broadcasts += transfer->destination_count == capture.tile_count - 1;
        }
    }
    cr_assert(paired && moving && fixed_in_repeat && unicasts && broadcasts);
}

Test(patterns, halo_delivers_the_inner_surface, .timeout = 300) {
    static const uint32_t grids[][3] = {{4, 4, 4}, {2, 2, 2}, {8, 8, 8}, {5, 3, 1}, {1, 1, 1}};
    for (uint32_t side = 32; side <= 96; side += 32) {
        for (size_t i = 0; i < TS_COUNT(grids); i++) {
            const uint32_t *grid = grids[i];
            ts_capture capture = generate(
                "halo",
                (gen_settings){.side = side, .features = 16, .grid = {grid[0], grid[1], grid[2]}});
            uint64_t cuts = grid[0] + grid[1] + grid[2] - 3;
            cr_assert_eq(delivered_words(capture), 2 * cuts * side * side * 16);
            assert_destinations_apart("halo", capture.phases);
        }
    }
    ts_capture capture =
        generate("halo", (gen_settings){.side = 32, .features = 16, .grid = {4, 4, 4}});
    cr_assert(capture.tile_count == 64 && capture.phase_count == 1);
    cr_assert_eq(delivered_words(capture), 294912);
}

Test(patterns, halo_does_not_wrap_around, .timeout = 300) {
    const ts_phase *phase = generate("halo", (gen_settings){.grid = {4, 3, 2}}).phases;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        int from = (int)phase->transfers[i].source;
        int to = (int)phase->destinations[i].tile;
        cr_assert_eq(
            abs(from % 4 - to % 4) + abs(from / 4 % 3 - to / 4 % 3) + abs(from / 12 - to / 12), 1);
    }
}

Test(patterns, collectives_deliver_the_same_words_as_a_ring_and_direct, .timeout = 60) {
    static const char *const names[] = {"all-gather", "reduce-scatter", "all-reduce"};
    for (uint32_t i = 0; i < TS_COUNT(names); i++) {
        uint32_t halves = i == 2 ? 2 : 1;
        ts_capture direct = generate(names[i], (gen_settings){.tiles = 7, .words = 10});
        ts_capture ring =
            generate(names[i], (gen_settings){.tiles = 7, .words = 10, .algorithm = GEN_RING});
        cr_assert(direct.phase_count == halves && ring.phase_count == 6 * halves);
        cr_assert_eq(delivered_words(direct), halves * 7ULL * 6 * 10);
        cr_assert_eq(delivered_words(ring), delivered_words(direct));
    }
}

Test(patterns, a_shuffled_halo_has_the_same_faces_on_other_tiles, .timeout = 60) {
    ts_capture plain = generate("halo", (gen_settings){.tiles = 64});
    ts_capture shuffled = generate("halo", (gen_settings){.tiles = 64, .ownership = GEN_SHUFFLED});
    cr_assert_eq(delivered_words(shuffled), delivered_words(plain));
    uint32_t moved = 0;
    for (uint32_t t = 0; t < plain.phases->transfer_count; t++) {
        moved += plain.phases->transfers[t].source != shuffled.phases->transfers[t].source;
    }
    cr_assert_gt(moved, plain.phases->transfer_count / 2);
}
