#include "tools/cli/options.h"

#include "sim/base/text.h"
#include "sim/io/number.h"

#include <stdio.h>
#include <string.h>

bool cli_takes_path(const cli_option *option) {
    const char *value = option->value ? option->value : "";
    return strstr(value, "FILE") || strcmp(value, "LIB") == 0 || strcmp(value, "DIR") == 0 ||
           strcmp(value, "SOURCE") == 0 || strcmp(value, "SPEC") == 0;
}

bool cli_parse_flag(ts_arena *arena, const cli_option *option, const char *text, void *field,
                    ts_error *error) {
    (void)arena, (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool cli_parse_text(ts_arena *arena, const cli_option *option, const char *text, void *field,
                    ts_error *error) {
    (void)arena, (void)option, (void)error;
    *(const char **)field = text;
    return true;
}

bool cli_parse_texts(ts_arena *arena, const cli_option *option, const char *text, void *field,
                     ts_error *error) {
    (void)option, (void)error;
    cli_texts *texts = field;
    *TS_PUSH(arena, texts) = text;
    return true;
}

bool cli_parse_u64(ts_arena *arena, const cli_option *option, const char *text, void *field,
                   ts_error *error) {
    (void)arena;
    return ts_parse_whole(ts_bytes_of(text), false, option->least, option->most, field, error);
}

bool cli_parse_u32(ts_arena *arena, const cli_option *option, const char *text, void *field,
                   ts_error *error) {
    uint64_t value = 0;
    if (!cli_parse_u64(arena, option, text, &value, error)) {
        return false;
    }
    *(uint32_t *)field = (uint32_t)value;
    return true;
}

bool cli_parse_real(ts_arena *arena, const cli_option *option, const char *text, void *field,
                    ts_error *error) {
    (void)arena, (void)option;
    double *value = field;
    if (!ts_parse_real(ts_bytes_of(text), false, value, error)) {
        return false;
    }
    return *value >= 0 || TS_FAIL(error, "%s is negative", text);
}

bool cli_parse_choice(ts_arena *arena, const cli_option *option, const char *text, void *field,
                      ts_error *error) {
    (void)arena;
    return cli_choose(option->names, text, field, error);
}

bool cli_parse_selection(ts_arena *arena, const cli_option *option, const char *text, void *field,
                         ts_error *error) {
    (void)option;
    return ts_selection_parse(arena, field, text, error);
}

bool cli_choose(cli_names *names, const char *text, uint32_t *index, ts_error *error) {
    ts_nearest nearest = {.typed = text};
    char all[512] = "";
    for (uint32_t i = 0; names(i); i++) {
        if (strcmp(names(i), text) == 0) {
            *index = i;
            return true;
        }
        ts_nearest_offer(&nearest, names(i));
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", names(i));
    }
    if (nearest.best) {
        return TS_FAIL(error, "'%.64s' is unknown; did you mean '%s'?", text, nearest.best);
    }
    return TS_FAIL(error, "'%.64s' is not one of %s", text, all);
}
