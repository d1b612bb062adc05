#include "sched/timing/timing.h"

#include "sched/meaning/form.h"
#include "sched/schedule.h"
#include "sim/base/limits.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum {
    PHASE,
    TRANSFER,
    START,
    OFFSET,
    WORDS,
    WIDTH,
    TILES,
    ROUTE,
    PERIOD,
    FROM_TILE,
    FROM_ADDRESS,
    TO_ADDRESS,
};

static const ts_csv_column columns[] = {
    [PHASE] = {"phase", false},
    [TRANSFER] = {"transfer", true},
    [START] = {"start", false},
    [OFFSET] = {"offset", false},
    [WORDS] = {"words", false},
    [WIDTH] = {"width", false},
    [TILES] = {"tiles", false},
    [ROUTE] = {"route", false},
    [PERIOD] = {"period", false},
    [FROM_TILE] = {"from_tile", false},
    [FROM_ADDRESS] = {"from_address", false},
    [TO_ADDRESS] = {"to_address", false},
};

static const char *const if_absent[TS_COUNT(columns)] = {
    [START] = "tilesim chooses the times, and the file gives only an order",
};

static const ts_csv_table table = {
    .columns = columns, .column_count = TS_COUNT(columns), .if_absent = if_absent};

// The numbers in one cell, among those of the file.
typedef struct {
    uint32_t first, count;
} list;

typedef struct {
    uint64_t number;
    uint32_t phase, transfer, offset;
    uint32_t start; // or TS_NONE
    uint32_t words; // 0 for the rest of the transfer
    uint32_t period;
    uint32_t from_tile; // or TS_NONE
    list tiles, from_addresses, to_addresses;
    bool has_width, paired;
    const char *route;
} line;

struct ts_timing_file {
    const char *name;
    TS_VECTOR(line) lines;
    ts_indices numbers;
    ts_keyed *by_phase;
};

static bool read_list(ts_arena *arena, const ts_csv *csv, uint32_t column, ts_timing_file *file,
                      list *cell, ts_error *error) {
    uint32_t most = column == TILES ? TS_TILE_LIMIT - 1 : UINT32_MAX;
    cell->first = file->numbers.count;
    bool valid = ts_csv_list(csv, column, 0, most, arena, &file->numbers, error);
    cell->count = file->numbers.count - cell->first;
    return valid;
}

static bool read_line(ts_arena *arena, const ts_csv *csv, ts_timing_file *file, line *entry,
                      ts_error *error) {
    entry->has_width = ts_csv_has(csv, WIDTH);
    return ts_csv_identifier(csv, TRANSFER, TS_MAX_TRANSFERS, &entry->transfer, error) &&
           ts_csv_u32(csv, START, 0, TS_MAX_CYCLES, &entry->start, error) &&
           ts_csv_u32(csv, OFFSET, 0, UINT32_MAX, &entry->offset, error) &&
           ts_csv_u32(csv, WORDS, 1, UINT32_MAX, &entry->words, error) &&
           ts_csv_width(csv, WIDTH, &entry->paired, error) &&
           read_list(arena, csv, TILES, file, &entry->tiles, error) &&
           ts_csv_string(csv, ROUTE, arena, &entry->route, error) &&
           ts_csv_u32(csv, PERIOD, 0, TS_MAX_CYCLES, &entry->period, error) &&
           ts_csv_identifier(csv, FROM_TILE, TS_TILE_LIMIT - 1, &entry->from_tile, error) &&
           read_list(arena, csv, FROM_ADDRESS, file, &entry->from_addresses, error) &&
           read_list(arena, csv, TO_ADDRESS, file, &entry->to_addresses, error);
}

static bool read_lines(ts_arena *arena, ts_csv *csv, const ts_selection *phases,
                       ts_timing_file *file, ts_error *error) {
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
        line entry = {.number = ts_csv_line(csv), .start = TS_NONE, .from_tile = TS_NONE};
        if (ts_csv_has_column(csv, PHASE) && !ts_csv_has(csv, PHASE)) {
            return TS_CSV_FAIL(csv, PHASE, error, "the cell is empty");
        }
        if (!ts_csv_identifier(csv, PHASE, UINT32_MAX, &entry.phase, error)) {
            return false;
        }
        if (!ts_selection_has(phases, entry.phase)) {
            continue;
        }
        if (!read_line(arena, csv, file, &entry, error)) {
            return false;
        }
        if (file->lines.count == TS_MAX_DESTINATIONS || file->numbers.count > TS_MAX_DESTINATIONS) {
            return TS_CSV_FAIL(csv, TS_NONE, error, "too many pieces: select fewer phases");
        }
        *TS_PUSH(arena, &file->lines) = entry;
    }
    return next == TS_NEXT_END;
}

