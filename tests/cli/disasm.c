#include "tests/cli/cases.h"

static void write_rows(void) {
    test_write("rows.json",
               "{\"format\": \"tilesim-rows\", \"version\": 1, \"tile_count\": 4, \"phases\": ["
               "{\"phase\": 5, \"rows\": ["
               "{\"tile\": 1, \"words\": [1084227593, 2028732417, 1134559232],"
               " \"outgoing_base\": [0, 256],"
               " \"patches\": [{\"word\": 1, \"values\": [2028732417, 2028732425]}]},"
               "{\"tile\": 3, \"words\": [1677754432, 7, 1134559232]}]}]}");
}

TestSuite(disasm, .timeout = 30, .init = write_rows);

Test(disasm, lists_cycles_and_logical_tiles) {
    const char *text = ASSERT_EXIT(0, test_shell("tilesim disasm rows.json | tr -s ' '")).out;
    ASSERT_CONTAINS(text, "phase 5, tile 1 (physical 2): 18 cycles, 12 bytes, iteration 0 of 2\n");
    ASSERT_CONTAINS(text, " 1 10 78ec0001 send 8, 0x60000, direction 1 (patched)\n");
    ASSERT_CONTAINS(text, "delayxpic 3, mux = tile 2 in cycle 3\n 1 3 00000007 (no instruction)\n");
}

Test(disasm, an_iteration_has_its_base_and_patches) {
    test_run run = TILESIM("disasm", "rows.json", "--tile", "1", "--iteration", "1", "--csv");
    cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, run).out), 3);
    cr_assert_str_eq(test_csv_field(run.out, 1, "instruction"), "send 8, 0x60104, direction 1");
    cr_assert_eq(test_csv_number(run.out, 2, "cycle"), 18);
    ASSERT_REFUSED(TILESIM("disasm", "rows.json", "--iteration", "2"), "iterations 0 to 1");
}

Test(disasm, says_when_there_is_nothing_to_list) {
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("disasm", "rows.json", "--tile", "0")).err, "idle");
    ASSERT_REFUSED(TILESIM("disasm", "rows.json", "--phase", "4"), "rows.json: ");
}
