// Ordinary input that is not tidy, and input that must be refused early.
#include "sim/io/csv.h"
#include "sim/io/json.h"
#include "sim/io/number.h"
#include "tests/io/helpers.h"
#include "tests/support/command.h"

#include <locale.h>
#include <stdlib.h>

TestSuite(untidy, .timeout = 60);

#define HEADER "source,source_address,words,tile,address\n"
#define LINE "0,0x60000,64,3,0x80000\n"

static test_run convert(const char *text) {
    return TILESIM("convert", test_write("in", text), "--csv", "-o", "-");
}

Test(untidy, all_these_are_one_capture) {
    const char *gap = ts_format(test_arena(), "%*s\r\n\n", 9 * 131072 - 20, "");
    const char *json =
        requoted("{'schema_version':4,'tile_count':4,'phases':[{'phase':0,'transfers':[{'source':0,"
                 "'source_addresses':['0x60000'],'words':64,'destinations':[[3,'0x80000']]}]}]}");
    const char *const texts[] = {
        HEADER "# words, not bytes\n" LINE
               "  # an open \", and,\"another\n#1,0x60000,64,3,0x80000\n",
        "# source, source_address, words, tile, address, as below\n" HEADER LINE,
        "source source_address  words\ttile address\n  0 0x60000 64 \t 3 0x80000 \n",
        ts_format(test_arena(), "%s" HEADER LINE, gap),
        ts_format(test_arena(), "%s%s", gap, json),
    };
    const char *expected = ASSERT_EXIT(0, convert(HEADER LINE)).out;
    cr_expect_str_eq(
        ASSERT_EXIT(
            0, test_shell("(gzip <in; head -c 70000 /dev/zero) | tilesim convert - --csv -o -"))
            .out,
        expected);
    for (size_t i = 0; i < TS_COUNT(texts); i++) {
        cr_expect_str_eq(ASSERT_EXIT(0, convert(texts[i])).out, expected);
    }
    ASSERT_REFUSED(convert(ts_format(test_arena(), "%s" HEADER "x" LINE, gap)), "line 4,");
}

Test(untidy, doubtful_lines_do_not_pass_unseen) {
    ASSERT_CONTAINS(convert(HEADER LINE "#" LINE).err, "line 3 starts with #");
    ASSERT_REFUSED(convert(HEADER "#N/A,0x60000,64,3,0x80000\n"), "\"#N/A\" is not a whole number");
    ASSERT_REFUSED(
        convert("source source_address words tile address width\n0 0x60000 64 3 0x80000\n"),
        "between spaces");
    ASSERT_REFUSED(convert(HEADER "5,0x60000,64,1 200,0x80000\n"), "\"1 200\" is ambiguous");
    ASSERT_REFUSED(convert("tile,words\n1 200,43a00000\n"), "\"1 200\" is ambiguous");
    ASSERT_REFUSED(convert("<?xml version=\"1.0\"?>\n<list source words tile/>\n"), "this is XML");
}

Test(untidy, a_range_takes_the_phases_that_exist) {
    test_write("in", "phase," HEADER "0," LINE "3," LINE);
    ASSERT_CONTAINS(ASSERT_EXIT(0, TILESIM("convert", "in", "-o", "a", "--phase=1-4000000000")).err,
                    "in 1 phase");
    ASSERT_REFUSED(TILESIM("convert", "in", "-o", "a", "--phase=3,4"),
                   "there is no phase 4; the file has phases 0,3");
    ASSERT_REFUSED(TILESIM("convert", "in", "-o", "a", "--phase=1-2"),
                   "there is no phase from 1 to 2");
    ASSERT_REFUSED(TILESIM("convert", test_write("in", "0,4\n4,0\n"), "-o", "a", "--phase=5"),
                   "there is no phase 5; the file has only phase 0");
}

// zstd frames may be joined, so a gigabyte of text takes little time to make.
static void write_repeated(const char *name, const char *start, const char *item,
                           uint32_t millions) {
    ts_output *output = NULL;
    ts_error error;
    ASSERT_OK(ts_output_open(test_arena(), test_scratch("start.zst"), &output, &error), error);
    ts_output_text(output, start);
    ASSERT_OK(ts_output_commit(output, &error), error);
    ASSERT_OK(ts_output_open(test_arena(), test_scratch("million.zst"), &output, &error), error);
    for (int i = 0; i < 1000000; i++) {
        ts_output_text(output, item);
    }
    ASSERT_OK(ts_output_commit(output, &error), error);
    ASSERT_EXIT(0, test_shell("(cat start.zst; for i in $(seq %u); do cat million.zst; done) >%s",
                              millions, name));
}

Test(untidy, oversized_files_are_refused_before_they_are_read) {
    write_repeated("lines.zst", HEADER, "0,0,1,1,0\n", 51);
    test_run run = TILESIM("replay", "lines.zst");
    ASSERT_REFUSED(run, "line 262145: phase 0 has more transfers than the limit of 50000000");
    write_repeated("lines.zst", "phase," HEADER, "7,0,0,1,1,0\n", 51);
    ASSERT_REFUSED(TILESIM("replay", "lines.zst"), "line 262145: phase 7 has more transfers");
    write_repeated("patches.zst",
                   requoted("{'phases':[{'phase':0,'rows':[{'tile':0,'words':[0],'patches':["),
                   requoted("{'word':0,'values':[1]},"), 50);
    ASSERT_REFUSED(TILESIM("disasm", "patches.zst"), "more patches than the limit");
}

// The locale is compiled here, since few machines have one with a decimal comma installed.
Test(untidy, a_decimal_comma_in_the_locale_changes_nothing) {
    test_write(
        "comma.txt",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    test_shell("localedef -c -i ./comma.txt ./comma");
    setenv("LOCPATH", test_scratch(""), 1);
    if (!setlocale(LC_NUMERIC, "comma")) {
        cr_skip_test("localedef cannot make a locale here");
    }
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    ts_output *output = ts_output_memory(test_arena());
    ts_csv_put_real(&(ts_csv_writer){.output = output}, 1.5, 1);
    ts_output_printf(output, " %s ", ts_format(test_arena(), "%.2f", 0.25));
    ts_json_put_real(ts_json_writer_new(test_arena(), output, false), NULL, 2.5, 1);
    ASSERT_CONTAINS(ts_output_bytes(output, NULL), "1.5 0.25 2.5");
    double value = 0;
    ts_error error;
    ASSERT_OK(ts_parse_real(ts_bytes_of("0.75"), false, &value, &error), error);
    cr_expect_eq(value, 0.75);
    cr_expect_str_eq(localeconv()->decimal_point, ",");
}
