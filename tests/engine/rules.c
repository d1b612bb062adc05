// Each rule just inside its limit and just outside. Every case names all the rules that it breaks.
#include "tests/engine/scene.h"

static void expect_rules(scene *tested, const char *expected, int line) {
    char rules[TS_RULE_SET_TEXT];
    ts_rule_set_text(scene_replay(tested).rules, rules);
    cr_expect_str_eq(rules, expected, "line %d: expected '%s', got '%s'\n%s", line, expected, rules,
                     scene_diagnosis(tested));
}

#define EXPECT(tested, expected) expect_rules(tested, expected, __LINE__)

// From tile 0 to tile 2, or to tiles 2 and 3, of which 2 is the early one.
static const scene_copy ten_words = {.from = 0, .to = 2, .start = 100, .words = 10};
static const scene_copy twenty_items = {.from = 0, .to = 2, .start = 100, .words = 40};

enum {
    SELECTS = 70, // for both
    D = 54,
    WRITES = SELECTS + D,
};

static scene *ordinary(void) {
    scene *made = scene_new();
    cr_assert_eq(scene_ordinary(made, ten_words), WRITES);
    return made;
}

static scene *paired(void) {
    scene *made = scene_new();
    cr_assert_eq(scene_paired(made, twenty_items), WRITES + 1);
    return made;
}

static scene *moved(scene *made, uint32_t tile, ts_control_kind kind, uint32_t n, int cycles) {
    scene_find(made, tile, kind, n)->cycle += (uint32_t)cycles;
    return made;
}

static scene *changed(scene *made, uint32_t tile, ts_control_kind kind, uint32_t n,
                      uint32_t value) {
    scene_find(made, tile, kind, n)->control.value = value;
    return made;
}

static scene *with_control(scene *made, uint32_t tile, uint32_t cycle, ts_control_kind kind,
                           uint32_t value) {
    scene_set(made, tile, cycle, kind, value);
    return made;
}

static scene *with(scene *made, scene_copy copy) {
    scene_ordinary(made, copy);
    return made;
}

static scene *lasting(scene *made, uint32_t tile, uint32_t cycles) {
    made->tiles[tile].length = cycles;
    return made;
}

static scene *sending(scene *made, uint32_t items, uint32_t address, uint32_t sctl) {
    made->tiles[0].sends.items[0] = (scene_send){100, items, address, sctl};
    return made;
}

static scene *flipped(scene *made, uint32_t tile, ts_op op, uint32_t bits) {
    *scene_word(made, tile, op) ^= bits;
    return made;
}

static ts_row *row_of(scene *made, uint32_t tile) {
    scene_assemble(made);
    return &made->rows.tiles[tile];
}

// The cycle in which a copy must start to be written, or to pass the mux, in a given one.
static uint32_t start_to_write(uint32_t from, uint32_t to, uint32_t cycle) {
    ts_route route = ts_route_between(test_machine(), from, to);
    return cycle - (uint32_t)(route.mux_delay + route.write_delay);
}

Test(rules, the_worked_example_takes_63_cycles, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){.from = 0, .to = 2, .start = 31, .words = 3});
    ts_verdict verdict = scene_replay(made);
    cr_expect_eq(verdict.status, TS_PASS);
    cr_expect_eq(verdict.cycles, 63);
    cr_expect_eq(verdict.words_checked, 3);
    cr_expect_eq(verdict.row_cycles[0], 34);
    cr_expect_eq(verdict.first_activity_span, 55 - 31);
}

Test(rules, wrong_payload, .timeout = 240) {
    EXPECT(ordinary(), "");
    EXPECT(sending(ordinary(), 10, SOURCE + 4, 1), "wrong-payload");
    EXPECT(moved(sending(ordinary(), 9, SOURCE, 1), 2, TS_CONTROL_MUX, 1, -1), "wrong-payload");
    EXPECT(sending(ordinary(), 10, SOURCE, 2),
           "wrong-payload idle-select early-pointer unreceived-item");
}

