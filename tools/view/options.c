#include "tools/view/options.h"

#include "sim/base/limits.h"
#include "sim/io/number.h"
#include "tools/cli/source.h"
#include "viz/timeline/address.h"

#include <string.h>

enum {
    LEAST_SIDE = 200
};

// Reads the numbers either side of a separator.
static bool parse_pair(const char *text, const char *separator, uint64_t least, uint64_t most,
                       uint64_t pair[2], ts_error *error) {
    ts_bytes first = ts_bytes_of(text);
    first.size = (size_t)(separator - text);
    return ts_parse_whole(first, false, least, most, &pair[0], error) &&
           ts_parse_whole(ts_bytes_of(separator + 1), false, least, most, &pair[1], error);
}

static bool parse_size(ts_arena *arena, const cli_option *option, const char *text, void *field,
                       ts_error *error) {
    (void)arena;
    (void)option;
    ts_picture_size *size = field;
    uint64_t sides[2];
    // The x of a leading 0x is not the one between the sides.
    const char *times =
        strpbrk(text + (strncmp(text, "0x", 2) == 0 && strchr(text + 2, 'x') ? 2 : 0), "xX");
    if (!times) {
        return TS_FAIL(error, "give a width and a height, as in 1920x1080");
    }
    if (!parse_pair(text, times, LEAST_SIDE, TS_MAX_PICTURE_SIDE, sides, error)) {
        return false;
    }
    size->width = (double)sides[0];
    size->height = (double)sides[1];
    return true;
}

static bool parse_scale(ts_arena *arena, const cli_option *option, const char *text, void *field,
                        ts_error *error) {
    const double *scale = field;
    return cli_parse_real(arena, option, text, field, error) &&
           ((*scale >= 0.5 && *scale <= 8) || TS_FAIL(error, "give a number from 0.5 to 8"));
}

static bool parse_cycles(ts_arena *arena, const cli_option *option, const char *text, void *field,
                         ts_error *error) {
    (void)arena;
    (void)option;
    uint64_t ends[2];
    const char *dash = strpbrk(text, "-:");
    if (!dash || dash == text) {
        return TS_FAIL(error, "give the first and the last cycle, as in 100-400");
    }
    if (!parse_pair(text, dash, 0, TS_MAX_CYCLES, ends, error)) {
        return false;
    }
    if (ends[0] > ends[1]) {
        return TS_FAIL(error, "the range ends before it starts");
    }
    *(ts_range *)field = (ts_range){(uint32_t)ends[0], (uint32_t)ends[1]};
    return true;
}

static const char *order_names(uint32_t index) {
    return ts_tile_order_words[index];
}

static const char *filter_names(uint32_t index) {
    return ts_traffic_filter_words[index];
}

static const char *plots_names(uint32_t index) {
    return ts_plots_words[index];
}

static bool parse_address(ts_arena *arena, const cli_option *option, const char *text, void *field,
                          ts_error *error) {
    ts_destination place;
    return ts_parse_place(text, &place, error) && cli_parse_text(arena, option, text, field, error);
}

static bool parse_packet(ts_arena *arena, const cli_option *option, const char *text, void *field,
                         ts_error *error) {
    ts_timeline_options *timeline = field;
    timeline->slowest_packet = strcmp(text, "slowest") == 0;
    return timeline->slowest_packet || cli_parse_u32(arena, option, text, &timeline->packet, error);
}

const cli_option view_option_table[] = {
    {"against", 0, "SOURCE", CLI_TEXT(view_options, against), .names = cli_policy_names,
     .help = "show a second schedule on the same time axis: a policy, a plugin, rows or timing"},
    {"against-machine", 0, "SPEC", CLI_TEXT(view_options, against_machine),
     .help = "run the second schedule on another machine"},
    {"samples", 0, "FILE", CLI_TEXT(view_options, samples),
     .help = "also hold memory against samples, golden or read back from a chip"},
    {"image", 0, "FILE", CLI_TEXT(view_options, image),
     .help = "the initial data that the samples were taken with"},
    {"iteration", 0, "N", CLI_U32(view_options, timeline.iteration, 0, TS_MAX_ITERATIONS - 1),
     .help = "the Repeat iteration (default: that of the first fault, or else 0)"},
    {"tile", 0, "LIST", CLI_SELECTION(view_options, timeline.tiles),
     .help = "show only these tiles, as in 0-63,700"},
    {"cycles", 0, "FIRST-LAST", CLI_FIELD(view_options, timeline.cycles, parse_cycles),
     .help = "zoom to these cycles"},
    {"sort", 0, "ORDER", CLI_CHOICE(view_options, timeline.order, order_names),
     .help = "order the tiles by number (the default), load or finish"},
    {"top", 0, "N", CLI_U32(view_options, timeline.top, 1, TS_TILE_LIMIT),
     .help = "zoom to the first N tiles of that order, and the N busiest links"},
    {"show", 0, "WHAT", CLI_CHOICE(view_options, timeline.filter, filter_names),
     .help = "show all traffic (the default), or only sends or receives"},
    {"plots", 0, "WHICH", CLI_CHOICE(view_options, timeline.plots, plots_names),
     .help = "on a network, plot both tiles and links (the default), or only one of them"},
    {"chain", 0, NULL, CLI_FLAG(view_options, timeline.chain),
     .help = "highlight the chain of waits that sets the phase's length"},
    {"transfer", 0, "N", CLI_U32(view_options, timeline.transfer, 0, TS_MAX_TRANSFERS - 1),
     .help = "select this transfer and zoom to it"},
    {"fault", 0, "N", CLI_U32(view_options, timeline.fault, 1, TS_MAX_PANES *TS_SHOWN_FAULTS),
     .help = "select the Nth fault, from 1, of the first phase that fails, and zoom to it"},
    {"packet", 0, "N", CLI_FIELD(view_options, timeline, parse_packet), .most = TS_NONE - 1,
     .help = "select this packet, or the `slowest`, and draw its route"},
    {"address", 0, "ADDRESS", CLI_FIELD(view_options, timeline.address, parse_address),
     .help = "select the first access to this address, or to TILE:ADDRESS"},
    {"measure", 0, "FIRST-LAST", CLI_FIELD(view_options, timeline.measured, parse_cycles),
     .help = "count the traffic in these cycles"},
    {"cursor", 0, "CYCLE", CLI_U32(view_options, timeline.cursor, 0, TS_MAX_CYCLES),
     .help = "put the cursor on this cycle, and show the map in it"},
    {"size", 0, "WxH", CLI_FIELD(view_options, size, parse_size),
     .help = "the size of the window or the picture, as in 1920x1080"},
    {"scale", 0, "X", CLI_FIELD(view_options, size.scale, parse_scale),
     .help = "draw X times as many pixels each way (default: 1, or a window's screen's own)"},
    {0},
};
