#include "tools/install/reference.h"

#include "tools/cli/help.h"
#include "tools/cli/table.h"

#include <stdio.h>

// Prints text as roff, and ends the line. `newline` stands for a single line break in it.
static void print_escaped(const char *text, const char *newline) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (text[0] == '\n' && text[1] == '\n') {
            fputs("\n.PP\n\\&", stdout);
            text++;
        } else if (*text == '\n') {
            printf("%s\\&", newline);
        } else if (*text == '-') {
            fputs("\\-", stdout);
        } else if (*text == '\\') {
            fputs("\\e", stdout);
        } else if (*text == '\'') {
            fputs("\\(aq", stdout);
        } else {
            putchar(*text);
        }
    }
    putchar('\n');
}

static void print_text(const char *text) {
    print_escaped(text, "\n.br\n");
}

static const char *spelling(ts_arena *arena, const cli_option *option) {
    const char *letter = option->letter ? ts_format(arena, "-%c, ", option->letter) : "";
    return ts_format(arena, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
                     option->value ? option->value : "");
}

static void print_option(ts_arena *arena, const cli_option *option) {
    fputs(".TP\n.B\n", stdout);
    print_text(spelling(arena, option));
    print_text(option->help);
}

static void print_command(ts_arena *arena, const cli_command *command) {
    fputs(".SS\n", stdout);
    print_text(ts_format(arena, "tilesim %s %s", command->name, command->usage));
    print_text(command->description);
    const char *shared = NULL;
    cli_entries entries = cli_entries_of(arena, command);
    for (const cli_entry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (entry->shared) {
            shared = ts_format(arena, "%s --%s",
                               shared ? shared : "Shared options:", entry->option->name);
        } else {
            print_option(arena, entry->option);
        }
    }
    if (shared) {
        puts(".PP");
        print_text(shared);
    }
    puts(".PP\n.RS 4\n.EX");
    print_escaped(command->examples, "\n");
    puts(".EE\n.RE");
}

void print_man_page(ts_arena *arena) {
    puts(".TH TILESIM 1 \"\" \"tilesim " TS_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "tilesim \\- simulate, check and schedule the exchange of a tile array\n"
         ".SH SYNOPSIS");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf(".B tilesim %s\n", (*command)->name);
        print_text(ts_format(arena, "%s [options]", (*command)->usage));
        puts(".br");
    }
    puts(".BR \"tilesim \\-\\-help\" \" | \" \\-\\-version\n.SH DESCRIPTION");
    print_text(cli_overview);
    puts(".PP");
    print_text(cli_conventions);
    puts(".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        print_command(arena, *command);
    }
    puts(".SH SHARED OPTIONS");
    cli_entries shared = cli_entries_of(arena, &(cli_command){.shared = UINT32_MAX});
    for (uint32_t i = 0; i < shared.count; i++) {
        print_option(arena, shared.items[i].option);
    }
    puts(".SH SEE ALSO\n"
         "The manual, in the docs folder of the sources, describes the machine, its rules and the "
         "file formats.");
}
