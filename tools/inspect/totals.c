#include "tools/inspect/totals.h"

#include "tools/plan/cost_options.h"

enum {
    MOST_MATRIX_TILES = 8192
};

static bool start(inspection_totals *totals, const inspection *found, ts_error *error) {
    uint32_t tiles = found->traffic.tile_count;
    if (totals->wants_matrix && tiles > MOST_MATRIX_TILES) {
        return TS_FAIL(error,
                       "a matrix can have up to %s tiles, and the capture has %s; `convert` lists "
                       "its transfers as CSV",
                       TS_THOUSANDS(MOST_MATRIX_TILES), TS_THOUSANDS(tiles));
    }
    totals->picture = ts_traffic_picture_new(totals->arena, found->machine, tiles);
    totals->matrix =
        TS_NEW(totals->arena, uint64_t, totals->wants_matrix ? (size_t)tiles * tiles : 0);
    return true;
}

bool inspection_totals_add(inspection_totals *totals, const inspection *found, ts_error *error) {
    if (totals->phases++ == 0 && !start(totals, found, error)) {
        return false;
    }
    const ts_phase *phase = found->phase;
    uint64_t runs = phase->iterations;
    ts_traffic_picture *picture = &totals->picture;
    for (uint32_t tile = 0; tile < picture->tile_count; tile++) {
        picture->sent[tile] += runs * found->traffic.tiles[tile].sent;
        picture->received[tile] += runs * found->traffic.tiles[tile].received;
    }
    if (totals->wants_picture) {
        ts_traffic_add_blocks(phase, picture->block, runs, picture->cells);
    }
    if (totals->wants_matrix) {
        ts_traffic_add_blocks(phase, 1, runs, totals->matrix);
    }
    totals->most_sites = TS_MAX(totals->most_sites, found->sites.count);
    totals->last_phase = phase->number;
    totals->last_label = found->traffic.label;
    totals->repeats |= runs > 1;
    totals->transfers += found->traffic.transfers;
    totals->words += runs * found->traffic.words_delivered;
    totals->lacks_cost |= !found->on_one_chip;
    totals->cost += ts_movement_cost(found->movement, found->host, found->weights);
    totals->sources.total += found->sites.sources.total;
    for (uint32_t i = 0; i < TS_ADDRESS_CLASSES; i++) {
        totals->sources.by_class[i] += found->sites.sources.by_class[i];
    }
    totals->obstacles.all_words += found->obstacles.all_words;
    for (uint32_t i = 0; i < TS_OBSTACLE_COUNT; i++) {
        totals->obstacles.transfers[i] += found->obstacles.transfers[i];
        totals->obstacles.words[i] += found->obstacles.words[i];
    }
    return true;
}

void inspection_totals_print(FILE *out, const inspection_totals *totals) {
    fprintf(out, "\n%u phases: %s transfers, %.1f%% of the sources static\n", totals->phases,
            TS_THOUSANDS(totals->transfers),
            100 * inspection_static_fraction(&totals->sources, 1000));
    fprintf(out, "  program       %s words delivered", TS_THOUSANDS(totals->words));
    if (!totals->lacks_cost) {
        fprintf(out, " and %s cost units", cost_text(totals->cost).text);
    }
    fputs(", counting every Repeat iteration\n", out);
    inspection_print_obstacles(out, totals->arena, &totals->obstacles);
}

void inspection_totals_draw(cairo_t *cr, const inspection_totals *totals, const char *title) {
    ts_arena *arena = totals->arena;
    const char *phases =
        totals->phases == 1
            ? ts_format(arena, "Phase %u: %s", totals->last_phase, totals->last_label)
            : ts_format(arena, "%u phases together", totals->phases);
    ts_traffic_picture picture = totals->picture;
    picture.title = title;
    picture.note = ts_format(arena, "%s  ·  %s transfer%s  ·  %s words delivered%s", phases,
                             TS_THOUSANDS(totals->transfers), ts_plural(totals->transfers),
                             TS_THOUSANDS(totals->words),
                             totals->repeats ? ", counting every Repeat iteration" : "");
    ts_draw_traffic(arena, cr, &picture);
}

void inspection_totals_write_matrix(ts_csv_writer *csv, const inspection_totals *totals) {
    size_t tiles = totals->picture.tile_count;
    for (size_t sender = 0; sender < tiles; sender++) {
        for (size_t receiver = 0; receiver < tiles; receiver++) {
            ts_csv_put_number(csv, TS_WORD_BYTES * totals->matrix[sender * tiles + receiver]);
        }
        ts_csv_end_row(csv);
    }
}

void inspection_totals_write_loads(ts_csv_writer *csv, const inspection_totals *totals) {
    ts_csv_put_header(csv, "tile,words_sent,words_received");
    for (uint32_t tile = 0; tile < totals->picture.tile_count; tile++) {
        ts_csv_put_number(csv, tile);
        ts_csv_put_number(csv, totals->picture.sent[tile]);
        ts_csv_put_number(csv, totals->picture.received[tile]);
        ts_csv_end_row(csv);
    }
}
