// What a report leads with, what it draws, and the file that is sent.
#include "tests/frontier/support.h"

#include "sim/base/text.h"
#include "viz/report/totals.h"

#include <math.h>

TestSuite(totals, .timeout = 120);

static ts_report_point point_of(const char *name, uint32_t cycles, uint64_t bytes) {
    return (ts_report_point){.name = name,
                             .settings = "",
                             .own = strcmp(name, "mine") == 0,
                             .cycles = cycles,
                             .lower_bound = cycles - 10,
                             .bytes = {bytes}};
}

Test(totals, weigh_each_phase_by_its_iterations) {
    ts_report_point once[] = {point_of("best", 1000, 80), point_of("mine", 500, 40)};
    ts_report_point often[] = {point_of("best", 100, 80), point_of("small", 130, 20),
                               point_of("mine", 150, 40)};
    ts_report_phase phases[] = {
        {.number = 0, .iterations = 1, .point_count = 2, .points = once, .fastest = &once[1]},
        {.number = 4, .iterations = 20, .point_count = 3, .points = often, .fastest = &often[0]},
    };
    ts_sweep_report report = {.phase_count = 2, .phases = phases};
    ts_sweep_totals totals = ts_report_totals(test_arena(), &report);
    const ts_point_choice *own = totals.own.items;
    // With each phase once, the user's would seem the faster.
    cr_assert(own->cycles == 3500 && totals.best.cycles == 3000 && totals.fastest.cycles == 2500);
    cr_assert_str_eq(ts_against_text(test_arena(), own, &totals.best), "+16.7%");
    cr_assert_float_eq(ts_program_share(&report, &totals.fastest, 1), 0.8, 1e-9);
    cr_assert_eq(ts_phases_by_loss(test_arena(), &report, own, &totals.best)[0], 1);
    cr_assert_eq(ts_best_within(&phases[1], 40), &often[1]);
    cr_assert_eq(totals.listed.items[totals.listed.count - 1].cycles, 490 + 20 * 90);

    often[2].status = TS_FAILED;
    own = ts_report_totals(test_arena(), &report).own.items;
    cr_assert_str_eq(own->gap, "no total: phase 4 fails");
    cr_assert_str_eq(ts_against_text(test_arena(), own, &totals.best), "");
    cr_assert(isnan(ts_program_share(&report, own, 0)));
}

Test(totals, lead_the_page_and_each_point_has_a_command_that_writes_it) {
    const char *capture = test_fixture("transformer-16.json");
    test_run mine = ASSERT_EXIT(0, TILESIM("schedule", capture, "--phase", "1-2", "--policy",
                                           "stream-1", "-o", "mine.json", "--csv"));
    uint64_t total =
        test_csv_number(mine.out, 0, "total_cycles") + test_csv_number(mine.out, 1, "total_cycles");
    test_run run = ASSERT_EXIT(0, TILESIM("frontier", capture, "--phase", "1-2", "--policy",
                                          "automatic", "--rows", "mine.json", "-o", "out"));
    ASSERT_CONTAINS(run.out, TS_THOUSANDS(total));
    const char *page = test_read("out/report.html");
    ASSERT_CONTAINS(page, ts_format(test_arena(), "Yours take <b>%s</b>", TS_THOUSANDS(total)));
    const char *results = test_read("out/results.csv");
    for (uint32_t line = 0; line < test_csv_lines(results); line++) {
        const char *command = test_csv_field(results, line, "schedule_command");
        ASSERT_CONTAINS(page, ts_markup(test_arena(), command));
        cr_assert_eq(
            test_csv_number(ASSERT_EXIT(0, test_shell("%s --csv", command)).out, 0, "total_cycles"),
            test_csv_number(results, line, "total_cycles"));
    }
    cr_assert(test_exists("phase-2.rows.json"));

    ASSERT_EXIT(1, test_shell("grep -oE '(src|href)=\"[^#\"]{5}' out/report.html | grep -v data:"));
    ASSERT_EXIT(0,
                test_shell("grep -o 'png;base64,[^\"]*' out/report.html | head -1 | cut -d, -f2 | "
                           "base64 -d | cmp - out/timelines/phase-1.png"));
    ASSERT_LACKS(page, "Repaid");
}

Test(totals, of_many_phases_the_heaviest_are_drawn_and_all_are_listed) {
    // Phase 7 is among the shortest, but repeats. Otherwise the later phases are the longer.
    ASSERT_EXIT(
        0, test_shell("echo phase,source,source_address,words,tile,address >c.csv; "
                      "for i in $(seq 0 49); do echo $i,0,0x60000,$((i + 1)),2,0x80000; done | "
                      "sed '/^7,/s/0x60000/0x60000 0x61000/' >>c.csv"));
    test_run run = ASSERT_EXIT(0, TILESIM("frontier", "c.csv", "--policy", "automatic", "--widths",
                                          "ordinary", "-o", "out"));
    ASSERT_CONTAINS(run.out, "14 more phases");
    cr_assert_str_eq(test_shell("ls out/timelines | tr -dc '0-9\\n' | sort -n | xargs").out,
                     test_shell("echo 7 $(seq 15 49)").out);
    cr_assert(test_exists("out/phases/7-total_row_bytes.svg"));
    cr_assert_not(test_exists("out/phases/8-total_row_bytes.svg"));
    ASSERT_CONTAINS(test_read("out/index.html"), "-o phase-8.rows.json");
    ASSERT_EXIT(0, TILESIM("report", "out", "--check"));
}