Test(rules, wrong_payload_follows_the_listed_order, .timeout = 240) {
    EXPECT(with(ordinary(), (scene_copy){.from = 4, .to = 2, .start = 200, .words = 1}), "");
    EXPECT(with(ordinary(), (scene_copy){.from = 4, .to = 2, .start = 40, .words = 1}),
           "wrong-payload");
    scene_copy forward = {.from = 2, .to = 4, .start = 200, .words = 10, .source = TARGET};
    EXPECT(with(ordinary(), forward), "");
    forward.start = 90;
    EXPECT(with(ordinary(), forward), "wrong-payload");
}

Test(rules, wrong_payload_in_one_iteration, .timeout = 240) {
    for (uint32_t error = 0; error <= 4; error += 4) {
        scene *made = ordinary();
        ts_phase_add_source_address(&made->builder, SOURCE + 0x100);
        ts_phase_add_source_address(&made->builder, SOURCE + 0x200);
        scene_patch(made, 0, (uint32_t[]){SOURCE, SOURCE + 0x100 + error, SOURCE + 0x200}, 3);
        EXPECT(made, error ? "wrong-payload" : "");
    }
}

Test(rules, a_word_that_ends_where_it_began_needs_no_write, .timeout = 240) {
    scene *made = ordinary();
    ts_phase_add_unicast(&made->builder, 2, TARGET, 10, 0, SOURCE);
    EXPECT(made, "");
}

Test(rules, stray_write, .timeout = 240) {
    EXPECT(lasting(moved(sending(ordinary(), 11, SOURCE, 1), 2, TS_CONTROL_MUX, 1, 1), 2, 200),
           "stray-write");
    scene *made = sending(ordinary(), 10, SOURCE, 3);
    scene_receive(made, (scene_copy){.from = 0, .to = 6, .start = 100, .words = 1});
    EXPECT(made, "stray-write");
}

Test(rules, a_stray_word_that_is_forwarded_is_a_wrong_payload_too, .timeout = 240) {
    scene_copy forward = {.from = 2, .to = 4, .start = 300, .words = 11, .source = TARGET};
    EXPECT(with(ordinary(), forward), "");
    scene *made = moved(sending(with(ordinary(), forward), 11, SOURCE, 1), 2, TS_CONTROL_MUX, 1, 1);
    EXPECT(made, "wrong-payload stray-write");
}

Test(rules, element_conflict, .timeout = 240) {
    scene_copy after = {.from = 2, .to = 4, .start = WRITES + 9 + 6, .words = 3, .source = TARGET};
    EXPECT(with(ordinary(), after), "");
    after.start--;
    EXPECT(with(ordinary(), after), "element-conflict");

    scene_copy before = {
        .from = 2, .to = 4, .start = WRITES - 3, .words = 3, .source = TARGET + 64};
    EXPECT(with(ordinary(), before), "");
    before.start++;
    EXPECT(with(ordinary(), before), "element-conflict");
}

Test(rules, a_read_does_not_see_a_write_of_its_own_cycle, .timeout = 240) {
    scene_copy last = {.from = 2, .to = 4, .start = WRITES + 10, .words = 1, .source = TARGET + 36};
    EXPECT(with(ordinary(), last), "element-conflict");
    last.start--;
    EXPECT(with(ordinary(), last), "wrong-payload element-conflict");
}

Test(rules, element_conflict_is_judged_item_by_item, .timeout = 240) {
    scene_copy crossing = {.from = 2, .to = 4, .start = WRITES + 5, .words = 20};
    crossing.source = TARGET - 4 * 10;
    EXPECT(with(ordinary(), crossing), "");
    crossing.source += 4;
    EXPECT(with(ordinary(), crossing), "element-conflict");
}

Test(rules, lane_conflict, .timeout = 240) {
    scene_copy lender = {.from = 1, .to = 4, .start = 120, .words = 3};
    EXPECT(with(paired(), lender), "");
    lender.start = 119;
    EXPECT(with(paired(), lender), "lane-conflict");
    lender.start = 97;
    EXPECT(with(paired(), lender), "");
    lender.start = 98;
    EXPECT(with(paired(), lender), "lane-conflict");
}

