#include "tools/gen/gen.h"

#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/capture/writer.h"
#include "sim/io/number.h"
#include "tools/cli/command.h"
#include "tools/cli/progress.h"
#include "tools/gen/cloud.h"

#include <string.h>

enum {
    MOST_WORDS = 1 << 18,
    MOST_SIDE = 4096,
    MOST_FEATURES = 4096,
};

typedef struct {
    const char *output;
    bool csv;
    uint32_t schema;
    gen_settings gen;
} settings;

static bool parse_grid(ts_arena *arena, const cli_option *option, const char *text, void *field,
                       ts_error *error) {
    (void)arena, (void)option;
    uint32_t *grid = field;
    const char *rest = text;
    for (int axis = 0; axis < 3; axis++) {
        ts_bytes part = {rest, strcspn(rest, "xX")};
        uint64_t blocks = 0;
        if (!part.size || (rest[part.size] == '\0') != (axis == 2)) {
            return TS_FAIL(error, "'%.64s' is not a grid such as 4x4x2", text);
        }
        if (!ts_parse_whole(part, false, 1, TS_TILE_LIMIT, &blocks, error)) {
            return false;
        }
        grid[axis] = (uint32_t)blocks;
        rest += part.size + 1;
    }
    return true;
}

static bool parse_radius(ts_arena *arena, const cli_option *option, const char *text, void *field,
                         ts_error *error) {
    return cli_parse_real(arena, option, text, field, error) &&
           (*(double *)field > 0 || TS_FAIL(error, "it must be more than 0"));
}

static const char *algorithm_name(uint32_t index) {
    static const char *const names[] = {[GEN_DIRECT] = "direct", [GEN_RING] = "ring"};
    return index < TS_COUNT(names) ? names[index] : NULL;
}

static const char *ownership_name(uint32_t index) {
    static const char *const names[] = {[GEN_SLAB] = "slab",
                                        [GEN_DEALT] = "ring",
                                        [GEN_INTERLEAVED] = "interleaved",
                                        [GEN_SHUFFLED] = "shuffled"};
    return index < TS_COUNT(names) ? names[index] : NULL;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT(settings, output), .required = true,
     .help = "the capture to write: .json or .csv, perhaps with .gz or .zst, or -"},
    {"csv", 0, NULL, CLI_FLAG(settings, csv), .help = "write CSV, whatever the file's name"},
    {"schema", 0, "N", CLI_U32(settings, schema, 3, 4),
     .help = "the schema of JSON: 4, or 3 for older versions of ipu-stack (default 4)"},
    {"tiles", 0, "N", CLI_U32(settings, gen.tiles, 1, TS_TILE_LIMIT),
     .help = "the tile count (by default all of --machine, or else the blocks of --grid, or 64)"},
    {"repeat", 0, "N", CLI_U32(settings, gen.repeat, 1, TS_MAX_ITERATIONS),
     .help = "iterations, with sources that move (default 1, and 27 for transformer)"},
    {"rounds", 0, "N", CLI_U32(settings, gen.rounds, 1, TS_MAX_PHASES),
     .help = "write the pattern's phases N times, with new roots and random choices (default 1)"},
    {"seed", 0, "N", CLI_U64(settings, gen.seed, 0, UINT64_MAX),
     .help = "for the patterns that choose at random (default 1)"},
    {0},
};

static const cli_option pattern_options[] = {
    {"words", 0, "N", CLI_U32(gen_settings, words, 1, MOST_WORDS),
     .help = "the size of a block; for scatter, the longest transfer"},
    {"transfers", 0, "N", CLI_U32(gen_settings, transfers, 1, TS_MAX_TRANSFERS),
     .help = "scatter: how many (default 16 for each tile)"},
    {"side", 0, "N", CLI_U32(gen_settings, side, 1, MOST_SIDE),
     .help = "halo: cells along the cube's side (default 32)"},
    {"grid", 0, "AxBxC", CLI_FIELD(gen_settings, grid, parse_grid),
     .help = "halo: blocks along each axis (by default, as many as there are tiles)"},
    {"ownership", 0, "NAME", CLI_CHOICE(gen_settings, ownership, ownership_name),
     .help = "halo: each chip has a slab (the default), or blocks dealt round the ring, or "
             "interleaved layers; shuffled gives each block a tile at random"},
    {"algorithm", 0, "NAME", CLI_CHOICE(gen_settings, algorithm, algorithm_name),
     .help = "all-gather, reduce-scatter, all-reduce: direct (the default) or ring"},
    {"features", 0, "N", CLI_U32(gen_settings, features, 1, MOST_FEATURES),
     .help = "halo, knn, radius: words in a cell or a point (default 16)"},
    {"points", 0, "N", CLI_U32(gen_settings, points, 1, GEN_MOST_POINTS),
     .help = "knn, radius: points in the cloud (default 4096, and at least 2 for each tile)"},
    {"neighbours", 'k', "N", CLI_U32(gen_settings, neighbours, 1, GEN_MOST_NEIGHBOURS),
     .help = "knn: neighbours of each point (default 16)"},
    {"radius", 0, "R", CLI_FIELD(gen_settings, radius, parse_radius),
     .help = "radius: with the cloud's side as 1 (by default, enough for about 16 neighbours)"},
    {0},
};

