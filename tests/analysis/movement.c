#include "sched/analysis/movement.h"
#include "isa/ipu21/instruction.h"
#include "sched/schedule.h"
#include "sim/base/sort.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"
#include "tests/twin/random_phase.h"
#include "tests/twin/twin.h"

static uint64_t cost_of_word(uint32_t address) {
    uint64_t place = (address - ts_memory_start(test_machine())) / 4 + 1;
    uint64_t root = 1;
    while (root * root < place) {
        root++;
    }
    return root;
}

Test(movement, the_closed_form_is_the_sum_over_the_words, .timeout = 240) {
    const ts_machine *machine = test_machine();
    uint32_t start = ts_memory_start(machine);
    uint64_t sum = 0;
    uint32_t wrong = 0;
    for (uint32_t address = start; address < ts_memory_end(machine); address += 4) {
        uint64_t cost = cost_of_word(address);
        sum += cost;
        wrong += ts_read_cost(machine, start, (address - start) / 4 + 1) != sum;
        wrong += ts_read_cost(machine, address, 1) != cost;
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(ts_read_cost(machine, start, 5), 1 + 2 + 2 + 2 + 3);
}

// What the plain simulator is seen to do, word by word.
typedef struct {
    ts_arena *arena;
    ts_movement movement;
    TS_VECTOR(ts_keyed) origins, written;
} tally;

static uint64_t word_key(uint32_t iteration, uint32_t tile, uint32_t address) {
    return (uint64_t)iteration << 32 | tile << 18 | address / 4;
}

static void count_read(void *context, twin_word word) {
    tally *t = context;
    t->movement.read_cost += (double)cost_of_word(word.address);
    *TS_PUSH(t->arena, &t->origins) =
        (ts_keyed){.key = word_key(word.iteration, 0, 0) | word.origin};
}

static void count_write(void *context, twin_word word) {
    tally *t = context;
    ts_route route = ts_route_between(test_machine(), word.sender, word.tile);
    t->movement.route_cycles += route.mux_delay + route.write_delay;
    *TS_PUSH(t->arena, &t->written) =
        (ts_keyed){word_key(word.iteration, word.tile, word.address), word.address};
}

static ts_host_movement distinct_words(tally *t) {
    ts_host_movement host = {0};
    ts_sort_keyed(t->arena, t->origins.items, t->origins.count);
    ts_sort_keyed(t->arena, t->written.items, t->written.count);
    for (uint32_t i = 0; i < t->origins.count; i++) {
        host.words_in += i == 0 || t->origins.items[i].key != t->origins.items[i - 1].key;
    }
    for (uint32_t i = 0; i < t->written.count; i++) {
        if (i == 0 || t->written.items[i].key != t->written.items[i - 1].key) {
            host.words_out++;
            host.read_cost += (double)cost_of_word(t->written.items[i].index);
        }
    }
    return host;
}

static tally observe(ts_arena *arena, const ts_phase *phase, const ts_rows *rows,
                     ts_status status) {
    tally t = {.arena = arena};
    twin_observer observer = {count_read, count_write, &t};
    cr_assert_eq(twin_observe(arena, test_machine(), phase, rows, &observer).status, status);
    ts_movement movement = ts_movement_of_rows(arena, test_machine(), phase, rows);
    cr_assert_eq(movement.read_cost, t.movement.read_cost);
    cr_assert_eq(movement.route_cycles, t.movement.route_cycles);
    return t;
}

static ts_schedule schedule_by(ts_arena *arena, const ts_phase *phase, const char *name,
                               ts_widths widths) {
    ts_policy policy;
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_policy_find(arena, name, &policy, &error));
    policy.widths = widths;
    cr_assert(ts_schedule_policy(arena, test_machine(), phase, &policy, &schedule, &error));
    return schedule;
}