Test(rules, format_mismatch_of_formats, .timeout = 240) {
    EXPECT(paired(), "");
    EXPECT(moved(paired(), 3, TS_CONTROL_FORMAT, 0, 1), "format-mismatch");
    EXPECT(moved(paired(), 2, TS_CONTROL_FORMAT, 1, -1), "format-mismatch");
    EXPECT(changed(paired(), 3, TS_CONTROL_FORMAT, 0, 2), "format-mismatch");
}

Test(rules, format_mismatch_of_an_ordinary_word_under_the_format, .timeout = 240) {
    scene_copy before = {.from = 4, .to = 3, .words = 3, .target = THIRD};
    before.start = start_to_write(4, 3, WRITES - 1 - 3);
    EXPECT(with(paired(), before), "");
    before.start++;
    EXPECT(with(paired(), before), "format-mismatch pair-turnaround");
}

Test(rules, format_mismatch_of_two_writes_in_a_cycle, .timeout = 240) {
    scene_copy after = {.from = 4, .to = 2, .words = 3, .target = THIRD};
    after.start = start_to_write(4, 2, WRITES + 21);
    EXPECT(with(paired(), after), "");

    // The selections do not overlap, but a paired item takes a cycle longer to be written.
    scene *made = paired();
    after.to = 3;
    after.start = start_to_write(4, 3, WRITES + 20);
    cr_expect_neq(scene_replay(with(made, after)).rule_faults[TS_RULE_FORMAT_MISMATCH], 0);
    ASSERT_CONTAINS(scene_diagnosis(made), "writes twice in one cycle");
}

Test(rules, format_mismatch_of_two_selections, .timeout = 240) {
    scene *made = with_control(paired(), 2, SELECTS + 18, TS_CONTROL_MUX, 0x40);
    EXPECT(with_control(made, 2, SELECTS + 19, TS_CONTROL_MUX, TS_NO_SOURCE),
           "format-mismatch idle-select");
    made = with_control(paired(), 2, SELECTS + 21, TS_CONTROL_MUX, 0x40);
    EXPECT(with_control(made, 2, SELECTS + 22, TS_CONTROL_MUX, TS_NO_SOURCE), "idle-select");
}

Test(rules, format_mismatch_of_widths, .timeout = 240) {
    EXPECT(sending(paired(), 20, SOURCE, 1), "wrong-payload format-mismatch early-pointer");
    EXPECT(lasting(sending(ordinary(), 10, SOURCE, 5), 1, 110),
           "wrong-payload format-mismatch early-pointer");
}

Test(rules, merged_paired_control, .timeout = 240) {
    EXPECT(with_control(ordinary(), 2, WRITES, TS_CONTROL_MUX, TS_NO_SOURCE), "");
    EXPECT(with_control(ordinary(), 2, WRITES, TS_CONTROL_PAIR_MUX, TS_NO_SOURCE),
           "merged-paired-control");
    EXPECT(with_control(paired(), 2, WRITES - 1, TS_CONTROL_MUX, TS_NO_SOURCE),
           "merged-paired-control");

    // The format is last on in cycle WRITES + 18.
    for (uint32_t cycle = WRITES + 20; cycle <= WRITES + 21; cycle++) {
        scene *made = paired();
        scene_set(made, 2, cycle, TS_CONTROL_POINTER, (TARGET + 8 * 19) / 4);
        scene_set(made, 2, cycle, TS_CONTROL_MUX, TS_NO_SOURCE);
        ts_rule_set rules = scene_replay(made).rules;
        cr_expect_eq(!!(rules & ts_rule_bit(TS_RULE_MERGED_PAIRED_CONTROL)), cycle == WRITES + 20);
    }
}

Test(rules, sendpicp_alignment, .timeout = 240) {
    for (int odd = 0; odd < 2; odd++) {
        scene *made = with_control(ordinary(), 2, WRITES, TS_CONTROL_MUX, TS_NO_SOURCE);
        made->tiles[2].misalign = odd;
        EXPECT(made, odd ? "sendpicp-alignment" : "");
    }
}

