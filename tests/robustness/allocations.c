// Each command is run once for each of its allocations, with that one failing. It must then say
// that memory ran out, and leave the older file alone. Only our arenas fail, not other libraries'
// malloc.
#include "tests/robustness/failing_arena.h"
#include "tests/support/command.h"
#include "tools/cli/run.h"
#include "tools/cli/table.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(allocations, .timeout = 600);

enum {
    MOST_WORDS = 24,
    RUN_SECONDS = 60,
    NOTHING_FAILED = 100, // added to the exit status of a run that had fewer allocations
};

// A sanitizer makes each run many times slower, so there only some are tried.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const long stride = 37;
#else
static const long stride = 1;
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
    test_write("m.csv", "0,8\n4,0\n");
    test_write("suite.csv", "name,capture,max_cycles\na,c.csv,999\nb,m.csv,999\n");
    ASSERT_EXIT(0,
                test_shell("tilesim schedule c.csv -o r.json && tilesim sample c.csv -o s.csv && "
                           "tilesim convert c.csv -o c.json.gz"));
    cr_assert_eq(chdir(test_scratch("")), 0);
}

// `output` is a file that the command replaces, or NULL.
static void fail_each(const char *line, int usual_status, const char *output) {
    write_inputs();
    long allocation = 0;
    for (int status = 0; status < NOTHING_FAILED; allocation += stride) {
        if (output && !file_has(output, "older")) {
            test_write(output, "older");
        }
        status = run_failing(line, allocation);
        bool refused = status == CLI_EXIT_BAD_INPUT && file_has("log", "out of memory") &&
                       (!output || file_has(output, "older"));
        // A suite or a sweep fails the one case, and goes on.
        bool failed = status == CLI_EXIT_FAILED && file_has("log", "out of memory");
        if (!refused && !failed && status != NOTHING_FAILED + usual_status) {
            cr_assert_fail("%s: when allocation %ld fails, the status is %d:\n%s", line, allocation,
                           status, test_read("log"));
        }
    }
    cr_log_warn("%s %ld", line, allocation);
    cr_assert_gt(allocation, stride);
}

#define FAIL_EACH(name, line, status, output) \
    Test(allocations, name) {                 \
        fail_each(line, status, output);      \
    }

FAIL_EACH(replay, "replay c.json.gz --rows r.json --samples s.csv --threads 1", 0, NULL)
FAIL_EACH(replay_in_threads, "replay c.csv --threads 3", 0, NULL)
FAIL_EACH(suite, "replay --suite suite.csv --threads 2", 0, NULL)
FAIL_EACH(schedule, "schedule m.csv -o out.json --threads 1", 0, "out.json")
FAIL_EACH(advise, "advise m.csv --threads 1", 0, NULL)
FAIL_EACH(plan, "plan m.csv --effort 1 --threads 1", 0, NULL)
FAIL_EACH(render, "render m.csv -o out.json", 0, "out.json")
FAIL_EACH(sample, "sample c.csv -o out.csv --threads 1", 0, "out.csv")
FAIL_EACH(inspect, "inspect m.csv --threads 1", 0, NULL)
FAIL_EACH(diff, "diff c.csv m.csv --threads 1", 1, NULL)
FAIL_EACH(disasm, "disasm r.json", 0, NULL)
FAIL_EACH(convert, "convert c.json.gz --tile 0 -o out.csv", 0, "out.csv")
FAIL_EACH(gen, "gen all-to-all --tiles 4 -o out.json", 0, "out.json")
FAIL_EACH(machine, "machine tdm-mesh:2x2 -o out.json", 0, "out.json")
