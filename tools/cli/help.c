#include "tools/cli/help.h"

#include "tools/cli/table.h"

#include <string.h>

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 25,
};

const char cli_overview[] =
    "Simulates the exchange between the tiles of an array, cycle by cycle: on the IPU21, on meshes "
    "with slot tables, on packet networks, and on several chips. It checks that a schedule "
    "delivers every word, makes schedules of its own, and says where the time goes and what to "
    "change.";

const char cli_conventions[] =
    "Inputs may be gzip or zstd, or - for standard input. Outputs are compressed when they are "
    "named .gz or .zst, and are written whole or not at all. Numbers may be 0x hex. The exit "
    "status is 1 after a failed check, 2 after bad usage or input, and otherwise 0.";

// Prints text and a newline from column `indent`, where the cursor already is.
static void print_wrapped(FILE *file, const char *text, int indent) {
    int column = indent;
    while (*text) {
        int spaces = (int)strspn(text, " ");
        int length = spaces + (int)strcspn(text + spaces, " \n");
        if (*text == '\n' || (column > indent && column + length > PAGE_WIDTH)) {
            fprintf(file, "\n%*s", indent, "");
            column = indent;
            text += *text == '\n' ? 1 : spaces;
            continue;
        }
        fprintf(file, "%.*s", length, text);
        column += length;
        text += length;
    }
    fputc('\n', file);
}

void cli_print_overview(FILE *file) {
    fputs("Usage: tilesim COMMAND [options]\n\n", file);
    print_wrapped(file, cli_overview, 0);
    fputs("\nCommands:\n", file);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        int indent = fprintf(file, "  %-10s", (*command)->name);
        print_wrapped(file, (*command)->summary, indent);
    }
    fputs("\nExample:\n"
          "  tilesim gen all-to-all --tiles 64 -o capture.json\n"
          "  tilesim replay capture.json\n\n",
          file);
    print_wrapped(file, cli_conventions, 0);
    fputs("\n'tilesim COMMAND --help' describes a command, and 'tilesim --version' gives the\n"
          "version.\n",
          file);
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, --%s", option->letter, option->name)
                                : printf("  --%s", option->name);
    if (option->value) {
        column += printf(" %s", option->value);
    }
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(stdout, option->help, HELP_COLUMN);
}

static void print_examples(const char *examples) {
    puts("\nExamples:");
    while (*examples) {
        int length = (int)strcspn(examples, "\n");
        printf("  %.*s\n", length, examples);
        examples += length + (examples[length] == '\n');
    }
}

void cli_print_help(ts_arena *arena, const char *invocation, const cli_command *command) {
    printf("Usage: %s %s [options]\n\n", invocation, command->usage);
    print_wrapped(stdout, command->description, 0);
    cli_entries entries = cli_entries_of(arena, command);
    for (uint32_t i = 0; i < entries.count; i++) {
        if (i == 0 || strcmp(entries.items[i].title, entries.items[i - 1].title) != 0) {
            printf("\n%s:\n", entries.items[i].title);
        }
        print_option(entries.items[i].option);
    }
    print_examples(command->examples);
}