static scene *loopback(uint32_t sctl, uint32_t words_to_other) {
    scene *made = sending(ordinary(), 10, SOURCE, sctl);
    ts_phase_add_destination(&made->builder, 0, TARGET);
    scene_receive(made, (scene_copy){.from = 0, .to = 0, .start = 100, .words = 10});
    return moved(made, 2, TS_CONTROL_MUX, 1, (int)words_to_other - 10);
}

Test(rules, lone_loopback, .timeout = 240) {
    EXPECT(loopback(3, 10), "");
    EXPECT(loopback(3, 9), "wrong-payload lone-loopback");
    EXPECT(loopback(1, 10), "lone-loopback");

    scene *own_pair = scene_new();
    scene_paired(own_pair, (scene_copy){.from = 0, .to = 0, .start = 100, .words = 20});
    EXPECT(sending(own_pair, 10, SOURCE, 7), "");
}

Test(rules, bad_source, .timeout = 240) {
    const ts_tile *tiles = test_machine()->tiles;
    for (uint32_t source = SCENE_TILES - 1; source <= SCENE_TILES; source++) {
        scene *made = with_control(ordinary(), 6, 5, TS_CONTROL_MUX, tiles[source].physical);
        EXPECT(with_control(made, 6, 6, TS_CONTROL_MUX, TS_NO_SOURCE),
               source < SCENE_TILES ? "idle-select" : "bad-source");
    }
    EXPECT(with_control(ordinary(), 6, 5, TS_CONTROL_MUX, TS_NO_SOURCE + 1), "bad-source");
    EXPECT(with_control(ordinary(), 3, 5, TS_CONTROL_PAIR_MUX, 2), "bad-source");
}

Test(rules, open_mux, .timeout = 240) {
    EXPECT(with_control(ordinary(), 2, WRITES + 15, TS_CONTROL_MUX, TS_NO_SOURCE), "");
    EXPECT(with_control(ordinary(), 2, WRITES + 15, TS_CONTROL_MUX, 0), "open-mux idle-select");
    EXPECT(changed(paired(), 3, TS_CONTROL_FORMAT, 1, 1), "open-mux idle-select pair-turnaround");
}

Test(rules, early_return, .timeout = 240) {
    EXPECT(lasting(ordinary(), 2, WRITES + 9 + 6), "");
    EXPECT(lasting(ordinary(), 2, WRITES + 9 + 5), "early-return");
    EXPECT(lasting(paired(), 1, 120), "");
    EXPECT(lasting(paired(), 1, 119), "early-return");
    for (uint32_t cycles = 5; cycles <= 6; cycles++) {
        scene *made = lasting(ordinary(), 4, cycles);
        scene_add_send(made, 4, (scene_send){0, 1, SOURCE, 1});
        EXPECT(made, cycles < 6 ? "early-return unreceived-item" : "unreceived-item");
    }
}

static scene *at_the_ends(void) {
    scene_copy copy = ten_words;
    copy.source = 0x4c000;
    copy.target = 0xe8000 - 40;
    return with(scene_new(), copy);
}

Test(rules, address_range, .timeout = 240) {
    EXPECT(at_the_ends(), "");
    EXPECT(sending(at_the_ends(), 10, 0x4c000 - 4, 1), "wrong-payload address-range");
    EXPECT(sending(at_the_ends(), 10, 0xe8000 - 40, 1), "wrong-payload");
    EXPECT(sending(at_the_ends(), 10, 0xe8000 - 36, 1), "wrong-payload address-range");
    EXPECT(changed(at_the_ends(), 2, TS_CONTROL_POINTER, 0, (0xe8000 - 36) / 4),
           "wrong-payload address-range");
    EXPECT(moved(ordinary(), 2, TS_CONTROL_POINTER, 0, 1), "wrong-payload address-range");
    EXPECT(changed(paired(), 3, TS_CONTROL_POINTER, 0, TARGET / 4 + 1),
           "wrong-payload address-range");

    scene *made = sending(paired(), 20, SOURCE - 8, 5);
    row_of(made, 0)->outgoing_base_count = 1;
    row_of(made, 0)->outgoing_bases = (uint32_t[]){8};
    EXPECT(made, "");
    row_of(made, 0)->outgoing_bases = (uint32_t[]){4};
    EXPECT(made, "wrong-payload address-range");
}

