#include "tools/cli/parse.h"

#include "sim/base/text.h"
#include "tools/cli/table.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    cli_context *cli;
    cli_entries entries;
    void *settings;
    int next; // in argv
} parser;

bool cli_given(const cli_context *cli, const char *name) {
    for (uint32_t i = 0; i < cli->given.count; i++) {
        if (strcmp(cli->given.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

bool cli_asks_for_help(const cli_context *cli, int first) {
    for (int i = first; i < cli->argc && strcmp(cli->argv[i], "--") != 0; i++) {
        if (strcmp(cli->argv[i], "--help") == 0 || strcmp(cli->argv[i], "-h") == 0) {
            return true;
        }
    }
    return false;
}

static const char *peek(const parser *state) {
    return state->next < state->cli->argc ? state->cli->argv[state->next] : NULL;
}

// Finds the option in "--name", "--name=value", "-x" or "-xvalue", and the value if it is there.
static bool find_option(const parser *state, const char *word, const cli_entry **found,
                        const char **value, ts_error *error) {
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    size_t length = strcspn(start, "=");
    const char *name = ts_format(state->cli->arena, "%.*s", (int)length, start);
    ts_nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < state->entries.count; i++) {
        const cli_option *option = state->entries.items[i].option;
        *found = &state->entries.items[i];
        if (is_long && strcmp(option->name, name) == 0) {
            *value = start[length] == '=' ? start + length + 1 : NULL;
            return true;
        }
        if (!is_long && option->letter == start[0]) {
            *value = start[1] ? start + 1 : NULL;
            return true;
        }
        ts_nearest_offer(&nearest, option->name);
    }
    ts_nearest_offer(&nearest, "help");
    const char *dashes = is_long ? "--" : "-";
    if (nearest.best) {
        return TS_FAIL(error, "unknown option '%s%.64s'; did you mean '--%s'?", dashes, name,
                       nearest.best);
    }
    return TS_FAIL(error, "unknown option '%s%.64s'", dashes, name);
}

static bool is_pair(const char *word) {
    size_t key = strcspn(word, "=/");
    return isalpha((unsigned char)word[0]) && word[key] == '=' && access(word, F_OK) != 0;
}

static bool take_value(parser *state, const cli_option *option, const char **value,
                       ts_error *error) {
    if (!option->value) {
        return !*value || TS_FAIL(error, "--%s takes no value", option->name);
    }
    if (!option->repeatable && cli_given(state->cli, option->name)) {
        return TS_FAIL(error, "--%s is given twice", option->name);
    }
    if (!*value && peek(state) && strncmp(peek(state), "--", 2) != 0) {
        *value = state->cli->argv[state->next++];
    }
    if (!*value || !**value) {
        return TS_FAIL(error, "--%s needs a value: --%s %s", option->name, option->name,
                       option->value);
    }
    while (option->takes_pairs && peek(state) && is_pair(peek(state))) {
        *value = ts_format(state->cli->arena, "%s,%s", *value, state->cli->argv[state->next++]);
    }
    return true;
}

static bool parse_option(parser *state, const char *word, ts_error *error) {
    cli_context *cli = state->cli;
    const cli_entry *entry = NULL;
    const char *value = NULL;
    if (!find_option(state, word, &entry, &value, error) ||
        !take_value(state, entry->option, &value, error)) {
        return false;
    }
    const cli_option *option = entry->option;
    char *fields = entry->shared ? (char *)cli : (char *)state->settings + entry->offset;
    *TS_PUSH(cli->arena, &cli->given) = option->name;
    if (cli_takes_path(option)) {
        *TS_PUSH(cli->arena, &cli->paths) = value;
    }
    return option->parse(cli->arena, option, value, fields + option->offset, error) ||
           TS_FAIL_AT(error, "--%s", option->name);
}

static bool check_complete(const parser *state, const cli_command *command, ts_error *error) {
    const cli_texts *operands = &state->cli->operands;
    if (operands->count < command->least_operands) {
        return TS_FAIL(error, "%.*s is missing", (int)strcspn(command->usage, " ."),
                       command->usage);
    }
    if (operands->count > command->most_operands) {
        return TS_FAIL(error, "unexpected argument '%.200s'",
                       operands->items[command->most_operands]);
    }
    for (uint32_t i = 0; i < state->entries.count; i++) {
        const cli_option *option = state->entries.items[i].option;
        if (!option->required || cli_given(state->cli, option->name)) {
            continue;
        }
        return option->letter ? TS_FAIL(error, "-%c %s is missing", option->letter, option->value)
                              : TS_FAIL(error, "--%s %s is missing", option->name, option->value);
    }
    return true;
}

bool cli_parse(cli_context *cli, const cli_command *command, int first, void *settings,
               ts_error *error) {
    parser state = {cli, cli_entries_of(cli->arena, command), settings, first};
    bool only_operands = false;
    while (state.next < cli->argc) {
        const char *word = cli->argv[state.next++];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            *TS_PUSH(cli->arena, &cli->operands) = word;
            *TS_PUSH(cli->arena, &cli->paths) = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(&state, word, error)) {
            return false;
        }
    }
    return check_complete(&state, command, error);
}
