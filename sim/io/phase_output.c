// Captures and rows hold nothing but numbers, and reach gigabytes, so their JSON is written
// directly: yajl would print each number through sprintf. A line to an item suits grep and diff.
#include "sim/io/phase_output.h"

bool ts_phase_output_open(ts_arena *arena, const char *path, ts_file_format format,
                          ts_phase_output *file, ts_error *error) {
    *file = (ts_phase_output){
        .path = ts_format(arena, "%s", path),
        .is_csv = format == TS_FILE_CSV ||
                  (format == TS_FILE_BY_NAME && ts_path_has_extension(path, ".csv")),
    };
    bool opened = ts_output_open(arena, path, &file->output, error);
    file->csv.output = file->output;
    return opened;
}

void ts_phase_output_csv_header(ts_phase_output *file, const char *columns, uint32_t tile_count) {
    file->stated_tile_count = tile_count;
    ts_output_text(file->output, columns);
    ts_csv_put_header(&file->csv, file->stated_tile_count ? ",tile_count" : "");
}

void ts_phase_output_end_line(ts_phase_output *file) {
    if (file->stated_tile_count) {
        ts_csv_put_number(&file->csv, file->stated_tile_count);
    }
    ts_csv_end_row(&file->csv);
}

void ts_phase_output_empty_line(ts_phase_output *file, uint32_t number, const char *columns) {
    ts_csv_put_number(&file->csv, number);
    for (; *columns; columns++) {
        if (*columns == ',') {
            ts_csv_put_empty(&file->csv);
        }
    }
    ts_phase_output_end_line(file);
}

void ts_phase_output_begin_json(ts_phase_output *file, uint32_t number, const char *list_key) {
    ts_output_printf(file->output, "%s\n{\"phase\":%u,\"%s\":[", file->phase_count ? "," : "",
                     number, list_key);
}

bool ts_phase_output_end_phase(ts_phase_output *file, ts_error *error) {
    ts_output_text(file->output, file->is_csv ? "" : "]}");
    file->phase_count++;
    return ts_output_check(file->output, error);
}

void ts_put_json_number(ts_output *output, const char *before, uint32_t number) {
    ts_output_text(output, before);
    ts_output_number(output, number);
}

void ts_put_json_list(ts_output *output, const char *before, const uint32_t *numbers,
                      uint32_t count) {
    ts_output_text(output, before);
    ts_output_write(output, "[", 1);
    for (uint32_t i = 0; i < count; i++) {
        ts_output_write(output, ",", i > 0);
        ts_output_number(output, numbers[i]);
    }
    ts_output_write(output, "]", 1);
}

bool ts_phase_output_commit(ts_phase_output *file, ts_error *error) {
    if (!file->phase_count) {
        return TS_FAIL(error, "%s: there is no phase to write", file->path);
    }
    ts_output_text(file->output, file->is_csv ? "" : "]}\n");
    return ts_output_commit(file->output, error);
}
