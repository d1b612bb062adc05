#include "tests/support/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static ts_arena *arena;
static char *scratch_folder;

static void free_arena(void) {
    ts_arena_free(arena);
}

ts_arena *test_arena(void) {
    if (!arena) {
        arena = ts_arena_new();
        cr_assert_not_null(arena);
        atexit(free_arena);
    }
    return arena;
}

uint32_t test_seeds(uint32_t usual) {
    const char *given = getenv("TILESIM_SEEDS");
    uint32_t factor = given ? (uint32_t)strtoul(given, NULL, 10) : 1;
    cr_assert_gt(factor, 0, "TILESIM_SEEDS must be a positive number");
    return usual * factor;
}

const ts_machine *test_machine(void) {
    static ts_machine machine;
    if (machine.tile_count == 0) {
        ts_machine_ipu21(&machine);
    }
    return &machine;
}

const char *test_source(const char *name) {
    return ts_format(test_arena(), "%s/%s", TEST_SOURCE_ROOT, name);
}

const char *test_fixture(const char *name) {
    return ts_format(test_arena(), "%s/%s", test_source("fixtures"), name);
}

const char *test_shared(const char *name) {
    const char *folder = test_source("../shared");
    if (!test_exists(folder)) {
        cr_skip_test("there is no %s", folder);
    }
    return ts_format(test_arena(), "%s/%s", folder, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_scratch(const char *name) {
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        scratch_folder =
            ts_format(test_arena(), "%s/tilesim-test-XXXXXX", parent ? parent : "/tmp");
        cr_assert_not_null(mkdtemp(scratch_folder), "cannot make %s", scratch_folder);
        ts_arena_defer(test_arena(), remove_folder, scratch_folder);
    }
    return ts_format(test_arena(), "%s/%s", scratch_folder, name);
}

static const char *absolute(const char *name) {
    return name[0] == '/' ? name : test_scratch(name);
}

const char *test_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = absolute(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *test_write(const char *name, const char *text) {
    return test_write_bytes(name, text, strlen(text));
}

const char *test_read_bytes(const char *name, size_t *size) {
    const char *path = absolute(name);
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "there is no %s", path);
    *size = (size_t)status.st_size;
    char *bytes = TS_NEW(test_arena(), char, *size + 1);
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot read %s", path);
    cr_assert_eq(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

const char *test_read(const char *name) {
    size_t size = 0;
    return test_read_bytes(name, &size);
}

bool test_exists(const char *name) {
    return access(absolute(name), F_OK) == 0;
}

void test_check_text(const char *text, const char *part, bool wanted, const char *file, int line) {
    cr_assert_eq(strstr(text, part) != NULL, wanted, "%s:%d: '%s' should %sbe in:\n%.4000s", file,
                 line, part, wanted ? "" : "not ", text);
}
