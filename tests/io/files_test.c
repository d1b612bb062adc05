// Input and output: compression, encodings, and writing whole or not at all.
#include "tests/io/helpers.h"

#include "sim/base/random.h"
#include "sim/io/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Several chunks long, even when it is compressed.
static const char *long_text(void) {
    enum {
        SIZE = 400000
    };
    char *text = TS_NEW(test_arena(), char, SIZE + 1);
    ts_random random = {1};
    for (size_t i = 0; i < SIZE; i++) {
        text[i] = (char)('a' + ts_random_below(&random, 26));
    }
    return text;
}

static ts_output *start_writing(ts_arena *arena, const char *path, const char *text) {
    ts_output *output = NULL;
    ts_error error;
    ASSERT_OK(ts_output_open(arena, path, &output, &error), error);
    ts_output_text(output, text);
    return output;
}

static const char *write_whole(const char *path, const char *text) {
    ts_error error;
    ASSERT_OK(ts_output_commit(start_writing(test_arena(), path, text), &error), error);
    return path;
}

// The text, or the error.
static const char *read_whole(const char *path) {
    ts_output *text = ts_output_memory(test_arena());
    ts_input *input = NULL;
    ts_error error;
    bool read = ts_input_open(test_arena(), path, &input, &error);
    for (ts_bytes chunk; read && (read = ts_input_read(input, &chunk, &error)) && chunk.size;) {
        ts_output_write(text, chunk.bytes, chunk.size);
    }
    return read ? ts_output_bytes(text, NULL) : ts_format(test_arena(), "%s", error.message);
}

static int files_in_scratch(void) {
    DIR *folder = opendir(test_scratch("."));
    int count = -2;
    while (folder && readdir(folder)) {
        count++;
    }
    cr_assert(folder && closedir(folder) == 0);
    return count;
}

static const char *const packed_names[] = {"text.gz", "text.zst"};

Test(files, compression_follows_the_name_and_is_told_by_the_first_bytes, .timeout = 60) {
    static const char *const magic[] = {"\x1f\x8b", "\x28\xb5"};
    const char *text = long_text();
    for (size_t i = 0; i < TS_COUNT(packed_names); i++) {
        size_t size = 0;
        const char *packed =
            test_read_bytes(write_whole(test_scratch(packed_names[i]), text), &size);
        cr_assert_arr_eq(packed, magic[i], 2);
        cr_assert_str_eq(read_whole(test_write_bytes("misnamed.json", packed, size)), text);
    }
}

Test(files, joined_compressed_files_are_one_text, .timeout = 60) {
    for (size_t i = 0; i < TS_COUNT(packed_names); i++) {
        size_t size = 0;
        const char *packed =
            test_read_bytes(write_whole(test_scratch(packed_names[i]), "ab"), &size);
        char *twice = TS_NEW(test_arena(), char, 2 * size);
        memcpy(twice, packed, size);
        memcpy(twice + size, packed, size);
        cr_assert_str_eq(read_whole(test_write_bytes("twice", twice, 2 * size)), "abab");
    }
}

Test(files, truncation_and_damage_are_noticed, .timeout = 60) {
    for (size_t i = 0; i < TS_COUNT(packed_names); i++) {
        size_t size = 0;
        const char *packed =
            test_read_bytes(write_whole(test_scratch(packed_names[i]), long_text()), &size);
        size_t cuts[] = {5, size / 2, size - 1};
        for (size_t cut = 0; cut < TS_COUNT(cuts); cut++) {
            ASSERT_CONTAINS(read_whole(test_write_bytes("cut", packed, cuts[cut])), "truncated");
        }
        char *damaged = TS_COPY(test_arena(), char, packed, size);
        damaged[size / 2] ^= 0x10;
        ASSERT_CONTAINS(read_whole(test_write_bytes("flipped", damaged, size)), "is damaged");
    }
}

Test(files, wide_text_becomes_utf8, .timeout = 60) {
    cr_assert_str_eq(read_whole(test_write_bytes("a", "\xff\xfex\0\xe9\0", 6)), "x\xc3\xa9");
    cr_assert_str_eq(read_whole(test_write_bytes("b", "\xfe\xff\0x\0\xe9", 6)), "x\xc3\xa9");
    cr_assert_str_eq(read_whole(test_write_bytes("c", "x\0y\0", 4)), "xy");
    cr_assert_str_eq(read_whole(test_write_bytes("d", "\xff\xfe\0\0x\0\0\0", 8)), "x");
    cr_assert_str_eq(read_whole(test_write("e", "\xef\xbb\xbfx")), "x");
    ASSERT_CONTAINS(read_whole(test_write_bytes("f", "\xff\xfex\0y", 5)), "damaged or cut short");
}

