#include "sim/base/limits.h"
#include "sim/base/pipeline.h"
#include "sim/base/text.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/payload/options.h"

typedef struct {
    const char *output, *image;
    uint32_t count, iteration;
    ts_fill fill;
} settings;

typedef struct {
    const ts_machine *machine;
    ts_sample_options options;
    ts_capture_reader *capture;
    ts_output *output;
    uint32_t phases, most_iterations;
    uint64_t samples;
} run_state;

typedef struct {
    ts_phase phase;
    ts_samples samples;
} phase_job;

static ts_next read_phase(void *context, ts_arena *arena, void **job, ts_error *error) {
    phase_job *next = TS_NEW(arena, phase_job, 1);
    *job = next;
    return ts_capture_next(((run_state *)context)->capture, arena, &next->phase, error);
}

static bool sample_phase(void *context, ts_arena *arena, void *untyped, ts_error *error) {
    const run_state *state = context;
    phase_job *job = untyped;
    if (!ts_image_fits(state->options.image, ts_real_tile_count(&job->phase), error)) {
        return false;
    }
    job->samples = ts_samples_make(arena, state->machine, &job->phase, &state->options);
    return true;
}

static bool write_phase(void *context, ts_arena *arena, void *untyped, ts_error *error) {
    (void)arena;
    run_state *state = context;
    const phase_job *job = untyped;
    state->phases++;
    state->samples += job->samples.count;
    state->most_iterations = TS_MAX(state->most_iterations, job->phase.iterations);
    cli_progress(ts_capture_fraction(state->capture), "%u phases sampled", state->phases);
    ts_samples_write(state->output, &job->samples);
    return ts_output_check(state->output, error);
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *given = untyped;
    run_state state = {
        .machine = &cli->machine,
        .options = {given->count, cli_given(cli, "iteration"), given->iteration, NULL},
    };
    if (!cli_check_output(cli, given->output, error) ||
        !payload_read_image(cli, given->image, given->fill, &state.options.image, error) ||
        !ts_capture_open(cli->arena, &cli->machine, cli->operands.items[0], &cli->read,
                         &state.capture, error) ||
        !ts_output_open(cli->arena, given->output, &state.output, error)) {
        return false;
    }
    ts_samples_write_header(state.output);
    ts_pipeline pipeline = {
        .threads = cli->threads,
        .context = &state,
        .produce = read_phase,
        .work = sample_phase,
        .consume = write_phase,
    };
    if (!ts_pipeline_run(cli->arena, &pipeline, error)) {
        return false;
    }
    if (given->iteration >= state.most_iterations) {
        return TS_FAIL(error, "--iteration %u: no selected phase goes past iteration %u",
                       given->iteration, state.most_iterations - 1);
    }
    if (!ts_output_commit(state.output, error)) {
        return false;
    }
    cli_note("wrote %s sample%s of %u phase%s", TS_THOUSANDS(state.samples),
             ts_plural(state.samples), state.phases, ts_plural(state.phases));
    return true;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output), .required = true,
     .help = "where to write the samples, as CSV"},
    {"count", 0, "N", CLI_U32(settings, count, 1, UINT32_MAX),
     .help = "samples for each phase (default 8192)"},
    {"iteration", 0, "N", CLI_U32(settings, iteration, 0, TS_MAX_ITERATIONS - 1),
     .help = "sample this Repeat iteration alone, or the last of a phase with fewer (default all "
             "in turn)"},
    {"image", 0, "FILE", CLI_TEXT(settings, image),
     .help = "initial data, as CSV of tile, address and hex bytes"},
    PAYLOAD_PATTERN_OPTION(settings),
    {0},
};

const cli_command cli_sample = {
    .name = "sample",
    .usage = "CAPTURE -o FILE",
    .summary = "write golden payload samples",
    .description = "Picks words evenly from all that each phase writes, and gives the value that "
                   "each should have afterwards. The values come from what the capture means, not "
                   "from any schedule. Check them with replay --samples, or against a chip.",
    .examples =
        "tilesim sample capture.json -o golden.csv\n"
        "tilesim sample capture.json --phase 3 --iteration 0 --image data.csv -o golden.csv",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_THREADS,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
