// The needs of a phase, against running its transfers word by word.
#include "sched/meaning/needs.h"
#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

// A word that the phase writes. Places are tile << 32 | address.
typedef struct {
    uint64_t place, origin;
    bool needed;
} word;

typedef TS_VECTOR(word) memory;

static word *word_at(const memory *written, uint64_t place) {
    for (uint32_t i = 0; i < written->count; i++) {
        if (written->items[i].place == place) {
            return &written->items[i];
        }
    }
    return NULL;
}

static uint64_t place_of(uint64_t tile, uint32_t address, uint32_t offset) {
    return tile << 32 | (address + offset * TS_WORD_BYTES);
}

// A loopback never writes what it reads, so a transfer may go a word at a time.
static memory run_transfers(ts_arena *arena, const ts_phase *phase) {
    memory written = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t w = 0; w < transfer->words; w++) {
            uint64_t source = place_of(transfer->source, ts_source_address(phase, transfer, 0), w);
            const word *forwarded = word_at(&written, source);
            uint64_t origin = forwarded ? forwarded->origin : source;
            for (uint32_t i = 0; i < transfer->destination_count; i++) {
                ts_destination to = ts_destinations(phase, transfer)[i];
                uint64_t place = place_of(to.tile, to.address, w);
                word *known = word_at(&written, place);
                *(known ? known : TS_PUSH(arena, &written)) = (word){place, origin, false};
            }
        }
    }
    return written;
}

static void check_needs(ts_arena *arena, const ts_phase *phase, uint32_t seed) {
    memory written = run_transfers(arena, phase);
    ts_meaning meaning = ts_meaning_find(arena, test_machine(), phase);
    ts_bundles *bundles = ts_bundles_open(arena, &meaning);
    for (ts_bundle bundle; ts_bundles_next(bundles, &bundle);) {
        for (const ts_need *need = bundle.needs; need < bundle.needs + bundle.need_count; need++) {
            for (uint32_t w = 0; w < need->words; w++) {
                word *found = word_at(&written, place_of(need->tile, need->address, w));
                cr_assert(found && !found->needed &&
                              found->origin ==
                                  place_of(bundle.origin_tile, need->origin_address, w),
                          "seed %u", seed);
                found->needed = true;
            }
        }
    }
    for (uint32_t i = 0; i < written.count; i++) {
        word it = written.items[i];
        cr_assert_eq(it.needed, it.place != it.origin, "seed %u", seed);
    }
}

Test(meaning, needs_are_the_words_that_end_changed, .timeout = 120) {
    for (uint32_t seed = 0; seed < test_seeds(40); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, test_machine(), seed);
        check_needs(arena, &phase, seed);
        ts_arena_free(arena);
    }
}

Test(meaning, a_word_crosses_each_border_once, .timeout = 30) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 1, HERE, 500, 3, THERE); // overwritten but for 400 words
    ts_phase_add_unicast(&builder, 0, HERE, 100, 2, THERE);
    ts_phase_add_unicast(&builder, 2, THERE, 100, 3, THERE);
    ts_phase_add_unicast(&builder, 0, HERE + 200, 100, 3, ELSEWHERE);
    ts_phase_add_unicast(&builder, 3, THERE, 100, 0, HERE); // back where they came from
    ts_phase phase = valid_phase(&builder);
    ts_meaning meaning = ts_meaning_find(test_arena(), test_machine(), &phase);

    ts_crossings tiles = ts_crossings_count(test_arena(), &meaning, NULL, 4);
    cr_assert_arr_eq(tiles.leaving, ((uint64_t[]){150, 400, 0, 0}), 4 * sizeof(uint64_t));
    cr_assert_arr_eq(tiles.arriving, ((uint64_t[]){0, 0, 100, 550}), 4 * sizeof(uint64_t));
    ts_crossings halves = ts_crossings_count(test_arena(), &meaning, (uint32_t[]){0, 0, 1, 1}, 2);
    cr_assert(halves.leaving[0] == 550 && halves.arriving[1] == 550 && halves.leaving[1] == 0);
}