Test(files, a_character_may_span_two_chunks, .timeout = 60) {
    enum {
        FACES = 50000
    };
    static const uint8_t face[] = {0x3d, 0xd8, 0x00, 0xde};
    uint8_t *wide = TS_NEW(test_arena(), uint8_t, 2 + sizeof face * FACES);
    wide[0] = 0xff, wide[1] = 0xfe;
    for (size_t i = 0; i < FACES; i++) {
        memcpy(wide + 2 + sizeof face * i, face, sizeof face);
    }
    const char *text = read_whole(test_write_bytes("faces", wide, 2 + sizeof face * FACES));
    cr_assert_eq(strlen(text), 4 * (size_t)FACES);
}

Test(files, what_is_no_text_is_named, .timeout = 60) {
    ASSERT_CONTAINS(read_whole(test_write("book.xlsx", "PK\x03\x04...")), "save the sheet as CSV");
    ASSERT_CONTAINS(read_whole(test_write_bytes("program", "\177ELF\0", 5)), "not a text file");
    ASSERT_CONTAINS(read_whole(test_scratch("absent")), "absent: cannot open");
    ASSERT_CONTAINS(read_whole(test_scratch(".")), "Is a directory");
}

Test(files, extensions_are_seen_through_compression, .timeout = 60) {
    cr_assert(ts_path_has_extension("a.CSV", ".csv"));
    cr_assert(ts_path_has_extension("a.csv.zst", ".csv"));
    cr_assert_not(ts_path_has_extension("a.csv.json.gz", ".csv"));
    cr_assert_not(ts_path_has_extension("gz", ".csv"));
}

Test(files, an_abandoned_output_leaves_the_old_file_and_nothing_else, .timeout = 60) {
    const char *path = test_write("out", "old");
    ts_arena *arena = ts_arena_child(test_arena());
    ts_error error;
    ASSERT_OK(ts_output_finish(start_writing(arena, path, long_text()), &error), error);
    cr_assert_str_eq(test_read(path), "old");
    ts_arena_free(arena);
    cr_assert_str_eq(test_read(path), "old");
    cr_assert_eq(files_in_scratch(), 1);
}

Test(files, a_signal_leaves_the_old_file, .timeout = 60) {
    const char *path = test_write("out", "old");
    const char *text = long_text();
    pid_t child = fork();
    if (child == 0) {
        ts_output *output = NULL;
        ts_error error;
        if (ts_output_open(test_arena(), path, &output, &error)) {
            ts_output_text(output, text);
            raise(SIGKILL);
        }
        _exit(1);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    cr_assert_str_eq(test_read(path), "old");
}

Test(files, a_full_disk_leaves_the_old_file, .timeout = 60) {
    const char *path = test_write("out", "old");
    struct rlimit limit;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max}), 0);
    ts_arena *arena = ts_arena_child(test_arena());
    ts_error error;
    bool committed = ts_output_commit(start_writing(arena, path, long_text()), &error);
    ts_arena_free(arena);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    cr_assert_not(committed);
    ASSERT_CONTAINS(error.message, "out: cannot write");
    cr_assert_str_eq(test_read(path), "old");
    cr_assert_eq(files_in_scratch(), 1);
}

Test(files, a_link_stays_and_its_file_keeps_its_mode, .timeout = 60) {
    cr_assert_eq(symlink("real", test_scratch("link")), 0);
    write_whole(test_scratch("link"), "first");
    cr_assert_eq(chmod(test_scratch("real"), 0640), 0);
    write_whole(test_scratch("link"), "second");
    struct stat status;
    cr_assert(lstat(test_scratch("link"), &status) == 0 && S_ISLNK(status.st_mode));
    cr_assert(stat(test_scratch("real"), &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_assert_str_eq(test_read("real"), "second");
    cr_assert_eq(files_in_scratch(), 2);
}

Test(files, a_pipe_is_written_and_not_replaced, .timeout = 60) {
    const char *path = test_scratch("pipe");
    cr_assert_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    write_whole(path, "through");
    char text[16] = "";
    cr_assert_eq(read(reader, text, sizeof text - 1), 7);
    cr_assert_str_eq(text, "through");
    close(reader);
}

Test(files, an_open_descriptor_is_appended_to, .timeout = 60) {
    int log = open(test_write("log", "before "), O_WRONLY | O_APPEND);
    write_whole(ts_format(test_arena(), "/dev/fd/%d", log), "after");
    close(log);
    cr_assert_str_eq(test_read("log"), "before after");
}

Test(files, a_path_that_cannot_be_written_fails_at_once, .timeout = 60) {
    ts_output *output = NULL;
    ts_error error;
    cr_assert_not(ts_output_open(test_arena(), test_scratch("absent/out"), &output, &error));
    ASSERT_CONTAINS(error.message, "absent/out: cannot write: No such file");
    cr_assert_not(ts_output_open(test_arena(), test_scratch("."), &output, &error));
    ASSERT_CONTAINS(error.message, "Is a directory");
}

Test(files, formatted_text_may_be_long, .timeout = 60) {
    ts_output *output = ts_output_memory(test_arena());
    ts_output_printf(output, "%5000d", 7);
    ts_output_number(output, UINT64_MAX);
    cr_assert_str_eq(ts_output_bytes(output, NULL) + 4998, " 718446744073709551615");
}
