// Traffic with no addresses: who sends how much to whom. Lists and matrices are read into flows,
// and flows become a capture once they have buffers.
#ifndef TS_SIM_CAPTURE_TRAFFIC_TRAFFIC_H
#define TS_SIM_CAPTURE_TRAFFIC_TRAFFIC_H

#include "sim/capture/reader.h"

// A line of a list, or a cell of a matrix.
typedef struct {
    uint64_t words;
    uint32_t phase, source, destination;
    uint32_t start; // the earliest cycle
    ts_packet_hint packet;
} ts_flow;

typedef struct {
    const char *name; // of the file
    TS_VECTOR(ts_flow) flows;
    double scale; // by which the file's sizes were multiplied
    uint32_t tile_count;
    bool tile_count_inferred;
    bool has_starts, has_packets; // whether those members of the flows say anything
} ts_flows;

// These judge by the input's start, and leave garbage in the arena.
bool ts_traffic_is_list(ts_arena *scratch, const ts_input *input);
bool ts_traffic_is_matrix(ts_arena *scratch, const ts_input *input);

// Each gives the flows in the file's order, with their sizes multiplied by `scale`. Tiles are below
// `most_tiles`. A list keeps its empty flows, and a matrix leaves them out. Both keep a tile's
// traffic to itself. A flit carries as many words as the machine says.
bool ts_traffic_read_list(ts_arena *arena, const ts_machine *machine, ts_input *input,
                          uint32_t most_tiles, double scale, ts_flows *traffic, ts_error *error);
bool ts_traffic_read_matrix(ts_arena *arena, ts_input *input, uint32_t most_tiles, double scale,
                            ts_flows *traffic, ts_error *error);

// Either of the two, by the input's content, with the options' tile count and scale.
bool ts_traffic_read(ts_arena *arena, const ts_machine *machine, ts_input *input,
                     const ts_read_options *options, ts_flows *traffic, ts_error *error);

// Makes a phase for each phase number, or several where a tile's memory is too small. No flow may
// be empty. Flow k of a phase that is not split becomes its transfer k.
bool ts_traffic_to_capture(ts_arena *arena, const ts_machine *machine, const ts_flows *traffic,
                           ts_capture *capture, ts_error *error);

// For the two readers: a size that is whole or has a fraction, and is not negative.
bool ts_traffic_parse_size(ts_bytes text, bool decimal_comma, double *size, ts_error *error);

// Rounds a scaled size up.
uint64_t ts_traffic_round_up(double size);

#endif
