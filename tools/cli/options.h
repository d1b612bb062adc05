// Options as tables. One table drives the parser, --help, the man page and bash completion.
//
//     typedef struct { const char *output; uint32_t count; } settings;
//     static const cli_option options[] = {
//         {"output", 'o', "FILE", CLI_TEXT(settings, output), .help = "...", .required = true},
//         {"count", 0, "N", CLI_U32(settings, count, 1, 100), .help = "... (default 8)"},
//         {0},
//     };
#ifndef TOOLS_CLI_OPTIONS_H
#define TOOLS_CLI_OPTIONS_H

#include "sim/io/selection.h"

typedef struct cli_option cli_option;

// Stores an option's text (NULL for a flag) in its field. The error gives only the cause.
typedef bool cli_parser(ts_arena *arena, const cli_option *option, const char *text, void *field,
                        ts_error *error);

// A list of names for suggestions and completion: the name at an index, or NULL after the last.
typedef const char *cli_names(uint32_t index);

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the first three in order
struct cli_option {
    const char *name;  // without its dashes
    char letter;       // or 0
    const char *value; // "N", or NULL for a flag. FILE, LIB and DIR complete as paths.
    cli_parser *parse;
    size_t offset; // of the field
    uint64_t least, most;
    cli_names *names;
    const char *help; // starts in lower case, and has no full stop
    bool required;
    bool repeatable;  // other options with a value are refused the second time
    bool takes_pairs; // key=value words that follow are joined to the value with commas
};

typedef TS_VECTOR(const char *) cli_texts;

cli_parser cli_parse_flag, cli_parse_text, cli_parse_texts, cli_parse_u32, cli_parse_u64,
    cli_parse_real, cli_parse_choice, cli_parse_selection;

// For a parser of one's own.
#define CLI_FIELD(type, field, parser) .parse = (parser), .offset = offsetof(type, field)

// The field is a bool, a const char *, cli_texts, uint32_t, uint64_t, a double that is not
// negative, an enum or uint32_t that gets a name's index, or a ts_selection.
#define CLI_FLAG(type, field) CLI_FIELD(type, field, cli_parse_flag)
#define CLI_TEXT(type, field) CLI_FIELD(type, field, cli_parse_text)
#define CLI_TEXTS(type, field) CLI_FIELD(type, field, cli_parse_texts), .repeatable = true
#define CLI_U32(type, field, min, max) \
    CLI_FIELD(type, field, cli_parse_u32), .least = (min), .most = (max)
#define CLI_U64(type, field, min, max) \
    CLI_FIELD(type, field, cli_parse_u64), .least = (min), .most = (max)
#define CLI_REAL(type, field) CLI_FIELD(type, field, cli_parse_real)
#define CLI_CHOICE(type, field, list) CLI_FIELD(type, field, cli_parse_choice), .names = (list)
#define CLI_SELECTION(type, field) CLI_FIELD(type, field, cli_parse_selection), .repeatable = true

// Whether its value may be a path.
bool cli_takes_path(const cli_option *option);

// Finds a name's index. The error suggests the nearest name, or lists them all.
bool cli_choose(cli_names *names, const char *text, uint32_t *index, ts_error *error);

// Options under one heading, whose fields lie in a struct at `offset` in the command's settings.
typedef struct {
    const char *title;
    const cli_option *options; // ends with {0}
    size_t offset;
} cli_group;

#endif