Test(rules, bad_instruction, .timeout = 240) {
    scene *made = ordinary();
    row_of(made, 0)->word_count--;
    EXPECT(made, "bad-instruction");
    EXPECT(flipped(ordinary(), 0, TS_OP_RETURN, 1), "bad-instruction");

    const uint32_t returns[] = {0x43a00000, 0x43a00000};
    for (uint32_t count = 0; count <= 2; count++) {
        made = ordinary();
        *row_of(made, 6) = (ts_row){.listed = true, .word_count = count, .words = returns};
        EXPECT(made, count == 1 ? "" : "bad-instruction");
    }
    for (uint32_t format = 2; format <= 3; format++) {
        made = with_control(ordinary(), 6, 5, TS_CONTROL_FORMAT, format);
        EXPECT(with_control(made, 6, 6, TS_CONTROL_FORMAT, 0),
               format == 2 ? "idle-select" : "bad-instruction idle-select");
    }
}

static scene *patched(ts_op op, uint32_t bits) {
    scene *made = ordinary();
    ts_row *row = row_of(made, 0);
    uint32_t *word = scene_word(made, 0, op);
    ts_patch patch = {(uint32_t)(word - row->words), 1, TS_COPY(test_arena(), uint32_t, word, 1)};
    row->patches = TS_COPY(test_arena(), ts_patch, &patch, 1);
    row->patch_count = 1;
    *word ^= op == TS_OP_SEND ? bits & TS_ADDRESS_FIELD : 0;
    *(uint32_t *)patch.values ^= op == TS_OP_SEND ? bits & ~TS_ADDRESS_FIELD : bits;
    return made;
}

Test(rules, bad_patch, .timeout = 240) {
    EXPECT(patched(TS_OP_SEND, 1 << 3 | 1 << 20), "");
    EXPECT(patched(TS_OP_SEND, 1 << 2), "bad-patch");
    EXPECT(patched(TS_OP_SEND, 1 << 21), "bad-patch");
    EXPECT(patched(TS_OP_DELAY, 0), "");
    EXPECT(patched(TS_OP_DELAY, 1 << 3), "bad-patch");
}

// Tile 1 has a row of two words and no data; tile 2 has data at TARGET and as long a row.
static scene *stored(uint32_t tile, uint32_t address) {
    scene *made = lasting(ordinary(), 1, 1);
    row_of(made, tile)->has_address = true;
    row_of(made, tile)->address = address;
    return made;
}

Test(rules, row_storage, .timeout = 240) {
    const uint32_t bytes = 8 + 64;
    EXPECT(stored(1, 0x4c000), "");
    EXPECT(stored(1, 0x4c000 - 8), "row-storage");
    EXPECT(stored(1, 0x4c004), "row-storage");
    EXPECT(stored(1, 0x80000 - bytes), "");
    EXPECT(stored(1, 0x80000 - bytes + 8), "row-storage");
    EXPECT(stored(1, 0x50000 - bytes), "");
    EXPECT(stored(1, 0x50000 - bytes + 8), "row-storage");
    EXPECT(stored(1, 0x58000), "");
    EXPECT(stored(1, 0x58000 - 8), "row-storage");
    EXPECT(stored(2, TARGET + 0x4000), "");
    EXPECT(stored(2, TARGET + 0x4000 - 8), "row-storage");
    EXPECT(stored(0, SOURCE - 80), "");
    EXPECT(stored(0, SOURCE - 72), "row-storage");
}

