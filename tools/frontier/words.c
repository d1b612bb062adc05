#include "tools/frontier/words.h"

#include "viz/draw/text.h"

#include <string.h>

typedef TS_VECTOR(char) text_buffer;

static void append(ts_arena *arena, text_buffer *buffer, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *TS_PUSH(arena, buffer) = bytes[i];
    }
}

// Puts a backslash before each of `escaped`, and writes the bytes that are not printable as \xNN.
static const char *spelled_out(ts_arena *arena, const char *text, const char *escaped) {
    text_buffer spelled = {0};
    while (*text) {
        size_t length = ts_printable_length(text);
        if (length == 0) {
            append(arena, &spelled, ts_format(arena, "\\x%02x", (unsigned char)*text++), 4);
            continue;
        }
        append(arena, &spelled, "\\", strchr(escaped, *text) != NULL);
        append(arena, &spelled, text, length);
        text += length;
    }
    append(arena, &spelled, "", 1);
    return spelled.items;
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
    text_buffer quoted = {0};
    for (; *text; text++) {
        append(arena, &quoted, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    }
    append(arena, &quoted, "", 1);
    return ts_format(arena, "'%s'", quoted.items);
}

const char *frontier_command_line(const cli_context *cli) {
    text_buffer line = {0};
    append(cli->arena, &line, "tilesim", strlen("tilesim"));
    for (int i = 1; i < cli->argc; i++) {
        const char *word = frontier_quote(cli->arena, cli->argv[i]);
        append(cli->arena, &line, " ", 1);
        append(cli->arena, &line, word, strlen(word));
    }
    append(cli->arena, &line, "", 1);
    return line.items;
}

const char *frontier_join(ts_arena *arena, const char *list, const char *separator,
                          const char *item) {
    return ts_format(arena, "%s%s%s", list, *list && *item ? separator : "", item);
}
