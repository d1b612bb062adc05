// Each command is run once for each of its allocations, with that one failing. It must then say
// that memory ran out, and leave the older file alone. Only our arenas fail, not other libraries'
// malloc.
#include "tests/robustness/failing_arena.h"
#include "tests/support/command.h"
#include "tools/cli/run.h"
#include "tools/cli/table.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(allocations, .timeout = 600);

#define COUNT_LABEL "allocations: "

enum {
    MOST_WORDS = 24,
    RUN_SECONDS = 60,
    NOTHING_FAILED = 100, // added to the exit status of a run that had fewer allocations
};

// A sanitizer makes each run many times slower, so under one only so many allocations fail, spread
// evenly.
#ifdef TEST_SANITIZED
static const long most_tries = 50;
#else
static const long most_tries = LONG_MAX;
#endif

static int run_command(const char *line) {
    char *words[MOST_WORDS] = {"tilesim"};
    int count = 1;
    for (char *word = strtok(ts_format(test_arena(), "%s", line), " "); word;
         word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    const cli_command *const *command = cli_commands;
    while (count > 1 && *command && strcmp((*command)->name, words[1]) != 0) {
        command++;
    }
    return *command ? cli_run(*command, "tilesim", count, words, 2) : CLI_EXIT_BAD_INPUT;
}

// Forking without exec saves loading the libraries thousands of times.
static int run_failing(const char *line, long allocation) {
    fflush(NULL);
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        int log = open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        alarm(RUN_SECONDS);
        allocation_count = -1; // run_command itself makes the first
        failing_allocation = allocation;
        int status = run_command(line);
        dprintf(STDERR_FILENO, "\n%s%ld\n", COUNT_LABEL, (long)allocation_count);
        _exit(status + (allocation_count <= allocation ? NOTHING_FAILED : 0));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static bool file_has(const char *name, const char *part) {
    static char text[1 << 16];
    FILE *file = fopen(name, "r");
    size_t size = file ? fread(text, 1, sizeof text - 1, file) : 0;
    text[size] = '\0';
    return file && fclose(file) == 0 && strstr(text, part);
}

static void write_inputs(void) {
    test_write("c.csv", "phase,source,source_address,words,tile,address\n"
                        "0,0,0x50000 0x60000,4,2,0x70000\n1,1,0x60000,4,3,0x70000\n");
    test_write("one.csv", "src,dst,words\n0,1,1\n");
    test_write("far.csv", "src,dst,words\n0,2,1\n");
    test_write("m.csv", "0,8\n4,0\n");
    test_write("suite.csv", "name,capture,max_cycles\na,c.csv,999\nb,m.csv,999\n");
    ASSERT_EXIT(0,
                test_shell("tilesim schedule c.csv -o r.json && tilesim sample c.csv -o s.csv && "
                           "tilesim convert c.csv -o c.json.gz"));
    cr_assert_eq(chdir(test_scratch("")), 0);
}

typedef struct {
    const char *line;
    const char *output; // a file that the command replaces, or NULL
    const char *before; // a script to run before each try, or NULL
    int status;         // when nothing fails
} command_case;

static int try_once(const command_case *command, long allocation) {
    if (command->before) {
        ASSERT_EXIT(0, test_shell("%s", command->before));
    }
    if (command->output && !file_has(command->output, "older")) {
        test_write(command->output, "older");
    }
    return run_failing(command->line, allocation);
}

static void fail_each(command_case command) {
    write_inputs();
    int status = try_once(&command, LONG_MAX);
    cr_assert_eq(status, NOTHING_FAILED + command.status, "%s", test_read("log"));
    long count = strtol(strstr(test_read("log"), COUNT_LABEL) + strlen(COUNT_LABEL), NULL, 10);
    cr_assert_gt(count, 0);
    long stride = 1 + count / most_tries;
    for (long allocation = 0; allocation < count; allocation += stride) {
        status = try_once(&command, allocation);
        bool refused =
            status == CLI_EXIT_BAD_INPUT && (!command.output || file_has(command.output, "older"));
        // A suite or a sweep may fail the one case, and go on.
        bool reported = (refused || status == CLI_EXIT_FAILED) && file_has("log", "out of memory");
        // With threads, a run may have fewer allocations than the first had.
        if (!reported && status != NOTHING_FAILED + command.status) {
            cr_assert_fail("%s: when allocation %ld fails, the status is %d:\n%s", command.line,
                           allocation, status, test_read("log"));
        }
    }
}

#define FAIL_EACH(name, ...)                            \
    Test(allocations, name) {                           \
        fail_each((command_case){.line = __VA_ARGS__}); \
    }

#define SWEEP "frontier one.csv --policy combined --threads 1 -o "

// clang-format off
FAIL_EACH(replay, "replay c.json.gz --rows r.json --samples s.csv --threads 1")
FAIL_EACH(replay_in_threads, "replay c.csv --threads 3")
FAIL_EACH(replay_tdm, "replay one.csv --machine tdm-mesh:2x1 --threads 1")
FAIL_EACH(replay_packets, "replay one.csv --machine packet-mesh:2x1 --threads 1")
FAIL_EACH(replay_chips, "replay far.csv --machine ipu21,chips=2,tiles_per_chip=2 --threads 1")
FAIL_EACH(suite, "replay --suite suite.csv --threads 2")
FAIL_EACH(schedule, "schedule m.csv -o out.json --threads 1", "out.json")
FAIL_EACH(render, "render m.csv -o out.json", "out.json")
FAIL_EACH(sample, "sample c.csv -o out.csv --threads 1", "out.csv")
FAIL_EACH(inspect, "inspect m.csv --threads 1")
FAIL_EACH(diff, "diff c.csv m.csv --threads 1", .status = 1)
FAIL_EACH(disasm, "disasm r.json")
FAIL_EACH(convert, "convert c.json.gz --tile 0 -o out.csv", "out.csv")
FAIL_EACH(gen, "gen all-to-all --tiles 4 -o out.json", "out.json")
FAIL_EACH(machine, "machine tdm-mesh:2x2 -o out.json", "out.json")
FAIL_EACH(curve, "curve --machine packet-mesh:2x1 --pattern uniform --rates 0.1 --warmup 10 "
                 "--cycles 50 --threads 1")
FAIL_EACH(advise, "advise one.csv --threads 1")
FAIL_EACH(plan, "plan one.csv --effort 1 --threads 1")
FAIL_EACH(picture, "render one.csv --size 400x300 -o out.png", "out.png")
FAIL_EACH(view, "view one.csv --size 600x400 --screenshot out.png", "out.png")
FAIL_EACH(frontier, SWEEP "sweep", .before = "rm -rf sweep")
FAIL_EACH(report, "report sweep -o merged --threads 1",
          .before = "rm -rf merged; test -d sweep || tilesim " SWEEP "sweep")
// clang-format on