Test(rules, row_storage_of_a_row_with_no_address, .timeout = 240) {
    const uint32_t most = (0x80000 - 0x4c000 - 64) / 4;
    for (uint32_t count = most; count <= most + 1; count++) {
        uint32_t *words = TS_NEW(test_arena(), uint32_t, count);
        for (uint32_t i = 0; i < count; i++) {
            words[i] = i + 1 < count ? 0x40a00000 : 0x43a00000;
        }
        scene *made = ordinary();
        *row_of(made, 1) = (ts_row){.listed = true, .word_count = count, .words = words};
        EXPECT(made, count == most ? "" : "row-storage");
    }
}

Test(rules, idle_select, .timeout = 240) {
    EXPECT(moved(ordinary(), 2, TS_CONTROL_MUX, 0, -1), "idle-select");
    EXPECT(moved(ordinary(), 2, TS_CONTROL_MUX, 1, 1), "idle-select");
    EXPECT(moved(paired(), 3, TS_CONTROL_FORMAT, 0, -1), "idle-select");
    EXPECT(moved(paired(), 3, TS_CONTROL_FORMAT, 1, 1), "idle-select");

    // The lender's lane carries half of each item, but a mux on it sees nothing.
    scene *made = with_control(paired(), 6, 75, TS_CONTROL_MUX, 2);
    EXPECT(with_control(made, 6, 80, TS_CONTROL_MUX, TS_NO_SOURCE), "idle-select");
}

Test(rules, control_at_send_start, .timeout = 240) {
    EXPECT(with_control(ordinary(), 0, 99, TS_CONTROL_MUX, TS_NO_SOURCE), "");
    EXPECT(with_control(ordinary(), 0, 100, TS_CONTROL_MUX, TS_NO_SOURCE), "control-at-send-start");
    EXPECT(with_control(ordinary(), 0, 102, TS_CONTROL_MUX, TS_NO_SOURCE), "");
}

// Tile 0 sends five words, waits if `pause`, and sends five more by the given instruction.
static scene *continued(ts_instruction second, bool pause) {
    scene *made = ordinary();
    uint32_t *words = TS_NEW(test_arena(), uint32_t, 8);
    uint32_t count = ts_encode(&(ts_instruction){TS_OP_DELAY, .cycles = 100}, words);
    count += ts_encode(&(ts_instruction){TS_OP_SEND, 5, SOURCE / 4, .sctl = 1}, &words[count]);
    if (pause) {
        count += ts_encode(&(ts_instruction){TS_OP_DELAY, .cycles = 1}, &words[count]);
        scene_set(made, 2, SELECTS + 5, TS_CONTROL_MUX, TS_NO_SOURCE);
        scene_set(made, 2, SELECTS + 6, TS_CONTROL_MUX, 0);
        lasting(moved(made, 2, TS_CONTROL_MUX, 1, 1), 2, 200);
    }
    second.cycles = 5;
    second.controls[0] = (ts_control){TS_CONTROL_MUX, TS_NO_SOURCE};
    second.controls[1] = (ts_control){TS_CONTROL_POINTER, 0};
    count += ts_encode(&second, &words[count]);
    count += ts_encode(&(ts_instruction){.op = TS_OP_RETURN}, &words[count]);
    *row_of(made, 0) = (ts_row){.listed = true, .word_count = count, .words = words};
    return made;
}

Test(rules, broken_stream, .timeout = 240) {
    EXPECT(continued((ts_instruction){TS_OP_SENDOFF, .sctl = 1}, false), "");
    EXPECT(continued((ts_instruction){TS_OP_SENDOFF, .sctl = 1}, true), "broken-stream");
    EXPECT(continued((ts_instruction){TS_OP_SENDOFF, .sctl = 3}, false), "broken-stream");
    EXPECT(continued((ts_instruction){TS_OP_SENDOFF, .sctl = 1, .delta = 1}, false),
           "broken-stream");
    EXPECT(continued((ts_instruction){.op = TS_OP_SENDPIC}, false), "");
    EXPECT(continued((ts_instruction){.op = TS_OP_SENDPIC}, true),
           "wrong-payload idle-select broken-stream");
    EXPECT(continued((ts_instruction){TS_OP_SENDPICP, .address = SOURCE / 4 + 5, .sctl = 1}, false),
           "early-pointer");
    EXPECT(continued((ts_instruction){TS_OP_SENDPICP, .address = SOURCE / 4 + 6, .sctl = 1}, false),
           "wrong-payload broken-stream early-pointer");

    scene *made = ordinary();
    scene_add_send(made, 6, (scene_send){0, 1, SOURCE, 0});
    EXPECT(made, "broken-stream");
}

