#include "tests/suite/support.h"

void write_two_phases(void) {
    test_write("two.csv", "phase,source,source_address,words,tile,address\n"
                          "0,0,0x60000,64,3,0x80000\n"
                          "1,2,0x60000 0x61000 0x62000,500,3,0x80000\n");
}

test_run run_cases(const char *text, const char *options) {
    test_write("cases.csv", text);
    return test_shell("tilesim replay --suite cases.csv %s", options);
}

unsigned replayed(uint32_t phase, const char *column) {
    test_run run = ASSERT_EXIT(0, TILESIM("replay", "two.csv", "--csv"));
    return (unsigned)test_csv_number(run.out, phase, column);
}

const ts_json *result_of(uint32_t index) {
    const ts_json *root = NULL;
    ts_error error;
    cr_assert(ts_json_load(test_arena(), test_scratch("results.json"), &root, &error), "%s",
              error.message);
    const ts_json *cases = ts_json_find(root, "cases");
    cr_assert_lt(index, cases->count);
    return &cases->items[index];
}
