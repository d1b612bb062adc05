// The engine against its twin, on random phases with right rows and with spoilt ones. A third
// of the machines have random settings. The two must agree on the rules, on every write, and on
// where every word of memory came from.
#include "sim/fabric/diagnosis.h"
#include "sim/fabric/fabric.h"
#include "tests/engine/mutate.h"
#include "tests/support/files.h"
#include "tests/twin/random_phase.h"
#include "tests/twin/twin.h"

typedef struct {
    ts_arena *arena;
    uint64_t seed;
    ts_random random;
    const ts_machine *machine;
    ts_phase phase;
    ts_schedule schedule;
    TS_VECTOR(twin_word) written;
} trial;

static void note_write(void *context, twin_word word) {
    trial *run = context;
    *TS_PUSH(run->arena, &run->written) = word;
}

// Goes backwards, so that the first write that it meets at an address is the one that stays.
static bool compare_memory(void *context, ts_judge *judge, ts_error *error) {
    const trial *run = context;
    uint8_t *seen[TS_MAX_TILES] = {0}; // for each word, the last iteration that met it, plus one
    for (uint32_t i = run->written.count; i-- > 0;) {
        twin_word word = run->written.items[i];
        seen[word.tile] =
            seen[word.tile] ? seen[word.tile] : TS_NEW(judge->arena, uint8_t, 1 << 18);
        if (seen[word.tile][word.address / 4] == word.iteration + 1) {
            continue;
        }
        seen[word.tile][word.address / 4] = (uint8_t)(word.iteration + 1);
        ts_memory_select(&judge->actual, word.iteration);
        ts_origin from =
            ts_memory_word(&judge->actual, word.tile, word.address, word.iteration).origin;
        bool good = ts_in_memory(judge->machine, from.address, 4);
        if (word.origin != (good ? from.tile << 18 | from.address / 4 : UINT32_MAX)) {
            return TS_FAIL(error, "iteration %u, tile %u, 0x%x has another origin", word.iteration,
                           word.tile, word.address);
        }
    }
    return true;
}

static bool trace_has(const ts_trace *trace, twin_word word) {
    for (uint32_t i = trace->first_write[word.tile]; i < trace->first_write[word.tile + 1]; i++) {
        const ts_trace_write *write = &trace->writes[i];
        uint32_t item = word.cycle - write->cycle;
        if (item < write->items) {
            return (word.address - write->address) / ts_item_bytes(write->width) == item &&
                   trace->sends[write->send].tile == word.sender &&
                   write->send_cycle + item == word.send_cycle;
        }
    }
    return false;
}

static bool traces_agree(const trial *run, const ts_verdict *verdict) {
    const ts_trace *trace = verdict->trace;
    uint64_t traced = 0;
    uint64_t written = 0;
    bool agree = true;
    for (uint32_t i = 0; i < trace->write_count; i++) {
        traced += trace->writes[i].items * ts_item_words(trace->writes[i].width);
        agree &= verdict->status == TS_FAILED || trace->writes[i].transfer != TS_NONE;
    }
    for (; written < run->written.count && run->written.items[written].iteration == 0; written++) {
        agree &= trace_has(trace, run->written.items[written]);
    }
    return agree && (traced == written || verdict->rules & ts_rule_bit(TS_RULE_ADDRESS_RANGE));
}

static ts_rule_set compare(trial *run, const ts_rows *rows) {
    const ts_machine *machine = run->machine;
    run->written.count = 0;
    twin_verdict twin = twin_observe(run->arena, machine, &run->phase, rows,
                                     &(twin_observer){.write = note_write, .context = run});
    ts_verdict verdict;
    ts_error error;
    unsigned long long seed = run->seed;
    ts_replay_options options = {.trace = true, .all_faults = seed % 2};
    if (!ts_replay_then(run->arena, machine, &run->phase, rows, &options,
                        (ts_sequel){compare_memory, run}, &verdict, &error)) {
        cr_assert_fail("seed %llu: %s", seed, error.message);
    }
    const char *diagnosis = ts_verdict_diagnosis(run->arena, machine, &run->phase, rows, &verdict);
    char ours[TS_RULE_SET_TEXT];
    char twins[TS_RULE_SET_TEXT];
    if (verdict.rules != twin.rules || verdict.cycles != twin.cycles ||
        !traces_agree(run, &verdict)) {
        cr_assert_fail("seed %llu: the engine says '%s', the twin '%s'\n%s", seed,
                       ts_rule_set_text(verdict.rules, ours), ts_rule_set_text(twin.rules, twins),
                       diagnosis);
    }
    return verdict.rules;
}

static trial start_trial(uint64_t seed) {
    trial run = {.arena = ts_arena_child(test_arena()), .seed = seed, .random = {~seed}};
    run.machine = seed % 3 ? test_machine() : random_ipu21(run.arena, seed);
    run.phase = random_phase(run.arena, run.machine, seed);
    ts_policy policy;
    ts_error error;
    const char *name = ts_standard_policy(ts_random_below(&run.random, TS_STANDARD_POLICIES));
    cr_assert(
        ts_policy_find(run.arena, name, &policy, &error) &&
            ts_schedule_policy(run.arena, run.machine, &run.phase, &policy, &run.schedule, &error),
        "seed %llu: %s", (unsigned long long)seed, error.message);
    return run;
}

Test(property, scheduled_and_mutated_rows, .timeout = 240) {
    ts_rule_set broken = 0;
    for (uint64_t seed = 0; seed < test_seeds(250); seed++) {
        trial run = start_trial(seed);
        ts_rows rows = run.schedule.rows;
        cr_assert_eq(compare(&run, &rows), 0, "seed %llu", (unsigned long long)seed);
        // Four single changes, and then more and more of them together.
        for (uint32_t round = 0; round < 7; round++) {
            rows = round < 4 ? run.schedule.rows : rows;
            for (uint32_t left = round < 4 ? 1 : 2U << (round - 4); left > 0; left--) {
                rows = mutate_rows(run.arena, run.machine, &run.phase, &rows, &run.random);
            }
            broken |= compare(&run, &rows);
        }
        ts_arena_free(run.arena);
    }
    char unbroken[TS_RULE_SET_TEXT];
    ts_rule_set_text((ts_rule_bit(TS_RULE_SAMPLE_MISMATCH) - 1) & ~broken, unbroken);
    cr_expect_str_empty(unbroken, "no mutation broke %s", unbroken);
}

Test(property, transfers_at_the_wrong_times, .timeout = 240) {
    ts_rule_set broken = 0;
    for (uint64_t seed = 0; seed < test_seeds(250); seed++) {
        trial run = start_trial(seed + (1ULL << 32));
        for (uint32_t round = 0; round < 8; round++) {
            ts_rows rows = {0};
            if (mutate_timing(run.arena, run.machine, &run.phase, &run.schedule, &run.random,
                              &rows)) {
                broken |= compare(&run, &rows);
            }
        }
        ts_arena_free(run.arena);
    }
    cr_expect(broken & ts_rule_bit(TS_RULE_ELEMENT_CONFLICT));
    cr_expect(broken & ts_rule_bit(TS_RULE_WRONG_PAYLOAD));
}
