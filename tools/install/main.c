#include "tools/cli/run.h"
#include "tools/install/reference.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    bool man = argc == 2 && strcmp(argv[1], "man") == 0;
    bool bash = argc == 2 && strcmp(argv[1], "bash") == 0;
    ts_arena *arena = man || bash ? ts_arena_new() : NULL;
    if (!arena) {
        fputs("Usage: reference man|bash\n", stderr);
        return CLI_EXIT_BAD_INPUT;
    }
    (man ? print_man_page : print_completion)(arena);
    ts_arena_free(arena);
    return cli_finish(CLI_EXIT_PASSED);
}
