// Phases on a packet network: what the scheduler writes passes, and wrong rows get the right fault.
#include "isa/packet/instruction.h"
#include "sim/base/random.h"
#include "sim/capture/builder.h"
#include "sim/fabric/listing.h"
#include "sim/fabric/network_trace.h"
#include "tests/packet/support.h"

enum {
    A = 0x60000,
    B = 0x61000,
};

// All transfers fall in a few hundred words, so that they forward and overwrite each other.
static ts_phase crowded_phase(ts_arena *arena, ts_random *random, uint32_t tiles) {
    ts_phase_builder builder = ts_phase_begin(arena, 0, tiles);
    uint32_t iterations = 1 + ts_random_below(random, 3);
    uint32_t room = 1 + ts_random_below(random, 600);
    for (uint32_t left = 1 + ts_random_below(random, 30); left > 0; left--) {
        uint32_t source = ts_random_below(random, tiles);
        ts_phase_add_transfer(&builder, source, 1 + ts_random_below(random, 70), TS_ORDINARY);
        for (uint32_t i = ts_random_below(random, 3) ? 1 : iterations; i > 0; i--) {
            ts_phase_add_source_address(&builder, A + 4 * ts_random_below(random, room));
        }
        uint32_t first = ts_random_below(random, tiles);
        for (uint32_t i = 1 + ts_random_below(random, TS_MIN(tiles, 3)); i > 0; i--) {
            ts_phase_add_destination(&builder, (first + i) % tiles,
                                     A + 4 * ts_random_below(random, room));
        }
    }
    return ts_phase_end(&builder);
}

Test(rows, every_policy_keeps_memory_right_and_above_the_bounds, .timeout = 240) {
    static const char *const policies[] = {"automatic", "rotated", "farthest-first", "balanced-8",
                                           "best"};
    const ts_machine *machines[] = {
        machine_of("packet-mesh:3x3"),
        machine_of("packet-torus:4x4,vcs=2,buffer_flits=2,packet_flits=3,header_flits=1"),
        machine_of("packet-mesh:2x5,flit_bytes=12,packet_flits=2,routing=y-first,vcs=8"),
        machine_of("wormhole,packet_flits=3,noc=1"),
    };
    for (uint32_t seed = 0; seed < test_seeds(240); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        const ts_machine *machine = machines[seed % 4];
        ts_phase phase = crowded_phase(
            arena, &random, 1 + ts_random_below(&random, TS_MIN(machine->tile_count, 16)));
        ts_result result = run_policy(arena, machine, &phase, policies[seed % TS_COUNT(policies)]);
        cr_assert(result.verdict.status == TS_PASS, "seed %u: %s", seed,
                  ts_result_diagnosis(arena, machine, &phase, &result));
        cr_assert(result.verdict.cycles >= result.bound.cycles, "seed %u", seed);
        check_network_trace(result.verdict.trace);
        ts_timing timing = {.timed = true,
                            .pieces = result.schedule.pieces,
                            .piece_count = result.schedule.piece_count};
        ts_result again = run_recipe(arena, machine, &phase, (ts_recipe){.timing = &timing});
        cr_assert(again.verdict.status == TS_PASS && again.verdict.cycles == result.verdict.cycles,
                  "seed %u", seed);
        ts_arena_free(arena);
    }
}

// Rows with random words get a verdict, and can be listed.
Test(rows, damaged_rows_never_hang, .timeout = 240) {
    const ts_machine *machines[] = {machine_of("packet-torus:3x3"), machine_of("wormhole")};
    uint32_t failed = 0;
    for (uint32_t seed = 0; seed < test_seeds(150); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        const ts_machine *machine = machines[seed % 2];
        ts_phase phase = crowded_phase(arena, &random, 4);
        ts_rows rows = run_policy(arena, machine, &phase, "automatic").schedule.rows;
        ts_row *row = &rows.tiles[phase.transfers[0].source];
        uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
        uint32_t bit = ts_random_below(&random, 31);
        words[ts_random_below(&random, row->word_count)] ^= 1U << bit;
        row->words = words;
        ts_verdict verdict;
        ts_error error;
        if (ts_replay(arena, machine, &phase, &rows, &(ts_replay_options){.trace = true}, &verdict,
                      &error)) {
            failed += verdict.status == TS_FAILED;
        } else {
            ASSERT_CONTAINS(error.message, "limit");
        }
        cr_assert(ts_list_row(arena, machine, TS_FABRIC_PACKET, row, 0, 0).lines.count > 0);
        ts_arena_free(arena);
    }
    cr_assert(failed > test_seeds(150) / 3);
}

// Tile 0 sends to tile 1, which passes the words on to tile 2.
static ts_phase relay(void) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 3);
    ts_phase_add_unicast(&builder, 0, A, 4, 1, B);
    ts_phase_add_unicast(&builder, 1, B, 4, 2, A);
    return ts_phase_end(&builder);
}

static ts_row row_of(const ts_packet_instruction *instructions, size_t count) {
    uint32_t *words = TS_NEW(test_arena(), uint32_t, count * TS_MAX_PACKET_OP_WORDS);
    ts_row row = {.listed = true, .words = words};
    for (size_t i = 0; i < count; i++) {
        ts_packet_encode(&instructions[i], &words[row.word_count]);
        row.word_count += ts_packet_op_words(instructions[i].op);
    }
    return row;
}

#define ROW(...)                                   \
    row_of((ts_packet_instruction[]){__VA_ARGS__}, \
           TS_COUNT(((ts_packet_instruction[]){__VA_ARGS__})))
#define SEND(from, to_tile, to)                                                        \
    {                                                                                  \
        .op = TS_PACKET_SEND, .tile = (to_tile), .count = 4, .source_address = (from), \
        .address = (to)                                                                \
    }
