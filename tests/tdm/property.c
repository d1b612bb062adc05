// Random phases on random machines: the policies, the bound, timing and the twin.
#include "sim/base/random.h"
#include "sim/fabric/network_trace.h"
#include "tests/tdm/support.h"

#define BELOW(limit) ts_random_below(random, limit)

// One-way rings along both axes reach every tile. The links the other way are there by chance.
static void add_custom_links(ts_arena *arena, ts_random *random, ts_machine *machine) {
    const ts_grid *grid = &machine->grid;
    TS_VECTOR(ts_tdm_link) links = {0};
    for (uint32_t i = 0; i < 2 * machine->tile_count; i++) {
        uint32_t tile = i / 2;
        uint32_t next = ts_grid_tile(grid, (ts_grid_x(grid, tile) + i % 2) % grid->width,
                                     (ts_grid_y(grid, tile) + 1 - i % 2) % grid->height);
        if (next != tile) {
            *TS_PUSH(arena, &links) = (ts_tdm_link){tile, next, BELOW(2) ? BELOW(6) : TS_NONE};
        }
        if (next != tile && (i % 2 ? grid->width : grid->height) > 2 && BELOW(2)) {
            *TS_PUSH(arena, &links) = (ts_tdm_link){next, tile, BELOW(6)};
        }
    }
    machine->tdm.links = links.items;
    machine->tdm.link_count = links.count;
}

static const ts_machine *random_machine(ts_arena *arena, ts_random *random) {
    uint32_t phits = 1 + BELOW(4);
    const char *preset = BELOW(2) ? "mesh" : "torus";
    uint32_t width = 2 + BELOW(4);
    uint32_t height = 1 + BELOW(4);
    uint32_t router_depth = 1 + BELOW(3);
    uint32_t link_depth = BELOW(2);
    const char *spec = ts_format(
        arena, "tdm-%s:%ux%u,router_depth=%u,link_depth=%u,packet_phits=%u,header_phits=%u", preset,
        width, height, router_depth, link_depth, phits, BELOW(phits));
    ts_machine *machine = TS_COPY(arena, ts_machine, tdm_machine(spec), 1);
    if (BELOW(3) == 0) {
        add_custom_links(arena, random, machine);
    }
    return machine;
}

// Within a small span of memory, transfers forward and overwrite each other and even themselves.
static ts_phase random_traffic(ts_arena *arena, ts_random *random, uint32_t tiles) {
    uint32_t span = BELOW(2) ? 64 : 20000;
    uint32_t iterations = BELOW(3) ? 1 : 3;
    ts_phase_builder builder = ts_phase_begin(arena, 0, tiles);
    for (uint32_t count = 1 + BELOW(24); count > 0; count--) {
        uint32_t source = BELOW(tiles);
        uint32_t tile = BELOW(tiles);
        uint32_t receivers = 1 + BELOW(TS_MIN(tiles, 3));
        bool loops_back = (source + tiles - tile) % tiles < receivers;
        ts_phase_add_transfer(&builder, source, 1 + BELOW(40), TS_ORDINARY);
        for (uint32_t i = BELOW(2) && !loops_back ? iterations : 1; i > 0; i--) {
            ts_phase_add_source_address(&builder, 0x60000 + 4 * BELOW(span));
        }
        for (uint32_t i = 0; i < receivers; i++) {
            ts_phase_add_destination(&builder, (tile + i) % tiles, 0x60000 + 4 * BELOW(span));
        }
    }
    return ts_phase_end(&builder);
}

static void check_right(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_result *result, uint32_t seed) {
    cr_assert(result->verdict.status == TS_PASS, "seed %u: %s", seed,
              ts_result_diagnosis(arena, machine, phase, result));
    twin_verdict twin = tdm_twin(arena, machine, phase, &result->schedule.rows);
    cr_assert(twin.rules == 0 && twin.cycles == result->verdict.cycles, "seed %u", seed);
    cr_assert(ts_bound_for_policies(result->bound).cycles <= twin.cycles, "seed %u", seed);
}

