#include "sim/rows/writer.h"

#include "sim/io/phase_output.h"
#include "sim/rows/formats.h"

struct ts_rows_writer {
    ts_phase_output file;
};

static const char columns[] = "phase,tile,words,incoming_base,outgoing_base,address,patches";

bool ts_rows_create(ts_arena *arena, const char *path, ts_file_format format,
                    ts_rows_writer **writer, ts_error *error) {
    *writer = TS_NEW(arena, ts_rows_writer, 1);
    return ts_phase_output_open(arena, path, format, &(*writer)->file, error);
}

static void write_object(ts_output *output, uint32_t tile, const ts_row *row) {
    ts_put_json_number(output, "\n{\"tile\":", tile);
    ts_put_json_list(output, ",\"words\":", row->words, row->word_count);
    if (row->incoming_base) {
        ts_put_json_number(output, ",\"incoming_base\":", row->incoming_base);
    }
    if (row->outgoing_base_count) {
        ts_put_json_list(output, ",\"outgoing_base\":", row->outgoing_bases,
                         row->outgoing_base_count);
    }
    if (row->has_address) {
        ts_put_json_number(output, ",\"address\":", row->address);
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        const ts_patch *patch = &row->patches[i];
        ts_put_json_number(output, i ? "},{\"word\":" : ",\"patches\":[{\"word\":", patch->word);
        ts_put_json_list(output, ",\"values\":", patch->values, patch->value_count);
    }
    ts_output_text(output, row->patch_count ? "}]}" : "}");
}

static void write_json(ts_phase_output *file, const ts_rows *rows) {
    if (!file->phase_count) {
        ts_output_printf(file->output,
                         "{\"format\":\"%s\",\"version\":%d,\"tile_count\":%u,%s\"phases\":[",
                         TS_ROWS_FORMAT, TS_ROWS_VERSION, rows->tile_count,
                         rows->tile_count_inferred ? "\"tile_count_inferred\":true," : "");
    }
    ts_phase_output_begin_json(file, rows->phase, "rows");
    bool first = true;
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (rows->tiles[tile].listed) {
            ts_output_write(file->output, ",", !first);
            write_object(file->output, tile, &rows->tiles[tile]);
            first = false;
        }
    }
}

static void write_hex_words(ts_output *output, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ts_output_printf(output, i ? " %08x" : "%08x", words[i]);
    }
}

static void write_line(ts_csv_writer *csv, uint32_t phase, uint32_t tile, const ts_row *row) {
    ts_csv_put_number(csv, phase);
    ts_csv_put_number(csv, tile);
    ts_csv_put_empty(csv);
    write_hex_words(csv->output, row->words, row->word_count);
    ts_csv_put_number(csv, row->incoming_base);
    ts_csv_put_list(csv, row->outgoing_bases, row->outgoing_base_count);
    ts_csv_put_list(csv, &row->address, row->has_address);
    ts_csv_put_empty(csv);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        ts_output_printf(csv->output, i ? " %u: " : "%u: ", row->patches[i].word);
        write_hex_words(csv->output, row->patches[i].values, row->patches[i].value_count);
    }
}

static bool write_csv(ts_phase_output *file, const ts_rows *rows, ts_error *error) {
    uint32_t end = rows->tile_count;
    while (end && !rows->tiles[end - 1].listed) {
        end--;
    }
    if (!file->phase_count) {
        ts_phase_output_csv_header(file, columns, rows->tile_count_inferred ? 0 : rows->tile_count);
    }
    if (!end) {
        ts_phase_output_empty_line(file, rows->phase, columns);
    }
    for (uint32_t tile = 0; tile < end; tile++) {
        const ts_row *row = &rows->tiles[tile];
        if (row->listed && !row->word_count) {
            return TS_FAIL(error, "%s: phase %u, tile %u: CSV cannot hold a row with no words",
                           file->path, rows->phase, tile);
        }
        if (row->listed) {
            write_line(&file->csv, rows->phase, tile, row);
            ts_phase_output_end_line(file);
        }
    }
    return true;
}

bool ts_rows_write(ts_rows_writer *writer, const ts_rows *rows, ts_error *error) {
    if (!writer->file.is_csv) {
        write_json(&writer->file, rows);
    } else if (!write_csv(&writer->file, rows, error)) {
        return false;
    }
    return ts_phase_output_end_phase(&writer->file, error);
}

bool ts_rows_commit(ts_rows_writer *writer, ts_error *error) {
    return ts_phase_output_commit(&writer->file, error);
}
