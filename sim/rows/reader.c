#include "sim/rows/reader.h"

#include "isa/ipu21/instruction.h"
#include "sim/base/limits.h"
#include "sim/capture/builder.h"
#include "sim/rows/formats.h"

struct ts_rows_reader {
    const ts_machine *machine;
    ts_phase_file file;
};

static const ts_csv_column columns[TS_ROWS_COLUMNS] = {
    [TS_COLUMN_PHASE] = {"phase", false},
    [TS_COLUMN_TILE_COUNT] = {"tile_count", false},
    [TS_ROWS_TILE] = {"tile", true},
    [TS_ROWS_WORDS] = {"words", true},
    [TS_ROWS_INCOMING_BASE] = {"incoming_base", false},
    [TS_ROWS_OUTGOING_BASE] = {"outgoing_base", false},
    [TS_ROWS_ADDRESS] = {"address", false},
    [TS_ROWS_PATCHES] = {"patches", false},
};

static const char *const if_absent[TS_ROWS_COLUMNS] = {
    [TS_COLUMN_PHASE] = "all rows are of phase 0",
    [TS_ROWS_INCOMING_BASE] = "pointers count from address 0",
};

static const ts_phase_file_kind rows_kind = {
    .contents = TS_HOLDS_ROWS,
    .list_key = "rows",
    .item = "row",
    .most_items = TS_TILE_LIMIT,
    .format = TS_ROWS_FORMAT,
    .version_key = "version",
    .latest_version = TS_ROWS_VERSION,
    .table = {.columns = columns, .column_count = TS_ROWS_COLUMNS, .if_absent = if_absent},
    .read_object = ts_rows_read_object,
    .read_line = ts_rows_read_line,
};

bool ts_rows_open_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                        const ts_read_options *options, ts_rows_reader **reader, ts_error *error) {
    *reader = TS_NEW(arena, ts_rows_reader, 1);
    (*reader)->machine = machine;
    ts_read_options chosen = options ? *options : (ts_read_options){0};
    if (!ts_phase_file_open(arena, &rows_kind, input, chosen.phases, chosen.tile_count,
                            machine->tile_count, &(*reader)->file, error)) {
        ts_suggest_machine(machine, (*reader)->file.refused_tile_count, error);
        return false;
    }
    return true;
}

bool ts_rows_open(ts_arena *arena, const ts_machine *machine, const char *path,
                  const ts_read_options *options, ts_rows_reader **reader, ts_error *error) {
    ts_input *input = NULL;
    return ts_input_open(arena, path, &input, error) &&
           ts_rows_open_input(arena, machine, input, options, reader, error);
}

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase; // or NULL
    uint32_t iterations;   // 0 while no list has shown them
    ts_rows *rows;
} rows_request;

// The row points into the words. Returns where the next one starts.
static const uint32_t *unpack_row(ts_arena *arena, const uint32_t *head, ts_row *row) {
    *row = (ts_row){
        .listed = true,
        .has_address = head[TS_ROW_HAS_ADDRESS],
        .address = head[TS_ROW_ADDRESS],
        .word_count = head[TS_ROW_WORD_COUNT],
        .words = head + TS_ROW_HEAD_WORDS,
        .incoming_base = head[TS_ROW_INCOMING_BASE],
        .outgoing_base_count = head[TS_ROW_BASE_COUNT],
        .patch_count = head[TS_ROW_PATCH_COUNT],
    };
    row->outgoing_bases = row->words + row->word_count;
    const uint32_t *word = row->outgoing_bases + row->outgoing_base_count;
    if (row->patch_count) {
        ts_patch *patches = TS_NEW_RAW(arena, ts_patch, row->patch_count);
        for (uint32_t i = 0; i < row->patch_count; word += 2 + patches[i++].value_count) {
            patches[i] = (ts_patch){word[0], word[1], word + 2};
        }
        row->patches = patches;
    }
    return word;
}

static bool check_entries(rows_request *request, uint32_t count, ts_error *error) {
    if (!count) {
        return TS_FAIL(error, "there are no values");
    }
    if (count > 1 && !request->iterations) {
        request->iterations = count;
    }
    return count == 1 || count == request->iterations ||
           TS_FAIL(error,
                   "there are %u values, but the phase has %u iteration%s; give one for each, or "
                   "one for all",
                   count, request->iterations, request->iterations == 1 ? "" : "s");
}

static bool check_base(const ts_machine *machine, const char *name, uint32_t base,
                       ts_error *error) {
    return base < ts_memory_end(machine) ||
           TS_FAIL(error, "%s 0x%x must be below 0x%x", name, base, ts_memory_end(machine));
}

