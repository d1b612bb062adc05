// A traffic list: a table with a line for each transfer.
#include "sim/base/limits.h"
#include "sim/capture/builder.h"
#include "sim/capture/traffic/traffic.h"
#include "sim/io/csv_header.h"
#include "sim/io/number.h"

enum {
    SOURCE,
    DESTINATION,
    WORDS,
    BYTES,
    FLITS,
    PHASE,
    START,
    X_POSITIVE,
    Y_POSITIVE,
    COLUMNS,
};

static const ts_csv_column columns[COLUMNS] = {
    [SOURCE] = {"source", true},          [DESTINATION] = {"destination", true},
    [WORDS] = {"words", false},           [BYTES] = {"bytes", false},
    [FLITS] = {"flits", false},           [PHASE] = {"phase", false},
    [START] = {"start", false},           [X_POSITIVE] = {"x_positive", false},
    [Y_POSITIVE] = {"y_positive", false},
};

static const char *const other_names[COLUMNS] = {
    [SOURCE] = "src from",
    [DESTINATION] = "dst to",
    [BYTES] = "size",
};

static const char *const if_absent[COLUMNS] = {
    [PHASE] = "all lines are of phase 0",
    [START] = "every transfer may start at once",
};

static const ts_csv_table table = {.columns = columns,
                                   .column_count = COLUMNS,
                                   .if_absent = if_absent,
                                   .other_names = other_names};

// Two of a list's names are enough, so that a slip in the third gets a list's error. A capture also
// has "source" and "words", but not without a destination.
bool ts_traffic_is_list(ts_arena *scratch, const ts_input *input) {
    static const ts_csv_column capture[] = {{"tile", false}, {"address", false}};
    ts_csv_record *record = ts_csv_record_new(scratch);
    ts_bytes text = ts_input_start(input);
    ts_csv_table essentials = table;
    essentials.column_count = FLITS + 1;
    ts_csv_header header = ts_csv_find_header(record, text, &essentials);
    if (header.matches < 2 || header.missing == TS_NONE) {
        return header.matches >= 2;
    }
    ts_csv_table others = {.columns = capture, .column_count = TS_COUNT(capture)};
    return !ts_csv_find_header(record, text, &others).matches;
}

typedef struct {
    ts_csv *csv;
    const ts_machine *machine;
    uint32_t most_tiles;
    double scale;
    uint32_t size_column;
    bool numbered, unnumbered; // whether lines with and without a phase were seen
} list_reader;

static bool find_size_column(list_reader *list, ts_error *error) {
    uint32_t found = 0;
    for (uint32_t column = WORDS; column <= FLITS; column++) {
        if (ts_csv_has_column(list->csv, column)) {
            list->size_column = column;
            found++;
        }
    }
    return found == 1 ||
           TS_CSV_FAIL(list->csv, TS_NONE, error,
                       "a traffic list needs %s of the columns words, bytes (or size) and flits",
                       found ? "only one" : "one");
}

static bool read_size(const list_reader *list, ts_flow *flow, ts_error *error) {
    const ts_csv *csv = list->csv;
    uint32_t column = list->size_column;
    uint64_t whole = 0;
    double size = 0;
    if (!ts_csv_has(csv, column)) {
        return TS_CSV_FAIL(csv, column, error, "the cell is empty");
    }
    if (ts_csv_u64(csv, column, 0, UINT64_MAX, &whole, error)) {
        size = (double)whole;
    } else if (column != BYTES ||
               !ts_traffic_parse_size(ts_bytes_of(ts_csv_text(csv, column)),
                                      ts_csv_separator(csv) == ';', &size, &(ts_error){""})) {
        return false;
    }
    flow->words = ts_traffic_round_up(size * list->scale / (column == BYTES ? TS_WORD_BYTES : 1));
    if (column == FLITS && flow->words && list->machine->fabric == TS_FABRIC_PACKET) {
        flow->packet.flits = (uint32_t)TS_MIN(flow->words, UINT32_MAX);
        flow->words = (uint64_t)flow->packet.flits * ts_flit_words(&list->machine->packet);
    }
    return true;
}

static bool read_direction(const ts_csv *csv, uint32_t column, int8_t *positive, ts_error *error) {
    bool value = false;
    bool valid = ts_csv_bool(csv, column, &value, error);
    *positive = (int8_t)(ts_csv_has(csv, column) ? value : -1);
    return valid;
}

static bool read_tile(const list_reader *list, uint32_t column, uint32_t *tile, ts_error *error) {
    if (!ts_csv_identifier(list->csv, column, TS_NONE - 1, tile, error)) {
        return false;
    }
    if (*tile < list->most_tiles) {
        return true;
    }
    ts_error_set(error, "there is no tile %u; the tiles are 0 to %u", *tile, list->most_tiles - 1);
    ts_suggest_machine(list->machine, *tile + 1, error);
    ts_csv_locate(list->csv, column, error);
    return false;
}

static bool read_flow(list_reader *list, ts_flow *flow, ts_error *error) {
    const ts_csv *csv = list->csv;
    list->numbered |= ts_csv_has(csv, PHASE);
    list->unnumbered |= !ts_csv_has(csv, PHASE);
    if (list->numbered && list->unnumbered) {
        return TS_CSV_FAIL(csv, PHASE, error,
                           "some lines have a phase and some have none; fill in all of them");
    }
    // Splitting may add to a phase's number.
    return read_tile(list, SOURCE, &flow->source, error) &&
           read_tile(list, DESTINATION, &flow->destination, error) &&
           read_size(list, flow, error) &&
           ts_csv_identifier(csv, PHASE, TS_NONE - 2 * TS_MAX_PHASES, &flow->phase, error) &&
           ts_csv_u32(csv, START, 0, TS_MAX_CYCLES / 2, &flow->start, error) &&
           read_direction(csv, X_POSITIVE, &flow->packet.positive[0], error) &&
           read_direction(csv, Y_POSITIVE, &flow->packet.positive[1], error);
}

bool ts_traffic_read_list(ts_arena *arena, const ts_machine *machine, ts_input *input,
                          uint32_t most_tiles, double scale, ts_flows *traffic, ts_error *error) {
    list_reader list = {.machine = machine, .most_tiles = most_tiles, .scale = scale};
    if (!ts_csv_open_table(arena, input, &table, &list.csv, error) ||
        !find_size_column(&list, error)) {
        return false;
    }
    *traffic =
        (ts_flows){.name = ts_input_name(input), .scale = scale, .tile_count_inferred = true};
    uint32_t highest = 0;
    ts_next next = TS_NEXT_ERROR;
    while ((next = ts_csv_next(list.csv, error)) == TS_NEXT_ITEM) {
        ts_flow flow = {0};
        if (!read_flow(&list, &flow, error)) {
            return false;
        }
        if (traffic->flows.count == TS_MAX_TRANSFERS) {
            return TS_CSV_FAIL(list.csv, TS_NONE, error,
                               "the list has more transfers than the limit of %d",
                               TS_MAX_TRANSFERS);
        }
        *TS_PUSH(arena, &traffic->flows) = flow;
        highest = TS_MAX(highest, TS_MAX(flow.source, flow.destination));
        traffic->has_starts |= flow.start > 0;
        traffic->has_packets |=
            flow.packet.flits || flow.packet.positive[0] >= 0 || flow.packet.positive[1] >= 0;
    }
    traffic->tile_count = TS_MIN((highest | 1) + 1, most_tiles);
    return next == TS_NEXT_END &&
           (traffic->flows.count ||
            TS_FAIL(error, "%s: there are no lines below the header", traffic->name));
}