#define WAIT(from_tile, messages) \
    { .op = TS_PACKET_WAIT, .tile = (from_tile), .count = (messages) }

static ts_result run_relay(ts_row first, ts_row second) {
    ts_phase phase = relay();
    ts_rows rows = {.tile_count = 3, .tiles = (ts_row[]){first, second, {0}}};
    return run_recipe(test_arena(), machine_of("packet-mesh:3x1"), &phase,
                      (ts_recipe){.rows = &rows});
}

static const char *cause_of(ts_result result, ts_rule rule) {
    for (uint32_t i = 0; i < result.verdict.fault_count; i++) {
        if (result.verdict.faults[i].rule == rule) {
            return result.verdict.faults[i].cause;
        }
    }
    return "no such fault";
}

Test(rows, a_forward_leaves_in_the_cycle_after_its_words_come, .timeout = 20) {
    ts_result result = run_relay(ROW(SEND(A, 1, B)), ROW(WAIT(0, 1), SEND(B, 2, A)));
    cr_assert_eq(result.verdict.status, TS_PASS);
    cr_assert_eq(result.verdict.cycles, 2 * (5 + 4 + 6 + 1));
}

Test(rows, a_forward_that_does_not_wait_sends_stale_words, .timeout = 20) {
    for (uint32_t cycle = 15; cycle <= 16; cycle++) {
        ts_result result =
            run_relay(ROW(SEND(A, 1, B)), ROW({.op = TS_PACKET_AT, .count = cycle}, SEND(B, 2, A)));
        cr_assert_eq(result.verdict.rules, cycle == 15 ? ts_rule_bit(TS_RULE_WRONG_PAYLOAD) : 0);
    }
}

Test(rows, a_circle_of_waits_is_named, .timeout = 20) {
    ts_result result =
        run_relay(ROW(WAIT(1, 1), SEND(A, 1, B)),
                  ROW(WAIT(0, 1), {.op = TS_PACKET_SIGNAL, .tile = 0}, SEND(B, 2, A)));
    ASSERT_CONTAINS(cause_of(result, TS_RULE_DEADLOCK),
                    "tile 0 waits for tile 1, which waits for tile 0");
    cr_assert_eq(result.verdict.rule_faults[TS_RULE_DEADLOCK], 1);
}

Test(rows, a_wait_for_what_nobody_sends_is_a_deadlock, .timeout = 20) {
    ts_result result = run_relay(ROW(SEND(A, 1, B)), ROW(WAIT(0, 2), SEND(B, 2, A)));
    ASSERT_CONTAINS(cause_of(result, TS_RULE_DEADLOCK),
                    "2 messages, but the row of tile 0 has only 1");
}

Test(rows, a_mesh_has_no_reads, .timeout = 20) {
    ts_result result =
        run_relay(ROW({.op = TS_PACKET_READ, .tile = 1, .count = 1}), ROW(SEND(B, 7, A)));
    ASSERT_CONTAINS(cause_of(result, TS_RULE_BAD_INSTRUCTION), "only the Wormhole");
    cr_assert_eq(result.verdict.rule_faults[TS_RULE_BAD_INSTRUCTION], 2);
}

Test(rows, repeat_may_patch_only_source_addresses, .timeout = 20) {
    ts_phase phase = relay();
    phase.iterations = 2;
    const ts_machine *machine = machine_of("packet-mesh:3x1");
    ts_rows rows = run_policy(test_arena(), machine, &phase, "automatic").schedule.rows;
    rows.tiles[0].patch_count = 1;
    rows.tiles[0].patches = &(ts_patch){3, 2, (uint32_t[]){4, 5}};
    ts_result result = run_recipe(test_arena(), machine, &phase, (ts_recipe){.rows = &rows});
    cr_assert_eq(result.verdict.rules, ts_rule_bit(TS_RULE_BAD_PATCH));
}

// Its windows have doubled several times.
Test(rows, the_trace_of_a_long_phase_stays_small, .timeout = 60) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, A, 40000, 3, A);
    ts_phase_add_unicast(&builder, 1, A, 40000, 3, 0xa0000);
    ts_phase phase = ts_phase_end(&builder);
    ts_result result = run_policy(test_arena(), machine_of("packet-mesh:2x2"), &phase, "automatic");
    const ts_network_trace *network = result.verdict.trace->network;
    check_network_trace(result.verdict.trace);
    cr_assert(network->first_use[network->carrier_count] < 80000 / 2);
    ASSERT_CONTAINS(result.verdict.remarks, "(1,0) to (1,1) is the busiest, for 80,000 of");
}

Test(rows, a_lone_transfer_meets_the_bound_and_never_beats_it, .timeout = 30) {
    const char *list = test_write("far.csv", "source,destination,words\n0,63,4\n");
    const char *csv =
        ASSERT_EXIT(0, TILESIM("replay", list, "--machine", "packet-mesh:8x8", "--csv")).out;
    cr_assert_eq(test_csv_number(csv, 0, "cycles"), 5 * 14 + 4 + 6 + 1);
    cr_assert_eq(test_csv_number(csv, 0, "lower_bound"), test_csv_number(csv, 0, "cycles"));
    list = test_write("long.csv", "source,destination,words\n0,63,4000\n");
    const char *small = "packet-mesh:8x8,buffer_flits=2,packet_flits=2";
    csv = ASSERT_EXIT(0, TILESIM("replay", list, "--machine", small, "--csv")).out;
    cr_assert_leq(test_csv_number(csv, 0, "lower_bound"), test_csv_number(csv, 0, "cycles"));
}
