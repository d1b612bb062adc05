#include "tests/io/helpers.h"

#include "sim/io/number.h"

// The number, or the error.
static const char *whole(const char *text, bool decimal_comma) {
    uint64_t value = 0;
    ts_error error;
    return ts_parse_whole(ts_bytes_of(text), decimal_comma, 0, UINT32_MAX, &value, &error)
               ? ts_format(test_arena(), "%u", (uint32_t)value)
               : ts_format(test_arena(), "%s", error.message);
}

Test(number, whole_numbers_as_spreadsheets_write_them, .timeout = 10) {
    static const char *const forms[] = {
        "4096",  "04096",    "+4096",   "0x1000",    "0X1000",   "4096.0",
        "4096.", "4096.000", "4,096",   "4,096.00",  "4 096",    "4\302\240096",
        "4'096", "4096,00",  "4.096,0", "4.096E+03", "40960e-1",
    };
    for (size_t i = 0; i < TS_COUNT(forms); i++) {
        cr_assert_str_eq(whole(forms[i], false), "4096", "%s", forms[i]);
        cr_assert_str_eq(whole(forms[i], true), "4096", "%s", forms[i]);
    }
    cr_assert_str_eq(whole("4294967295", false), "4294967295");
    cr_assert_str_eq(whole("1.234.567", true), "1234567");
    cr_assert_str_eq(whole("1e3", false), "1000");
    cr_assert_str_eq(whole("-0", false), "0");
}

Test(number, nothing_wraps_or_is_rounded, .timeout = 10) {
    static const char *const cases[][2] = {
        {"-1", "-1 is negative"},
        {"-0x10", "is negative"},
        {"-0.5", "is negative"},
        {"1.5", "1.5 is not a whole number"},
        {"40,96", "not a whole number"},
        {"0,096", "not a whole number"},
        {"1e-1", "not a whole number"},
        {"4294967296", "too large: the most is 4294967295"},
        {"0x100000000", "the most is 0xffffffff"},
        {"18446744073709551617", "too large"},
        {"0x10000000000000001", "too large"},
        {"1e99999999999", "too large"},
        {"3.93E+05", "rounded by a spreadsheet"},
        {"4.096", "write 4096"},
        {"12abc", "\"12abc\" is not"},
        {"0x", "is not"},
        {"0x1g", "is not"},
        {"0x1`", "is not"},
        {"--1", "is not"},
        {"1e", "is not"},
        {"nan", "is not"},
        {"", "is not"},
        {"\033[2J", "\"?[2J\""},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_CONTAINS(whole(cases[i][0], false), cases[i][1]);
    }
}

Test(number, three_zeroes_are_ambiguous_beside_a_decimal_comma, .timeout = 10) {
    cr_assert_str_eq(whole("4,000", false), "4000");
    cr_assert_str_eq(whole("4.000", false), "4");
    ASSERT_CONTAINS(whole("4,000", true), "ambiguous: write 4 or 4000");
    ASSERT_CONTAINS(whole("4.000", true), "ambiguous: write 4 or 4000");
}

Test(number, fractions, .timeout = 10) {
    double value = 0;
    ts_error error;
    cr_assert(ts_parse_real(ts_bytes_of("-1,250.5"), false, &value, &error) && value == -1250.5);
    cr_assert(ts_parse_real(ts_bytes_of("1,250"), true, &value, &error) && value == 1.25);
    cr_assert(ts_parse_real(ts_bytes_of("1.250"), true, &value, &error) && value == 1.25);
    cr_assert(ts_parse_real(ts_bytes_of(".5e1"), false, &value, &error) && value == 5);
    cr_assert_not(ts_parse_real(ts_bytes_of("inf"), false, &value, &error));
    cr_assert_not(ts_parse_real(ts_bytes_of("1e999"), false, &value, &error));
}

static const char *selected(const char *list) {
    ts_selection selection = {0};
    ts_error error;
    return ts_selection_parse(test_arena(), &selection, list, &error)
               ? ts_selection_text(test_arena(), &selection)
               : ts_format(test_arena(), "%s", error.message);
}

Test(number, selections_are_sorted_and_joined, .timeout = 10) {
    cr_assert_str_eq(selected("9-12, 3,7"), "3,7,9-12");
    cr_assert_str_eq(selected("5,1,3,2-4,0x10"), "1-5,16");
    cr_assert_str_eq(selected("1,0"), "0-1");
    ASSERT_CONTAINS(selected("5-3"), "runs backwards");
    ASSERT_CONTAINS(selected("-3"), "is negative");
    ASSERT_CONTAINS(selected("1,,2"), "a number is missing");
    ASSERT_CONTAINS(selected("1-"), "a number is missing");
}

Test(number, a_selection_has_just_its_numbers, .timeout = 10) {
    ts_selection selection = {0};
    cr_assert(ts_selection_has(&selection, 8));
    ts_selection_add(test_arena(), &selection, 9, 12);
    ts_selection_add(test_arena(), &selection, 3, 3);
    for (uint32_t i = 0; i < 15; i++) {
        cr_assert_eq(ts_selection_has(&selection, i), i == 3 || (i >= 9 && i <= 12));
    }
}