bool ts_timing_read(ts_arena *arena, ts_input *input, const ts_selection *phases,
                    ts_timing_file **result, ts_error *error) {
    ts_timing_file *file = TS_NEW(arena, ts_timing_file, 1);
    file->name = ts_input_name(input);
    if (ts_input_is_json(input)) {
        return TS_FAIL(error, "%s: this is JSON, but timing is CSV; rows go with --rows",
                       file->name);
    }
    ts_csv *csv = NULL;
    if (!ts_csv_open_table(arena, input, &table, &csv, error) ||
        !read_lines(arena, csv, phases, file, error)) {
        return false;
    }
    file->by_phase = TS_NEW_RAW(arena, ts_keyed, file->lines.count);
    for (uint32_t i = 0; i < file->lines.count; i++) {
        file->by_phase[i] = (ts_keyed){file->lines.items[i].phase, i};
    }
    ts_sort_keyed(arena, file->by_phase, file->lines.count);
    *result = file;
    return true;
}

// How many lines belong to phases below a number.
static uint32_t lines_before(const ts_timing_file *file, uint64_t phase) {
    uint32_t line_index = 0;
    TS_FIRST_WHERE(line_index, 0, file->lines.count, file->by_phase[line_index].key >= phase);
    return line_index;
}

typedef struct {
    const ts_timing_file *file;
    ts_arena *arena;
    const ts_phase *phase;
    ts_widths widths;
    // By tile: its index among the destinations of the last transfer that had it.
    uint32_t *receiver_of;
} resolver;

static bool find_receivers(resolver *state, const line *entry, ts_piece *piece, ts_error *error) {
    const ts_transfer *transfer = &state->phase->transfers[entry->transfer];
    const ts_destination *destinations = ts_destinations(state->phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        state->receiver_of[destinations[i].tile] = i;
    }
    uint32_t *receivers = TS_NEW_RAW(state->arena, uint32_t, entry->tiles.count);
    for (uint32_t i = 0; i < entry->tiles.count; i++) {
        uint32_t tile = state->file->numbers.items[entry->tiles.first + i];
        receivers[i] = tile < state->phase->tile_count ? state->receiver_of[tile] : TS_NONE;
        if (receivers[i] >= transfer->destination_count ||
            destinations[receivers[i]].tile != tile) {
            return TS_FAIL(error, "tile %u is no receiver of transfer %u", tile, entry->transfer);
        }
    }
    piece->receiver_count = entry->tiles.count;
    piece->receivers = receivers;
    return true;
}

// What the line leaves out is as in its transfer.
static bool find_rewrite(const resolver *state, const line *entry, ts_piece *piece,
                         ts_error *error) {
    const ts_phase *phase = state->phase;
    const uint32_t *numbers = state->file->numbers.items;
    list to = entry->to_addresses;
    if (entry->from_tile != TS_NONE && !entry->from_addresses.count) {
        return TS_FAIL(error, "from_tile needs a from_address beside it");
    }
    if (to.count && (!entry->tiles.count || (to.count > 1 && to.count != entry->tiles.count))) {
        return TS_FAIL(error, "to_address needs `tiles`, and one address for each or one for all");
    }
    ts_rewrite *rewrite = ts_rewrite_of(state->arena, phase, piece);
    rewrite->source = entry->from_tile == TS_NONE ? rewrite->source : entry->from_tile;
    if (entry->from_addresses.count) {
        rewrite->address_count = entry->from_addresses.count;
        rewrite->source_addresses = TS_COPY(
            state->arena, uint32_t, &numbers[entry->from_addresses.first], rewrite->address_count);
    }
    if (to.count) {
        ts_destination *destinations = TS_NEW_RAW(state->arena, ts_destination, entry->tiles.count);
        for (uint32_t i = 0; i < entry->tiles.count; i++) {
            destinations[i] = (ts_destination){numbers[entry->tiles.first + i],
                                               numbers[to.first + (to.count > 1 ? i : 0)]};
        }
        rewrite->destination_count = entry->tiles.count;
        rewrite->destinations = destinations;
    }
    piece->receiver_count = 0;
    piece->receivers = NULL;
    piece->rewrite = rewrite;
    return true;
}

