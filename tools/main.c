// The tilesim command.
#include "tools/cli/help.h"
#include "tools/cli/run.h"
#include "tools/cli/table.h"

#include <string.h>

static const char *command_names(uint32_t index) {
    return cli_commands[index] ? cli_commands[index]->name : NULL;
}

static bool is_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(int argc, char **argv) {
    uint32_t index = 0;
    ts_error error;
    if (!cli_choose(command_names, argv[1], &index, &error)) {
        cli_note("the command %s\nSee 'tilesim --help'.", error.message);
        return CLI_EXIT_BAD_INPUT;
    }
    char invocation[64];
    snprintf(invocation, sizeof invocation, "tilesim %s", cli_commands[index]->name);
    return cli_run(cli_commands[index], invocation, argc, argv, 2);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        return CLI_EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("tilesim " TS_VERSION);
        return cli_finish(CLI_EXIT_PASSED);
    }
    if (!is_help(argv[1])) {
        return run_command(argc, argv);
    }
    if (argc > 2 && !is_help(argv[2])) {
        return run_command(3, (char *[]){argv[0], argv[2], "--help", NULL});
    }
    cli_print_overview(stdout);
    return cli_finish(CLI_EXIT_PASSED);
}
