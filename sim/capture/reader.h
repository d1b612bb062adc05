// Reads a capture, as JSON or CSV, one valid phase at a time and in the file's order.
#ifndef TS_SIM_CAPTURE_READER_H
#define TS_SIM_CAPTURE_READER_H

#include "sim/capture/phase.h"
#include "sim/io/input.h"
#include "sim/io/selection.h"

typedef struct ts_capture_reader ts_capture_reader;

// Zeroed options, or NULL, read every phase with the file's tile count.
typedef struct {
    ts_selection phases;
    uint32_t tile_count; // overrides the file's
    // Where to put the machine that the input itself describes, if it does. Point it at the
    // machine that you pass to the reader. With NULL, that machine stays as it is.
    ts_machine *described;
    double scale_bytes; // multiplies the sizes of traffic that has no addresses; 0 stands for 1
    bool drops_local;   // leave out such traffic from a tile to itself, also on a packet network
} ts_read_options;

// The reader lives in the arena. The machine and the selection's ranges must outlive it.
TS_API bool ts_capture_open(ts_arena *arena, const ts_machine *machine, const char *path,
                            const ts_read_options *options, ts_capture_reader **reader,
                            ts_error *error);
TS_API bool ts_capture_open_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                                  const ts_read_options *options, ts_capture_reader **reader,
                                  ts_error *error);

TS_API uint32_t ts_capture_tile_count(const ts_capture_reader *reader);

// Puts the next selected phase in `arena`, which may belong to another thread than the reader's
// did: running out of memory is an error here, not a jump. Read on to TS_NEXT_END, since only then
// is it known that the file is whole and has every selected phase. A phase may also point into the
// reader's arena, so keep that for as long as the phase.
TS_API ts_next ts_capture_next(ts_capture_reader *reader, ts_arena *arena, ts_phase *phase,
                               ts_error *error);

// Roughly the share of the file that was handed over, or a negative number for a pipe.
TS_API double ts_capture_fraction(const ts_capture_reader *reader);

typedef struct {
    uint32_t tile_count;
    uint32_t phase_count; // at least 1
    const ts_phase *phases;
} ts_capture;

// All the selected phases at once, for a job that needs them together.
TS_API bool ts_capture_load(ts_arena *arena, const ts_machine *machine, const char *path,
                            const ts_read_options *options, ts_capture *capture, ts_error *error);

#endif
