#include "isa/chips/row.h"
#include "sim/base/text.h"
#include "sim/fabric/listing.h"
#include "sim/io/csv.h"
#include "sim/rows/reader.h"
#include "tools/cli/command.h"

#include <stdio.h>

typedef struct {
    ts_selection tiles;
    uint32_t iteration;
} settings;

typedef struct {
    const cli_context *cli;
    const settings *options;
    ts_csv_writer csv;
    uint32_t rows_listed;
} run_state;

// A row as it runs in one iteration.
typedef struct {
    ts_arena *arena;
    uint32_t phase, tile;
    const ts_row *row;
    ts_row_listing listing;
} row_view;

static uint32_t iterations_of(const ts_row *row) {
    uint32_t iterations = TS_MAX(row->outgoing_base_count, 1);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        iterations = TS_MAX(iterations, row->patches[i].value_count);
    }
    return iterations;
}

// With no capture at hand, only the row can tell that one chip's phase uses the host.
static ts_fabric_kind fabric_of(const ts_machine *machine, const ts_row *row) {
    ts_section section;
    bool has_steps = machine->fabric == TS_FABRIC_IPU21 &&
                     ts_section_decode(row->words, row->word_count, 0, &section) &&
                     section.first > 0;
    return has_steps ? TS_FABRIC_CHIPS : machine->fabric;
}

static row_view view_of(const run_state *state, ts_arena *arena, const ts_rows *rows,
                        uint32_t tile) {
    const ts_row *row = &rows->tiles[tile];
    uint32_t iteration = state->options->iteration;
    const ts_machine *machine = &state->cli->machine;
    return (row_view){arena, rows->phase, tile, row,
                      ts_list_row(arena, machine, fabric_of(machine, row), row, tile, iteration)};
}

static void print_heading(const run_state *state, const row_view *view) {
    const ts_machine *machine = &state->cli->machine;
    printf("%sphase %u, tile %u", state->rows_listed ? "\n" : "", view->phase, view->tile);
    if (machine->grid.width) {
        printf(" at (%u,%u): ", ts_grid_x(&machine->grid, view->tile),
               ts_grid_y(&machine->grid, view->tile));
    } else if (machine->fabric == TS_FABRIC_IPU21) {
        printf(" (physical %u): ", machine->tiles[view->tile].physical);
    } else {
        printf(": ");
    }
    if (view->listing.cycles != TS_NO_CYCLE) {
        printf("%s cycles, ", TS_THOUSANDS(view->listing.cycles));
    }
    printf("%s bytes", TS_THOUSANDS(ts_row_bytes(view->row)));
    if (view->row->has_address) {
        printf(" at 0x%x", view->row->address);
    }
    if (iterations_of(view->row) > 1) {
        printf(", iteration %u of %u", state->options->iteration, iterations_of(view->row));
    }
    if (view->row->incoming_base != 0) {
        printf(", incoming base 0x%x", view->row->incoming_base);
    }
    uint32_t outgoing_base = ts_outgoing_base(view->row, state->options->iteration);
    if (outgoing_base != 0) {
        printf(", outgoing base 0x%x", outgoing_base);
    }
    puts("\n" TS_LISTING_HEADER);
}

static void print_row(const run_state *state, const row_view *view) {
    print_heading(state, view);
    for (uint32_t i = 0; i < view->listing.lines.count; i++) {
        const ts_row_line *line = &view->listing.lines.items[i];
        printf("%s%s\n", ts_row_line_text(view->arena, &view->listing, line),
               ts_line_is_patched(view->row, line) ? " (patched)" : "");
    }
}

static void write_row(ts_csv_writer *csv, const row_view *view) {
    for (uint32_t i = 0; i < view->listing.lines.count; i++) {
        const ts_row_line *line = &view->listing.lines.items[i];
        ts_csv_put_number(csv, view->phase);
        ts_csv_put_number(csv, view->tile);
        ts_csv_put_number(csv, line->word);
        if (line->cycle == TS_NO_CYCLE) {
            ts_csv_put_empty(csv);
        } else {
            ts_csv_put_number(csv, line->cycle);
        }
        ts_csv_put_hex(csv, view->listing.words[line->word]);
        for (uint32_t k = 1; k < line->size; k++) {
            ts_output_printf(csv->output, " 0x%x", view->listing.words[line->word + k]);
        }
        ts_csv_put_text(csv, line->text);
        ts_csv_put_text(csv, ts_line_is_patched(view->row, line) ? "True" : "False");
        ts_csv_end_row(csv);
    }
}

static bool list_rows(run_state *state, ts_arena *arena, const ts_rows *rows, ts_error *error) {
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (!rows->tiles[tile].listed || !ts_selection_has(&state->options->tiles, tile)) {
            continue;
        }
        uint32_t iterations = iterations_of(&rows->tiles[tile]);
        if (iterations > 1 && state->options->iteration >= iterations) {
            return TS_FAIL(error, "--iteration: phase %u has only iterations 0 to %u", rows->phase,
                           iterations - 1);
        }
        row_view view = view_of(state, arena, rows, tile);
        if (state->cli->csv) {
            write_row(&state->csv, &view);
        } else {
            print_row(state, &view);
        }
        state->rows_listed++;
    }
    return true;
}

static bool list_phases(run_state *state, ts_rows_reader *reader, ts_error *error) {
    ts_next next = TS_NEXT_ITEM;
    while (next == TS_NEXT_ITEM) {
        ts_arena *arena = ts_arena_child(state->cli->arena);
        ts_rows rows;
        next = ts_rows_next(reader, arena, &rows, error);
        if (next == TS_NEXT_ITEM && !list_rows(state, arena, &rows, error)) {
            return false;
        }
        ts_arena_free(arena);
    }
    return next == TS_NEXT_END;
}

static bool run(cli_context *cli, const void *options, ts_error *error) {
    run_state state = {.cli = cli, .options = options};
    ts_rows_reader *reader = NULL;
    if (!ts_rows_open(cli->arena, &cli->machine, cli->operands.items[0], &cli->read, &reader,
                      error)) {
        return false;
    }
    if (cli->csv) {
        if (!ts_output_open(cli->arena, "-", &state.csv.output, error)) {
            return false;
        }
        ts_csv_put_header(&state.csv, "phase,tile,word,cycle,code,instruction,patched");
    }
    if (!list_phases(&state, reader, error)) {
        return false;
    }
    if (state.rows_listed == 0) {
        cli_note("none of the selected tiles has a row: they are idle");
    }
    return !cli->csv || ts_output_commit(state.csv.output, error);
}

static const cli_option options[] = {
    {"tile", 0, "LIST", CLI_SELECTION(settings, tiles),
     .help = "only these tiles, as in 0,8-11; repeatable (default all)"},
    {"iteration", 0, "N", CLI_U32(settings, iteration, 0, UINT32_MAX),
     .help = "apply this Repeat iteration's bases and patches (default 0)"},
    {0},
};

const cli_command cli_disasm = {
    .name = "disasm",
    .usage = "ROWS",
    .summary = "list rows with their cycles",
    .description = "Lists each row's instructions with the cycle in which they start and the cycle "
                   "in which their controls act. Tiles are logical numbers, and addresses are in "
                   "bytes, with the row's bases added.",
    .examples = "tilesim disasm rows.json --phase 3 --tile 0,12",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_CAPTURE | CLI_CSV,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