// Every port that injects must have been busy for whole packets, and as long as those that eject.
static void check_trace(const ts_machine *machine, const ts_phase *phase, const ts_trace *trace,
                        uint32_t seed) {
    const ts_network_trace *network = trace->network;
    uint64_t busy[TS_CARRIER_EJECTION + 1] = {0};
    for (uint32_t c = 0; c < network->carrier_count; c++) {
        busy[network->carriers[c].kind] += network->carriers[c].busy;
        for (uint32_t i = network->first_use[c] + 1; i < network->first_use[c + 1]; i++) {
            cr_assert(network->uses[i - 1].end <= network->uses[i].cycle, "seed %u", seed);
        }
    }
    uint64_t packets = 0;
    for (uint32_t i = 0; i < trace->send_count; i++) {
        packets +=
            (trace->sends[i].items - 1) / (machine->tdm.packet_phits - machine->tdm.header_phits) +
            1;
    }
    cr_assert(busy[TS_CARRIER_INJECTION] == packets * machine->tdm.packet_phits, "seed %u", seed);
    cr_assert(busy[TS_CARRIER_EJECTION] == busy[TS_CARRIER_INJECTION], "seed %u", seed);
    cr_assert(trace->tile_count == phase->tile_count);
}

Test(tdm_property, policies_pass_and_their_pieces_give_the_same_length, .timeout = 240) {
    for (uint32_t seed = 0; seed < test_seeds(150); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        const ts_machine *machine = random_machine(arena, &random);
        ts_phase phase = random_traffic(arena, &random, machine->tile_count);
        ts_result quick = tdm_run_policy(arena, machine, &phase, "automatic");
        ts_result best = seed % 4 ? quick : tdm_run_policy(arena, machine, &phase, "best");
        check_right(arena, machine, &phase, &best, seed);
        check_trace(machine, &phase, best.verdict.trace, seed);
        cr_assert(machine->tdm.links || best.verdict.cycles <= quick.verdict.cycles, "seed %u",
                  seed);
        ts_timing timing = {true, best.schedule.piece_count, best.schedule.pieces};
        ts_result timed = tdm_run(arena, machine, &phase, (ts_recipe){.timing = &timing});
        check_right(arena, machine, &phase, &timed, seed);
        cr_assert(timed.verdict.cycles == best.verdict.cycles, "seed %u", seed);
        ts_arena_free(arena);
    }
}

// Changes one instruction, and leaves the row well formed. Returns false if it changed nothing.
static bool spoil(ts_random *random, ts_row *row) {
    uint32_t *words = (uint32_t *)row->words;
    ts_tdm_instruction all[4096];
    uint32_t count = 0;
    for (uint32_t at = 0; at < row->word_count && count < TS_COUNT(all); at += all[count++].size) {
        cr_assert(!ts_tdm_decode(&words[at], row->word_count - at, &all[count]));
    }
    uint32_t pick = count > 1 ? 1 + BELOW(count - 1) : 0;
    if (pick == 0 || all[pick].opcode == TS_TDM_CHANNEL) {
        return false;
    }
    uint32_t *own = &words[all[pick].words - words];
    uint32_t kind = BELOW(4);
    if (all[pick].opcode == TS_TDM_WAIT) {
        own[0] = ts_tdm_word(TS_TDM_WAIT, BELOW(all[pick].value));
    } else if (all[pick].opcode == TS_TDM_PIECE) {
        own[kind % 3] += kind % 3 ? TS_WORD_BYTES : 1;
    } else if (kind == 0 && all[pick].hops) {
        own[2] ^= (1 + BELOW(3)) << 2 * BELOW(TS_MIN(all[pick].hops, 16));
    } else if (kind == 1) {
        for (uint32_t i = 0; i < all[pick].size; i++) {
            own[i] = ts_tdm_word(TS_TDM_WAIT, 0);
        }
    } else {
        uint32_t least = all[pick - 1].opcode == TS_TDM_PACKETS ? all[pick - 1].value : 0;
        uint32_t most =
            all[pick + 1].opcode == TS_TDM_PACKETS ? all[pick + 1].value : all[0].value - 1;
        own[0] = ts_tdm_word(TS_TDM_PACKETS, least + BELOW(most - least + 1));
    }
    return true;
}

