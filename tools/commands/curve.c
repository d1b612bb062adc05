#include "sim/base/text.h"
#include "sim/io/number.h"
#include "sim/machine/spec.h"
#include "tools/cli/paths.h"
#include "tools/cli/progress.h"
#include "tools/curve/output.h"
#include "viz/draw/canvas.h"

#include <string.h>

enum {
    MOST_CYCLES = 500000000
};

typedef struct {
    const char *pattern, *output;
    curve_rates rates;
    uint32_t flits, warmup, cycles, hot_tile;
    uint64_t seed;
    double hot_share;
} settings;

static bool parse_rates(ts_arena *arena, const cli_option *option, const char *text, void *field,
                        ts_error *error) {
    (void)option;
    curve_rates *rates = field;
    do {
        ts_bytes word = {text, strcspn(text, ",")};
        double rate = 0;
        if (!ts_parse_real(word, false, &rate, error)) {
            return false;
        }
        if (!(rate > 0 && rate <= 1)) {
            return TS_FAIL(error,
                           "'%s' is no rate: a tile sends more than 0 flits a cycle, and at most 1",
                           ts_excerpt_of(word).text);
        }
        *TS_PUSH(arena, rates) = rate;
        text += word.size;
    } while (*text++);
    return true;
}

static bool set_hot_spot(const cli_context *cli, const settings *given, curve_pattern *pattern,
                         ts_error *error) {
    const ts_grid *grid = &cli->machine.grid;
    bool has_tile = cli_given(cli, "hot-tile");
    pattern->hot_tile =
        has_tile ? given->hot_tile : ts_grid_tile(grid, grid->width / 2, grid->height / 2);
    pattern->hot_share = given->hot_share;
    if (pattern->kind != CURVE_HOTSPOT && (has_tile || cli_given(cli, "hot-share"))) {
        return TS_FAIL(error, "--hot-tile and --hot-share go with --pattern hotspot");
    }
    if (pattern->hot_tile >= cli->machine.tile_count) {
        return TS_FAIL(error, "--hot-tile %u: the machine has tiles 0 to %u", pattern->hot_tile,
                       cli->machine.tile_count - 1);
    }
    return given->hot_share <= 1 || TS_FAIL(error, "--hot-share is a share, from 0 to 1");
}

static curve_result describe(const cli_context *cli, const settings *given,
                             const curve_load *load) {
    const char *traffic = load->pattern.kind != CURVE_HOTSPOT
                              ? given->pattern
                              : ts_format(cli->arena, "hotspot (%g%% to tile %u)",
                                          100 * load->pattern.hot_share, load->pattern.hot_tile);
    return (curve_result){
        .title = ts_format(cli->arena, "%s, %s, packets of %u flit%s",
                           ts_machine_spec(cli->arena, &cli->machine), traffic, load->flits,
                           ts_plural(load->flits)),
        .method = ts_format(
            cli->arena, "Packets created in %s cycles after a warm-up of %s; seed %s.",
            TS_THOUSANDS(load->cycles), TS_THOUSANDS(load->warmup), TS_THOUSANDS(load->seed)),
        .saturation = -1,
    };
}

static bool run(cli_context *cli, const void *untyped, ts_error *error) {
    const settings *given = untyped;
    if (cli->machine.fabric != TS_FABRIC_PACKET) {
        return TS_FAIL(error, "curve needs a packet network, as in --machine packet-mesh:8x8");
    }
    curve_load load = {.machine = &cli->machine,
                       .flits = given->flits,
                       .warmup = given->warmup,
                       .cycles = given->cycles,
                       .seed = given->seed};
    ts_picture_format format = TS_PICTURE_PNG;
    if (!cli_check_output(cli, given->output, error) ||
        !cli_check_distinct(given->output, given->pattern, error) ||
        (given->output && !ts_picture_format_of(given->output, &format, error)) ||
        !curve_pattern_open(cli->arena, &cli->machine, given->pattern, &load.pattern, error) ||
        !set_hot_spot(cli, given, &load.pattern, error)) {
        return false;
    }
    curve_result result = describe(cli, given, &load);
    if (given->rates.count
            ? !curve_sweep(cli->arena, &load, given->rates, cli->threads, &result.points, error)
            : !curve_search(cli->arena, &load, cli->threads, &result.points, &result.saturation,
                            error)) {
        return false;
    }
    cli_progress_clear();
    for (uint32_t i = 0; i < result.points.count && !cli->failed; i++) {
        const curve_point *point = &result.points.items[i];
        cli->failed = point->deadlock != NULL;
        if (point->deadlock) {
            cli_note("deadlock at rate %g: %s", point->rate, point->deadlock);
        }
    }
    if (!cli->csv) {
        curve_print(cli->arena, &result);
    }
    return (!cli->csv || curve_print_csv(cli->arena, &result, error)) &&
           (!given->output || curve_draw(cli->arena, &result, given->output, error));
}

static const cli_option options[] = {
    {"pattern", 0, "NAME", CLI_TEXT(settings, pattern), .names = curve_pattern_name,
     .help =
         "uniform (the default), transpose, bitcomp, tornado, hotspot, or the file of a traffic "
         "matrix or list"},
    {"flits", 0, "N", CLI_U32(settings, flits, 1, 65536), .help = "in each packet (default 1)"},
    {"rates", 0, "LIST", CLI_FIELD(settings, rates, parse_rates), .repeatable = true,
     .help =
         "flits per tile and cycle, as in 0.1,0.2 (default: up to saturation, which is searched "
         "for)"},
    {"warmup", 0, "CYCLES", CLI_U32(settings, warmup, 0, MOST_CYCLES),
     .help = "before the measurement starts (default 3000)"},
    {"cycles", 0, "CYCLES", CLI_U32(settings, cycles, 1, MOST_CYCLES),
     .help = "in which the measured packets are created (default 9000)"},
    {"seed", 0, "N", CLI_U64(settings, seed, 0, UINT64_MAX), .help = "of the traffic (default 1)"},
    {"hot-tile", 0, "N", CLI_U32(settings, hot_tile, 0, TS_TILE_LIMIT - 1),
     .help = "of the pattern hotspot (default: in the middle of the grid)"},
    {"hot-share", 0, "X", CLI_REAL(settings, hot_share),
     .help = "of all packets, which go to the hot tile (default 0.1)"},
    {"output", 'o', "FILE", CLI_TEXT(settings, output),
     .help = "draw the curves, as PNG, SVG or PDF"},
    {0},
};

static const settings defaults = {
    .pattern = "uniform", .flits = 1, .warmup = 3000, .cycles = 9000, .seed = 1, .hot_share = 0.1};

const cli_command cli_curve = {
    .name = "curve",
    .usage = "--machine SPEC",
    .summary = "measure a packet network's latency and throughput against load",
    .description =
        "Runs synthetic traffic at several rates, and gives each one's latency, with its "
        "parts and percentiles, and the load that the network accepts. A network is "
        "saturated at three times its empty latency. A run far past that stops early, and "
        "its latency is only what the packets had reached by then. A deadlock gives exit "
        "status 1.",
    .examples =
        "tilesim curve --machine packet-torus:8x8 --pattern uniform --flits 5 -o curve.png\n"
        "tilesim curve --machine packet-mesh:8x8,vcs=2 --pattern matrix.csv --rates 0.05,0.1 --csv",
    .shared = CLI_MACHINE | CLI_THREADS | CLI_CSV,
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = &defaults,
    .run = run,
};
