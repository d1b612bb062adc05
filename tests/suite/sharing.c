// Cases that share their files, and outputs that must not replace them.
#include "tests/suite/support.h"

#include "sim/base/vector.h"

TestSuite(sharing, .timeout = 60, .init = write_two_phases);

// A pipe gives its bytes once, so a second reading would find nothing.
Test(sharing, each_file_is_read_once) {
    ASSERT_EXIT(
        0, test_shell(
               "tilesim schedule two.csv -o rows.json && tilesim sample two.csv -o golden.csv"));
    test_write("cases.csv", "capture,phase,rows,samples\n/dev/fd/3,1,/dev/fd/4,/dev/fd/5\n"
                            "/dev/fd/3,0,/dev/fd/4,/dev/fd/5\n/dev/fd/3,,,/dev/fd/5\n");
    const char *csv =
        ASSERT_EXIT(0, test_shell("tilesim replay --suite cases.csv --csv 3< <(cat two.csv) "
                                  "4< <(cat rows.json) 5< <(cat golden.csv)"))
            .out;
    cr_assert_eq(test_csv_number(csv, 0, "cycles"), replayed(1, "cycles"));
    cr_assert_eq(test_csv_number(csv, 1, "cycles"), replayed(0, "cycles"));
    cr_assert_eq(test_csv_number(csv, 2, "samples_checked"), 564);
}

Test(sharing, bad_input_stops_only_its_own_case) {
    ASSERT_EXIT(
        0, test_shell("cp two.csv other.csv; tilesim schedule two.csv --phase 0 -o first.json"));
    const char *text =
        "capture,phase,rows\ntwo.csv,0-9,\ntwo.csv,2,\nother.csv,,\ntwo.csv,0,first.json\n"
        "two.csv,1,first.json\ntwo.csv,1,\ntwo.csv,0,absent.json\ntwo.csv,,\n";
    for (uint32_t threads = 1; threads <= 7; threads += 6) {
        test_write(
            "out.csv",
            ASSERT_EXIT(2, run_cases(text, ts_format(test_arena(), "--csv --threads %u", threads)))
                .out);
        cr_assert_str_eq(test_shell("cut -d, -f2 out.csv | xargs").out,
                         "status pass error pass pass error pass error pass\n");
    }
}

Test(sharing, many_files_are_not_all_open_at_once) {
    ASSERT_EXIT(0,
                test_shell("tilesim schedule two.csv -o rows.json; echo capture,rows >cases.csv; "
                           "for i in $(seq 200); do ln rows.json $i.json; echo two.csv,$i.json "
                           ">>cases.csv; done"));
    ASSERT_CONTAINS(
        ASSERT_EXIT(0, test_shell("ulimit -n 100; tilesim replay --suite cases.csv")).out,
        "200 of 200");
}

Test(sharing, no_output_replaces_a_file_that_the_suite_names) {
    test_write("image.csv", "tile,address,bytes\n0,0x60000,01\n");
    ASSERT_EXIT(
        0, test_shell(
               "tilesim schedule two.csv -o rows.json && tilesim schedule two.csv -o timing.csv && "
               "tilesim sample two.csv -o golden.csv && tilesim machine ipu21 -o machine.json && "
               "ln -s two.csv link.csv"));
    const char *text =
        "capture,rows,schedule,samples,image,machine\ntwo.csv,rows.json,,golden.csv,,\n"
        "two.csv,,timing.csv,,image.csv,machine.json\n";
    test_write("cases.csv", text);
    const char *before = test_shell("cksum *.csv *.json").out;
    static const char *const names[] = {"two.csv",    "link.csv",  "./rows.json",  "timing.csv",
                                        "golden.csv", "image.csv", "machine.json", "cases.csv"};
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        ASSERT_REFUSED(run_cases(text, ts_format(test_arena(), "--results %s", names[i])),
                       names[i]);
        ASSERT_REFUSED(run_cases(text, ts_format(test_arena(), "--update --junit %s", names[i])),
                       names[i]);
    }
    cr_assert_str_eq(test_shell("cksum *.csv *.json").out, before);
    ASSERT_REFUSED(run_cases("capture,samples\ntwo.csv,new.csv\n", "--update --results new.csv"),
                   "new.csv");
}
