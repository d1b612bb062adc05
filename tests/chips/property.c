// Random captures on random machines, held to the plain twin.
#include "isa/chips/row.h"
#include "sim/base/random.h"
#include "sim/fabric/chips/usage.h"
#include "sim/fabric/diagnosis.h"
#include "tests/chips/support.h"
#include "tests/chips/twin.h"

typedef struct {
    ts_arena *arena;
    ts_random random;
    const ts_machine *machine;
    ts_phase named; // with TS_HOST, for the twin
    ts_phase phase;
} trial;

static uint32_t below(trial *t, uint32_t limit) {
    return ts_random_below(&t->random, limit);
}

// Three small windows in three elements, so that transfers often forward and overwrite.
static uint32_t address_in(trial *t, uint32_t window) {
    return 0x60000 + 0x10000 * (window % 3) + 8 * below(t, 24) + 4 * (below(t, 8) == 0);
}

static void add_destinations(trial *t, ts_phase_builder *builder, uint32_t source,
                             uint32_t window) {
    uint32_t tiles = builder->tile_count;
    uint32_t count = 1 + below(t, below(t, 3) ? 1 : TS_MIN(tiles, 8));
    uint32_t first = below(t, tiles);
    uint32_t stride = below(t, 2) ? 1 : tiles / count;
    first = count == 1 && first == source ? (first + 1) % tiles : first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tile = (first + i * stride) % tiles;
        uint32_t own = tile == source ? window + 1 : below(t, 3);
        ts_phase_add_destination(builder, tile, address_in(t, own));
    }
}

static ts_phase_builder random_transfers(trial *t, uint32_t tiles, bool host) {
    ts_phase_builder builder = ts_phase_begin(t->arena, 0, tiles);
    uint32_t iterations = below(t, 3) ? 1 : 3;
    uint32_t offsets[2] = {4 * below(t, 100), 4 * below(t, 100)};
    uint32_t first_input = offsets[0];
    for (uint32_t left = 1 + below(t, 24); left > 0; left--) {
        uint32_t words = 1 + below(t, below(t, 12) ? 40 : 1300);
        uint32_t source = host && below(t, 4) == 0 ? TS_HOST : below(t, tiles);
        uint32_t window = below(t, 3);
        ts_phase_add_transfer(&builder, source, words, below(t, 2) ? TS_PAIRED : TS_ORDINARY);
        for (uint32_t i = 0, n = source == TS_HOST || below(t, 2) ? iterations : 1; i < n; i++) {
            ts_phase_add_source_address(&builder,
                                        source == TS_HOST ? offsets[0] : address_in(t, window));
        }
        offsets[0] += source == TS_HOST ? 4 * words : 0;
        bool stores = host && source != TS_HOST && below(t, 4) == 0;
        if (!stores || below(t, 2)) {
            add_destinations(t, &builder, source, window);
        }
        if (stores) {
            ts_phase_add_destination(&builder, TS_HOST, offsets[1]);
            offsets[1] += 4 * words;
        }
    }
    for (uint32_t k = 0; k < builder.transfers.count; k++) {
        const ts_transfer *transfer = &builder.transfers.items[k];
        for (uint32_t i = 0; transfer->source == TS_HOST && i < iterations; i++) {
            builder.source_addresses.items[transfer->first_address + i] +=
                i * (offsets[0] - first_input);
        }
    }
    return builder;
}

static trial random_trial(uint64_t seed) {
    trial t = {.arena = ts_arena_child(test_arena()), .random = {seed}};
    uint32_t chips = below(&t, 10) ? 1 + below(&t, 6) : 16;
    uint32_t each = (chips == 1 ? 2 : 1) + below(&t, 6);
    uint32_t settings[] = {40, 90, 3, 60, 30};
    for (size_t i = 0; i < TS_COUNT(settings); i++) {
        settings[i] = below(&t, settings[i]);
    }
    t.machine = machine_named(ts_format(
        t.arena,
        "ipu21,chips=%u,tiles_per_chip=%u,link_bytes=%u,link_latency=%u,host_bytes=%u,"
        "host_latency=%u,sync_cycles=%u",
        chips, each, 1 + settings[0], settings[1], 1U << settings[2], settings[3], settings[4]));
    uint32_t tiles = chips * each - below(&t, each);
    bool host = below(&t, 2) || chips == 1;
    ts_random start = t.random;
    ts_phase_builder builder = random_transfers(&t, TS_MAX(tiles, 2), host);
    t.named = ts_phase_end(&builder);
    t.random = start;
    builder = random_transfers(&t, TS_MAX(tiles, 2), host);
    uint32_t failed = 0;
    ts_error error;
    cr_assert(ts_phase_take_host(t.machine, &builder, &failed, &error), "%s", error.message);
    t.phase = ts_phase_end(&builder);
    cr_assert(ts_phase_validate(t.machine, &t.phase, &error), "%s", error.message);
    return t;
}

static void check_usage(const ts_verdict *verdict) {
    const ts_chips_usage *usage = verdict->usage;
    uint32_t sum = usage->sync_cycles;
    for (uint32_t kind = 0; kind < TS_STEP_KIND_COUNT; kind++) {
        sum += usage->cycles[kind];
    }
    cr_assert_eq(sum, verdict->cycles);
    cr_assert_leq(usage->cut.cycles, usage->cycles[TS_STEP_LINK]);
}

