// The two formats of rows. Both are read into drafts of one layout.
#ifndef TS_SIM_ROWS_FORMATS_H
#define TS_SIM_ROWS_FORMATS_H

#include "sim/io/phase_file.h"

enum {
    TS_ROWS_VERSION = 1,
};

// A row in a draft: these, its words, its outgoing bases, and its patches. A patch is its word, its
// number of values, and those.
enum {
    TS_ROW_LINE, // 0 in JSON
    TS_ROW_TILE,
    TS_ROW_HAS_ADDRESS,
    TS_ROW_ADDRESS,
    TS_ROW_INCOMING_BASE,
    TS_ROW_WORD_COUNT,
    TS_ROW_BASE_COUNT,
    TS_ROW_PATCH_COUNT,
    TS_ROW_HEAD_WORDS,
};

enum {
    TS_ROWS_TILE = TS_FIRST_OWN_COLUMN,
    TS_ROWS_WORDS,
    TS_ROWS_INCOMING_BASE,
    TS_ROWS_OUTGOING_BASE,
    TS_ROWS_ADDRESS,
    TS_ROWS_PATCHES,
    TS_ROWS_COLUMNS,
};

bool ts_rows_read_object(ts_json_stream *json, ts_draft *draft, ts_error *error);
bool ts_rows_read_line(const ts_csv *csv, ts_draft *draft, ts_error *error);

#endif
