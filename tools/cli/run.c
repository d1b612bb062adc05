#include "tools/cli/run.h"

#include "sim/base/pipeline.h"
#include "tools/cli/heap.h"
#include "tools/cli/help.h"
#include "tools/cli/machine.h"
#include "tools/cli/parse.h"
#include "tools/cli/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    cli_context cli;
    const cli_command *command;
    const char *invocation;
    int first;
    bool bad_usage;
    ts_listener listener;
} call;

// If a standard stream is closed, the next file to be opened gets its number, and with it all that
// is printed. So its place is held by /dev/null. Standard input and output get it the wrong way
// round, so that using them is still an error.
static bool hold_standard_streams(void) {
    static const int modes[] = {O_WRONLY, O_RDONLY, O_WRONLY};
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", modes[stream]) != stream) {
            return false;
        }
    }
    return true;
}

static bool parse_and_run(void *context, ts_error *error) {
    call *state = context;
    cli_context *cli = &state->cli;
    const cli_command *command = state->command;
    if (cli_asks_for_help(cli, state->first)) {
        cli_print_help(cli->arena, state->invocation, command);
        return true;
    }
    void *settings = ts_alloc(cli->arena, 1, command->settings_size);
    if (command->defaults) {
        memcpy(settings, command->defaults, command->settings_size);
    }
    state->bad_usage = !cli_parse(cli, command, state->first, settings, error);
    state->listener = cli_listener(cli->strict);
    ts_arena_listen(cli->arena, &state->listener);
    if (!state->bad_usage && cli_given(cli, "scale-bytes") && cli->read.scale_bytes == 0) {
        return TS_FAIL(error, "--scale-bytes: it must be more than 0");
    }
    return !state->bad_usage && cli_choose_machine(cli, error) &&
           command->run(cli, settings, error);
}

int cli_run(const cli_command *command, const char *invocation, int argc, char **argv, int first) {
    if (!hold_standard_streams()) {
        cli_note("a standard stream is closed, and /dev/null cannot take its place");
        return CLI_EXIT_BAD_INPUT;
    }
    cli_tune_heap();
    // A file that outgrows its limit is then a write error like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    call state = {
        .cli = {.arena = ts_arena_new(), .argc = argc, .argv = argv, .threads = ts_core_count()},
        .command = command,
        .invocation = invocation,
        .first = first,
    };
    ts_machine_ipu21(&state.cli.machine);
    ts_error error = {"out of memory"};
    bool ran = state.cli.arena && ts_arena_guard(state.cli.arena, parse_and_run, &state, &error);
    cli_progress_clear();
    ts_arena_free(state.cli.arena);
    if (ran) {
        return cli_finish(state.cli.failed ? CLI_EXIT_FAILED : CLI_EXIT_PASSED);
    }
    cli_note("%s", error.message);
    if (state.bad_usage) {
        fprintf(stderr, "Usage: %s %s [options]\nSee '%s --help'.\n", invocation, command->usage,
                invocation);
    }
    return CLI_EXIT_BAD_INPUT;
}

int cli_finish(int status) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return status;
    }
    cli_note("standard output: %s", errno ? strerror(errno) : "it could not be written");
    return CLI_EXIT_BAD_INPUT;
}
