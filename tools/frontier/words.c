#include "tools/frontier/words.h"

#include "sim/base/string_builder.h"
#include "viz/draw/text.h"

#include <string.h>

// Puts a backslash before each of `escaped`, and writes the bytes that are not printable as \xNN.
static const char *spelled_out(ts_arena *arena, const char *text, const char *escaped) {
    ts_string_builder spelled = {.arena = arena};
    while (*text) {
        size_t length = ts_printable_length(text);
        if (length == 0) {
            ts_append(&spelled, "\\x%02x", (unsigned char)*text++);
        } else {
            ts_append(&spelled, "%s%.*s", strchr(escaped, *text) ? "\\" : "", (int)length, text);
            text += length;
        }
    }
    return ts_built(&spelled);
}

const char *frontier_name(ts_arena *arena, const char *text) {
    const char *name = spelled_out(arena, text, "");
    size_t length = strlen(name);
    bool bare = length > 0 && name[0] != ' ' && name[length - 1] != ' ';
    return bare ? name : ts_format(arena, "\"%s\"", name);
}

const char *frontier_quote(ts_arena *arena, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:=@_";
    if (*text && text[strspn(text, plain)] == '\0') {
        return text;
    }
    if (strcmp(spelled_out(arena, text, ""), text) != 0) {
        return ts_format(arena, "$'%s'", spelled_out(arena, text, "'\\"));
    }
    ts_string_builder quoted = {.arena = arena};
    for (; *text; text++) {
        ts_append(&quoted, "%c%s", *text, *text == '\'' ? "\\''" : "");
    }
    return ts_format(arena, "'%s'", ts_built(&quoted));
}

const char *frontier_command_line(const cli_context *cli) {
    ts_string_builder line = {.arena = cli->arena};
    ts_append(&line, "tilesim");
    for (int i = 1; i < cli->argc; i++) {
        ts_append(&line, " %s", frontier_quote(cli->arena, cli->argv[i]));
    }
    return ts_built(&line);
}

const char *frontier_join(ts_arena *arena, const char *list, const char *separator,
                          const char *item) {
    return ts_format(arena, "%s%s%s", list, *list && *item ? separator : "", item);
}
