#include "tests/cli/cases.h"

#include "tools/cli/table.h"

TestSuite(usage, .timeout = 60, .init = write_small_capture);

Test(usage, every_command_has_help_with_an_example) {
    const char *overview = ASSERT_EXIT(0, TILESIM("--help")).out;
    cr_assert_not_null(cli_commands[0]);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        const char *name = (*command)->name;
        ASSERT_CONTAINS(overview, ts_format(test_arena(), "\n  %s ", name));
        const char *help = ASSERT_EXIT(0, TILESIM(name, "--help")).out;
        ASSERT_CONTAINS(help, "\nExamples:\n");
        ASSERT_CONTAINS(strstr(help, "\nExamples:\n"),
                        ts_format(test_arena(), "tilesim %s ", name));
        cr_assert_str_eq(ASSERT_EXIT(0, TILESIM("help", name)).out, help);
    }
}

Test(usage, no_command_has_an_option_twice) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        cli_entries entries = cli_entries_of(test_arena(), *command);
        for (uint32_t i = 0; i < entries.count; i++) {
            const cli_option *option = entries.items[i].option;
            for (uint32_t j = 0; j < i; j++) {
                const cli_option *other = entries.items[j].option;
                cr_assert(strcmp(option->name, other->name) != 0 &&
                              (!option->letter || option->letter != other->letter),
                          "%s: --%s", (*command)->name, option->name);
            }
        }
    }
}

Test(usage, version_and_no_arguments) {
    cr_assert_str_eq(ASSERT_EXIT(0, TILESIM("--version")).out, "tilesim " TS_VERSION "\n");
    test_run bare = ASSERT_EXIT(2, test_shell("tilesim"));
    cr_assert_str_empty(bare.out);
    ASSERT_CONTAINS(bare.err, "Commands:");
}

Test(usage, slips_suggest_the_nearest_name) {
    ASSERT_REFUSED(TILESIM("repaly", "small.csv"), "did you mean 'replay'");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--polcy", "best"), "did you mean '--policy'");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "-strict"), "did you mean '--strict'");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--widths", "pared"), "did you mean 'paired'");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--widths", "huge"), "captured, ordinary");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--policy", "automatc"), "automatic");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--against", "combind"), "combined");
}

Test(usage, incomplete_and_contradictory_lines_are_refused) {
    ASSERT_REFUSED(TILESIM("replay"), "CAPTURE is missing");
    ASSERT_REFUSED(TILESIM("disasm"), "ROWS is missing");
    ASSERT_REFUSED(TILESIM("schedule", "small.csv"), "-o FILE is missing");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "extra"), "unexpected argument 'extra'");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--rows"), "--rows needs a value");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--faults", "--csv"), "--faults needs a value");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--csv=yes"), "--csv takes no value");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--policy=best", "--policy=best"), "twice");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--policy=best", "--rows=x"),
                   "--policy and --rows");
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--relocate"), "--rows");
    ASSERT_REFUSED(TILESIM("replay", "-", "--rows", "-"), "only one file");
}

Test(usage, bad_numbers_name_their_option) {
    static const char *const values[] = {"0", "-1", "1.5", "many", "4294967297"};
    for (size_t i = 0; i < TS_COUNT(values); i++) {
        ASSERT_REFUSED(TILESIM("replay", "small.csv", "--threads", values[i]), "--threads: ");
    }
    ASSERT_REFUSED(TILESIM("replay", "small.csv", "--phase", "9-3"), "--phase: ");
}

Test(usage, options_take_every_usual_form) {
    ASSERT_EXIT(0, test_shell("cp small.csv ./-odd.csv"));
    test_run run = TILESIM("schedule", "--phase=0x7", "-orows.json", "--csv", "--", "-odd.csv");
    cr_assert_eq(test_csv_lines(ASSERT_EXIT(0, run).out), 1);
    cr_assert_eq(test_csv_number(run.out, 0, "phase"), 7);
    cr_assert(test_exists("rows.json"));
}

Test(usage, a_full_standard_output_is_an_error) {
    ASSERT_REFUSED(test_shell("tilesim replay small.csv --csv >/dev/full"), "standard output");
    ASSERT_REFUSED(test_shell("tilesim --help >/dev/full"), "standard output");
}

#ifndef TEST_SANITIZED
Test(usage, running_out_of_memory_is_a_message) {
    ASSERT_EXIT(0, TILESIM("gen", "scatter", "--tiles", "1472", "--transfers", "600000", "-o",
                           "large.json"));
    // The least limit under which the command starts depends on the system's libraries.
    const char *limit = "kb=20000; until (ulimit -v $kb; tilesim replay small.csv --threads 1) "
                        "&>/dev/null; do kb=$((kb + 5000)); done; ulimit -v $((kb + 25000))";
    for (int threads = 1; threads <= 2; threads++) {
        ASSERT_REFUSED(test_shell("%s; tilesim replay large.json --threads %d", limit, threads),
                       "out of memory");
    }
}
#endif