static bool check_cycles(const ts_row *row, ts_error *error) {
    if ((uint64_t)row->word_count * TS_CYCLES_DELAY <= TS_MAX_CYCLES) {
        return true;
    }
    uint64_t cycles = 0;
    ts_instruction instruction;
    for (uint32_t at = 0, size = 0;
         at < row->word_count &&
         (size = ts_decode(&row->words[at], row->word_count - at, &instruction));
         at += size) {
        cycles += instruction.cycles;
    }
    return cycles <= TS_MAX_CYCLES ||
           TS_FAIL(error, "the row lasts %llu cycles, more than the limit of %d",
                   (unsigned long long)cycles, TS_MAX_CYCLES);
}

static bool check_row(rows_request *request, const ts_row *row, ts_error *error) {
    if (row->outgoing_base_count && !check_entries(request, row->outgoing_base_count, error)) {
        return TS_FAIL_AT(error, "outgoing_base");
    }
    for (uint32_t i = 0; i < row->outgoing_base_count; i++) {
        if (!check_base(request->machine, "outgoing_base", row->outgoing_bases[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        if (!check_entries(request, row->patches[i].value_count, error)) {
            return TS_FAIL_AT(error, "the patch of word %u", row->patches[i].word);
        }
    }
    return check_base(request->machine, "incoming_base", row->incoming_base, error) &&
           (request->machine->fabric != TS_FABRIC_IPU21 || check_cycles(row, error));
}

static bool check_tile(const rows_request *request, uint32_t tile, ts_error *error) {
    const ts_rows *rows = request->rows;
    if (tile >= rows->tile_count) {
        bool may_be_more = request->phase && request->phase->tile_count_inferred;
        bool may_be_physical = request->machine->fabric == TS_FABRIC_IPU21 &&
                               ts_logical(request->machine, tile) < rows->tile_count;
        return TS_FAIL(
            error, "the %s has only tiles 0 to %u%s%s", request->phase ? "capture" : "file",
            rows->tile_count - 1, may_be_more ? "; give --tiles if there are more" : "",
            may_be_physical
                ? " (this is the physical number of one of them, and files take logical numbers)"
                : "");
    }
    return !rows->tiles[tile].listed || TS_FAIL(error, "the tile has two rows");
}

static bool check_tile_count(const ts_phase_file *file, const ts_phase *phase, ts_error *error) {
    return !phase || ts_real_tile_count(phase) == file->tile_count || phase->tile_count_inferred ||
           file->tile_count_inferred ||
           TS_FAIL(error, "these rows are for a tile_count of %u, but the capture's is %u",
                   file->tile_count, ts_real_tile_count(phase));
}

static bool build_rows(const ts_phase_file *file, ts_arena *arena, void *result, ts_error *error) {
    rows_request *request = result;
    if (!check_tile_count(file, request->phase, error)) {
        return false;
    }
    ts_rows *rows = request->rows;
    *rows = (ts_rows){
        .phase = file->draft.number,
        .tile_count = request->phase ? ts_real_tile_count(request->phase) : file->tile_count,
        .tile_count_inferred = !request->phase && file->tile_count_inferred,
    };
    rows->tiles =
        TS_NEW(arena, ts_row, request->phase ? request->phase->tile_count : rows->tile_count);
    const uint32_t *head =
        TS_COPY(arena, uint32_t, file->draft.words.items, file->draft.words.count);
    for (const uint32_t *end = head + file->draft.words.count; head < end;) {
        uint32_t line = head[TS_ROW_LINE];
        uint32_t tile = head[TS_ROW_TILE];
        ts_row row;
        head = unpack_row(arena, head, &row);
        if (!check_tile(request, tile, error) || !check_row(request, &row, error)) {
            ts_error_prefix(error, "phase %u, tile %u", rows->phase, tile);
            return line && TS_FAIL_AT(error, "line %u", line);
        }
        rows->tiles[tile] = row;
    }
    return true;
}

bool ts_rows_find(ts_rows_reader *reader, const ts_phase *phase, ts_arena *arena, ts_rows *rows,
                  ts_error *error) {
    rows_request request = {reader->machine, phase, phase->iterations, rows};
    return ts_phase_file_read(&reader->file, phase->number, build_rows, arena, &request, error) ==
           TS_NEXT_ITEM;
}

bool ts_rows_finish(ts_rows_reader *reader, ts_error *error) {
    return ts_phase_file_finish(&reader->file, error);
}

ts_next ts_rows_next(ts_rows_reader *reader, ts_arena *arena, ts_rows *rows, ts_error *error) {
    rows_request request = {reader->machine, NULL, 0, rows};
    return ts_phase_file_read(&reader->file, TS_NONE, build_rows, arena, &request, error);
}
