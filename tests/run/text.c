#include "sim/base/text.h"

#include "sim/base/vector.h"
#include "tests/support/files.h"

TestSuite(text, .timeout = 10);

Test(text, thousands) {
    cr_assert_str_eq(TS_THOUSANDS(0), "0");
    cr_assert_str_eq(TS_THOUSANDS(999), "999");
    cr_assert_str_eq(TS_THOUSANDS(1000), "1,000");
    cr_assert_str_eq(TS_THOUSANDS(UINT64_MAX), "18,446,744,073,709,551,615");
}

Test(text, markup_keeps_any_bytes_as_text) {
    cr_assert_str_eq(ts_markup(test_arena(), "<a b='1'>\"&\t\u00e9\n"),
                     "&lt;a b=&#39;1&#39;&gt;&quot;&amp;\t\u00e9\n");
    cr_assert_str_eq(ts_markup(test_arena(), "\033 \xff \xc0\x80 \xef\xbf\xbf \xe2\x82"),
                     "\ufffd \ufffd \ufffd\ufffd \ufffd \ufffd\ufffd");
}

static const char *nearest_to(const char *typed) {
    static const char *const names[] = {"phase", "policy", "plugin", "max-row-bytes", "csv"};
    ts_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        ts_nearest_offer(&nearest, names[i]);
    }
    return nearest.best ? nearest.best : "(none)";
}

Test(text, a_slip_finds_its_name) {
    cr_assert_str_eq(nearest_to("polciy"), "policy");
    cr_assert_str_eq(nearest_to("phases"), "phase");
    cr_assert_str_eq(nearest_to("PLUGN"), "plugin");
    cr_assert_str_eq(nearest_to("cvs"), "csv");
    cr_assert_str_eq(nearest_to("max-row"), "max-row-bytes");
}

Test(text, another_word_finds_none) {
    cr_assert_str_eq(nearest_to("banana"), "(none)");
    cr_assert_str_eq(nearest_to(""), "(none)");
    cr_assert_str_eq(nearest_to(ts_format(test_arena(), "%0500d", 0)), "(none)");
}
