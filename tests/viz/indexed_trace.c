#include "tests/twin/random_phase.h"
#include "tests/viz/stage.h"
#include "viz/timeline/wires.h"

static uint32_t count_busy(const ts_indexed_trace *indexed, ts_track track, uint32_t cycle) {
    uint32_t busy = 0;
    for (uint32_t i = 0; i < indexed->bars.first[track][indexed->trace->tile_count]; i++) {
        busy += indexed->bars.items[track][i].start <= cycle &&
                cycle < indexed->bars.items[track][i].end;
    }
    return busy;
}

static void check_searches(const ts_indexed_trace *indexed, uint32_t from, uint32_t to) {
    for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
        for (uint32_t i = 0; i < indexed->bars.first[track][indexed->trace->tile_count]; i++) {
            const ts_bar *bar = &indexed->bars.items[track][i];
            uint32_t tile = ts_bar_tile(&indexed->bars, (ts_bar_id){track, i});
            ts_interval found = ts_bars_between(&indexed->bars, track, tile, from, to);
            if ((i >= found.first && i < found.end) != (bar->end > from && bar->start < to)) {
                cr_assert_fail("bar %u of track %d, in cycles %u to %u", i, track, from, to);
            }
        }
    }
}

Test(indexed_trace, indices_agree_with_plain_counting, .timeout = 120) {
    for (uint64_t seed = 1; seed <= 25; seed++) {
        stage *s = stage_new();
        s->phases[0] = random_phase(test_arena(), test_machine(), seed);
        stage_start(s);
        const ts_indexed_trace *indexed = s->view->panes[0];
        uint64_t written = 0;
        for (uint32_t cycle = 0; cycle <= indexed->end; cycle++) {
            uint32_t sending = count_busy(indexed, TS_TRACK_SENDS, cycle) +
                               count_busy(indexed, TS_TRACK_LENDS, cycle);
            if (ts_usage_mean(&indexed->sending, cycle + 0.25, cycle + 0.75) != sending) {
                cr_assert_fail("seed %u, cycle %u", (unsigned)seed, cycle);
            }
            written += count_busy(indexed, TS_TRACK_WRITES, cycle);
            if (cycle % 37 == 0) {
                check_searches(indexed, cycle, cycle + 1 + cycle % 500);
            }
        }
        cr_assert_float_eq(ts_usage_mean(&indexed->receiving, 0, indexed->end + 1) *
                               (indexed->end + 1),
                           (double)written, 1e-3);
        cr_assert_eq(indexed->chain.links[indexed->chain.count - 1].wait, TS_WAIT_START);
        uint32_t accounted = indexed->chain.gaps + indexed->chain.last_send;
        for (uint32_t wait = 0; wait < TS_WAIT_COUNT; wait++) {
            accounted += indexed->chain.waited[wait];
        }
        cr_assert_eq(accounted, indexed->trace->cycles, "the waits sum to the phase");
    }
}

// Schedules the transfers, and gives the chain as "transfer:wait" from the first to the last.
static const char *chain_of(const ts_phase_builder *builder) {
    stage *s = stage_new();
    s->phases[0] = ts_phase_end(builder);
    stage_start(s);
    const ts_indexed_trace *indexed = s->view->panes[0];
    const char *text = "";
    for (uint32_t i = indexed->chain.count; i-- > 0;) {
        const ts_link *link = &indexed->chain.links[i];
        uint32_t transfer = indexed->trace->sends[ts_bar_send(&indexed->bars, link->held)].transfer;
        text = ts_format(test_arena(), "%s[%u: %s]", text, transfer, ts_wait_text(link->wait));
    }
    return text;
}

Test(chain, follows_forwarded_words_and_leaves_out_bystanders, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 0, SOURCE, 300, 2, DESTINATION);
    ts_phase_add_unicast(&builder, 5, SOURCE, 500, 7, DESTINATION);
    ts_phase_add_unicast(&builder, 2, DESTINATION, 300, 4, DESTINATION);
    cr_assert_str_eq(chain_of(&builder), "[0: the barrier][2: words to forward]");
}

