// The options of `replay` that concern values: samples, an image, a dump and staging.
#ifndef TOOLS_PAYLOAD_OPTIONS_H
#define TOOLS_PAYLOAD_OPTIONS_H

#include "sim/payload/payload.h"
#include "sim/payload/samples.h"
#include "tools/cli/command.h"

typedef struct {
    const char *samples, *image, *dump, *staging;
    uint32_t dump_iteration;
    bool no_staging;
    ts_fill fill;
} payload_settings;

// For settings that have a `fill`.
#define PAYLOAD_PATTERN_OPTION(type)                                                              \
    {                                                                                             \
        "pattern", 0, "NAME", CLI_CHOICE(type, fill, ts_fill_name),                               \
            .help = "what memory holds where no image lies: tilesim (the default), or ipu-stack " \
                    "to compare with its read-backs"                                              \
    }

// For a cli_group whose fields are a payload_settings.
extern const cli_option payload_options[];

typedef struct {
    const ts_payload *payload; // for the driver; NULL if none of the options was given
    bool uses_stdout;          // an output goes there, so the table must not

    // Its own.
    const payload_settings *settings;
    const cli_context *cli;
    ts_output *dump, *staging;
    uint32_t phases, sampled_phases, unsampled_phases;
    uint32_t first_unsampled;
} payload_run;

// Reads the inputs and opens the outputs.
bool payload_open(cli_context *cli, const payload_settings *settings, payload_run *state,
                  ts_error *error);

// Call it for each phase, in order.
bool payload_add(payload_run *state, const ts_phase *phase, const ts_payload_result *result,
                 ts_error *error);

// Commits the outputs. Fails if a sample file had nothing for the selected phases, so call it
// before saying that all passed.
bool payload_close(payload_run *state, ts_error *error);

// Reads an image into the command's arena. With no path and the default fill, it is NULL.
bool payload_read_image(cli_context *cli, const char *path, ts_fill fill, const ts_image **image,
                        ts_error *error);

#endif