static ts_width default_width(const resolver *state, ts_piece piece) {
    // A piece may pair where its whole transfer cannot, as when it names only whole pairs.
    const ts_transfer *transfer = &state->phase->transfers[piece.transfer];
    bool wanted = state->widths == TS_WIDTHS_PAIRED ||
                  ts_width_under(state->phase, transfer, state->widths) == TS_PAIRED;
    ts_error why_not;
    piece.width = TS_PAIRED;
    return wanted && ts_piece_check(state->phase, &piece, &why_not) ? TS_PAIRED : TS_ORDINARY;
}

static bool resolve(resolver *state, const line *entry, ts_piece *piece, ts_error *error) {
    const ts_phase *phase = state->phase;
    if (entry->transfer >= phase->transfer_count) {
        return TS_FAIL(error, "phase %u has no transfer %u: it has %u, counted from 0",
                       phase->number, entry->transfer, phase->transfer_count);
    }
    uint32_t words = phase->transfers[entry->transfer].words;
    if (entry->offset >= words) {
        return TS_FAIL(error, "offset %u is past the %u words of transfer %u", entry->offset, words,
                       entry->transfer);
    }
    *piece = (ts_piece){
        .transfer = entry->transfer,
        .offset = entry->offset,
        .words = entry->words ? entry->words : words - entry->offset,
        .width = entry->paired ? TS_PAIRED : TS_ORDINARY,
        .start = entry->start == TS_NONE ? 0 : entry->start,
        .route = entry->route,
        .period = entry->period,
    };
    bool own_destinations = entry->to_addresses.count > 0;
    if (entry->tiles.count && !own_destinations && !find_receivers(state, entry, piece, error)) {
        return false;
    }
    if ((own_destinations || entry->from_tile != TS_NONE || entry->from_addresses.count) &&
        !find_rewrite(state, entry, piece, error)) {
        return false;
    }
    if (!entry->has_width) {
        piece->width = default_width(state, *piece);
    }
    return ts_piece_check(phase, piece, error);
}

bool ts_timing_find(const ts_timing_file *file, ts_arena *arena, const ts_phase *phase,
                    ts_widths widths, ts_timing *timing, ts_error *error) {
    uint32_t first = lines_before(file, phase->number);
    uint32_t count = lines_before(file, (uint64_t)phase->number + 1) - first;
    if (count == 0 && phase->transfer_count > 0) {
        return TS_FAIL(error, "%s: there are no lines for phase %u", file->name, phase->number);
    }
    resolver state = {.file = file,
                      .arena = arena,
                      .phase = phase,
                      .widths = widths,
                      .receiver_of = TS_NEW(arena, uint32_t, phase->tile_count)};
    ts_piece *pieces = TS_NEW_RAW(arena, ts_piece, count);
    *timing = (ts_timing){.piece_count = count, .pieces = pieces};
    for (uint32_t i = 0; i < count; i++) {
        const line *entry = &file->lines.items[file->by_phase[first + i].index];
        bool timed = entry->start != TS_NONE;
        if (i > 0 && timed != timing->timed) {
            return TS_FAIL(error,
                           "%s: line %" PRIu64 ": only some lines of phase %u have a start; give "
                           "it on all to fix the times, or on none to give an order",
                           file->name, entry->number, phase->number);
        }
        timing->timed = timed;
        if (!resolve(&state, entry, &pieces[i], error)) {
            return TS_FAIL_AT(error, "%s: line %" PRIu64, file->name, entry->number);
        }
    }
    return true;
}

static bool is_one_of(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter) != NULL;
}

static bool cell_is(ts_bytes cell, const char *name) {
    while (cell.size > 0 && is_one_of(cell.bytes[0], " \"")) {
        cell.bytes++;
        cell.size--;
    }
    while (cell.size > 0 && is_one_of(cell.bytes[cell.size - 1], " \"")) {
        cell.size--;
    }
    return cell.size == strlen(name) && strncasecmp(cell.bytes, name, cell.size) == 0;
}

// Timing must have the column `transfer`, and rows as CSV must have `tile`.
bool ts_timing_detect(const ts_input *input) {
    ts_bytes text = ts_input_start(input);
    size_t start = 0;
    for (size_t at = 0; at <= text.size; at++) {
        if (at == text.size || is_one_of(text.bytes[at], ",;|\t\r\n")) {
            ts_bytes cell = {text.bytes + start, at - start};
            if (cell_is(cell, "transfer") || cell_is(cell, "tile")) {
                return cell_is(cell, "transfer");
            }
            start = at + 1;
        }
    }
    return false;
}
