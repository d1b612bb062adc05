#include "tests/frontier/support.h"

#include "sim/base/random.h"

#include <stdio.h>

void write_capture(const char *name, uint32_t phases) {
    enum {
        TILES = 8,
        TRANSFERS = 120
    };
    FILE *file = fopen(test_scratch(name), "w");
    cr_assert_not_null(file);
    fprintf(file, "phase,transfer,source,source_address,words,tile,address\n");
    for (uint32_t phase = 0; phase < phases; phase++) {
        ts_random random = {phase};
        uint32_t filled[TILES] = {0};
        for (uint32_t i = 0; i < TRANSFERS; i++) {
            uint32_t source = ts_random_below(&random, TILES);
            uint32_t tile = (source + 2 + ts_random_below(&random, 4)) % TILES;
            uint32_t words = 8 + 2 * ts_random_below(&random, 40);
            bool both = phase % 2 == 1 && tile / 2 != source / 2 && i % 3 == 0;
            for (uint32_t to = 0; to <= both; to++) {
                fprintf(file, "%u,%u,%u,%u,%u,%u,%u\n", phase, i, source, 0x60000 + 512 * i, words,
                        tile ^ to, 0x90000 + 0x4000 * source + filled[tile ^ to]);
                filled[tile ^ to] += 4 * words;
            }
        }
    }
    cr_assert_eq(fclose(file), 0);
}

void copy_probe(const char *name) {
    size_t size;
    const char *bytes = test_read_bytes(PROBE_PATH, &size);
    test_write_bytes(name, bytes, size);
}

const char *untimed(const char *path) {
    return ASSERT_EXIT(0, test_shell("cut -d, -f1-8,10- '%s'", path)).out;
}

uint32_t count_lines(const char *csv, const char *column, const char *text) {
    uint32_t count = 0;
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        count += strcmp(test_csv_field(csv, line, column), text) == 0;
    }
    return count;
}

uint32_t find_line(const char *csv, const char *column, const char *text) {
    uint32_t line = 0;
    while (strcmp(test_csv_field(csv, line, column), text) != 0) {
        line++;
    }
    return line;
}

void assert_commands_reproduce(const char *csv) {
    static const char *const columns[][2] = {
        {"phase", "phase"},
        {"status", "status"},
        {"cycles", "cycles"},
        {"maximum_row_bytes", "max_row_bytes"},
        {"total_row_bytes", "total_row_bytes"},
        {"lower_bound", "lower_bound"},
    };
    cr_assert_gt(test_csv_lines(csv), 0);
    for (uint32_t line = 0; line < test_csv_lines(csv); line++) {
        const char *command = test_csv_field(csv, line, "command");
        test_run replay = test_shell("%s --csv", command);
        cr_assert_lt(replay.status, 2, "%s: %s", command, replay.err);
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
            cr_assert_str_eq(test_csv_field(csv, line, columns[i][0]),
                             test_csv_field(replay.out, 0, columns[i][1]), "%s: %s", command,
                             columns[i][0]);
        }
    }
}
