// The traffic in a range of cycles.
#ifndef TS_VIZ_TIMELINE_MEASURE_H
#define TS_VIZ_TIMELINE_MEASURE_H

#include "viz/timeline/indexed_trace.h"

typedef struct {
    double sent, received;       // words
    uint32_t senders, receivers; // tiles
    uint32_t busiest_tile;       // by the greater of the two; TS_NONE if none is busy
    double busiest_words;
    uint32_t busiest_carrier; // or TS_NONE
    ts_load busiest_load;
    bool estimated; // a run that pauses reaches out of the range, and counts in proportion
} ts_measurement;

ts_measurement ts_measure_traffic(const ts_indexed_trace *indexed, ts_interval cycles);

#endif
