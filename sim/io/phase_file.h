// What captures and rows share: a JSON or CSV file of numbered phases, of which some are selected.
// A phase comes out as a draft, a flat list of words whose layout is up to the file's kind. A draft
// can wait in the readahead, so keys, lines and phases may come in any order.
#ifndef TS_SIM_IO_PHASE_FILE_H
#define TS_SIM_IO_PHASE_FILE_H

#include "sim/io/contents.h"
#include "sim/io/csv.h"
#include "sim/io/json_stream.h"
#include "sim/io/readahead.h"
#include "sim/io/selection.h"

typedef struct {
    ts_arena *arena;
    uint32_t number;
    ts_indices words;
    ts_indices parts[4];   // scratch, for an item whose members come in any order
    uint32_t highest_tile; // of an item that was just read
} ts_draft;

// The columns that every kind's table starts with.
enum {
    TS_COLUMN_PHASE,
    TS_COLUMN_TILE_COUNT,
    TS_FIRST_OWN_COLUMN,
};

typedef struct {
    ts_contents contents;
    const char *list_key; // of a phase's items
    const char *item;     // what one is called
    uint32_t most_items;
    const char *format; // the value of "format", or NULL for a kind that has none
    const char *version_key;
    uint32_t latest_version;
    bool needs_header; // a version and a tile count
    ts_csv_table table;
    // The optional column by which several lines make one item, or 0; and how many lines a phase
    // may then have.
    uint32_t group_column, most_grouped_lines;

    // Each appends an item to the draft: a JSON object whose brace was taken, or a CSV row.
    bool (*read_object)(ts_json_stream *json, ts_draft *draft, ts_error *error);
    bool (*read_line)(const ts_csv *csv, ts_draft *draft, ts_error *error);
} ts_phase_file_kind;

typedef struct {
    ts_arena *arena;
    const ts_phase_file_kind *kind;
    ts_input *input;
    const char *name;
    bool seems_other_kind;
    ts_selection selection;
    uint32_t tile_count, most_tiles;
    uint32_t refused_tile_count; // after an error: a count above most_tiles, if that was the cause
    bool tile_count_given, tile_count_inferred;
    uint32_t highest_tile;
    ts_readahead *ahead;
    uint32_t next_entry; // no entry before it is waiting
    ts_draft draft;

    ts_json_stream *json; // NULL for CSV
    uint32_t top_keys;    // seen so far
    bool ended;
} ts_phase_file;

// Afterwards the tile count is known. It is the file's own if `tile_count` is 0.
bool ts_phase_file_open(ts_arena *arena, const ts_phase_file_kind *kind, ts_input *input,
                        ts_selection selection, uint32_t tile_count, uint32_t most_tiles,
                        ts_phase_file *file, ts_error *error);

// Makes a result from file->draft. Its error need not name the file.
typedef bool ts_draft_builder(const ts_phase_file *file, ts_arena *arena, void *result,
                              ts_error *error);

// Builds the phase with the number, or with TS_NONE the next selected one, in the arena. Both the
// file's arena and that one are guarded.
ts_next ts_phase_file_read(ts_phase_file *file, uint32_t number, ts_draft_builder *build,
                           ts_arena *arena, void *result, ts_error *error);

double ts_phase_file_fraction(const ts_phase_file *file);

// Reads to the end, and keeps nothing.
bool ts_phase_file_finish(ts_phase_file *file, ts_error *error);

// For the kinds' readers.
void ts_draft_append(ts_draft *draft, const uint32_t *words, size_t count);
void ts_draft_clear_parts(ts_draft *draft);
uint32_t ts_draft_line(const ts_csv *csv);

// For phase_file_json.c and phase_file_csv.c. The JSON reader's errors do not name the file.
void ts_phase_file_reset_draft(ts_phase_file *file);
bool ts_phase_file_add_entry(ts_phase_file *file, uint32_t number, ts_error *error);
bool ts_phase_file_check_size(uint64_t words, ts_error *error);
bool ts_phase_file_start_json(ts_phase_file *file, ts_error *error);
bool ts_phase_file_read_csv(ts_phase_file *file, ts_error *error);

// Reads on to the next selected phase, if `keep`, or else to the end.
ts_next ts_phase_file_next_json(ts_phase_file *file, bool keep, ts_error *error);

#endif
