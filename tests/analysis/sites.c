#include "sched/analysis/sites.h"
#include "sched/schedule.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"
#include "tests/twin/random_phase.h"
#include "tests/twin/twin.h"

static ts_site source_site(const uint32_t *addresses, uint32_t count) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, addresses[0], 4, 2, 0x90000);
    for (uint32_t i = 1; i < count; i++) {
        ts_phase_add_source_address(&builder, addresses[i]);
    }
    ts_phase phase = ts_phase_end(&builder);
    return ts_sites_find(test_arena(), &phase, NULL).items[0];
}

Test(sites, sources_are_classed_over_every_iteration, .timeout = 240) {
    cr_assert_eq(source_site((uint32_t[]){0x60000}, 1).address_class, TS_ADDRESS_CONSTANT);
    cr_assert_eq(source_site((uint32_t[]){0x60000, 0x60000, 0x60000}, 3).address_class,
                 TS_ADDRESS_CONSTANT);
    ts_site site = source_site((uint32_t[]){0x60200, 0x60100, 0x60000}, 3);
    cr_assert(site.address_class == TS_ADDRESS_STRIDED && site.stride == -256);
    site = source_site((uint32_t[]){0x60000, 0x60000, 0x60010}, 3);
    cr_assert_eq(site.address_class, TS_ADDRESS_TABLE);

    site = source_site((uint32_t[]){0x60000, 0x60100, 0x60200, 0x60300, 0x60404}, 5);
    cr_assert_eq(site.address_class, TS_ADDRESS_TABLE);
    ASSERT_CONTAINS(ts_site_reason(test_arena(), &site, 5),
                    "+256 bytes up to iteration 3, but by +260 to iteration 4");
}

static ts_sites sites_of(ts_row row, const ts_instruction *program, uint32_t count) {
    uint32_t *words = TS_NEW(test_arena(), uint32_t, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        row.word_count += ts_encode(&program[i], &words[row.word_count]);
    }
    row.listed = true;
    row.words = words;
    return ts_sites_find(test_arena(), &(ts_phase){.tile_count = 1, .iterations = 3},
                         &(ts_rows){.tile_count = 1, .tiles = &row});
}

static const ts_instruction send = {.op = TS_OP_SEND, .cycles = 4, .address = 0x18000, .sctl = 1};

Test(sites, instructions_follow_bases_patches_and_the_cursor, .timeout = 240) {
    const ts_instruction program[] = {
        send,
        {TS_OP_SENDPIC, 2, .control_count = 1, .controls = {{TS_CONTROL_POINTER, 0x1c000}}},
        {.op = TS_OP_BASE_ZERO, .cycles = 13},
        send,
        send, // patched
        {.op = TS_OP_SENDOFF, .cycles = 100, .sctl = 1},
        {.op = TS_OP_DELAY, .cycles = 9},
        {TS_OP_SENDPIC, 2, .control_count = 1, .controls = {{TS_CONTROL_MUX, TS_NO_SOURCE}}},
        {.op = TS_OP_RETURN},
    };
    uint32_t word = 0;
    ts_encode(&send, &word);
    ts_patch patch = {4, 3, (uint32_t[]){word, word + 8, word + 64}};
    ts_row row = {.outgoing_base_count = 3,
                  .outgoing_bases = (uint32_t[]){0, 64, 128},
                  .patch_count = 1,
                  .patches = &patch};
    ts_sites sites = sites_of(row, program, TS_COUNT(program));
    const struct {
        ts_site_kind kind;
        ts_address_class address_class;
        uint32_t address;
    } expected[] = {
        {TS_SITE_READ, TS_ADDRESS_STRIDED, 0x60000},
        {TS_SITE_CONTINUATION, TS_ADDRESS_STRIDED, 0x60010},
        {TS_SITE_POINTER, TS_ADDRESS_CONSTANT, 0x70000},
        {TS_SITE_READ, TS_ADDRESS_CONSTANT, 0x60000},
        {TS_SITE_READ, TS_ADDRESS_TABLE, 0x60000},
        {TS_SITE_CONTINUATION, TS_ADDRESS_TABLE, 0x60010},
    };
    cr_assert_eq(sites.count, TS_COUNT(expected));
    for (uint32_t i = 0; i < sites.count; i++) {
        cr_assert_eq(sites.items[i].kind, expected[i].kind, "site %u", i);
        cr_assert_eq(sites.items[i].address_class, expected[i].address_class, "site %u", i);
        cr_assert_eq(sites.items[i].address, expected[i].address, "site %u", i);
    }
    cr_assert(sites.base_switches == 1 && sites.plain_instructions == 3);
    cr_assert_float_eq(ts_static_fraction(&sites.instructions), 4.0 / 6, 1e-12);
}

