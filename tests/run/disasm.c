#include "isa/ipu21/disasm.h"

#include "sim/base/vector.h"
#include "tests/support/files.h"

TestSuite(disasm, .timeout = 10);

typedef struct {
    uint32_t words[16], count;
} row;

static void add(row *code, ts_instruction instruction) {
    code->count += ts_encode(&instruction, code->words + code->count);
}

static const char *listed(const row *code, ts_listing listing) {
    listing.machine = test_machine();
    listing.words = code->words;
    listing.word_count = code->count;
    const char *all = "";
    char text[TS_DISASM_TEXT];
    while (ts_listing_next(&listing)) {
        all = ts_format(test_arena(), "%s%u: %s\n", all, (uint32_t)listing.cycle,
                        ts_listing_text(&listing, text));
    }
    return all;
}

Test(disasm, sends_show_byte_addresses_under_the_base_in_force) {
    row code = {0};
    ts_instruction send = {TS_OP_SEND, 4, .address = 0xc000, .sctl = 6};
    add(&code, send);
    add(&code, (ts_instruction){TS_OP_SENDOFF, 100, .sctl = 3, .delta = 2});
    add(&code, (ts_instruction){.op = TS_OP_BASE_ZERO});
    add(&code, send);
    add(&code, (ts_instruction){.op = TS_OP_BASE_MOVING});
    add(&code, send);
    add(&code, (ts_instruction){.op = TS_OP_RETURN});
    cr_assert_str_eq(listed(&code, (ts_listing){.outgoing_base = 0x100}),
                     "0: send 4, 0x60100, direction 2, paired\n"
                     "4: sendoff 100, both directions, delta 2\n"
                     "104: base zero\n"
                     "117: send 4, 0x60000, direction 2, paired\n"
                     "121: base moving\n"
                     "134: send 4, 0x60100, direction 2, paired\n"
                     "138: return\n");
}

Test(disasm, controls_show_logical_tiles_and_their_cycles) {
    uint32_t physical = test_machine()->tiles[47].physical;
    row code = {0};
    add(&code, (ts_instruction){TS_OP_DELAYXPIC, 9, .controls = {{TS_CONTROL_MUX, physical}}});
    add(&code, (ts_instruction){TS_OP_SENDPIC, 5, .controls = {{TS_CONTROL_PAIR_MUX, physical}}});
    add(&code, (ts_instruction){TS_OP_DELAYPIC, 2, .controls = {{TS_CONTROL_FORMAT, 1}}});
    add(&code, (ts_instruction){
                   TS_OP_SENDPICP, 3,
                   .controls = {{TS_CONTROL_MUX, TS_NO_SOURCE}, {TS_CONTROL_POINTER, 0x14000}}});
    add(&code, (ts_instruction){TS_OP_DELAYXPIC, 1, .controls = {{TS_CONTROL_MUX, 2000}}});
    cr_assert_str_eq(
        listed(&code, (ts_listing){.tile = 1, .incoming_base = 8}),
        "0: delayxpic 9, mux = tile 47 in cycle 9\n"
        "9: sendpic 5, pair mux = tile 46 in cycle 10\n"
        "14: delaypic 2, format = 1 in cycle 16\n"
        "16: sendpicp 3, 0x0, no direction, mux = none, pointer = 0x50008 in cycle 17\n"
        "19: delayxpic 1, mux = physical 2000 (no such tile) in cycle 20\n");
}

Test(disasm, other_words_take_no_time) {
    row code = {{0x12345678, 0x40a00004, 0xf0000000}, 3};
    cr_assert_str_eq(listed(&code, (ts_listing){0}),
                     "0: (no instruction)\n0: delay 5\n5: (no instruction)\n");
}
