#include "tools/advise/report.h"

#include "sim/base/text.h"
#include "tools/cli/text_table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    TEXT_WIDTH = 92,
    SHOWN_HOT_SPOTS = 3,
};

static void print_paragraph(FILE *file, const char *text) {
    while (*text) {
        size_t length = strlen(text);
        if (length > TEXT_WIDTH) {
            for (length = TEXT_WIDTH; length > 1 && text[length] != ' ';) {
                length--;
            }
        }
        fprintf(file, "   %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_change(FILE *file, const advise_outcome *o, uint32_t rank,
                         const advise_change *change) {
    double share =
        100 * (double)change->saved_cycles / (double)o->advice.steps[TS_ADVICE_CAPTURED].cycles;
    const char *verb = change->is_bound           ? "saves at most"
                       : change->saved_cycles < 0 ? "on its own, costs"
                                                  : "saves";
    fprintf(file, "\n%u. %s: %s %s program cycles (%.1f%%)", rank, change->title, verb,
            TS_THOUSANDS((uint64_t)imaxabs(change->saved_cycles)), fabs(share));
    if (change->saved_patch_cycles) {
        fprintf(file, ", and %s %s of patching", change->saved_patch_cycles < 0 ? "costs" : "saves",
                TS_THOUSANDS((uint64_t)imaxabs(change->saved_patch_cycles)));
    }
    fputc('\n', file);
    print_paragraph(file, change->text);
}

static void print_changes(FILE *file, const advise_outcome *o, const advise_changes *changes) {
    uint32_t rank = 0;
    uint32_t hot_spots = 0;
    for (uint32_t i = 0; i < changes->count; i++) {
        hot_spots += changes->items[i].is_bound;
        if (!changes->items[i].is_bound || hot_spots <= SHOWN_HOT_SPOTS) {
            print_change(file, o, ++rank, &changes->items[i]);
        }
    }
    if (hot_spots > SHOWN_HOT_SPOTS) {
        uint32_t more = hot_spots - SHOWN_HOT_SPOTS;
        fprintf(file, "\n--csv lists %s smaller hot spot%s too.\n", TS_THOUSANDS(more),
                ts_plural(more));
    }
}

// A column for each kind of change that is advised, with the cycles once it is made too.
static void print_phases(FILE *file, const advise_outcome *o) {
    const ts_advice_step *steps = o->advice.steps;
    const ts_advice_step shown[] = {steps[TS_ADVICE_CAPTURED], steps[TS_ADVICE_RENUMBERED],
                                    steps[TS_ADVICE_SPARED], steps[TS_ADVICE_STEPS - 1]};
    bool moves = shown[3].placement.layout != shown[2].placement.layout;
    if (!shown[1].changes && !shown[2].changes && !moves) {
        return;
    }
    const cli_column columns[] = {{.heading = "phase"},
                                  {.heading = "runs"},
                                  {.heading = "as captured"},
                                  {.heading = shown[1].changes ? "renumbered" : NULL},
                                  {.heading = shown[2].changes ? "with spares" : NULL},
                                  {.heading = moves ? "with moves" : NULL}};
    cli_table table = cli_table_new(o->arena, "", columns, TS_COUNT(columns));
    for (uint32_t p = 0; p < o->capture->phase_count; p++) {
        cli_cell(&table, "%u", o->capture->phases[p].number);
        cli_number_cell(&table, o->capture->phases[p].iterations);
        for (size_t i = 0; i < TS_COUNT(shown); i++) {
            cli_number_cell(&table, shown[i].measured[p].cycles);
        }
    }
    cli_cell(&table, "program");
    cli_cell(&table, "%s", "");
    for (size_t i = 0; i < TS_COUNT(shown); i++) {
        cli_number_cell(&table, shown[i].cycles);
    }
    fputs("\nCycles of one run, with each change on top of those to its left:\n", file);
    cli_table_print(&table, file);
}

static double percent_fewer(const advise_outcome *o, uint64_t cycles) {
    return 100 - 100 * (double)cycles / (double)o->advice.steps[TS_ADVICE_CAPTURED].cycles;
}

void advise_print(FILE *file, const advise_outcome *outcome, const char *policy) {
    const ts_advice_step *steps = outcome->advice.steps;
    uint64_t captured = steps[TS_ADVICE_CAPTURED].cycles;
    uint64_t advised = steps[outcome->last_step].cycles;
    uint64_t moved = steps[TS_ADVICE_STEPS - 1].cycles;
    bool modelled = false;
    for (uint32_t p = 0; p < outcome->capture->phase_count; p++) {
        modelled |= steps[TS_ADVICE_CAPTURED].measured[p].modelled;
    }
    fprintf(file, "%s %sprogram cycles under %s", TS_THOUSANDS(captured),
            modelled ? "modelled " : "", policy);
    if (advised < captured) {
        fprintf(file, "; %s as advised (%.1f%% fewer)", TS_THOUSANDS(advised),
                percent_fewer(outcome, advised));
    }
    if (moved < advised) {
        fprintf(file, "; %s with --move-buffers (%.1f%% fewer)", TS_THOUSANDS(moved),
                percent_fewer(outcome, moved));
    }
    fputs(".\n", file);
    advise_changes changes = advise_rank_changes(outcome);
    if (changes.count == 0) {
        fputs("No change was found that saves a hundredth of them.\n", file);
    }
    print_changes(file, outcome, &changes);
    print_phases(file, outcome);
}

static void put_signed(ts_csv_writer *csv, int64_t number) {
    ts_csv_put_empty(csv);
    ts_output_printf(csv->output, "%" PRId64, number);
}

void advise_write_changes(ts_csv_writer *csv, const advise_outcome *outcome) {
    ts_csv_put_header(csv, "rank,change,saved_cycles,saved_patch_cycles,basis,applied,phases,"
                           "captured_cycles,advised_cycles,text");
    advise_changes changes = advise_rank_changes(outcome);
    for (uint32_t i = 0; i < changes.count; i++) {
        const advise_change *change = &changes.items[i];
        ts_csv_put_number(csv, i + 1);
        ts_csv_put_text(csv, change->name);
        put_signed(csv, change->saved_cycles);
        put_signed(csv, change->saved_patch_cycles);
        ts_csv_put_text(csv, change->is_bound ? "bound" : "measured");
        ts_csv_put_number(csv, change->applied);
        ts_csv_put_text(csv, change->phases);
        ts_csv_put_number(csv, outcome->advice.steps[TS_ADVICE_CAPTURED].cycles);
        ts_csv_put_number(csv, outcome->advice.steps[outcome->last_step].cycles);
        ts_csv_put_text(csv, change->text);
        ts_csv_end_row(csv);
    }
}

static const ts_placement *placement_of(const advise_outcome *outcome) {
    return &outcome->advice.steps[outcome->last_step].placement;
}

static void put_tile(ts_csv_writer *csv, const advise_outcome *outcome, uint32_t tile) {
    ts_csv_put_number(csv, tile);
    ts_csv_put_number(csv, placement_of(outcome)->new_tile[tile]);
}

void advise_write_map(ts_csv_writer *csv, const advise_outcome *outcome) {
    ts_csv_put_header(csv, "tile,new_tile");
    for (uint32_t tile = 0; tile < outcome->capture->tile_count; tile++) {
        put_tile(csv, outcome, tile);
        ts_csv_end_row(csv);
    }
}

static void put_buffer(ts_csv_writer *csv, const advise_outcome *outcome, const ts_buffer *buffer) {
    put_tile(csv, outcome, buffer->tile);
    ts_csv_put_hex(csv, buffer->address);
    ts_csv_put_number(csv, buffer->bytes);
}

void advise_write_spares(ts_csv_writer *csv, const advise_outcome *outcome) {
    ts_csv_put_header(csv, "tile,new_tile,address,bytes");
    ts_buffers spares = ts_spare_buffers(outcome->arena, placement_of(outcome), &outcome->advised);
    for (uint32_t i = 0; i < spares.count; i++) {
        put_buffer(csv, outcome, &spares.items[i]);
        ts_csv_end_row(csv);
    }
}

void advise_write_moves(ts_csv_writer *csv, const advise_outcome *outcome) {
    ts_csv_put_header(csv, "tile,new_tile,address,bytes,new_address,change");
    ts_buffers moved =
        ts_moved_buffers(outcome->arena, &outcome->advice.steps[TS_ADVICE_STEPS - 1].placement);
    for (uint32_t i = 0; i < moved.count; i++) {
        put_buffer(csv, outcome, &moved.items[i]);
        ts_csv_put_hex(csv, moved.items[i].new_address);
        ts_csv_put_text(csv, advise_move_name(moved.items[i].reason));
        ts_csv_end_row(csv);
    }
}