Test(sites, what_the_row_does_not_settle_is_not_static, .timeout = 240) {
    const ts_instruction program[] = {
        {.op = TS_OP_SENDOFF, .cycles = 1, .sctl = 1}, // before any cursor
        send,
        {.op = TS_OP_SENDOFF, .cycles = 1, .sctl = 1, .delta = 2},
        {.op = TS_OP_SENDOFF, .cycles = 1, .sctl = 1},
        send,
    };
    ts_sites sites = sites_of((ts_row){0}, program, TS_COUNT(program));
    cr_assert_eq(sites.instructions.by_class[TS_ADDRESS_UNPROVEN], 3);
    cr_assert_float_eq(ts_static_fraction(&sites.instructions), 0.4, 1e-12);

    ts_patch patch = {0, 1, (uint32_t[]){0x40a00000}};
    sites = sites_of((ts_row){.patch_count = 1, .patches = &patch}, &send, 1);
    cr_assert_eq(sites.items[0].address_class, TS_ADDRESS_UNPROVEN);
}

typedef struct {
    ts_sites sites;
    uint32_t *confirmed; // by site: the iterations in which its address was read
} witness;

static void confirm(void *context, twin_word word) {
    witness *w = context;
    for (uint32_t i = 0; i < w->sites.count; i++) {
        const ts_site *site = &w->sites.items[i];
        if (site->tile == word.tile &&
            site->address + word.iteration * (uint32_t)site->stride == word.address) {
            w->confirmed[i] |= 1U << word.iteration;
        }
    }
}

Test(sites, the_plain_simulator_reads_what_static_sites_claim, .timeout = 240) {
    uint32_t strided = 0;
    for (uint32_t seed = 0; seed < 160; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, test_machine(), seed);
        ts_policy policy;
        ts_schedule schedule;
        ts_error error;
        // A rewritten phase need not read the capture's sources, but its rows' sites must hold.
        bool may_rewrite = seed % 2;
        cr_assert(ts_policy_find(arena, may_rewrite ? "automatic" : "combined", &policy, &error) &&
                  ts_schedule_policy(arena, test_machine(), &phase, &policy, &schedule, &error));
        witness w = {.sites = ts_sites_find(arena, &phase, &schedule.rows)};
        w.confirmed = TS_NEW(arena, uint32_t, w.sites.count);
        twin_observe(arena, test_machine(), &phase, &schedule.rows,
                     &(twin_observer){.read = confirm, .context = &w});
        cr_assert_eq(w.sites.instructions.by_class[TS_ADDRESS_UNPROVEN], 0);
        for (uint32_t i = 0; i < w.sites.count; i++) {
            const ts_site *site = &w.sites.items[i];
            bool is_read =
                site->kind != TS_SITE_POINTER && !(may_rewrite && site->kind == TS_SITE_SOURCE);
            if (is_read && ts_is_static(site->address_class)) {
                cr_assert_eq(w.confirmed[i], (1U << phase.iterations) - 1, "seed %u", seed);
            }
        }
        strided += w.sites.instructions.by_class[TS_ADDRESS_STRIDED];
        ts_arena_free(arena);
    }
    cr_assert_gt(strided, 20);
}