Test(chain, names_the_busy_end, .timeout = 120) {
    ts_phase_builder gather = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_builder scatter = ts_phase_begin(test_arena(), 0, 8);
    for (uint32_t tile = 1; tile <= 2; tile++) {
        ts_phase_add_unicast(&gather, tile, SOURCE, 300, 0, DESTINATION + 0x1000 * tile);
        ts_phase_add_unicast(&scatter, 0, SOURCE + 0x1000 * tile, 300, tile, DESTINATION);
    }
    ASSERT_CONTAINS(chain_of(&gather), "a busy receiver]");
    ASSERT_CONTAINS(chain_of(&scatter), "a busy sender]");
}

Test(chain, counts_the_cycles_of_each_wait_and_gives_them_as_text, .timeout = 120) {
    static const uint32_t starts[] = {100, 440};
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 0, SOURCE, 300, 2, DESTINATION);
    ts_phase_add_unicast(&builder, 0, SOURCE + 0x1000, 50, 4, DESTINATION);
    s->phases[0] = ts_phase_end(&builder);
    s->starts = starts;
    stage_start(s);
    const ts_indexed_trace *indexed = s->view->panes[0];
    cr_assert_eq(indexed->chain.waited[TS_WAIT_SENDER], 300);
    cr_assert_eq(indexed->chain.gaps + indexed->chain.waited[TS_WAIT_START], 100 + 40);
    const char *text = ts_chain_text(test_arena(), test_machine(), &s->phases[0], indexed->trace);
    ASSERT_CONTAINS(text, "waiting for a busy sender (1 send)");
    ASSERT_CONTAINS(text, "cycle 440: tile 0 sends 50 words of transfer 1, after waiting for a "
                          "busy sender on tile 0, and a gap of 40");
}

Test(chain, sees_an_element_that_only_another_iteration_reads, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 0, SOURCE, 400, 2, DESTINATION);
    ts_phase_add_source_address(&builder, DESTINATION + 0x4000);
    ts_phase_add_unicast(&builder, 4, SOURCE, 400, 0, DESTINATION);
    ASSERT_CONTAINS(chain_of(&builder), "a memory element]");
}

Test(chain, sees_a_borrowed_lane, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 8);
    ts_phase_add_unicast(&builder, 1, SOURCE, 400, 6, DESTINATION);
    ts_phase_add_transfer(&builder, 0, 800, TS_PAIRED);
    ts_phase_add_source_address(&builder, SOURCE);
    ts_phase_add_destination(&builder, 2, DESTINATION);
    ts_phase_add_destination(&builder, 3, DESTINATION);
    ASSERT_CONTAINS(chain_of(&builder), "a borrowed lane]");
}

Test(die, shows_who_sends_to_whom, .timeout = 120) {
    const ts_indexed_trace *indexed = stage_small_started()->view->panes[0];
    cr_assert_eq(ts_wires_in_cycle(test_arena(), indexed, 299).count, 0);
    cr_assert_eq(ts_wires_in_cycle(test_arena(), indexed, 350).count, 0);
    ts_wires wires = ts_wires_in_cycle(test_arena(), indexed, 349);
    uint32_t receivers = 0;
    for (uint32_t i = 0; i < wires.count; i++) {
        cr_assert_eq(wires.items[i].sender, 1);
        receivers |= 1U << wires.items[i].receiver;
    }
    cr_assert_eq(receivers, 1U << 4 | 1U << 5 | 1U << 6);
}

Test(die, gives_each_tile_a_cell_of_its_own, .timeout = 120) {
    stage *s = stage_new();
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, TS_MAX_TILES);
    s->phases[0] = ts_phase_end(&builder);
    stage_start(s);
    ts_map map = ts_map_of(s->view);
    for (uint32_t tile = 0; tile < TS_MAX_TILES; tile++) {
        cr_assert_eq(ts_view_hit(s->view, ts_map_centre(&map, tile)).tile, tile);
    }
}
