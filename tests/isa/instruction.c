#include "isa/ipu21/instruction.h"

#include "sim/base/random.h"
#include "sim/base/vector.h"
#include "tests/support/files.h"

Test(instruction, fields_lie_where_the_machine_has_them, .timeout = 30) {
    static const struct {
        ts_instruction instruction;
        uint32_t words[2];
    } cases[] = {
        {{.op = TS_OP_DELAY, .cycles = 1 << 19}, {0x40a7ffff}},
        {{TS_OP_DELAYPIC, 128, .control_count = 1, {{TS_CONTROL_FORMAT, 2}}}, {0x63fc0002}},
        {{TS_OP_DELAYXPIC, 2, .control_count = 1, {{TS_CONTROL_PAIR_MUX, 0x640}}}, {0x64006640}},
        {{.op = TS_OP_SEND, .cycles = 64, .address = 0x3ffff, .sctl = 5}, {0x7ffffffd}},
        {{.op = TS_OP_SENDOFF, .cycles = 66, .delta = 1, .sctl = 2}, {0x7020400a}},
        {{TS_OP_SENDPIC, 1, .control_count = 1, {{TS_CONTROL_POINTER, 0x20000}}}, {0x701a0000}},
        {{TS_OP_SENDPICP,
          2,
          .address = 1,
          .sctl = 3,
          .control_count = 2,
          {{TS_CONTROL_MUX, 1}, {TS_CONTROL_FORMAT, 1}}},
         {0xf820000b, 0x00040001}},
        {{.op = TS_OP_BASE_ZERO, .cycles = 13}, {0x43f080a7}},
        {{.op = TS_OP_RETURN}, {0x43a00000}},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        uint32_t words[2] = {0};
        ts_instruction decoded;
        uint32_t count = ts_encode(&cases[i].instruction, words);
        cr_assert_arr_eq(words, cases[i].words, sizeof words, "case %zu: %08x", i, words[0]);
        cr_assert_eq(ts_decode(words, 2, &decoded), count);
        cr_assert_arr_eq(&decoded, &cases[i].instruction, sizeof decoded, "case %zu", i);
    }
}

Test(instruction, whatever_decodes_encodes_to_the_same_instruction, .timeout = 60) {
    ts_random random = {0};
    uint32_t decoded = 0;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < 200000; i++) {
        uint64_t bits = ts_random_next(&random);
        uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
        ts_instruction first;
        ts_instruction second;
        if (ts_decode(words, 2, &first)) {
            wrong += !ts_decode(words, ts_encode(&first, words), &second) ||
                     memcmp(&first, &second, sizeof first) != 0;
            decoded++;
        }
    }
    cr_assert(decoded > 10000 && wrong == 0);
}

Test(instruction, some_words_are_none, .timeout = 30) {
    ts_instruction instruction;
    cr_assert_eq(ts_decode((uint32_t[]){0}, 1, &instruction), 0);
    cr_assert_eq(ts_decode((uint32_t[]){0x43a00001}, 1, &instruction), 0);
    cr_assert_eq(ts_decode((uint32_t[]){0xf0000000}, 1, &instruction), 0); // half a sendpicp
    cr_assert_eq(ts_decode(NULL, 0, &instruction), 0);
}