Test(rules, a_silent_send_loads_the_cursor_and_a_base_switch_leaves_it, .timeout = 240) {
    const ts_instruction program[] = {
        {TS_OP_DELAY, .cycles = 100 - 3 - TS_CYCLES_BASE_ZERO},
        {TS_OP_SEND, 3, .address = 1},
        {.op = TS_OP_BASE_ZERO, .cycles = TS_CYCLES_BASE_ZERO},
        {TS_OP_SENDOFF, 10, .sctl = 1},
        {.op = TS_OP_RETURN},
    };
    uint32_t words[TS_COUNT(program)];
    for (size_t i = 0; i < TS_COUNT(program); i++) {
        ts_encode(&program[i], &words[i]);
    }
    scene *made = ordinary();
    *row_of(made, 0) = (ts_row){.listed = true, .word_count = TS_COUNT(words), .words = words};
    row_of(made, 0)->outgoing_base_count = 1;
    row_of(made, 0)->outgoing_bases = (uint32_t[]){SOURCE - 4};
    EXPECT(made, "broken-stream");
}

Test(rules, the_incoming_base_counts_bytes, .timeout = 240) {
    scene *made = changed(ordinary(), 2, TS_CONTROL_POINTER, 0, 1);
    row_of(made, 2)->incoming_base = TARGET - 4;
    EXPECT(made, "");
    row_of(made, 2)->incoming_base = TARGET - 2;
    EXPECT(made, "wrong-payload address-range");
}

Test(rules, pair_turnaround, .timeout = 240) {
    EXPECT(with_control(paired(), 3, WRITES + 5, TS_CONTROL_FORMAT, 1), "pair-turnaround");
    EXPECT(with_control(paired(), 3, WRITES + 22, TS_CONTROL_FORMAT, 0), "");
    const uint32_t last = SELECTS + 19 + D - 1;
    EXPECT(with_control(paired(), 3, SELECTS - 1, TS_CONTROL_MUX, TS_NO_SOURCE), "");
    EXPECT(with_control(paired(), 3, SELECTS, TS_CONTROL_MUX, TS_NO_SOURCE), "pair-turnaround");
    EXPECT(with_control(paired(), 3, last, TS_CONTROL_MUX, TS_NO_SOURCE), "pair-turnaround");
    EXPECT(with_control(paired(), 3, last + 2, TS_CONTROL_MUX, TS_NO_SOURCE), "");

    // The cycle after the window is that of the format's release.
    EXPECT(with_control(paired(), 3, last + 1, TS_CONTROL_MUX, TS_NO_SOURCE),
           "merged-paired-control");
}

Test(rules, early_pointer, .timeout = 240) {
    EXPECT(moved(ordinary(), 2, TS_CONTROL_POINTER, 0, -1), "early-pointer");
    EXPECT(with_control(ordinary(), 2, WRITES + 9, TS_CONTROL_POINTER, TARGET / 4 + 9), "");
    EXPECT(with_control(ordinary(), 2, WRITES + 10, TS_CONTROL_POINTER, 0), "early-pointer");
}

Test(rules, unreceived_item, .timeout = 240) {
    EXPECT(sending(ordinary(), 11, SOURCE, 1), "unreceived-item");
    for (uint32_t gap = 0; gap <= 1; gap++) {
        scene_copy rest = {.from = 0, .to = 4, .start = 110 + gap, .words = 5};
        scene *made = sending(ordinary(), 15 + gap, SOURCE, 3);
        ts_phase_add_unicast(&made->builder, 0, SOURCE + 40 + 4 * gap, 5, 4, TARGET);
        scene_receive(made, rest);
        EXPECT(made, gap ? "unreceived-item" : "");
    }
}
