// The names of files and plugins stay text: in the page, the plots, a spreadsheet and a shell.
#include "tests/frontier/support.h"

static const char capture[] = "<script>alert(1)<b> &amp; %s%n.csv";
static const char formula[] = "=HYPERLINK(\"x\",'y') $(touch ran).json";
static const char garbled[] = " two\nlines \xff\xfe.json ";
static const char plugin[] = "@<img src=x onerror=alert(1)>.so";

static void sweep_with_odd_names(void) {
    write_capture(capture, 1);
    copy_probe(plugin);
    ASSERT_EXIT(0, TILESIM("schedule", capture, "-o", formula));
    ASSERT_EXIT(0, TILESIM("schedule", capture, "-o", "plain.json", "--policy", "stream-1"));
    test_write(garbled, test_read("plain.json"));
    ASSERT_EXIT(0, TILESIM("frontier", capture, "-o", "out", FEW, "--rows", formula, "--rows",
                           garbled, "--plugin", plugin));
}

Test(text, names_are_no_markup, .timeout = 120) {
    sweep_with_odd_names();
    const char *page = test_read("out/index.html");
    ASSERT_CONTAINS(page, "&lt;script&gt;alert(1)&lt;b&gt; &amp;amp; %s%n.csv");
    ASSERT_CONTAINS(page, "@&lt;img src=x");
    ASSERT_LACKS(page, "<script");
    ASSERT_LACKS(page, "<img src=x");
    ASSERT_LACKS(page, "\xff");
    ASSERT_LACKS(test_read("out/maximum_row_bytes.svg"), "<script");
    ASSERT_CONTAINS(test_read("out/maximum_row_bytes.svg"), "</svg>");
}

Test(text, names_are_no_formulas_and_survive_a_merge, .timeout = 120) {
    sweep_with_odd_names();
    ASSERT_EXIT(1, test_shell("grep -E '(^|,)\"?[-=+@]' out/*.csv"));
    ASSERT_CONTAINS(test_read("out/results.csv"), "'=HYPERLINK");
    ASSERT_EXIT(0, TILESIM("report", "out", "--check"));
    ASSERT_EXIT(0, TILESIM("report", "out", "-o", "copy"));
    cr_assert_str_eq(test_read("out/results.csv"), test_read("copy/results.csv"));
}

Test(text, commands_can_be_pasted, .timeout = 120) {
    sweep_with_odd_names();
    assert_commands_reproduce(test_read("out/results.csv"));
    cr_assert_not(test_exists("ran"));
}
