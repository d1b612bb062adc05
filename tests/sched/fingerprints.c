// People compare against the named policies and their own plugins, so their rows never change.
// The hashes are those of the first release.
#include "sim/base/random.h"
#include "sim/capture/reader.h"
#include "tests/sched/support.h"

static uint64_t mixed(uint64_t hash, uint64_t value) {
    return ts_random_next(&(ts_random){hash ^ value});
}

static uint64_t with_phase(uint64_t hash, const ts_phase *phase, ts_policy policy) {
    for (policy.widths = 0; policy.widths <= TS_WIDTHS_AUTO; policy.widths++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_rows rows = scheduled(arena, phase, &policy).rows;
        for (const ts_row *row = rows.tiles; row < rows.tiles + rows.tile_count; row++) {
            hash = mixed(hash, (uint64_t)row->patch_count << 32 | row->word_count);
            for (uint32_t i = 0; i < row->word_count; i++) {
                hash = mixed(hash, row->words[i]);
            }
        }
        ts_arena_free(arena);
    }
    return hash;
}

static uint64_t fingerprint(ts_policy policy) {
    static const char *const fixtures[] = {"gemm-16.json", "relay-16.json", "transformer-16.json"};
    uint64_t hash = 0;
    for (size_t i = 0; i < TS_COUNT(fixtures); i++) {
        ts_capture capture;
        ts_error error;
        cr_assert(ts_capture_load(test_arena(), test_machine(), test_fixture(fixtures[i]), NULL,
                                  &capture, &error),
                  "%s", error.message);
        for (uint32_t p = 0; p < capture.phase_count; p++) {
            hash = with_phase(hash, &capture.phases[p], policy);
        }
    }
    for (uint32_t seed = 0; seed < 12; seed++) {
        ts_phase phase = seed % 2 ? crowded_phase(test_arena(), seed)
                                  : forwarding_phase(test_arena(), test_machine(), seed);
        hash = with_phase(hash, &phase, policy);
    }
    return hash;
}

Test(fingerprints, the_named_policies_keep_their_released_rows, .timeout = 120) {
    uint64_t hash = 0;
    for (uint32_t i = 1; i < TS_STANDARD_POLICIES; i++) {
        hash = mixed(hash, fingerprint(policy_named(ts_standard_policy(i), TS_WIDTHS_CAPTURED)));
    }
    cr_assert_eq(hash, 0x77862975c21dd869U, "%llx", (unsigned long long)hash);
}

Test(fingerprints, the_example_plugin_keeps_its_released_rows, .timeout = 120) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_load(test_arena(), PLUGIN_FOLDER "/example.so", NULL, 0, &policy, &error));
    uint64_t hash = fingerprint(policy);
    cr_assert_eq(hash, 0xae2ea2be8cc5a6d9U, "%llx", (unsigned long long)hash);
}
