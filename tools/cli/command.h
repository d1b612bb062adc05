// A subcommand. tools/commands/<name>.c defines `const cli_command cli_<name>`.
#ifndef TOOLS_CLI_COMMAND_H
#define TOOLS_CLI_COMMAND_H

#include "sim/capture/reader.h"
#include "tools/cli/options.h"

// The shared options that a command takes. Their values are in cli_context.
enum {
    CLI_PHASES = 1 << 0,   // --phase
    CLI_TILES = 1 << 1,    // --tiles
    CLI_MACHINE = 1 << 11, // --machine
    CLI_CAPTURE = CLI_PHASES | CLI_TILES | CLI_MACHINE,
    CLI_POLICY = 1 << 2, // --policy, --plugin, --rows, --relocate, --schedule and the like
    CLI_WIDTHS = 1 << 3,
    CLI_EFFORT = 1 << 4,
    CLI_SOURCE = CLI_POLICY | CLI_WIDTHS | CLI_EFFORT, // see tools/cli/source.h
    CLI_THREADS = 1 << 5,
    CLI_CSV = 1 << 6,
    CLI_STRICT = 1 << 7,
    CLI_CLOCK = 1 << 8,   // --clock-mhz
    CLI_BARRIER = 1 << 9, // --sync-cycles, --patch-cycles
    CLI_BUDGET = 1 << 10, // --budget
};

typedef struct {
    const char *policy, *plugin, *rows, *schedule;
    bool relocate, proven;
    uint32_t widths; // a ts_widths, if --widths was given
    uint32_t effort, max_row_bytes;
} cli_source_options;

typedef struct {
    ts_arena *arena; // guarded, and freed when the command returns
    int argc;        // the whole command line
    char **argv;
    cli_texts operands;
    cli_texts given; // the names of the options that were given
    cli_texts paths; // the operands, and the values of the options that may name a file

    const char *machine_spec;
    ts_machine machine; // with the clock, the barrier and the budget as the options set them
    ts_read_options read;
    cli_source_options source;
    uint32_t threads; // at least 1
    bool csv, strict;

    bool failed; // the command sets this for exit status 1
} cli_context;

typedef struct {
    const char *name;
    const char *usage;       // after the name: "CAPTURE -o FILE". "[options]" is added.
    const char *summary;     // "check a schedule"
    const char *description; // sentences, to be wrapped; \n starts a line, and \n\n a paragraph
    const char *examples;    // command lines, and comments that start with #, separated by \n
    uint32_t least_operands, most_operands;
    cli_names *operand_names; // for completion; NULL for paths

    uint32_t shared;
    const cli_option *options; // its own; may be NULL
    const cli_group *groups;   // more of its own, ending with {0}; may be NULL
    size_t settings_size;
    const void *defaults; // NULL for zeroes

    // False prints the error after "tilesim: ", and gives exit status 2. What is written to stdout
    // is checked for errors afterwards.
    bool (*run)(cli_context *cli, const void *settings, ts_error *error);
} cli_command;

// Whether an option was given, by its long name.
bool cli_given(const cli_context *cli, const char *name);

// A line on standard error, after "tilesim: ". It does not disturb the progress bar.
void cli_note(const char *format, ...) TS_PRINTF(1, 2);

#endif
