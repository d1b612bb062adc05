#include "tools/install/reference.h"

#include "tools/cli/table.h"

#include <stdio.h>

static void print_names(cli_names *names) {
    fputs("words='", stdout);
    for (uint32_t i = 0; names(i); i++) {
        printf("%s%s", i ? " " : "", names(i));
    }
    fputs("'", stdout);
}

static void print_value_case(const cli_option *option) {
    printf("        --%s", option->name);
    if (option->letter) {
        printf(" | -%c", option->letter);
    }
    fputs(") ", stdout);
    if (option->names) {
        print_names(option->names);
        putchar(' ');
    }
    printf("paths=%s ;;\n", cli_takes_path(option) ? "yes" : "no");
}

static void print_command(ts_arena *arena, const cli_command *command) {
    cli_entries entries = cli_entries_of(arena, command);
    printf("    %s)\n        case $previous in\n", command->name);
    for (uint32_t i = 0; i < entries.count; i++) {
        if (entries.items[i].option->value) {
            print_value_case(entries.items[i].option);
        }
    }
    fputs("        *) options='", stdout);
    for (uint32_t i = 0; i < entries.count; i++) {
        printf("--%s ", entries.items[i].option->name);
    }
    fputs("--help' ", stdout);
    if (command->operand_names) {
        print_names(command->operand_names);
        putchar(' ');
    }
    printf("paths=%s ;;\n        esac\n        ;;\n", command->operand_names ? "no" : "yes");
}

void print_completion(ts_arena *arena) {
    fputs("# shellcheck shell=bash\n"
          "# Bash completion for tilesim, generated from its option tables.\n"
          "_tilesim() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local command=${COMP_WORDS[1]} words='' options='' paths=no\n"
          "    # Bash makes a word of the = in --name=value.\n"
          "    [[ $current != = ]] || current=''\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    ((COMP_CWORD > 1)) || command=help\n"
          "    case $command in\n"
          "    help) options='--help --version' words='",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("%s ", (*command)->name);
    }
    puts("help' ;;");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        print_command(arena, *command);
    }
    puts("    esac\n"
         "    [[ $current != -* ]] || words=$options paths=no\n"
         "    COMPREPLY=()\n"
         "    local found\n"
         "    while IFS= read -r found; do\n"
         "        COMPREPLY+=(\"$found\")\n"
         "    done < <(\n"
         "        compgen -W \"$words\" -- \"$current\"\n"
         "        [[ $paths == no ]] || compgen -f -- \"$current\"\n"
         "    )\n"
         "    [[ $paths == no ]] || compopt -o filenames 2>/dev/null || true\n"
         "}\n"
         "complete -F _tilesim tilesim");
}
