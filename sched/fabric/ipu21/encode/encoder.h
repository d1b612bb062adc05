// From agendas to rows, with the fewest words that carry their sends and controls.
#ifndef TS_SCHED_FABRIC_IPU21_ENCODE_ENCODER_H
#define TS_SCHED_FABRIC_IPU21_ENCODE_ENCODER_H

#include "sched/fabric/ipu21/encode/anchors.h"
#include "sim/rows/rows.h"

typedef struct {
    ts_arena *scratch;
    const ts_phase *phase;
    const ts_motions *motions;
    ts_anchors anchors; // of the row in hand; starts empty
    bool first_section_odd;
    ts_snag snag; // after a failure
} ts_encoder;

// How many words a tile's row takes, or 0 if its agenda has no encoding.
uint32_t ts_encoder_measure(ts_encoder *encoder, const ts_agenda *agendas, uint32_t tile);

// Returns TS_NONE, or the first tile whose agenda has no encoding.
uint32_t ts_encoder_rows(ts_encoder *encoder, ts_arena *arena, const ts_agenda *agendas,
                         ts_rows *rows);

#endif
