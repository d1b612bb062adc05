#include "tools/payload/options.h"

#include "sim/base/limits.h"
#include "sim/payload/staging.h"
#include "tools/cli/paths.h"

const cli_option payload_options[] = {
    {"samples", 0, "FILE", CLI_TEXT(payload_settings, samples),
     .help = "also hold memory against samples, golden or read back from a chip"},
    {"image", 0, "FILE", CLI_TEXT(payload_settings, image),
     .help = "initial data, as CSV of tile, address and hex bytes"},
    PAYLOAD_PATTERN_OPTION(payload_settings),
    {"dump", 0, "FILE", CLI_TEXT(payload_settings, dump),
     .help = "write the memory after one phase, in the form of an image"},
    {"dump-iteration", 0, "N", CLI_U32(payload_settings, dump_iteration, 0, TS_MAX_ITERATIONS - 1),
     .help = "the Repeat iteration to dump (default the last)"},
    {"staging", 0, "FILE", CLI_TEXT(payload_settings, staging),
     .help = "write the plan that gets initial data past the host handshake, as CSV"},
    {"no-staging", 0, NULL, CLI_FLAG(payload_settings, no_staging),
     .help = "load initial data in place, and show what the handshake corrupts"},
    {0},
};

bool payload_read_image(cli_context *cli, const char *path, ts_fill fill, const ts_image **image,
                        ts_error *error) {
    ts_image read = {.name = "the pattern"};
    if (path && !ts_image_read(cli->arena, &cli->machine, path, &read, error)) {
        return false;
    }
    read.fill = fill;
    *image = path || fill != TS_FILL_TILESIM ? TS_COPY(cli->arena, ts_image, &read, 1) : NULL;
    return true;
}

static bool check_settings(const cli_context *cli, const payload_settings *settings,
                           ts_error *error) {
    if (settings->staging && settings->no_staging) {
        return TS_FAIL(error, "--staging writes the plan that --no-staging leaves out; give one");
    }
    if (cli_given(cli, "dump-iteration") && !settings->dump) {
        return TS_FAIL(error, "--dump-iteration needs --dump FILE");
    }
    return true;
}

static bool open_output(payload_run *state, const char *path, ts_output **output, ts_error *error) {
    if (!path) {
        return true;
    }
    const cli_context *cli = state->cli;
    if (state->uses_stdout && ts_path_is_stdout(path)) {
        return TS_FAIL(error, "only one of --dump and --staging can go to standard output");
    }
    state->uses_stdout |= ts_path_is_stdout(path);
    return cli_check_output(cli, path, error) && ts_output_open(cli->arena, path, output, error);
}

bool payload_open(cli_context *cli, const payload_settings *settings, payload_run *state,
                  ts_error *error) {
    *state = (payload_run){.settings = settings, .cli = cli};
    if (!check_settings(cli, settings, error)) {
        return false;
    }
    if (!settings->samples && !settings->image && !settings->dump && !settings->staging &&
        !settings->no_staging) {
        return true;
    }
    ts_samples *samples = settings->samples ? TS_NEW(cli->arena, ts_samples, 1) : NULL;
    ts_payload *payload = TS_NEW(cli->arena, ts_payload, 1);
    *payload = (ts_payload){
        .samples = samples,
        .no_staging = settings->no_staging,
        .dump = settings->dump != NULL,
        .dump_iteration = cli_given(cli, "dump-iteration") ? settings->dump_iteration : TS_NONE,
    };
    state->payload = payload;
    if ((samples &&
         !ts_samples_read(cli->arena, &cli->machine, settings->samples, samples, error)) ||
        !payload_read_image(cli, settings->image, settings->fill, &payload->image, error) ||
        !open_output(state, settings->dump, &state->dump, error) ||
        !open_output(state, settings->staging, &state->staging, error)) {
        return false;
    }
    if (state->staging) {
        ts_staging_write_header(state->staging);
    }
    return true;
}

static bool add_dump(payload_run *state, const ts_phase *phase, const ts_image *dump,
                     ts_error *error) {
    uint32_t iteration = state->payload->dump_iteration;
    if (state->phases > 1) {
        return TS_FAIL(error, "--dump writes the memory after one phase; choose it with --phase");
    }
    if (iteration != TS_NONE && iteration >= phase->iterations) {
        return TS_FAIL(error, "--dump-iteration %u: the last iteration of phase %u is %u",
                       iteration, phase->number, phase->iterations - 1);
    }
    if (!dump) {
        return TS_FAIL(error, "phase %u has no rows, so there is no memory to dump", phase->number);
    }
    // The host's streams lie on tiles past the real ones, and are no memory.
    ts_image real = *dump;
    while (real.count && ts_stream_tile_at(phase, real.fragments[real.count - 1].tile)) {
        real.count--;
    }
    ts_image_write(state->dump, &real);
    return ts_output_check(state->dump, error);
}

bool payload_add(payload_run *state, const ts_phase *phase, const ts_payload_result *result,
                 ts_error *error) {
    if (!state->payload) {
        return true;
    }
    state->phases++;
    const ts_samples *samples = state->payload->samples;
    if (samples && ts_samples_of(samples, phase->number).count) {
        state->sampled_phases++;
    } else if (samples && phase->transfer_count && state->unsampled_phases++ == 0) {
        state->first_unsampled = phase->number;
    }
    if (state->staging && result->staging) {
        ts_staging_write(state->staging, result->staging);
    }
    return !state->dump || add_dump(state, phase, result->dump, error);
}

static bool check_coverage(const payload_run *state, ts_error *error) {
    const ts_samples *samples = state->payload->samples;
    if (samples && state->sampled_phases == 0) {
        return TS_FAIL(error,
                       "%s has no samples for the selected phases; its first is for phase %u",
                       samples->name, samples->items[0].phase);
    }
    if (samples && state->unsampled_phases) {
        cli_note("%s has no samples for %u of the selected phases, such as phase %u", samples->name,
                 state->unsampled_phases, state->first_unsampled);
    }
    return true;
}

bool payload_close(payload_run *state, ts_error *error) {
    return !state->payload || (check_coverage(state, error) &&
                               (!state->staging || ts_output_finish(state->staging, error)) &&
                               (!state->dump || ts_output_commit(state->dump, error)) &&
                               (!state->staging || ts_output_commit(state->staging, error)));
}
