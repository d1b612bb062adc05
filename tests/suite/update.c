// --update changes only the cells that it owns.
#include "tests/suite/support.h"

#include "sim/base/string_builder.h"

TestSuite(update, .timeout = 60, .init = write_two_phases);

// With the cycles of phase 1 for each C, and its program cycles for each T.
static const char *with_figures(const char *pattern) {
    unsigned cycles = replayed(1, "cycles");
    ts_string_builder text = {.arena = test_arena()};
    for (; *pattern; pattern++) {
        if (*pattern == 'C' || *pattern == 'T') {
            ts_append(&text, "%u", *pattern == 'C' ? cycles : 3 * cycles);
        } else {
            ts_append(&text, "%c", *pattern);
        }
    }
    return ts_built(&text);
}

static void assert_updated(const char *before, int status, const char *after) {
    ASSERT_EXIT(status, run_cases(with_figures(before), "--update"));
    cr_assert_str_eq(test_read("cases.csv"), with_figures(after));
    test_run again = ASSERT_EXIT(status, TILESIM("replay", "--suite", "cases.csv", "--update"));
    ASSERT_CONTAINS(again.err, "changed 0 ceilings");
}

Test(update, keeps_comments_separators_padding_and_line_ends) {
    assert_updated(
        "\xef\xbb\xbfnightly\r\ncapture; phase; delta; max_cycles\r\n# why; and how\r\n\r\n"
        "two.csv; 1; -5;  7 \r\n\"two.csv\";1;\"=a;\"\"b\"\"\r\nc\";\"7\"\r\ntwo.csv;1;;C.0",
        0,
        "\xef\xbb\xbfnightly\r\ncapture; phase; delta; max_cycles;max_total_cycles\r\n# why; and "
        "how\r\n\r\n"
        "two.csv; 1; -5;  C;T \r\n\"two.csv\";1;\"=a;\"\"b\"\"\r\nc\";\"C\";T\r\ntwo.csv;1;;C.0;T");
}

Test(update, fills_short_rows_and_joined_files) {
    assert_updated(
        "capture,phase,note,max_cycles\ntwo.csv,1\ncapture,phase,note,max_cycles\nlost.csv,1,x,5",
        2,
        "capture,phase,note,max_cycles,max_total_cycles\ntwo.csv,1,,C,T\n"
        "capture,phase,note,max_cycles,max_total_cycles\nlost.csv,1,x,5,");
    assert_updated("max_total_cycles\tcapture\tphase\n\ttwo.csv\t1\n", 0,
                   "max_total_cycles\tcapture\tphase\nT\ttwo.csv\t1\n");
    assert_updated("capture  phase  max_cycles\ntwo.csv  1      9\n", 0,
                   "capture  phase  max_cycles max_total_cycles\ntwo.csv  1      C T\n");
}

Test(update, keeps_the_encoding) {
    const char *to_utf16 = "{ printf '\\xff\\xfe'; iconv -t UTF-16LE -f UTF-8 plain; }";
    test_write("plain", "name,capture,phase\né,two.csv,1\n");
    ASSERT_EXIT(0,
                test_shell("%s >cases.csv; tilesim replay --suite cases.csv --update", to_utf16));
    test_write("plain", with_figures("name,capture,phase,max_total_cycles\né,two.csv,1,T\n"));
    ASSERT_EXIT(0, test_shell("%s | cmp - cases.csv", to_utf16));
}

Test(update, gives_each_samples_file_its_own_phases) {
    ASSERT_EXIT(0,
                run_cases("capture,phase,samples\ntwo.csv,0,a.csv\ntwo.csv,1,b.csv\n", "--update"));
    ASSERT_EXIT(0, test_shell("tilesim sample two.csv --phase 0 -o - | cmp - a.csv && "
                              "tilesim sample two.csv --phase 1 -o - | cmp - b.csv"));
    const char *before = test_read("b.csv");
    ASSERT_REFUSED(
        run_cases("capture,phase,samples\ntwo.csv,0-5,a.csv\ntwo.csv,4,b.csv\n", "--update"),
        "line 3");
    cr_assert_str_eq(test_read("b.csv"), before);
}
