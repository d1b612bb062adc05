#include "tests/support/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

const char *test_command_path(void) {
    return TEST_COMMAND;
}

static bool redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

test_run test_spawn(const char *const *arguments) {
    const char *folder = test_scratch("");
    const char *out = test_scratch(".stdout");
    const char *err = test_scratch(".stderr");
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGKILL); // a test that times out leaves nothing running
#endif
        if (chdir(folder) == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
            redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC) &&
            redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC)) {
            execvp(arguments[0], (char *const *)arguments);
        }
        _exit(127);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    test_run run = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = test_read(out),
        .err = test_read(err),
    };
    unlink(out);
    unlink(err);
    return run;
}

test_run test_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *body = ts_vformat(test_arena(), format, arguments);
    va_end(arguments);
    const char *script = ts_format(test_arena(), "PATH=\"${0%%/*}:$PATH\"\n%s", body);
    return test_spawn((const char *[]){"bash", "-c", script, test_command_path(), NULL});
}

test_run test_check_status(test_run run, int status, const char *file, int line) {
    cr_assert_eq(run.status, status, "%s:%d: exit status %d, not %d\n%.3000s\n%.3000s", file, line,
                 run.status, status, run.out, run.err);
    return run;
}

// Where the field that starts at `at` ends: at a comma, a newline or the end of the text.
static const char *field_end(const char *at) {
    for (bool quoted = false; *at && (quoted || (*at != ',' && *at != '\n')); at++) {
        quoted ^= *at == '"';
    }
    return at;
}

static const char *next_line(const char *at) {
    do {
        at = field_end(at);
    } while (*at && *at++ == ',');
    return at;
}

// NULL if the line has fewer fields.
static const char *field_of(const char *line, uint32_t index) {
    for (; index > 0; index--) {
        line = field_end(line);
        if (*line++ != ',') {
            return NULL;
        }
    }
    const char *end = field_end(line);
    char *field = TS_NEW(test_arena(), char, (size_t)(end - line) + 1);
    size_t length = 0;
    for (const char *at = line + (*line == '"'); at < end; at++) {
        if (*at != '"' || ++at < end) {
            field[length++] = *at;
        }
    }
    return field;
}

uint32_t test_csv_lines(const char *csv) {
    uint32_t count = 0;
    for (const char *line = next_line(csv); *line; line = next_line(line)) {
        count++;
    }
    return count;
}

const char *test_csv_field(const char *csv, uint32_t line, const char *column) {
    const char *start = next_line(csv);
    for (uint32_t i = 0; i < line; i++) {
        start = next_line(start);
    }
    const char *name = NULL;
    for (uint32_t i = 0; *start && (name = field_of(csv, i)) != NULL; i++) {
        const char *field = strcmp(name, column) == 0 ? field_of(start, i) : NULL;
        if (field) {
            return field;
        }
    }
    cr_assert_fail("no column '%s' in line %u of:\n%.3000s", column, line, csv);
    return "";
}

uint64_t test_csv_number(const char *csv, uint32_t line, const char *column) {
    const char *field = test_csv_field(csv, line, column);
    char *end = NULL;
    uint64_t value = strtoull(field, &end, 0);
    cr_assert(end != field && *end == '\0', "column '%s' holds '%s'", column, field);
    return value;
}
