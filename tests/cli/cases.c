#include "tests/cli/cases.h"

void write_small_capture(void) {
    test_write("small.csv", "phase,transfer,source,source_address,words,tile,address\n"
                            "2,0,0,0x60000,40,2,0x80000\n"
                            "2,0,0,0x60000,40,3,0x80000\n"
                            "2,1,0,0x61000,10,4,0x80000\n"
                            "7,0,1,0x60000 0x60100 0x68000,8,5,0x90000\n");
}

const char *rich_capture(void) {
    return test_fixture("transformer-16.json");
}

const char *without_times(const char *csv) {
    test_write("timed.csv", csv);
    return ASSERT_EXIT(0, test_shell("cut -d, -f1-9,12- timed.csv")).out;
}
