#include "tests/sched/support.h"

#include "sim/base/random.h"
#include "tests/twin/twin.h"

ts_policy policy_named(const char *name, ts_widths widths) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_find(test_arena(), name, &policy, &error), "%s", error.message);
    policy.widths = widths;
    return policy;
}

ts_phase valid_phase(const ts_phase_builder *builder) {
    ts_phase phase = ts_phase_end(builder);
    ts_error error;
    cr_assert(ts_phase_validate(test_machine(), &phase, &error), "%s", error.message);
    return phase;
}

// Mostly tiny, and otherwise near the lengths at which a transfer's own controls meet.
static uint32_t crowded_items(ts_random *random, uint32_t longest) {
    switch (ts_random_below(random, 12)) {
    case 0:
        return 25 + ts_random_below(random, 8);
    case 1:
        return 49 + ts_random_below(random, 12);
    default:
        return 1 + ts_random_below(random, longest);
    }
}

static void add_crowded_destinations(ts_phase_builder *builder, ts_random *random, uint32_t source,
                                     bool paired, uint32_t words, uint32_t *filled) {
    uint32_t tiles = builder->tile_count;
    uint32_t step = paired ? 2 : 1;
    uint32_t first = ts_random_below(random, tiles / step) * step;
    uint32_t count = ts_random_below(random, 3) ? step : step * (1 + ts_random_below(random, 2));
    count = TS_MIN(count + (count == 1 && first == source), tiles / step * step);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tile = (first + i) % (tiles / step * step);
        uint32_t gap = ts_random_below(random, 4) ? 8 : 0;
        uint32_t address = (filled[tile] + gap + step * 4 - 1) / (step * 4) * (step * 4);
        ts_phase_add_destination(builder, tile, ELSEWHERE + address);
        filled[tile] = address + 4 * words;
    }
}

ts_phase crowded_phase(ts_arena *arena, uint64_t seed) {
    ts_random random = {seed};
    ts_phase_builder builder = ts_phase_begin(arena, 0, 2 + ts_random_below(&random, 7));
    uint32_t longest = 1 + ts_random_below(&random, 6);
    uint32_t paired_share = ts_random_below(&random, 3) * 4;
    uint32_t moving_share = ts_random_below(&random, 3) * 3;
    uint32_t filled[8] = {0};
    uint32_t read[8] = {0};
    for (uint32_t left = 20 + ts_random_below(&random, 100); left > 0; left--) {
        uint32_t source = ts_random_below(&random, builder.tile_count);
        bool paired = ts_random_below(&random, 12) < paired_share;
        uint32_t words = crowded_items(&random, longest) * (paired ? 2 : 1);
        uint32_t address = HERE + read[source] + (ts_random_below(&random, 2) ? 8 : 0);
        address += paired ? address % 8 : 0;
        read[source] = address - HERE + 4 * words;
        ts_phase_add_transfer(&builder, source, words, paired ? TS_PAIRED : TS_ORDINARY);
        ts_phase_add_source_address(&builder, address);
        if (ts_random_below(&random, 12) < moving_share) {
            ts_phase_add_source_address(&builder,
                                        address + (ts_random_below(&random, 4) ? 0x400 : -0x200));
        }
        add_crowded_destinations(&builder, &random, source, paired, words, filled);
    }
    return valid_phase(&builder);
}

static uint32_t some_buffer(ts_random *random, uint32_t buffer, uint32_t words) {
    static const uint32_t buffers[] = {HERE, HERE + 0x400, FAR_AWAY};
    return buffers[buffer] + (ts_random_below(random, 4) ? 0 : ts_random_below(random, words) * 4);
}

ts_phase forwarding_phase(ts_arena *arena, const ts_machine *machine, uint64_t seed) {
    ts_random random = {seed};
    uint32_t tiles = 3 + ts_random_below(&random, 6);
    uint32_t usual = 2 + 2 * ts_random_below(&random, 40);
    bool repeats = ts_random_below(&random, 4) == 0;
    ts_phase_builder builder = ts_phase_begin(arena, 0, tiles);
    for (uint32_t left = 2 + ts_random_below(&random, 24); left > 0; left--) {
        uint32_t source = ts_random_below(&random, tiles);
        uint32_t from = ts_random_below(&random, 3);
        uint32_t words =
            ts_random_below(&random, 3) ? usual : 1 + ts_random_below(&random, 2 * usual);
        bool moves = repeats && ts_random_below(&random, 3) == 0;
        ts_phase_add_transfer(&builder, source, words, (ts_width)ts_random_below(&random, 2));
        ts_phase_add_source_address(&builder,
                                    moves ? HERE + 0x1000 : some_buffer(&random, from, usual));
        if (moves) {
            ts_phase_add_source_address(&builder, HERE + 0x1400);
        }
        uint32_t first = (source + 1 + ts_random_below(&random, tiles - 1)) % tiles;
        uint32_t count = ts_random_below(&random, 2) ? 1 : 2 + ts_random_below(&random, 2);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t tile = (first + i) % tiles;
            uint32_t other_region = from == 2 && !moves ? 0 : 2;
            uint32_t to = tile == source ? other_region : ts_random_below(&random, 3);
            ts_phase_add_destination(&builder, tile, some_buffer(&random, to, usual));
        }
    }
    ts_phase phase = valid_phase(&builder);
    phase.unpairable = !machine->ipu21.pairing;
    return phase;
}

ts_schedule scheduled(ts_arena *arena, const ts_phase *phase, const ts_policy *policy) {
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_schedule_policy(arena, test_machine(), phase, policy, &schedule, &error), "%s",
              error.message);
    return schedule;
}

void assert_passes(ts_arena *arena, const ts_phase *phase, const ts_schedule *schedule,
                   const char *label) {
    assert_passes_on(arena, test_machine(), phase, schedule, label);
}

void assert_passes_on(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_schedule *schedule, const char *label) {
    cr_assert_null(schedule->clash, "%s: it has no encoding", label);
    twin_verdict verdict = twin_replay(arena, machine, phase, &schedule->rows);
    char rules[TS_RULE_SET_TEXT];
    cr_assert_eq(verdict.rules, 0, "%s: %s", label, ts_rule_set_text(verdict.rules, rules));
    cr_assert_eq(verdict.cycles, schedule->cycles, "%s: %u cycles, not %u", label, verdict.cycles,
                 schedule->cycles);
}

ts_schedule passing(const ts_phase *phase, const char *policy, ts_widths widths) {
    ts_policy found = policy_named(policy, widths);
    ts_schedule schedule = scheduled(test_arena(), phase, &found);
    assert_passes(test_arena(), phase, &schedule, policy);
    return schedule;
}

bool same_rows(const ts_rows *a, const ts_rows *b) {
    for (uint32_t tile = 0; tile < a->tile_count; tile++) {
        const ts_row *one = &a->tiles[tile];
        const ts_row *other = &b->tiles[tile];
        if (one->word_count != other->word_count || one->patch_count != other->patch_count ||
            (one->listed && memcmp(one->words, other->words, ts_row_bytes(one)) != 0)) {
            return false;
        }
    }
    return true;
}
