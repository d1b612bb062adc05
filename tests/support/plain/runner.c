// Runs each test in a process of its own, and prints its totals as Criterion does. With
// --filter=GLOB, it runs only those whose suite/name matches.
#include "tests/support/plain/criterion/criterion.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static plain_test *tests;

void plain_add(plain_test *test) {
    test->next = tests;
    tests = test;
}

void plain_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: a check failed. ", file, line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(1);
}

static bool passes(const plain_test *test) {
    pid_t child = fork();
    if (child == 0) {
        for (const plain_test *other = tests; other; other = other->next) {
            bool applies =
                other == test || (!other->name && strcmp(other->suite, test->suite) == 0);
            if (applies && other->timeout > 0) {
                alarm((unsigned)(10 * other->timeout));
            }
            if (applies && other->init) {
                other->init();
            }
        }
        test->run();
        exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
    static const char option[] = "--filter=";
    const char *filter = "*";
    for (int i = 1; i < argc; i++) {
        filter = strncmp(argv[i], option, strlen(option)) == 0 ? argv[i] + strlen(option) : filter;
    }
    int counts[2] = {0};
    for (const plain_test *test = tests; test; test = test->next) {
        char name[256];
        snprintf(name, sizeof name, "%s/%s", test->suite, test->name ? test->name : "");
        if (test->name && fnmatch(filter, name, 0) == 0) {
            bool passed = passes(test);
            counts[passed]++;
            fprintf(stderr, "[%s] %s\n", passed ? "PASS" : "FAIL", name);
        }
    }
    fprintf(stderr, "Tested: %d | Passing: %d | Failing: %d\n", counts[0] + counts[1], counts[1],
            counts[0]);
    return counts[0] > 0 || counts[1] == 0;
}
