#include "sim/capture/traffic/traffic.h"

#include "sim/capture/builder.h"
#include "sim/io/number.h"

#include <math.h>

// In "1.024", the point may separate thousands.
static bool may_be_grouped(ts_bytes text) {
    return text.size >= 5 && text.size <= 7 && text.bytes[0] != '0' &&
           (text.bytes[text.size - 4] == '.' || text.bytes[text.size - 4] == ',');
}

bool ts_traffic_parse_size(ts_bytes text, bool decimal_comma, double *size, ts_error *error) {
    uint64_t whole = 0;
    if (ts_parse_whole(text, decimal_comma, 0, UINT64_MAX, &whole, error)) {
        *size = (double)whole;
        return true;
    }
    ts_error ignored;
    return !may_be_grouped(text) && ts_parse_real(text, decimal_comma, size, &ignored) &&
           *size >= 0;
}

// 0.1 is not exact in binary, and a tenth of 40 must not become more than 4.
uint64_t ts_traffic_round_up(double size) {
    return (uint64_t)ceil(fmin(size * (1 - 1e-14), 0x1p60));
}

bool ts_traffic_read(ts_arena *arena, const ts_machine *machine, ts_input *input,
                     const ts_read_options *options, ts_flows *traffic, ts_error *error) {
    if (options->tile_count > machine->tile_count) {
        ts_error_set(error, "%s: %u tiles are more than the machine's %u", ts_input_name(input),
                     options->tile_count, machine->tile_count);
        ts_suggest_machine(machine, options->tile_count, error);
        return false;
    }
    uint32_t most = options->tile_count ? options->tile_count : machine->tile_count;
    double scale = options->scale_bytes > 0 ? options->scale_bytes : 1;
    *traffic = (ts_flows){0};
    if (!(ts_traffic_is_list(arena, input)
              ? ts_traffic_read_list(arena, machine, input, most, scale, traffic, error)
              : ts_traffic_read_matrix(arena, input, most, scale, traffic, error))) {
        ts_suggest_machine(machine, traffic->tile_count, error);
        return false;
    }
    if (options->tile_count) {
        traffic->tile_count = options->tile_count;
        traffic->tile_count_inferred = false;
    }
    return true;
}