static const char *pattern_name(uint32_t index) {
    const gen_pattern *pattern = gen_pattern_at(index);
    return pattern ? pattern->name : NULL;
}

static bool check_options(const cli_context *cli, const gen_pattern *pattern, ts_error *error) {
    for (const cli_option *option = pattern_options; option->name; option++) {
        if (cli_given(cli, option->name) &&
            !strstr(pattern->options, ts_format(cli->arena, " %s ", option->name))) {
            return TS_FAIL(error, "--%s does not apply to the pattern %s", option->name,
                           pattern->name);
        }
    }
    return true;
}

typedef struct {
    ts_capture_writer *writer;
    uint32_t tiles;
    uint64_t phases, transfers, words;
} totals;

static bool write_phase(void *context, const ts_phase *phase, ts_error *error) {
    totals *made = context;
    made->tiles = phase->tile_count;
    made->phases++;
    made->transfers += phase->transfer_count;
    made->words += ts_phase_words(phase);
    cli_progress(-1, "phase %u", phase->number);
    return ts_capture_write(made->writer, phase, error);
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const settings *chosen = given;
    uint32_t index = 0;
    if (!cli_choose(pattern_name, cli->operands.items[0], &index, error)) {
        return TS_FAIL_AT(error, "the pattern");
    }
    const gen_pattern *pattern = gen_pattern_at(index);
    totals made = {0};
    gen_settings sized = chosen->gen;
    sized.fills_machine = cli->machine_spec != NULL;
    if (!check_options(cli, pattern, error) ||
        !ts_capture_create(cli->arena, chosen->output, chosen->csv ? TS_FILE_CSV : TS_FILE_BY_NAME,
                           &made.writer, error) ||
        (chosen->schema && !ts_capture_set_schema(made.writer, chosen->schema, error)) ||
        !gen_run(cli->arena, &cli->machine, pattern, &sized, write_phase, &made, error) ||
        !ts_capture_commit(made.writer, error)) {
        return false;
    }
    cli_note("%s on %s tile%s: %s phase%s, %s transfer%s, %s word%s delivered", pattern->name,
             TS_THOUSANDS(made.tiles), ts_plural(made.tiles), TS_THOUSANDS(made.phases),
             ts_plural(made.phases), TS_THOUSANDS(made.transfers), ts_plural(made.transfers),
             TS_THOUSANDS(made.words), ts_plural(made.words));
    return true;
}

const cli_command cli_gen = {
    .name = "gen",
    .usage = "PATTERN -o FILE",
    .summary = "make a capture",
    .description = "Writes a valid capture of synthetic traffic. The same options always give the "
                   "same file. The patterns are:\n\n"
                   "all-to-all: every tile sends a block to every other\n"
                   "broadcast: one tile sends to all the others\n"
                   "gather: all tiles send to one\n"
                   "ring: each tile sends to the next\n"
                   "transpose: blocks of a matrix cross its diagonal\n"
                   "relay: a gather that is forwarded within the phase\n"
                   "scatter: many small unicasts, evenly spread\n"
                   "gemm: the three phases of a matrix product\n"
                   "transformer: ten phases of every kind, with moving weights\n"
                   "halo: the faces of a cube's blocks\n"
                   "knn, radius: the neighbours' features in a point cloud\n"
                   "all-gather, reduce-scatter, all-reduce: the traffic of these collectives",
    .examples = "tilesim gen transformer --tiles 256 -o transformer.json\n"
                "tilesim gen scatter --tiles 1472 --transfers 1200000 -o scatter.json.zst\n"
                "tilesim gen all-reduce --machine packet-mesh:4x4 --algorithm ring -o ring.json\n"
                "tilesim gen halo --side 32 --grid 4x4x4 --features 16 -o - | tilesim replay -",
    .least_operands = 1,
    .most_operands = 1,
    .operand_names = pattern_name,
    .shared = CLI_MACHINE,
    .options = options,
    .groups = (const cli_group[]){{"Pattern", pattern_options, offsetof(settings, gen)}, {0}},
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.gen.seed = 1},
    .run = run,
};