Test(tdm_property, the_twin_agrees_on_spoilt_tables, .timeout = 240) {
    const ts_rule_set of_table = ts_rule_bit(TS_RULE_SLOT_COLLISION) |
                                 ts_rule_bit(TS_RULE_WRONG_ROUTE) |
                                 ts_rule_bit(TS_RULE_MISSING_PACKET);
    const ts_rule_set of_words =
        ts_rule_bit(TS_RULE_WRONG_PAYLOAD) | ts_rule_bit(TS_RULE_STRAY_WRITE);
    ts_rule_set seen = 0;
    uint32_t passes = 0;
    for (uint32_t seed = 0; seed < test_seeds(100); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed + 1000000};
        const ts_machine *machine = random_machine(arena, &random);
        ts_phase phase = random_traffic(arena, &random, machine->tile_count);
        ts_rows right = tdm_run_policy(arena, machine, &phase, "automatic").schedule.rows;
        for (uint32_t attempt = 0; attempt < 16; attempt++) {
            ts_rows rows = ts_rows_copy(arena, &right, right.tile_count);
            if (!spoil(&random, &rows.tiles[ts_random_below(&random, rows.tile_count)])) {
                continue;
            }
            ts_verdict verdict =
                tdm_run(arena, machine, &phase, (ts_recipe){.rows = &rows}).verdict;
            twin_verdict twin = tdm_twin(arena, machine, &phase, &rows);
            cr_assert((verdict.rules & of_table) == (twin.rules & of_table), "seed %u, %u", seed,
                      attempt);
            // What a broken table does to the words is not defined. A stray write may change
            // nothing.
            if (!(twin.rules & of_table)) {
                cr_assert(verdict.cycles == twin.cycles, "seed %u, %u", seed, attempt);
                cr_assert(!(verdict.rules & of_words) == !twin.rules ||
                              verdict.rules == ts_rule_bit(TS_RULE_STRAY_WRITE),
                          "seed %u, %u", seed, attempt);
            }
            seen |= verdict.rules;
            passes += verdict.status == TS_PASS;
        }
        ts_arena_free(arena);
    }
    cr_assert(seen == (of_table | of_words | ts_rule_bit(TS_RULE_EARLY_FORWARD)) && passes > 0);
}

Test(tdm_property, any_words_get_a_verdict, .timeout = 240) {
    uint32_t refused = 0;
    for (uint32_t seed = 0; seed < test_seeds(40); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed + 2000000};
        const ts_machine *machine = random_machine(arena, &random);
        ts_phase phase = random_traffic(arena, &random, machine->tile_count);
        ts_rows right = tdm_run_policy(arena, machine, &phase, "automatic").schedule.rows;
        for (uint32_t attempt = 0; attempt < 25; attempt++) {
            ts_rows rows = ts_rows_copy(arena, &right, right.tile_count);
            ts_row *row = &rows.tiles[phase.transfers->source];
            uint32_t bit = ts_random_below(&random, 32);
            ((uint32_t *)row->words)[ts_random_below(&random, row->word_count)] ^= 1U << bit;
            ts_result result = {0};
            ts_error error;
            ts_run_options options = {.replay = {.trace = true, .remarks = true},
                                      .skip_bound = true};
            if (ts_run_phase(arena, machine, &phase, &(ts_recipe){.rows = &rows}, &options, &result,
                             &error)) {
                cr_assert((*ts_result_diagnosis(arena, machine, &phase, &result) == '\0') ==
                          (result.verdict.status == TS_PASS));
                refused += result.verdict.rule_faults[TS_RULE_BAD_INSTRUCTION] > 0;
            } else {
                ASSERT_CONTAINS(error.message, "outlast");
            }
        }
        ts_arena_free(arena);
    }
    cr_assert(refused > 0);
}