Test(movement, equals_what_the_plain_simulator_counts, .timeout = 240) {
    const ts_machine *machine = test_machine();
    uint32_t forwarding = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, machine, seed);
        ts_schedule schedule =
            schedule_by(arena, &phase, ts_standard_policy(1 + seed % (TS_STANDARD_POLICIES - 1)),
                        seed % 3 ? TS_WIDTHS_PAIRED : TS_WIDTHS_ORDINARY);
        tally t = observe(arena, &phase, &schedule.rows, TS_PASS);

        ts_host_movement counted = distinct_words(&t);
        ts_host_movement host = ts_host_movement_of(arena, machine, &phase);
        cr_assert_eq(host.words_in, counted.words_in, "seed %u", seed);
        cr_assert_eq(host.words_out, counted.words_out, "seed %u", seed);
        cr_assert_eq(host.read_cost, counted.read_cost, "seed %u", seed);
        forwarding += counted.words_in < t.origins.count;

        // The named policies send each word once, from its transfer's source.
        ts_movement captured = ts_movement_of_phase(machine, &phase);
        cr_assert_eq(captured.route_cycles, t.movement.route_cycles, "seed %u", seed);
        cr_assert_eq(captured.read_cost, t.movement.read_cost, "seed %u", seed);
        ts_arena_free(arena);
    }
    cr_assert_gt(forwarding, 10);
}

static ts_phase multicast_phase(void) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 6);
    ts_phase_add_unicast(&builder, 0, 0x60000, 10, 2, 0x70000);
    ts_phase_add_destination(&builder, 4, 0x70000);
    return ts_phase_end(&builder);
}

Test(movement, a_multicast_sent_twice_is_read_twice, .timeout = 240) {
    ts_phase phase = multicast_phase();
    const ts_piece pieces[] = {{.words = 10, .receiver_count = 1, .receivers = (uint32_t[]){0}},
                               {.words = 10, .receiver_count = 1, .receivers = (uint32_t[]){1}}};
    ts_schedule schedule;
    ts_error error;
    cr_assert(
        ts_schedule_ordered(test_arena(), test_machine(), &phase, pieces, 2, &schedule, &error));
    tally t = observe(test_arena(), &phase, &schedule.rows, TS_PASS);
    ts_movement captured = ts_movement_of_phase(test_machine(), &phase);
    cr_assert_eq(t.movement.read_cost, 2 * captured.read_cost);
    cr_assert_eq(t.movement.route_cycles, captured.route_cycles);
}

Test(movement, a_selection_that_outlasts_the_send_delivers_no_more, .timeout = 240) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, 0x60000, 3, 2, 0x70000);
    ts_phase phase = ts_phase_end(&builder);
    const uint32_t sender[] = {0x40a0001e, 0x784c0001, 0x43a00000};
    const uint32_t receiver[] = {0x64000000, 0x64010640, 0x6181c000, 0x40a00007, 0x43a00000};
    ts_row *tiles = TS_NEW(test_arena(), ts_row, 4);
    tiles[0] = (ts_row){.listed = true, .word_count = 3, .words = sender};
    tiles[2] = (ts_row){.listed = true, .word_count = 5, .words = receiver};
    tally t =
        observe(test_arena(), &phase, &(ts_rows){.tile_count = 4, .tiles = tiles}, TS_UNTESTED);
    cr_assert_eq(t.written.count, 3);
}

Test(movement, the_last_word_of_memory_is_read_back, .timeout = 240) {
    const ts_machine *machine = test_machine();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, ts_memory_start(machine), 1, 2, ts_memory_end(machine) - 4);
    ts_phase phase = ts_phase_end(&builder);
    ts_host_movement host = ts_host_movement_of(test_arena(), machine, &phase);
    ts_cost_weights weights = {.route = 0.5, .in = 1000, .out = 10000};
    // The route takes 24 cycles, and the last of the 159,744 words costs 400.
    cr_assert_eq(ts_movement_cost(ts_movement_of_phase(machine, &phase), host, weights),
                 1 + 12 + 1000 + 10000 + 400);
}