Test(property, schedules_pass_and_take_what_the_twin_takes, .timeout = 600) {
    static const char *const policies[] = {"automatic", "stream-64", "best", "combined"};
    uint32_t most_steps = 0;
    for (uint32_t seed = 0; seed < test_seeds(300); seed++) {
        trial t = random_trial(seed);
        ts_result result = scheduled(t.arena, t.machine, &t.phase, policies[seed % 4]);
        const ts_verdict *verdict = &result.verdict;
        cr_assert_eq(verdict->status, TS_PASS, "seed %u: %s", seed,
                     ts_result_diagnosis(t.arena, t.machine, &t.phase, &result));
        chips_twin_verdict twin =
            chips_twin_replay(t.arena, t.machine, &t.named, &result.schedule.rows);
        cr_assert(twin.right, "seed %u", seed);
        cr_assert_eq(verdict->cycles, twin.cycles, "seed %u: %u cycles, and the twin has %u", seed,
                     verdict->cycles, twin.cycles);
        cr_assert_eq(verdict->link_words, twin.link_words, "seed %u", seed);
        cr_assert_eq(verdict->host_words, twin.host_words, "seed %u", seed);
        cr_assert_leq(result.bound.cycles, verdict->cycles,
                      "seed %u: the bound is set by a tile which %s", seed, result.bound.reason);
        if (verdict->usage) {
            check_usage(verdict);
            most_steps = TS_MAX(most_steps, verdict->usage->step_count);
        }
        ts_arena_free(t.arena);
    }
    cr_assert_geq(most_steps, 8);
}

// Changes one field of some entry of a row. False if the row has none.
static bool spoil_entry(trial *t, uint32_t *words, uint32_t count) {
    uint32_t seen = 0;
    uint32_t *chosen = NULL;
    ts_entry entry = {0};
    ts_section section;
    for (uint32_t at = 0; count && ts_section_decode(words, count, at, &section);
         at = ts_section_next(&section)) {
        for (uint32_t word = section.first;
             section.kind != TS_STEP_EXCHANGE && word < section.end;) {
            ts_entry found;
            uint32_t size = ts_entry_decode(&words[word], section.end - word, section.kind, &found);
            if (below(t, ++seen) == 0) {
                chosen = &words[word];
                entry = found;
            }
            word += size;
        }
    }
    if (!chosen) {
        return false;
    }
    uint32_t *fields[] = {&entry.address, entry.op < TS_ENTRY_LOAD ? &entry.tag : &entry.offset,
                          &entry.words, &entry.ahead, &entry.behind};
    uint32_t *field = fields[below(t, entry.op == TS_ENTRY_TAKE   ? 2
                                      : entry.op == TS_ENTRY_SEND ? 5
                                                                  : 3)];
    uint32_t unit = field == &entry.address || field == &entry.offset ? 4 : 1;
    *field += *field > (field == &entry.words) && below(t, 2) ? -unit : unit;
    ts_entry_encode(&entry, chosen);
    return true;
}

Test(property, spoilt_lists_fail_exactly_when_the_twin_says_so, .timeout = 600) {
    uint32_t counts[2] = {0};
    for (uint32_t seed = 0; seed < test_seeds(120); seed++) {
        trial t = random_trial(1000000 + seed);
        ts_result result = scheduled(t.arena, t.machine, &t.phase, "automatic");
        for (uint32_t i = 0; i < 6; i++) {
            ts_rows rows = ts_rows_copy(t.arena, &result.schedule.rows, t.named.tile_count);
            uint32_t tile = below(&t, rows.tile_count);
            if (!spoil_entry(&t, words_to_spoil(t.arena, &rows, tile),
                             rows.tiles[tile].word_count)) {
                continue;
            }
            ts_verdict verdict = replayed(t.arena, t.machine, &t.phase, &rows);
            bool right = chips_twin_replay(t.arena, t.machine, &t.named, &rows).right;
            cr_assert_eq(verdict.status == TS_PASS, right, "seed %u, change %u: %s", seed, i,
                         ts_verdict_diagnosis(t.arena, t.machine, &t.phase, &rows, &verdict));
            counts[right]++;
        }
        ts_arena_free(t.arena);
    }
    cr_assert_gt(counts[false], 4 * counts[true]);
    cr_assert_gt(counts[true], 0); // a change to words that are overwritten anyway
}

// Any bits may be wrong, in the headers too. There must still be a verdict, a trace and a
// diagnosis.
Test(property, rows_with_any_bit_changed_get_a_verdict, .timeout = 600) {
    uint32_t failed = 0;
    for (uint32_t seed = 0; seed < test_seeds(150); seed++) {
        trial t = random_trial(2000000 + seed);
        ts_result result = scheduled(t.arena, t.machine, &t.phase, "automatic");
        for (uint32_t i = 0; i < 12; i++) {
            ts_rows rows = ts_rows_copy(t.arena, &result.schedule.rows, t.named.tile_count);
            uint32_t tile = below(&t, rows.tile_count);
            if (rows.tiles[tile].listed) {
                uint32_t word = below(&t, rows.tiles[tile].word_count);
                words_to_spoil(t.arena, &rows, tile)[word] ^= 1U << below(&t, 32);
            }
            ts_verdict verdict = replayed(t.arena, t.machine, &t.phase, &rows);
            const char *text = ts_verdict_diagnosis(t.arena, t.machine, &t.phase, &rows, &verdict);
            cr_assert_eq(*text == '\0', verdict.status == TS_PASS);
            failed += verdict.status == TS_FAILED;
        }
        ts_arena_free(t.arena);
    }
    cr_assert_gt(failed, 500);
}
