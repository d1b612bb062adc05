// The two formats of a capture: each reads transfers into a draft, and builds a phase from it.
#ifndef TS_SIM_CAPTURE_FORMATS_H
#define TS_SIM_CAPTURE_FORMATS_H

#include "sim/capture/builder.h"
#include "sim/io/phase_file.h"

enum {
    TS_CAPTURE_VERSION = 4,
};

#define TS_HOST_NAME "host"

static inline const char *ts_captured_width_name(ts_width width) {
    return width == TS_PAIRED ? "Paired64" : "Word32";
}

bool ts_capture_read_object(ts_json_stream *json, ts_draft *draft, ts_error *error);
void ts_capture_build_objects(const ts_draft *draft, ts_phase_builder *builder);

// The same, and then ts_phase_take_host.
bool ts_capture_build_json(const ts_machine *machine, const ts_draft *draft,
                           ts_phase_builder *builder, ts_error *error);

enum {
    TS_CAPTURE_TRANSFER = TS_FIRST_OWN_COLUMN,
    TS_CAPTURE_SOURCE,
    TS_CAPTURE_SOURCE_ADDRESS,
    TS_CAPTURE_WORDS,
    TS_CAPTURE_TILE,
    TS_CAPTURE_ADDRESS,
    TS_CAPTURE_WIDTH,
    TS_CAPTURE_COLUMNS,
};

bool ts_capture_read_line(const ts_csv *csv, ts_draft *draft, ts_error *error);

// This also checks the transfers, as only it knows their lines.
bool ts_capture_build_lines(const ts_machine *machine, const ts_draft *draft,
                            ts_phase_builder *builder, ts_error *error);

#endif
