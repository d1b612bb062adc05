// What replay --against says in words.
#include "tests/support/command.h"

// Transfers 0 and 1 follow each other in memory, and transfer 2 can be paired.
static test_run compare(const char *first, const char *second) {
    test_write("c.csv", "transfer,source,source_address,words,tile,address\n"
                        "0,0,0x60000 0x61000,40,2,0x70000\n"
                        "1,0,0x600a0 0x610a0,20,2,0x700a0\n"
                        "2,4,0x60000,200,6,0x70000\n"
                        "2,4,0x60000,200,7,0x70000\n");
    const char *header = "transfer,start,offset,words,width\n";
    test_write("a.csv", ts_format(test_arena(), "%s%s", header, first));
    test_write("b.csv", ts_format(test_arena(), "%s%s", header, second));
    return test_shell(
        "set -o pipefail; tilesim replay c.csv --schedule a.csv --against b.csv | tr -s ' '");
}

static const char plain[] = "0,100,,,\n1,300,,,\n2,100,,,\n";

Test(against, names_what_was_paired_split_merged_and_reordered, .timeout = 240) {
    static const char *const cases[][2] = {
        {"0,100,,,\n1,300,,,\n2,100,,,Paired64\n",
         " pairs 1 transfer, in whole or in part (transfer 2, tile 4 to 2 tiles)\n"},
        {"0,100,,,\n1,300,,,\n2,100,0,80,\n2,400,80,120,\n",
         " splits 1 transfer into more pieces (transfer 2, tile 4 to 2 tiles)\n"},
        {"0,100,,,\n1,140,,,\n2,100,,,\n", " merges 2 transfers with others, into one send (the "
                                           "largest is transfer 0, tile 0 to 2)\n"},
        {"0,300,,,\n1,100,,,\n2,100,,,\n",
         " reorders 1 transfer at a sender or a receiver (transfer 1, tile 0 to 2)\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_CONTAINS(ASSERT_EXIT(0, compare(plain, cases[i][0])).out,
                        ts_format(test_arena(), "Unlike a.csv, b.csv\n%s row length", cases[i][1]));
    }
    const char *later = ASSERT_EXIT(0, compare(plain, "0,100,,,\n1,400,,,\n2,100,,,\n")).out;
    ASSERT_CONTAINS(later, "Both send the same pieces");
    ASSERT_CONTAINS(later, "program cycles, in 2 runs");
}

Test(against, a_schedule_that_fails_is_never_shown_as_faster, .timeout = 240) {
    const char *text = ASSERT_EXIT(1, compare(plain, "0,100,,,\n1,100,,,\n2,100,,,\n")).out;
    ASSERT_CONTAINS(text, " -\n lower bound");
    ASSERT_CONTAINS(text, "A schedule that fails has no figures to compare.");
}
